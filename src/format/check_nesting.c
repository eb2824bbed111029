/* Nesting: finding each document once, counting the tree, and entering it. */
#include "format/check.h"

#include "base/path.h"

#include <string.h>

enum { DEEPEST_NESTING = 32, LONGEST_PREFIX = 1024 };

/* What one name in one document leads to. */
struct ens_nested_file {
    ens_source *source; /* NULL if it cannot be used */
    const char *reason; /* why, if that is not yet a problem in the file itself */
};

/* A prefix is copied into every id below it, so a long one would multiply the memory. */
bool ens_can_be_prefix(ens_level_check *check, const ens_content_piece *piece) {
    if (strlen(piece->id) <= LONGEST_PREFIX) return true;
    ens_fault(&check->checker,
              (ens_json_fault){.code = "limit-exceeded", .value = piece->source, .below = "/id"},
              "this id begins others, and with its own prefix it is longer than 1,024 bytes");
    return false;
}

const char *ens_full_id(ens_level_check *check, ens_arena *arena, const char *id) {
    const char *prefix = check->checker.instance->prefix;
    if (!prefix[0]) return id;
    size_t prefix_length = strlen(prefix), size = strlen(id) + 1;
    char *full = ens_arena_alloc(arena, prefix_length + size, 1);
    if (!full) return NULL;
    memcpy(full, prefix, prefix_length + 1);
    memcpy(full + prefix_length, id, size);
    return full;
}

/* ---- Documents ---- */

static const char *real_path(ens_level_check *check, const char *path) {
    char real[ENS_MAX_PATH];
    bool is_resolved = ens_file_resolve(&check->content->shelf.env, path, real) == ENS_IO_OK;
    return ens_arena_string(&check->checker.scratch, is_resolved ? real : path);
}

ens_source *ens_add_source(ens_level_check *check, ens_json_doc *doc) {
    ens_allocator alloc = check->arena->alloc;
    ens_source *source = ENS_NEW(&check->checker.scratch, ens_source, 1);
    const char *path = real_path(check, doc->file);
    if (!source || !path) return NULL;
    *source = (ens_source){.doc = doc,
                           .scale = 1,
                           .nested_by_name.alloc = alloc,
                           .piece_by_id.alloc = alloc,
                           .library_by_name.alloc = alloc};
    uint32_t index = (uint32_t)check->sources.count;
    bool is_added = ens_array_push(&alloc, &check->sources, source) &&
                    ens_map_put(&check->source_by_path, path, index);
    return ens_allocated(&check->checker, is_added) ? source : NULL;
}

void ens_free_source(ens_level_check *check, ens_source *source) {
    for (size_t i = 0; source->entry_by_lower && i <= source->libraries.count; i++) {
        ens_map_free(&source->choice_by_name[i]);
        ens_map_free(&source->entry_by_lower[i]);
    }
    ens_array_free(&check->arena->alloc, &source->libraries);
    ens_map_free(&source->library_by_name);
    ens_map_free(&source->nested_by_name);
    ens_map_free(&source->piece_by_id);
}

static const char *locate_nested(ens_level_check *check, const char *name) {
    ens_arena *scratch = &check->checker.scratch;
    const char *folder = ens_path_folder(scratch, check->checker.instance->doc->file);
    if (!ens_ends_with_nocase(name, ".json")) name = ens_arena_format(scratch, "%s.json", name);
    if (!folder || !name) return NULL;
    return ens_listings_locate(&check->listings, &check->content->shelf.env, scratch, folder, name);
}

static ens_source *read_source(ens_level_check *check, const char *path) {
    const char *real = real_path(check, path);
    if (!real) return NULL;
    uint32_t known = ens_map_get(&check->source_by_path, real);
    if (known != ENS_NONE) return known < check->sources.count ? check->sources.items[known] : NULL;

    /* A file behind a link has its own folder, whichever way it is first reached. */
    const char *folder = ens_path_folder(&check->checker.scratch, path);
    folder = folder ? real_path(check, folder[0] ? folder : ".") : NULL;
    if (ens_path_is_absolute(real) &&
        !ens_same(folder, ens_path_folder(&check->checker.scratch, real)))
        path = real;
    ens_json_doc *doc = ens_content_load(check->content, path, check->checker.report);
    if (doc && doc->root.type != ENS_JSON_OBJECT) {
        ens_json_report(doc, check->checker.report, (ens_json_fault){.code = "not-an-object"},
                        "an ensemble must be an object, in { }, not %s",
                        ens_json_type_name(&doc->root));
    } else if (doc && ens_json_get(&doc->root, "encounter")) {
        ens_json_report(doc, check->checker.report,
                        (ens_json_fault){.code = "bad-field", .below = "/encounter"},
                        "an encounter cannot be nested or adapted; name its ensemble instead");
    } else if (doc) {
        return ens_add_source(check, doc);
    }
    /* An index past any source keeps a bad file from being read again. */
    ens_allocated(&check->checker, ens_map_put(&check->source_by_path, real, ENS_NONE - 1));
    return NULL;
}

static ens_nested_file open_nested(ens_level_check *check, const char *name) {
    if (ens_url_scheme_length(name) > 0) {
        return (ens_nested_file){.reason = "it must be a file, not an address"};
    }
    const char *path = locate_nested(check, name);
    if (!path) return (ens_nested_file){0};
    ens_stamp stamp = ens_shelf_look(&check->content->shelf, path);
    if (stamp.status == ENS_IO_OK && stamp.info.kind == ENS_FILE_REGULAR) {
        return (ens_nested_file){.source = read_source(check, path)};
    }
    ens_io status = stamp.status == ENS_IO_OK ? ENS_IO_NOT_REGULAR : stamp.status;
    return (ens_nested_file){
        .reason = ens_arena_format(&check->checker.scratch, "%s: %s", path, ens_io_reason(status))};
}

static void add_loop(ens_buffer *loop, const ens_instance *instance, const ens_source *start) {
    if (instance->source != start) add_loop(loop, instance->outer, start);
    /* A generator's instance has the same document as the one around it. */
    if (instance->source != start && instance->outer->source == instance->source) return;
    ens_buffer_format(loop, "%s -> ", instance->doc->file);
}

static bool closes_loop(ens_level_check *check, const ens_source *source, const ens_json *name) {
    const ens_instance *instance = check->checker.instance;
    while (instance && instance->source != source) instance = instance->outer;
    if (!instance) return false;
    ens_buffer loop = {.alloc = check->arena->alloc};
    add_loop(&loop, check->checker.instance, source);
    ens_fault(&check->checker, (ens_json_fault){.code = "nested-cycle", .value = name},
              "an ensemble cannot hold itself: %s%s", ens_buffer_text(&loop), source->doc->file);
    ens_allocated(&check->checker, !loop.failed);
    ens_buffer_free(&loop);
    return true;
}

ens_source *ens_find_nested(ens_level_check *check, const ens_json *name) {
    ens_checker *checker = &check->checker;
    ens_source *from = ens_current_source(check);
    uint32_t index = ens_map_get(&from->nested_by_name, name->string);
    if (index == ENS_NONE) {
        ens_nested_file opened = open_nested(check, name->string);
        index = (uint32_t)check->nested_files.count;
        bool is_kept = ens_array_push(&check->arena->alloc, &check->nested_files, opened) &&
                       ens_map_put(&from->nested_by_name, name->string, index);
        if (!ens_allocated(checker, is_kept)) return NULL;
    }
    ens_nested_file *file = &check->nested_files.items[index];
    /* While counting, an override may yet name another file. */
    if (file->reason && !check->is_counting) {
        ens_fault(checker, (ens_json_fault){.code = "nested-missing", .value = name},
                  "cannot read the ensemble \"%s\": %s", name->string, file->reason);
    }
    /* Cutting each loop where it is first closed leaves a tree that ends. */
    if (file->source && closes_loop(check, file->source, name)) file->source = NULL;
    if (!file->source || checker->instance->depth < DEEPEST_NESTING) return file->source;
    ens_fault(checker, (ens_json_fault){.code = "nested-too-deep", .value = name},
              "ensembles nest more than 32 deep here");
    return NULL;
}

/* ---- Counting ---- */

static bool fits_limits(ens_level_check *check, ens_tally tally, ens_json_fault place) {
    if (check->is_too_large) return false;
    if (tally.pieces <= ENS_MAX_PIECES && tally.others <= ENS_MAX_PIECES) return true;

    place.code = "nested-too-large";
    ens_fault(&check->checker, place, "with this, the level expands to more than 2,000,000 %s",
              tally.pieces > ENS_MAX_PIECES ? "pieces"
                                            : "instances, points, zones, paths and links");

    check->is_too_large = true;
    return false;
}

bool ens_has_room(ens_level_check *check, ens_tally more) {
    more.pieces += check->made.pieces;
    more.others += check->made.others;
    /* A value in no text is shown at whatever brought the current instance. */
    static const ens_json nowhere = {.start = ENS_NO_TEXT};
    return fits_limits(check, more,
                       (ens_json_fault){.value = check->checker.instance->outer ? &nowhere : NULL});
}

static double count_markers_of(const ens_json *owner) {
    static const char *const lists[] = {"points", "zones", "paths", "links"};
    size_t count = 0;
    for (size_t i = 0; i < ENS_COUNT(lists); i++)
        count += ens_json_count(ens_json_get(owner, lists[i]));
    return (double)count;
}

static void count_source(ens_level_check *check);

static ens_tally count_piece(ens_level_check *check, const ens_json *piece) {
    const ens_instance *outer = check->checker.instance;
    const ens_json *name = ens_json_get(piece, "ensemble");
    double generated = ens_count_generated(check, piece);
    bool nests = ens_json_is(name, ENS_JSON_STRING) && !ens_json_get(piece, "mesh");
    bool stays = (!nests && generated == 0) || ens_get_bool(piece, "group", false);
    ens_tally tally = {generated + stays, count_markers_of(piece) + !stays};
    ens_source *child = nests ? ens_find_nested(check, name) : NULL;
    if (!child) return tally;
    ens_instance inner = {outer, piece, child->doc, child, "", .depth = outer->depth + 1};
    check->checker.instance = &inner;
    count_source(check);
    check->checker.instance = outer;
    return (ens_tally){tally.pieces + child->tally.pieces, tally.others + child->tally.others};
}

static void count_source(ens_level_check *check) {
    ens_source *source = ens_current_source(check);
    if (source->is_counted) return;
    const ens_json *root = &source->doc->root, *pieces = ens_json_get(root, "pieces");
    ens_tally tally = {0, count_markers_of(root)};
    for (size_t i = 0; ens_json_is(pieces, ENS_JSON_ARRAY) && i < pieces->count; i++) {
        ens_tally more = count_piece(check, &pieces->items[i]);
        tally = (ens_tally){tally.pieces + more.pieces, tally.others + more.others};
        if (!fits_limits(check, tally, (ens_json_fault){.value = &pieces->items[i]})) return;
    }
    source->tally = tally;
    source->is_counted = true;
}

/* Counts it all before any is made. False, after "nested-too-large", if it is too much. */
static bool count_tree(ens_level_check *check) {
    if (check->top->is_counted) return true;
    /* The first piece that expands is always one of the top document's. */
    check->checker.is_repeating = true;
    check->is_counting = true;
    count_source(check);
    check->is_counting = false;
    ens_tally tally = check->top->tally;
    return !ens_check_has_stopped(check) &&
           ens_reserve_pieces(check, (size_t)(tally.pieces + tally.others));
}

/* ---- Expanding ---- */

/* The frame that the piece stands for, with nothing in it yet. */
static ens_instance *begin_instance(ens_level_check *check, const ens_nester *nester) {
    const ens_instance *outer = check->checker.instance;
    const ens_content_piece *piece = &check->content->pieces[nester->index];
    ens_instance *inner = ens_arena_copy(check->arena, outer, 1, sizeof *outer);
    size_t length = strlen(piece->id);
    char *prefix = ens_arena_text(check->arena, piece->id, length + 1);
    if (!inner || !prefix) return NULL;
    prefix[length] = '/';
    inner->outer = outer;
    inner->place = piece->source;
    inner->prefix = prefix;
    inner->nester = nester->index;
    inner->scale = 1;
    inner->is_disabled |= nester->is_disabled;
    inner->is_grounded = nester->is_grounded && !nester->is_group;
    if (nester->is_group) {
        inner->parent = piece->id;
        inner->frame = NULL;
        return inner;
    }
    if (nester->parent) inner->parent = ens_full_id(check, check->arena, nester->parent);
    ens_nest_frame frame = ens_frame_enter(nester->parent ? NULL : outer->frame, &nester->pose, 1);
    inner->frame = ens_arena_copy(check->arena, &frame, 1, sizeof frame);
    return inner->frame ? inner : NULL;
}

static bool lacks_a_kit(const ens_level_check *check) {
    const ens_source *source = ens_current_source(check);
    for (size_t i = 0; i < source->libraries.count; i++) {
        if (check->content->libraries.items[source->libraries.items[i]].state != ENS_LIBRARY_LISTED)
            return true;
    }
    return false;
}

static bool enter_nested(ens_level_check *check, const ens_nester *nester,
                         const ens_instance *base) {
    ens_source *source = ens_find_nested(check, nester->ensemble);
    ens_instance *inner = source ? ens_arena_copy(check->arena, base, 1, sizeof *base) : NULL;
    if (!inner) return false;
    inner->doc = source->doc;
    inner->source = source;
    inner->depth++;
    check->checker.instance = inner;
    ens_check_source(check);
    inner->scale = source->scale;
    if (source->scale != 1) {
        ens_nest_frame frame =
            ens_frame_enter(base->frame, &(ens_euler_pose){.scale = {1, 1, 1}}, source->scale);
        inner->frame = ens_arena_copy(check->arena, &frame, 1, sizeof frame);
    }
    ens_check_instance(check);
    check->checker.instance = base->outer;
    return true;
}

void ens_expand_piece(ens_level_check *check, const ens_nester *nester) {
    const ens_instance *outer = check->checker.instance;
    const ens_json *source = check->content->pieces[nester->index].source;
    if (!ens_can_be_prefix(check, &check->content->pieces[nester->index])) return;
    ens_instance *inner = count_tree(check) ? begin_instance(check, nester) : NULL;
    if (!inner) return;
    if (!nester->is_group) {
        /* Its own points and zones outlive it. */
        check->checker.instance = inner;
        ens_check_markers(check, ENS_POINTS, ens_json_get(source, "points"), ENS_NONE);
        ens_check_markers(check, ENS_ZONES, ens_json_get(source, "zones"), ENS_NONE);
        check->checker.instance = outer;
    }
    size_t first = ens_open_overrides(check, nester->overrides, inner->prefix);
    size_t count_before = check->content->piece_count;
    bool is_unread = nester->ensemble ? !enter_nested(check, nester, inner) : lacks_a_kit(check);
    ens_run_generators(check, inner);
    /* What could not be read has its problem, so whatever names its pieces is not at fault. */
    bool is_unknown = is_unread && check->content->piece_count == count_before;
    check->content->pieces[nester->index].hides_unknown_pieces = is_unknown;
    ens_close_overrides(check, is_unknown ? NULL : nester->overrides, first, inner->prefix);
}
