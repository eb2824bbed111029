#include "editor/model/patch.h"

#include "format/splice.h"

#include <string.h>

ens_splice_list ens_patch_splices(const ens_patch *patch) {
    return patch ? (ens_splice_list){patch->splices, patch->count} : (ens_splice_list){0};
}

/* The splices of two lists that touch each other, and the range of the text that they cover. */
typedef struct splice_cluster {
    size_t start, end;
    ens_splice_list parts[2];
} splice_cluster;

static splice_cluster take_cluster(ens_splice_list lists[2]) {
    splice_cluster cluster = {.start = SIZE_MAX,
                              .parts = {{lists[0].items, 0}, {lists[1].items, 0}}};
    for (size_t i = 0; i < 2; i++) {
        if (lists[i].count > 0 && lists[i].items->at < cluster.start)
            cluster.start = lists[i].items->at;
    }
    cluster.end = cluster.start;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < 2; i++) {
            if (lists[i].count == 0 || lists[i].items->at > cluster.end) continue;
            const ens_splice *splice = lists[i].items++;
            lists[i].count--;
            cluster.parts[i].count++;
            if (splice->at + splice->removed > cluster.end)
                cluster.end = splice->at + splice->removed;
            has_grown = true;
        }
    }
    return cluster;
}

void ens_add_range(ens_buffer *out, ens_text_view text, size_t from, size_t to) {
    if (from == to) return;
    if (text.level) {
        ens_level_text_range(text.level, from, to - from, out);
    } else {
        ens_buffer_add(out, text.bytes + from, to - from);
    }
}

static void add_cluster(ens_buffer *out, ens_text_view text, const splice_cluster *cluster,
                        ens_splice_list splices) {
    size_t at = cluster->start;
    for (size_t i = 0; i < splices.count; i++) {
        ens_add_range(out, text, at, splices.items[i].at);
        ens_buffer_add(out, splices.items[i].text, splices.items[i].size);
        at = splices.items[i].at + splices.items[i].removed;
    }
    ens_add_range(out, text, at, cluster->end);
}

/* The splices' texts lie one after another in `texts`. */
static ens_patch *pack_patch(const ens_allocator *alloc, ens_splice_list splices,
                             const ens_buffer *texts) {
    size_t head = sizeof(ens_patch) + splices.count * sizeof(ens_splice);
    ens_patch *patch = ens_alloc(alloc, head + texts->size, 1);
    if (!patch) return NULL;
    char *text = memcpy((char *)patch + head, ens_buffer_text(texts), texts->size);
    patch->count = splices.count;
    for (size_t i = 0; i < splices.count; i++) {
        patch->splices[i] = splices.items[i];
        patch->splices[i].text = text;
        text += splices.items[i].size;
    }
    return patch;
}

ens_patch *ens_patch_undoing(const ens_allocator *alloc, ens_text_view text, ens_splice_list next,
                             const ens_patch *earlier) {
    ens_splice_list lists[2] = {next, ens_patch_splices(earlier)};
    ENS_ARRAY(ens_splice) made = {0};
    ens_buffer restored = {.alloc = *alloc}, coming = {.alloc = *alloc};
    size_t added = 0, removed = 0;
    bool has_memory = true;
    while (has_memory && lists[0].count + lists[1].count > 0) {
        splice_cluster cluster = take_cluster(lists);
        size_t from = restored.size;
        ens_buffer_truncate(&coming, 0);
        add_cluster(&coming, text, &cluster, cluster.parts[0]);
        add_cluster(&restored, text, &cluster, cluster.parts[1]);
        ens_splice undo = {cluster.start + added - removed, coming.size, NULL,
                           restored.size - from};
        added += coming.size;
        removed += cluster.end - cluster.start;
        has_memory = !coming.failed && !restored.failed;
        if (undo.size == coming.size &&
            memcmp(ens_buffer_text(&restored) + from, ens_buffer_text(&coming), undo.size) == 0) {
            ens_buffer_truncate(&restored, from);
        } else {
            has_memory = has_memory && ens_array_push(alloc, &made, undo);
        }
    }
    ens_patch *patch =
        has_memory ? pack_patch(alloc, (ens_splice_list){made.items, made.count}, &restored) : NULL;
    ens_array_free(alloc, &made);
    ens_buffer_free(&restored);
    ens_buffer_free(&coming);
    return patch;
}

ens_splice ens_splice_between(const char *from, size_t from_size, const char *to, size_t to_size) {
    size_t shorter = from_size < to_size ? from_size : to_size, head = 0, tail = 0;
    while (head < shorter && from[head] == to[head]) head++;
    while (head + tail < shorter && from[from_size - 1 - tail] == to[to_size - 1 - tail]) tail++;
    return (ens_splice){head, from_size - head - tail, to + head, to_size - head - tail};
}
