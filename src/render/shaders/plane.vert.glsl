// A level rectangle, as eight by eight cells that grow away from the eye. Across one huge triangle,
// floats could not tell one pixel's position from the next.
uniform vec4 settings[5];
#define middle settings[0].xyz
#define half_size settings[1].xz
#define smallest_cell settings[1].w

out vec3 v_at;

void main() {
    const ivec2 CORNERS[6] =
        ivec2[6](ivec2(0, 0), ivec2(0, 1), ivec2(1, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1));
    const float LINES[9] = float[9](-1e20, -256.0, -16.0, -1.0, 0.0, 1.0, 16.0, 256.0, 1e20);
    int cell = gl_VertexID / 6;
    ivec2 line = ivec2(cell % 8, cell / 8) + CORNERS[gl_VertexID % 6];
    // Off the eye: a corner right under a level gaze has w = 0, which Chromium's software
    // rasteriser divides by.
    vec2 at = (vec2(LINES[line.x], LINES[line.y]) + vec2(0.13, 0.31)) * smallest_cell;
    at = clamp(at, middle.xz - half_size, middle.xz + half_size);
    v_at = vec3(at.x, middle.y, at.y);
    gl_Position = frame.clip_from_place * vec4(v_at, 1.0);
}
