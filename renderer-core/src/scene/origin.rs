//! The point that a scene's f32 instances are relative to.
//!
//! A pass takes the eye. Chunks keep their instances from frame to frame, so they need a point that stays
//! put, and follows the eye only when detail would be lost. Nodes outside chunks take the same point, so
//! that a decal gets the very depths of its face however each of them is drawn.

use super::chunk::Chunks;
use crate::Pass;
use crate::frame::view::View;
use glam::{DMat4, DVec3, Vec3A};

/// The share of a pixel on the near plane that rounding may come to.
const TOLERANCE: f64 = 0.25;
/// How many times farther than an object the origin may be from the eye in any case.
const LEEWAY: f64 = 16.0;

#[derive(Default)]
pub(super) struct Origin {
    pub point: Vec3A,
    /// The last frame that drew with it, during which it must not move.
    used_in: u64,
}

/// The pass's view, with the scene's origin in place of the eye.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    plain_view: u32,
    view: u32,
    point: Vec3A,
    eye: DVec3,
    /// What is nearer to the eye than this needs the plain view.
    least_distance: f64,
}

impl Anchor {
    /// `None` if the scene has no chunks.
    pub fn new(pass: &mut Pass, chunks: &mut Chunks) -> Option<Self> {
        let bounds = chunks.bounds()?;
        let (plain, viewport) = (pass.frame.states.view().clone(), pass.viewport());
        let (eye, height) = (plain.origin().as_dvec3(), f64::from(viewport.height));
        let to_world = (plain.camera.projection.matrix(f64::from(viewport.width) / height)
            * plain.camera.view)
            .inverse();
        let pixel =
            to_world.project_point3(DVec3::ZERO).distance(to_world.project_point3(DVec3::Y * 2.0 / height));
        let drift = eye.distance(chunks.origin.point.as_dvec3());
        let is_fine = drift * f64::from(f32::EPSILON) <= pixel * TOLERANCE;
        let mut least_distance = if is_fine { 0.0 } else { drift / LEEWAY };
        let origin = &mut chunks.origin;
        let is_near = bounds.is_empty() || distance(eye, &bounds) < least_distance;
        if origin.used_in != pass.frame.number && !is_fine && is_near {
            (origin.point, least_distance) = (plain.origin(), 0.0);
        }
        origin.used_in = pass.frame.number;
        let (point, states) = (origin.point, &mut pass.frame.states);
        let view =
            states.views.intern(&View { to_world: DMat4::from_translation(point.as_dvec3()), ..plain });
        Some(Self { plain_view: states.current.view, view, point, eye, least_distance })
    }

    /// Whether it serves for what lies in `bounds`, under the view in force.
    #[inline]
    pub fn serves(&self, pass: &Pass, bounds: &crate::Bounds) -> bool {
        pass.frame.states.current.view == self.plain_view
            && (self.least_distance == 0.0 || distance(self.eye, bounds) >= self.least_distance)
    }

    /// Runs `draw` with its view in force. Unlike a new camera, that does not stop sorting.
    #[inline]
    pub fn hold<R>(&self, pass: &mut Pass, draw: impl FnOnce(&mut Pass) -> R) -> R {
        let plain = pass.save();
        (pass.frame.states.current.view, pass.frame.states.current.origin) = (self.view, self.point);
        let result = draw(pass);
        pass.frame.states.current = plain;
        result
    }
}

fn distance(point: DVec3, bounds: &crate::Bounds) -> f64 {
    (bounds.min - point).max(point - bounds.max).max(DVec3::ZERO).length()
}
