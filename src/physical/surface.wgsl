// From a vertex and its maps to a colour. `variant.rs` writes the structs, the `_texel` functions and
// `front_normal`.

struct Factors {
    base_color: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // Negative to blend.
    alpha_cutoff: f32,
    srgb_vertex_colors: bool,
}

// They travel in the Material attribute, which breaks no batch.
fn factors() -> Factors {
    let packed = material(true);
    let numbers = packed.specular;
    return Factors(
        packed.diffuse, packed.emissive.rgb, numbers.x, numbers.y, numbers.z, numbers.w,
        packed.ambient.x, packed.ambient.y != 0.0,
    );
}

fn direction_to_eye(direction: vec3f) -> vec3f {
    return unit_vector(to_eye(vec4f(direction, 0.0)).xyz);
}

fn place(in: Vertex) -> Varyings {
    let eye = to_eye(in.position);
    var out: Varyings;
    out.position = project(eye);
    out.eye = eye.xyz / select(eye.w, 1e-9, eye.w == 0.0);
    out.normal = normal_to_eye(in.normal);
    let tint = select(in.color.rgb, decode_srgb(in.color.rgb), factors().srgb_vertex_colors);
    out.color = factors().base_color * vec4f(tint, in.color.a);
    return out;
}

// The directions in which s grows and t shrinks, and the normal.
fn derived_frame(point: vec3f, at: vec2f, normal: vec3f) -> mat3x3f {
    let across = dpdx(at);
    let down = dpdy(at);
    let step_across = dpdx(point);
    let step_down = dpdy(point);
    let orientation = sign(across.x * down.y - across.y * down.x);
    let along_s = orientation * (step_across * down.y - step_down * across.y);
    let along_t = orientation * (step_down * across.x - step_across * down.x);
    let tangent = unit_vector(along_s - normal * dot(normal, along_s));
    let bitangent = cross(normal, tangent);
    return mat3x3f(tangent, bitangent * -sign(dot(bitangent, along_t)), normal);
}

fn bumped(frame: mat3x3f, texel: vec4f) -> vec3f {
    return frame * ((2.0 * texel.xyz - 1.0) * vec3f(vec2f(factors().normal_scale), 1.0));
}

fn finish(in: Varyings, color: vec3f, opacity: f32) -> vec4f {
    let cutoff = factors().alpha_cutoff;
    let alpha = select(step(cutoff, saturate(opacity)), opacity, cutoff < 0.0);
    let written = select(color, encode_srgb(color), around.tone_mapped != 0u);
    return fogged(vec4f(written, alpha), vec4f(in.eye, 1.0));
}

fn shade_unlit(in: Varyings) -> vec4f {
    let base = in.color * base_color_texel(in);
    return finish(in, base.rgb + factors().emissive * emissive_texel(in).rgb, base.a);
}

fn shade_lit(in: Varyings) -> vec4f {
    let given = factors();
    let base = in.color * base_color_texel(in);
    let finishes = saturate(vec2f(given.roughness, given.metallic) * metallic_roughness_texel(in).gb);
    let normal = front_normal(in);
    let has_perspective = view.projection[2].w != 0.0;
    let point = Point(
        in.eye,
        select(-normal, normal, front_facing),
        select(vec3f(0.0, 0.0, 1.0), unit_vector(-in.eye), has_perspective),
        base.rgb * (1.0 - finishes.y),
        mix(vec3f(0.04), base.rgb, finishes.y),
        finishes.x,
    );
    let occlusion = mix(1.0, occlusion_texel(in).r, given.occlusion_strength);
    let light = reflected(point, occlusion) + given.emissive * emissive_texel(in).rgb;
    return finish(in, select(light, tone_curve(light * around.tone_exposure), around.tone_mapped != 0u), base.a);
}
