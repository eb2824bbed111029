/* Reading and resolving git's conflict markers. */
#include "format/merge.h"

#include "base/report.h"
#include "base/text.h"
#include "format/diff.h"
#include "json/proposal.h"
#include "json/reader.h"

#include <string.h>

enum { MOST_NAMES_IN_A_LABEL = 3, LONGEST_NAME_IN_A_LABEL = 100 };

/* A conflict whose last marker has not come yet. */
typedef struct open_conflict {
    ens_conflict conflict;
    size_t marker_size; /* 0 while there is none */
    size_t depth;       /* of conflicts that its sides hold, with markers of the same size */
} open_conflict;

/* True at the marker that ends the conflict. */
static bool follow_marker(open_conflict *open, ens_slice text, size_t at, size_t next, int line) {
    const char *marker = text.at + at;
    size_t size = ens_marker_size(marker);
    ens_conflict *conflict = &open->conflict;
    if (size > 0 && *marker == '<' && open->marker_size == 0) {
        *open = (open_conflict){
            {.from = at, .line = line, .mine = {text.at + next, SIZE_MAX}}, size, 0};
        return false;
    }
    if (size == 0 || size != open->marker_size) return false;
    if (*marker == '<' || open->depth > 0) {
        open->depth += *marker == '<';
        open->depth -= *marker == '>';
        return false;
    }
    if (conflict->mine.size == SIZE_MAX) conflict->mine.size = (size_t)(marker - conflict->mine.at);
    if (*marker == '=' && !conflict->theirs.at) conflict->theirs.at = text.at + next;
    if (*marker != '>') return false;
    open->marker_size = 0;
    if (!conflict->theirs.at) return false;
    conflict->theirs.size = (size_t)(marker - conflict->theirs.at);
    conflict->to = next;
    return true;
}

static bool find_conflicts(ens_conflicts *conflicts) {
    ens_arena *arena = &conflicts->doc->arena;
    ens_slice text = {ens_buffer_text(&conflicts->doc->text), conflicts->doc->text.size};
    ENS_ARRAY(ens_conflict) found = {0};
    open_conflict open = {0};
    int line = 1;
    for (size_t at = 0, next; at < text.size; at = next, line++) {
        next = ens_next_line(text, at);
        if (!follow_marker(&open, text, at, next, line)) continue;
        arena->failed |= !ens_array_push(&arena->alloc, &found, open.conflict);
    }
    conflicts->items = ens_arena_copy(arena, found.items, found.count, sizeof *found.items);
    conflicts->count = found.count;
    ens_array_free(&arena->alloc, &found);
    return !arena->failed;
}

/* With no `choices`, `all` is the choice for each. `starts`, if given, gets where each side went.
 */
static void add_resolved(const ens_conflicts *conflicts, const ens_conflict_choice *choices,
                         ens_conflict_choice all, ens_buffer *out, size_t *starts) {
    const char *text = ens_buffer_text(&conflicts->doc->text);
    size_t at = 0;
    for (size_t i = 0; i < conflicts->count; i++) {
        const ens_conflict *conflict = &conflicts->items[i];
        ens_conflict_choice choice = choices ? choices[i] : all;
        if (choice == ENS_UNDECIDED) continue;
        ens_slice side = choice == ENS_TAKE_MINE ? conflict->mine : conflict->theirs;
        ens_buffer_add(out, text + at, conflict->from - at);
        if (starts) starts[i] = out->size;
        ens_buffer_add(out, side.at, side.size);
        at = conflict->to;
    }
    ens_buffer_add(out, text + at, conflicts->doc->text.size - at);
}

void ens_conflicts_resolve(const ens_conflicts *conflicts, const ens_conflict_choice *choices,
                           ens_buffer *bytes) {
    ens_buffer text = {.alloc = bytes->alloc};
    add_resolved(conflicts, choices, ENS_UNDECIDED, &text, NULL);
    bytes->failed |= text.failed;
    ens_encode_text(conflicts->doc->encoding, text.bytes, text.size, bytes);
    ens_buffer_free(&text);
}

bool ens_conflicts_split(ens_merge_input input, ens_buffer sides[2], ens_report *report) {
    ens_conflicts conflicts = {
        .doc = ens_json_decode(&sides->alloc, input.file, input.bytes, input.size, report)};
    if (!conflicts.doc) return false;
    bool are_found = find_conflicts(&conflicts), has_any = conflicts.count > 0;
    for (size_t side = 0; are_found && has_any && side < 2; side++) {
        add_resolved(&conflicts, NULL, side ? ENS_TAKE_THEIRS : ENS_TAKE_MINE, &sides[side], NULL);
    }
    ens_conflicts_free(&conflicts);
    if (!are_found || sides[0].failed || sides[1].failed) return ens_report_out_of_memory(report);
    return has_any;
}

/* ---- Labels: the differences between all of mine and all of theirs, each at its conflict ---- */

typedef struct label_so_far {
    const char *subject;
    size_t names, last_difference;
} label_so_far;

typedef struct conflict_labeller {
    ens_conflicts *conflicts;
    ens_arena scratch;
    ens_json_doc *docs[2];
    size_t *starts[2];
    label_so_far *labels;
    size_t difference_count;
} conflict_labeller;

static int size_in_label(const char *name) {
    size_t size = 0;
    while (size < LONGEST_NAME_IN_A_LABEL && name[size]) size++;
    while (size > 0 && ens_utf8_continues(name[size])) size--;
    return (int)size;
}

static void add_to_label(conflict_labeller *labeller, size_t index,
                         const ens_difference *difference) {
    label_so_far *label = &labeller->labels[index];
    if (label->last_difference == labeller->difference_count) return;
    label->last_difference = labeller->difference_count;
    if (++label->names > MOST_NAMES_IN_A_LABEL + 1) return;

    const char *subject = ens_arena_format(&labeller->scratch, "%.*s",
                                           size_in_label(difference->subject), difference->subject);
    if (!subject) return;
    const char *field = difference->field, *last_subject = label->subject;
    label->subject = subject;
    if (!field[0] && !difference->before) field = "only in theirs";
    if (!field[0] && !difference->after) field = "only in mine";
    if (!field[0] && !subject[0]) field = "the whole file";
    if (ens_same(subject, last_subject) && field[0]) subject = "";
    if (label->names > MOST_NAMES_IN_A_LABEL) {
        subject = "";
        field = "and more";
    }
    ens_conflict *conflict = &labeller->conflicts->items[index];
    conflict->label =
        ens_arena_format(&labeller->conflicts->doc->arena, "%s%s%s%s%.*s",
                         conflict->label ? conflict->label : "", conflict->label ? ", " : "",
                         subject, subject[0] && field[0] ? ": " : "", size_in_label(field), field);
}

static size_t end_of_side(const conflict_labeller *labeller, size_t side, size_t index) {
    const ens_conflict *conflict = &labeller->conflicts->items[index];
    return labeller->starts[side][index] + (side ? conflict->theirs : conflict->mine).size;
}

static void note_difference(void *user, const ens_difference *difference) {
    conflict_labeller *labeller = user;
    if (difference->kind == ENS_DIFF_REORDERED) return;
    labeller->difference_count++;
    size_t count = labeller->conflicts->count;
    for (size_t side = 0; side < 2; side++) {
        const ens_json *value = side ? difference->after : difference->before;
        if (!value) continue;
        size_t low = 0, end = ens_json_end(labeller->docs[side], value);
        for (size_t high = count; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (end_of_side(labeller, side, middle) <= value->start) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (; low < count && labeller->starts[side][low] < end; low++) {
            add_to_label(labeller, low, difference);
        }
    }
}

static bool label_conflicts(ens_conflicts *conflicts) {
    ens_arena *arena = &conflicts->doc->arena;
    conflict_labeller labeller = {.conflicts = conflicts, .scratch = {.alloc = arena->alloc}};
    labeller.labels = ENS_NEW(&labeller.scratch, label_so_far, conflicts->count);
    ens_report problems = {.alloc = arena->alloc};
    for (size_t side = 0; side < 2; side++) {
        ens_buffer text = {.alloc = arena->alloc};
        labeller.starts[side] = ENS_NEW(&labeller.scratch, size_t, conflicts->count);
        add_resolved(conflicts, NULL, side ? ENS_TAKE_THEIRS : ENS_TAKE_MINE, &text,
                     labeller.starts[side]);
        labeller.docs[side] = ens_json_adopt(NULL, &text, &problems);
    }
    bool are_json = labeller.docs[0] && labeller.docs[1];
    if (are_json && !labeller.scratch.failed) {
        ens_diff_visitor visitor = {note_difference, &labeller, arena->alloc};
        arena->failed |= !ens_diff(labeller.docs[0], labeller.docs[1], &visitor);
    }
    for (size_t i = 0; i < conflicts->count; i++) {
        ens_conflict *conflict = &conflicts->items[i];
        if (conflict->label) continue;
        conflict->label = ens_arena_format(arena, "line %d%s", conflict->line,
                                           are_json ? ": comments or layout" : "");
    }
    arena->failed |= labeller.scratch.failed || problems.out_of_memory;
    ens_json_free(labeller.docs[0]);
    ens_json_free(labeller.docs[1]);
    ens_report_free(&problems);
    ens_arena_free(&labeller.scratch);
    return !arena->failed;
}

bool ens_conflicts_read(ens_conflicts *conflicts, const ens_allocator *alloc, ens_merge_input input,
                        ens_report *report) {
    *conflicts =
        (ens_conflicts){.doc = ens_json_decode(alloc, input.file, input.bytes, input.size, report)};
    if (!conflicts->doc) return false;
    if (find_conflicts(conflicts) && (conflicts->count == 0 || label_conflicts(conflicts))) {
        return true;
    }
    ens_conflicts_free(conflicts);
    return ens_report_out_of_memory(report);
}

void ens_conflicts_free(ens_conflicts *conflicts) {
    ens_json_free(conflicts->doc);
    *conflicts = (ens_conflicts){0};
}
