/* From the environment's settings to the colours that shaders use. A light of 1 shows a matt
 * surface that faces it in its own colour. */
#include "render/renderer.h"

#define FILL_STRENGTH 0.42
#define DEFAULT_FILL 0.9
#define SKYBOX_FILL 0.4 /* what a sky adds to the fill */
#define NEUTRAL_GREY 0.30

/* The sun's declination, in degrees: a day in May, which at 40 degrees north ends before 19:00. */
#define SEASON 15

/* The sines of the heights between which the hour pulls a level's own sun down. */
#define LOWEST_SUN 0.12
#define HIGH_SUN 0.45

typedef struct daylight {
    double height; /* the sine of the sun's elevation */
    ens_vec3 zenith, horizon, glow, sun, fill;
} daylight;

// clang-format off
static const daylight hours[] = {
    /*      zenith                 horizon                glow                sun                 fill */
    {-0.25, {0.003, 0.006, 0.022}, {0.014, 0.024, 0.060}, {0.02, 0.03, 0.05}, {0.10, 0.14, 0.26}, {0.16, 0.21, 0.40}},
    {-0.06, {0.020, 0.035, 0.130}, {0.220, 0.150, 0.230}, {0.60, 0.16, 0.05}, {0.22, 0.17, 0.26}, {0.42, 0.40, 0.62}},
    { 0.05, {0.070, 0.130, 0.360}, {0.780, 0.450, 0.330}, {0.90, 0.34, 0.06}, {1.05, 0.52, 0.24}, {0.78, 0.68, 0.80}},
    { 0.28, {0.090, 0.250, 0.640}, {0.760, 0.720, 0.680}, {0.50, 0.30, 0.10}, {1.10, 0.86, 0.62}, {0.92, 0.92, 1.00}},
    { 0.60, {0.085, 0.290, 0.780}, {0.600, 0.770, 0.920}, {0.26, 0.22, 0.14}, {1.04, 0.98, 0.88}, {0.94, 0.98, 1.06}},
};
// clang-format on

static ens_vec3 mix(ens_vec3 a, ens_vec3 b, double t) {
    return ens_vec3_add(ens_vec3_scale(a, 1 - t), ens_vec3_scale(b, t));
}

static ens_vec3 times(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static ens_vec3 grey(double value) {
    return (ens_vec3){value, value, value};
}

/* East is +X and north is -Z. */
static ens_vec3 sun_at_hour(const ens_skybox *skybox) {
    ens_sin_cos hour = ens_sin_cos_degrees((fmod(skybox->time_of_day, 24) - 12) * 15);
    ens_sin_cos latitude = ens_sin_cos_degrees(skybox->latitude);
    ens_sin_cos season = ens_sin_cos_degrees(SEASON);
    return (ens_vec3){-season.cos * hour.sin,
                      latitude.sin * season.sin + latitude.cos * season.cos * hour.cos,
                      latitude.sin * season.cos * hour.cos - latitude.cos * season.sin};
}

static daylight daylight_of(const ens_skybox *skybox) {
    double height = sun_at_hour(skybox).y;
    const daylight *to = &hours[1];
    while (to < &hours[ENS_COUNT(hours) - 1] && to->height < height) to++;
    const daylight *from = to - 1;
    double t = ens_clamp((height - from->height) / (to->height - from->height), 0, 1);
    daylight day = {height,
                    mix(from->zenith, to->zenith, t),
                    mix(from->horizon, to->horizon, t),
                    mix(from->glow, to->glow, t),
                    mix(from->sun, to->sun, t),
                    mix(from->fill, to->fill, t)};
    double haze = ens_clamp(skybox->turbidity / 80, 0, 0.7), luminance = fmax(skybox->luminance, 0);
    day.zenith = ens_vec3_scale(mix(day.zenith, day.horizon, haze), luminance);
    day.horizon = ens_vec3_scale(mix(day.horizon, grey(day.horizon.y), haze), luminance);
    return day;
}

/* Over the viewer's left shoulder, so that from any side three faces of a box differ. */
static ens_vec3 studio_sun(const ens_view *camera) {
    ens_vec3 up = {0, 1, 0}, back = ens_vec3_cross(camera->right, up);
    return ens_vec3_add(
        up, ens_vec3_add(ens_vec3_scale(camera->right, -0.55), ens_vec3_scale(back, 0.85)));
}

static double ease(double from, double to, double value) {
    double t = ens_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static bool is_night(const daylight *day) {
    return day->height < hours[1].height;
}

/* A level's own sun keeps its bearing, but sinks with the sky's at dawn and at dusk. */
static ens_vec3 sun_at_twilight(ens_vec3 toward, const daylight *day) {
    toward = ens_vec3_normalize(toward);
    double low = fmax(day->height, LOWEST_SUN);
    if (is_night(day) || day->height >= HIGH_SUN || toward.y <= low) return toward;
    double height = low + (toward.y - low) * ease(LOWEST_SUN, HIGH_SUN, day->height);
    ens_vec3 bearing = ens_vec3_normalize((ens_vec3){toward.x, 0, toward.z});
    toward = ens_vec3_scale(bearing, sqrt(1 - height * height));
    toward.y = height;
    return toward;
}

static double brightness(ens_vec3 color) {
    return ens_vec3_dot(color, (ens_vec3){0.25, 0.6, 0.15});
}

/* Clouds take their colours from the hour, and a sky full of them greys the day beneath. */
static void cloud_over(const ens_clouds *clouds, daylight *day, ens_uniforms *uniforms) {
    double overcast = clouds->present ? ease(0.55, 1, clouds->coverage) : 0;
    ens_vec3 shade =
        mix(mix(day->zenith, day->horizon, 0.45), ens_vec3_scale(day->fill, 0.42), 0.5);
    shade = ens_vec3_scale(shade, 0.35 + 0.65 * ease(-0.25, 0.05, day->height));
    ens_vec3 light = ens_vec3_add(ens_vec3_scale(shade, 0.4), ens_vec3_scale(day->sun, 0.78));
    light = ens_vec3_scale(light, 0.4 + 0.6 * ease(-0.25, 0.05, day->height));
    ens_vec3 dull = mix(shade, grey(brightness(shade)), 0.6);
    uniforms->cloud_shade = ens_floats_of(mix(shade, ens_vec3_scale(dull, 0.75), overcast), 0);
    uniforms->cloud_light = ens_floats_of(mix(light, ens_vec3_scale(dull, 1.7), overcast), 0);
    day->zenith = mix(day->zenith, dull, 0.7 * overcast);
    day->horizon = mix(day->horizon, ens_vec3_scale(dull, 1.3), 0.85 * overcast);
    day->glow = ens_vec3_scale(day->glow, 1 - 0.8 * overcast);
    day->sun = ens_vec3_scale(day->sun, 1 - 0.75 * overcast);
    day->fill = ens_vec3_scale(day->fill, 1 + 0.25 * overcast);
}

static void set_sun_and_sky(ens_painter *painter) {
    const ens_environment *environment = &painter->renderer->environment;
    ens_uniforms *uniforms = &painter->uniforms;
    bool has_sky = environment->skybox.present, helps = !environment->only_these_lights;
    daylight day = {.height = 1, .zenith = grey(NEUTRAL_GREY), .sun = grey(1), .fill = grey(1)};
    day.horizon = day.zenith;
    if (has_sky) {
        day = daylight_of(&environment->skybox);
    } else if (environment->fog.present) {
        day.zenith = day.horizon = environment->fog.color;
    }

    cloud_over(&environment->clouds, &day, uniforms);

    ens_sun sun = environment->sun;
    if (sun.present && has_sky) {
        sun.toward = sun_at_twilight(sun.toward, &day);
    } else if (has_sky) {
        /* At night the moon stands opposite. */
        sun = (ens_sun){.toward = sun_at_hour(&environment->skybox), .intensity = 1};
        if (is_night(&day)) sun.toward = ens_vec3_scale(sun.toward, -1);
        sun.toward.y = fmax(sun.toward.y, 0.05);
    } else if (!sun.present) {
        bool is_studio = helps && !environment->fill.present;
        sun = (ens_sun){.toward = studio_sun(&painter->camera), .intensity = is_studio ? 0.8 : 0};
    }
    if (!environment->sun.present) sun.shadow_darkness = 0.4;
    painter->sunward = ens_vec3_normalize(sun.toward);
    if (ens_vec3_length(painter->sunward) == 0) painter->sunward = (ens_vec3){0, 1, 0};

    ens_vec3 fill = grey(helps || has_sky ? DEFAULT_FILL : 0);
    if (environment->fill.present) {
        fill = ens_vec3_scale(environment->fill.color, fmax(environment->fill.intensity, 0));
    }
    if (has_sky) fill = ens_vec3_add(fill, grey(SKYBOX_FILL));
    /* A fill that is the only light stands in for the sun too. */
    fill = ens_vec3_scale(times(fill, day.fill), sun.intensity > 0 ? FILL_STRENGTH : 1);
    ens_vec3 sunlight = ens_vec3_scale(day.sun, fmax(sun.intensity, 0) * ENS_LIGHT_STRENGTH);
    ens_vec3 bounce = ens_vec3_scale(sunlight, 0.27 * fmax(painter->sunward.y, 0));

    double darkness = ens_clamp(sun.shadow_darkness, 0, 1);
    uniforms->sunward = ens_floats_of(painter->sunward, darkness * darkness);
    uniforms->sun_color = ens_floats_of(sunlight, 0);
    uniforms->fill_above = ens_floats_of(ens_vec3_add(fill, ens_vec3_scale(bounce, 0.2)), 0);
    uniforms->fill_below = ens_floats_of(ens_vec3_add(ens_vec3_scale(fill, 0.45), bounce), 0);
    uniforms->zenith = ens_floats_of(day.zenith, has_sky);
    uniforms->horizon = ens_floats_of(day.horizon, 1 - ease(-0.2, 0, day.height));
    uniforms->glow = ens_floats_of(day.glow, is_night(&day));
}

static void set_fog(ens_painter *painter) {
    const ens_environment *environment = &painter->renderer->environment;
    const ens_fog *fog = &environment->fog;
    if (!fog->present) return;
    painter->lighting |= ENS_WITH_FOG;
    double density = fmax(fog->density, 0);
    painter->uniforms.fog_color =
        ens_floats_of(fog->color, fog->sync_skybox && environment->skybox.present);
    painter->uniforms.fog = ens_floats(
        fog->mode == ENS_FOG_EXP ? density : 0, fog->mode == ENS_FOG_EXP2 ? density : 0, fog->start,
        fog->mode == ENS_FOG_LINEAR ? 1 / fmax(fog->end - fog->start, 1e-3) : 0);
}

void ens_light_frame(ens_painter *painter) {
    set_sun_and_sky(painter);
    set_fog(painter);
}
