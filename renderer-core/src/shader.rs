//! Shaders of the user's own.

use crate::state::hash::BitHash;

/// WGSL that takes the place of fixed-function shading.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader(u32);

impl BitHash for Shader {
    fn bit_hash(&self, hasher: &mut impl std::hash::Hasher) {
        hasher.write_u32(self.0);
    }
}

/// Why a shader cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ShaderError {}
