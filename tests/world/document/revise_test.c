#include "world/document/texts.h"

#define SET(id, property, value)                                                                   \
    "{'op':'set','entityId':'" id "','property':'" property "','value':" value "}"
#define CREATE(place, object) "{'op':'create','place':'" place "','object':" object "}"
#define REMOVE(id) "{'op':'remove','entityId':'" id "'}"
#define PUT(alias, artifact) "{'op':'put-model','alias':'" alias "','artifact':" artifact "}"
#define DROP(alias) "{'op':'remove-model','alias':'" alias "'}"

static const char furnished[] = OBJECTS(MODEL("urn", ",'parent':'table'") "," BOX("table", ""));

static ens_world_doc *apply_with(ens_allocator alloc, const ens_world_doc *doc, uint64_t revision,
                                 const char *hash, const char *operations, ens_report *report) {
    ens_buffer text = {0};
    ens_buffer_format(&text, "{\"baseRevision\":%d,\"baseHash\":\"%s\",\"operations\":[",
                      (int)revision, hash);
    add_text(&text, operations);
    add_text(&text, "]}");
    ens_world_doc_desc desc = {"t.json", text.bytes, text.size, .env.alloc = alloc};
    ens_world_doc *next = ens_world_doc_apply(doc, &desc, report);
    ens_buffer_free(&text);
    return next;
}

static ens_world_doc *try_apply(const ens_world_doc *doc, const char *operations,
                                ens_report *report) {
    return apply_with((ens_allocator){0}, doc, doc->info.revision, doc->info.hash, operations,
                      report);
}

/* Frees the revision that it is given. */
static ens_world_doc *advance(ens_world_doc *doc, const char *operations) {
    ens_report report = {0};
    ens_world_doc *next = try_apply(doc, operations, &report);
    if (report.count > 0) fail_msg("%s", report.problems[0].summary);
    assert_non_null(next);
    assert_int_equal(next->info.revision, doc->info.revision + 1);
    ens_world_doc_free(doc);
    return next;
}

static void assert_same_world(const ens_world_doc *doc, const char *source) {
    ens_world_doc *expected = load_world(source);
    assert_string_equal(doc->info.fingerprint, expected->info.fingerprint);
    ens_world_doc_free(expected);
}

static void operations_apply_in_order_and_only_the_result_counts(void **state) {
    (void)state;
    ens_world_doc *doc = load_world(furnished);
    const ens_model *model = doc->models[0].model;
    doc = advance(
        doc, SET("urn", "position", "'nowhere'") "," SET("urn", "position", "[0,1,0]") "," SET(
                 "table", "name",
                 "'Oak'") "," CREATE("b", BOX("new", ",'bad':1")) "," SET("new", "bad", "null"));
    assert_ptr_equal(doc->models[0].model, model);
    assert_same_world(
        doc,
        WORLD("'models':{'m':@},",
              "{'id':'a','objects':[" MODEL("urn", ",'parent':'table','position':[0,1,0]") "," BOX(
                  "table", ",'name':'Oak'") "]},"
                                            "{'id':'b','objects':[" BOX("new", "") "]}"));

    doc = advance(
        doc, DROP("m") "," REMOVE("table") "," REMOVE("urn") "," PUT("__proto__", "@") "," CREATE(
                 "b", MODEL("urn", "")) "," SET("urn", "model", "'__proto__'"));
    assert_same_world(
        doc, WORLD("'models':{'__proto__':@},",
                   "{'id':'a','objects':[]},{'id':'b','objects':[" BOX(
                       "new", "") ",{'entityId':'urn','mesh':'model','model':'__proto__'}]}"));
    ens_world_doc_free(doc);
}

static void a_model_promotes_format_2_and_nothing_else_does(void **state) {
    (void)state;
    ens_world_doc *doc =
        load_world("{'format':2,'id':'w','revision':4,'start':'a','places':[{'id':'a'}]}");
    doc = advance(doc, CREATE("a", BOX("x", "")));
    assert_int_equal(doc->info.format, 2);
    doc = advance(doc, PUT("m", "@"));
    assert_same_world(doc, WORLD("'models':{'m':@},", "{'id':'a','objects':[" BOX("x", "") "]}"));
    ens_world_doc_free(doc);
}

static void a_removed_object_takes_its_piece_and_links_along(void **state) {
    (void)state;
    ens_world_doc *doc = load_world(HALL("'objects':[" MODEL(
        "a/x",
        "") "],'ensemble':{'pieces':["
            "{'id':'x','entityId':'a/"
            "x'},{'id':'sun'}],'links':[{'from':'sun','to':'x'},{'from':'sun','to':'sun'}]}"));
    doc = advance(doc, REMOVE("a/x"));
    assert_same_world(doc, HALL("'objects':[],'ensemble':{'pieces':[{'id':'sun'}],'links':[{'from':"
                                "'sun','to':'sun'}]}"));
    ens_world_doc_free(doc);
}

static void what_hangs_on_an_object_stays_behind_when_it_leaves_its_place(void **state) {
    (void)state;
    // clang-format off
    ens_world_doc *doc = load_world(HALL(
        "'objects':[" BOX("ship", "") "],'ensemble':{'objectives':['ship','sun','lamp'],'pieces':["
        "{'id':'lamp','parent':'mast'},{'id':'mast','parent':'ship'},"
        "{'id':'ship','entityId':'ship'},{'id':'sun'},{'id':'loop','parent':'loop'}]}"));
    doc = advance(doc, REMOVE("ship") "," CREATE("b", BOX("ship", "")));
    assert_same_world(doc, WORLD("'models':{'m':@},",
        "{'id':'a','objects':[],'ensemble':{'objectives':['sun'],"
        "'pieces':[{'id':'sun'},{'id':'loop','parent':'loop'}]}},"
        "{'id':'b','objects':[" BOX("ship", "") "]}"));
    // clang-format on
    ens_world_doc_free(doc);
}

static void a_model_that_only_a_feature_names_is_in_use(void **state) {
    (void)state;
    ens_world_doc *doc =
        load_world(HALL("'ensemble':{'libraries':[{'name':'k','meshes':{'jet':'m'}}]}"));
    ens_report report = {0};
    assert_null(try_apply(doc, DROP("m"), &report));
    assert_problem(&report, "model-in-use", "/operations/0");
    ens_world_doc_free(doc);
}

static void each_refusal_names_its_operation(void **state) {
    (void)state;
    // clang-format off
    static const char *const cases[][3] = {
        {DROP("m"), "model-in-use", "/operations/0"},
        {DROP("n"), "unknown-model", "/operations/0/alias"},
        {SET("urn", "model", "'n'"), "unknown-model", "/operations/0"},
        {PUT("a/b", "{}") "," PUT("a/b", "7"), "invalid-artifact", "/operations/1"},
        {REMOVE("urn") "," REMOVE("urn"), "unknown-entity", "/operations/1/entityId"},
        {REMOVE("table"), "missing-parent", "/operations"},
        {CREATE("c", BOX("x", "")), "unknown-place", "/operations/0/place"},
        {CREATE("b", BOX("urn", "")), "duplicate-id", "/operations/0/object/entityId"},
        {CREATE("b", "{}"), "invalid-value", "/operations/0/object"},
        {REMOVE("urn") "," SET("table", "scale", "3"), "invalid-value", "/operations/1"},
        {SET("urn", "entityId", "'vase'"), "invalid-value", "/operations/0/property"},
        {SET("urn", "colider", "null"), "invalid-value", "/operations/0"},
        {SET("urn", "name", "1e999"), "invalid-value", "/operations/0/value"},
        {SET("urn", "position", "[1000000,0,0]"), "limit-exceeded", "/operations/0"},
        {SET("table", "parent", "'urn'"), "parent-cycle", "/operations"},
        {SET("urn", "hinge", "{}") "," SET("urn", "collider", "true"), "moving-collider",
         "/operations/1"},
        {"{'op':'rename'}", "invalid-value", "/operations/0/op"},
        {"{'op':'remove','entityId':'urn','force':1}", "invalid-value", "/operations/0/force"},
        {"{'op':'remove','entityId':5}", "invalid-value", "/operations/0/entityId"},
        {"null", "invalid-value", "/operations/0"},
    };
    // clang-format on
    ens_world_doc *doc = load_world(furnished);
    ens_report report = {0};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_null(try_apply(doc, cases[i][0], &report));
        assert_problem(&report, cases[i][1], cases[i][2]);
    }
    assert_null(apply_with(report.alloc, doc, 1, doc->info.hash, "", &report));
    assert_problem(&report, "stale-revision", "/baseRevision");
    assert_null(apply_with(report.alloc, doc, 0, doc->info.fingerprint, "", &report));
    assert_problem(&report, "stale-revision", "/baseHash");

    ens_buffer canonical = {0};
    ens_world_doc_canonical(doc, &canonical);
    assert_string_equal(ens_sha256_of(canonical.bytes, canonical.size).hex, doc->info.hash);
    ens_buffer_free(&canonical);
    ens_world_doc_free(doc);
}

static void an_oversized_result_is_refused(void **state) {
    (void)state;
    ens_world_doc *doc = load_world(furnished);
    ens_buffer operations = {0};
    for (int i = 0; i < 31; i++) ens_buffer_format(&operations, PUT("%d", "@") ",", i);
    doc = advance(doc, operations.bytes);
    ens_report report = {0};
    assert_null(try_apply(doc, PUT("one more", "@"), &report));
    assert_problem(&report, "limit-exceeded", "/operations");
    ens_world_doc_free(advance(doc, PUT("one more", "@") "," DROP("0")));
    ens_buffer_free(&operations);
}

static void a_saved_revision_opens_as_itself(void **state) {
    (void)state;
    ens_world_doc *doc = advance(load_world(furnished), "");
    assert_true(ens_world_doc_save(doc, NULL, "next.json", NULL));
    ens_world_doc *again = ens_world_doc_load(&(ens_world_doc_desc){.path = "next.json"}, NULL);
    assert_string_equal(ens_world_doc_describe(again).hash, doc->info.hash);
    assert_contains(ens_world_doc_text(again, NULL),
                    "\n        {\"entityId\": \"table\", \"mesh\": \"box\"}\n");
    assert_same_world(again, furnished);
    ens_world_doc_free(again);
    ens_world_doc_free(doc);
}

/* The document is made with no failure, so that each of them falls in the transaction. */
static bool apply_failing(ens_allocator alloc, void *user) {
    const ens_buffer *text = user;
    ens_world_doc *doc = load_world(text->bytes);
    ens_allocator own = doc->json->arena.alloc;
    doc->json->arena.alloc = alloc;
    ens_report report = {0};
    ens_world_doc *next = apply_with(
        alloc, doc, 0, doc->info.hash,
        PUT("n", "@") "," SET("urn", "model", "'n'") "," DROP("m") "," CREATE("b", BOX("x", "")),
        &report);
    bool is_applied = next != NULL;
    assert_codes(&report, is_applied ? "" : "out-of-memory");
    ens_world_doc_free(next);
    doc->json->arena.alloc = own;
    ens_world_doc_free(doc);
    ens_report_free(&report);
    return is_applied;
}

static void it_survives_each_failed_allocation(void **state) {
    (void)state;
    ens_buffer text = {0};
    add_text(&text, furnished);
    test_fail_each_allocation(apply_failing, &text);
    ens_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_apply_in_order_and_only_the_result_counts),
        cmocka_unit_test(a_model_promotes_format_2_and_nothing_else_does),
        cmocka_unit_test(a_removed_object_takes_its_piece_and_links_along),
        cmocka_unit_test(what_hangs_on_an_object_stays_behind_when_it_leaves_its_place),
        cmocka_unit_test(a_model_that_only_a_feature_names_is_in_use),
        cmocka_unit_test(each_refusal_names_its_operation),
        cmocka_unit_test(an_oversized_result_is_refused),
        test_in_folder(a_saved_revision_opens_as_itself),
        cmocka_unit_test(it_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
