//! Draws scene files with the system's fixed-function OpenGL. It reads the JSON for itself, so a fault in
//! the library's defaults or inheritance cannot hide by being on both sides.

mod attributes;
mod fields;
mod gl;
mod inherited;
mod resources;

use drawstate::glam::{DMat4, DVec3, dcamera::rh::view::look_at_mat4};
use drawstate::{Image, SceneFile};
use fields::{Fields, load_matrix};
use gl::named;
use glutin::api::egl::context::PossiblyCurrentContext;
use inherited::Inherited;
use serde_json::Value;
use std::collections::BTreeMap;

pub struct FixedFunction {
    context: PossiblyCurrentContext,
    renderbuffers: [u32; 2],
    samplers: [u32; 8],
}

impl FixedFunction {
    pub fn start() -> Self {
        let (context, mut framebuffer) = (gl::start_context(), 0);
        let (mut renderbuffers, mut samplers) = ([0; 2], [0; 8]);
        // SAFETY: each array is as long as its count.
        unsafe {
            gl::GenFramebuffers(1, &mut framebuffer);
            gl::GenRenderbuffers(2, renderbuffers.as_mut_ptr());
            gl::GenSamplers(8, samplers.as_mut_ptr());
        }
        gl::BindFramebuffer(named("framebuffer"), framebuffer);
        (0..).zip(samplers).for_each(|(unit, sampler)| gl::BindSampler(unit, sampler));
        ["depth_test", "normalize", "cube_seamless"].into_iter().for_each(gl::enable);
        gl::Disable(named("dither"));
        gl::Hint(named("fog_hint"), named("nicest"));
        gl::PixelStorei(named("unpack_alignment"), 1);
        Self { context, renderbuffers, samplers }
    }

    /// Draws in tree order.
    pub fn draw(&self, scene: &Value) -> Image {
        // The calls below trust its lengths and indices.
        let size = SceneFile::from_json(&scene.to_string()).unwrap().size;
        let [width, height] = size.map(|side| side as i32);
        self.context.make_current_surfaceless().unwrap();
        // The colours are stored as they are unless a state asks for encoding.
        let attachments =
            [("rgba8_srgb", "color_attachment0"), ("depth24_stencil8", "depth_stencil_attachment")];
        for (name, (format, attachment)) in self.renderbuffers.into_iter().zip(attachments) {
            gl::BindRenderbuffer(named("renderbuffer"), name);
            gl::RenderbufferStorage(named("renderbuffer"), named(format), width, height);
            gl::FramebufferRenderbuffer(named("framebuffer"), named(attachment), named("renderbuffer"), name);
        }
        let [r, g, b, a] = scene["clear_color"].vector().unwrap_or([0.0, 0.0, 0.0, 1.0]);
        gl::ClearColor(r, g, b, a);
        gl::Clear(named("color_depth_and_stencil_bits"));

        let textures = scene["textures"].as_object().into_iter().flatten();
        let textures = textures.map(|(name, texture)| (name.as_str(), resources::upload(texture))).collect();
        let walk = Walk { scene, size: [width, height], textures, samplers: self.samplers };
        let point =
            |key: &str| DVec3::from(std::array::from_fn(|at| scene["camera"][key][at].number(DVec3::Y[at])));
        walk.visit(
            &scene["root"],
            look_at_mat4(point("eye"), point("target"), point("up").normalize()),
            &Inherited::default(),
        );

        let mut pixels = vec![[0; 4]; (width * height) as usize];
        // SAFETY: `pixels` holds the whole picture, and each name is one `u32`.
        unsafe {
            gl::ReadPixels(0, 0, width, height, named("rgba"), named("u8"), pixels.as_mut_ptr().cast());
            walk.textures.values().for_each(|name| gl::DeleteTextures(1, name));
        }
        assert_eq!(gl::GetError(), 0, "OpenGL takes every call");
        Image::from_fn(size, |x, y| pixels[((size[1] - 1 - y) * size[0] + x) as usize])
    }
}

struct Walk<'a> {
    scene: &'a Value,
    size: [i32; 2],
    textures: BTreeMap<&'a str, u32>,
    samplers: [u32; 8],
}

impl Walk<'_> {
    fn visit(&self, node: &Value, parent_modelview: DMat4, inherited: &Inherited) {
        let modelview = parent_modelview * node["matrix"].matrix();
        let state = inherited.with(&node["state"], modelview);
        if let Some(mesh) = node["mesh"].as_str() {
            gl::PushAttrib(named("all_attrib_bits"));
            gl::PushClientAttrib(named("client_vertex_array_bit"));
            self.frame_picture(&state);
            self.bind_textures(&state);
            attributes::rasterization(&state, modelview.determinant() < 0.0);
            attributes::fragment_tests(&state);
            attributes::color_writes(&state);
            attributes::shading(&state);
            load_matrix("modelview", modelview);
            resources::draw(&self.scene["meshes"][mesh], &state);
            gl::PopClientAttrib();
            gl::PopAttrib();
        }
        node["children"].list().iter().for_each(|child| self.visit(child, modelview, &state));
    }

    fn frame_picture(&self, state: &Inherited) {
        let from_bottom_left = |rect: &Value| {
            let [x, y, width, height] = rect.vector().unwrap().map(|number| number as i32);
            [x, self.size[1] - y - height, width, height]
        };
        if let Some([x, y, width, height]) = state.given("scissor").map(from_bottom_left) {
            gl::enable("scissor_test");
            gl::Scissor(x, y, width, height);
        }
        let whole = [0, 0, self.size[0], self.size[1]];
        let [x, y, width, height] = state.given("viewport").map_or(whole, from_bottom_left);
        gl::Viewport(x, y, width, height);

        let camera = &self.scene["camera"];
        let (near, far) = (camera["near"].number(0.1), camera["far"].number(100.0));
        let (project, top): (fn(_, _, _, _, _, _), _) = match camera["height"].as_f64() {
            Some(height) => (gl::Ortho, height / 2.0),
            None => (gl::Frustum, near * (camera["fov_y"].number(45.0) / 2.0).to_radians().tan()),
        };
        let right = top * f64::from(width) / f64::from(height);
        load_matrix("projection", DMat4::IDENTITY);
        project(-right, right, -top, top, near, far);
    }

    fn bind_textures(&self, state: &Inherited) {
        for (unit, sampler) in (0..).zip(self.samplers) {
            let Some(name) = state.get(&format!("units/{unit}/texture")).as_str() else { continue };
            let kind = self.scene["textures"][name]["kind"].constant("2d");
            gl::ActiveTexture(named("texture0") + unit);
            gl::Enable(kind);
            gl::BindTexture(kind, self.textures[name]);
            attributes::texture_unit(state, &format!("units/{unit}"), sampler);
        }
    }
}
