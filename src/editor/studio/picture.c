/* Drawing the boards: over the window, or in the world for a headset. */
#include "editor/studio/inside.h"

#include "editor/panels/captions.h"

enum { LABEL_PITCH = 32 }; /* points between the lines of the sheet of labels */
enum { STEPS = 6, LINES = STEPS + 3 };

/* ---- Gathering overlays. Their vertices are found only at the end, as the array moves. ---- */

static void begin_overlays(ens_studio *studio) {
    studio->overlays.count = studio->vertices.count = 0;
}

static void add_borrowed(ens_editor *editor, const ens_overlay *overlays, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (overlays[i].vertex_count == 0) continue;
        (void)ens_array_push(&editor->alloc, &editor->studio.overlays, overlays[i]);
    }
}

/* Room for the vertices of a new overlay; NULL if memory runs out, and it is left out. */
static ens_overlay_vertex *add_own(ens_editor *editor, ens_overlay overlay) {
    ens_studio *studio = &editor->studio;
    size_t first = studio->vertices.count;
    overlay.vertices = NULL;
    if (overlay.vertex_count == 0 ||
        !ens_array_reserve(&editor->alloc, &studio->vertices, first + overlay.vertex_count) ||
        !ens_array_push(&editor->alloc, &studio->overlays, overlay)) {
        return NULL;
    }
    studio->vertices.count += overlay.vertex_count;
    return &studio->vertices.items[first];
}

static void end_overlays(ens_studio *studio, ens_frame *frame) {
    size_t next = 0;
    for (size_t i = 0; i < studio->overlays.count; i++) {
        ens_overlay *overlay = &studio->overlays.items[i];
        if (overlay->vertices) continue;
        overlay->vertices = &studio->vertices.items[next];
        next += overlay->vertex_count;
    }
    frame->overlays = studio->overlays.items;
    frame->overlay_count = studio->overlays.count;
}

static ens_vec3 place_of(const ens_overlay_vertex *vertex) {
    return (ens_vec3){vertex->at[0], vertex->at[1], vertex->at[2]};
}

static void put(ens_overlay_vertex *vertex, ens_vec3 at) {
    vertex->at[0] = (float)at.x;
    vertex->at[1] = (float)at.y;
    vertex->at[2] = (float)at.z;
}

/* ---- Over the window. The scene may be orthographic, so boards are projected here. ---- */

static bool project(const ens_studio *studio, ens_vec3 origin, ens_overlay_vertex *vertex) {
    ens_ui_point pixel = {0};
    bool is_ahead =
        ens_project_to_window(&studio->screen, ens_vec3_add(origin, place_of(vertex)), &pixel);
    put(vertex, (ens_vec3){pixel.x, pixel.y, 0});
    return is_ahead;
}

/* How far across a rectangle a line of its grid is. The outer two lie `rim` beyond it. */
static double line_at(int line, double rim) {
    if (line == 0) return -rim / 2;
    return line == LINES - 1 ? 1 + rim / 2 : rim / 2 + (1 - rim) * (line - 1) / STEPS;
}

/* A grid keeps the texture in perspective, and its rim fades out over a pixel. */
static void add_rectangle(ens_editor *editor, const ens_overlay *of,
                          const ens_overlay_vertex *six) {
    const ens_studio *studio = &editor->studio;
    const ens_overlay_vertex *first = &six[0], *last = &six[2];
    ens_vec3 across = ens_vec3_sub(place_of(&six[1]), place_of(first));
    ens_vec3 down = ens_vec3_sub(place_of(last), place_of(&six[1]));
    double pixel = studio->items[ENS_BOARD_MENUS].point_size / ens_window_zoom(&studio->screen);
    ens_overlay_vertex grid[LINES][LINES];
    for (int row = 0; row < LINES; row++) {
        for (int column = 0; column < LINES; column++) {
            double x = line_at(column, fmin(pixel / ens_vec3_length(across), 0.5));
            double y = line_at(row, fmin(pixel / ens_vec3_length(down), 0.5));
            ens_overlay_vertex *vertex = &grid[row][column];
            *vertex = *first;
            put(vertex, ens_vec3_add(place_of(first), ens_vec3_add(ens_vec3_scale(across, x),
                                                                   ens_vec3_scale(down, y))));
            vertex->uv[0] += (float)ens_clamp(x, 0, 1) * (last->uv[0] - first->uv[0]);
            vertex->uv[1] += (float)ens_clamp(y, 0, 1) * (last->uv[1] - first->uv[1]);
            if (row % (LINES - 1) == 0 || column % (LINES - 1) == 0) vertex->color[3] = 0;
            if (!project(studio, of->origin, vertex)) return;
        }
    }
    enum { CELLS = (LINES - 1) * (LINES - 1) };
    static const int corners[] = {0, 1, 3, 0, 3, 2};
    ens_overlay_vertex *next =
        add_own(editor, (ens_overlay){.vertex_count = (size_t)6 * CELLS, .texture = of->texture});
    for (int i = 0; next && i < 6 * CELLS; i++) {
        int cell = i / 6, corner = corners[i % 6];
        next[i] = grid[cell / (LINES - 1) + corner / 2][cell % (LINES - 1) + corner % 2];
    }
}

static void add_projected(ens_editor *editor, const ens_overlay *overlay) {
    if (overlay->texture.slot) {
        for (size_t i = 0; i < overlay->vertex_count; i += 6) {
            add_rectangle(editor, overlay, &overlay->vertices[i]);
        }
        return;
    }
    ens_overlay_vertex *next =
        add_own(editor, (ens_overlay){.vertex_count = overlay->vertex_count});
    for (size_t i = 0; next && i < overlay->vertex_count; i++) {
        next[i] = overlay->vertices[i];
        if (!project(&editor->studio, overlay->origin, &next[i])) next[i].color[3] = 0;
    }
}

static bool present_window(ens_editor *editor) {
    ens_studio *studio = &editor->studio;
    const ens_ui_output *window = ens_ui_output_of(editor->ui);
    const ens_overlay *boards;
    size_t count = ens_boards_overlays(&studio->boards, studio->head.at, &boards);
    begin_overlays(studio);
    add_borrowed(editor, window->overlays, window->overlay_count);
    for (size_t i = 0; i < count; i++) add_projected(editor, &boards[i]);

    size_t size = studio->vertices.count * sizeof *studio->vertices.items;
    uint64_t hash = size ? ens_hash(studio->vertices.items, size, 0) : 0;
    if (hash == studio->window_hash && !studio->is_window_stale) return false;
    studio->window_hash = hash;
    studio->is_window_stale = false;
    ens_frame frame = {studio->screen.width, studio->screen.height,
                       .framebuffer = studio->screen.framebuffer, .no_scene = true};
    end_overlays(studio, &frame);
    if (editor->painter) ens_render(editor->presenter.renderer, &frame, NULL);
    return true;
}

bool ens_present_studio(ens_editor *editor, bool has_window_changed) {
    ens_studio *studio = &editor->studio;
    studio->is_window_stale |= has_window_changed;
    if (editor->painter) ens_ui_upload(&editor->presenter, NULL);
    for (size_t i = 0; i < studio->boards.count; i++) {
        ens_board *board = &studio->items[i];
        ens_board_berth *berth = &studio->berths[i];
        if (board->is_hidden || !berth->is_stale) continue;
        berth->is_stale = editor->painter && !ens_ui_present_board(&editor->presenter, board, NULL);
        berth->drawings++;
        studio->is_window_stale = true;
    }
    return !studio->is_worn && present_window(editor);
}

/* ---- In the world ---- */

/* The window's widgets write the labels one below the other, and each is then stood by its item. */
void ens_build_worn_view(ens_editor *editor, ens_ui *ui) {
    ens_tool_picture *picture = &editor->viewport.picture;
    *picture = (ens_tool_picture){0};
    if (!editor->viewport.shows_other_world)
        *picture = ens_tools_draw(editor->tools, &editor->view);
    float y = LABEL_PITCH / 2.0F;
    for (size_t i = 0; i < picture->label_count; i++) {
        if (picture->labels[i].is_handle) continue;
        ens_draw_label(ui, &picture->labels[i], (ens_ui_point){0, y});
        y += LABEL_PITCH;
    }
}

static void add_labels(ens_editor *editor, const ens_overlay *sheet) {
    const ens_tool_picture *picture = &editor->viewport.picture;
    const ens_lens lens = ens_view_lens(&editor->view);
    const float scale = ens_ui_scale(editor->ui);
    ens_overlay_vertex *next =
        add_own(editor, (ens_overlay){ENS_IN_FRONT, NULL, sheet->vertex_count, sheet->texture,
                                      .origin = lens.eye});
    size_t index = 0, line = 0; /* the sheet goes from top to bottom, as the labels do */
    for (size_t i = 0; next && i < sheet->vertex_count; i++) {
        next[i] = sheet->vertices[i];
        float x = next[i].at[0] / scale, y = next[i].at[1] / scale;
        while (index < picture->label_count &&
               (picture->labels[index].is_handle || (float)(line + 1) * LABEL_PITCH <= y)) {
            line += !picture->labels[index++].is_handle;
        }
        if (index == picture->label_count) {
            next[i] = (ens_overlay_vertex){0};
            continue;
        }
        ens_vec3 at = picture->labels[index].at;
        double size = ens_lens_point_size(&lens, at), up = ((double)line + 0.5) * LABEL_PITCH - y;
        ens_vec3 offset =
            ens_vec3_add(ens_vec3_scale(lens.right, x * size), ens_vec3_scale(lens.up, up * size));
        put(&next[i], ens_vec3_add(ens_vec3_sub(at, lens.eye), offset));
    }
}

static void add_in_world(ens_editor *editor, const ens_overlay *overlay) {
    const ens_mat4 room = ens_room_matrix(&editor->studio);
    ens_overlay moved = *overlay;
    moved.origin = ens_mat4_point(&room, overlay->origin);
    ens_overlay_vertex *next = add_own(editor, moved);
    for (size_t i = 0; next && i < overlay->vertex_count; i++) {
        next[i] = overlay->vertices[i];
        put(&next[i], ens_mat4_direction(&room, place_of(&next[i])));
    }
}

bool ens_draw_studio(ens_editor *editor, ens_frame frame) {
    ens_studio *studio = &editor->studio;
    if (!studio->is_open) return false;
    begin_overlays(studio);
    if (ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN) {
        const ens_ui_output *labels = ens_ui_output_of(editor->ui);
        add_borrowed(editor, editor->viewport.picture.overlays,
                     editor->viewport.picture.overlay_count);
        for (size_t i = 0; studio->is_worn && i < labels->overlay_count; i++) {
            add_labels(editor, &labels->overlays[i]);
        }
    }
    const ens_overlay *boards;
    size_t count = ens_boards_overlays(&studio->boards, studio->head.at, &boards);
    for (size_t i = 0; i < count; i++) add_in_world(editor, &boards[i]);
    add_borrowed(editor, frame.overlays, frame.overlay_count);
    end_overlays(studio, &frame);

    /* A giant would see nothing but the fog. */
    const double least_giant = 4;
    ens_look look = editor->look;
    look.has_fog &= studio->room.scale.x < least_giant;
    return ens_paint_frame(editor->painter, frame, &look);
}
