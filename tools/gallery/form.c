/* A form over a JSON text, which is checked against its schema after each edit. */
#include "gallery.h"

#include "base/report.h"
#include "base/text.h"
#include "json/edit.h"

#include "lamp.inc"

static void note_problem(void *user, const ens_finding *finding) {
    form *state = user;
    if (finding->kind == ENS_FOUND_WIDGET || state->problem_count == ENS_COUNT(state->problems))
        return;
    bool is_unknown = finding->kind == ENS_FOUND_UNKNOWN_KEY;
    ens_ui_form_problem problem = {
        .pointer = ens_arena_string(&state->arena, finding->pointer),
        .severity = is_unknown ? ENS_WARNING : ENS_ERROR,
        .message = is_unknown ? "A lamp has no such field"
                              : ens_arena_format(&state->arena, "It %s", finding->message),
        .fix = is_unknown ? "Remove" : NULL,
    };
    if (!state->arena.failed) state->problems[state->problem_count++] = problem;
}

static void check(form *state) {
    ens_arena_free(&state->arena);
    state->problem_count = 0;
    ens_schema_validate(state->schema, &state->value->root,
                        &(ens_schema_visitor){.found = note_problem, .user = state});
}

bool start_form(form *state, ens_report *report) {
    state->schema_text = ens_json_parse(NULL, "lamp.schema.json", lamp_schema_json,
                                        sizeof lamp_schema_json - 1, report);
    state->value = ens_json_parse(NULL, "lamp.json", lamp_json, sizeof lamp_json - 1, report);
    if (!state->schema_text || !state->value) return false;
    state->schema = ens_schema_compile(NULL, state->schema_text, &state->schema_text->root, report);
    if (state->schema) check(state);
    return state->schema != NULL;
}

void stop_form(form *state) {
    ens_schema_free(state->schema);
    ens_json_free(state->schema_text);
    ens_json_free(state->value);
    ens_arena_free(&state->arena);
}

static void apply(gallery *app, const ens_edit *edit) {
    form *state = &app->form;
    ens_buffer text = {0};
    ens_report problems = {0};
    ens_json_doc *next = NULL;
    if (ens_json_edit(state->value, edit, 1, &text, &problems)) {
        next = ens_json_adopt("lamp.json", &text, &problems);
    }
    if (problems.count > 0) say(app, "%s", problems.problems[0].message);
    ens_report_free(&problems);
    ens_buffer_free(&text);
    if (!next) return;
    ens_json_free(state->value);
    state->value = next;
    check(state);
}

static void list_choices(void *user, const ens_json *schema, const char *pointer,
                         ens_ui_choices *choices) {
    (void)user, (void)pointer;
    bool is_mesh = ens_same(ens_get_string(schema, "x-widget", NULL), "mesh");
    for (size_t i = 0; i < (is_mesh ? THUMBNAILS : 2); i++) {
        const char *piece = i == 0 ? "generator" : "windmill";
        ens_ui_add_choice(choices,
                          &(ens_ui_option){is_mesh ? mesh_name(i) : piece,
                                           .icon = is_mesh ? ENS_ICON_CUBE : ENS_ICON_LINK});
    }
}

void build_form(void *user, ens_ui *ui) {
    gallery *app = user;
    const form *state = &app->form;
    const ens_json *value = &state->value->root;
    ens_ui_scroll(ui, "Fields", &(ens_ui_scroll_options){.padding = ens_ui_theme_of(ui)->padding});
    ens_ui_form_edit edit = ens_ui_form(ui, "Lamp",
                                        &(ens_ui_form_desc){
                                            .schema = &state->schema_text->root,
                                            .values = &value,
                                            .value_count = 1,
                                            .problems = state->problems,
                                            .problem_count = state->problem_count,
                                            .choices = list_choices,
                                        });
    ens_ui_end(ui);

    ens_arena arena = {0};
    ens_edit plain;
    if (edit.op == ENS_UI_FORM_PICK) {
        say(app, "There is nothing here to pick %s from", edit.label);
    } else if (edit.op == ENS_UI_FORM_FIX) {
        apply(app, &(ens_edit){ENS_EDIT_REMOVE, .path = state->problems[edit.problem].pointer});
    } else if (edit.op != ENS_UI_FORM_NOTHING &&
               ens_ui_form_resolve(&edit, value, &arena, &plain)) {
        if (edit.phase == ENS_UI_FINISHED) say(app, "Changed %s", edit.label);
        apply(app, &plain);
    }
    ens_arena_free(&arena);
}
