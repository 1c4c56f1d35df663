//! How each unit's texture joins the colour so far.

use super::Color;
use super::hash::hashed;
use super::pack::choice;

choice! {
    /// How a texture joins the colour so far. Channels that its format lacks are left as they are.
    pub enum EnvMode {
        /// Multiplies.
        Modulate,
        /// Takes the texture.
        Replace,
        /// Lays the texture over by its alpha, and keeps the alpha so far.
        Decal,
        /// Mixes towards the environment's colour by the texture's colour; multiplies alpha.
        Blend,
        /// Adds colour; multiplies alpha.
        Add,
        /// Uses the combiners.
        Combine,
    }
}

choice! {
    /// What a colour combiner computes from its arguments a, b and c.
    pub enum ColorFunction {
        /// `a`
        Replace,
        /// `a b`
        Modulate,
        /// `a + b`
        Add,
        /// `a + b - 0.5`
        AddSigned,
        /// `a c + b (1 - c)`
        Interpolate,
        /// `a - b`
        Subtract,
        /// `4 (a - 0.5) · (b - 0.5)` in red, green and blue.
        Dot3Rgb,
        /// The same in alpha too, in place of the alpha combiner.
        Dot3Rgba,
    }
}

choice! {
    /// What an alpha combiner computes.
    #[allow(missing_docs, reason = "as in `ColorFunction`")]
    pub enum AlphaFunction {
        Replace,
        Modulate,
        Add,
        AddSigned,
        Interpolate,
        Subtract,
    }
}

choice! {
    /// Where a combiner's argument comes from. A unit that reads a unit with no texture does nothing.
    #[allow(missing_docs, reason = "the numbered ones are the textures of those units")]
    pub enum Source {
        /// This unit's texture.
        Texture,
        /// The environment's colour.
        Constant,
        /// The vertex or lit colour.
        Primary,
        /// The colour so far.
        Previous,
        Texture0,
        Texture1,
        Texture2,
        Texture3,
        Texture4,
        Texture5,
        Texture6,
        Texture7,
    }
}

choice! {
    /// Which part of its source a colour argument takes.
    #[allow(missing_docs, reason = "named after the part")]
    pub enum ColorOperand {
        Color,
        OneMinusColor,
        Alpha,
        OneMinusAlpha,
    }
}

choice! {
    /// Which part of its source an alpha argument takes.
    #[allow(missing_docs, reason = "named after the part")]
    pub enum AlphaOperand {
        Alpha,
        OneMinusAlpha,
    }
}

choice! {
    /// What a combiner's result is multiplied by.
    #[allow(missing_docs, reason = "named after the factor")]
    pub enum CombinerScale {
        One,
        Two,
        Four,
    }
}

const DEFAULT_SOURCES: [Source; 3] = [Source::Texture, Source::Previous, Source::Constant];

hashed! {
    /// Computes red, green and blue. The default multiplies the texture and the colour so far.
    #[derive(Eq, Hash)]
    pub struct ColorCombiner {
        /// What it computes.
        pub function: ColorFunction,
        /// Where a, b and c come from.
        pub sources: [Source; 3],
        /// Which part of each it takes.
        pub operands: [ColorOperand; 3],
        /// Multiplies the result.
        pub scale: CombinerScale,
    }
}

impl Default for ColorCombiner {
    fn default() -> Self {
        Self {
            function: ColorFunction::Modulate,
            sources: DEFAULT_SOURCES,
            operands: [ColorOperand::Color, ColorOperand::Color, ColorOperand::Alpha],
            scale: CombinerScale::One,
        }
    }
}

hashed! {
    /// Computes alpha. The default multiplies the texture's alpha and the alpha so far.
    #[derive(Eq, Hash)]
    pub struct AlphaCombiner {
        /// What it computes.
        pub function: AlphaFunction,
        /// Where a, b and c come from.
        pub sources: [Source; 3],
        /// Which part of each it takes.
        pub operands: [AlphaOperand; 3],
        /// Multiplies the result.
        pub scale: CombinerScale,
    }
}

impl Default for AlphaCombiner {
    fn default() -> Self {
        Self {
            function: AlphaFunction::Modulate,
            sources: DEFAULT_SOURCES,
            operands: [AlphaOperand::Alpha; 3],
            scale: CombinerScale::One,
        }
    }
}

hashed! {
    /// A unit's texture environment (default: `Modulate`).
    pub struct TexEnv {
        /// How the texture joins the colour so far.
        pub mode: EnvMode,
        /// For `Blend`, and the `Constant` source.
        pub color: Color,
        /// For `Combine`.
        pub rgb: ColorCombiner,
        /// For `Combine`.
        pub alpha: AlphaCombiner,
    }
}

impl TexEnv {
    /// One of the modes, with a transparent black colour.
    pub fn new(mode: EnvMode) -> Self {
        Self {
            mode,
            color: Color::TRANSPARENT,
            rgb: ColorCombiner::default(),
            alpha: AlphaCombiner::default(),
        }
    }

    /// The full combiner.
    pub fn combine(rgb: ColorCombiner, alpha: AlphaCombiner) -> Self {
        Self { rgb, alpha, ..Self::new(EnvMode::Combine) }
    }
}

impl Default for TexEnv {
    fn default() -> Self {
        Self::new(EnvMode::Modulate)
    }
}
