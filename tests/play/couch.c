#include "play/couch.h"

void couch_write(const char *name, const char *pieces) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s.json", name);
    test_write_json(path.text,
                    "{'name':'%s'," DESK_KIT ",\n'pieces':[%s],\n"
                    "'points':[{'id':'start','kind':'spawn','at':[0,0,0]}]}",
                    name, pieces);
}

static void watch(void *user, ens_string_list paths) {
    couch *at = user;
    size_t used = 0;
    at->watched[0] = '\0';
    for (size_t i = 0; i < paths.count && used < sizeof at->watched; i++) {
        used +=
            (size_t)snprintf(at->watched + used, sizeof at->watched - used, "%s ", paths.items[i]);
    }
}

void couch_make(couch *at, const char *pieces) {
    desk_write_kit("kit");
    couch_write("level", pieces);
    *at = (couch){.desc = {desk_desc().load, .state_folder = "state"},
                  .services = {.watch = watch, .user = at},
                  .screen = {.width = 640, .height = 480, .time = 100}};
    at->desc.load.path = "level.json";
}

bool couch_start(couch *at) {
    at->play = ens_play_make_with(&at->desc, &at->extras, &at->report);
    if (!at->play) return false;
    at->app = ens_play_app(at->play);
    if (at->services.get_proc ? !at->app.start(at->app.user, &at->services, &at->report)
                              : !ens_play_make_widgets(at->play, &at->services)) {
        return false;
    }
    couch_frame(at, 0);
    return true;
}

void couch_open(couch *at, const char *pieces) {
    couch_make(at, pieces);
    if (!couch_start(at)) fail_msg("%s", ens_first_error(&at->report));
    couch_run(at, 5);
}

void couch_close(couch *at) {
    if (at->play) at->app.stop(at->app.user);
    ens_play_free(at->play);
    at->play = NULL;
    ens_report_free(&at->report);
}

void couch_send(couch *at, ens_event event) {
    event.time = at->screen.time;
    at->app.event(at->app.user, &event);
}

void couch_frame(couch *at, double seconds) {
    at->screen.time += seconds;
    at->wish = at->app.frame(at->app.user, &at->screen);
}

void couch_run(couch *at, int ticks) {
    for (int i = 0; i < ticks; i++) couch_frame(at, 1.0 / 60);
}

void couch_hold(couch *at, int key, int ticks) {
    couch_send(at, (ens_event){ENS_EVENT_KEY_DOWN, .key = key});
    couch_run(at, ticks);
    couch_send(at, (ens_event){ENS_EVENT_KEY_UP, .key = key});
}

void couch_tap(couch *at, int key) {
    couch_hold(at, key, 0);
    couch_run(at, 1);
}

void couch_look(couch *at, double yaw, double pitch) {
    couch_walk(at)->controls.yaw = yaw;
    couch_walk(at)->controls.pitch = pitch;
    couch_frame(at, 0);
}

void couch_reload(couch *at) {
    couch_send(at, (ens_event){.kind = ENS_EVENT_FILES_CHANGED});
    couch_frame(at, 0);
}

ens_player couch_player(const couch *at) {
    return ens_sim_player(ens_play_sim(at->play));
}

ens_walk *couch_walk(const couch *at) {
    return at->play->venue.walk;
}

const char *couch_shown(const couch *at, const char *label) {
    ens_ui_entry entry;
    return ens_ui_find(at->play->ui, label, &entry) ? entry.value : "";
}
