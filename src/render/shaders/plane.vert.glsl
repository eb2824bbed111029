// A level rectangle, as a strip of four vertices.
uniform vec4 settings[5];

out vec3 v_at;
out vec2 v_corner;

void main() {
    v_corner = vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0;
    v_at = settings[0].xyz + settings[1].xyz * vec3(v_corner.x, 0.0, v_corner.y);
    gl_Position = frame.clip_from_place * vec4(v_at, 1.0);
}
