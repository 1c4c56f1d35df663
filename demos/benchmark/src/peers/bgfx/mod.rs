//! bgfx with no render thread, through bgfx-sys. It has no polygon offset, so that state is left out.

mod resources;

use super::Peer;
use super::batch::{Batcher, Instance};
use crate::cell::{Api, Variant};
use crate::picture::Picture;
use crate::scene::*;
use anyhow::{Result, ensure};
use bgfx_sys::*;
use resources::texture;
use std::mem::zeroed;
use std::ptr::null;

const DRAWING_VIEW: u16 = 0;
const READING_VIEW: u16 = 1;

/// bgfx has started, on this thread, and all these handles stay valid.
pub struct Bgfx {
    name: String,
    batcher: Batcher,
    batched: bool,
    states: Vec<u64>,
    program: bgfx_program_handle_t,
    material: bgfx_uniform_handle_t,
    sampler: bgfx_uniform_handle_t,
    meshes: Vec<resources::Mesh>,
    textures: Vec<bgfx_texture_handle_t>,
    target: bgfx_texture_handle_t,
    one_pixel: bgfx_texture_handle_t,
    all_pixels: bgfx_texture_handle_t,
}

/// Starts bgfx, and names its device.
fn start(api: Api) -> Result<String> {
    // SAFETY: a process starts one peer, and the settings are plain data that bgfx fills in.
    unsafe {
        // Called before `bgfx_init`, this keeps rendering on the calling thread.
        bgfx_render_frame(-1);
        let mut init = zeroed();
        bgfx_init_ctor(&mut init);
        init.type_ = match api {
            Api::Vulkan => BGFX_RENDERER_TYPE_VULKAN,
            Api::Gl => BGFX_RENDERER_TYPE_OPENGL,
            Api::Null => BGFX_RENDERER_TYPE_NOOP,
        };
        (init.resolution.width, init.resolution.height, init.limits.transientVbSize) = (0, 0, 8 << 20);
        ensure!(bgfx_init(&init) && bgfx_get_renderer_type() == init.type_, "bgfx does not start on {api}");
        Ok(format!("a device of vendor {:#x}", (*bgfx_get_caps()).vendorId))
    }
}

fn state_bits(state: &State, vulkan: bool) -> u64 {
    const FACTORS: [u32; 7] = [
        BGFX_STATE_BLEND_ZERO,
        BGFX_STATE_BLEND_ONE,
        BGFX_STATE_BLEND_SRC_COLOR,
        BGFX_STATE_BLEND_INV_SRC_COLOR,
        BGFX_STATE_BLEND_SRC_ALPHA,
        BGFX_STATE_BLEND_INV_SRC_ALPHA,
        BGFX_STATE_BLEND_INV_DST_COLOR,
    ];
    const COMPARES: [u32; 3] =
        [BGFX_STATE_DEPTH_TEST_LESS, BGFX_STATE_DEPTH_TEST_LEQUAL, BGFX_STATE_DEPTH_TEST_ALWAYS];
    let blend = state.blend.map_or(0, |[source, target]| {
        let color = FACTORS[source as usize] | FACTORS[target as usize] << 4;
        color | color << 8
    });
    let back = if vulkan { BGFX_STATE_CULL_CCW } else { BGFX_STATE_CULL_CW };
    u64::from(BGFX_STATE_WRITE_RGB | BGFX_STATE_WRITE_A | blend | COMPARES[state.compare as usize])
        | if state.depth_write { BGFX_STATE_WRITE_Z } else { 0 }
        | if state.cull { back } else { 0 }
}

impl Bgfx {
    pub fn new(scene: &Scene, variant: Variant, api: Api) -> Result<Self> {
        let name = start(api)?;
        let (assets, vulkan, rgba) = (&scene.assets, api == Api::Vulkan, BGFX_TEXTURE_FORMAT_RGBA8);
        let targets = [
            texture(SIZE, rgba, BGFX_TEXTURE_RT, None),
            texture(SIZE, BGFX_TEXTURE_FORMAT_D32F, BGFX_TEXTURE_RT_WRITE_ONLY, None),
        ];
        let order = if scene.wants_sorting() { BGFX_VIEW_MODE_DEFAULT } else { BGFX_VIEW_MODE_SEQUENTIAL };
        let projection = projection(if vulkan { -1.0 } else { 1.0 }, vulkan);
        // SAFETY: bgfx has started, and copies what each pointer leads to before the call returns.
        let (material, sampler) = unsafe {
            bgfx_set_view_frame_buffer(
                DRAWING_VIEW,
                bgfx_create_frame_buffer_from_handles(2, targets.as_ptr(), false),
            );
            bgfx_set_view_rect(DRAWING_VIEW, 0, 0, SIZE as u16, SIZE as u16);
            bgfx_set_view_clear(DRAWING_VIEW, (BGFX_CLEAR_COLOR | BGFX_CLEAR_DEPTH) as u16, 0, 1.0, 0);
            bgfx_set_view_mode(DRAWING_VIEW, order);
            bgfx_set_view_transform(DRAWING_VIEW, null(), projection.as_ptr().cast());
            (
                bgfx_create_uniform(c"u_material".as_ptr(), BGFX_UNIFORM_TYPE_VEC4, 1),
                bgfx_create_uniform(c"s_image".as_ptr(), BGFX_UNIFORM_TYPE_SAMPLER, 1),
            )
        };
        let clamped = u64::from(BGFX_SAMPLER_U_CLAMP | BGFX_SAMPLER_V_CLAMP);
        let readable = BGFX_TEXTURE_BLIT_DST | BGFX_TEXTURE_READ_BACK;
        Ok(Self {
            name,
            batcher: Batcher::new(scene, variant),
            batched: variant.is_batched(),
            states: scene.states.iter().map(|state| state_bits(state, vulkan)).collect(),
            program: resources::program(vulkan, variant.is_batched()),
            material,
            sampler,
            meshes: assets
                .vertex_buffers(false)
                .map(|vertices| resources::mesh(vertices, &assets.indices))
                .collect(),
            textures: assets
                .textures()
                .map(|texels| texture(TEXTURE_SIZE, rgba, clamped, Some(texels)))
                .collect(),
            target: targets[0],
            one_pixel: texture(1, rgba, readable, None),
            all_pixels: texture(SIZE, rgba, readable, None),
        })
    }

    /// Submits a draw, with a key that bgfx sorts by where the view allows it.
    ///
    /// # Safety
    /// The encoder has begun and not ended.
    unsafe fn draw(&self, encoder: *mut bgfx_encoder_t, state: u8, texture: u8, mesh: u8) {
        let ((vertices, indices), key) =
            (self.meshes[mesh as usize], u32::from_be_bytes([0, state, texture, mesh]));
        // SAFETY: by this function's contract.
        unsafe {
            bgfx_encoder_set_state(encoder, self.states[state as usize], 0);
            bgfx_encoder_set_texture(encoder, 0, self.sampler, self.textures[texture as usize], u32::MAX);
            bgfx_encoder_set_vertex_buffer(encoder, 0, vertices, 0, u32::MAX);
            bgfx_encoder_set_index_buffer(encoder, indices, 0, u32::MAX);
            bgfx_encoder_submit(encoder, DRAWING_VIEW, self.program, key, BGFX_DISCARD_ALL as u8);
        }
    }

    fn read_through(&self, readable: bgfx_texture_handle_t, size: u16) -> Vec<u8> {
        let mut pixels = vec![0; usize::from(size).pow(2) * 4];
        // SAFETY: `readable` is of this size, and the pixels outlive the frame in which bgfx writes them.
        unsafe {
            bgfx_blit(READING_VIEW, readable, 0, 0, 0, 0, self.target, 0, 0, 0, 0, size, size, 1);
            let ready = bgfx_read_texture(readable, pixels.as_mut_ptr().cast(), 0);
            while bgfx_frame(false) < ready {}
        }
        pixels
    }
}

impl Peer for Bgfx {
    fn submit(&mut self, scene: &Scene, frame: &Frame) -> Result<()> {
        let range = frame.objects.clone();
        // SAFETY: the encoder is used only until it ends. bgfx copies each matrix and material at once, and
        // its instance memory is checked to have room for every position that `pack` gives.
        unsafe {
            let encoder = bgfx_encoder_begin(false);
            if self.batched {
                let mut instances = zeroed();
                bgfx_alloc_instance_data_buffer(
                    &mut instances,
                    range.len() as u32,
                    size_of::<Instance>() as u16,
                );
                ensure!(instances.num as usize == range.len(), "bgfx has no room for the instances");
                self.batcher.arrange(scene, range);
                self.batcher.pack(scene, |position, instance| {
                    instances.data.cast::<Instance>().add(position).write(instance)
                });
                for batch in &self.batcher.batches {
                    bgfx_encoder_set_instance_data_buffer(encoder, &instances, batch.first, batch.count);
                    self.draw(encoder, batch.state, batch.texture, batch.mesh);
                }
            } else {
                for (object, rows) in scene.objects[range.clone()].iter().zip(&scene.rows[range]) {
                    let material = &scene.assets.materials[object.material as usize];
                    bgfx_encoder_set_transform(encoder, rows.as_ptr().cast(), 1);
                    bgfx_encoder_set_uniform(encoder, self.material, material.as_ptr().cast(), 1);
                    self.draw(encoder, object.state, object.texture, object.mesh);
                }
            }
            bgfx_encoder_end(encoder);
            bgfx_frame(false);
        }
        Ok(())
    }

    /// bgfx cannot wait for the GPU except by reading something back.
    fn wait(&mut self) -> Result<()> {
        self.read_through(self.one_pixel, 1);
        Ok(())
    }

    fn read(&mut self) -> Result<Picture> {
        Ok(Picture(self.read_through(self.all_pixels, SIZE as u16)))
    }

    fn device(&self) -> String {
        self.name.clone()
    }
}
