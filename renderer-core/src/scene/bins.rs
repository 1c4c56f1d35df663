//! Which bins are in use, and below which nodes.

use super::graph::Graph;
use foldhash::{HashMap, HashSet};

/// The lowest and the highest of some bins.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Span(pub i32, pub i32);

impl Span {
    fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

#[derive(Default)]
pub(super) struct Bins {
    /// The nodes that were given a bin.
    nodes: HashSet<u32>,
    outdated: bool,
    /// Sorted.
    in_use: Vec<i32>,
    /// For those nodes and their ancestors, the bins given in their subtrees.
    spans: HashMap<u32, Span>,
    pending: Vec<u32>,
}

impl Bins {
    pub fn assign(&mut self, graph: &mut Graph, node: u32, bin: Option<i32>) {
        if graph.bin(node) != bin {
            graph.extra_mut(node).bin = bin;
            _ = if bin.is_some() { self.nodes.insert(node) } else { self.nodes.remove(&node) };
            self.outdated = true;
        }
    }

    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    pub fn update(&mut self, graph: &Graph) {
        if !std::mem::take(&mut self.outdated) {
            return;
        }
        let Self { nodes, in_use, spans, pending, .. } = self;
        spans.clear();
        in_use.clear();
        in_use.push(0);
        for (node, bin) in nodes.iter().filter_map(|node| Some((*node, graph.bin(*node)?))) {
            in_use.push(bin);
            pending.push(node);
            while let Some(node) = pending.pop() {
                let old = spans.get(&node).copied();
                let new = old.map_or(Span(bin, bin), |old| old.union(Span(bin, bin)));
                if old != Some(new) {
                    spans.insert(node, new);
                    pending.extend(graph.parents(node));
                }
            }
        }
        in_use.sort_unstable();
        in_use.dedup();
    }

    /// The bins of a node, which is in `own`, and of its subtree.
    #[inline]
    pub fn span(&self, node: u32, own: i32) -> Span {
        self.spans.get(&node).map_or(Span(own, own), |below| below.union(Span(own, own)))
    }

    pub fn after(&self, bin: i32) -> Option<i32> {
        self.in_use.get(self.in_use.partition_point(|other| *other <= bin)).copied()
    }
}
