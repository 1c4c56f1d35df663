//! Draws egui's output in a pass.

use crate::glam::{Mat4, vec3};
use crate::state::*;
use crate::{Camera, Clear, Device, Error, MeshData, Pass, PixelFormat, Result, Texture, TextureData};
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ImageData, TextureFilter, TextureId, TextureWrapMode, TexturesDelta};
use std::collections::HashMap;
use std::sync::Arc;

/// Draws the output of egui 0.38 on any backend. It holds textures, so each renderer needs its own.
///
/// ```no_run
/// # use drawstate::*;
/// # let mut renderer = Renderer::headless(Backend::Auto, [320, 240])?;
/// let (context, mut painter) = (egui::Context::default(), EguiPainter::new());
///
/// // For each frame:
/// let mut output = context.run_ui(egui::RawInput::default(), |ui| _ = ui.label("Hello"));
/// painter.update(&mut renderer, &mut output.textures_delta)?;
/// let primitives = context.tessellate(output.shapes, output.pixels_per_point);
/// renderer.frame(|pass| painter.paint(pass, &primitives, output.pixels_per_point))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct EguiPainter {
    textures: HashMap<TextureId, (Texture, Sampler)>,
    /// egui frees a texture in the last frame that may show it, so these go at the next update.
    freed: Vec<TextureId>,
}

struct Callback(Box<dyn Fn(&mut Pass) + Send + Sync>);

impl EguiPainter {
    /// A painter with no textures yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a frame's changes to egui's textures, and leaves `changes` empty. Call it for every output,
    /// also one that is not painted.
    pub fn update(&mut self, device: &mut Device, changes: &mut TexturesDelta) -> Result<()> {
        for id in std::mem::replace(&mut self.freed, changes.free.drain().collect()) {
            self.textures.remove(&id);
        }
        let mut deltas = changes.set.drain();
        deltas.try_for_each(|(id, deltas)| deltas.iter().try_for_each(|delta| self.write(device, id, delta)))
    }

    /// Lets egui show a texture of the program's, such as a target's, as `TextureId::User(number)`. Its
    /// colours count as premultiplied.
    pub fn set_texture(&mut self, number: u64, texture: &Texture, sampler: Sampler) {
        self.textures.insert(TextureId::User(number), (texture.clone(), sampler));
    }

    /// Lets go of a texture given to [`set_texture`](Self::set_texture).
    pub fn unset_texture(&mut self, number: u64) {
        self.textures.remove(&TextureId::User(number));
    }

    /// A shape that calls `draw` when it is painted, with the default state and camera, a cleared depth
    /// buffer, and `rect` as the viewport.
    pub fn callback(rect: egui::Rect, draw: impl Fn(&mut Pass) + Send + Sync + 'static) -> egui::Shape {
        egui::Shape::Callback(egui::PaintCallback { rect, callback: Arc::new(Callback(Box::new(draw))) })
    }

    /// Draws over what the target holds, and leaves the pass's state and camera as they were. egui's colours
    /// are already sRGB-encoded, so the target's format should be a plain one, as the default is.
    pub fn paint(&self, pass: &mut Pass, primitives: &[ClippedPrimitive], pixels_per_point: f32) {
        pass.in_order(|pass| {
            for primitive in primitives {
                pass.scope(&StateSet::new(), |pass| self.paint_one(pass, primitive, pixels_per_point));
            }
        });
    }

    fn paint_one(&self, pass: &mut Pass, primitive: &ClippedPrimitive, scale: f32) {
        let size = pass.size();
        let clip = to_pixels(primitive.clip_rect, scale).clipped_to(size);
        if clip.is_empty() {
            return;
        }
        pass.reset();
        pass.set_camera(Camera::default());
        pass.set(Scissor(clip));
        match &primitive.primitive {
            Primitive::Mesh(mesh) => {
                let Some((texture, sampler)) = self.textures.get(&mesh.texture_id) else {
                    return pass.fail(unknown(mesh.texture_id));
                };
                pass.set(Depth::OFF);
                pass.set(Blend::PREMULTIPLIED);
                pass.set_unit(0, texture);
                pass.set_unit(0, *sampler);
                let [x, y] = size.map(|side| 2.0 * scale / side as f32);
                let to_clip =
                    Mat4::from_translation(vec3(-1.0, 1.0, 0.0)) * Mat4::from_scale(vec3(x, -y, 1.0));
                pass.draw_data(&mesh_data(mesh), to_clip);
            }
            Primitive::Clear(rect) => {
                let color = Clear { color: Some(Color::TRANSPARENT), ..Clear::default() };
                pass.clear_rect(color, to_pixels(*rect, scale).intersection(clip));
            }
            Primitive::Callback(shape) => {
                let Some(Callback(draw)) = shape.callback.downcast_ref() else {
                    let rule = "a callback is made by EguiPainter::callback";
                    return pass.fail(Error::InvalidState { value: format!("{shape:?}"), rule });
                };
                let viewport = to_pixels(shape.rect, scale);
                if !viewport.intersection(clip).is_empty() {
                    pass.clear_rect(Clear::DEPTH, viewport.intersection(clip));
                    pass.set(Viewport(viewport));
                    draw(pass);
                }
            }
        }
    }

    fn write(&mut self, device: &mut Device, id: TextureId, delta: &ImageDelta) -> Result<()> {
        let ImageData::Color(image) = &delta.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        let bytes: Vec<u8> = image.pixels().iter().flat_map(|pixel| pixel.to_array()).collect();
        if let Some([x, y]) = delta.pos {
            let (texture, _) = self.textures.get(&id).ok_or_else(|| unknown(id))?;
            return device.update_texels(texture, [x as u32, y as u32, 0], [width, height, 1], &bytes);
        }
        let mipmaps = delta.options.mipmap_mode.is_some();
        let data = TextureData { mipmaps, ..TextureData::new([width, height], PixelFormat::Rgba8, bytes) };
        self.textures.insert(id, (device.texture(&data)?, sampler(delta.options)));
        Ok(())
    }
}

fn unknown(id: TextureId) -> Error {
    let rule = "each of egui's textures reaches the painter through update or set_texture";
    Error::InvalidState { value: format!("{id:?}"), rule }
}

fn mesh_data(mesh: &egui::Mesh) -> MeshData {
    let vertices = || mesh.vertices.iter();
    MeshData::new(&vertices().map(|vertex| [vertex.pos.x, vertex.pos.y]).collect::<Vec<_>>())
        .texcoords(0, &vertices().map(|vertex| [vertex.uv.x, vertex.uv.y]).collect::<Vec<_>>())
        .colors(&vertices().map(|vertex| vertex.color.to_array()).collect::<Vec<_>>())
        .indices(&mesh.indices)
}

/// Each edge goes to the nearest pixel. egui's rectangles may be endless or inside out.
fn to_pixels(rect: egui::Rect, scale: f32) -> Rect {
    let edges = [rect.min.x, rect.min.y, rect.max.x, rect.max.y];
    let [left, top, right, bottom] = edges.map(|edge| (edge * scale).round().clamp(-1e9, 1e9) as i32);
    Rect::new(left, top, (right - left).max(0) as u32, (bottom - top).max(0) as u32)
}

fn sampler(options: egui::TextureOptions) -> Sampler {
    let filter = |filter| if filter == TextureFilter::Nearest { Filter::Nearest } else { Filter::Linear };
    let mipmap = match options.mipmap_mode {
        None => MipmapFilter::None,
        Some(TextureFilter::Nearest) => MipmapFilter::Nearest,
        Some(TextureFilter::Linear) => MipmapFilter::Linear,
    };
    let wrap = match options.wrap_mode {
        TextureWrapMode::ClampToEdge => Wrap::ClampToEdge,
        TextureWrapMode::Repeat => Wrap::Repeat,
        TextureWrapMode::MirroredRepeat => Wrap::MirroredRepeat,
    };
    Sampler {
        mag: filter(options.magnification),
        min: filter(options.minification),
        mipmap,
        ..Sampler::LINEAR
    }
    .wrapped(wrap)
}
