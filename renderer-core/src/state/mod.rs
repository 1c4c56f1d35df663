//! Render states as plain values.

mod blend;
mod color;
mod depth;
pub(crate) mod pack;
mod polygon;
pub(crate) mod raster;
mod rect;
mod sampler;
mod stencil;

pub use blend::*;
pub use color::*;
pub use depth::*;
pub use polygon::*;
pub use rect::*;
pub use sampler::*;
pub use stencil::*;
