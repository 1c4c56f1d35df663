//! A PLY file's vertices and faces as a mesh.

use crate::import::error::Result;
use crate::import::geometry::{area_vector, unit_normal};
use crate::import::polygon::Triangulator;
use drawstate_core::MeshData;
use drawstate_core::glam::{Vec2, Vec3};

/// The cosine of 30 degrees. A face that leans further from a vertex's normal meets a crease there.
const CREASE: f32 = 0.866;

/// Arrays that the file lacks are empty.
#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub colors: Vec<[u8; 4]>,
    pub uvs: Vec<Vec2>,
}

#[derive(Default)]
pub(super) struct Faces {
    pub sizes: Vec<u32>,
    pub corners: Vec<u32>,
    /// For each corner, if faces have colours of their own.
    pub colors: Vec<[u8; 4]>,
    /// For each corner, if faces have coordinates of their own.
    pub uvs: Vec<Vec2>,
}

impl Vertices {
    pub fn mesh(&self) -> MeshData {
        let mut mesh = MeshData::new(&self.positions);
        if !self.normals.is_empty() {
            mesh = mesh.normals(&self.normals);
        }
        if !self.colors.is_empty() {
            mesh = mesh.colors(&self.colors);
        }
        if self.uvs.is_empty() { mesh } else { mesh.texcoords(0, &self.uvs) }
    }

    /// Gives the indices of the faces' triangles, and completes the vertices for them.
    pub fn triangulate(&mut self, faces: Faces) -> Result<Vec<u32>> {
        let (mut triangulator, mut points) = (Triangulator::default(), Vec::new());
        let mut places = Vec::with_capacity(faces.corners.len());
        let mut first = 0;
        for (face, size) in faces.sizes.iter().enumerate() {
            let corners = &faces.corners[first as usize..][..*size as usize];
            points.clear();
            points.extend(corners.iter().map(|vertex| self.positions[*vertex as usize]));
            let triangles = triangulator.split(&points).map_err(|error| error.at(format!("face {face}")))?;
            places.extend(triangles.iter().map(|place| first + place));
            first += size;
        }
        let mut indices = gather(&faces.corners, &places);
        if self.normals.is_empty() {
            self.add_normals(&mut indices);
        }
        if faces.colors.is_empty() && faces.uvs.is_empty() {
            return Ok(indices);
        }
        *self = Self {
            positions: gather(&self.positions, &indices),
            normals: gather(&self.normals, &indices),
            colors: if self.colors.is_empty() {
                gather(&faces.colors, &places)
            } else {
                gather(&self.colors, &indices)
            },
            uvs: if faces.uvs.is_empty() { gather(&self.uvs, &indices) } else { gather(&faces.uvs, &places) },
        };
        Ok((0..indices.len() as u32).collect())
    }

    /// Smooth over a scan, and flat at the edges of a box.
    fn add_normals(&mut self, indices: &mut [u32]) {
        let triangles = indices.as_chunks_mut::<3>().0;
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| self.positions[vertex as usize]);
        let face_normals: Vec<Vec3> = triangles
            .iter()
            .map(|triangle| area_vector(&corners(triangle)).normalize_or_zero().as_vec3())
            .collect();
        self.normals = vec![Vec3::ZERO; self.positions.len()];
        for (triangle, normal) in triangles.iter().zip(&face_normals) {
            triangle.iter().for_each(|vertex| self.normals[*vertex as usize] += *normal);
        }
        self.normals.iter_mut().for_each(|sum| *sum = unit_normal(sum.as_dvec3()));
        for (triangle, normal) in triangles.iter_mut().zip(face_normals) {
            for vertex in triangle {
                let shared = *vertex as usize;
                if normal.dot(self.normals[shared]) < CREASE && normal != Vec3::ZERO {
                    *vertex = self.positions.len() as u32;
                    self.positions.push(self.positions[shared]);
                    self.normals.push(normal);
                    self.colors.extend(self.colors.get(shared).copied());
                    self.uvs.extend(self.uvs.get(shared).copied());
                }
            }
        }
    }
}

/// An empty array stays empty.
fn gather<T: Copy>(array: &[T], places: &[u32]) -> Vec<T> {
    if array.is_empty() { Vec::new() } else { places.iter().map(|place| array[*place as usize]).collect() }
}
