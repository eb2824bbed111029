/* Documents written in place. In their JSON, single quotes stand for double ones, and @ for an
 * artifact. */
#ifndef TEST_WORLD_DOCUMENT_TEXTS_H
#define TEST_WORLD_DOCUMENT_TEXTS_H

#include "kit/fixture.h"

#include "base/base64.h"
#include "world/document/compiler.h"

#define WORLD(members, places)                                                                     \
    "{'format':3,'id':'w','revision':0,'start':'a'," members "'places':[" places "]}"
#define HALL(members) WORLD("'models':{'m':@},", "{'id':'a'," members "},{'id':'b'}")
#define OBJECTS(list) HALL("'objects':[" list "]")
#define BOX(id, more) "{'entityId':'" id "','mesh':'box'" more "}"
#define MODEL(id, more) "{'entityId':'" id "','mesh':'model','model':'m'" more "}"

static inline void add_artifact(ens_buffer *text, const char *members, const void *data,
                                size_t size) {
    ens_buffer glb = make_glb(members, data, size);
    ens_buffer_format(text, "{\"format\":\"glb-static.1\",\"sha256\":\"%s\",\"glb\":\"",
                      ens_sha256_of(glb.bytes, glb.size).hex);
    ens_base64_encode(text, glb.bytes, glb.size);
    ens_buffer_add_string(text, "\"}");
    ens_buffer_free(&glb);
}

/* The artifact is one triangle. */
static inline void add_text(ens_buffer *text, const char *source) {
    static const float corners[] = {TRIANGLE};
    for (;; source++) {
        size_t plain = strcspn(source, "@'");
        ens_buffer_add(text, source, plain);
        source += plain;
        if (!*source) return;
        if (*source == '@') {
            add_artifact(text, "'nodes':[{'mesh':0}]," TRIANGLE_MESH, corners, sizeof corners);
        } else {
            ens_buffer_add_char(text, '"');
        }
    }
}

static inline ens_world_doc *try_world(const char *source, ens_report *report) {
    ens_buffer text = {0};
    add_text(&text, source);
    ens_world_doc_desc desc = {.path = "w.json", .text = text.bytes, .text_size = text.size};
    ens_world_doc *doc = ens_world_doc_load(&desc, report);
    ens_buffer_free(&text);
    return doc;
}

static inline ens_world_doc *load_world(const char *source) {
    ens_report report = {0};
    ens_world_doc *doc = try_world(source, &report);
    if (report.count > 0) fail_msg("%s", report.problems[0].summary);
    assert_non_null(doc);
    return doc;
}

/* It has this one problem, which is then freed. */
static inline void assert_problem(ens_report *report, const char *code, const char *path) {
    assert_codes(report, code);
    assert_string_equal(report->problems[0].path, path);
    assert_true(report->problems[0].line > 0);
    ens_report_free(report);
}

static inline void assert_refused(const char *source, const char *code, const char *path) {
    ens_report report = {0};
    if (try_world(source, &report)) fail_msg("not refused with %s at \"%s\"", code, path);
    assert_problem(&report, code, path);
}

static inline const ens_doc_object *object_of(const ens_world_doc *doc, const char *id) {
    uint32_t index = ens_map_get(&doc->object_by_id, id);
    assert_true(index != ENS_NONE);
    return &doc->objects[index];
}

#endif
