//! Blending of fragments into the target.

use super::Color;
use super::hash::hashed;
use super::pack::{choice, packed};
use super::raster::{Raster, RasterAttribute};

choice! {
    /// What a term of the blend equation is multiplied by. `Src` is the fragment, `Dst` the target.
    #[allow(missing_docs, reason = "named as in OpenGL")]
    pub enum BlendFactor {
        Zero,
        One,
        SrcColor,
        OneMinusSrcColor,
        DstColor,
        OneMinusDstColor,
        SrcAlpha,
        OneMinusSrcAlpha,
        DstAlpha,
        OneMinusDstAlpha,
        ConstantColor,
        OneMinusConstantColor,
        ConstantAlpha,
        OneMinusConstantAlpha,
        /// For the source only.
        SrcAlphaSaturate,
    }
}

choice! {
    /// How the two terms of the blend equation are joined.
    pub enum BlendOp {
        /// Source plus destination.
        Add,
        /// Source minus destination.
        Subtract,
        /// Destination minus source.
        ReverseSubtract,
        /// The smaller, ignoring the factors.
        Min,
        /// The larger, ignoring the factors.
        Max,
    }
}

packed! {
    /// `op(fragment * src, target * dst)`.
    pub struct BlendEquation {
        /// The fragment's factor.
        pub src: BlendFactor,
        /// The target's factor.
        pub dst: BlendFactor,
        /// How they are joined.
        pub op: BlendOp,
    }
}

impl BlendEquation {
    /// The sum of both terms.
    pub const fn add(src: BlendFactor, dst: BlendFactor) -> Self {
        Self { src, dst, op: BlendOp::Add }
    }

    fn uses_constant(self) -> bool {
        use BlendFactor::*;
        [self.src, self.dst].iter().any(|factor| {
            matches!(factor, ConstantColor | OneMinusConstantColor | ConstantAlpha | OneMinusConstantAlpha)
        })
    }
}

packed! {
    /// The equations of a [`Blend`], as a driver gets them.
    pub struct BlendEquations {
        /// For red, green and blue.
        pub color: BlendEquation,
        /// For alpha.
        pub alpha: BlendEquation,
    }
}

impl BlendEquations {
    pub(crate) fn use_constant(self) -> bool {
        self.color.uses_constant() || self.alpha.uses_constant()
    }
}

hashed! {
    /// Blending (default: off).
    pub struct Blend {
        /// For red, green and blue.
        pub color: BlendEquation,
        /// For alpha.
        pub alpha: BlendEquation,
        /// The colour that the `Constant` factors read, limited to 0..1.
        pub constant: Color,
    }
}

impl Blend {
    /// Ordinary transparency. An opaque target stays opaque.
    pub const ALPHA: Self = Self {
        color: BlendEquation::add(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha),
        ..Self::PREMULTIPLIED
    };
    /// Transparency for colours that are already multiplied by their alpha.
    pub const PREMULTIPLIED: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
    /// Adds the fragment to the target.
    pub const ADDITIVE: Self = Self::new(BlendFactor::One, BlendFactor::One);

    pub(super) const OVERWRITE: Self = Self::new(BlendFactor::One, BlendFactor::Zero);

    pub(super) const fn equations(self) -> BlendEquations {
        BlendEquations { color: self.color, alpha: self.alpha }
    }

    /// The same sum for colour and alpha.
    pub const fn new(src: BlendFactor, dst: BlendFactor) -> Self {
        let equation = BlendEquation::add(src, dst);
        Self { color: equation, alpha: equation, constant: Color::TRANSPARENT }
    }
}

impl RasterAttribute for Blend {
    #[inline]
    fn write(value: Option<Self>, raster: &mut Raster) {
        let blend = value.unwrap_or(Self::OVERWRITE);
        raster.set_blend_enabled(value.is_some());
        raster.set_blend_equations(blend.equations());
        raster.set_blend_constant(blend.constant.clamped());
    }
}
