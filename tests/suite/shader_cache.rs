//! Compiling shaders ahead of time, and keeping them between runs.

use crate::support::{on_each_driver, real_drivers};
use drawstate::glam::Vec3;
use drawstate::state::*;
use drawstate::*;
use std::fs;
use std::path::Path;

/// Needs two shaders, which read uniform blocks and a texture on a unit other than the first.
fn draw(pass: &mut Pass) {
    let texture = pass.texture(&TextureData::new([1, 1], PixelFormat::Rgb8, [255, 128, 0])).unwrap();
    let corners = [[-1.0f32, -1.0], [0.0, -1.0], [-1.0, 1.0]];
    pass.clear(Color::BLUE);
    pass.draw_data(&MeshData::new(&corners), Vec3::ZERO);
    pass.set_unit(3, texture);
    pass.set(Lighting { ambient: Color::WHITE, ..Lighting::default() });
    pass.set(Material::matte(Color::WHITE));
    pass.draw_data(&MeshData::new(&corners), Vec3::X);
}

/// Starts a renderer, and returns how many shaders it had to compile for the right picture.
fn compiled_at_start(options: Options, cache: &Path) -> u64 {
    let mut renderer = Renderer::headless(options, [16, 16]).unwrap();
    renderer.set_shader_cache(Some(cache.into()));
    let stats = renderer.frame(draw).unwrap();
    let image = renderer.read_image().unwrap();
    assert_eq!([image.pixel(1, 14), image.pixel(9, 14)], [[255; 4], [255, 128, 0, 255]], "{options:?}");
    stats.shaders_made - stats.shaders_loaded
}

#[test]
fn a_second_start_compiles_nothing_and_a_spoilt_cache_costs_only_time() {
    for options in real_drivers() {
        let cache = tempfile::tempdir().unwrap();
        assert_eq!(compiled_at_start(options, cache.path()), 2);
        assert_eq!(compiled_at_start(options, cache.path()), 0, "{options:?}");

        let files: Vec<_> = fs::read_dir(&cache).unwrap().map(|file| file.unwrap().path()).collect();
        let mut flipped = fs::read(&files[0]).unwrap();
        fs::write(&files[1], &flipped).unwrap();
        flipped[100] ^= 1;
        fs::write(&files[0], flipped).unwrap();
        assert_eq!(compiled_at_start(options, cache.path()), 2);
        assert_eq!(compiled_at_start(options, cache.path()), 0);

        assert_eq!(compiled_at_start(options, &files[0].join("no folder can be here")), 2);
    }
}

#[test]
fn a_warmed_frame_makes_nothing_and_warming_leaves_the_picture_alone() {
    on_each_driver([16, 16], |renderer| {
        assert_eq!(renderer.warm(draw)?.shaders_made, 2);
        assert_eq!(renderer.read_image()?.pixel(1, 14), [0; 4]);
        let stats = renderer.frame(draw)?;
        assert_eq!((stats.shaders_made, stats.pipelines_made), (0, 0));
        Ok(())
    });
}
