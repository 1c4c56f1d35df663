//! A small Vulkan program with a device and an image of its own.

use drawstate::embed::VulkanDevice;
use drawstate::embed::ash::{self, prelude::VkResult, vk};
use std::error::Error;

/// The image's width and height.
pub const SIZE: [u32; 2] = [192, 128];
const PIXELS: usize = (SIZE[0] * SIZE[1]) as usize;
const EXTENT: vk::Extent3D = vk::Extent3D { width: SIZE[0], height: SIZE[1], depth: 1 };
const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;

pub struct Host {
    /// What a guest is told.
    pub shared: VulkanDevice,
    pub image: vk::Image,
    pub format: vk::Format,
    buffer: vk::Buffer,
    memories: [vk::DeviceMemory; 2],
    pool: vk::CommandPool,
    device: ash::Device,
    instance: ash::Instance,
    _entry: ash::Entry,
}

impl Host {
    /// `format` has four bytes a pixel. With `validation`, that layer prints each fault.
    pub fn new(format: vk::Format, validation: bool) -> Result<Self, Box<dyn Error>> {
        // SAFETY: each call is given only live objects, and structures that outlive it.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let layer = validation.then_some(c"VK_LAYER_KHRONOS_validation".as_ptr());
            let info = vk::InstanceCreateInfo::default()
                .application_info(&application)
                .enabled_layer_names(layer.as_slice());
            let instance = entry.create_instance(&info, None)?;
            let physical_device =
                *instance.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical_device);
            let draws =
                |family: &vk::QueueFamilyProperties| family.queue_flags.contains(vk::QueueFlags::GRAPHICS);
            let queue_family = families.iter().position(draws).ok_or("no graphics queue")? as u32;

            // These three features are all that a guest needs.
            let mut vulkan12 = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
            let mut vulkan13 =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut vulkan12)
                .push_next(&mut vulkan13);
            let device = instance.create_device(physical_device, &info, None)?;
            let shared = VulkanDevice {
                get_instance_proc_addr: entry.static_fn().get_instance_proc_addr,
                instance: instance.handle(),
                physical_device,
                device: device.handle(),
                features: Default::default(),
                queue_family,
                queue_index: 0,
            };

            let transfers = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(format)
                .extent(EXTENT)
                .mip_levels(1)
                .array_layers(1)
                .samples(vk::SampleCountFlags::TYPE_1)
                .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | transfers);
            let image = device.create_image(&info, None)?;
            let info = vk::BufferCreateInfo::default()
                .size(4 * PIXELS as u64)
                .usage(vk::BufferUsageFlags::TRANSFER_DST);
            let buffer = device.create_buffer(&info, None)?;

            let kinds = instance.get_physical_device_memory_properties(physical_device).memory_types;
            let allocate = |needs: vk::MemoryRequirements, flags| -> Result<_, Box<dyn Error>> {
                let fits = |kind: &usize| {
                    needs.memory_type_bits >> kind & 1 != 0 && kinds[*kind].property_flags.contains(flags)
                };
                let kind = (0..kinds.len()).find(fits).ok_or("no suitable memory")? as u32;
                let info =
                    vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
                Ok(device.allocate_memory(&info, None)?)
            };
            let readable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memories = [
                allocate(device.get_image_memory_requirements(image), Default::default())?,
                allocate(device.get_buffer_memory_requirements(buffer), readable)?,
            ];
            device.bind_image_memory(image, memories[0], 0)?;
            device.bind_buffer_memory(buffer, memories[1], 0)?;
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(queue_family),
                None,
            )?;
            Ok(Self { shared, image, format, buffer, memories, pool, device, instance, _entry: entry })
        }
    }

    /// Fills the image, and leaves it in `TRANSFER_DST_OPTIMAL`.
    pub fn clear(&self, float32: [f32; 4]) -> VkResult<()> {
        let whole = vk::ImageSubresourceRange::default().aspect_mask(COLOR).level_count(1).layer_count(1);
        let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        let barriers = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::TRANSFER)
            .dst_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .new_layout(layout)
            .image(self.image)
            .subresource_range(whole)];
        // SAFETY: the image is idle, and in that layout after the barrier.
        self.run(|device, commands| unsafe {
            device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().image_memory_barriers(&barriers),
            );
            device.cmd_clear_color_image(
                commands,
                self.image,
                layout,
                &vk::ClearColorValue { float32 },
                &[whole],
            );
        })
    }

    /// The bytes of the image, which is in `TRANSFER_SRC_OPTIMAL`.
    pub fn read(&self) -> VkResult<Vec<[u8; 4]>> {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(COLOR).layer_count(1);
        let copy = vk::BufferImageCopy::default().image_subresource(layers).image_extent(EXTENT);
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::TRANSFER)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        // SAFETY: the buffer holds the whole image, and is read once the queue is idle.
        unsafe {
            self.run(|device, commands| {
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.image,
                    vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                    self.buffer,
                    &[copy],
                );
                device.cmd_pipeline_barrier2(
                    commands,
                    &vk::DependencyInfo::default().memory_barriers(&barriers),
                );
            })?;
            let mapped = self.device.map_memory(self.memories[1], 0, vk::WHOLE_SIZE, Default::default())?;
            let pixels = std::slice::from_raw_parts(mapped.cast(), PIXELS).to_vec();
            self.device.unmap_memory(self.memories[1]);
            Ok(pixels)
        }
    }

    /// Submits what `record` records, and waits for it.
    fn run(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> VkResult<()> {
        let (device, info) = (&self.device, vk::CommandBufferAllocateInfo::default().command_pool(self.pool));
        // SAFETY: nothing else uses the queue or the pool meanwhile.
        unsafe {
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            record(device, commands[0]);
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(self.shared.queue_family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(queue)
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: every guest is gone, and each object goes before the one that made it.
        unsafe {
            _ = self.device.device_wait_idle();
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_image(self.image, None);
            self.device.destroy_buffer(self.buffer, None);
            self.memories.into_iter().for_each(|memory| self.device.free_memory(memory, None));
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
