//! A lit torus, drawn by drawstate in the middle of an eframe application. Drag to turn it.

use drawstate::driver::DriverOptions;
use drawstate::embed::{GlFramebuffer, GlGuest};
use drawstate::state::{Color, Light, Lighting, Material, PolygonMode};
use drawstate::{Mesh, Orbit, TargetOptions, glam::Vec3, shapes};
use eframe::{egui, egui_glow::CallbackFn};
use std::cell::RefCell;
use std::sync::Arc;

thread_local! {
    /// egui's callbacks must be `Send`, while a guest stays on the thread of its context.
    static VIEW: RefCell<Option<View>> = const { RefCell::new(None) };
}

struct View {
    guest: GlGuest,
    torus: Mesh,
}

impl View {
    fn new(creation: &eframe::CreationContext) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let loader = creation.get_proc_address.as_deref().ok_or("eframe is not using OpenGL")?;
        let target = TargetOptions::new([1, 1]).samples(4);
        // SAFETY: eframe has its context current here, in paint callbacks, and in `on_exit`.
        let mut guest = unsafe { GlGuest::new(loader, DriverOptions::default(), target) }?;
        let torus = guest.visit(|renderer| renderer.mesh(shapes::torus(1.0, 0.4, 48)))?;
        Ok(Self { guest, torus })
    }

    fn paint(&mut self, to: GlFramebuffer, settings: Settings) {
        let drawn = self.guest.frame(to, |pass| {
            pass.clear(Color::TRANSPARENT);
            pass.set_camera(settings.orbit.camera());
            pass.set(Lighting { per_pixel: true, ..Lighting::default() });
            pass.set_light(0, Light::point([3.0, 5.0, 4.0]));
            let [r, g, b] = settings.color.map(|byte| f32::from(byte) / 255.0);
            pass.set(Material::matte(Color { r, g, b, a: 1.0 }));
            pass.set(if settings.wireframe { PolygonMode::Line } else { PolygonMode::Fill });
            pass.draw(&self.torus, Vec3::ZERO);
        });
        if let Err(error) = drawn {
            eprintln!("{error}");
        }
    }
}

#[derive(Clone, Copy)]
struct Settings {
    orbit: Orbit,
    color: [u8; 3],
    wireframe: bool,
}

impl eframe::App for Settings {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.color_edit_button_srgb(&mut self.color);
                ui.checkbox(&mut self.wireframe, "Wireframe");
            });
            let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
            let drag = response.drag_delta() / rect.height().max(1.0);
            self.orbit.turn([drag.x.into(), drag.y.into()]);

            let settings = *self;
            let callback = CallbackFn::new(move |info, painter| {
                let area = info.viewport_in_pixels();
                let to = GlFramebuffer {
                    name: painter.intermediate_fbo().map_or(0, |framebuffer| framebuffer.0.get()),
                    origin: [area.left_px, area.from_bottom_px],
                    size: [area.width_px as u32, area.height_px as u32],
                    blend: true,
                };
                VIEW.with_borrow_mut(|view| view.iter_mut().for_each(|view| view.paint(to, settings)));
            });
            ui.painter().add(egui::PaintCallback { rect, callback: Arc::new(callback) });
        });
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        VIEW.take();
    }
}

fn main() -> eframe::Result {
    let start = |creation: &eframe::CreationContext| {
        VIEW.set(Some(View::new(creation)?));
        let settings = Settings { orbit: Orbit::default(), color: [240, 140, 50], wireframe: false };
        Ok(Box::new(settings) as Box<dyn eframe::App>)
    };
    eframe::run_native("drawstate in eframe", eframe::NativeOptions::default(), Box::new(start))
}
