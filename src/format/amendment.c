#include "format/amendment.h"

#include "base/math.h"
#include "format/check.h"
#include "format/province.h"

#include <stdlib.h>
#include <string.h>

/* ---- One edited piece ---- */

static bool is_amendable(const char *key) {
    return ens_same(key, "at") || ens_same(key, "rot") || ens_same(key, "scale") ||
           ens_same(key, "features") || ens_same(key, "values");
}

/* By their text, because problems quote how numbers are spelt. */
static bool is_untouched(const ens_json_change *change, const ens_json *before,
                         const ens_json *after) {
    if (!before || !after) return before == after;
    size_t size = ens_json_end(change->before, before) - before->start;
    return ens_same(before->key, after->key) &&
           size == ens_json_end(change->after, after) - after->start &&
           memcmp(change->before->text.bytes + before->start,
                  change->after->text.bytes + after->start, size) == 0;
}

static bool keeps_member(const ens_json_change *change, const char *key) {
    return is_untouched(change, ens_json_get(&change->before->root, key),
                        ens_json_get(&change->after->root, key));
}

static const ens_json *next_fixed_member(const ens_json *piece, size_t *at) {
    while (*at < piece->count && is_amendable(piece->items[*at].key)) ++*at;
    return ens_json_at(piece, (*at)++);
}

static bool keeps_fixed_members(const ens_json_change *change) {
    for (size_t i = 0, j = 0;;) {
        const ens_json *before = next_fixed_member(&change->before->root, &i);
        if (!is_untouched(change, before, next_fixed_member(&change->after->root, &j)))
            return false;
        if (!before) return true;
    }
}

static bool read_vector(const ens_json *value, ens_vec3 *vector) {
    double parts[3];
    if (!ens_json_numbers(value, parts, 3)) return !value;
    *vector = (ens_vec3){parts[0], parts[1], parts[2]};
    return true;
}

/* False if it has an error. */
static bool read_pose(const ens_json *source, ens_euler_pose *pose) {
    const ens_json *scale = ens_json_get(source, "scale");
    double all = ens_as_number(scale, 1);
    *pose = (ens_euler_pose){.scale = {all, all, all}};
    return read_vector(ens_json_get(source, "at"), &pose->at) &&
           read_vector(ens_json_get(source, "rot"), &pose->rot) &&
           (ens_json_is(scale, ENS_JSON_NUMBER) ? isfinite(all) : read_vector(scale, &pose->scale));
}

/* The signs of the scale decide its warning, and whether the piece is drawn. */
static bool take_pose(ens_content_piece *piece, ens_euler_pose pose) {
    if (!ens_same_signs(piece->scale, pose.scale)) return false;
    piece->at = pose.at;
    piece->rot = pose.rot;
    piece->scale = pose.scale;
    return true;
}

static bool amend_pose(const ens_json_change *change, ens_content_piece *piece) {
    ens_euler_pose before, after;
    return read_pose(&change->before->root, &before) && read_pose(&change->after->root, &after) &&
           take_pose(piece, after);
}

/* Resolves the features and values of a piece that is the root of `doc`, in its arena. False if
 * they have a problem, or need anything that only a whole check knows. */
static bool read_settings(ens_amendment *amendment, ens_json_doc *doc, ens_arena *arena,
                          ens_content_piece *piece) {
    ens_source source = {.doc = doc};
    ens_instance alone = {.doc = doc, .source = &source, .prefix = ""};
    ens_level_check check = {.checker = ens_checker_make(&alone, NULL),
                             .content = amendment->content,
                             .arena = arena,
                             .is_amending = true};
    ens_checker *checker = &check.checker;
    size_t role_count = check.content->project.registry->tables[ENS_ROLES].entries.count;
    check.role_features = ENS_NEW(&checker->scratch, const ens_json *, role_count);
    const ens_json *own =
        ens_expect(checker, ens_json_get(&doc->root, "features"), ENS_JSON_OBJECT);
    ens_expect(checker, ens_json_get(&doc->root, "values"), ENS_JSON_OBJECT);
    if (check.role_features)
        piece->features = ens_check_features(&check, &doc->root, own, piece->role);
    bool has_body = piece->mesh || piece->role || ens_json_count(own) > 0;
    bool is_sound = has_body && checker->fault_count == 0 &&
                    ens_traits_of(&check, own, piece->role) == piece->traits;
    if (!ens_checker_finish(checker) || arena->failed) amendment->scratch.failed = true;
    return is_sound && !amendment->scratch.failed;
}

static bool amend_settings(ens_amendment *amendment, const ens_json_change *change,
                           ens_content_piece *piece) {
    ens_json_doc *before = change->before, *after = change->after;
    if (!keeps_member(change, "features") || !keeps_member(change, "values")) {
        if (piece->vanishes || (piece->traits & ENS_TRAIT_GENERATOR)) return false;
        /* The old ones are read to be sure that they leave no problem behind. */
        after->is_lender = amendment->changes_settings = true;
        return read_settings(amendment, before, &amendment->scratch, piece) &&
               read_settings(amendment, after, &after->arena, piece);
    }
    after->lender = ens_json_share(before->is_lender ? before : before->lender);
    return true;
}

/* Whether where it is matters to pieces that do not hang from it. */
static bool reaches_far(const ens_content *content, const ens_content_piece *piece) {
    if (piece->traits & (ENS_TRAIT_PROVINCE | ENS_TRAIT_SURFACE)) return true;
    /* Generators find each other through the parents as written, even round a loop. */
    bool has_lost_parent = piece->parent == ENS_NONE && ens_json_get(piece->source, "parent");
    return content->has_peers && piece->instance == content->top &&
           ((piece->traits & ENS_TRAIT_GENERATOR) || has_lost_parent);
}

static ens_amended_piece *add_piece(ens_amendment *amendment, uint32_t index) {
    const ens_content *content = amendment->content;
    const ens_content_piece *piece = &content->pieces[index];
    if (reaches_far(content, piece) || ens_magnitude_fault(content, piece)) return NULL;
    ens_amended_piece amended = {
        .index = index, .rank = ens_kin_of(content, index).rank, .other = *piece};
    if (ens_array_push(&amendment->scratch.alloc, &amendment->pieces, amended))
        return &amendment->pieces.items[amendment->pieces.count - 1];
    amendment->scratch.failed = true;
    return NULL;
}

/* From its source and its instance's frame. False if it has an error or is sheared, or if the signs
 * of its scale change. */
static bool place_inner_piece(ens_content_piece *piece) {
    ens_euler_pose pose;
    if (!piece->instance->frame || ens_stays_put(piece)) return true;
    return read_pose(piece->source, &pose) && ens_frame_place(piece->instance->frame, &pose) &&
           take_pose(piece, pose);
}

/* What a piece expands into follows it. */
static bool add_inner_pieces(ens_amendment *amendment, uint32_t nester) {
    const ens_content *content = amendment->content;
    if (content->pieces[nester].frames_markers) return false;
    for (uint32_t i = nester + 1;
         i < content->piece_count && content->pieces[i].instance != content->top; i++) {
        ens_amended_piece *amended = add_piece(amendment, i);
        ens_euler_pose pose;
        if (!amended || !read_pose(amended->other.source, &pose) ||
            !place_inner_piece(&amended->other))
            return false;
        amended->is_inside = true;
    }
    return true;
}

static bool add_edited_piece(ens_amendment *amendment, const ens_json_change *change) {
    const ens_content *content = amendment->content;
    uint32_t index = ens_map_get(&content->piece_by_id, ens_get_string(change->value, "id", ""));
    if (index == ENS_NONE || content->pieces[index].source != change->value) return false;
    if (!keeps_fixed_members(change)) return false;
    ens_amended_piece *amended = add_piece(amendment, index);
    return amended && amend_pose(change, &amended->other) &&
           amend_settings(amendment, change, &amended->other) &&
           (!content->pieces[index].vanishes || add_inner_pieces(amendment, index));
}

/* ---- All that hangs from them ---- */

static int compare_to_index(const void *index, const void *amended) {
    uint32_t a = *(const uint32_t *)index, b = ((const ens_amended_piece *)amended)->index;
    return (a > b) - (a < b);
}

static int compare_ranks(const void *a, const void *b) {
    const ens_amended_piece *left = a, *right = b;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

static bool add_children(ens_amendment *amendment) {
    const ens_content *content = amendment->content;
    size_t edited_count = amendment->pieces.count;
    for (size_t i = 0; i < amendment->pieces.count; i++) {
        uint32_t child = ens_kin_of(content, amendment->pieces.items[i].index).first_child;
        for (; child != ENS_NONE; child = ens_kin_of(content, child).next_sibling) {
            bool is_edited = bsearch(&child, amendment->pieces.items, edited_count,
                                     sizeof(ens_amended_piece), compare_to_index) != NULL;
            if (!is_edited && !add_piece(amendment, child)) return false;
        }
    }
    ens_sort(amendment->pieces.items, amendment->pieces.count, sizeof(ens_amended_piece),
             compare_ranks);
    return true;
}

bool ens_amendment_begin(ens_amendment *amendment, ens_content *content, ens_splice_list splices) {
    ens_json_doc *doc = content->doc;
    *amendment = (ens_amendment){.content = content,
                                 .scratch.alloc = doc->arena.alloc,
                                 .old_lowest = content->lowest,
                                 .found.alloc = doc->arena.alloc};
    /* An encounter's own text has no pieces. */
    const ens_json *pieces = content->top->outer ? NULL : ens_json_get(&doc->root, "pieces");
    if (!ens_grafting_begin(&amendment->grafting, doc, pieces, splices)) return false;
    for (size_t i = 0; i < amendment->grafting.changes.count; i++) {
        if (!add_edited_piece(amendment, &amendment->grafting.changes.items[i])) return false;
    }
    return add_children(amendment) && ens_find_moved_problems(amendment);
}

/* ---- Making it, and taking it back ---- */

static void swap_piece(ens_content *content, ens_amended_piece *amended) {
    ens_content_piece piece = content->pieces[amended->index];
    content->pieces[amended->index] = amended->other;
    amended->other = piece;
}

/* Works an instance's frame out again from the sources, as ens_expand_piece did. */
static void renew_frame(const ens_content *content, const ens_instance *instance) {
    if (instance == content->top || !instance->frame) return;
    const ens_content_piece *nester = &content->pieces[instance->nester];
    if (!nester->vanishes) return;
    renew_frame(content, instance->outer);
    ens_euler_pose pose;
    read_pose(nester->source, &pose);
    bool has_parent = ens_get_string(nester->source, "parent", NULL) != NULL;
    ens_nest_frame frame = ens_frame_enter(has_parent ? NULL : instance->outer->frame, &pose, 1);
    if (instance->scale != 1)
        frame = ens_frame_enter(&frame, &(ens_euler_pose){.scale = {1, 1, 1}}, instance->scale);
    *(ens_nest_frame *)instance->frame = frame;
}

static void swap_texts(ens_amendment *amendment) {
    const ens_instance *last = NULL;
    ens_grafting_swap(&amendment->grafting);
    for (size_t i = 0; i < amendment->pieces.count; i++) {
        const ens_amended_piece *amended = &amendment->pieces.items[i];
        if (!amended->is_inside || amended->other.instance == last) continue;
        last = amended->other.instance;
        renew_frame(amendment->content, last);
    }
}

static void amend_lowest(ens_amendment *amendment) {
    ens_content *content = amendment->content;
    ens_lowest_piece old = content->lowest;
    if (old.index != ENS_NONE && ens_piece_depth(content, old.index) > old.y) {
        ens_find_lowest_piece(content);
        return;
    }
    for (size_t i = 0; i < amendment->pieces.count; i++)
        ens_offer_lowest_piece(content, amendment->pieces.items[i].index);
}

bool ens_amendment_make(ens_amendment *amendment) {
    ens_content *content = amendment->content;
    bool is_sound = true;
    swap_texts(amendment);
    content->amendment_count++;
    for (size_t i = 0; i < amendment->pieces.count; i++) {
        ens_amended_piece *amended = &amendment->pieces.items[i];
        ens_content_piece *piece = &content->pieces[amended->index];
        swap_piece(content, amended);
        if (amended->is_inside) is_sound &= place_inner_piece(piece);
        if (piece->frame) {
            amended->old_frame = *piece->frame;
            *(ens_mat4 *)piece->frame = ens_piece_matrix(content->pieces, piece);
        }
        is_sound &= !ens_magnitude_fault(content, piece);
        if (is_sound && piece->is_built) ens_ground_piece(content, piece);
    }
    if (!is_sound) return false;
    amend_lowest(amendment);
    ens_report_moved_problems(amendment);
    ens_warn_of_depth(content, &amendment->found);
    amendment->found_count = amendment->found.count;
    return !amendment->found.out_of_memory;
}

static void take_back(ens_amendment *amendment) {
    ens_content *content = amendment->content;
    swap_texts(amendment);
    content->amendment_count--;
    content->lowest = amendment->old_lowest;
    for (size_t i = 0; i < amendment->pieces.count; i++) {
        ens_amended_piece *amended = &amendment->pieces.items[i];
        if (amended->other.frame) *(ens_mat4 *)amended->other.frame = amended->old_frame;
        swap_piece(content, amended);
    }
}

bool ens_amendment_end(ens_amendment *amendment, bool is_kept) {
    const ens_allocator *alloc = &amendment->scratch.alloc;
    bool had_memory = !amendment->scratch.failed && !amendment->grafting.out_of_memory &&
                      !amendment->found.out_of_memory;
    if (is_kept) {
        ens_keep_amended_problems(amendment);
    } else if (amendment->grafting.is_made) {
        take_back(amendment);
    }
    ens_free(alloc, amendment->problems.problems);
    ens_report_free(&amendment->found);
    ens_array_free(alloc, &amendment->moved);
    ens_array_free(alloc, &amendment->pieces);
    ens_grafting_end(&amendment->grafting);
    ens_arena_free(&amendment->scratch);
    return had_memory;
}
