/* The `tiles` generator: a tile on each cell, and then each edge and corner that has its spot to
 * itself or wins it, from this piece's other borders and from those of the pieces that it joins. */
#include "base/math.h"
#include "format/expansion.h"
#include "vocab/scene/generators.h"
#include "vocab/scene/tiling.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define EVERYWHERE ((ens_rect){INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX})

/* Positions closer than one part in this of a cell are one spot. */
#define SPOTS_IN_A_CELL 1024

/* The farthest from its cell, in cells, that a joined piece's border is looked for. */
#define LONGEST_REACH 16

static bool emit_tile(const ens_tiling *tiling, ens_emitted piece, int64_t x, int64_t z,
                      const char *side) {
    char id[64];
    snprintf(id, sizeof id, "%" PRId64 "_%" PRId64 "%s%s", x, z, *side ? "_" : "", side);
    piece.id = id;
    return ens_emit(tiling->expansion, &piece);
}

/* ---- Tiles ---------------------------------------------------------------------------------- */

typedef struct laid_tile {
    int64_t x, z;
    const ens_tile *tile;
} laid_tile;

typedef struct paving {
    const ens_tiling *tiling;
    ENS_ARRAY(laid_tile) tiles;
    struct {
        ens_cell first;
        size_t count;
    } bare[ENS_MASK_COUNT]; /* the cells that no tile fits */
} paving;

static bool lay_tile(void *user, const ens_cell *cell) {
    paving *p = user;
    if (cell->is_hole) return true;
    const ens_tile_set *set = &p->tiling->set;
    uint64_t bits = ens_tiling_bits(p->tiling, cell, 0);
    const ens_tile *tile = ens_tile_choose(&set->fitting[cell->sides], bits);
    if (!tile) tile = ens_tile_choose(&set->anywhere, bits);
    if (!tile) {
        if (p->bare[cell->sides].count++ == 0) p->bare[cell->sides].first = *cell;
        return true;
    }
    return ens_array_push(&p->tiling->scratch, &p->tiles, (laid_tile){cell->x, cell->z, tile});
}

static void report_bare_cells(const paving *p) {
    static const int clockwise[4] = {0, 3, 2, 1};
    /* A set with no tiles at all, such as a fence, means its cells to be bare. */
    if (ens_json_count(ens_json_get(p->tiling->set.json, "tiles")) == 0) return;
    ens_expansion *expansion = p->tiling->expansion;
    for (int mask = 0; mask < ENS_MASK_COUNT; mask++) {
        if (p->bare[mask].count == 0) continue;
        char letters[5] = "";
        for (size_t i = 0, length = 0; i < 4; i++) {
            if (mask & (1 << clockwise[i])) letters[length++] = ens_side_names[clockwise[i]][0];
        }
        size_t others = p->bare[mask].count - 1;
        const char *message = ens_scratch_text(
            expansion, "no tile of \"%s\" connects \"%s\", so the cell %" PRId64 "_%" PRId64 "%s",
            ens_get_string(p->tiling->settings, "set", ""), letters, p->bare[mask].first.x,
            p->bare[mask].first.z,
            others ? ens_scratch_text(expansion, " and %zu more are bare", others) : " is bare");
        ens_expansion_report(expansion, "/area", ENS_WARNING, "no-tile-for-mask", message);
    }
}

/* ---- Borders that come to one spot ---------------------------------------------------------- */

typedef struct tile_claim {
    double spot[3];
    ens_border_kind kind;
    int precedence;     /* below 0 for a joined piece that goes before ours, 0 for ours */
    size_t order;       /* among equals */
    ens_border *border; /* NULL if it is a joined piece's */
} tile_claim;

typedef ENS_ARRAY(tile_claim) claim_list;

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_spots(const tile_claim *a, const tile_claim *b) {
    int order = 0;
    for (size_t i = 0; order == 0 && i < 3; i++) order = compare_numbers(a->spot[i], b->spot[i]);
    return order;
}

static int compare_claims(const void *first, const void *second) {
    const tile_claim *a = first;
    const tile_claim *b = second;
    int order = compare_spots(a, b);
    if (order != 0) return order;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->precedence != b->precedence) return a->precedence - b->precedence;
    return (a->order > b->order) - (a->order < b->order);
}

/* Joined pieces are expanded apart, so each must work out alone which of them makes a shared wall.
 * The one with fewer joins does, since it may not know of the other; the rest only breaks ties. */
static bool goes_before(const ens_json *peer, const ens_json *own) {
    const ens_json *a = ens_json_get(peer, "joins");
    const ens_json *b = ens_json_get(own, "joins");
    int order = compare_numbers((double)ens_json_count(a), (double)ens_json_count(b));
    for (size_t i = 0; order == 0 && i < ens_json_count(a); i++) {
        order = strcmp(ens_as_string(ens_json_at(b, i), ""), ens_as_string(ens_json_at(a, i), ""));
    }
    a = ens_json_at(ens_json_get(peer, "area"), 0);
    b = ens_json_at(ens_json_get(own, "area"), 0);
    for (size_t i = 0; order == 0 && i < 4; i++) {
        order = compare_numbers(ens_as_number(ens_json_at(a, i), 0),
                                ens_as_number(ens_json_at(b, i), 0));
    }
    return order < 0;
}

/* With no `at`, all of a cell's borders stand at its centre, and their models differ. */
static bool has_spot(const ens_border *border) {
    return border->tile->at.x != 0 || border->tile->at.z != 0;
}

/* `at` is in our frame, and `claim` lacks only its spot and its order. */
static bool add_claim(claim_list *claims, const ens_tiling *own, ens_vec3 at, tile_claim claim) {
    at = ens_vec3_scale(at, SPOTS_IN_A_CELL / own->grid);
    if (!isfinite(at.x + at.y + at.z)) return true;
    claim.spot[0] = floor(at.x + 0.5);
    claim.spot[1] = floor(at.y + 0.5);
    claim.spot[2] = floor(at.z + 0.5);
    claim.order = claims->count;
    return ens_array_push(&own->scratch, claims, claim);
}

static int64_t reach_of(const ens_tiling *tiling) {
    return (int64_t)ceil(fmin(tiling->set.reach, LONGEST_REACH));
}

/* A joined piece's borders, in the order of its walk. They are found once for all that join it. */
typedef struct joined_borders {
    int64_t reach;
    size_t count;
    struct joined_border {
        int64_t x, z;
        ens_vec3 at;
        ens_border_kind kind;
    } items[];
} joined_borders;

static const joined_borders *find_joined_borders(ens_tiling *peer) {
    ens_rects area = {0};
    bool is_walked = ens_tile_set_read(&peer->set, peer->expansion, false) &&
                     ens_tiling_rects(peer, "area", EVERYWHERE, &area) &&
                     ens_tiling_walk(peer, &area, NULL, NULL);
    size_t count = is_walked ? peer->borders.count : 0;
    joined_borders *found =
        ens_expansion_alloc_note(peer->expansion, sizeof *found + count * sizeof *found->items);
    if (!found) return NULL;
    found->reach = reach_of(peer);
    for (size_t i = 0; i < count; i++) {
        const ens_border *border = &peer->borders.items[i];
        if (!has_spot(border)) continue;
        found->items[found->count++] = (struct joined_border){
            border->x, border->z, ens_tiling_place_border(peer, border).at, border->kind};
    }
    return found;
}

static size_t first_border_from(const joined_borders *borders, int64_t x, int64_t z) {
    size_t low = 0;
    for (size_t high = borders->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct joined_border *border = &borders->items[middle];
        if (border->z < z || (border->z == z && border->x < x)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Only those that are near `bounds` can come to one of our spots. */
static bool add_joined_claims(claim_list *claims, const ens_tiling *own, ens_rect bounds,
                              const char *id) {
    ens_tiling peer;
    ens_mat4 map;
    if (!ens_tiling_start_peer(&peer, own->expansion, id) || !ens_tiling_map(own, &peer, &map))
        return true;
    const void **note = ens_expansion_peer_note(own->expansion, id);
    if (!*note) *note = find_joined_borders(&peer);
    const joined_borders *borders = *note;
    if (!borders) return false;

    ens_rect window = ens_rect_map(ens_rect_grow(bounds, reach_of(own)), &map);
    window = ens_rect_grow(window, borders->reach + 1);
    int precedence = goes_before(peer.settings, own->settings) ? -1 : 1;
    size_t i = first_border_from(borders, window.west, window.north);
    while (i < borders->count && borders->items[i].z < window.south) {
        const struct joined_border *border = &borders->items[i++];
        if (border->x < window.west || border->x >= window.east) {
            i = first_border_from(borders, window.west, border->z + (border->x >= window.west));
        } else if (!add_claim(claims, own, ens_mat4_point(&peer.frame, border->at),
                              (tile_claim){.kind = border->kind, .precedence = precedence})) {
            return false;
        }
    }
    return true;
}

/* Takes the mesh from each border that loses its spot. */
static bool settle_spots(ens_tiling *tiling, ens_rect bounds) {
    claim_list claims = {0};
    for (size_t i = 0; i < tiling->borders.count; i++) {
        ens_border *border = &tiling->borders.items[i];
        tile_claim claim = {.kind = border->kind, .border = border};
        if (has_spot(border) &&
            !add_claim(&claims, tiling, ens_tiling_place_border(tiling, border).at, claim))
            return false;
    }
    const ens_json *joins = claims.count ? ens_json_get(tiling->settings, "joins") : NULL;
    for (size_t i = 0; i < ens_json_count(joins); i++) {
        const char *id = ens_as_string(ens_json_at(joins, i), "");
        if (!add_joined_claims(&claims, tiling, bounds, id)) return false;
    }
    ens_sort(claims.items, claims.count, sizeof *claims.items, compare_claims);
    for (size_t i = 1; i < claims.count; i++) {
        const tile_claim *later = &claims.items[i];
        if (later->border && compare_spots(later - 1, later) == 0) later->border->mesh = NULL;
    }
    return true;
}

/* ---- The generator -------------------------------------------------------------------------- */

void ens_expand_tiles(ens_expansion *expansion, const ens_json *settings, void *user) {
    (void)user;
    ens_tiling tiling;
    ens_rects area = {0};
    paving p = {.tiling = &tiling};
    if (!ens_tiling_start(&tiling, expansion, settings) ||
        !ens_tile_set_read(&tiling.set, expansion, true) ||
        !ens_tiling_rects(&tiling, "area", EVERYWHERE, &area) ||
        !ens_tiling_walk(&tiling, &area, lay_tile, &p) ||
        !settle_spots(&tiling, ens_rects_bounds(&area))) {
        return;
    }
    size_t count = p.tiles.count;
    for (size_t i = 0; i < tiling.borders.count; i++) count += tiling.borders.items[i].mesh != NULL;
    if (!ens_expansion_has_room(expansion, count)) return;

    for (size_t i = 0; i < p.tiles.count; i++) {
        laid_tile laid = p.tiles.items[i];
        ens_emitted piece = ens_tiling_place(&tiling, laid.x, laid.z, laid.tile, laid.tile->turns);
        if (!emit_tile(&tiling, piece, laid.x, laid.z, "")) return;
    }
    report_bare_cells(&p);
    for (size_t i = 0; i < tiling.borders.count; i++) {
        const ens_border *border = &tiling.borders.items[i];
        if (!border->mesh) continue;
        bool is_corner = border->kind == ENS_BORDER_CORNER;
        const char *side = (is_corner ? ens_corner_names : ens_side_names)[border->side];
        ens_emitted piece = ens_tiling_place_border(&tiling, border);
        if (!emit_tile(&tiling, piece, border->x, border->z, side)) return;
    }
}

/* The largest rectangle: their sum would refuse a modest area that is painted over many times. The
 * walk counts the union exactly before it makes anything. */
double ens_count_tiles(const ens_json *settings, void *user) {
    (void)user;
    const ens_json *area = ens_json_get(settings, "area");
    double count = 0;
    for (size_t i = 0; i < ens_json_count(area); i++) {
        ens_rect rect = ens_rect_of(ens_json_at(area, i));
        count = fmax(count, (double)(rect.east - rect.west) * (double)(rect.south - rect.north));
    }
    return count;
}
