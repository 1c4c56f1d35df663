//! The ten primitive modes, and the polygons, lines and points that each one makes.

use crate::driver::Topology;
use crate::state::pack::choice;

choice! {
    /// How vertices are joined. Vertices left over at the end are ignored.
    pub enum Mode {
        /// Each alone.
        Points,
        /// In pairs.
        Lines,
        /// Each to the next.
        LineStrip,
        /// Each to the next, and the last to the first.
        LineLoop,
        /// In threes.
        Triangles,
        /// Each with the two before.
        TriangleStrip,
        /// Each with the one before and the first.
        TriangleFan,
        /// In fours.
        Quads,
        /// Each pair with the pair before.
        QuadStrip,
        /// All in one convex polygon.
        Polygon,
    }
}

impl Mode {
    /// Whether it makes faces, lines or points.
    pub fn topology(self) -> Topology {
        match self {
            Self::Points => Topology::Points,
            Self::Lines | Self::LineStrip | Self::LineLoop => Topology::Lines,
            _ => Topology::Triangles,
        }
    }

    /// Whether its faces have edges that a wireframe must not show once they are triangles.
    pub(crate) fn has_diagonals(self) -> bool {
        matches!(self, Self::Quads | Self::QuadStrip | Self::Polygon)
    }
}

/// A run of vertices and the way to join them.
#[derive(Clone, Debug, PartialEq)]
pub struct Primitive {
    /// How they are joined.
    pub mode: Mode,
    /// Which vertices; `None` takes them all, in order.
    pub indices: Option<Vec<u32>>,
}

impl Primitive {
    /// Visits each point, line or polygon with its vertices in winding order, and the place among them
    /// of the one that flat shading takes.
    pub fn for_each_element(&self, vertex_count: usize, mut visit: impl FnMut(&[u32], usize)) {
        let count = self.indices.as_ref().map_or(vertex_count, Vec::len);
        let vertex = |at: usize| self.indices.as_ref().map_or(at as u32, |indices| indices[at]);
        // The places of the last vertex of each element.
        let ends = |first: usize, step: usize| (first..count).step_by(step);
        match self.mode {
            Mode::Points => ends(0, 1).for_each(|at| visit(&[vertex(at)], 0)),
            Mode::Lines => ends(1, 2).for_each(|at| visit(&[at - 1, at].map(vertex), 1)),
            Mode::LineStrip | Mode::LineLoop => {
                ends(1, 1).for_each(|at| visit(&[at - 1, at].map(vertex), 1));
                if self.mode == Mode::LineLoop && count > 1 {
                    visit(&[count - 1, 0].map(vertex), 1);
                }
            }
            Mode::Triangles => ends(2, 3).for_each(|at| visit(&[at - 2, at - 1, at].map(vertex), 2)),
            Mode::TriangleStrip => {
                ends(2, 1).for_each(|at| visit(&[at - 2 + at % 2, at - 1 - at % 2, at].map(vertex), 2));
            }
            Mode::TriangleFan => ends(2, 1).for_each(|at| visit(&[0, at - 1, at].map(vertex), 2)),
            Mode::Quads => ends(3, 4).for_each(|at| visit(&[at - 3, at - 2, at - 1, at].map(vertex), 3)),
            Mode::QuadStrip => ends(3, 2).for_each(|at| visit(&[at - 3, at - 2, at, at - 1].map(vertex), 2)),
            Mode::Polygon if count < 3 => {}
            Mode::Polygon => visit(&(0..count).map(vertex).collect::<smallvec::SmallVec<[u32; 64]>>(), 0),
        }
    }

    /// Visits each point, line or triangle, with the vertex that flat shading takes last.
    pub fn for_each_simplex(&self, vertex_count: usize, mut visit: impl FnMut(&[u32])) {
        self.for_each_element(vertex_count, |corners, provoking| {
            if corners.len() <= 3 && provoking + 1 == corners.len() {
                return visit(corners);
            }
            // A fan around the provoking vertex gives it to every triangle.
            let around = |step: usize| corners[(provoking + step) % corners.len()];
            (2..corners.len()).for_each(|step| visit(&[around(step - 1), around(step), around(0)]));
        });
    }
}
