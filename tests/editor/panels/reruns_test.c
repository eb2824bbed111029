/* Runs with the renderer: what they draw, and that they leave nothing behind. */
#include "editor/panels/seat.h"

#include "ensemble/preset_combat.h"
#include "ensemble/world.h"
#include "render/stage.h"

enum { RUNS = 500 };

typedef struct tally {
    size_t bytes, blocks, entities, objects;
} tally;

static void *get_proc(void *user, const char *name) {
    (void)user;
    return stage_function(name);
}

static seat *sit_down(test_heap *heap, const ens_registry *registry, const char *members) {
    seat *at = seat_make(members);
    seat_write(at, "/ensemble.project.json", "{'scenarios': ['s.json']}");
    seat_write(
        at, "/s.json",
        "{'seconds': 60, 'steps': [{'do': 'flyby', 'mesh': 'pump', 'distance': 60, 'height': 0},"
        "{'do': 'damage', 'piece': 'b', 'amount': 99},"
        "{'at': 0.1, 'expect': {'piece': 'a', 'fired': {'min': 1}}}]}");
    at->registry = registry;
    at->alloc = test_allocator(heap);
    at->services.get_proc = get_proc;
    at->screen = (ens_screen){.width = 200, .height = 120, .scale = 0.25F};
    assert_true(seat_start(at));
    at->editor->look.has_shadows = false;
    return at;
}

/* The editor's own painter, with no widgets to build around it. */
static bool paint(seat *at) {
    ens_editor *editor = at->editor;
    ens_camera camera = ens_view_camera(&editor->view);
    return ens_paint(editor->painter, &camera, &editor->look, &(ens_tool_picture){0});
}

/* It is reset with a shot in the air and a wreck on fire. */
static void run_and_reset(seat *at) {
    ens_trial_play(at->editor->trial);
    assert_true(ens_trial_advance(at->editor->trial, 0.15));
    ens_trial_status status = ens_trial_status_of(at->editor->trial);
    assert_true(status.line_count >= 3 && status.failure_count == 0);
    assert_true(paint(at));
    ens_trial_reset(at->editor->trial);
    assert_true(paint(at));
}

static tally tally_of(seat *at, const test_heap *heap) {
    return (tally){heap->live_bytes, heap->live_blocks,
                   ens_entity_count(ens_workspace_world(at->workspace)), stage_object_count()};
}

static void running_and_resetting_leaves_nothing_behind(void **state) {
    (void)state;
    test_heap heap = {0};
    size_t objects_before = stage_object_count();
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(ens_add_combat_preset(registry, NULL));
    seat *at = sit_down(&heap, registry,
                        "'pieces': [{'id': 'a', 'mesh': 'crate', 'features': {'turret':"
                        " {'traverseRate': 50}}}, {'id': 'b', 'mesh': 'crate', 'role': 'target'}]");
    ens_painter_texture(at->editor->painter, 8, 8);
    for (int i = 0; i < 2; i++) run_and_reset(at);
    tally warm = tally_of(at, &heap);
    for (int i = 0; i < RUNS; i++) run_and_reset(at);
    tally worn = tally_of(at, &heap);
    assert_true(warm.objects > objects_before);
    assert_int_equal(worn.objects, warm.objects);
    assert_int_equal(worn.entities, warm.entities);
    assert_int_equal(worn.blocks, warm.blocks);
    assert_int_equal(worn.bytes, warm.bytes);
    assert_string_equal(ens_workspace_text(at->workspace, NULL), seat_read(at, "/level.json"));
    assert_null(ens_undo_name(at->workspace));

    ens_trial_play(at->editor->trial);
    seat_free(at);
    ens_registry_free(registry);
    assert_int_equal(heap.live_blocks, 0);
    assert_int_equal(stage_object_count(), objects_before);
}

/* The painter draws again if a draw, the environment or the time of the waves has changed. */
static void a_pause_stops_spins_waves_and_particles(void **state) {
    (void)state;
    static const char *const levels[] = {
        "'pieces': [{'id': 'a', 'mesh': 'crate', 'features': {'spin': {}}}]",
        "'pieces': [{'id': 'sea', 'features': {'water': {}}}]",
        "'pieces': [{'id': 'air', 'features': {'ambient': {'preset': 'snow', 'count': 9}}}]"};
    for (size_t i = 0; i < ENS_COUNT(levels); i++) {
        test_heap heap = {0};
        seat *at = sit_down(&heap, NULL, levels[i]);
        ens_trial *trial = at->editor->trial;
        ens_trial_choose(trial, ens_trial_choice_at(trial, 1).key);
        ens_trial_play(trial);
        assert_true(paint(at));
        ens_trial_advance(trial, 0.1);
        assert_true(paint(at));
        ens_trial_pause(trial);
        ens_trial_advance(trial, 0.1);
        assert_false(paint(at));
        seat_free(at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(running_and_resetting_leaves_nothing_behind),
                                       test_in_folder(a_pause_stops_spins_waves_and_particles)};
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
