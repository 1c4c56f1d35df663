//! The material, and the states that it comes to.

use super::variant::{MAPS, Variant};
use crate::AlphaMode;
use drawstate_core::glam::{Affine2, Mat4};
use drawstate_core::state::*;
use drawstate_core::{StateSet, Texture};

/// A surface as glTF describes it. Colours are linear, and each factor multiplies its map.
///
/// As a [`StateSet`] it takes the [`Shader`](crate::Shader) and [`Material`] attributes, and units 0 to 4
/// for its maps. Materials that differ only in their factors merge into one batch. Vertex colours, or
/// else the [`Color`] in force, multiply the base colour.
///
/// The default is a white, matt, opaque dielectric with its back faces culled.
#[derive(Clone, Debug, PartialEq)]
pub struct PhysicalMaterial {
    /// The diffuse colour, or a metal's reflectance, with the opacity.
    pub base_color: Color,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// The light that it gives off, which may pass 1.
    pub emissive: Color,
    /// Colour and opacity, usually in an sRGB format.
    pub base_color_map: Option<Map>,
    /// Roughness in green, and metalness in blue.
    pub metallic_roughness_map: Option<Map>,
    /// Tangent-space normals, with green towards the image's top.
    pub normal_map: Option<Map>,
    /// The share of the environment's light that arrives, in red.
    pub occlusion_map: Option<Map>,
    /// Emitted colour, usually in an sRGB format.
    pub emissive_map: Option<Map>,
    /// Multiplies x and y of the normal map.
    pub normal_scale: f32,
    /// From 0, which ignores the occlusion map, to 1.
    pub occlusion_strength: f32,
    /// What opacity does.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn, and lit with their normals reversed.
    pub double_sided: bool,
    /// Whether it shows its base and emissive colours with no lighting and no tone curve.
    pub unlit: bool,
    /// Whether the normal map follows the mesh's attribute `tangent`, whose w is the handedness.
    /// Otherwise tangents are derived from the map's coordinates.
    pub mesh_tangents: bool,
    /// Whether vertex colours are sRGB, as in scans, and not linear, as in glTF.
    pub srgb_vertex_colors: bool,
}

/// A texture as a material uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// A 2D texture.
    pub texture: Texture,
    /// How it is filtered and wrapped.
    pub sampler: Sampler,
    /// Which of the mesh's coordinate sets it reads.
    pub uv_set: u8,
    /// From those coordinates to the texture's.
    pub transform: Affine2,
}

impl From<Texture> for Map {
    fn from(texture: Texture) -> Self {
        Self { texture, sampler: Sampler::LINEAR, uv_set: 0, transform: Affine2::IDENTITY }
    }
}

impl Map {
    pub(crate) fn bind(&self, set: &mut StateSet, unit: usize) {
        let Affine2 { matrix2, translation } = self.transform;
        let matrix = Mat4 {
            x_axis: matrix2.x_axis.extend(0.0).extend(0.0),
            y_axis: matrix2.y_axis.extend(0.0).extend(0.0),
            ..Mat4::from_translation(translation.extend(0.0))
        };
        set.set_unit(unit, &self.texture);
        set.set_unit(unit, self.sampler);
        set.set_unit(unit, TexCoordSet(Some(self.uv_set)));
        set.set_unit(unit, TexMatrix(matrix));
    }
}

impl PhysicalMaterial {
    /// An opaque material with no maps.
    pub fn new(base_color: Color, metallic: f32, roughness: f32) -> Self {
        Self {
            base_color,
            metallic,
            roughness,
            emissive: Color::BLACK,
            base_color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            mesh_tangents: false,
            srgb_vertex_colors: false,
        }
    }

    /// The maps that are sampled, by unit.
    fn maps(&self) -> [Option<&Map>; MAPS] {
        let [metallic_roughness, normal, occlusion] =
            [&self.metallic_roughness_map, &self.normal_map, &self.occlusion_map]
                .map(|map| map.as_ref().filter(|_| !self.unlit));
        [self.base_color_map.as_ref(), metallic_roughness, normal, occlusion, self.emissive_map.as_ref()]
    }

    /// As `factors` in `surface.wgsl` unpacks them.
    fn factors(&self) -> Surface {
        let cutoff = match self.alpha_mode {
            AlphaMode::Opaque => 0.0,
            AlphaMode::Mask { cutoff } => cutoff.max(0.0),
            AlphaMode::Blend => -1.0,
        };
        Surface {
            ambient: Color::rgb(cutoff, f32::from(self.srgb_vertex_colors), 0.0),
            diffuse: self.base_color,
            specular: Color::rgba(self.metallic, self.roughness, self.normal_scale, self.occlusion_strength),
            emissive: self.emissive,
            shininess: 0.0,
        }
    }
}

impl Default for PhysicalMaterial {
    fn default() -> Self {
        Self::new(Color::WHITE, 0.0, 1.0)
    }
}

impl From<PhysicalMaterial> for StateSet {
    fn from(material: PhysicalMaterial) -> Self {
        let maps = material.maps();
        let variant = Variant::new(maps.map(|map| map.is_some()), !material.unlit, material.mesh_tangents);
        let mut set = material
            .alpha_mode
            .states()
            .with(variant.shader())
            .with(Material::new(material.factors()))
            .with(if material.double_sided { Cull::None } else { Cull::Back });
        if material.unlit {
            set.clear::<Lighting>();
        }
        for (unit, map) in maps.into_iter().enumerate() {
            map.inspect(|map| map.bind(&mut set, unit));
        }
        set
    }
}
