//! What a shader's body takes and gives.

use crate::Channel;
use crate::driver::UNITS;
use crate::state::UniformShape;
use crate::store::strokes::Extra;
use std::sync::Arc;

/// Where the value of a vertex input comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Feed {
    Position,
    Normal,
    Color,
    /// The coordinate set that this unit reads.
    TexCoords(usize),
    Named(Arc<str>),
    Stroke(Extra),
}

/// The coordinate set that each unit reads.
pub(crate) type CoordinateSets = [Option<u8>; UNITS];

impl Feed {
    /// The mesh's array for it, if it is one of those.
    pub fn channel(&self, sets: &CoordinateSets) -> Option<Channel> {
        match self {
            Self::Position => Some(Channel::Position),
            Self::Normal => Some(Channel::Normal),
            Self::Color => Some(Channel::Color),
            Self::TexCoords(unit) => sets[*unit].map(|set| Channel::TexCoords(set.into())),
            Self::Named(name) => Some(Channel::Named(name.clone())),
            Self::Stroke(_) => None,
        }
    }
}

/// Which of the arrays that have a default a draw reads from its mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Arrays {
    pub normals: bool,
    pub colors: bool,
    /// A bit for each unit.
    pub texcoords: u8,
}

impl Arrays {
    /// The WGSL that stands for an array which is not read.
    pub fn default_of(self, feed: &Feed) -> Option<&'static str> {
        match feed {
            Feed::Normal if !self.normals => Some("vec4f(0.0, 0.0, 1.0, 0.0)"),
            Feed::Color if !self.colors => Some("ds_in.color"),
            Feed::TexCoords(unit) if self.texcoords >> unit & 1 == 0 => Some("vec4f(0.0, 0.0, 0.0, 1.0)"),
            _ => None,
        }
    }
}

/// A member of the struct that `vertex` takes.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub name: String,
    /// From 1 to 4 floats.
    pub width: usize,
    pub feed: Feed,
}

/// A value that passes from `vertex` to `fragment`.
#[derive(Clone, Debug)]
pub(crate) struct Varying {
    pub name: String,
    pub wgsl_type: String,
    pub flat: bool,
}

impl Varying {
    pub fn new(name: impl Into<String>, wgsl_type: impl Into<String>, flat: bool) -> Self {
        Self { name: name.into(), wgsl_type: wgsl_type.into(), flat }
    }
}

/// The two functions of a body, as the entry points call them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interface {
    /// The names of the struct that `vertex` takes, and of the one that it returns.
    pub vertex_type: String,
    pub varyings_type: String,
    pub inputs: Vec<Input>,
    /// The members of the returned struct, but for `position` and `point_size`.
    pub varyings: Vec<Varying>,
    pub has_point_size: bool,
    /// What follows the result of `fragment` to get each attachment's colour. A lone empty one serves all.
    pub colors: Vec<String>,
    pub writes_depth: bool,
    pub fragment_reads_material: bool,
}

/// A texture that a user's shader samples.
#[derive(Clone, Debug)]
pub(crate) struct SampledTexture {
    pub name: String,
    pub kind: crate::TextureKind,
    pub compared: bool,
}

/// A member of a user's uniform struct.
#[derive(Clone, Debug)]
pub(crate) struct UniformMember {
    pub name: String,
    pub offset: usize,
    pub element: String,
    pub count: Option<usize>,
}

impl UniformMember {
    pub fn fits(&self, shape: UniformShape) -> bool {
        (self.element.as_str(), self.count) == (shape.element, shape.count)
    }
}

/// What a user's shader reads beyond the prelude.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resources {
    pub textures: [Option<SampledTexture>; UNITS],
    pub uniforms: Vec<UniformMember>,
    pub uniform_bytes: usize,
}
