#include "editor/model/commands/pose.h"

#include "base/math.h"
#include "base/number.h"

/* An axis shorter than this has no direction. */
#define FLAT 1e-12

static const ens_vec3 zeros = {0, 0, 0}, ones = {1, 1, 1};

ens_euler_pose ens_written_pose(ens_item_kind kind, const ens_json *json) {
    ens_euler_pose pose = {ens_get_vec3(json, "at", zeros),
                           ens_get_vec3(json, ens_turn_field(kind), zeros), ones};
    if (ens_is_piece_kind(kind)) {
        double all = ens_get_number(json, "scale", 1);
        pose.scale = ens_get_vec3(json, "scale", (ens_vec3){all, all, all});
    }
    return pose;
}

static ens_vec3 tidy_vec3(ens_vec3 v) {
    return (ens_vec3){ens_tidy_number(v.x), ens_tidy_number(v.y), ens_tidy_number(v.z)};
}

/* ---- Angles ---- */

/* Above -180, and up to 180. */
static double plain_angle(double degrees) {
    degrees = ens_tidy_number(degrees);
    if (degrees > 180) return ens_tidy_number(degrees - 360);
    return degrees <= -180 ? ens_tidy_number(degrees + 360) : degrees;
}

static ens_vec3 plain_angles(double pitch, double yaw, double roll) {
    return (ens_vec3){plain_angle(pitch), plain_angle(yaw), plain_angle(roll)};
}

static int count_turns(ens_vec3 rot) {
    return (rot.x != 0) + (rot.y != 0) + (rot.z != 0);
}

/* Every rotation has two sets of angles. The plainer is the one with more zeros. */
static ens_vec3 plainest_angles(const ens_vec3 axes[3]) {
    ens_vec3 x = axes[0], y = axes[1], z = axes[2];
    double level = sqrt(z.x * z.x + z.z * z.z), pitch = ens_atan2_degrees(-z.y, level);
    /* Looking straight up or down, yaw and roll are one and the same turn. */
    if (level < 1e-7) return plain_angles(z.y < 0 ? 90 : -90, ens_atan2_degrees(-x.z, x.x), 0);
    double yaw = ens_atan2_degrees(z.x, z.z), roll = ens_atan2_degrees(x.y, y.y);
    ens_vec3 usual = plain_angles(pitch, yaw, roll);
    ens_vec3 other = plain_angles(180 - pitch, yaw + 180, roll + 180);
    return count_turns(other) < count_turns(usual) ? other : usual;
}

static bool angles_give(ens_vec3 rot, const ens_vec3 axes[3]) {
    ens_mat4 turn = ens_mat4_from_degrees(zeros, rot, ones);
    for (size_t i = 0; i < 3; i++) {
        if (ens_vec3_length(ens_vec3_sub(ens_mat4_column(&turn, i), axes[i])) > 1e-9) return false;
    }
    return true;
}

/* ---- Axes ---- */

/* Makes them square and right-handed, trusting `first` most and the one after it next. */
static void square_axes(ens_vec3 axes[3], size_t first) {
    ens_vec3 *a = &axes[first], *b = &axes[(first + 1) % 3], *c = &axes[(first + 2) % 3];
    *c = ens_vec3_normalize(ens_vec3_cross(*a, *b));
    *b = ens_vec3_cross(*c, *a);
}

ens_euler_pose ens_pose_like(const ens_mat4 *matrix, const ens_euler_pose *like) {
    double signs[3] = {like->scale.x < 0 ? -1 : 1, like->scale.y < 0 ? -1 : 1,
                       like->scale.z < 0 ? -1 : 1};
    /* Where the matrix has the other hand, a mirrored axis stops being so, or else X starts. */
    if (ens_mat4_determinant(matrix) * signs[0] * signs[1] * signs[2] < 0)
        signs[signs[0] < 0 ? 0 : signs[1] < 0 ? 1 : signs[2] < 0 ? 2 : 0] *= -1;
    ens_vec3 axes[3];
    double scales[3];
    size_t flat_count = 0, first = 0;
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 column = ens_mat4_column(matrix, i);
        scales[i] = signs[i] * ens_vec3_length(column);
        axes[i] = ens_vec3_scale(ens_vec3_normalize(column), signs[i]);
        if (fabs(scales[i]) > FLAT) continue;
        flat_count++;
        first = (i + 1) % 3;
    }
    ens_euler_pose pose = {
        ens_mat4_column(matrix, 3), like->rot, {scales[0], scales[1], scales[2]}};
    if (flat_count > 1) return pose;
    square_axes(axes, first);
    if (!angles_give(like->rot, axes)) pose.rot = plainest_angles(axes);
    return pose;
}

/* ---- Fields ---- */

typedef struct field_writer {
    ens_job *job;
    ens_field_setter *set;
    void *user;
} field_writer;

static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-9 * fmax(1, fabs(b));
}

/* A number that stays keeps all of its digits. */
static double kept_or_tidied(double value, double before) {
    return is_near(value, before) ? before : ens_tidy_number(value);
}

static ens_vec3 kept_or_tidied_vec3(ens_vec3 v, ens_vec3 before) {
    return (ens_vec3){kept_or_tidied(v.x, before.x), kept_or_tidied(v.y, before.y),
                      kept_or_tidied(v.z, before.z)};
}

static const char *exact_vec3(ens_job *job, ens_vec3 v) {
    return ens_job_text(job, "[%s, %s, %s]", ens_number(v.x).text, ens_number(v.y).text,
                        ens_number(v.z).text);
}

static void write_vec3(const field_writer *out, const char *field, ens_vec3 value,
                       ens_vec3 before) {
    value = kept_or_tidied_vec3(value, before);
    if (!ens_vec3_equal(value, before)) out->set(out->user, field, exact_vec3(out->job, value));
}

static void write_turn(const field_writer *out, const char *field, ens_vec3 rot, ens_vec3 before) {
    if (!ens_vec3_equal(before, zeros) && ens_vec3_equal(tidy_vec3(rot), zeros)) {
        out->set(out->user, field, NULL);
    } else {
        write_vec3(out, field, rot, before);
    }
}

static void write_scale(const field_writer *out, ens_vec3 scale, ens_vec3 before) {
    scale = kept_or_tidied_vec3(scale, before);
    if (ens_vec3_equal(scale, before)) return;
    if (!is_near(scale.x, scale.y) || !is_near(scale.x, scale.z)) {
        out->set(out->user, "/scale", exact_vec3(out->job, scale));
    } else {
        out->set(out->user, "/scale", scale.x == 1 ? NULL : ens_number(scale.x).text);
    }
}

static void write_zone_size(const field_writer *out, const ens_json *zone, ens_vec3 scale) {
    scale = (ens_vec3){fabs(scale.x), fabs(scale.y), fabs(scale.z)};
    ens_vec3 size = ens_get_vec3(zone, "size", zeros);
    write_vec3(out, "/size", (ens_vec3){size.x * scale.x, size.y * scale.y, size.z * scale.z},
               size);

    /* A ball takes the largest scale; but pulling in one side of it shrinks it too. */
    double most = fmax(scale.x, fmax(scale.y, scale.z)), before = ens_get_number(zone, "radius", 0);
    double factor = is_near(most, 1) ? fmin(scale.x, fmin(scale.y, scale.z)) : most;
    double radius = kept_or_tidied(before * factor, before);
    if (radius != before) out->set(out->user, "/radius", ens_number(radius).text);
}

static void write_path(const field_writer *out, const ens_json *path, const ens_mat4 *matrix) {
    const ens_json *points = ens_json_get(path, "points");
    for (size_t i = 0; ens_json_is(points, ENS_JSON_ARRAY) && i < points->count; i++) {
        ens_vec3 point = ens_as_vec3(&points->items[i], (ens_vec3){NAN, 0, 0});
        if (isnan(point.x)) continue;
        write_vec3(out, ens_job_text(out->job, "/points/%zu", i), ens_mat4_point(matrix, point),
                   point);
    }
}

void ens_pose_fields(ens_job *job, ens_item_kind kind, const ens_json *json, const ens_mat4 *matrix,
                     ens_field_setter *set, void *user) {
    for (size_t i = 0; i < ENS_COUNT(matrix->m); i++) {
        if (isfinite(matrix->m[i])) continue;
        ens_job_refuse(job, "That would put it nowhere.");
        return;
    }
    field_writer out = {job, set, user};
    if (kind == ENS_ITEM_PATH) write_path(&out, json, matrix);
    if (kind < ENS_ITEM_PIECE || kind > ENS_ITEM_ZONE) return;

    ens_euler_pose before = ens_written_pose(kind, json), pose = ens_pose_like(matrix, &before);
    write_vec3(&out, "/at", pose.at, before.at);
    if (kind != ENS_ITEM_ZONE || !ens_json_get(json, "radius"))
        write_turn(&out, kind == ENS_ITEM_POINT ? "/facing" : "/rot", pose.rot, before.rot);
    if (kind == ENS_ITEM_ZONE) {
        write_zone_size(&out, json, pose.scale);
    } else if (kind != ENS_ITEM_POINT) {
        write_scale(&out, pose.scale, before.scale);
    }
}

/* ---- Items ---- */

typedef struct posed_item {
    ens_change *change;
    ens_item item;
} posed_item;

static void set_item_field(void *user, const char *field, const char *json) {
    const posed_item *posed = user;
    if (json) {
        ens_change_set(posed->change, posed->item, field, json);
    } else {
        ens_change_remove(posed->change, posed->item, field);
    }
}

void ens_job_set_local(ens_job *job, ens_item item, const ens_mat4 *matrix) {
    const ens_json *json = ens_item_json(job->workspace, item);
    posed_item posed = {job->change, item};
    if (json) ens_pose_fields(job, item.kind, json, matrix, set_item_field, &posed);
}

void ens_job_set_matrix(ens_job *job, ens_item item, const ens_mat4 *matrix) {
    ens_mat4 frame = ens_item_frame(job->workspace, item), inverse;
    if (!ens_mat4_invert_affine(&frame, &inverse)) {
        ens_job_refuse(job, "\"%s\" cannot be moved inside something with a scale of zero.",
                       ens_item_label(job->workspace, item));
        return;
    }
    ens_mat4 local = ens_mat4_mul_affine(&inverse, matrix);
    ens_job_set_local(job, item, &local);
}

void ens_change_set_matrix(ens_workspace *workspace, ens_change *change, ens_item item,
                           const ens_mat4 *matrix) {
    ens_job job;
    if (!change || !ens_job_join(&job, workspace, change)) return;
    ens_job_set_matrix(&job, item, matrix);
    ens_job_end(&job);
}
