//! The built-in scene.

use crate::error::Result;
use crate::input::{Input, Staged};
use drawstate::{glam::*, state::*, *};

pub struct Showcase;

impl Input for Showcase {
    fn target(&self) -> TargetOptions {
        TargetOptions::new([1280, 640]).samples(4)
    }

    fn stage(&self, device: &mut Device) -> Result<Box<dyn Staged>> {
        let shapes = [shapes::cuboid([1.0; 3]), shapes::sphere(0.6, 48), shapes::torus(0.5, 0.2, 48)];
        Ok(Box::new(Row(shapes.into_iter().map(|shape| device.mesh(shape)).collect::<Result<_, _>>()?)))
    }
}

struct Row(Vec<Mesh>);

impl Staged for Row {
    fn draw(&mut self, pass: &mut Pass) {
        pass.clear(Color::gray(0.1));
        pass.set_camera(Camera::look_at([1.0, 2.0, 4.0], [0.0; 3]));
        pass.set(Lighting::default());
        pass.set_light(0, Light::directional([1.0, 3.0, 2.0]));
        for (mesh, x) in self.0.iter().zip([-1.6, 0.0, 1.6]) {
            pass.draw(mesh, Vec3::X * x);
        }
    }
}
