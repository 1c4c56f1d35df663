//! The tests that use the library as a program would.

#[cfg(all(feature = "scene-file", feature = "gl", feature = "vulkan"))]
mod differential;
mod image_file;
#[cfg(all(feature = "gltf", feature = "obj", feature = "stl", feature = "ply"))]
mod import;
#[cfg(all(feature = "text", any(feature = "gl", feature = "vulkan")))]
mod labels;
mod manual;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod physical;
#[cfg(feature = "null")]
mod presenting;
#[cfg(all(feature = "gl", feature = "vulkan", target_os = "linux"))]
mod process;
#[cfg(feature = "scene-file")]
mod scene_file;
#[cfg(feature = "null")]
mod scene_graph;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod shaders;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod shadow;
mod shapes;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod support;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod targets;
#[cfg(all(feature = "winit", feature = "gl", feature = "vulkan", target_os = "linux"))]
mod window;
