// Water, with premultiplied alpha. Its surface is flat: the waves only tilt its normal.
uniform vec4 settings[5];
#define middle settings[0].xz
#define melts settings[0].w
#define half_size settings[1].xz
#define water_color settings[2].rgb
#define longest_wave settings[3].x
#define steepness settings[3].y
#define time settings[3].z
#define shore_middle settings[4].xy
#define shore_per_metre settings[4].z

uniform sampler2D color_image; // the draws, mirrored
uniform sampler2D depth_image; // of the opaque scene
uniform sampler2D shore_map;

in vec3 v_at;

out vec4 result;

// The slope along X and Z, and the height from about -1 to 1. A wave too short for a pixel of this
// size is left out.
vec3 waves(vec2 at, float pixel) {
    at += (vec2(value_noise(at / longest_wave * 0.4), value_noise(at / longest_wave * 0.4 + 7.3)) -
           0.5) * longest_wave * 0.8;
    vec3 sum = vec3(0.0);
    float wavelength = longest_wave, weight = 0.4;
    for (int i = 0; i < 12; i++) {
        float heading = 0.6 + 1.3 * sin(float(i) * 2.399963);
        vec2 direction = vec2(cos(heading), sin(heading));
        float number = 2.0 * PI / wavelength;
        float phase = dot(direction, at) * number - 0.5 * sqrt(9.81 * number) * time + float(i * i);
        float crest = exp(sin(phase) - 1.0);
        float slope = crest * cos(phase);
        float shown = 1.0 - smoothstep(0.15, 0.5, pixel / wavelength);
        sum += vec3(direction * slope, (crest - 0.47) * weight * 2.0) * shown;
        // Each wave drags the shorter ones toward its crest, so that no pattern repeats.
        at -= direction * slope * wavelength * 0.12;
        wavelength *= 0.78;
        weight *= 0.85;
    }
    return vec3(sum.xy * steepness, sum.z * min(steepness * 10.0, 1.0));
}

// The same for what shows from afar, where a pixel is wider than the waves: a long swell, which
// tilts them, and in z how much gusts raise or calm them.
vec3 swell(vec2 at, float pixel) {
    at = mat2(0.83, -0.25, 0.56, 0.37) * at / longest_wave;
    pixel /= longest_wave;
    vec3 sum = vec3(0.0);
    float scale = 0.9;
    for (int i = 0; i < 4; i++) {
        vec3 noise = sloped_noise(at * scale - time * 0.2 * sqrt(scale), i);
        float shown = 1.0 - smoothstep(0.25, 0.8, pixel * scale);
        sum += vec3(noise.xy * steepness * 0.5 * sqrt(scale), i > 0 ? noise.z : 0.0) * shown;
        scale *= 0.33;
    }
    return sum;
}

// Metres of water between the surface and what lies behind it.
float thickness(vec2 uv) {
    float stored = texture(depth_image, uv).r;
    float depth = depth_from(stored);
    float behind = depth - depth_of(v_at);
    // Along an antialiased edge the stored depth may be that of the thing in front.
    bool in_front = behind < -0.02 * abs(depth);
    return stored >= 1.0 || in_front ? 1e4 : max(behind, 0.0);
}

vec2 shore_at(vec2 at) {
    return texture(shore_map, (at - shore_middle) * vec2(1.0, -1.0) * shore_per_metre + 0.5).rg;
}

void main() {
    vec2 at = v_at.xz - middle;
    vec2 uv = gl_FragCoord.xy * frame.screen.xy;
    float pixel = sqrt(length(dFdx(at)) * length(dFdy(at))) * 1.5;
    vec3 up = vec3(0.0, 1.0, 0.0), view = toward_eye(v_at);
    vec3 wave = waves(at, pixel);
    float afar = smoothstep(0.02, 0.1, pixel / longest_wave);
    vec3 gusts = swell(at, pixel) * afar;
    wave = wave * (1.0 - 0.55 * afar + 0.6 * gusts.z) + vec3(gusts.xy, 0.8 * gusts.z);
    vec3 normal = normalize(vec3(-wave.x, 1.0, -wave.y));
    view.y = abs(view.y);
    float sunlit = sunlight_at(v_at + vec3(wave.x, 0.0, wave.y) * 0.35, up);
    vec2 shore = shore_at(v_at.xz + wave.xy * 0.4);
    float behind = thickness(uv);

    // The light that scatters back out of it, which is greener where it is shallow.
    float brightness = max(water_color.r, max(water_color.g, water_color.b));
    vec3 deep = water_color * mix(1.0, 0.3 / max(brightness, 0.05), brightness < 0.3 ? 0.8 : 0.0);
    vec3 shallow = deep * vec3(2.5, 1.5, 1.0) + deep.g * vec3(0.25, 1.9, 1.3);
    float shoal = max(smoothstep(0.0, 0.6, shore.r), exp(-behind * view.y * 1.4));
#ifdef COAST
    // Land shelves for a long way, and the sea pales over all of that.
    float sounding = behind * view.y / dot(-toward_eye(v_at), frame.forward.xyz);
    shoal = max(shoal, 0.9 * exp(-sounding / 6.0));
#endif
    vec3 body = mix(deep, shallow, saturate(shoal * 0.85 + wave.z * 0.09 + 0.08));

    float froth = mix(value_noise(at * 3.1 + time * 0.2), value_noise(at * 8.3 - time * 0.3), 0.4);
    float contact = max(shore.g * 1.5, 0.9 - behind * view.y * 9.0);
    float foam = smoothstep(0.0, 0.1 + pixel * 2.0, contact - 0.15 - froth * 0.45) * 0.8;
#ifdef COAST
    // Lines of surf run up the shallows, broken along their length.
    float broken = value_noise(at * 0.11);
    float surf = smoothstep(0.55, 1.0, sin(sounding * 7.0 + time * 1.1 + broken * 7.0));
    surf *= (1.0 - smoothstep(0.2, 0.5 + broken, sounding)) * (0.3 + froth);
    float wash = 1.0 - smoothstep(0.05, 0.25 + 0.25 * broken, sounding);
    foam = max(foam, 0.7 * max(surf, wash)) * (1.0 - smoothstep(2.0, 12.0, pixel));
#endif
    // Light spreads under water, into its shadows too.
    float scattered = mix(sunlit, 1.0, 0.2);
    Surface surface =
        Surface(v_at, normal, mix(body, vec3(0.9), foam), 1.0, 0.0, 1.0, scattered, 1.0);
    vec3 color = tone_map(shade(surface));
    float opacity = max(1.0 - 0.75 * exp(-behind * 0.9), foam);
#ifdef COAST
    opacity = min(opacity, max(1.0 - 0.75 * exp(-sounding * 0.55), foam));
#endif

    vec3 bounce = reflect(-view, normal);
    bounce.y = max(bounce.y, 0.0) + 0.05;
    vec2 bent = vec2(dot(wave.xy, frame.right.xz), dot(wave.xy, frame.forward.xz) * 1.5);
    float metres_high = 2.0 * frame.up.w * (is_orthographic() ? 1.0 : depth_of(v_at));
    vec4 mirrored = texture(color_image, uv + bent * clamp(0.9 / metres_high, 0.025, 0.08));
    vec3 reflection = sky_color(normalize(bounce)) * (1.0 - mirrored.a) + mirrored.rgb;
    // A wave that leans far from the eye would be hidden behind its own crest.
    float facing = max(dot(normal, view), 0.45 * view.y);
    float fresnel = mix(0.02 + 0.2 * mirrored.a, 0.75, schlick(facing)) * (1.0 - foam);
    result = mix(vec4(color, 1.0) * opacity, vec4(reflection, 1.0), fresnel);

    float roughness = 0.11 + 0.19 * smoothstep(0.0, 0.3, pixel / longest_wave);
    float glint = highlight(normal, view, frame.sunward.xyz, roughness) *
                  saturate(dot(normal, frame.sunward.xyz)) *
                  mix(0.02, 1.0, schlick(dot(view, normalize(view + frame.sunward.xyz))));
    float in_sun = saturate((sunlit - frame.sunward.w) / max(1.0 - frame.sunward.w, 1e-3));
    // A low sun's path keeps some of its colour, however bright it is.
    vec3 sun = frame.sun_color.rgb;
    vec3 hue = sun / max(max(sun.r, sun.g), max(sun.b, 1e-4));
    result.rgb += (1.0 - exp(-sun * glint * in_sun * 0.6)) * max(hue - result.rgb, 0.0);

    vec3 ray = -toward_eye(v_at);
    result = through_air(result, v_at);
    result = mix(result, vec4(backdrop(ray), 1.0), melts * melting(v_at, middle, half_size));
}
