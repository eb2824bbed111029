/* usage: stroller WORLD URL NAME
 * A player with no window: it joins a room, walks in a circle, and says who comes and goes. */
#include <ensemble/platform.h>
#include <ensemble/preset_interactive.h>
#include <ensemble/preset_scene.h>
#include <ensemble/room.h>

#include <math.h>
#include <stdio.h>
#include <threads.h>

static void print_problems(ens_report *report) {
    for (size_t i = 0; i < report->count; i++) fprintf(stderr, "%s\n", report->problems[i].summary);
    ens_report_free(report);
}

static void stroll(ens_sim *sim, ens_room *room, ens_report *report) {
    while (ens_room_describe(room).state != ENS_ROOM_ENDED) {
        /* A game would read a clock that never goes back, and run the ticks that are due. */
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
        double now = (double)ens_sim_ticks(sim) / 60;
        ens_sim_tick(sim, &(ens_input){.move_x = cos(now) / 4, .move_z = -sin(now) / 4}, report);
        ens_room_update(room, now, report);
        print_problems(report);

        ens_room_event_list events = ens_room_events(room);
        for (size_t i = 0; i < events.count; i++) {
            const ens_room_event *event = &events.items[i];
            if (event->kind == ENS_ROOM_PEER_JOINED) printf("%s joined\n", event->name);
            if (event->kind == ENS_ROOM_PEER_LEFT) printf("%s left\n", event->name);
        }
        fflush(stdout);
    }
    if (room) fprintf(stderr, "%s\n", ens_room_describe(room).reason);
}

int main(int count, char **words) {
    if (count != 4) {
        fputs("usage: stroller WORLD URL NAME\n", stderr);
        return 2;
    }
    ens_report report = {0};
    ens_registry *registry = ens_registry_make(NULL);
    ens_add_scene_preset(registry, &report);
    ens_add_interactive_preset(registry, &report);
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = words[1]}, &report);
    ens_live *live =
        doc ? ens_live_open(doc, &(ens_live_desc){.registry = registry}, &report) : NULL;
    ens_sim *sim = live ? ens_sim_make(live, NULL, &report) : NULL;

    ens_websocket *socket = ens_websocket_make(NULL);
    ens_room_desc desc = {
        .url = words[2], .name = words[3], .transport = ens_websocket_transport(socket)};
    ens_room *room = sim ? ens_room_join(sim, &desc, &report) : NULL;
    stroll(sim, room, &report);
    print_problems(&report);

    ens_room_leave(room);
    ens_websocket_free(socket);
    ens_sim_free(sim);
    ens_live_close(live);
    ens_world_doc_free(doc);
    ens_registry_free(registry);
    return 1;
}
