//! Where the objects are, and what changes from frame to frame.

use super::random::Random;
use super::workload::{FIRST_USE_OBJECTS, NEW_STATES, Workload};
use glam::Mat4;
use std::ops::Range;
use std::rc::Rc;

/// The parent of a node that hangs from the root.
pub const NO_PARENT: u32 = u32::MAX;

const TIMED_FRAMES: usize = 41;
/// Children of each inner node of `still`, and of its root.
const FAN_OUT: usize = 10;
/// Keeps objects inside the picture.
const REACH: f32 = 0.98;

/// Nodes, each with its new transform relative to its parent.
#[derive(Default)]
pub struct Moves {
    pub nodes: Vec<u32>,
    pub transforms: Vec<Mat4>,
}

#[derive(Clone)]
pub struct Frame {
    /// Which objects it draws.
    pub objects: Range<usize>,
    /// From the world to the eye. The light stays with the eye.
    pub view: Mat4,
    /// Made before drawing, and lasting.
    pub moves: Rc<Moves>,
}

impl Frame {
    pub(super) fn at_rest(objects: Range<usize>) -> Self {
        Self { objects, view: Mat4::IDENTITY, moves: Rc::default() }
    }
}

/// The fields of a [`Scene`](super::Scene) of the same names.
pub(super) struct Motion {
    pub parents: Vec<u32>,
    pub transforms: Vec<Mat4>,
    pub warm_up: Vec<Frame>,
    pub timed: Vec<Frame>,
}

impl Motion {
    pub fn new(workload: Workload, count: usize, random: &mut Random) -> Self {
        if workload == Workload::Still {
            return Self::hierarchy(count, random);
        }
        let mut scatter = || (0..count).map(|_| random.pose(REACH)).collect::<Vec<_>>();
        let transforms = scatter();
        let (warm_up, timed) = match workload {
            Workload::FirstUse => {
                let frame =
                    |index| Frame::at_rest(index * FIRST_USE_OBJECTS..(index + 1) * FIRST_USE_OBJECTS);
                (vec![frame(0)], (1..=NEW_STATES).map(frame).collect())
            }
            Workload::CrowdMoving | Workload::MixedMoving => {
                let there_and_back = [scatter(), transforms.clone()].map(|transforms| {
                    let moves = Rc::new(Moves { nodes: (0..count as u32).collect(), transforms });
                    Frame { moves, ..Frame::at_rest(0..count) }
                });
                (there_and_back.to_vec(), there_and_back.iter().cycle().take(TIMED_FRAMES).cloned().collect())
            }
            _ => (vec![Frame::at_rest(0..count)], vec![Frame::at_rest(0..count); TIMED_FRAMES]),
        };
        Self { parents: vec![NO_PARENT; count], transforms, warm_up, timed }
    }

    /// A full tree in breadth-first order, whose children lie around their parents. Only leaves move, so
    /// exactly one node in a hundred changes its place in the world; each frame picks them anew.
    fn hierarchy(count: usize, random: &mut Random) -> Self {
        let parent = |node: usize| (node / FAN_OUT).checked_sub(1);
        let depth = |node| std::iter::successors(Some(node), |&node| parent(node)).count();
        // The reaches of all levels sum to under REACH, even along diagonals, so no view clips anything.
        let reach = |node| REACH / 3f32.sqrt() * 0.5f32.powi(depth(node) as i32);
        let transforms = (0..count).map(|node| random.pose(reach(node))).collect();
        let first_leaf = parent(count - 1).map_or(0, |last_inner| last_inner + 1);
        let mut leaves: Vec<u32> = (first_leaf as u32..count as u32).collect();
        let mut frames = (0..2 + TIMED_FRAMES).map(|index| {
            let moving = count.div_ceil(100);
            for pick in 0..moving {
                let other = pick + random.below(leaves.len() - pick);
                leaves.swap(pick, other);
            }
            let nodes = leaves[..moving].to_vec();
            let transforms = nodes.iter().map(|&node| random.pose(reach(node as usize))).collect();
            let view = Mat4::from_rotation_y((index as f32).to_radians());
            Frame { objects: 0..count, view, moves: Rc::new(Moves { nodes, transforms }) }
        });
        Self {
            parents: (0..count).map(|node| parent(node).map_or(NO_PARENT, |parent| parent as u32)).collect(),
            transforms,
            warm_up: frames.by_ref().take(2).collect(),
            timed: frames.collect(),
        }
    }
}
