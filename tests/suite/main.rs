//! The tests that use the library as a program would.

mod image_file;
#[cfg(feature = "scene-file")]
mod scene_file;
