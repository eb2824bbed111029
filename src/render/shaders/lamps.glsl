// The lamps that reach a surface, and their shadows. lamps.c says how they are laid out.
#ifdef LAMPS
uniform highp usampler2D lamp_cells;
uniform sampler2DArrayShadow lamp_shadow_maps;

const int GRID_SIDE = 64;

struct Lamp {
    vec4 at;        // w: 1 / its range
    vec4 direction; // w: the steepness of its cone's edge
    vec4 color;     // w: the offset of that edge
};

// The lamps follow the cells, in rows of their own.
Lamp lamp_of(int index) {
    ivec2 texel = ivec2(4 * (index & 15), GRID_SIDE + (index >> 4));
    return Lamp(uintBitsToFloat(texelFetch(lamp_cells, texel, 0)),
                uintBitsToFloat(texelFetch(lamp_cells, texel + ivec2(1, 0), 0)),
                uintBitsToFloat(texelFetch(lamp_cells, texel + ivec2(2, 0), 0)));
}

vec3 light_of(int index, Surface surface, vec3 view) {
    Lamp lamp = lamp_of(index);
    vec3 offset = lamp.at.xyz - surface.at;
    float distance = max(length(offset), 1e-4);
    vec3 light = offset / distance;
    float reach = saturate(1.0 - distance * lamp.at.w);
    float cone = saturate(dot(-light, lamp.direction.xyz) * lamp.direction.w + lamp.color.w);
    return lamp.color.rgb * reflected(surface, view, light) * (reach * reach * cone * cone);
}

// +X, -X, +Y, -Y, +Z, -Z.
int cube_face(vec3 ray) {
    vec3 size = abs(ray);
    if (size.x >= size.y && size.x >= size.z) return int(ray.x < 0.0);
    return size.y >= size.z ? 2 + int(ray.y < 0.0) : 4 + int(ray.z < 0.0);
}

float lamplight_at(int index, Surface surface) {
    vec4 maps = frame.lamp_shadows[index];
    vec3 ray = surface.at - lamp_of(index).at.xyz;
    vec3 lift = surface.normal * (2.5 * maps.z * length(ray));
    int layer = int(maps.x) + int(maps.y) * cube_face(ray + lift);
    vec4 clip = frame.lamp_from_place[layer] * vec4(surface.at + lift, 1.0);
    vec3 centre = clip.xyz / max(clip.w, 1e-6) * 0.5 + 0.5;
    float depth = min(centre.z, 1.0);
    const int TAPS = 6;
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        vec2 tap = centre.xy + spiral(i, TAPS) * 1.6 * maps.w;
        lit += textureGrad(lamp_shadow_maps, vec4(tap, layer, depth), vec2(0), vec2(0));
    }
    return lit / float(TAPS);
}

// Clears the lowest bit, and returns its number: the exponent of its float.
int take_bit(inout uint bits) {
    uint rest = bits & (bits - 1u);
    int number = (floatBitsToInt(float(bits ^ rest)) >> 23) - 127;
    bits = rest;
    return max(number, 0);
}

vec3 lamp_light(Surface surface, vec3 view) {
    vec2 cell = (surface.at.xz - frame.lamp_grid.xy) * frame.lamp_grid.z;
    cell = clamp(cell, vec2(0.0), vec2(GRID_SIDE - 1));
    uvec4 near = texelFetch(lamp_cells, ivec2(cell), 0);
    vec3 sum = vec3(0.0);
#ifdef LAMP_SHADOWS
    uint shadowed = near.x & ((1u << uint(frame.lamp_grid.w)) - 1u);
    near.x ^= shadowed;
    if (shadowed != 0u) {
        do {
            int index = take_bit(shadowed);
            float lit = max(lamplight_at(index, surface), 1.0 - surface.takes_shadows);
            sum += light_of(index, surface, view) * lit;
        } while (shadowed != 0u);
    }
#endif
    int first = 0;
    if (near == uvec4(0u)) return sum;
    do {
        for (int word = 0; word < 3; word++) {
            first += near.x == 0u ? 32 : 0;
            near = near.x == 0u ? uvec4(near.yzw, 0u) : near;
        }
        sum += light_of(first + take_bit(near.x), surface, view);
    } while (near != uvec4(0u));
    return sum;
}
#else
vec3 lamp_light(Surface surface, vec3 view) {
    return vec3(0.0);
}
#endif
