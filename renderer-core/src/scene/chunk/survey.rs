//! Finding the runs of siblings that are worth a chunk.

use super::members::is_regular;
use super::{Chunks, LEAST_MEMBERS};
use crate::scene::graph::{Graph, NONE, ROOT};

/// Neighbouring siblings with nothing but regular nodes below them.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    last: u32,
    nodes: usize,
    /// Whether it is one chunk already.
    formed: bool,
}

/// A loose node whose children are being surveyed.
struct Open {
    node: u32,
    next_link: u32,
    run: Option<Run>,
    /// Whether it and its subtree so far are regular.
    regular: bool,
}

impl Open {
    fn extend(&mut self, next: Run) {
        let joined = |run: Run| Run { last: next.last, nodes: run.nodes + next.nodes, formed: false, ..run };
        self.run = Some(self.run.map_or(next, joined));
    }
}

impl Chunks {
    /// Visits the loose nodes alone.
    pub(super) fn survey(&mut self, graph: &Graph) {
        let open = |node, regular| Open { node, next_link: graph[node].first_child, run: None, regular };
        let mut path = vec![open(ROOT, false)];
        while let Some(parent) = path.last_mut() {
            let link = parent.next_link;
            if link == NONE {
                let Open { node, run, regular, .. } = *parent;
                path.pop();
                match path.last_mut() {
                    Some(parent) if regular => {
                        let nodes = 1 + run.map_or(0, |run| run.nodes);
                        parent.extend(Run { first: node, last: node, nodes, formed: false });
                    }
                    parent => {
                        let before = parent.and_then(|parent| {
                            parent.regular = false;
                            parent.run.take()
                        });
                        [run, before].into_iter().flatten().for_each(|run| self.settle(graph, run));
                    }
                }
            } else if let Some(chunk) = self.all.get(graph[link].member.chunk.get() as usize) {
                parent.next_link = graph[chunk.last].next;
                parent.extend(Run { first: link, last: chunk.last, nodes: chunk.members, formed: true });
            } else {
                parent.next_link = graph[link].next;
                path.push(open(link, is_regular(graph, link)));
            }
        }
        self.unsurveyed = false;
    }

    fn settle(&mut self, graph: &Graph, run: Run) {
        if !run.formed && run.nodes >= LEAST_MEMBERS {
            self.form(graph, run.first, run.last);
        }
    }
}
