//! Windows under a headless Weston.

use super::desktop::{Desktop, GRAY, draw};
use super::server::{eventually, under_wayland};
use crate::support::real_drivers;
use drawstate::Renderer;
use drawstate::window::winit::dpi::PhysicalSize;
use drawstate::window::winit::window::Window;
use std::{fs, process::Command};

fn screenshot() -> image::RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let mut shooter = Command::new("weston-screenshooter");
    assert!(shooter.current_dir(&folder).env("XDG_PICTURES_DIR", folder.path()).status().unwrap().success());
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap();
    image::open(file.path()).unwrap().into_rgb8()
}

/// The compositor chooses the window's place, so its pixels are counted from the red mark on.
#[track_caller]
fn assert_shows(desktop: &mut Desktop, window: &Window, renderer: &mut Renderer) {
    desktop.deliver(window, renderer);
    draw(renderer).unwrap();
    eventually("one frame shows the picture, and no desktop through it", || {
        let ([width, height], shown) = (renderer.size(), screenshot());
        let first = shown.pixels().map(|pixel| pixel.0).find(|pixel| [GRAY, [255, 0, 0]].contains(pixel));
        let gray = shown.pixels().filter(|pixel| pixel.0 == GRAY).count() as u32;
        first == Some([255, 0, 0]) && gray == width * height - 8 * 4
    });
}

#[test]
fn a_window_is_opaque_and_takes_the_size_of_its_picture() {
    under_wayland(|| {
        let mut desktop = Desktop::new();
        for options in real_drivers() {
            let (window, mut renderer) = desktop.open(options, 0, [96, 64]);
            assert_shows(&mut desktop, &window, &mut renderer);
            let size = window.request_inner_size(PhysicalSize::new(61, 40)).unwrap();
            renderer.resize(size.into()).unwrap();
            assert_shows(&mut desktop, &window, &mut renderer);
            assert_eq!(renderer.size(), [61, 40]);
        }
    });
}

#[test]
fn a_minimised_window_with_vsync_does_not_hold_up_another() {
    under_wayland(|| {
        let mut desktop = Desktop::new();
        for options in real_drivers() {
            let (hidden, mut hidden_renderer) = desktop.open(options, 0, [96, 64]);
            assert_shows(&mut desktop, &hidden, &mut hidden_renderer);
            hidden.set_minimized(true);
            let (visible, mut renderer) = desktop.open(options, 0, [50, 70]);
            for _ in 0..20 {
                draw(&mut hidden_renderer).unwrap();
                draw(&mut renderer).unwrap();
            }
            assert_shows(&mut desktop, &visible, &mut renderer);
        }
    });
}
