/* Overrides: merge patches that wait, by full id, for the pieces that they change. */
#include "format/check.h"

#include "json/merge.h"

struct ens_override {
    const ens_json *patch; /* NULL for one that is wrong */
    uint32_t outer;        /* the next one for the same piece, from further out; or ENS_NONE */
    bool is_used;
};

static bool check_patch(ens_checker *checker, const ens_json *patch) {
    if (patch->type == ENS_JSON_NULL) return true;
    if (!ens_expect_object(checker, patch, "an override")) return false;
    const ens_json *id = ens_json_get(patch, "id");
    if (!id) return true;
    ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = id},
              "an override cannot change a piece's id");
    return false;
}

size_t ens_open_overrides(ens_level_check *check, const ens_json *overrides, const char *prefix) {
    size_t first = check->overrides.count;
    ENS_JSON_EACH (patch, overrides) {
        const char *id = ens_arena_format(&check->checker.scratch, "%s%s", prefix, patch->key);
        if (!id) break;
        ens_override override = {check_patch(&check->checker, patch) ? patch : NULL,
                                 ens_map_get(&check->override_by_id, id), false};
        uint32_t index = (uint32_t)check->overrides.count;
        bool is_kept = ens_array_push(&check->arena->alloc, &check->overrides, override) &&
                       ens_map_put(&check->override_by_id, id, index);
        if (!ens_allocated(&check->checker, is_kept)) break;
    }
    return first;
}

const ens_json *ens_apply_overrides(ens_level_check *check, const char *id, const ens_json *piece) {
    /* In a merge patch, null removes; a removed piece is a disabled one. */
    static const ens_json disabled = {
        .key = "enabled", .boolean = false, .start = ENS_NO_TEXT, .type = ENS_JSON_BOOL};
    static const ens_json removal = {.items = &disabled, .count = 1, .type = ENS_JSON_OBJECT};
    for (uint32_t at = ens_map_get(&check->override_by_id, id); at != ENS_NONE;) {
        ens_override *override = &check->overrides.items[at];
        const ens_json *patch = override->patch;
        override->is_used = true;
        at = override->outer;
        if (!patch) continue;
        ens_json patched =
            ens_json_patch(check->arena, piece, patch->type == ENS_JSON_NULL ? &removal : patch);
        const ens_json *kept = ens_arena_copy(check->arena, &patched, 1, sizeof patched);
        if (kept && !check->arena->failed) piece = kept;
    }
    return piece;
}

void ens_close_overrides(ens_level_check *check, const ens_json *overrides, size_t first,
                         const char *prefix) {
    if (ens_check_has_stopped(check)) return;

    ENS_JSON_EACH (patch, overrides) {
        if (check->overrides.items[first++].is_used) continue;
        ens_json_fault fault = {.code = "unknown-override", .value = patch, .on_key = true};
        ens_fault(&check->checker, fault, "there is no piece \"%s\" to override%s", patch->key,
                  ens_hint_at_id(&check->checker, "override", patch->key,
                                 &check->content->piece_by_id, prefix));
    }
}
