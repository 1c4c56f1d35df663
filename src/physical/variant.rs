//! One shader for each combination of maps, since software drivers pay for every sample in the text.

use super::{Environment, ToneMapping};
use drawstate_core::Shader;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub(super) const MAPS: usize = 5;
const MAP_NAMES: [&str; MAPS] = ["base_color", "metallic_roughness", "normal", "occlusion", "emissive"];
const NORMAL_MAP: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    maps: [bool; MAPS],
    lit: bool,
    mesh_tangents: bool,
}

impl Variant {
    pub fn new(maps: [bool; MAPS], lit: bool, mesh_tangents: bool) -> Self {
        Self { maps, lit, mesh_tangents: mesh_tangents && maps[NORMAL_MAP] }
    }

    /// The same shader each time, so that materials of one variant can share a batch.
    pub fn shader(self) -> Shader {
        static MADE: Mutex<BTreeMap<Variant, Shader>> = Mutex::new(BTreeMap::new());
        let make = || {
            let shader = Shader::new("physical shading", self.text()).expect("every variant is tested");
            shader.with_default(Environment::default()).with_default(ToneMapping::default())
        };
        MADE.lock().unwrap_or_else(PoisonError::into_inner).entry(self).or_insert_with(make).clone()
    }

    /// Writes the structs, `vertex`, and the functions that `surface.wgsl` reads its maps through.
    fn text(self) -> String {
        let [mut inputs, mut varyings, mut steps, mut functions] = [const { String::new() }; 4];
        for (unit, name) in MAP_NAMES.into_iter().enumerate() {
            let mut texel = "vec4f(1.0)".to_owned();
            if self.maps[unit] {
                inputs += &format!("texcoords{unit}: vec2f, ");
                varyings += &format!("{name}_at: vec2f, ");
                steps += &format!(
                    "out.{name}_at = (units[{unit}].matrix * vec4f(in.texcoords{unit}, 0.0, 1.0)).xy;\n"
                );
                functions += &format!("@group(1) @binding({}) var {name}_map: texture_2d<f32>;\n", 2 * unit);
                functions += &format!("@group(1) @binding({}) var {name}_sampler: sampler;\n", 2 * unit + 1);
                texel = format!("textureSample({name}_map, {name}_sampler, in.{name}_at)");
            }
            functions += &format!("fn {name}_texel(in: Varyings) -> vec4f {{ return {texel}; }}\n");
        }
        let frame = if self.mesh_tangents {
            inputs += "tangent: vec4f, ";
            varyings += "tangent: vec3f, bitangent: vec3f, ";
            steps += "out.tangent = direction_to_eye(in.tangent.xyz);\n";
            steps += "out.bitangent = direction_to_eye(cross(in.normal, in.tangent.xyz) * in.tangent.w);\n";
            "mat3x3f(unit_vector(in.tangent), unit_vector(in.bitangent), unit_vector(in.normal))"
        } else {
            "derived_frame(in.eye, in.normal_at, unit_vector(in.normal))"
        };
        let normal = if self.maps[NORMAL_MAP] {
            format!("bumped({frame}, normal_texel(in))")
        } else {
            "in.normal".into()
        };
        let shade = if self.lit { "shade_lit" } else { "shade_unlit" };
        format!(
            "{}{}{functions}
            struct Vertex {{ position: vec4f, normal: vec3f, color: vec4f, {inputs} }}
            struct Varyings {{ position: vec4f, eye: vec3f, normal: vec3f, color: vec4f, {varyings} }}
            fn vertex(in: Vertex) -> Varyings {{ var out = place(in); {steps} return out; }}
            fn front_normal(in: Varyings) -> vec3f {{ return unit_vector({normal}); }}
            fn fragment(in: Varyings) -> vec4f {{ return {shade}(in); }}",
            include_str!("surface.wgsl"),
            include_str!("light.wgsl"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_compiles_and_is_made_once() {
        for bits in 0..1u32 << (MAPS + 2) {
            let [maps @ .., lit, mesh_tangents]: [bool; MAPS + 2] =
                std::array::from_fn(|bit| bits >> bit & 1 != 0);
            let variant = Variant::new(maps, lit, mesh_tangents);
            assert_eq!(variant.shader(), variant.shader());
        }
    }
}
