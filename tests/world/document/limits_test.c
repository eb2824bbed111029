/* Each limit, at it and one past it. Most of the `large` ones take gigabytes, so they are met at
 * their real numbers only with the argument "large", and otherwise under a small table. */
#include "world/document/texts.h"

#define MIB (UINT64_C(1) << 20)
#define HEAD "{'format':3,'id':'w','revision':0,'start':'a',"

typedef void world_maker(ens_buffer *text, size_t amount);

static void assert_limit(world_maker *make, size_t limit, const char *code, const char *message) {
    ens_buffer text = {0};
    make(&text, limit);
    ens_world_doc_free(load_world(text.bytes));
    ens_buffer_truncate(&text, 0);
    make(&text, limit + 1);
    ens_report report = {0};
    assert_null(try_world(text.bytes, &report));
    assert_codes(&report, code);
    assert_contains(report.problems[0].message, message);
    ens_report_free(&report);
    ens_buffer_free(&text);
}

static void add_objects(ens_buffer *text, size_t count, const char *members) {
    for (size_t i = 0; i < count; i++)
        ens_buffer_format(text, "{'entityId':'%zx',%s},", i, members);
}

static void the_tables_hold_the_published_numbers(void **state) {
    (void)state;
    const ens_doc_budget standard = {32, 16 * MIB, 16 * MIB, 4096, 262144, 65536, 32 * MIB};
    const ens_doc_budget large = {4096,     512 * MIB, 1024 * MIB, 1048576,
                                  67108864, 2097152,   2048 * MIB};
    assert_memory_equal(ens_doc_limits(ENS_STANDARD_LIMITS), &standard, sizeof standard);
    assert_memory_equal(ens_doc_limits(ENS_LARGE_LIMITS), &large, sizeof large);
}

static void add_aliases(ens_buffer *text, size_t count) {
    ens_buffer artifact = {0};
    add_text(&artifact, "@");
    ens_buffer_add_string(text, "'places':[{'id':'a'}],'models':{");
    for (size_t i = 0; i < count; i++) ens_buffer_format(text, "'%zu':%s,", i, artifact.bytes);
    ens_buffer_add_string(text, "}}");
    ens_buffer_free(&artifact);
}

static void with_aliases(ens_buffer *text, size_t count) {
    ens_buffer_add_string(text, HEAD);
    add_aliases(text, count);
}

static void large_with_aliases(ens_buffer *text, size_t count) {
    ens_buffer_add_string(text, HEAD "'limits':'large',");
    add_aliases(text, count);
}

static void with_bytes(ens_buffer *text, size_t size) {
    ens_buffer_add_string(text, WORLD("", "{'id':'a'}"));
    ens_buffer_repeat(text, ' ', size - text->size);
}

static void with_draws(ens_buffer *text, size_t count) {
    ens_buffer_add_string(
        text, HEAD "'places':[{'id':'b','objects':[" BOX("other", "") "]},{'id':'a','objects':[");
    add_objects(text, count, "'mesh':'box'");
    ens_buffer_add_string(text, "]}]}");
}

static void with_nodes(ens_buffer *text, size_t count) {
    ens_buffer_add_string(
        text, HEAD "'places':[{'id':'b','lights':[{'entityId':'sun'}]},{'id':'a','objects':[");
    add_objects(text, count - 1, "'mesh':'none'");
    ens_buffer_add_string(text, "]}]}");
}

/* A mesh whose parts each have 1,024 vertices and 8,192 triangles; the last has `more` besides.
 * With normals, the reader keeps those vertices as they are. */
static void add_mesh(ens_buffer *text, size_t parts, size_t more) {
    enum { VERTICES = 1024, CORNERS = 3 * 8192 };
    ens_buffer data = {0}, members = {0};
    for (size_t i = 0; i < VERTICES; i++) ens_buffer_add(&data, (float[]){0, 1, 0}, 12);
    for (size_t i = 0; i < CORNERS + 3 * more; i++)
        ens_buffer_add(&data, &(uint16_t){i % VERTICES}, 2);
    /* The reader refuses a model that unpacks to far more than its file. */
    ens_buffer_repeat(&data, 0, parts * 4096);
    ens_buffer_add_string(&members, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[");
    for (size_t i = 1; i <= parts; i++) {
        ens_buffer_format(&members,
                          "{'attributes':{'POSITION':0,'NORMAL':0,'TEXCOORD_0':1},'indices':%s",
                          i < parts ? "2}," : "3}");
    }
    ens_buffer_add_string(&members,
                          "]}],'accessors':[" FLOATS(VEC3, 0, 1024) "," FLOATS(VEC2, 0, 1024) ",");
    ens_buffer_add_string(&members, ACCESSOR(5123, SCALAR, 12288, 24576, "") ",");
    ens_buffer_add_string(&members, "{'bufferView':0,'componentType':5123,'type':'SCALAR',");
    ens_buffer_format(&members, "'byteOffset':12288,'count':%zu}]", CORNERS + 3 * more);
    add_artifact(text, members.bytes, data.bytes, data.size);
    ens_buffer_free(&members);
    ens_buffer_free(&data);
}

static void with_triangles(ens_buffer *text, size_t count) {
    ens_buffer_add_string(text, HEAD "'models':{'m':@,'big':");
    add_mesh(text, 1, 0);
    ens_buffer_add_string(text, "},'places':[{'id':'a','objects':[" BOX("free", "") ",");
    add_objects(text, count / 8192, "'mesh':'model','model':'big'");
    ens_buffer_add_string(text, count % 8192 ? MODEL("one", "") "]}]}" : "]}]}");
}

/* 32 bytes a vertex and 12 a triangle, for two windings: 65,536 and 524,288 make 16 MiB. */
static void with_geometry(ens_buffer *text, size_t triangles) {
    ens_buffer_add_string(text, HEAD "'places':[{'id':'a'}],'models':{'m':");
    add_mesh(text, 64, triangles - 524288);
    ens_buffer_add_string(text, "}}");
}

static void with_depth(ens_buffer *text, size_t depth) {
    ens_buffer_add_string(text, HEAD "'places':[{'id':'a','objects':[");
    for (size_t i = depth; i > 0; i--) {
        ens_buffer_format(text, "{'entityId':'%zu','mesh':'none','parent':'%zu'},", i, i - 1);
    }
    ens_buffer_add_string(text, BOX("0", "") "]}]}");
}

static void with_reach(ens_buffer *text, size_t metres) {
    ens_buffer_format(
        text,
        OBJECTS(MODEL("x", ",'position':[0,0,-1000000],'modelScale':1000,'scale':[1,1,0]") "," BOX(
            "y", ",'position':[%zu,0,0],'scale':[20,1,1]")),
        metres - 10);
}

static void with_route(ens_buffer *text, size_t metres) {
    ens_buffer_format(
        text,
        OBJECTS(BOX(
            "x", ",'scale':[2,2,2],'parent':'y'") ",{'entityId':'y','mesh':'none','position':[0,-9,"
                                                  "0],'motion':{'route':[[0,0,0],[0,-%zu,0]]}}"),
        metres - 10);
}

static void with_scale(ens_buffer *text, size_t last) {
    ens_buffer_format(text,
                      OBJECTS("{'entityId':'x','mesh':'none','scale':[1e4,1,1]},{'entityId':'y','"
                              "mesh':'none','parent':'x','scale':[1e4,1,1]},{'entityId':'z','mesh':"
                              "'none','parent':'y','scale':[%zu,1,1]}"),
                      last);
}

static void with_long_id(ens_buffer *text, size_t units) {
    ens_buffer_add_string(
        text, HEAD "'places':[{'id':'a','objects':[{'mesh':'box','entityId':'\xF0\x9F\x98\x80");
    ens_buffer_repeat(text, 'x', units - 2);
    ens_buffer_add_string(text, "'}]}]}");
}

static void make_large(ens_buffer *text, world_maker *make, size_t amount) {
    static const char limits[] = "{'limits':'large',";
    ens_buffer standard = {0};
    make(&standard, amount);
    ens_buffer_add_string(text, limits);
    ens_buffer_add(text, standard.bytes + 1, standard.size - 1);
    ens_buffer_free(&standard);
}

static void large_with_bytes(ens_buffer *text, size_t size) {
    make_large(text, with_bytes, 1000);
    ens_buffer_repeat(text, ' ', size - text->size);
}

static void large_with_geometry(ens_buffer *text, size_t triangles) {
    ens_buffer_add_string(text, HEAD "'limits':'large','places':[{'id':'a'}],'models':{'m':");
    add_mesh(text, 4096, triangles - 33554432);
    ens_buffer_add_string(text, "}}");
}

static void large_with_draws(ens_buffer *text, size_t count) {
    make_large(text, with_draws, count);
}

static void large_with_triangles(ens_buffer *text, size_t count) {
    make_large(text, with_triangles, count);
}

static void large_with_nodes(ens_buffer *text, size_t count) {
    make_large(text, with_nodes, count);
}

static void the_large_limits_of_a_document(void **state) {
    (void)state;
    assert_limit(large_with_bytes, 512 * MIB, "limit-exceeded", "512 MiB");
    assert_limit(large_with_geometry, 33554432, "limit-exceeded", "1073741848 bytes of geometry");
    assert_limit(large_with_draws, 1048576, "limit-exceeded", "1048577 draws");
    assert_limit(large_with_triangles, 67108864, "limit-exceeded", "67108865 imported triangles");
    assert_limit(large_with_nodes, 2097152, "limit-exceeded", "2097153 hierarchy nodes");
}

static void the_large_limit_of_a_store(void **state) {
    (void)state;
    ens_world *world = ens_world_make(NULL);
    ens_report report = {0};
    for (size_t i = 0; i <= 2097152; i++) {
        char id[16];
        snprintf(id, sizeof id, "%zx", i);
        ens_pose pose = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
        const ens_op ops[] = {
            {ENS_OP_CREATE, .id = id},
            {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
            {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &(ens_place_membership){"a"}}};
        assert_int_equal(ens_transact(world, ops, 3, &report), i < 2097152);
    }
    assert_codes(&report, "too-many-nodes");
    assert_int_equal(ens_entity_count(world), 2097152);
    ens_report_free(&report);
    ens_world_free(world);
}

static void aliases(void **state) {
    (void)state;
    assert_limit(with_aliases, 32, "limit-exceeded", "33 model aliases");
    assert_limit(large_with_aliases, 4096, "limit-exceeded", "4097 model aliases");
}

static void bytes_of_text_and_of_geometry(void **state) {
    (void)state;
    assert_limit(with_bytes, 16 * MIB, "limit-exceeded", "16777217 bytes of text");
    assert_limit(with_geometry, 524288, "limit-exceeded", "16777240 bytes of geometry");
}

static void draws_triangles_and_nodes(void **state) {
    (void)state;
    assert_limit(with_draws, 4096, "limit-exceeded", "4097 draws");
    assert_limit(with_triangles, 262144, "limit-exceeded", "262145 imported triangles");
    assert_limit(with_nodes, 65536, "limit-exceeded", "65537 hierarchy nodes");
}

static void the_hierarchy_and_the_edge_of_space(void **state) {
    (void)state;
    assert_limit(with_depth, 128, "too-deep", "\"129\"");
    assert_limit(with_scale, 10, "matrix-too-large", "\"z\"");
    assert_limit(with_reach, 1000000, "limit-exceeded", "\"y\" reaches");
    assert_limit(with_route, 1000000, "limit-exceeded", "\"x\" reaches");
    assert_limit(with_long_id, 256, "invalid-value", "257");
}

static bool fits_table(const ens_buffer *text, ens_doc_budget limits) {
    ens_report report = {0};
    ens_json_doc *json = ens_json_parse(&report.alloc, "", text->bytes, text->size, NULL);
    ens_world_doc *doc = ens_doc_compile(json, NULL, &limits, &report);
    bool fits = doc != NULL;
    assert_codes(&report, fits ? "" : "limit-exceeded");
    ens_world_doc_free(doc);
    ens_report_free(&report);
    return fits;
}

static void a_large_world_is_held_to_each_entry_of_its_table(void **state) {
    (void)state;
    ens_buffer text = {0};
    add_text(&text, WORLD("'limits':'large','models':{'m':@,'n':@},",
                          "{'id':'a','objects':[" MODEL("x", "") "," MODEL("y", "") "," BOX(
                              "z", "") "],'ensemble':{'values':{'long':1e20},'pieces':[{'id':'sun'}"
                                       ",{'id':'x','mesh':'m'}]}}"));
    /* 1e20 grows by 17 digits in the canonical form. The triangle has 3 * 24 + 12 bytes. */
    const ens_doc_budget used = {2, text.size + 17, 168, 3, 2, 4, 0};
    assert_true(fits_table(&text, used));
    for (size_t i = 0; i < 6; i++) {
        ens_doc_budget less = used;
        uint64_t *entries[] = {&less.aliases, &less.document_bytes, &less.geometry_bytes,
                               &less.draws,   &less.triangles,      &less.nodes};
        --*entries[i];
        assert_false(fits_table(&text, less));
    }
    ens_world_doc *doc = load_world(text.bytes);
    assert_memory_equal(&doc->used, &used, sizeof used);
    ens_world_doc_free(doc);
    ens_buffer_free(&text);
}

int main(int count, char **arguments) {
    const struct CMUnitTest large[] = {
        cmocka_unit_test(the_large_limits_of_a_document),
        cmocka_unit_test(the_large_limit_of_a_store),
    };
    if (count > 1 && strcmp(arguments[1], "large") == 0)
        return cmocka_run_group_tests(large, NULL, NULL);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_hold_the_published_numbers),
        cmocka_unit_test(aliases),
        cmocka_unit_test(bytes_of_text_and_of_geometry),
        cmocka_unit_test(draws_triangles_and_nodes),
        cmocka_unit_test(the_hierarchy_and_the_edge_of_space),
        cmocka_unit_test(a_large_world_is_held_to_each_entry_of_its_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
