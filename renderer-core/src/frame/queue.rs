//! Sorts draws for long batches, in time that grows no faster than their count.

use super::instance::Instance;
use super::intern::Interner;
use super::recipe::Recipe;
use crate::driver::{DriverResult, Raster};
use crate::state::hash::BitHash;
use crate::state::{ColorMask, Compare, PolygonMode};
use crate::store::geometry::{Form, Part};
use std::hash::Hasher;

/// How a draw may be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    /// By these, and then as suits batching: edges and decals land on their faces.
    Opaque { depth_func: u8, dimensions_lost: u8 },
    /// After the opaque ones, back to front.
    Blended,
    /// Not at all, and no other draw moves past it.
    Kept,
}

impl Order {
    pub fn of(raster: &Raster, form: Form) -> Self {
        if raster.stencil_enabled() || raster.color_mask() != ColorMask::ALL {
            return Self::Kept;
        }
        if raster.blend_enabled() {
            return Self::Blended;
        }
        let dimensions_lost = match (form, raster.polygon_mode()) {
            (Form::Points, _) | (Form::Triangles | Form::Polygons, PolygonMode::Point) => 2,
            (Form::Lines, _) | (_, PolygonMode::Line) => 1,
            _ => 0,
        };
        let rank = [Compare::Less, Compare::LessEqual, Compare::Equal]
            .iter()
            .position(|func| *func == raster.depth_func());
        rank.filter(|_| raster.depth_write())
            .map_or(Self::Kept, |rank| Self::Opaque { depth_func: rank as u8, dimensions_lost })
    }
}

impl BitHash for Part {
    #[inline]
    fn bit_hash(&self, hasher: &mut impl Hasher) {
        hasher.write_u128(bytemuck::cast([
            self.vertices.0,
            self.indices.0,
            self.first_index,
            self.index_count,
        ]));
    }
}

#[derive(Clone, Copy, Default)]
struct Item {
    recipe: u32,
    part: u32,
    instance: u32,
}

#[derive(Default)]
pub(super) struct Queue {
    instances: Vec<Instance>,
    parts: Interner<Part>,
    opaque: Vec<Item>,
    /// Each with its z in eye space.
    blended: Vec<(f32, Item)>,
    open: Item,
    /// The recipes of the opaque items.
    recipes: Vec<u32>,
    /// By recipe: 0 unless it is one of those.
    ranks: Vec<u32>,
    counts: Vec<u32>,
    spare: Vec<Item>,
}

impl Queue {
    pub fn clear(&mut self) {
        self.instances.clear();
        self.parts.clear();
        self.opaque.clear();
        self.blended.clear();
        self.recipes.drain(..).for_each(|recipe| self.ranks[recipe as usize] = 0);
    }

    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    #[inline]
    pub fn open(&mut self, recipe: u32, part: &Part) {
        self.open = Item { recipe, part: self.parts.intern(part), instance: 0 };
        if self.ranks.get(recipe as usize).is_none_or(|rank| *rank == 0) {
            self.add_recipe(recipe);
        }
    }

    #[cold]
    fn add_recipe(&mut self, recipe: u32) {
        self.ranks.resize(self.ranks.len().max(recipe as usize + 1), 0);
        self.ranks[recipe as usize] = 1;
        self.recipes.push(recipe);
    }

    #[inline(always)]
    fn item(&mut self, instance: &Instance) -> Item {
        self.instances.push(*instance);
        Item { instance: self.instances.len() as u32 - 1, ..self.open }
    }

    #[inline(always)]
    pub fn push_opaque(&mut self, instance: &Instance) {
        let item = self.item(instance);
        self.opaque.push(item);
    }

    #[inline]
    pub fn push_blended(&mut self, instance: &Instance, z: f32) {
        let item = self.item(instance);
        // Adding 0 makes -0 equal to 0, and NaN has no sign that all machines agree on.
        self.blended.push((if z.is_nan() { 0.0 } else { z + 0.0 }, item));
    }

    /// Visits every draw in sorted order, with its recipe and part when they differ from the last one's.
    #[inline]
    pub fn drain(
        &mut self,
        recipes: &[Recipe],
        mut visit: impl FnMut(Option<(u32, Part)>, &Instance) -> DriverResult<()>,
    ) -> DriverResult<()> {
        self.sort(recipes);
        let mut last = None;
        let mut visit_item = |item: &Item| {
            let is_new = last.replace((item.recipe, item.part)) != Some((item.recipe, item.part));
            visit(
                is_new.then(|| (item.recipe, self.parts[item.part])),
                &self.instances[item.instance as usize],
            )
        };
        let visited =
            self.opaque.iter().chain(self.blended.iter().map(|(_, item)| item)).try_for_each(&mut visit_item);
        self.clear();
        visited
    }

    /// Only orders of first appearance decide, so every backend sorts alike.
    fn sort(&mut self, recipes: &[Recipe]) {
        let Self { opaque, spare, counts, ranks, .. } = self;
        self.recipes.sort_unstable_by_key(|index| {
            let Recipe { order, family, setup, .. } = recipes[*index as usize];
            (order, family, setup, *index)
        });
        (1..).zip(&self.recipes).for_each(|(rank, recipe)| ranks[*recipe as usize] = rank);
        counting_sort(opaque, spare, counts, self.parts.len(), |item| item.part);
        counting_sort(opaque, spare, counts, self.recipes.len(), |item| ranks[item.recipe as usize] - 1);
        self.blended.sort_unstable_by(|(a, first), (b, second)| {
            a.total_cmp(b).then(first.instance.cmp(&second.instance))
        });
    }
}

/// A stable sort by a key below `keys`.
fn counting_sort(
    items: &mut Vec<Item>,
    spare: &mut Vec<Item>,
    counts: &mut Vec<u32>,
    keys: usize,
    key: impl Fn(&Item) -> u32,
) {
    if keys < 2 {
        return;
    }
    counts.clear();
    counts.resize(keys, 0);
    items.iter().for_each(|item| counts[key(item) as usize] += 1);
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    // Both grow together, so that neither is found short after they have been swapped.
    spare.reserve_exact(items.capacity().saturating_sub(spare.len()));
    spare.resize(items.len(), Item::default());
    for item in &*items {
        let next = &mut counts[key(item) as usize];
        spare[*next as usize] = *item;
        *next += 1;
    }
    std::mem::swap(items, spare);
}
