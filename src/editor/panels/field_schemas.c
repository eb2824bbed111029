/* How the inspector shows the format's own fields. These check nothing: the loader does. */
#include "editor/panels/inspection.h"

#define JSON(...) #__VA_ARGS__

// clang-format off
static const char schemas[] = JSON({
    "piece": {"type": "object", "required": ["ensemble"], "properties": {
        "at": {"$ref": "#/$defs/position"},
        "rot": {"$ref": "#/$defs/rotation"},
        "scale": {"title": "Scale", "default": 1, "description": "One factor, or one for each axis.",
            "anyOf": [{"type": "number", "x-step": 0.05},
                {"type": "array", "x-widget": "vec3", "x-step": 0.05}]},
        "mesh": {"type": "string", "x-widget": "mesh", "description": "A model of a library."},
        "library": {"type": "string", "x-suggest": "library",
            "description": "The library of the mesh, where several have that name."},
        "ensemble": {"type": "string", "x-suggest": "ensemble",
            "description": "The file of the nested ensemble."},
        "group": {"type": "boolean", "default": false,
            "description": "Stays as the parent of what it nests, so that a game can move that."},
        "role": {"type": "string", "x-suggest": "role", "description": "A preset of features."},
        "parent": {"type": "string", "x-widget": "ref", "description": "The piece that it follows."},
        "grounded": {"type": "boolean", "default": false,
            "description": "Its height is above the ground. Inside a province, that is the default."},
        "enabled": {"type": "boolean", "default": true,
            "description": "When it is off, the piece is checked but not built."}}},

    "subsystem": {"type": "object", "required": ["label"], "properties": {
        "label": {"type": "string", "description": "What the part is called."},
        "match": {"type": "string",
            "description": "A regular expression, tried on the names of the mesh's nodes."},
        "node": {"type": "string", "x-suggest": "node",
            "description": "One node's exact name, in place of a match."},
        "values": {"type": "object"}}},

    "point": {"type": "object", "required": ["at"], "properties": {
        "kind": {"type": "string", "x-suggest": "pointKind", "description": "Any word will do."},
        "at": {"$ref": "#/$defs/position"},
        "facing": {"type": "array", "x-widget": "vec3", "default": [0, 0, 0], "x-step": 1,
            "description": "Degrees, like a piece's rotation. Forward is -Z."},
        "meta": {"type": "object"}}},

    "zone": {"type": "object", "required": ["at", "radius", "size"], "properties": {
        "kind": {"type": "string", "x-suggest": "zoneKind", "description": "Any word will do."},
        "at": {"$ref": "#/$defs/position"},
        "radius": {"type": "number", "exclusiveMinimum": 0, "x-unit": "m", "x-step": 0.1},
        "size": {"type": "array", "x-widget": "vec3", "x-step": 0.1,
            "description": "The edges of the box, in metres."},
        "rot": {"$ref": "#/$defs/rotation"},
        "meta": {"type": "object"}}},

    "path": {"type": "object", "required": ["points"], "properties": {
        "kind": {"type": "string", "description": "Any word will do."},
        "closed": {"type": "boolean", "default": false,
            "description": "Joins the last point to the first."},
        "points": {"type": "array", "minItems": 2,
            "items": {"type": "array", "x-widget": "vec3", "x-step": 0.1}}}},

    "link": {"type": "object", "required": ["from", "to"], "properties": {
        "from": {"type": "string", "x-widget": "ref"},
        "to": {"type": "string", "x-widget": "ref"},
        "kind": {"type": "string", "x-suggest": "linkKind", "description": "Any word will do."}}},

    "document": {"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string", "description": "What this ensemble is called."},
        "kind": {"type": "string", "description": "Any word of your own, such as location."},
        "scale": {"type": "number", "exclusiveMinimum": 0, "default": 1, "x-step": 0.05,
            "description": "Multiplies every position and size."},
        "footprint": {"x-widget": "footprint", "x-unit": "m",
            "description": "The room that it needs, where its pieces' bounds would mislead."},
        "libraries": {"type": "array", "items": {"type": "object", "required": ["name", "url"],
            "properties": {
                "name": {"type": "string", "description": "What pieces call it."},
                "url": {"type": "string", "title": "URL",
                    "description": "A folder of models, a model file, or an https address."},
                "scale": {"type": "number", "exclusiveMinimum": 0, "default": 1, "x-step": 0.05,
                    "description": "Multiplies its models, so that kits of different sizes mix."}}}},
        "encounter": {"type": "string", "x-suggest": "ensemble",
            "description": "The ensemble that this adapts to a mission."},
        "at": {"$ref": "#/$defs/position"},
        "rot": {"$ref": "#/$defs/rotation"},
        "objectives": {"type": "array", "items": {"type": "string", "x-widget": "ref"}},
        "activeZones": {"type": "array", "items": {"type": "string", "x-widget": "zone"},
            "description": "The only zones that are built."},
        "multiply": {"type": "object", "additionalProperties": {"type": "number"},
            "description": "Factors, by feature.setting."}}},

    "placement": {"type": "object", "properties": {
        "mode": {"enum": ["ground", "surface", "solid", "free"], "title": "Rests on",
            "description": "The land, the higher of land and sea, a solid below, or nothing."},
        "offset": {"type": "number", "default": 0, "x-unit": "m", "x-step": 0.1,
            "description": "How far above that its origin is."},
        "from": {"type": "number", "x-unit": "m", "x-step": 0.5,
            "description": "The height to look for a solid from."}}},

    "map": {"type": "object"},

    "$defs": {
        "position": {"title": "Position", "type": "array", "x-widget": "vec3", "x-step": 0.05,
            "default": [0, 0, 0], "description": "In metres. Y is up, and north is -Z."},
        "rotation": {"title": "Rotation", "type": "array", "x-widget": "vec3", "x-step": 1,
            "default": [0, 0, 0], "description": "In degrees. Z turns first, then X, then Y."}}});
// clang-format on

const char *ens_field_schemas(void) {
    return schemas;
}
