//! The device, its one command buffer, and its memory.

use crate::cell::Variant;
use anyhow::{Context, Result};
use ash::ext::extended_dynamic_state3;
use ash::vk::{self, MemoryPropertyFlags as Memory};
use bytemuck::Pod;

pub const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const HOST: Memory = Memory::from_raw(Memory::HOST_VISIBLE.as_raw() | Memory::HOST_COHERENT.as_raw());

/// A buffer that the host writes or reads, only ever while the GPU is idle.
pub struct Mapped<T: 'static> {
    pub handle: vk::Buffer,
    pub items: &'static mut [T],
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    range: vk::ImageSubresourceRange,
}

/// Nothing made from it is ever destroyed, so every handle stays valid.
pub struct Gpu {
    _library: ash::Entry,
    pub name: String,
    pub device: ash::Device,
    pub dynamic_state3: extended_dynamic_state3::Device,
    pub commands: vk::CommandBuffer,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue: vk::Queue,
    pool: vk::CommandPool,
    fence: vk::Fence,
}

/// All of a square colour image.
pub fn square(size: u32) -> vk::BufferImageCopy {
    let layers =
        vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    let extent = vk::Extent3D { width: size, height: size, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent)
}

impl Gpu {
    /// Prefers a real GPU to a software one.
    pub fn new(variant: Variant) -> Result<Self> {
        // SAFETY: the system's loader is trusted, and each call takes handles that the ones before made.
        unsafe {
            let library = ash::Entry::load().context("no Vulkan loader")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = library
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)
                .context("no Vulkan driver")?;
            let (physical, properties) = (instance.enumerate_physical_devices()?.into_iter())
                .map(|physical| (physical, instance.get_physical_device_properties(physical)))
                .filter(|(_, properties)| properties.api_version >= vk::API_VERSION_1_3)
                .min_by_key(|(_, properties)| match properties.device_type {
                    vk::PhysicalDeviceType::DISCRETE_GPU => 0,
                    vk::PhysicalDeviceType::CPU => 2,
                    _ => 1,
                })
                .context("no Vulkan 1.3 device")?;
            let family = (instance.get_physical_device_queue_family_properties(physical).iter())
                .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))
                .context("no graphics queue")? as u32;
            let device = create_device(&instance, physical, family, variant)?;
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&pool, None)?;
            let commands =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(Self {
                name: properties.device_name_as_c_str()?.to_string_lossy().into(),
                dynamic_state3: extended_dynamic_state3::Device::new(&instance, &device),
                commands: device.allocate_command_buffers(&commands)?[0],
                memory: instance.get_physical_device_memory_properties(physical),
                queue: device.get_device_queue(family, 0),
                fence: device.create_fence(&Default::default(), None)?,
                pool,
                device,
                _library: library,
            })
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: Memory) -> Result<vk::DeviceMemory> {
        let (index, _) = (0..)
            .zip(self.memory.memory_types_as_slice())
            .find(|(index, kind)| {
                needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
            })
            .with_context(|| format!("no memory that is {flags:?}"))?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the device has this memory type.
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    pub fn buffer(&self, bytes: usize, flags: Memory) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        use vk::BufferUsageFlags as Usage;
        let drawn =
            Usage::UNIFORM_BUFFER | Usage::INDEX_BUFFER | Usage::VERTEX_BUFFER | Usage::INDIRECT_BUFFER;
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | drawn;
        // SAFETY: the memory is allocated to the buffer's own requirements.
        unsafe {
            let buffer = self
                .device
                .create_buffer(&vk::BufferCreateInfo::default().size(bytes as u64).usage(usage), None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(buffer), flags)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, memory))
        }
    }

    /// In coherent memory that also has `flags`.
    pub fn mapped<T: Pod>(&self, count: usize, flags: Memory) -> Result<Mapped<T>> {
        let (handle, memory) = self.buffer(count * size_of::<T>(), HOST | flags)?;
        // SAFETY: the memory is host-visible, holds `count` items, is aligned to 64 bytes or more, and is
        // mapped once and for good. Any bytes are a valid `T`.
        unsafe {
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            Ok(Mapped { handle, items: std::slice::from_raw_parts_mut(start.cast(), count) })
        }
    }

    /// Records an upload into a new device-local buffer.
    pub fn filled(&self, data: &[u8]) -> Result<vk::Buffer> {
        assert!(data.len() <= 1 << 16 && data.len().is_multiple_of(4), "too large for an inline update");
        let (buffer, _) = self.buffer(data.len(), Memory::DEVICE_LOCAL)?;
        // SAFETY: the size is one that the command allows, and the buffer's own.
        unsafe { self.device.cmd_update_buffer(self.commands, buffer, 0, data) };
        Ok(buffer)
    }

    /// Makes a square image, and records its change to `layout`.
    pub fn image(
        &self,
        size: u32,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        layout: vk::ImageLayout,
    ) -> Result<Image> {
        let aspect = if format == DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(square(size).image_extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        // SAFETY: the memory is allocated to the image's own requirements, and bound before the view is made.
        let image = unsafe {
            let handle = self.device.create_image(&info, None)?;
            let memory =
                self.allocate(self.device.get_image_memory_requirements(handle), Memory::DEVICE_LOCAL)?;
            self.device.bind_image_memory(handle, memory, 0)?;
            let view = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            Image { handle, view: self.device.create_image_view(&view, None)?, range }
        };
        self.barrier(Some((image, vk::ImageLayout::UNDEFINED, layout)));
        Ok(image)
    }

    /// Records a full barrier, with at most one change from an old layout to a new one.
    pub fn barrier(&self, change: Option<(Image, vk::ImageLayout, vk::ImageLayout)>) {
        let (all, write) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_WRITE);
        let any = vk::AccessFlags::MEMORY_READ | write;
        let memory = [vk::MemoryBarrier::default().src_access_mask(write).dst_access_mask(any)];
        let image = change.map(|(image, old, new)| {
            vk::ImageMemoryBarrier::default()
                .image(image.handle)
                .subresource_range(image.range)
                .old_layout(old)
                .new_layout(new)
                .src_access_mask(write)
                .dst_access_mask(any)
        });
        let flags = vk::DependencyFlags::empty();
        // SAFETY: it is called between `begin` and `submit`, outside rendering.
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, all, all, flags, &memory, &[], image.as_slice())
        }
    }

    pub fn begin(&self) -> Result<()> {
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: `wait` follows each `submit`, so the command buffer is not in use.
        unsafe {
            self.device.reset_command_pool(self.pool, Default::default())?;
            Ok(self.device.begin_command_buffer(self.commands, &once)?)
        }
    }

    pub fn submit(&self) -> Result<()> {
        let commands = [self.commands];
        // SAFETY: it follows `begin`, and no earlier submission still uses the fence.
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.reset_fences(&[self.fence])?;
            Ok(self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                self.fence,
            )?)
        }
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the fence is this device's.
        Ok(unsafe { self.device.wait_for_fences(&[self.fence], true, u64::MAX) }?)
    }
}

/// # Safety
/// `physical` belongs to `instance`, and has the queue family.
unsafe fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    family: u32,
    variant: Variant,
) -> Result<ash::Device> {
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let indirect = variant.has("indirect");
    let core = vk::PhysicalDeviceFeatures::default()
        .multi_draw_indirect(indirect)
        .draw_indirect_first_instance(indirect);
    let mut version12 = vk::PhysicalDeviceVulkan12Features::default()
        .shader_sampled_image_array_non_uniform_indexing(variant.has("anytex"));
    let mut version13 = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
    let mut dynamic_blend = vk::PhysicalDeviceExtendedDynamicState3FeaturesEXT::default()
        .extended_dynamic_state3_color_blend_enable(true)
        .extended_dynamic_state3_color_blend_equation(true);
    let extensions = [extended_dynamic_state3::NAME.as_ptr()];
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_features(&core)
        .push_next(&mut version12)
        .push_next(&mut version13);
    if variant.has("eds3") {
        info = info.enabled_extension_names(&extensions).push_next(&mut dynamic_blend);
    }
    // SAFETY: by this function's contract; a missing feature or extension is reported as an error.
    unsafe { instance.create_device(physical, &info, None) }.context("the device cannot run this variant")
}
