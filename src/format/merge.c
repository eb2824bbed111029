/* Writes the merged text out of slices of the three, so that nothing is ever laid out anew. It
 * looks inside a value only where both sides changed its text. */
#include "format/merge.h"

#include "base/files.h"
#include "base/report.h"
#include "base/text.h"
#include "format/merge_plan.h"
#include "json/blank.h"
#include "json/reader.h"

#include <string.h>

typedef struct text_merger {
    ens_allocator alloc;
    ens_json_doc *docs[3];
    ens_proposal proposal;
    size_t subject_count;
    ens_base_state base_state;
    bool is_minified;
} text_merger;

/* One array or object, or the whole text, on its way out. */
typedef struct merged_list {
    ens_merge_plan plan;
    const ens_list_kind *kind;
    const char *key;
    const char *disputed_key; /* of a member that is a conflict even if only one side changed it */
    bool ends_in_comma, has_entries;

    /* Places in the order, from 1: of the last item that each side has, and that both have. */
    size_t last_of[2], last_agreed;
    size_t disputed_at_end; /* items after that */
    bool leads_with_commas, holds_dispute_open;
} merged_list;

static ens_slice slice_of_string(const char *text) {
    return (ens_slice){text, strlen(text)};
}

static void write_dispute(text_merger *merger, ens_slice ours, ens_slice theirs) {
    ens_proposal_open(&merger->proposal);
    ens_proposal_add_comments(&merger->proposal, ENS_ONLY_OURS, ours);
    ens_proposal_add_comments(&merger->proposal, ENS_ONLY_THEIRS, theirs);
    ens_proposal_close(&merger->proposal);
}

/* ---- White space and comments. A version that lacks the part has a NULL slice. ---- */

static void write_blank(text_merger *merger, unsigned sides, const ens_slice parts[3]) {
    ens_slice ours = parts[ENS_OURS], theirs = parts[ENS_THEIRS], base = parts[ENS_BASE];
    if (!ours.at) ours = theirs;
    if (!theirs.at) theirs = ours;
    bool takes_theirs = base.at && ens_slices_equal(ours, base);
    if (!takes_theirs && !ens_same_comments(theirs, base) && !ens_same_comments(theirs, ours)) {
        takes_theirs = ens_same_comments(ours, base);
        if (!takes_theirs) {
            write_dispute(merger, ours, theirs);
            return;
        }
    }
    ens_proposal_add_comments(&merger->proposal, sides, takes_theirs ? theirs : ours);
}

/* `part` is the offset of a slice in an ens_json_entry. */
static void write_entry_part(text_merger *merger, const ens_merge_slot *slot, size_t part) {
    ens_slice parts[3] = {{0}};
    for (size_t i = 0; i < 3; i++) {
        if (slot->entries[i])
            memcpy(&parts[i], (const char *)slot->entries[i] + part, sizeof *parts);
    }
    write_blank(merger, slot->sides, parts);
}

/* The white space after a bracket is often not that after a comma. */
static ens_slice usual_lead(const text_merger *merger, const merged_list *list, ens_slice first) {
    if (!list->has_entries || ens_has_line_end(first)) return first;
    for (size_t i = 0; i < 3; i++) {
        const ens_json_entries *entries = &list->plan.versions[i].entries;
        if (entries->count > 1) return entries->items[1].lead;
    }
    return slice_of_string(merger->is_minified ? "" : " ");
}

static void write_lead(text_merger *merger, merged_list *list, const ens_merge_slot *slot) {
    ens_slice leads[3] = {{0}};
    for (size_t i = 0; i < 3; i++) {
        const ens_json_entry *entry = slot->entries[i],
                             *first = list->plan.versions[i].entries.items;
        if (!entry) continue;
        bool changes_place = entry == first || !list->has_entries || !entry->lead.at;
        leads[i] = changes_place ? usual_lead(merger, list, first->lead) : entry->lead;
    }
    bool needs_comma = list->leads_with_commas && ens_slot_entry(slot)->value;
    bool starts_line = ens_has_line_end(leads[slot->entries[ENS_OURS] ? ENS_OURS : ENS_THEIRS]);
    if (needs_comma && !starts_line)
        ens_proposal_add(&merger->proposal, slot->sides, (ens_slice){",", 1});
    write_blank(merger, slot->sides, leads);
    if (needs_comma && starts_line)
        ens_proposal_add(&merger->proposal, slot->sides, (ens_slice){", ", 2});
    list->has_entries = true;
}

/* ---- Commas ----
 * An item that only one side has takes its comma along. At the end of a list, that is the comma
 * before it. For one such item, the dispute begins at that comma; for more, each gets it in front,
 * so that they can be chosen apart. If the sides share no item, all of them are one dispute. */

static void plan_commas(merged_list *list) {
    for (size_t i = 0; i < list->plan.count; i++) {
        const ens_merge_slot *slot = list->plan.order[i];
        if (!slot->sides || !ens_slot_entry(slot)->value) continue;
        if (slot->sides & ENS_ONLY_OURS) list->last_of[ENS_OURS] = i + 1;
        if (slot->sides & ENS_ONLY_THEIRS) list->last_of[ENS_THEIRS] = i + 1;
        if (slot->sides == ENS_BOTH_SIDES) list->last_agreed = i + 1;
        list->disputed_at_end = slot->sides == ENS_BOTH_SIDES ? 0 : list->disputed_at_end + 1;
    }
    if (list->ends_in_comma) list->disputed_at_end = 0;
}

static void hold_dispute_open(text_merger *merger, merged_list *list) {
    ens_proposal_open(&merger->proposal);
    list->holds_dispute_open = true;
}

static void write_comma(text_merger *merger, merged_list *list, size_t place, unsigned sides) {
    if (place == list->last_agreed && list->disputed_at_end > 0) {
        list->leads_with_commas =
            list->disputed_at_end > 1 || ens_proposal_line_is_disputed(&merger->proposal);
        if (!list->leads_with_commas) hold_dispute_open(merger, list);
    }
    for (size_t side = 0; side < 2 && !list->leads_with_commas; side++) {
        if (place >= list->last_of[side] && !list->ends_in_comma) continue;
        ens_proposal_add(&merger->proposal, sides & 1u << side, (ens_slice){",", 1});
    }
}

/* ---- Values ---- */

static void write_merged_value(text_merger *merger, const merged_list *owner,
                               const ens_merge_slot *slot);

static void write_slot(text_merger *merger, merged_list *list, size_t place) {
    const ens_merge_slot *slot = list->plan.order[place - 1];
    bool is_item = ens_slot_entry(slot)->value != NULL;
    size_t subject = merger->proposal.subject;
    if (list->kind) merger->proposal.subject = ++merger->subject_count;
    bool shares_no_item = list->last_agreed == 0 && list->disputed_at_end > 1;
    if (shares_no_item && is_item && !list->holds_dispute_open) hold_dispute_open(merger, list);
    if (slot->opens_dispute) ens_proposal_open(&merger->proposal);

    write_lead(merger, list, slot);
    write_entry_part(merger, slot, offsetof(ens_json_entry, name));
    write_merged_value(merger, list, slot);
    bool is_shared = slot->entries[ENS_OURS] && slot->entries[ENS_THEIRS];
    if (merger->base_state == ENS_BASE_IN_THE_MAKING && !is_shared) {
        ens_proposal_add(&merger->proposal, slot->sides, slice_of_string("/* unsettled */"));
    }
    write_entry_part(merger, slot, offsetof(ens_json_entry, gap));
    if (is_item) write_comma(merger, list, place, slot->sides);
    write_entry_part(merger, slot, offsetof(ens_json_entry, trail));

    if (slot->closes_dispute) ens_proposal_close(&merger->proposal);
    if (list->holds_dispute_open && place >= list->last_of[0] && place >= list->last_of[1]) {
        ens_proposal_close(&merger->proposal);
        list->holds_dispute_open = false;
    }
    merger->proposal.subject = subject;
}

/* All that lies between the brackets. An empty version has no say in the layout. */
static void write_entries(text_merger *merger, merged_list *list) {
    ens_slice heads[3], tails[3] = {{0}};
    for (size_t i = 0; i < 3; i++) {
        const ens_json_entries *entries = &list->plan.versions[i].entries;
        heads[i] = entries->head;
        if (entries->count > 0) tails[i] = entries->tail;
    }
    const ens_version *versions = list->plan.versions;
    bool ours_decides = tails[ENS_OURS].at && versions[ENS_OURS].entries.ends_in_comma !=
                                                  versions[ENS_BASE].entries.ends_in_comma;
    size_t decider = ours_decides || !tails[ENS_THEIRS].at ? ENS_OURS : ENS_THEIRS;
    list->ends_in_comma = versions[decider].entries.ends_in_comma;
    plan_commas(list);

    write_blank(merger, ENS_BOTH_SIDES, heads);
    for (size_t i = 0; i < list->plan.count; i++) {
        if (list->plan.order[i]->sides) write_slot(merger, list, i + 1);
    }
    if (list->has_entries) write_blank(merger, ENS_BOTH_SIDES, tails);
}

/* False, with nothing written, if the slot is one value. A version may lack the container. */
static bool write_container(text_merger *merger, const merged_list *owner,
                            const ens_merge_slot *slot) {
    const ens_json *model = ens_slot_entry(slot)->value, *values[3] = {0};
    if (ens_json_type_of(model) < ENS_JSON_ARRAY) return false;
    for (size_t i = 0; i < 3; i++) {
        if (!slot->entries[i]) continue;
        if (slot->entries[i]->value->type != model->type) return false;
        values[i] = slot->entries[i]->value;
    }
    if (slot->is_one_value && !ens_json_equal(values[ENS_OURS], values[ENS_THEIRS])) return false;
    bool is_object = model->type == ENS_JSON_OBJECT;
    merged_list list = {.key = model->key, .kind = ens_list_kind_of(owner->key, values, 3)};
    if (!is_object && !list.kind) return false;
    if (merger->base_state != ENS_BASE_KNOWN && ens_list_is_cells(list.kind)) return false;
    if (!is_object && owner->plan.is_patch && !values[ENS_BASE]) return false;
    list.plan.base_state = merger->base_state;
    list.plan.is_patch = owner->plan.is_patch || ens_same(list.key, "overrides");
    if (slot->is_renamed) list.disputed_key = owner->kind->fields[0];

    ens_arena arena = {.alloc = merger->alloc};
    for (size_t i = 0; i < 3; i++) {
        ens_version *version = &list.plan.versions[i];
        version->kind = list.kind;
        if (values[i]) ens_version_read(version, &arena, merger->docs[i], values[i], list.kind);
    }
    bool is_planned = !arena.failed && ens_plan_merge(&list.plan, &arena) &&
                      (!ens_list_is_cells(list.kind) || ens_plan_cells(&list.plan, &arena, values));
    if (is_planned) {
        ens_proposal_add(&merger->proposal, ENS_BOTH_SIDES, slice_of_string(is_object ? "{" : "["));
        write_entries(merger, &list);
        ens_proposal_add(&merger->proposal, ENS_BOTH_SIDES, slice_of_string(is_object ? "}" : "]"));
    }
    merger->proposal.failed |= arena.failed;
    ens_arena_free(&arena);
    return is_planned;
}

static bool same_body_text(const ens_json_entry *a, const ens_json_entry *b) {
    return a && b && ens_slices_equal(a->body, b->body);
}

/* The side whose text is the whole answer, if there is one. */
static const ens_json_entry *plain_winner(const ens_merge_slot *slot) {
    const ens_json_entry *ours = slot->entries[ENS_OURS], *theirs = slot->entries[ENS_THEIRS];
    const ens_json_entry *base = slot->entries[ENS_BASE], *kept = ens_slot_entry(slot);
    if (ours && theirs) {
        if (same_body_text(theirs, base) || same_body_text(theirs, ours)) return ours;
        return same_body_text(ours, base) ? theirs : NULL;
    }
    bool was_emptied = base && slot->sides == ENS_BOTH_SIDES && ens_json_key(kept->value);
    return was_emptied ? NULL : kept;
}

/* The same where one side only spelt the value or laid it out otherwise. */
static const ens_json_entry *winner_by_meaning(const ens_merge_slot *slot) {
    const ens_json_entry *ours = slot->entries[ENS_OURS], *theirs = slot->entries[ENS_THEIRS];
    const ens_json_entry *base = slot->entries[ENS_BASE];
    if (!ours || !theirs) return NULL;
    if (ens_same_body(theirs, ours) || (base && ens_same_body(theirs, base))) return ours;
    return base && ens_same_body(ours, base) ? theirs : NULL;
}

static void write_merged_value(text_merger *merger, const merged_list *owner,
                               const ens_merge_slot *slot) {
    const ens_json_entry *ours = slot->entries[ENS_OURS], *theirs = slot->entries[ENS_THEIRS];
    if (ours && theirs && owner->disputed_key &&
        ens_same(ens_json_key(ours->value), owner->disputed_key) && !ens_same_body(ours, theirs)) {
        write_dispute(merger, ours->body, theirs->body);
        return;
    }
    const ens_json_entry *winner = plain_winner(slot);
    if (merger->proposal.failed || (!winner && write_container(merger, owner, slot))) return;
    if (!winner) winner = winner_by_meaning(slot);
    if (!winner && merger->base_state == ENS_BASE_IN_THE_MAKING) {
        ens_proposal_add(&merger->proposal, slot->sides, slice_of_string("\"<<<<<<< unsettled\""));
    } else if (!winner) {
        ens_slice empty = slice_of_string("[]");
        write_dispute(merger, ours ? ours->body : empty, theirs ? theirs->body : empty);
    } else if (winner->value) {
        ens_proposal_add(&merger->proposal, slot->sides, winner->body);
    } else {
        ens_proposal_add_comments(&merger->proposal, slot->sides, winner->body);
    }
}

/* ---- Whole texts ---- */

static ens_slice text_of_version(const text_merger *merger, size_t version) {
    const ens_buffer *text = &merger->docs[version]->text;
    return (ens_slice){ens_buffer_text(text), text->size};
}

static void convert_line_ends(ens_json_doc *doc, const char *line_end) {
    if (ens_same(ens_json_line_end(doc), line_end)) return;
    ens_buffer text = {.alloc = doc->text.alloc};
    const char *old = ens_buffer_text(&doc->text);
    size_t from = 0;
    for (size_t at = 0; at < doc->text.size; at++) {
        if (at < from || !ens_is_line_end(old[at])) continue;
        ens_buffer_add(&text, old + from, at - from);
        ens_buffer_add_string(&text, line_end);
        from = at + ens_line_end_size(old + at);
    }
    ens_buffer_add(&text, old + from, doc->text.size - from);
    ens_buffer_free(&doc->text);
    doc->text = text;
}

/* A version that is no JSON is told of once, as a warning; a repeated key is left to `check`. */
static bool read_version(text_merger *merger, size_t version, ens_report *report) {
    ens_report problems = {.alloc = merger->alloc};
    bool is_json = ens_json_read_text(merger->docs[version], 0, 0, &problems);
    merger->proposal.failed |= problems.out_of_memory;
    if (!is_json && !problems.out_of_memory && problems.count > 0) {
        ens_problem problem = problems.problems[problems.count - 1];
        problem.severity = ENS_WARNING;
        ens_report_add(report, &problem);
    }
    ens_report_free(&problems);
    return is_json;
}

static bool merge_inputs(const ens_merge_desc *desc, ens_base_state base_state, ens_buffer *merged,
                         size_t *conflict_count, ens_report *report);

/* Where two branches have merged each other, git's base is a merge too, and may hold conflicts.
 * This puts JSON in its place, if it can. */
static void settle_base(text_merger *merger) {
    ens_json_doc *base = merger->docs[ENS_BASE];
    ens_report problems = {.alloc = merger->alloc};
    ens_buffer sides[2] = {{.alloc = merger->alloc}, {.alloc = merger->alloc}};
    ens_buffer settled = {.alloc = merger->alloc};
    ens_merge_input input = {base->file, base->text.bytes, base->text.size};
    if (ens_conflicts_split(input, sides, &problems)) {
        ens_merge_desc desc = {{base->file, "", 0},
                               {base->file, sides[0].bytes, sides[0].size},
                               {base->file, sides[1].bytes, sides[1].size}};
        size_t count = 0;
        if (merge_inputs(&desc, ENS_BASE_IN_THE_MAKING, &settled, &count, &problems) &&
            count == 0) {
            ens_buffer conflicted = base->text;
            base->text = settled;
            settled = conflicted;
        }
    }
    merger->proposal.failed |= problems.out_of_memory;
    ens_buffer_free(&settled);
    for (size_t i = 0; i < 2; i++) ens_buffer_free(&sides[i]);
    ens_report_free(&problems);
}

/* False if it is empty, or of no use. */
static bool read_base(text_merger *merger, ens_report *report) {
    ens_slice base = text_of_version(merger, ENS_BASE);
    if (strspn(base.at, " \t\r\n") == base.size) return false;
    if (strstr(base.at, "<<<<<<<")) settle_base(merger);
    if (read_version(merger, ENS_BASE, report)) return true;
    merger->base_state = ENS_BASE_LOST;
    return false;
}

static bool write_documents(text_merger *merger, ens_report *report) {
    bool are_json = true;
    for (size_t i = 0; i < 2; i++) are_json &= read_version(merger, i, report);
    if (!are_json) return false;
    size_t count = read_base(merger, report) ? 3 : 2;
    ens_arena arena = {.alloc = merger->alloc};
    merged_list list = {.plan.base_state = merger->base_state};
    for (size_t i = 0; i < count; i++) {
        ens_version_read(&list.plan.versions[i], &arena, merger->docs[i], NULL, NULL);
    }
    if (!arena.failed && ens_plan_merge(&list.plan, &arena)) write_entries(merger, &list);
    merger->proposal.failed |= arena.failed;
    ens_arena_free(&arena);
    return true;
}

static void write_texts(text_merger *merger, ens_report *report) {
    ens_slice ours = text_of_version(merger, ENS_OURS), base = text_of_version(merger, ENS_BASE);
    ens_slice theirs = text_of_version(merger, ENS_THEIRS);
    if (ens_slices_equal(theirs, base) || ens_slices_equal(theirs, ours)) {
        ens_proposal_add(&merger->proposal, ENS_BOTH_SIDES, ours);
    } else if (ens_slices_equal(ours, base)) {
        ens_proposal_add(&merger->proposal, ENS_BOTH_SIDES, theirs);
    } else if (!write_documents(merger, report)) {
        ens_proposal_open(&merger->proposal);
        ens_proposal_add(&merger->proposal, ENS_ONLY_OURS, text_of_version(merger, ENS_OURS));
        ens_proposal_add(&merger->proposal, ENS_ONLY_THEIRS, text_of_version(merger, ENS_THEIRS));
        ens_proposal_close(&merger->proposal);
    }
}

static bool merge_decoded(text_merger *merger, ens_buffer *text, size_t *conflict_count,
                          ens_report *report) {
    bool has_lines = ens_has_line_end(text_of_version(merger, ENS_OURS));
    const char *line_end = ens_json_line_end(merger->docs[has_lines ? ENS_OURS : ENS_THEIRS]);
    merger->is_minified = !strchr(text_of_version(merger, ENS_OURS).at, ' ');
    for (size_t i = ENS_THEIRS; i <= ENS_BASE; i++) {
        convert_line_ends(merger->docs[i], line_end);
        if (merger->docs[i]->text.failed) return ens_report_out_of_memory(report);
    }
    merger->proposal = ens_proposal_begin(merger->alloc, line_end);
    write_texts(merger, report);
    *conflict_count = ens_proposal_finish(&merger->proposal, text);
    ens_proposal_free(&merger->proposal);
    return !text->failed || ens_report_out_of_memory(report);
}

static bool is_all_utf8(const ens_buffer *text) {
    uint32_t code_point;
    for (size_t at = 0, length; at < text->size; at += length) {
        length = ens_utf8_decode(text->bytes + at, text->size - at, &code_point);
        if (length == 0) return false;
    }
    return true;
}

static bool encode_as_ours(const ens_json_doc *ours, const ens_buffer *text, ens_buffer *merged,
                           ens_report *report) {
    if (ours->encoding.form != ENS_UTF8 && !is_all_utf8(text)) {
        return ens_report_error(report, "syntax", ours->file,
                                "cannot merge: this is in UTF-16, and the other side has bytes "
                                "that are not UTF-8; save that as UTF-8");
    }
    size_t before = merged->size;
    ens_encode_text(ours->encoding, text->bytes, text->size, merged);
    bool fits = merged->size - before <= ENS_MAX_FILE_SIZE && text->size <= ENS_MAX_FILE_SIZE;
    if (fits && !merged->failed) return true;
    ens_buffer_truncate(merged, before);
    if (merged->failed) return ens_report_out_of_memory(report);
    return ens_report_error(report, "limit-exceeded", ours->file,
                            "cannot merge: the file would grow past the limit of 512 MiB");
}

static bool merge_inputs(const ens_merge_desc *desc, ens_base_state base_state, ens_buffer *merged,
                         size_t *conflict_count, ens_report *report) {
    text_merger merger = {.alloc = merged->alloc, .base_state = base_state};
    const ens_merge_input *inputs[] = {&desc->ours, &desc->theirs, &desc->base};
    bool is_done = true;
    for (size_t i = 0; is_done && i < 3; i++) {
        merger.docs[i] = ens_json_decode(&merger.alloc, inputs[i]->file, inputs[i]->bytes,
                                         inputs[i]->size, report);
        is_done = merger.docs[i] != NULL;
    }
    ens_buffer text = {.alloc = merger.alloc};
    is_done = is_done && merge_decoded(&merger, &text, conflict_count, report) &&
              encode_as_ours(merger.docs[ENS_OURS], &text, merged, report);
    ens_buffer_free(&text);
    for (size_t i = 0; i < 3; i++) ens_json_free(merger.docs[i]);
    return is_done;
}

bool ens_merge(const ens_merge_desc *desc, ens_buffer *merged, size_t *conflict_count,
               ens_report *report) {
    return merge_inputs(desc, ENS_BASE_KNOWN, merged, conflict_count, report);
}

bool ens_merge_without_base(ens_merge_input ours, ens_merge_input theirs, ens_buffer *merged,
                            size_t *conflict_count, ens_report *report) {
    const ens_merge_desc desc = {{ours.file, "", 0}, ours, theirs};
    return merge_inputs(&desc, ENS_BASE_LOST, merged, conflict_count, report);
}
