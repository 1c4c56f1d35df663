//! `FrontFace` says which side of a polygon is its front, and `Cull` which side is thrown away.
//! Front faces are blue here, and back faces orange.

use super::kit::*;
use drawstate::glam::{Mat4, Vec2, Vec3, vec3};
use drawstate::{state::*, *};

pub const DEMO: Demo = Demo {
    name: "cull",
    summary: "Face culling under each winding, and under a mirroring transform",
    eye: FRONT,
    stage,
};

const CULLS: [Cull; 3] = [Cull::None, Cull::Back, Cull::Front];
/// Each with a scale along x. A mirror reverses the winding, and the library flips the front face to
/// match, so the last row looks like the first.
const WINDINGS: [(&str, FrontFace, f32); 3] =
    [("Ccw", FrontFace::Ccw, 1.0), ("Cw", FrontFace::Cw, 1.0), ("Ccw,\nmirrored", FrontFace::Ccw, -1.0)];

fn stage(device: &mut Device) -> Result<Box<dyn Exhibit>> {
    // A ball with both poles cut off, so that its inside shows.
    let outline = Vec::from_iter((0..=12u8).map(|step| 0.78 * Vec2::from_angle(0.6 - 0.1 * f32::from(step))));
    let band = device.mesh(shapes::lathe(&outline, 64))?;

    let [front, back] = [SKY, CORAL].map(Surface::matte);
    let two_sided = StateSet::new()
        .with(Lighting { two_sided: true, per_pixel: true, ..Lighting::default() })
        .with(Material { front, back })
        .with_light(0, Light::directional([-0.15, 0.1, 1.0]).colored(Color::gray(0.8)))
        // Under `Cw` the normals point away from the side that is seen, and this light reaches them.
        .with_light(1, Light::directional([0.15, -0.1, -1.0]).colored(Color::gray(0.8)));

    drawing(move |pass, frame| {
        pass.apply(&two_sided);
        let tilt = Mat4::from_rotation_x(0.6 + 0.4 * frame.seconds.sin());
        let place = |column: f32, row: f32| vec3(2.05 * column - 1.4, 1.45 - 1.7 * row, 0.0);
        for (row, (name, winding, scale)) in (0u8..).map(f32::from).zip(WINDINGS) {
            pass.set(winding);
            for (column, cull) in (0u8..).map(f32::from).zip(CULLS) {
                pass.set(cull);
                let facing_eye = Mat4::from_rotation_x(place(column, row).y / 12.0);
                let shape = facing_eye * tilt * Mat4::from_scale(Vec3::ONE.with_x(scale));
                pass.draw(&band, Mat4::from_translation(place(column, row)) * shape);
            }
            frame.label(name, place(-0.85, row));
        }
        for (column, cull) in (0u8..).map(f32::from).zip(CULLS) {
            frame.label(format!("Cull::{cull:?}"), place(column, -0.66));
        }
    })
}
