// Encodes the finished picture as sRGB. At twice the size, each tap is the mean of four pixels.
uniform vec4 settings[1]; // x: -1 to turn it upside down
uniform sampler2D color_image;

in vec2 v_clip;

out vec4 result;

void main() {
    vec3 color = texture(color_image, v_clip * vec2(0.5, 0.5 * settings[0].x) + 0.5).rgb;
    vec3 curved = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    result = vec4(mix(color * 12.92, curved, greaterThan(color, vec3(0.0031308))), 1.0);
}
