//! A steady frame takes nothing from the heap. These tests have their own binary for its allocator.
#![cfg(feature = "null")]

use drawstate::glam::*;
use drawstate::state::*;
use drawstate::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Things {
    meshes: Vec<Mesh>,
    textures: Vec<Texture>,
}

/// Checks frames on the full and the weak device, once the first few have grown their buffers.
#[track_caller]
fn assert_steady<Kept>(prepare: impl Fn(&Things) -> Kept, draw: impl Fn(&mut Pass, &Things, &mut Kept)) {
    for baseline in [false, true] {
        let options = Options { baseline, ..Backend::Null.into() };
        let mut renderer = Renderer::headless(options, [64, 64]).unwrap();
        let fan = |corners| MeshData::new(&vec![Vec3::ZERO; corners]).all(Mode::TriangleFan);
        let texel = TextureData::new([2, 2], PixelFormat::Alpha8, [0; 4]);
        let things = Things {
            meshes: (3..11).map(|corners| renderer.mesh(fan(corners)).unwrap()).collect(),
            textures: (0..5).map(|_| renderer.texture(&texel).unwrap()).collect(),
        };
        let mut kept = prepare(&things);
        let counts = [(); 7].map(|()| {
            let before = ALLOCATIONS.get();
            let stats = renderer.frame(|pass| draw(pass, &things, &mut kept)).unwrap();
            assert!(stats.draw_calls > 0);
            ALLOCATIONS.get() - before
        });
        assert!(counts[0] > 0 && counts[4..] == [0; 3], "{counts:?} with {options:?}");
    }
}

fn varied_sets(things: &Things) -> Vec<StateSet> {
    let set = |index: usize| {
        let set = StateSet::new()
            .with(Cull::ALL[index % 3])
            .with(PolygonMode::ALL[index / 3 % 3])
            .with(Lighting::default())
            .with(Material::matte(Color::gray(index as f32)))
            .with_light(index % 2, Light::point([index as f64, 0.0, 0.0]))
            .with_unit(0, &things.textures[index % 5]);
        if index.is_multiple_of(4) { set.with(Blend::ALPHA) } else { set }
    };
    (0..300).map(set).collect()
}

#[test]
fn a_hundred_thousand_draws_allocate_nothing() {
    assert_steady(
        |_| (),
        |pass, things, ()| {
            pass.clear(Color::BLACK);
            for index in 0..100_000 {
                pass.set(Color::gray(index as f32));
                pass.draw(&things.meshes[0], Mat4::from_rotation_x(index as f32));
            }
        },
    );
}

#[test]
fn a_queue_of_mixed_states_allocates_nothing() {
    assert_steady(varied_sets, |pass, things, sets| {
        pass.queue(|pass| {
            for (index, set) in sets.iter().cycle().take(5000).enumerate() {
                pass.scope(set, |pass| pass.draw(&things.meshes[index % 7], Vec3::Z * (index as f32).sin()));
            }
        });
    });
}

#[test]
fn sets_that_change_in_every_frame_allocate_nothing() {
    let held = StateSet::new().with(Fog::default()).with(Cull::Back).overriding();
    assert_steady(
        |things| (varied_sets(things), 0.0),
        |pass, things, (sets, time)| {
            pass.apply(&held);
            for set in sets {
                *time += 1.0;
                set.set(Material::matte(Color::gray(*time)));
                pass.push();
                pass.reset();
                pass.apply_in(set, Space::Local(DMat4::from_rotation_x((*time).into())));
                pass.draw(&things.meshes[0], Vec3::ZERO);
                pass.pop();
            }
        },
    );
}

#[test]
fn geometry_for_one_frame_allocates_nothing() {
    let dashes = StateSet::new().with(LineStipple { pattern: 0x00ff, factor: 1 }).with(PolygonMode::Line);
    assert_steady(
        |_| MeshData::new(&[Vec3::ZERO, Vec3::X, Vec3::Y]).all(Mode::Triangles).all(Mode::LineLoop),
        |pass, _, data| {
            for mode in Mode::ALL {
                pass.immediate(*mode, Vec3::ZERO, |vertices| {
                    (0..1000).for_each(|index| _ = vertices.vertex(Vec3::splat(index as f32)));
                });
                pass.draw_data(data, Vec3::ZERO);
                pass.scope(&dashes, |pass| pass.draw_data(data, Vec3::ZERO));
            }
        },
    );
}
