//! The stencil test.

use super::Compare;
use super::hash::hashed;
use super::pack::{choice, packed};
use super::raster::{Raster, RasterAttribute};

choice! {
    /// What happens to the stored stencil value.
    pub enum StencilOp {
        /// Nothing.
        Keep,
        /// It becomes 0.
        Zero,
        /// It becomes the reference.
        Replace,
        /// One more, stopping at 255.
        Increment,
        /// One less, stopping at 0.
        Decrement,
        /// One more, wrapping to 0.
        IncrementWrap,
        /// One less, wrapping to 255.
        DecrementWrap,
        /// Every bit flips.
        Invert,
    }
}

packed! {
    /// The stencil test for one side of polygons. The default passes and changes nothing.
    pub struct StencilFace {
        /// Compares the reference with the stored value.
        pub func: Compare,
        /// The value to compare, and to store on `Replace`.
        pub reference: u8,
        /// The bits that are compared.
        pub read_mask: u8,
        /// The bits that may change.
        pub write_mask: u8,
        /// When the stencil test fails.
        pub fail: StencilOp,
        /// When it passes and the depth test fails.
        pub depth_fail: StencilOp,
        /// When both pass.
        pub pass: StencilOp,
    }
}

impl Default for StencilFace {
    fn default() -> Self {
        let keep = StencilOp::Keep;
        Self {
            func: Compare::Always,
            reference: 0,
            read_mask: 255,
            write_mask: 255,
            fail: keep,
            depth_fail: keep,
            pass: keep,
        }
    }
}

hashed! {
    /// The stencil test (default: off).
    #[derive(Default)]
    pub struct Stencil {
        /// For front faces, lines and points.
        pub front: StencilFace,
        /// For back faces.
        pub back: StencilFace,
    }
}

impl Stencil {
    /// The same test on both sides.
    pub const fn both(face: StencilFace) -> Self {
        Self { front: face, back: face }
    }

    /// Stores `reference` wherever a fragment is drawn.
    pub fn write(reference: u8) -> Self {
        Self::both(StencilFace { reference, pass: StencilOp::Replace, ..StencilFace::default() })
    }

    /// Draws only where `reference` compares by `func` with the stored value.
    pub fn test(func: Compare, reference: u8) -> Self {
        Self::both(StencilFace { func, reference, ..StencilFace::default() })
    }
}

impl RasterAttribute for Stencil {
    #[inline]
    fn write(value: Option<Self>, raster: &mut Raster) {
        let Self { front, back } = value.unwrap_or_default();
        raster.set_stencil_enabled(value.is_some());
        raster.set_stencil_front(front);
        raster.set_stencil_back(back);
    }
}
