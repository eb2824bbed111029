#include "vocab/scene/tiling.h"

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "vocab/scene/chance.h"
#include "vocab/scene/generators.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_CELLS 2000000 /* as many as a level may have pieces */
#define FARTHEST_CELL 1e13

static const struct { int x, z; } steps[4] = {{0, -1}, {-1, 0}, {0, 1}, {1, 0}};

/* ---- Frames --------------------------------------------------------------------------------- */

static bool start(ens_tiling *tiling) {
    const ens_json *settings = tiling->settings;
    const char *name = ens_get_string(settings, "set", "");
    if (!ens_tile_set_find(&tiling->set, tiling->expansion, name, tiling->reports)) return false;
    tiling->scratch = ens_scratch(tiling->expansion);
    tiling->grid = ens_get_number(settings, "grid", tiling->set.grid * tiling->set.scale);
    tiling->seed = chance_seed(settings, 0);
    return true;
}

bool ens_tiling_start(ens_tiling *tiling, ens_expansion *expansion, const ens_json *settings) {
    *tiling = (ens_tiling){
        .expansion = expansion, .settings = settings, .reports = true, .frame = ENS_MAT4_IDENTITY};
    return start(tiling);
}

bool ens_tiling_start_peer(ens_tiling *peer, ens_expansion *expansion, const char *id) {
    *peer = (ens_tiling){.expansion = expansion};
    peer->settings = ens_expansion_peer(expansion, id, &peer->frame);
    return peer->settings && start(peer);
}

static ens_mat4 cells_to_frame(const ens_tiling *tiling) {
    double grid = tiling->grid;
    ens_mat4 scale = {{grid, 0, 0, 0, 0, grid, 0, 0, 0, 0, grid, 0, 0, 0, 0, 1}};
    return ens_mat4_mul_affine(&tiling->frame, &scale);
}

static bool is_along_x(ens_vec3 axis) {
    return fabs(axis.y) + fabs(axis.z) < 1e-6 * fabs(axis.x);
}

static bool is_along_z(ens_vec3 axis) {
    return fabs(axis.x) + fabs(axis.y) < 1e-6 * fabs(axis.z);
}

bool ens_tiling_map(const ens_tiling *from, const ens_tiling *to, ens_mat4 *map) {
    ens_mat4 source = cells_to_frame(from);
    ens_mat4 target = cells_to_frame(to);
    ens_mat4 inverse;
    if (!ens_mat4_invert_affine(&target, &inverse)) return false;
    *map = ens_mat4_mul_affine(&inverse, &source);
    ens_vec3 x = ens_mat4_column(map, 0);
    ens_vec3 z = ens_mat4_column(map, 2);
    return (is_along_x(x) && is_along_z(z)) || (is_along_z(x) && is_along_x(z));
}

/* A centre that lies on a boundary falls to the same side of it whatever the rounding. */
static int64_t first_cell_from(double boundary) {
    return (int64_t)ceil(ens_clamp(boundary - 1e-4, -FARTHEST_CELL, FARTHEST_CELL));
}

ens_rect ens_rect_map(ens_rect rect, const ens_mat4 *map) {
    ens_vec3 a =
        ens_mat4_point(map, (ens_vec3){(double)rect.west - 0.5, 0, (double)rect.north - 0.5});
    ens_vec3 b =
        ens_mat4_point(map, (ens_vec3){(double)rect.east - 0.5, 0, (double)rect.south - 0.5});
    return (ens_rect){first_cell_from(fmin(a.x, b.x)), first_cell_from(fmin(a.z, b.z)),
                      first_cell_from(fmax(a.x, b.x)), first_cell_from(fmax(a.z, b.z))};
}

/* ---- Rectangles ----------------------------------------------------------------------------- */

static bool add_rects(const ens_tiling *tiling, const char *key, const ens_mat4 *map,
                      ens_rect window, ens_rects *rects) {
    const ens_json *list = ens_json_get(tiling->settings, key);
    for (size_t i = 0; i < ens_json_count(list); i++) {
        ens_rect rect = ens_rect_of(ens_json_at(list, i));
        rect = ens_rect_overlap(map ? ens_rect_map(rect, map) : rect, window);
        if (ens_rect_is_empty(rect)) continue;
        if (!ens_array_push(&tiling->scratch, rects, rect)) return false;
    }
    return true;
}

bool ens_tiling_rects(const ens_tiling *tiling, const char *key, ens_rect window,
                      ens_rects *rects) {
    return add_rects(tiling, key, NULL, window, rects);
}

static void report_join(const ens_tiling *tiling, size_t index, ens_severity severity,
                        const char *code, const char *id, const char *fault) {
    if (!tiling->reports) return;
    ens_expansion *expansion = tiling->expansion;
    ens_expansion_report(expansion, ens_scratch_text(expansion, "/joins/%zu", index), severity,
                         code, ens_scratch_text(expansion, "cannot join \"%s\": %s", id, fault));
}

static bool add_joined_rects(const ens_tiling *tiling, ens_rect window, ens_rects *rects) {
    const ens_json *joins = ens_json_get(tiling->settings, "joins");
    for (size_t i = 0; i < ens_json_count(joins); i++) {
        const char *id = ens_as_string(ens_json_at(joins, i), "");
        ens_tiling peer;
        ens_mat4 map;
        if (!ens_tiling_start_peer(&peer, tiling->expansion, id)) {
            if (peer.settings) continue; /* the fault is in its set, and it says so */
            report_join(tiling, i, ENS_ERROR, "unknown-ref", id,
                        "this document has no such piece with valid `tiles`");
        } else if (!ens_tiling_map(&peer, tiling, &map)) {
            report_join(tiling, i, ENS_WARNING, "bad-feature-value", id,
                        "its grid is not square with this one");
        } else if (!add_rects(&peer, "area", &map, window, rects)) {
            return false;
        }
    }
    return true;
}

/* ---- Sides ---------------------------------------------------------------------------------- */

typedef struct named_side {
    int64_t x, z;
    int side;
    const ens_json *value;
    bool is_used;
} named_side;

typedef struct walk {
    ens_tiling *tiling;
    ens_sweep cells, holes;
    ens_sweep rows[3]; /* of all that counts as a neighbour: to the north, level, to the south */
    ENS_ARRAY(named_side) named; /* in the order of the walk */
    size_t next_named;
} walk;

static const char *read_coordinate(const char *text, int64_t *coordinate) {
    double value;
    text = ens_read_number(text, &value);
    if (!text || *text != '_' || !(fabs(value) < FARTHEST_CELL)) return NULL;
    *coordinate = (int64_t)value;
    return text + 1;
}

/* Only the id's own spelling is taken, so that no two keys name one side. */
static bool read_side(const char *key, named_side *named) {
    const char *rest = read_coordinate(key, &named->x);
    rest = rest ? read_coordinate(rest, &named->z) : NULL;
    if (!rest) return false;
    while (named->side < 3 && !ens_same(rest, ens_side_names[named->side])) named->side++;
    char id[64];
    snprintf(id, sizeof id, "%" PRId64 "_%" PRId64 "_%s", named->x, named->z,
             ens_side_names[named->side]);
    return ens_same(id, key);
}

static int compare_named(const void *a, const void *b) {
    const named_side *first = a;
    const named_side *second = b;
    if (first->z != second->z) return first->z < second->z ? -1 : 1;
    if (first->x != second->x) return first->x < second->x ? -1 : 1;
    return first->side - second->side;
}

static void report_side(const ens_tiling *tiling, const ens_json *value, ens_severity severity,
                        const char *fault) {
    if (!tiling->reports) return;
    ens_expansion *expansion = tiling->expansion;
    const char *key = ens_json_key(value);
    const char *field =
        strpbrk(key, "/~") ? "/sides" : ens_scratch_text(expansion, "/sides/%s", key);
    ens_expansion_report(expansion, field, severity, "bad-feature-value",
                         ens_scratch_text(expansion, "\"%s\" %s", key, fault));
}

static bool read_named_sides(walk *w) {
    const ens_json *sides = ens_json_get(w->tiling->settings, "sides");
    for (size_t i = 0; i < ens_json_count(sides); i++) {
        named_side named = {.value = ens_json_at(sides, i)};
        if (!read_side(ens_json_key(named.value), &named)) {
            report_side(w->tiling, named.value, ENS_ERROR,
                        "is no side: write a cell's x and z and then N, E, S or W, as in 3_-1_E");
        } else if (!ens_array_push(&w->tiling->scratch, &w->named, named)) {
            return false;
        }
    }
    ens_sort(w->named.items, w->named.count, sizeof *w->named.items, compare_named);
    return true;
}

/* What `sides` has for a side, or NULL. Sides must be asked for in the order of the walk. */
static const ens_json *take_named(walk *w, const ens_cell *cell, int side) {
    named_side wanted = {.x = cell->x, .z = cell->z, .side = side};
    for (; w->next_named < w->named.count; w->next_named++) {
        named_side *named = &w->named.items[w->next_named];
        int order = compare_named(named, &wanted);
        if (order > 0) break;
        if (order < 0) continue;
        named->is_used = true;
        return named->value;
    }
    return NULL;
}

/* ---- Borders -------------------------------------------------------------------------------- */

uint64_t ens_tiling_bits(const ens_tiling *tiling, const ens_cell *cell, int place) {
    uint64_t bits = chance_mix(chance_mix(0, tiling->seed), (uint64_t)cell->x);
    return chance_mix(chance_mix(bits, (uint64_t)cell->z), (uint64_t)place);
}

ens_emitted ens_tiling_place(const ens_tiling *tiling, int64_t x, int64_t z, const ens_tile *tile,
                             int turns) {
    ens_vec3 offset = ens_vec3_scale(tile->at, tiling->grid / tiling->set.grid);
    for (int i = 0; i < turns; i++) offset = (ens_vec3){offset.z, offset.y, -offset.x};
    ens_vec3 centre = {(double)x * tiling->grid, 0, (double)z * tiling->grid};
    double scale = tiling->grid / (tiling->set.grid * tiling->set.scale);
    return (ens_emitted){.mesh = tile->mesh,
                         .library = tiling->set.library,
                         .at = ens_vec3_add(centre, offset),
                         .rot = {tile->rot.x, tile->rot.y + 90 * turns, tile->rot.z},
                         .scale = {scale, scale, scale}};
}

ens_emitted ens_tiling_place_border(const ens_tiling *tiling, const ens_border *border) {
    int turns = (border->side - border->tile->side + 4) % 4;
    ens_emitted piece = ens_tiling_place(tiling, border->x, border->z, border->tile, turns);
    piece.mesh = border->mesh;
    return piece;
}

static bool add_side(ens_tiling *tiling, const ens_cell *cell, int side, const ens_json *named) {
    static const ens_tile centred = {0};
    if (!named && cell->sides & (1 << side)) return true;
    const ens_tile_list *edges = &tiling->set.edges;
    const ens_tile *tile = ens_tile_choose(edges, ens_tiling_bits(tiling, cell, 1 + side));
    if (!named && !tile) return true;

    ens_border border = {cell->x, cell->z, side, ENS_BORDER_EDGE, tile, tile ? tile->mesh : NULL};
    if (named) {
        border.kind = ENS_BORDER_NAMED;
        border.mesh = ens_as_bool(named, false) ? border.mesh : ens_as_string(named, NULL);
        if (!tile) border.tile = edges->count ? &edges->items[0] : &centred;
        const char *mesh = ens_as_string(named, NULL);
        uint32_t listed = mesh ? ens_map_get(&tiling->set.edge_by_mesh, mesh) : ENS_NONE;
        if (listed < edges->count) border.tile = &edges->items[listed];
    }
    return ens_array_push(&tiling->scratch, &tiling->borders, border);
}

static bool add_corner(ens_tiling *tiling, const ens_cell *cell, int corner) {
    int both_sides = 1 << corner | 1 << (corner + 1) % 4;
    bool has_diagonal = cell->corners & (1 << corner);
    bool is_outer = (cell->sides & both_sides) == 0;
    bool is_inner = (cell->sides & both_sides) == both_sides && !has_diagonal;
    if (!is_outer && !is_inner) return true;
    const ens_tile_list *list = is_outer ? &tiling->set.corners : &tiling->set.inner_corners;
    const ens_tile *tile = ens_tile_choose(list, ens_tiling_bits(tiling, cell, 5 + corner));
    if (!tile) return true;

    /* A block that fills the cell across the corner must not stand on that cell's floor. */
    bool is_across = fmin(fabs(tile->at.x), fabs(tile->at.z)) > 0.75 * tiling->set.grid;
    if (has_diagonal && is_across) return true;
    ens_border border = {cell->x, cell->z, corner, ENS_BORDER_CORNER, tile, tile->mesh};
    return ens_array_push(&tiling->scratch, &tiling->borders, border);
}

/* ---- The walk ------------------------------------------------------------------------------- */

static bool start_walk(walk *w, const ens_rects *area) {
    const ens_tiling *tiling = w->tiling;
    if (!ens_sweep_start(&w->cells, area, &tiling->scratch)) return false;
    double count = ens_sweep_count(&w->cells);
    if (count > MAX_CELLS) {
        const char *message = ens_scratch_text(
            tiling->expansion, "the area has %s cells, and a level may have %d pieces",
            ens_number(count).text, MAX_CELLS);
        if (tiling->reports) {
            ens_expansion_report(tiling->expansion, "/area", ENS_ERROR, "nested-too-large",
                                 message);
        }
        return false;
    }
    ens_rect window = ens_rect_grow(ens_rects_bounds(area), 1);
    ens_rects neighbours = {0};
    ens_rects holes = {0};
    bool is_ready = ens_tiling_rects(tiling, "area", window, &neighbours) &&
                    add_joined_rects(tiling, window, &neighbours) &&
                    ens_tiling_rects(tiling, "holes", window, &holes) &&
                    ens_sweep_start(&w->holes, &holes, &tiling->scratch);
    for (size_t i = 0; is_ready && i < ENS_COUNT(w->rows); i++) {
        is_ready = ens_sweep_start(&w->rows[i], &neighbours, &tiling->scratch);
    }
    return is_ready && read_named_sides(w);
}

static ens_cell cell_at(const walk *w, int64_t x, int64_t z) {
    ens_cell cell = {.x = x, .z = z, .is_hole = ens_sweep_has(&w->holes, x)};
    for (int side = 0; side < 4; side++) {
        int across_x = steps[side].x + steps[(side + 1) % 4].x;
        int across_z = steps[side].z + steps[(side + 1) % 4].z;
        if (ens_sweep_has(&w->rows[1 + steps[side].z], x + steps[side].x)) cell.sides |= 1 << side;
        if (ens_sweep_has(&w->rows[1 + across_z], x + across_x)) cell.corners |= 1 << side;
    }
    return cell;
}

static bool walk_row(walk *w, int64_t z, ens_cell_visitor *visit, void *user) {
    ens_sweep_to(&w->holes, z);
    for (int i = 0; i < 3; i++) ens_sweep_to(&w->rows[i], z + i - 1);
    for (int64_t x = ens_sweep_next_cell(&w->cells, INT64_MIN); x != ENS_NO_CELL;
         x = ens_sweep_next_cell(&w->cells, x + 1)) {
        ens_cell cell = cell_at(w, x, z);
        if (visit && !visit(user, &cell)) return false;
        for (int side = 0; side < 4; side++) {
            if (!add_side(w->tiling, &cell, side, take_named(w, &cell, side))) return false;
            if (!add_corner(w->tiling, &cell, side)) return false;
        }
    }
    return true;
}

bool ens_tiling_walk(ens_tiling *tiling, const ens_rects *area, ens_cell_visitor *visit,
                     void *user) {
    walk w = {.tiling = tiling};
    if (!start_walk(&w, area)) return false;
    for (int64_t z = ens_sweep_next_row(&w.cells, INT64_MIN); z != ENS_NO_CELL;
         z = ens_sweep_next_row(&w.cells, z + 1)) {
        if (!walk_row(&w, z, visit, user)) return false;
    }
    for (size_t i = 0; i < w.named.count; i++) {
        if (w.named.items[i].is_used) continue;
        report_side(tiling, w.named.items[i].value, ENS_WARNING,
                    "is the side of a cell that is not in the area");
    }
    return true;
}
