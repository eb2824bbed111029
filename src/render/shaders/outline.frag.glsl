// A rim just outside the outlined draws, in encoded colour with premultiplied alpha.
uniform vec4 settings[1]; // a pixel in UV, the rim's width in pixels, -1 to turn it upside down
uniform sampler2D color_image; // the depth of the outlined draws alone
uniform sampler2D depth_image;

in vec2 v_clip;

out vec4 result;

const vec3 WARM = vec3(1.0, 0.62, 0.16);
const vec3 EDGE = vec3(0.09, 0.05, 0.02); // around the rim, which tells it from warm surfaces
const float HIDDEN_OPACITY = 0.4;

void main() {
    vec2 uv = v_clip * vec2(0.5, 0.5 * settings[0].w) + 0.5;
    vec2 pixel = settings[0].xy;
    float rim = settings[0].z, aside = floor(rim / 2.0);

    // Four taps beside the pixel for what is thin, eight on the rim's far side, and eight on the
    // edge's. One hit alone is a step of a slanted edge, and gets less than full cover.
    const vec2 WAYS[4] = vec2[](vec2(1, 0), vec2(0, 1), vec2(-1, 0), vec2(0, -1));
    float cover = 0.0, edge = 0.0, nearest = 1.0;
    vec2 source = uv;
    for (int i = 0; i < 20; i++) {
        vec2 way = WAYS[i & 3];
        float reach = i < 12 ? rim : rim + aside;
        vec2 offset = i < 4 ? way : way * reach + way.yx * ((i & 4) != 0 ? aside : -aside);
        float stored = textureLod(color_image, uv + offset * pixel, 0.0).r;
        cover += stored < 1.0 && i < 12 ? 0.5 : 0.0;
        edge += stored < 1.0 ? 0.4 : 0.0;
        source = stored < nearest ? uv + offset * pixel : source;
        nearest = min(nearest, stored);
    }
    if (textureLod(color_image, uv, 0.0).r < 1.0 || nearest == 1.0) discard;

    // The scene's samples lie off the pixel's centre, so the farthest one nearby decides.
    float behind = 0.0;
    for (int i = 0; i < 4; i++) {
        behind = max(behind, textureLod(depth_image, source + WAYS[i] * pixel, 0.0).r);
    }
    float depth = depth_from(nearest);
    bool is_hidden = depth_from(behind) < depth - 0.002 * abs(depth);
    result = mix(vec4(EDGE, 1.0) * min(edge, 0.8), vec4(WARM, 1.0), min(cover, 1.0));
    result *= is_hidden ? HIDDEN_OPACITY : 1.0;
}
