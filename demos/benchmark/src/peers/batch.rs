//! Per-frame sorting and instance packing, shared by all hand-written variants. Always timed.

use super::changed;
use crate::cell::Variant;
use crate::scene::*;
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// Three rows of the world matrix, then the material: one cache line.
pub type Instance = [[f32; 4]; 4];

#[inline]
pub fn instance(scene: &Scene, index: usize) -> Instance {
    let [x, y, z, _] = scene.rows[index];
    [x, y, z, scene.assets.materials[scene.objects[index].material as usize]]
}

/// A run of instances drawn by one call.
#[derive(Clone, Copy)]
pub struct Batch {
    pub state: u8,
    pub texture: u8,
    pub mesh: u8,
    pub first: u32,
    pub count: u32,
}

/// An indexed indirect draw; the layout is the same in every API.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Command {
    pub indices: u32,
    pub instances: u32,
    pub first_index: u32,
    pub base_vertex: i32,
    pub first_instance: u32,
}

impl Batch {
    pub fn base_vertex(&self) -> i32 {
        self.mesh as i32 * BOX_VERTICES as i32
    }

    pub fn command(&self) -> Command {
        Command {
            indices: BOX_INDICES,
            instances: self.count,
            first_index: 0,
            base_vertex: self.base_vertex(),
            first_instance: self.first,
        }
    }
}

#[derive(Default)]
pub struct Batcher {
    /// The shader picks the texture per instance, so textures do not split batches.
    any_texture: bool,
    sort: bool,
    counts: Vec<u32>,
    pub order: Vec<u32>,
    pub batches: Vec<Batch>,
}

impl Batcher {
    pub fn new(scene: &Scene, variant: Variant) -> Self {
        Self {
            any_texture: variant.has("anytex"),
            sort: scene.wants_sorting() || variant.is_control(),
            ..Default::default()
        }
    }

    /// Fills `order`: a counting sort by state, texture and mesh, or else the order given.
    pub fn arrange(&mut self, scene: &Scene, range: Range<usize>) {
        let indices = range.start as u32..range.end as u32;
        if !self.sort {
            self.order.clear();
            return self.order.extend(indices);
        }
        let textures = if self.any_texture { 1 } else { TEXTURES };
        let key = |object: &Object| {
            let texture = object.texture as usize & (textures - 1);
            (object.state as usize * textures + texture) * MESHES + object.mesh as usize
        };
        let objects = &scene.objects[range];
        self.counts.clear();
        self.counts.resize(scene.states.len() * textures * MESHES, 0);
        for object in objects {
            self.counts[key(object)] += 1;
        }
        let mut start = 0;
        for count in &mut self.counts {
            start += std::mem::replace(count, start);
        }
        self.order.resize(objects.len(), 0);
        for (index, object) in indices.zip(objects) {
            let slot = &mut self.counts[key(object)];
            self.order[*slot as usize] = index;
            *slot += 1;
        }
    }

    /// Hands `write` each instance of `order` with its position, and merges like neighbours into `batches`.
    pub fn pack(&mut self, scene: &Scene, mut write: impl FnMut(usize, Instance)) {
        let mask = u32::from_ne_bytes([255, if self.any_texture { 0 } else { 255 }, 255, 0]);
        let mut last = u32::MAX;
        self.batches.clear();
        for (position, &index) in self.order.iter().enumerate() {
            let object = scene.objects[index as usize];
            write(position, instance(scene, index as usize));
            let key = bytemuck::cast::<_, u32>(object) & mask;
            if changed(&mut last, key) {
                let [state, texture, mesh, _] = key.to_ne_bytes();
                self.batches.push(Batch { state, texture, mesh, first: position as u32, count: 0 });
            }
        }
        let mut end = self.order.len() as u32;
        for batch in self.batches.iter_mut().rev() {
            batch.count = end - batch.first;
            end = batch.first;
        }
    }

    /// The runs of batches that one multi-draw can hold, each with the byte offset of its first command.
    pub fn multi_draws(&self) -> impl Iterator<Item = (usize, &[Batch])> {
        let mut end = 0;
        self.batches.chunk_by(|a, b| (a.state, a.texture) == (b.state, b.texture)).map(move |run| {
            let start = end;
            end += run.len() * size_of::<Command>();
            (start, run)
        })
    }
}
