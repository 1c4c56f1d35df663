// The light that a point reflects, and the tone curve.

struct Surroundings {
    world_to_environment: mat3x3f,
    environment_sky: vec4f,
    environment_ground: vec4f,
    environment_lamps: vec4f,
    tone_exposure: f32,
    tone_mapped: u32,
}

@group(0) @binding(4) var<uniform> around: Surroundings;

// In eye space.
struct Point {
    position: vec3f,
    normal: vec3f,
    to_viewer: vec3f,
    diffuse: vec3f,
    // The specular reflectance, seen straight on.
    reflectance: vec3f,
    roughness: f32,
}

// glTF's BRDF times the cosine and pi, so that a white light shows a matt surface as classic lighting does.
fn from_light(point: Point, light: Light, towards: vec3f) -> vec3f {
    let halfway = unit_vector(towards + point.to_viewer);
    let facing = saturate(dot(point.normal, towards));
    let seen = max(abs(dot(point.normal, point.to_viewer)), 1e-4);
    // A mirror would show a light as a dot of no size.
    let width = max(point.roughness * point.roughness, 0.01);
    let spread = width * width;
    let aside = cross(point.normal, halfway);
    let falloff = mix(spread, 1.0, saturate(dot(aside, aside)));
    let distribution = spread / (falloff * falloff);
    let visibility = 0.5 / (facing * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(facing * facing, 1.0, spread)));
    let grazing = 1.0 - saturate(dot(halfway, point.to_viewer));
    let rim = grazing * grazing * grazing * grazing * grazing;
    let diffuse = point.diffuse * 0.96 * (1.0 - rim) * light.diffuse.rgb;
    let specular = mix(point.reflectance, vec3f(1.0), rim) * distribution * visibility * light.specular.rgb;
    return facing * (diffuse + specular);
}

// A round lamp spread over more of the sky as the blur grows, with its total light kept.
fn lamp(direction: vec3f, middle: vec3f, size: f32, blur: f32) -> f32 {
    let spread = size + blur * blur;
    let distance = (1.0 - dot(direction, normalize(middle))) / spread;
    return size / spread * (1.0 - smoothstep(mix(0.8, 0.0, blur), mix(1.2, 2.0, blur), distance));
}

// The mean light around a direction in eye space: with a blur of 1, over a whole hemisphere.
fn environment(eye_direction: vec3f, blur: f32) -> vec3f {
    let direction = unit_vector(around.world_to_environment * (view.eye_to_world * vec4f(eye_direction, 0.0)).xyz);
    let horizon = mix(0.04, 1.2, blur);
    let dome = mix(around.environment_ground.rgb, around.environment_sky.rgb, smoothstep(-horizon, horizon, direction.y));
    let lamps = lamp(direction, vec3f(-0.6, 0.6, 0.6), 0.04, blur)
        + 0.6 * lamp(direction, vec3f(0.9, 0.35, 0.3), 0.025, blur)
        + 0.8 * lamp(direction, vec3f(0.1, 0.8, -0.7), 0.05, blur);
    return dome + lamps * around.environment_lamps.rgb;
}

// The share of light from all around that is mirrored, by Karis's fit to the integral of the BRDF.
fn mirrored_share(point: Point) -> vec3f {
    let seen = saturate(dot(point.normal, point.to_viewer));
    let fit = point.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * seen)) * fit.x + fit.y;
    let terms = vec2f(-1.04, 1.04) * edge + fit.zw;
    let once = point.reflectance * terms.x + terms.y;
    // Without the light that bounces between facets, rough metals would darken.
    return saturate(once * (1.0 + point.reflectance * (1.0 / (terms.x + terms.y) - 1.0)));
}

fn reflected(point: Point, occlusion: f32) -> vec3f {
    var direct = vec3f();
    var ambient = environment(point.normal, 1.0);
    for (var index = 0u; index < shading.light_count; index++) {
        let light = shading.lights[index];
        let ray = light_ray(light, point.position);
        direct += ray.w * from_light(point, light, ray.xyz);
        ambient += ray.w * light.ambient.rgb;
    }
    let blur = point.roughness * point.roughness;
    let mirrored = mix(reflect(-point.to_viewer, point.normal), point.normal, blur);
    let share = mirrored_share(point);
    return direct + occlusion * (share * environment(mirrored, blur) + (1.0 - share) * point.diffuse * ambient);
}

// Khronos PBR Neutral.
fn tone_curve(light: vec3f) -> vec3f {
    let least = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(color.r, max(color.g, color.b));
    let knee = 0.76;
    if peak < knee {
        return color;
    }
    let rolled = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3f(rolled), color * rolled / peak, 1.0 / (0.15 * (peak - rolled) + 1.0));
}
