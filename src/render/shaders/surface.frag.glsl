// A draw's colour, with premultiplied alpha.
uniform sampler2D metallic_roughness_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;

in vec3 v_at;
centroid in vec3 v_normal;
flat in vec4 v_emissive; // w: 1 if it receives shadows
flat in vec4 v_finish;   // roughness, metalness, pattern, its tiles
flat in float v_emission;

out vec4 result;

// The tangents come from how the UVs change across the screen. In glTF, green points toward -V.
vec3 bumped(vec3 normal) {
    vec2 uv = uv_for(2);
    vec2 across = dFdx(uv), upward = dFdy(uv);
    float winding = across.x * upward.y - across.y * upward.x;
    vec3 along_u = (dFdx(v_at) * upward.y - dFdy(v_at) * across.y) * sign(winding);
    vec3 along_v = (dFdy(v_at) * across.x - dFdx(v_at) * upward.x) * sign(winding);
    vec3 bump = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    if (winding == 0.0) return normal;
    vec3 tangent = normalize(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent);
    if (dot(bitangent, along_v) > 0.0) bitangent = -bitangent;
    return normalize(mat3(tangent, bitangent, normal) * bump);
}

vec3 lit(vec3 color) {
    vec3 facing = normalize(cross(normalize(dFdx(v_at)), normalize(dFdy(v_at))));
    if (dot(facing, toward_eye(v_at)) < 0.0) facing = -facing;
    Surface surface =
        Surface(v_at, normalize(v_normal), color, v_finish.x, v_finish.y, 1.0, 1.0, v_emissive.w);
    vec3 emitted = emissive_factor;
#ifdef NORMAL_MAP
    surface.normal = bumped(surface.normal);
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 finish = texture(metallic_roughness_map, uv_for(1));
    surface.roughness *= finish.g;
    surface.metalness *= finish.b;
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusion_map, uv_for(3)).r, occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    emitted *= texture(emissive_map, uv_for(4)).rgb;
#endif
    if (!gl_FrontFacing) surface.normal = -surface.normal;
#ifdef SCENERY
    add_grain(surface);
#endif
    bool faces_sun = dot(surface.normal, frame.sunward.xyz) > 0.0;
    if (v_emissive.w > 0.5 && faces_sun) surface.sunlit = sunlight_at(v_at, facing);
    return tone_map(shade(surface) + emitted + v_emissive.rgb + color * v_emission);
}

void main() {
    vec4 base = base_color();
#ifdef PATTERN
    base.rgb *= pattern(v_finish.z, v_uvs.xy * v_finish.w);
#endif
#ifdef WIRE
    base.rgb = mix(base.rgb, vec3(1.0), 0.3); // or grey stone would vanish on a grey background
#endif
#ifdef UNLIT
    vec3 color = through_fog(base.rgb, v_at);
#else
    vec3 color = through_fog(lit(base.rgb), v_at);
#endif
#ifdef MASK
    if (base.a < alpha_cutoff) discard;
#endif
#ifdef CLIP
    if (v_at.y < water_level) discard;
#endif
#ifdef BLEND
    result = vec4(color, 1.0) * base.a;
#else
    result = vec4(color, 1.0);
#endif
}
