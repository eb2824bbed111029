#include "client.h"

#include "base/math.h"
#include "base/text.h"

ens_world_doc *load_museum(void) {
    ens_world_doc_desc desc = {.path = TEST_SOURCE "/examples/museum/museum.json"};
    return ens_world_doc_load(&desc, NULL);
}

void client_open(client *c, ens_world_doc *doc, ens_allocator alloc) {
    *c = (client){.now = 1000};
    c->live = ens_live_open(doc, &(ens_live_desc){.env.alloc = alloc}, &c->report);
    c->world = ens_live_world(c->live);
    c->sim = ens_sim_make(c->live, NULL, &c->report);
    assert_codes(&c->report, "");
}

void client_close(client *c) {
    ens_room_leave(c->room);
    ens_sim_free(c->sim);
    ens_live_close(c->live);
    ens_report_free(&c->report);
    *c = (client){0};
}

bool client_step(client *c) {
    static const char *const marks[] = {[ENS_ROOM_PEER_JOINED] = "+",
                                        [ENS_ROOM_PEER_LEFT] = "-",
                                        [ENS_ROOM_HOST_CHANGED] = "host:",
                                        [ENS_ROOM_USED] = "used:"};
    bool ok = ens_sim_tick(c->sim, &c->input, &c->report);
    c->input.use = false;
    c->now += TICK;
    ok = ens_room_update(c->room, c->now, &c->report) && ok;
    ens_room_event_list events = ens_room_events(c->room);
    for (size_t i = 0; i < events.count; i++) {
        size_t used = strlen(c->events);
        snprintf(c->events + used, sizeof c->events - used, "%s%s ", marks[events.items[i].kind],
                 events.items[i].name);
    }
    return ok;
}

void client_put(client *c, ens_vec3 feet) {
    assert_true(ens_sim_travel(c->sim, ens_sim_player(c->sim).place, &feet, &c->report));
}

bool client_is_joined(const client *c) {
    return ens_room_describe(c->room).state == ENS_ROOM_JOINED;
}

bool client_is_host(const client *c) {
    return ens_room_describe(c->room).is_host;
}

bool client_has(const client *c, const char *item) {
    ens_string_list items = ens_sim_player(c->sim).items;
    return ens_is_among(item, items.items, items.count);
}

const ens_peer *client_peer(const client *c, const char *name) {
    ens_peer_list peers = ens_room_peers(c->room);
    for (size_t i = 0; i < peers.count; i++) {
        if (ens_same(peers.items[i].name, name)) return &peers.items[i];
    }
    return NULL;
}

const char *client_material(const client *c, const char *id) {
    ens_material_ref ref = {0};
    ens_get_component(c->world, ens_find_entity(c->world, id), ENS_MATERIAL_REF, &ref);
    return ref.slots.count ? ((const ens_material_slot *)ref.slots.items)->material : "";
}

bool client_shows(const client *c, const char *id) {
    ens_render_mesh mesh;
    assert_true(ens_get_component(c->world, ens_find_entity(c->world, id), ENS_RENDER_MESH, &mesh));
    return mesh.visible;
}

ens_vec3 client_position_of(const client *c, const char *id) {
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(c->world, ens_find_entity(c->world, id), &matrix));
    return ens_mat4_column(&matrix, 3);
}
