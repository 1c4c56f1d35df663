//! From the state in force and a kind of geometry to all that a batch needs, in one look-up.

use super::queue::Order;
use super::setup::{Setup, SetupKey, TextureTraits};
use super::states::{GROUPS, RASTER, SHADING, TEXTURES, USER};
use crate::driver::BufferSlice;
use crate::shading::blocks::user_block;
use crate::store::geometry::Shape;
use crate::store::strokes::Stroke;
use crate::{Device, Error, Result, Shader};
use foldhash::HashMap;
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    groups: [u32; GROUPS],
    /// The view, the shape and whether the object is mirrored.
    rest: u64,
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(bytemuck::cast(self.groups));
        hasher.write_u64(self.rest);
    }
}

/// A setup, with the textures and the user's uniforms, which change more often.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub setup: u32,
    pub textures: u32,
    pub family: u32,
    pub user: Option<BufferSlice>,
    pub stroke: Option<Stroke>,
    pub order: Order,
}

/// The number of a recipe, with as much of it as most draws need.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub recipe: u32,
    pub order: Order,
    pub stroked: bool,
}

#[derive(Default)]
pub(super) struct Recipes {
    /// `None` where nothing can be drawn.
    by_key: HashMap<Key, Option<Ticket>>,
    pub all: Vec<Recipe>,
    /// By the numbers of the shading state, which holds the shader, and of the user attributes.
    user_blocks: HashMap<(u32, u32), BufferSlice>,
    bytes: Vec<u8>,
}

impl Recipes {
    pub fn clear(&mut self) {
        self.by_key.clear();
        self.all.clear();
        self.user_blocks.clear();
    }
}

impl Device {
    /// `None` if nothing can be drawn, or if that failed the frame.
    #[inline(always)]
    pub(super) fn recipe(&mut self, shape: Shape, mirrored: bool) -> Option<Ticket> {
        self.frame.states.settle();
        let state = &self.frame.states.current;
        let geometry = shape.format << 3 | (shape.form as u32) << 1 | u32::from(mirrored);
        let key = Key { groups: state.groups, rest: u64::from(state.view) << 32 | u64::from(geometry) };
        match self.frame.recipes.by_key.get(&key) {
            Some(known) => *known,
            None => self.add_recipe(key, shape, mirrored),
        }
    }

    #[inline(never)]
    fn add_recipe(&mut self, key: Key, shape: Shape, mirrored: bool) -> Option<Ticket> {
        let made = self.make_recipe(key.groups, shape, mirrored);
        let recipe = self.frame.check(made).flatten();
        let recipes = &mut self.frame.recipes;
        let next = recipes.all.len() as u32;
        let ticket = recipe.map(|Recipe { order, stroke, .. }| Ticket {
            recipe: next,
            order,
            stroked: stroke.is_some(),
        });
        recipes.all.extend(recipe);
        recipes.by_key.insert(key, ticket);
        ticket
    }

    fn make_recipe(&mut self, groups: [u32; GROUPS], shape: Shape, mirrored: bool) -> Result<Option<Recipe>> {
        let slots = self.frame.states.textures.table[groups[TEXTURES]];
        let (mut traits, mut drawn_to) = (TextureTraits::default(), 0u32);
        for (unit, slot) in slots.into_iter().enumerate().filter(|(_, slot)| *slot != 0) {
            let texture = &mut self.textures.all[slot as usize - 1];
            texture.last_frame = self.frame.number;
            traits.0[unit] = Some(texture.traits);
            if texture.description.attachment {
                let target = &self.targets.all[self.frame.states.view().destination.slot as usize];
                drawn_to |= u32::from(target.textures.contains(&(slot - 1))) << unit;
            }
        }
        let (raster, shading, view) = (groups[RASTER], groups[SHADING], self.frame.states.current.view);
        let Some(index) = self.setup(SetupKey { raster, shading, view, traits, shape, mirrored })? else {
            return Ok(None);
        };
        let setup = &self.frame.setups.all[index as usize];
        if drawn_to & setup.units != 0 {
            return Err(Error::FeedbackLoop((drawn_to & setup.units).trailing_zeros() as usize));
        }
        let Setup { stroke, order, family, .. } = *setup;
        let user = if setup.reads_user_block { self.user_block(shading, groups[USER])? } else { None };
        Ok(Some(Recipe { setup: index, textures: groups[TEXTURES], family, user, stroke, order }))
    }

    fn user_block(&mut self, shading: u32, user: u32) -> Result<Option<BufferSlice>> {
        let (states, Recipes { user_blocks, bytes, .. }) = (&self.frame.states, &mut self.frame.recipes);
        if let Some(known) = user_blocks.get(&(shading, user)) {
            return Ok(Some(*known));
        }
        let Some(shader) = states.shading(shading).get::<Shader>() else { return Ok(None) };
        user_block(shader, states.user(user), bytes)?;
        let block = self.gpu.stream_uniforms(bytes)?;
        user_blocks.insert((shading, user), block);
        Ok(Some(block))
    }
}
