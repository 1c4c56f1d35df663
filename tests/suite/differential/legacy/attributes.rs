//! Attributes as OpenGL calls. Each starts from OpenGL's initial state, and sets what the file gives.

use super::fields::{Fields, choice, load_matrix};
use super::gl::{self, enable, named};
use super::inherited::Inherited;
use serde_json::Value;

/// Each side's constant, with the fields that it takes.
fn sides(attribute: &Value) -> [(u32, &Value); 2] {
    [(named("front"), attribute), (named("back"), attribute.get("back").unwrap_or(attribute))]
}

/// Calls `set` for each of these fields that is given, with the constant of its prefixed name.
fn each_given(object: &Value, prefix: &str, keys: &[&str], set: impl Fn(u32, &[f32; 4])) {
    for key in keys {
        object[key].vector().inspect(|value| set(named(&format!("{prefix}{key}")), value));
    }
}

pub fn rasterization(state: &Inherited, mirrored: bool) {
    if let Some(face) = state.given("cull").filter(|face| *face != "none") {
        enable("cull_face");
        gl::CullFace(face.constant(""));
    }
    let flips = mirrored && state.get("mirroring") != "ignore";
    gl::FrontFace(named(if (state.get("front_face") == "cw") != flips { "cw" } else { "ccw" }));
    let mode = state.get("polygon_mode").word("fill");
    gl::PolygonMode(named("front_and_back"), named(mode));
    if let Some(offset) = state.given("polygon_offset") {
        enable(&format!("polygon_offset_{mode}"));
        gl::PolygonOffset(offset["factor"].number(0.0) as f32, offset["units"].number(0.0) as f32);
    }
    gl::PointSize(state.get("point_size").number(1.0) as f32);
    gl::LineWidth(state.get("line_width").number(1.0) as f32);
    if let Some(stipple) = state.given("line_stipple") {
        enable("line_stipple");
        gl::LineStipple(stipple["factor"].number(1.0) as i32, stipple["pattern"].number(65535.0) as u16);
    }
    gl::ShadeModel(state.get("shade_model").constant("smooth"));
    for slot in 0..6 {
        if let Some(plane) = state.placed(&format!("clip_planes/{slot}")) {
            gl::Enable(named("clip_plane0") + slot);
            gl::ClipPlane(named("clip_plane0") + slot, &std::array::from_fn(|at| plane[at].number(0.0)));
        }
    }
}

pub fn fragment_tests(state: &Inherited) {
    let (depth, range) = (state.get("depth"), state.get("depth_range"));
    gl::DepthFunc(depth["func"].constant("less"));
    gl::DepthMask(depth["write"] != false);
    gl::DepthRange(range["near"].number(0.0), range["far"].number(1.0));
    if let Some(test) = state.given("alpha_test") {
        enable("alpha_test");
        gl::AlphaFunc(test["func"].constant(""), test["reference"].number(0.0) as f32);
    }
    for (face, side) in state.given("stencil").into_iter().flat_map(sides) {
        enable("stencil_test");
        let [read_mask, write_mask] = ["read_mask", "write_mask"].map(|key| side[key].number(255.0) as u32);
        let [fail, depth_fail, pass] = ["fail", "depth_fail", "pass"].map(|key| side[key].constant("keep"));
        let reference = side["reference"].number(0.0) as i32;
        gl::StencilFuncSeparate(face, side["func"].constant("always"), reference, read_mask);
        gl::StencilMaskSeparate(face, write_mask);
        gl::StencilOpSeparate(face, fail, depth_fail, pass);
    }
}

pub fn color_writes(state: &Inherited) {
    if let Some(blend) = state.given("blend") {
        let both = |key: &str, default| {
            let color = blend[key].word(default);
            [color, blend[format!("{key}_alpha")].as_str().unwrap_or(color)]
        };
        let ([src, src_alpha], [dst, dst_alpha]) =
            (both("src", "one").map(named), both("dst", "zero").map(named));
        let [op, op_alpha] = both("op", "add").map(|op| named(&format!("func_{op}")));
        let [r, g, b, a] = blend["constant"].vector().unwrap_or_default();
        enable("blend");
        gl::BlendFuncSeparate(src, dst, src_alpha, dst_alpha);
        gl::BlendEquationSeparate(op, op_alpha);
        gl::BlendColor(r, g, b, a);
    }
    let [r, g, b, a] = std::array::from_fn(|channel| state.get("color_mask")[channel] != false);
    gl::ColorMask(r, g, b, a);
    // The same as encoding in the shader, as long as nothing blends.
    if state.get("encoding") == "srgb" {
        enable("framebuffer_srgb");
    }
}

pub fn shading(state: &Inherited) {
    for (face, side) in sides(state.get("material")) {
        let terms = ["ambient", "diffuse", "specular", "emissive", "shininess"];
        each_given(side, "", &terms, |term, value| gl::Materialfv(face, term, value));
    }
    if let Some(tracked) = state.given("color_material") {
        gl::ColorMaterial(
            tracked["face"].constant("front_and_back"),
            tracked["mode"].constant("ambient_and_diffuse"),
        );
        enable("color_material");
    }
    if let Some(model) = state.given("lighting") {
        enable("lighting");
        each_given(model, "light_model_", &["ambient"], gl::LightModelfv);
        let switch = |key| [f32::from(model[key] == true); 4];
        gl::LightModelfv(named("light_model_two_side"), &switch("two_sided"));
        gl::LightModelfv(named("light_model_local_viewer"), &switch("local_viewer"));
        let control =
            if model["separate_specular"] == true { "separate_specular_color" } else { "single_color" };
        gl::LightModelfv(named("light_model_color_control"), &choice(control));
    }
    for slot in 0..8 {
        state.placed(&format!("lights/{slot}")).inspect(|fields| light(named("light0") + slot, fields));
    }
    if let Some(fog) = state.given("fog") {
        enable("fog");
        gl::Fogfv(named("fog_mode"), &choice(fog["mode"].word("exp")));
        each_given(fog, "fog_", &["color", "density", "start", "end"], gl::Fogfv);
    }
}

fn light(light: u32, fields: &Value) {
    let set = |name, value: &_| gl::Lightfv(light, name, value);
    gl::Enable(light);
    // OpenGL starts these in eye space, and all lights but the first black.
    set(named("position"), &[0.0, 0.0, 1.0, 0.0]);
    set(named("spot_direction"), &[0.0, 0.0, -1.0, 0.0]);
    set(named("diffuse"), &[1.0; 4]);
    set(named("specular"), &[1.0; 4]);
    each_given(fields, "", &["position", "ambient", "diffuse", "specular"], set);
    each_given(&fields["spot"], "spot_", &["direction", "cutoff", "exponent"], set);
    for (name, factor) in (named("constant_attenuation")..).zip(fields["attenuation"].list()) {
        set(name, &factor.vector().unwrap());
    }
}

/// Sets up the active unit, whose attributes' paths start with `unit`.
pub fn texture_unit(state: &Inherited, unit: &str, sampler: u32) {
    load_matrix("texture", state.get(&format!("{unit}/matrix")).matrix());
    sampling(state.get(&format!("{unit}/sampler")), sampler);
    environment(state.get(&format!("{unit}/env")));
    for (axis, letter) in (0..).zip("strq".chars()) {
        let Some(generator) = state.placed(&format!("{unit}/gen_{letter}")) else { continue };
        let (coordinate, mode) = (named("s") + axis, generator["mode"].word(""));
        gl::Enable(named("texture_gen_s") + axis);
        gl::TexGenfv(coordinate, named("texture_gen_mode"), &choice(mode));
        if let Some(plane) = generator["plane"].vector() {
            gl::TexGenfv(coordinate, named(&mode.replace("linear", "plane")), &plane);
        }
    }
}

fn sampling(fields: &Value, sampler: u32) {
    let set = |name: &str, value| gl::SamplerParameterfv(sampler, named(name), &value);
    let min = match (fields["min"].word("linear"), fields["mipmap"].word("linear")) {
        (min, "none") => min.to_owned(),
        (min, mipmap) => format!("{min}_mipmap_{mipmap}"),
    };
    set("min_filter", choice(&min));
    set("mag_filter", choice(fields["mag"].word("linear")));
    set("border_color", fields["border"].vector().unwrap_or_default());
    for (axis, name) in ["wrap_s", "wrap_t", "wrap_r"].into_iter().enumerate() {
        set(name, choice(fields["wrap"][axis].word("repeat")));
    }
}

fn environment(env: &Value) {
    let set = |name, value: &_| gl::TexEnvfv(named("texture_env"), name, value);
    set(named("env_mode"), &choice(env["mode"].word("modulate")));
    each_given(env, "env_", &["color"], set);
    for part in ["rgb", "alpha"] {
        let combiner = &env[part];
        set(named(&format!("combine_{part}")), &choice(combiner["function"].word("modulate")));
        each_given(combiner, &format!("{part}_"), &["scale"], set);
        for (name, source) in (named(&format!("source0_{part}"))..).zip(combiner["sources"].list()) {
            set(name, &choice(source.word("")));
        }
        for (name, operand) in (named(&format!("operand0_{part}"))..).zip(combiner["operands"].list()) {
            set(name, &choice(&operand.word("").replace("color", "src_color").replace("alpha", "src_alpha")));
        }
    }
}
