// One triangle that covers the screen, on the far plane.
out vec2 v_clip;

void main() {
    v_clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(v_clip, 1.0, 1.0);
}
