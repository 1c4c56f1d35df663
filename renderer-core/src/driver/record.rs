//! What a driver was last told, and the decision of what to tell it next.

use super::*;

/// Remembers the state that has reached a driver, so that only differences are sent.
///
/// A new record knows nothing, as is right at the start of a pass.
#[derive(Clone, Debug)]
pub struct StateRecord {
    raster: Raster,
    unknown: Fields,
    pipeline: Option<PipelineId>,
    uniforms: Option<[BufferSlice; UNIFORM_BLOCKS]>,
    textures: [Option<TextureBinding>; UNITS],
    /// A bit for each unit of `textures` that holds one.
    bound_units: u32,
    geometry: Option<GeometryBinding>,
    sent: u64,
}

impl Default for StateRecord {
    fn default() -> Self {
        Self {
            raster: Raster::default(),
            unknown: Fields::ALL,
            pipeline: None,
            uniforms: None,
            textures: [None; UNITS],
            bound_units: 0,
            geometry: None,
            sent: 0,
        }
    }
}

impl StateRecord {
    /// Forgets some raster fields, so that each is sent when a draw next needs it.
    pub fn invalidate(&mut self, fields: Fields) {
        self.unknown = self.unknown | fields;
    }

    /// Forgets everything, bindings included.
    pub fn invalidate_all(&mut self) {
        *self = Self { sent: self.sent, ..Self::default() };
    }

    /// How many calls it has made.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// Makes the driver hold these `fields` of `raster`.
    #[inline]
    pub fn apply_raster(
        &mut self,
        raster: &Raster,
        fields: Fields,
        driver: &mut (impl ApplyRaster + ?Sized),
    ) {
        let changed = (self.raster.difference(raster) | self.unknown) & fields;
        self.raster = self.raster.with_fields_of(raster, fields);
        self.unknown = self.unknown & !fields;
        self.sent += u64::from(raster.send(changed, driver));
    }

    #[inline]
    pub(crate) fn apply_pipeline(&mut self, pipeline: PipelineId, driver: &mut dyn Driver) {
        if self.pipeline.replace(pipeline) != Some(pipeline) {
            driver.apply_pipeline(pipeline);
            self.sent += 1;
        }
    }

    #[inline]
    pub(crate) fn apply_uniforms(&mut self, blocks: &[BufferSlice; UNIFORM_BLOCKS], driver: &mut dyn Driver) {
        if self.uniforms.as_ref() == Some(blocks) {
            return;
        }
        let is_new = |block: &usize| self.uniforms.is_none_or(|old| old[*block] != blocks[*block]);
        driver.apply_uniforms(blocks, (0..UNIFORM_BLOCKS).filter(is_new).map(|block| 1 << block).sum());
        self.uniforms = Some(*blocks);
        self.sent += 1;
    }

    /// Binds the `units` that have their bit set, and empties the others.
    #[inline]
    pub(crate) fn apply_textures(
        &mut self,
        units: u32,
        binding: impl Fn(usize) -> TextureBinding,
        driver: &mut dyn Driver,
    ) {
        let (mut changed, mut remaining) = (0, units | self.bound_units);
        while remaining != 0 {
            let unit = remaining.trailing_zeros() as usize % UNITS;
            remaining &= remaining - 1;
            let wanted = (units >> unit & 1 != 0).then(|| binding(unit));
            changed |= u32::from(self.textures[unit] != wanted) << unit;
            self.textures[unit] = wanted;
        }
        self.bound_units = units;
        if changed != 0 {
            driver.apply_textures(&self.textures, changed);
            self.sent += 1;
        }
    }

    #[inline]
    pub(crate) fn apply_geometry(&mut self, geometry: GeometryBinding, driver: &mut dyn Driver) {
        match self.geometry.replace(geometry) {
            Some(old) if old == geometry => return,
            Some(old) if GeometryBinding { instances: geometry.instances, ..old } == geometry => {
                driver.apply_instances(geometry.layout, geometry.instances);
            }
            _ => driver.apply_geometry(&geometry),
        }
        self.sent += 1;
    }

    /// Clears whatever the write masks and the scissor are.
    pub(crate) fn clear(&mut self, values: &Clear, rect: Rect, driver: &mut dyn Driver) {
        let masks = [
            (values.color.is_some(), Field::ColorMask),
            (values.depth.is_some(), Field::DepthWrite),
            (values.stencil.is_some(), Field::StencilFront),
            (values.stencil.is_some(), Field::StencilBack),
        ];
        let needed = masks.into_iter().filter(|(cleared, _)| *cleared);
        let fields = needed.fold(Fields::from(Field::Scissor), |fields, (_, mask)| fields | mask);
        let mut open = Raster::default();
        open.set_scissor(rect);
        self.apply_raster(&open, fields & driver.capabilities().dynamic, driver);
        driver.clear(values, rect);
    }
}
