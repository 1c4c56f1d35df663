//! OBJ's separately indexed corners as meshes.

use super::parse::{ABSENT, Corner, Item, Piece, Vertices};
use crate::import::error::Result;
use crate::import::geometry::{area_vector, unit_normal};
use crate::import::polygon::Triangulator;
use drawstate_core::glam::{DVec3, Vec2, Vec3, Vec4};
use drawstate_core::{MeshData, Mode, Primitive};

/// Numbers distinct corners. Most positions have one, which is found with no hashing.
struct Welder {
    corners: Vec<Corner>,
    /// For each position, a guess at its first corner, checked on use so that it never needs clearing.
    first: Vec<u32>,
    others: foldhash::HashMap<Corner, u32>,
}

impl Welder {
    fn new(positions: usize) -> Self {
        Self { corners: Vec::new(), first: vec![0; positions], others: Default::default() }
    }

    fn number(&mut self, corner: Corner) -> u32 {
        let next = self.corners.len() as u32;
        let first = &mut self.first[corner[0] as usize];
        let number = match self.corners.get(*first as usize) {
            Some(known) if *known == corner => *first,
            Some(known) if known[0] == corner[0] => *self.others.entry(corner).or_insert(next),
            _ => {
                *first = next;
                next
            }
        };
        if number == next {
            self.corners.push(corner);
        }
        number
    }

    fn unshared(&mut self, corner: Corner) -> u32 {
        self.corners.push(corner);
        self.corners.len() as u32 - 1
    }

    fn finish(&mut self) -> Vec<Corner> {
        self.others = Default::default();
        std::mem::take(&mut self.corners)
    }
}

/// Makes one mesh after another from the same vertices.
pub(super) struct Mesher {
    vertices: Vertices,
    welder: Welder,
    triangulator: Triangulator,
    indices: Vec<u32>,
    points: Vec<Vec3>,
    numbers: Vec<u32>,
}

impl Mesher {
    pub fn new(vertices: Vertices) -> Self {
        let welder = Welder::new(vertices.positions.len());
        let (triangulator, indices, points, numbers) = Default::default();
        Self { vertices, welder, triangulator, indices, points, numbers }
    }

    /// Gives normals to the corners of smoothing groups that have no usable ones. It covers the whole
    /// file at once, so that no seam shows between materials.
    pub fn smooth(&mut self, pieces: &mut [Piece]) {
        let Vertices { positions, normals, .. } = &mut self.vertices;
        let usable: Vec<bool> =
            normals.iter().map(|normal| normal.is_finite() && *normal != Vec3::ZERO).collect();
        let (mut group, mut sums) = (0, Vec::new());
        for piece in pieces {
            for item in &piece.items {
                let (mode, sizes, mut rest) = match item {
                    Item::Elements { mode, sizes, corners } => {
                        (*mode, &piece.sizes[sizes.clone()], &mut piece.corners[corners.clone()])
                    }
                    Item::Smoothing(next) => {
                        group = *next;
                        continue;
                    }
                    _ => continue,
                };
                for corner in rest.iter_mut().filter(|corner| usable.get(corner[2] as usize) == Some(&false))
                {
                    corner[2] = ABSENT;
                }
                if group == 0 || mode != Mode::Triangles {
                    continue;
                }
                let faces = sizes.iter().filter_map(|size| rest.split_off_mut(..*size as usize));
                for face in faces.filter(|face| face.iter().any(|corner| corner[2] == ABSENT)) {
                    let area = area_vector(points_of(face, positions, &mut self.points));
                    for corner in face.iter_mut().filter(|corner| corner[2] == ABSENT) {
                        let number = self.welder.number([corner[0], group, 0]) as usize;
                        sums.resize(self.welder.corners.len(), DVec3::ZERO);
                        sums[number] += area;
                        corner[2] = (normals.len() + number) as u32;
                    }
                }
            }
        }
        normals.extend(sums.into_iter().map(unit_normal));
        self.welder.finish();
    }

    pub fn add(&mut self, mode: Mode, sizes: &[u32], mut corners: &[Corner]) -> Result<()> {
        for element in sizes.iter().filter_map(|size| corners.split_off(..*size as usize)) {
            let mut number = |corner: &Corner| self.welder.number(*corner);
            match mode {
                Mode::Points => self.indices.extend(element.iter().map(number)),
                Mode::Lines => self.indices.extend(element.windows(2).flatten().map(&mut number)),
                _ if element.len() >= 3 => self.add_face(element)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_face(&mut self, face: &[Corner]) -> Result<()> {
        let is_flat = face.iter().any(|corner| corner[2] == ABSENT);
        if face.len() == 3 && !is_flat {
            self.indices.extend(face.iter().map(|corner| self.welder.number(*corner)));
            return Ok(());
        }
        let Vertices { positions, normals, .. } = &mut self.vertices;
        let points = points_of(face, positions, &mut self.points);
        if is_flat {
            normals.push(unit_normal(area_vector(points)));
        }
        self.numbers.clear();
        self.numbers.extend(face.iter().map(|corner| match *corner {
            [position, uv, ABSENT] => self.welder.unshared([position, uv, normals.len() as u32 - 1]),
            whole => self.welder.number(whole),
        }));
        self.indices
            .extend(self.triangulator.split(points)?.iter().map(|place| self.numbers[*place as usize]));
        Ok(())
    }

    /// The mesh of all that was added since the last one, if that draws anything.
    pub fn finish(&mut self, mode: Mode) -> Option<MeshData> {
        let (corners, indices) = (self.welder.finish(), std::mem::take(&mut self.indices));
        (!indices.is_empty())
            .then(|| self.gather(&corners).primitive(Primitive { mode, indices: Some(indices) }))
    }

    /// Every vertex as a point. Normals count if there is one for each.
    pub fn point_cloud(&self) -> MeshData {
        let Vertices { positions, normals, .. } = &self.vertices;
        let corner = |index| [index, ABSENT, if normals.len() == positions.len() { index } else { ABSENT }];
        self.gather(&(0..positions.len() as u32).map(corner).collect::<Vec<_>>()).all(Mode::Points)
    }

    fn gather(&self, corners: &[Corner]) -> MeshData {
        let Vertices { positions, colors, uvs, normals } = &self.vertices;
        let mut mesh = MeshData::new(&each(corners, |corner| positions[corner[0] as usize]));
        if corners.iter().all(|corner| corner[2] != ABSENT) {
            mesh = mesh.normals(&each(corners, |corner| normals[corner[2] as usize]));
        }
        if corners.iter().any(|corner| corner[1] != ABSENT) {
            mesh =
                mesh.texcoords(0, &each(corners, |corner| *uvs.get(corner[1] as usize).unwrap_or(&Vec2::Y)));
        }
        let color = |corner: &Corner| *colors.get(corner[0] as usize)?;
        if corners.iter().any(|corner| color(corner).is_some()) {
            mesh = mesh.colors(&each(corners, |corner| color(corner).unwrap_or(Vec4::ONE)));
        }
        mesh
    }
}

fn each<T>(corners: &[Corner], value: impl Fn(&Corner) -> T) -> Vec<T> {
    corners.iter().map(value).collect()
}

fn points_of<'a>(face: &[Corner], positions: &[Vec3], points: &'a mut Vec<Vec3>) -> &'a [Vec3] {
    points.clear();
    points.extend(face.iter().map(|corner| positions[corner[0] as usize]));
    points
}
