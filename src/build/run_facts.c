/* Expectations, and the facts that the runner knows by itself. */
#include "build/run.h"

#include "base/math.h"
#include "base/number.h"
#include "json/writer.h"

enum { ABOUT_A_PLACE = ENS_ABOUT_PIECE | ENS_ABOUT_ACTOR | ENS_ABOUT_ZONE };

/* ---- The runner's own facts ---- */

static ens_fact number(double value) {
    return (ens_fact){ENS_JSON_NUMBER, .number = value};
}

static ens_vec3 position_of(ens_run *run, const ens_subject *subject) {
    if (subject->actor) return subject->actor->at;
    if (subject->zone) return ens_run_zone(run, subject->zone).at;
    return ens_run_piece_at(run, subject->piece);
}

static ens_fact find_coordinate(ens_run *run, const ens_subject *subject, void *name) {
    ens_vec3 at = position_of(run, subject);
    return number(ens_same(name, "x") ? at.x : ens_same(name, "y") ? at.y : at.z);
}

static ens_fact find_distance(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    ens_mat4 root = ens_scene_matrix(run->scene, ENS_NONE);
    ens_vec3 to = ens_mat4_column(&root, 3);
    ens_run_locate(run, ens_get_string(run->expectation, "to", NULL), &to);
    return number(ens_vec3_length(ens_vec3_sub(position_of(run, subject), to)));
}

static ens_fact find_speed(ens_run *run, const ens_subject *subject, void *user) {
    (void)run;
    (void)user;
    return number(ens_vec3_length(subject->actor->velocity));
}

static ens_fact find_gone(ens_run *run, const ens_subject *subject, void *user) {
    (void)run;
    (void)user;
    return (ens_fact){ENS_JSON_BOOL, .boolean = subject->actor->is_gone};
}

static ens_fact find_actors(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    ens_zone zone = subject->zone ? ens_run_zone(run, subject->zone) : (ens_zone){0};
    double count = 0;
    for (size_t i = 0; i < ens_actor_count(run); i++) {
        const ens_actor *actor = ens_actor_at(run, i);
        count += !actor->is_gone && (!subject->zone || ens_zone_holds(&zone, actor->at));
    }
    return number(count);
}

static ens_fact find_pieces(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    size_t piece_count = ens_piece_count(run->scene);
    if (!subject->zone) return number((double)piece_count);
    ens_zone zone = ens_run_zone(run, subject->zone);
    double count = 0;
    for (size_t i = 0; i < piece_count; i++)
        count += ens_zone_holds(&zone, ens_run_piece_at(run, ens_piece_at(run->scene, i)));
    return number(count);
}

bool ens_add_runner_facts(ens_registry *registry) {
    enum { ABOUT_A_REGION = ENS_ABOUT_ZONE | ENS_ABOUT_SCENE };
    static const ens_fact_desc facts[] = {
        {"x", "Metres east, in the world.", ENS_JSON_NUMBER, ABOUT_A_PLACE, find_coordinate, "x"},
        {"y", "Metres up, in the world.", ENS_JSON_NUMBER, ABOUT_A_PLACE, find_coordinate, "y"},
        {"z", "Metres south, in the world.", ENS_JSON_NUMBER, ABOUT_A_PLACE, find_coordinate, "z"},
        {"distance", "Metres to what \"to\" names, or else to the level's origin.", ENS_JSON_NUMBER,
         ABOUT_A_PLACE, find_distance, NULL},
        {"speed", "Metres a second.", ENS_JSON_NUMBER, ENS_ABOUT_ACTOR, find_speed, NULL},
        {"gone", "Whether it has left the scene.", ENS_JSON_BOOL, ENS_ABOUT_ACTOR, find_gone, NULL},
        {"actors", "How many are in it.", ENS_JSON_NUMBER, ABOUT_A_REGION, find_actors, NULL},
        {"pieces", "How many have their origin in it.", ENS_JSON_NUMBER, ABOUT_A_REGION,
         find_pieces, NULL}};
    for (size_t i = 0; i < ENS_COUNT(facts); i++) {
        if (!ens_register_fact(registry, &facts[i], NULL)) return false;
    }
    return true;
}

/* ---- What an expectation says ---- */

static const struct {
    const char *key, *widget, *noun;
    ens_subject_kind kind;
} subjects[] = {{"piece", "ref", "a piece", ENS_ABOUT_PIECE},
                {"actor", "actor", "an actor", ENS_ABOUT_ACTOR},
                {"zone", "zone", "a zone", ENS_ABOUT_ZONE},
                {NULL, NULL, "the scene", ENS_ABOUT_SCENE}};

static size_t expectation_subject(const ens_json *expectation) {
    size_t i = 0;
    while (subjects[i].key && !ens_json_get(expectation, subjects[i].key)) i++;
    return i;
}

static bool is_fact(const ens_json *member) {
    static const char *const others[] = {"piece", "subsystem", "actor", "zone", "to"};
    return !ens_is_among(member->key, others, ENS_COUNT(others));
}

/* The registry's comes first, where both are about that kind of subject. */
static const ens_fact_desc *find_fact(const ens_run *run, const char *name, ens_subject_kind kind) {
    const ens_entry *theirs = ens_registry_find(run->content->project.registry, ENS_FACTS, name);
    const ens_entry *own = ens_registry_find(run->own, ENS_FACTS, name);
    if (theirs && (theirs->fact.about & kind || !own)) return &theirs->fact;
    return own ? &own->fact : NULL;
}

/* ---- Before the run ---- */

static void offer_facts(const void *names, ens_suggestion *suggestion) {
    const ens_run *run = names;
    ens_offer_keys(&run->own->tables[ENS_FACTS].by_name, suggestion);
    ens_offer_keys(&run->content->project.registry->tables[ENS_FACTS].by_name, suggestion);
    for (size_t i = 0; subjects[i].key; i++) ens_suggest(suggestion, subjects[i].key);
    ens_suggest(suggestion, "subsystem");
}

static void check_bounds(ens_checker *checker, const ens_json *bounds) {
    double low = -INFINITY, high = INFINITY;
    ENS_JSON_EACH (bound, bounds) {
        if (ens_same(bound->key, "min") || ens_same(bound->key, "max")) {
            ens_read_finite(checker, bound, "bad-field",
                            ens_same(bound->key, "min") ? &low : &high);
        } else {
            ens_fault(checker,
                      (ens_json_fault){.code = "unknown-field", .value = bound, .on_key = true},
                      "bounds are \"min\" and \"max\", and not \"%s\"", bound->key);
        }
    }
    if (bounds->count == 0 || low > high) {
        ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = bounds}, "%s",
                  low > high ? "\"min\" is above \"max\"" : "bounds need \"min\", \"max\" or both");
    }
}

static void check_fact(ens_run *run, ens_checker *checker, const ens_json *expectation,
                       const ens_json *wanted) {
    size_t subject = expectation_subject(expectation);
    const ens_fact_desc *fact = find_fact(run, wanted->key, subjects[subject].kind);
    ens_json_fault fault = {.code = "unknown-fact", .value = wanted, .on_key = true};
    if (!fact) {
        const char *hint = ens_hint(checker, "fact", wanted->key, offer_facts, run);
        ens_fault(checker, fault, "there is no fact \"%s\"%s", wanted->key,
                  hint[0] ? hint : "; is its preset on?");
    } else if (!(fact->about & subjects[subject].kind)) {
        size_t right = 0;
        while (subjects[right].key && !(fact->about & subjects[right].kind)) right++;
        ens_fault(checker, fault, "\"%s\" is a fact of %s, and not of %s", wanted->key,
                  subjects[right].noun, subjects[subject].noun);
    } else if (ens_json_get(expectation, "subsystem") &&
               (fact->find == find_coordinate || fact->find == find_distance)) {
        ens_fault(checker, fault, "\"%s\" is a fact of a whole piece, and not of a subsystem",
                  wanted->key);
    } else if (wanted->type == ENS_JSON_NULL) {
        return;
    } else if (fact->type != ENS_JSON_NUMBER) {
        ens_expect(checker, wanted, fact->type);
    } else if (wanted->type == ENS_JSON_OBJECT) {
        check_bounds(checker, wanted);
    } else {
        ens_read_finite(checker, wanted, "bad-field", &(double){0});
    }
}

void ens_check_expectation(ens_run *run, ens_checker *checker, const ens_json *expectation) {
    size_t subject = expectation_subject(expectation), fact_count = 0;
    ENS_JSON_EACH (member, expectation) {
        ens_json_fault fault = {.code = "bad-field", .value = member, .on_key = true};
        if (is_fact(member)) {
            check_fact(run, checker, expectation, member);
            fact_count++;
        } else if (ens_same(member->key, "subsystem")) {
            ens_check_subsystem(run, checker, ens_json_get(expectation, "piece"), member);
        } else if (ens_same(member->key, subjects[subject].key)) {
            ens_check_name(run, checker, subjects[subject].widget, member);
        } else if (!ens_same(member->key, "to")) {
            ens_fault(checker, fault, "an expectation is about one thing, and this has %s already",
                      subjects[subject].noun);
        } else if (ens_json_get(expectation, "distance")) {
            ens_check_name(run, checker, "place", member);
        } else {
            ens_fault(checker, fault, "\"to\" goes with \"distance\"");
        }
    }
    if (fact_count == 0) {
        ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = expectation},
                  "an expectation needs a fact to compare");
    }
}

/* ---- During the run ---- */

/* A number is right within the rounding of a few sums. */
static bool is_met(const ens_json *wanted, ens_fact found) {
    if (wanted->type == ENS_JSON_NULL) return found.type == ENS_JSON_ABSENT;
    if (wanted->type == ENS_JSON_BOOL)
        return found.type == ENS_JSON_BOOL && found.boolean == wanted->boolean;
    if (wanted->type == ENS_JSON_STRING)
        return found.type == ENS_JSON_STRING && ens_same(found.string, wanted->string);
    if (found.type != ENS_JSON_NUMBER || !isfinite(found.number)) return false;
    double slack = 1e-9 * fmax(1, fabs(found.number));
    return found.number + slack >=
               ens_get_number(wanted, "min", ens_as_number(wanted, -INFINITY)) &&
           found.number - slack <= ens_get_number(wanted, "max", ens_as_number(wanted, INFINITY));
}

static void add_wanted(ens_buffer *line, const ens_json *wanted) {
    const ens_json *low = ens_json_get(wanted, "min"), *high = ens_json_get(wanted, "max");
    if (low && high) {
        ens_buffer_format(line, "from %s to %s", ens_number(low->number).text,
                          ens_number(high->number).text);
    } else if (low || high) {
        ens_buffer_format(line, "at %s %s", low ? "least" : "most",
                          ens_number(ens_as_number(low ? low : high, 0)).text);
    } else if (wanted->type == ENS_JSON_NULL) {
        ens_buffer_add_string(line, "none");
    } else {
        ens_write_value(&(ens_json_writer){.out = line}, NULL, wanted);
    }
}

/* A number is rounded, unless that would make it look right when it is wrong, or the reverse. */
static void add_found(ens_buffer *line, const ens_json *wanted, ens_fact found) {
    if (found.type == ENS_JSON_NUMBER) {
        ens_fact rounded = number(round(found.number * 1000) / 1000 + 0.0);
        bool is_fair = isfinite(rounded.number) && is_met(wanted, rounded) == is_met(wanted, found);
        ens_buffer_add_string(line, ens_number(is_fair ? rounded.number : found.number).text);
    } else if (found.type == ENS_JSON_BOOL) {
        ens_buffer_add_string(line, found.boolean ? "true" : "false");
    } else if (found.type == ENS_JSON_STRING && found.string) {
        ens_buffer_add_quoted(line, found.string);
    } else {
        ens_buffer_add_string(line, "none");
    }
}

static bool judge_fact(ens_run *run, const ens_subject *subject, const ens_json *wanted,
                       bool is_there) {
    const ens_fact_desc *fact = find_fact(run, wanted->key, subject->kind);
    ens_fact found = is_there ? fact->find(run, subject, fact->user) : (ens_fact){0};
    bool met = is_met(wanted, found);
    const char *to = ens_get_string(run->expectation, "to", NULL);
    ens_buffer line = {.alloc = run->arena.alloc};
    if (!met) ens_buffer_add_string(&line, "expected ");
    ens_buffer_add_string(&line, wanted->key);
    if (subject->subsystem) ens_buffer_format(&line, " of \"%s\"", subject->subsystem);
    if (subject->id) ens_buffer_format(&line, " of \"%s\"", subject->id);
    if (to && ens_same(wanted->key, "distance")) ens_buffer_format(&line, " to \"%s\"", to);
    if (!met) {
        ens_buffer_add_string(&line, " to be ");
        add_wanted(&line, wanted);
    }
    ens_buffer_add_string(&line, met ? " is " : ", found ");
    add_found(&line, wanted, found);
    if (ens_run_allocated(run, !line.failed))
        ens_run_note(run, met ? ENS_LINE_PASSED : ENS_LINE_FAILED, "%s", line.bytes);
    ens_buffer_free(&line);
    return met;
}

bool ens_judge(ens_run *run, const ens_json *expectation) {
    size_t about = expectation_subject(expectation);
    ens_subject subject = {
        .kind = subjects[about].kind,
        .id = subjects[about].key ? ens_get_string(expectation, subjects[about].key, NULL) : NULL,
        .piece = ens_find_piece(run->scene, ens_get_string(expectation, "piece", NULL)),
        .subsystem = ens_get_string(expectation, "subsystem", NULL),
        .actor = ens_find_actor(run, ens_get_string(expectation, "actor", NULL)),
        .zone = ens_find_zone(run->scene, ens_get_string(expectation, "zone", NULL))};
    /* A rebuild may have removed it since it was checked. */
    bool is_there = !subject.id || subject.piece.slot || subject.actor || subject.zone;
    const ens_json *outer = run->expectation;
    run->expectation = expectation;
    bool are_met = true;
    ENS_JSON_EACH (wanted, expectation) {
        if (is_fact(wanted)) are_met &= judge_fact(run, &subject, wanted, is_there);
    }
    run->expectation = outer;
    return are_met;
}
