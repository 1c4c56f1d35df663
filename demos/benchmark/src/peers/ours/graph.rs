//! The variant `scene`: a node for each object, and a `set_transform` for each move.

use super::Entry;
use super::resources::{Resources, camera};
use crate::scene::{Frame, NO_PARENT, Scene};
use drawstate::scene::Node;
use drawstate::state::{Color, Cull, PolygonOffset, Setting};
use drawstate::{NodeId, Renderer, Result, Space, StateSet};

pub struct Graph {
    graph: drawstate::Scene,
    nodes: Vec<NodeId>,
    shared: StateSet,
}

impl Graph {
    pub fn new(Resources { meshes, shared, mut looks, look_of }: Resources, scene: &Scene) -> Result<Self> {
        // The workload's objects inherit no state from their parents.
        for look in &mut looks {
            if look.get::<Cull>() == Setting::Unset {
                look.clear::<Cull>();
            }
            if look.get::<PolygonOffset>() == Setting::Unset {
                look.clear::<PolygonOffset>();
            }
        }
        let (mut graph, mut nodes) = (drawstate::Scene::new(), Vec::new());
        for (index, object) in scene.objects.iter().enumerate() {
            let parent = scene.parents[index];
            let parent = if parent == NO_PARENT { graph.root() } else { nodes[parent as usize] };
            let node = Node::new().mesh(&meshes[object.mesh as usize]).transform(scene.transforms[index]);
            nodes.push(graph.add(parent, node.state(&looks[look_of[index] as usize]))?);
        }
        Ok(Self { graph, nodes, shared })
    }
}

impl Entry for Graph {
    fn draw(&mut self, renderer: &mut Renderer, _: &Scene, frame: &Frame) -> Result<()> {
        for (&node, transform) in frame.moves.nodes.iter().zip(&frame.moves.transforms) {
            self.graph.set_transform(self.nodes[node as usize], transform)?;
        }
        renderer.frame(|pass| {
            pass.clear(Color::TRANSPARENT);
            pass.set_camera(camera(frame));
            pass.apply_in(&self.shared, Space::Eye);
            self.graph.draw(pass);
        })?;
        Ok(())
    }
}
