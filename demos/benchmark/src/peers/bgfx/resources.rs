//! The program, meshes and textures. Every function here needs bgfx to have started on this thread.

use crate::scene::Vertex;
use bgfx_sys::*;
use bytemuck::cast_slice;

/// A uniform's name, type, offset or binding, and number of registers.
type Uniform = (&'static str, u8, u16, u16);

const VERTEX_UNIFORMS: [Uniform; 3] =
    [("u_viewProj", 4, 0, 4), ("u_model", 4, 64, 4), ("u_material", 2, 128, 1)];
const VERTEX_UNIFORM_BYTES: u16 = 144;
const FRAGMENT_UNIFORMS: [Uniform; 1] = [("s_image", 0x30, 2, 0)];
/// bgfx's numbers for position, normal and the first texture coordinates.
const ATTRIBUTES: [u16; 3] = [0x01, 0x02, 0x10];

fn copy(bytes: &[u8]) -> *const bgfx_memory_t {
    // SAFETY: bgfx reads no more than the slice, before it returns.
    unsafe { bgfx_copy(bytes.as_ptr().cast(), bytes.len() as u32) }
}

/// Wraps code in bgfx's shader container, version 11, since the crate ships no shader compiler.
fn shader(
    stage: u8,
    code: &[u8],
    uniforms: &[Uniform],
    attributes: &[u16],
    uniform_bytes: u16,
) -> bgfx_shader_handle_t {
    let mut container = vec![stage, b'S', b'H', 11, 0, 0, 0, 0, 0, 0, 0, 0, uniforms.len() as u8, 0];
    for &(name, kind, place, registers) in uniforms {
        container.push(name.len() as u8);
        container
            .extend([name.as_bytes(), &[kind, 1], cast_slice(&[place, registers]), &[0, 2, 0, 0]].concat());
    }
    container.extend([&(code.len() as u32).to_le_bytes(), code, &[0, attributes.len() as u8]].concat());
    container.extend([cast_slice(attributes), &uniform_bytes.to_le_bytes()].concat());
    // SAFETY: the container is laid out as bgfx reads it.
    unsafe { bgfx_create_shader(copy(&container)) }
}

pub fn program(vulkan: bool, batched: bool) -> bgfx_program_handle_t {
    let glsl = |defines| {
        format!("#version 430\n{defines}{}", include_str!("../../../shaders/bgfx.glsl")).into_bytes()
    };
    let vertex = match (vulkan, batched) {
        (true, false) => spirv!("bgfx.vert").to_vec(),
        (true, true) => spirv!("bgfx-instanced.vert").to_vec(),
        (false, false) => glsl("#define VERTEX\n"),
        (false, true) => glsl("#define VERTEX\n#define INSTANCED\n"),
    };
    let fragment = if vulkan { spirv!("bgfx.frag").to_vec() } else { glsl("") };
    let uniforms = if batched { &VERTEX_UNIFORMS[..1] } else { &VERTEX_UNIFORMS };
    let vertex = shader(b'V', &vertex, uniforms, &ATTRIBUTES, VERTEX_UNIFORM_BYTES);
    // SAFETY: both shaders were just made.
    unsafe { bgfx_create_program(vertex, shader(b'F', &fragment, &FRAGMENT_UNIFORMS, &[], 0), true) }
}

pub type Mesh = (bgfx_vertex_buffer_handle_t, bgfx_index_buffer_handle_t);

pub fn mesh(vertices: &[Vertex], indices: &[u16]) -> Mesh {
    // SAFETY: the layout is plain numbers, which bgfx fills in to describe a `Vertex`.
    unsafe {
        let mut layout = std::mem::zeroed();
        bgfx_vertex_layout_begin(&mut layout, bgfx_get_renderer_type());
        for (attribute, size) in
            [(BGFX_ATTRIB_POSITION, 3), (BGFX_ATTRIB_NORMAL, 3), (BGFX_ATTRIB_TEXCOORD0, 2)]
        {
            bgfx_vertex_layout_add(&mut layout, attribute, size, BGFX_ATTRIB_TYPE_FLOAT, false, false);
        }
        bgfx_vertex_layout_end(&mut layout);
        let vertices = bgfx_create_vertex_buffer(copy(cast_slice(vertices)), &layout, 0);
        (vertices, bgfx_create_index_buffer(copy(cast_slice(indices)), 0))
    }
}

/// A square texture of four bytes a texel.
pub fn texture(
    size: u32,
    format: bgfx_texture_format_t,
    flags: u64,
    texels: Option<&[u8]>,
) -> bgfx_texture_handle_t {
    assert!(texels.is_none_or(|texels| texels.len() == (size * size * 4) as usize));
    let texels = texels.map_or(std::ptr::null(), copy);
    // SAFETY: there are no texels, or a whole image of them.
    unsafe { bgfx_create_texture_2d(size as u16, size as u16, false, 1, format, flags, texels) }
}
