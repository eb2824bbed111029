/* Expected values come from mechanics and geometry. */
#include "yard.h"

#define EACH_BODY(b) for (const ens_doc_player *b = bodies; b < bodies + ENS_COUNT(bodies); b++)

static int ticks_for(const ens_doc_player *body, double distance) {
    return (int)ceil(distance / body->speed / TICK);
}

/* ---- Level ground and walls ----------------------------------------------------------------- */

static void it_walks_at_its_speed(void **state) {
    (void)state;
    EACH_BODY(body) {
        yard y = yard_for(*body);
        open_yard(&y, V(0, 0.5, 0));
        assert_true(land(&y).y == 0);
        assert_string_equal(support_of(&y), "0");
        double speed = body->speed;
        assert_vec3(run(&y, 30, EAST), speed / 2, 0, 0);
        assert_vec3(y.character.velocity, speed, 0, 0);
        assert_vec3(run(&y, 30, TOWARD(-0.5, 0)), speed / 4, 0, 0);
        run(&y, 1, TOWARD(3e300, -4e300));
        assert_vec3(y.character.velocity, 0.6 * speed, 0, -0.8 * speed);
        ens_vec3 feet = y.character.feet;
        assert_true(ens_vec3_equal(run(&y, 2, STILL), feet));
        assert_true(ens_vec3_equal(run(&y, 2, TOWARD(NAN, INFINITY)), feet));
        assert_vec3(y.character.velocity, 0, 0, 0);
        close_yard(&y);
    }
}

static void it_keeps_the_part_of_its_motion_that_runs_along_a_wall(void **state) {
    (void)state;
    EACH_BODY(body) {
        yard y = yard_for(*body);
        add_box(&y, V(body->radius, 0, -90), V(body->radius + 0.001, 20, 90));
        open_yard(&y, V(0, 0, 0));
        for (int degrees = 0; degrees < 90; degrees += 11) {
            put(&y, V(0, 0, 0));
            double along = sin(degrees * DEGREE);
            assert_vec3(run(&y, 12, TOWARD(cos(degrees * DEGREE), along)), 0, 0,
                        body->speed * along / 5);
        }
        close_yard(&y);
    }
}

/* Only the round top meets a beam at the height of the brow. */
static void it_slides_along_a_beam_even_when_nearly_head_on(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(0.18, 1.74, -90), V(1, 3, 90)); /* 0.18, 0.24 and 0.3 make a right triangle */
    open_yard(&y, V(0, 0, 0));
    ens_vec3 feet = run(&y, 60, TOWARD(sqrt(0.99), 0.1));
    assert_near(feet.x, 0, 1e-4);
    assert_near(feet.z, 0.4, 1e-6);
    close_yard(&y);
}

static void it_comes_to_rest_in_an_acute_corner(void **state) {
    (void)state;
    static const double half_angles[] = {2, 15, 44};
    for (size_t i = 0; i < ENS_COUNT(half_angles); i++) {
        double half = half_angles[i] * DEGREE, nearest = (0.3 + 0.00005) / sin(half);
        yard y = yard_for(PERSON);
        add_wall(&y, V(0, 0, 0), V(-20 * cos(half), 0, 20 * sin(half)));
        add_wall(&y, V(0, 0, 0), V(-20 * cos(half), 0, -20 * sin(half)));
        open_yard(&y, V(-nearest - 1, 0, 0));
        double x = -INFINITY;
        for (int tick = 0; tick < 40; tick++) {
            double next = run(&y, 1, TOWARD(1, 0.3)).x;
            assert_true(next >= x);
            x = next;
        }
        ens_vec3 feet = y.character.feet;
        assert_near(feet.x, -nearest, 1e-3);
        assert_true(ens_vec3_equal(run(&y, 5, TOWARD(1, 0.3)), feet));
        assert_near(run(&y, 15, WEST).x, feet.x - 1, 1e-9);
        close_yard(&y);
    }
}

static void it_passes_a_gap_of_its_own_size_and_no_smaller(void **state) {
    (void)state;
    static const double gaps[][2] = {{0.6, 1.8}, {0.59, 1.8}, {0.6, 1.79}};
    for (size_t i = 0; i < ENS_COUNT(gaps); i++) {
        yard y = yard_for(PERSON);
        add_box(&y, V(1, 0, gaps[i][0] / 2), V(1.02, 3, 9));
        add_box(&y, V(1, 0, -9), V(1.02, 3, -gaps[i][0] / 2));
        add_box(&y, V(1, gaps[i][1], -9), V(1.02, 3, 9));
        open_yard(&y, V(0, 0, 0.1));
        double x = run(&y, 40, EAST).x;
        assert_true(i == 0 ? x > 2 : x < 1);
        close_yard(&y);
    }
}

/* Also far from the origin, and with more triangles underfoot than it can keep. */
static void seams_in_floors_and_walls_are_not_felt(void **state) {
    (void)state;
    static const double tiles[] = {1, 0.37, 0.02};
    for (size_t i = 0; i < ENS_COUNT(tiles); i++) {
        yard y = {.body = PERSON, .origin = V(i == 1 ? 999000 : 0, i == 1 ? -999000 : 0, 0)};
        int ticks = i == 2 ? 6 : 60;
        for (int n = 0; n * tiles[i] < 1 + ticks * 0.04; n++) {
            double x = n * tiles[i] - 0.5;
            add_box(&y, V(x, -0.2, -1), V(x + tiles[i], 0, 1));
            add_box(&y, V(x, 0, 0.3), V(x + tiles[i], 0.3, 1));
            add_box(&y, V(x, 0.3, 0.3), V(x + tiles[i], 3, 1));
        }
        open_yard(&y, V(0, 0, 0));
        for (int tick = 1; tick <= ticks; tick++) {
            assert_vec3(run(&y, 1, TOWARD(0.6, 0.8)), 0.04 * tick, 0, 0);
            assert_true(y.character.grounded);
        }
        close_yard(&y);
    }
}

static void it_keeps_its_level_over_cracks_and_to_the_brink(void **state) {
    (void)state;
    yard y = {.body = PERSON};
    for (int i = 0; i < 4; i++) add_box(&y, V(0.5 * i - 0.1, -0.1, -1), V(0.5 * i + 0.1, 0, 1));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    ens_vec3 feet;
    while (feet = run(&y, 1, EAST), y.character.grounded) assert_near(feet.y, 0, 1e-9);
    /* It goes when the rim would meet its foot at more than 45 degrees, and then falls freely. */
    assert_near(feet.x, 1.6 + 0.3 * sin(45 * DEGREE) + 2 * TICK, 2 * TICK);
    assert_near(run(&y, 29, EAST).y, -9.81 * 0.5 * 0.5 / 2, 1e-9);
    assert_string_equal(support_of(&y), "");
    close_yard(&y);
}

/* ---- Steps ---------------------------------------------------------------------------------- */

static bool climbs(const ens_doc_player *body, double height, ens_character_wish wish) {
    yard y = yard_for(*body);
    add_box(&y, V(1.1 * body->radius, 0, -400), V(400, height, 400));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    int ticks = ticks_for(body, 2.2 * body->radius / wish.move_x);
    ens_vec3 feet = run(&y, ticks, wish);
    assert_true(y.character.grounded);
    close_yard(&y);
    if (feet.y == 0) return false;
    /* A step costs no speed. */
    double far = body->speed * ticks * TICK;
    assert_vec3(feet, wish.move_x * far, height, wish.move_z * far);
    return true;
}

static void it_climbs_a_step_of_its_height_and_no_higher(void **state) {
    (void)state;
    const ens_character_wish wishes[] = {EAST, TOWARD(0.15, 0), TOWARD(0.28, 0.96)};
    EACH_BODY(body) {
        for (size_t i = 0; i < ENS_COUNT(wishes); i++) {
            assert_true(climbs(body, body->step_height / 2, wishes[i]));
            assert_true(climbs(body, body->step_height, wishes[i]));
            assert_false(climbs(body, body->step_height + 0.001, wishes[i]));
        }
    }
}

static void it_stays_on_stairs_going_up_and_down(void **state) {
    (void)state;
    static const double flights[][2] = {{0.17, 0.28}, {0.35, 0.35}, {0.3, 0.16}}; /* rise, tread */
    for (size_t i = 0; i < ENS_COUNT(flights); i++) {
        double rise = flights[i][0], tread = flights[i][1];
        yard y = yard_for(PERSON);
        for (int n = 0; n < 5; n++) {
            add_box(&y, V(0.5 + n * tread, n * rise, -9), V(9, (n + 1) * rise, 9));
        }
        add_box(&y, V(-9, 0, 0.3), V(9, 9, 1)); /* it leans on this wall all the way */
        open_yard(&y, V(0, 0, 0));
        double height = land(&y).y;
        for (int tick = 1; tick <= 100; tick++) {
            double way = tick <= 50 ? 1 : -1;
            ens_vec3 feet = run(&y, 1, TOWARD(0.8 * way, 0.6));
            assert_true(y.character.grounded);
            assert_near(y.character.velocity.x, 3.2 * way, 1e-6);
            assert_true(way * (feet.y - height) >= 0);
            height = feet.y;
            if (tick % 50 == 0) assert_near(height, tick == 50 ? 5 * rise : 0, 1e-9);
        }
        close_yard(&y);
    }
}

static void it_falls_from_more_than_a_step(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(-1, 0, -1), V(0, 0.36, 1));
    open_yard(&y, V(0, 0.36, 0));
    run(&y, 6, EAST);
    assert_false(y.character.grounded);
    assert_near(land(&y).y, 0, 1e-9);
    close_yard(&y);
}

static void it_climbs_a_step_with_a_slanted_face(void **state) {
    (void)state;
    for (int degrees = 50; degrees < 90; degrees += 15) {
        for (int is_high = 0; is_high < 2; is_high++) {
            double angle = degrees * DEGREE, height = is_high ? 0.37 : 0.34;
            yard y = yard_for(PERSON);
            add_ramp(&y, 0.4, 0, height / sin(angle), angle);
            add_box(&y, V(0.4 + height / tan(angle), 0, -9), V(9, height, 9));
            open_yard(&y, V(0, 0, 0));
            assert_near(run(&y, 40, TOWARD(0.4, 0)).y, is_high ? 0 : height, 1e-6);
            close_yard(&y);
        }
    }
}

static void it_climbs_a_step_under_a_lintel_that_leaves_just_room(void **state) {
    (void)state;
    for (int is_low = 0; is_low < 2; is_low++) {
        yard y = yard_for(PERSON);
        add_box(&y, V(1, 0, -9), V(1.2, 0.2, 9));
        add_box(&y, V(1, is_low ? 1.98 : 2.001, -9), V(1.2, 4, 9));
        open_yard(&y, V(0, 0, 0));
        double x = run(&y, 30, EAST).x;
        assert_true(is_low ? x < 1 : fabs(x - 2) < 1e-9);
        close_yard(&y);
    }
}

static void bricks_that_stand_out_of_a_wall_are_no_ladder(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    for (int n = 0; n < 12; n++) add_box(&y, V(0.4 + 0.05 * n, 0, -9), V(9, 0.25 * (n + 1), 9));
    open_yard(&y, V(0, 0, 0));
    assert_near(run(&y, 20, EAST).y, 0, 1e-9);
    for (int tick = 0; tick < 140; tick++) {
        assert_true(run(&y, 1, (ens_character_wish){.move_x = 1, .jump = true}).y < 1.28);
    }
    close_yard(&y);
}

/* ---- Slopes --------------------------------------------------------------------------------- */

/* Of the capsule's lowest point, over a slope that it touches. */
static double clearance(const ens_doc_player *body, double angle) {
    return body->radius * (1 / cos(angle) - 1);
}

static void it_stands_and_walks_on_slopes_up_to_its_limit(void **state) {
    (void)state;
    EACH_BODY(body) {
        for (int third = 1; third <= 3; third += 2) {
            double angle = body->max_slope * third / 3;
            yard y = yard_for(*body);
            add_ramp(&y, 0, 0, 99, angle);
            open_yard(&y, V(20, 20 * tan(angle) + 2 * body->radius, 0));
            ens_vec3 feet = land(&y);
            assert_vec3(feet, 20, 20 * tan(angle) + clearance(body, angle), 0);
            assert_true(ens_vec3_equal(run(&y, 10, STILL), feet));
            for (int tick = 0; tick < 20; tick++) {
                double way = tick < 10 ? 1 : -1;
                feet = run(&y, 1, TOWARD(0.8 * way, 0.6));
                assert_true(y.character.grounded);
                assert_vec3(y.character.velocity, 0.8 * way * body->speed, 0, 0.6 * body->speed);
                assert_near(feet.y, feet.x * tan(angle) + clearance(body, angle), 1e-5);
            }
            close_yard(&y);
        }
    }
}

static void slopes_need_no_step_height(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    y.body.step_height = 0;
    add_ramp(&y, 0.5, 0, 1, 30 * DEGREE);
    add_box(&y, V(0.5 + cos(30 * DEGREE), 0, -9), V(9, 0.5, 9));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    assert_vec3(run(&y, 30, EAST), 2, 0.5, 0);
    for (int tick = 0; tick < 30; tick++) {
        run(&y, 1, WEST);
        assert_true(y.character.grounded);
    }
    assert_vec3(y.character.feet, 0, 0, 0);
    close_yard(&y);
}

static void it_slides_off_steeper_slopes_without_friction(void **state) {
    (void)state;
    EACH_BODY(body) {
        double angle = body->max_slope + DEGREE;
        yard y = yard_for(*body);
        add_ramp(&y, 0, 0, 99, angle);
        open_yard(&y, V(4, 4 * tan(angle) + clearance(body, angle), 0));
        ens_vec3 feet = run(&y, 30, STILL);
        assert_false(y.character.grounded);
        assert_near((4 - feet.x) / cos(angle), body->gravity * sin(angle) * 0.5 * 0.5 / 2, 0.003);
        feet = land(&y);
        assert_near(feet.y, 0, 0.1 * body->radius);
        close_yard(&y);
    }
}

static void jumping_does_not_get_it_up_a_steep_slope(void **state) {
    (void)state;
    EACH_BODY(body) {
        yard y = yard_for(*body);
        double angle = body->max_slope + DEGREE;
        add_ramp(&y, body->radius, 0, 99, angle);
        open_yard(&y, V(0, 0, 0));
        ens_vec3 feet = run(&y, 20, EAST);
        assert_vec3(feet, body->radius * (1 - tan(angle / 2)), 0, 0);
        double apex = body->jump_speed * body->jump_speed / (2 * body->gravity);
        for (int tick = 0; tick < 200; tick++) {
            feet = run(&y, 1, (ens_character_wish){.move_x = 1, .move_z = 0.2, .jump = true});
            assert_true(feet.y < apex + 0.1 * body->radius);
        }
        close_yard(&y);
    }
}

/* Its faces are narrow, and their edges a little less steep than they are. */
static void nor_up_a_steep_cone(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_solid(&y, "cone", V(0, 2.7, 0), V(10, 5.4, 10), V(0, 0, 0)); /* 47 degrees */
    open_yard(&y, V(-5.5, 0, 0));
    double highest = 0;
    for (int tick = 0; tick < 300; tick++) {
        ens_vec3 feet = y.character.feet;
        ens_character_wish wish = {-feet.x + 0.3 * feet.z, -feet.z - 0.3 * feet.x, .jump = true};
        highest = fmax(highest, run(&y, 1, wish).y);
    }
    assert_near(highest, 25 / (2 * 9.81), 0.02);
    close_yard(&y);
}

static void a_groove_between_steep_faces_holds_it(void **state) {
    (void)state;
    yard y = {.body = PERSON};
    add_ramp(&y, 0, 0, 9, 60 * DEGREE);
    add_solid(&y, "box", V(-0.5, 0, 0), V(1, 20, 400), V(0, 0, 0));
    open_yard(&y, V(1, 4, 0));
    land(&y);
    ens_vec3 feet = run(&y, 10, STILL);
    assert_near(feet.x, 0.3, 1e-4);
    assert_near(feet.y, 0.3 * tan(60 * DEGREE) + clearance(&PERSON, 60 * DEGREE), 1e-3);
    assert_true(ens_vec3_equal(run(&y, 10, STILL), feet));
    assert_near(run(&y, 15, TOWARD(0, 1)).z, 1, 1e-9);
    assert_true(y.character.grounded);
    assert_near(run(&y, 30, JUMP).y - feet.y, 5 * 0.5 - 9.81 * 0.5 * 0.5 / 2, 1e-3);
    close_yard(&y);
}

static void it_slides_along_a_ceiling_that_a_ramp_rises_to(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    double angle = 20 * DEGREE;
    add_ramp(&y, 0.5, 0, 9, angle);
    add_box(&y, V(-9, 2.1, -90), V(9, 3, 90));
    open_yard(&y, V(0, 0, 0));
    assert_vec3(run(&y, 45, TOWARD(0.8, 0.6)), 0.5 + (0.3 - clearance(&PERSON, angle)) / tan(angle),
                0.3, 1.8);
    close_yard(&y);
}

/* ---- The air -------------------------------------------------------------------------------- */

static void a_jump_is_a_parabola(void **state) {
    (void)state;
    EACH_BODY(body) {
        yard y = yard_for(*body);
        open_yard(&y, V(0, 0, 0));
        land(&y);
        double v = body->jump_speed, g = body->gravity, apex = 0;
        int tick = 0;
        do {
            double t = ++tick * TICK;
            ens_vec3 feet = run(&y, 1, (ens_character_wish){.move_x = 1, .jump = true});
            assert_vec3(feet, body->speed * t, fmax(v * t - g * t * t / 2, 0), 0);
            apex = fmax(apex, feet.y);
        } while (!y.character.grounded);
        assert_near(apex, v * v / (2 * g), g * TICK * TICK / 8);
        assert_near(tick * TICK, 2 * v / g, TICK + 1e-9);
        close_yard(&y);
    }
}

static void a_ceiling_ends_a_jump(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(-9, 2.3, -9), V(9, 2.301, 9));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    assert_vec3(run(&y, 7, JUMP), 0, 0.5, 0); /* the parabola passes 0.5 m in the seventh tick */
    assert_vec3(run(&y, 12, STILL), 0, 0.5 - 9.81 * 0.2 * 0.2 / 2, 0);
    close_yard(&y);
}

static void it_jumps_onto_a_ledge_below_its_apex(void **state) {
    (void)state;
    for (int is_high = 0; is_high < 2; is_high++) {
        yard y = yard_for(PERSON);
        add_box(&y, V(0.3, 0, -9), V(9, is_high ? 1.45 : 1.27, 9));
        open_yard(&y, V(0, 0, 0));
        land(&y);
        run(&y, 1, JUMP);
        assert_near(run(&y, 70, EAST).y, is_high ? 0 : 1.27, 1e-9);
        close_yard(&y);
    }
}

static void no_speed_takes_it_through_a_sheet(void **state) {
    (void)state;
    EACH_BODY(body) {
        yard y = {.body = *body};
        add_box(&y, V(-99, -0.0001, -99), V(99, 0, 99));
        add_box(&y, V(5, 0, -99), V(5.001, 99, 99));
        open_yard(&y, V(0, 0, 0));
        for (int power = 1; power <= 6; power++) {
            double speed = pow(10, power);
            put(&y, V(0, 0.04 * speed, 0));
            y.character.velocity.y = -speed;
            assert_true(land(&y).y == 0);
        }
        y.body.speed = 1000;
        assert_vec3(run(&y, 2, EAST), 5 - body->radius, 0, 0);
        close_yard(&y);
    }
}

/* ---- Crouching ------------------------------------------------------------------------------ */

static void it_crouches_under_things_and_stands_where_there_is_room(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(1, 1.1, -9), V(2, 3, 9));
    open_yard(&y, V(0, 0, 0));
    assert_vec3(run(&y, 20, EAST), 0.7, 0, 0);
    assert_vec3(run(&y, 15, (ens_character_wish){.move_x = 1, .crouch = true}), 1.2, 0, 0);
    ens_capsule capsule = ens_character_capsule(&y.body, &y.character);
    assert_vec3(capsule.a, 1.2, 0.3, 0);
    assert_vec3(capsule.b, 1.2, 1.08 - 0.3, 0);
    assert_vec3(run(&y, 32, EAST), 1.2 + 32 * 2 * TICK, 0, 0);
    assert_true(y.character.crouched);
    run(&y, 3, EAST);
    assert_false(y.character.crouched);
    assert_near(y.character.velocity.x, 4, 1e-9);
    assert_near(ens_character_height(&bodies[3], true), 1, 0); /* a ball gets no lower */
    close_yard(&y);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_at_its_speed),
        cmocka_unit_test(it_keeps_the_part_of_its_motion_that_runs_along_a_wall),
        cmocka_unit_test(it_slides_along_a_beam_even_when_nearly_head_on),
        cmocka_unit_test(it_comes_to_rest_in_an_acute_corner),
        cmocka_unit_test(it_passes_a_gap_of_its_own_size_and_no_smaller),
        cmocka_unit_test(seams_in_floors_and_walls_are_not_felt),
        cmocka_unit_test(it_keeps_its_level_over_cracks_and_to_the_brink),
        cmocka_unit_test(it_climbs_a_step_of_its_height_and_no_higher),
        cmocka_unit_test(it_stays_on_stairs_going_up_and_down),
        cmocka_unit_test(it_falls_from_more_than_a_step),
        cmocka_unit_test(it_climbs_a_step_with_a_slanted_face),
        cmocka_unit_test(it_climbs_a_step_under_a_lintel_that_leaves_just_room),
        cmocka_unit_test(bricks_that_stand_out_of_a_wall_are_no_ladder),
        cmocka_unit_test(it_stands_and_walks_on_slopes_up_to_its_limit),
        cmocka_unit_test(slopes_need_no_step_height),
        cmocka_unit_test(it_slides_off_steeper_slopes_without_friction),
        cmocka_unit_test(jumping_does_not_get_it_up_a_steep_slope),
        cmocka_unit_test(nor_up_a_steep_cone),
        cmocka_unit_test(a_groove_between_steep_faces_holds_it),
        cmocka_unit_test(it_slides_along_a_ceiling_that_a_ramp_rises_to),
        cmocka_unit_test(a_jump_is_a_parabola),
        cmocka_unit_test(a_ceiling_ends_a_jump),
        cmocka_unit_test(it_jumps_onto_a_ledge_below_its_apex),
        cmocka_unit_test(no_speed_takes_it_through_a_sheet),
        cmocka_unit_test(it_crouches_under_things_and_stands_where_there_is_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
