//! Nodes joining and leaving chunks as the scene is edited.

use super::styles::{BASE, Styles};
use super::{Chunk, Chunks};
use crate::scene::graph::{Graph, NONE, ROOT};
use std::cell::Cell;

/// What a node's record holds for its chunk. Drawing brings it up to date, with the graph shared.
pub(in crate::scene) struct Membership {
    pub chunk: Cell<u32>,
    pub(super) style: Cell<u32>,
    pub(super) slot: Cell<u32>,
    /// The last set on its path in the chunk that decides the colour.
    pub(super) color_set: Cell<u32>,
}

impl Membership {
    pub const fn loose() -> Self {
        Self {
            chunk: Cell::new(NONE),
            style: Cell::new(NONE),
            slot: Cell::new(NONE),
            color_set: Cell::new(NONE),
        }
    }
}

impl Chunks {
    /// Takes a subtree out of its chunk, ahead of a change to its top node.
    pub fn evict(&mut self, graph: &Graph, top: u32) {
        let id = graph[top].member.chunk.get();
        let Some(chunk) = self.all.get_mut(id as usize) else {
            self.unsurveyed = true;
            return;
        };
        match (chunk.first == top, chunk.last == top) {
            (true, true) => return self.dissolve(graph, id),
            (true, _) => chunk.first = graph[top].next,
            (_, true) => chunk.last = graph.previous(top),
            _ => {}
        }
        for node in graph.subtree(top) {
            let (member, style) = (&graph[node].member, graph[node].member.style.get());
            chunk.vacate(graph, node);
            chunk.styles.release(style);
            chunk.members -= 1;
            member.chunk.set(NONE);
        }
    }

    /// Takes a loose subtree into the chunk that it lies in or beside, if it can be.
    pub fn admit(&mut self, graph: &Graph, top: u32) {
        let chunk_of = |link| if link == NONE { NONE } else { graph[link].member.chunk.get() };
        let neighbours = || [graph[top].parent, graph.previous(top), graph[top].next].map(chunk_of);
        let [above, before, after] =
            if top == ROOT || self.all.is_empty() { [NONE; 3] } else { neighbours() };
        let Some(id) = [above, before, after].into_iter().find(|id| *id != NONE) else {
            self.unsurveyed = true;
            return;
        };
        if !graph.subtree(top).all(|node| chunk_of(node) == NONE && is_regular(graph, node)) {
            self.unsurveyed = true;
            if above != NONE || before == after {
                self.dissolve(graph, id);
            }
            return;
        }
        let chunk = &mut self.all[id as usize];
        match above == NONE {
            true if before != id => chunk.first = top,
            true if after != id => chunk.last = top,
            _ => {}
        }
        self.unsurveyed |= above == NONE
            && (chunk.first == top && graph.previous(top) != NONE
                || chunk.last == top && graph[top].next != NONE);
        chunk.enlist(graph, id, top);
    }

    /// Makes a chunk of the siblings from `first` to `last`, in place of any chunks among them.
    pub(super) fn form(&mut self, graph: &Graph, first: u32, last: u32) {
        for node in graph.siblings(first, last).flat_map(|top| graph.subtree(top)) {
            self.dissolve(graph, graph[node].member.chunk.get());
        }
        let entry = self.all.vacant_entry();
        let id = entry.key() as u32;
        let chunk = entry.insert(Chunk {
            first,
            last,
            members: 0,
            styles: Styles::new(),
            slots: Default::default(),
            frame: Default::default(),
            moved: None,
            spare: Vec::new(),
            singles: Vec::new(),
            singles_outdated: true,
            drawn_in: 0,
        });
        graph.siblings(first, last).for_each(|top| chunk.enlist(graph, id, top));
    }

    fn dissolve(&mut self, graph: &Graph, id: u32) {
        let Some(Chunk { first, last, .. }) = self.all.try_remove(id as usize) else { return };
        graph
            .siblings(first, last)
            .flat_map(|top| graph.subtree(top))
            .for_each(|node| graph[node].member.chunk.set(NONE));
        self.unsurveyed = true;
    }
}

impl Chunk {
    /// The nodes get their slots when the chunk next catches up.
    fn enlist(&mut self, graph: &Graph, id: u32, top: u32) {
        for node in graph.subtree(top) {
            let (record, above) = (&graph[node], &graph[graph[node].parent].member);
            let (mut style, mut color_set) = match above.chunk.get() == id {
                true => (above.style.get(), above.color_set.get()),
                false => (BASE, NONE),
            };
            self.styles.hold(style);
            style = self.styles.with_layers(style, record.shown_layers());
            for set in graph.active_sets(node) {
                let facts = graph.sets.facts(set);
                if facts.decides_color {
                    color_set = set;
                }
                if !graph.sets[facts.rest].is_empty() {
                    style = self.styles.with_set(style, facts.rest, &graph.sets);
                }
            }
            self.members += 1;
            record.member.chunk.set(id);
            record.member.style.set(style);
            record.member.slot.set(NONE);
            record.member.color_set.set(color_set);
            record.moved.set(false);
        }
        self.note_move(graph, top);
    }
}

pub(super) fn is_regular(graph: &Graph, node: u32) -> bool {
    let plain = graph.extra(node).is_none_or(|extra| {
        let is_shared = extra.alias_of.is_some() || !extra.aliases.is_empty();
        let is_plain = extra.states.iter().all(|entry| entry.set().is_some());
        !is_shared && is_plain && extra.bin.is_none() && extra.projective_row.is_none()
    });
    plain && graph.active_sets(node).all(|set| graph.sets.facts(set).is_regular)
}
