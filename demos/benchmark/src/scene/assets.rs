//! The boxes, textures and materials that objects refer to.

use super::SIZE;
use super::random::Random;
use bytemuck::{Pod, Zeroable};

pub const MESHES: usize = 64;
pub const TEXTURES: usize = 64;
pub const MATERIALS: usize = 256;
pub const TEXTURE_SIZE: u32 = 16;
pub const TEXTURE_BYTES: usize = (TEXTURE_SIZE * TEXTURE_SIZE * 4) as usize;
pub const BOX_VERTICES: usize = 24;
pub const BOX_INDICES: u32 = 36;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
}

pub struct Assets {
    /// [`MESHES`] boxes, one after another, all drawn with `indices`.
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
    /// [`TEXTURES`] RGBA8 images, one after another.
    pub texels: Vec<u8>,
    /// For each material: red, green, blue and the index of its texture.
    pub materials: Vec<[f32; 4]>,
}

impl Assets {
    /// With boxes that are about `box_pixels` wide in the picture.
    pub(super) fn new(box_pixels: f32, random: &mut Random) -> Self {
        let mut vertices = Vec::new();
        for _ in 0..MESHES {
            push_box([(); 3].map(|()| random.between(0.6, 1.4) * box_pixels / SIZE as f32), &mut vertices);
        }
        let indices = (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner)).collect();
        let mut texels = Vec::new();
        for _ in 0..TEXTURES {
            let [r, g, b] = [(); 3].map(|()| 80 + random.below(140) as u8);
            for y in 0..TEXTURE_SIZE as u8 {
                texels.extend((0..TEXTURE_SIZE as u8).flat_map(|x| [r + 2 * x, g + 2 * y, b, 160]));
            }
        }
        let material = |index| {
            let [r, g, b] = [(); 3].map(|()| random.between(0.4, 1.0));
            [r, g, b, (index % TEXTURES) as f32]
        };
        Self { vertices, indices, texels, materials: (0..MATERIALS).map(material).collect() }
    }

    /// The vertices of each buffer: of one for each box, or of one that all boxes share.
    pub fn vertex_buffers(&self, shared: bool) -> impl Iterator<Item = &[Vertex]> {
        self.vertices.chunks(BOX_VERTICES * if shared { MESHES } else { 1 })
    }

    pub fn textures(&self) -> impl Iterator<Item = &[u8]> {
        self.texels.chunks(TEXTURE_BYTES)
    }
}

fn push_box(half_size: [f32; 3], vertices: &mut Vec<Vertex>) {
    for axis in 0..3 {
        for side in [1.0, -1.0] {
            for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                let mut vertex = Vertex { uv: [0.5 + u * 0.5, 0.5 + v * 0.5], ..Vertex::zeroed() };
                for (along, sign) in [(axis, side), ((axis + 1) % 3, u * side), ((axis + 2) % 3, v)] {
                    vertex.position[along] = sign * half_size[along];
                }
                vertex.normal[axis] = side;
                vertices.push(vertex);
            }
        }
    }
}
