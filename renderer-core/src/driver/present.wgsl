// The switches ENCODE, DECODE, BOTTOM_UP and OPAQUE come before this text.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var nearest: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Corner {
    let place: vec2f = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
    let clip: vec2f = (2.0 * place - 1.0) * vec2f(1.0, select(-1.0, 1.0, BOTTOM_UP));
    return Corner(vec4f(clip, 0.0, 1.0), place);
}

@fragment
fn fragment_main(@location(0) place: vec2f) -> @location(0) vec4f {
    let texel: vec4f = textureSampleLevel(picture, nearest, place, 0.0);
    var color: vec3f = texel.rgb;
    if ENCODE {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
    }
    if DECODE {
        color = select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
    }
    return vec4f(color, select(texel.a, 1.0, OPAQUE));
}
