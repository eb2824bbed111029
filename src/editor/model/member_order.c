#include "editor/model/member_order.h"

#include "base/text.h"

#include <string.h>

enum { UNRANKED = 99, LONGEST_GAP = 80 };

static size_t rank_of(const char *key, bool is_of_document) {
    static const char *const of_documents[] = {"$schema", "name",      "kind",      "encounter",
                                               "scale",   "libraries", "placement", NULL};
    static const char *const of_items[] = {"id",   "mesh", "ensemble", "library", "parent",
                                           "at",   "rot",  "facing",   "scale",   "radius",
                                           "size", "role", NULL};
    const char *const *names = is_of_document ? of_documents : of_items;
    for (size_t i = 0; names[i]; i++) {
        if (ens_same(names[i], key)) return i;
    }
    return UNRANKED;
}

/* Those of the document, and of the items in its lists. */
static bool is_formats_object(const char *pointer) {
    size_t length = strlen(pointer);
    return length == 0 || (ens_is_digit(pointer[length - 1]) && !strstr(pointer, "/features/") &&
                           !strstr(pointer, "/values/") && !strstr(pointer, "/meta/"));
}

/* The edits of one object lie together, so only the neighbours of `at` are looked through. */
static bool is_removed(const ens_edits *edits, size_t at, const char *object, const char *path) {
    size_t length = strlen(object);
    while (at > 0 && ens_starts_with(edits->items[at - 1].path, object) &&
           edits->items[at - 1].path[length] == '/')
        at--;
    for (; at < edits->count && ens_starts_with(edits->items[at].path, object); at++) {
        if (ens_same(edits->items[at].path, path)) return edits->items[at].op == ENS_EDIT_REMOVE;
    }
    return false;
}

typedef struct ordered_splice {
    ens_splice splice;
    size_t rank;
} ordered_splice;

/* The pointer of the member that the edit's should follow; NULL if the end will do. */
static const char *member_before(ens_arena *arena, const ens_json *root, const ens_edits *edits,
                                 size_t at, size_t *rank) {
    const ens_edit *edit = &edits->items[at];
    const char *slash = strrchr(edit->path, '/');
    if (edit->op != ENS_EDIT_SET || !slash || strpbrk(edit->json, "\r\n")) return NULL;
    *rank = rank_of(slash + 1, slash == edit->path);
    if (*rank == UNRANKED || ens_json_find(root, edit->path)) return NULL;
    const char *pointer = ens_arena_text(arena, edit->path, (size_t)(slash - edit->path));
    if (!pointer || !is_formats_object(pointer)) return NULL;
    const ens_json *object = ens_json_find(root, pointer);
    for (size_t i = ens_json_count(object); i-- > 0;) {
        const ens_json *member = ens_json_at(object, i);
        if (rank_of(member->key, object == root) > *rank) continue;
        const char *path = ens_arena_format(arena, "%s/%s", pointer, member->key);
        if (!path || i + 1 == object->count) return NULL;
        if (!is_removed(edits, at, pointer, path)) return path;
    }
    return NULL;
}

/* Where a value ends is where the splice that would replace it does. The new member is parted from
 * it just as the next one is, unless a comment lies between them. */
static bool add_after(ens_workspace *workspace, ens_document *document, const char *before,
                      const ens_edit *edit, ens_arena *arena, ens_splice *splice,
                      ens_report *report) {
    ens_splice_list probe;
    if (!ens_document_splices(workspace, document, &(ens_edit){ENS_EDIT_SET, before, "\"?\""}, 1,
                              arena, &probe, report) ||
        probe.count != 1)
        return false;
    size_t end = probe.items->at + probe.items->removed;
    size_t left = ens_document_size(workspace, document) - end;
    ens_buffer after = {.alloc = arena->alloc};
    ens_add_range(&after, ens_document_view(workspace, document), end,
                  end + (left < LONGEST_GAP ? left : LONGEST_GAP));
    const char *gap = ens_buffer_text(&after), *text = NULL;
    size_t length = gap[0] == ',' ? 1 + strspn(gap + 1, " \t\r\n") : 0;
    if (length > 0 && gap[length] == '"') {
        text = ens_arena_format(arena, "%.*s\"%s\":%s%s", (int)length, gap,
                                strrchr(edit->path, '/') + 1, length > 1 ? " " : "", edit->json);
    }
    arena->failed |= after.failed;
    ens_buffer_free(&after);
    if (text) *splice = (ens_splice){end, 0, text, strlen(text)};
    return text != NULL;
}

static int compare_ordered(const void *a, const void *b) {
    const ordered_splice *left = a, *right = b;
    if (left->splice.at != right->splice.at) return left->splice.at < right->splice.at ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

bool ens_splice_in_order(ens_workspace *workspace, ens_document *document, const ens_edits *edits,
                         ens_arena *arena, ens_splice_list *splices, ens_report *report) {
    const ens_json *root = ens_document_root(workspace, document);
    ens_edit *plain = ENS_NEW(arena, ens_edit, edits->count);
    ordered_splice *added = ENS_NEW(arena, ordered_splice, edits->count);
    if (!plain || !added) return false;
    size_t plain_count = 0, added_count = 0;
    for (size_t i = 0; i < edits->count; i++) {
        ordered_splice *next = &added[added_count];
        const char *before = member_before(arena, root, edits, i, &next->rank);
        if (before && add_after(workspace, document, before, &edits->items[i], arena, &next->splice,
                                report)) {
            added_count++;
        } else {
            plain[plain_count++] = edits->items[i];
        }
    }
    ens_splice_list others = {0};
    if (plain_count > 0 &&
        !ens_document_splices(workspace, document, plain, plain_count, arena, &others, report))
        return false;
    ens_sort(added, added_count, sizeof *added, compare_ordered);
    ens_splice *merged = ENS_NEW(arena, ens_splice, others.count + added_count);
    if (!merged || report->out_of_memory) return false;
    *splices = (ens_splice_list){merged, others.count + added_count};
    size_t next = 0;
    for (size_t i = 0; i < others.count; i++) {
        while (next < added_count && added[next].splice.at <= others.items[i].at)
            *merged++ = added[next++].splice;
        *merged++ = others.items[i];
    }
    while (next < added_count) *merged++ = added[next++].splice;
    return true;
}
