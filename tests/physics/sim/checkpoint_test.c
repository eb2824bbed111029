/* Checkpoints, in the world of tests/stored, which has every mechanism in both spellings. */
#include "course.h"

#include "json/writer.h"

#define STORED TEST_SOURCE "/tests/stored/"

enum { ACT = 60, ACTS = 8, TICKS = ACT * ACTS };

static ens_world_doc *doc;
static uint64_t rounds = 1;

static void open_course(course *c) {
    assert_true(open_doc(c, doc));
}

/* Each act starts beside something else, with random keys that depend on the tick alone. */
static void play_tick(course *c, uint64_t seed) {
    static const struct {
        ens_vec3 at;
        double pace;
    } acts[ACTS] = {
        {{0, 0, 12}, 1},       /* jumps across a zone */
        {{-10, 0, 0}, 0.1},    /* under the press */
        {{10, 1.5, 10}, 0.1},  /* on the lift */
        {{3, 0, 3}, 0.2},      /* by the coin */
        {{0, 0, 1}, 0.4},      /* by the door that the coin opens */
        {{-10, 0.3, 10}, 0.2}, /* on the disc */
        {{10, 0, 1}, 0.2},     /* by the gate and its paint */
        {{20, 0, 1}, 0.2},     /* by the portal */
    };
    uint64_t tick = ens_sim_ticks(c->sim), act = tick / ACT % ACTS;
    if (tick % ACT == 0) assert_true(ens_sim_travel(c->sim, "hall", &acts[act].at, NULL));
    test_random random = {seed * 1000 + tick / 6};
    ens_input input = {.use = tick % ACT / 4 == 3};
    input.move_x = acts[act].pace * test_between(&random, -1, 1);
    input.move_z = acts[act].pace * test_between(&random, -1, 1);
    input.jump = act == 0 && tick % ACT > 2;
    input.crouch = act == 4 && test_below(&random, 2);
    run(c, 1, input);
}

static void play_until(course *c, uint64_t seed, uint64_t tick) {
    while (ens_sim_ticks(c->sim) < tick) play_tick(c, seed);
}

static char *take(const course *c) {
    const char *text = ens_sim_checkpoint(c->sim);
    assert_non_null(text);
    return strdup(text);
}

static bool restore(course *c, const char *text) {
    return ens_sim_restore(c->sim, text, strlen(text), &c->report);
}

/* Of all that can be seen from outside, and without a checkpoint's help. */
static ens_digest digest_of_all(course *c) {
    ens_sha256 hash = ens_sha256_begin();
    ens_player player = ens_sim_player(c->sim);
    const char *texts[] = {ens_snapshot(c->world), player.prompt};
    for (size_t i = 0; i < ENS_COUNT(texts); i++) ens_sha256_add(&hash, texts[i], strlen(texts[i]));
    ens_sha256_add(&hash, &player.items.count, sizeof player.items.count);
    ens_feed *feed = ens_feed_make(c->world, player.place);
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    uint64_t draws = ens_hash(&update.envelope.time, sizeof(double), 0);
    for (size_t i = 0; i < update.envelope.draw_count; i++)
        draws += ens_hash(&update.envelope.draws[i].matrix, sizeof(ens_mat4), 0);
    ens_feed_free(feed);
    ens_sha256_add(&hash, &draws, sizeof draws);
    return ens_sha256_end(&hash);
}

enum { MID_JUMP = 1, ON_A_PLATFORM = 2, BLOCKED = 4, TRAVELLED = 8, DOOR_AJAR = 16, HAS_ITEM = 32 };

static int situation_of(const course *c) {
    ens_player player = ens_sim_player(c->sim);
    bool is_in_hall = ens_same(player.place, "hall");
    double door = phase_of(c, ENS_HELPER_PREFIX "door:" ENS_HELPER_PREFIX "part:house/Door");
    return (!player.grounded && player.velocity.y > 0 ? MID_JUMP : 0) |
           (ens_same(player.support_id, "lift") ? ON_A_PLATFORM : 0) |
           (is_in_hall && is_blocked(c, "press") ? BLOCKED : 0) | (is_in_hall ? 0 : TRAVELLED) |
           (door > 0 && door < 2 ? DOOR_AJAR : 0) | (player.items.count > 0 ? HAS_ITEM : 0);
}

typedef struct moment {
    uint64_t tick;
    char *checkpoint;
    ens_digest all;
    char events[2048]; /* since the one before */
} moment;

static void assert_resumes(course *c, uint64_t seed, const moment *from, const moment *to) {
    assert_true(restore(c, from->checkpoint));
    assert_string_equal(ens_sim_checkpoint(c->sim), from->checkpoint);
    assert_string_equal(digest_of_all(c).hex, from->all.hex);
    c->events[0] = 0;
    play_until(c, seed, to->tick);
    assert_string_equal(ens_sim_checkpoint(c->sim), to->checkpoint);
    assert_string_equal(digest_of_all(c).hex, to->all.hex);
    assert_string_equal(c->events, to->events);
}

static void checkpoints_at_random_ticks_resume_bit_for_bit(void **state) {
    (void)state;
    int seen = 0;
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        enum { SPAN = ACT / 4, COUNT = TICKS / SPAN + 1 };
        static moment moments[COUNT];
        test_random random = {seed};
        course straight = {0};
        open_course(&straight);
        for (size_t i = 0; i < COUNT; i++) {
            moment *m = &moments[i];
            m->tick = i * SPAN + test_below(&random, SPAN);
            straight.events[0] = 0;
            play_until(&straight, seed, m->tick);
            m->checkpoint = take(&straight);
            m->all = digest_of_all(&straight);
            memcpy(m->events, straight.events, sizeof m->events);
            if (i + 1 < COUNT) seen |= situation_of(&straight);
        }
        for (size_t i = 0; i + 1 < COUNT; i++) {
            course fresh = {0};
            open_course(&fresh);
            assert_resumes(&fresh, seed, &moments[i], &moments[i + 1]);
            close_course(&fresh);
        }
        /* A quick load goes back, and forth, in a world that has been played in. */
        for (size_t i = 0; i < 4; i++) {
            size_t at = test_below(&random, COUNT - 1);
            assert_resumes(&straight, seed, &moments[at], &moments[at + 1]);
        }
        for (size_t i = 0; i < COUNT; i++) free(moments[i].checkpoint);
        close_course(&straight);
    }
    assert_int_equal(seen, MID_JUMP | ON_A_PLATFORM | BLOCKED | TRAVELLED | DOOR_AJAR | HAS_ITEM);
}

/* A change to the rules changes it. A change of compiler, of flags or of machine must not. */
static void every_build_gives_the_same_digest(void **state) {
    (void)state;
    course c = {0};
    open_course(&c);
    ens_sha256 hash = ens_sha256_begin();
    for (uint64_t tick = ACT; tick <= TICKS; tick += ACT) {
        play_until(&c, 7, tick);
        ens_sha256_add(&hash, ens_sim_digest(c.sim), 64);
    }
    const char *text = ens_sim_checkpoint(c.sim);
    assert_string_equal(ens_sim_digest(c.sim), ens_sha256_of(text, strlen(text)).hex);
    assert_string_equal(ens_sha256_end(&hash).hex,
                        "33ae300aedf0f70aa299bf3a1cc79fb7a084493c378d786e7ffcb90643555b15");
    close_course(&c);
}

static void the_stored_checkpoint_still_opens(void **state) {
    (void)state;
    course c = {0};
    open_course(&c);
    assert_true(ens_sim_load(c.sim, NULL, STORED "checkpoint-1.json", &c.report));
    assert_codes(&c.report, "");
    assert_int_equal(ens_sim_ticks(c.sim), 270);
    assert_items(&c, "coin");
    assert_about(feet(&c), 0, 0, 1, 0.5);
    assert_true(situation_of(&c) & DOOR_AJAR);
    rest(&c, 110);
    stand(&c, 0, 0, 1);
    run(&c, 60, (ens_input){.move_z = -1});
    assert_true(feet(&c).z < -2);
    close_course(&c);
}

/* ---- Refusals ---- */

/* A course in mid play, and a checkpoint from later on. */
typedef struct trial {
    course c;
    char *later, *before;
    ens_digest all;
} trial;

static void open_trial(trial *t) {
    open_course(&t->c);
    play_until(&t->c, 3, 5);
    t->before = take(&t->c);
    assert_true(ens_sim_load(t->c.sim, NULL, STORED "checkpoint-1.json", NULL));
    t->later = take(&t->c);
    assert_true(ens_sim_restore(t->c.sim, t->before, strlen(t->before), NULL));
    t->all = digest_of_all(&t->c);
}

static void close_trial(trial *t) {
    assert_string_equal(ens_sim_checkpoint(t->c.sim), t->before);
    assert_string_equal(digest_of_all(&t->c).hex, t->all.hex);
    assert_true(restore(&t->c, t->later));
    free(t->later);
    free(t->before);
    close_course(&t->c);
}

static void a_cut_or_altered_checkpoint_is_refused(void **state) {
    (void)state;
    trial t = {0};
    open_trial(&t);
    uint64_t revision = t.c.world->store.revision;
    size_t size = strlen(t.later), stride = rounds > 1 ? 1 : 41;
    for (size_t at = size - 1; at < size; at -= stride) {
        ens_report report = {0};
        assert_false(ens_sim_restore(t.c.sim, t.later, at, &report));
        char old = t.later[at];
        t.later[at] = (char)(old ^ 1);
        bool is_restored = ens_sim_restore(t.c.sim, t.later, size, &report);
        t.later[at] = old;
        /* The last of seventeen digits need not change the number. */
        if (is_restored) {
            assert_string_equal(ens_sim_checkpoint(t.c.sim), t.later);
            assert_true(restore(&t.c, t.before));
            revision = t.c.world->store.revision;
        }
        assert_true(report.errors >= (is_restored ? 1u : 2u));
        assert_true(t.c.world->store.revision == revision);
        ens_report_free(&report);
    }
    assert_false(ens_sim_restore(t.c.sim, NULL, 0, NULL));
    assert_false(restore(&t.c, "[]"));
    assert_false(ens_sim_load(t.c.sim, NULL, STORED "world-1.json", &t.c.report));
    assert_false(ens_sim_load(t.c.sim, NULL, "missing.json", &t.c.report));
    assert_codes(&t.c.report, "unknown-format unknown-format cannot-read");
    close_trial(&t);
}

/* Replaces the first `old`, and works the checksum out anew. In both, ' stands for ". */
static char *forge(const char *text, const char *old, const char *new) {
    char *quoted[] = {strdup(old), strdup(new)};
    for (size_t i = 0; i < 2; i++) {
        for (char *at = quoted[i]; (at = strchr(at, '\''));) *at = '"';
    }
    const char *at = strstr(text, quoted[0]);
    assert_non_null(at);
    ens_buffer edited = {0}, out = {0};
    ens_buffer_format(&edited, "%.*s%s%s", (int)(at - text), text, quoted[1], at + strlen(old));
    ens_json_doc *json = ens_json_adopt("forged", &edited, NULL);
    assert_non_null(json);
    ens_json rest = ens_json_container(ENS_JSON_OBJECT, json->root.items, json->root.count - 1u);
    ens_write_value(&(ens_json_writer){.out = &out, .canonical = true}, NULL, &rest);
    ens_digest checksum = ens_sha256_of(out.bytes, out.size);
    ens_buffer_truncate(&out, out.size - 1);
    ens_buffer_format(&out, ",\"checksum\":\"%s\"}", checksum.hex);
    ens_json_free(json);
    free(quoted[0]);
    free(quoted[1]);
    return out.bytes;
}

#define ENTITIES "'entities': ["
#define DESTROYED "'destroyed': ["
#define PLAYER "'id': '" ENS_HELPER_PREFIX "player:'"
#define MOVED(id, x)                                                                               \
    "{'id':'" id "','components':{'Transform':{'version':2,'value':{'position':[" x                \
    ",0,0],'rotation':[0,0,0,1],'scale':[1,1,1]}}}},"

static void a_new_checksum_smuggles_nothing_in(void **state) {
    (void)state;
    static const struct {
        const char *old, *new, *code;
    } forgeries[] = {
        {"checkpoint.1", "checkpoint.2", "unsupported-version"},
        {"walker.1", "walker.0", "unsupported-version"},
        {"asset-world.3", "primitive-world.2", "content-mismatch"},
        {"'fingerprint': '", "'fingerprint': '0", "content-mismatch"},
        {"'speed': 4", "'speed': 40", "content-mismatch"},
        {"'tick': 270", "'tick': -1", "bad-checkpoint"},
        {"'tick': 270", "'tick': 1e300", "bad-checkpoint"},
        {"'tick': 270", "'tick': 270, 'cheat': true", "bad-checkpoint"},
        {"'tick': 270", "'tick': 270, 'drift': [1e300, 0, 0]", "bad-checkpoint"},
        {"'tick': 270", "'tick': 270, 'supportWas': [1, 0, 0]", "bad-checkpoint"},
        {"'placeClocks': [", "'placeClocks': [1,", "bad-checkpoint"},
        {"'jump': false", "'jump': 0", "bad-checkpoint"},
        {"'inside': [", "'inside': [{'place':'attic','id':'a','sensor':false},", "bad-checkpoint"},
        {PLAYER, "'id': 'double'", "no-player"},
        {"'placeId':'hall'", "'placeId':'attic'", "no-player"},
        {"'CharacterMotor':",
         "'Parent':{'version':1,'value':{'parentId':'ground'}},'CharacterMotor':", "no-player"},
        {ENTITIES, ENTITIES MOVED("ground", "1"), "moving-collider"},
        {ENTITIES, ENTITIES MOVED("house", "1"), "moving-collider"},
        {ENTITIES, ENTITIES MOVED("paint", "1e7"), "invalid-value"},
        {ENTITIES, ENTITIES MOVED("paint", "1") MOVED("paint", "2"), "bad-checkpoint"},
        {ENTITIES, ENTITIES MOVED("nowhere", "1"), "invalid-value"},
        {ENTITIES, ENTITIES "{'id':'paint','components':{'Gold':null}},", "bad-checkpoint"},
        {ENTITIES, ENTITIES "{'id':'paint','components':{'Tags':{'version':2,'value':{}}}},",
         "unsupported-version"},
        {ENTITIES, ENTITIES "7,", "bad-checkpoint"},
        {DESTROYED, DESTROYED "'ground'", "scene-owned"},
        {DESTROYED, DESTROYED "'nothing'", "bad-checkpoint"},
        {DESTROYED, DESTROYED "'" ENS_HELPER_PREFIX "door:gate'", "bad-checkpoint"},
        {ENTITIES,
         ENTITIES "{'id':'" ENS_HELPER_PREFIX "door:gate','components':{'PlatformRoute':null}},",
         "bad-checkpoint"},
    };
    trial t = {0};
    open_trial(&t);
    for (size_t i = 0; i < ENS_COUNT(forgeries); i++) {
        char *forged = forge(t.later, forgeries[i].old, forgeries[i].new);
        if (restore(&t.c, forged)) fail_msg("it took %s", forgeries[i].new);
        assert_codes(&t.c.report, forgeries[i].code);
        ens_report_free(&t.c.report);
        free(forged);
    }
    close_trial(&t);
}

static void other_content_is_refused(void **state) {
    (void)state;
    char *text = test_read(STORED "world-1.json", NULL), *name = strstr(text, "\"vase\"");
    assert_non_null(name);
    name[1] = 'b';
    test_write("world.json", text);
    free(text);
    course c = {0};
    assert_true(open_file(&c, "world.json"));
    assert_false(ens_sim_load(c.sim, NULL, STORED "checkpoint-1.json", &c.report));
    assert_codes(&c.report, "content-mismatch");
    assert_int_equal(ens_sim_ticks(c.sim), 0);
    close_course(&c);
}

/* ---- What is accepted ---- */

static void layout_and_older_values_do_not_matter(void **state) {
    (void)state;
    trial t = {0};
    open_trial(&t);
    ens_buffer text = {0};
    ens_buffer_add_string(&text, "\xEF\xBB\xBF");
    for (const char *at = t.later; *at; at++) {
        if (*at == '\n') ens_buffer_add_char(&text, '\r');
        ens_buffer_add_char(&text, *at);
        if (*at == '{') ens_buffer_add_string(&text, "\r\n\t");
    }
    assert_true(restore(&t.c, ens_buffer_text(&text)));
    assert_string_equal(ens_sim_checkpoint(t.c.sim), t.later);
    ens_buffer_free(&text);

    char *older =
        forge(t.later, ENTITIES,
              ENTITIES "{'id':'paint','components':{'Transform':{'version':1,'value':[1,2,3]}}},");
    char *oldest = forge(t.later, "'catalog': '", "'catalog': '0");
    assert_true(restore(&t.c, older));
    assert_about(origin_of(&t.c, "paint"), 1, 2, 3, 0);
    assert_true(restore(&t.c, oldest) && restore(&t.c, t.before));
    free(older);
    free(oldest);
    close_trial(&t);
}

static ens_component add_health(const course *c) {
    ens_component_desc desc = {
        .json =
            "{\"name\":\"Health\",\"version\":1,\"persistence\":\"durable\",\"visibility\":\"all\","
            "\"authority\":\"host\",\"prediction\":\"held\",\"fields\":[{\"name\":\"points\","
            "\"type\":\"number\",\"min\":0,\"max\":100}]}",
        .size = sizeof(double)};
    return ens_register_component(c->world, &desc, NULL);
}

static void what_a_game_did_is_in_it(void **state) {
    (void)state;
    course c = {0}, other = {0};
    open_course(&c);
    ens_component health = add_health(&c);
    char *start = take(&c);
    ens_digest at_start = digest_of_all(&c);
    const ens_op ops[] = {
        {ENS_OP_SET, health, "ground", .value = &(double){12.5}},
        {ENS_OP_REMOVE, ENS_COLLIDER, .id = "gate"},
        {ENS_OP_DESTROY, .id = "vase"},
        {ENS_OP_DESTROY, .id = "press"},
        {ENS_OP_CREATE, .id = "vase"},
        {ENS_OP_SET, health, .value = &(double){1}},
        {ENS_OP_CREATE, .id = "ghost"},
    };
    assert_true(ens_transact(c.world, ops, ENS_COUNT(ops), NULL));
    rest(&c, 3);
    char *changed = take(&c);

    open_course(&other);
    assert_false(restore(&other, changed));
    assert_contains(other.report.problems[0].message, "Health");
    add_health(&other);
    assert_true(restore(&other, changed));
    assert_string_equal(digest_of_all(&other).hex, digest_of_all(&c).hex);
    assert_string_equal(ens_sim_checkpoint(other.sim), changed);

    /* What was destroyed comes back, is drawn, and moves. */
    assert_true(restore(&c, start));
    assert_string_equal(ens_sim_checkpoint(c.sim), start);
    assert_string_equal(digest_of_all(&c).hex, at_start.hex);
    rest(&c, 3);
    assert_near(phase_of(&c, "press"), 0.05, 1e-9);
    assert_true(restore(&c, changed));
    assert_string_equal(ens_sim_checkpoint(c.sim), changed);
    free(start);
    free(changed);
    close_course(&c);
    close_course(&other);
}

/* ---- Memory ---- */

static bool play_with(course *c) {
    static const ens_vec3 stops[] = {{0, 0, 12}, {3, 0, 3}, {0, 0, 1}, {20, 0, 1}};
    for (size_t i = 0; i < ENS_COUNT(stops); i++) {
        if (!ens_sim_travel(c->sim, "hall", &stops[i], &c->report) ||
            !ens_sim_tick(c->sim, &(ens_input){.use = true}, &c->report) ||
            !ens_sim_tick(c->sim, NULL, &c->report)) {
            return false;
        }
    }
    return ens_sim_set_player_id(c->sim, "me", &c->report) &&
           ens_sim_add_visitor(c->sim, "you", &c->report).slot;
}

/* Fails each allocation of a step in turn, and none of those that lead up to it. */
static void fail_each(bool (*step)(course *c, const char *checkpoint), size_t stride) {
    char *checkpoint = test_read(STORED "checkpoint-1.json", NULL);
    for (size_t failing = 1;; failing += rounds > 1 ? 1 : stride) {
        test_heap heap = {0};
        course c = {.alloc = test_allocator(&heap)};
        open_course(&c);
        heap.fail_at = heap.calls + failing;
        bool is_done = step(&c, checkpoint);
        bool has_failed = heap.calls >= heap.fail_at;
        heap.fail_at = 0;
        assert_true(has_failed || is_done);
        assert_true(is_done || c.report.out_of_memory);
        /* Whatever failed, it goes on. */
        ens_report_free(&c.report);
        assert_true(ens_sim_set_player_id(c.sim, "", NULL) && restore(&c, checkpoint));
        rest(&c, 1);
        assert_items(&c, "coin");
        close_course(&c);
        assert_int_equal(heap.live_blocks, 0);
        if (!has_failed) break;
    }
    free(checkpoint);
}

static bool play_and_save(course *c, const char *checkpoint) {
    (void)checkpoint;
    return play_with(c) && ens_sim_save(c->sim, NULL, "saved.json", &c->report);
}

static bool restore_whole_or_not_at_all(course *c, const char *checkpoint) {
    uint64_t revision = c->world->store.revision;
    bool is_restored = restore(c, checkpoint);
    assert_int_equal(ens_sim_ticks(c->sim), is_restored ? 270 : 0);
    assert_true(is_restored != c->report.out_of_memory);
    assert_true(is_restored || c->world->store.revision == revision);
    return is_restored;
}

static void memory_may_run_out_in_play(void **state) {
    (void)state;
    fail_each(play_and_save, 7);
    fail_each(restore_whole_or_not_at_all, 7);
}

static void memory_may_run_out_at_the_start(void **state) {
    (void)state;
    test_heap whole = {0};
    course c = {.alloc = test_allocator(&whole)};
    open_course(&c);
    close_course(&c);
    /* The last are those of the mechanisms and the simulation; other tests fail the first. */
    for (size_t back = 0; back<(rounds > 1 ? whole.calls : 200); back += rounds> 1 ? 1 : 7) {
        test_heap heap = {.fail_at = whole.calls - back};
        c = (course){.alloc = test_allocator(&heap)};
        assert_false(open_doc(&c, doc));
        assert_true(c.report.out_of_memory);
        close_course(&c);
        assert_int_equal(heap.live_blocks, 0);
    }
}

/* With a count, it plays so many seeds, cuts at every byte and fails every allocation. */
int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_checkpoint_still_opens),
        cmocka_unit_test(checkpoints_at_random_ticks_resume_bit_for_bit),
        cmocka_unit_test(every_build_gives_the_same_digest),
        test_in_folder(a_cut_or_altered_checkpoint_is_refused),
        cmocka_unit_test(a_new_checksum_smuggles_nothing_in),
        test_in_folder(other_content_is_refused),
        cmocka_unit_test(layout_and_older_values_do_not_matter),
        cmocka_unit_test(what_a_game_did_is_in_it),
        test_in_folder(memory_may_run_out_in_play),
        cmocka_unit_test(memory_may_run_out_at_the_start),
    };
    if (count > 1) rounds = strtoull(words[1], NULL, 10);
    doc = ens_world_doc_load(&(ens_world_doc_desc){.path = STORED "world-1.json"}, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ens_world_doc_free(doc);
    return failures;
}
