// A particle, with premultiplied alpha.
in vec3 v_at;
in vec2 v_corner;
flat in vec4 v_color;

out vec4 result;

float shape() {
    float out_by = length(v_corner), inside = saturate(1.0 - out_by);
    if (preset == MOTES) return smoothstep(0.55, 0.8, inside) + 0.5 * inside * inside;
    if (preset == BUBBLES) {
        float gleam = 1.0 - smoothstep(0.1, 0.3, distance(v_corner, vec2(-0.35, 0.4)));
        return smoothstep(0.0, 0.1, inside) * (0.1 + smoothstep(0.6, 0.95, out_by) + gleam);
    }
    vec2 taper = 1.0 - v_corner * v_corner;
    if (preset == RAIN) return taper.x * taper.y;
    if (preset == LEAVES) return smoothstep(0.0, 0.15, taper.y - abs(v_corner.x));
    return preset == SNOW ? smoothstep(0.0, 0.55, inside) : smoothstep(0.0, 1.0, inside);
}

void main() {
    vec3 color = v_color.rgb;
    if (preset == LEAVES) color *= 0.7 + 0.3 * smoothstep(0.0, 0.2, abs(v_corner.x));
    // Light reaches a speck from every side, and motes shine by themselves.
    vec3 view = toward_eye(v_at), normal = normalize(view + vec3(0.0, 1.5, 0.0));
    vec3 light = frame.fill_above.rgb * 1.2 + frame.sun_color.rgb * 0.55 +
                 lamp_light(Surface(v_at, normal, vec3(1.0), 1.0, 0.0, 1.0, 1.0, 0.0), view);
    if (preset != MOTES) color = tone_map(color * light);
    result = vec4(through_fog(color, v_at), 1.0) * saturate(shape()) * v_color.a;
}
