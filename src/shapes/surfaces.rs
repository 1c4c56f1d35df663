//! Shapes made of faces. They are quads wherever they can be, so a wireframe shows no diagonals.

use drawstate_core::glam::{Vec2, Vec3, vec2, vec3};
use drawstate_core::{MeshData, Mode};
use std::f32::consts::{PI, TAU};

/// A box with these lengths along x, y and z. Each face shows a whole texture.
pub fn cuboid(size: impl Into<Vec3>) -> MeshData {
    let (half, mut surface) = (size.into() / 2.0, Surface::default());
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        surface.add_face(normal, half);
    }
    surface.into()
}

/// A rectangle with these lengths along x and z, facing +y.
pub fn plane(size: impl Into<Vec2>) -> MeshData {
    let (half, mut surface) = (size.into() / 2.0, Surface::default());
    surface.add_face(Vec3::Y, vec3(half.x, 0.0, half.y));
    surface.into()
}

/// A ball with `segments` faces around its equator (at least 3), and half as many from pole to pole.
pub fn sphere(radius: f32, segments: u16) -> MeshData {
    let rows = (segments / 2).max(2);
    let meridian = (0..=rows).map(|row| {
        let (sine, cosine) = (PI * f32::from(row) / f32::from(rows)).sin_cos();
        let normal = vec2(if row == rows { 0.0 } else { sine }, cosine);
        (normal * radius, normal)
    });
    revolve(segments, &[&meridian.collect::<Vec<_>>()])
}

/// A closed cylinder along y with `segments` faces around it (at least 3).
pub fn cylinder(radius: f32, height: f32, segments: u16) -> MeshData {
    let (top, bottom) = (vec2(radius, height / 2.0), vec2(radius, -height / 2.0));
    let lid = [(top.with_x(0.0), Vec2::Y), (top, Vec2::Y)];
    revolve(segments, &[&lid, &[(top, Vec2::X), (bottom, Vec2::X)], &base(bottom)])
}

/// A closed cone with its tip towards +y and `segments` faces around it (at least 3).
pub fn cone(radius: f32, height: f32, segments: u16) -> MeshData {
    let (tip, rim) = (vec2(0.0, height / 2.0), vec2(radius, -height / 2.0));
    let normal = vec2(height, radius).normalize_or(Vec2::Y);
    revolve(segments, &[&[(tip, normal), (rim, normal)], &base(rim)])
}

/// A ring around y. `radius` reaches the middle of the tube. It has `segments` faces around the ring, and
/// half as many around the tube (at least 3 each way).
pub fn torus(radius: f32, tube_radius: f32, segments: u16) -> MeshData {
    let rows = (segments / 2).max(3);
    let section = (0..=rows).map(|row| {
        let normal = -Vec2::from_angle(-turn(row, rows));
        (vec2(radius, 0.0) + normal * tube_radius, normal)
    });
    revolve(segments, &[&section.collect::<Vec<_>>()])
}

/// An outline turned around y, with `segments` faces around it (at least 3): a shaft, a wheel, a bottle.
///
/// Each point is a distance from the axis and a height. The outline runs clockwise, so down the outside.
/// It is shaded smoothly, except where it bends by more than 30 degrees.
pub fn lathe(outline: &[Vec2], segments: u16) -> MeshData {
    let mut smooth_runs: Vec<Vec<OutlinePoint>> = Vec::new();
    for step in outline.windows(2) {
        let Some(normal) = (step[1] - step[0]).perp().try_normalize() else { continue };
        match smooth_runs.last_mut().and_then(|run| run.last_mut()) {
            Some((_, before)) if before.angle_to(normal).abs() <= PI / 6.0 => {
                *before = (*before + normal).normalize()
            }
            _ => smooth_runs.push(vec![(step[0], normal)]),
        }
        smooth_runs.last_mut().expect("a run has begun").push((step[1], normal));
    }
    revolve(segments, &smooth_runs.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// A point of an outline and its normal, each as distance from the y axis and height.
type OutlinePoint = (Vec2, Vec2);

fn base(rim: Vec2) -> [OutlinePoint; 2] {
    [(rim, Vec2::NEG_Y), (rim.with_x(0.0), Vec2::NEG_Y)]
}

/// The last step gives the first one's angle exactly, so that seams close.
fn turn(step: u16, steps: u16) -> f32 {
    TAU * f32::from(step % steps) / f32::from(steps)
}

/// Turns outlines, which run clockwise, around y. The seam is towards -z.
fn revolve(segments: u16, outlines: &[&[OutlinePoint]]) -> MeshData {
    let (segments, mut surface) = (segments.max(3), Surface::default());
    for outline in outlines {
        let (first, stride) = (surface.positions.len() as u32, u32::from(segments) + 1);
        for (row, (point, normal)) in outline.iter().enumerate() {
            for column in 0..=segments {
                let (sine, cosine) = turn(column, segments).sin_cos();
                let turned = |flat: &Vec2| vec3(-flat.x * sine, flat.y, -flat.x * cosine);
                let texcoord =
                    vec2(f32::from(column) / f32::from(segments), row as f32 / (outline.len() - 1) as f32);
                surface.add_vertex(turned(point), turned(normal), texcoord);
            }
        }
        for row in 1..outline.len() as u32 {
            for below in (first + row * stride..).take(segments.into()) {
                surface.quads.extend([below - stride, below, below + 1, below + 1 - stride]);
            }
        }
    }
    surface.into()
}

#[derive(Default)]
struct Surface {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    texcoords: Vec<Vec2>,
    quads: Vec<u32>,
}

impl Surface {
    fn add_vertex(&mut self, position: Vec3, normal: Vec3, texcoord: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.texcoords.push(texcoord);
    }

    /// Adds one face of the box that reaches `half` along each axis.
    fn add_face(&mut self, normal: Vec3, half: Vec3) {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        let right = up.cross(normal);
        for texcoord in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            let corner = 2.0 * texcoord - 1.0;
            self.quads.push(self.positions.len() as u32);
            self.add_vertex((normal + right * corner.x - up * corner.y) * half, normal, texcoord);
        }
    }
}

impl From<Surface> for MeshData {
    fn from(Surface { positions, normals, texcoords, quads }: Surface) -> Self {
        Self::new(&positions).normals(&normals).texcoords(0, &texcoords).indexed(Mode::Quads, &quads)
    }
}
