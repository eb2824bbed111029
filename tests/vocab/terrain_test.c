#include "generated.h"

#include "base/map.h"
#include "ensemble/vocab_scene.h"

#include <math.h>

static void the_heights_have_the_same_bits_everywhere(void **state) {
    (void)state;
    ens_terrain terrain = ens_terrain_of(NULL, (ens_vec3){0});
    uint64_t digest = 0;
    for (int x = -50; x < 50; x++) {
        for (int z = -50; z < 50; z++) {
            double height = ens_terrain_height(&terrain, x * 97.3, z * 89.1);
            digest = ens_hash(&height, sizeof height, digest);
        }
    }
    assert_int_equal(digest, 0x25E00A6CE9548243);
}

static void hills_rise_smoothly_from_the_origin_within_the_amplitudes(void **state) {
    (void)state;
    test_random random = {3};
    ens_terrain terrain = ens_terrain_of(NULL, (ens_vec3){40, -7, 90});
    for (terrain.seed = 0; terrain.seed < 50; terrain.seed++) {
        assert_near(ens_terrain_height(&terrain, 40, 90), -7, 0);
        double highest = -INFINITY;
        for (int i = 0; i < 1000; i++) {
            double x = test_between(&random, -1e4, 1e4);
            double z = test_between(&random, -1e4, 1e4);
            double height = ens_terrain_height(&terrain, x, z);
            assert_true(height >= -7 && height <= -7 + 250 + 45);
            assert_near(ens_terrain_height(&terrain, x + 0.3, z + 0.4), height, 1.5);
            highest = fmax(highest, height);
        }
        assert_true(highest > 200);
    }
    assert_near(ens_terrain_height(&terrain, 1e300, 0), -7, 0);
    assert_near(ens_terrain_height(&terrain, 0, NAN), -7, 0);
}

static void placement_samples_the_same_heights(void **state) {
    (void)state;
    generated made = generate(
        "", "{'id': 'sea', 'at': [0, 3, 0], 'features': {'water': {'waterSize': 1}}},"
            "{'id': 'land', 'at': [5, 20, 6], 'features': {'terrain': {'seed': 9, 'center': true,"
            "  'grossScale': 0.02, 'grossAmplitude': 80, 'detailScale': 0.5, 'detailAmplitude': 4,"
            "  'horizScale': 2}}}");
    assert_codes(&made.report, "");
    ens_terrain terrain = {{5, 20 - 42, 6}, 9, 0.01, 80, 0.25, 4};
    ens_samplers samplers = ens_scene_samplers(made.scene);
    double y = 0;
    assert_true(samplers.ground(samplers.user, 123, -456, &y));
    assert_near(y, ens_terrain_height(&terrain, 123, -456), 0);
    assert_true(samplers.water(samplers.user, 123, -456, &y));
    assert_near(y, 3, 0);
    generated_free(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heights_have_the_same_bits_everywhere),
        cmocka_unit_test(hills_rise_smoothly_from_the_origin_within_the_amplitudes),
        test_in_folder(placement_samples_the_same_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
