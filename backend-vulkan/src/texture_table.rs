//! All textures, and the layout that each is in.

use crate::in_flight::InFlight;
use crate::queue::{Queue, layout_change};
use crate::texture::{SAMPLED_LAYOUT, Texture};
use ash::vk;
use drawstate_core::driver::TextureId;
use foldhash::HashSet;
use slab::Slab;
use std::ops::Index;

struct Entry {
    texture: Texture,
    /// After all commands recorded so far.
    layout: vk::ImageLayout,
    /// The last submission that changed the layout.
    changed_in: u64,
}

impl Entry {
    fn change_layout(
        &mut self,
        layout: vk::ImageLayout,
        submission: u64,
    ) -> vk::ImageMemoryBarrier2<'static> {
        let barrier = layout_change(self.texture.image.raw, self.texture.whole(), self.layout, layout);
        (self.layout, self.changed_in) = (layout, submission);
        barrier
    }
}

#[derive(Default)]
pub(crate) struct TextureTable {
    entries: Slab<Entry>,
    /// The textures that shaders could sample, but not in their present layout.
    unready: HashSet<TextureId>,
    /// Layout changes for the next barrier.
    changes: Vec<vk::ImageMemoryBarrier2<'static>>,
    /// Removed, but named by a layout change that the core knows nothing of and that has not finished.
    retired: InFlight<Texture>,
}

impl TextureTable {
    pub fn insert(&mut self, texture: Texture) -> TextureId {
        let sampled = texture.view.is_some();
        let entry = Entry { texture, layout: vk::ImageLayout::UNDEFINED, changed_in: 0 };
        let id = TextureId(self.entries.insert(entry) as u32);
        if sampled {
            self.unready.insert(id);
        }
        id
    }

    pub fn remove(&mut self, queue: &Queue, id: TextureId) {
        self.unready.remove(&id);
        let entry = self.entries.remove(id.0 as usize);
        if entry.changed_in > queue.finished() {
            self.retired.push(queue.current(), entry.texture);
        }
    }

    /// Frees the removed textures that only the first `finished` submissions named.
    pub fn recycle(&mut self, finished: u64) {
        while self.retired.pop_finished(finished).is_some() {}
    }

    /// Records one barrier after all earlier work, which leaves each of `uses` in its layout.
    pub fn prepare(&mut self, queue: &Queue, uses: impl Iterator<Item = (TextureId, vk::ImageLayout)>) {
        for (id, layout) in uses {
            let entry = &mut self.entries[id.0 as usize];
            if entry.layout != layout {
                self.changes.push(entry.change_layout(layout, queue.current()));
                if entry.texture.view.is_some() {
                    self.unready.insert(id);
                }
            }
        }
        queue.barrier(&self.changes);
        self.changes.clear();
    }

    /// Like [`Self::prepare`], and leaves every other texture ready to sample.
    pub fn prepare_pass(
        &mut self,
        queue: &Queue,
        uses: impl Iterator<Item = (TextureId, vk::ImageLayout)> + Clone,
    ) {
        self.unready.retain(|id| {
            let attached = uses.clone().any(|(used, _)| used == *id);
            if !attached {
                self.changes.push(self.entries[id.0 as usize].change_layout(SAMPLED_LAYOUT, queue.current()));
            }
            attached
        });
        self.prepare(queue, uses);
    }
}

impl Index<TextureId> for TextureTable {
    type Output = Texture;
    #[inline]
    fn index(&self, id: TextureId) -> &Texture {
        &self.entries[id.0 as usize].texture
    }
}
