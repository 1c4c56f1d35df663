//! Choosing one child by how far off a node is.

use crate::scene::{Enable, NodeState, Place, Visit};
use crate::{Pass, Result};
use glam::{DVec3, Vec4Swizzles};
use std::ops::Range;

/// Shows one of its node's children, which go from finest to coarsest. Past the last, it shows none.
#[derive(Clone, Debug)]
pub struct LevelOfDetail {
    limits: Vec<f64>,
    /// With this, the limits are sizes in the picture.
    diameter: Option<f64>,
    center: DVec3,
}

impl LevelOfDetail {
    /// Goes on to the next child at each of these distances from the eye, in the world's units.
    pub fn by_distance(distances: impl Into<Vec<f64>>) -> Self {
        Self { limits: distances.into(), diameter: None, center: DVec3::ZERO }
    }

    /// Goes on to the next child as a ball of this diameter, in the node's units, shrinks below each of these
    /// heights in pixels. This follows zooming too, and suits an orthographic camera.
    pub fn by_size(diameter: f64, pixels: impl Into<Vec<f64>>) -> Self {
        Self { diameter: Some(diameter), ..Self::by_distance(pixels) }
    }

    /// The same, measured at this point of the node and not at its origin.
    pub fn centered_on(self, center: impl Into<DVec3>) -> Self {
        Self { center: center.into(), ..self }
    }
}

impl NodeState for LevelOfDetail {
    fn enable(&mut self, _: &mut Pass, _: &mut Visit) -> Result<Enable> {
        Ok(Enable::Ok)
    }

    fn children(&self, place: &Place) -> Option<Range<usize>> {
        let to_eye = place.camera.view * place.world;
        let distance = to_eye.project_point3(self.center).length();
        let pixels = self.diameter.map(|diameter| {
            let scale = (0..3).map(|axis| to_eye.col(axis).xyz().length()).fold(0.0, f64::max);
            let lens = place.camera.projection.matrix(1.0);
            let w = lens.w_axis.w - lens.z_axis.w * distance;
            diameter * scale * lens.y_axis.y.abs() / w * f64::from(place.viewport.height) / 2.0
        });
        let is_passed = |limit: &&f64| pixels.map_or(distance >= **limit, |pixels| pixels < **limit);
        let level = self.limits.iter().filter(is_passed).count();
        Some(level..level + 1)
    }
}
