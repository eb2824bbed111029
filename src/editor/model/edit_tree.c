#include "editor/model/edit_tree.h"

#include "base/text.h"
#include "json/document.h"
#include "json/merge.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

struct ens_edit_node {
    ens_edit_node *first, *last, *next;
    uint32_t number;       /* a node that is set gets a new one, which cuts off its children */
    const char *key;       /* in an object */
    size_t index;          /* in an array */
    const ens_json *was;   /* what its container has there; NULL for an addition */
    const ens_json *value; /* that its children edit; NULL while it is absent */
    const char *json;      /* `value` as it was typed */
    bool is_member_place;  /* it becomes an object, whatever is set in it */
    bool goes_when_empty;
};

static const ens_json empty_object = {.type = ENS_JSON_OBJECT},
                      empty_array = {.type = ENS_JSON_ARRAY};

static bool has_memory(ens_edit_tree *tree, bool has_succeeded) {
    tree->arena->failed |= !has_succeeded;
    return has_succeeded;
}

void ens_edit_tree_free(ens_edit_tree *tree) {
    ens_map_free(&tree->by_step);
    ens_array_free(&tree->arena->alloc, &tree->nodes);
}

static void add_on_one_line(ens_buffer *text, const ens_json *value) {
    if (ens_json_count(value) == 0) {
        ens_write_value(&(ens_json_writer){.out = text}, NULL, value);
        return;
    }
    bool is_object = value->type == ENS_JSON_OBJECT;
    ens_buffer_add_string(text, is_object ? "{ " : "[");
    ENS_JSON_EACH (item, value) {
        if (item != value->items) ens_buffer_add_string(text, ", ");
        if (is_object) {
            ens_buffer_add_quoted(text, item->key);
            ens_buffer_add_string(text, ": ");
        }
        add_on_one_line(text, item);
    }
    ens_buffer_add_string(text, is_object ? " }" : "]");
}

const char *ens_json_line(ens_arena *arena, const ens_json *value) {
    ens_buffer text = {.alloc = arena->alloc};
    add_on_one_line(&text, value);
    const char *line = text.failed ? NULL : ens_arena_string(arena, text.bytes);
    arena->failed |= text.failed;
    ens_buffer_free(&text);
    return line;
}

/* ---- Nodes ---- */

static bool renumber(ens_edit_tree *tree, ens_edit_node *node) {
    node->first = node->last = NULL;
    node->number = (uint32_t)tree->nodes.count;
    return has_memory(tree, ens_array_push(&tree->arena->alloc, &tree->nodes, node));
}

ens_edit_node *ens_edit_root(ens_edit_tree *tree, const ens_json *value) {
    ens_edit_node *node = ENS_NEW(tree->arena, ens_edit_node, 1);
    if (!node || !renumber(tree, node)) return NULL;
    node->was = node->value = value;
    return node;
}

static ens_edit_node *add_child(ens_edit_tree *tree, ens_edit_node *parent, const char *key,
                                size_t index, const ens_json *was) {
    ens_edit_node *child = ens_edit_root(tree, was);
    if (!child) return NULL;
    child->key = key;
    child->index = index;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return child;
}

/* By key, or with none, by index. */
static ens_edit_node *child_of(ens_edit_tree *tree, ens_edit_node *parent, const char *key,
                               size_t index) {
    const char *name = ens_arena_format(tree->arena, "%u/%lu/%s", (unsigned)parent->number,
                                        (unsigned long)index, key ? key : "");
    ens_map_entry *entry = name ? ens_map_claim(&tree->by_step, name) : NULL;
    has_memory(tree, entry != NULL);
    if (!entry) return NULL;
    if (entry->value != ENS_NONE) return tree->nodes.items[entry->value];
    ens_edit_node *child =
        add_child(tree, parent, key, index,
                  key ? ens_json_get(parent->value, key) : ens_json_at(parent->value, index));
    if (child) entry->value = child->number;
    return child;
}

static void replace_value(ens_edit_tree *tree, ens_edit_node *node, const ens_json *value,
                          const char *json) {
    node->value = value;
    node->json = json;
    renumber(tree, node);
}

static void set_from_text(ens_edit_tree *tree, ens_edit_node *node, const char *json) {
    ens_report faults = {.alloc = tree->arena->alloc};
    ens_json_doc *doc = ens_json_parse(&faults.alloc, "", json, strlen(json), &faults);
    if (has_memory(tree, !faults.out_of_memory) && faults.errors > 0) {
        tree->fault =
            ens_arena_format(tree->arena, "its value is not JSON: %s", faults.problems[0].message);
    } else if (doc && node) {
        replace_value(tree, node, ens_json_copy(tree->arena, &doc->root), json);
    }
    ens_json_free(doc);
    ens_report_free(&faults);
}

/* ---- Following a pointer ---- */

static const char *take_step(ens_edit_tree *tree, const char **pointer) {
    size_t length = strcspn(*pointer + 1, "/");
    char *step = ens_arena_text(tree->arena, *pointer + 1, length), *out = step;
    *pointer += 1 + length;
    for (const char *at = step; at && *at; at++) {
        bool is_escape = at[0] == '~' && (at[1] == '0' || at[1] == '1');
        *out++ = (char)(is_escape ? "~/"[*++at - '0'] : *at);
    }
    if (out) *out = '\0';
    return step;
}

static bool is_index(const char *step) {
    return ens_same(step, "-") || (step[0] && !step[strspn(step, "0123456789")]);
}

static bool is_container(const ens_json *value) {
    return value && value->type >= ENS_JSON_ARRAY;
}

/* NULL where there is nothing to do, or after a fault. */
static ens_edit_node *follow_step(ens_edit_tree *tree, ens_edit_node *node, const char *step,
                                  ens_edit_op op, bool is_last) {
    bool is_item_gone = node->was && !node->value && !node->key;
    if (is_item_gone || (!is_container(node->value) && op == ENS_EDIT_REMOVE)) return NULL;
    if (!is_container(node->value)) {
        bool is_list = is_index(step) && !node->is_member_place;
        replace_value(tree, node, is_list ? &empty_array : &empty_object, NULL);
    }
    bool inserts = is_last && op == ENS_EDIT_INSERT;
    if (node->value->type == ENS_JSON_OBJECT) {
        if (!inserts) return child_of(tree, node, step, 0);
        tree->fault = "only an array can be inserted into";
        return NULL;
    }
    size_t count = node->value->count, index = step[0] == '-' ? count : strtoul(step, NULL, 10);
    if (is_index(step) && index >= count && op == ENS_EDIT_REMOVE) return NULL;
    if (!is_index(step) || index > count) {
        tree->fault = "the array has no such index";
        return NULL;
    }
    return inserts || step[0] == '-' ? add_child(tree, node, NULL, index, NULL)
                                     : child_of(tree, node, NULL, index);
}

static ens_edit_node *follow(ens_edit_tree *tree, ens_edit_node *node, const char *pointer,
                             ens_edit_op op) {
    while (node && *pointer) {
        const char *step = take_step(tree, &pointer);
        node = step ? follow_step(tree, node, step, op, !*pointer) : NULL;
    }
    return node;
}

ens_edit_node *ens_edit_find(ens_edit_tree *tree, ens_edit_node *from, const char *pointer) {
    return follow(tree, from, pointer, ENS_EDIT_REMOVE);
}

void ens_edit_at(ens_edit_tree *tree, ens_edit_node *from, ens_edit edit) {
    ens_edit_node *node = follow(tree, from, edit.path, edit.op);
    if (!node) return;
    if (edit.op == ENS_EDIT_REMOVE) {
        replace_value(tree, node, NULL, NULL);
    } else {
        set_from_text(tree, node, edit.json);
    }
}

ens_edit_node *ens_edit_member(ens_edit_tree *tree, ens_edit_node *object, const char *key,
                               bool goes_when_empty) {
    if (!object) return NULL;
    if (!ens_json_is(object->value, ENS_JSON_OBJECT))
        replace_value(tree, object, &empty_object, NULL);
    ens_edit_node *member = child_of(tree, object, key, 0);
    if (!member) return NULL;
    member->is_member_place = true;
    member->goes_when_empty |= goes_when_empty;
    return member;
}

/* ---- The outcome ---- */

static bool is_gone(const ens_edit_node *node) {
    if (!node->value) return true;
    if (!node->goes_when_empty || !node->first || node->value->type != ENS_JSON_OBJECT)
        return false;
    size_t removed = 0;
    for (const ens_edit_node *child = node->first; child; child = child->next) {
        if (!is_gone(child)) return false;
        removed += child->was != NULL;
    }
    return removed == node->value->count && (removed > 0 || !node->was);
}

static ens_json edited_object(ens_edit_tree *tree, const ens_edit_node *node, size_t most) {
    ens_members members;
    if (!ens_members_begin(&members, tree->arena, most)) return empty_object;
    ENS_JSON_EACH (member, node->value) *ens_members_claim(&members, member->key) = *member;
    for (const ens_edit_node *child = node->first; child; child = child->next) {
        ens_json value = ens_edited_value(tree, child);
        value.key = child->key;
        *ens_members_claim(&members, child->key) = value;
    }
    return ens_members_end(&members);
}

/* An item of an array, in the order of the result: what is inserted comes before what was there. */
typedef struct placed_item {
    size_t index, order;
    ens_json value;
} placed_item;

static int compare_placed(const void *a, const void *b) {
    const placed_item *left = a, *right = b;
    if (left->index != right->index) return left->index < right->index ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static ens_json edited_array(ens_edit_tree *tree, const ens_edit_node *node, size_t most) {
    placed_item *placed = ENS_NEW(tree->arena, placed_item, most);
    ens_json *items = ENS_NEW(tree->arena, ens_json, most);
    if (!placed || !items) return empty_array;
    size_t count = 0, kept = 0;
    for (; count < node->value->count; count++)
        placed[count] = (placed_item){count, SIZE_MAX, *ens_json_at(node->value, count)};
    for (const ens_edit_node *child = node->first; child; child = child->next) {
        ens_json value = ens_edited_value(tree, child);
        if (child->was) {
            placed[child->index].value = value;
        } else {
            placed[count] = (placed_item){child->index, count, value};
            count++;
        }
    }
    ens_sort(placed, count, sizeof *placed, compare_placed);
    for (size_t i = 0; i < count; i++) {
        placed[i].value.key = NULL;
        if (placed[i].value.type != ENS_JSON_ABSENT) items[kept++] = placed[i].value;
    }
    return ens_json_container(ENS_JSON_ARRAY, items, kept);
}

ens_json ens_edited_value(ens_edit_tree *tree, const ens_edit_node *node) {
    if (!node || is_gone(node)) return (ens_json){0};
    if (!node->first) return *node->value;
    size_t most = node->value->count;
    for (const ens_edit_node *child = node->first; child; child = child->next) most++;
    return node->value->type == ENS_JSON_OBJECT ? edited_object(tree, node, most)
                                                : edited_array(tree, node, most);
}

typedef struct edit_lister {
    ens_edit_tree *tree;
    ens_edits *edits;
    ens_buffer pointer;
} edit_lister;

static void list_edit(edit_lister *lister, ens_edit_op op, const char *json) {
    ens_arena *arena = lister->tree->arena;
    ens_edit edit = {op, ens_arena_string(arena, ens_buffer_text(&lister->pointer)), json};
    has_memory(lister->tree, ens_array_push(&arena->alloc, lister->edits, edit));
}

static void add_pointer_step(ens_buffer *pointer, const char *key, size_t index) {
    if (key) {
        ens_pointer_add_key(pointer, key);
    } else {
        ens_pointer_add_index(pointer, index);
    }
}

static bool have_one_shape(const ens_json *a, const ens_json *b) {
    if (!is_container(a) || a->type != b->type || a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++) {
        if (!ens_same(ens_json_at(a, i)->key, ens_json_at(b, i)->key)) return false;
    }
    return true;
}

/* Only the parts that differ, so that the others keep their spelling and their comments. */
static void list_differences(edit_lister *lister, const ens_json *old, const ens_json *value,
                             const char *json) {
    if (!have_one_shape(old, value)) {
        if (!ens_json_equal(old, value))
            list_edit(lister, ENS_EDIT_SET,
                      json ? json : ens_json_line(lister->tree->arena, value));
        return;
    }
    size_t length = lister->pointer.size;
    for (size_t i = 0; i < old->count; i++) {
        add_pointer_step(&lister->pointer, ens_json_at(old, i)->key, i);
        list_differences(lister, ens_json_at(old, i), ens_json_at(value, i), NULL);
        ens_buffer_truncate(&lister->pointer, length);
    }
}

static void list_node(edit_lister *lister, const ens_edit_node *node) {
    if (is_gone(node)) {
        if (node->was) list_edit(lister, ENS_EDIT_REMOVE, NULL);
    } else if (node->value != node->was) {
        ens_json value = ens_edited_value(lister->tree, node);
        const char *json = node->first ? NULL : node->json;
        if (node->was) {
            list_differences(lister, node->was, &value, json);
        } else {
            list_edit(lister, node->key ? ENS_EDIT_SET : ENS_EDIT_INSERT,
                      json ? json : ens_json_line(lister->tree->arena, &value));
        }
    } else {
        size_t length = lister->pointer.size;
        for (const ens_edit_node *child = node->first; child; child = child->next) {
            add_pointer_step(&lister->pointer, child->key, child->index);
            list_node(lister, child);
            ens_buffer_truncate(&lister->pointer, length);
        }
    }
}

void ens_list_edits(ens_edit_tree *tree, const ens_edit_node *root, ens_edits *edits) {
    edit_lister lister = {tree, edits, {.alloc = tree->arena->alloc}};
    if (root) list_node(&lister, root);
    has_memory(tree, !lister.pointer.failed);
    ens_buffer_free(&lister.pointer);
}
