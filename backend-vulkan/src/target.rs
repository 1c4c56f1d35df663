//! Render targets, and the passes and resolves that write them.

use crate::capabilities::MAX_COLOR_ATTACHMENTS;
use crate::context::Context;
use crate::convert;
use crate::owned::Owned;
use crate::queue::Queue;
use crate::texture::{TRANSFER_LAYOUT, Texture};
use crate::texture_table::TextureTable;
use ash::vk;
use drawstate_core::driver::*;
use drawstate_core::state::Rect;
use smallvec::SmallVec;
use std::sync::Arc;

/// One face of a texture, as an attachment.
struct Surface {
    texture: TextureId,
    view: Owned<vk::ImageView>,
    layout: vk::ImageLayout,
}

impl Surface {
    fn new(context: &Arc<Context>, textures: &TextureTable, attachment: Attachment) -> DriverResult<Self> {
        let texture = &textures[attachment.texture];
        let layout = match texture.description.format.is_depth() {
            true => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            false => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        };
        Ok(Self {
            texture: attachment.texture,
            view: texture.attachment_view(context, attachment.face)?,
            layout,
        })
    }

    fn usage(&self) -> (TextureId, vk::ImageLayout) {
        (self.texture, self.layout)
    }
}

/// What the calls inside a pass need to know of its target.
#[derive(Clone, Copy, Default)]
pub(crate) struct TargetTraits {
    pub colors: usize,
    pub stencil: bool,
    /// A colour format that the device cannot blend into.
    pub unblendable: Option<TexelFormat>,
}

pub(crate) struct Target {
    pub area: Rect,
    pub traits: TargetTraits,
    /// Where the picture ends up: the colours, then depth.
    results: Vec<Surface>,
    /// What is drawn to in their place; none with one sample.
    multisampled: Vec<Surface>,
    /// Results that stand in for a cube face, and are copied to it after a resolve.
    stand_ins: Vec<(TextureId, Attachment)>,
    /// The images that the core knows nothing of.
    own_images: Vec<TextureId>,
}

impl Target {
    pub fn new(
        queue: &Queue,
        textures: &mut TextureTable,
        description: &TargetDescription,
    ) -> DriverResult<Self> {
        let (formats, [width, height]) = (&description.formats, description.size);
        let mut target = Self {
            area: Rect::new(0, 0, width, height),
            traits: TargetTraits {
                colors: description.colors.len(),
                stencil: formats.depth == TexelFormat::DepthStencil,
                unblendable: queue.context.unblendable(&formats.colors),
            },
            results: Vec::new(),
            multisampled: Vec::new(),
            stand_ins: Vec::new(),
            own_images: Vec::new(),
        };
        for &attachment in description.colors.iter().chain([&description.depth]) {
            if let Err(error) = target.attach(&queue.context, textures, attachment, formats.samples) {
                target.destroy(queue, textures);
                return Err(error);
            }
        }
        Ok(target)
    }

    fn attach(
        &mut self,
        context: &Arc<Context>,
        textures: &mut TextureTable,
        attachment: Attachment,
        samples: u32,
    ) -> DriverResult<()> {
        let (format, size) =
            (textures[attachment.texture].description.format, [self.area.width, self.area.height, 1]);
        let description =
            TextureDescription { kind: TextureKind::D2, format, size, levels: 1, attachment: true };
        let mut own_surface = |samples| {
            let texture = textures.insert(Texture::new(context, &description, samples)?);
            self.own_images.push(texture);
            Surface::new(context, textures, Attachment { texture, face: 0 })
        };
        if samples > 1 {
            self.multisampled.push(own_surface(samples)?);
        }
        let result = if samples > 1 && attachment.face > 0 && context.adapter.quirks.resolve_faces_by_copy {
            own_surface(1).inspect(|stand_in| self.stand_ins.push((stand_in.texture, attachment)))
        } else {
            Surface::new(context, textures, attachment)
        };
        self.results.push(result?);
        Ok(())
    }

    /// Frees the target, and then the images that it made.
    pub fn destroy(self, queue: &Queue, textures: &mut TextureTable) {
        drop((self.results, self.multisampled));
        for texture in self.own_images {
            textures.remove(queue, texture);
        }
    }

    pub fn begin_pass(&self, queue: &Queue, textures: &mut TextureTable) {
        let drawn = if self.multisampled.is_empty() { &self.results } else { &self.multisampled };
        textures.prepare_pass(queue, drawn.iter().map(Surface::usage));
        self.begin_rendering(queue, drawn, &[]);
    }

    /// Resolves through a pass with no draws, as no other command can resolve depth.
    pub fn resolve(&self, queue: &Queue, textures: &mut TextureTable) {
        if !self.multisampled.is_empty() {
            textures.prepare(queue, self.multisampled.iter().chain(&self.results).map(Surface::usage));
            self.begin_rendering(queue, &self.multisampled, &self.results);
            end_rendering(queue);
        }
        for &(stand_in, Attachment { texture, face }) in &self.stand_ins {
            textures.prepare(queue, [stand_in, texture].into_iter().map(|id| (id, TRANSFER_LAYOUT)));
            let (from, to) = (textures[stand_in].image.raw, textures[texture].image.raw);
            let ((device, commands), copy) = (queue.recorder(), textures[stand_in].copy_to_face(face));
            // SAFETY: both images are in that layout, and have one format and size.
            unsafe { device.cmd_copy_image(commands, from, TRANSFER_LAYOUT, to, TRANSFER_LAYOUT, &[copy]) };
        }
    }

    fn begin_rendering(&self, queue: &Queue, drawn: &[Surface], resolved: &[Surface]) {
        let attachment = |index: usize, mode: vk::ResolveModeFlags| {
            let info = vk::RenderingAttachmentInfo::default()
                .image_view(drawn[index].view.raw)
                .image_layout(drawn[index].layout)
                .load_op(vk::AttachmentLoadOp::LOAD)
                .store_op(vk::AttachmentStoreOp::STORE);
            resolved.get(index).map_or(info, |into| {
                info.resolve_mode(mode).resolve_image_view(into.view.raw).resolve_image_layout(into.layout)
            })
        };
        let colors: SmallVec<[_; MAX_COLOR_ATTACHMENTS]> =
            (0..self.traits.colors).map(|index| attachment(index, vk::ResolveModeFlags::AVERAGE)).collect();
        let depth = attachment(self.traits.colors, vk::ResolveModeFlags::SAMPLE_ZERO);
        let mut info = vk::RenderingInfo::default()
            .render_area(convert::rect(self.area))
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        if self.traits.stencil {
            info = info.stencil_attachment(&depth);
        }
        let (device, commands) = queue.recorder();
        // SAFETY: no pass is open, and the views have the target's size and are in those layouts.
        unsafe { device.cmd_begin_rendering(commands, &info) };
    }
}

pub(crate) fn end_rendering(queue: &Queue) {
    let (device, commands) = queue.recorder();
    // SAFETY: a pass is open.
    unsafe { device.cmd_end_rendering(commands) };
}

/// Fills `rect` of the open pass's attachments, whatever the masks and the scissor.
pub(crate) fn clear(queue: &Queue, traits: TargetTraits, values: &Clear, rect: Rect) {
    let mut attachments = SmallVec::<[_; MAX_COLOR_ATTACHMENTS + 1]>::new();
    if let Some(color) = values.color {
        attachments.extend((0..traits.colors as u32).map(|color_attachment| vk::ClearAttachment {
            aspect_mask: vk::ImageAspectFlags::COLOR,
            color_attachment,
            clear_value: vk::ClearValue { color: vk::ClearColorValue { float32: color.to_array() } },
        }));
    }
    let (mut aspect_mask, mut depth_stencil) =
        (vk::ImageAspectFlags::empty(), vk::ClearDepthStencilValue::default());
    if let Some(depth) = values.depth {
        aspect_mask |= vk::ImageAspectFlags::DEPTH;
        depth_stencil.depth = depth;
    }
    if let Some(stencil) = values.stencil {
        aspect_mask |= vk::ImageAspectFlags::STENCIL;
        depth_stencil.stencil = stencil.into();
    }
    if !aspect_mask.is_empty() {
        let clear_value = vk::ClearValue { depth_stencil };
        attachments.push(vk::ClearAttachment { aspect_mask, color_attachment: 0, clear_value });
    }
    if !attachments.is_empty() && !rect.is_empty() {
        let rects = [vk::ClearRect { rect: convert::rect(rect), base_array_layer: 0, layer_count: 1 }];
        let (device, commands) = queue.recorder();
        // SAFETY: a pass is open, with these attachments, and the core keeps the rectangle inside it.
        unsafe { device.cmd_clear_attachments(commands, &attachments, &rects) };
    }
}
