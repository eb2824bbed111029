// A mesh's material, as batches.c sets it.
uniform vec4 settings[13];
#define base_color_factor settings[0]
#define emissive_factor settings[1].rgb
#define alpha_cutoff settings[1].a
#define normal_scale settings[2].x
#define occlusion_strength settings[2].y
#define water_level settings[2].z
#define map_is_borrowed settings[2].w

uniform sampler2D base_color_map;

// At the centroid, so that an edge's samples never read beyond the triangle's cell of a palette.
centroid in vec4 v_uvs;
centroid in vec4 v_color;

// `slot` is an ens_texture_slot.
vec2 uv_for(int slot) {
    vec4 first = settings[3 + 2 * slot], second = settings[4 + 2 * slot];
    vec3 uv = vec3(first.w > 0.5 ? v_uvs.zw : v_uvs.xy, 1.0);
    return vec2(dot(first.xyz, uv), dot(second.xyz, uv));
}

vec4 base_color() {
    vec4 color = base_color_factor * v_color;
#ifdef BASE_COLOR_MAP
    color *= max(texture(base_color_map, uv_for(0)), map_is_borrowed);
#endif
    return color;
}
