//! Faces of any shape as triangles.

use super::error::Result;
use super::geometry::{area_vector, unit_normal};
use super::limits;
use drawstate_core::glam::{DVec2, Vec3};

/// Keeps its buffers from face to face.
#[derive(Default)]
pub(super) struct Triangulator {
    clipper: earcut::Earcut<f64>,
    flattened: Vec<DVec2>,
    triangles: Vec<u32>,
}

impl Triangulator {
    /// Places among the corners, in threes, wound as the face is.
    pub fn split(&mut self, corners: &[Vec3]) -> Result<&[u32]> {
        let count = corners.len();
        if count <= 3 {
            return Ok(if count == 3 { &[0, 1, 2] } else { &[] });
        }
        let normal = unit_normal(area_vector(corners)).as_dvec3().normalize();
        let (across, up) = normal.any_orthonormal_pair();
        let offsets = corners.iter().map(|corner| corner.as_dvec3() - corners[0].as_dvec3());
        self.flattened.clear();
        self.flattened.extend(offsets.clone().map(|offset| DVec2::new(offset.dot(across), offset.dot(up))));
        let points = &self.flattened;
        let turn = |[a, b, c]: [usize; 3]| (points[b] - points[a]).perp_dot(points[c] - points[a]);

        // A fan is right whenever none of its triangles is wound backwards.
        let fan = (2..count).map(|last| [0, last - 1, last]);
        if fan.clone().any(|triangle| turn(triangle) < 0.0) && points.iter().all(|point| point.is_finite()) {
            limits::CONCAVE_CORNERS.check(count as u64)?;
            self.clipper.earcut(points.iter().map(DVec2::to_array), &[], &mut self.triangles);
            // Clipping drops corners that add no area once flattened, which leaves holes in a face that
            // twists or crosses itself.
            let extent = offsets.clone().map(|offset| offset.length()).fold(0.0, f64::max);
            let is_flat = offsets.clone().all(|offset| offset.dot(normal).abs() <= 0.01 * extent);
            let is_covered = is_flat && self.clipper.last_deviation() < 1e-3;
            if is_covered || self.triangles.len() == 3 * (count - 2) {
                for triangle in self.triangles.as_chunks_mut::<3>().0 {
                    if turn(triangle.map(|place| place as usize)) < 0.0 {
                        triangle.swap(1, 2);
                    }
                }
                return Ok(&self.triangles);
            }
        }
        self.triangles.clear();
        self.triangles.extend(fan.flatten().map(|place| place as u32));
        Ok(&self.triangles)
    }
}
