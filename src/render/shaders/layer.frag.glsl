// A layer of the picture's own size, as it is.
uniform vec4 settings[1]; // the picture's corner, in pixels
uniform sampler2D color_image;

out vec4 result;

void main() {
    result = texelFetch(color_image, ivec2(gl_FragCoord.xy - settings[0].xy), 0);
}
