/* A place made of boxes, with a character in it. */
#ifndef TEST_PHYSICS_YARD_H
#define TEST_PHYSICS_YARD_H

#include "kit/fixture.h"

#include "ensemble/world_live.h"
#include "physics/character.h"

#define V(x, y, z) ((ens_vec3){(x), (y), (z)})
#define TOWARD(x, z) ((ens_character_wish){.move_x = (x), .move_z = (z)})
#define EAST TOWARD(1, 0)
#define WEST TOWARD(-1, 0)
#define STILL TOWARD(0, 0)
#define JUMP ((ens_character_wish){.jump = true})

#define DEGREE (ENS_PI / 180)
#define TICK (1.0 / 60)

/* Height, radius, speed, jump speed, gravity, step height and steepest slope. */
static const ens_doc_player PERSON = {1.8, 0.3, 4, 5, 9.81, 0.35, 45 * DEGREE};
static const ens_doc_player bodies[] = {
    {1.8, 0.3, 4, 5, 9.81, 0.35, 45 * DEGREE},
    {0.2, 0.04, 1, 1.5, 9.81, 0.03, 55 * DEGREE}, /* a mouse */
    {9, 2, 14, 9, 20, 2.5, 30 * DEGREE},          /* a giant */
    {1, 0.5, 12, 5, 1.6, 0.1, 45 * DEGREE},       /* a fast ball, with a step below its curve */
};

typedef struct yard {
    ens_doc_player body;
    ens_character character;
    ens_vec3 origin; /* added to each box's position */
    ens_buffer objects;
    size_t object_count;
    test_heap heap;
    ens_world_doc *doc;
    ens_live *live;
    ens_collision *collision;
} yard;

static inline void add_vector(ens_buffer *text, const char *key, ens_vec3 v) {
    ens_buffer_format(text, ",'%s':[%.17g,%.17g,%.17g]", key, v.x, v.y, v.z);
}

/* Its id is its number, from 0. `turn` is in radians. */
static inline void add_solid(yard *y, const char *mesh, ens_vec3 middle, ens_vec3 size,
                             ens_vec3 turn) {
    ens_buffer_format(&y->objects, "%s{'entityId':'%zu','mesh':'%s','collider':true",
                      y->object_count ? "," : "", y->object_count, mesh);
    add_vector(&y->objects, "position", ens_vec3_add(y->origin, middle));
    add_vector(&y->objects, "scale", size);
    add_vector(&y->objects, "rotation", turn);
    ens_buffer_add_string(&y->objects, ",'material':{'color':[1,1,1]}}");
    y->object_count++;
}

static inline void add_box(yard *y, ens_vec3 min, ens_vec3 max) {
    add_solid(y, "box", ens_vec3_scale(ens_vec3_add(min, max), 0.5), ens_vec3_sub(max, min),
              V(0, 0, 0));
}

/* With a floor at y = 0. */
static inline yard yard_for(ens_doc_player body) {
    yard y = {.body = body};
    add_box(&y, V(-500, -1, -500), V(500, 0, 500));
    return y;
}

/* A face that rises eastward from (x, height). */
static inline void add_ramp(yard *y, double x, double height, double length, double angle) {
    double thickness = 0.01, c = cos(angle), s = sin(angle);
    ens_vec3 middle = {x + (length * c + thickness * s) / 2,
                       height + (length * s - thickness * c) / 2, 0};
    add_solid(y, "box", middle, V(length, thickness, 400), V(0, 0, angle));
}

/* A thin wall between two points on the floor. */
static inline void add_wall(yard *y, ens_vec3 from, ens_vec3 to) {
    ens_vec3 span = ens_vec3_sub(to, from);
    add_solid(y, "box", ens_vec3_scale(ens_vec3_add(from, to), 0.5),
              V(ens_vec3_length(span), 40, 0.0001), V(0, -atan2(span.z, span.x), 0));
}

static inline void put(yard *y, ens_vec3 feet) {
    y->character = (ens_character){.feet = ens_vec3_add(y->origin, feet)};
}

static inline void open_yard(yard *y, ens_vec3 feet) {
    ens_buffer text = {0};
    add_json(&text, "{'format':2,'id':'w','revision':0,'start':'yard','places':[{'id':'yard',"
                    "'spawn':[0,0,0],'objects':[");
    add_json(&text, ens_buffer_text(&y->objects));
    add_json(&text, "]}]}");
    ens_report report = {0};
    ens_world_doc_desc desc = {.path = "yard.json", .text = text.bytes, .text_size = text.size};
    y->doc = ens_world_doc_load(&desc, &report);
    y->live =
        ens_live_open(y->doc, &(ens_live_desc){.env.alloc = test_allocator(&y->heap)}, &report);
    y->collision = ens_collision_make(ens_live_world(y->live), &report);
    ens_collision_update(y->collision, "yard", &report);
    assert_codes(&report, "");
    ens_buffer_free(&text);
    ens_buffer_free(&y->objects);
    put(y, feet);
}

static inline void close_yard(yard *y) {
    ens_collision_free(y->collision);
    ens_live_close(y->live);
    ens_world_doc_free(y->doc);
}

static inline ens_character_setting setting_of(const yard *y) {
    return (ens_character_setting){y->collision, {.place = "yard"}, &y->body};
}

/* Gives where the feet end. */
static inline ens_vec3 run(yard *y, int ticks, ens_character_wish wish) {
    ens_character_setting setting = setting_of(y);
    size_t allocations = y->heap.calls;
    for (int i = 0; i < ticks; i++) ens_character_step(&setting, &wish, &y->character);
    assert_int_equal(y->heap.calls, allocations);
    return ens_vec3_sub(y->character.feet, y->origin);
}

static inline ens_vec3 land(yard *y) {
    ens_vec3 feet = run(y, 1, STILL);
    for (int i = 0; i < 6000 && !y->character.grounded; i++) feet = run(y, 1, STILL);
    assert_true(y->character.grounded);
    return feet;
}

static inline const char *support_of(const yard *y) {
    const char *id = ens_entity_id(ens_live_world(y->live), y->character.support);
    return id ? id : "";
}

#endif
