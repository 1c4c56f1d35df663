//! From WGSL to linked programs.

use crate::context::Gl;
use drawstate_core::driver::{DriverError, DriverResult, FRAGMENT_ENTRY, ShaderSource, VERTEX_ENTRY};
use glow::HasContext;
use naga::back::glsl::{self, ReflectionInfo};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use naga::{GlobalVariable, Handle, Module, ShaderStage};

/// Translates, compiles and links both stages, and points their resources at the shared bindings.
pub(crate) fn create(gl: &Gl, source: &ShaderSource) -> DriverResult<glow::Program> {
    let (module, info) = source.to_module()?;
    let (vertex, vertex_names) = translate(gl, &module, &info, ShaderStage::Vertex, VERTEX_ENTRY)?;
    let (fragment, fragment_names) = translate(gl, &module, &info, ShaderStage::Fragment, FRAGMENT_ENTRY)?;
    let vertex = adapt_clip_space(&vertex, gl.features.clip_control.is_some())?;
    let program = link(gl, &vertex, &fragment.replace("invariant gl_FragCoord;", ""))?;
    for names in [vertex_names, fragment_names] {
        bind_resources(gl, program, &module, &names);
    }
    Ok(program)
}

pub(crate) fn destroy(gl: &Gl, program: glow::Program) {
    // SAFETY: the context is current.
    unsafe {
        // A program that is in use would outlive its deletion.
        gl.use_program(None);
        gl.delete_program(program);
    }
}

fn translate(
    gl: &Gl,
    module: &Module,
    info: &ModuleInfo,
    shader_stage: ShaderStage,
    entry_point: &str,
) -> DriverResult<(String, ReflectionInfo)> {
    let options = glsl::Options {
        version: gl.features.glsl,
        writer_flags: glsl::WriterFlags::empty(),
        ..Default::default()
    };
    let stage = glsl::PipelineOptions { shader_stage, entry_point: entry_point.to_owned(), multiview: None };
    let policies = BoundsCheckPolicies { index: BoundsCheckPolicy::Restrict, ..Default::default() };
    let mut text = String::new();
    let names = glsl::Writer::new(&mut text, module, info, &options, &stage, policies)
        .and_then(|mut writer| writer.write())
        .map_err(|error| {
            DriverError::Shader(format!("`{entry_point}` cannot be written as GLSL: {error}"))
        })?;
    Ok((text, names))
}

/// Wraps `main` in one that turns y down and, if OpenGL wants it, stretches z to -w..w. naga can only do
/// both or neither.
fn adapt_clip_space(vertex: &str, depth_from_zero: bool) -> DriverResult<String> {
    let (before, body) = vertex
        .rsplit_once("void main()")
        .ok_or_else(|| DriverError::Shader("the translated vertex shader has no `main`".into()))?;
    let stretch = if depth_from_zero { "" } else { "gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;" };
    // naga numbers its names from 1, so `main_0` is free.
    Ok(format!(
        "{before}void main_0(){body}void main() {{ main_0(); gl_Position.y = -gl_Position.y; {stretch} }}\n"
    ))
}

/// Makes a program of two GLSL texts.
pub(crate) fn link(gl: &Gl, vertex: &str, fragment: &str) -> DriverResult<glow::Program> {
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program().map_err(|error| gl.failure(error))?;
        let attach = |kind, text| {
            let shader = gl.create_shader(kind).map_err(|error| gl.failure(error))?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            // It lives on for as long as it is attached.
            gl.delete_shader(shader);
            Ok(shader)
        };
        let linked = attach(glow::VERTEX_SHADER, vertex).and_then(|vertex| {
            let stages = [vertex, attach(glow::FRAGMENT_SHADER, fragment)?];
            gl.link_program(program);
            if gl.get_program_link_status(program) {
                stages.into_iter().for_each(|stage| gl.detach_shader(program, stage));
                return Ok(program);
            }
            gl.check_device()?;
            let logs = stages.map(|stage| gl.get_shader_info_log(stage)).concat()
                + &gl.get_program_info_log(program);
            Err(DriverError::Shader(logs.trim().to_owned()))
        });
        linked.inspect_err(|_| gl.delete_program(program))
    }
}

/// Names that the linker found unused are passed over.
fn bind_resources(gl: &Gl, program: glow::Program, module: &Module, names: &ReflectionInfo) {
    let binding = |global: Handle<GlobalVariable>| {
        module.global_variables[global].binding.map(|resource| resource.binding)
    };
    // SAFETY: the context is current, and the program is linked.
    unsafe {
        gl.use_program(Some(program));
        for (&global, name) in &names.uniforms {
            if let Some((block, binding)) = gl.get_uniform_block_index(program, name).zip(binding(global)) {
                gl.uniform_block_binding(program, block, binding);
            }
        }
        for (name, mapping) in &names.texture_mapping {
            if let Some((location, binding)) =
                gl.get_uniform_location(program, name).zip(binding(mapping.texture))
            {
                gl.uniform_1_i32(Some(&location), binding as i32 / 2);
            }
        }
    }
}
