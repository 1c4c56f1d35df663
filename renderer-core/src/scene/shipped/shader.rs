//! A user's shader with its inputs.

use crate::scene::{Enable, NodeState, Visit};
use crate::state::UserAttribute;
use crate::{Pass, Result, Shader, StateSet, Texture};

/// Draws a subtree with a shader, and the uniforms and textures that it needs.
#[derive(Clone, Debug)]
pub struct ShaderState {
    set: StateSet,
    skipped_on: u32,
}

impl ShaderState {
    /// With this shader, and whatever uniforms and textures are inherited.
    pub fn new(shader: &Shader) -> Self {
        Self { set: StateSet::new().with(shader), skipped_on: 0 }
    }

    /// The same with these uniforms.
    pub fn with_uniforms(mut self, uniforms: impl UserAttribute) -> Self {
        self.set_uniforms(uniforms);
        self
    }

    /// The same with a texture on a unit.
    pub fn with_texture(self, unit: usize, texture: &Texture) -> Self {
        Self { set: self.set.with_unit(unit, texture), ..self }
    }

    /// The same, skipping itself when the scene is drawn with any of these flags.
    pub fn skipped_on(self, flags: u32) -> Self {
        Self { skipped_on: flags, ..self }
    }

    /// Replaces the uniforms of this type.
    pub fn set_uniforms(&mut self, uniforms: impl UserAttribute) {
        self.set.set(uniforms);
    }
}

impl NodeState for ShaderState {
    fn enable(&mut self, pass: &mut Pass, visit: &mut Visit) -> Result<Enable> {
        if visit.params().has_flag(self.skipped_on) {
            return Ok(Enable::Skipped);
        }
        pass.apply(&self.set);
        Ok(Enable::Ok)
    }
}
