//! Copies a finished picture to a window's image or a host's.

use crate::context::Context;
use crate::in_flight::InFlight;
use crate::owned::Owned;
use crate::queue::{Queue, layout_change};
use crate::shader::Shader;
use crate::{pipeline, target};
use ash::vk;
use drawstate_core::driver::{DriverError, DriverResult, PresentShader, TexelFormat};
use foldhash::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

const SRGB_FORMATS: [vk::Format; 7] = [
    vk::Format::R8_SRGB,
    vk::Format::R8G8_SRGB,
    vk::Format::R8G8B8_SRGB,
    vk::Format::B8G8R8_SRGB,
    vk::Format::R8G8B8A8_SRGB,
    vk::Format::B8G8R8A8_SRGB,
    vk::Format::A8B8G8R8_SRGB_PACK32,
];

/// The first level and layer of a 2D image that the driver does not own. It has one sample a pixel, and
/// can be a colour attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VulkanImage {
    /// The image.
    pub image: vk::Image,
    /// Its format.
    pub format: vk::Format,
    /// Its width and height.
    pub size: [u32; 2],
    /// The layout that it comes in. `UNDEFINED` lets its content go.
    pub layout_before: vk::ImageLayout,
    /// The layout to leave it in.
    pub layout_after: vk::ImageLayout,
    /// A binary semaphore to wait for before writing to it. Work on the same queue needs none.
    pub wait: Option<vk::Semaphore>,
    /// A binary semaphore to signal once it is written.
    pub signal: Option<vk::Semaphore>,
    /// Whether the picture is laid over what is there, as premultiplied colour. If not, it replaces that,
    /// with an alpha of 1.
    pub blend: bool,
}

impl VulkanImage {
    /// An image whose content is to be replaced, with no semaphores.
    pub fn new(image: vk::Image, format: vk::Format, size: [u32; 2], layout_after: vk::ImageLayout) -> Self {
        let layout_before = vk::ImageLayout::UNDEFINED;
        Self { image, format, size, layout_before, layout_after, wait: None, signal: None, blend: false }
    }
}

const FIRST_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// The objects that the copy needs.
#[derive(Default)]
pub(crate) struct Presenter {
    pipelines: HashMap<(PresentShader, vk::Format), Owned<vk::Pipeline>>,
    views: InFlight<Owned<vk::ImageView>>,
}

impl Presenter {
    /// Records the copy of a `picture` that is bound to unit 0 of `layout`.
    pub fn copy(
        &mut self,
        queue: &mut Queue,
        layout: vk::PipelineLayout,
        picture: TexelFormat,
        to: &VulkanImage,
    ) -> DriverResult<()> {
        // Whatever fails below, the semaphores and the layout end up as promised.
        queue.link(to.wait, to.signal);
        let drawing = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        change_layout(queue, to.image, to.layout_before, drawing);
        let drawn = self.draw(queue, layout, picture, to);
        change_layout(queue, to.image, drawing, to.layout_after);
        drawn
    }

    fn draw(
        &mut self,
        queue: &Queue,
        layout: vk::PipelineLayout,
        picture: TexelFormat,
        to: &VulkanImage,
    ) -> DriverResult<()> {
        let (context, (device, commands)) = (&queue.context, queue.recorder());
        let shader = PresentShader {
            source_decodes: picture == TexelFormat::Rgba8Srgb,
            destination_encodes: SRGB_FORMATS.contains(&to.format),
            bottom_up: false,
            opaque: !to.blend,
        };
        let pipeline = match self.pipelines.entry((shader, to.format)) {
            Entry::Occupied(known) => known.get().raw,
            Entry::Vacant(place) => place.insert(create_pipeline(context, layout, shader, to.format)?).raw,
        };
        let info = vk::ImageViewCreateInfo::default()
            .image(to.image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(to.format)
            .subresource_range(FIRST_IMAGE);
        // SAFETY: the image is alive, and as `to` describes it.
        let view = Owned::new(context, unsafe { device.create_image_view(&info, None) })?;
        let colors = [vk::RenderingAttachmentInfo::default()
            .image_view(view.raw)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(if to.blend { vk::AttachmentLoadOp::LOAD } else { vk::AttachmentLoadOp::DONT_CARE })
            .store_op(vk::AttachmentStoreOp::STORE)];
        self.views.push(queue.current(), view);

        let [width, height] = to.size;
        let area = vk::Extent2D { width, height }.into();
        let info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // SAFETY: no pass is open, the image is in that layout, and the shader's one texture is bound.
        unsafe {
            device.cmd_begin_rendering(commands, &info);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[area]);
            device.cmd_draw(commands, 3, 1, 0, 0);
        }
        target::end_rendering(queue);
        Ok(())
    }

    /// Frees the views that only the first `finished` submissions used.
    pub fn recycle(&mut self, finished: u64) {
        while self.views.pop_finished(finished).is_some() {}
    }
}

fn change_layout(queue: &Queue, image: vk::Image, old: vk::ImageLayout, new: vk::ImageLayout) {
    queue.barrier(&[layout_change(image, FIRST_IMAGE, old, new)]);
}

fn create_pipeline(
    context: &Arc<Context>,
    layout: vk::PipelineLayout,
    key: PresentShader,
    format: vk::Format,
) -> DriverResult<Owned<vk::Pipeline>> {
    let needed = match key.opaque {
        true => vk::FormatFeatureFlags::COLOR_ATTACHMENT,
        false => vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND,
    };
    if !context.features_of(format).contains(needed) {
        return Err(DriverError::Unsupported(format!("{needed:?} on images of format {format:?}")));
    }
    let shader = Shader::new(context, &key.source())?;
    let stages = shader.stages();
    let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let triangles =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let one_viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let filled = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let one_sample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let over = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(!key.opaque)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&over);
    let any_size = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let formats = [format];
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&no_vertices)
        .input_assembly_state(&triangles)
        .viewport_state(&one_viewport)
        .rasterization_state(&filled)
        .multisample_state(&one_sample)
        .color_blend_state(&blend)
        .dynamic_state(&any_size)
        .layout(layout)
        .push_next(&mut rendering);
    // SAFETY: it uses no optional feature, and the shader has no inputs.
    unsafe { pipeline::build(context, &shader, info) }
}
