//! egui's output, pixel by pixel on each driver.

use crate::support::on_each_driver;
use drawstate::state::{Color, Cull, Sampler};
use drawstate::{glam::Vec3, *};
use egui::{Color32, ColorImage, Painter, Pos2, Rect, TextureId, TextureOptions, pos2};

const SCALE: f32 = 2.0;
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
const BLUE: [u8; 4] = [0, 0, 255, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn square(x: f32, y: f32, side: f32) -> Rect {
    Rect::from_min_size(pos2(x, y), [side; 2].into())
}

/// egui on a renderer, at two pixels a point.
#[derive(Default)]
struct Screen {
    context: egui::Context,
    painter: EguiPainter,
}

impl Screen {
    /// Paints over blue, under a state and a camera that would spoil the picture if they were used.
    fn show(&mut self, renderer: &mut Renderer, mut shapes: impl FnMut(&Painter)) -> Result<Image> {
        let mut input = egui::RawInput { screen_rect: Some(square(0.0, 0.0, 16.0)), ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(SCALE);
        let mut output = self.context.run_ui(input, |ui| shapes(ui.painter()));
        self.painter.update(renderer, &mut output.textures_delta)?;
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        let camera = Camera::look_at([9.0; 3], [20.0; 3]);
        renderer.frame(|pass| {
            pass.clear(Color::BLUE);
            pass.set(Cull::FrontAndBack);
            pass.set_camera(camera);
            self.painter.paint(pass, &primitives, output.pixels_per_point);
            assert_eq!(pass.camera(), camera);
        })?;
        renderer.read_image()
    }
}

#[test]
fn shapes_are_scaled_clipped_and_blended_as_premultiplied() {
    on_each_driver([32, 32], |renderer| {
        let picture = Screen::default().show(renderer, |painter| {
            painter.with_clip_rect(square(1.0, 2.0, 4.0)).rect_filled(
                square(0.0, 0.0, 16.0),
                0.0,
                Color32::RED,
            );
            painter.rect_filled(square(8.0, 8.0, 8.0), 0.0, Color32::from_rgba_premultiplied(0, 51, 0, 102));
        })?;
        let corners = [(2, 4), (9, 11), (1, 4), (2, 3), (10, 11), (9, 12)];
        assert_eq!(corners.map(|(x, y)| picture.pixel(x, y)), [RED, RED, BLUE, BLUE, BLUE, BLUE]);
        assert_eq!(picture.pixel(24, 24), [0, 51, 153, 255]);
        Ok(())
    });
}

#[test]
fn a_texture_is_upright_takes_patches_and_lasts_through_the_frame_that_frees_it() {
    on_each_driver([32, 32], |renderer| {
        let mut screen = Screen::default();
        let red = ColorImage::filled([2, 2], Color32::RED);
        let mut handle = screen.context.load_texture("patched", red, TextureOptions::NEAREST);
        let id = handle.id();
        let image = |painter: &Painter| _ = painter.image(id, square(0.0, 0.0, 16.0), WHOLE, Color32::WHITE);
        assert_eq!(screen.show(renderer, image)?.pixel(24, 8), RED);

        handle.set_partial([1, 0], ColorImage::filled([1, 1], Color32::GREEN), TextureOptions::NEAREST);
        drop(handle);
        let picture = screen.show(renderer, image)?;
        assert_eq!([(8, 8), (24, 8), (24, 24)].map(|(x, y)| picture.pixel(x, y)), [RED, GREEN, RED]);
        assert!(matches!(screen.show(renderer, image), Err(Error::InvalidState { .. })));
        Ok(())
    });
}

#[test]
fn a_target_and_a_callback_show_in_their_rectangles() {
    on_each_driver([32, 32], |renderer| {
        let (mut screen, target) = (Screen::default(), renderer.target([2, 2])?);
        renderer.frame_into(&target, |pass| {
            pass.clear(Color::RED);
            pass.clear_rect(Color::GREEN, state::Rect::new(0, 0, 2, 1));
        })?;
        screen.painter.set_texture(7, &target.colors()[0], Sampler::NEAREST);
        let picture = screen.show(renderer, |painter| {
            painter.image(TextureId::User(7), square(0.0, 0.0, 8.0), WHOLE, Color32::WHITE);
            painter.add(EguiPainter::callback(square(8.0, 8.0, 8.0), |pass| {
                let top_left = MeshData::new(&[[-1.0f32, -1.0], [1.0, 1.0], [-1.0, 1.0]]);
                pass.draw_data(&top_left, Vec3::ZERO);
            }));
        })?;
        let places = [(4, 4), (4, 12), (18, 18), (30, 30), (14, 18)];
        assert_eq!(places.map(|(x, y)| picture.pixel(x, y)), [GREEN, RED, [255; 4], BLUE, BLUE]);
        Ok(())
    });
}
