//! A scene graph whose nodes carry states. `docs/scene-graph.md` is its manual.
//!
//! ```
//! # use drawstate_core::{*, glam::DVec3, scene::Node, state::*};
//! # fn run(renderer: &mut Renderer, wheel: &Mesh) -> Result<()> {
//! let mut scene = Scene::new();
//! let cart = scene.add(scene.root(), Node::new().state(StateSet::new().with(Color::RED)))?;
//! scene.add(cart, Node::new().mesh(wheel).transform(DVec3::X))?;
//! scene.set_transform(cart, DVec3::Z)?;
//! renderer.frame(|pass| scene.draw(pass))?;
//! # Ok(()) }
//! ```

mod bins;
mod bounds;
mod error;
mod graph;
mod node;
mod node_state;
mod params;
mod properties;
mod shared;
mod states;
mod structure;
mod walk;

pub use error::SceneError;
pub use node::{Node, NodeId};
pub use node_state::{Enable, NodeState, Place, Visit};
pub use params::{DrawOrder, RenderParams};
pub use states::{AnyState, StateId};

use crate::Pass;

/// Nodes with transforms, meshes and states, below one root. It needs no renderer until it is drawn.
pub struct Scene {
    graph: graph::Graph,
    bins: bins::Bins,
    stacks: walk::Stacks,
}

impl Scene {
    /// A scene with a root and nothing else.
    pub fn new() -> Self {
        Self { graph: graph::Graph::new(), bins: Default::default(), stacks: Default::default() }
    }

    /// Draws all layers, sorted, under the pass's camera, viewport and state, which it leaves as they were.
    pub fn draw(&mut self, pass: &mut Pass) {
        self.draw_with(pass, RenderParams::default());
    }

    /// As [`draw`](Self::draw), with other parameters.
    pub fn draw_with(&mut self, pass: &mut Pass, params: RenderParams) {
        self.bins.update(&self.graph);
        walk::draw(self, pass, params);
    }

    /// Call before a node's mesh, states, layers, bin or place in the graph change.
    fn before_edit(&mut self, _node: u32) {}

    /// Call when that is done.
    fn after_edit(&mut self, _node: u32) {}
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Scene").field("nodes", &self.node_count()).finish()
    }
}
