// The parts of fixed-function shading that no switch changes.

fn ds_sphere_map(reflected: vec3f) -> vec3f {
    return 0.5 * unit_vector(reflected + vec3f(0.0, 0.0, 1.0)) + 0.5;
}

// How much of a sample comes from inside the texture along each axis, the rest being its border.
// `ramp` is the width of the blend in texels; 0 gives a step. No level is coarser than one texel.
fn ds_coverage(at: vec3f, size: vec3f, ramp: f32) -> vec3f {
    return saturate(0.5 + min(at, 1.0 - at) * size / clamp(vec3f(ramp), vec3f(1e-6), size));
}

// Texels of the largest level under one pixel, at least 1.
fn ds_footprint(at: vec3f, size: vec3f) -> f32 {
    return max(1.0, max(length(dpdx(at) * size), length(dpdy(at) * size)));
}
