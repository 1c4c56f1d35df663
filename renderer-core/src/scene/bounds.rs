//! How much room nodes take.

use super::chunk::Chunks;
use super::graph::{Graph, NONE, ROOT};
use super::{NodeId, Scene};
use crate::{Bounds, Camera, Device, Projection, Result};
use glam::DMat4;

/// The share of the depth that is added at both ends, so that nothing lies on a plane.
const DEPTH_MARGIN: f64 = 0.01;
/// The near plane's share of the far one's distance, when meshes reach to the eye.
const NEAREST_SHARE: f64 = 1e-4;

impl Scene {
    /// A box in the world around every mesh that is not hidden. It visits every node.
    pub fn bounds(&self, device: &Device) -> Result<Bounds> {
        self.bounds_of(device, self.root())
    }

    /// As [`bounds`](Self::bounds), for one node and its subtree.
    pub fn bounds_of(&self, device: &Device, node: NodeId) -> Result<Bounds> {
        let (graph, node) = (&self.graph, self.graph.find(node)?);
        Ruler { graph, device, chunks: None, layers: u32::MAX, view: None }
            .measure(node, graph.world_matrix(node))
    }

    /// The camera with its near and far planes moved to just enclose the scene. It is cheap enough for
    /// every frame. A [`Projection::Matrix`] stays as it is, and so does a camera that sees nothing.
    ///
    /// Where meshes reach to the eye, the near plane is the camera's own, or 1/10,000 of the far one if
    /// that is nearer.
    pub fn fit_depth(&mut self, device: &Device, mut camera: Camera) -> Result<Camera> {
        let Self { graph, chunks, .. } = self;
        chunks.update(graph, device);
        let mut ruler =
            Ruler { graph, device, chunks: Some(chunks), layers: u32::MAX, view: Some(camera.view) };
        let seen = ruler.measure(ROOT, graph.matrix(ROOT))?;
        let (nearest, farthest) = (-seen.max.z, -seen.min.z);
        match &mut camera.projection {
            Projection::Perspective { near, far, .. } if !seen.is_empty() && farthest > 0.0 => {
                *far = farthest * (1.0 + DEPTH_MARGIN);
                *near = if nearest > 0.0 {
                    nearest * (1.0 - DEPTH_MARGIN)
                } else {
                    near.min(*far * NEAREST_SHARE)
                };
            }
            Projection::Orthographic { height, near, far } if seen.is_finite() => {
                let margin = (farthest - nearest).max(*height) * DEPTH_MARGIN;
                (*near, *far) = (nearest - margin, farthest + margin);
            }
            _ => {}
        }
        Ok(camera)
    }
}

pub(super) struct Ruler<'a> {
    pub graph: &'a Graph,
    pub device: &'a Device,
    /// With these, it takes each chunk as a whole.
    pub chunks: Option<&'a mut Chunks>,
    pub layers: u32,
    /// With this, it measures in eye space.
    pub view: Option<DMat4>,
}

impl Ruler<'_> {
    pub fn measure(&mut self, top: u32, world: DMat4) -> Result<Bounds> {
        let (graph, view) = (self.graph, self.view.unwrap_or(DMat4::IDENTITY));
        let mut pending = smallvec::SmallVec::<[(u32, DMat4); 16]>::new();
        let (mut bounds, mut next) = (Bounds::EMPTY, Some((top, world)));
        loop {
            if let Some((node, world)) =
                next.take().filter(|(node, _)| graph[*node].shown_layers() & self.layers != 0)
            {
                if let Some(mesh) = graph.mesh(node) {
                    bounds = bounds.union(self.device.mesh_bounds(mesh)?.transformed(&(view * world)));
                }
                pending.extend((graph[node].first_child != NONE).then_some((graph[node].first_child, world)));
            }
            let Some((link, above)) = pending.pop() else { return Ok(bounds) };
            let whole = self.chunks.as_mut().and_then(|chunks| {
                let (id, after) = chunks.starting_at(graph, link, None)?;
                bounds = bounds.union(chunks.measure(graph, id, &above, self.layers)?.transformed(&view));
                Some(after)
            });
            let after = whole.unwrap_or_else(|| {
                next = Some((graph.resolve(link), above * graph.matrix(graph.resolve(link))));
                graph[link].next
            });
            pending.extend((after != NONE).then_some((after, above)));
        }
    }
}
