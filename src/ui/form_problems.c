/* Problems, shown on the fields of a form. */
#include "ui/form_field.h"

#include <math.h>
#include <string.h>

bool ens_form_leads_to(const ens_form *form, const char *pointer) {
    size_t size = form->pointer.size;
    if (!pointer) pointer = "";
    return strncmp(pointer, ens_buffer_text(&form->pointer), size) == 0 &&
           (pointer[size] == '\0' || pointer[size] == '/');
}

ens_ui_color ens_form_problem_color(const ens_form *form) {
    ens_ui_color color = 0;
    for (size_t i = 0; i < form->desc->problem_count; i++) {
        const ens_ui_form_problem *problem = &form->desc->problems[i];
        if (!ens_form_leads_to(form, problem->pointer)) continue;
        if (problem->severity == ENS_ERROR) return form->theme->error;
        color = form->theme->warning;
    }
    return color;
}

bool ens_ui_notice(ens_ui *ui, size_t depth, ens_severity severity, const char *message,
                   const char *button) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_color color = severity == ENS_ERROR ? theme->error : theme->warning;
    ens_ui_style style = {.size = theme->small_size, .color = color};
    float line = theme->small_size * theme->line_spacing, margin = theme->gap;
    float button_width = button ? ens_ui_text_width(ui, button, NULL) + 3 * theme->padding : 0;
    float width = ens_ui_width_ahead(ui) - ens_form_indent(depth) - ENS_FORM_BUTTON - 2 * margin;
    bool is_below = button_width > width / 3;
    if (!is_below) width -= button_width;
    float height = ens_ui_wrapped_height(ui, fmaxf(width, 40), message, &style);
    float inside = is_below ? height + theme->row_height + margin : height;
    if (button) inside = fmaxf(inside, theme->row_height);
    ens_ui_rect rect =
        ens_ui_place(ui, (ens_ui_want){.height = inside + 2 * margin, .fills_width = true});
    ens_ui_cut_left(&rect, ens_form_indent(depth));
    ens_ui_fill(ui, rect, theme->radius, ens_ui_faded(color, 0.1F));
    ens_ui_record(ui, "label", "Problem", rect, message);

    rect = ens_ui_inset(rect, margin, margin);
    float top = is_below ? rect.y : rect.y + (inside - height) / 2;
    ens_ui_draw_icon(ui, (ens_ui_rect){rect.x, top, theme->icon_size, line},
                     severity == ENS_ERROR ? ENS_ICON_ERROR : ENS_ICON_WARNING,
                     theme->icon_size - 3, color);
    ens_ui_draw_wrapped(ui, (ens_ui_rect){rect.x + ENS_FORM_BUTTON, top, fmaxf(width, 40), height},
                        message, &style);
    if (!button) return false;
    rect = ens_ui_cut_right(&rect, fminf(button_width, rect.width));
    ens_ui_next_rect(ui, is_below ? ens_ui_cut_bottom(&rect, theme->row_height)
                                  : ens_ui_centered(rect, rect.width, theme->row_height));
    return ens_ui_button(ui, button, NULL);
}

void ens_form_build_problems(ens_form *form, const ens_form_field *field, bool takes_rest) {
    for (size_t i = 0; form->is_problem_shown && i < form->desc->problem_count; i++) {
        const ens_ui_form_problem *problem = &form->desc->problems[i];
        if (form->is_problem_shown[i] || !ens_form_leads_to(form, problem->pointer)) continue;
        if (!takes_rest && problem->pointer && problem->pointer[form->pointer.size]) continue;
        form->is_problem_shown[i] = true;
        if (ens_ui_notice(form->ui, field->depth, problem->severity, problem->message,
                          problem->fix)) {
            ens_form_report(form, field, ENS_UI_FORM_FIX, ENS_UI_FINISHED, NULL);
            form->edit.problem = i;
        }
    }
}
