in vec2 v_clip;

out vec4 result;

void main() {
    // An orthographic view would see one point of the sky, so it gets a lens's sky.
    vec2 lens = vec2(frame.right.w, frame.up.w);
    if (is_orthographic()) lens *= 0.4 / lens.y;
    vec2 offset = v_clip * lens;
    vec3 ray = normalize(frame.forward.xyz + frame.right.xyz * offset.x + frame.up.xyz * offset.y);
    vec3 color = backdrop(ray);
    if (frame.zenith.w > 0.5) {
        float disc = 1.0 - smoothstep(0.016, 0.021, distance(ray, frame.sunward.xyz));
        color += frame.sun_color.rgb * (3.0 * disc * smoothstep(0.0, 0.01, ray.y));
        // Under one step of eight bits, of Jimenez's gradient noise, breaks up their bands.
        float ramp = fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)));
        float dither = fract(52.9829189 * ramp);
        color += sqrt(color) * (dither - 0.5) / 128.0;
    }
    result = vec4(color, 1.0);
}
