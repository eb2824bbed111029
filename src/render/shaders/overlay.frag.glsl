// An overlay's encoded colour, with premultiplied alpha.
uniform vec4 settings[7];
#define pixel settings[5].xy // in UV; its height is negative in a picture that is upside down
#define hidden_opacity settings[5].z
#define corner settings[6].xy // of the picture, in pixels

uniform sampler2D base_color_map;
uniform sampler2D depth_image;

in vec2 v_uv;
centroid in vec4 v_color;
in float v_depth;

out vec4 result;

// The farthest of the scene around this pixel decides, so that what lies on a surface shows whole.
bool is_hidden() {
    vec2 uv = (gl_FragCoord.xy - corner) * pixel + vec2(0.0, pixel.y < 0.0);
    float stored = max(max(textureLod(depth_image, uv + pixel, 0.0).r,
                           textureLod(depth_image, uv - pixel, 0.0).r),
                       max(textureLod(depth_image, uv + vec2(pixel.x, -pixel.y), 0.0).r,
                           textureLod(depth_image, uv - vec2(pixel.x, -pixel.y), 0.0).r));
    float slack = 0.001 * (is_orthographic() ? frame.up.w : v_depth);
    return stored < 1.0 && depth_from(min(stored + 2e-7, 1.0)) + slack < v_depth;
}

void main() {
    vec4 color = v_color;
#ifdef BASE_COLOR_MAP
    color *= texture(base_color_map, v_uv, -0.6); // text stays crisp on a board
#endif
#ifdef IN_SCENE
    if (is_hidden()) color.a *= hidden_opacity;
#endif
    result = vec4(color.rgb * color.a, color.a);
}
