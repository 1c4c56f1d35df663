//! The part of glTF 2.0's JSON that a still picture needs, with the specification's names.

use crate::import::error::{Result, invalid};
use serde::Deserialize;
use std::collections::BTreeMap;

/// An index, count or code. glTF lets 100 be written as `100.0` or `1e2`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = (0.0..=u32::MAX.into()).contains(&number) && number.fract() == 0.0;
        whole
            .then_some(Self(number as usize))
            .ok_or_else(|| format!("{number} is not a whole number below 2^32"))
    }
}

impl Whole {
    /// The item at this index of the list called `name`.
    pub fn of<'a, T>(self, list: &'a [T], name: &str) -> Result<&'a T> {
        list.get(self.0).ok_or_else(|| invalid(format!("there is no {name}[{}]", self.0)))
    }
}

/// JSON objects, whose keys are in camel case. Fields after the semicolon may be left out.
macro_rules! objects {
    ($($name:ident { $($required:ident: $required_type:ty),*; $($optional:ident: $optional_type:ty),* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name {
            $(pub $required: $required_type,)*
            $(#[serde(default)] pub $optional: $optional_type,)*
        }
    )*};
}

pub(super) type Attributes = BTreeMap<String, Whole>;
type Slot = Option<Box<TextureInfo>>;

objects! {
    Root {
        asset: Asset;
        extensions_required: Vec<String>, scene: Option<Whole>, scenes: Vec<Scene>, nodes: Vec<Node>,
        meshes: Vec<Mesh>, skins: Vec<Skin>, accessors: Vec<Accessor>, buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>, materials: Vec<Material>, textures: Vec<Texture>, samplers: Vec<Sampler>,
        images: Vec<Image>
    }
    Requirements { asset: Asset; extensions_required: Vec<String> }
    Asset { version: String; min_version: Option<String> }
    Scene { ; nodes: Vec<Whole> }
    Node {
        ;
        name: String, children: Vec<Whole>, mesh: Option<Whole>, skin: Option<Whole>, weights: Vec<f32>,
        matrix: Option<Box<[f64; 16]>>, translation: [f64; 3], rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>
    }
    Mesh { primitives: Vec<Primitive>; weights: Vec<f32> }
    Primitive {
        attributes: Attributes;
        indices: Option<Whole>, material: Option<Whole>, mode: Option<Whole>, targets: Vec<Attributes>
    }
    Skin { joints: Vec<Whole>; inverse_bind_matrices: Option<Whole> }
    Accessor {
        component_type: Whole, count: Whole, r#type: String;
        buffer_view: Option<Whole>, byte_offset: Whole, normalized: bool, sparse: Option<Box<Sparse>>
    }
    Sparse { count: Whole, indices: SparseArray, values: SparseArray; }
    SparseArray { buffer_view: Whole; byte_offset: Whole, component_type: Whole }
    BufferView { buffer: Whole, byte_length: Whole; byte_offset: Whole, byte_stride: Whole }
    Buffer { byte_length: Whole; uri: Option<String> }
    Material {
        ;
        name: String, pbr_metallic_roughness: MetallicRoughness, normal_texture: Slot,
        occlusion_texture: Slot, emissive_texture: Slot, emissive_factor: [f32; 3],
        alpha_mode: AlphaMode, alpha_cutoff: Option<f32>, double_sided: bool, extensions: MaterialExtensions
    }
    MetallicRoughness {
        ;
        base_color_factor: Option<[f32; 4]>, metallic_factor: Option<f32>, roughness_factor: Option<f32>,
        base_color_texture: Slot, metallic_roughness_texture: Slot
    }
    Transmission { ; transmission_factor: f32, transmission_texture: Slot }
    EmissiveStrength { ; emissive_strength: Option<f32> }
    TextureInfo {
        index: Whole;
        tex_coord: Whole, scale: Option<f32>, strength: Option<f32>, extensions: TextureExtensions
    }
    TextureTransform { ; offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }
    Texture { ; source: Option<Whole>, sampler: Option<Whole> }
    Sampler {
        ;
        mag_filter: Option<Whole>, min_filter: Option<Whole>, wrap_s: Option<Whole>, wrap_t: Option<Whole>
    }
    Image { ; uri: Option<String>, buffer_view: Option<Whole> }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Default, Deserialize)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<serde::de::IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength", default)]
    pub emissive_strength: EmissiveStrength,
    #[serde(rename = "KHR_materials_transmission", default)]
    pub transmission: Transmission,
}

#[derive(Default, Deserialize)]
pub(super) struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform", default)]
    pub transform: TextureTransform,
}
