//! Geometry given a vertex at a time.

use super::{Array, Channel, MeshData, Mode};
use crate::driver::AttributeFormat;
use crate::state::Color;
use glam::{Vec2, Vec3, Vec4};

/// Takes vertices as `glBegin` and `glEnd` do: each gets the normal, colour and coordinates last given.
///
/// The colour starts as the [`Color`] attribute, the normal as (0, 0, 1), and the coordinates, which
/// are set 0, as (0, 0).
pub struct Vertices {
    pub(crate) data: MeshData,
    normal: Vec3,
    color: Color,
    texcoord: Vec4,
}

impl Vertices {
    pub(crate) fn new() -> Self {
        let channels =
            [(Channel::Position, 3), (Channel::Normal, 3), (Channel::Color, 4), (Channel::TexCoords(0), 4)];
        let mut data = MeshData::default().all(Mode::Points);
        data.arrays.extend(channels.map(|(channel, components)| {
            (channel, Array { format: AttributeFormat::Float(components), words: Vec::new() })
        }));
        Self { data, normal: Vec3::Z, color: Color::WHITE, texcoord: Vec4::W }
    }

    pub(crate) fn begin(&mut self, mode: Mode, color: Color) {
        self.data.arrays.iter_mut().for_each(|(_, array)| array.words.clear());
        self.data.primitives[0].mode = mode;
        (self.normal, self.color, self.texcoord) = (Vec3::Z, color, Vec4::W);
    }

    /// The normal of the vertices that follow.
    pub fn normal(&mut self, normal: impl Into<Vec3>) -> &mut Self {
        self.normal = normal.into();
        self
    }

    /// The colour of the vertices that follow.
    pub fn color(&mut self, color: impl Into<Color>) -> &mut Self {
        self.color = color.into();
        self
    }

    /// The texture coordinates of the vertices that follow.
    pub fn texcoord(&mut self, coordinates: impl Into<Vec2>) -> &mut Self {
        self.texcoord4(coordinates.into().extend(0.0).extend(1.0))
    }

    /// All four texture coordinates of the vertices that follow.
    pub fn texcoord4(&mut self, coordinates: impl Into<Vec4>) -> &mut Self {
        self.texcoord = coordinates.into();
        self
    }

    /// Adds a vertex.
    #[inline]
    pub fn vertex(&mut self, position: impl Into<Vec3>) -> &mut Self {
        let arrays = &mut self.data.arrays;
        arrays[0].1.words.extend(position.into().to_array().map(f32::to_bits));
        arrays[1].1.words.extend(self.normal.to_array().map(f32::to_bits));
        arrays[2].1.words.extend(self.color.to_array().map(f32::to_bits));
        arrays[3].1.words.extend(self.texcoord.to_array().map(f32::to_bits));
        self
    }
}
