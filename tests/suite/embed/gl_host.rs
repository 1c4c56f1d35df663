//! A host whose OpenGL context is in as awkward a state as it can be.

use drawstate::Image;
use drawstate::embed::GlFramebuffer;
use glow::*;
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;

pub const SIZE: [u32; 2] = [128, 96];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Core,
    Compatibility,
    Es,
}

pub struct Host {
    pub gl: Context,
    pub kind: Kind,
    framebuffer: Framebuffer,
    context: PossiblyCurrentContext,
}

impl Host {
    /// Makes its context current. Its framebuffer is opaque blue, and of this format.
    pub fn new(kind: Kind, format: u32) -> Self {
        println!("in a {kind:?} context");
        let (api, version) = match kind {
            Kind::Es => (Api::GLES3, ContextApi::Gles(Some(Version::new(3, 0)))),
            _ => (Api::OPENGL, ContextApi::OpenGl(Some(Version::new(3, 3)))),
        };
        let profile = if kind == Kind::Compatibility { GlProfile::Compatibility } else { GlProfile::Core };
        let template =
            ConfigTemplateBuilder::new().with_api(api).with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new().with_context_api(version).with_profile(profile);
        // SAFETY: there is no native window, and OpenGL is called once the context is current.
        unsafe {
            let display =
                Device::query_devices().unwrap().find_map(|device| Display::with_device(&device, None).ok());
            // Where displays count their references, dropping one would end it for the other tests.
            let display: &Display = Box::leak(Box::new(display.unwrap()));
            let config = display.find_configs(template.build()).unwrap().next().unwrap();
            let context = display.create_context(&config, &attributes.build(None)).unwrap();
            let context = context.make_current_surfaceless().unwrap();
            let gl = Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let (framebuffer, colors) = (gl.create_framebuffer().unwrap(), gl.create_renderbuffer().ok());
            gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
            gl.bind_renderbuffer(RENDERBUFFER, colors);
            gl.renderbuffer_storage(RENDERBUFFER, format, SIZE[0] as i32, SIZE[1] as i32);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, colors);
            gl.clear_color(0.0, 0.0, 1.0, 1.0);
            gl.clear(COLOR_BUFFER_BIT);
            Self { gl, kind, framebuffer, context }
        }
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    /// # Safety
    /// `F` is a pointer to a function with the signature of the named one.
    unsafe fn typed<F>(&self, name: &CStr) -> F {
        // SAFETY: the caller vouches for the type.
        unsafe { transmute_copy(&self.function(name)) }
    }

    pub fn whole(&self) -> GlFramebuffer {
        GlFramebuffer::new(self.framebuffer.0.get(), SIZE)
    }

    /// Its framebuffer's content, as stored. The state is [tame](Self::mess_up).
    pub fn picture(&self) -> Image {
        let (mut bytes, [width, height]) = (vec![0; (4 * SIZE[0] * SIZE[1]) as usize], SIZE);
        // SAFETY: the context is current, and the rows are unpadded.
        unsafe {
            self.gl.bind_framebuffer(READ_FRAMEBUFFER, Some(self.framebuffer));
            let to = PixelPackData::Slice(Some(&mut bytes));
            self.gl.read_pixels(0, 0, width as i32, height as i32, RGBA, UNSIGNED_BYTE, to);
        }
        Image::from_fn(SIZE, |x, y| bytes.as_chunks().0[((height - 1 - y) * width + x) as usize])
    }

    /// Sets every state that could spoil a picture or an upload. With `reads` false, those that would spoil
    /// the host's own [`picture`](Self::picture) are left tame.
    pub fn mess_up(&self, reads: bool) {
        let gl = &self.gl;
        // SAFETY: the context is current, and each function is called as OpenGL declares it.
        unsafe {
            for switch in
                [BLEND, CULL_FACE, DEPTH_TEST, DITHER, POLYGON_OFFSET_FILL, PRIMITIVE_RESTART_FIXED_INDEX]
                    .into_iter()
                    .chain([
                        RASTERIZER_DISCARD,
                        SAMPLE_ALPHA_TO_COVERAGE,
                        SAMPLE_COVERAGE,
                        SAMPLE_MASK,
                        SCISSOR_TEST,
                        STENCIL_TEST,
                    ])
            {
                gl.enable(switch);
            }
            gl.blend_func_separate(ZERO, DST_COLOR, SRC_ALPHA, ONE);
            gl.blend_equation_separate(MIN, FUNC_SUBTRACT);
            gl.blend_color(0.1, 0.2, 0.3, 0.4);
            gl.color_mask(false, true, false, false);
            gl.color_mask_draw_buffer(1, true, false, false, true);
            gl.disable_draw_buffer(BLEND, 2);
            gl.blend_func_draw_buffer(3, ONE, ONE);
            gl.cull_face(FRONT_AND_BACK);
            gl.depth_func(NEVER);
            gl.depth_mask(false);
            gl.depth_range_f32(0.75, 0.25);
            gl.polygon_offset(3.0, 5.0);
            gl.sample_coverage(0.0, false);
            gl.stencil_func_separate(FRONT, NEVER, 7, 0x0f);
            gl.stencil_op_separate(BACK, INVERT, INCR, DECR);
            gl.stencil_mask_separate(BACK, 0x03);
            gl.clear_depth_f32(0.5);
            gl.clear_stencil(9);
            gl.viewport(3, 4, 5, 6);
            gl.scissor(1, 2, 3, 4);
            for name in [UNPACK_ALIGNMENT, UNPACK_ROW_LENGTH, UNPACK_SKIP_PIXELS, UNPACK_SKIP_ROWS] {
                gl.pixel_store_i32(name, 8);
            }
            for name in [PACK_ROW_LENGTH, PACK_SKIP_PIXELS, PACK_SKIP_ROWS] {
                gl.pixel_store_i32(name, if reads { 8 } else { 0 });
            }
            self.bind_strangers(reads);
            if self.kind != Kind::Es {
                self.mess_up_desktop();
            }
            if self.kind == Kind::Compatibility {
                self.mess_up_fixed_function(reads);
            }
            assert_eq!(gl.get_error(), NO_ERROR);
        }
    }

    unsafe fn bind_strangers(&self, reads: bool) {
        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
            for point in [
                ARRAY_BUFFER,
                ELEMENT_ARRAY_BUFFER,
                COPY_WRITE_BUFFER,
                DRAW_INDIRECT_BUFFER,
                PIXEL_UNPACK_BUFFER,
            ] {
                gl.bind_buffer(point, gl.create_buffer().ok());
            }
            gl.bind_buffer(PIXEL_PACK_BUFFER, gl.create_buffer().ok().filter(|_| reads));
            gl.bind_buffer_base(UNIFORM_BUFFER, 0, gl.create_buffer().ok());
            gl.bind_buffer_range(UNIFORM_BUFFER, 1, gl.create_buffer().ok(), 256, 64);
            gl.bind_buffer(UNIFORM_BUFFER, gl.create_buffer().ok());
            for unit in [0, 7, 11] {
                gl.active_texture(TEXTURE0 + unit);
                gl.bind_texture(TEXTURE_2D, gl.create_texture().ok());
                gl.bind_sampler(unit, gl.create_sampler().ok());
            }
            gl.use_program(Some(self.green_program()));
        }
    }

    unsafe fn mess_up_desktop(&self) {
        let gl = &self.gl;
        // SAFETY: the context is current, and each function is called as OpenGL declares it.
        unsafe {
            for switch in
                [COLOR_LOGIC_OP, CLIP_DISTANCE0, DEPTH_CLAMP, LINE_SMOOTH, POLYGON_SMOOTH, PRIMITIVE_RESTART]
            {
                gl.enable(switch);
            }
            gl.disable(MULTISAMPLE);
            gl.polygon_mode(FRONT_AND_BACK, POINT);
            gl.pixel_store_i32(UNPACK_SWAP_BYTES, 1);
            // Mesa clamps the values in place, so they cannot be a constant.
            gl.viewport_f32_slice(2, 1, &Vec::from([[1.5, 2.0, 30.0, 40.0]]));
            gl.disable_draw_buffer(SCISSOR_TEST, 3);
            self.typed::<extern "system" fn(u32)>(c"glLogicOp")(INVERT);
            self.typed::<extern "system" fn(u32)>(c"glPrimitiveRestartIndex")(2);
            self.typed::<extern "system" fn(u32)>(c"glProvokingVertex")(FIRST_VERTEX_CONVENTION);
            self.typed::<extern "system" fn(u32, u32)>(c"glClipControl")(UPPER_LEFT, ZERO_TO_ONE);
        }
    }

    unsafe fn mess_up_fixed_function(&self, reads: bool) {
        let (alpha_test, fog, lighting, line_stipple, point_smooth, polygon_stipple) =
            (0x0BC0, 0x0B60, 0x0B50, 0x0B24, 0x0B10, 0x0B42);
        let (red_scale, point_size_max) = (0x0D14, 0x8127);
        // SAFETY: the context is current, and each function is called as OpenGL declares it.
        unsafe {
            for switch in [alpha_test, fog, lighting, line_stipple, point_smooth, polygon_stipple] {
                self.gl.enable(switch);
            }
            self.gl.polygon_mode(BACK, LINE);
            self.typed::<extern "system" fn(u32, f32)>(c"glAlphaFunc")(NEVER, 0.0);
            self.typed::<extern "system" fn(u8)>(c"glEdgeFlag")(0);
            self.typed::<extern "system" fn(i32, u16)>(c"glLineStipple")(1, 0x0101);
            self.typed::<extern "system" fn(u32, f32)>(c"glPointParameterf")(point_size_max, 1.0);
            self.typed::<extern "system" fn(u32, f32)>(c"glPixelTransferf")(
                red_scale,
                if reads { 0.5 } else { 1.0 },
            );
        }
    }

    /// Its three vertices cover the viewport in green.
    pub fn green_program(&self) -> Program {
        let header =
            if self.kind == Kind::Es { "#version 300 es\nprecision highp float;" } else { "#version 330" };
        let stages = [
            (
                VERTEX_SHADER,
                "void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }",
            ),
            (FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }"),
        ];
        // SAFETY: the context is current.
        unsafe {
            let program = self.gl.create_program().unwrap();
            for (stage, text) in stages {
                let shader = self.gl.create_shader(stage).unwrap();
                self.gl.shader_source(shader, &format!("{header}\n{text}"));
                self.gl.compile_shader(shader);
                self.gl.attach_shader(program, shader);
            }
            self.gl.link_program(program);
            program
        }
    }

    /// Every parameter that OpenGL will tell, found by asking for every number, so that this shares no list
    /// with the driver. The key is the name, and any index or unit.
    pub fn state(&self) -> BTreeMap<String, Vec<i32>> {
        const CHANGING: [u32; 5] = [TIMESTAMP, 0x9049, 0x904A, 0x904B, 0x8FBB];
        let (gl, mut state) = (&self.gl, BTreeMap::new());
        // SAFETY: the context is current, and no parameter is longer than `values`.
        unsafe {
            assert_eq!(gl.get_error(), NO_ERROR);
            let mut ask = |key: &dyn Fn() -> String, get: &dyn Fn(*mut i32)| {
                let mut values = [0; 256];
                get(values.as_mut_ptr());
                if gl.get_error() == NO_ERROR {
                    state.insert(key(), values[..4].to_vec());
                }
            };
            let get = self.typed::<extern "system" fn(u32, *mut i32)>(c"glGetIntegerv");
            let get_at = self.typed::<extern "system" fn(u32, u32, *mut i32)>(c"glGetIntegeri_v");
            let get_floats = self.typed::<extern "system" fn(u32, *mut i32)>(c"glGetFloatv");
            for name in (0x0B00..0x0E00)
                .chain(0x2A00..0x4008)
                .chain(0x8000..0x9400)
                .filter(|name| !CHANGING.contains(name))
            {
                ask(&|| format!("{name:#x}"), &|values| get(name, values));
                ask(&|| format!("{name:#x} as floats"), &|values| get_floats(name, values));
                (0..4).for_each(|index| {
                    ask(&|| format!("{name:#x}[{index}]"), &|values| get_at(name, index, values))
                });
            }
            let active = gl.get_parameter_i32(ACTIVE_TEXTURE) as u32;
            for unit in 0..16 {
                gl.active_texture(TEXTURE0 + unit);
                for name in
                    [TEXTURE_BINDING_2D, TEXTURE_BINDING_3D, TEXTURE_BINDING_CUBE_MAP, SAMPLER_BINDING]
                {
                    ask(&|| format!("{name:#x} of unit {unit}"), &|values| get(name, values));
                }
            }
            gl.active_texture(active);
        }
        state
    }

    /// How many objects there are, of every kind.
    pub fn objects(&self) -> usize {
        let kinds = [
            c"glIsBuffer",
            c"glIsFramebuffer",
            c"glIsProgram",
            c"glIsRenderbuffer",
            c"glIsSampler",
            c"glIsShader",
            c"glIsTexture",
            c"glIsVertexArray",
        ];
        // SAFETY: the context is current, and that is the signature of each.
        let kinds = kinds.map(|name| unsafe { self.typed::<extern "system" fn(u32) -> u8>(name) });
        kinds.into_iter().map(|exists| (1..500).filter(|name| exists(*name) != 0).count()).sum()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.context.make_not_current_in_place().unwrap();
    }
}
