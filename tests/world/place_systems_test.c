#include "support/levels.h"

#include "ensemble/world_live.h"

static bool start(const ens_system_context *context, void **state) {
    (void)context;
    *state = calloc(1, sizeof(int));
    return *state != NULL;
}

static void count_tick(void *state) {
    ++*(int *)state;
}

static void each_place_has_a_system_of_its_own(void **state) {
    (void)state;
    const char *place = "'objects':[],'ensemble':{'pieces':[{'id':'p','features':{'mark':{}}}]}";
    test_write_json("w.json",
                    "{'format':3,'id':'w','revision':0,'start':'a',"
                    "'places':[{'id':'a',%s},{'id':'b',%s}]}",
                    place, place);
    ens_registry *registry = ens_registry_make(NULL);
    ens_system_desc ticks = {"ticks", start, .update = count_tick, .stop = free};
    assert_true(ens_register_system(registry, &ticks, NULL));
    assert_true(ens_register_feature(registry, &(ens_feature_desc){.name = "mark"}, NULL));
    ens_report report = {0};
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = "w.json"}, &report);
    ens_live *live = ens_live_open(doc, &(ens_live_desc){.registry = registry}, &report);
    assert_codes(&report, "");

    ens_live_advance(live, 0.5);
    const int *a = ens_find_system(ens_live_scene(live, "a"), "ticks");
    const int *b = ens_find_system(ens_live_scene(live, "b"), "ticks");
    assert_true(a && b && a != b);
    assert_true(*a == 30 && *b == 30);
    ens_live_close(live);
    ens_world_doc_free(doc);
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(each_place_has_a_system_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
