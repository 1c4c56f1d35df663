//! Hand-written OpenGL 4.5, through glow and EGL.

mod context;
mod resources;
pub mod state;

pub use context::Context;

use super::batch::{Batch, Batcher, Command, Instance};
use super::{Peer, changed};
use crate::cell::Variant;
use crate::picture::Picture;
use crate::scene::*;
use anyhow::{Context as _, Result};
use bytemuck::cast_slice;
use glow::{HasContext, NativeUniformLocation, TRIANGLES, UNSIGNED_SHORT};
use std::ffi::c_void;

const WORLD: NativeUniformLocation = NativeUniformLocation(0);
const MATERIAL: NativeUniformLocation = NativeUniformLocation(4);

/// `glMultiDrawElementsIndirect`, which glow lacks.
type MultiDraw = unsafe extern "system" fn(u32, u32, *const c_void, i32, i32);

pub struct Gl {
    context: Context,
    batcher: Batcher,
    bound: Bound,
    meshes: Vec<glow::VertexArray>,
    /// Where instances are written, if the variant batches.
    instances: Option<&'static mut [Instance]>,
    mapped: bool,
    multi_draw: Option<MultiDraw>,
    commands: Vec<Command>,
}

/// The context's state and texture.
struct Bound {
    state: State,
    /// Which of the scene's states that is, if known.
    state_index: Option<u8>,
    texture: u8,
    textures: Vec<glow::Texture>,
}

impl Bound {
    fn set_state(&mut self, context: &Context, new: State) {
        state::change(context, std::mem::replace(&mut self.state, new), new);
    }

    #[inline]
    fn bind(&mut self, context: &Context, scene: &Scene, state: u8, texture: u8) {
        if changed(&mut self.state_index, Some(state)) {
            self.set_state(context, scene.states[state as usize]);
        }
        if changed(&mut self.texture, texture) {
            // SAFETY: the context is current, and the texture is its own.
            unsafe { context.gl.bind_texture(glow::TEXTURE_2D, Some(self.textures[texture as usize])) }
        }
    }
}

impl Gl {
    pub fn new(scene: &Scene, variant: Variant) -> Result<Self> {
        let (context, assets, mapped) = (Context::core()?, &scene.assets, variant.has("mapped"));
        resources::program(&context, variant)?;
        let meshes = assets
            .vertex_buffers(variant.is_batched())
            .map(|vertices| resources::mesh(&context, vertices, &assets.indices))
            .collect::<Result<_>>()?;
        let instances = variant
            .is_batched()
            .then(|| resources::instances(&context, scene.objects.len(), mapped))
            .transpose()?;
        // An array is texture 0 to every batch, so it stays bound.
        let textures: Vec<_> = assets
            .texels
            .chunks(TEXTURE_BYTES * variant.textures_per_binding())
            .map(|texels| resources::texture(&context, texels))
            .collect::<Result<_>>()?;
        let address = context.address("glMultiDrawElementsIndirect");
        // SAFETY: that function has this signature, and a null address becomes `None`.
        let multi_draw = unsafe { std::mem::transmute::<*const c_void, Option<MultiDraw>>(address) };
        Ok(Self {
            context,
            batcher: Batcher::new(scene, variant),
            bound: Bound {
                state: State::OPAQUE,
                state_index: None,
                texture: textures.len() as u8 - 1,
                textures,
            },
            meshes,
            instances,
            mapped,
            multi_draw: variant
                .has("indirect")
                .then(|| multi_draw.context("no indirect draws"))
                .transpose()?,
            commands: Vec::new(),
        })
    }

    fn draw_each(&mut self, scene: &Scene) {
        let (gl, mut mesh, mut material) = (&self.context.gl, None, None);
        for &index in &self.batcher.order {
            let object = scene.objects[index as usize];
            self.bound.bind(&self.context, scene, object.state, object.texture);
            // SAFETY: the context is current, and each mesh has that many indices, all within its vertices.
            unsafe {
                if changed(&mut mesh, Some(object.mesh)) {
                    gl.bind_vertex_array(Some(self.meshes[object.mesh as usize]));
                }
                if changed(&mut material, Some(object.material)) {
                    gl.uniform_4_f32_slice(
                        Some(&MATERIAL),
                        &scene.assets.materials[object.material as usize],
                    );
                }
                gl.uniform_matrix_3x4_f32_slice(
                    Some(&WORLD),
                    false,
                    cast_slice(&scene.rows[index as usize][..3]),
                );
                gl.draw_elements(TRIANGLES, BOX_INDICES as i32, UNSIGNED_SHORT, 0);
            }
        }
    }

    fn draw_instanced(&mut self, scene: &Scene) {
        for batch in &self.batcher.batches {
            self.bound.bind(&self.context, scene, batch.state, batch.texture);
            // SAFETY: the context is current, and the batch lies within the mesh and instance buffers.
            unsafe {
                self.context.gl.draw_elements_instanced_base_vertex_base_instance(
                    TRIANGLES,
                    BOX_INDICES as i32,
                    UNSIGNED_SHORT,
                    0,
                    batch.count as i32,
                    batch.base_vertex(),
                    batch.first,
                );
            }
        }
    }

    fn draw_indirect(&mut self, scene: &Scene, multi_draw: MultiDraw) {
        self.commands.clear();
        self.commands.extend(self.batcher.batches.iter().map(Batch::command));
        let commands = cast_slice(&self.commands);
        // SAFETY: the context is current, and the driver reads no more than the slice.
        unsafe {
            self.context.gl.buffer_data_u8_slice(glow::DRAW_INDIRECT_BUFFER, commands, glow::STREAM_DRAW)
        };
        for (offset, run) in self.batcher.multi_draws() {
            self.bound.bind(&self.context, scene, run[0].state, run[0].texture);
            // SAFETY: the pointer is the offset of this run's commands in the buffer just filled.
            unsafe { multi_draw(TRIANGLES, UNSIGNED_SHORT, offset as *const c_void, run.len() as i32, 0) };
        }
    }
}

impl Peer for Gl {
    fn submit(&mut self, scene: &Scene, frame: &Frame) -> Result<()> {
        // A clear obeys the depth mask.
        self.bound.set_state(&self.context, State { depth_write: true, ..self.bound.state });
        self.bound.state_index = None;
        // SAFETY: the context is current.
        unsafe { self.context.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT) };
        self.batcher.arrange(scene, frame.objects.clone());
        if let Some(instances) = &mut self.instances {
            let instances = &mut instances[..frame.objects.len()];
            self.batcher.pack(scene, |position, instance| instances[position] = instance);
            if !self.mapped {
                // SAFETY: the context is current, and the bound buffer has room for every object.
                unsafe {
                    self.context.gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, cast_slice(instances))
                };
            }
            match self.multi_draw {
                Some(multi_draw) => self.draw_indirect(scene, multi_draw),
                None => self.draw_instanced(scene),
            }
        } else {
            self.draw_each(scene);
        }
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
