/* Ids, and the memory that is kept for them. */
#include "ui/context.h"

#include <string.h>

enum { LASTING_STATES = 1024 };

typedef struct ens_ui_kept {
    uint64_t key, frame;
    bool is_lasting;
    void (*release)(void *state);
    max_align_t bytes[];
} kept;

ens_ui_id ens_ui_part_id(ens_ui_id whole, uint64_t part) {
    uint64_t id = (whole ^ whole >> 29) * 0xBF58476D1CE4E5B9U + part + 1;
    id = (id ^ id >> 31) * 0x94D049BB133111EBU;
    id ^= id >> 30;
    return id ? id : 1;
}

ens_ui_id ens_ui_id_of(const ens_ui *ui, const char *label) {
    if (!label) label = "";
    return ens_ui_part_id(ui->top->scope, ens_hash(label, strlen(label), 0));
}

ens_ui_id ens_ui_new_id(ens_ui *ui, const char *label) {
    ens_ui_id id = ens_ui_id_of(ui, label);
    uint32_t twins = ens_ui_ids_get(&ui->new_ids, id);
    if (twins == ENS_NONE) twins = 0;
    if (!ens_ui_ids_put(&ui->alloc, &ui->new_ids, id, twins + 1)) ui->out_of_memory = true;
    return twins ? ens_ui_part_id(~id, twins) : id;
}

static kept *keep(ens_ui *ui, ens_ui_id id, size_t size) {
    uint64_t key = ens_ui_part_id(id, size);
    uint32_t index = ens_ui_ids_get(&ui->state_ids, key);
    if (index == ENS_NONE) {
        index = (uint32_t)ui->states.count;
        kept *made = ens_alloc_zeroed(&ui->alloc, 1, sizeof(kept) + size);
        if (!made || !ens_array_reserve(&ui->alloc, &ui->states, ui->states.count + 1) ||
            !ens_ui_ids_put(&ui->alloc, &ui->state_ids, key, index)) {
            ens_free(&ui->alloc, made);
            ui->out_of_memory = true;
            return NULL;
        }
        made->key = key;
        ui->states.items[ui->states.count++] = made;
    }
    ui->states.items[index]->frame = ui->frame;
    return ui->states.items[index];
}

static void *bytes_or_spare(ens_ui *ui, kept *state, size_t size) {
    if (state) return state->bytes;
    void *spare = ens_arena_zeroed(&ui->spare_states, 1, size);
    if (spare || size > ENS_UI_SMALL_STATE) return spare;
    return memset(ui->spare_state, 0, sizeof ui->spare_state);
}

void *ens_ui_state(ens_ui *ui, ens_ui_id id, size_t size) {
    return bytes_or_spare(ui, keep(ui, id, size), size);
}

void *ens_ui_lasting_state(ens_ui *ui, ens_ui_id id, size_t size) {
    kept *state = keep(ui, id, size);
    if (state) state->is_lasting = true;
    return bytes_or_spare(ui, state, size);
}

void *ens_ui_owning_state(ens_ui *ui, ens_ui_id id, size_t size, void (*release)(void *state)) {
    kept *state = keep(ui, id, size);
    if (!state) return NULL;
    state->release = release;
    return state->bytes;
}

static void drop(ens_ui *ui, kept *state) {
    if (state->release) state->release(state->bytes);
    ens_free(&ui->alloc, state);
}

static int newest_first(const void *a, const void *b) {
    const kept *first = *(kept *const *)a, *second = *(kept *const *)b;
    return (first->frame < second->frame) - (first->frame > second->frame);
}

void ens_ui_collect_states(ens_ui *ui) {
    ens_arena_free(&ui->spare_states);
    size_t hidden = 0, unused = 0;
    for (size_t i = 0; i < ui->states.count; i++) {
        const kept *state = ui->states.items[i];
        if (state->frame != ui->frame) *(state->is_lasting ? &hidden : &unused) += 1;
    }
    bool has_too_many = hidden > 2 * (size_t)LASTING_STATES;
    if (!unused && !has_too_many) return;
    if (has_too_many) ens_sort(ui->states.items, ui->states.count, sizeof(kept *), newest_first);

    size_t count = 0, room = has_too_many ? LASTING_STATES : hidden;
    ens_ui_ids_clear(&ui->state_ids);
    for (size_t i = 0; i < ui->states.count; i++) {
        kept *state = ui->states.items[i];
        if (state->frame != ui->frame) {
            if (!state->is_lasting || !room) {
                drop(ui, state);
                continue;
            }
            room--;
        }
        ens_ui_ids_put(&ui->alloc, &ui->state_ids, state->key, (uint32_t)count);
        ui->states.items[count++] = state;
    }
    ui->states.count = count;
}

void ens_ui_free_states(ens_ui *ui) {
    for (size_t i = 0; i < ui->states.count; i++) drop(ui, ui->states.items[i]);
    ens_array_free(&ui->alloc, &ui->states);
    ens_ui_ids_free(&ui->alloc, &ui->state_ids);
    ens_ui_ids_free(&ui->alloc, &ui->new_ids);
    ens_arena_free(&ui->spare_states);
}
