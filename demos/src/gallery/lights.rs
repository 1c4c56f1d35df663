//! Three kinds of `Light` on four `Material`s. Each row has one light, which also falls on the wall behind.

use super::kit::*;
use drawstate::glam::{DVec3, Mat4, Vec3, dvec3, vec3};
use drawstate::{state::*, *};

pub const DEMO: Demo = Demo {
    name: "lights",
    summary: "Directional, point and spot lights on four materials",
    eye: FRONT,
    stage,
};

fn surfaces() -> [(&'static str, Surface); 4] {
    [
        ("matte", Surface::matte(CORAL)),
        ("glossy", Surface::matte(SKY).shiny(Color::WHITE, 90.0)),
        // A metal scatters little, and colours its highlight.
        ("metal", Surface::matte(Color::rgb(0.42, 0.28, 0.06)).shiny(GOLD, 14.0)),
        ("emissive", Surface { emissive: Color::rgb(0.1, 0.62, 0.4), ..Surface::matte(Color::gray(0.3)) }),
    ]
}

/// In the coordinates of their row.
fn lights(seconds: f64) -> [(&'static str, Light); 3] {
    let sweep = (0.8 * seconds).sin();
    let bulb = Light::point([2.2 * sweep, 0.35, 1.2]).colored(Color::rgb(1.0, 0.88, 0.7));
    let from = dvec3(-1.5, 0.8, 4.5);
    let cone = Spot { direction: DVec3::X * (1.8 * sweep - 0.4) - from, cutoff: 30.0, exponent: 20.0 };
    [
        ("directional", Light::directional([sweep - 0.6, 0.6, 0.8]).colored(Color::gray(0.9))),
        ("point", Light { attenuation: [0.5, 0.0, 0.22], ..bulb }),
        ("spot", Light { spot: Some(cone), attenuation: [0.8, 0.0, 0.0], ..Light::point(from) }),
    ]
}

fn stage(device: &mut Device) -> Result<Box<dyn Exhibit>> {
    let ball = device.mesh(shapes::sphere(0.56, 64))?;
    let wall = device.mesh(shapes::cuboid([6.3, 1.62, 0.05]))?;

    drawing(move |pass, frame| {
        pass.set(Cull::Back);
        // Lit by the vertex, a wall of four corners would show no pool of light.
        pass.set(Lighting { per_pixel: true, local_viewer: true, ..Lighting::default() });
        let across = |column: u8| Vec3::X * (1.45 * f32::from(column) - 2.175);
        for (row, (name, light)) in (0u8..).zip(lights(frame.seconds.into())) {
            let place = vec3(0.7, 1.5 - 1.7 * f32::from(row), 0.0);
            let space = Space::Local(Mat4::from_translation(place).as_dmat4());
            pass.apply_in(&StateSet::new().with_light(0, light), space);

            pass.set(Material::matte(Color::rgb(0.36, 0.39, 0.46)));
            pass.draw(&wall, (place - 0.6 * Vec3::Z) * vec3(1.0, 1.05, 1.0));
            // A material is data for one instance, so changing it starts no new draw call.
            for (column, (_, surface)) in (0..).zip(surfaces()) {
                pass.set(Material::new(surface));
                pass.draw(&ball, place + across(column));
            }
            frame.label(name, place.with_x(-3.15));
        }
        for (column, (name, _)) in (0..).zip(surfaces()) {
            frame.label(name, vec3(0.7, 2.58, 0.0) + across(column));
        }
    })
}
