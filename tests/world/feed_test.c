#include "world/stage.h"

#include "base/buffer.h"

static void a_delta_holds_only_what_changed(void **state) {
    (void)state;
    stage s = {0};
    const ens_envelope *envelope = &s.seen.last.envelope;
    show(&s, "{'id':'a','mesh':'wedge'},{'id':'b','mesh':'mill'}", "");
    assert_int_equal(envelope->kind, ENS_BASELINE);
    assert_int_equal(envelope->format, 3);
    assert_int_equal(envelope->draw_count, 4);
    assert_true(s.seen.last.catalog_changed && envelope->environment);
    uint64_t id = envelope->draws[0].id;

    reshow(&s, "{'id':'a','mesh':'wedge','at':[1,0,0]},{'id':'b','mesh':'mill'}");
    assert_int_equal(envelope->kind, ENS_DELTA);
    assert_int_equal(envelope->draw_count, 1);
    assert_int_equal(envelope->draws[0].id, id);
    assert_false(s.seen.last.catalog_changed || envelope->environment || envelope->removed_count);

    /* Geometry leaves the catalog one update after its last draw. */
    reshow(&s, "{'id':'a','mesh':'wedge','at':[1,0,0]}");
    assert_int_equal(envelope->removed_count, 3);
    assert_int_equal(envelope->draw_count, 0);
    assert_false(s.seen.last.catalog_changed);
    assert_true(watch(&s.seen, NULL));
    assert_true(s.seen.last.catalog_changed);
    assert_int_equal(s.seen.last.catalog.count, 1);
    close_stage(&s);
}

static void every_part_gets_the_bias_of_its_mesh(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'mill'}", "");
    assert_true(draw_of(&s, "a", 0)->draw.lod_bias == 0);
    ens_store *store = &s.world->store;
    ens_entity entity = ens_store_at(store, (uint32_t)(draw_of(&s, "a", 0)->draw.id >> 32));
    ens_render_mesh mesh;
    assert_true(ens_store_get(store, entity, ENS_RENDER_MESH, &mesh));
    mesh.lod_bias = -1.5;
    ens_op write = {ENS_OP_SET, .entity = entity, .component = ENS_RENDER_MESH, .value = &mesh};
    assert_true(ens_store_apply(store, &write, 1, NULL));
    assert_true(watch(&s.seen, NULL));
    for (size_t part = 0; part < 3; part++) {
        assert_true(draw_of(&s, "a", part)->draw.lod_bias == -1.5F);
    }
    close_stage(&s);
}

static void a_feed_shows_one_place(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'wedge'}", "");
    ens_op travel[] = {
        {ENS_OP_REMOVE, .id = "a", .component = ENS_PARENT},
        {ENS_OP_SET, .id = "a", .component = ENS_PLACE_MEMBERSHIP,
         .value = &(ens_place_membership){"annex"}},
    };
    assert_true(ens_store_apply(&s.world->store, travel, 2, NULL));
    assert_true(watch(&s.seen, NULL));
    assert_int_equal(s.seen.count, 0);

    ens_feed *annex = ens_feed_make(s.world, "annex");
    ens_feed_update update;
    assert_true(ens_feed_next(annex, &update, NULL));
    assert_int_equal(update.envelope.draw_count, 1);
    ens_feed_free(annex);
    close_stage(&s);
}

static float emission_of(stage *s, const char *id) {
    assert_true(watch(&s->seen, NULL));
    const seen_draw *draw = draw_of(s, id, 0);
    assert_non_null(draw);
    return draw->draw.surface.emission;
}

static void a_material_belongs_to_one_entity(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'wedge'},{'id':'b','mesh':'wedge'},{'id':'c','mesh':'blob'}", "");
    ens_material_slot slots[] = {{"", "dim"}, {"wood", "bright"}};
    ens_material_ref ref = {{slots, 2}};
    ens_store *store = &s.world->store;
    assert_true(ens_store_set(store, ens_store_find(store, "a"), ENS_MATERIAL_REF, &ref, NULL));
    assert_true(ens_store_set(store, ens_store_find(store, "c"), ENS_MATERIAL_REF, &ref, NULL));
    assert_near(emission_of(&s, "a"), 0, 0);

    assert_true(ens_define_material(s.world, "dim", &(ens_surface){.emission = 1}, NULL));
    assert_true(ens_define_material(s.world, "bright", &(ens_surface){.emission = 4}, NULL));
    assert_near(emission_of(&s, "a"), 4, 0);
    assert_near(emission_of(&s, "b"), 0, 0);
    assert_near(emission_of(&s, "c"), 1, 0);
    close_stage(&s);
}

enum { PIECES = 12 };

typedef struct plain_piece {
    size_t mesh; /* 0: the piece is left out */
    size_t x, scale;
} plain_piece;

static void reshow_plain(stage *s, const plain_piece *pieces) {
    static const char *const meshes[] = {NULL, "wedge", "mill", "blob"};
    static const char *const scales[] = {"1", "2", "[-1,1,1]", "0"};
    ens_buffer text = {0};
    ens_buffer_add_string(&text, "{'id':'base','mesh':'wedge'}");
    for (size_t i = 0; i < PIECES; i++) {
        const plain_piece *piece = &pieces[i];
        if (!piece->mesh) continue;
        ens_buffer_format(&text, ",{'id':'p%zu','mesh':'%s','at':[%zu,1,0],'scale':%s", i,
                          meshes[piece->mesh], piece->x, scales[piece->scale]);
        if (i > 2 && pieces[i / 3].mesh) ens_buffer_format(&text, ",'parent':'p%zu'", i / 3);
        ens_buffer_add_char(&text, '}');
    }
    reshow(s, ens_buffer_text(&text));
    ens_buffer_free(&text);
}

static void write_at_random(stage *s, test_random *random) {
    ens_store *store = &s->world->store;
    ens_entity entity = ens_store_at(store, (uint32_t)test_below(random, store->slots.count));
    ens_render_mesh mesh;
    if (!ens_store_get(store, entity, ENS_RENDER_MESH, &mesh)) return;
    mesh.visible = test_below(random, 3) > 0;
    mesh.cast_shadow = test_below(random, 2) > 0;
    ens_op writes[] = {
        {ENS_OP_SET, .component = ENS_RENDER_MESH, .value = &mesh},
        {ENS_OP_SET, .component = ENS_LIGHT, .value = &(ens_light_source){.intensity = 1}},
        {ENS_OP_SET, .component = ENS_ANIMATION_STATE,
         .value = &(ens_animation_state){test_below(random, 2) ? "turn" : "swell",
                                         test_between(random, 0, 5), 1, true}},
        {ENS_OP_REMOVE, .component = ENS_LIGHT},
        {ENS_OP_REMOVE, .component = ENS_ANIMATION_STATE},
    };
    ens_op op = writes[test_below(random, ENS_COUNT(writes))];
    op.entity = entity;
    assert_true(ens_store_apply(store, &op, 1, NULL));
}

static void any_run_of_deltas_equals_a_baseline(void **state) {
    (void)state;
    test_random random = {3};
    plain_piece pieces[PIECES] = {0};
    stage s = {0};
    show(&s, "{'id':'base','mesh':'wedge'}", "");
    for (int round = 0; round < 300; round++) {
        for (int edit = 0; edit < 3; edit++) {
            plain_piece *piece = &pieces[test_below(&random, PIECES)];
            piece->x = test_below(&random, 9);
            if (edit > 0) piece->mesh = test_below(&random, 4);
            if (edit > 1) piece->scale = test_below(&random, 4);
        }
        write_at_random(&s, &random);
        reshow_plain(&s, pieces);
        assert_like_a_baseline(&s);
        for (int write = 0; write < 4; write++) write_at_random(&s, &random);
        assert_true(watch(&s.seen, NULL));
        assert_int_equal(s.seen.last.envelope.kind, ENS_DELTA);
        assert_like_a_baseline(&s);
    }
    assert_int_equal(s.report.errors, 0);
    close_stage(&s);
}

static void after_running_out_of_memory_comes_a_baseline(void **state) {
    (void)state;
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        test_heap heap = {0};
        stage s = {.alloc = test_allocator(&heap)};
        show(&s, "{'id':'a','mesh':'mill'},{'id':'b','mesh':'wedge'}", "");
        write_level(1, "{'id':'b','mesh':'wedge'},{'id':'c','mesh':'blob'}");
        assert_true(ens_reload(s.scene, NULL, NULL));
        ens_animation_state swell = {"swell", 0.5, 1, false};
        ens_entity blob = ens_find_entity(s.world, "c");
        assert_true(ens_store_set(&s.world->store, blob, ENS_ANIMATION_STATE, &swell, NULL));

        heap.fail_at = heap.calls + 1 + failures;
        failed = !watch(&s.seen, &s.report);
        heap.fail_at = 0;
        if (failed) {
            assert_codes(&s.report, "out-of-memory");
            assert_true(watch(&s.seen, NULL));
            assert_int_equal(s.seen.last.envelope.kind, ENS_BASELINE);
        }
        assert_like_a_baseline(&s);
        close_stage(&s);
        assert_int_equal(heap.live_blocks, 0);
    }
    assert_true(failures >= 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_delta_holds_only_what_changed),
        test_in_folder(every_part_gets_the_bias_of_its_mesh),
        test_in_folder(a_feed_shows_one_place),
        test_in_folder(a_material_belongs_to_one_entity),
        test_in_folder(any_run_of_deltas_equals_a_baseline),
        test_in_folder(after_running_out_of_memory_comes_a_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
