// An ens_overlay_vertex, as overlays.c sets it up.
uniform vec4 settings[7]; // a matrix, the eye's plane; and in w of the next, the nearest depth

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

out vec2 v_uv;
centroid out vec4 v_color;
out float v_depth;

void main() {
    vec4 point = vec4(position, 1.0);
    gl_Position = mat4(settings[0], settings[1], settings[2], settings[3]) * point;
    gl_Position.z = -settings[5].w; // so it is cut where w, its depth, is less than that
    v_uv = uv;
    v_color = color;
    v_depth = dot(settings[4], point);
}
