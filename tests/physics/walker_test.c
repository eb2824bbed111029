/* A seeded random walker in levels of the real kits, judged at every tick.
 *
 *     test_physics_walker [MINUTES [LEVELS [FIRST_SEED]]]     simulated minutes in each level
 */
#include "site.h"

#include "physics/character.h"

enum { SECOND = 60, MINUTE = 60 * SECOND, HEADINGS = 16 };

static int minutes = 2, level_count = 2, first_seed = 0;

/* Of each eight seeds, four have the usual body. */
static const ens_doc_player bodies[] = {
    {1.8, 0.3, 4, 5, 9.81, 0.35, ENS_PI / 4},
    {1.8, 0.3, 4, 5, 9.81, 0.35, ENS_PI / 4},
    {1.2, 0.15, 6, 4, 9.81, 0.45, ENS_PI / 5},
    {2.2, 0.45, 4, 6, 15, 0.4, ENS_PI / 3},
};
static const double TOUCH = 1e-4; /* the deepest that anything may be in the capsule, in metres */

typedef void controller(const ens_character_setting *setting, const ens_character_wish *wish,
                        ens_character *character);

typedef enum fault { FELL, CROSSED, INSIDE, CAUGHT, STUCK, AFLOAT, FAULTS } fault;
static const char *const fault_names[FAULTS] = {
    "fell below the floor", "passed through a face",    "is inside a wall",
    "caught on nothing",    "cannot leave where it is", "stands on nothing, or never lands"};

typedef struct walk {
    const site *site;
    const ens_doc_player *body;
    controller *step;
    bool is_quiet;
    test_random random;
    ens_character character;
    int tick;

    ens_character_wish wish;
    int ticks_to_whim;
    bool seeks_stairs;

    int faults[FAULTS];
    int air_ticks, pits, climbs;
    bool came_on_foot; /* from the floor before the stairs, with no tick in the air */
    bool visited[SIDE][SIDE];
} walk;

static double level_distance(ens_vec3 a, ens_vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* Of the deepest face in the walker as it is now, if its feet were there. */
static double depth_at(const walk *w, ens_vec3 feet) {
    double height = w->body->height * (w->character.crouched ? 0.6 : 1);
    return depth_in(w->site, feet, w->body->radius, height);
}

static void step(const walk *w, const ens_character_wish *wish, ens_character *character) {
    ens_character_setting setting = {w->site->collision, {.place = "site"}, w->body};
    w->step(&setting, wish, character);
}

/* From above everything, so it never starts inside a solid, and also gets where no jump does. */
static void drop_in(walk *w, double x, double z) {
    w->character = (ens_character){.feet = {x, 12, z}};
    while (depth_at(w, w->character.feet) > 0) {
        w->character.feet.x += x < SIDE / 2.0 ? 0.1 : -0.1;
        w->character.feet.z += z < SIDE / 2.0 ? 0.1 : -0.1;
    }
    w->air_ticks = 0;
    w->came_on_foot = false;
}

static void drop_anywhere(walk *w) {
    double x = test_between(&w->random, 1, SIDE - 1);
    drop_in(w, x, test_between(&w->random, 1, SIDE - 1));
}

/* ---- What it does --------------------------------------------------------------------------- */

static void take_a_whim(walk *w) {
    test_random *random = &w->random;
    /* Half of its headings run along an axis or a diagonal, as keys give, and so along seams. */
    double degrees =
        test_below(random, 2) ? test_between(random, 0, 360) : 45.0 * (double)test_below(random, 8);
    ens_sin_cos heading = ens_sin_cos_degrees(degrees);
    double pace = test_below(random, 5) ? 1 : fmax(test_between(random, -0.3, 1), 0);
    w->wish = (ens_character_wish){.move_x = pace * heading.cos, .move_z = pace * heading.sin};
    w->wish.jump = test_below(random, 5) == 0;
    w->wish.crouch = test_below(random, 8) == 0;
    w->seeks_stairs = test_below(random, 12) == 0;
    w->ticks_to_whim = w->seeks_stairs ? 4 * SECOND : 5 + (int)test_below(random, 90);
}

static void make_up_its_mind(walk *w) {
    if (w->ticks_to_whim-- <= 0) take_a_whim(w);
    if (!w->seeks_stairs) return;
    ens_vec3 feet = w->character.feet, foot = {STAIRS_X, 0, w->site->stairs_foot_z + 0.7};
    w->wish =
        (ens_character_wish){.move_x = 9 * (foot.x - feet.x), .move_z = 9 * (foot.z - feet.z)};
    if (level_distance(feet, foot) > 0.4) return;
    w->wish = (ens_character_wish){.move_x = test_between(&w->random, -0.1, 0.1), .move_z = -1};
    w->seeks_stairs = false;
    w->ticks_to_whim = 2 * SECOND;
}

/* ---- How it is judged ----------------------------------------------------------------------- */

static void blame(walk *w, fault kind, const ens_character *before) {
    if (w->faults[kind]++ >= 3 || w->is_quiet) return;
    ens_vec3 from = before->feet, to = w->character.feet;
    print_message("tick %d: it %s, from %.6f %.6f %.6f to %.6f %.6f %.6f, wishing %g %g\n", w->tick,
                  fault_names[kind], from.x, from.y, from.z, to.x, to.y, to.z, w->wish.move_x,
                  w->wish.move_z);
}

static bool is_way_clear(const walk *w, ens_vec3 feet, ens_vec3 motion) {
    for (int twelfths = 12; twelfths > 0; twelfths--) {
        ens_vec3 at = ens_vec3_add(feet, ens_vec3_scale(motion, twelfths / 12.0));
        if (depth_at(w, at) > 1e-6) return false;
    }
    /* Where the ground fell away, it must also fit at the height that it came down to. */
    ens_vec3 goal = ens_vec3_add(feet, motion);
    goal.y = fmin(goal.y, w->character.feet.y);
    return depth_at(w, goal) <= 1e-6;
}

/* On the ground, it must go where it wishes if the way is clear. And it must not stand still if
 * there is room a little to one side of that. */
static bool was_caught(const walk *w, const ens_character *before) {
    const ens_character *after = &w->character;
    if (!before->grounded || !after->grounded) return false;
    ens_vec3 motion = {w->wish.move_x, 0, w->wish.move_z};
    double reach = w->body->speed * (after->crouched ? 0.5 : 1) / SECOND;
    motion = ens_vec3_scale(motion, reach / fmax(ens_vec3_length(motion), 1));
    if (level_distance(ens_vec3_add(before->feet, motion), after->feet) < TOUCH) return false;

    static const double turns[] = {0, -30, 30, -60, 60};
    size_t tries = level_distance(before->feet, after->feet) == 0 ? ENS_COUNT(turns) : 1;
    for (size_t i = 0; i < tries; i++) {
        ens_sin_cos turn = ens_sin_cos_degrees(turns[i]);
        ens_vec3 turned = {motion.x * turn.cos - motion.z * turn.sin, 0,
                           motion.x * turn.sin + motion.z * turn.cos};
        if (is_way_clear(w, before->feet, turned)) return true;
    }
    return false;
}

static void judge_tick(walk *w, const ens_character *before) {
    const ens_character *after = &w->character;
    ens_vec3 feet = after->feet, lift = {0, 0.3 * w->body->height, 0};
    if (feet.y < -0.01) blame(w, FELL, before);
    if (is_face_between(w->site, ens_vec3_add(before->feet, lift), ens_vec3_add(feet, lift))) {
        blame(w, CROSSED, before);
    }
    if (depth_at(w, feet) > TOUCH) blame(w, INSIDE, before);
    if (was_caught(w, before)) blame(w, CAUGHT, before);

    w->air_ticks = after->grounded ? 0 : w->air_ticks + 1;
    /* Over a rim, it keeps its level where a round foot would sag. */
    double radius = w->body->radius, sag = radius * (1.01 - cos(w->body->max_slope));
    ens_vec3 lowered = {feet.x, feet.y - sag, feet.z};
    if (after->grounded ? depth_in(w->site, lowered, radius, 2 * radius + sag) == 0
                        : w->air_ticks == 6 * SECOND) {
        blame(w, AFLOAT, before);
    }
}

static bool can_leave(const walk *w) {
    for (int trial = 0; trial < 3 * HEADINGS; trial++) {
        ens_sin_cos heading = ens_sin_cos_degrees(360.0 * trial / HEADINGS);
        ens_character_wish wish = {heading.cos, heading.sin, .jump = trial / HEADINGS == 1,
                                   .crouch = trial / HEADINGS == 2};
        ens_character scout = w->character;
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            step(w, &wish, &scout);
            if (level_distance(scout.feet, w->character.feet) > 0.5) return true;
        }
    }
    return false;
}

/* Whether there is a way up by no more than a jump, and then straight out for over 0.5 m. */
static bool has_way_out(const walk *w) {
    double apex = w->body->jump_speed * w->body->jump_speed / (2 * w->body->gravity);
    for (int level = 0; level < (int)(apex / 0.05); level++) {
        ens_vec3 from = ens_vec3_add(w->character.feet, (ens_vec3){0, 0.05 * level, 0});
        if (depth_at(w, from) > TOUCH) return false;
        for (int i = 0; i < HEADINGS; i++) {
            ens_sin_cos heading = ens_sin_cos_degrees(360.0 * i / HEADINGS);
            ens_vec3 at = from, stride = {0.05 * heading.cos, 0, 0.05 * heading.sin};
            int strides = 0;
            do {
                at = ens_vec3_add(at, stride);
            } while (depth_at(w, at) <= TOUCH && ++strides < 11);
            if (strides == 11) return true;
        }
    }
    return false;
}

/* A shaft between rocks is the level's fault, and only the judge can say that it is one. */
static void judge_freedom(walk *w) {
    if (can_leave(w)) return;
    if (has_way_out(w)) {
        blame(w, STUCK, &w->character);
    } else {
        w->pits++;
    }
    drop_anywhere(w);
}

static void note_progress(walk *w) {
    ens_vec3 feet = w->character.feet;
    if (!w->character.grounded) {
        w->came_on_foot = false;
        return;
    }
    w->visited[cell_of(feet.x)][cell_of(feet.z)] = true;
    if (feet.y < 0.15) w->came_on_foot = true;
    bool is_at_head = fabs(feet.x - STAIRS_X) < 1 && feet.z < 3;
    if (w->came_on_foot && is_at_head && fabs(feet.y - w->site->terrace_height) < 0.01) {
        w->climbs++;
        w->came_on_foot = false;
    }
}

static int square_metres_visited(const walk *w) {
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) count += w->visited[i / SIDE][i % SIDE];
    return count;
}

/* It starts by making for the stairs. With `until` below FAULTS, it stops at the first of those. */
static void wander(walk *w, int ticks, fault until) {
    drop_in(w, STAIRS_X, w->site->stairs_foot_z + 2);
    w->character.feet.y = 2;
    w->seeks_stairs = true;
    w->ticks_to_whim = 4 * SECOND;
    for (w->tick = 1; w->tick <= ticks && (until == FAULTS || !w->faults[until]); w->tick++) {
        make_up_its_mind(w);
        ens_character before = w->character;
        step(w, &w->wish, &w->character);
        judge_tick(w, &before);
        note_progress(w);
        if (w->tick % (2 * SECOND) == 0) judge_freedom(w);
        if (w->tick % (20 * SECOND) == 0 || w->character.feet.y < -1) drop_anywhere(w);
    }
}

static void it_never_falls_through_sticks_or_ends_in_a_wall(void **state) {
    (void)state;
    int faults = 0;
    for (int seed = first_seed; seed < first_seed + level_count; seed++) {
        site *s = open_site((uint64_t)seed);
        walk w = {.site = s,
                  .body = &bodies[seed / 2 % 4],
                  .step = ens_character_step,
                  .random = {(uint64_t)seed}};
        wander(&w, minutes * MINUTE, FAULTS);
        close_site(s);
        int area = square_metres_visited(&w), own_faults = 0;
        for (int kind = 0; kind < FAULTS; kind++) own_faults += w.faults[kind];
        print_message(
            "seed %d: %d minutes, %d of %d square metres, %d climbs, %d pits, %d faults\n", seed,
            minutes, area, SIDE * SIDE, w.climbs, w.pits, own_faults);
        faults += own_faults;
        assert_true(w.climbs >= 1 + minutes / 10);
        assert_true(area >= SIDE * SIDE * (minutes >= 60 ? 0.85 : 0.15));
    }
    assert_int_equal(faults, 0);
}

/* ---- Controllers that are broken on purpose ------------------------------------------------- */

static void too_thin(const ens_character_setting *setting, const ens_character_wish *wish,
                     ens_character *character) {
    ens_doc_player body = *setting->body;
    body.radius -= 0.001;
    ens_character_step(&(ens_character_setting){setting->collision, setting->filter, &body}, wish,
                       character);
}

static void tunnels_when_fast(const ens_character_setting *setting, const ens_character_wish *wish,
                              ens_character *character) {
    ens_character_setting blind = *setting;
    if (character->velocity.y < -4) blind.collision = NULL;
    ens_character_step(&blind, wish, character);
}

static void trips_on_seams(const ens_character_setting *setting, const ens_character_wish *wish,
                           ens_character *character) {
    ens_character before = *character;
    ens_character_step(setting, wish, character);
    if (before.grounded && before.support.slot != character->support.slot) {
        character->feet = before.feet;
    }
}

static void sticks_once_up(const ens_character_setting *setting, const ens_character_wish *wish,
                           ens_character *character) {
    if (!character->grounded || character->feet.y < 1) ens_character_step(setting, wish, character);
}

static void walks_on_air(const ens_character_setting *setting, const ens_character_wish *wish,
                         ens_character *character) {
    ens_character_step(setting, wish, character);
    character->grounded = true;
}

static void takes_no_steps(const ens_character_setting *setting, const ens_character_wish *wish,
                           ens_character *character) {
    ens_doc_player body = *setting->body;
    body.step_height = 0.2;
    ens_character_step(&(ens_character_setting){setting->collision, setting->filter, &body}, wish,
                       character);
}

static void each_check_catches_a_broken_controller(void **state) {
    (void)state;
    static controller *const culprits[FAULTS] = {
        [FELL] = tunnels_when_fast, [CROSSED] = tunnels_when_fast, [INSIDE] = too_thin,
        [CAUGHT] = trips_on_seams,  [STUCK] = sticks_once_up,      [AFLOAT] = walks_on_air};
    site *s = open_site(0);
    for (fault kind = 0; kind < FAULTS; kind++) {
        walk w = {.site = s, .body = bodies, .step = culprits[kind], .is_quiet = true};
        wander(&w, MINUTE, kind);
        if (!w.faults[kind]) fail_msg("nothing said that it %s", fault_names[kind]);
    }
    walk w = {.site = s, .body = bodies, .step = takes_no_steps};
    wander(&w, 6 * SECOND, FAULTS);
    assert_int_equal(w.climbs, 0);
    close_site(s);
}

int main(int argc, char **argv) {
    int *arguments[] = {&minutes, &level_count, &first_seed};
    for (int i = 1; i < argc && i <= 3; i++) *arguments[i - 1] = (int)strtol(argv[i], NULL, 10);
    const struct CMUnitTest tests[] = {
        test_in_folder(it_never_falls_through_sticks_or_ends_in_a_wall),
        test_in_folder(each_check_catches_a_broken_controller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
