//! The render states that the workloads use, in no API's terms.

use super::random::Random;
use super::workload::Content;

/// In steps of the depth buffer, away from the eye.
pub const POLYGON_OFFSET: f32 = 4.0;

/// Peers translate these by position, so the order is part of the meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum Factor {
    Zero,
    One,
    SrcColor,
    InvSrcColor,
    SrcAlpha,
    InvSrcAlpha,
    InvDstColor,
}

/// Translated by position, like [`Factor`].
#[derive(Clone, Copy, PartialEq)]
pub enum Compare {
    Less,
    LessEqual,
    Always,
}

#[derive(Clone, Copy, PartialEq)]
pub struct State {
    /// The factors of the fragment and of the target, for colour and alpha alike.
    pub blend: Option<[Factor; 2]>,
    pub compare: Compare,
    pub depth_write: bool,
    /// Whether back faces are culled.
    pub cull: bool,
    /// Whether [`POLYGON_OFFSET`] applies.
    pub offset: bool,
}

impl State {
    pub const OPAQUE: Self =
        Self { blend: None, compare: Compare::Less, depth_write: true, cull: true, offset: false };

    /// The blend factors; with blending off, those that replace the target.
    pub fn factors(&self) -> [Factor; 2] {
        self.blend.unwrap_or([Factor::One, Factor::Zero])
    }
}

pub(super) fn states(content: Content, random: &mut Random) -> Vec<State> {
    use Factor::*;
    match content {
        Content::Crowd => vec![State::OPAQUE],
        Content::Mixed => (0..8)
            .map(|bits: usize| State {
                cull: bits & 1 == 0,
                compare: if bits & 2 == 0 { Compare::Less } else { Compare::LessEqual },
                offset: bits & 4 != 0,
                ..State::OPAQUE
            })
            .collect(),
        Content::Churn => {
            combine([None, Some([SrcAlpha, InvSrcAlpha]), Some([One, One]), Some([One, InvSrcAlpha])])
        }
        Content::FirstUse => {
            let with_targets =
                |source| [Zero, One, SrcAlpha, InvSrcAlpha, InvSrcColor].map(|target| Some([source, target]));
            let mut states = combine(
                [One, SrcAlpha, InvSrcAlpha, SrcColor, InvDstColor].into_iter().flat_map(with_targets),
            );
            random.shuffle(&mut states);
            // The warm-up draws with the first state alone.
            states.insert(0, State::OPAQUE);
            states
        }
    }
}

/// Each blend with four depth modes and two cull modes.
fn combine(blends: impl IntoIterator<Item = Option<[Factor; 2]>>) -> Vec<State> {
    use Compare::*;
    let mut states = Vec::new();
    for blend in blends {
        for (compare, depth_write) in [(Less, true), (LessEqual, true), (Less, false), (Always, false)] {
            states.extend([true, false].map(|cull| State {
                blend,
                compare,
                depth_write,
                cull,
                offset: false,
            }));
        }
    }
    states
}
