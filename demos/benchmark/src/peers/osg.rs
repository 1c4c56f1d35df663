//! OpenSceneGraph, through osg/peer.cpp. That is a library loaded on demand, so the other peers run
//! where OpenSceneGraph is missing.

use super::Peer;
use super::gl::{Context, state};
use crate::cell::{Api, Variant};
use crate::picture::Picture;
use crate::scene::*;
use anyhow::{Context as _, Result};
use glam::Mat4;
use std::ffi::c_void;
use std::marker::PhantomData;

/// Lies beside the program.
const LIBRARY: &str = "libdrawstate_benchmark_osg.so";

// These types mirror the ones in osg/peer.h.

#[repr(C)]
struct Span<'a, T> {
    start: *const T,
    size: usize,
    borrow: PhantomData<&'a [T]>,
}

fn span<T>(items: &[T]) -> Span<'_, T> {
    Span { start: items.as_ptr(), size: items.len(), borrow: PhantomData }
}

#[repr(C)]
struct GlState {
    factors: [u32; 2],
    compare: u32,
    blend: bool,
    depth_write: bool,
    cull: bool,
    offset: bool,
}

#[repr(C)]
struct Description<'a> {
    states: Span<'a, GlState>,
    materials: Span<'a, [f32; 4]>,
    vertices: Span<'a, Vertex>,
    indices: Span<'a, u16>,
    texels: Span<'a, u8>,
    objects: Span<'a, Object>,
    parents: Span<'a, u32>,
    transforms: Span<'a, Mat4>,
    projection: [f32; 16],
    objects_per_frame: usize,
    box_vertices: usize,
    texture_size: u32,
    picture_size: u32,
    polygon_offset: f32,
    uniform: bool,
    keep_order: bool,
    fixed_function: bool,
    vertex_array_objects: bool,
}

#[repr(C)]
struct Step<'a> {
    first_object: usize,
    view: [f32; 16],
    nodes: Span<'a, u32>,
    transforms: Span<'a, Mat4>,
}

type Create = unsafe extern "C" fn(&Description) -> *mut c_void;
type Draw = unsafe extern "C" fn(*mut c_void, &Step);

pub struct Osg {
    context: Context,
    _library: libloading::Library,
    draw: Draw,
    graph: *mut c_void,
    /// Where nothing moves, each frame hands over its objects' matrices again, as with every other peer.
    at_rest: Moves,
}

impl Osg {
    pub fn new(scene: &Scene, variant: Variant, api: Api) -> Result<Self> {
        let path = std::env::current_exe()?.with_file_name(LIBRARY);
        // SAFETY: the library is built from osg/peer.cpp, which gives these functions these signatures.
        let (create, draw, library) = unsafe {
            let library = libloading::Library::new(path).context("OpenSceneGraph does not load")?;
            (*library.get::<Create>(b"peer_create")?, *library.get::<Draw>(b"peer_draw")?, library)
        };
        let context = Context::compatibility()?;
        let states: Vec<_> = scene.states.iter().map(gl_state).collect();
        let description = Description {
            states: span(&states),
            materials: span(&scene.assets.materials),
            vertices: span(&scene.assets.vertices),
            indices: span(&scene.assets.indices),
            texels: span(&scene.assets.texels),
            objects: span(&scene.objects),
            parents: span(&scene.parents),
            transforms: span(&scene.transforms),
            projection: Mat4::from_cols_array_2d(&projection(1.0, false)).transpose().to_cols_array(),
            objects_per_frame: scene.timed[0].objects.len(),
            box_vertices: BOX_VERTICES,
            texture_size: TEXTURE_SIZE,
            picture_size: SIZE,
            polygon_offset: POLYGON_OFFSET,
            uniform: scene.is_uniform(),
            keep_order: scene.needs_order(),
            fixed_function: variant.has("fixed"),
            vertex_array_objects: variant.has("vao"),
        };
        // SAFETY: the context is current, the scene's indices are in range, and the call keeps no pointer.
        let graph = unsafe { create(&description) };
        let at_rest =
            Moves { nodes: (0..scene.objects.len() as u32).collect(), transforms: scene.transforms.clone() };
        let mut osg = Self { context, _library: library, draw, graph, at_rest };
        if api == Api::Null {
            // One real frame makes all OpenGL objects. After it only OpenSceneGraph's own cost is left.
            osg.submit(scene, &scene.warm_up[0])?;
            osg.wait()?;
            osg.context.release()?;
        }
        Ok(osg)
    }
}

fn gl_state(from: &State) -> GlState {
    GlState {
        factors: from.factors().map(state::factor),
        compare: state::compare(from.compare),
        blend: from.blend.is_some(),
        depth_write: from.depth_write,
        cull: from.cull,
        offset: from.offset,
    }
}

impl Peer for Osg {
    fn submit(&mut self, _: &Scene, frame: &Frame) -> Result<()> {
        let (moves, range) = match frame.moves.nodes.len() {
            0 => (&self.at_rest, frame.objects.clone()),
            count => (&*frame.moves, 0..count),
        };
        let step = Step {
            first_object: frame.objects.start,
            view: frame.view.to_cols_array(),
            nodes: span(&moves.nodes[range.clone()]),
            transforms: span(&moves.transforms[range]),
        };
        // SAFETY: `graph` came from this library and is never freed, and the nodes are its scene's.
        unsafe { (self.draw)(self.graph, &step) };
        self.context.flush();
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.context.finish();
        Ok(())
    }

    fn read(&mut self) -> Result<Picture> {
        self.context.read()
    }

    fn device(&self) -> String {
        self.context.device.clone()
    }
}
