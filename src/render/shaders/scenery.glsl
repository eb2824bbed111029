// The grain of land, from patches some tens of metres wide down to tufts.
#ifdef SCENERY
void add_grain(inout Surface surface) {
    vec3 place = surface.at + frame.origin.xyz;
    float steep = smoothstep(0.15, 0.45, 1.0 - surface.normal.y);
    // Height shears the pattern, or a cliff would draw it out into streaks.
    vec2 at = (place.xz + place.y * vec2(0.9, 0.6)) / 45.0;
    float pixel = sqrt(length(dFdx(at)) * length(dFdy(at))) * 1.6;
    mat2 turn = mat2(1.0);
    vec3 sum = vec3(0.0);
    float dryness = 0.0;
    for (int octave = 0; octave < 8; octave++) {
        vec3 noise = sloped_noise(at) * (1.0 - smoothstep(0.2, 0.7, pixel));
        sum += vec3(noise.xy * turn, noise.z);
        dryness += octave % 2 == 1 ? noise.z : 0.0;
        const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
        turn = TURN * turn;
        at = TURN * at * 2.7;
        pixel *= 2.7;
    }
    surface.color *= 1.0 + sum.z * mix(0.2, 0.32, steep);
    float green = saturate(4.0 * (surface.color.g - surface.color.b));
    surface.color.r *= 1.0 + 0.35 * dryness * green;
    surface.normal = normalize(surface.normal - vec3(sum.x, 0.0, sum.y) * mix(0.06, 0.2, steep));
}
#endif
