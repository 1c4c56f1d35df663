//! Shapes made of lines.

use drawstate_core::glam::{Vec3, vec3};
use drawstate_core::{MeshData, Mode};

/// A square of `cells` by `cells` in the plane y = 0, as lines with no colour of their own. It has at least
/// one cell.
pub fn grid(side: f32, cells: u16) -> MeshData {
    let (cells, end) = (cells.max(1), side / 2.0);
    let crossing = |line: u16| {
        let at = side * f32::from(line) / f32::from(cells) - end;
        [vec3(at, 0.0, -end), vec3(at, 0.0, end), vec3(-end, 0.0, at), vec3(end, 0.0, at)]
    };
    let positions: Vec<_> = (0..=cells).flat_map(crossing).collect();
    let texcoords: Vec<_> = positions.iter().map(|at| [at.x / side + 0.5, at.z / side + 0.5]).collect();
    MeshData::new(&positions)
        .normals(&vec![Vec3::Y; positions.len()])
        .texcoords(0, &texcoords)
        .all(Mode::Lines)
}

/// Three lines from the origin: red along x, green along y and blue along z. Draw them unlit.
pub fn axes(length: f32) -> MeshData {
    let positions = Vec3::AXES.map(|axis| [Vec3::ZERO, axis * length]);
    let colors = Vec3::AXES.map(|axis| [axis; 2]);
    MeshData::new(positions.as_flattened()).colors(colors.as_flattened()).all(Mode::Lines)
}
