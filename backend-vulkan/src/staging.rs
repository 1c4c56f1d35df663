//! Host memory that carries uploads to the device.

use crate::buffer::Buffer;
use crate::in_flight::InFlight;
use crate::queue::Queue;
use ash::vk;
use drawstate_core::driver::DriverResult;
use std::collections::VecDeque;

/// Small uploads share a chunk of this size, and a large one gets a multiple of it.
const CHUNK_BYTES: usize = 1 << 20;
/// How much is kept for later frames. The rest goes back to the system.
const MAX_SPARE_BYTES: usize = 64 << 20;
/// A copy to an image starts at a multiple of its texel size, and this is the largest.
const ALIGNMENT: usize = 16;

/// Where an upload's bytes wait.
#[derive(Clone, Copy)]
pub(crate) struct Staged {
    pub buffer: vk::Buffer,
    pub offset: u64,
}

#[derive(Default)]
pub(crate) struct Staging {
    chunks: InFlight<Buffer>,
    /// Bytes taken from the newest chunk.
    used: usize,
    /// Longest unused first.
    spare: VecDeque<Buffer>,
}

impl Staging {
    /// Keeps a copy of `bytes` until the current submission has finished.
    pub fn stage(&mut self, queue: &Queue, bytes: &[u8]) -> DriverResult<Staged> {
        let offset = self.used.next_multiple_of(ALIGNMENT);
        let open = self.chunks.newest_of(queue.current()).filter(|chunk| offset + bytes.len() <= chunk.size);
        let staged = match open {
            Some(chunk) => fill(chunk, offset, bytes)?,
            None => {
                let mut chunk = self.take_chunk(queue, bytes.len().next_multiple_of(CHUNK_BYTES))?;
                let staged = fill(&mut chunk, 0, bytes)?;
                self.chunks.push(queue.current(), chunk);
                staged
            }
        };
        self.used = staged.offset as usize + bytes.len();
        Ok(staged)
    }

    fn take_chunk(&mut self, queue: &Queue, size: usize) -> DriverResult<Buffer> {
        let spare = self.spare.iter().rposition(|chunk| (size..=2 * size).contains(&chunk.size));
        spare
            .and_then(|at| self.spare.remove(at))
            .map_or_else(|| Buffer::for_transfers(&queue.context, size), Ok)
    }

    /// Takes back the chunks of the first `finished` submissions.
    pub fn recycle(&mut self, finished: u64) {
        while let Some(chunk) = self.chunks.pop_finished(finished) {
            if chunk.size <= MAX_SPARE_BYTES {
                self.spare.push_back(chunk);
            }
        }
        let mut bytes: usize = self.spare.iter().map(|chunk| chunk.size).sum();
        while let Some(chunk) = self.spare.pop_front_if(|_| bytes > MAX_SPARE_BYTES) {
            bytes -= chunk.size;
        }
    }
}

fn fill(chunk: &mut Buffer, offset: usize, bytes: &[u8]) -> DriverResult<Staged> {
    chunk.mapped(offset, bytes.len())?.copy_from_slice(bytes);
    Ok(Staged { buffer: chunk.raw(), offset: offset as u64 })
}
