#include "view_hud.h"

static void write_names(ens_json_writer *writer, const ens_walk *walk, double aspect) {
    ens_write_array(writer, "names");
    for (size_t i = 0; i < walk->figures.count; i++) {
        const ens_figure *figure = &walk->figures.items[i];
        double x, y;
        if (!ens_walk_place_name(walk, figure, aspect, &x, &y)) continue;
        ens_write_object(writer, NULL);
        ens_write_string(writer, "text", figure->name);
        ens_write_number(writer, "x", x);
        ens_write_number(writer, "y", y);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

static void write_notices(ens_json_writer *writer, const ens_walk *walk) {
    static const char *const tones[] = {
        [ENS_PLAIN] = "plain", [ENS_GOOD] = "good", [ENS_BAD] = "bad"};
    ens_write_array(writer, "notices");
    for (size_t i = 0; i < ENS_NOTICES; i++) {
        const ens_notice *notice = &walk->notices[i];
        if (notice->text.size == 0 || notice->seconds_left <= 0) continue;
        ens_write_object(writer, NULL);
        ens_write_string(writer, "text", ens_buffer_text(&notice->text));
        ens_write_string(writer, "tone", tones[notice->tone]);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
}

static void write_room(ens_json_writer *writer, const ens_room *room) {
    static const char *const states[] = {
        [ENS_ROOM_JOINING] = "joining", [ENS_ROOM_JOINED] = "joined", [ENS_ROOM_ENDED] = "ended"};
    ens_room_status status = ens_room_describe(room);
    ens_peer_list peers = ens_room_peers(room);
    ens_write_string(writer, "secret", status.secret);
    ens_write_object(writer, "room");
    ens_write_string(writer, "state", states[status.state]);
    ens_write_string(writer, "code", status.code);
    ens_write_string(writer, "reason", status.reason);
    ens_write_bool(writer, "isHost", status.is_host);
    ens_write_array(writer, "peers");
    for (size_t i = 0; i < peers.count; i++) ens_write_string(writer, NULL, peers.items[i].name);
    ens_write_array_end(writer);
    ens_write_object_end(writer);
}

void web_write_hud(ens_json_writer *writer, const ens_walk *walk, const ens_room *room,
                   double aspect) {
    ens_player player = ens_sim_player(walk->sim);
    const ens_company *company = &walk->company;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "prompt", player.prompt);
    ens_write_string(writer, "status", company->status ? company->status(company->user) : "");
    ens_write_bool(writer, "hasCrosshair", !walk->eye.shows_body);
    ens_write_bool(writer, "hasPointer", walk->controls.has_pointer);
    ens_write_bool(writer, "usesPad", walk->controls.uses_pad);
    ens_write_bool(writer, "showsHelp", walk->shows_help);
    ens_write_array(writer, "items");
    for (size_t i = 0; i < player.items.count; i++) {
        ens_write_string(writer, NULL, player.items.items[i]);
    }
    ens_write_array_end(writer);
    write_names(writer, walk, aspect);
    write_notices(writer, walk);
    if (room) write_room(writer, room);
    ens_write_object_end(writer);
}
