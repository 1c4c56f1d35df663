//! Large buffers that many meshes share, so that unlike meshes join in one multi-draw.

use super::Gpu;
use crate::driver::{BufferId, BufferKind, BufferSlice, DriverResult, Resource};
use range_alloc::RangeAllocator;
use std::ops::Range;

const FIRST_BLOCK_BYTES: u32 = 1 << 20;
/// Each block is twice the one before, this many times.
const DOUBLINGS: usize = 6;

/// Elements in one of a pool's buffers.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub buffer: BufferId,
    pub elements: Range<u32>,
}

/// Buffers whose elements are all of one size.
pub(crate) struct Pool {
    kind: BufferKind,
    element_bytes: u32,
    blocks: Vec<(BufferId, RangeAllocator<u32>)>,
}

impl Pool {
    pub fn new(kind: BufferKind, element_bytes: u32) -> Self {
        Self { kind, element_bytes, blocks: Vec::new() }
    }

    /// Holds `words`, which are one or more whole elements.
    pub fn store(&mut self, gpu: &mut Gpu, words: &[u32]) -> DriverResult<Span> {
        let span = self.allocate(gpu, size_of_val(words) as u32 / self.element_bytes)?;
        match self.write(gpu, span.buffer, span.elements.start, words) {
            Ok(()) => Ok(span),
            Err(error) => {
                self.free(gpu, span);
                Err(error)
            }
        }
    }

    pub fn write(&self, gpu: &mut Gpu, buffer: BufferId, first: u32, words: &[u32]) -> DriverResult<()> {
        gpu.backlog += size_of_val(words);
        gpu.driver.write_buffer(
            BufferSlice { buffer, offset: first * self.element_bytes },
            bytemuck::cast_slice(words),
        )
    }

    fn allocate(&mut self, gpu: &mut Gpu, count: u32) -> DriverResult<Span> {
        loop {
            let mut newest_first = self.blocks.iter_mut().rev();
            let found = newest_first.find_map(|(buffer, free)| {
                Some(Span { buffer: *buffer, elements: free.allocate_range(count).ok()? })
            });
            if let Some(span) = found {
                return Ok(span);
            }
            let capacity =
                count.max((FIRST_BLOCK_BYTES << self.blocks.len().min(DOUBLINGS)) / self.element_bytes);
            let buffer = gpu.driver.create_buffer(self.kind, capacity * self.element_bytes)?;
            self.blocks.push((buffer, RangeAllocator::new(0..capacity)));
        }
    }

    /// No draw that has yet to reach the driver uses the span. Writes come after those that have.
    pub fn free(&mut self, gpu: &mut Gpu, span: Span) {
        let Some(block) = self.blocks.iter().position(|(buffer, _)| *buffer == span.buffer) else { return };
        self.blocks[block].1.free_range(span.elements);
        if self.blocks[block].1.is_empty() {
            gpu.retire(Resource::Buffer(self.blocks.remove(block).0));
        }
    }
}
