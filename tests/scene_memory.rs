//! What a scene allocates. It has a binary of its own, for the sake of its allocator.
#![cfg(feature = "null")]

use drawstate::glam::DVec3;
use drawstate::scene::*;
use drawstate::state::*;
use drawstate::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get().wrapping_add(layout.size()));
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that this needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get().wrapping_sub(layout.size()));
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const NODES: usize = 100_000;

/// A tree with this many children to a node, each with one of 64 meshes and one of 256 materials.
fn tree(fan_out: usize) -> Result<(Renderer, Scene, Vec<NodeId>)> {
    let mut renderer = Renderer::headless(Backend::Null, [64, 64])?;
    let meshes: Vec<_> = (0..64).map(|_| renderer.mesh(shapes::cuboid([0.1; 3]))).collect::<Result<_>>()?;
    let looks: Vec<_> =
        (0..256).map(|look| StateSet::from(SimpleState::lit(Color::gray(look as f32 / 256.0)))).collect();
    let (mut scene, mut random) = (Scene::new(), fastrand::Rng::with_seed(1));
    let mut nodes = vec![scene.root()];
    for index in 0..NODES {
        let node = Node::new().mesh(&meshes[random.usize(..64)]).state(&looks[random.usize(..256)]);
        nodes.push(scene.add(nodes[index / fan_out], node)?);
    }
    Ok((renderer, scene, nodes))
}

fn move_and_draw(renderer: &mut Renderer, scene: &mut Scene, nodes: &[NodeId], step: usize) -> Result<()> {
    nodes.iter().rev().step_by(step).try_for_each(|node| scene.set_transform(*node, DVec3::X * 1e-6))?;
    renderer.frame(|pass| scene.draw(pass)).map(drop)
}

#[test]
fn a_node_takes_at_most_256_bytes_in_all() -> Result<()> {
    for fan_out in [1, 10, NODES] {
        let (mut renderer, mut scene, nodes) = tree(fan_out)?;
        [1, 100].into_iter().try_for_each(|step| move_and_draw(&mut renderer, &mut scene, &nodes, step))?;
        let with_scene = BYTES.get();
        drop(scene);
        let each = with_scene.wrapping_sub(BYTES.get()) / NODES;
        println!("{each} bytes a node, with {fan_out} children to each");
        assert!((150..=256).contains(&each));
    }
    Ok(())
}

#[test]
fn a_steady_frame_allocates_nothing() -> Result<()> {
    let (mut renderer, mut scene, nodes) = tree(10)?;
    let loose = scene.add(scene.root(), Node::new().bin(1).state(Outline::new(Color::RED, 1.0)))?;
    scene.move_to(nodes[5000], loose)?;
    scene.add_state(nodes[77], StateSet::new().with(Blend::ALPHA))?;
    scene.add_state(scene.root(), LightingState::new(Lighting::default()).with_light(Light::default()))?;
    for step in [1, 100, usize::MAX] {
        (0..5).try_for_each(|_| move_and_draw(&mut renderer, &mut scene, &nodes[1..], step))?;
        let before = ALLOCATIONS.get();
        (0..3).try_for_each(|_| move_and_draw(&mut renderer, &mut scene, &nodes[1..], step))?;
        assert_eq!(ALLOCATIONS.get() - before, 0, "with every {step}th node moving");
    }
    Ok(())
}
