#include "physics/sim/recording.h"

#include "base/files.h"
#include "base/math.h"
#include "base/report.h"
#include "json/writer.h"
#include "world/value_json.h"

#include <inttypes.h>

#define LAST_TICK 9007199254740991.0

bool ens_is_tick(double number) {
    return number >= 0 && number <= LAST_TICK && number == floor(number);
}

static bool read_key(const ens_json_source *source, const ens_json *json, const char *name,
                     bool *is_down) {
    const ens_json *key = ens_json_get(json, name);
    *is_down = ens_as_bool(key, false);
    return !key || ens_json_is(key, ENS_JSON_BOOL) ||
           ens_source_refuse(source, key, "\"%s\" must be true or false", name);
}

static bool read_input(const ens_json_source *source, const ens_json *json,
                       ens_timed_input *timed) {
    static const char *const keys[] = {"tick", "move", "jump", "crouch", "use", "yaw"};
    if (!ens_source_has_keys(source, json, "an input", (ens_string_list){keys, ENS_COUNT(keys)}, 1))
        return false;
    const ens_json *tick = ens_json_get(json, "tick"), *move = ens_json_get(json, "move");
    const ens_json *yaw = ens_json_get(json, "yaw");
    double way[2] = {0};
    if (!ens_is_tick(ens_as_number(tick, -1)))
        return ens_source_refuse(source, tick, "\"tick\" must be a whole number, from 0 up");
    if (move && !ens_json_numbers(move, way, 2))
        return ens_source_refuse(source, move, "\"move\" must be two numbers, [x, z]");
    if (yaw && !isfinite(ens_as_number(yaw, NAN)))
        return ens_source_refuse(source, yaw, "\"yaw\" must be a number, in radians");
    *timed =
        (ens_timed_input){(uint64_t)ens_as_number(tick, 0),
                          {way[0], way[1], .has_yaw = yaw != NULL, .yaw = ens_as_number(yaw, 0)}};
    return read_key(source, json, "jump", &timed->input.jump) &&
           read_key(source, json, "crouch", &timed->input.crouch) &&
           read_key(source, json, "use", &timed->input.use);
}

static bool read_inputs(ens_recording *recording, ens_json_doc *doc, ens_report *report) {
    ens_json_source source = {doc, report, "invalid-value"};
    if (doc->root.type != ENS_JSON_ARRAY) {
        return ens_source_refuse(
            &source, &doc->root,
            "the inputs must be a list, such as [{\"tick\": 0, \"move\": [1, 0]}]");
    }
    ENS_JSON_EACH (json, &doc->root) {
        ens_timed_input timed = {0};
        if (!read_input(&source, json, &timed)) return false;
        if (timed.tick < recording->end) {
            return ens_source_refuse(&source, ens_json_get(json, "tick"),
                                     "inputs must be in the order of their ticks, and the one "
                                     "before this is at %" PRIu64,
                                     recording->end);
        }
        if (!ens_array_push(&recording->alloc, &recording->inputs, timed))
            return ens_report_out_of_memory(report);
        recording->end = timed.tick;
    }
    return true;
}

bool ens_recording_load(ens_recording *recording, const ens_env *env, const char *path,
                        ens_report *report) {
    ens_report found = {.alloc = recording->alloc};
    ens_json_doc *doc = ens_json_load(env, path, &found);
    bool is_read = doc && found.errors == 0 && read_inputs(recording, doc, &found);
    ens_report_append(report, &found);
    ens_report_free(&found);
    ens_json_free(doc);
    return is_read;
}

void ens_recording_free(ens_recording *recording) {
    ens_array_free(&recording->alloc, &recording->inputs);
    recording->end = 0;
}

const ens_input *ens_recording_at(const ens_recording *recording, uint64_t tick) {
    size_t low = 0, high = recording->inputs.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (recording->inputs.items[middle].tick <= tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &recording->inputs.items[low - 1].input : NULL;
}

static bool is_same_input(const ens_input *a, const ens_input *b) {
    return a->move_x == b->move_x && a->move_z == b->move_z && a->jump == b->jump &&
           a->crouch == b->crouch && a->use == b->use && a->has_yaw == b->has_yaw &&
           a->yaw == b->yaw;
}

bool ens_recording_add(ens_recording *recording, uint64_t tick, const ens_input *input) {
    const ens_input *last = ens_recording_at(recording, tick);
    bool is_kept =
        (last && is_same_input(last, input)) ||
        ens_array_push(&recording->alloc, &recording->inputs, (ens_timed_input){tick, *input});
    if (is_kept) recording->end = tick + 1;
    return is_kept;
}

static void write_input(ens_json_writer *writer, const ens_timed_input *timed) {
    const ens_input *input = &timed->input;
    ens_write_object(writer, NULL);
    ens_write_number(writer, "tick", (double)timed->tick);
    if (input->move_x != 0 || input->move_z != 0)
        ens_write_numbers(writer, "move", (double[]){input->move_x, input->move_z}, 2);
    if (input->jump) ens_write_bool(writer, "jump", true);
    if (input->crouch) ens_write_bool(writer, "crouch", true);
    if (input->use) ens_write_bool(writer, "use", true);
    if (input->has_yaw) ens_write_number(writer, "yaw", input->yaw);
    ens_write_object_end(writer);
}

bool ens_recording_save(const ens_recording *recording, const ens_env *env, const char *path,
                        ens_report *report) {
    ens_buffer text = {.alloc = recording->alloc};
    ens_json_writer writer = {&text, .open_levels = 1};
    ens_write_array(&writer, NULL);
    for (size_t i = 0; i < recording->inputs.count; i++)
        write_input(&writer, &recording->inputs.items[i]);
    write_input(&writer, &(ens_timed_input){.tick = recording->end});
    ens_write_array_end(&writer);
    ens_buffer_add_char(&text, '\n');
    bool is_saved = text.failed ? ens_report_out_of_memory(report)
                                : ens_file_save(env, path, text.bytes, text.size, report);
    ens_buffer_free(&text);
    return is_saved;
}
