//! A spinning quad in a window. Drag to turn it, scroll to zoom, and press Escape to quit.

use drawstate::glam::Mat4;
use drawstate::state::Color;
use drawstate::window::{App, AppError, Tick};
use drawstate::{MeshData, Mode, Pass};

fn main() -> Result<(), AppError> {
    App::new("drawstate").run(|renderer| {
        let corners = [[-1f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let colors = [[255u8, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
        let quad = renderer.mesh(MeshData::new(&corners).colors(&colors).all(Mode::Quads))?;
        Ok(move |pass: &mut Pass, tick: Tick| {
            pass.clear(Color::gray(0.15));
            pass.draw(&quad, Mat4::from_rotation_z(tick.seconds as f32));
        })
    })
}
