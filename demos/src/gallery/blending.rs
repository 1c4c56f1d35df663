//! `Blend` joins each fragment with what is there already. The same three discs are drawn six ways.

use super::kit::*;
use drawstate::glam::{Vec2, Vec3};
use drawstate::{state::*, *};
use std::f32::consts::{FRAC_PI_2, TAU};

pub const DEMO: Demo =
    Demo { name: "blending", summary: "Six blend equations on the same three discs", eye: FRONT, stage };

/// For the top row, which adds light to a dark card.
const LIGHTS: [[f32; 3]; 3] = [[0.9, 0.15, 0.1], [0.1, 0.75, 0.2], [0.1, 0.25, 0.9]];
/// For the bottom row, which takes light from a pale one.
const INKS: [[f32; 3]; 3] = [[0.15, 0.75, 0.95], [0.95, 0.25, 0.65], [1.0, 0.88, 0.15]];

/// Each with the opacity of its discs.
fn blends() -> [(&'static str, Blend, f32); 6] {
    let by = |op| Blend {
        color: BlendEquation { src: BlendFactor::SrcAlpha, dst: BlendFactor::One, op },
        // Alpha has an equation of its own. This one keeps the picture opaque.
        ..Blend::ALPHA
    };
    [
        ("alpha", Blend::ALPHA, 0.6),
        ("add", Blend::ADDITIVE, 1.0),
        ("max", by(BlendOp::Max), 1.0),
        ("multiply", Blend::new(BlendFactor::DstColor, BlendFactor::Zero), 1.0),
        ("subtract", by(BlendOp::ReverseSubtract), 0.4),
        ("min", by(BlendOp::Min), 1.0),
    ]
}

fn stage(device: &mut Device) -> Result<Box<dyn Exhibit>> {
    let polygon = |sides: u8, radius: f32| {
        let corner = |side| radius * Vec2::from_angle(TAU * (f32::from(side) + 0.5) / f32::from(sides));
        MeshData::new(&Vec::from_iter((0..sides).map(corner))).all(Mode::Polygon)
    };
    let (card, disc) = (device.mesh(polygon(4, 1.6))?, device.mesh(polygon(96, 0.62))?);

    drawing(move |pass, frame| {
        // Everything lies in one plane, so order alone decides.
        pass.set(Depth::OFF);
        for (index, (name, blend, opacity)) in blends().into_iter().enumerate() {
            let place = cell(index, [3, 2]);
            let (paper, colors) = if index < 3 { (Color::gray(0.14), LIGHTS) } else { (CHALK, INKS) };
            pass.unset::<Blend>();
            pass.set(paper);
            pass.draw(&card, place);

            pass.set(blend);
            for (third, color) in (0u8..).zip(colors) {
                pass.set(Color::from(color).with_alpha(opacity));
                let angle = FRAC_PI_2 + TAU * f32::from(third) / 3.0 + 0.5 * frame.seconds;
                pass.draw(&disc, place + 0.4 * Vec2::from_angle(angle).extend(0.0));
            }
            frame.label(name, place - 1.35 * Vec3::Y);
        }
    })
}
