//! Buffers, textures and bind groups.

use crate::cell::Variant;
use crate::peers::batch::{Command, Instance};
use crate::scene::*;
use bytemuck::cast_slice;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const INSTANCE_BYTES: Option<BufferSize> = BufferSize::new(size_of::<Instance>() as u64);

pub struct Resources {
    pub layout: PipelineLayout,
    /// Group 0: the projection and the sampler.
    pub frame_group: BindGroup,
    /// Group 1: one for each texture, or one for all.
    pub texture_groups: Vec<BindGroup>,
    /// Group 2: `instances`.
    pub object_group: BindGroup,
    /// Vertices and indices.
    pub meshes: Vec<[Buffer; 2]>,
    pub instances: Buffer,
    /// Bytes from one instance to the next.
    pub stride: usize,
    pub commands: Buffer,
    pub color: TextureView,
    pub depth: TextureView,
}

impl Resources {
    pub fn new(device: &Device, queue: &Queue, scene: &Scene, variant: Variant) -> Self {
        let (assets, offsets, layers) =
            (&scene.assets, variant.has("offsets"), variant.textures_per_binding());
        let layouts = group_layouts(device, variant);
        let group = |index: usize, resources: &[BindingResource]| {
            let entry = |(binding, resource)| BindGroupEntry { binding, resource };
            let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
            device.create_bind_group(&BindGroupDescriptor {
                label: None,
                layout: &layouts[index],
                entries: &entries,
            })
        };
        let filled = |usage, contents: &[u8]| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let mesh = |vertices| {
            [
                filled(BufferUsages::VERTEX, cast_slice(vertices)),
                filled(BufferUsages::INDEX, cast_slice(&assets.indices)),
            ]
        };
        let texture_group = |texels| {
            let descriptor = square(TEXTURE_SIZE, layers as u32, COLOR, TextureUsages::TEXTURE_BINDING);
            let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), texels);
            group(1, &[BindingResource::TextureView(&texture.create_view(&Default::default()))])
        };
        let target = |format, usage| {
            let descriptor = square(SIZE, 1, format, usage | TextureUsages::RENDER_ATTACHMENT);
            device.create_texture(&descriptor).create_view(&Default::default())
        };

        let alignment =
            if offsets { device.limits().min_uniform_buffer_offset_alignment as usize } else { 1 };
        let stride = size_of::<Instance>().max(alignment);
        let usage = if offsets { BufferUsages::UNIFORM } else { BufferUsages::STORAGE };
        let instances = buffer(device, usage, scene.objects.len() * stride);
        let objects =
            BufferBinding { buffer: &instances, offset: 0, size: INSTANCE_BYTES.filter(|_| offsets) };
        let frame = filled(BufferUsages::UNIFORM, cast_slice(&projection(-1.0, true)));
        let sampler = device.create_sampler(&SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..Default::default()
        });
        Self {
            layout: device.create_pipeline_layout(&PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &layouts.each_ref().map(Some),
                immediate_size: 0,
            }),
            frame_group: group(0, &[frame.as_entire_binding(), BindingResource::Sampler(&sampler)]),
            texture_groups: assets.texels.chunks(TEXTURE_BYTES * layers).map(texture_group).collect(),
            object_group: group(2, &[BindingResource::Buffer(objects)]),
            meshes: assets.vertex_buffers(variant.is_batched()).map(mesh).collect(),
            instances,
            stride,
            commands: buffer(device, BufferUsages::INDIRECT, scene.objects.len() * size_of::<Command>()),
            color: target(COLOR, TextureUsages::COPY_SRC),
            depth: target(DEPTH, TextureUsages::empty()),
        }
    }
}

/// A buffer to copy into.
pub fn buffer(device: &Device, usage: BufferUsages, bytes: usize) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&BufferDescriptor {
        label: None,
        size: bytes as u64,
        usage,
        mapped_at_creation: false,
    })
}

fn square(size: u32, layers: u32, format: TextureFormat, usage: TextureUsages) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width: size, height: size, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn group_layouts(device: &Device, variant: Variant) -> [BindGroupLayout; 3] {
    let entry = |binding, visibility, ty| BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let buffer = |ty, has_dynamic_offset| {
        entry(
            0,
            ShaderStages::VERTEX,
            BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: INSTANCE_BYTES },
        )
    };
    let sampler = entry(1, ShaderStages::FRAGMENT, BindingType::Sampler(SamplerBindingType::Filtering));
    let texture = BindingType::Texture {
        sample_type: TextureSampleType::Float { filterable: true },
        view_dimension: if variant.has("anytex") {
            TextureViewDimension::D2Array
        } else {
            TextureViewDimension::D2
        },
        multisampled: false,
    };
    let objects = if variant.has("offsets") {
        buffer(BufferBindingType::Uniform, true)
    } else {
        buffer(BufferBindingType::Storage { read_only: true }, false)
    };
    [
        &[buffer(BufferBindingType::Uniform, false), sampler][..],
        &[entry(0, ShaderStages::FRAGMENT, texture)],
        &[objects],
    ]
    .map(|entries| device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries }))
}
