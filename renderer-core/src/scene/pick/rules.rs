//! The attributes that decide which parts of a mesh show.

use crate::StateSet;
use crate::state::*;
use glam::{DMat4, DVec4};

#[derive(Clone, Default)]
pub(super) struct Rules {
    /// In the world.
    pub planes: [Option<DVec4>; CLIP_PLANES],
    cull: Option<Cull>,
    front_face: Option<FrontFace>,
    mirroring: Option<Mirroring>,
    /// The slots that are overridden.
    locked: u128,
}

impl Rules {
    /// As a pass would apply a set on a node at `world`.
    pub fn apply(&mut self, set: &StateSet, world: &DMat4) {
        for (slot, value) in set.iter().filter(|(slot, _)| slot.validate().is_ok()) {
            if self.locked & slot.bit() != 0 && !set.is_protected() {
                continue;
            }
            match slot.kind {
                Kind::ClipPlane => {
                    let plane = value.and_then(ClipPlane::from_value);
                    self.planes[slot.index] =
                        plane.map(|plane| world.inverse_or_zero().transpose() * plane.0);
                }
                Kind::Cull => self.cull = value.and_then(Cull::from_value).copied(),
                Kind::FrontFace => self.front_face = value.and_then(FrontFace::from_value).copied(),
                Kind::Mirroring => self.mirroring = value.and_then(Mirroring::from_value).copied(),
                _ => {}
            }
            if set.is_overriding() {
                self.locked |= slot.bit();
            }
        }
    }

    pub fn culls(&self, counter_clockwise: bool, mirrored: bool) -> bool {
        let flipped = mirrored && self.mirroring != Some(Mirroring::Ignore);
        let is_front = counter_clockwise ^ flipped ^ (self.front_face == Some(FrontFace::Cw));
        match self.cull.unwrap_or(Cull::None) {
            Cull::None => false,
            Cull::Back => !is_front,
            Cull::Front => is_front,
            Cull::FrontAndBack => true,
        }
    }
}
