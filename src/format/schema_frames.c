/* The fixed fields of an ensemble, a project file and a scenario, as JSON Schema. */
#include "format/schema_export.h"

#define JSON(...) #__VA_ARGS__

// clang-format off
static const char ensemble_frame[] = JSON({
    "title": "Ensemble",
    "description": "Which models stand where, what they do and how they connect.",
    "type": "object",
    "required": ["name"],
    "anyOf": [{"required": ["pieces"]}, {"required": ["encounter"]}],
    "properties": {
        "$schema": {"type": "string"},
        "name": {"$ref": "#/$defs/name", "description": "What this ensemble is called."},
        "kind": {"type": "string", "description": "Any word of your own, such as location."},
        "scale": {"type": "number", "exclusiveMinimum": 0, "default": 1,
            "description": "Multiplies every position and size."},
        "libraries": {"type": "array", "items": {"$ref": "#/$defs/library"},
            "description": "Where the meshes come from."},
        "placement": {"$ref": "#/$defs/placement"},
        "pieces": {"type": "array", "items": {"$ref": "#/$defs/piece"}},
        "links": {"type": "array", "items": {"$ref": "#/$defs/link"}},
        "points": {"type": "array", "items": {"$ref": "#/$defs/point"}},
        "zones": {"type": "array", "items": {"$ref": "#/$defs/zone"}},
        "paths": {"type": "array", "items": {"$ref": "#/$defs/path"}},
        "values": {"$ref": "#/$defs/values"},
        "footprint": {"type": "array", "minItems": 3,
            "items": {"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "number"}},
            "description": "The outline that it stands on, as corners [x, z]."},
        "preview": {"type": "object",
            "description": "Pieces that are shown while you work, and never built.",
            "properties": {"pieces": {"type": "array", "items": {"$ref": "#/$defs/piece"}}}},
        "recommends": {"description": "Kept for other tools, and not used."},

        "encounter": {"$ref": "#/$defs/name",
            "description": "Makes this an encounter: the ensemble that it adapts to a mission."},
        "at": {"$ref": "#/$defs/position"},
        "rot": {"$ref": "#/$defs/rotation"},
        "objectives": {"type": "array", "items": {"type": "string"},
            "description": "In an encounter: the ids of the pieces that matter."},
        "activeZones": {"type": "array", "items": {"type": "string"},
            "description": "In an encounter: the only zones that are built."},
        "multiply": {"type": "object", "additionalProperties": {"type": "number"},
            "description": "In an encounter: factors by feature.setting."},
        "overrides": {"type": "object",
            "description": "In an encounter: changes to the pieces of the ensemble, by their ids."}},

    "$defs": {
        "name": {"type": "string", "minLength": 1},
        "vector": {"type": "array", "minItems": 3, "maxItems": 3, "items": {"type": "number"}},
        "position": {"$ref": "#/$defs/vector", "default": [0, 0, 0],
            "description": "[x, y, z] in metres. Y is up, and north is -Z."},
        "rotation": {"$ref": "#/$defs/vector", "default": [0, 0, 0],
            "description": "Degrees about [x, y, z]; Z turns first, then X, then Y."},
        "values": {"type": "object", "description": "Data of your own, which the game can read."},

        "library": {"type": "object", "required": ["name", "url"], "properties": {
            "name": {"$ref": "#/$defs/name", "description": "What pieces call it."},
            "url": {"$ref": "#/$defs/name", "description":
                "A folder of models, a .glb or .gltf file, or an https address."},
            "scale": {"type": "number", "exclusiveMinimum": 0, "default": 1,
                "description": "Multiplies its models, so that kits of different sizes mix."},
            "tilesets": {"type": "object", "description": "Which of its meshes join up."}}},

        "placement": {"type": "object", "required": ["mode"],
            "description": "What the origin rests on.", "properties": {
            "mode": {"enum": ["ground", "surface", "solid", "free"],
                "description": "The land, the higher of land and sea, a solid below, or nothing."},
            "offset": {"type": "number", "description": "Metres above that."},
            "at": {"$ref": "#/$defs/vector", "description": "Where it rests, if not at its origin."},
            "from": {"type": "number", "description": "The height to look for a solid from."}}},

        "piece": {"type": "object", "required": ["id"], "properties": {
            "id": {"$ref": "#/$defs/name", "description": "A name that no other piece has."},
            "mesh": {"type": "string", "description": "A model's public name in a library."},
            "ensemble": {"type": "string", "description": "Another ensemble, in place of a mesh."},
            "library": {"type": "string",
                "description": "The library of the mesh, where several have that name."},
            "at": {"$ref": "#/$defs/position"},
            "rot": {"$ref": "#/$defs/rotation"},
            "scale": {"anyOf": [{"type": "number"}, {"$ref": "#/$defs/vector"}], "default": 1,
                "description": "One factor, or [x, y, z]."},
            "parent": {"type": "string", "description": "The id of the piece that it follows."},
            "role": {"$ref": "#/$defs/role"},
            "features": {"$ref": "#/$defs/features"},
            "enabled": {"type": "boolean", "default": true,
                "description": "With false, it is checked but not built."},
            "overrides": {"type": "object",
                "description": "Changes to the pieces of a nested ensemble, by their ids."},
            "group": {"type": "boolean", "default": false,
                "description": "Keeps this piece as the parent of a nested ensemble."},
            "grounded": {"type": "boolean",
                "description": "Whether its height is above the ground. In a province it is."},
            "subsystems": {"type": "array", "items": {"$ref": "#/$defs/subsystem"},
                "description": "Parts of the mesh that have features of their own."},
            "points": {"type": "array", "items": {"$ref": "#/$defs/point"}},
            "zones": {"type": "array", "items": {"$ref": "#/$defs/zone"}},
            "values": {"$ref": "#/$defs/values"}}},

        "subsystem": {"type": "object", "required": ["label"],
            "anyOf": [{"required": ["match"]}, {"required": ["node"]}], "properties": {
            "match": {"type": "string",
                "description": "A regular expression, tried on the names of the mesh's nodes."},
            "node": {"type": "string", "description": "One node's exact name, in place of match."},
            "label": {"$ref": "#/$defs/name", "description": "What the part is called."},
            "features": {"$ref": "#/$defs/features"},
            "values": {"$ref": "#/$defs/values"}}},

        "link": {"type": "object", "required": ["from", "to"],
            "description": "Connects two pieces. Other keys count as values.", "properties": {
            "from": {"$ref": "#/$defs/name", "description": "The id of a piece."},
            "to": {"$ref": "#/$defs/name", "description": "The id of a piece."},
            "kind": {"$ref": "#/$defs/linkKind"},
            "values": {"$ref": "#/$defs/values"}}},

        "point": {"type": "object", "required": ["id", "at"],
            "description": "A named position.", "properties": {
            "id": {"$ref": "#/$defs/name"},
            "at": {"$ref": "#/$defs/position"},
            "facing": {"$ref": "#/$defs/vector",
                "description": "Degrees, like a piece's rot. Forward is -Z."},
            "kind": {"$ref": "#/$defs/pointKind"},
            "meta": {"$ref": "#/$defs/values"}}},

        "zone": {"type": "object", "required": ["id", "at"],
            "description": "A named sphere or box.",
            "anyOf": [{"required": ["radius"]}, {"required": ["size"]}], "properties": {
            "id": {"$ref": "#/$defs/name"},
            "at": {"$ref": "#/$defs/position"},
            "radius": {"type": "number", "exclusiveMinimum": 0, "description": "Of a sphere."},
            "size": {"$ref": "#/$defs/vector", "description": "The edges of a box."},
            "rot": {"$ref": "#/$defs/rotation"},
            "kind": {"$ref": "#/$defs/zoneKind"},
            "values": {"$ref": "#/$defs/values"},
            "meta": {"$ref": "#/$defs/values"}}},

        "path": {"type": "object", "required": ["id", "points"],
            "description": "A named line through positions.", "properties": {
            "id": {"$ref": "#/$defs/name"},
            "points": {"type": "array", "minItems": 2, "items": {"$ref": "#/$defs/position"}},
            "closed": {"type": "boolean", "default": false,
                "description": "Joins the last position to the first."},
            "kind": {"type": "string"},
            "values": {"$ref": "#/$defs/values"}}}}});

static const char project_frame[] = JSON({
    "title": "Ensemble project",
    "description": "The vocabulary and libraries of the ensembles in this folder and below it.",
    "type": "object",
    "properties": {
        "$schema": {"type": "string"},
        "presets": {"type": "array", "items": {"$ref": "#/$defs/preset"},
            "description": "The built-in vocabularies to use."},
        "libraries": {"type": "object", "additionalProperties": {"type": "string", "minLength": 1},
            "description": "Urls by name, which replace those that documents give."},
        "features": {"type": "object", "additionalProperties": {"$ref": "#/$defs/schema"},
            "description": "Your own features, each a JSON Schema of its settings."},
        "roles": {"type": "object", "description": "Presets of features, by name.",
            "additionalProperties": {"$ref": "#/$defs/labelled", "type": "object",
                "properties": {"features": {"$ref": "#/$defs/features"}}}},
        "pointKinds": {"$ref": "#/$defs/kinds"},
        "zoneKinds": {"$ref": "#/$defs/kinds"},
        "linkKinds": {"$ref": "#/$defs/kinds"},
        "scenarios": {"type": "array", "items": {"type": "string"},
            "description": "The paths of scenario files."},
        "player": {"type": "object", "description": "The size and speed of the player."}},

    "$defs": {
        "labelled": {"type": "object", "properties": {
            "label": {"type": "string", "description": "Its name in an editor."},
            "description": {"type": "string"}}},
        "kinds": {"type": "object", "additionalProperties": {"$ref": "#/$defs/labelled"},
            "description": "The kinds that an editor offers, by name."},
        "names": {"type": "array", "items": {"type": "string"}},
        "size": {"type": "integer", "minimum": 0},
        "type": {"enum": ["number", "integer", "boolean", "string", "array", "object", "null"]},
        "schemaList": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/schema"}},
        "schemaMap": {"type": "object", "additionalProperties": {"$ref": "#/$defs/schema"}},
        "schema": {"anyOf": [{"type": "boolean"}, {"type": "object", "properties": {
            "type": {"anyOf": [{"$ref": "#/$defs/type"},
                {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/type"}}]},
            "title": {"type": "string"},
            "description": {"type": "string"},
            "default": {"description": "Filled in for a top-level setting that is not given."},
            "enum": {"type": "array"},
            "const": {},
            "minimum": {"type": "number"},
            "maximum": {"type": "number"},
            "exclusiveMinimum": {"type": "number"},
            "exclusiveMaximum": {"type": "number"},
            "multipleOf": {"type": "number", "exclusiveMinimum": 0},
            "minLength": {"$ref": "#/$defs/size"},
            "maxLength": {"$ref": "#/$defs/size"},
            "pattern": {"type": "string"},
            "minItems": {"$ref": "#/$defs/size"},
            "maxItems": {"$ref": "#/$defs/size"},
            "uniqueItems": {"type": "boolean"},
            "items": {"$ref": "#/$defs/schema"},
            "prefixItems": {"$ref": "#/$defs/schemaList"},
            "properties": {"$ref": "#/$defs/schemaMap"},
            "required": {"$ref": "#/$defs/names"},
            "additionalProperties": {"$ref": "#/$defs/schema"},
            "allOf": {"$ref": "#/$defs/schemaList"},
            "anyOf": {"$ref": "#/$defs/schemaList"},
            "oneOf": {"$ref": "#/$defs/schemaList"},
            "$defs": {"$ref": "#/$defs/schemaMap"},
            "$ref": {"type": "string", "pattern": "^#", "description": "Into this same schema."},
            "x-unit": {"type": "string", "description": "Shown beside a number, such as m."},
            "x-step": {"type": "number", "exclusiveMinimum": 0,
                "description": "How far a number moves in one step."},
            "x-range": {"type": "boolean",
                "description": "A number of metres, which the editor draws around the piece."},
            "x-editor-only": {"type": "boolean", "description": "A game may ignore this feature."},
            "x-widget": {"description": "What the value stands for.", "enum":
                ["mesh", "ref", "point", "zone", "path", "vec3", "color", "curve", "footprint"]},
            "x-library": {"type": "string", "description": "The library that a mesh is from."},
            "x-roles": {"$ref": "#/$defs/names", "description": "The roles that suit a ref."},
            "x-features": {"$ref": "#/$defs/names", "description": "The features that suit a ref."},
            "x-kinds": {"$ref": "#/$defs/names",
                "description": "The kinds that suit a point, zone or path."}}}]}}});

static const char scenario_frame[] = JSON({
    "title": "Ensemble scenario",
    "description": "What happens to a level and when, and what must then be true.",
    "type": "object",
    "required": ["steps"],
    "properties": {
        "$schema": {"type": "string"},
        "name": {"type": "string", "description": "The file's name by default."},
        "description": {"type": "string"},
        "seed": {"type": "integer", "minimum": 0, "default": 0,
            "description": "The same seed gives the same log."},
        "seconds": {"$ref": "#/$defs/time",
            "description": "How long it runs; until its last step by default."},
        "steps": {"type": "array", "maxItems": 100000, "items": {"$ref": "#/$defs/step"}}},

    "$defs": {
        "time": {"type": "number", "minimum": 0, "maximum": 3600},
        "step": {"type": "object", "$ref": "#/$defs/settings",
            "properties": {
                "at": {"$ref": "#/$defs/time", "default": 0, "description": "In seconds."},
                "do": {"$ref": "#/$defs/action"},
                "expect": {"$ref": "#/$defs/expectation"}},
            "oneOf": [{"required": ["do"]}, {"required": ["expect"]}]},
        "subject": {"type": "object", "properties": {
            "piece": {"type": "string", "description": "The piece that it is about."},
            "subsystem": {"type": "string", "description": "The label of one of that piece's."},
            "actor": {"type": "string", "description": "The actor that it is about."},
            "zone": {"type": "string", "description": "The zone that it is about."},
            "to": {"type": "string", "description": "The far end of a distance."}}},
        "boolean": {"type": ["boolean", "null"]},
        "string": {"type": ["string", "null"]},
        "number": {"anyOf": [{"type": ["number", "null"]},
            {"type": "object", "minProperties": 1, "additionalProperties": false,
                "properties": {"min": {"type": "number"}, "max": {"type": "number"}}}]}}});
// clang-format on

const char *ens_schema_frame(ens_schema_of of) {
    if (of == ENS_SCHEMA_OF_SCENARIO) return scenario_frame;
    return of == ENS_SCHEMA_OF_PROJECT ? project_frame : ensemble_frame;
}
