//! The scene graph, mostly on the null driver.

mod culling;
mod node_states;
mod picking;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod pictures;
#[cfg(any(feature = "gl", feature = "vulkan"))]
mod random;
mod structure;

use drawstate::glam::{DMat4, DVec3};
use drawstate::null::{Call, NullDriver, Recording};
use drawstate::scene::*;
use drawstate::state::*;
use drawstate::*;

/// Enough nodes that a scene keeps their instances between frames.
const MANY: usize = 2000;

/// A renderer whose draws can be told apart: mesh `n` has `n` triangles.
struct Rig {
    renderer: Renderer,
    recording: Recording,
    meshes: Vec<Mesh>,
    scene: Scene,
    root: NodeId,
}

impl Rig {
    fn new() -> Self {
        let mut driver = NullDriver::new();
        let recording = driver.recording();
        let mut renderer = Renderer::headless(driver, [100, 100]).unwrap();
        let triangle = [[-0.5f32, -0.5, 0.0], [0.5, -0.5, 0.0], [0.0, 0.5, 0.0]];
        let mesh =
            |count| renderer.mesh(MeshData::new(&triangle).indices(&[0u8, 1, 2].repeat(count))).unwrap();
        let (meshes, scene) = ((0..10).map(mesh).collect(), Scene::new());
        Self { renderer, recording, meshes, root: scene.root(), scene }
    }

    /// Adds `node` with mesh `mesh`, or with 0 none.
    fn add(&mut self, parent: NodeId, mesh: usize, node: Node) -> NodeId {
        self.scene.add(parent, if mesh == 0 { node } else { node.mesh(&self.meshes[mesh]) }).unwrap()
    }

    /// The mesh of each instance that reached the driver, in order, with the culling in force.
    fn draws(&mut self) -> Vec<(u32, Cull)> {
        let (mut draws, mut cull) = (Vec::new(), Cull::None);
        for call in self.recording.take() {
            let commands = match call {
                Call::Draw { command, .. } => vec![command],
                Call::DrawIndirect { commands, .. } => commands,
                Call::Cull(new) => {
                    cull = new;
                    continue;
                }
                _ => continue,
            };
            for command in commands {
                draws.extend((0..command.instance_count).map(|_| (command.index_count / 3, cull)));
            }
        }
        draws
    }

    fn draws_with(&mut self, params: RenderParams) -> Vec<(u32, Cull)> {
        self.renderer.frame(|pass| self.scene.draw_with(pass, params)).unwrap();
        self.draws()
    }

    fn meshes_with(&mut self, params: RenderParams) -> Vec<u32> {
        self.draws_with(params).into_iter().map(|(mesh, _)| mesh).collect()
    }

    fn in_tree_order(&mut self) -> Vec<u32> {
        self.meshes_with(tree_order())
    }

    fn sorted(&mut self) -> Vec<u32> {
        self.meshes_with(RenderParams::default())
    }
}

/// Draws in red, with each vertex moved 10 to the left.
fn shifting_shader() -> Shader {
    let text = "
        struct Vertex { position: vec4f }
        struct Varyings { position: vec4f }
        fn vertex(in: Vertex) -> Varyings { return Varyings(project(to_eye(in.position - vec4f(10, 0, 0, 0)))); }
        fn fragment(in: Varyings) -> vec4f { return vec4f(1, 0, 0, 1); }";
    Shader::new("shift.wgsl", text).unwrap()
}

fn tree_order() -> RenderParams {
    RenderParams { order: DrawOrder::Tree, ..RenderParams::default() }
}

fn set(attribute: impl Attribute) -> StateSet {
    StateSet::new().with(attribute)
}

/// A state whose `enable` is a closure.
struct Enabling<F>(F);

fn enabling<F: FnMut(&mut Pass, &mut Visit) -> Result<Enable> + Send + 'static>(enable: F) -> Enabling<F> {
    Enabling(enable)
}

impl<F: FnMut(&mut Pass, &mut Visit) -> Result<Enable> + Send + 'static> NodeState for Enabling<F> {
    fn enable(&mut self, pass: &mut Pass, visit: &mut Visit) -> Result<Enable> {
        self.0(pass, visit)
    }
}

#[track_caller]
fn refusal<T>(result: Result<T>) -> SceneError {
    match result {
        Err(Error::Scene(error)) => error,
        other => panic!("expected a scene error, and got {:?}", other.err()),
    }
}
