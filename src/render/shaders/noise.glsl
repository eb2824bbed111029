// Noise from whole numbers, which every driver works out alike.

float lattice_value(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9E3779B1u ^ uint(cell.y) * 0x85EBCA77u;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    bits = (bits ^ bits >> 12) * 0x297A2D39u;
    return float(bits >> 8) / 16777216.0;
}

// Smooth, from 0 to 1, with about one bump a unit.
float value_noise(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 t = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(lattice_value(cell), lattice_value(cell + ivec2(1, 0)), t.x),
               mix(lattice_value(cell + ivec2(0, 1)), lattice_value(cell + ivec2(1, 1)), t.x), t.y);
}

// The same, but it repeats after 256 units.
float tiled_noise(vec2 at) {
    ivec2 low = ivec2(floor(at)) & 255, high = (low + 1) & 255;
    vec2 t = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(lattice_value(low), lattice_value(ivec2(high.x, low.y)), t.x),
               mix(lattice_value(ivec2(low.x, high.y)), lattice_value(high), t.x), t.y);
}

// The slope of value_noise along both axes, and then its value less a half. Each layer differs.
vec3 sloped_noise(vec2 at, int layer) {
    ivec2 cell = ivec2(floor(at)) + layer * ivec2(3571, 7919);
    vec2 f = fract(at), t = smoothstep(0.0, 1.0, f);
    vec2 near = vec2(lattice_value(cell), lattice_value(cell + ivec2(1, 0)));
    vec2 far = vec2(lattice_value(cell + ivec2(0, 1)), lattice_value(cell + ivec2(1, 1)));
    vec2 sides = mix(near, far, t.y);
    vec2 slope = vec2(sides.y - sides.x, mix(far.x - near.x, far.y - near.y, t.x));
    return vec3(slope * 6.0 * f * (1.0 - f), mix(sides.x, sides.y, t.x) - 0.5);
}

// The same in space.
vec4 solid_noise(vec3 at) {
    int layer = int(floor(at.z));
    float f = fract(at.z);
    vec3 low = sloped_noise(at.xy, layer), high = sloped_noise(at.xy, layer + 1);
    vec3 between = mix(low, high, smoothstep(0.0, 1.0, f));
    return vec4(between.xy, (high.z - low.z) * 6.0 * f * (1.0 - f), between.z);
}
