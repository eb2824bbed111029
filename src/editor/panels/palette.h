/* All that can be inserted, by library and family. */
#ifndef ENS_EDITOR_PANELS_PALETTE_H
#define ENS_EDITOR_PANELS_PALETTE_H

#include "editor/model/commands.h"
#include "ensemble/editor.h"
#include "ui/list.h"

#define ENS_DRAGGED_THING "thing"

typedef struct ens_palette {
    ens_buffer search, library; /* an empty library is all of them */
    bool wants_search_focus, shows_newest_library;

    ens_arena listing;
    ens_thing_list things;
    uint64_t listing_key; /* of the revision and the document that they are from */

    /* Those that the search and the library leave. */
    ens_arena sifting;
    const ens_thing **shown;
    ens_ui_grid_group *groups;
    size_t shown_count, group_count;
    uint64_t sifting_key;
} ens_palette;

ens_palette ens_palette_make(ens_allocator alloc);
void ens_palette_free(ens_palette *palette);
void ens_build_palette(void *user, ens_ui *ui);

/* A submenu for each family of the utilities. */
void ens_build_utility_menus(ens_editor *editor, ens_ui *ui);

/* With no search. NULL shows them all. */
void ens_show_library(ens_palette *palette, const char *library);

/* Up to date until the workspace next changes. */
ens_thing_list ens_palette_things(ens_editor *editor);

/* Starts placing what a drag from the palette carries. */
bool ens_place_dragged(ens_editor *editor, const void *dragged);

#endif
