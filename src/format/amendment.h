/* Changing a few pieces of a content in place, at a cost that follows them and their children.
 *
 * It takes changes to the pose, the features and the values of the document's own pieces. It is
 * declined unless the outcome is sure to be that of checking the whole text again. */
#ifndef ENS_FORMAT_AMENDMENT_H
#define ENS_FORMAT_AMENDMENT_H

#include "format/content.h"
#include "json/graft.h"

/* One that is edited, or that an edited one expands into, or that hangs from any of those. */
typedef struct ens_amended_piece {
    uint32_t index, rank;
    bool is_inside;          /* it comes out of an edited piece, whose pose is part of its own */
    ens_content_piece other; /* what it will be; once the amendment is made, what it was */
    ens_mat4 old_frame;
} ens_amended_piece;

/* A problem whose line, column or excerpt changes. */
typedef struct ens_moved_problem {
    size_t index;
    int lines;       /* that it goes down by */
    bool is_on_edit; /* it shares a line with an edited piece, so its path must find it again */
    bool on_key;
    bool is_withdrawn; /* it is checked anew */
} ens_moved_problem;

typedef struct ens_amendment {
    ens_content *content;
    ens_arena scratch; /* `failed` says that memory ran out anywhere in the amendment */
    ens_grafting grafting;
    ENS_ARRAY(ens_amended_piece) pieces; /* parents first */
    ens_lowest_piece old_lowest;
    bool changes_settings; /* features or values, and not only poses */

    ENS_ARRAY(ens_moved_problem) moved;
    ens_report found;    /* those again, then what is checked anew, then the domain's problems */
    size_t found_count;  /* without the domain's */
    ens_report problems; /* all that the content will have; it borrows their strings */
    size_t checked_count;
} ens_amendment;

/* Works out what the splices change, and changes nothing. False if it is declined or memory runs
 * out. End the amendment either way. */
bool ens_amendment_begin(ens_amendment *amendment, ens_content *content, ens_splice_list splices);

/* Changes the content, but for its problems. It can still be declined. */
bool ens_amendment_make(ens_amendment *amendment);

/* Fills `problems`, once the domain's are in `found`. False if memory runs out. */
bool ens_amendment_list_problems(ens_amendment *amendment);

/* Unless it is kept, the content is again as it was. False if memory ran out at any step. */
bool ens_amendment_end(ens_amendment *amendment, bool is_kept);

/* ---- Between amendment.c and amendment_problems.c ---- */

/* Before the text changes, and after. */
bool ens_find_moved_problems(ens_amendment *amendment);
void ens_report_moved_problems(ens_amendment *amendment);

void ens_keep_amended_problems(ens_amendment *amendment);

#endif
