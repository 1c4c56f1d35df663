//! The values that the calls inside a pass take.

use super::{BufferId, BufferSlice, LayoutId, SamplerId, TextureId};
use crate::state::Color;

/// What a unit samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureBinding {
    /// The texture.
    pub texture: TextureId,
    /// How it is sampled.
    pub sampler: SamplerId,
}

/// The buffers that draws read. Vertices and indices count from the start of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryBinding {
    /// How to read them; the same as the pipeline's.
    pub layout: LayoutId,
    /// The vertex records.
    pub vertices: BufferId,
    /// The `u32` indices.
    pub indices: BufferId,
    /// The record of instance 0.
    pub instances: BufferSlice,
}

/// One instanced, indexed draw, laid out as indirect draws read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct DrawCommand {
    /// How many indices.
    pub index_count: u32,
    /// How many instances.
    pub instance_count: u32,
    /// The first index, counted in indices.
    pub first_index: u32,
    /// Always 0: the core rebases indices when it uploads them.
    pub base_vertex: i32,
    /// The first instance record.
    pub first_instance: u32,
}

/// What a clear writes; `None` keeps what is there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clear {
    /// The colour.
    pub color: Option<Color>,
    /// The depth, from 0 to 1.
    pub depth: Option<f32>,
    /// The stencil value. A driver gets one only for a target that has stencil.
    pub stencil: Option<u8>,
}

impl Clear {
    /// Depth alone, to the far plane.
    pub const DEPTH: Self = Self { color: None, depth: Some(1.0), stencil: None };
}

impl From<Color> for Clear {
    /// Clears everything: depth to 1 and stencil to 0.
    fn from(color: Color) -> Self {
        Self { color: Some(color), depth: Some(1.0), stencil: Some(0) }
    }
}
