//! Reading and changing what one node holds.

use super::graph::{Graph, NONE, ROOT};
use super::{NodeId, Scene};
use crate::{Mesh, Result, Transform};
use glam::{DAffine3, DMat4, DVec4};

/// Properties of nodes. Each call fails if its handle is stale.
impl Scene {
    /// From a node's coordinates to its parent's.
    pub fn transform(&self, node: NodeId) -> Result<DMat4> {
        Ok(self.graph.matrix(self.graph.find(node)?))
    }

    /// From a node's coordinates to the world's; for a shared node, by way of its first parent.
    pub fn world_transform(&self, node: NodeId) -> Result<DMat4> {
        Ok(self.graph.world_matrix(self.graph.find(node)?))
    }

    /// Moves a node and its subtree.
    #[inline]
    pub fn set_transform(&mut self, node: NodeId, transform: impl Transform) -> Result<()> {
        let (node, matrix) = (self.graph.find(node)?, transform.to_matrix());
        if matrix.row(3) == DVec4::W && !self.graph.is_projective(node) {
            self.graph[node].local = DAffine3::from_mat4(matrix);
            self.chunks.note_move(&self.graph, node);
        } else {
            self.set_projective(node, &matrix);
        }
        Ok(())
    }

    #[cold]
    fn set_projective(&mut self, node: u32, matrix: &DMat4) {
        self.edit(node, |scene| scene.graph.set_matrix(node, matrix));
    }

    /// What a node draws.
    pub fn mesh(&self, node: NodeId) -> Result<Option<&Mesh>> {
        Ok(self.graph.mesh(self.graph.find(node)?))
    }

    /// Gives a node a mesh, or takes it away.
    pub fn set_mesh(&mut self, node: NodeId, mesh: Option<&Mesh>) -> Result<()> {
        let node = self.graph.find(node)?;
        self.edit(node, |scene| scene.graph.set_mesh(node, mesh.cloned()));
        Ok(())
    }

    /// A node's name, which is empty unless one was given.
    pub fn name(&self, node: NodeId) -> Result<&str> {
        Ok(self.graph.name(self.graph.find(node)?))
    }

    /// Names a node. Names need not differ.
    pub fn set_name(&mut self, node: NodeId, name: impl Into<String>) -> Result<()> {
        self.graph.set_name(self.graph.find(node)?, name.into());
        Ok(())
    }

    /// The first node of this name, in tree order.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        let graph = &self.graph;
        let (mut pending, mut seen) = (vec![ROOT], foldhash::HashSet::default());
        while let Some(link) = pending.pop().filter(|link| *link != NONE) {
            let node = graph.resolve(link);
            if graph.name(node) == name {
                return Some(graph.id(node));
            }
            let is_new = graph.links_to(node).nth(1).is_none() || seen.insert(node);
            let below = if is_new { graph[node].first_child } else { NONE };
            pending.extend([graph[link].next, below].into_iter().filter(|link| *link != NONE));
        }
        None
    }

    /// Whether this node itself is hidden.
    pub fn is_hidden(&self, node: NodeId) -> Result<bool> {
        Ok(self.graph[self.graph.find(node)?].hidden)
    }

    /// Hides or shows a node with its subtree. What is hidden is not drawn, picked or measured.
    pub fn set_hidden(&mut self, node: NodeId, hidden: bool) -> Result<()> {
        let node = self.graph.find(node)?;
        if self.graph[node].hidden != hidden {
            self.edit(node, |scene| scene.graph[node].hidden = hidden);
        }
        Ok(())
    }

    /// The layers that a node is on, a bit for each.
    pub fn layers(&self, node: NodeId) -> Result<u32> {
        Ok(self.graph[self.graph.find(node)?].layers)
    }

    /// Puts a node on these layers alone; see [`RenderParams::layers`](super::RenderParams::layers).
    pub fn set_layers(&mut self, node: NodeId, layers: u32) -> Result<()> {
        let node = self.graph.find(node)?;
        self.edit(node, |scene| scene.graph[node].layers = layers);
        Ok(())
    }

    /// The bin that a node was given.
    pub fn bin(&self, node: NodeId) -> Result<Option<i32>> {
        Ok(self.graph.bin(self.graph.find(node)?))
    }

    /// Puts a node and its subtree in a bin, or with `None` in its parent's. Lower bins are drawn before
    /// higher ones, and the root's is 0.
    pub fn set_bin(&mut self, node: NodeId, bin: Option<i32>) -> Result<()> {
        let node = self.graph.find(node)?;
        self.edit(node, |scene| scene.bins.assign(&mut scene.graph, node, bin));
        Ok(())
    }

    /// Every change to what a node draws, or how, goes through here.
    pub(super) fn edit<R>(&mut self, node: u32, change: impl FnOnce(&mut Self) -> R) -> R {
        self.chunks.evict(&self.graph, node);
        let result = change(self);
        self.chunks.admit(&self.graph, node);
        result
    }
}

impl Graph {
    #[inline]
    fn is_projective(&self, node: u32) -> bool {
        self.extra(node).is_some_and(|extra| extra.projective_row.is_some())
    }

    pub fn set_matrix(&mut self, node: u32, matrix: &DMat4) {
        self[node].local = DAffine3::from_mat4(*matrix);
        let row = Some(matrix.row(3)).filter(|row| *row != DVec4::W);
        if row.is_some() || self[node].extra != NONE {
            self.extra_mut(node).projective_row = row.map(Box::new);
        }
    }

    #[inline]
    pub fn mesh(&self, node: u32) -> Option<&Mesh> {
        Some(self[node].mesh).filter(|mesh| *mesh != NONE).map(|mesh| &self.meshes[mesh])
    }

    pub fn set_mesh(&mut self, node: u32, mesh: Option<Mesh>) {
        let new = mesh.map_or(NONE, |mesh| self.meshes.hold(mesh));
        let old = std::mem::replace(&mut self[node].mesh, new);
        if old != NONE {
            self.meshes.release(old);
        }
    }

    pub fn name(&self, node: u32) -> &str {
        self.extra(node).map_or("", |extra| &extra.name)
    }

    pub fn set_name(&mut self, node: u32, name: String) {
        if name != self.name(node) {
            self.extra_mut(node).name = name.into();
        }
    }

    #[inline]
    pub fn bin(&self, node: u32) -> Option<i32> {
        self.extra(node)?.bin
    }
}
