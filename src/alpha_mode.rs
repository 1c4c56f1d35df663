//! The three uses that models make of opacity.

use drawstate_core::StateSet;
use drawstate_core::state::{AlphaTest, Blend, Compare, Depth};

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// Pixels are opaque from the cutoff up, and not drawn below it.
    Mask {
        /// The least opacity that is drawn.
        cutoff: f32,
    },
    /// It blends the part over what lies behind.
    Blend,
}

impl AlphaMode {
    /// The states for shading that gives alpha 1 to all that a mask keeps, so that cutoffs are no state
    /// and what is kept is opaque in the target too.
    pub(crate) fn states(self) -> StateSet {
        let opaque = StateSet::new().without::<Blend>().without::<AlphaTest>();
        match self {
            Self::Opaque => opaque,
            Self::Mask { .. } => opaque.with(AlphaTest { func: Compare::Equal, reference: 1.0 }),
            Self::Blend => opaque.with(Blend::ALPHA).with(Depth::READ_ONLY),
        }
    }
}
