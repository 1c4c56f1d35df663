//! Buffers in host memory.

use drawstate_core::driver::{BufferKind, DrawCommand, DriverError, DriverResult};

pub(crate) struct Buffer {
    size: usize,
    /// Only a stream keeps its bytes: indirect draws are read from them, and a timed frame should pay
    /// for the copy as it does on a real device.
    stream: Option<Box<[u8]>>,
}

impl Buffer {
    pub fn new(kind: BufferKind, size: u32) -> Self {
        let size = size as usize;
        Self { size, stream: (kind == BufferKind::Stream).then(|| vec![0; size].into()) }
    }

    pub fn write(&mut self, offset: u32, bytes: &[u8]) -> DriverResult<()> {
        let (start, end) = (offset as usize, offset as usize + bytes.len());
        if end > self.size {
            let size = self.size;
            return Err(DriverError::Validation(format!("a write ends at byte {end} of a buffer of {size}")));
        }
        if let Some(stream) = &mut self.stream {
            stream[start..end].copy_from_slice(bytes);
        }
        Ok(())
    }

    /// As many of `count` commands as the buffer holds.
    pub fn commands(&self, offset: u32, count: u32) -> Vec<DrawCommand> {
        let bytes = self.stream.as_deref().and_then(|bytes| bytes.get(offset as usize..)).unwrap_or_default();
        let records = bytes.chunks_exact(size_of::<DrawCommand>());
        records.take(count as usize).map(bytemuck::pod_read_unaligned).collect()
    }
}
