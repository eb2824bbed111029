/* Each file in combat/ has a level, a scenario that passes on it, and under "without" some edits,
 * each of which takes a part of the rule away: the scenario must then fail. */
#include "presets/fight.h"

#include "json/document.h"
#include "json/writer.h"

static ens_buffer text_of(const ens_json *value) {
    ens_buffer text = {0};
    ens_write_value(&(ens_json_writer){.out = &text}, NULL, value);
    return text;
}

static void reverse_pieces(fight *f, const ens_json *pieces) {
    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text};
    ens_write_array(&writer, NULL);
    for (size_t i = ens_json_count(pieces); i-- > 0;)
        ens_write_value(&writer, NULL, ens_json_at(pieces, i));
    ens_write_array_end(&writer);
    edit_fight(f, ENS_EDIT_SET, "/pieces", ens_buffer_text(&text));
    ens_buffer_free(&text);
}

static void take_away(fight *f, const ens_json *edit) {
    if (ens_json_get(edit, "remove")) {
        edit_fight(f, ENS_EDIT_REMOVE, ens_get_string(edit, "remove", ""), NULL);
        return;
    }
    ens_buffer value = text_of(ens_json_get(edit, "to"));
    edit_fight(f, ENS_EDIT_SET, ens_get_string(edit, "set", ""), ens_buffer_text(&value));
    ens_buffer_free(&value);
}

static void the_rule_holds(void **state) {
    char path[1024];
    snprintf(path, sizeof path, TEST_SOURCE "/tests/presets/combat/%s.json", (const char *)*state);
    size_t size;
    char *bytes = test_read(path, &size);
    ens_json_doc *doc = ens_json_parse(NULL, path, bytes, size, NULL);
    assert_non_null(doc);
    const ens_json *source = ens_json_get(&doc->root, "level");
    ens_buffer level = text_of(source), scenario = text_of(ens_json_get(&doc->root, "scenario"));

    fight f = {0};
    open_fight(&f, ens_buffer_text(&level));
    start_run(&f, ens_buffer_text(&scenario));
    bool passed = finish_run(&f);
    ens_buffer log = log_of(&f);
    if (!passed) fail_msg("\n%s", ens_buffer_text(&log));

    /* In the same world, where the slots of the first fight now come back in another order. */
    dispose_fight(&f);
    reverse_pieces(&f, ens_json_get(source, "pieces"));
    build_fight(&f);
    start_run(&f, ens_buffer_text(&scenario));
    finish_run(&f);
    ens_buffer again = log_of(&f);
    assert_string_equal(ens_buffer_text(&again), ens_buffer_text(&log));
    close_fight(&f);

    const ens_json *edits = ens_json_get(&doc->root, "without");
    assert_true(ens_json_count(edits) > 0);
    for (size_t i = 0; i < ens_json_count(edits); i++) {
        open_fight(&f, ens_buffer_text(&level));
        take_away(&f, ens_json_at(edits, i));
        start_run(&f, ens_buffer_text(&scenario));
        while (ens_run_describe(f.run).passed && ens_run_step(f.run)) continue;
        if (ens_run_describe(f.run).passed) fail_msg("it still passes after edit %zu", i);
        close_fight(&f);
    }
    ens_buffer_free(&again);
    ens_buffer_free(&log);
    ens_buffer_free(&scenario);
    ens_buffer_free(&level);
    ens_json_free(doc);
    free(bytes);
}

#define RULE(name)                                                                                 \
    { name, the_rule_holds, NULL, NULL, name }

int main(void) {
    const struct CMUnitTest tests[] = {
        RULE("attack"),       RULE("blip"),           RULE("carrier"),     RULE("children"),
        RULE("cover"),        RULE("crash"),          RULE("destroyable"), RULE("escort"),
        RULE("ground"),       RULE("guard"),          RULE("launcher"),    RULE("launchpad"),
        RULE("moving-piece"), RULE("plain"),          RULE("power"),       RULE("profile"),
        RULE("radar"),        RULE("radar-lead"),     RULE("shield"),      RULE("smart"),
        RULE("subsystem"),    RULE("subsystem-shot"), RULE("traverse"),    RULE("turret"),
        RULE("wall"),
    };
    return cmocka_run_group_tests(tests, make_registry, free_registry);
}
