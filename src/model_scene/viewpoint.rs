//! The side from which a model is best seen, judged by its shape.

use crate::{Model, studio};
use drawstate_core::glam::{DMat3, DQuat, DVec3, dvec3};
use drawstate_core::{Camera, Channel, MeshData};

/// Its thickness over its next greater extent, below which a model is a sheet.
const SHEET: f64 = 0.05;
/// Its depth over its width and its height, below which a model is a chart, or a relief.
const CHART: f64 = 0.6;
/// The share of its area that faces one way with nothing facing back, above which a model is open that way.
const OPEN: f64 = 0.08;
/// With more vertices than this, the camera is fitted to the box around them.
const FITTED_VERTICES: u64 = 20_000_000;

impl Model {
    /// A camera that frames the model, with y up, in a picture of this width over height. A flat model is
    /// seen face on, a room through its open side, and a solid from the front, right and above.
    pub fn camera(&self, aspect: f64) -> Camera {
        let bounds = self.bounds();
        let towards_eye = towards_eye(bounds.max - bounds.min, self.facing());
        let placed = || {
            self.placed_nodes().flat_map(|(node, world)| {
                self.parts[node.parts.clone()].iter().map(move |part| (&self.meshes[part.mesh], world))
            })
        };
        if placed().map(|(mesh, _)| mesh.vertex_count() as u64).sum::<u64>() > FITTED_VERTICES {
            return studio::frame(bounds, towards_eye, aspect);
        }
        let points = placed().flat_map(|(mesh, world)| {
            (0..mesh.vertex_count()).map(move |vertex| world.transform_point3(position(mesh, vertex)))
        });
        studio::frame_points(bounds, points.filter(|point| point.is_finite()), towards_eye, aspect)
    }

    /// The mean normal of all faces, by area: zero for a closed surface.
    fn facing(&self) -> DVec3 {
        let areas: Vec<_> = self.meshes.iter().map(areas).collect();
        let (mut directed, mut whole) = (DVec3::ZERO, f64::MIN_POSITIVE);
        for (node, world) in self.placed_nodes() {
            let axes = DMat3::from_mat4(world);
            let stretch = axes.inverse_or_zero().transpose() * axes.determinant().abs();
            for (own_directed, own_spans) in
                self.parts[node.parts.clone()].iter().map(|part| areas[part.mesh])
            {
                directed += stretch * own_directed;
                whole += (stretch.abs() * own_spans).element_sum();
            }
        }
        directed / whole
    }
}

fn position(mesh: &MeshData, vertex: usize) -> DVec3 {
    mesh.get(&Channel::Position, vertex).unwrap_or_default().truncate().as_dvec3()
}

/// The sums of the faces' area vectors, as they are and with each coordinate made positive.
fn areas(mesh: &MeshData) -> (DVec3, DVec3) {
    let (mut directed, mut spans) = (DVec3::ZERO, DVec3::ZERO);
    for primitive in mesh.primitives() {
        primitive.for_each_simplex(mesh.vertex_count(), |corners| {
            let &[a, b, c] = corners else { return };
            let [a, b, c] = [a, b, c].map(|vertex| position(mesh, vertex as usize));
            let area = (b - a).cross(c - a);
            if area.is_finite() {
                (directed, spans) = (directed + area, spans + area.abs());
            }
        });
    }
    (directed, spans)
}

fn towards_eye(size: DVec3, facing: DVec3) -> DVec3 {
    let sides = DVec3::select(facing.cmplt(DVec3::splat(-OPEN)), DVec3::NEG_ONE, DVec3::ONE);
    if size.z <= CHART * size.x.min(size.y) {
        // From a little above, a chart's foot or shelf shows too.
        dvec3(0.0, 0.4 * size.z / size.y, sides.z)
    } else if size.x < SHEET * size.y.min(size.z) {
        DVec3::X * sides
    } else if size.y < SHEET * size.x.min(size.z) {
        DVec3::Y * sides
    } else if facing.z.abs() > OPEN {
        DVec3::Z * sides
    } else {
        // The longer side is turned more towards the eye.
        DQuat::from_rotation_y(size.z.atan2(size.x).clamp(0.3, 1.3) * 0.75) * dvec3(0.0, 0.36, 1.0)
    }
}
