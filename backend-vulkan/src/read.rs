//! Copies of attachments for the host.

use crate::buffer::Buffer;
use crate::queue::Queue;
use crate::texture::TRANSFER_LAYOUT;
use crate::texture_table::TextureTable;
use ash::vk;
use drawstate_core::driver::{Attachment, DriverResult, Region, TextureDescription};
use std::iter;

/// A read-back under way.
pub(crate) struct Read {
    buffer: Buffer,
    format: vk::Format,
}

impl Read {
    pub fn start(queue: &Queue, textures: &mut TextureTable, attachment: Attachment) -> DriverResult<Self> {
        let TextureDescription { size: [width, height, _], format, .. } =
            textures[attachment.texture].description;
        let buffer =
            Buffer::for_transfers(&queue.context, width as usize * height as usize * format.bytes())?;
        textures.prepare(queue, iter::once((attachment.texture, TRANSFER_LAYOUT)));

        let texture = &textures[attachment.texture];
        let copy = texture.copy(Region { origin: [0, 0, attachment.face], size: [width, height, 1] }, 0);
        let (device, commands) = queue.recorder();
        // SAFETY: the image is in that layout, and the buffer holds one face of it.
        unsafe {
            device.cmd_copy_image_to_buffer(
                commands,
                texture.image.raw,
                TRANSFER_LAYOUT,
                buffer.raw(),
                &[copy],
            )
        };
        queue.host_barrier();
        Ok(Self { buffer, format: queue.context.format(format) })
    }

    /// The bytes, once the submission has finished.
    pub fn finish(mut self) -> DriverResult<Vec<u8>> {
        let mut bytes = self.buffer.mapped(0, self.buffer.size)?.to_vec();
        if self.format == vk::Format::D24_UNORM_S8_UINT {
            for texel in bytes.as_chunks_mut().0 {
                *texel = depth24_to_float(u32::from_ne_bytes(*texel)).to_ne_bytes();
            }
        }
        Ok(bytes)
    }
}

fn depth24_to_float(word: u32) -> f32 {
    const MAX: u32 = (1 << 24) - 1;
    (word & MAX) as f32 / MAX as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_undefined_top_byte_of_24_bit_depth_is_ignored() {
        assert_eq!([0xab00_0000, 0xabff_ffff].map(depth24_to_float), [0.0, 1.0]);
    }
}
