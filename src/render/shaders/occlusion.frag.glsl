// How much of the sky over each pixel its neighbours leave open. The taps turn in a pattern of four
// by four pixels, which blur.frag.glsl averages away.
uniform vec4 settings[1];
#define reach settings[0].x

uniform sampler2D depth_image;

out vec4 result;

// Along the view's right, up and forward.
vec3 point_at(ivec2 pixel) {
    ivec2 size = textureSize(depth_image, 0);
    pixel = clamp(pixel, ivec2(0), size - 1);
    float depth = depth_from(texelFetch(depth_image, pixel, 0).r);
    vec2 clip = (vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0;
    vec2 aside = clip * vec2(frame.right.w, frame.up.w) + frame.shift.xy;
    return vec3(aside * (is_orthographic() ? 1.0 : depth), depth);
}

// A step along the surface, taken on the side of the pixel where no edge lies.
vec3 tangent(ivec2 pixel, vec3 centre, ivec2 step) {
    vec3 ahead = point_at(pixel + step) - centre, behind = centre - point_at(pixel - step);
    bool use_behind = ahead == vec3(0.0) || (behind != vec3(0.0) && abs(behind.z) < abs(ahead.z));
    return normalize(use_behind ? behind : ahead);
}

void main() {
    const int TAPS = 12;
    const int TURNS[16] = int[16](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 centre = point_at(pixel);
    vec3 normal =
        normalize(cross(tangent(pixel, centre, ivec2(0, 1)), tangent(pixel, centre, ivec2(1, 0))));
    float view_height = 2.0 * frame.up.w * (is_orthographic() ? 1.0 : centre.z);
    float radius = min(reach, 0.12 * view_height);
    float pixels = radius / view_height * float(textureSize(depth_image, 0).y);
    float turn = (float(TURNS[pixel.x % 4 + pixel.y % 4 * 4]) + 0.5) / 16.0;

    float hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = float(i) * 2.399963 + turn * 2.0 * PI;
        float spread = 1.0 + pixels * (float(i) + fract(turn * 4.0)) / float(TAPS);
        ivec2 tap = pixel + ivec2(round(vec2(cos(angle), sin(angle)) * spread));
        vec3 offset = point_at(tap) - centre;
        float distance = max(length(offset), 1e-9);
        float rise = saturate(dot(offset, normal) / distance * 1.15 - 0.15);
        hidden += rise * (1.0 - smoothstep(0.6 * radius, 1.6 * radius, distance));
    }
    result = vec4(max(1.0 - 2.2 * hidden / float(TAPS), 0.2));
}
