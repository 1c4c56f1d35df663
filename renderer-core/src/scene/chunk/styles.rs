//! The distinct chains of state sets in a chunk, each with its meshes.

use super::slots::Bucket;
use crate::frame::retained::Route;
use crate::frame::states::State;
use crate::scene::graph::NONE;
use crate::scene::sets::Sets;
use crate::state::Color;
use foldhash::HashMap;
use slab::Slab;
use std::ops::{Index, IndexMut};

/// The style of the chunk's parent.
pub(super) const BASE: u32 = 0;

/// An earlier style with one more set, or with fewer layers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub parent: u32,
    pub set: u32,
    pub layers: u32,
}

/// What the colours of a style's instances were made from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Paint {
    pub color: Color,
    pub overrides_tints: bool,
}

/// What a style comes to in the drawing under way.
#[derive(Clone, Copy)]
pub(super) struct Resolved {
    pub state: State,
    pub paint: Paint,
    pub is_culled: bool,
}

pub(super) struct Style {
    pub step: Step,
    depth: u32,
    /// Nodes and later styles.
    holders: u32,
    /// Whether it or an earlier style is on no layer. Its nodes then have no slots.
    pub is_hidden: bool,
    pub buckets: Vec<Bucket>,
    /// By mesh and mirroring.
    positions: HashMap<(u32, bool), u32>,
    pub paint: Paint,
    pub route: Route,
    /// `None` if it is not on the layers being drawn.
    pub resolved: Option<Resolved>,
}

impl Style {
    fn new(step: Step, depth: u32, is_hidden: bool) -> Self {
        let (buckets, positions) = Default::default();
        let paint = Paint { color: Color::WHITE, overrides_tints: false };
        Self {
            step,
            depth,
            holders: 0,
            is_hidden,
            buckets,
            positions,
            paint,
            route: Route::Ranges,
            resolved: None,
        }
    }

    pub fn bucket(&mut self, mesh: u32, mirrored: bool) -> &mut Bucket {
        let position = *self.positions.entry((mesh, mirrored)).or_insert_with(|| {
            self.buckets.push(Bucket::new(mesh, mirrored));
            self.buckets.len() as u32 - 1
        });
        &mut self.buckets[position as usize]
    }

    pub fn remove_bucket(&mut self, mesh: u32, mirrored: bool) {
        let Some(position) = self.positions.remove(&(mesh, mirrored)) else { return };
        self.buckets.swap_remove(position as usize);
        if let Some(moved) = self.buckets.get(position as usize) {
            self.positions.insert((moved.mesh, moved.mirrored), position);
        }
    }
}

pub(super) struct Styles {
    pub all: Slab<Style>,
    by_step: HashMap<Step, u32>,
    /// Each after its parent. Empty when out of date.
    order: Vec<u32>,
}

impl Styles {
    pub fn new() -> Self {
        let mut styles = Self { all: Slab::new(), by_step: HashMap::default(), order: Vec::new() };
        styles.all.insert(Style::new(Step { parent: NONE, set: NONE, layers: u32::MAX }, 0, false));
        styles.hold(BASE);
        styles
    }

    /// Swaps a hold on a style for one on what a mask of layers makes of it.
    pub fn with_layers(&mut self, style: u32, layers: u32) -> u32 {
        if layers == u32::MAX {
            style
        } else {
            self.take_step(style, Step { parent: style, set: NONE, layers })
        }
    }

    /// Swaps a hold on a style for one on what a set makes of it. Sets of which this one leaves no trace
    /// drop out of the chain, or a deep tree would have as many styles as paths.
    pub fn with_set(&mut self, style: u32, set: u32, sets: &Sets) -> u32 {
        let mut parent = style;
        while self[parent].step.set != NONE && sets.replaces(set, self[parent].step.set) {
            parent = self[parent].step.parent;
        }
        self.take_step(style, Step { parent, set, layers: u32::MAX })
    }

    fn take_step(&mut self, held: u32, step: Step) -> u32 {
        let Style { depth, is_hidden, .. } = self[step.parent];
        let style = *self.by_step.entry(step).or_insert_with(|| {
            self.order.clear();
            self.all[step.parent as usize].holders += 1;
            self.all.insert(Style::new(step, depth + 1, is_hidden || step.layers == 0)) as u32
        });
        self.hold(style);
        self.release(held);
        style
    }

    pub fn hold(&mut self, style: u32) {
        self[style].holders += 1;
    }

    pub fn release(&mut self, mut style: u32) {
        self[style].holders -= 1;
        while self[style].holders == 0 {
            let step = self.all.remove(style as usize).step;
            self.by_step.remove(&step);
            self.order.clear();
            style = step.parent;
            self[style].holders -= 1;
        }
    }

    /// Visits each style after its parent, with what the parent resolved to, and keeps what it returns.
    pub fn resolve(
        &mut self,
        base: Resolved,
        mut resolve: impl FnMut(&mut Style, Resolved) -> Option<Resolved>,
    ) {
        let Self { all, order, .. } = self;
        if order.is_empty() {
            order.extend(all.iter().map(|(id, _)| id as u32));
            order.sort_unstable_by_key(|id| (all[*id as usize].depth, *id));
        }
        for id in order.iter().map(|id| *id as usize) {
            let above = all.get(all[id].step.parent as usize).map_or(Some(base), |parent| parent.resolved);
            all[id].resolved = above.and_then(|above| resolve(&mut all[id], above));
        }
    }

    /// Whether these layers leave out only what is hidden anyway.
    pub fn all_show_on(&self, layers: u32) -> bool {
        self.all.iter().all(|(_, style)| style.is_hidden || style.step.layers & layers != 0)
    }

    pub fn buckets_mut(&mut self) -> impl Iterator<Item = &mut Bucket> {
        self.all.iter_mut().flat_map(|(_, style)| &mut style.buckets)
    }
}

impl Index<u32> for Styles {
    type Output = Style;
    fn index(&self, style: u32) -> &Style {
        &self.all[style as usize]
    }
}

impl IndexMut<u32> for Styles {
    fn index_mut(&mut self, style: u32) -> &mut Style {
        &mut self.all[style as usize]
    }
}
