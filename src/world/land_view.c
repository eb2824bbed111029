#include "world/land_view.h"

#include "base/math.h"

#include <string.h>

/* A piece that moves within its cell changes nothing. The land is fine for a cell around it. */
#define SITE_SIZE 4.0

/* With no camera and no piece, the land is seen from this many of its finest chunks above it. */
#define CHUNKS_OVERHEAD 4.0

typedef ENS_ARRAY(ens_interest) interest_list;

static ens_site site_of(const ens_land_view *view, uint32_t slot) {
    const ens_mat4 *matrix = ens_matrix_in(view->world, slot, view->place);
    if (!matrix || !ens_hosted_at(view->world, slot).asset) return (ens_site){0};
    ens_vec3 at = ens_mat4_column(matrix, 3);
    return (ens_site){(int32_t)floor(at.x / SITE_SIZE), (int32_t)floor(at.z / SITE_SIZE), true};
}

static bool follow_sites(ens_land_view *view) {
    const ens_store *store = &view->world->store;
    if (!ens_array_reserve(&store->alloc, &view->sites, store->slots.count)) return false;
    while (view->sites.count < store->slots.count) {
        view->sites.items[view->sites.count++] = (ens_site){0};
    }
    for (uint32_t slot = 0; (slot = ens_store_next_change(store, view->cursor, slot));) {
        ens_site was = view->sites.items[slot], now = site_of(view, slot);
        if (was.present != now.present || was.column != now.column || was.row != now.row) {
            view->is_current = false;
        }
        view->sites.items[slot] = now;
    }
    view->cursor = store->revision;
    return true;
}

static bool add_sites(const ens_land_view *view, double size, interest_list *interests) {
    for (size_t i = 0; i < view->sites.count; i++) {
        ens_site site = view->sites.items[i];
        if (!site.present) continue;
        double x = site.column * SITE_SIZE, z = site.row * SITE_SIZE;
        ens_area cell = {x, z, x + SITE_SIZE, z + SITE_SIZE};
        ens_interest interest = {ens_area_widened(cell, SITE_SIZE), .size = size};
        if (!ens_array_push(&view->world->alloc, interests, interest)) return false;
    }
    return true;
}

static bool add_provinces(const ens_land_view *view, interest_list *interests) {
    const ens_world *world = view->world;
    for (size_t i = 0; i < world->carvers.count; i++) {
        const ens_provinces *provinces = ens_provinces_in(world, i, view->place);
        size_t count = provinces ? ens_province_count(provinces) : 0;
        for (size_t j = 0; j < count; j++) {
            ens_area area = ens_area_under(ens_province_bounds(provinces, j));
            double across = sqrt((area.max_x - area.min_x) * (area.max_z - area.min_z));
            ens_interest interest = {area, across / ENS_CHUNKS_A_PROVINCE, .comes_first = true};
            if (across > 0 && !ens_array_push(&world->alloc, interests, interest)) return false;
        }
    }
    return true;
}

/* Above the middle of the interests, about as high as a camera that framed them all. */
static ens_vec3 eye_over(const ens_quadtree_desc *desc, ens_vec3 fallback) {
    ens_bounds all = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < desc->interest_count; i++) {
        ens_area area = desc->interests[i].area;
        ens_bounds_add(&all, (ens_vec3){area.min_x, 0, area.min_z});
        ens_bounds_add(&all, (ens_vec3){area.max_x, 0, area.max_z});
    }
    if (ens_bounds_is_empty(all)) {
        return (ens_vec3){fallback.x, CHUNKS_OVERHEAD * desc->finest, fallback.z};
    }
    ens_vec3 eye = ens_vec3_scale(ens_vec3_add(all.min, all.max), 0.5);
    eye.y = ens_vec3_length(ens_vec3_sub(all.max, all.min)) / 2;
    return eye;
}

static void aim(ens_quadtree_desc *desc, const ens_land *land, const ens_viewpoint *focus,
                double reach) {
    if (focus->present) {
        desc->eye = focus->eye;
        desc->eye.y = fabs(focus->eye.y - ens_land_height(land, focus->eye.x, focus->eye.z));
        ens_vec3 ahead = ens_vec3_normalize(ens_vec3_sub(focus->target, focus->eye));
        /* One who looks steeply down sees to every side. */
        if (ahead.y > -0.7) desc->facing = ens_vec3_normalize((ens_vec3){ahead.x, 0, ahead.z});
    } else {
        desc->eye = eye_over(desc, land->reliefs[0].origin);
    }
    ens_area below = {desc->eye.x, desc->eye.z, desc->eye.x, desc->eye.z};
    desc->region = ens_area_widened(below, fmax(reach, 6 * desc->eye.y));
}

static bool plan(const ens_land_view *view, const ens_land *land, const ens_viewpoint *focus,
                 ens_quadtree *tree) {
    ens_quadtree_desc desc = {.region = land->extent, .finest = INFINITY};
    double reach = 0;
    for (size_t i = 0; i < land->relief_count; i++) {
        const ens_relief *relief = &land->reliefs[i].scenery->relief;
        desc.finest = fmin(desc.finest, relief->spacing * ENS_CHUNK_CELLS);
        reach = fmax(reach, relief->reach);
    }
    /* A ground is flat but for its provinces, so neither pieces nor the eye need more of it. */
    bool is_hilly = land->relief_count > 0;
    interest_list interests = {0};
    bool listed =
        add_provinces(view, &interests) && (!is_hilly || add_sites(view, desc.finest, &interests));
    if (listed) {
        desc.interests = interests.items;
        desc.interest_count = interests.count;
        if (is_hilly) aim(&desc, land, focus, reach);
        ens_quadtree_plan(tree, &desc);
    }
    ens_array_free(&view->world->alloc, &interests);
    return listed;
}

static ens_shown_chunk *find(const ens_shown_chunks *chunks, const ens_square *square) {
    for (size_t i = 0; i < chunks->count; i++) {
        const ens_square *other = &chunks->items[i].square;
        if (other->x == square->x && other->z == square->z && other->size == square->size) {
            return &chunks->items[i];
        }
    }
    return NULL;
}

static bool looks_the_same(const ens_chunk *a, const ens_chunk *b) {
    return strcmp(a->key, b->key) == 0 && ens_vec3_equal(a->at, b->at) &&
           a->finish->surface.pattern == b->finish->surface.pattern;
}

/* The chunk that is shown there now if it is still right, or else a new one, which has no draw id
 * yet. It has no `chunk` if memory runs out. */
static ens_shown_chunk chunk_for(const ens_land_view *view, const ens_land *land,
                                 const ens_square *square, ens_land_finish *finish) {
    const uint64_t versions[] = {
        ens_land_version(land),
        ens_carving_version(view->world, view->place, ens_chunk_sources(square))};
    uint64_t version = ens_hash(versions, sizeof versions, 0);
    version = ens_hash(square->around, sizeof square->around, version);
    const ens_shown_chunk *old = find(&view->chunks, square);
    if (old && old->version == version) return *old;

    ens_chunk *chunk = ens_chunk_make(land, square, finish);
    if (chunk && old && looks_the_same(chunk, old->chunk)) {
        ens_chunk_free(&view->world->alloc, chunk);
        return (ens_shown_chunk){*square, version, old->draw_id, old->chunk, old->is_new};
    }
    return (ens_shown_chunk){*square, version, 0, chunk, .is_new = true};
}

/* `next` has room for every square. */
static bool make_chunks(const ens_land_view *view, const ens_land *land, const ens_quadtree *tree,
                        ens_shown_chunks *next) {
    const ens_allocator *alloc = &view->world->alloc;
    ens_land_finish *finish = ens_land_finish_make(land);
    bool whole = finish != NULL;
    for (size_t i = 0; whole && i < tree->square_count; i++) {
        ens_shown_chunk shown = chunk_for(view, land, &tree->squares[i], finish);
        whole = shown.chunk != NULL;
        if (whole && shown.chunk->primitive.triangle_count > 0) {
            next->items[next->count++] = shown;
        } else {
            ens_chunk_free(alloc, shown.chunk);
        }
    }
    for (size_t i = 0; !whole && i < next->count; i++) {
        if (!next->items[i].draw_id) ens_chunk_free(alloc, next->items[i].chunk);
    }
    ens_land_finish_release(alloc, finish);
    return whole;
}

/* Swaps the two lists. `retiring` has room for every chunk. */
static void replace_chunks(ens_land_view *view, ens_shown_chunks *next) {
    for (size_t i = 0; i < view->chunks.count; i++) {
        const ens_shown_chunk *old = &view->chunks.items[i];
        const ens_shown_chunk *heir = find(next, &old->square);
        if (heir && heir->chunk == old->chunk) continue;
        view->retiring.items[view->retiring.count++] = *old;
        view->revision++;
    }
    for (size_t i = 0; i < next->count; i++) {
        if (next->items[i].draw_id) continue;
        /* The draws of entities have a slot in the upper half, and no slot is 0. */
        if (++view->last_draw_id == 0) view->last_draw_id = 1;
        next->items[i].draw_id = view->last_draw_id;
        view->revision++;
    }
    ens_shown_chunks old = view->chunks;
    view->chunks = *next;
    *next = old;
}

static bool remake(ens_land_view *view, const ens_land *land, const ens_viewpoint *focus) {
    const ens_allocator *alloc = &view->world->alloc;
    ens_shown_chunks next = {0};
    bool whole =
        ens_array_reserve(alloc, &view->retiring, view->retiring.count + view->chunks.count);
    if (whole && ens_land_exists(land)) {
        ens_quadtree *tree = ens_alloc(alloc, 1, sizeof *tree);
        whole = tree && plan(view, land, focus, tree) &&
                ens_array_reserve(alloc, &next, tree->square_count) &&
                make_chunks(view, land, tree, &next);
        ens_free(alloc, tree);
    }
    if (whole) replace_chunks(view, &next);
    ens_array_free(alloc, &next);
    return whole;
}

bool ens_land_view_update(ens_land_view *view, const ens_land *land, const ens_viewpoint *own) {
    if (land->relief_count > 0 && !follow_sites(view)) return false;
    const ens_viewpoint *focus = view->focus.present ? &view->focus : own;
    const uint64_t versions[] = {ens_land_version(land), view->world->carve_revision,
                                 focus->present};
    uint64_t version = ens_hash(versions, sizeof versions, 0);
    version = ens_hash(&focus->eye, sizeof focus->eye, version);
    version = ens_hash(&focus->target, sizeof focus->target, version);
    if (view->is_current && version == view->version) return true;
    view->version = version;
    view->is_current = remake(view, land, focus);
    return view->is_current;
}

static void free_chunks(const ens_land_view *view, ens_shown_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++) {
        ens_chunk_free(&view->world->alloc, chunks->items[i].chunk);
    }
    ens_array_free(&view->world->alloc, chunks);
}

void ens_land_view_settle(ens_land_view *view) {
    if (view->retiring.count > 0) view->revision++;
    free_chunks(view, &view->retiring);
    for (size_t i = 0; i < view->chunks.count; i++) view->chunks.items[i].is_new = false;
}

ens_draw ens_chunk_draw(const ens_shown_chunk *shown) {
    const ens_chunk *chunk = shown->chunk;
    return (ens_draw){
        .id = shown->draw_id,
        .geometry = chunk->key,
        .matrix = ens_mat4_from_pose(&(ens_pose){chunk->at, ENS_QUAT_IDENTITY, {1, 1, 1}}),
        .surface = chunk->finish->surface,
        .scenery = true,
    };
}

void ens_land_view_free(ens_land_view *view) {
    free_chunks(view, &view->chunks);
    free_chunks(view, &view->retiring);
    ens_array_free(&view->world->alloc, &view->sites);
}
