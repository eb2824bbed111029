/* An object as an author would start one. */
#include "json/merge.h"
#include "json/writer.h"
#include "world/document/compiler.h"

static ens_json string_member(const char *key, const char *string) {
    return (ens_json){.key = key, .string = string, .type = ENS_JSON_STRING};
}

static void write_filled_object(ens_doc_compiler *compiler, const ens_json *object,
                                ens_buffer *text) {
    ens_json_writer writer = {.out = text, .open_levels = 1};
    const ens_json *filled = ens_doc_filled(compiler, "object", object);
    ens_write_object(&writer, NULL);
    ENS_JSON_EACH (member, filled) {
        /* Each part of an object is defined under its own key. */
        bool is_part = member->type == ENS_JSON_OBJECT;
        ens_write_value(&writer, member->key,
                        is_part ? ens_doc_filled(compiler, member->key, member) : member);
    }
    ens_write_object_end(&writer);
    if (text->failed) ens_doc_out_of_memory(compiler);
}

bool ens_doc_prepare_object(const ens_world_doc_desc *desc, const char *entity_id, ens_buffer *text,
                            ens_report *report) {
    ens_json_doc *json = ens_doc_read_text(desc, report);
    if (!json) return false;
    ens_doc_compiler compiler = ens_doc_compiler_make(json, report);
    const ens_json *given = &json->root;
    ens_json mesh = string_member("mesh", ens_json_get(given, "model") ? "model" : "box");
    ens_json id = string_member("entityId", entity_id);
    ens_json below = ens_json_container(ENS_JSON_OBJECT, &mesh, 1);
    ens_json above = ens_json_container(ENS_JSON_OBJECT, &id, 1);
    const ens_json *layers[] = {&below, given, &above};
    ens_json object = given->type == ENS_JSON_OBJECT
                          ? ens_json_overlay(&compiler.scratch, layers, ENS_COUNT(layers))
                          : *given;
    if (ens_doc_check_shape(&compiler, "object", &object)) ens_doc_check_object(&compiler, &object);
    if (!ens_doc_has_failed(&compiler)) write_filled_object(&compiler, &object, text);
    bool is_prepared = ens_doc_compiler_end(&compiler);
    ens_json_free(json);
    return is_prepared;
}
