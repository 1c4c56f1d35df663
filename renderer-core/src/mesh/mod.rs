//! Geometry as users give it.

mod array;
mod data;
mod immediate;
mod primitive;

pub use array::*;
pub use data::*;
pub use immediate::*;
pub use primitive::*;

use crate::handle::Handle;

/// Geometry on a renderer's device. Clones share it, and it is freed after the last one is dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub(crate) handle: Handle,
    pub(crate) primitive: Option<u32>,
}

impl Mesh {
    /// The same mesh, drawing one of its primitives alone, so that each can have its own state.
    pub fn primitive(&self, index: usize) -> Self {
        Self { handle: self.handle.clone(), primitive: Some(index.try_into().unwrap_or(u32::MAX)) }
    }

    /// The one primitive that it draws, if it is limited to one.
    pub fn selected_primitive(&self) -> Option<usize> {
        self.primitive.map(|index| index as usize)
    }
}

/// Why mesh data cannot be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum MeshError {
    #[error("{channel} has {components} components, and takes {allowed}")]
    Components { channel: Channel, components: usize, allowed: &'static str },
    #[error("{channel}: {bytes} bytes at offset {offset} with stride {stride} do not hold whole elements")]
    RawLayout { channel: Channel, bytes: usize, offset: usize, stride: usize },
    #[error("{channel} has {count} elements, and the mesh has {vertices} vertices")]
    Length { channel: Channel, count: usize, vertices: usize },
    #[error("there is no coordinate set {0}: they are numbered 0 to 7")]
    NoSuchSet(usize),
    #[error("primitive {primitive} uses vertex {index}, and the mesh has {vertices} vertices")]
    IndexOutOfRange { primitive: usize, index: u32, vertices: usize },
    #[error("the mesh has no {0} array in that format to update")]
    UpdateFormat(Channel),
    #[error("an update reaches element {end} of {length}")]
    UpdateRange { end: usize, length: usize },
    #[error("the mesh takes {0} bytes of vertices or indices, and 2 GiB of each is the most; split it")]
    TooLarge(u64),
    #[error("a vertex takes {0} bytes, and 1,024 is the most")]
    VertexTooLarge(u32),
}
