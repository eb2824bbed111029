// glTF's metallic-roughness shading, the sun's shadows and tone mapping.
uniform sampler2DArrayShadow shadow_maps;
uniform sampler2DArrayShadow land_shadow_map;
uniform sampler2D openness_map;

struct Surface {
    vec3 at;
    vec3 normal;
    vec3 color;
    float roughness;
    float metalness;
    float occlusion;
    float sunlit;
    float takes_shadows; // 1 or 0
};

// Taps that cover the unit disc evenly.
vec2 spiral(int tap, int taps) {
    float angle = float(tap) * 2.399963;
    return vec2(cos(angle), sin(angle)) * sqrt((float(tap) + 0.5) / float(taps));
}

// Software GL compiles slowly, runs both sides of every branch and every loop at least once, and is
// slow to index a uniform by a variable. So this loop has its count in a uniform, which keeps it
// from being unrolled, and tests at its end, as those in lamps.glsl do.
//
// `facing` is the triangle's own normal. Each tap compares with the depth that the triangle's plane
// has at that tap, so a wide filter needs no wide bias.
float light_past_draws(vec3 at, vec3 facing) {
    float texel = frame.shadow.y, cascade = -1.0;
    vec3 along_sun = mat3(frame.sun_from_place) * at, centre = vec3(0.0), scale = vec3(1.0);
    for (int i = 3; i >= 0; i--) {
        vec3 place = (along_sun - frame.cascades[i].middle.xyz) * frame.cascades[i].scale.xxy;
        if (float(i) < frame.shadow.x && max(abs(place.x), abs(place.y)) < 1.0 - 9.0 * texel) {
            cascade = float(i);
            centre = place;
            scale = frame.cascades[i].scale.xxy;
        }
    }
    if (cascade < 0.0) return 1.0;
    vec3 tilt = mat3(frame.sun_from_place) * facing;
    centre = (centre + tilt * scale * (1.5 * texel / scale.x)) * 0.5 + 0.5;
    vec2 slope = clamp(tilt.xy / max(-tilt.z, 0.05), -8.0, 8.0) * scale.z / scale.x;

    const float RADIUS = 2.6;
    const mat2 TURN = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689); // as in `spiral`
    vec2 heading = vec2(RADIUS * texel, 0.0);
    float lit = 0.0, tap = 0.5;
    do {
        vec2 offset = heading * sqrt(tap / frame.shadow.w);
        float depth = min(centre.z + dot(offset, slope), 1.0);
        lit += textureGrad(shadow_maps, vec4(centre.xy + offset, cascade, depth), vec2(0), vec2(0));
        heading = TURN * heading;
    } while (++tap < frame.shadow.w);
    return mix(lit / frame.shadow.w, 1.0, smoothstep(0.85, 1.0, depth_of(at) * frame.shadow.z));
}

// The map is coarse, so a point is looked up from some texels along `outward`, clear of the land.
float light_past_land(vec3 at, vec3 outward) {
    vec3 lifted = at + (outward * 1.6 + frame.sunward.xyz) * frame.land_shadow.x;
    vec3 centre = (frame.land_from_place * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
    const int TAPS = 6;
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        vec2 tap = centre.xy + spiral(i, TAPS) * 1.5 * frame.land_shadow.y;
        lit += textureGrad(land_shadow_map, vec4(tap, 0.0, min(centre.z, 1.0)), vec2(0), vec2(0));
    }
    bool outside = any(greaterThan(abs(centre.xy - 0.5), vec2(0.5)));
    float faded = outside ? 1.0 : smoothstep(0.6, 1.0, depth_of(at) * frame.land_shadow.z);
    return mix(lit / float(TAPS), 1.0, faded);
}

float sunlight_at(vec3 at, vec3 facing) {
    float lit = light_past_draws(at, facing);
#if defined(LAND_SHADOWS) && defined(SCENERY)
    lit *= light_past_land(at, facing);
#elif defined(LAND_SHADOWS)
    lit *= light_past_land(at, vec3(0.0, 1.0, 0.0));
#endif
    return mix(lit, 1.0, frame.sunward.w);
}

// GGX with Smith's height-correlated visibility, times pi.
float highlight(vec3 normal, vec3 view, vec3 light, float roughness) {
    float alpha = max(roughness * roughness, 0.004);
    float alpha2 = alpha * alpha;
    float to_light = saturate(dot(normal, light));
    float to_view = max(dot(normal, view), 1e-3);
    float to_half = saturate(dot(normal, normalize(view + light)));
    float spread = to_half * to_half * (alpha2 - 1.0) + 1.0;
    float hidden = to_light * sqrt(to_view * to_view * (1.0 - alpha2) + alpha2) +
                   to_view * sqrt(to_light * to_light * (1.0 - alpha2) + alpha2);
    return alpha2 / max(spread * spread, 1e-10) * 0.5 / max(hidden, 1e-4);
}

float schlick(float cosine) {
    float x = 1.0 - saturate(cosine);
    return x * x * x * x * x;
}

vec3 reflected(Surface surface, vec3 view, vec3 light) {
    vec3 head_on = mix(vec3(0.04), surface.color, surface.metalness);
    vec3 fresnel = mix(head_on, vec3(1.0), schlick(dot(view, normalize(view + light))));
    vec3 diffuse = surface.color * (1.0 - surface.metalness) * (1.0 - fresnel);
    vec3 specular = fresnel * highlight(surface.normal, view, light, surface.roughness);
    return (diffuse + specular) * saturate(dot(surface.normal, light));
}

// The fill leans toward the viewer's left, as a photographer's would. That keeps shapes legible in
// shadow, and a picture against the sun bright.
vec3 fill_from(vec3 direction, float blur) {
    float above = saturate(direction.y / max(blur, 0.05) * 0.5 + 0.5);
    vec2 behind = vec2(-frame.right.z, frame.right.x);
    float side = 1.0 + dot(direction.xz, 0.25 * behind - 0.2 * frame.right.xz);
    return mix(frame.fill_below.rgb, frame.fill_above.rgb, above) * side;
}

vec3 sky_light(Surface surface, vec3 view) {
    // Karis's fit to the integral of the specular lobe.
    vec4 r = vec4(1.0, 0.0425, 1.04, -0.04) - surface.roughness * vec4(1.0, 0.0275, 0.572, -0.022);
    float edge = min(r.x * r.x, exp2(-9.28 * saturate(dot(surface.normal, view)))) * r.x + r.y;
    vec2 lobe = vec2(-1.04, 1.04) * edge + r.zw;
    vec3 head_on = mix(vec3(0.04), surface.color, surface.metalness);
    // Light that bounces more than once in a rough metal is not lost.
    vec3 specular = (head_on * lobe.x + lobe.y) * (1.0 + head_on * (1.0 / (lobe.x + lobe.y) - 1.0));
    vec3 diffuse = surface.color * (1.0 - surface.metalness);
    return diffuse * fill_from(surface.normal, 1.0) +
           specular * fill_from(reflect(-view, surface.normal), surface.roughness);
}

vec3 lamp_light(Surface surface, vec3 view); // in lamps.glsl

vec3 shade(Surface surface) {
    vec3 view = toward_eye(surface.at);
#ifdef OPENNESS
    // Light that bounces about in a crease takes on its colour, so a crease is not just greyer.
    float open = texture(openness_map, gl_FragCoord.xy * frame.screen.xy).r;
    vec3 occlusion = surface.occlusion * mix(vec3(open), vec3(sqrt(open)), surface.color);
    surface.sunlit *= mix(open, 1.0, 0.75);
#else
    vec3 occlusion = vec3(surface.occlusion);
#endif
    vec3 sunlight = frame.sun_color.rgb * surface.sunlit;
    vec3 color = sunlight * reflected(surface, view, frame.sunward.xyz) +
                 sky_light(surface, view) * occlusion;
    // By moonlight the eye sees little colour but blue. Lamps bring the rest back.
    vec3 moonlit = dot(color, vec3(0.3, 0.5, 0.2)) * vec3(0.55, 0.8, 1.5);
    return mix(color, moonlit, 0.6 * frame.horizon.w) + lamp_light(surface, view);
}

// Khronos PBR Neutral: colours pass as they are up to a knee, and only brighter ones are squeezed.
// Its toe takes out the 4% that a dielectric reflects under a light of 1; matt surfaces here
// reflect about half of that, and so the toe is half as deep.
vec3 tone_map(vec3 color) {
    const float TOE = 0.02;
    const float KNEE = 0.76;
    const float DESATURATION = 0.15;
    float lowest = min(color.r, min(color.g, color.b));
    color -= lowest < 2.0 * TOE ? lowest - lowest * lowest / (4.0 * TOE) : TOE;
    float peak = max(color.r, max(color.g, color.b));
    if (peak < KNEE) return color;
    float room = 1.0 - KNEE;
    float squeezed = 1.0 - room * room / (peak + room - KNEE);
    float whiteness = 1.0 - 1.0 / (DESATURATION * (peak - squeezed) + 1.0);
    return mix(color * squeezed / peak, vec3(squeezed), whiteness);
}
