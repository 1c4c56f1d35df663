//! wgpu, with every optional check off.

mod pipelines;
mod resources;

use super::batch::{Batch, Batcher, Command, Instance};
use super::{Peer, changed};
use crate::cell::{Api, Variant};
use crate::picture::Picture;
use crate::scene::{BOX_INDICES, Frame, SIZE, Scene};
use anyhow::{Context, Result};
use bytemuck::cast_slice;
use pipelines::Pipelines;
use resources::Resources;
use wgpu::*;

pub struct Wgpu {
    name: String,
    device: Device,
    queue: Queue,
    resources: Resources,
    pipelines: Pipelines,
    batcher: Batcher,
    batched: bool,
    indirect: bool,
    /// An object is a uniform at a dynamic offset, not an element of a storage buffer.
    offsets: bool,
}

impl Wgpu {
    pub fn new(scene: &Scene, variant: Variant, api: Api) -> Result<Self> {
        let noop = NoopBackendOptions { enable: api == Api::Null, ..Default::default() };
        let instance = wgpu::Instance::new(InstanceDescriptor {
            backends: match api {
                Api::Vulkan => Backends::VULKAN,
                Api::Gl => Backends::GL,
                Api::Null => Backends::NOOP,
            },
            flags: InstanceFlags::empty(),
            backend_options: BackendOptions { noop, ..Default::default() },
            ..InstanceDescriptor::new_without_display_handle()
        });
        let fastest = RequestAdapterOptions {
            power_preference: PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&fastest))?;
        let indirect = variant.has("indirect");
        let (device, queue) = pollster::block_on(adapter.request_device(&DeviceDescriptor {
            required_features: if indirect { Features::INDIRECT_FIRST_INSTANCE } else { Features::empty() },
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let resources = Resources::new(&device, &queue, scene, variant);
        Ok(Self {
            name: format!("{}, {}", adapter.get_info().name, adapter.get_info().driver_info),
            pipelines: Pipelines::new(&device, &resources.layout, &scene.states, variant),
            device,
            queue,
            resources,
            batcher: Batcher::new(scene, variant),
            batched: variant.is_batched(),
            indirect,
            offsets: variant.has("offsets"),
        })
    }

    /// Packs straight into wgpu's staging memory.
    fn upload(&mut self, scene: &Scene) -> Option<()> {
        let stage =
            |buffer, bytes: usize| self.queue.write_buffer_with(buffer, 0, BufferSize::new(bytes as u64)?);
        let stride = self.resources.stride;
        let mut view = stage(&self.resources.instances, self.batcher.order.len() * stride)?;
        let mut bytes = view.slice(..);
        self.batcher.pack(scene, |position, instance| {
            let start = position * stride;
            bytes.slice(start..start + size_of::<Instance>()).copy_from_slice(cast_slice(&instance));
        });
        if self.indirect {
            let mut view =
                stage(&self.resources.commands, self.batcher.batches.len() * size_of::<Command>())?;
            let commands = self.batcher.batches.iter().map(|batch| bytemuck::cast(batch.command()));
            view.slice(..).into_chunks::<{ size_of::<Command>() }>().0.write_iter(commands);
        }
        Some(())
    }

    fn draw(&self, pass: &mut RenderPass) {
        let resources = &self.resources;
        pass.set_bind_group(0, &resources.frame_group, &[]);
        if !self.offsets {
            pass.set_bind_group(2, &resources.object_group, &[]);
        }
        let (mut state, mut texture, mut mesh) = (None, None, None);
        let mut bind = |pass: &mut RenderPass, batch: &Batch| {
            if changed(&mut state, Some(batch.state)) {
                pass.set_pipeline(self.pipelines.get(batch.state));
            }
            if changed(&mut texture, Some(batch.texture)) {
                pass.set_bind_group(1, &resources.texture_groups[batch.texture as usize], &[]);
            }
            let buffers = if self.batched { 0 } else { batch.mesh as usize };
            if changed(&mut mesh, Some(buffers)) {
                let [vertices, indices] = &resources.meshes[buffers];
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
            }
        };
        if self.indirect {
            for (offset, run) in self.batcher.multi_draws() {
                bind(pass, &run[0]);
                pass.multi_draw_indexed_indirect(&resources.commands, offset as u64, run.len() as u32);
            }
            return;
        }
        for batch in &self.batcher.batches {
            bind(pass, batch);
            let instances = batch.first..batch.first + batch.count;
            if self.batched {
                pass.draw_indexed(0..BOX_INDICES, batch.base_vertex(), instances);
            } else if self.offsets {
                for index in instances {
                    pass.set_bind_group(2, &resources.object_group, &[index * resources.stride as u32]);
                    pass.draw_indexed(0..BOX_INDICES, 0, 0..1);
                }
            } else {
                instances.for_each(|index| pass.draw_indexed(0..BOX_INDICES, 0, index..index + 1));
            }
        }
    }
}

impl Peer for Wgpu {
    fn submit(&mut self, scene: &Scene, frame: &Frame) -> Result<()> {
        self.batcher.arrange(scene, frame.objects.clone());
        self.upload(scene).context("wgpu gave no staging memory")?;
        let color = RenderPassColorAttachment {
            view: &self.resources.color,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load: LoadOp::Clear(Color::TRANSPARENT), store: StoreOp::Store },
        };
        let depth = RenderPassDepthStencilAttachment {
            view: &self.resources.depth,
            depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Store }),
            stencil_ops: None,
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw(&mut encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.device.poll(PollType::wait_indefinitely())?;
        Ok(())
    }

    fn read(&mut self) -> Result<Picture> {
        let buffer = resources::buffer(&self.device, BufferUsages::MAP_READ, Picture::BYTES);
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(SIZE * 4), rows_per_image: None };
        let (texture, destination) =
            (self.resources.color.texture(), TexelCopyBufferInfo { buffer: &buffer, layout });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        // If mapping fails, so does taking the range.
        buffer.map_async(MapMode::Read, .., drop);
        self.wait()?;
        Ok(Picture(buffer.get_mapped_range(..)?.to_vec()))
    }

    fn device(&self) -> String {
        self.name.clone()
    }
}
