//! Ready-made node states. They use nothing that a program could not.

mod level_of_detail;
mod lighting;
mod outline;
mod shader;

pub use level_of_detail::LevelOfDetail;
pub use lighting::LightingState;
pub use outline::Outline;
pub use shader::ShaderState;
