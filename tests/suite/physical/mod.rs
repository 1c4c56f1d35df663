//! Physical shading, and imported models under both shadings.

#[cfg(any(feature = "gltf", feature = "obj", feature = "stl", feature = "ply"))]
mod models;

use crate::shaders::{assert_near, picture, shade, square};
use crate::support::on_each_driver;
use drawstate::glam::{Mat4, Vec3, vec3};
use drawstate::physical::*;
use drawstate::state::*;
use drawstate::*;

fn linear_under(light: Color, material: PhysicalMaterial) -> StateSet {
    StateSet::from(material).with(Environment::uniform(light)).with(ToneMapping::Off)
}

fn texel(device: &mut Device, bytes: [u8; 4]) -> Result<Option<Map>> {
    Ok(Some(device.texture(&TextureData::new([1, 1], PixelFormat::Rgba8, bytes))?.into()))
}

#[test]
fn a_light_is_reflected_as_the_gltf_specification_says() {
    // Head on, the specular term is F0 / (4 roughness⁴), and a dielectric diffuses 96% of its colour.
    let cases = [(0.0, 1.0, 0.96 * 0.5 + 0.01), (0.0, 0.5, 0.96 * 0.5 + 0.16), (1.0, 0.8, 0.5 / 1.6384)];
    on_each_driver([1, 1], |renderer| {
        for (metallic, roughness, light) in cases {
            let states =
                linear_under(Color::BLACK, PhysicalMaterial::new(Color::gray(0.5), metallic, roughness));
            let level = (255.0 * light) as u8;
            assert_near(
                shade(renderer, &states.with_light(4, Light::default()))?,
                [level, level, level, 255],
            );
        }
        Ok(())
    });
}

#[test]
fn a_white_ball_of_any_finish_vanishes_in_even_light() {
    on_each_driver([16, 16], |renderer| {
        let ball = renderer.mesh(shapes::sphere(0.9, 16))?;
        for (metallic, roughness) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0)] {
            let states =
                linear_under(Color::gray(0.4), PhysicalMaterial::new(Color::WHITE, metallic, roughness));
            let image = picture(renderer, |pass| {
                pass.clear(Color::gray(0.4));
                pass.scope(&states, |pass| pass.draw(&ball, Vec3::ZERO));
            })?;
            image.pixels().iter().for_each(|pixel| assert_near(*pixel, [102, 102, 102, 255]));
        }
        Ok(())
    });
}

#[test]
fn each_map_multiplies_its_factor() {
    on_each_driver([1, 1], |renderer| {
        let mapped = PhysicalMaterial {
            base_color_map: texel(renderer, [255, 102, 51, 0])?,
            metallic_roughness_map: texel(renderer, [0, 204, 51, 0])?,
            occlusion_map: texel(renderer, [0, 255, 255, 0])?,
            occlusion_strength: 0.5,
            emissive_map: texel(renderer, [0, 0, 102, 0])?,
            emissive: Color::gray(0.5),
            ..PhysicalMaterial::new(Color::gray(0.5), 1.0, 1.0)
        };
        let plain = PhysicalMaterial {
            emissive: Color::rgb(0.0, 0.0, 0.2),
            ..PhysicalMaterial::new(Color::rgb(0.5, 0.2, 0.1), 0.2, 0.8)
        };
        let [mapped, plain] = [(mapped, 0.8), (plain, 0.4)].map(|(material, around)| {
            linear_under(Color::gray(around), material).with_light(0, Light::default())
        });
        assert_near(shade(renderer, &mapped)?, shade(renderer, &plain)?);
        Ok(())
    });
}

#[test]
fn a_normal_map_leans_right_and_up_with_or_without_tangents_and_on_either_side() {
    let mesh = square().attribute("tangent", &[[1f32, 0.0, 0.0, 1.0]; 4]);
    let lean = vec3(0.6, 0.6, 0.53);
    let placements = [
        (Mat4::IDENTITY, lean),
        (Mat4::from_scale(vec3(-1.0, 1.0, 1.0)), lean * vec3(-1.0, 1.0, 1.0)),
        (Mat4::from_rotation_y(std::f32::consts::PI), lean * vec3(1.0, -1.0, 1.0)),
    ];
    on_each_driver([4, 4], |renderer| {
        let normal_map = texel(renderer, [204, 204, 195, 255])?;
        for mesh_tangents in [false, true] {
            let material = PhysicalMaterial {
                normal_map: normal_map.clone(),
                mesh_tangents,
                double_sided: true,
                ..Default::default()
            };
            for (placement, towards) in placements {
                let states =
                    linear_under(Color::BLACK, material.clone()).with_light(0, Light::directional(towards));
                let image =
                    picture(renderer, |pass| pass.scope(&states, |pass| pass.draw_data(&mesh, placement)))?;
                assert_near(image.pixel(1, 2), [248, 248, 248, 255]);
            }
        }
        Ok(())
    });
}

#[test]
fn the_tone_curve_keeps_middle_colours_and_rolls_off_bright_ones() {
    let glowing = |level: f32, exposure| {
        let material = PhysicalMaterial { emissive: Color::gray(level), ..Default::default() };
        linear_under(Color::BLACK, material).with(ToneMapping::Neutral { exposure })
    };
    on_each_driver([1, 1], |renderer| {
        assert_near(shade(renderer, &glowing(0.27, 2.0))?, [188, 188, 188, 255]);
        assert_near(shade(renderer, &glowing(2.0, 1.0))?, [250, 250, 250, 255]);
        Ok(())
    });
}

#[test]
fn materials_that_differ_in_factors_and_cutoffs_share_a_batch() {
    on_each_driver([4, 4], |renderer| {
        let mesh = renderer.mesh(square())?;
        let stats = renderer.frame(|pass| {
            for level in (0..100u8).map(|step| f32::from(step) / 100.0) {
                let material = PhysicalMaterial::new(Color::gray(level), level, level);
                let states =
                    PhysicalMaterial { alpha_mode: AlphaMode::Mask { cutoff: level }, ..material }.into();
                pass.scope(&states, |pass| pass.draw(&mesh, Vec3::ZERO));
            }
        })?;
        assert_eq!((stats.draw_calls, stats.shaders_made), (1, 1));
        Ok(())
    });
}
