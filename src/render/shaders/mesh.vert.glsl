// An ens_attribute each, and then an ens_instance.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv0;
layout(location = 3) in vec2 uv1;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 row0;
layout(location = 6) in vec4 row1;
layout(location = 7) in vec4 row2;
layout(location = 8) in vec4 tint;
layout(location = 9) in vec4 emissive;
layout(location = 10) in vec4 finish;

out vec3 v_at;
centroid out vec3 v_normal;
centroid out vec4 v_uvs;
centroid out vec4 v_color;
flat out vec4 v_emissive;
flat out vec4 v_finish;
flat out float v_emission;

void main() {
    vec4 point = vec4(position, 1.0);
    v_at = vec3(dot(row0, point), dot(row1, point), dot(row2, point));
    gl_Position = frame.clip_from_place * vec4(v_at, 1.0);

    // The cofactors turn a normal as the inverse transpose does, but for a mirror's sign.
    vec3 x = row0.xyz, y = row1.xyz, z = row2.xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    v_normal = normalize(dot(cross(x, y), z) < 0.0 ? -turned : turned);

    v_uvs = vec4(uv0, uv1);
    v_color = color * vec4(tint.rgb, 1.0);
    v_emission = tint.a;
    v_emissive = emissive;
    v_finish = finish;
}
