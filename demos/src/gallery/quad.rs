//! One mesh, drawn by fixed function and by a shader. A shader is a state like any other.

use super::kit::*;
use drawstate::glam::{Mat4, vec3};
use drawstate::*;

pub const DEMO: Demo = Demo {
    name: "quad",
    summary: "A four-coloured quad with u8 indices and planar arrays, by fixed function and by a shader",
    eye: FRONT,
    stage,
};

fn stage(device: &mut Device) -> Result<Box<dyn Exhibit>> {
    // Planar data: each array is a slice of its own. Byte colours count from 0 to 255.
    let corners = [[-1.6f32, -1.6], [1.6, -1.6], [1.6, 1.6], [-1.6, 1.6]];
    let colors = [[255u8, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    // Many Vulkan devices have no u8 indices. The library widens them, so this runs everywhere.
    let quad = device.mesh(MeshData::new(&corners).colors(&colors).indices(&[0u8, 1, 2, 2, 3, 0]))?;

    let shader = Shader::new("quad.wgsl", include_str!("quad.wgsl"))?;
    let ways = [("fixed function", StateSet::new()), ("user shader", StateSet::new().with(shader))];

    drawing(move |pass, frame| {
        let sway = Mat4::from_rotation_y(0.6 * frame.seconds.sin());
        for (index, (name, state)) in ways.iter().enumerate() {
            let place = cell(index, [2, 1]);
            pass.scope(state, |pass| pass.draw(&quad, Mat4::from_translation(place) * sway));
            frame.label(*name, place - vec3(0.0, 2.05, 0.0));
        }
    })
}
