//! Render state, as pipelines that are made on first use and as dynamic state.

use super::AREA;
use super::gpu::{COLOR, DEPTH, Gpu};
use crate::cell::Variant;
use crate::peers::batch::Instance;
use crate::peers::changed;
use crate::scene::*;
use anyhow::Result;
use ash::vk;

/// What is dynamic state, and so not part of a pipeline.
#[derive(Clone, Copy, PartialEq)]
enum Dynamic {
    Nothing,
    AllButBlend,
    All,
}

impl Dynamic {
    fn states(self) -> &'static [vk::DynamicState] {
        use vk::DynamicState as D;
        let all = &[
            D::CULL_MODE,
            D::DEPTH_COMPARE_OP,
            D::DEPTH_WRITE_ENABLE,
            D::DEPTH_BIAS_ENABLE,
            D::COLOR_BLEND_ENABLE_EXT,
            D::COLOR_BLEND_EQUATION_EXT,
        ];
        match self {
            Self::Nothing => &[],
            Self::AllButBlend => &all[..4],
            Self::All => all,
        }
    }

    fn share_a_pipeline(self, a: &State, b: &State) -> bool {
        match self {
            Self::Nothing => a == b,
            Self::AllButBlend => a.blend == b.blend,
            Self::All => true,
        }
    }
}

pub struct Pipelines {
    dynamic: Dynamic,
    batched: bool,
    layout: vk::PipelineLayout,
    vertex: vk::ShaderModule,
    fragment: vk::ShaderModule,
    /// For each state, its place in `made`: that of the first state that shares its pipeline.
    slots: Vec<usize>,
    made: Vec<vk::Pipeline>,
    bound: vk::Pipeline,
    last: Option<State>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, layout: vk::PipelineLayout, states: &[State], variant: Variant) -> Result<Self> {
        let dynamic = match (variant.has("baked"), variant.has("eds3")) {
            (true, _) => Dynamic::Nothing,
            (false, false) => Dynamic::AllButBlend,
            (false, true) => Dynamic::All,
        };
        let module = |bytes: &[u8]| {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
            // SAFETY: glslang made the code, and the device has the features that this variant's needs.
            unsafe {
                gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)
            }
        };
        let slot =
            |state| states.iter().take_while(|earlier| !dynamic.share_a_pipeline(earlier, state)).count();
        Ok(Self {
            dynamic,
            batched: variant.is_batched(),
            layout,
            vertex: module(if variant.is_batched() {
                spirv!("instanced.vert")
            } else {
                spirv!("push.vert")
            })?,
            fragment: module(if variant.has("anytex") { spirv!("any.frag") } else { spirv!("one.frag") })?,
            slots: states.iter().map(slot).collect(),
            made: vec![vk::Pipeline::null(); states.len()],
            bound: vk::Pipeline::null(),
            last: None,
        })
    }

    /// A new command buffer has nothing bound.
    pub fn forget(&mut self) {
        (self.bound, self.last) = (vk::Pipeline::null(), None);
    }

    /// Records what differs between the last state and `states[index]`.
    pub fn set(&mut self, gpu: &Gpu, states: &[State], index: usize) -> Result<()> {
        let (new, slot) = (states[index], self.slots[index]);
        if self.made[slot] == vk::Pipeline::null() {
            self.made[slot] = self.create(gpu, new)?;
        }
        let (device, commands, old) = (&gpu.device, gpu.commands, self.last.replace(new));
        // SAFETY: the command buffer is recording, and only what the pipelines declare dynamic is set.
        unsafe {
            if changed(&mut self.bound, self.made[slot]) {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.bound);
            }
            if self.dynamic == Dynamic::Nothing {
                return Ok(());
            }
            if old.is_none_or(|old| old.cull != new.cull) {
                device.cmd_set_cull_mode(commands, cull(new));
            }
            if old.is_none_or(|old| old.compare != new.compare) {
                device.cmd_set_depth_compare_op(commands, compare(new));
            }
            if old.is_none_or(|old| old.depth_write != new.depth_write) {
                device.cmd_set_depth_write_enable(commands, new.depth_write);
            }
            if old.is_none_or(|old| old.offset != new.offset) {
                device.cmd_set_depth_bias_enable(commands, new.offset);
            }
            if self.dynamic == Dynamic::AllButBlend {
                return Ok(());
            }
            if old.is_none_or(|old| old.blend.is_some() != new.blend.is_some()) {
                gpu.dynamic_state3.cmd_set_color_blend_enable(commands, 0, &[new.blend.is_some().into()]);
            }
            if old.is_none_or(|old| new.blend.is_some() && old.blend != new.blend) {
                gpu.dynamic_state3.cmd_set_color_blend_equation(commands, 0, &[equation(new)]);
            }
        }
        Ok(())
    }

    #[cold]
    fn create(&self, gpu: &Gpu, state: State) -> Result<vk::Pipeline> {
        let stages =
            [(vk::ShaderStageFlags::VERTEX, self.vertex), (vk::ShaderStageFlags::FRAGMENT, self.fragment)]
                .map(|(stage, module)| {
                    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
                });
        let (bindings, attributes) = vertex_input(self.batched);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default().width(SIZE as f32).height(SIZE as f32).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(cull(state))
            .front_face(vk::FrontFace::CLOCKWISE)
            .depth_bias_enable(state.offset)
            .depth_bias_constant_factor(POLYGON_OFFSET)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(state.depth_write)
            .depth_compare_op(compare(state));
        let equation = equation(state);
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(state.blend.is_some())
            .src_color_blend_factor(equation.src_color_blend_factor)
            .dst_color_blend_factor(equation.dst_color_blend_factor)
            .src_alpha_blend_factor(equation.src_alpha_blend_factor)
            .dst_alpha_blend_factor(equation.dst_alpha_blend_factor)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(self.dynamic.states());
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[COLOR])
            .depth_attachment_format(DEPTH);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .push_next(&mut formats);
        // SAFETY: the layout and the vertex input match the shaders, which are this device's.
        let made = unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(made.map_err(|(_, error)| error)?[0])
    }
}

fn vertex_input(
    batched: bool,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    use vk::{Format, VertexInputRate as Rate};
    let binding =
        |binding, stride, input_rate| vk::VertexInputBindingDescription { binding, stride, input_rate };
    let mut bindings = vec![binding(0, size_of::<Vertex>() as u32, Rate::VERTEX)];
    let mut attributes = vec![
        (0, Format::R32G32B32_SFLOAT, 0),
        (0, Format::R32G32B32_SFLOAT, 12),
        (0, Format::R32G32_SFLOAT, 24),
    ];
    if batched {
        bindings.push(binding(1, size_of::<Instance>() as u32, Rate::INSTANCE));
        attributes.extend((0..4).map(|row| (1, Format::R32G32B32A32_SFLOAT, 16 * row)));
    }
    let attribute = |(location, (binding, format, offset))| vk::VertexInputAttributeDescription {
        location,
        binding,
        format,
        offset,
    };
    (bindings, (0..).zip(attributes).map(attribute).collect())
}

fn equation(state: State) -> vk::ColorBlendEquationEXT {
    use vk::BlendFactor as F;
    const FACTORS: [F; 7] = [
        F::ZERO,
        F::ONE,
        F::SRC_COLOR,
        F::ONE_MINUS_SRC_COLOR,
        F::SRC_ALPHA,
        F::ONE_MINUS_SRC_ALPHA,
        F::ONE_MINUS_DST_COLOR,
    ];
    let [source, target] = state.factors().map(|factor| FACTORS[factor as usize]);
    vk::ColorBlendEquationEXT::default()
        .src_color_blend_factor(source)
        .dst_color_blend_factor(target)
        .src_alpha_blend_factor(source)
        .dst_alpha_blend_factor(target)
}

fn compare(state: State) -> vk::CompareOp {
    [vk::CompareOp::LESS, vk::CompareOp::LESS_OR_EQUAL, vk::CompareOp::ALWAYS][state.compare as usize]
}

fn cull(state: State) -> vk::CullModeFlags {
    if state.cull { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE }
}
