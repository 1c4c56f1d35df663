//! Going through a scene's nodes for a pick.

use super::aim::{Aim, Found};
use super::rules::Rules;
use super::{Hit, Pick};
use crate::scene::Place;
use crate::scene::chunk::Chunks;
use crate::scene::graph::{Graph, NONE, ROOT};
use crate::scene::states::Held;
use crate::{Device, Result};
use foldhash::HashMap;
use glam::DMat4;
use smallvec::SmallVec;
use std::ops::Range;

/// A node as reached by one path.
struct Reached {
    node: u32,
    /// Its parent's place among these.
    above: usize,
    world: DMat4,
    rules: Rules,
}

pub(super) struct Search<'a> {
    graph: &'a Graph,
    chunks: &'a mut Chunks,
    pick: &'a Pick,
    aim: Aim,
    /// The first stands for all that is outside the scene.
    reached: Vec<Reached>,
    /// Nodes to visit, each with its parent's place in `reached`.
    pending: Vec<(u32, usize)>,
    /// For members of chunks: the children that lead to a box under the pixel.
    leads: HashMap<u32, SmallVec<[u32; 2]>>,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph, chunks: &'a mut Chunks, pick: &'a Pick, aim: Aim) -> Self {
        let mut outside = Reached { node: NONE, above: 0, world: DMat4::IDENTITY, rules: Rules::default() };
        outside.rules.apply(&pick.state, &outside.world);
        Self {
            graph,
            chunks,
            pick,
            aim,
            reached: vec![outside],
            pending: vec![(ROOT, 0)],
            leads: HashMap::default(),
        }
    }

    pub fn run(mut self, device: &Device) -> Result<Option<Hit>> {
        let (graph, mut best) = (self.graph, None::<(usize, Found)>);
        while let Some((node, above)) = self.pending.pop() {
            let leads = self.leads.remove(&node);
            if graph[node].shown_layers() & self.pick.params.layers == 0 {
                continue;
            }
            let (reached, shown) = self.reach(node, above);
            let found =
                graph.mesh(node).map(|mesh| self.aim.search(device, mesh, &reached.world, &reached.rules));
            let is_nearer =
                |found: &Found| best.as_ref().is_none_or(|(_, best)| found.distance < best.distance);
            let (nearer, here) = (found.transpose()?.flatten().filter(is_nearer), self.reached.len());
            if nearer.is_some() || graph[node].first_child != NONE {
                best = nearer.map(|found| (here, found)).or(best);
                self.reached.push(reached);
                match leads {
                    Some(children) => {
                        self.pending.extend(children.into_iter().rev().map(|child| (child, here)))
                    }
                    None => self.queue_children(here, shown),
                }
            }
        }
        Ok(best.map(|(last, Found { primitive, element, point, .. })| {
            let places =
                std::iter::successors(Some(&self.reached[last]), |below| Some(&self.reached[below.above]));
            let mut path: Vec<_> =
                places.take_while(|place| place.node != NONE).map(|place| graph.id(place.node)).collect();
            path.reverse();
            Hit { node: graph.id(self.reached[last].node), path, primitive, element, point }
        }))
    }

    /// Also returns which children show.
    fn reach(&self, node: u32, above: usize) -> (Reached, Option<Range<usize>>) {
        let (graph, &Pick { camera, viewport, params, .. }) = (self.graph, self.pick);
        let (world, mut rules) =
            (self.reached[above].world * graph.matrix(node), self.reached[above].rules.clone());
        let mut shown = None;
        graph.first_set(node).into_iter().for_each(|set| rules.apply(&graph.sets[set], &world));
        for entry in graph.entries(node).iter().filter(|entry| entry.active) {
            match &entry.held {
                Held::Plain(set, _) => rules.apply(&graph.sets[*set], &world),
                Held::Custom(custom) => {
                    custom.narrow(&mut shown, &Place { world, camera, viewport, params });
                    custom.state.borrow().picking_state().iter().for_each(|set| rules.apply(set, &world));
                }
            }
        }
        (Reached { node, above, world, rules }, shown)
    }

    fn queue_children(&mut self, here: usize, shown: Option<Range<usize>>) {
        let Self { graph, chunks, aim, pending, leads, .. } = self;
        let (Reached { node, world, .. }, first_pending) = (&self.reached[here], pending.len());
        let mut wanted = shown.as_ref().map(Range::len);
        let mut link = graph.child_links(*node).nth(shown.map_or(0, |shown| shown.start)).unwrap_or(NONE);
        while link != NONE && wanted != Some(0) {
            let lead_to = |mut member: u32| {
                let mut child = None;
                while member != *node {
                    let is_new = !leads.contains_key(&member);
                    leads.entry(member).or_default().extend(child.replace(member));
                    if !is_new {
                        return;
                    }
                    member = graph[member].parent;
                }
                pending.extend(child.map(|top| (top, here)));
            };
            let searched = chunks.starting_at(graph, link, wanted);
            link = match searched.filter(|(id, _)| chunks.search(graph, (*id, world), aim.cone(), lead_to)) {
                Some((_, after)) => after,
                None => {
                    pending.push((graph.resolve(link), here));
                    graph[link].next
                }
            };
            wanted = wanted.map(|wanted| wanted - 1);
        }
        pending[first_pending..].reverse();
    }
}
