/* The studio as JSON, so that a test can aim a mouse or a controller at a label. */
#include "editor/studio/inside.h"

static void write_quat(ens_json_writer *writer, const char *key, ens_quat turn) {
    ens_write_numbers(writer, key, (double[]){turn.x, turn.y, turn.z, turn.w}, 4);
}

static void write_rect(ens_json_writer *writer, const char *key, ens_ui_rect rect) {
    ens_write_numbers(writer, key, (double[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

/* Through the middles of its edges. It is empty where the window does not show it. */
static ens_ui_rect in_window(const ens_studio *studio, const ens_board *board, ens_ui_rect rect) {
    float x = rect.x + rect.width / 2, y = rect.y + rect.height / 2;
    ens_ui_point ends[] = {
        {rect.x, y}, {rect.x + rect.width, y}, {x, rect.y}, {x, rect.y + rect.height}};
    for (size_t i = 0; i < ENS_COUNT(ends); i++) {
        if (studio->is_worn ||
            !ens_project_to_window(&studio->screen, ens_board_place(board, ends[i]), &ends[i])) {
            return (ens_ui_rect){0};
        }
    }
    return (ens_ui_rect){ends[0].x, ends[2].y, ends[1].x - ends[0].x, ends[3].y - ends[2].y};
}

static void write_places(const ens_editor *editor, size_t index, ens_ui_rect rect,
                         ens_json_writer *writer) {
    const ens_board *board = &editor->studio.items[index];
    ens_ui_point middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    write_rect(writer, "rect", in_window(&editor->studio, board, rect));
    ens_write_string(writer, "board", ens_board_title(editor, index));
    write_rect(writer, "onBoard", rect);
    ens_write_vec3(writer, "at", ens_board_place(board, middle));
}

void ens_describe_board_widgets(const ens_editor *editor, ens_json_writer *writer) {
    for (size_t i = 0; i < editor->studio.boards.count; i++) {
        const ens_board *board = &editor->studio.items[i];
        if (board->is_hidden) continue;
        for (size_t at = 0; at < ens_ui_entry_count(board->ui); at++) {
            ens_ui_rect rect = ens_ui_entry_at(board->ui, at).rect;
            if (ens_ui_is_empty(rect)) continue;
            ens_write_object(writer, NULL);
            ens_ui_describe_entry(board->ui, at, writer);
            write_places(editor, i, ens_board_points(board, rect), writer);
            ens_write_object_end(writer);
        }
        if (board->has_no_bar) continue;
        ens_write_object(writer, NULL);
        ens_write_string(writer, "label", "Bar");
        ens_write_string(writer, "path", ens_board_title(editor, i));
        ens_write_string(writer, "kind", "bar");
        ens_write_string(writer, "value", NULL);
        write_places(editor, i, ens_board_bar(board), writer);
        ens_write_object_end(writer);
    }
}

/* What the tools have labelled, in the world. */
static void describe_labels(const ens_tool_picture *picture, ens_json_writer *writer) {
    ens_write_array(writer, "labels");
    for (size_t i = 0; i < picture->label_count; i++) {
        ens_write_object(writer, NULL);
        ens_write_string(writer, "label", picture->labels[i].text);
        ens_write_vec3(writer, "at", picture->labels[i].at);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

void ens_describe_studio(const ens_editor *editor, ens_json_writer *writer) {
    const ens_studio *studio = &editor->studio;
    if (!studio->is_open) return;
    ens_write_object(writer, "room");
    ens_write_vec3(writer, "at", studio->room.at);
    write_quat(writer, "rotation", studio->room.rotation);
    ens_write_number(writer, "scale", studio->room.scale.x);
    ens_write_bool(writer, "worn", studio->is_worn);
    ens_write_object_end(writer);

    ens_write_array(writer, "boards");
    for (size_t i = 0; i < studio->boards.count; i++) {
        const ens_board *board = &studio->items[i];
        ens_write_object(writer, NULL);
        ens_write_string(writer, "title", ens_board_title(editor, i));
        ens_write_bool(writer, "shown", !board->is_hidden);
        ens_write_bool(writer, "focused", board == studio->boards.focused);
        ens_write_bool(writer, "pinned", studio->berths[i].is_pinned);
        ens_write_vec3(writer, "at", board->at);
        write_quat(writer, "rotation", board->rotation);
        ens_write_numbers(writer, "size", (double[]){board->width, board->height}, 2);
        ens_write_number(writer, "pointSize", board->point_size);
        write_rect(writer, "face", board->face);
        ens_write_number(writer, "drawings", (double)studio->berths[i].drawings);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
    if (ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN) {
        describe_labels(&editor->viewport.picture, writer);
    }
}
