//! Meshes, textures, descriptor sets and the images to draw into.

use super::gpu::{COLOR, DEPTH, Gpu, Image, square};
use crate::cell::Variant;
use crate::peers::batch::Instance;
use crate::scene::*;
use anyhow::Result;
use ash::vk::{
    self, DescriptorType, ImageLayout as Layout, ImageUsageFlags as Usage, ShaderStageFlags as Stage,
};
use bytemuck::cast_slice;

pub const COLOR_LAYOUT: Layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
pub const DEPTH_LAYOUT: Layout = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

pub struct Resources {
    pub layout: vk::PipelineLayout,
    /// Set 0: the projection.
    pub frame_set: vk::DescriptorSet,
    /// Set 1: one for each texture, or one for all.
    pub texture_sets: Vec<vk::DescriptorSet>,
    /// Vertices and indices.
    pub meshes: Vec<[vk::Buffer; 2]>,
    pub color: Image,
    pub depth: Image,
}

impl Resources {
    pub fn new(gpu: &Gpu, assets: &Assets, variant: Variant) -> Result<Self> {
        let per_set = variant.textures_per_binding();
        let frames = Sets::new(gpu, DescriptorType::UNIFORM_BUFFER, 1, Stage::VERTEX)?;
        let textures = Sets::new(gpu, DescriptorType::COMBINED_IMAGE_SAMPLER, per_set, Stage::FRAGMENT)?;
        let set_layouts = [frames.layout, textures.layout];
        let push =
            [vk::PushConstantRange::default().stage_flags(Stage::VERTEX).size(size_of::<Instance>() as u32)];
        let layout =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&push);

        gpu.begin()?;
        let buffer = gpu.filled(cast_slice(&projection(1.0, true)))?;
        let frame = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let mesh =
            |vertices| Ok([gpu.filled(cast_slice(vertices))?, gpu.filled(cast_slice(&assets.indices))?]);
        let resources = Self {
            // SAFETY: the set layouts are this device's, and every device allows 128 bytes of constants.
            layout: unsafe { gpu.device.create_pipeline_layout(&layout, None) }?,
            frame_set: frames.add(gpu, vk::WriteDescriptorSet::default().buffer_info(&frame))?,
            texture_sets: upload_textures(gpu, assets)?
                .chunks(per_set)
                .map(|images| textures.add(gpu, vk::WriteDescriptorSet::default().image_info(images)))
                .collect::<Result<_>>()?,
            meshes: assets.vertex_buffers(variant.is_batched()).map(mesh).collect::<Result<_>>()?,
            color: gpu.image(SIZE, COLOR, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, COLOR_LAYOUT)?,
            depth: gpu.image(SIZE, DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT, DEPTH_LAYOUT)?,
        };
        gpu.submit()?;
        gpu.wait()?;
        Ok(resources)
    }
}

fn upload_textures(gpu: &Gpu, assets: &Assets) -> Result<Vec<vk::DescriptorImageInfo>> {
    let (copied, sampled) = (Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
    let sampler = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
    // SAFETY: the sampler needs no optional feature.
    let sampler = unsafe { gpu.device.create_sampler(&sampler, None) }?;
    let upload = |texels| {
        let texels = gpu.filled(texels)?;
        let image = gpu.image(TEXTURE_SIZE, COLOR, Usage::SAMPLED | Usage::TRANSFER_DST, copied)?;
        // SAFETY: the buffer holds one whole image, and the barrier in `image` follows its filling.
        unsafe {
            gpu.device.cmd_copy_buffer_to_image(
                gpu.commands,
                texels,
                image.handle,
                copied,
                &[square(TEXTURE_SIZE)],
            )
        };
        gpu.barrier(Some((image, copied, sampled)));
        Ok(vk::DescriptorImageInfo { sampler, image_view: image.view, image_layout: sampled })
    };
    assets.textures().map(upload).collect()
}

/// A source of descriptor sets that have one binding, with room for [`TEXTURES`] descriptors in all.
struct Sets {
    kind: DescriptorType,
    layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
}

impl Sets {
    fn new(gpu: &Gpu, kind: DescriptorType, per_set: usize, stage: Stage) -> Result<Self> {
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(per_set as u32)
            .stage_flags(stage)];
        let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: TEXTURES as u32 }];
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(TEXTURES as u32).pool_sizes(&sizes);
        // SAFETY: both descriptions are complete, and name no other object.
        unsafe {
            let layout = gpu.device.create_descriptor_set_layout(&layout, None)?;
            Ok(Self { kind, layout, pool: gpu.device.create_descriptor_pool(&pool, None)? })
        }
    }

    fn add(&self, gpu: &Gpu, contents: vk::WriteDescriptorSet) -> Result<vk::DescriptorSet> {
        let layouts = [self.layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&layouts);
        // SAFETY: the set is new, and `contents` has as many descriptors of its kind as the layout.
        unsafe {
            let set = gpu.device.allocate_descriptor_sets(&info)?[0];
            gpu.device.update_descriptor_sets(&[contents.dst_set(set).descriptor_type(self.kind)], &[]);
            Ok(set)
        }
    }
}
