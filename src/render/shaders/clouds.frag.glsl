// A layer of clouds, with premultiplied alpha. It is flat, and only its shading gives it body.
uniform vec4 settings[2];
#define cloud_color settings[0].rgb
#define coverage settings[0].a
#define eye_place settings[1].xy // in widths
#define width settings[1].z
#define level settings[1].w

uniform sampler2D depth_image; // of the opaque scene

in vec2 v_clip;

out vec4 result;

// From about -0.5 to 0.5: all of it in x, and in y only its broad shapes. Each step maps whole
// numbers to whole numbers, so it repeats as its lattice does.
vec2 billows(vec2 at, float pixel, int octaves) {
    vec2 sum = vec2(0.0);
    float weight = 0.56;
    for (int octave = 0; octave < octaves; octave++) {
        float shown = 1.0 - smoothstep(0.3, 0.9, pixel);
        sum.x += (tiled_noise(at + float(octave) * 0.37) - 0.5) * weight * shown;
        if (octave < 4) sum.y = sum.x;
        at = mat2(2.0, 1.0, -1.0, 2.0) * at;
        pixel *= 2.24;
        weight *= 0.5;
    }
    return sum;
}

void main() {
    vec3 ray = ray_through(v_clip);
    float distance = (level - frame.eye.y) / ray.y;
    bool hit = distance > 0.0 && distance < 60.0 * width;
    distance = hit ? distance : 60.0 * width;
    vec3 point = frame.eye.xyz + ray * distance;
    vec2 at = point.xz / width + eye_place;
    float pixel = distance / width * frame.screen.y * 2.0 * frame.up.w / sqrt(abs(ray.y) + 1e-3);

    // The threshold that leaves about `coverage` of the noise above it.
    float odds = clamp(coverage, 0.002, 0.998);
    float threshold = 0.085 * log((1.0 - odds) / odds) - 0.03;
    vec2 density = billows(at, pixel, 7) - threshold;
#ifdef CLIP
    // Waves blur the image of anything so far from them.
    float opacity = 0.7 * smoothstep(-0.08, 0.3, density.x);
#else
    float opacity = smoothstep(0.0, 0.11 + 0.1 * pixel, density.x);
#endif

    // Where a cloud thins toward the sun or toward the eye, we see its lit flank.
    bool from_above = ray.y < 0.0;
    vec2 toward = frame.sunward.xz * 0.09 - ray.xz * 0.1;
    float beyond = billows(at + toward, pixel, 4).x - threshold;
    float flank = saturate(0.5 + (density.y - beyond) * 4.5);
    float thick = from_above ? 0.0 : smoothstep(0.02, 0.45, density.x);
    float lit = saturate(flank * (1.0 - 0.55 * thick) + 0.45 * (1.0 - thick));
    float lining = pow(saturate(dot(ray, frame.sunward.xyz)), 8.0) * (1.0 - thick);
    vec3 color = mix(frame.cloud_shade.rgb, frame.cloud_light.rgb, lit);
    color = min((color + frame.glow.rgb * lining * 0.5) * cloud_color, 1.0);

    // Far off they take on the colour of the air, and then are gone.
    float far = distance / width;
    float paled = max(1.0 - exp(-far / 14.0), 0.6 * fog_amount(distance * 0.25));
    color = mix(color, backdrop(ray), paled);
    opacity *= hit ? 1.0 - smoothstep(8.0, 30.0, far) : 0.0;
    // They thin out around an eye, or a hill, that is in them.
    opacity *= smoothstep(0.0, 0.15 * width, abs(level - frame.eye.y));
#ifndef CLIP
    float stored = texture(depth_image, gl_FragCoord.xy * frame.screen.xy).r;
    float behind = depth_from(stored) - depth_of(point);
    if (stored < 1.0) opacity *= smoothstep(0.0, 0.6 * width, abs(behind));
#endif
    vec4 clip = frame.clip_from_place * vec4(point, 1.0);
    gl_FragDepth = saturate(clip.z / clip.w * 0.5 + 0.5);
    result = vec4(color, 1.0) * opacity;
}
