/* Making a tile set from a sample: a floor with walls and corners around it, or a bit of road. */
#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "editor/model/commands/libraries.h"
#include "editor/model/commands/pose.h"

#include <string.h>

enum { MOST_SAMPLES = 256 };

/* In cells. */
#define OFF_CENTRE 0.2
#define NEARLY 0.1

/* Of a floor that is not the plain one. */
#define RARE_WEIGHT "0.2"

typedef enum sample_part { FLOOR, EDGE, CORNER } sample_part;

typedef struct sample {
    ens_item item;
    const char *mesh;
    ens_piece_info built;
    /* In the plain floor's frame, from the middle of its cell. */
    ens_euler_pose pose;
    ens_vec3 middle, size;
    sample_part part;
} sample;

typedef struct sampler {
    ens_job job;
    ens_home home;
    ens_kit_use *kit;
    ENS_ARRAY(sample) samples; /* the plain floor first */
    double cell, unit;         /* in metres: the grid, and the library's scale */
} sampler;

/* ---- Reading the sample ---- */

static bool take_sample(sampler *self, ens_item item) {
    ens_job *job = &self->job;
    const ens_json *json = ens_is_piece(item) ? ens_item_json(job->workspace, item) : NULL;
    const char *label = ens_item_label(job->workspace, item);
    ens_edit_context context =
        ens_context_at(job->workspace, ens_context_count(job->workspace) - 1);
    ens_scene *scene = ens_workspace_scene(job->workspace);
    ens_piece piece = ens_find_piece(scene, ens_job_text(job, "%s%s", context.prefix, label));
    sample taken = {item, ens_get_string(json, "mesh", NULL), .built = ens_describe(scene, piece)};
    const char *library = ens_get_string(json, "library", NULL);
    ens_kit_use *kit = !taken.mesh ? NULL
                       : library   ? ens_kit_named(&self->home, library)
                                   : ens_kit_with_mesh(job, &self->home, taken.mesh);
    if (!kit || !taken.built.mesh || ens_bounds_is_empty(taken.built.mesh->bounds))
        return ens_job_refuse(job, "A tile set is made of meshes, and \"%s\" shows none.", label);
    if (self->kit && kit != self->kit)
        return ens_job_refuse(job, "A tile set has one library, and \"%s\" is of another.", label);
    if (!ens_vec3_equal(ens_written_pose(item.kind, json).scale, (ens_vec3){1, 1, 1}))
        return ens_job_refuse(job, "A tile has no scale of its own, and \"%s\" has one.", label);
    self->kit = kit;
    ens_job_push(job, &self->samples, taken);
    return !job->arena.failed;
}

static double flatness(const sample *piece) {
    ens_bounds bounds = piece->built.mesh->bounds;
    ens_vec3 size = ens_vec3_sub(bounds.max, bounds.min);
    return fmin(size.x, size.z) / (size.y + fmax(size.x, size.z));
}

/* The flattest; of those that are much alike, "floor" and not "floor-cracked". */
static void put_floor_first(sampler *self) {
    sample *samples = self->samples.items;
    double flattest = 0;
    for (size_t i = 0; i < self->samples.count; i++)
        flattest = fmax(flattest, flatness(&samples[i]));
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < self->samples.count; i++) {
        if (flatness(&samples[i]) < flattest - NEARLY) continue;
        if (best == SIZE_MAX || strlen(samples[i].mesh) < strlen(samples[best].mesh)) best = i;
    }
    sample floor = samples[best];
    memmove(samples + 1, samples, best * sizeof *samples);
    samples[0] = floor;
}

static bool measure(sampler *self) {
    ens_workspace *workspace = self->job.workspace;
    ens_mat4 floor = ens_item_matrix(workspace, self->samples.items[0].item), inverse;
    if (!ens_mat4_invert_affine(&floor, &inverse)) return false;
    ens_vec3 centre = {0};
    for (size_t i = 0; i < self->samples.count; i++) {
        sample *piece = &self->samples.items[i];
        ens_mat4 own = ens_item_matrix(workspace, piece->item);
        ens_mat4 local = ens_mat4_mul_affine(&inverse, &own);
        ens_mat4 built = ens_mat4_mul_affine(&inverse, &piece->built.matrix);
        ens_bounds bounds = ens_bounds_transform(&built, piece->built.mesh->bounds);
        piece->size = ens_vec3_sub(bounds.max, bounds.min);
        ens_vec3 middle = ens_vec3_add(bounds.min, ens_vec3_scale(piece->size, 0.5));
        if (i == 0) centre = (ens_vec3){middle.x, 0, middle.z};
        piece->middle = ens_vec3_sub(middle, centre);
        piece->pose = ens_pose_like(&local, &(ens_euler_pose){.scale = {1, 1, 1}});
        piece->pose.at = ens_vec3_sub(piece->pose.at, centre);
    }
    self->unit = ens_get_number(self->kit->entry, "scale", 1);
    self->cell = fmax(self->samples.items[0].size.x, self->samples.items[0].size.z);
    return self->cell > 1e-3 * self->unit && self->unit > 0;
}

static bool is_near(const sampler *self, double a, double b) {
    return fabs(a - b) < NEARLY * self->cell;
}

static bool classify(sampler *self, sample *piece) {
    ens_vec3 floor = self->samples.items[0].size;
    double x = fabs(piece->middle.x) / self->cell, z = fabs(piece->middle.z) / self->cell;
    bool is_floor = is_near(self, piece->size.x, self->cell) &&
                    is_near(self, piece->size.z, self->cell) &&
                    piece->size.y < floor.y + OFF_CENTRE * self->cell;
    if (is_floor || fmax(x, z) < OFF_CENTRE) {
        piece->part = FLOOR;
        return true;
    }
    piece->part = fmin(x, z) < OFF_CENTRE ? EDGE : CORNER;
    return fmax(x, z) < 1 + OFF_CENTRE ||
           ens_job_refuse(&self->job, "Move \"%s\" to a side or a corner of \"%s\".",
                          ens_item_label(self->job.workspace, piece->item),
                          ens_item_label(self->job.workspace, self->samples.items[0].item));
}

/* The sides on which the sample has another floor. */
static const char *connections(sampler *self, const sample *piece) {
    static const struct {
        const char *name;
        double x, z;
    } sides[] = {{"N", 0, -1}, {"E", 1, 0}, {"S", 0, 1}, {"W", -1, 0}};
    const char *letters = "";
    for (size_t side = 0; side < ENS_COUNT(sides); side++) {
        for (size_t i = 0; i < self->samples.count; i++) {
            ens_vec3 way = ens_vec3_sub(self->samples.items[i].middle, piece->middle);
            if (!is_near(self, way.x, sides[side].x * self->cell) ||
                !is_near(self, way.z, sides[side].z * self->cell))
                continue;
            letters = ens_job_text(&self->job, "%s%s", letters, sides[side].name);
            break;
        }
    }
    return letters;
}

/* Floors alone, of several meshes, that bend or branch. */
static bool is_road(sampler *self) {
    bool varies = false, bends = false;
    for (size_t i = 0; i < self->samples.count; i++) {
        const sample *piece = &self->samples.items[i];
        if (piece->part != FLOOR) return false;
        const char *sides = connections(self, piece);
        varies |= !ens_same(piece->mesh, self->samples.items[0].mesh);
        bends |= strpbrk(sides, "NS") && strpbrk(sides, "EW");
    }
    return varies && bends;
}

/* ---- Writing the set ---- */

static bool is_door(const char *mesh) {
    return strstr(mesh, "door") || strstr(mesh, "opening") || strstr(mesh, "gate");
}

/* Of a mesh that is there twice in one part, the one that is best connected, or else the first. */
static bool speaks_for_mesh(sampler *self, const sample *piece, bool of_road) {
    size_t own = of_road ? strlen(connections(self, piece)) : 0;
    for (size_t i = 0; i < self->samples.count; i++) {
        const sample *other = &self->samples.items[i];
        if (other->part != piece->part || !ens_same(other->mesh, piece->mesh)) continue;
        size_t count = of_road ? strlen(connections(self, other)) : 0;
        if (count > own || (count == own && other < piece)) return false;
    }
    return true;
}

static const char *unless_zero(ens_job *job, const char *key, ens_vec3 value) {
    const char *json = ens_job_vec3(job, value);
    return ens_same(json, "[0, 0, 0]") ? "" : ens_job_text(job, ", \"%s\": %s", key, json);
}

static const char *entry_of(sampler *self, const sample *piece, const char *fit,
                            const char *weight) {
    ens_job *job = &self->job;
    ens_vec3 at = piece->pose.at;
    if (piece->part == FLOOR) {
        at.x -= piece->middle.x;
        at.z -= piece->middle.z;
    }
    at = ens_vec3_scale(at, 1e4 / self->unit);
    at = (ens_vec3){round(at.x) / 1e4, round(at.y) / 1e4, round(at.z) / 1e4};
    return ens_job_text(job, "{ \"mesh\": %s, \"%s\": \"%s\"%s%s%s%s }",
                        ens_job_quoted(job, piece->mesh),
                        piece->part == FLOOR ? "connects" : "side", fit, unless_zero(job, "at", at),
                        unless_zero(job, "rot", piece->pose.rot), weight ? ", \"weight\": " : "",
                        weight ? weight : "");
}

static const char *side_of(sampler *self, const sample *piece) {
    const char *x = piece->middle.x > 0 ? "E" : "W", *z = piece->middle.z > 0 ? "S" : "N";
    if (piece->part == CORNER) return ens_job_text(&self->job, "%s%s", z, x);
    return fabs(piece->middle.x) > fabs(piece->middle.z) ? x : z;
}

static void append(ens_job *job, const char **list, const char *entry) {
    *list = *list ? ens_job_text(job, "%s, %s", *list, entry) : entry;
}

/* A wall that fills the next cell would leave a gap at each corner, so it stands there too. */
static const char *block_for_corner(sampler *self) {
    for (size_t i = 0; i < self->samples.count; i++) {
        sample block = self->samples.items[i];
        if (block.part != EDGE || is_door(block.mesh) || !is_near(self, block.size.x, self->cell) ||
            !is_near(self, block.size.z, self->cell))
            continue;
        ens_vec3 aside = fabs(block.middle.x) > fabs(block.middle.z) ? (ens_vec3){0, 0, -self->cell}
                                                                     : (ens_vec3){self->cell, 0, 0};
        block.part = CORNER;
        block.middle = ens_vec3_add(block.middle, aside);
        block.pose.at = ens_vec3_add(block.pose.at, aside);
        return entry_of(self, &block, side_of(self, &block), NULL);
    }
    return NULL;
}

static const char *set_text(sampler *self, bool of_road) {
    enum { INNER_CORNER = CORNER + 1 };
    static const char *const keys[] = {"tiles", "edges", "corners", "innerCorners"};
    ens_job *job = &self->job;
    const char *lists[ENS_COUNT(keys)] = {0};
    bool has_wall = false;
    for (size_t i = 0; i < self->samples.count; i++)
        has_wall |= self->samples.items[i].part == EDGE && !is_door(self->samples.items[i].mesh);
    for (size_t i = 0; i < self->samples.count; i++) {
        const sample *piece = &self->samples.items[i];
        if (!speaks_for_mesh(self, piece, of_road)) continue;
        const char *fit = piece->part != FLOOR ? side_of(self, piece)
                          : of_road            ? connections(self, piece)
                                               : "*";
        const char *weight = NULL;
        if (piece->part == FLOOR && i > 0 && !of_road) weight = RARE_WEIGHT;
        if (piece->part == EDGE && has_wall && is_door(piece->mesh)) weight = "0";
        append(job, &lists[piece->part], entry_of(self, piece, fit, weight));

        /* A post on the very corner suits an inner one as well. */
        if (piece->part == CORNER && is_near(self, fabs(piece->middle.x), self->cell / 2) &&
            is_near(self, fabs(piece->middle.z), self->cell / 2))
            append(job, &lists[INNER_CORNER], entry_of(self, piece, fit, NULL));
    }
    if (!lists[CORNER]) lists[CORNER] = block_for_corner(self);
    if (of_road) append(job, &lists[FLOOR], entry_of(self, &self->samples.items[0], "*", NULL));

    double grid = round(1e3 * self->cell / self->unit) / 1e3;
    const char *text = ens_job_text(job, "\"grid\": %s", ens_number(grid).text);
    for (size_t i = 0; i < ENS_COUNT(keys); i++) {
        if (lists[i]) text = ens_job_text(job, "%s, \"%s\": [%s]", text, keys[i], lists[i]);
    }
    return ens_job_text(job, "{ %s }", text);
}

static const char *fresh_name(sampler *self, const char *wanted) {
    const ens_json *sets = ens_kit_tile_sets(&self->job, self->kit);
    const char *name = wanted;
    for (int number = 2; ens_json_get(sets, name) && !self->job.arena.failed; number++)
        name = ens_job_text(&self->job, "%s-%d", wanted, number);
    return name;
}

static void write_set(sampler *self, const char *name, const char *json) {
    ens_job *job = &self->job;
    if (self->kit->entry) {
        const ens_json *declared =
            ens_json_get(ens_item_json(job->workspace, ENS_DOCUMENT_ITEM), "libraries");
        const char *sets =
            ens_job_text(job, "/libraries/%td/tilesets", self->kit->entry - declared->items);
        ens_change_set(job->change, ENS_DOCUMENT_ITEM, ens_job_pointer(job, sets, name), json);
        return;
    }
    /* It is the project's or the host's, so the document must declare it first. */
    const char *text = ens_job_text(job, "{ \"tilesets\": { \"%s\": %s } }", name, json);
    const ens_json_doc *entry = ens_job_parse(job, text, strlen(text), NULL);
    self->kit->entry = entry ? &entry->root : NULL;
    for (size_t i = 0; i < self->home.kits.count; i++) {
        const ens_kit_use *kit = &self->home.kits.items[i];
        bool is_shared =
            self->home.declares_none && ens_json_get(job->project->libraries, kit->name);
        if (kit == self->kit || is_shared)
            ens_change_insert(job->change, ENS_DOCUMENT_ITEM, "/libraries/-",
                              ens_kit_entry(job, &self->home, kit));
    }
}

static bool read_samples(sampler *self) {
    ens_item_list selection = ens_selection(self->job.workspace);
    if (selection.count == 0 || selection.count > MOST_SAMPLES) {
        return ens_job_refuse(&self->job, "Select a floor, with a wall at one side and a corner, "
                                          "or a few tiles that are laid as a road.");
    }
    for (size_t i = 0; i < selection.count; i++) {
        if (!take_sample(self, selection.items[i])) return false;
    }
    put_floor_first(self);
    if (!measure(self)) return ens_job_refuse(&self->job, "None of these is fit for a floor.");
    for (size_t i = 0; i < self->samples.count; i++) {
        if (!classify(self, &self->samples.items[i])) return false;
    }
    return true;
}

bool ens_make_tile_set(ens_workspace *workspace, ens_buffer *name) {
    sampler self = {0};
    if (!ens_job_begin(&self.job, workspace, "Make tile set")) return false;
    self.home = ens_own_home(&self.job);
    if (read_samples(&self)) {
        bool of_road = is_road(&self), has_walls = false;
        for (size_t i = 0; i < self.samples.count; i++)
            has_walls |= self.samples.items[i].part != FLOOR;
        const char *key = fresh_name(&self, of_road ? "road" : has_walls ? "room" : "floor");
        ens_buffer_format(name, "%s/%s", self.kit->name, key);
        write_set(&self, key, set_text(&self, of_road));
    }
    return ens_job_commit(&self.job);
}
