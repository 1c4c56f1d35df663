//! WGSL to shader modules.

use crate::context::Context;
use crate::owned::Owned;
use ash::vk;
use drawstate_core::driver::{
    DriverError, DriverResult, FRAGMENT_ENTRY, SavedShader, ShaderSource, VERTEX_ENTRY,
};
use naga::ShaderStage;
use naga::back::spv::{self, Capability, WriterFlags};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use std::ffi::CString;
use std::sync::Arc;

const STAGES: [(ShaderStage, vk::ShaderStageFlags, &str); 2] = [
    (ShaderStage::Vertex, vk::ShaderStageFlags::VERTEX, VERTEX_ENTRY),
    (ShaderStage::Fragment, vk::ShaderStageFlags::FRAGMENT, FRAGMENT_ENTRY),
];

struct Stage {
    module: Owned<vk::ShaderModule>,
    words: Vec<u32>,
    entry: CString,
    flag: vk::ShaderStageFlags,
}

/// The vertex and fragment stages, with what their pipelines have compiled.
pub(crate) struct Shader {
    stages: [Stage; 2],
    pub cache: Owned<vk::PipelineCache>,
}

impl Shader {
    pub fn new(context: &Arc<Context>, source: &ShaderSource) -> DriverResult<Self> {
        let [vertex, fragment] = source.translate(|module, info| {
            Ok(STAGES.map(|(shader_stage, _, entry)| {
                let stage = spv::PipelineOptions { shader_stage, entry_point: entry.into() };
                spv::write_vec(module, info, &options(), Some(&stage))
                    .map_err(|error| DriverError::Shader(format!("{entry}: {error}")))
            }))
        })?;
        Self::from_code(context, [vertex?, fragment?], &[])
    }

    pub fn restore(context: &Arc<Context>, saved: SavedShader) -> Option<Self> {
        let [vertex, fragment, cache] = &saved.0[..] else { return None };
        Self::from_code(context, [vertex, fragment].map(|bytes| bytemuck::pod_collect_to_vec(bytes)), cache)
            .ok()
    }

    pub fn save(&self, context: &Context) -> Option<SavedShader> {
        // SAFETY: the cache is alive.
        let cache = unsafe { context.device.get_pipeline_cache_data(self.cache.raw) }.ok()?;
        let code = self.stages.iter().map(|stage| bytemuck::cast_slice(&stage.words).to_vec());
        Some(SavedShader(code.chain([cache]).collect()))
    }

    fn from_code(
        context: &Arc<Context>,
        [vertex, fragment]: [Vec<u32>; 2],
        cache: &[u8],
    ) -> DriverResult<Self> {
        let stage = |words: Vec<u32>, (_, flag, entry): (_, _, &str)| {
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: naga made the code from a valid module, with capabilities that every device has.
            let module = Owned::new(context, unsafe { context.device.create_shader_module(&info, None) })?;
            let entry = CString::new(entry).map_err(|error| DriverError::Shader(error.to_string()))?;
            Ok::<_, DriverError>(Stage { module, words, entry, flag })
        };
        let info = vk::PipelineCacheCreateInfo::default().initial_data(cache);
        Ok(Self {
            stages: [stage(vertex, STAGES[0])?, stage(fragment, STAGES[1])?],
            // SAFETY: the data is empty or came from `save`, and a device ignores data that is another's.
            cache: Owned::new(context, unsafe { context.device.create_pipeline_cache(&info, None) })?,
        })
    }

    pub fn stages(&self) -> [vk::PipelineShaderStageCreateInfo<'_>; 2] {
        self.stages.each_ref().map(|stage| {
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
