/* Subsystems: which nodes of a piece's mesh each one matches. */
#include "format/check.h"

#include "base/regex.h"

/* What one pattern makes of one mesh. Many pieces share both, so it is worked out once. */
struct ens_part_match {
    const ens_part *parts;
    size_t part_count;
    const char *code, *message; /* if the pattern is at fault */
};

static ens_part_match match_parts(ens_level_check *check, const ens_mesh *mesh, const char *pattern,
                                  bool is_exact) {
    ens_arena *scratch = &check->checker.scratch;
    ens_regex regex = ens_regex_of(&check->content->shelf.env);
    char why[256] = "";
    void *compiled =
        is_exact ? NULL : regex.compile(regex.user, &scratch->alloc, pattern, why, sizeof why);
    if (!is_exact && !compiled) {
        ens_allocated(&check->checker, why[0] != '\0');
        return (ens_part_match){.code = "bad-subsystem-match",
                                .message = ens_arena_format(scratch, "bad regex: %s", why)};
    }
    size_t count = mesh ? mesh->part_count : 0;
    ens_part *parts = ens_arena_alloc(check->arena, count, sizeof *parts);
    ens_part_match match = {.parts = parts};
    for (size_t i = 0; parts && i < count; i++) {
        const ens_part *part = &mesh->parts[i];
        ens_match result = is_exact ? (ens_match)ens_same(part->name, pattern)
                                    : regex.match(regex.user, compiled, part->name);
        if (result == ENS_MATCH) parts[match.part_count++] = *part;
        if (result != ENS_MATCH_GAVE_UP) continue;
        match = (ens_part_match){
            .code = "limit-exceeded",
            .message = ens_arena_format(
                scratch, "the regex takes too many steps on the node \"%s\"", part->name)};
        break;
    }
    if (compiled) regex.release(regex.user, compiled);
    return match;
}

static ens_part_match recall_match(ens_level_check *check, const ens_content_piece *piece,
                                   const char *pattern, bool is_exact) {
    unsigned mesh = piece->mesh ? piece->mesh_index : ENS_NONE;
    const char *key =
        ens_arena_format(&check->checker.scratch, "%u%c%s", mesh, is_exact ? '=' : '~', pattern);
    if (!key) return (ens_part_match){0};
    uint32_t index = ens_map_get(&check->match_by_key, key);
    if (index != ENS_NONE) return check->matches.items[index];
    ens_part_match match = match_parts(check, piece->mesh, pattern, is_exact);
    index = (uint32_t)check->matches.count;
    ens_allocated(&check->checker, ens_array_push(&check->arena->alloc, &check->matches, match) &&
                                       ens_map_put(&check->match_by_key, key, index));
    return match;
}

static void offer_parts(const void *mesh, ens_suggestion *suggestion) {
    const ens_mesh *whole = mesh;
    for (size_t i = 0; i < whole->part_count; i++) ens_suggest(suggestion, whole->parts[i].name);
}

static void warn_of_no_match(ens_level_check *check, const ens_mesh *mesh,
                             const ens_json *pattern) {
    ens_checker *checker = &check->checker;
    ens_json_fault fault = {ENS_WARNING, "unmatched-subsystem", .value = pattern};
    const ens_model_file *file = mesh ? ens_mesh_file(&check->content->shelf, mesh) : NULL;
    if (!mesh) {
        ens_fault(checker, fault, "the piece has no mesh for this to match");
    } else if (file && file->is_open) {
        ens_fault(checker, fault, "no node of \"%s\" matches \"%s\"%s", mesh->name, pattern->string,
                  ens_hint(checker, mesh->path, pattern->string, offer_parts, mesh));
    }
}

static ens_subsystem check_subsystem(ens_level_check *check, const ens_content_piece *piece,
                                     const ens_json *source) {
    enum { MATCH, NODE, FEATURES, VALUES, LABEL, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"match", "node", "features", "values", "label"};
    ens_checker *checker = &check->checker;
    const ens_json *fields[FIELD_COUNT];
    ens_subsystem subsystem = {.label = ""};
    if (!ens_expect_object(checker, source, "a subsystem")) return subsystem;
    ens_read_fields(checker, source, names, fields, FIELD_COUNT);
    const char *label = ens_require_text(checker, source, "label", "bad-field", "a subsystem");
    if (label) subsystem.label = label;
    subsystem.values = ens_expect(checker, fields[VALUES], ENS_JSON_OBJECT);
    const ens_json *features = ens_expect(checker, fields[FEATURES], ENS_JSON_OBJECT);
    subsystem.features = ens_check_features(check, piece->source, features, NULL);

    size_t by = fields[NODE] && !fields[MATCH] ? NODE : MATCH;
    const char *pattern =
        ens_require_text(checker, source, names[by], "bad-subsystem-match", "a subsystem");
    if (!pattern) return subsystem;
    if (fields[NODE] && fields[MATCH]) {
        ens_fault(checker, (ens_json_fault){.code = "bad-subsystem-match", .value = fields[NODE]},
                  "a subsystem has \"match\" or \"node\", not both");
    }
    ens_part_match match = recall_match(check, piece, pattern, by == NODE);
    if (match.message) {
        ens_fault(checker, (ens_json_fault){.code = match.code, .value = fields[by]}, "%s",
                  match.message);
    } else if (match.part_count == 0) {
        warn_of_no_match(check, piece->mesh, fields[by]);
    }
    subsystem.parts = match.parts;
    subsystem.part_count = match.part_count;
    return subsystem;
}

void ens_check_subsystems(ens_level_check *check, ens_content_piece *piece,
                          const ens_json *sources) {
    if (!ens_expect(&check->checker, sources, ENS_JSON_ARRAY)) return;
    ens_subsystem *subsystems = ENS_NEW(check->arena, ens_subsystem, sources->count);
    if (!subsystems) return;
    for (size_t i = 0; i < sources->count; i++) {
        subsystems[i] = check_subsystem(check, piece, &sources->items[i]);
    }
    piece->subsystems = subsystems;
    piece->subsystem_count = sources->count;
}
