#include "ensemble/vocab_interactive.h"

#include "vocab/interactive/checks.h"
#include "vocab/table.h"

// clang-format off
static const vocab_entry interactive_entries[] = {
    {VOCAB_FEATURE, "collidable", JSON(
        {"type": "object", "title": "Collidable", "x-icon": "cube-outline",
            "description": "Whether the player bumps into it. Without this, every mesh collides.",
            "properties": {
                "enabled": {"type": "boolean", "title": "Collides", "default": true,
                    "description": "Off lets the player walk through it."}}})},

    {VOCAB_FEATURE, "animation", JSON(
        {"type": "object", "title": "Animation", "x-icon": "play-circle-outline",
            "description": "Plays one of the model's clips.",
            "properties": {
                "clip": {"type": "string", "title": "Clip", "x-suggest": "clip",
                    "description": "Its name; with none, the first that moves the mesh."},
                "autoplay": {"type": "boolean", "title": "Play at once", "default": true,
                    "description": "Off holds the first frame."},
                "loop": {"type": "boolean", "title": "Loop", "default": true,
                    "description": "Off stops on the last frame."},
                "speed": {"type": "number", "title": "Speed", "default": 1, "minimum": -100,
                    "maximum": 100, "x-step": 0.1,
                    "description": "1 is as authored; a negative speed plays backward."}}})},

    {VOCAB_FEATURE, "spin", JSON(
        {"type": "object", "title": "Spin", "x-icon": "rotate-right", "x-moves": true,
            "description": "Turns steadily, on top of the authored pose.",
            "properties": {
                "axis": {"title": "Axis", "default": "y",
                    "anyOf": [{"type": "string", "enum": ["x", "y", "z"]}, {"type": "array",
                        "x-widget": "vec3", "minItems": 3, "maxItems": 3,
                        "items": {"type": "number"}}],
                    "description": "One of the piece's own axes, or a direction."},
                "degreesPerSecond": {"type": "number", "title": "Speed", "default": 45,
                    "minimum": -100000, "maximum": 100000, "x-unit": "deg/s",
                    "description": "Anticlockwise, seen from the tip of the axis."}}})},

    {VOCAB_FEATURE, "door", JSON(
        {"type": "object", "title": "Door", "x-icon": "exit-to-app", "x-moves": true,
            "description": "Swings or slides open.",
            "properties": {
                "motion": {"type": "string", "title": "Motion", "default": "swing",
                    "enum": ["swing", "slide"],
                    "description": "How it opens."},
                "openDegrees": {"type": "number", "title": "Swing", "default": 90, "minimum": -360,
                    "maximum": 360, "x-unit": "deg",
                    "description": "How far it swings; negative is the other way."},
                "slideDistance": {"type": "number", "title": "Slide", "default": 1,
                    "minimum": -1000, "maximum": 1000, "x-unit": "m", "x-step": 0.1,
                    "description": "How far it slides; negative is the other way."},
                "seconds": {"type": "number", "title": "Duration", "default": 0.7, "minimum": 0,
                    "maximum": 3600, "x-unit": "s", "x-step": 0.1,
                    "description": "How long it takes to open."},
                "openOn": {"type": "string", "title": "Opens on", "default": "use",
                    "enum": ["use", "approach"],
                    "description": "When the player uses it, or comes near."}}})},

    {VOCAB_FEATURE, "lockable", JSON(
        {"type": "object", "title": "Lock", "x-icon": "lock",
            "description": "Keeps a door shut until the player has its key.",
            "properties": {
                "locked": {"type": "boolean", "title": "Locked", "default": true,
                    "description": "Whether it starts locked."},
                "key": {"type": "string", "title": "Key",
                    "description": "The item that unlocks it."}}})},

    {VOCAB_FEATURE, "platform", JSON(
        {"type": "object", "title": "Platform", "x-icon": "elevator", "x-moves": true,
            "description": "Travels along a path, and carries the player.",
            "properties": {
                "route": {"type": "string", "title": "Route", "x-widget": "path",
                    "description": "The path that it follows."},
                "mode": {"type": "string", "title": "Mode", "default": "ping-pong",
                    "enum": ["loop", "ping-pong", "one-way"],
                    "description": "What it does at the end of the path."},
                "speed": {"type": "number", "title": "Speed", "default": 1, "minimum": 0,
                    "maximum": 1000, "x-unit": "m/s", "x-step": 0.1,
                    "description": "How fast it travels."}}})},

    {VOCAB_FEATURE, "pickup", JSON(
        {"type": "object", "title": "Pickup", "x-icon": "hand-pointing-right", "x-moves": true,
            "description": "Vanishes when the player takes it, and gives an item.",
            "properties": {
                "item": {"type": "string", "title": "Item",
                    "description": "The name of what the player gets; with none, the piece's id."}}})},

    {VOCAB_FEATURE, "portal", JSON(
        {"type": "object", "title": "Portal", "x-icon": "login",
            "description": "Takes the player to another place.",
            "properties": {
                "place": {"type": "string", "title": "Place",
                    "description": "The name of the place; with none, this one."},
                "point": {"type": "string", "title": "Point",
                    "description":
                        "The id of the point in that place where the player arrives; with none, its spawn."}}})},

    {VOCAB_POINT_KIND, "spawn", JSON(
        {"label": "Spawn",
            "description": "Where the player's feet start, and the way that it faces."})},
};
// clang-format on

bool ens_add_interactive_vocab(ens_registry *registry, ens_report *report) {
    size_t count = sizeof interactive_entries / sizeof interactive_entries[0];
    return register_entries(registry, interactive_entries, count, report) &&
           ens_register_content_check(registry, "interactive", ens_check_interactive, report);
}
