#include "editor/panels/panels.h"

#include "base/text.h"
#include "format/registry.h"

/* What a feature's x-icon may name, and its character in the icon font. */
static const struct {
    const char *name;
    int character;
} named_icons[] = {
    {"access-point", 0xF002},
    {"airplane-takeoff", 0xF5D5},
    {"bell", 0xF09A},
    {"cloud", 0xF15F},
    {"crop-square", 0xF1A2},
    {"crosshairs", 0xF1A3},
    {"cube-outline", 0xF1A7},
    {"elevator", 0xF1ED},
    {"exit-to-app", 0xF206},
    {"fire", 0xF238},
    {"flag", 0xF23B},
    {"flower", 0xF24A},
    {"hand-pointing-right", 0xF2C7},
    {"heart-broken", 0xF2D4},
    {"key", 0xF306},
    {"lightbulb", 0xF335},
    {"lock", 0xF33E},
    {"login", 0xF342},
    {"pine-tree", 0xF405},
    {"play-circle-outline", 0xF40D},

    {"rocket", 0xF463},
    {"rotate-right", 0xF467},
    {"shield", 0xF498},
    {"star", 0xF4CE},
    {"target", 0xF4FE},
    {"terrain", 0xF509},
    {"vector-polygon", 0xF560},
    {"video", 0xF567},
    {"view-grid", 0xF570},
    {"volume-high", 0xF57E},
    {"water", 0xF58C},
    {"weather-fog", 0xF591},
    {"weather-partlycloudy", 0xF595},
    {"weather-snowy", 0xF598},
    {"weather-sunset", 0xF59A},
    {"white-balance-sunny", 0xF5A8},
};

ens_ui_icon ens_feature_icon(ens_workspace *workspace, const char *feature) {
    const ens_entry *entry =
        ens_registry_find(ens_workspace_registry(workspace), ENS_FEATURES, feature);
    const char *name = entry ? ens_get_string(entry->json, "x-icon", NULL) : NULL;
    for (size_t i = 0; i < ENS_COUNT(named_icons); i++) {
        if (ens_same(name, named_icons[i].name)) return (ens_ui_icon)named_icons[i].character;
    }
    return ENS_ICON_PUZZLE;
}

static ens_ui_icon piece_icon(ens_workspace *workspace, const ens_json *piece) {
    if (ens_json_get(piece, "ensemble")) return ENS_ICON_PACKAGE;
    if (ens_json_get(piece, "mesh")) return ENS_ICON_CUBE;
    const char *feature = ens_json_key(ens_json_at(ens_json_get(piece, "features"), 0));
    return feature ? ens_feature_icon(workspace, feature) : ENS_ICON_BOUNDS;
}

ens_ui_icon ens_item_icon(ens_workspace *workspace, ens_item item) {
    switch (item.kind) {
    case ENS_ITEM_PIECE:
    case ENS_ITEM_PREVIEW: return piece_icon(workspace, ens_item_json(workspace, item));
    case ENS_ITEM_POINT: return ENS_ICON_MARKER;
    case ENS_ITEM_ZONE: return ENS_ICON_ZONE;
    case ENS_ITEM_PATH: return ENS_ICON_PATH;
    case ENS_ITEM_LINK: return ENS_ICON_LINK;
    default: return ENS_ICON_DOCUMENT;
    }
}

ens_ui_icon ens_log_icon(ens_log_level level) {
    if (level == ENS_LOG_NOTE) return ENS_ICON_INFO;
    return level == ENS_LOG_ERROR ? ENS_ICON_ERROR : ENS_ICON_WARNING;
}

ens_ui_color ens_log_color(const ens_ui *ui, ens_log_level level) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    if (level == ENS_LOG_NOTE) return theme->text_dim;
    return level == ENS_LOG_ERROR ? theme->error : theme->warning;
}

ens_log_level ens_problem_level(const ens_problem *problem) {
    return problem->severity == ENS_ERROR ? ENS_LOG_ERROR : ENS_LOG_WARNING;
}

const char *ens_pass_text(ens_ui *ui, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ens_arena_vformat(ens_ui_scratch(ui), format, arguments);
    va_end(arguments);
    return text ? text : "";
}

void ens_set_text(ens_buffer *buffer, const char *text) {
    if (text && text == buffer->bytes) return;
    ens_buffer_truncate(buffer, 0);
    if (text) ens_buffer_add_string(buffer, text);
}
