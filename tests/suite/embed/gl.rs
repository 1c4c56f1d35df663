//! A guest in a host's OpenGL context.

use super::gl_host::{Host, Kind, SIZE};
use super::{draw_sampler, sampler_alone};
use drawstate::driver::{DriverError, DriverOptions};
use drawstate::embed::{GlFramebuffer, GlGuest};
use drawstate::state::{Color, Rect};
use drawstate::*;
use glow::HasContext;
use std::panic::{AssertUnwindSafe, catch_unwind};

const KINDS: [Kind; 3] = [Kind::Core, Kind::Compatibility, Kind::Es];

fn guest_of(host: &Host, baseline: bool, target: impl Into<TargetOptions>) -> GlGuest {
    // SAFETY: the host's context is current for as long as it lives, and each test drops the guest first.
    unsafe { GlGuest::new(|name| host.function(name), DriverOptions { validation: true, baseline }, target) }
        .unwrap()
}

fn alone_like(kind: Kind, baseline: bool, target: impl Into<TargetOptions>) -> Image {
    let backend = if kind == Kind::Es { Backend::Gles } else { Backend::Gl };
    sampler_alone(Options { backend, validation: true, baseline }, target)
}

#[test]
fn no_state_of_the_hosts_changes_the_picture() {
    for kind in KINDS {
        for (baseline, samples) in [(false, 1), (true, 1), (false, 4)] {
            let target = TargetOptions::new(SIZE).samples(samples);
            let expected = alone_like(kind, baseline, target.clone());
            let host = Host::new(kind, glow::RGBA8);
            host.mess_up(true);
            let mut guest = guest_of(&host, baseline, target);
            for _ in 0..2 {
                host.mess_up(true);
                guest.frame(host.whole(), draw_sampler).unwrap();
                let read = guest.visit(|renderer| renderer.read_image()).unwrap();
                assert_eq!(read.differing_share(&expected, 0), 0.0, "baseline {baseline}, {samples} samples");
                host.mess_up(false);
                assert_eq!(host.picture().differing_share(&expected, 0), 0.0);
            }
        }
    }
}

#[test]
fn every_call_leaves_all_of_the_hosts_state_as_it_was_and_dropping_leaves_no_object() {
    for (kind, messy) in KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let host = Host::new(kind, glow::RGBA8);
        if messy {
            host.mess_up(true);
        }
        let (before, objects) = (host.state(), host.objects());
        assert!(before.len() > 500, "{} parameters", before.len());
        let assert_unchanged = |when: &str| {
            let changed =
                Vec::from_iter(host.state().into_iter().filter(|(name, now)| before.get(name) != Some(now)));
            assert_eq!(changed, [], "{when}, messy {messy}");
        };
        let mut guest = guest_of(&host, false, TargetOptions::new([1, 1]).samples(4));
        assert_unchanged("after starting");
        guest.frame(host.whole(), draw_sampler).unwrap();
        guest.visit(|renderer| renderer.read_depth()).unwrap();
        assert_unchanged("after a frame");
        let panicking = |pass: &mut Pass| {
            draw_sampler(pass);
            std::panic::resume_unwind(Box::new(()))
        };
        assert!(catch_unwind(AssertUnwindSafe(|| guest.frame(host.whole(), panicking))).is_err());
        drop(guest);
        assert_unchanged("after a panic and the drop");
        assert_eq!(host.objects(), objects);
    }
}

#[test]
fn after_a_stencilled_wireframe_the_hosts_own_draw_is_filled_and_whole() {
    for kind in KINDS {
        let host = Host::new(kind, glow::RGBA8);
        let mut guest = guest_of(&host, false, SIZE);
        // SAFETY: the context is current, and the draw reads no vertices.
        unsafe {
            host.gl.use_program(Some(host.green_program()));
            host.gl.bind_vertex_array(host.gl.create_vertex_array().ok());
            host.gl.viewport(0, 0, SIZE[0] as i32, SIZE[1] as i32);
            guest.frame(host.whole(), draw_sampler).unwrap();
            host.gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        assert!(host.picture().pixels().iter().all(|pixel| *pixel == [0, 255, 0, 255]));
    }
}

#[test]
fn a_hosts_stencil_reference_survives_a_framebuffer_that_has_no_stencil() {
    for kind in KINDS {
        let host = Host::new(kind, glow::RGBA8);
        let (gl, mut guest) = (&host.gl, guest_of(&host, false, SIZE));
        // SAFETY: the context is current.
        unsafe {
            gl.stencil_func(glow::EQUAL, 7, 0xff);
            guest.frame(host.whole(), draw_sampler).unwrap();
            let stencil = gl.create_renderbuffer().ok();
            gl.bind_renderbuffer(glow::RENDERBUFFER, stencil);
            gl.renderbuffer_storage(glow::RENDERBUFFER, glow::DEPTH24_STENCIL8, 1, 1);
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::STENCIL_ATTACHMENT,
                glow::RENDERBUFFER,
                stencil,
            );
            gl.check_framebuffer_status(glow::FRAMEBUFFER);
            assert_eq!(gl.get_parameter_i32(glow::STENCIL_REF), 7);
        }
    }
}

#[test]
fn a_frame_replaces_or_blends_over_its_rectangle_alone() {
    for kind in KINDS {
        let host = Host::new(kind, glow::RGBA8);
        let mut guest = guest_of(&host, false, SIZE);
        let veil = |pass: &mut Pass| {
            pass.clear_rect(Color { r: 0.2, g: 0.0, b: 0.0, a: 0.2 }, Rect::new(0, 0, 2, 1))
        };
        for (x, blend) in [(10, false), (20, true)] {
            guest
                .frame(GlFramebuffer { origin: [x, 90], size: [2, 2], blend, ..host.whole() }, veil)
                .unwrap();
        }
        let (picture, blue) = (host.picture(), [0, 0, 255, 255]);
        assert_eq!([picture.pixel(10, 4), picture.pixel(10, 5)], [[51, 0, 0, 255], [0, 0, 0, 255]]);
        assert_eq!([picture.pixel(20, 4), picture.pixel(20, 5)], [[51, 0, 204, 255], blue]);
        assert_eq!(picture.pixels().iter().filter(|pixel| **pixel != blue).count(), 6);
    }
}

#[test]
fn an_srgb_framebuffer_gets_the_stored_values() {
    for kind in KINDS {
        let host = Host::new(kind, glow::SRGB8_ALPHA8);
        guest_of(&host, false, SIZE).frame(host.whole(), |pass| pass.clear(Color::gray(0.4))).unwrap();
        assert_eq!(host.picture().pixel(5, 5), [102, 102, 102, 255]);
    }
}

#[test]
fn the_hosts_errors_fail_no_frame_and_a_missing_framebuffer_is_named() {
    let host = Host::new(Kind::Compatibility, glow::RGBA8);
    let mut guest = guest_of(&host, false, SIZE);
    let error = guest.frame(GlFramebuffer::new(77, SIZE), |_| {}).unwrap_err();
    assert!(error.to_string().contains("framebuffer 77"), "{error}");
    // SAFETY: the context is current, and OpenGL refuses the name.
    unsafe { host.gl.enable(0) };
    guest.frame(host.whole(), |pass| pass.clear(Color::RED)).unwrap();
    assert_eq!(host.picture().pixel(0, 0), [255, 0, 0, 255]);
}

#[test]
fn starting_with_no_context_says_so() {
    // SAFETY: a loader that finds nothing is never used further.
    let outcome = unsafe { GlGuest::new(|_| std::ptr::null(), DriverOptions::default(), SIZE) };
    assert!(matches!(outcome, Err(Error::Driver(DriverError::Unavailable { .. }))));
}
