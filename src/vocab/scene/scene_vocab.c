#include "ensemble/vocab_scene.h"

#include "vocab/table.h"

// clang-format off
static const vocab_entry scene_entries[] = {
    {VOCAB_FEATURE, "sun", JSON(
        {"type": "object", "title": "Sun",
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
                "shadowTextureSize": {"type": "integer", "title": "Shadow texture size",
                    "minimum": 0, "maximum": 16384, "x-unit": "px",
                    "description": "The side of the shadow map; 0 leaves it to the renderer."},
                "numCascades": {"type": "integer", "title": "Shadow cascades", "minimum": 1,
                    "maximum": 8,
                    "description": "How many shadow maps share the distance."}}})},

    {VOCAB_FEATURE, "light", JSON(
        {"type": "object", "title": "Sky light",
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
                            "maximum": 1000000, "x-unit": "m",
                            "description": "How far its light reaches."},
                        "angle": {"type": "number", "title": "Cone angle", "default": 46,
                            "exclusiveMinimum": 0, "maximum": 180, "x-unit": "deg",
                            "description": "The full width of a spot's cone."},
                        "shadows": {"type": "boolean", "title": "Shadows", "default": false,
                            "description": "Whether it casts shadows."}}},
                "brightnessCurve": {"type": "array", "title": "Brightness curve",
                    "x-widget": "curve", "minItems": 2,
                    "items": {"type": "array", "minItems": 2, "maxItems": 2,
                        "items": {"type": "number", "minimum": 0, "maximum": 1}},
                    "description": "Its brightness over one period: a flicker or a pulse."},
                "hueCurve": {"type": "array", "title": "Hue curve", "x-widget": "curve",
                    "minItems": 2,
                    "items": {"type": "array", "minItems": 2, "maxItems": 2,
                        "items": {"type": "number", "minimum": 0, "maximum": 1}},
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
        {"type": "object", "title": "Sky",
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
        {"type": "object", "title": "Ground",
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
                    "description":
                        "checker, noise, or the path of an image, relative to the document."},
                "textureTiles": {"type": "number", "title": "Texture repeats", "default": 20,
                    "exclusiveMinimum": 0, "maximum": 1000000,
                    "description": "How often the texture repeats across it."}}})},

    {VOCAB_FEATURE, "water", JSON(
        {"type": "object", "title": "Water",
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
        {"type": "object", "title": "Fog",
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
};
// clang-format on

bool ens_add_scene_vocab(ens_registry *registry, ens_report *report) {
    size_t count = sizeof scene_entries / sizeof scene_entries[0];
    return register_entries(registry, scene_entries, count, report);
}
