//! Applying a state set in a few steps, by remembering what it led to before.

use super::intern::DRAFT;
use super::states::{GROUP_BITS, GROUPS, States, check};
use super::values::WORLD;
use crate::handle::Owner;
use crate::state::{Color, Kind, Slot, USER_BIT, Value};
use crate::{Result, Space, StateSet};
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    revision: u64,
    /// The overrides that it is applied under.
    locks: u32,
    space: u32,
}

impl std::hash::Hash for Key {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(
            u128::from(self.revision) | u128::from(self.locks) << 64 | u128::from(self.space) << 96,
        );
    }
}

/// A set that has been checked.
struct Patch {
    key: Key,
    /// The slots that it changes.
    slots: u128,
    /// For each group, the last number that it was applied to, and the number that came out.
    last: [(u32, u32); GROUPS],
    color: Color,
    material: u32,
    /// The overrides after it.
    locks: u32,
    has_places: bool,
}

#[derive(Default)]
pub(super) struct Patches {
    by_key: HashMap<Key, u32>,
    all: Vec<Patch>,
    /// By patch, group and the number that it was applied to.
    outcomes: HashMap<(u32, u8, u32), u32>,
}

impl Patches {
    pub fn len(&self) -> usize {
        self.all.len() + self.outcomes.len()
    }

    pub fn clear(&mut self) {
        self.by_key.clear();
        self.all.clear();
        self.outcomes.clear();
    }
}

impl States {
    /// Changes nothing if any attribute of the set is refused.
    #[inline]
    pub fn apply(&mut self, set: &StateSet, space: &Space, owner: &Owner) -> Result<()> {
        let mut key = Key { revision: set.revision(), locks: self.current.locks, space: WORLD };
        let mut index = self.patch(set, key, owner)?;
        if !matches!(space, Space::World) && self.patches.all[index].has_places {
            key.space = self.values.spaces.intern(space);
            index = self.patch(set, key, owner)?;
        }
        let slots = self.patches.all[index].slots;
        for (group, bits) in GROUP_BITS.into_iter().enumerate() {
            if slots & bits == 0 {
                continue;
            }
            // A set that replaces all that changed since the base gives the same result from there. So
            // sets of one sort, applied one after another, each meet the same base every time.
            if self.current.changed & bits & (!slots | USER_BIT) != 0 {
                self.settle();
                self.current.bases[group] = self.current.groups[group];
                self.current.changed &= !bits;
            }
            self.current.groups[group] = match self.patches.all[index].last[group] {
                (base, outcome) if base == self.current.bases[group] => outcome,
                _ => self.outcome(set, key, index, group),
            };
        }
        let (patch, state) = (&self.patches.all[index], &mut self.current);
        if slots & Kind::Color.bits() != 0 {
            state.color = patch.color;
        }
        if slots & Kind::Material.bits() != 0 {
            state.material = patch.material;
        }
        state.locks = patch.locks;
        state.changed |= slots;
        Ok(())
    }

    #[inline]
    fn patch(&mut self, set: &StateSet, key: Key, owner: &Owner) -> Result<usize> {
        let guess = set.hint().get();
        if self.patches.all.get(guess).is_some_and(|patch| patch.key == key) {
            return Ok(guess);
        }
        self.find_patch(set, key, owner)
    }

    #[inline(never)]
    fn find_patch(&mut self, set: &StateSet, key: Key, owner: &Owner) -> Result<usize> {
        let index = match self.patches.by_key.get(&key) {
            Some(index) => *index as usize,
            None => self.add_patch(set, key, owner)?,
        };
        set.hint().set(index);
        Ok(index)
    }

    fn takes_effect(&self, set: &StateSet, key: Key, slot: Slot) -> bool {
        key.locks == 0 || set.is_protected() || !self.is_locked(key.locks, slot)
    }

    fn add_patch(&mut self, set: &StateSet, key: Key, owner: &Owner) -> Result<usize> {
        set.iter().try_for_each(|(slot, value)| check(slot, value, owner))?;
        let mut patch = Patch {
            key,
            slots: 0,
            last: [(DRAFT, 0); GROUPS],
            color: Color::WHITE,
            material: 0,
            locks: key.locks,
            has_places: false,
        };
        for (slot, value) in set.iter() {
            if !self.takes_effect(set, key, slot) {
                continue;
            }
            patch.slots |= slot.bit();
            match value {
                Some(Value::Color(color)) => patch.color = *color,
                Some(Value::Material(material)) => patch.material = self.materials.intern(material),
                _ => patch.has_places |= value.is_some_and(Value::has_place),
            }
            if set.is_overriding() {
                self.values.insert(self.locks.edit(&mut patch.locks), slot, value, key.space);
            }
        }
        self.locks.settle(&mut patch.locks);
        let index = self.patches.all.len();
        self.patches.all.push(patch);
        self.patches.by_key.insert(key, index as u32);
        Ok(index)
    }

    /// What one group of the set makes of that group's base.
    #[inline(never)]
    fn outcome(&mut self, set: &StateSet, key: Key, index: usize, group: usize) -> u32 {
        let base = self.current.bases[group];
        let question = (index as u32, group as u8, base);
        let (last_base, last_outcome) = self.patches.all[index].last[group];
        let mut known = None;
        // Most patches only ever meet one base, and never need the table.
        if last_base != DRAFT {
            self.patches.outcomes.insert((question.0, question.1, last_base), last_outcome);
            known = self.patches.outcomes.get(&question).copied();
        }
        let outcome = known.unwrap_or_else(|| {
            self.current.groups[group] = base;
            for (slot, value) in set.iter().filter(|(slot, _)| slot.bit() & GROUP_BITS[group] != 0) {
                if self.takes_effect(set, key, slot) {
                    self.write(slot, value, key.space);
                }
            }
            self.settle();
            self.current.groups[group]
        });
        self.patches.all[index].last[group] = (base, outcome);
        outcome
    }
}
