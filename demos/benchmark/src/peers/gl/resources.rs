//! The program, buffers and textures. Each function leaves what it made last bound.

use super::Context;
use crate::cell::Variant;
use crate::peers::batch::Instance;
use crate::scene::*;
use anyhow::{Error, Result, ensure};
use bytemuck::cast_slice;
use glow::HasContext;

/// Also sets the projection and [`State::OPAQUE`].
pub fn program(context: &Context, variant: Variant) -> Result<()> {
    let gl = &context.gl;
    // SAFETY: the context is current, and the objects were just made in it.
    unsafe {
        let program = gl.create_program().map_err(Error::msg)?;
        for stage in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER] {
            let mut source = String::from("#version 450\n");
            for (name, wanted) in [
                ("VERTEX", stage == glow::VERTEX_SHADER),
                ("INSTANCED", variant.is_batched()),
                ("ANYTEX", variant.has("anytex")),
            ] {
                source.extend(wanted.then(|| format!("#define {name}\n")));
            }
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, &(source + include_str!("../../../shaders/box.glsl")));
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        ensure!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        gl.use_program(Some(program));
        let frame = buffer(context, glow::UNIFORM_BUFFER, cast_slice(&projection(1.0, false)))?;
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(frame));
        gl.enable(glow::DEPTH_TEST);
        gl.enable(glow::CULL_FACE);
        gl.polygon_offset(0.0, POLYGON_OFFSET);
    }
    Ok(())
}

fn buffer(Context { gl, .. }: &Context, target: u32, data: &[u8]) -> Result<glow::Buffer> {
    // SAFETY: the context is current, and the driver reads no more than the slice.
    unsafe {
        let buffer = gl.create_buffer().map_err(Error::msg)?;
        gl.bind_buffer(target, Some(buffer));
        if !data.is_empty() {
            gl.buffer_data_u8_slice(target, data, glow::STATIC_DRAW);
        }
        Ok(buffer)
    }
}

pub fn mesh(context: &Context, vertices: &[Vertex], indices: &[u16]) -> Result<glow::VertexArray> {
    let gl = &context.gl;
    // SAFETY: the context is current, and the attributes lie within a `Vertex` of the bound buffer.
    unsafe {
        let array = gl.create_vertex_array().map_err(Error::msg)?;
        gl.bind_vertex_array(Some(array));
        buffer(context, glow::ARRAY_BUFFER, cast_slice(vertices))?;
        buffer(context, glow::ELEMENT_ARRAY_BUFFER, cast_slice(indices))?;
        for (location, size, offset) in [(0, 3, 0), (1, 3, 12), (2, 2, 24)] {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(
                location,
                size,
                glow::FLOAT,
                false,
                size_of::<Vertex>() as i32,
                offset,
            );
        }
        Ok(array)
    }
}

/// Adds an instance buffer to the bound mesh, and returns where to write instances: that buffer's
/// mapping, or memory to upload from. Also makes the buffer for indirect draws.
pub fn instances(context: &Context, count: usize, mapped: bool) -> Result<&'static mut [Instance]> {
    buffer(context, glow::DRAW_INDIRECT_BUFFER, &[])?;
    buffer(context, glow::ARRAY_BUFFER, &[])?;
    let (gl, stride) = (&context.gl, size_of::<Instance>() as i32);
    let bytes = count as i32 * stride;
    // SAFETY: the context is current. The mapping holds `count` instances and is never undone, and the
    // GPU has finished with it before each frame writes.
    unsafe {
        for row in 0..4 {
            gl.enable_vertex_attrib_array(3 + row);
            gl.vertex_attrib_pointer_f32(3 + row, 4, glow::FLOAT, false, stride, 16 * row as i32);
            gl.vertex_attrib_divisor(3 + row, 1);
        }
        if !mapped {
            gl.buffer_data_size(glow::ARRAY_BUFFER, bytes, glow::DYNAMIC_DRAW);
            return Ok(vec![Instance::default(); count].leak());
        }
        let flags = glow::MAP_WRITE_BIT | glow::MAP_PERSISTENT_BIT | glow::MAP_COHERENT_BIT;
        gl.buffer_storage(glow::ARRAY_BUFFER, bytes, None, flags);
        let mapping = gl.map_buffer_range(glow::ARRAY_BUFFER, 0, bytes, flags);
        ensure!(!mapping.is_null(), "the instance buffer cannot be mapped");
        Ok(std::slice::from_raw_parts_mut(mapping.cast(), count))
    }
}

/// A texture of one image, or an array of several.
pub fn texture(Context { gl, .. }: &Context, texels: &[u8]) -> Result<glow::Texture> {
    use glow::{CLAMP_TO_EDGE, RGBA, UNSIGNED_BYTE};
    let (size, layers, format) =
        (TEXTURE_SIZE as i32, (texels.len() / TEXTURE_BYTES) as i32, glow::RGBA8 as i32);
    let target = if layers == 1 { glow::TEXTURE_2D } else { glow::TEXTURE_2D_ARRAY };
    let data = glow::PixelUnpackData::Slice(Some(texels));
    // SAFETY: the context is current, and `texels` holds that many whole images.
    unsafe {
        let texture = gl.create_texture().map_err(Error::msg)?;
        gl.bind_texture(target, Some(texture));
        if layers == 1 {
            gl.tex_image_2d(target, 0, format, size, size, 0, RGBA, UNSIGNED_BYTE, data);
        } else {
            gl.tex_image_3d(target, 0, format, size, size, layers, 0, RGBA, UNSIGNED_BYTE, data);
        }
        gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
        gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, CLAMP_TO_EDGE as i32);
        gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_T, CLAMP_TO_EDGE as i32);
        Ok(texture)
    }
}
