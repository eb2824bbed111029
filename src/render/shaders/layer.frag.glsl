// A layer of the picture's own size, as it is.
uniform sampler2D color_image;

out vec4 result;

void main() {
    result = texelFetch(color_image, ivec2(gl_FragCoord.xy), 0);
}
