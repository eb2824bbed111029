#include "course.h"

#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"
#include "ensemble/world_pack.h"

void write_course_kit(void) {
    struct {
        float corners[8][3];
        uint16_t indices[36];
        float times[2], places[2][3];
    } data = {.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                          2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6},
              .times = {0, 2},
              .places = {{0, 0, 0}, {0, 1, 0}}};
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++) data.corners[i][axis] = i >> axis & 1 ? 0.5f : -0.5f;
    }
    test_write_bytes("kit/cube.bin", &data, sizeof data);
    const char *start =
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],"
        "'buffers':[{'uri':'cube.bin','byteLength':200}],"
        "'bufferViews':[{'buffer':0,'byteLength':200}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':8,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':96,'componentType':5123,'count':36,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':168,'componentType':5126,'count':2,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':176,'componentType':5126,'count':2,'type':'VEC3'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],";
    test_write_json(
        "kit/cube.gltf",
        "%s'nodes':[{'mesh':0}],'animations':[{'name':'rise','samplers':[{'input':2,"
        "'output':3}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]}",
        start);
    test_write_json(
        "kit/mill.gltf",
        "%s'nodes':[{'children':[1,2]},{'mesh':0,'translation':[-3,1,0]},"
        "{'mesh':0,'translation':[3,1,0]}],'animations':[{'samplers':[{'input':2,'output':3}],"
        "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]}]}",
        start);
    test_write_json(
        "kit/house.gltf",
        "%s'nodes':[{'name':'House','children':[1,2,3,5,6]},"
        "{'name':'West','mesh':0,'translation':[-3,1.5,0],'scale':[4,3,0.4]},"
        "{'name':'East','mesh':0,'translation':[3,1.5,0],'scale':[4,3,0.4]},"
        "{'name':'Door','mesh':0,'translation':[0,1.5,0],'scale':[2,3.2,0.2],'children':[4]},"
        "{'name':'Knob','mesh':0,'translation':[0.4,0,1],'scale':[0.05,0.03,1]},"
        "{'name':'Coin','mesh':0,'translation':[3,1,2],'scale':[0.4,0.4,0.4]},"
        "{'name':'Slab','mesh':0,'translation':[-4,0.1,3],'scale':[2,0.2,2]}]}",
        start);
}

static ens_registry *make_registry(ens_allocator alloc, ens_report *report) {
    ens_registry *registry = ens_registry_make(&(ens_env){.alloc = alloc});
    if (ens_add_scene_preset(registry, report) && ens_add_interactive_preset(registry, report))
        return registry;
    ens_registry_free(registry);
    return NULL;
}

/* It takes as long to make as all else in a short test, and never changes. */
static const ens_registry *shared_registry(void) {
    static ens_registry *registry;
    if (!registry) registry = make_registry((ens_allocator){0}, NULL);
    return registry;
}

static void print_errors(const ens_report *report) {
    for (size_t i = 0; report->errors > 0 && i < report->count; i++)
        print_error("%s\n", report->problems[i].summary);
}

bool open_doc(course *c, ens_world_doc *doc) {
    ens_live_desc desc = {.registry = c->registry ? c->registry : shared_registry(),
                          .env.alloc = c->alloc};
    c->live = ens_live_open(doc, &desc, &c->report);
    c->world = ens_live_world(c->live);
    c->sim = ens_sim_make(c->live, NULL, &c->report);
    return c->sim && c->report.errors == 0;
}

bool open_file(course *c, const char *path) {
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = path}, &c->report);
    bool is_open = open_doc(c, doc);
    ens_world_doc_free(doc);
    return is_open;
}

static void open_written(course *c) {
    bool is_open = open_file(c, "world.json");
    print_errors(&c->report);
    assert_true(is_open);
}

void open_places(course *c, const char *places) {
    test_write_json("world.json", "{'format':2,'id':'w','revision':0,'start':'hall','places':[%s]}",
                    places);
    open_written(c);
}

void open_hall(course *c, const char *objects) {
    ens_buffer places = {0};
    ens_buffer_format(&places, "{'id':'hall','spawn':[0,0.1,10],'objects':[" FLOOR("floor") ",%s]}",
                      objects);
    open_places(c, ens_buffer_text(&places));
    ens_buffer_free(&places);
}

void pack_levels(const char *const *paths, size_t count) {
    ens_report report = {0};
    ens_level *levels[4] = {0};
    for (size_t i = 0; i < count; i++) {
        ens_load_desc desc = {.path = paths[i],
                              .project = "",
                              .registry = shared_registry(),
                              .models = ens_kit_loader()};
        levels[i] = ens_load(&desc, &report);
    }
    ens_world_doc *doc =
        ens_pack(&(ens_pack_desc){.levels = levels, .level_count = count}, &report);
    print_errors(&report);
    assert_non_null(doc);
    size_t size = 0;
    const char *text = ens_world_doc_text(doc, &size);
    test_write_bytes("world.json", text, size);
    ens_world_doc_free(doc);
    for (size_t i = 0; i < count; i++) ens_unload(levels[i]);
    ens_report_free(&report);
}

void open_level(course *c, const char *pieces, const char *members) {
    write_course_kit();
    test_write_json("hall.json",
                    "{'name':'hall','libraries':[{'name':'kit','url':'kit'}],'pieces':[" GROUND
                    ",%s],%s}",
                    pieces, members);
    pack_levels((const char *[]){"hall.json"}, 1);
    open_written(c);
}

void close_course(course *c) {
    ens_sim_free(c->sim);
    ens_live_close(c->live);
    ens_registry_free(c->registry);
    ens_report_free(&c->report);
    *c = (course){0};
}

void run(course *c, int ticks, ens_input input) {
    static const char *const kinds[] = {"entered", "left",      "used",   "took",
                                        "locked",  "travelled", "no-way", "fell"};
    for (int tick = 0; tick < ticks; tick++) {
        bool has_run = ens_sim_tick(c->sim, &input, &c->report);
        print_errors(&c->report);
        assert_true(has_run);
        ens_sim_event_list events = ens_sim_events(c->sim);
        for (size_t i = 0; i < events.count; i++) {
            const ens_sim_event *event = &events.items[i];
            size_t used = strlen(c->events);
            snprintf(c->events + used, sizeof c->events - used, "%s %s%s%s;", kinds[event->kind],
                     event->id, *event->detail ? " " : "", event->detail);
        }
    }
}

void rest(course *c, int ticks) {
    run(c, ticks, (ens_input){0});
}

void stand(course *c, double x, double y, double z) {
    assert_true(ens_sim_travel(c->sim, ens_sim_player(c->sim).place, &(ens_vec3){x, y, z}, NULL));
    rest(c, 1);
    for (int i = 0; i < 60 && !ens_sim_player(c->sim).grounded; i++) rest(c, 1);
    assert_true(ens_sim_player(c->sim).grounded);
}

void use(course *c) {
    run(c, 1, (ens_input){.use = true});
    rest(c, 1);
}

void face(course *c, double degrees) {
    run(c, 1, (ens_input){.has_yaw = true, .yaw = degrees * ENS_PI / 180});
}

ens_vec3 feet(const course *c) {
    return ens_sim_player(c->sim).position;
}

ens_entity entity(const course *c, const char *id) {
    ens_entity found = ens_find_entity(c->world, id);
    if (!found.slot) fail_msg("there is no entity %s", id);
    return found;
}

ens_vec3 point_of(const course *c, const char *id, double x, double y, double z) {
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(c->world, entity(c, id), &matrix));
    return ens_mat4_point(&matrix, (ens_vec3){x, y, z});
}

ens_vec3 origin_of(const course *c, const char *id) {
    return point_of(c, id, 0, 0, 0);
}

bool is_drawn(const course *c, const char *id) {
    ens_render_mesh mesh;
    return ens_get_component(c->world, entity(c, id), ENS_RENDER_MESH, &mesh) && mesh.visible;
}

bool is_blocked(const course *c, const char *id) {
    ens_kinematic_platform platform;
    assert_true(ens_get_component(c->world, entity(c, id), ENS_KINEMATIC_PLATFORM, &platform));
    return platform.blocked;
}

double phase_of(const course *c, const char *id) {
    ens_platform_route route;
    assert_true(ens_get_component(c->world, entity(c, id), ENS_PLATFORM_ROUTE, &route));
    return route.time;
}

double depth_in_things(const course *c) {
    ens_player player = ens_sim_player(c->sim);
    ens_capsule body = {player.position, player.position, player.radius};
    body.a.y += player.radius;
    body.b.y += player.height - player.radius;
    ens_contact found[8];
    size_t count =
        ens_collide_overlap(ens_sim_collision(c->sim), &(ens_filter){.place = player.place}, &body,
                            found, ENS_COUNT(found));
    double deepest = 0;
    for (size_t i = 0; i < count && i < ENS_COUNT(found); i++)
        deepest = fmax(deepest, found[i].distance);
    return deepest;
}
