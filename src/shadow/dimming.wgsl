// Gives the factor by which a shadow dims what has been drawn. The last light in force casts it.

struct Shadow {
    eye_to_shadow_map: mat4x4f,
    shadow_texel_width: f32,
    shadow_exponent: f32,
}

@group(0) @binding(4) var<uniform> shadow: Shadow;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Vertex {
    position: vec4f,
    normal: vec3f,
}

struct Varyings {
    position: vec4f,
    eye: vec4f,
    normal: vec3f,
}

fn vertex(in: Vertex) -> Varyings {
    let eye = to_eye(in.position);
    return Varyings(project(eye), eye, normal_to_eye(in.normal));
}

// The share of the light that reaches a point, over three by three filtered samples.
fn visibility(point: vec3f, normal: vec3f) -> f32 {
    // Lifted off its surface by the reach of the samples, a point does not shadow itself.
    let lift = 1.5 * shadow.shadow_texel_width * (shadow.eye_to_shadow_map * vec4f(point, 1.0)).w;
    let projected = shadow.eye_to_shadow_map * vec4f(point + lift * normal, 1.0);
    let at = projected.xyz / projected.w;
    let texel = 1.0 / vec2f(textureDimensions(shadow_map));
    var sum = 0.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            sum += textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy + texel * vec2f(vec2(x, y)), saturate(at.z));
        }
    }
    return sum / 9.0;
}

fn fragment(in: Varyings) -> vec4f {
    let point = in.eye.xyz / in.eye.w;
    let normal = unit_vector(select(-in.normal, in.normal, front_facing));
    var whole = shading.ambient.rgb;
    var last = vec3f();
    for (var index = 0u; index < shading.light_count; index++) {
        let light = shading.lights[index];
        let ray = light_ray(light, point);
        last = ray.w * max(dot(normal, ray.xyz), 0.0) * light.diffuse.rgb;
        whole += last + ray.w * light.ambient.rgb;
    }
    let lost = (1.0 - visibility(point, normal)) * last / max(whole, vec3f(1e-6));
    let kept = pow(max(1.0 - lost, vec3f(1e-6)), vec3f(shadow.shadow_exponent));
    let through_fog = fogged(vec4f(1.0), in.eye).r - fogged(vec4f(0.0), in.eye).r;
    return vec4f(mix(vec3f(1.0), kept, through_fog * f32(shading.lighting)), 1.0);
}
