/* Between the files that compile a world document.
 *
 * It goes in stages, and each runs only if those before it found nothing wrong. The first checks
 * every shape against the schema, so the later ones read fields without asking. */
#ifndef ENS_WORLD_DOCUMENT_COMPILER_H
#define ENS_WORLD_DOCUMENT_COMPILER_H

#include "world/document/document.h"

typedef struct ens_doc_compiler {
    ens_world_doc *doc;
    ens_json_doc *json;
    ens_report *report;
    size_t errors;
    const ens_doc_budget *limits;
    const ens_world_doc *previous; /* lends its models; may be NULL */

    ens_arena scratch; /* `failed` stands for the whole compiler */
    ens_json_doc *schema;
    ens_map material_by_values, light_by_id;
} ens_doc_compiler;

/* ---- document.c ---- */

/* Compiles a text that has been read, and takes it over, also when it fails. `limits` may be NULL,
 * for those that the document names. */
ens_world_doc *ens_doc_compile(ens_json_doc *json, const ens_world_doc *previous,
                               const ens_doc_budget *limits, ens_report *report);

/* NULL also after "duplicate-key". */
ens_json_doc *ens_doc_read_text(const ens_world_doc_desc *desc, ens_report *report);

/* ---- fields.c: problems, shapes and defaults ---- */

ens_doc_compiler ens_doc_compiler_make(ens_json_doc *json, ens_report *report);

/* Frees it, and says whether all went well. */
bool ens_doc_compiler_end(ens_doc_compiler *compiler);
bool ens_doc_has_failed(const ens_doc_compiler *compiler);

/* Each returns false. Only the first hundred problems are told. */
bool ens_doc_refuse(ens_doc_compiler *compiler, const char *code, const ens_json *at,
                    const char *format, ...) ENS_PRINTF(4, 5);
bool ens_doc_out_of_memory(ens_doc_compiler *compiler);

/* "unknown-place" and its like, on a string that is no key of `known`. */
bool ens_doc_refuse_name(ens_doc_compiler *compiler, const char *code, const ens_json *name,
                         const char *what, const ens_map *known);

/* Records a use of one of the limits, and refuses one that is past it. */
bool ens_doc_use(ens_doc_compiler *compiler, const ens_json *at, const char *what, uint64_t amount,
                 size_t budget_offset);
#define ENS_DOC_USE(compiler, at, what, amount, field)                                             \
    ens_doc_use((compiler), (at), (what), (amount), offsetof(ens_doc_budget, field))

/* Zeroed memory that lasts as long as the document. */
void *ens_doc_keep(ens_doc_compiler *compiler, size_t count, size_t size);
#define ENS_DOC_KEEP(compiler, type, count)                                                        \
    ((type *)ens_doc_keep((compiler), (count), sizeof(type)))

/* Holds a value to one of the schema's $defs, or with NULL to the whole schema. */
bool ens_doc_check_shape(ens_doc_compiler *compiler, const char *def, const ens_json *value);
bool ens_doc_check_finite(ens_doc_compiler *compiler, const ens_json *value);

/* The schema counts characters, and the store UTF-16 code units. `at` may be NULL, which is fine.
 */
const char *ens_doc_id(ens_doc_compiler *compiler, const ens_json *at);
bool ens_doc_check_component(ens_doc_compiler *compiler, const ens_json *at,
                             ens_component component, const void *value);

/* An object, or NULL, with the defaults of one of the $defs filled in, and its members in the
 * schema's order. It is the compiler's, and so are the strings among its defaults. */
const ens_json *ens_doc_filled(ens_doc_compiler *compiler, const char *def, const ens_json *object);

bool ens_doc_has_field(ens_doc_compiler *compiler, const char *def, const char *key);

/* Where the string that an object has for `key` comes among `names`; 0 if it has none. */
uint32_t ens_doc_choice(const ens_json *object, const char *key, const char *const *names);
#define ENS_DOC_CHOICE(object, key, ...)                                                           \
    ens_doc_choice((object), (key), (const char *const[]){__VA_ARGS__, NULL})

static inline ens_vec3 ens_doc_vec3(const ens_json *object, const char *key) {
    return ens_get_vec3(object, key, (ens_vec3){0, 0, 0});
}

/* ---- The stages, in order ---- */

void ens_doc_compile_models(ens_doc_compiler *compiler); /* and files */
void ens_doc_index_places(ens_doc_compiler *compiler);
void ens_doc_compile_objects(ens_doc_compiler *compiler);
void ens_doc_compile_places(ens_doc_compiler *compiler); /* and the player */
void ens_doc_compile_forests(ens_doc_compiler *compiler);

/* ---- Their parts ---- */

/* The rules that an object can break alone. */
void ens_doc_check_object(ens_doc_compiler *compiler, const ens_json *object);

/* The object that a string names, which must be in `place`. ENS_NONE for NULL, or a problem. */
uint32_t ens_doc_parent(ens_doc_compiler *compiler, const ens_json *name, uint32_t place);

/* Its index in the table. NULL is the material that changes nothing. */
uint32_t ens_doc_material_of(ens_doc_compiler *compiler, const ens_json *material);
ens_pattern ens_doc_pattern(const ens_json *object);

void ens_doc_read_environment(ens_doc_compiler *compiler, const ens_json *json,
                              ens_environment *environment);

#endif
