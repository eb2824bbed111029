uniform vec4 settings[5];
#define middle settings[0].xz
#define melts settings[0].w
#define half_size settings[1].xz
#define ground_color settings[2].rgb
#define pattern_kind settings[3].x
#define tiles settings[3].y

uniform sampler2D base_color_map;

in vec3 v_at;

out vec4 result;

void main() {
    vec2 uv = (v_at.xz - middle) / (2.0 * half_size) * tiles + fract(tiles / 2.0);
#ifdef BASE_COLOR_MAP
    vec3 base = texture(base_color_map, uv).rgb;
#else
    vec3 base = ground_color * pattern(pattern_kind, uv);
#endif
    vec3 up = vec3(0.0, 1.0, 0.0);
    Surface surface = Surface(v_at, up, base, 1.0, 0.0, 1.0, sunlight_at(v_at, up), 1.0);
    vec3 color = tone_map(shade(surface));
    float melted = melts * melting(v_at, middle, half_size);
    result = vec4(mix(through_fog(color, v_at), backdrop(-toward_eye(v_at)), melted), 1.0);
}
