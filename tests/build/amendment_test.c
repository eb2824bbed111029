/* Edits that are made in place, held to a twin that reads the whole text again each time. */
#include "recorder.h"

#include "base/number.h"
#include "base/text.h"
#include "format/level.h"
#include "format/splice.h"
#include "json/writer.h"

/* ---- A small domain ---- */

static double hill_height(const ens_json *settings, ens_vec3 origin, double x, double z,
                          void *user) {
    (void)settings, (void)user;
    return origin.y + x / 4 + z / 8;
}

static void expand_row(ens_expansion *expansion, const ens_json *settings, void *user) {
    (void)user;
    ens_mat4 to_peer = {{0}};
    ens_expansion_peer(expansion, ens_get_string(settings, "peer", NULL), &to_peer);
    ens_emit(
        expansion,
        &(ens_emitted){.id = "0", .mesh = "crate", .role = "blue", .at = {to_peer.m[12], 0, 1}});
}

static void check_reds(ens_scene *scene, ens_report *report, void *user) {
    (void)user;
    ens_piece reds[8];
    size_t count = ens_pieces_with_role(scene, "red", reds, ENS_COUNT(reds));
    for (size_t i = 0; i < count && i < ENS_COUNT(reds); i++) {
        if (ens_pieces_near(scene, reds[i], 4, NULL, 0) > 1)
            ens_report_piece(scene, reds[i], "/at", ENS_ERROR, "crowded", "too close", report);
    }
}

static void register_domain(recorder *subject, bool has_check) {
    static const char *const tuned =
        "{\"type\": \"object\", \"properties\": {\"gain\": {\"type\": \"number\", \"maximum\": 5, "
        "\"default\": 1}, \"to\": {\"type\": \"string\", \"x-widget\": \"ref\"}, \"look\": "
        "{\"type\": \"string\", \"x-widget\": \"mesh\"}}}";
    const ens_feature_desc features[] = {
        {.name = "hill", .schema = "{}", .height.at = hill_height},
        {.name = "flat", .schema = "{\"x-province\": true}"},
        {.name = "row", .schema = "{}", .generator.expand = expand_row},
        {.name = "tuned", .schema = tuned}};
    subject->registry = ens_registry_make(NULL);
    assert_true(recorder_register(subject, subject->registry));
    for (size_t i = 0; i < ENS_COUNT(features); i++)
        assert_true(ens_register_feature(subject->registry, &features[i], NULL));
    if (has_check)
        assert_true(ens_register_check(subject->registry, "reds", check_reds, NULL, NULL));
}

static ens_scene *build(recorder *subject) {
    return ens_build(subject->level, &(ens_build_desc){.host = recorder_host(subject)}, NULL);
}

static bool start(recorder *subject, bool has_check, ens_allocator alloc) {
    *subject = (recorder){0};
    register_domain(subject, has_check);
    ens_load_desc desc = {.path = "level.json",
                          .registry = subject->registry,
                          .models = test_loader(NULL),
                          .project = "",
                          .env.alloc = alloc,
                          .preview = true};
    subject->level = ens_load(&desc, NULL);
    subject->scene = build(subject);
    return subject->scene != NULL;
}

/* ---- Levels ---- */

static const char *const pieces[] = {
    "{'id': 'kid', 'mesh': 'pump', 'parent': 'cart', 'at': [1, 1, 0], 'role': 'blue'}",
    ("{'id': 'cart',~'mesh': 'crate', /* é */ 'at': [2, 0, 2],~'rot': [0, 30, 0],~'points': "
     "[{'id': "
     "'seat', 'at': [0, 1, 0]}],~'zones': [{'id': 'load', 'at': [0, 0, 1], 'radius': 2}]}"),
    ("{'id': 'toy', 'mesh': 'crate', 'parent': 'kid', 'scale': 2, 'features': {'probe': {'id': "
     "'a'}}}"),
    "{'id': 'a',~'mesh': 'crate',~'role': 'red',~'at': [~5,~0,~5~],~'values': {'n': 1}}",
    "{'id': 'b', 'mesh': 'pump', 'role': 'red', 'features': {'probe': {'near': 4}}}",
    "{'id': 'c', 'at': [9, 0, 0],~'features': {'probe': {'role': 'red'}, 'tuned': {'to': 'a'}}}",
    "{'id': 'é', 'mesh': 'crat', 'at': [1, 0, 7],~'colour': 1, 'scale': [-1, 1, 1]}",
    "{'id': 'up', 'mesh': 'crate', 'grounded': true, 'at': [-7, 1, 3], 'features': {'odd': {}}}",
    "{'id': 'off', 'mesh': 'crate', 'enabled': false}",
    "{'id': 'hut', 'ensemble': 'hut', 'group': true, 'at': [0, 0, -5]}",
    "{'id': 'shed', 'ensemble': 'hut', 'parent': 'a', 'overrides': {'wall': {'mesh': 'none'}}}",
    ("{'id': 'camp', 'ensemble': 'camp', 'at': [3, 0, 3], 'rot': [0, 20, 0],~'overrides': {'pole': "
     "{'features': {'probe': {'fail': 'link'}}}}}"),
    "{'id': 'flag', 'mesh': 'pump', 'parent': 'camp/pole'}",
    "{'id': 'row0',~'features': {'row': {}}}",
    "{'id': 'post', 'mesh': 'pump'}",
    "{'id': 'row1', 'parent': 'post', 'features': {'row': {}}}",
    "{'id': 'a', 'mesh': 'crate'}",
    "{'id': 'z',~'mesh': 'crate',~'features': {'probe': {'fail': 'link'}}}"};

static const char *const terrain =
    ",~{'id': 'land', 'features': {'hill': {}}},~{'id': 'yard', 'at': [4, 0, 4], 'features': "
    "{'flat': {'footprint': [[-5, -5], [5, -5], [5, 5], [-5, 5]]}}}";

/* A rebuild of the whole links this again whenever there are provinces, and one in place does not.
 */
static const char *const seat_watcher =
    ",~{'id': 'w', 'features': {'probe': {'point': 'cart/seat'}}}";

static const char *const peer = ",~{'id': 'row2', 'features': {'row': {'peer': 'row1'}}}";

/* ~ is where a line may end. */
static void write_level(const char *line_end, bool has_terrain, bool has_peer) {
    ens_buffer plan = {0}, text = {0};
    ens_buffer_add_string(&plan, "{~'name': 'n', 'what': 1,~'libraries': [{'name': 'kit', 'url': "
                                 "'kit'}],~'pieces': [~");
    for (size_t i = 0; i < ENS_COUNT(pieces); i++)
        ens_buffer_format(&plan, "%s%s", i == 0 ? "" : i % 3 ? ",~" : ", ", pieces[i]);
    if (has_peer) ens_buffer_add_string(&plan, peer);
    ens_buffer_format(&plan,
                      "%s~],~'placement': {'mode': 'ground'},~'links': [{'from': 'a', 'to': "
                      "'nobody'}],~'points': [{'id': 'p', 'at': [4, 0, 4]}], 'why': 2,~'preview': "
                      "{'pieces': [{'id': 'man', 'mesh': 'pump', 'parent': 'cart'}]}~}",
                      has_terrain ? terrain : seat_watcher);
    for (const char *at = plan.bytes; *at; at++) {
        if (*at == '~') {
            ens_buffer_add_string(&text, line_end);
        } else {
            ens_buffer_add_char(&text, (char)(*at == '\'' ? '"' : *at));
        }
    }
    test_write_level("'pieces': []");
    test_write("level.json", text.bytes);
    test_write_json("hut.json",
                    "{'name': 'hut', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n"
                    "'pieces': [{'id': 'wall', 'mesh': 'crate', 'role': 'blue', 'huh': 1}],\n"
                    "'paths': [{'id': 'walk', 'points': [[0, 0, 0], [1, 0, 1]]}]}");
    test_write_json("camp.json",
                    "{'name': 'camp', 'scale': 2, 'libraries': [{'name': 'kit', 'url': 'kit'}],"
                    "'pieces': [{'id': 'pole', 'mesh': 'pump', 'at': [1, 0, 0], 'rot': [0, 45, 0], "
                    "'points': [{'id': 'tip', 'at': [0, 1, 0]}]},"
                    "{'id': 'pegs', 'at': [0, 0, 2], 'features': {'row': {}}},"
                    "{'id': 'rope', 'parent': 'pole', 'at': [0, 1, 0], 'features': {'row': {}}},"
                    "{'id': 'tent', 'ensemble': 'hut', 'group': true, 'at': [-1, 0, 0]}]}");
    ens_buffer_free(&plan);
    ens_buffer_free(&text);
}

/* ---- All that can be seen, as text ---- */

static void write_vector(ens_json_writer *writer, ens_vec3 v) {
    ens_write_numbers(writer, NULL, (double[]){v.x + 0, v.y + 0, v.z + 0}, 3);
}

static void write_problems(ens_json_writer *writer, const ens_report *report) {
    ens_write_number(writer, NULL, (double)report->errors);
    for (size_t i = 0; i < report->count; i++) {
        const ens_problem *problem = &report->problems[i];
        ens_buffer_format(writer->out, "\n%s | %s | %s | %d | %s", problem->summary, problem->path,
                          problem->excerpt, problem->caret, problem->fix ? problem->fix : "");
    }
}

static void write_pieces(ens_json_writer *writer, ens_scene *scene) {
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        ens_write_string(writer, NULL, piece.id);
        ens_write_numbers(writer, NULL, piece.matrix.m, 16);
        write_vector(writer, piece.pose.at);
        if (piece.features) ens_write_value(writer, NULL, piece.features);
        if (piece.values) ens_write_value(writer, NULL, piece.values);
        const probe *bound = ens_find_handle(scene, piece.piece, NULL, "probe");
        if (bound) ens_write_string(writer, NULL, bound->seen);
        ens_write_number(writer, NULL, (double)ens_pieces_near(scene, piece.piece, 5, NULL, 0));
    }
}

static void write_scene(ens_json_writer *writer, ens_scene *scene) {
    write_pieces(writer, scene);
    ens_batch_list batches = ens_batches(scene);
    for (size_t i = 0; i < batches.count; i++) {
        const ens_batch *batch = &batches.items[i];
        size_t size = batch->count * sizeof(float[16]);
        uint64_t hash = ens_hash(batch->locals, size, ens_hash(batch->matrices, size, 0));
        ens_buffer_format(writer->out, "\n%s %llx", batch->mesh->name, (unsigned long long)hash);
    }
    for (size_t i = 0; i < ens_point_count(scene); i++)
        write_vector(writer, ens_point_at(scene, i)->at);
    for (size_t i = 0; i < ens_zone_count(scene); i++)
        write_vector(writer, ens_zone_at(scene, i)->at);
    for (size_t i = 0; i < ens_path_count(scene); i++)
        write_vector(writer, ens_path_at(scene, i)->points[1]);
}

/* Either may be NULL. */
static ens_buffer picture(ens_level *level, ens_scene *scene) {
    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text};
    ens_write_array(&writer, NULL);
    if (level) {
        ens_level_text_range(level, 0, ens_level_text_size(level), &text);
        ens_write_value(&writer, NULL, ens_level_document(level));
        write_problems(&writer, ens_level_problems(level));
        write_vector(&writer, ens_level_footprint(level).max);
    }
    write_scene(&writer, scene);
    return text;
}

static void assert_same_text(ens_buffer actual, ens_buffer expected) {
    size_t at = 0;
    const char *a = ens_buffer_text(&actual), *b = ens_buffer_text(&expected);
    while (a[at] && a[at] == b[at]) at++;
    size_t from = at > 200 ? at - 200 : 0;
    if (a[at] != b[at]) fail_msg("got\n%.400s\nand not\n%.400s", a + from, b + from);
    ens_buffer_free(&actual);
    ens_buffer_free(&expected);
}

/* What the rebuild did and said. */
static ens_buffer rebuild(recorder *subject) {
    ens_changes changes;
    ens_buffer_truncate(&subject->log, 0);
    assert_true(ens_rebuild(subject->scene, &changes, &subject->report));
    ens_buffer text = {0};
    ens_buffer_format(&text, "%s\n+%s -%s >%s *%s\n", ens_buffer_text(&subject->log),
                      test_joined(changes.added).text, test_joined(changes.removed).text,
                      test_joined(changes.moved).text, test_joined(changes.changed).text);
    write_problems(&(ens_json_writer){.out = &text}, &subject->report);
    ens_report_free(&subject->report);
    return text;
}

/* ---- Random edits ---- */

#define PICK(random, choices) ((choices)[test_below((random), ENS_COUNT(choices))])

static ens_edit random_edit(test_random *random, ens_arena *arena, size_t piece) {
    static const char *const oddities[][2] = {{"/at", "[666, 0, 0]"},
                                              {"/at", "[\"1\", 0, 0]"},
                                              {"/at", "[1e39, 0, 0]"},
                                              {"/at", "[\n0, // low\n-3,\n0]"},
                                              {"/at/1", "-3"},
                                              {"/scale", "0"},
                                              {"/scale", "-2"},
                                              {"/scale", "[-3, 2, 1]"},
                                              {"/scale", "1e38"},
                                              {"/scale", "1.5"},
                                              {"/scale", "[1, 2, 3]"},
                                              {"/at", NULL},
                                              {"/rot", NULL},
                                              {"/scale", NULL},
                                              {"/values", NULL},
                                              {"/features", NULL},
                                              {"/values", "{\"n\": 2}"},
                                              {"/values", "3"},
                                              {"/values/n", "{\"a\": 1, \"b\": [2]}"},
                                              {"/features/probe/number", "7"},
                                              {"/features", "{\"probe\": {\"near\": 6}}"},
                                              {"/features/tuned", "{\"gain\": 2}"},
                                              {"/features/tuned", "{\"gain\": 9}"},
                                              {"/features/tuned", "{\"to\": \"b\"}"},
                                              {"/features/tuned", "{\"to\": \"man\"}"},
                                              {"/features/tuned", "{\"look\": \"pump\"}"},
                                              {"/features", "{}"},
                                              {"/mesh", "\"pump\""},
                                              {"/role", "\"red\""},
                                              {"/rot", "[1, 2"}};
    const char *field = test_below(random, 3) ? "/at" : "/rot";
    const char *json =
        ens_arena_format(arena, "[%d.25, %d, %d]", (int)test_below(random, 24) - 12,
                         (int)test_below(random, 6) - 2, (int)test_below(random, 12));
    if (test_below(random, 5) < 2) {
        const char *const *oddity = PICK(random, oddities);
        field = oddity[0];
        json = oddity[1];
    }
    const char *path = ens_arena_format(arena, "/pieces/%u%s", (unsigned)piece, field);
    return (ens_edit){json ? ENS_EDIT_SET : ENS_EDIT_REMOVE, path, json};
}

/* Bytes thrown at the text, which mostly break it. */
static ens_splice_list random_splice(test_random *random, ens_arena *arena, size_t text_size) {
    static const char *const texts[] = {" ", "\n", "\r", "/* é */", "1", "", "},{", "\"at\": 1, "};
    const char *text = PICK(random, texts);
    ens_splice splice = {test_below(random, text_size - 1), test_below(random, 2), text,
                         strlen(text)};
    return (ens_splice_list){ens_arena_copy(arena, &splice, 1, sizeof splice), 1};
}

static ens_buffer spliced(const char *text, ens_splice_list splices) {
    ens_buffer result = {0};
    size_t from = 0;
    for (size_t i = 0; i < splices.count; i++) {
        ens_buffer_add(&result, text + from, splices.items[i].at - from);
        ens_buffer_add(&result, splices.items[i].text, splices.items[i].size);
        from = splices.items[i].at + splices.items[i].removed;
    }
    ens_buffer_add_string(&result, text + from);
    return result;
}

static ens_splice_list inverse_of(ens_arena *arena, const char *text, ens_splice_list splices) {
    ens_splice *inverse = ENS_NEW(arena, ens_splice, splices.count);
    assert_non_null(inverse);
    for (size_t i = 0, added = 0, removed = 0; i < splices.count; i++) {
        ens_splice made = splices.items[i];
        inverse[i] =
            (ens_splice){made.at + added - removed, made.size,
                         ens_arena_text(arena, text + made.at, made.removed), made.removed};
        added += made.size;
        removed += made.removed;
    }
    return (ens_splice_list){inverse, splices.count};
}

typedef struct trial {
    test_random random;
    recorder subject, twin;
    ens_scene *idle; /* of the subject's level; it is seldom rebuilt */
    size_t made, made_in_place;
} trial;

static ens_splice_list choose_splices(trial *trial, ens_arena *arena) {
    test_random *random = &trial->random;
    ens_level *twin = trial->twin.level;
    if (test_below(random, 8) == 0) return random_splice(random, arena, ens_level_text_size(twin));
    ens_edit edits[3];
    size_t count = test_below(random, 4) ? 1 : 2 + test_below(random, 2);
    size_t among = test_below(random, 6) ? 15 : ENS_COUNT(pieces) + 2;
    for (size_t i = 0; i < count; i++)
        edits[i] = random_edit(random, arena, test_below(random, among));
    if (test_below(random, 40) == 0) edits[0] = (ens_edit){ENS_EDIT_SET, "/name", "\"other\""};

    ens_splice_list splices, expected;
    bool is_sound = ens_level_splices(twin, edits, count, arena, &expected, NULL);
    assert_int_equal(ens_level_splices(trial->subject.level, edits, count, arena, &splices, NULL),
                     is_sound);
    const char *text = ens_level_text(twin, NULL);
    assert_same_text(spliced(text, splices), spliced(text, expected));
    return splices;
}

static bool splice_both(trial *trial, ens_splice_list splices) {
    recorder *subject = &trial->subject, *twin = &trial->twin;
    ens_buffer text = spliced(ens_level_text(twin->level, NULL), splices);
    test_write("level.json", text.bytes);
    ens_buffer_free(&text);
    bool is_readable = ens_level_reread(twin->level, NULL);

    const ens_content *content = subject->level->content;
    ens_buffer idle = picture(NULL, trial->idle);
    assert_int_equal(ens_level_splice(subject->level, splices.items, splices.count, NULL),
                     is_readable);
    trial->made += is_readable;
    trial->made_in_place += is_readable && subject->level->content == content;
    if (test_below(&trial->random, 8) == 0) assert_true(ens_relocate(trial->idle, NULL, NULL));
    assert_same_text(picture(NULL, trial->idle), idle);

    if (test_below(&trial->random, 4) > 0) assert_same_text(rebuild(subject), rebuild(twin));
    assert_same_text(picture(subject->level, subject->scene), picture(twin->level, twin->scene));
    return is_readable;
}

static void take_step(trial *trial) {
    ens_arena arena = {0};
    const char *before = ens_arena_string(&arena, ens_level_text(trial->twin.level, NULL));
    ens_splice_list splices = choose_splices(trial, &arena);
    const ens_content *content = trial->subject.level->content;
    if (splices.count > 0 && splice_both(trial, splices)) {
        /* Most damage is undone, or soon nothing would be left to edit in place. */
        bool was_in_place = trial->subject.level->content == content;
        if (test_below(&trial->random, 8) < (was_in_place ? 2 : 7)) {
            assert_true(splice_both(trial, inverse_of(&arena, before, splices)));
            assert_string_equal(ens_level_text(trial->subject.level, NULL), before);
        }
    }
    if (test_below(&trial->random, 6) == 0) {
        ens_scene *fresh = build(&trial->twin);
        assert_true(ens_rebuild(trial->idle, NULL, NULL));
        assert_same_text(picture(NULL, trial->idle), picture(NULL, fresh));
        ens_dispose(fresh);
    }
    ens_arena_free(&arena);
}

/* ENSEMBLE_TEST_ROUNDS asks for a longer run. */
static void random_edits_equal_a_fresh_load(void **state) {
    (void)state;
    static const char *const line_ends[] = {"\n  ", "\r\n\t", "", " // note\r"};
    const char *wanted = getenv("ENSEMBLE_TEST_ROUNDS");
    size_t rounds = wanted ? strtoul(wanted, NULL, 10) : 8, made = 0, made_in_place = 0;
    for (size_t round = 0; round < rounds; round++) {
        trial trial = {.random = {round + 1}};
        write_level(line_ends[round % 4], round / 4 % 2, round % 3 == 1);
        assert_true(start(&trial.subject, round % 3 == 0, (ens_allocator){0}));
        assert_true(start(&trial.twin, round % 3 == 0, (ens_allocator){0}));
        trial.idle = build(&trial.subject);
        for (size_t step = 0; step < 30; step++) take_step(&trial);
        made += trial.made;
        made_in_place += trial.made_in_place;
        ens_dispose(trial.idle);
        recorder_stop(&trial.subject);
        recorder_stop(&trial.twin);
    }
    assert_true(made_in_place > made / 3 && made_in_place < made);
}

/* ---- What it costs ---- */

static void write_crowd(size_t count) {
    ens_buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        ens_buffer_format(&list,
                          "{'id': 'p%u', 'mesh': 'crate', 'at': [%u, 0, 3], 'role': 'blue'},\n",
                          (unsigned)i, (unsigned)i);
    }
    test_write_level("'pieces': [%s{'id': 'eye', 'features': {'probe': {'near': 3}}, 'huh': 1},\n"
                     "{'id': 'kid', 'parent': 'p7', 'mesh': 'pump', 'grounded': true},\n"
                     "{'id': 'land', 'features': {'hill': {}}}]",
                     list.bytes);
    ens_buffer_free(&list);
}

static void set(ens_level *level, const char *path, const char *json) {
    assert_true(ens_level_edit(level, &(ens_edit){ENS_EDIT_SET, path, json}, 1, NULL));
}

static void a_move_costs_the_same_in_any_level(void **state) {
    (void)state;
    size_t calls[2];
    for (size_t i = 0; i < 2; i++) {
        size_t count = i == 0 ? 20 : 2000;
        test_heap heap = {0};
        recorder subject;
        write_crowd(count);
        assert_true(start(&subject, false, test_allocator(&heap)));
        ens_buffer_truncate(&subject.log, 0);
        test_heap before = heap;
        heap.peak_bytes = heap.live_bytes;

        set(subject.level, "/pieces/7/at", "[1, 0, 1]");
        assert_true(ens_rebuild(subject.scene, NULL, NULL));
        assert_log(
            &subject,
            "unlink p7, unlink eye, unbind p7, move p7, move kid, bind p7, link eye, link p7");
        calls[i] = heap.calls - before.calls;
        /* A pointer and a byte a piece, where reading it takes hundreds of bytes. */
        assert_true(heap.peak_bytes - before.live_bytes < 16000 + 10 * count);
        recorder_stop(&subject);
    }
    assert_true(calls[1] <= calls[0] + 2);
}

static void instances_and_generators_move_in_place(void **state) {
    (void)state;
    recorder subject;
    write_level("\n", true, false);
    assert_true(start(&subject, false, (ens_allocator){0}));
    const ens_content *content = subject.level->content;
    set(subject.level, "/pieces/11/rot", "[0, 90, 0]");
    set(subject.level, "/pieces/13/at", "[20, 0, 0]");
    assert_ptr_equal(subject.level->content, content);
    assert_true(ens_rebuild(subject.scene, NULL, NULL));
    ens_mat4 pole = ens_describe(subject.scene, ens_find_piece(subject.scene, "camp/pole")).matrix;
    assert_near(pole.m[12], 3, 1e-9);
    assert_near(pole.m[14], 1, 1e-9);
    assert_near(ens_describe(subject.scene, ens_find_piece(subject.scene, "row0/0")).matrix.m[12],
                20, 1e-9);
    recorder_stop(&subject);
}

static void memory_stays_flat(void **state) {
    (void)state;
    test_heap heap = {0};
    recorder subject;
    write_crowd(10);
    assert_true(start(&subject, true, test_allocator(&heap)));
    ens_scene *forgotten = build(&subject);
    size_t settled = 0;
    for (int i = 0; i <= 1000; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", 1000 + i);
        set(subject.level,
            i % 4 == 1   ? "/pieces/7/scale"
            : i % 4 == 2 ? "/pieces/10/features/probe/number"
                         : "/pieces/10/scale",
            number);
        assert_true(ens_rebuild(subject.scene, &(ens_changes){0}, NULL));
        if (i == 20) settled = heap.live_bytes;
    }
    assert_int_equal(heap.live_bytes, settled);
    ens_dispose(forgotten);
    recorder_stop(&subject);
}

/* ---- What else may have changed meanwhile ---- */

static bool sample_slope(void *height, double x, double z, double *y) {
    (void)z;
    *y = *(double *)height + x;
    return true;
}

static double height_of(ens_scene *scene, const char *id) {
    return ens_describe(scene, ens_find_piece(scene, id)).matrix.m[13];
}

static void the_ground_below_is_sampled_again(void **state) {
    (void)state;
    recorder land;
    test_write_level("'pieces': [{'id': 'land', 'features': {'hill': {}}}]");
    assert_true(start(&land, false, (ens_allocator){0}));
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate', 'grounded': true},"
                     "{'id': 'b', 'mesh': 'crate', 'grounded': true}]");
    ens_level *level = test_load(NULL, NULL);
    double height = 0;
    ens_samplers slope = {.ground = sample_slope, .user = &height};
    ens_scene *on_slope = ens_build(level, &(ens_build_desc){.samplers = slope}, NULL);
    ens_scene *on_land =
        ens_build(level, &(ens_build_desc){.samplers = ens_scene_samplers(land.scene)}, NULL);

    set(level, "/pieces/0/at", "[8, 0, 0]");
    height = 5;
    assert_true(ens_rebuild(on_slope, NULL, NULL) && ens_rebuild(on_land, NULL, NULL));
    assert_near(height_of(on_slope, "a"), 13, 1e-9);
    assert_near(height_of(on_slope, "b"), 5, 1e-9);
    assert_near(height_of(on_land, "a"), 2, 1e-9);

    assert_true(ens_move_root(land.scene, &(ens_insertion){.at = {0, 3, 0}}, NULL));
    set(level, "/pieces/0/at", "[4, 0, 0]");
    assert_true(ens_rebuild(on_land, NULL, NULL));
    assert_near(height_of(on_land, "a"), 4, 1e-9);
    assert_near(height_of(on_land, "b"), 3, 1e-9);
    ens_dispose(on_slope);
    ens_dispose(on_land);
    ens_unload(level);
    recorder_stop(&land);
}

static void note_provinces(void *last, ens_node root, const ens_provinces *provinces) {
    (void)root;
    *(const ens_provinces **)last = provinces;
}

static void provinces_keep_their_address_until_one_moves(void **state) {
    (void)state;
    recorder subject;
    test_write_level(
        "'pieces': [{'id': 'a', 'mesh': 'crate'}, {'id': 'land', 'features': {'hill': {}}},"
        "{'id': 'yard', 'features': {'flat': {'footprint': [[-5, -5], [5, -5], [0, 5]]}}}]");
    assert_true(start(&subject, false, (ens_allocator){0}));
    const ens_provinces *last = NULL;
    ens_scene *scene = ens_build(
        subject.level, &(ens_build_desc){.host = {.user = (void *)&last, .carve = note_provinces}},
        NULL);
    const ens_provinces *first = last;
    assert_non_null(first);
    last = NULL;
    set(subject.level, "/pieces/0/at", "[1, 0, 0]");
    assert_true(ens_rebuild(scene, NULL, NULL));
    assert_ptr_equal(last, first);
    set(subject.level, "/pieces/2/at", "[1, 0, 0]");
    assert_true(ens_rebuild(scene, NULL, NULL));
    assert_ptr_not_equal(last, first);
    ens_dispose(scene);
    recorder_stop(&subject);
}

static void an_edit_reads_a_nested_file_that_changed(void **state) {
    (void)state;
    test_write_json("hut.json", "{'name': 'hut', 'pieces': [{'id': 'old', 'role': 'red'}]}");
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate'}, {'id': 'hut', 'ensemble': 'hut'}]");
    recorder subject;
    recorder_start(&subject);
    test_write_json("hut.json", "{'name': 'hut', 'pieces': [{'id': 'newer', 'role': 'red'}]}");
    set(subject.level, "/pieces/0/at", "[1, 0, 0]");
    assert_string_equal(subject.level->content->pieces[2].id, "hut/newer");
    recorder_stop(&subject);
}

static void nearness_follows_more_moves_than_the_index_has_room_for(void **state) {
    (void)state;
    enum { COUNT = 1500, AT_ONCE = 300 };
    recorder subject;
    write_crowd(COUNT);
    assert_true(start(&subject, false, (ens_allocator){0}));
    for (unsigned first = 0; first < COUNT; first += AT_ONCE) {
        ens_arena arena = {0};
        ens_edit edits[AT_ONCE];
        for (unsigned i = 0; i < AT_ONCE; i++)
            edits[i] = (ens_edit){ENS_EDIT_SET,
                                  ens_arena_format(&arena, "/pieces/%u/at/2", first + i), "5000"};
        assert_true(ens_level_edit(subject.level, edits, AT_ONCE, NULL));
        assert_true(ens_rebuild(subject.scene, NULL, NULL));
        /* All that have moved, less the centre, and with the child of one. */
        ens_piece centre = ens_find_piece(subject.scene, "p0");
        assert_int_equal(ens_pieces_near(subject.scene, centre, 2000, NULL, 0), first + AT_ONCE);
        ens_arena_free(&arena);
    }
    recorder_stop(&subject);
}

/* ---- Running out of memory ---- */

static void no_failed_allocation_changes_anything(void **state) {
    (void)state;
    static const ens_edit steps[][2] = {{{ENS_EDIT_SET, "/pieces/1/at", "[\n1, -9, 1]"},
                                         {ENS_EDIT_SET, "/pieces/6/rot", "[0, 1, 0]"}},
                                        {{ENS_EDIT_SET, "/pieces/11/scale", "2"},
                                         {ENS_EDIT_SET, "/pieces/5/features/tuned/gain", "2"}}};
    test_heap heap = {0};
    recorder subject, twin;
    write_level("\n", true, false);
    assert_true(start(&subject, true, test_allocator(&heap)));
    assert_true(start(&twin, true, (ens_allocator){0}));
    const ens_content *content = subject.level->content;
    for (size_t i = 0; i < 2 * ENS_COUNT(steps); i++) {
        for (size_t failing = 1;; failing++) {
            ens_buffer before = picture(subject.level, subject.scene);
            ens_report report = {.alloc = test_allocator(&heap)};
            heap.fail_at = heap.calls + failing;
            bool is_done = i % 2 == 0 ? ens_level_edit(subject.level, steps[i / 2], 2, &report)
                                      : ens_rebuild(subject.scene, &(ens_changes){0}, &report);
            assert_int_equal(report.out_of_memory, heap.calls >= heap.fail_at);
            /* A feature that runs out fails alone, and its rebuild goes on. */
            assert_true(is_done ? i % 2 == 1 || !report.out_of_memory : report.out_of_memory);
            heap.fail_at = 0;
            ens_report_free(&report);
            if (is_done) {
                ens_buffer_free(&before);
                break;
            }
            assert_same_text(picture(subject.level, subject.scene), before);
        }
        if (i % 2 == 0) assert_true(ens_level_edit(twin.level, steps[i / 2], 2, NULL));
        assert_same_text(picture(subject.level, NULL), picture(twin.level, NULL));
    }
    assert_ptr_equal(subject.level->content, content);
    recorder_stop(&subject);
    recorder_stop(&twin);
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(random_edits_equal_a_fresh_load),
        test_in_folder(a_move_costs_the_same_in_any_level),
        test_in_folder(instances_and_generators_move_in_place),
        test_in_folder(memory_stays_flat),
        test_in_folder(the_ground_below_is_sampled_again),
        test_in_folder(provinces_keep_their_address_until_one_moves),
        test_in_folder(an_edit_reads_a_nested_file_that_changed),
        test_in_folder(nearness_follows_more_moves_than_the_index_has_room_for),
        test_in_folder(no_failed_allocation_changes_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
