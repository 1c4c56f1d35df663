//! Render states, the records of what was applied, and all apply logic.
//!
//! Programs depend on the `drawstate` crate, which re-exports this one and adds the drivers.
#![forbid(unsafe_code)]

pub mod driver;
pub mod state;

mod bounds;
mod camera;
mod error;
mod handle;
mod mesh;
mod picture;
mod shader;
mod target;
mod texture;
mod transform;

pub use bounds::Bounds;
pub use camera::{Camera, ClipDepth, Projection, Space};
pub use driver::{Clear, TextureKind};
pub use error::{Error, Result};
pub use glam;
pub use mesh::*;
pub use picture::Image;
pub use shader::{Shader, ShaderError};
pub use state::StateSet;
pub use target::{DepthBuffer, Target, TargetOptions};
pub use texture::{PixelFormat, Texture, TextureData, TextureError};
pub use transform::Transform;
