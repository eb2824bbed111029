#include "json/proposal.h"

#include "json/blank.h"

#include <string.h>

/* A conflict takes in the rest of its lines, up to this many bytes; a longer line is broken. */
enum { CONFLICT_REACH = 200, USUAL_MARKER_SIZE = 7 };

ens_proposal ens_proposal_begin(ens_allocator alloc, const char *line_end) {
    return (ens_proposal){.texts = {{.alloc = alloc}, {.alloc = alloc}}, .line_end = line_end};
}

void ens_proposal_free(ens_proposal *proposal) {
    ens_array_free(&proposal->texts[0].alloc, &proposal->disputes);
    ens_buffer_free(&proposal->texts[ENS_OURS]);
    ens_buffer_free(&proposal->texts[ENS_THEIRS]);
}

void ens_proposal_add(ens_proposal *proposal, unsigned sides, ens_slice text) {
    for (size_t side = 0; side < 2 && text.size > 0; side++) {
        if (!(sides & 1u << side)) continue;
        if (proposal->in_comment[side] && !ens_is_line_end(text.at[0])) {
            ens_buffer_add_string(&proposal->texts[side], proposal->line_end);
        }
        proposal->in_comment[side] = false;
        ens_buffer_add(&proposal->texts[side], text.at, text.size);
    }
}

void ens_proposal_add_comments(ens_proposal *proposal, unsigned sides, ens_slice text) {
    ens_proposal_add(proposal, sides, text);
    if (!ens_ends_in_line_comment(text)) return;
    if (sides & ENS_ONLY_OURS) proposal->in_comment[ENS_OURS] = true;
    if (sides & ENS_ONLY_THEIRS) proposal->in_comment[ENS_THEIRS] = true;
}

void ens_proposal_open(ens_proposal *proposal) {
    if (proposal->open_disputes++ > 0) return;
    ens_dispute dispute = {.from = {proposal->texts[0].size, proposal->texts[1].size},
                           .subject = proposal->subject};
    if (!ens_array_push(&proposal->texts[0].alloc, &proposal->disputes, dispute))
        proposal->failed = true;
}

void ens_proposal_close(ens_proposal *proposal) {
    if (--proposal->open_disputes > 0 || proposal->failed) return;
    ens_dispute *dispute = &proposal->disputes.items[proposal->disputes.count - 1];
    for (size_t side = 0; side < 2; side++) dispute->to[side] = proposal->texts[side].size;
    /* What comes next must suit either choice. */
    proposal->in_comment[0] = proposal->in_comment[1] =
        proposal->in_comment[0] || proposal->in_comment[1];
}

static ens_slice proposed(const ens_proposal *proposal, size_t side, size_t from, size_t to) {
    return (ens_slice){ens_buffer_text(&proposal->texts[side]) + from, to - from};
}

bool ens_proposal_line_is_disputed(const ens_proposal *proposal) {
    if (proposal->disputes.count == 0 || proposal->open_disputes > 0) return false;
    size_t from = proposal->disputes.items[proposal->disputes.count - 1].to[ENS_OURS];
    size_t to = proposal->texts[ENS_OURS].size;
    return to - from <= CONFLICT_REACH && !ens_has_line_end(proposed(proposal, ENS_OURS, from, to));
}

/* ---- Markers ---- */

size_t ens_marker_size(const char *line) {
    if (!line[0] || !strchr("<|=>", line[0])) return 0;
    size_t size = 1;
    while (line[size] == line[0]) size++;
    bool is_alone = strchr(line[0] == '=' ? "\r\n" : " \r\n", line[size]) != NULL;
    return size >= USUAL_MARKER_SIZE && is_alone ? size : 0;
}

size_t ens_next_line(ens_slice text, size_t at) {
    while (at < text.size && !ens_is_line_end(text.at[at])) at++;
    if (at == text.size) return at;
    return at + 1 + (text.at[at] == '\r' && at + 1 < text.size && text.at[at + 1] == '\n');
}

/* Where a side holds markers of the usual size itself, ours are longer than any, as git's are. */
static size_t choose_marker_size(const ens_proposal *proposal) {
    size_t longest = 0;
    bool usual_is_taken = false;
    for (size_t side = 0; side < 2; side++) {
        ens_slice text = proposed(proposal, side, 0, proposal->texts[side].size);
        for (size_t at = 0; at < text.size; at = ens_next_line(text, at)) {
            size_t size = ens_marker_size(text.at + at);
            usual_is_taken |= size == USUAL_MARKER_SIZE;
            if (size > longest) longest = size;
        }
    }
    return usual_is_taken ? longest + 2 : USUAL_MARKER_SIZE;
}

static bool is_at_line_end(const ens_proposal *proposal, const size_t at[2]) {
    size_t size = strlen(proposal->line_end);
    return ens_line_end_size(ens_buffer_text(&proposal->texts[0]) + at[0]) == size &&
           ens_line_end_size(ens_buffer_text(&proposal->texts[1]) + at[1]) == size;
}

/* A dispute from the end of one line to the end of another is one over whole lines. Those that
 * touch are shifted together or not at all, so that none overlap. */
static void shift_disputes_to_lines(ens_proposal *proposal) {
    ens_dispute *disputes = proposal->disputes.items;
    for (size_t first = 0, end = 0; first < proposal->disputes.count; first = end) {
        bool fits = is_at_line_end(proposal, disputes[first].from);
        do {
            fits &= is_at_line_end(proposal, disputes[end++].to);
        } while (end < proposal->disputes.count &&
                 disputes[end].from[0] == disputes[end - 1].to[0]);
        for (size_t i = first; fits && i < end; i++) {
            for (size_t side = 0; side < 2; side++) {
                disputes[i].from[side] += strlen(proposal->line_end);
                disputes[i].to[side] += strlen(proposal->line_end);
            }
        }
    }
}

static bool is_at_line_start(const ens_proposal *proposal, const size_t at[2]) {
    for (size_t side = 0; side < 2; side++) {
        if (at[side] > 0 && !ens_is_line_end(proposal->texts[side].bytes[at[side] - 1]))
            return false;
    }
    return true;
}

static bool belong_together(const ens_proposal *proposal, ens_dispute first, ens_dispute second) {
    ens_slice between = proposed(proposal, ENS_OURS, first.to[0], second.from[0]);
    return first.subject == second.subject && between.size <= CONFLICT_REACH &&
           !ens_has_line_end(between) && !is_at_line_start(proposal, first.to);
}

/* Out to the ends of its lines, where those are near and lie between two offsets of our text. */
static ens_dispute widen_dispute(const ens_proposal *proposal, ens_dispute dispute, size_t floor,
                                 size_t ceiling) {
    ens_slice text = proposed(proposal, ENS_OURS, 0, ceiling);
    size_t start = dispute.from[0], end = dispute.to[0];
    while (start > floor && !ens_is_line_end(text.at[start - 1])) start--;
    if (!is_at_line_start(proposal, dispute.to)) end = ens_next_line(text, end);
    size_t before = dispute.from[0] - start, after = end - dispute.to[0];
    bool ends_a_line =
        end == proposal->texts[0].size || (after && ens_is_line_end(text.at[end - 1]));
    for (size_t side = 0; side < 2; side++) {
        if (before <= CONFLICT_REACH) dispute.from[side] -= before;
        if (after <= CONFLICT_REACH && ends_a_line) dispute.to[side] += after;
    }
    return dispute;
}

/* Leaves out the first and last lines on which the sides agree. */
static ens_dispute narrow_dispute(const ens_proposal *proposal, ens_dispute dispute) {
    ens_slice ours = proposed(proposal, ENS_OURS, dispute.from[0], dispute.to[0]);
    ens_slice theirs = proposed(proposal, ENS_THEIRS, dispute.from[1], dispute.to[1]);
    size_t shorter = ours.size < theirs.size ? ours.size : theirs.size, head = 0, tail = 0;
    char last = proposal->line_end[strlen(proposal->line_end) - 1];
    for (size_t i = 0; i < shorter && ours.at[i] == theirs.at[i]; i++) {
        if (ours.at[i] == last) head = i + 1;
    }
    for (size_t i = 1; i <= shorter - head; i++) {
        size_t in_ours = ours.size - i, in_theirs = theirs.size - i;
        if (ours.at[in_ours] != theirs.at[in_theirs]) break;
        bool starts_lines = (in_ours == 0 || ours.at[in_ours - 1] == last) &&
                            (in_theirs == 0 || theirs.at[in_theirs - 1] == last);
        if (starts_lines) tail = i;
    }
    for (size_t side = 0; side < 2; side++) {
        dispute.from[side] += head;
        dispute.to[side] -= tail;
    }
    return dispute;
}

static void add_marker_line(const ens_proposal *proposal, ens_slice before, const char *marker,
                            size_t size, ens_buffer *out) {
    ens_buffer_add(out, before.at, before.size);
    if (out->size > 0 && !ens_is_line_end(out->bytes[out->size - 1])) {
        ens_buffer_add_string(out, proposal->line_end);
    }
    ens_buffer_repeat(out, marker[0], size);
    ens_buffer_format(out, "%s%s", marker + 1, proposal->line_end);
}

size_t ens_proposal_finish(ens_proposal *proposal, ens_buffer *out) {
    out->failed |= proposal->failed || proposal->texts[0].failed || proposal->texts[1].failed;
    if (out->failed) return 0;
    size_t count = proposal->disputes.count, size = proposal->texts[ENS_OURS].size;
    size_t marker_size = count > 0 ? choose_marker_size(proposal) : 0, written = 0, conflicts = 0;
    const ens_dispute *disputes = proposal->disputes.items;
    shift_disputes_to_lines(proposal);
    for (size_t i = 0; i < count; conflicts++) {
        ens_dispute dispute = disputes[i];
        while (++i < count && belong_together(proposal, dispute, disputes[i])) {
            memcpy(dispute.to, disputes[i].to, sizeof dispute.to);
        }
        dispute = widen_dispute(proposal, dispute, written, i < count ? disputes[i].from[0] : size);
        /* Narrowing could cut through the markers that a side holds. */
        if (marker_size == USUAL_MARKER_SIZE) dispute = narrow_dispute(proposal, dispute);
        add_marker_line(proposal, proposed(proposal, ENS_OURS, written, dispute.from[0]), "< ours",
                        marker_size, out);
        add_marker_line(proposal, proposed(proposal, ENS_OURS, dispute.from[0], dispute.to[0]), "=",
                        marker_size, out);
        add_marker_line(proposal, proposed(proposal, ENS_THEIRS, dispute.from[1], dispute.to[1]),
                        "> theirs", marker_size, out);
        written = dispute.to[0];
    }
    ens_slice rest = proposed(proposal, ENS_OURS, written, size);
    ens_buffer_add(out, rest.at, rest.size);
    return conflicts;
}
