// Six vertices a particle, which knows only its number and the time.
out vec3 v_at;
out vec2 v_corner;
flat out vec4 v_color;

vec3 random3(int which) {
    ivec2 cell = ivec2(gl_VertexID / 6, 16 * seed + 3 * which);
    return vec3(lattice_value(cell), lattice_value(cell + ivec2(0, 1)),
                lattice_value(cell + ivec2(0, 2)));
}

void main() {
    const vec2 CORNERS[6] =
        vec2[6](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
    vec3 own = random3(1), phase = random3(2) * 2.0 * PI + (0.6 + 0.8 * random3(3)) * pace * time;
    vec3 course = velocity * (0.7 + 0.6 * own.x) * time + sin(phase) * sway * vec3(1.0, 0.4, 1.0);
    vec3 in_ball = fract(random3(0) + (course - center_in_cube) / (2.0 * radius)) * 2.0 - 1.0;
    vec3 at = center + in_ball * radius;

    float size = usual_size * (0.6 + 0.8 * own.y);
    v_color = particle_color;
    // One speck of dust in eight is a wide, faint puff.
    if (preset == DUST && own.z < 0.125) {
        size *= 40.0;
        v_color.a *= 0.3;
    }
    if (preset == MOTES) v_color.a *= 0.65 + 0.35 * sin(3.0 * phase.x);
    if (preset == LEAVES) v_color.rgb *= vec3(1.0, 0.45 + 1.5 * own.z, 1.0) * (0.6 + 0.5 * own.x);

    // One that is thinner than a pixel is drawn a pixel wide, and fainter.
    float depth = is_orthographic() ? 1.0 : depth_of(at);
    float view_height = 2.0 * frame.up.w * depth;
    float drawn = max(size, view_height * frame.screen.y);
    v_color.a *= size / drawn * (1.0 - smoothstep(0.8, 1.0, length(in_ball)));
    // Nor may one come so close that it blots out the picture.
    float largest = preset == DUST && own.z < 0.125 ? 0.5 : preset == RAIN ? 0.006 : 0.04;
    v_color.a *= 1.0 - smoothstep(0.5 * largest, largest, size / max(view_height, 1e-9));

    vec3 across = frame.right.xyz * drawn, along = frame.up.xyz * drawn;
    if (preset == RAIN) {
        along = normalize(velocity) * size * 42.0;
        across = normalize(cross(along, toward_eye(at)) + 1e-9) * drawn;
    } else if (preset == LEAVES) {
        vec3 axis = normalize(sin(phase) + vec3(0.0, 0.01, 0.0));
        along = axis * drawn;
        across = normalize(cross(axis, cos(1.7 * phase.yzx)) + 1e-9) * drawn * 0.6;
    }
    v_corner = CORNERS[gl_VertexID % 6];
    v_at = at + across * v_corner.x + along * v_corner.y;
    bool shown = v_color.a > 0.002 && at.y > lowest;
    // The near and far planes are fitted to the draws, and must not cut the air around those.
    vec4 clip = frame.clip_from_place * vec4(v_at, 1.0);
    clip.z = clamp(clip.z, -abs(clip.w), abs(clip.w));
    gl_Position = shown ? clip : vec4(2.0, 2.0, 2.0, 1.0);
}
