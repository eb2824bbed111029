in vec2 v_clip;

out vec4 result;

// Each cell of a lattice around the eye may hold one star.
vec3 stars(vec3 ray) {
    const float CELLS = 70.0;
    vec3 cell = floor(ray * CELLS);
    ivec2 key = ivec2(cell.x + 256.0 * cell.y, 4.0 * cell.z);
    vec3 place = vec3(lattice_value(key), lattice_value(key + ivec2(0, 1)),
                      lattice_value(key + ivec2(0, 2)));
    float rank = lattice_value(key + ivec2(0, 3));
    vec3 star = normalize(cell + 0.25 + 0.5 * place);
    bool inside = all(lessThan(abs(star * CELLS - cell - 0.5), vec3(0.4)));
    float size = 0.0009 + 0.0007 * rank * rank;
    float drawn = max(size, is_orthographic() ? 0.0 : 2.0 * frame.up.w * frame.screen.y);
    float spot = saturate(1.0 - distance(ray, star) / drawn) * size / drawn;
    vec3 tint = mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.9, 0.75), place.x);
    return inside ? tint * spot * (0.025 + 1.6 * pow(rank, 12.0)) : vec3(0.0);
}

void main() {
    vec3 ray = ray_through(v_clip);
    vec3 color = backdrop(ray);
    if (frame.zenith.w > 0.5) {
        float disc = 1.0 - smoothstep(0.016, 0.021, distance(ray, frame.sunward.xyz));
        vec3 face = frame.sun_color.rgb * 3.0;
#ifdef NIGHT
        color += stars(ray) * frame.horizon.w * smoothstep(0.01, 0.2, ray.y) * (1.0 - disc);
        float seas = value_noise((ray.xz + ray.y) * 110.0);
        face = mix(face, vec3(0.8, 0.85, 0.9) * (1.0 - 0.4 * seas), frame.glow.w);
#endif
        color += face * disc * smoothstep(0.0, 0.01, ray.y);
        // Under one step of eight bits, of Jimenez's gradient noise, breaks up their bands.
        float ramp = fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)));
        float dither = fract(52.9829189 * ramp);
        color += sqrt(color) * (dither - 0.5) / 128.0;
    }
    result = vec4(color, 1.0);
}
