/* The problems that a content already has, carried over to the text that an amendment leaves. */
#include "format/amendment.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

/* The lines of an edited piece, before the amendment. */
typedef struct edited_lines {
    int first, last;
    int shift; /* of the lines that follow, from it and those before it */
} edited_lines;

static const edited_lines *find_edited_lines(ens_amendment *amendment) {
    size_t count = amendment->grafting.changes.count;
    edited_lines *lines = ENS_NEW(&amendment->scratch, edited_lines, count);
    for (size_t i = 0; lines && i < count; i++) {
        const ens_json_change *change = &amendment->grafting.changes.items[i];
        ens_json_doc *before = change->before, *after = change->after;
        int first, old_count, new_count, column;
        if (!ens_json_line_and_column(amendment->content->doc, change->at, &first, &column) ||
            !ens_json_line_and_column(before, before->text.size, &old_count, &column) ||
            !ens_json_line_and_column(after, after->text.size, &new_count, &column)) {
            amendment->scratch.failed = true;
            return NULL;
        }
        int shift = (i > 0 ? lines[i - 1].shift : 0) + new_count - old_count;
        lines[i] = (edited_lines){first, first + old_count - 1, shift};
    }
    return lines;
}

static ens_moved_problem move_of_line(const edited_lines *lines, size_t count, int line) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lines[middle].last < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (ens_moved_problem){.lines = low > 0 ? lines[low - 1].shift : 0,
                               .is_on_edit = low < count && lines[low].first <= line};
}

/* The lines of the document are known by now, so this needs no memory. */
static bool path_leads_to(ens_json_doc *doc, const ens_problem *problem, bool on_key) {
    ens_json_fault fault = {.below = problem->path, .on_key = on_key};
    int line, column;
    return ens_json_line_and_column(doc, ens_json_fault_offset(doc, fault), &line, &column) &&
           line == problem->line && column == problem->column;
}

static bool is_in_own_text(const ens_content *content, const ens_problem *problem) {
    return problem->line > 0 && ens_same(problem->file, content->doc->file);
}

static bool is_about_depth(const ens_content *content, const ens_problem *problem) {
    return content->lowest.index != ENS_NONE && problem->severity == ENS_WARNING &&
           ens_same(problem->path, "/placement") && ens_same(problem->code, "below-origin");
}

bool ens_find_moved_problems(ens_amendment *amendment) {
    ens_content *content = amendment->content;
    const edited_lines *lines = NULL;
    for (size_t i = 0; i < content->checked_count; i++) {
        const ens_problem *problem = &content->problems.problems[i];
        if (!lines && !is_in_own_text(content, problem)) continue;
        if (!lines) lines = find_edited_lines(amendment);
        if (!lines) return false;
        ens_moved_problem moved =
            move_of_line(lines, amendment->grafting.changes.count, problem->line);
        moved.index = i;
        moved.is_withdrawn = is_about_depth(content, problem);
        bool stays = !moved.is_withdrawn && !moved.is_on_edit && moved.lines == 0;
        if (stays || !is_in_own_text(content, problem)) continue;
        if (!ens_problem_copies_exactly(problem)) return false;
        moved.on_key = moved.is_on_edit && !path_leads_to(content->doc, problem, false);
        if (moved.on_key && !path_leads_to(content->doc, problem, true)) return false;
        if (!ens_array_push(&amendment->scratch.alloc, &amendment->moved, moved)) {
            amendment->scratch.failed = true;
            return false;
        }
    }
    return true;
}

void ens_report_moved_problems(ens_amendment *amendment) {
    ens_json_doc *doc = amendment->content->doc;
    for (size_t i = 0; i < amendment->moved.count; i++) {
        const ens_moved_problem *moved = &amendment->moved.items[i];
        if (moved->is_withdrawn) continue;
        ens_problem problem = amendment->content->problems.problems[moved->index];
        if (moved->is_on_edit) {
            ens_json_fault fault = {.below = problem.path, .on_key = moved->on_key};
            ens_json_report_at(doc, &amendment->found, ens_json_fault_offset(doc, fault), problem);
        } else {
            problem.line += moved->lines;
            ens_report_add(&amendment->found, &problem);
        }
    }
}

/* Merges sorted problems into a sorted list that has room for them. Comparing reads their strings,
 * so it is spared on all that a binary search can pass over. */
static void merge_problems(ens_report *list, const ens_problem *more, size_t count) {
    ens_problem *items = list->problems;
    size_t unplaced = list->count;
    for (size_t i = count; i-- > 0;) {
        size_t low = 0, high = unplaced;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (ens_compare_places(&items[middle], &more[i]) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        memmove(items + low + i + 1, items + low, (unplaced - low) * sizeof *items);
        items[low + i] = more[i];
        unplaced = low;
    }
    list->count += count;
}

bool ens_amendment_list_problems(ens_amendment *amendment) {
    const ens_content *content = amendment->content;
    const ens_report *found = &amendment->found;
    size_t capacity = content->checked_count + found->count;
    if (found->out_of_memory) return false;
    ens_report *list = &amendment->problems;
    *list = (ens_report){.problems = ens_alloc(&found->alloc, capacity, sizeof(ens_problem)),
                         .errors = found->errors,
                         .alloc = found->alloc,
                         .capacity = capacity};
    if (!list->problems) {
        amendment->scratch.failed = true;
        return false;
    }
    for (size_t i = 0, moved = 0; i < content->checked_count; i++) {
        const ens_problem *problem = &content->problems.problems[i];
        if (moved < amendment->moved.count && amendment->moved.items[moved].index == i) {
            moved++;
            continue;
        }
        list->problems[list->count++] = *problem;
        list->errors += problem->severity == ENS_ERROR;
    }
    ens_sort(found->problems, amendment->found_count, sizeof(ens_problem), ens_compare_places);
    merge_problems(list, found->problems, amendment->found_count);
    amendment->checked_count = list->count;
    for (size_t i = amendment->found_count; i < found->count; i++)
        list->problems[list->count++] = found->problems[i];
    return true;
}

void ens_keep_amended_problems(ens_amendment *amendment) {
    ens_content *content = amendment->content;
    /* The old list is left with those that the new one has no use for. */
    ens_report old = content->problems;
    size_t unused = 0;
    for (size_t i = 0; i < amendment->moved.count; i++)
        old.problems[unused++] = old.problems[amendment->moved.items[i].index];
    for (size_t i = content->checked_count; i < old.count; i++)
        old.problems[unused++] = old.problems[i];
    old.count = unused;
    ens_report_free(&old);

    content->problems = amendment->problems;
    content->checked_count = amendment->checked_count;
    amendment->problems = (ens_report){0};
    amendment->found.count = 0;
}
