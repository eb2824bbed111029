#include "build/systems.h"

#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"

bool ens_systems_start(ens_systems *systems, ens_scene *scene, const ens_content *content,
                       ens_report *report) {
    const ens_table *table = &content->project.registry->tables[ENS_SYSTEMS];
    size_t count = table->entries.count;
    *systems = (ens_systems){.arena.alloc = scene->alloc, .is_for_checks = !scene->level};
    if (count == 0 || systems->is_for_checks) return true;

    systems->items = ENS_NEW(&systems->arena, ens_system, count);
    for (size_t i = 0; systems->items && i < count; i++) {
        const ens_entry *entry = &table->entries.items[i];
        ens_system *system = &systems->items[i];
        system->desc = entry->system;
        system->desc.name = ens_arena_string(&systems->arena, entry->name);
        system->context = (ens_system_context){scene, &scene->desc.host, &scene->clock,
                                               scene->alloc, entry->system.user};
    }
    if (!systems->items || systems->arena.failed) {
        ens_systems_stop(systems);
        return ens_report_out_of_memory(report);
    }
    ens_sort(systems->items, count, sizeof(ens_system), ens_compare_strings);
    for (; systems->count < count; systems->count++) {
        ens_system *system = &systems->items[systems->count];
        if (!system->desc.start || system->desc.start(&system->context, &system->state)) continue;
        ens_report_error(report, "system-failed", content->doc->file,
                         "the system \"%s\" could not start", system->desc.name);
        ens_systems_stop(systems);
        return false;
    }
    return true;
}

void ens_systems_stop(ens_systems *systems) {
    while (systems->items && systems->count > 0) {
        const ens_system *system = &systems->items[--systems->count];
        if (system->desc.stop) system->desc.stop(system->state);
    }
    ens_arena_free(&systems->arena);
    *systems = (ens_systems){0};
}

bool ens_systems_match(const ens_systems *systems, const ens_registry *registry) {
    if (systems->is_for_checks) return true;
    for (size_t i = 0; i < systems->count; i++) {
        ens_system_desc own = systems->items[i].desc;
        const ens_entry *entry = ens_registry_find(registry, ENS_SYSTEMS, own.name);
        if (!entry || entry->system.start != own.start || entry->system.built != own.built ||
            entry->system.update != own.update || entry->system.stop != own.stop ||
            entry->system.user != own.user) {
            return false;
        }
    }
    return systems->count == registry->tables[ENS_SYSTEMS].entries.count;
}

void ens_systems_tell_built(const ens_systems *systems) {
    for (size_t i = 0; i < systems->count; i++) {
        if (systems->items[i].desc.built) systems->items[i].desc.built(systems->items[i].state);
    }
}

bool ens_systems_update(const ens_systems *systems) {
    bool has_updates = false;
    for (size_t i = 0; i < systems->count; i++) {
        if (!systems->items[i].desc.update) continue;
        systems->items[i].desc.update(systems->items[i].state);
        has_updates = true;
    }
    return has_updates;
}

void *ens_find_system(const ens_scene *scene, const char *name) {
    for (size_t i = 0; scene && i < scene->systems.count; i++) {
        if (ens_same(scene->systems.items[i].desc.name, name)) return scene->systems.items[i].state;
    }
    return NULL;
}
