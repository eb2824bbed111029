/* A merged text while it is written. It is kept twice, as each side would have it; the two differ
 * only inside disputes, which become git's conflict markers at the end. */
#ifndef ENS_JSON_PROPOSAL_H
#define ENS_JSON_PROPOSAL_H

#include "json/entries.h"

/* The versions of a merge, as indices; and sets of its two sides. */
enum { ENS_OURS, ENS_THEIRS, ENS_BASE };
enum { ENS_ONLY_OURS = 1 << ENS_OURS, ENS_ONLY_THEIRS = 1 << ENS_THEIRS, ENS_BOTH_SIDES = 3 };

typedef struct ens_dispute {
    size_t from[2], to[2];
    size_t subject;
} ens_dispute;

/* Start with ens_proposal_begin. */
typedef struct ens_proposal {
    ens_buffer texts[2];
    const char *line_end;
    size_t subject; /* the writer's to set: disputes of one subject and line become one conflict */
    ENS_ARRAY(ens_dispute) disputes;
    size_t open_disputes;
    bool in_comment[2]; /* a line comment must be ended before anything more is added */
    bool failed;
} ens_proposal;

ens_proposal ens_proposal_begin(ens_allocator alloc, const char *line_end);
void ens_proposal_free(ens_proposal *proposal);

/* Whole tokens, white space and comments. To add to one side only, open a dispute. */
void ens_proposal_add(ens_proposal *proposal, unsigned sides, ens_slice text);

/* The same for a text that may end in a line comment. */
void ens_proposal_add_comments(ens_proposal *proposal, unsigned sides, ens_slice text);

/* One that is opened inside another is part of that. */
void ens_proposal_open(ens_proposal *proposal);
void ens_proposal_close(ens_proposal *proposal);

bool ens_proposal_line_is_disputed(const ens_proposal *proposal);

/* Appends the text with its markers, once, and returns the number of conflicts. Ask out->failed. */
size_t ens_proposal_finish(ens_proposal *proposal, ens_buffer *out);

/* The length of the run of <, |, = or > that makes this line a marker; else 0. */
size_t ens_marker_size(const char *line);

/* The offset after the end of the line that `at` is in, or the text's size. */
size_t ens_next_line(ens_slice text, size_t at);

#endif
