// The sky and the fog. Their colours are as the screen shows them: they are not tone mapped.

// Without the sun's disc. Below the horizon it keeps the horizon's colour.
vec3 sky_color(vec3 ray) {
    float height = max(ray.y, 0.0);
    float low = exp(-5.5 * height);
    vec3 color = mix(frame.zenith.rgb, frame.horizon.rgb, low);
    vec3 above = normalize(vec3(ray.x, height + 1e-4, ray.z));
    float nearness = saturate(dot(above, frame.sunward.xyz) * 0.5 + 0.5);
    float squared = nearness * nearness;
    float halo = squared * squared * squared * (0.15 + 0.6 * low) + pow(nearness, 160.0) * 0.6;
    return color + frame.glow.rgb * halo;
}

vec3 fog_color(vec3 ray) {
    return mix(frame.fog_color.rgb, sky_color(ray), frame.fog_color.w);
}

float fog_amount(float distance) {
    float squared = distance * frame.fog.y;
    float linear = saturate((distance - frame.fog.z) * frame.fog.w);
    return max(linear, 1.0 - exp(-distance * frame.fog.x - squared * squared));
}

// What is seen where there is nothing. The sky deepens again below the horizon, and a fog of its
// own colour hides its foot.
vec3 backdrop(vec3 ray) {
    bool foggy = frame.fog.x + frame.fog.y + frame.fog.w > 0.0;
    float hidden = foggy ? exp(-12.0 * max(ray.y, 0.0)) : 0.0;
    vec3 nadir = 0.4 * mix(frame.horizon.rgb, frame.zenith.rgb, 0.35);
    vec3 sky = mix(sky_color(ray), nadir, smoothstep(0.04, 0.9, -ray.y) * frame.zenith.w);
    return mix(sky, fog_color(ray), hidden);
}

float fog_at(vec3 at) {
    return fog_amount(is_orthographic() ? max(depth_of(at), 0.0) : distance(at, frame.eye.xyz));
}

// Both colours are premultiplied. Over land that stands for an endless one, the air also pales
// what is far, and hides the land's edge.
vec4 through_air(vec4 color, vec3 at) {
    vec3 ray = -toward_eye(at);
#ifdef HAZE
    float far = distance(at, frame.eye.xyz);
    // Thin air is bluer than the horizon.
    vec3 air = sky_color(normalize(vec3(ray.x, max(ray.y, 0.0) + 0.12, ray.z)));
    color = mix(vec4(air, 1.0), color, exp(-far * frame.haze.w));
#endif
#ifdef FOG
    color = mix(color, vec4(fog_color(ray), 1.0), fog_at(at));
#endif
#ifdef HAZE
    float outward = distance(at.xz, frame.haze.xy) * frame.haze.z;
    float edge = smoothstep(0.5, 0.98, outward) * smoothstep(0.0, 0.4, far * frame.haze.z);
    color = mix(color, vec4(backdrop(ray), 1.0), edge);
#endif
    return color;
}

vec3 through_fog(vec3 color, vec3 at) {
    return through_air(vec4(color, 1.0), at).rgb;
}

// How much of the backdrop to show on a plane that stands for an endless one: all of it at the far
// edge, and none near the eye.
float melting(vec3 at, vec2 middle, vec2 half_size) {
    vec2 ray = at.xz - frame.eye.xz;
    vec2 to_edge = half_size - (frame.eye.xz - middle) * sign(ray);
    vec2 covered = abs(ray) / max(to_edge, 1e-3);
    float low = 1.0 - smoothstep(0.08, 0.35, abs(toward_eye(at).y));
    // Blending the two sides keeps the plane's corners from showing as creases.
    covered *= covered;
    return smoothstep(0.1, 1.0, sqrt(length(covered))) * low;
}
