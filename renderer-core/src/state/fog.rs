//! Fog.

use super::Color;
use super::hash::hashed;
use super::pack::choice;

choice! {
    /// How much of a colour is left at depth z.
    pub enum FogMode {
        /// `(end - z) / (end - start)`
        Linear,
        /// `exp(-density z)`
        Exp,
        /// `exp(-(density z)²)`
        Exp2,
    }
}

hashed! {
    /// Fades colours by their depth in eye space (default: off).
    pub struct Fog {
        /// The curve (default `Exp`).
        pub mode: FogMode,
        /// What colours fade to. Alpha is not fogged.
        pub color: Color,
        /// For the exponential curves (default 1).
        pub density: f32,
        /// Where linear fog begins (default 0).
        pub start: f32,
        /// Where linear fog hides everything (default 1).
        pub end: f32,
    }
}

impl Fog {
    /// Linear fog between two depths.
    pub fn linear(color: Color, start: f32, end: f32) -> Self {
        Self { mode: FogMode::Linear, color, start, end, ..Self::default() }
    }
}

impl Default for Fog {
    fn default() -> Self {
        Self { mode: FogMode::Exp, color: Color::TRANSPARENT, density: 1.0, start: 0.0, end: 1.0 }
    }
}
