/* What the last frame showed, for finding widgets by label. */
#include "base/number.h"
#include "base/text.h"
#include "ui/context.h"

#include <string.h>

enum { LONGEST_STRING = 4096 };

/* Its strings are offsets into ui->strings, where 0 is "". */
typedef struct ens_ui_recorded {
    const char *kind;
    uint32_t label, path, value;
    ens_ui_rect rect;
    ens_ui_depth depth;
    bool has_value, is_json, is_disabled, is_focused;
} recorded;

void ens_ui_clear_entries(ens_ui *ui) {
    ui->entries.count = 0;
    if (ui->strings.failed) {
        ens_buffer_free(&ui->strings);
        ui->strings = (ens_buffer){.alloc = ui->alloc};
    }
    ens_buffer_truncate(&ui->strings, 0);
    ens_buffer_add_char(&ui->strings, 0);
}

static const char *string_at(const ens_ui *ui, uint32_t offset) {
    return offset ? ui->strings.bytes + offset : "";
}

static uint32_t keep_string(ens_ui *ui, const char *text) {
    size_t at = ui->strings.size, size = 0;
    while (text && size < LONGEST_STRING && text[size]) size++;
    while (size && ens_utf8_continues(text[size])) size--;
    if (!size) return 0;
    ens_buffer_add(&ui->strings, text, size);
    ens_buffer_add_char(&ui->strings, 0);
    return ui->strings.failed ? 0 : (uint32_t)at;
}

uint32_t ens_ui_extend_path(ens_ui *ui, uint32_t path, const char *name) {
    if (!ui->draws || !name || !*name) return path;
    size_t at = ui->strings.size, size = strlen(string_at(ui, path));
    char *start = size ? ens_buffer_extend(&ui->strings, size + 1) : NULL;
    if (start) {
        memcpy(start, string_at(ui, path), size);
        start[size] = '/';
    }
    return keep_string(ui, name) ? (uint32_t)at : 0;
}

static void record(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                   const char *value, bool is_json) {
    ens_ui_rect visible = ens_ui_intersect(rect, ui->top->clip);
    float x = roundf(visible.x * ui->scale), y = roundf(visible.y * ui->scale);
    bool is_last = rect.x == ui->last_rect.x && rect.y == ui->last_rect.y;
    recorded entry = {.kind = kind,
                      .path = ui->top->path,
                      .rect = {x, y, roundf((visible.x + visible.width) * ui->scale) - x,
                               roundf((visible.y + visible.height) * ui->scale) - y},
                      .depth = ui->top->depth,
                      .has_value = value != NULL,
                      .is_disabled = ens_ui_is_disabled(ui),
                      .is_focused = is_last && ui->focus && ui->focus == ui->last_id};
    entry.label = keep_string(ui, label);
    entry.value = keep_string(ui, value);
    entry.is_json = is_json && entry.value;
    (void)ENS_UI_PUSH(ui, &ui->entries, entry);
}

void ens_ui_record(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                   const char *value) {
    if (ui->draws) record(ui, kind, label, rect, value, false);
}

void ens_ui_record_number(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                          double value) {
    if (ui->draws) record(ui, kind, label, rect, ens_number(value).text, true);
}

void ens_ui_record_bool(ens_ui *ui, const char *kind, const char *label, ens_ui_rect rect,
                        bool value) {
    if (ui->draws) record(ui, kind, label, rect, value ? "true" : "false", true);
}

size_t ens_ui_entry_count(const ens_ui *ui) {
    return ui->entries.count;
}

ens_ui_entry ens_ui_entry_at(const ens_ui *ui, size_t index) {
    const recorded *entry = &ui->entries.items[index];
    return (ens_ui_entry){string_at(ui, entry->label),
                          string_at(ui, entry->path),
                          entry->kind,
                          string_at(ui, entry->value),
                          entry->rect,
                          entry->is_disabled,
                          entry->is_focused};
}

static bool matches(const char *query, const char *path, const char *label) {
    size_t size = strlen(query), label_size = strlen(label);
    if (label_size > size || strcmp(query + size - label_size, label) != 0) return false;
    const char *end = query + size - label_size;
    if (end > query && end[-1] != '/') return false;
    while (query < end && *path) {
        size_t name = strcspn(path, "/");
        if (strncmp(query, path, name) == 0 && query[name] == '/') query += name + 1;
        path += name + (path[name] == '/');
    }
    return query >= end;
}

static int rank_of(const recorded *entry) {
    static const char *const passive[] = {"label", "heading", "property", "group",   "scroll",
                                          "popup", "dialog",  "panel",    "tooltip", "drag"};
    bool is_control = true;
    for (size_t i = 0; i < ENS_COUNT(passive); i++)
        is_control &= !ens_same(entry->kind, passive[i]);
    return 2 * !ens_ui_is_empty(entry->rect) + is_control;
}

bool ens_ui_find(const ens_ui *ui, const char *query, ens_ui_entry *entry) {
    const recorded *best = NULL;
    for (size_t i = 0; i < ui->entries.count; i++) {
        const recorded *other = &ui->entries.items[i];
        if (!matches(query, string_at(ui, other->path), string_at(ui, other->label))) continue;
        int lead = best ? rank_of(other) - rank_of(best) : 1;
        if (lead > 0 || (lead == 0 && other->depth > best->depth)) best = other;
    }
    if (best && entry) *entry = ens_ui_entry_at(ui, (size_t)(best - ui->entries.items));
    return best != NULL;
}

void ens_ui_describe_entry(const ens_ui *ui, size_t index, ens_json_writer *writer) {
    ens_ui_entry entry = ens_ui_entry_at(ui, index);
    ens_write_string(writer, "label", entry.label);
    ens_write_string(writer, "path", entry.path);
    ens_write_string(writer, "kind", entry.kind);
    if (ui->entries.items[index].is_json) {
        ens_write_raw(writer, "value", entry.value);
    } else {
        ens_write_string(writer, "value", ui->entries.items[index].has_value ? entry.value : NULL);
    }
    if (entry.is_disabled) ens_write_bool(writer, "disabled", true);
    if (entry.is_focused) ens_write_bool(writer, "focused", true);
}

void ens_ui_describe(const ens_ui *ui, ens_json_writer *writer) {
    for (size_t i = 0; i < ui->entries.count; i++) {
        ens_ui_rect rect = ui->entries.items[i].rect;
        if (ens_ui_is_empty(rect)) continue;
        ens_write_object(writer, NULL);
        ens_ui_describe_entry(ui, i, writer);
        ens_write_numbers(writer, "rect", (double[]){rect.x, rect.y, rect.width, rect.height}, 4);
        ens_write_object_end(writer);
    }
}
