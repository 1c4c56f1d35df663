//! How much room nodes take.

use super::graph::{Graph, NONE};
use super::{NodeId, Scene};
use crate::{Bounds, Device, Result};
use glam::DMat4;

impl Scene {
    /// A box in the world around every mesh that is not hidden. It visits every node.
    pub fn bounds(&self, device: &Device) -> Result<Bounds> {
        self.bounds_of(device, self.root())
    }

    /// As [`bounds`](Self::bounds), for one node and its subtree.
    pub fn bounds_of(&self, device: &Device, node: NodeId) -> Result<Bounds> {
        let node = self.graph.find(node)?;
        measure(&self.graph, device, node, self.graph.world_matrix(node), u32::MAX)
    }
}

pub(super) fn measure(graph: &Graph, device: &Device, top: u32, world: DMat4, layers: u32) -> Result<Bounds> {
    let (mut bounds, mut pending, mut next) = (Bounds::EMPTY, Vec::new(), Some((top, world)));
    while let Some((node, world)) = next {
        if graph[node].shown_layers() & layers != 0 {
            if let Some(mesh) = graph.mesh(node) {
                bounds = bounds.union(device.mesh_bounds(mesh)?.transformed(&world));
            }
            pending.extend(Some((graph[node].first_child, world)).filter(|(link, _)| *link != NONE));
        }
        next = pending.pop().map(|(link, above)| {
            pending.extend(Some((graph[link].next, above)).filter(|(link, _)| *link != NONE));
            (graph.resolve(link), above * graph.matrix(graph.resolve(link)))
        });
    }
    Ok(bounds)
}
