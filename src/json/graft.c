#include "json/graft.h"

#include "base/files.h"
#include "base/report.h"
#include "json/edit_plan.h"
#include "json/reader.h"

#include <string.h>

enum {
    /* Each change copies the list of grafts. Past this, the owner reads the whole text again. */
    MOST_GRAFTS = 20000,
    OBJECT_DEPTH = 2,
    LEAD_SIZE = 1024 /* more than an edit looks back, to see how its line is indented */
};

/* ---- The text as it is now ---- */

static size_t end_now(const ens_json_graft *graft) {
    return graft->at + graft->doc->text.size;
}

static const ens_json_graft *last_graft_up_to(const ens_json_doc *doc, size_t offset, bool is_now) {
    size_t low = 0, high = doc->grafts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const ens_json_graft *graft = &doc->grafts.items[middle];
        if ((is_now ? graft->at : graft->start) <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &doc->grafts.items[low - 1] : NULL;
}

const ens_json_graft *ens_json_graft_before(const ens_json_doc *doc, size_t at) {
    return last_graft_up_to(doc, at, true);
}

const ens_json_graft *ens_json_graft_of(const ens_json_doc *doc, const ens_json *value) {
    const ens_json_graft *graft = last_graft_up_to(doc, value->start, false);
    return graft && graft->value == value ? graft : NULL;
}

const ens_json *ens_json_as_read(const ens_json_doc *doc, const ens_json *value) {
    const ens_json_graft *graft = ens_json_graft_of(doc, value);
    return graft ? &graft->as_read : value;
}

bool ens_json_is_replaced(const ens_json_doc *doc, const ens_json *value) {
    const ens_json_graft *graft = last_graft_up_to(doc, value->start, false);
    return graft && value->start > graft->start && value->start < graft->end;
}

size_t ens_json_offset_now(const ens_json_doc *doc, size_t as_read) {
    const ens_json_graft *graft = last_graft_up_to(doc, as_read, false);
    if (!graft) return as_read;
    return as_read < graft->end ? graft->at : end_now(graft) + (as_read - graft->end);
}

size_t ens_json_offset_as_read(const ens_json_doc *doc, size_t now) {
    const ens_json_graft *graft = ens_json_graft_before(doc, now);
    if (!graft) return now;
    return now < end_now(graft) ? graft->start : graft->end + (now - end_now(graft));
}

size_t ens_json_text_size(const ens_json_doc *doc) {
    return ens_json_offset_now(doc, doc->text.size);
}

void ens_json_copy_text(const ens_json_doc *doc, size_t at, size_t size, char *out) {
    for (size_t end = at + size; at < end;) {
        const ens_json_graft *graft = ens_json_graft_before(doc, at);
        size_t next = graft ? (size_t)(graft - doc->grafts.items) + 1 : 0;
        size_t until = next < doc->grafts.count ? doc->grafts.items[next].at : end;
        const char *from = doc->text.bytes + ens_json_offset_as_read(doc, at);
        if (graft && at < end_now(graft)) {
            from = graft->doc->text.bytes + (at - graft->at);
            until = end_now(graft);
        }
        size_t run = (until < end ? until : end) - at;
        memcpy(out, from, run);
        out += run;
        at += run;
    }
}

void ens_json_add_text(const ens_json_doc *doc, size_t at, size_t size, ens_buffer *out) {
    char *room = ens_buffer_extend(out, size);
    if (room) ens_json_copy_text(doc, at, size, room);
}

/* For a value that is not inside a graft. */
static size_t size_now(const ens_json_doc *doc, const ens_json *value) {
    return ens_json_offset_now(doc, ens_json_end(doc, value)) -
           ens_json_offset_now(doc, value->start);
}

/* ---- Grafting ---- */

/* The object that fills `text` from `lead` on. It takes the buffer over. NULL if there is anything
 * else there, or any fault. */
static ens_json_doc *read_object(ens_buffer *text, size_t lead, bool *out_of_memory) {
    ens_report faults = {.alloc = text->alloc};
    ens_json_doc *doc = ens_json_wrap("", text, &faults);
    bool is_read = doc && ens_json_read_text(doc, lead, OBJECT_DEPTH, &faults) &&
                   faults.errors == 0 && doc->root.type == ENS_JSON_OBJECT &&
                   doc->root.start == lead && ens_json_end(doc, &doc->root) == doc->text.size;
    *out_of_memory |= faults.out_of_memory;
    ens_report_free(&faults);
    if (is_read) return doc;
    ens_json_free(doc);
    return NULL;
}

static ens_json_doc *reread_object(const ens_json_doc *doc, const ens_json *object, size_t lead,
                                   bool *out_of_memory) {
    ens_buffer text = {.alloc = doc->arena.alloc};
    ens_json_add_text(doc, ens_json_offset_now(doc, object->start) - lead,
                      lead + size_now(doc, object), &text);
    return read_object(&text, lead, out_of_memory);
}

/* Takes the splices of the first one's object off the list. */
static bool add_change(ens_grafting *grafting, const ens_json *array, ens_splice_list *splices) {
    ens_json_doc *doc = grafting->doc;
    size_t as_read = ens_json_offset_as_read(doc, splices->items[0].at);
    const ens_json *object = ens_json_toward(array, &(ens_json){.start = (uint32_t)as_read});
    if (!object) return false;
    size_t at = ens_json_offset_now(doc, object->start), end = at + size_now(doc, object);
    ens_splice_list own = {splices->items, 0};
    while (own.count < splices->count && own.items[own.count].at < end &&
           own.items[own.count].at + own.items[own.count].removed <= end) {
        own.count++;
    }
    if (own.count == 0) return false;
    *splices = (ens_splice_list){own.items + own.count, splices->count - own.count};

    const ens_json_graft *graft = ens_json_graft_of(doc, object);
    ens_json_change added = {.value = (ens_json *)object, .at = at, .was_grafted = graft != NULL};
    if (!ens_array_push(&doc->arena.alloc, &grafting->changes, added)) {
        grafting->out_of_memory = true;
        return false;
    }
    ens_json_change *change = &grafting->changes.items[grafting->changes.count - 1];
    change->before = graft ? graft->doc : reread_object(doc, object, 0, &grafting->out_of_memory);
    if (!change->before) return false;
    ens_buffer text = {.alloc = doc->arena.alloc};
    ens_json_add_spliced(&text, doc, at, end, own);
    change->after = read_object(&text, 0, &grafting->out_of_memory);
    if (!change->after) return false;
    change->other = change->after->root;
    change->other.start = object->start;
    return true;
}

/* Merges the changes into the document's grafts, and returns the size of the text with them. */
static size_t list_grafts(ens_grafting *grafting) {
    const ens_json_doc *doc = grafting->doc;
    ens_json_grafts *list = &grafting->other;
    size_t kept = 0, changed = 0, reached = 0, reached_now = 0;
    while (kept < doc->grafts.count || changed < grafting->changes.count) {
        ens_json_graft *graft = &list->items[list->count++];
        const ens_json_change *change =
            changed < grafting->changes.count ? &grafting->changes.items[changed] : NULL;
        if (kept < doc->grafts.count &&
            (!change || doc->grafts.items[kept].value <= change->value)) {
            *graft = doc->grafts.items[kept++];
        } else if (change) {
            size_t start = change->value->start;
            *graft = (ens_json_graft){.value = change->value,
                                      .as_read = *change->value,
                                      .start = start,
                                      .end = start + change->before->text.size};
        }
        if (change && graft->value == change->value) {
            graft->doc = change->after;
            graft->extent = (ens_text_place){0};
            changed++;
        }
        graft->at = reached_now + (graft->start - reached);
        reached = graft->end;
        reached_now = end_now(graft);
    }
    return reached_now + (doc->text.size - reached);
}

bool ens_grafting_begin(ens_grafting *grafting, ens_json_doc *doc, const ens_json *array,
                        ens_splice_list splices) {
    *grafting = (ens_grafting){.doc = doc};
    if (!ens_json_is(array, ENS_JSON_ARRAY)) return false;
    size_t count = doc->grafts.count;
    while (splices.count > 0) {
        if (!add_change(grafting, array, &splices)) return false;
        count += !grafting->changes.items[grafting->changes.count - 1].was_grafted;
        if (count > MOST_GRAFTS) return false;
    }
    doc->grafted = array;
    grafting->out_of_memory = !ens_array_reserve(&doc->arena.alloc, &grafting->other, count);
    return !grafting->out_of_memory && list_grafts(grafting) <= ENS_MAX_FILE_SIZE;
}

void ens_grafting_swap(ens_grafting *grafting) {
    for (size_t i = 0; i < grafting->changes.count; i++) {
        ens_json_change *change = &grafting->changes.items[i];
        ens_json value = *change->value;
        *change->value = change->other;
        change->other = value;
    }
    ens_json_grafts grafts = grafting->doc->grafts;
    grafting->doc->grafts = grafting->other;
    grafting->doc->grafts_have_places = false;
    grafting->other = grafts;
    grafting->is_made = !grafting->is_made;
}

void ens_grafting_end(ens_grafting *grafting) {
    for (size_t i = 0; i < grafting->changes.count; i++) {
        const ens_json_change *change = &grafting->changes.items[i];
        if (grafting->is_made || !change->was_grafted) ens_json_free(change->before);
        if (!grafting->is_made) ens_json_free(change->after);
    }
    ens_array_free(&grafting->doc->arena.alloc, &grafting->changes);
    ens_array_free(&grafting->doc->arena.alloc, &grafting->other);
}

/* ---- From edits to splices ---- */

typedef struct object_edit {
    const ens_json *object;
    const ens_edit *edit;
    const char *path; /* within the object */
} object_edit;

static object_edit find_edited_object(const ens_json_doc *doc, const ens_edit *edit) {
    const char *path = edit->path ? edit->path : "";
    const ens_json *array = ens_json_step(&doc->root, &path);
    const ens_json *object = array == doc->grafted ? ens_json_step(array, &path) : NULL;
    /* How an empty object is filled depends on what follows it. */
    bool is_within = ens_json_count(object) > 0 && (path[0] || edit->op == ENS_EDIT_SET);
    return (object_edit){is_within ? object : NULL, edit, path};
}

static int compare_object_edits(const void *left, const void *right) {
    const object_edit *a = left, *b = right;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    return (a->edit > b->edit) - (a->edit < b->edit);
}

typedef struct object_splicer {
    ens_json_doc *doc;
    ens_arena *arena;
    ENS_ARRAY(ens_splice) splices;
    ens_report faults;
} object_splicer;

static bool splice_object(object_splicer *splicer, const ens_json *object, const ens_edit *edits,
                          size_t count) {
    ens_json_doc *doc = splicer->doc;
    size_t at = ens_json_offset_now(doc, object->start), lead = at < LEAD_SIZE ? at : LEAD_SIZE;
    ens_json_doc *part = reread_object(doc, object, lead, &splicer->faults.out_of_memory);
    ens_splice_list own = {0};
    bool is_done = part && ens_part_splices((ens_json_part){doc, part, OBJECT_DEPTH}, edits, count,
                                            splicer->arena, &own, &splicer->faults);
    ens_json_free(part);
    for (size_t i = 0; is_done && i < own.count; i++) {
        ens_splice splice = own.items[i];
        splice.at += at - lead;
        is_done = ens_array_push(&doc->arena.alloc, &splicer->splices, splice) ||
                  ens_report_out_of_memory(&splicer->faults);
    }
    return is_done;
}

/* False unless all of the edits are sound, and lie within objects of the grafted array. */
static bool splice_objects(object_splicer *splicer, const ens_edit *edits, size_t count) {
    object_edit *sorted = ENS_NEW(splicer->arena, object_edit, count);
    ens_edit *inner = ENS_NEW(splicer->arena, ens_edit, count);
    if (!sorted || !inner) return ens_report_out_of_memory(&splicer->faults);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = find_edited_object(splicer->doc, &edits[i]);
        if (!sorted[i].object) return false;
    }
    ens_sort(sorted, count, sizeof *sorted, compare_object_edits);
    for (size_t i = 0, first = 0; i < count; i++) {
        inner[i] = (ens_edit){sorted[i].edit->op, sorted[i].path, sorted[i].edit->json};
        if (i + 1 < count && sorted[i + 1].object == sorted[i].object) continue;
        if (!splice_object(splicer, sorted[i].object, inner + first, i + 1 - first)) return false;
        first = i + 1;
    }
    return true;
}

static bool splice_whole(const ens_json_doc *doc, const ens_edit *edits, size_t count,
                         ens_arena *arena, ens_splice_list *splices, ens_report *report) {
    ens_buffer text = {.alloc = doc->arena.alloc};
    ens_json_add_text(doc, 0, ens_json_text_size(doc), &text);
    ens_json_doc *whole = ens_json_wrap(doc->file, &text, NULL);
    bool is_read = whole && ens_json_read_text(whole, 0, 0, NULL);
    bool is_done = is_read ? ens_json_splices(whole, edits, count, arena, splices, report)
                           : ens_report_out_of_memory(report);
    ens_json_free(whole);
    return is_done;
}

bool ens_grafted_splices(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_arena *arena,
                         ens_splice_list *splices, ens_report *report) {
    object_splicer splicer = {.doc = doc, .arena = arena, .faults.alloc = doc->arena.alloc};
    bool is_done = splice_objects(&splicer, edits, count);
    *splices = (ens_splice_list){0};
    if (is_done) {
        size_t total = splicer.splices.count;
        splices->items = ens_arena_copy(arena, splicer.splices.items, total, sizeof(ens_splice));
        splices->count = splices->items ? total : 0;
        is_done = splices->items || ens_report_out_of_memory(report);
    } else if (splicer.faults.out_of_memory) {
        ens_report_out_of_memory(report);
    } else {
        is_done = splice_whole(doc, edits, count, arena, splices, report);
    }
    ens_array_free(&doc->arena.alloc, &splicer.splices);
    ens_report_free(&splicer.faults);
    return is_done;
}
