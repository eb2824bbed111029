// Blurs a map of what stands in the water: widely into red, for shallows, and a little into green,
// for foam.
uniform vec4 settings[1];
#define top settings[0].x
#define bottom settings[0].y
#define reach settings[0].z
#define uv_per_metre settings[0].w

uniform sampler2D depth_image;

in vec2 v_clip;

out vec4 result;

float land_around(vec2 uv, float radius, float deepest, int taps) {
    float sum = 0.0;
    for (int i = 0; i < taps; i++) {
        // The taps crowd toward the middle, which so counts for more.
        float angle = float(i) * 2.399963;
        vec2 offset = vec2(cos(angle), sin(angle)) * pow((float(i) + 0.5) / float(taps), 0.7);
        float depth = texture(depth_image, uv + offset * radius * uv_per_metre).r;
        sum += smoothstep(deepest, deepest * 0.3, mix(top, bottom, depth));
    }
    return sum / float(taps);
}

void main() {
    vec2 uv = v_clip * 0.5 + 0.5;
    float inside = 1.0 - smoothstep(0.9, 1.0, max(abs(v_clip.x), abs(v_clip.y)));
    result = vec4(land_around(uv, reach, bottom, 48), land_around(uv, 0.55, -0.25, 16), 0.0, 1.0);
    result.rg *= inside;
}
