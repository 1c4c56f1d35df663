//! The attributes that physical shading takes from around a material.

use drawstate_core::glam::{Mat3, Quat};
use drawstate_core::state::{Color, Uniforms, UserAttribute};

/// Light from all around, in place of classic ambient light: a sky over a ground, with a few soft lamps
/// for smooth surfaces to mirror. Colours are linear, and may pass 1. The default is a neutral studio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// From above the horizon.
    pub sky: Color,
    /// From below it.
    pub ground: Color,
    /// From the middle of each lamp.
    pub lamps: Color,
    /// Turns it in the world. Unturned, the sky is towards +y.
    pub rotation: Quat,
}

impl Environment {
    /// The same light from every direction. With black, only the lights in force shine.
    pub const fn uniform(light: Color) -> Self {
        Self { sky: light, ground: light, lamps: Color::BLACK, rotation: Quat::IDENTITY }
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self { ground: Color::gray(0.1), lamps: Color::gray(2.5), ..Self::uniform(Color::gray(0.35)) }
    }
}

impl UserAttribute for Environment {
    fn uniforms(&self, uniforms: &mut Uniforms) {
        uniforms
            .set("environment_sky", self.sky)
            .set("environment_ground", self.ground)
            .set("environment_lamps", self.lamps)
            .set("world_to_environment", Mat3::from_quat(self.rotation.normalize()).transpose());
    }
}

/// How light becomes the colour that is written (default: `Neutral`, with an exposure of 1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToneMapping {
    /// Khronos PBR Neutral, which keeps base colours true and rolls highlights off, and then sRGB encoding.
    Neutral {
        /// Multiplies the light first.
        exposure: f32,
    },
    /// Linear light is written as it is, for a float or sRGB target.
    Off,
}

impl Default for ToneMapping {
    fn default() -> Self {
        Self::Neutral { exposure: 1.0 }
    }
}

impl UserAttribute for ToneMapping {
    fn uniforms(&self, uniforms: &mut Uniforms) {
        let exposure = if let Self::Neutral { exposure } = *self { exposure } else { 1.0 };
        uniforms.set("tone_exposure", exposure).set("tone_mapped", u32::from(*self != Self::Off));
    }
}
