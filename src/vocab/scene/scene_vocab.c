#include "ensemble/vocab_scene.h"

#include "vocab/scene/generators.h"
#include "vocab/table.h"

// clang-format off
/* All of a schema but its opening, for a feature with two names. */
#define CLOUDS JSON( \
        "type": "object", "title": "Clouds", "x-world-wide": true, "x-icon": "cloud", \
        "description": "A layer of cloud across the sky.", \
        "properties": { \
            "coverage": {"type": "number", "title": "Coverage", "default": 0.5, "minimum": 0, \
                "maximum": 1, "x-step": 0.05, \
                "description": "0 is a clear sky, and 1 an overcast one."}, \
            "altitude": {"type": "number", "title": "Altitude", "minimum": -1000000, \
                "maximum": 1000000, "x-unit": "m", \
                "description": "The height of the layer."}, \
            "color": {"type": "string", "title": "Colour", "x-widget": "color", \
                "description": "Their colour in full daylight."}}})

static const vocab_entry scene_entries[] = {
    {VOCAB_FEATURE, "sun", JSON(
        {"type": "object", "title": "Sun", "x-direction": true, "x-world-wide": true,
            "x-icon": "white-balance-sunny",
            "x-utility": {"family": "lights", "at": [-0.5, 0.8, 0.4],
                "settings": {"shadowDarkness": 0.2}},
            "description":
                "Parallel light that casts shadows. The piece's position points toward it.",
            "properties": {
                "intensity": {"type": "number", "title": "Intensity", "default": 1, "minimum": 0,
                    "maximum": 100, "x-step": 0.05,
                    "description": "How bright it is; 1 is a clear day."},
                "shadowDarkness": {"type": "number", "title": "Shadow darkness", "default": 0.4,
                    "minimum": 0, "maximum": 1, "x-step": 0.05,
                    "description": "0 gives the darkest shadows, and 1 none."},
                "activeDistance": {"type": "number", "title": "Shadow distance", "default": 400,
                    "minimum": 0, "maximum": 1000000, "x-unit": "m",
                    "description": "How far into the view shadows reach."},
                "shadowTextureSize": {"type": "integer", "title": "Shadow map",
                    "minimum": 0, "maximum": 16384, "x-unit": "px",
                    "description": "The side of the shadow map; 0 leaves it to the renderer."},
                "numCascades": {"type": "integer", "title": "Shadow cascades", "minimum": 1,
                    "maximum": 8,
                    "description": "How many shadow maps share the distance."}}})},

    {VOCAB_FEATURE, "light", JSON(
        {"type": "object", "title": "Sky light", "x-world-wide": true,
            "x-icon": "weather-sunset",
            "x-utility": {"family": "lights", "settings": {"intensity": 0.7}},
            "description": "Soft light from the whole sky, which fills the shadows.",
            "properties": {
                "intensity": {"type": "number", "title": "Intensity", "default": 0.9, "minimum": 0,
                    "maximum": 100, "x-step": 0.05,
                    "description": "How bright it is."},
                "diffuse": {"type": "string", "title": "Colour", "default": "#ffffff",
                    "x-widget": "color",
                    "description": "The colour of the light."}}})},

    {VOCAB_FEATURE, "lamp", JSON(
        {"type": "object", "title": "Lamp",
            "x-icon": "lightbulb", "x-utility": {"family": "lights", "offset": [0, 2, 0]},
            "description": "A point light, or a spot along the piece's -Z.",
            "properties": {
                "settings": {"type": "object", "title": "Light",
                    "default": {"kind": "point", "on": true, "hue": 40, "saturation": 0.25,
                        "intensity": 2, "range": 15, "angle": 46, "shadows": false},
                    "description": "What it gives when it is on.",
                    "properties": {
                        "kind": {"type": "string", "title": "Kind", "default": "point",
                            "enum": ["point", "spot"],
                            "description": "A point shines all around, and a spot in a cone."},
                        "on": {"type": "boolean", "title": "On", "default": true,
                            "description": "Whether it starts lit."},
                        "hue": {"type": "number", "title": "Hue", "default": 40, "minimum": 0,
                            "maximum": 360, "x-unit": "deg",
                            "description": "0 is red, 120 green and 240 blue."},
                        "saturation": {"type": "number", "title": "Saturation", "default": 0.25,
                            "minimum": 0, "maximum": 1, "x-step": 0.05,
                            "description": "0 is white, and 1 the pure hue."},
                        "intensity": {"type": "number", "title": "Intensity", "default": 2,
                            "minimum": 0, "maximum": 100000, "x-step": 0.1,
                            "description": "How bright it is."},
                        "range": {"type": "number", "title": "Range", "default": 15, "minimum": 0,
                            "maximum": 1000000, "x-unit": "m", "x-range": true,
                            "description": "How far its light reaches."},
                        "angle": {"type": "number", "title": "Cone angle", "default": 46,
                            "exclusiveMinimum": 0, "maximum": 180, "x-unit": "deg",
                            "description": "The full width of a spot's cone."},
                        "shadows": {"type": "boolean", "title": "Shadows", "default": false,
                            "description": "Whether it casts shadows."}}},
                "brightnessCurve": {"title": "Brightness curve", "x-widget": "curve",
                    "description": "Its brightness over one period: a flicker or a pulse."},
                "hueCurve": {"title": "Hue curve", "x-widget": "curve",
                    "description": "Its hue over one period."},
                "period": {"type": "number", "title": "Period", "minimum": 0, "maximum": 86400,
                    "x-unit": "s", "x-step": 0.1,
                    "description": "How long the curves take to run once."},
                "envelope": {"type": "object", "title": "Envelope",
                    "description": "How it comes on and goes off.",
                    "properties": {
                        "attack": {"type": "number", "title": "Attack", "minimum": 0,
                            "maximum": 86400, "x-unit": "s", "x-step": 0.1,
                            "description": "The time that it takes to come on."},
                        "sustain": {"type": "number", "title": "Sustain", "minimum": 0,
                            "maximum": 86400, "x-unit": "s", "x-step": 0.1,
                            "description": "The time that it holds its brightness."},
                        "decay": {"type": "number", "title": "Decay", "minimum": 0,
                            "maximum": 86400, "x-unit": "s", "x-step": 0.1,
                            "description": "The time that it takes to go off."}}}}})},

    {VOCAB_FEATURE, "camera", JSON(
        {"type": "object", "title": "Camera",
            "x-icon": "video", "x-utility": {"family": "cameras"},
            "description": "The opening view. It looks at the piece's position.",
            "properties": {
                "distance": {"type": "number", "title": "Distance", "default": 12,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-unit": "m",
                    "description": "From the eye to the piece."},
                "heading": {"type": "number", "title": "Heading", "default": -60, "minimum": -720,
                    "maximum": 720, "x-unit": "deg",
                    "description": "Where the eye stands around the piece: 0 is +X, and 90 is +Z."},
                "elevation": {"type": "number", "title": "Elevation", "default": 20, "minimum": -90,
                    "maximum": 90, "x-unit": "deg",
                    "description": "How steeply it looks down."},
                "minDistance": {"type": "number", "title": "Nearest", "minimum": 0,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "How close a viewer may zoom in."},
                "maxDistance": {"type": "number", "title": "Farthest", "minimum": 0,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "How far a viewer may zoom out."}}})},

    {VOCAB_FEATURE, "skybox", JSON(
        {"type": "object", "title": "Sky", "x-world-wide": true,
            "x-icon": "weather-partlycloudy", "x-utility": {"family": "environment"},
            "description": "A sky whose colours follow the time of day.",
            "properties": {
                "timeOfDay": {"type": "number", "title": "Time of day", "default": 11, "minimum": 0,
                    "maximum": 24, "x-unit": "h", "x-step": 0.25,
                    "description": "12 is noon."},
                "latitude": {"type": "number", "title": "Latitude", "default": 40, "minimum": -90,
                    "maximum": 90, "x-unit": "deg",
                    "description": "North of the equator; south is negative."},
                "turbidity": {"type": "number", "title": "Haze", "default": 10, "minimum": 0,
                    "maximum": 100, "x-step": 0.5,
                    "description": "2 is mountain air, and 20 a hazy summer."},
                "luminance": {"type": "number", "title": "Brightness", "default": 1, "minimum": 0,
                    "maximum": 100, "x-step": 0.05,
                    "description": "Scales the whole sky."}}})},

    {VOCAB_FEATURE, "ground", JSON(
        {"type": "object", "title": "Ground", "x-world-wide": true,
            "x-icon": "crop-square",
            "x-utility": {"family": "environment",
                "settings": {"color": "#6f8f4f", "texture": "noise"}},
            "description": "A flat rectangle at the piece's height.",
            "properties": {
                "width": {"type": "number", "title": "Width", "default": 400, "exclusiveMinimum": 0,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "Its size along X."},
                "height": {"type": "number", "title": "Depth", "default": 400,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-unit": "m",
                    "description": "Its size along Z."},
                "color": {"type": "string", "title": "Colour", "default": "#888888",
                    "x-widget": "color",
                    "description": "The colour of its surface."},
                "texture": {"type": "string", "title": "Texture", "examples": ["checker", "noise"],
                    "x-file": true,
                    "description":
                        "checker, noise, or the path of an image, relative to the document."},
                "textureTiles": {"type": "number", "title": "Texture repeats", "default": 20,
                    "exclusiveMinimum": 0, "maximum": 1000000,
                    "description": "How often the texture repeats across it."}}})},

    {VOCAB_FEATURE, "water", JSON(
        {"type": "object", "title": "Water", "x-world-wide": true,
            "x-icon": "water",
            "x-utility": {"family": "environment", "offset": [0, 0.1, 0],
                "settings": {"waveHeight": 0.08, "windForce": 3, "waterColor": "#12709b"}},
            "description": "A square of sea at the piece's height.",
            "properties": {
                "waterSize": {"type": "number", "title": "Size", "default": 2000,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-unit": "m",
                    "description": "The length of a side."},
                "waveHeight": {"type": "number", "title": "Wave height", "default": 0.3,
                    "minimum": 0, "maximum": 100, "x-unit": "m", "x-step": 0.05,
                    "description": "0 is a mirror."},
                "windForce": {"type": "number", "title": "Wind", "default": 6, "minimum": -100,
                    "maximum": 100, "x-step": 0.5,
                    "description": "How fast the waves run; a negative wind turns them round."},
                "waterColor": {"type": "string", "title": "Colour", "default": "#0a3d5c",
                    "x-widget": "color",
                    "description": "The colour of deep water."}}})},

    {VOCAB_FEATURE, "fog", JSON(
        {"type": "object", "title": "Fog", "x-world-wide": true,
            "x-icon": "weather-fog",
            "x-utility": {"family": "environment", "settings": {"density": 0.005}},
            "description": "Fades what is far away.",
            "properties": {
                "mode": {"type": "string", "title": "Mode", "default": "exp2",
                    "enum": ["exp2", "linear", "exp"],
                    "description": "linear uses start and end; exp and exp2 use density."},
                "color": {"type": "string", "title": "Colour", "default": "#8fa6b2",
                    "x-widget": "color",
                    "description": "What far things fade to, unless it follows the sky."},
                "density": {"type": "number", "title": "Density", "default": 0.002, "minimum": 0,
                    "maximum": 10, "x-step": 0.0005,
                    "description": "How thick it is; things vanish at about 2 / density metres."},
                "start": {"type": "number", "title": "Start", "default": 100, "minimum": 0,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "Where linear fog begins."},
                "end": {"type": "number", "title": "End", "default": 4000, "minimum": 0,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "Where linear fog hides everything."},
                "syncSkybox": {"type": "boolean", "title": "Follow the sky", "default": true,
                    "description": "Takes its colour from the horizon."}}})},

    {VOCAB_FEATURE, "clouds", JSON({"x-utility": {"family": "environment"},) CLOUDS},
    {VOCAB_FEATURE, "cloudDeck", JSON({"deprecated": true,) CLOUDS},

    {VOCAB_FEATURE, "ambient", JSON(
        {"type": "object", "title": "Ambient particles",
            "x-icon": "weather-snowy", "x-utility": {"family": "environment", "offset": [0, 2, 0]},
            "description": "Small things that drift or fall through the air around the viewer.",
            "properties": {
                "preset": {"type": "string", "title": "Kind", "default": "motes",
                    "enum": ["motes", "bubbles", "rain", "snow", "dust", "leaves"],
                    "description": "What they are, and so how they look and move."},
                "count": {"type": "integer", "title": "Count", "minimum": 0, "maximum": 100000,
                    "description": "How many there are; each kind has a number of its own."},
                "radius": {"type": "number", "title": "Radius", "default": 18,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-unit": "m",
                    "description": "How far they spread."},
                "color": {"type": "string", "title": "Colour", "x-widget": "color",
                    "description": "In place of the colour of their kind."}}})},

    {VOCAB_FEATURE, "terrain", JSON(
        {"type": "object", "title": "Terrain", "x-world-wide": true,
            "x-icon": "terrain",
            "x-utility": {"family": "environment", "settings": {"grossAmplitude": 30,
                "detailAmplitude": 3, "horizScale": 3, "biome": true, "biomeSeaLevel": -3}},
            "description": "Endless hills, which rise from a valley floor at the piece's position.",
            "properties": {
                "seed": {"type": "integer", "title": "Seed", "default": 111,
                    "minimum": -2147483648, "maximum": 4294967295,
                    "description": "Each seed is another landscape."},
                "grossScale": {"type": "number", "title": "Hill frequency", "default": 0.015,
                    "minimum": 0, "maximum": 1000, "x-step": 0.001,
                    "description": "More makes the hills narrower."},
                "grossAmplitude": {"type": "number", "title": "Hill height", "default": 250,
                    "minimum": 0, "maximum": 100000, "x-unit": "m",
                    "description": "The most that the hills rise from the valleys."},
                "detailScale": {"type": "number", "title": "Detail frequency", "default": 0.09,
                    "minimum": 0, "maximum": 1000, "x-step": 0.005,
                    "description": "More makes the bumps on the hills narrower."},
                "detailAmplitude": {"type": "number", "title": "Detail height", "default": 45,
                    "minimum": 0, "maximum": 100000, "x-unit": "m",
                    "description": "The most that the bumps add."},
                "horizScale": {"type": "number", "title": "Stretch", "default": 8,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-step": 0.25,
                    "description": "Widens the hills and the bumps alike."},
                "center": {"type": "boolean", "title": "Centred", "default": false,
                    "description": "Heights lie about the piece's, instead of above it."},
                "biome": {"anyOf": [{"type": "boolean"}, {"type": "string"}], "title": "Biome",
                    "description": "Colours it by height and slope: true, false or a name."},
                "biomeSeaLevel": {"type": "number", "title": "Shore height", "minimum": -1000000,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "Where the biome has its beaches."}}})},

    {VOCAB_FEATURE, "province", JSON(
        {"type": "object", "title": "Province", "x-province": true,
            "x-icon": "vector-polygon",
            "x-utility": {"family": "environment", "settings": {"footprint": [[20, 8], [8, 20],
                [-8, 20], [-20, 8], [-20, -8], [-8, -20], [8, -20], [20, -8]]}},
            "description": "Reshapes the terrain that the level lands on. It makes none itself.",
            "required": ["footprint"],
            "properties": {
                "footprint": {"title": "Footprint", "x-widget": "footprint", "x-unit": "m",
                    "description": "The land that it changes, around the piece's position."},
                "shape": {"title": "Shape", "x-widget": "curve", "default": [[0, 0.5], [1, 0.5]],
                    "description":
                        "From old heights to new; 0.5 is the height at the piece's position."},
                "falloff": {"title": "Falloff", "x-widget": "curve",
                    "default": [[0, 1], [0.7, 1], [1, 0]],
                    "description": "Its strength from the centre to the edge, where it is 0."},
                "amplitude": {"type": "number", "title": "Amplitude", "default": 40,
                    "exclusiveMinimum": 0, "maximum": 1000000, "x-unit": "m",
                    "description": "The range of heights that the shape spans."}}})},

    {VOCAB_FEATURE, "tiles", JSON(
        {"type": "object", "title": "Tiles",
            "x-icon": "view-grid",
            "x-cells": {"set": "set", "area": "area", "sides": "sides", "grid": "grid"},
            "description": "Fills an area with the tiles, walls and corners of a tile set.",
            "required": ["set", "area"],
            "$defs": {
                "place": {"type": "integer", "minimum": -1000000000, "maximum": 1000000000},
                "length": {"type": "integer", "minimum": 1},
                "rectangle": {"type": "array", "minItems": 4, "maxItems": 4,
                    "x-labels": ["X", "Z", "W", "D"], "prefixItems": [
                    {"$ref": "#/$defs/place"}, {"$ref": "#/$defs/place"},
                    {"$ref": "#/$defs/length"}, {"$ref": "#/$defs/length"}]}},
            "properties": {
                "set": {"type": "string", "title": "Tile set", "x-suggest": "tileSet",
                    "description": "A library's name, a slash, and one of its tile sets."},
                "area": {"type": "array", "title": "Area", "items": {"$ref": "#/$defs/rectangle"},
                    "description": "Rectangles of cells, each [x, z, width, depth]."},
                "grid": {"type": "number", "title": "Cell size", "minimum": 0.000001,
                    "maximum": 1000000, "x-unit": "m",
                    "description": "In place of the set's own; the tiles are scaled to fit."},
                "seed": {"type": "integer", "title": "Seed", "default": 0,
                    "minimum": -2147483648, "maximum": 4294967295,
                    "description": "Chooses among the tiles that fit equally."},
                "sides": {"type": "object", "title": "Sides",
                    "additionalProperties": {
                        "anyOf": [{"type": "string", "minLength": 1}, {"type": "boolean"}]},
                    "description":
                        "For a side such as 3_1_E: a mesh, true for a wall, or false for none."},
                "joins": {"type": "array", "title": "Joins", "uniqueItems": true,
                    "items": {"type": "string", "x-widget": "ref", "x-features": ["tiles"]},
                    "description": "The ids of other tile pieces whose cells are neighbours."},
                "holes": {"type": "array", "title": "Holes", "items": {"$ref": "#/$defs/rectangle"},
                    "description": "Rectangles of the area with no floor and no new walls."}}})},

    {VOCAB_FEATURE, "scatter", JSON(
        {"type": "object", "title": "Scatter",
            "x-icon": "pine-tree",
            "x-utility": {"family": "generators",
                "meshes": ["tree", "pine", "palm", "bush", "rock"],
                "settings": {"count": 20, "spacing": 2, "scale": [0.8, 1.2],
                    "footprint": [[8, 8], [-8, 8], [-8, -8], [8, -8]]}},
            "description": "Strews meshes over the ground, each turned at random.",
            "required": ["meshes", "footprint"],
            "properties": {
                "meshes": {"type": "array", "title": "Meshes", "minItems": 1,
                    "items": {"type": "string", "minLength": 1, "x-widget": "mesh",
                        "x-library-setting": "library"},
                    "description": "Each is as likely; name one twice for twice as many."},
                "library": {"type": "string", "title": "Library", "x-suggest": "library",
                    "description": "The library of the meshes, where several have their names."},
                "count": {"type": "integer", "title": "Count", "default": 100, "minimum": 0,
                    "description": "How many pieces to make, if there is room."},
                "footprint": {"title": "Footprint", "x-widget": "footprint", "x-unit": "m",
                    "description": "Where they may stand, around the piece's position."},
                "spacing": {"type": "number", "title": "Spacing", "default": 0, "minimum": 0,
                    "maximum": 1000000, "x-unit": "m", "x-step": 0.25,
                    "description": "The least distance between two of them."},
                "scale": {"title": "Scale", "default": [1, 1], "anyOf": [
                    {"type": "array", "minItems": 2, "maxItems": 2,
                        "items": {"type": "number", "exclusiveMinimum": 0, "maximum": 1000000}},
                    {"type": "number", "exclusiveMinimum": 0, "maximum": 1000000}],
                    "description": "The least and the most, or one for all."},
                "seed": {"type": "integer", "title": "Seed", "default": 0,
                    "minimum": -2147483648, "maximum": 4294967295,
                    "description": "Each seed is another arrangement."}}})},
};
// clang-format on

static double level_height(const ens_json *settings, ens_vec3 origin, double x, double z,
                           void *user) {
    (void)settings, (void)x, (void)z, (void)user;
    return origin.y;
}

static double terrain_height(const ens_json *settings, ens_vec3 origin, double x, double z,
                             void *user) {
    (void)user;
    ens_terrain terrain = ens_terrain_of(settings, origin);
    return ens_terrain_height(&terrain, x, z);
}

/* What some of the entries do besides having a schema. */
static const ens_feature_desc scene_functions[] = {
    {.name = "ground", .height = {.at = level_height}},
    {.name = "water", .height = {.at = level_height, .is_water = true}},
    {.name = "terrain", .height = {.at = terrain_height}},
    {.name = "tiles", .generator = {.expand = ens_expand_tiles, .count = ens_count_tiles}},
    {.name = "scatter", .generator = {.expand = ens_expand_scatter, .count = ens_count_scatter}},
};

bool ens_add_scene_vocab(ens_registry *registry, ens_report *report) {
    if (!register_entries(registry, scene_entries, ENS_COUNT(scene_entries), report)) return false;
    for (size_t i = 0; i < ENS_COUNT(scene_functions); i++) {
        if (!ens_register_feature(registry, &scene_functions[i], report)) return false;
    }
    return true;
}
