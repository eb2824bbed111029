/* The features of a piece or of a subsystem: its own, and those that its role gives. */
#include "editor/panels/inspection.h"

#include "base/text.h"
#include "format/registry.h"

static const ens_entry *find_entry(const ens_inspection *inspection, ens_table_id table,
                                   const char *name) {
    return name ? ens_registry_find(ens_workspace_registry(inspection->workspace), table, name)
                : NULL;
}

static const ens_json *owner_of(const ens_inspection *inspection, size_t index, const char *base) {
    return ens_json_find(ens_item_json(inspection->workspace, inspection->items.items[index]),
                         base);
}

static bool has_feature(const ens_inspection *inspection, const ens_json *owner, const char *name) {
    return ens_json_get(ens_json_get(owner, "features"), name) ||
           ens_json_get(ens_role_features(inspection->workspace, owner), name);
}

/* An edit would give the feature to all of the selection, so only shared ones are shown. */
static bool is_shared(const ens_inspection *inspection, const char *base, const char *name) {
    for (size_t i = 0; i < inspection->items.count; i++) {
        if (!has_feature(inspection, owner_of(inspection, i, base), name)) return false;
    }
    return true;
}

static const char *field_of(ens_inspection *inspection, const char *base, const char *name) {
    return ens_field_at(inspection, ens_field_at(inspection, base, "features"), name);
}

/* One that a role gives can only be switched off. Taking that away switches it on again. */
static void remove_feature(ens_inspection *inspection, const char *base, const char *name,
                           bool is_off) {
    ens_change *change = ens_inspection_change(inspection, is_off ? "Restore" : "Remove feature");
    const char *field = field_of(inspection, base, name);
    for (size_t i = 0; i < inspection->items.count; i++) {
        ens_item item = inspection->items.items[i];
        const ens_json *owner = owner_of(inspection, i, base);
        const ens_json *own = ens_json_get(owner, "features");
        if (!is_off && ens_json_get(ens_role_features(inspection->workspace, owner), name)) {
            ens_change_set(change, item, field, "false");
        } else if (ens_json_get(own, name)) {
            bool is_last = ens_json_count(own) == 1;
            ens_change_remove(change, item,
                              is_last ? ens_field_at(inspection, base, "features") : field);
        }
    }
}

static const char *note_of(const ens_entry *entry, bool is_off, const ens_json *from_role) {
    if (is_off) return "switched off";
    if (!entry) return "unknown";
    if (ens_get_bool(entry->json, "x-editor-only", false)) return "editor only";
    return from_role ? "from its role" : NULL;
}

static void inspect_feature(ens_inspection *inspection, const char *base, const char *name) {
    if (!is_shared(inspection, base, name)) return;
    ens_ui *ui = inspection->ui;
    const ens_json *owner = ens_json_find(inspection->json, base);
    const ens_entry *entry = find_entry(inspection, ENS_FEATURES, name);
    const ens_json *schema = entry ? entry->json : NULL;
    const char *field = field_of(inspection, base, name);
    const char *readable = ens_ui_readable(ens_ui_scratch(ui), name);
    ens_ui_form_source role = {ens_pass_text(ui, "the role %s", ens_get_string(owner, "role", "")),
                               ens_json_get(ens_role_features(inspection->workspace, owner), name)};
    bool is_off = !ens_as_bool(ens_json_find(inspection->json, field), true), is_removed = false;
    ens_ui_section_options options = {.icon = ens_feature_icon(inspection->workspace, name),
                                      .note = note_of(entry, is_off, role.value),
                                      .note_color = ens_problem_color(inspection, field),
                                      .action = is_off ? "Restore" : "Remove",
                                      .action_icon = is_off ? ENS_ICON_RESET : ENS_ICON_DELETE,
                                      .acted = &is_removed};
    if (options.note_color && !options.note) options.note = "has a problem";
    ens_ui_scope(ui, name);
    if (ens_ui_section(ui, ens_get_string(schema, "title", readable ? readable : name), &options)) {
        ens_ui_form_desc desc = {.schema = schema, .sources = &role, .source_count = !!role.value};
        if (!is_off) ens_inspect(inspection, "Settings", field, desc);
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    if (is_removed) remove_feature(inspection, base, name, is_off);
}

typedef struct feature_offer {
    ens_inspection *inspection;
    const char *base;
} feature_offer;

static void list_features(void *user, ens_ui_choices *choices) {
    const feature_offer *offer = user;
    ens_workspace *workspace = offer->inspection->workspace;
    const ens_table *table = &ens_workspace_registry(workspace)->tables[ENS_FEATURES];
    for (size_t i = 0; i < table->entries.count; i++) {
        const ens_entry *entry = &table->entries.items[i];
        if (is_shared(offer->inspection, offer->base, entry->name) ||
            ens_get_bool(entry->json, "deprecated", false))
            continue;
        ens_ui_option option = {.value = entry->name,
                                .note = ens_get_string(entry->json, "description", NULL),
                                .icon = ens_feature_icon(workspace, entry->name)};
        option.tooltip = option.note;
        ens_ui_add_choice(choices, &option);
    }
}

/* With the settings that the palette would give it, so that it has those that it needs. */
static void add_feature(ens_inspection *inspection, const char *base, const char *name) {
    const ens_entry *entry = find_entry(inspection, ENS_FEATURES, name);
    const ens_json *settings = entry ? ens_json_find(entry->json, "/x-utility/settings") : NULL;
    ens_buffer text = {.alloc = inspection->editor->alloc};
    if (settings) ens_write_value(&(ens_json_writer){.out = &text}, NULL, settings);
    ens_change *change = ens_inspection_change(inspection, "Add feature");
    const char *field = field_of(inspection, base, name);
    for (size_t i = 0; i < inspection->items.count; i++) {
        if (has_feature(inspection, owner_of(inspection, i, base), name)) continue;
        ens_change_set(change, inspection->items.items[i], field, text.size ? text.bytes : "{}");
    }
    ens_buffer_free(&text);
}

void ens_inspect_features(ens_inspection *inspection, const char *base) {
    const ens_json *owner = ens_json_find(inspection->json, base);
    const ens_json *from_role = ens_role_features(inspection->workspace, owner);
    ENS_JSON_EACH (feature, from_role) {
        if (feature->key) inspect_feature(inspection, base, feature->key);
    }
    ENS_JSON_EACH (feature, ens_json_get(owner, "features")) {
        if (feature->key && !ens_json_get(from_role, feature->key)) {
            inspect_feature(inspection, base, feature->key);
        }
    }

    ens_ui *ui = inspection->ui;
    feature_offer offer = {inspection, base};
    ens_ui_choice_desc desc = {.list = list_features,
                               .user = &offer,
                               .icon = ENS_ICON_PLUS,
                               .allows_any = true,
                               .is_button = true};

    ens_show_problems(inspection, ens_field_at(inspection, base, "features"));
    ens_ui_next_size(ui, ENS_UI_FILL, 0);
    const char *chosen = ens_ui_choice(ui, "Add feature", NULL, &desc);
    if (chosen && chosen[0]) add_feature(inspection, base, chosen);
}
