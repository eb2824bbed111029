// The grain of land, from patches some tens of metres wide down to tufts.
#ifdef SCENERY
void add_grain(inout Surface surface) {
    // Each octave is turned, so that no lattice lines up with the land or with another.
    const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    vec3 at = (surface.at + frame.origin.xyz) / 45.0;
    float pixel = sqrt(length(dFdx(at)) * length(dFdy(at))) * 1.6;
    mat3 turned = mat3(1.0);
    vec4 sum = vec4(0.0);
    float dryness = 0.0;
    for (int octave = 0; octave < 7 && pixel < 0.7; octave++) {
        turned = TURN * turned;
        at = TURN * at;
        vec4 noise = solid_noise(at) * (1.0 - smoothstep(0.2, 0.7, pixel));
        sum += vec4(noise.xyz * turned, noise.w);
        dryness += octave % 2 == 0 ? noise.w : 0.0;
        at *= 3.0;
        pixel *= 3.0;
    }
    // Steep land is rock, and rougher. Only what is green dries to yellow.
    float steep = smoothstep(0.15, 0.45, 1.0 - surface.normal.y);
    float green = saturate(4.0 * (surface.color.g - surface.color.b));
    surface.color *= 1.0 + sum.w * mix(0.2, 0.32, steep);
    surface.color.r *= 1.0 + 0.3 * dryness * green;
    vec3 slope = sum.xyz - surface.normal * dot(sum.xyz, surface.normal);
    surface.normal = normalize(surface.normal - slope * mix(0.06, 0.2, steep));
}
#endif
