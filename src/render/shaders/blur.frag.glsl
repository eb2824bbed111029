// The mean of the four by four pixels around each one, leaving out those at another depth.
uniform vec4 settings[1];
#define reach settings[0].x

uniform sampler2D color_image;
uniform sampler2D depth_image;

out vec4 result;

void main() {
    ivec2 last = textureSize(depth_image, 0) - 1;
    float depth = depth_from(texelFetch(depth_image, ivec2(gl_FragCoord.xy), 0).r);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(i % 4, i / 4) - 1, ivec2(0), last);
        float apart = abs(depth_from(texelFetch(depth_image, pixel, 0).r) - depth);
        float weight = 1.0 - smoothstep(0.2 * reach, 0.4 * reach, apart);
        sum += vec2(texelFetch(color_image, pixel, 0).r, 1.0) * weight;
    }
    result = vec4(sum.x / sum.y);
}
