//! Hand-written Vulkan 1.3, through ash.

mod gpu;
mod pipelines;
mod resources;

use super::batch::{self, Batcher, Command, Instance};
use super::{Peer, changed};
use crate::cell::Variant;
use crate::picture::Picture;
use crate::scene::*;
use anyhow::Result;
use ash::vk::{self, MemoryPropertyFlags as Memory};
use bytemuck::cast_slice;
use gpu::{Gpu, Image, Mapped};
use pipelines::Pipelines;
use resources::{COLOR_LAYOUT, DEPTH_LAYOUT, Resources};

const AREA: vk::Rect2D =
    vk::Rect2D { offset: vk::Offset2D { x: 0, y: 0 }, extent: vk::Extent2D { width: SIZE, height: SIZE } };

pub struct Vulkan {
    recorder: Recorder,
    batcher: Batcher,
    batched: bool,
    instances: Mapped<Instance>,
    /// A device-local copy of `instances`, if the variant stages them.
    staged: Option<vk::Buffer>,
    /// If the variant draws indirectly.
    commands: Option<Mapped<Command>>,
    readback: Mapped<u8>,
}

/// The command buffer, with what it has bound.
struct Recorder {
    gpu: Gpu,
    resources: Resources,
    pipelines: Pipelines,
    state: Option<u8>,
    texture: Option<u8>,
    mesh: Option<u8>,
}

impl Recorder {
    fn begin_rendering(&mut self) {
        (self.state, self.texture, self.mesh) = (None, None, None);
        self.pipelines.forget();
        self.gpu.barrier(None);
        let cleared = |image: Image, layout, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view)
                .image_layout(layout)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .clear_value(value)
        };
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let colors = [cleared(self.resources.color, COLOR_LAYOUT, vk::ClearValue::default())];
        let depth = cleared(self.resources.depth, DEPTH_LAYOUT, far);
        let info = vk::RenderingInfo::default()
            .render_area(AREA)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: the command buffer is recording, and the images are in these layouts between frames.
        unsafe { self.gpu.device.cmd_begin_rendering(self.gpu.commands, &info) };
        self.bind_set(0, self.resources.frame_set);
    }

    #[inline]
    fn bind_set(&self, index: u32, set: vk::DescriptorSet) {
        let (point, layout) = (vk::PipelineBindPoint::GRAPHICS, self.resources.layout);
        // SAFETY: the command buffer is recording, and the set was made for this place in the layout.
        unsafe {
            self.gpu.device.cmd_bind_descriptor_sets(self.gpu.commands, point, layout, index, &[set], &[])
        }
    }

    #[inline]
    fn bind(&mut self, scene: &Scene, state: u8, texture: u8, mesh: u8) -> Result<()> {
        if changed(&mut self.state, Some(state)) {
            self.pipelines.set(&self.gpu, &scene.states, state as usize)?;
        }
        if changed(&mut self.texture, Some(texture)) {
            self.bind_set(1, self.resources.texture_sets[texture as usize]);
        }
        if changed(&mut self.mesh, Some(mesh)) {
            let [vertices, indices] = self.resources.meshes[mesh as usize];
            // SAFETY: the command buffer is recording, and the buffers were made for these uses.
            unsafe {
                self.gpu.device.cmd_bind_vertex_buffers(self.gpu.commands, 0, &[vertices], &[0]);
                self.gpu.device.cmd_bind_index_buffer(self.gpu.commands, indices, 0, vk::IndexType::UINT16);
            }
        }
        Ok(())
    }
}

impl Vulkan {
    pub fn new(scene: &Scene, variant: Variant) -> Result<Self> {
        let gpu = Gpu::new(variant)?;
        let resources = Resources::new(&gpu, &scene.assets, variant)?;
        let pipelines = Pipelines::new(&gpu, resources.layout, &scene.states, variant)?;
        let memory = match (variant.has("bar"), variant.has("cached")) {
            (true, _) => Memory::DEVICE_LOCAL,
            (false, true) => Memory::HOST_CACHED,
            (false, false) => Memory::empty(),
        };
        let count = scene.objects.len();
        let staged =
            variant.has("staged").then(|| gpu.buffer(count * size_of::<Instance>(), Memory::DEVICE_LOCAL));
        Ok(Self {
            batcher: Batcher::new(scene, variant),
            batched: variant.is_batched(),
            instances: gpu.mapped(count, memory)?,
            staged: staged.transpose()?.map(|(buffer, _)| buffer),
            commands: variant.has("indirect").then(|| gpu.mapped(count, memory)).transpose()?,
            readback: gpu.mapped(Picture::BYTES, Memory::HOST_CACHED)?,
            recorder: Recorder { gpu, resources, pipelines, state: None, texture: None, mesh: None },
        })
    }

    fn draw_each(&mut self, scene: &Scene) -> Result<()> {
        self.recorder.begin_rendering();
        let mut material = None;
        for &index in &self.batcher.order {
            let object = scene.objects[index as usize];
            self.recorder.bind(scene, object.state, object.texture, object.mesh)?;
            let (Gpu { device, commands, .. }, layout) = (&self.recorder.gpu, self.recorder.resources.layout);
            // SAFETY: the layout has room for an instance's rows.
            let push = |rows: &[[f32; 4]]| unsafe {
                device.cmd_push_constants(
                    *commands,
                    layout,
                    vk::ShaderStageFlags::VERTEX,
                    0,
                    cast_slice(rows),
                );
            };
            if changed(&mut material, Some(object.material)) {
                push(&batch::instance(scene, index as usize));
            } else {
                push(&scene.rows[index as usize][..3]);
            }
            // SAFETY: all that the pipeline reads is bound, and the mesh has that many indices.
            unsafe { device.cmd_draw_indexed(*commands, BOX_INDICES, 1, 0, 0, 0) };
        }
        Ok(())
    }

    fn draw_batches(&mut self, scene: &Scene) -> Result<()> {
        let (recorder, instances) = (&mut self.recorder, &mut *self.instances.items);
        let commands = recorder.gpu.commands;
        self.batcher.pack(scene, |position, instance| instances[position] = instance);
        if let Some(staged) = self.staged {
            let all =
                [vk::BufferCopy::default().size((self.batcher.order.len() * size_of::<Instance>()) as u64)];
            // SAFETY: both buffers have room for every object, and rendering has not begun.
            unsafe { recorder.gpu.device.cmd_copy_buffer(commands, self.instances.handle, staged, &all) };
        }
        recorder.begin_rendering();
        let instances = [self.staged.unwrap_or(self.instances.handle)];
        // SAFETY: the command buffer is recording, and the buffer was made for this use.
        unsafe { recorder.gpu.device.cmd_bind_vertex_buffers(commands, 1, &instances, &[0]) };
        let Some(indirect) = &mut self.commands else {
            for batch in &self.batcher.batches {
                recorder.bind(scene, batch.state, batch.texture, 0)?;
                let (device, base_vertex) = (&recorder.gpu.device, batch.base_vertex());
                // SAFETY: all that the pipeline reads is bound, and the batch lies within those buffers.
                unsafe {
                    device.cmd_draw_indexed(commands, BOX_INDICES, batch.count, 0, base_vertex, batch.first)
                };
            }
            return Ok(());
        };
        indirect
            .items
            .iter_mut()
            .zip(&self.batcher.batches)
            .for_each(|(item, batch)| *item = batch.command());
        for (offset, run) in self.batcher.multi_draws() {
            recorder.bind(scene, run[0].state, run[0].texture, 0)?;
            let (device, count, stride) =
                (&recorder.gpu.device, run.len() as u32, size_of::<Command>() as u32);
            // SAFETY: as for the direct draws, whose arguments were just written at this offset.
            unsafe {
                device.cmd_draw_indexed_indirect(commands, indirect.handle, offset as u64, count, stride)
            };
        }
        Ok(())
    }
}

impl Peer for Vulkan {
    fn submit(&mut self, scene: &Scene, frame: &Frame) -> Result<()> {
        self.recorder.gpu.begin()?;
        self.batcher.arrange(scene, frame.objects.clone());
        if self.batched { self.draw_batches(scene) } else { self.draw_each(scene) }?;
        let gpu = &self.recorder.gpu;
        // SAFETY: both ways of drawing begin rendering.
        unsafe { gpu.device.cmd_end_rendering(gpu.commands) };
        gpu.submit()
    }

    fn wait(&mut self) -> Result<()> {
        self.recorder.gpu.wait()
    }

    fn read(&mut self) -> Result<Picture> {
        let (gpu, image) = (&self.recorder.gpu, self.recorder.resources.color);
        let (copied, all) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, [gpu::square(SIZE)]);
        gpu.begin()?;
        gpu.barrier(Some((image, COLOR_LAYOUT, copied)));
        // SAFETY: the image is in that layout now, and the buffer has room for it.
        unsafe {
            gpu.device.cmd_copy_image_to_buffer(
                gpu.commands,
                image.handle,
                copied,
                self.readback.handle,
                &all,
            )
        };
        gpu.barrier(Some((image, copied, COLOR_LAYOUT)));
        gpu.submit()?;
        gpu.wait()?;
        Ok(Picture(self.readback.items.to_vec()))
    }

    fn device(&self) -> String {
        self.recorder.gpu.name.clone()
    }
}
