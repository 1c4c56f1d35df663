//! Render state in OpenGL's terms.

use super::Context;
use crate::scene::{Compare, Factor, State};
use glow::HasContext;

pub fn factor(factor: Factor) -> u32 {
    use glow::*;
    [ZERO, ONE, SRC_COLOR, ONE_MINUS_SRC_COLOR, SRC_ALPHA, ONE_MINUS_SRC_ALPHA, ONE_MINUS_DST_COLOR]
        [factor as usize]
}

pub fn compare(compare: Compare) -> u32 {
    [glow::LESS, glow::LEQUAL, glow::ALWAYS][compare as usize]
}

/// Sends what differs.
pub(super) fn change(Context { gl, .. }: &Context, old: State, new: State) {
    // SAFETY: the context is current, and these calls take only values.
    unsafe {
        for (capability, was, is) in [
            (glow::BLEND, old.blend.is_some(), new.blend.is_some()),
            (glow::CULL_FACE, old.cull, new.cull),
            (glow::POLYGON_OFFSET_FILL, old.offset, new.offset),
        ] {
            match (was, is) {
                (false, true) => gl.enable(capability),
                (true, false) => gl.disable(capability),
                _ => {}
            }
        }
        if let Some([source, target]) = new.blend
            && old.blend != new.blend
        {
            gl.blend_func(factor(source), factor(target));
        }
        if old.compare != new.compare {
            gl.depth_func(compare(new.compare));
        }
        if old.depth_write != new.depth_write {
            gl.depth_mask(new.depth_write);
        }
    }
}
