#include "editor/thumbnails.h"

#include "base/files.h"
#include "base/text.h"
#include "format/level.h"
#include "format/splice.h"

enum { SIDE = 72, MOST_KEPT = 2048, MOST_A_FRAME = 3, LENS = 24 };

/* All are lit alike. A fog with no density only colours the background. */
static const ens_environment studio = {
    .fog = {.present = true, .color = {0.014, 0.016, 0.02}, .mode = ENS_FOG_EXP}};

typedef struct thumbnail {
    ens_thing thing;
    ens_texture texture;
    bool is_drawn;     /* or has failed to be */
    uint64_t version;  /* of its file then */
    uint64_t revision; /* of the libraries, when that was last compared */
} thumbnail;

struct ens_thumbnails {
    ens_arena arena;
    ens_workspace *workspace;
    const ens_services *services;
    ens_renderer *owner;
    ENS_ARRAY(thumbnail) kept;
    ens_map by_key;
    ens_buffer key;
    uint32_t wanted[MOST_A_FRAME];
    size_t wanted_count;

    ens_renderer *renderer; /* its own, so that the level's draws stay out of the pictures */
    ens_level *sample;      /* the last one, which lends the next its open models */
};

ens_thumbnails *ens_thumbnails_make(ens_workspace *workspace, const ens_services *services,
                                    ens_renderer *owner) {
    ens_allocator alloc = ens_workspace_env(workspace)->alloc;
    ens_thumbnails *thumbnails = ens_alloc(&alloc, 1, sizeof *thumbnails);
    if (!thumbnails) return NULL;
    *thumbnails = (ens_thumbnails){.arena.alloc = alloc,
                                   .workspace = workspace,
                                   .services = services,
                                   .owner = owner,
                                   .by_key.alloc = alloc,
                                   .key.alloc = alloc};
    return thumbnails;
}

static void forget_all(ens_thumbnails *thumbnails) {
    for (size_t i = 0; i < thumbnails->kept.count; i++) {
        ens_texture_free(thumbnails->owner, thumbnails->kept.items[i].texture);
    }
    ens_array_free(&thumbnails->arena.alloc, &thumbnails->kept);
    ens_map_free(&thumbnails->by_key);
    ens_arena_free(&thumbnails->arena);
    thumbnails->wanted_count = 0;
}

void ens_thumbnails_free(ens_thumbnails *thumbnails) {
    if (!thumbnails) return;
    ens_allocator alloc = thumbnails->arena.alloc;
    forget_all(thumbnails);
    ens_buffer_free(&thumbnails->key);
    ens_unload(thumbnails->sample);
    ens_renderer_free(thumbnails->renderer);
    ens_free(&alloc, thumbnails);
}

static uint32_t find_or_add(ens_thumbnails *thumbnails, const ens_thing *thing) {
    ens_buffer *key = &thumbnails->key;
    ens_buffer_truncate(key, 0);
    ens_buffer_format(key, "%s\n%s\n%s", thing->library, thing->name,
                      thing->path ? thing->path : "");
    uint32_t index = ens_map_get(&thumbnails->by_key, ens_buffer_text(key));
    if (index != ENS_NONE || key->failed) return index;

    ens_arena *arena = &thumbnails->arena;
    thumbnail added = {.thing = {thing->kind, ens_arena_string(arena, thing->library),
                                 ens_arena_string(arena, thing->family),
                                 ens_arena_string(arena, thing->name),
                                 ens_arena_string(arena, thing->path)}};
    const char *own_key = ens_arena_string(arena, ens_buffer_text(key));
    index = (uint32_t)thumbnails->kept.count;
    bool is_added = !arena->failed && ens_array_push(&arena->alloc, &thumbnails->kept, added) &&
                    ens_map_put(&thumbnails->by_key, own_key, index);
    return is_added ? index : ENS_NONE;
}

static void want(ens_thumbnails *thumbnails, uint32_t index) {
    for (size_t i = 0; i < thumbnails->wanted_count; i++) {
        if (thumbnails->wanted[i] == index) return;
    }
    if (thumbnails->wanted_count < MOST_A_FRAME) {
        thumbnails->wanted[thumbnails->wanted_count++] = index;
    }
}

static uint64_t version_of(ens_thumbnails *thumbnails, const char *path) {
    ens_file_info info = {0};
    if (path) ens_file_stat(ens_workspace_env(thumbnails->workspace), path, &info);
    return info.version;
}

bool ens_thumbnail_of(ens_thumbnails *thumbnails, const ens_thing *thing, ens_texture *texture) {
    bool has_look = thing->kind == ENS_THING_MESH || thing->kind == ENS_THING_ENSEMBLE ||
                    thing->kind == ENS_THING_TILE_SET;
    uint32_t index = thumbnails && has_look ? find_or_add(thumbnails, thing) : ENS_NONE;
    if (index == ENS_NONE) return false;
    thumbnail *kept = &thumbnails->kept.items[index];
    uint64_t revision = ens_workspace_revisions(thumbnails->workspace).libraries;
    if (kept->revision != revision) {
        uint64_t version = version_of(thumbnails, thing->path);
        kept->is_drawn &= version == kept->version;
        kept->version = version;
        kept->revision = revision;
    }
    if (!kept->is_drawn) want(thumbnails, index);
    *texture = kept->texture;
    return kept->texture.generation != 0;
}

bool ens_wants_thumbnails(const ens_thumbnails *thumbnails) {
    return thumbnails && thumbnails->wanted_count > 0;
}

static bool load_sample(ens_thumbnails *thumbnails, const ens_thing *thing) {
    ens_buffer text = {.alloc = thumbnails->arena.alloc};
    ens_load_desc desc;
    bool is_loaded = ens_thing_sample(thumbnails->workspace, thing, &text, &desc);
    ens_level *last = thumbnails->sample;
    if (is_loaded && last && ens_same(last->desc.path, desc.path)) {
        ens_splice whole = {0, ens_level_text_size(last), text.bytes, text.size};
        is_loaded = ens_level_splice(last, &whole, 1, NULL);
    } else if (is_loaded) {
        desc.text = text.bytes;
        desc.text_size = text.size;
        ens_unload(last);
        thumbnails->sample = ens_load(&desc, NULL);
    }
    ens_buffer_free(&text);
    return is_loaded && thumbnails->sample;
}

static ens_pixels photograph(ens_thumbnails *thumbnails, int side) {
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = thumbnails->arena.alloc});
    ens_build_desc build = {.host = ens_world_host(world)};
    ens_scene *scene = world ? ens_build(thumbnails->sample, &build, NULL) : NULL;
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    ens_pixels pixels = {0};
    if (scene && ens_feed_next(feed, &update, NULL) && update.envelope.draw_count > 0) {
        update.envelope.environment = &studio;
        if (ens_renderer_install(thumbnails->renderer, &update.catalog, &update.envelope, NULL)) {
            ens_camera camera = {.eye = {1, 0.8, 1.3}, .fov = LENS};
            ens_frame frame = {side, side, ens_renderer_fit(thumbnails->renderer, camera, 1),
                               .no_shadows = true};
            pixels = ens_render_pixels(thumbnails->renderer, &frame, NULL);
        }
    }
    ens_feed_free(feed);
    ens_dispose(scene);
    ens_world_free(world);
    return pixels;
}

static void draw(ens_thumbnails *thumbnails, thumbnail *kept, int side) {
    kept->is_drawn = true;
    if (!load_sample(thumbnails, &kept->thing)) return;
    ens_pixels pixels = photograph(thumbnails, side);
    if (!pixels.rgba) return;
    ens_texture_free(thumbnails->owner, kept->texture);
    kept->texture = ens_texture_make(thumbnails->owner, side, side, NULL);
    ens_texture_write(thumbnails->owner, kept->texture, 0, 0, &pixels);
    ens_pixels_free(&pixels);
}

bool ens_draw_thumbnails(ens_thumbnails *thumbnails, float scale) {
    if (!thumbnails) return false;
    if (thumbnails->kept.count > MOST_KEPT) {
        forget_all(thumbnails);
        return true;
    }
    size_t count = thumbnails->wanted_count;
    if (count > 0 && !thumbnails->renderer) {
        const ens_services *services = thumbnails->services;
        ens_renderer_desc desc = {services->get_proc, services->user,
                                  .alloc = thumbnails->arena.alloc};
        thumbnails->renderer = ens_renderer_make(&desc, NULL);
    }
    for (size_t i = 0; i < count; i++) {
        draw(thumbnails, &thumbnails->kept.items[thumbnails->wanted[i]], (int)(SIDE * scale));
    }
    if (count == 0) {
        ens_unload(thumbnails->sample);
        thumbnails->sample = NULL;
    }
    thumbnails->wanted_count = 0;
    return count > 0;
}
