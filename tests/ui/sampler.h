/* A small editor-like window with every widget of ui/ui.h in it. */
#ifndef TEST_UI_SAMPLER_H
#define TEST_UI_SAMPLER_H

#include "ui/driver.h"

typedef struct sampler {
    char log[2048]; /* what the widgets gave, in order, each followed by a semicolon */
    char name[64], notes[256], search[64];
    double position[3], count, opacity;
    bool snaps, shadows, shows_grid, asks, floats, is_locked;
    size_t tab;
    float side;
    ens_ui_rect panel;
} sampler;

sampler sampler_start(void);
void sampler_build(ens_ui *ui, void *user);

/* Such a test's state is a test_ui, whose user is a sampler. */
#define sampler_test(test) cmocka_unit_test_setup_teardown(test, sampler_open, sampler_close)
int sampler_open(void **state);
int sampler_close(void **state);

/* Compares the log, and empties it. */
#define assert_log(s, expected)                                                                    \
    do {                                                                                           \
        assert_string_equal((s)->log, (expected));                                                 \
        (s)->log[0] = 0;                                                                           \
    } while (0)

#endif
