// The start of every shader. Positions are in metres from the camera's eye; colours are linear.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArrayShadow;

const float PI = 3.14159265;

// A box along the sun's axes.
struct Cascade {
    vec4 middle;
    vec4 scale; // 1 / half its width, 1 / half its depth
};

// The same as ens_uniforms.
layout(std140) uniform Frame {
    mat4 clip_from_place;
    vec4 eye; // w: 1 if the view is orthographic
    vec4 forward;
    vec4 right;   // w: half the view's width
    vec4 up;      // w: half its height
    vec4 shift;   // of its middle, off the way ahead
    vec4 screen;  // a pixel's width and height in UV, and the near and far planes
    vec4 sunward; // w: how much sunlight is left in a shadow
    vec4 sun_color;
    vec4 fill_above;
    vec4 fill_below;
    vec4 zenith; // w: 1 if there is a sky, and not a plain background
    vec4 horizon; // w: how brightly the stars shine
    vec4 glow;      // around the sun; w: 1 if that is the moon
    vec4 cloud_light;
    vec4 cloud_shade;
    vec4 fog_color; // w: 1 if the sky's colour takes its place
    vec4 fog;       // exponential density, squared density, linear start, 1 / linear length
    vec4 haze;      // the land's middle in X and Z, 1 / its radius, the air's density
    vec4 origin;    // the camera's eye in the place, less whole periods of the land's grain
    vec4 shadow;    // cascades, a texel in UV, 1 / the depth at which shadows end, taps
    mat4 sun_from_place;
    Cascade cascades[4];
    vec4 land_shadow; // a texel in metres and in UV, 1 / the depth at which they end
    mat4 land_from_place;
    vec4 lamp_grid;       // its corner in X and Z, cells a metre, how many lamps have shadows
    vec4 lamp_shadows[4]; // the first map, 1 for a cube of them, a texel a metre away and in UV
    mat4 lamp_from_place[24];
} frame;

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

bool is_orthographic() {
    return frame.eye.w > 0.5;
}

vec3 toward_eye(vec3 at) {
    return is_orthographic() ? -frame.forward.xyz : normalize(frame.eye.xyz - at);
}

// An orthographic view would see one point of the sky, so it gets a lens's rays.
vec3 ray_through(vec2 clip) {
    vec2 lens = vec2(frame.right.w, frame.up.w);
    if (is_orthographic()) lens *= 0.4 / lens.y;
    vec2 offset = clip * lens + frame.shift.xy;
    return normalize(frame.forward.xyz + frame.right.xyz * offset.x + frame.up.xyz * offset.y);
}

// Metres along the view, from a value in a depth buffer.
float depth_from(float stored) {
    float near = frame.screen.z, far = frame.screen.w;
    return is_orthographic() ? mix(near, far, stored) : near * far / mix(far, near, stored);
}

float depth_of(vec3 at) {
    return dot(at - frame.eye.xyz, frame.forward.xyz);
}
