//! The pipeline, raster state, uniforms and samplers that a combination of states comes to.

use super::queue::Order;
use super::rasterize::{Rasterization, fit_to_target};
use super::values::Shading;
use super::view::View;
use crate::driver::*;
use crate::gpu::Gpu;
use crate::shading::LineRule;
use crate::shading::blocks::*;
use crate::shading::cache::{PipelineKey, Request};
use crate::shading::choice::Choice;
use crate::state::{Mirroring, Sampler};
use crate::store::geometry::Shape;
use crate::store::strokes::Stroke;
use crate::store::textures::Traits;
use crate::{Device, Result};
use bytemuck::bytes_of;
use foldhash::HashMap;
use glam::Mat4;
use std::hash::{Hash, Hasher};

/// Of each unit's texture.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct TextureTraits(pub [Option<Traits>; UNITS]);

impl Hash for TextureTraits {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let byte = |traits: Traits| 1 | (traits.kind as u8) << 1 | (traits.channels as u8) << 3;
        hasher.write_u64(u64::from_ne_bytes(self.0.map(|traits| traits.map_or(0, byte))));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SetupKey {
    pub raster: u32,
    pub shading: u32,
    pub view: u32,
    pub traits: TextureTraits,
    pub shape: Shape,
    pub mirrored: bool,
}

pub(super) struct Setup {
    pub raster: Raster,
    /// The fields to apply, and how many they are.
    pub fields: Fields,
    pub field_count: u32,
    pub pipeline: PipelineId,
    pub layout: LayoutId,
    pub topology: Topology,
    /// The materials and the user's block are filled in for each batch.
    pub uniforms: [BufferSlice; UNIFORM_BLOCKS],
    /// A bit for each unit that is sampled.
    pub units: u32,
    pub samplers: [SamplerId; UNITS],
    pub reads_user_block: bool,
    pub stroke: Option<Stroke>,
    pub order: Order,
    /// The first setup of the frame with the same shading state, by which a queue keeps those together.
    pub family: u32,
    pub to_nearness: Mat4,
}

/// What the content of a uniform block follows from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BlockKey {
    View { view: u32, viewport: (i16, i16, u16, u16) },
    Shading { shading: u32, view: u32, stroke: StrokeValues },
    Units { shading: u32, view: u32 },
}

#[derive(Default)]
pub(super) struct Setups {
    by_key: HashMap<SetupKey, u32>,
    pub all: Vec<Setup>,
    blocks: HashMap<BlockKey, BufferSlice>,
    families: HashMap<u32, u32>,
}

impl Setups {
    pub fn clear(&mut self) {
        self.by_key.clear();
        self.all.clear();
        self.blocks.clear();
        self.families.clear();
    }

    fn block(
        &mut self,
        key: BlockKey,
        write: impl FnOnce() -> DriverResult<BufferSlice>,
    ) -> DriverResult<BufferSlice> {
        if let Some(known) = self.blocks.get(&key) {
            return Ok(*known);
        }
        let block = write()?;
        self.blocks.insert(key, block);
        Ok(block)
    }

    fn uniforms(
        &mut self,
        gpu: &mut Gpu,
        key: &SetupKey,
        values: &BlockValues,
    ) -> DriverResult<[BufferSlice; UNIFORM_BLOCKS]> {
        let &BlockValues { view, shading, viewport, reversed, stroke, reads_units } = values;
        let place = (viewport.x, viewport.y, viewport.width, viewport.height);
        let mut blocks = [self.block(BlockKey::View { view: key.view, viewport: place }, || {
            let block = ViewBlock::new(
                &view.camera.view,
                &view.to_eye(),
                &view.projection(viewport, reversed),
                viewport,
            );
            gpu.stream_uniforms(bytes_of(&block))
        })?; UNIFORM_BLOCKS];
        blocks[SHADING] = self
            .block(BlockKey::Shading { shading: key.shading, view: key.view, stroke }, || {
                gpu.stream_uniforms(bytes_of(&ShadingBlock::new(shading, &view.camera.view, stroke)))
            })?;
        if reads_units {
            blocks[TEXTURE_UNITS] = self
                .block(BlockKey::Units { shading: key.shading, view: key.view }, || {
                    gpu.stream_uniforms(bytes_of(&UnitBlock::all(shading, &view.camera.view)))
                })?;
        }
        Ok(blocks)
    }
}

struct BlockValues<'a> {
    view: &'a View,
    shading: Shading<'a>,
    viewport: ViewportBox,
    reversed: bool,
    stroke: StrokeValues,
    reads_units: bool,
}

impl Device {
    /// The number of the setup; `None` if nothing can be drawn.
    pub(super) fn setup(&mut self, key: SetupKey) -> Result<Option<u32>> {
        if let Some(known) = self.frame.setups.by_key.get(&key) {
            return Ok(Some(*known));
        }
        let Some(setup) = self.make_setup(&key)? else { return Ok(None) };
        let Setups { by_key, all, .. } = &mut self.frame.setups;
        by_key.insert(key, all.len() as u32);
        all.push(setup);
        Ok(Some(all.len() as u32 - 1))
    }

    fn make_setup(&mut self, key: &SetupKey) -> Result<Option<Setup>> {
        let Self { gpu, frame, meshes, textures, targets, pipelines, .. } = self;
        let states = &frame.states;
        let (given, shading, view) =
            (&states.rasters.table[key.raster], states.shading(key.shading), &states.views[key.view]);
        let target = &targets.all[view.destination.slot as usize];
        let Some(mut fitted) = fit_to_target(*given, target, &gpu.capabilities)? else { return Ok(None) };
        if key.mirrored != view.mirrors() && shading.get() != Some(&Mirroring::Ignore) {
            fitted.set_front_face(fitted.front_face().flipped());
        }
        let Rasterization { raster, relevant, topology, stroke, edges } =
            Rasterization::new(fitted, key.shape.form, &shading.look(), &gpu.capabilities);

        let vertex_format = meshes.formats.get(key.shape.format);
        let target_formats = &targets.formats[target.formats as usize];
        let Choice { body, mut wrapping, sets, units } = Choice::new(
            shading,
            &key.traits.0,
            vertex_format,
            key.shape.form,
            stroke,
            target_formats.colors.len(),
        )?;
        wrapping.lines = edges.then_some(if target_formats.samples > 1 {
            LineRule::Rectangles
        } else {
            LineRule::Classic
        });
        let (dynamic, user) = (gpu.capabilities.dynamic, shading.get::<crate::Shader>());
        let baked = Raster::default().with_fields_of(&raster, relevant & !dynamic);
        let pipeline_key = PipelineKey {
            vertex_format: key.shape.format,
            sets,
            topology,
            target_formats: target.formats,
            raster: baked,
        };
        let request = Request { body, user, wrapping, key: pipeline_key, vertex_format, target_formats };
        let (pipeline, layout) = pipelines.find(gpu, request, &mut frame.stats)?;

        let mut samplers = [SamplerId(0); UNITS];
        for (unit, traits) in key.traits.0.into_iter().enumerate().filter(|(unit, _)| units >> unit & 1 != 0)
        {
            let sampler = shading.get_at(unit).unwrap_or(&Sampler::LINEAR);
            samplers[unit] =
                traits.map_or(Ok(SamplerId(0)), |traits| textures.sampler(gpu, sampler, traits))?;
        }
        let values = BlockValues {
            view,
            shading,
            viewport: raster.viewport(),
            reversed: target.reversed(),
            stroke: stroke.map(|_| StrokeValues::of(&fitted)).unwrap_or_default(),
            reads_units: units != 0 || user.is_some(),
        };
        Ok(Some(Setup {
            raster,
            fields: relevant & dynamic,
            field_count: (relevant & dynamic).count(),
            pipeline,
            layout,
            topology,
            uniforms: frame.setups.uniforms(gpu, key, &values)?,
            units,
            samplers,
            reads_user_block: user.is_some_and(|shader| shader.0.resources.uniform_bytes > 0),
            stroke,
            order: Order::of(given, key.shape.form),
            family: *frame.setups.families.entry(key.shading).or_insert(frame.setups.all.len() as u32),
            to_nearness: view.to_nearness().as_mat4(),
        }))
    }
}
