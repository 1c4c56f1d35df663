//! The seeded description of a workload, which every peer draws.

mod assets;
mod motion;
mod random;
mod state;
mod workload;

pub use assets::*;
pub use motion::{Frame, Moves, NO_PARENT};
pub use state::{Compare, Factor, POLYGON_OFFSET, State};
pub use workload::Workload;

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use motion::Motion;
use random::Random;
use std::num::NonZeroUsize;
use workload::{Content, FIRST_USE_OBJECTS};

/// The picture's width and height.
pub const SIZE: u32 = 512;

/// A 4x4 matrix by rows, so that its first three can be handed to a shader as they are.
pub type Rows = [[f32; 4]; 4];

/// The orthographic projection; `y` is 1 or -1. Depth lands in the same window range either way.
pub fn projection(y: f32, zero_to_one: bool) -> Rows {
    let z = if zero_to_one { [0.0, 0.0, -0.4, 0.5] } else { [0.0, 0.0, -0.8, 0.0] };
    [[1.0, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], z, [0.0, 0.0, 0.0, 1.0]]
}

/// Indices into [`Scene::states`] and the [`Assets`].
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Object {
    pub state: u8,
    pub texture: u8,
    pub mesh: u8,
    pub material: u8,
}

/// In a scene graph each object is one node, of the same index.
pub struct Scene {
    pub workload: Workload,
    pub states: Vec<State>,
    pub assets: Assets,
    pub objects: Vec<Object>,
    /// Each object's parent, which comes before it, or [`NO_PARENT`]. State is not inherited.
    pub parents: Vec<u32>,
    /// Each object's first transform, relative to its parent.
    pub transforms: Vec<Mat4>,
    /// The same, by rows.
    pub rows: Vec<Rows>,
    /// Drawn in turn, as often as warming up takes. Each round leaves the nodes in the same places.
    pub warm_up: Vec<Frame>,
    pub timed: Vec<Frame>,
}

impl Scene {
    /// The workload with `divisor` times fewer objects, but for `first-use`, which has few already.
    pub fn new(workload: Workload, divisor: NonZeroUsize) -> Self {
        let content = workload.content();
        let count = workload.objects().div_ceil(if content == Content::FirstUse { 1 } else { divisor.get() });
        let box_pixels = match content {
            Content::Crowd => 1.2,
            Content::Mixed => 1.6,
            Content::Churn | Content::FirstUse => 3.0,
        };
        let mut random = Random::new();
        let states = state::states(content, &mut random);
        let assets = Assets::new(box_pixels, &mut random);
        let objects = objects(content, count, states.len(), &mut random);
        let Motion { parents, transforms, warm_up, timed } = Motion::new(workload, count, &mut random);
        Self {
            workload,
            states,
            assets,
            objects,
            parents,
            rows: by_rows(&transforms),
            transforms,
            warm_up,
            timed,
        }
    }

    /// Whether sorting the objects saves state changes, and leaves the picture as it is.
    pub fn wants_sorting(&self) -> bool {
        self.workload.content() == Content::Mixed
    }

    /// Whether sorting the objects would change the picture.
    pub fn needs_order(&self) -> bool {
        self.workload.content() == Content::Churn
    }

    /// Whether all objects have one state and one material.
    pub fn is_uniform(&self) -> bool {
        self.workload.content() == Content::Crowd
    }

    /// What the eye sees after the last frame, with no hierarchy, camera or motion left, for a peer that
    /// knows none of those.
    pub fn into_final_pose(mut self) -> Self {
        for frame in self.warm_up.iter().chain(&self.timed) {
            for (&node, &transform) in frame.moves.nodes.iter().zip(&frame.moves.transforms) {
                self.transforms[node as usize] = transform;
            }
        }
        let view = self.timed[self.timed.len() - 1].view;
        for (node, parent) in self.parents.iter_mut().enumerate() {
            let above = if *parent == NO_PARENT { view } else { self.transforms[*parent as usize] };
            self.transforms[node] = above * self.transforms[node];
            *parent = NO_PARENT;
        }
        for frame in self.warm_up.iter_mut().chain(&mut self.timed) {
            *frame = Frame::at_rest(frame.objects.clone());
        }
        Self { rows: by_rows(&self.transforms), ..self }
    }
}

fn by_rows(transforms: &[Mat4]) -> Vec<Rows> {
    transforms.iter().map(|transform| transform.transpose().to_cols_array_2d()).collect()
}

fn objects(content: Content, count: usize, states: usize, random: &mut Random) -> Vec<Object> {
    let state_of_material = [(); MATERIALS].map(|()| random.below(states));
    let mut last = Object::zeroed();
    let next = |index| {
        let [state, material, mesh] = match content {
            Content::Crowd => [0; 3],
            Content::Mixed => {
                let material = random.below(MATERIALS);
                [state_of_material[material], material, random.below(MESHES)]
            }
            Content::Churn => [(last.state, states), (last.material, TEXTURES), (last.mesh, MESHES)]
                .map(|(previous, count)| random.other_than(previous, count)),
            Content::FirstUse => [index / FIRST_USE_OBJECTS, 0, 0],
        }
        .map(|index| index as u8);
        last = Object { state, texture: material % TEXTURES as u8, mesh, material };
        last
    };
    (0..count).map(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn hundredth(workload: Workload) -> Scene {
        Scene::new(workload, NonZeroUsize::new(100).unwrap())
    }

    /// How many nodes each timed frame puts in a new place.
    fn moved(scene: &Scene) -> HashSet<usize> {
        let mut transforms = scene.transforms.clone();
        let mut play = |frame: &Frame| {
            let before = transforms.clone();
            for (&node, &transform) in frame.moves.nodes.iter().zip(&frame.moves.transforms) {
                transforms[node as usize] = transform;
            }
            before.iter().zip(&transforms).filter(|(before, after)| before != after).count()
        };
        scene.warm_up.iter().chain(&scene.timed).map(&mut play).skip(scene.warm_up.len()).collect()
    }

    #[test]
    fn each_frame_moves_as_many_nodes_as_the_workload_says() {
        assert_eq!(moved(&hundredth(Workload::Crowd)), [0].into());
        assert_eq!(moved(&hundredth(Workload::CrowdMoving)), [1000].into());
        assert_eq!(moved(&hundredth(Workload::MixedMoving)), [500].into());
        assert_eq!(moved(&hundredth(Workload::Still)), [100].into());
    }

    #[test]
    fn still_moves_only_leaves_and_stays_in_view() {
        let scene = hundredth(Workload::Still);
        let inner: HashSet<_> = scene.parents.iter().collect();
        assert!(scene.timed.iter().flat_map(|frame| &frame.moves.nodes).all(|node| !inner.contains(node)));
        assert!(
            scene.into_final_pose().transforms.iter().all(|world| world.w_axis.truncate().length() < 1.0)
        );
    }

    #[test]
    fn churn_changes_state_texture_and_mesh_at_every_draw() {
        let differ = |[a, b]: &[Object; 2]| a.state != b.state && a.texture != b.texture && a.mesh != b.mesh;
        assert!(hundredth(Workload::Churn).objects.array_windows().all(differ));
    }
}
