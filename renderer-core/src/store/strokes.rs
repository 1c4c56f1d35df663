//! Lines, outlines and points as quads, for what a device cannot draw by itself.
//!
//! Each quad has four copies of its ends' records, followed by the [`Extra`]s from which the vertex shader
//! finds its corners.

use super::geometry::Geometry;
use crate::driver::ProvokingVertex;
use crate::{Channel, MeshData, Mode, Primitive};
use glam::{DMat4, DVec2, DVec4, Vec3, Vec4, Vec4Swizzles};

/// Two counter-clockwise triangles that end on the far end, which flat shading takes.
const QUAD: [u32; 6] = [1, 0, 2, 3, 1, 2];

/// Which quads to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stroke {
    /// One for each line or edge; otherwise one for each point or corner.
    pub edges: bool,
    /// They belong to faces, whose facing and depth slope they take.
    pub of_faces: bool,
    /// They take the colour of their face's provoking vertex.
    pub flat_faces: bool,
    pub stippled: bool,
}

/// Four floats after a record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extra {
    OtherEnd,
    FaceNormal,
    ProvokingPosition,
    ProvokingNormal,
    /// The stipple counter at a pixel is x times its column, plus y times its row, plus z.
    Stipple,
}

impl Stroke {
    pub fn extras(self) -> impl Iterator<Item = Extra> {
        let all = [
            (self.edges, Extra::OtherEnd),
            (self.of_faces, Extra::FaceNormal),
            (self.flat_faces, Extra::ProvokingPosition),
            (self.flat_faces, Extra::ProvokingNormal),
            (self.stippled, Extra::Stipple),
        ];
        all.into_iter().filter_map(|(present, extra)| present.then_some(extra))
    }

    /// Bytes in a record, for source records of `stride`.
    pub fn stride(self, stride: u32) -> u32 {
        stride + 16 * self.extras().count() as u32
    }
}

/// Counts the pixels along lines, as the stipple pattern runs on from one to the next.
pub(crate) struct StippleCounter {
    /// From the mesh's coordinates to pixels, before the division by w.
    to_pixels: DMat4,
    period: f64,
    count: f64,
}

impl StippleCounter {
    pub fn new(to_pixels: DMat4, factor: u16) -> Self {
        Self { to_pixels, period: 16.0 * f64::from(factor), count: 0.0 }
    }

    fn advance(&mut self, ends: [Vec4; 2]) -> Vec4 {
        let [from, to] = ends.map(|end| self.to_pixels * end.as_dvec4());
        // An end behind the eye has no pixel, so a point just in front stands for it.
        let least_w = 1e-6 * from.w.max(to.w);
        let pixel = |end: DVec4, other: DVec4| {
            let seen =
                if end.w < least_w { end.lerp(other, (least_w - end.w) / (other.w - end.w)) } else { end };
            seen.xy() / seen.w
        };
        let (from, to) = (pixel(from, to), pixel(to, from));
        let along = to - from;
        let axis = if along.x.abs() >= along.y.abs() {
            DVec2::X * along.x.signum()
        } else {
            DVec2::Y * along.y.signum()
        };
        // The centre of the first pixel, along the axis.
        let first = (axis.dot(from) - 1.0).ceil() + 0.5;
        let offset = (self.count + 0.5 - first).rem_euclid(self.period);
        let length = (axis.dot(to) - 1.0).ceil() + 0.5 - first;
        self.count = if length.is_finite() { (self.count + length) % self.period } else { 0.0 };
        axis.extend(offset).extend(0.0).as_vec4()
    }
}

impl Geometry {
    /// Adds the quads of some primitives. The geometry so far is quads of the same kind.
    pub fn push_strokes(
        &mut self,
        data: &MeshData,
        primitives: &[Primitive],
        stroke: Stroke,
        mut counter: Option<StippleCounter>,
        device_provokes: ProvokingVertex,
    ) {
        let Some(positions) = data.find(&Channel::Position) else { return };
        let position = |vertex: u32| positions.get(vertex as usize);
        let start = self.indices.len();
        for primitive in primitives {
            let mut restart = true;
            primitive.for_each_element(data.vertex_count(), |corners, provoking| {
                if let Some(counter) = counter.as_mut().filter(|_| restart) {
                    counter.count = 0.0;
                }
                restart = !matches!(primitive.mode, Mode::LineStrip | Mode::LineLoop);
                let provoking = corners[provoking];
                let normal = if stroke.of_faces { face_normal(corners, position) } else { Vec3::ZERO };
                for at in 0..if stroke.of_faces { corners.len() } else { 1 } {
                    let ends = [corners[at], corners[(at + usize::from(stroke.edges)) % corners.len()]];
                    let stipple =
                        counter.as_mut().map_or(Vec4::ZERO, |counter| counter.advance(ends.map(position)));
                    let first = (self.indices.len() / QUAD.len() * 4) as u32;
                    self.indices.extend(QUAD.map(|corner| first + corner));
                    for (own, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
                        let record = self.vertices.len();
                        for (channel, array) in &data.arrays {
                            let source =
                                if stroke.flat_faces && *channel == Channel::Color { provoking } else { own };
                            self.vertices.extend_from_slice(array.words_of(source as usize));
                        }
                        for extra in stroke.extras() {
                            let value = match extra {
                                Extra::OtherEnd => position(other),
                                Extra::FaceNormal => normal.extend(0.0),
                                Extra::ProvokingPosition => position(provoking),
                                Extra::ProvokingNormal => {
                                    data.get(&Channel::Normal, provoking as usize).unwrap_or(Vec4::Z)
                                }
                                Extra::Stipple => stipple,
                            };
                            self.vertices.extend(value.to_array().map(f32::to_bits));
                        }
                        self.vertices.extend_from_within(record..);
                    }
                }
            });
        }
        self.provoke_from(start, device_provokes);
    }
}

/// The side from which the corners run counter-clockwise.
fn face_normal(corners: &[u32], position: impl Fn(u32) -> Vec4) -> Vec3 {
    let point = |corner: u32| (position(corner).xyz() / position(corner).w).as_dvec3();
    let first = point(corners[0]);
    let areas = corners[1..].windows(2).map(|pair| (point(pair[0]) - first).cross(point(pair[1]) - first));
    areas.sum::<glam::DVec3>().normalize_or(glam::DVec3::Z).as_vec3()
}
