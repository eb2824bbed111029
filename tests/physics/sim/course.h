/* A world with a simulation in it. In every text, ' stands for ".
 *
 * The kit has three meshes, made of cubes that are one unit across and centred:
 *   cube
 *   mill   one at (-3, 1, 0), and one at (3, 1, 0) that a clip moves
 *   house  a wall along X with a doorway from x = -1 to 1, 3 high. In that is Door, 0.2 thick,
 *          whose origin is at its middle, with Knob below it. Coin is at (3, 1, 2), and Slab,
 *          2 by 2, has its top at (-4, 0.2, 3).
 */
#ifndef TEST_SIM_COURSE_H
#define TEST_SIM_COURSE_H

#include "support/levels.h"

#include "base/math.h"
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "world/live/live.h"

typedef struct course {
    ens_allocator alloc;
    ens_report report;
    ens_registry *registry;
    ens_live *live;
    ens_world *world;
    ens_sim *sim;
    char events[2048]; /* since they were last asked for: "kind id detail;" each */
} course;

/* Floors whose top is y = 0, as an object and as a piece; and a solid box as an object. */
#define FLOOR(id) BOX(id, "0,-0.5,0", "60,1,60") "}"
#define BOX(id, at, size)                                                                          \
    "{'entityId':'" id "','mesh':'box','collider':true,'position':[" at "],'scale':[" size "]"
#define CUBE(id, at, size) "{'id':'" id "','mesh':'cube','at':[" at "],'scale':[" size "]"
#define GROUND CUBE("ground", "0,-0.5,0", "60,1,60") "}"

void write_course_kit(void);

/* Each writes world.json and opens it. `open_hall` has the place "hall", with a floor and these
 * objects. `open_level` packs the level "hall", with a ground, these pieces and these members. */
void open_hall(course *c, const char *objects);
void open_places(course *c, const char *places);
void open_level(course *c, const char *pieces, const char *members);

/* Packs levels that have been written, into world.json. */
void pack_levels(const char *const *paths, size_t count);

/* Whether there was no error. */
bool open_doc(course *c, ens_world_doc *doc);
bool open_file(course *c, const char *path);
void close_course(course *c);

void run(course *c, int ticks, ens_input input);
void rest(course *c, int ticks);

/* Puts the player there, and lets it land. */
void stand(course *c, double x, double y, double z);

/* One tick with the key down, and one with it up. */
void use(course *c);
void face(course *c, double degrees);

ens_vec3 feet(const course *c);
ens_entity entity(const course *c, const char *id);

/* A point of an entity's own frame, in its place. */
ens_vec3 point_of(const course *c, const char *id, double x, double y, double z);
ens_vec3 origin_of(const course *c, const char *id);
bool is_drawn(const course *c, const char *id);
bool is_blocked(const course *c, const char *id);
double phase_of(const course *c, const char *id);

/* How deep the player is in anything. */
double depth_in_things(const course *c);

#define assert_events(c, wanted) (assert_string_equal((c)->events, (wanted)), (c)->events[0] = 0)
#define assert_prompt(c, wanted) assert_string_equal(ens_sim_player((c)->sim).prompt, (wanted))
#define assert_items(c, wanted)                                                                    \
    assert_string_equal(test_joined(ens_sim_player((c)->sim).items).text, (wanted))
#define assert_about(actual, wanted_x, wanted_y, wanted_z, tolerance)                              \
    (assert_near((actual).x, (wanted_x), (tolerance)),                                             \
     assert_near((actual).y, (wanted_y), (tolerance)),                                             \
     assert_near((actual).z, (wanted_z), (tolerance)))

#endif
