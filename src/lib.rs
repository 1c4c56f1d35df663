//! Classic render states on OpenGL and Vulkan, at the speed of hand-batched code.

pub use drawstate_core::*;

mod alpha_mode;
pub use alpha_mode::AlphaMode;

pub mod physical;
pub use physical::PhysicalMaterial;

mod shadow;
pub use shadow::ShadowMap;

pub mod studio;

#[cfg(any(feature = "gltf", feature = "obj", feature = "stl", feature = "ply"))]
mod model_scene;
#[cfg(any(feature = "gltf", feature = "obj", feature = "stl", feature = "ply"))]
pub use model_scene::{Shading, UploadedModel};

mod backend;
pub use backend::{Backend, Options, UnknownBackend};
#[cfg(feature = "null")]
pub use drawstate_null as null;

mod orbit;
pub mod shapes;
pub use orbit::Orbit;
#[cfg(any(feature = "gl", feature = "vulkan", feature = "winit"))]
pub mod window;

mod image_file;
#[cfg(any(feature = "gltf", feature = "obj", feature = "stl", feature = "ply"))]
pub mod import;

pub use image_file::{ImageFileError, ImageProblem, load_texture};
#[cfg(any(feature = "gltf", feature = "obj", feature = "stl", feature = "ply"))]
pub use import::{ImportError, Model};

#[cfg(feature = "scene-file")]
pub mod scene_file;
#[cfg(feature = "scene-file")]
pub use scene_file::{SceneFile, SceneFileError};
