//! The one pipeline layout, and the descriptor sets of the submission that is being recorded.

use crate::buffer::Buffer;
use crate::context::Context;
use crate::convert::Checked;
use crate::in_flight::InFlight;
use crate::owned::Owned;
use crate::queue::Queue;
use crate::sampler::Sampler;
use crate::texture::SAMPLED_LAYOUT;
use crate::texture_table::TextureTable;
use ash::vk::{self, DescriptorType};
use drawstate_core::driver::*;
use foldhash::HashMap;
use slab::Slab;
use smallvec::SmallVec;
use std::hash::Hash;
use std::sync::Arc;
use std::{array, slice};

const SETS_PER_POOL: u32 = 256;
/// Unit `n` has these at bindings `2n` and `2n + 1`.
const UNIT_TYPES: [DescriptorType; 2] = [DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER];

const _: () = assert!(UNIFORM_GROUP == 0 && TEXTURE_GROUP == 1);

/// Sets of one layout, found by the ids of what they hold.
///
/// A resource is destroyed only after the submissions that used it, so a set of the current submission
/// never names a dead one, and nothing has to be evicted.
struct Sets<Key> {
    written: HashMap<Key, vk::DescriptorSet>,
    pools: InFlight<Owned<vk::DescriptorPool>>,
    /// How many more sets the newest pool can give.
    room: u32,
    sizes: Vec<vk::DescriptorPoolSize>,
    layout: Owned<vk::DescriptorSetLayout>,
}

impl<Key: Hash + Eq> Sets<Key> {
    /// The bindings are `types`, `repeats` times over.
    fn new(context: &Arc<Context>, types: &[DescriptorType], repeats: usize) -> DriverResult<Self> {
        let binding = |(binding, descriptor_type)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(descriptor_type)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        };
        let bindings: Vec<_> = (0..).zip(types.repeat(repeats)).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let descriptor_count = repeats as u32 * SETS_PER_POOL;
        Ok(Self {
            written: HashMap::default(),
            pools: InFlight::default(),
            room: 0,
            sizes: types.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count }).collect(),
            // SAFETY: the counts are below the limits of every device.
            layout: Owned::new(context, unsafe { context.device.create_descriptor_set_layout(&info, None) })?,
        })
    }

    #[inline]
    fn find(
        &mut self,
        queue: &Queue,
        key: Key,
        write: impl FnOnce(vk::DescriptorSet),
    ) -> DriverResult<vk::DescriptorSet> {
        if let Some(set) = self.written.get(&key) {
            return Ok(*set);
        }
        let set = self.allocate(queue)?;
        write(set);
        self.written.insert(key, set);
        Ok(set)
    }

    #[cold]
    fn allocate(&mut self, queue: &Queue) -> DriverResult<vk::DescriptorSet> {
        let pool = match self.pools.newest_of(queue.current()) {
            Some(pool) if self.room > 0 => pool.raw,
            _ => self.open_pool(queue)?,
        };
        self.room -= 1;
        let device = &queue.context.device;
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(slice::from_ref(&self.layout.raw));
        let mut set = vk::DescriptorSet::null();
        // SAFETY: one set is asked for, and there is room for one. The wrapper would allocate a `Vec`.
        unsafe { (device.fp_v1_0().allocate_descriptor_sets)(device.handle(), &info, &mut set) }
            .result_with_success(set)
            .checked("making a descriptor set")
    }

    fn open_pool(&mut self, queue: &Queue) -> DriverResult<vk::DescriptorPool> {
        let device = &queue.context.device;
        let pool = match self.pools.pop_finished(queue.finished()) {
            Some(pool) => {
                // SAFETY: the submission that used its sets has finished.
                unsafe { device.reset_descriptor_pool(pool.raw, vk::DescriptorPoolResetFlags::empty()) }
                    .checked("resetting a descriptor pool")?;
                pool
            }
            None => {
                let info =
                    vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&self.sizes);
                // SAFETY: no count is 0.
                Owned::new(&queue.context, unsafe { device.create_descriptor_pool(&info, None) })?
            }
        };
        let raw = pool.raw;
        self.pools.push(queue.current(), pool);
        self.room = SETS_PER_POOL;
        Ok(raw)
    }
}

pub(crate) struct Descriptors {
    pub layout: Owned<vk::PipelineLayout>,
    uniforms: Sets<[u32; UNIFORM_BLOCKS]>,
    /// Arrays of integers hash in one step, unlike arrays of options.
    textures: Sets<[u64; UNITS]>,
}

impl Descriptors {
    pub fn new(context: &Arc<Context>) -> DriverResult<Self> {
        let uniforms = Sets::new(context, &[DescriptorType::UNIFORM_BUFFER_DYNAMIC], UNIFORM_BLOCKS)?;
        let textures = Sets::new(context, &UNIT_TYPES, UNITS)?;
        let layouts = [uniforms.layout.raw, textures.layout.raw];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        // SAFETY: both set layouts are alive.
        let layout = Owned::new(context, unsafe { context.device.create_pipeline_layout(&info, None) })?;
        Ok(Self { layout, uniforms, textures })
    }

    /// Leaves the sets so far to the submission that is ending.
    pub fn end_submission(&mut self) {
        self.uniforms.written.clear();
        self.textures.written.clear();
    }

    #[inline]
    pub fn bind_uniforms(
        &mut self,
        queue: &Queue,
        buffers: &Slab<Buffer>,
        blocks: &[BufferSlice; UNIFORM_BLOCKS],
    ) -> DriverResult<()> {
        let ids = blocks.map(|block| block.buffer.0);
        let set = self.uniforms.find(queue, ids, |set| {
            let infos: [_; UNIFORM_BLOCKS] = array::from_fn(|block| vk::DescriptorBufferInfo {
                buffer: buffers[ids[block] as usize].raw(),
                offset: 0,
                range: UNIFORM_BLOCK_SIZES[block].into(),
            });
            let writes: [_; UNIFORM_BLOCKS] = array::from_fn(|block| {
                write(set, block, DescriptorType::UNIFORM_BUFFER_DYNAMIC).buffer_info(&infos[block..=block])
            });
            // SAFETY: the set is new, and the buffers are live stream buffers.
            unsafe { queue.context.device.update_descriptor_sets(&writes, &[]) };
        })?;
        self.bind(queue, UNIFORM_GROUP, set, &blocks.map(|block| block.offset));
        Ok(())
    }

    #[inline]
    pub fn bind_textures(
        &mut self,
        queue: &Queue,
        textures: &TextureTable,
        samplers: &[Sampler],
        units: &[Option<TextureBinding>; UNITS],
    ) -> DriverResult<()> {
        let pack = |unit: TextureBinding| u64::from(unit.texture.0) | u64::from(unit.sampler.0) << 32;
        let key = array::from_fn(|unit| units[unit].map_or(u64::MAX, pack));
        let set =
            self.textures.find(queue, key, |set| write_textures(queue, set, textures, samplers, units))?;
        self.bind(queue, TEXTURE_GROUP, set, &[]);
        Ok(())
    }

    #[inline]
    fn bind(&self, queue: &Queue, group: u32, set: vk::DescriptorSet, offsets: &[u32]) {
        let ((device, commands), point) = (queue.recorder(), vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: the set has that group's layout, and the core aligns the offsets and keeps blocks inside.
        unsafe { device.cmd_bind_descriptor_sets(commands, point, self.layout.raw, group, &[set], offsets) };
    }
}

/// Empty units stay unwritten, which is allowed for bindings that a shader does not use.
fn write_textures(
    queue: &Queue,
    set: vk::DescriptorSet,
    textures: &TextureTable,
    samplers: &[Sampler],
    units: &[Option<TextureBinding>; UNITS],
) {
    let infos = units.map(|unit| {
        let texture = &textures[unit?.texture];
        let sampler = samplers[unit?.sampler.0 as usize].for_texture(texture);
        Some([vk::DescriptorImageInfo {
            sampler,
            image_view: texture.view.as_ref()?.raw,
            image_layout: SAMPLED_LAYOUT,
        }])
    });
    let mut writes = SmallVec::<[_; 2 * UNITS]>::new();
    for (unit, info) in infos.iter().enumerate() {
        if let Some(info) = info {
            writes.extend(
                (2 * unit..).zip(UNIT_TYPES).map(|(binding, ty)| write(set, binding, ty).image_info(info)),
            );
        }
    }
    // SAFETY: the set is new, and the views and samplers are alive.
    unsafe { queue.context.device.update_descriptor_sets(&writes, &[]) };
}

fn write<'a>(set: vk::DescriptorSet, binding: usize, ty: DescriptorType) -> vk::WriteDescriptorSet<'a> {
    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding as u32).descriptor_type(ty)
}
