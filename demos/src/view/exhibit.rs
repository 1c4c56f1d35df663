//! The input on every backend: one camera, one picked node, and edits that reach them all.

use super::side::{Side, blame};
use super::steering::Steering;
use crate::error::Result;
use crate::input::{Moment, Named};
use drawstate::scene::Pick;
use drawstate::state::Rect;
use drawstate::{Bounds, Camera, NodeId, Scene, TargetOptions};
use std::mem;
use std::time::Instant;

/// A change to a node, to be made in each backend's scene.
pub type Edit = Box<dyn Fn(&mut Scene, NodeId) -> drawstate::Result<()>>;

pub struct Exhibit {
    pub input: Named,
    /// One or two. The first has the window, and its scene is the one that the panel shows.
    pub sides: Vec<Side>,
    pub steering: Steering,
    pub picked: Option<NodeId>,
    /// The size of each picture, in pixels.
    size: [u32; 2],
    samples: Option<u32>,
    opened: Instant,
    /// The camera of the pictures, until anything else changes.
    drawn: Option<Camera>,
    /// The box around a node, which is slow to find for a large one.
    measured: Option<(NodeId, Bounds)>,
}

impl Exhibit {
    pub fn new(input: Named, sides: Vec<Side>, samples: Option<u32>) -> Self {
        let (size, opened) = ([1, 1], Instant::now());
        let steering = steering(&input, size);
        Self { input, sides, steering, picked: None, size, samples, opened, drawn: None, measured: None }
    }

    pub fn scene(&mut self) -> Option<&mut Scene> {
        self.sides[0].staged.scene()
    }

    pub fn go_home(&mut self) {
        self.steering = steering(&self.input, self.size);
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        if mem::replace(&mut self.size, size) != size {
            self.drawn = None;
            if self.steering.is_home() {
                self.go_home();
            }
        }
    }

    /// Makes the next [`refresh`](Self::refresh) draw.
    pub fn invalidate(&mut self) {
        (self.drawn, self.measured) = (None, None);
    }

    /// Draws on each backend if the pictures are out of date, and says whether they were.
    pub fn refresh(&mut self) -> Result<bool> {
        if self.input.input.moves() {
            self.invalidate();
        }
        let moment = Moment { camera: self.steering.camera(), seconds: self.opened.elapsed().as_secs_f64() };
        if self.drawn.replace(moment.camera) == Some(moment.camera) {
            return Ok(false);
        }
        let own = self.input.input.target();
        let target = TargetOptions { size: self.size, samples: self.samples.unwrap_or(own.samples), ..own };
        for side in &mut self.sides {
            let mut drawn = side.draw(&target, moment);
            if drawn.is_ok() && side.stats.pipelines_made + side.stats.shaders_made > 0 {
                // Compiling would stand as the frame time for as long as nothing moves.
                drawn = side.draw(&target, moment);
            }
            drawn.map_err(|error| blame(&self.input, side.backend, error))?;
        }
        Ok(true)
    }

    /// Shows another input, or else leaves the old one. One of the same name keeps the view and the pick.
    pub fn replace(&mut self, mut input: Named) -> Result<()> {
        let stage = |side: &mut Side| {
            input.input.stage(&mut side.renderer).map_err(|error| blame(&input, side.backend, error))
        };
        let mut staged = self.sides.iter_mut().map(stage).collect::<Result<Vec<_>>>()?;
        let is_same = input.name == self.input.name;
        let route = self.picked_route().filter(|_| is_same);
        let mut steering = (!is_same || self.steering.is_home()).then(|| steering(&input, self.size));
        let mut swap = |exhibit: &mut Self| {
            mem::swap(&mut exhibit.input, &mut input);
            exhibit
                .sides
                .iter_mut()
                .zip(&mut staged)
                .for_each(|(side, new)| mem::swap(&mut side.staged, new));
            steering.iter_mut().for_each(|new| mem::swap(&mut exhibit.steering, new));
            exhibit.invalidate();
        };
        swap(self);
        // Some faults show only in drawing.
        self.refresh().inspect_err(|_| swap(self))?;
        self.picked = route.and_then(|route| follow(self.scene()?, &route));
        self.invalidate();
        Ok(())
    }

    /// Picks what lies under a pixel of the picture, and tells the input.
    pub fn click(&mut self, pixel: [i32; 2], radius: f64) -> Result<()> {
        let pick = Pick::new(self.steering.camera(), Rect::WHOLE.clipped_to(self.size), pixel).radius(radius);
        self.invalidate();
        let Side { staged, renderer, .. } = &mut self.sides[0];
        let hit = staged.scene().map(|scene| scene.pick(renderer, &pick)).transpose()?;
        self.picked = hit.flatten().map(|hit| hit.node);
        self.sides.iter_mut().try_for_each(|side| side.staged.click(&side.renderer, &pick))
    }

    /// Changes the picked node on every backend.
    pub fn edit(&mut self, edit: &Edit) -> Result<()> {
        let Some(route) = self.picked_route() else { return Ok(()) };
        self.invalidate();
        for scene in self.sides.iter_mut().filter_map(|side| side.staged.scene()) {
            if let Some(node) = follow(scene, &route) {
                edit(scene, node)?;
            }
        }
        Ok(())
    }

    pub fn picked_bounds(&mut self) -> Option<Bounds> {
        let node = self.picked?;
        if self.measured.is_none_or(|(measured, _)| measured != node) {
            let Side { staged, renderer, .. } = &mut self.sides[0];
            self.measured = Some((node, staged.scene()?.bounds_of(renderer, node).ok()?));
        }
        self.measured.map(|(_, bounds)| bounds).filter(Bounds::is_finite)
    }

    /// The place of each node among its siblings, from the picked one up. A `NodeId` holds in one scene only.
    fn picked_route(&mut self) -> Option<Vec<usize>> {
        let (mut node, scene, mut route) = (self.picked?, self.scene()?, Vec::new());
        while let Some(parent) = scene.parents(node).ok()?.next() {
            route.push(scene.children(parent).ok()?.position(|child| child == node)?);
            node = parent;
        }
        Some(route)
    }
}

fn follow(scene: &Scene, route: &[usize]) -> Option<NodeId> {
    route.iter().rev().try_fold(scene.root(), |node, place| scene.children(node).ok()?.nth(*place))
}

fn steering(Named { input, .. }: &Named, [width, height]: [u32; 2]) -> Steering {
    Steering::new(input.camera(f64::from(width) / f64::from(height)), input.center())
}
