/* Finds where each edit applies, and refuses those that lead nowhere or overlap. */
#include "json/edit_plan.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

enum { MOST_MEMBERS_UNINDEXED = 32 };

typedef struct edit_planner {
    ens_json_doc *doc;
    ens_arena *arena;
    ens_report *report;
    /* From "offset/key" to an index, for the members of large objects and for added ones, so that
     * many edits of one object take linear time. "offset" alone marks an object as entered. */
    ens_map members;
} edit_planner;

bool ens_refuse_edit(ens_json_doc *doc, const ens_edit *edit, ens_report *report,
                     const char *reason, const char *detail) {
    const char *path = edit->path ? edit->path : "";
    ens_json_fault fault = {.code = "bad-edit", .below = path[0] == '/' ? path : NULL};
    ens_json_report(doc, report, fault, "cannot edit \"%s\": %s%s", path, reason, detail);
    return false;
}

static bool refuse_plan(edit_planner *planner, const ens_edit *edit, const char *reason) {
    return !planner->arena->failed &&
           ens_refuse_edit(planner->doc, edit, planner->report, reason, "");
}

/* The key that the first step of a pointer names. */
static const char *step_key(ens_arena *arena, const char *pointer) {
    char *key = ens_arena_text(arena, pointer + 1, strcspn(pointer + 1, "/"));
    if (!key) return NULL;
    char *out = key;
    for (const char *at = key; *at; at++, out++) {
        bool is_escape = at[0] == '~' && (at[1] == '0' || at[1] == '1');
        *out = (char)(is_escape ? "~/"[*++at - '0'] : *at);
    }
    *out = '\0';
    return key;
}

static ens_map_entry *claim_member(edit_planner *planner, const ens_json *object, const char *key) {
    const char *name = ens_arena_format(planner->arena, "%u%s%s", (unsigned)object->start,
                                        key ? "/" : "", key ? key : "");
    ens_map_entry *entry = name ? ens_map_claim(&planner->members, name) : NULL;
    planner->arena->failed |= !entry;
    return planner->arena->failed ? NULL : entry;
}

static const ens_json *take_step(edit_planner *planner, const ens_json *container,
                                 const char **pointer) {
    if (container->type != ENS_JSON_OBJECT || container->count <= MOST_MEMBERS_UNINDEXED) {
        return ens_json_step(container, pointer);
    }
    ens_map_entry *entry = claim_member(planner, container, NULL);
    if (entry && entry->value == ENS_NONE) {
        entry->value = 0;
        for (uint32_t i = 0; entry && i < container->count; i++) {
            entry = claim_member(planner, container, container->items[i].key);
            if (entry) entry->value = i;
        }
    }
    entry = claim_member(planner, container, step_key(planner->arena, *pointer));
    const ens_json *member = entry ? ens_json_at(container, entry->value) : NULL;
    if (member) *pointer += 1 + strcspn(*pointer + 1, "/");
    return member;
}

static bool plan_insertion(edit_planner *planner, ens_planned_edit *plan, const char *last_step) {
    if (!ens_json_is(plan->container, ENS_JSON_ARRAY)) {
        return refuse_plan(planner, plan->edit, "only an array can be inserted into");
    }
    if (plan->target) {
        plan->target = NULL;
        return true;
    }
    const char *end = ens_arena_format(planner->arena, "/%u", (unsigned)plan->container->count);
    if (ens_same(last_step, "/-") || ens_same(last_step, end)) return true;
    return refuse_plan(planner, plan->edit, "the array has no such index");
}

static bool plan_edit(edit_planner *planner, ens_planned_edit *plan) {
    const ens_edit *edit = plan->edit;
    const char *rest = edit->path;
    if (!rest || (*rest && *rest != '/')) {
        return refuse_plan(planner, edit, "a path is a JSON Pointer, such as \"/pieces/0/at\"");
    }
    if (edit->op != ENS_EDIT_REMOVE && !edit->json) {
        return refuse_plan(planner, edit, "it has no value");
    }
    for (plan->target = &planner->doc->root; *rest && plan->target; plan->depth++) {
        plan->container = plan->target;
        plan->target = take_step(planner, plan->container, &rest);
        plan->index = plan->target ? (size_t)(plan->target - plan->container->items)
                                   : ens_json_count(plan->container);
    }
    if (*rest && strchr(rest + 1, '/')) return refuse_plan(planner, edit, "there is nothing there");
    if (edit->op == ENS_EDIT_INSERT) return plan_insertion(planner, plan, rest);
    if (edit->op == ENS_EDIT_REMOVE && !plan->container) {
        return refuse_plan(planner, edit, "the whole document cannot be removed");
    }
    if (edit->op != ENS_EDIT_SET && edit->op != ENS_EDIT_REMOVE) {
        return refuse_plan(planner, edit, "there is no such operation");
    }
    if (plan->target) return true;
    if (edit->op == ENS_EDIT_REMOVE || !ens_json_is(plan->container, ENS_JSON_OBJECT)) {
        return refuse_plan(planner, edit, "there is nothing there");
    }
    plan->key = step_key(planner->arena, rest);
    ens_map_entry *entry = claim_member(planner, plan->container, plan->key);
    if (!entry) return false;
    if (entry->value != ENS_NONE) return refuse_plan(planner, edit, "another edit adds it too");
    entry->value = plan->container->count;
    return true;
}

static int compare_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int compare_given_order(const ens_planned_edit *a, const ens_planned_edit *b) {
    return (a->edit > b->edit) - (a->edit < b->edit);
}

/* The value that must survive the other edits. */
static const ens_json *value_needed(const ens_planned_edit *plan) {
    return plan->target ? plan->target : plan->container;
}

static int compare_by_value_needed(const void *left, const void *right) {
    const ens_planned_edit *a = left, *b = right;
    int order = compare_sizes(value_needed(a)->start, value_needed(b)->start);
    if (order == 0) order = compare_sizes(!a->target, !b->target);
    return order ? order : compare_given_order(a, b);
}

static int compare_by_place(const void *left, const void *right) {
    const ens_planned_edit *a = left, *b = right;
    int order =
        a->container && b->container ? compare_sizes(a->container->start, b->container->start) : 0;
    if (order == 0) order = compare_sizes(a->index, b->index);
    if (order == 0) order = compare_sizes(!b->target, !a->target);
    return order ? order : compare_given_order(a, b);
}

static bool are_apart(edit_planner *planner, ens_planned_edit *plans, size_t count) {
    ens_sort(plans, count, sizeof *plans, compare_by_value_needed);
    size_t replaced_until = 0;
    const char *replaced_path = "";
    for (size_t i = 0; i < count; i++) {
        if (value_needed(&plans[i])->start < replaced_until) {
            return ens_refuse_edit(planner->doc, plans[i].edit, planner->report,
                                   "it overlaps the edit of ", replaced_path);
        }
        if (!plans[i].target) continue;
        replaced_until = ens_json_end(planner->doc, plans[i].target);
        replaced_path = plans[i].container ? plans[i].edit->path : "the whole document";
    }
    return true;
}

ens_planned_edit *ens_plan_edits(ens_json_doc *doc, const ens_edit *edits, size_t count,
                                 ens_arena *arena, ens_report *report) {
    edit_planner planner = {doc, arena, report, {.alloc = arena->alloc}};
    ens_planned_edit *plans = ENS_NEW(arena, ens_planned_edit, count);
    bool is_sound = plans != NULL;
    for (size_t i = 0; is_sound && i < count; i++) {
        plans[i].edit = &edits[i];
        is_sound = plan_edit(&planner, &plans[i]);
    }
    ens_map_free(&planner.members);
    if (!is_sound || arena->failed || !are_apart(&planner, plans, count)) return NULL;
    ens_sort(plans, count, sizeof *plans, compare_by_place);
    return plans;
}
