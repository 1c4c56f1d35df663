//! WGSL to shader modules.

use crate::context::Context;
use crate::owned::Owned;
use ash::vk;
use drawstate_core::driver::{DriverError, DriverResult, FRAGMENT_ENTRY, ShaderSource, VERTEX_ENTRY};
use naga::ShaderStage;
use naga::back::spv::{self, Capability, WriterFlags};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use std::ffi::CString;
use std::sync::Arc;

struct Stage {
    module: Owned<vk::ShaderModule>,
    entry: CString,
    flag: vk::ShaderStageFlags,
}

/// The vertex and fragment stages.
pub(crate) struct Shader([Stage; 2]);

impl Shader {
    pub fn new(context: &Arc<Context>, source: &ShaderSource) -> DriverResult<Self> {
        let (module, module_info) = source.to_module()?;
        let options = options();
        let compile = |shader_stage, entry: &str, flag| {
            let stage = spv::PipelineOptions { shader_stage, entry_point: entry.into() };
            let words = spv::write_vec(&module, &module_info, &options, Some(&stage))
                .map_err(|error| DriverError::Shader(format!("{entry}: {error}")))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: naga made the code from a valid module, with capabilities that every device has.
            let module = Owned::new(context, unsafe { context.device.create_shader_module(&info, None) })?;
            let entry = CString::new(entry).map_err(|error| DriverError::Shader(error.to_string()))?;
            Ok(Stage { module, entry, flag })
        };
        Ok(Self([
            compile(ShaderStage::Vertex, VERTEX_ENTRY, vk::ShaderStageFlags::VERTEX)?,
            compile(ShaderStage::Fragment, FRAGMENT_ENTRY, vk::ShaderStageFlags::FRAGMENT)?,
        ]))
    }

    pub fn stages(&self) -> [vk::PipelineShaderStageCreateInfo<'_>; 2] {
        self.0.each_ref().map(|stage| {
            vk::PipelineShaderStageCreateInfo::default()
                .stage(stage.flag)
                .module(stage.module.raw)
                .name(&stage.entry)
        })
    }
}

fn options() -> spv::Options<'static> {
    // Clamped indices stand in for robust buffer access, which would slow every vertex fetch as well.
    let clamp = BoundsCheckPolicy::Restrict;
    let capabilities =
        [Capability::Shader, Capability::Matrix, Capability::ImageQuery, Capability::DerivativeControl];
    spv::Options {
        lang_version: (1, 3),
        flags: WriterFlags::ADJUST_COORDINATE_SPACE | WriterFlags::CLAMP_FRAG_DEPTH,
        capabilities: Some(capabilities.into_iter().collect()),
        bounds_check_policies: BoundsCheckPolicies {
            index: clamp,
            buffer: clamp,
            image_load: clamp,
            binding_array: clamp,
        },
        // With no map given, this keeps each `@group` and `@binding` as written.
        fake_missing_bindings: true,
        // A counter in every loop keeps drivers from unrolling it.
        force_loop_bounding: false,
        ..spv::Options::default()
    }
}
