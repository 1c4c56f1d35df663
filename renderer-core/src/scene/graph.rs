//! How nodes are stored and linked.
//!
//! Children form a list through their records. A node's second and later parents each hold an alias: a
//! record that only points to the node.

use super::chunk::Membership;
use super::sets::Sets;
use super::shared::Shared;
use super::states::Entry;
use super::{NodeId, SceneError};
use crate::{Mesh, Result};
use glam::{DAffine3, DMat4, DVec4};
use slab::Slab;
use std::cell::Cell;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

/// In place of any index.
pub(super) const NONE: u32 = u32::MAX;
pub(super) const ROOT: u32 = 0;
/// Records grow a page at a time, so a large scene is never copied and has little spare room.
const PAGE: usize = 1024;

pub(super) struct Record {
    /// All of the transform but a projective one's last row.
    pub local: DAffine3,
    /// `None` in a free record.
    serial: Option<NonZeroU32>,
    pub parent: u32,
    pub first_child: u32,
    pub next: u32,
    /// The first child's is the last child.
    previous: u32,
    pub mesh: u32,
    /// Its first state, if that is a plain set.
    pub set: u32,
    pub layers: u32,
    pub extra: u32,
    pub hidden: bool,
    /// With no set: whether the node has never had a state, so that its first may still go there.
    pub set_active: bool,
    pub member: Membership,
    /// Whether its chunk has it on the list of moved nodes.
    pub moved: Cell<bool>,
    /// Whether its chunk draws it mirrored.
    pub mirrored: Cell<bool>,
}

const _: () = assert!(size_of::<Record>() == 152);

impl Record {
    const fn free() -> Self {
        Self {
            local: DAffine3::IDENTITY,
            serial: None,
            parent: NONE,
            first_child: NONE,
            next: NONE,
            previous: NONE,
            mesh: NONE,
            set: NONE,
            layers: u32::MAX,
            extra: NONE,
            hidden: false,
            set_active: true,
            member: Membership::loose(),
            moved: Cell::new(false),
            mirrored: Cell::new(false),
        }
    }

    /// The layers on which it shows.
    #[inline]
    pub fn shown_layers(&self) -> u32 {
        if self.hidden { 0 } else { self.layers }
    }
}

/// What few nodes have.
#[derive(Default)]
pub(super) struct Extra {
    pub name: Box<str>,
    pub states: Vec<Entry>,
    pub projective_row: Option<Box<DVec4>>,
    pub bin: Option<i32>,
    /// The node that this record stands for.
    pub alias_of: Option<u32>,
    pub aliases: Vec<u32>,
}

pub(super) struct Graph {
    pages: Vec<Vec<Record>>,
    /// Free records form a list through `next`.
    first_free: u32,
    pub extras: Slab<Extra>,
    pub meshes: Shared<Mesh>,
    pub sets: Sets,
    /// Without aliases.
    pub node_count: usize,
}

impl Index<u32> for Graph {
    type Output = Record;
    #[inline]
    fn index(&self, node: u32) -> &Record {
        &self.pages[node as usize / PAGE][node as usize % PAGE]
    }
}

impl IndexMut<u32> for Graph {
    #[inline]
    fn index_mut(&mut self, node: u32) -> &mut Record {
        &mut self.pages[node as usize / PAGE][node as usize % PAGE]
    }
}

/// Serials are shared by all scenes, so a handle from one is stale in any other.
pub(super) fn next_serial() -> NonZeroU32 {
    static SERIALS: AtomicU32 = AtomicU32::new(1);
    NonZeroU32::new(SERIALS.fetch_add(1, Ordering::Relaxed)).unwrap_or_else(next_serial)
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            pages: vec![Vec::new()],
            first_free: NONE,
            extras: Slab::new(),
            meshes: Shared::default(),
            sets: Sets::default(),
            node_count: 1,
        };
        graph.allocate();
        graph
    }

    #[inline]
    pub fn find(&self, id: NodeId) -> Result<u32> {
        let record =
            self.pages.get(id.index as usize / PAGE).and_then(|page| page.get(id.index as usize % PAGE));
        match record {
            Some(record) if record.serial == Some(id.serial) => Ok(id.index),
            _ => Err(SceneError::StaleNode(id).into()),
        }
    }

    pub fn id(&self, index: u32) -> NodeId {
        NodeId { index, serial: self[index].serial.expect("links lead only to live records") }
    }

    pub fn allocate(&mut self) -> u32 {
        let (record, free) = (Record { serial: Some(next_serial()), ..Record::free() }, self.first_free);
        if free != NONE {
            self.first_free = std::mem::replace(&mut self[free], record).next;
            return free;
        }
        if self.pages.last().is_some_and(|page| page.len() == PAGE) {
            self.pages.push(Vec::with_capacity(PAGE));
        }
        let page = self.pages.len() - 1;
        self.pages[page].push(record);
        (page * PAGE + self.pages[page].len() - 1) as u32
    }

    /// Lets go of all that an unlinked record holds.
    pub fn free(&mut self, node: u32) {
        let free = Record { next: std::mem::replace(&mut self.first_free, node), ..Record::free() };
        let Record { mesh, set, extra, .. } = std::mem::replace(&mut self[node], free);
        if mesh != NONE {
            self.meshes.release(mesh);
        }
        let states = self.extras.try_remove(extra as usize).map(|extra| extra.states).unwrap_or_default();
        for set in states.iter().filter_map(Entry::set).chain((set != NONE).then_some(set)) {
            self.sets.release(set);
        }
    }

    #[inline]
    pub fn extra(&self, node: u32) -> Option<&Extra> {
        self.extras.get(self[node].extra as usize)
    }

    pub fn extra_mut(&mut self, node: u32) -> &mut Extra {
        if self[node].extra == NONE {
            self[node].extra = self.extras.insert(Extra::default()) as u32;
        }
        let extra = self[node].extra;
        &mut self.extras[extra as usize]
    }

    /// The node that a child list's record is, or stands for.
    #[inline]
    pub fn resolve(&self, link: u32) -> u32 {
        self.extra(link).and_then(|extra| extra.alias_of).unwrap_or(link)
    }

    #[inline]
    pub fn matrix(&self, node: u32) -> DMat4 {
        let mut matrix = DMat4::from(self[node].local);
        if let Some(row) = self.extra(node).and_then(|extra| extra.projective_row.as_deref()) {
            (0..4).for_each(|column| matrix.col_mut(column).w = row[column]);
        }
        matrix
    }

    /// From a node's coordinates to the world's, by way of each first parent.
    pub fn world_matrix(&self, node: u32) -> DMat4 {
        self.chain(node, |record| record.parent)
            .fold(DMat4::IDENTITY, |below, node| self.matrix(node) * below)
    }

    /// `first`, and the records that `step` leads to from there.
    pub fn chain(&self, first: u32, step: impl Fn(&Record) -> u32) -> impl Iterator<Item = u32> {
        let present = |node: u32| (node != NONE).then_some(node);
        std::iter::successors(present(first), move |node| present(step(&self[*node])))
    }

    /// The records in a node's child list.
    pub fn child_links(&self, node: u32) -> impl Iterator<Item = u32> {
        self.chain(self[node].first_child, |record| record.next)
    }

    /// The sibling before it, if any.
    pub fn previous(&self, link: u32) -> u32 {
        if self[self[link].parent].first_child == link { NONE } else { self[link].previous }
    }

    /// From `first` to `last` of one child list.
    #[inline]
    pub fn siblings(&self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), move |link| (*link != last).then(|| self[*link].next))
    }

    /// A record and all below it, in tree order. It does not follow aliases.
    pub fn subtree(&self, top: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(top), move |node| {
            let upwards = self.chain(*node, |record| record.parent).take_while(|link| *link != top);
            let mut onwards =
                [self[*node].first_child].into_iter().chain(upwards.map(|link| self[link].next));
            onwards.find(|link| *link != NONE)
        })
    }

    /// The node's own record and its aliases.
    pub fn links_to(&self, node: u32) -> impl Iterator<Item = u32> {
        let aliases = self.extra(node).into_iter().flat_map(|extra| extra.aliases.iter().copied());
        (node != ROOT).then_some(node).into_iter().chain(aliases)
    }

    pub fn parents(&self, node: u32) -> impl Iterator<Item = u32> {
        self.links_to(node).map(|link| self[link].parent)
    }

    /// Puts an unlinked record before the child `next`, or with [`NONE`] last.
    pub fn link(&mut self, link: u32, parent: u32, next: u32) {
        let first = self[parent].first_child;
        let mut previous = link;
        if first != NONE {
            previous = std::mem::replace(&mut self[if next == NONE { first } else { next }].previous, link);
        }
        match next == first {
            true => self[parent].first_child = link,
            false => self[previous].next = link,
        }
        let record = &mut self[link];
        (record.parent, record.previous, record.next) = (parent, previous, next);
    }

    pub fn unlink(&mut self, link: u32) {
        let Record { parent, previous, next, .. } = self[link];
        let first = self[parent].first_child;
        self[if next == NONE { first } else { next }].previous = previous;
        match link == first {
            true => self[parent].first_child = next,
            false => self[previous].next = next,
        }
        self[link].parent = NONE;
    }
}
