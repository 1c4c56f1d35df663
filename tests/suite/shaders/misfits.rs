use super::attributes::{Red, uniforms};
use super::*;
use crate::support::on_each_driver;

#[test]
fn a_mesh_uniform_or_texture_that_does_not_fit_is_named() {
    let needs_heat = "struct V { position: vec4f, heat: f32 }
        fn vertex(in: V) -> V { return in; }
        fn fragment(in: V) -> vec4f { return vec4f(in.heat); }";
    let using = |shader: Shader| StateSet::new().with(shader);
    let tinted = using(painting(&uniforms("red: vec4f"), "own.red"));
    let cubed = using(painting(
        &picture_of("texture_cube<f32>", "sampler"),
        "textureSample(picture, picture_sampler, vec3f(1.0))",
    ));
    let compared = using(painting(
        &picture_of("texture_depth_2d", "sampler_comparison"),
        "vec4f(textureSampleCompare(picture, picture_sampler, in.at, 0.5))",
    ));
    on_each_driver([1, 1], |renderer| {
        let other = renderer.target([1, 1])?;
        let cases = [
            (using(Shader::new("test.wgsl", needs_heat)?), "reads the vertex attribute `heat`"),
            (tinted.clone(), "reads the uniform `red`"),
            (tinted.clone().with(Red(1.0)), "declares the uniform `red` as vec4<f32>, and it is set as f32"),
            (cubed.clone(), "samples `picture`, so unit 0 needs a Cube texture"),
            (
                cubed.clone().with_unit(0, &other.colors()[0]),
                "samples `picture`, so unit 0 needs a Cube texture",
            ),
            (
                compared.clone().with_unit(0, other.depth()),
                "samples `picture` on unit 0: a depth texture type",
            ),
        ];
        for (states, expected) in cases {
            let message = shade(renderer, &states).unwrap_err().to_string();
            assert!(message.starts_with(&format!("test.wgsl {expected}")), "{message}");
        }
        assert_eq!(shade(renderer, &StateSet::new())?, [255; 4]);
        Ok(())
    });
}
