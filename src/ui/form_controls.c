/* The controls of a form that edit one value. */
#include "ui/form_field.h"

#include "base/math.h"
#include "base/text.h"
#include "json/document.h"
#include "ui/color.h"
#include "ui/shape.h"

#include <string.h>

enum { MOST_SLIDER_STEPS = 400 };

static ens_json string_value(const char *text) {
    return (ens_json){.string = text, .type = ENS_JSON_STRING};
}

/* ---- Numbers ---- */

static const char *unit_of(const ens_form_field *field) {
    const char *unit = ens_as_string(ens_form_keyword(&field->schema, "x-unit"), NULL);
    return ens_same(unit, "deg") ? "\xC2\xB0" : unit;
}

static bool suits_a_slider(const ens_ui_number_options *options) {
    double range = options->max - options->min;
    return options->has_min && options->has_max && range > 0 &&
           range <= MOST_SLIDER_STEPS * (options->step > 0 ? options->step : 1);
}

static double fit_to_multiple(const ens_form_field *field, const ens_ui_number_options *options,
                              double number) {
    double unit = ens_as_number(ens_form_keyword(&field->schema, "multipleOf"), 0);
    if (!(unit > 0)) return number;
    double count = round(number / unit), per_one = round(1 / unit);
    count += options->has_min && count * unit < options->min;
    count -= options->has_max && count * unit > options->max;
    double fitted = per_one * unit == 1 ? count / per_one : count * unit; /* 0.3, not 0.30...04 */
    return isfinite(fitted) ? fitted : number;
}

/* `target` is the field that the number is reported for. */
static void build_number(ens_form *form, const ens_form_field *field, ens_ui_number_options options,
                         const ens_form_field *target, size_t target_mark) {
    options.is_mixed = !field->first || ens_form_is_mixed(field);
    options.is_dim = !field->is_set;
    double number = ens_as_number(field->first, NAN);
    if (!isfinite(number)) {
        ens_json first = ens_form_first_value(&field->schema, form->arena);
        number = ens_as_number(&first, 0);
    }
    bool is_slider = field->kind == ENS_FORM_NUMBER && suits_a_slider(&options);
    ens_ui_change change = is_slider ? ens_ui_slider(form->ui, field->label, &number, &options)
                                     : ens_ui_number(form->ui, field->label, &number, &options);
    if (change == ENS_UI_UNCHANGED || !isfinite(number)) return;
    if (change != ENS_UI_CANCELLED) number = fit_to_multiple(field, &options, number);
    ens_form_leave(form, target_mark);
    ens_form_report_value(form, target, change,
                          (ens_json){.number = number, .type = ENS_JSON_NUMBER});
}

static void build_components(ens_form *form, const ens_form_field *field) {
    static const char *const axes[] = {"X", "Y", "Z"}, *const places[] = {"1", "2", "3", "4"};
    size_t count = ens_form_component_count(&field->schema);
    const ens_json *labels = ens_form_keyword(&field->schema, "x-labels");
    bool is_vector = count == ENS_COUNT(axes) && !labels;
    ens_ui_row(form->ui, &(ens_ui_box){.gap = 2});
    for (size_t i = 0; i < count; i++) {
        ens_form_field part;
        size_t mark = ens_form_enter(form, field, NULL, i, &part);
        const char *name = ens_as_string(ens_json_at(labels, i), is_vector ? axes[i] : NULL);
        part.label = name ? name : places[i];
        ens_ui_number_options options = ens_form_number_options(&part.schema);
        if (options.step == 0) options.step = ens_form_number_options(&field->schema).step;
        options.unit = count < 4 ? unit_of(field) : NULL;
        options.prefix = name;
        options.prefix_color = is_vector ? form->theme->axis[i] : form->theme->text_faint;
        options.outline = ens_form_problem_color(form);
        ens_ui_next_size(form->ui, ENS_UI_FILL, 0);
        build_number(form, &part, options, field->is_linked ? field : &part,
                     field->is_linked ? mark : form->pointer.size);
        ens_form_leave(form, mark);
    }
    ens_ui_end(form->ui);
}

/* ---- Choices ---- */

typedef struct choice_source {
    ens_form *form;
    const ens_form_field *field;
} choice_source;

static const char *option_label(ens_form *form, const ens_json *value, const char *title) {
    if (title) return title;
    return ens_json_is(value, ENS_JSON_STRING) ? value->string : ens_form_json_text(form, value);
}

static void list_options(void *user, ens_ui_choices *choices) {
    const choice_source *source = user;
    const ens_form_schema *schema = &source->field->schema;
    for (size_t i = 0, count = ens_form_option_count(schema); i < count; i++) {
        const char *title;
        const ens_json *value = ens_form_option_at(schema, i, &title);
        ens_ui_add_choice(choices,
                          &(ens_ui_option){.value = ens_form_json_text(source->form, value),
                                           .label = option_label(source->form, value, title)});
    }
}

static void list_names(void *user, ens_ui_choices *choices) {
    const choice_source *source = user;
    const ens_form_schema *schema = &source->field->schema;
    ENS_JSON_EACH (example, ens_form_keyword(schema, "examples")) {
        if (example->type != ENS_JSON_STRING) continue;
        ens_ui_add_choice(choices, &(ens_ui_option){.value = example->string});
    }
    const ens_json *layer = ens_form_layer_with(schema, "x-widget");
    if (!layer) layer = ens_form_layer_with(schema, "x-suggest");
    const ens_ui_form_desc *desc = source->form->desc;
    if (layer && desc->choices) {
        desc->choices(desc->user, layer, ens_buffer_text(&source->form->pointer), choices);
    }
}

static ens_ui_choice_desc choice_for(const ens_form_field *field, choice_source *source) {
    return (ens_ui_choice_desc){.user = source,
                                .placeholder = "None",
                                .is_mixed = ens_form_is_mixed(field),
                                .is_dim = !field->is_set,
                                .outline = field->outline};
}

static void build_enum(ens_form *form, const ens_form_field *field) {
    choice_source source = {form, field};
    ens_ui_choice_desc desc = choice_for(field, &source);
    desc.list = list_options;
    const char *current = NULL, *title = NULL;
    if (field->first) {
        for (size_t i = 0, count = ens_form_option_count(&field->schema); i < count; i++) {
            if (ens_json_equal(ens_form_option_at(&field->schema, i, &title), field->first)) break;
            title = NULL;
        }
        current = ens_form_json_text(form, field->first);
        desc.shown = option_label(form, field->first, title);
    }
    const char *chosen = ens_ui_choice(form->ui, field->label, current, &desc);
    if (chosen) ens_form_report(form, field, ENS_UI_FORM_SET, ENS_UI_FINISHED, chosen);
}

static void build_name(ens_form *form, const ens_form_field *field) {
    choice_source source = {form, field};
    ens_ui_choice_desc desc = choice_for(field, &source);
    desc.list = list_names;
    desc.allows_any = true;
    const char *chosen =
        ens_ui_choice(form->ui, field->label, ens_as_string(field->first, NULL), &desc);
    if (chosen) ens_form_report_value(form, field, ENS_UI_FINISHED, string_value(chosen));

    const char *widget = ens_as_string(ens_form_keyword(&field->schema, "x-widget"), NULL);
    if (!ens_same(widget, "ref") && !ens_same(widget, "point") && !ens_same(widget, "zone") &&
        !ens_same(widget, "path")) {
        return;
    }
    bool is_on = ens_same(form->desc->picking, ens_buffer_text(&form->pointer));
    if (ens_ui_icon_toggle(form->ui, "Pick", ENS_ICON_PICK, NULL, &is_on)) {
        ens_form_report(form, field, ENS_UI_FORM_PICK, ENS_UI_FINISHED, NULL);
    }
}

/* ---- The others ---- */

static void build_bool(ens_form *form, const ens_form_field *field) {
    bool is_on = ens_as_bool(field->first, false);
    ens_ui_toggle_options options = {.hides_label = true, .is_mixed = ens_form_is_mixed(field)};
    if (ens_ui_toggle(form->ui, field->label, &is_on, &options)) {
        ens_form_report(form, field, ENS_UI_FORM_SET, ENS_UI_FINISHED, is_on ? "true" : "false");
    }
}

static ens_ui_text_options text_options_for(const ens_form_field *field) {
    return (ens_ui_text_options){
        .is_mixed = ens_form_is_mixed(field), .is_dim = !field->is_set, .outline = field->outline};
}

/* Half a name means nothing, so text is reported only when it is finished. */
static void build_string(ens_form *form, const ens_form_field *field) {
    ens_ui_text_options options = text_options_for(field);
    const char *text = ens_as_string(field->first, "");
    if (strchr(text, '\n')) options.lines = 3;
    ens_ui_text_result typed = ens_ui_text_field(form->ui, field->label, text, &options);
    if (typed.change != ENS_UI_FINISHED || !typed.text) return;
    ens_form_report_value(form, field, ENS_UI_FINISHED, string_value(typed.text));
}

static void build_color(ens_form *form, const ens_form_field *field) {
    ens_ui_color color = 0xFFFFFFFF;
    ens_ui_color_options options = {.is_empty =
                                        !ens_ui_read_hex(ens_as_string(field->first, ""), &color),
                                    .is_mixed = ens_form_is_mixed(field),
                                    .is_dim = !field->is_set,
                                    .outline = field->outline};
    ens_ui_change change = ens_ui_color_field(form->ui, field->label, &color, &options);
    ens_ui_hex hex = ens_ui_hex_of(color);
    ens_form_report_value(form, field, change, string_value(hex.text));
}

static void build_shape(ens_form *form, const ens_form_field *field) {
    if (!field->first) {
        ens_ui_next_size(form->ui, ENS_UI_FILL, 0);
        if (ens_ui_button(form->ui, "Add", &(ens_ui_button_options){.icon = ENS_ICON_PLUS})) {
            ens_form_report_value(form, field, ENS_UI_FINISHED,
                                  ens_form_first_value(&field->schema, form->arena));
        }
        return;
    }
    ens_ui_shape_options options = {.unit = unit_of(field),
                                    .is_dim = !field->is_set || ens_form_is_mixed(field),
                                    .outline = field->outline};
    ens_ui_shape_result result =
        field->kind == ENS_FORM_CURVE
            ? ens_ui_curve(form->ui, field->label, field->first, &options)
            : ens_ui_footprint(form->ui, field->label, field->first, &options);
    ens_form_report(form, field, ENS_UI_FORM_SET, result.change, result.json);
}

void ens_form_build_control(ens_form *form, const ens_form_field *field) {
    switch (field->kind) {
    case ENS_FORM_NUMBER: {
        ens_ui_number_options options = ens_form_number_options(&field->schema);
        options.unit = unit_of(field);
        options.outline = field->outline;
        build_number(form, field, options, field, form->pointer.size);
        break;
    }
    case ENS_FORM_BOOL: build_bool(form, field); break;
    case ENS_FORM_STRING: build_string(form, field); break;
    case ENS_FORM_NAME: build_name(form, field); break;
    case ENS_FORM_COLOR: build_color(form, field); break;
    case ENS_FORM_ENUM: build_enum(form, field); break;
    case ENS_FORM_NUMBERS: build_components(form, field); break;
    case ENS_FORM_CURVE:
    case ENS_FORM_FOOTPRINT: build_shape(form, field); break;
    default: break;
    }
}

/* ---- JSON as text ---- */

/* Text that was refused stays in its field, until it is mended or the value changes under it. */
typedef struct json_draft {
    ens_arena strings;
    const char *text, *message;
    uint64_t value_hash;
} json_draft;

static void release_draft(void *state) {
    json_draft *draft = state;
    ens_arena_free(&draft->strings);
    draft->text = draft->message = NULL;
}

static json_draft *draft_of(ens_form *form, ens_ui_id field_id) {
    return ens_ui_owning_state(form->ui, field_id, sizeof(json_draft), release_draft);
}

/* Whether a string may go without its quotes: where the schema says nothing of the value. */
static bool takes_plain_text(const ens_form_field *field) {
    return field->parent && field->schema.count == 0 &&
           (!field->key || ens_form_is_map(&field->parent->schema));
}

static bool looks_like_json(const char *text) {
    text += strspn(text, " \t\r\n");
    return text[0] == '{' || text[0] == '[' || text[0] == '"';
}

static bool reads_as_itself(ens_form *form, const char *text) {
    if (looks_like_json(text) || strchr(text, '\n')) return false;
    if (!strchr("-0123456789tfn/ \t\r\xEF", text[0]) || !text[0]) return true;
    ens_json_doc *doc = ens_json_parse(ens_ui_allocator(form->ui), "", text, strlen(text), NULL);
    bool is_json = doc != NULL;
    ens_json_free(doc);
    return !is_json;
}

static void accept_json(ens_form *form, const ens_form_field *field, json_draft *draft,
                        const char *text) {
    ens_report report = {.alloc = *ens_ui_allocator(form->ui)};
    ens_json_doc *doc = ens_json_parse(&report.alloc, "", text, strlen(text), &report);
    release_draft(draft);
    if (report.out_of_memory) {
        ens_ui_out_of_memory(form->ui);
    } else if (doc && report.errors == 0) {
        ens_form_report_value(form, field, ENS_UI_FINISHED, doc->root);
    } else if (takes_plain_text(field) && !looks_like_json(text)) {
        ens_form_report_value(form, field, ENS_UI_FINISHED, string_value(text));
    } else if (report.count > 0) {
        draft->strings = (ens_arena){.alloc = report.alloc};
        draft->message =
            ens_arena_format(&draft->strings, "Not JSON: %s", report.problems[0].message);
        draft->text = draft->message ? ens_arena_string(&draft->strings, text) : NULL;
        draft->value_hash = field->first ? ens_json_hash(field->first) : 0;
    }
    ens_json_free(doc);
    ens_report_free(&report);
}

void ens_form_build_json(ens_form *form, const ens_form_field *field, ens_ui_id field_id) {
    json_draft *draft = draft_of(form, field_id);
    if (!draft) return;
    if (draft->text && draft->value_hash != (field->first ? ens_json_hash(field->first) : 0)) {
        release_draft(draft);
    }
    ens_ui_text_options options = text_options_for(field);
    options.placeholder = takes_plain_text(field) ? "Text or JSON" : "JSON";
    const char *text = "", *string = ens_as_string(field->first, NULL);
    if (draft->text) {
        text = draft->text;
        options = (ens_ui_text_options){.outline = form->theme->error};
    } else if (string && takes_plain_text(field) && reads_as_itself(form, string)) {
        text = string;
    } else if (field->first && !options.is_mixed) {
        text = ens_form_json_text(form, field->first);
    }
    ens_ui_text_result typed = ens_ui_text_field(form->ui, field->label, text, &options);
    if (typed.change == ENS_UI_FINISHED && typed.text) accept_json(form, field, draft, typed.text);
}

void ens_form_build_refusal(ens_form *form, const ens_form_field *field, ens_ui_id field_id) {
    json_draft *draft = draft_of(form, field_id);
    if (!draft || !draft->text) return;
    if (ens_ui_notice(form->ui, field->depth, ENS_ERROR, draft->message, "Discard")) {
        release_draft(draft);
    }
}
