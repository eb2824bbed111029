// Procedural textures. Each fades to its mean where it would be finer than a pixel.

// The mean, over a pixel, of stripes that fill the first `duty` of each unit.
vec2 stripes(vec2 at, vec2 pixel, float duty) {
    vec2 from = at - pixel / 2.0, to = at + pixel / 2.0;
    vec2 whole = (floor(to) - floor(from)) * duty;
    return clamp((whole + min(fract(to), duty) - min(fract(from), duty)) / pixel, 0.0, 1.0);
}

float mottle(vec2 at, float pixel) {
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 5; octave++) {
        at = mat2(1.84, 1.38, -1.38, 1.84) * at;
        pixel *= 2.3;
        sum += (value_noise(at) - 0.5) * weight * (1.0 - smoothstep(0.3, 1.0, pixel));
        weight *= 0.65;
    }
    return sum;
}

// A factor for the base colour. `kind` is an ens_pattern, and a unit of `at` is one tile.
float pattern(float kind, vec2 at) {
    vec2 pixel = max(fwidth(at), 1e-4);
    if (kind > 2.5) return 0.85 + 0.5 * mottle(at, max(pixel.x, pixel.y));
    if (kind > 1.5) {
        vec2 lines = stripes(at + 0.02, pixel, 0.04);
        return 1.0 - 0.5 * max(lines.x, lines.y);
    }
    if (kind > 0.5) {
        vec2 halves = stripes(at, pixel, 0.5);
        return 1.0 - 0.3 * (halves.x + halves.y - 2.0 * halves.x * halves.y);
    }
    return 1.0;
}
