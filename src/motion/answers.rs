//! What the user has said about the shapes that were met.

use crate::shape::PartId;
use alloc::collections::BTreeSet;

/// A set of slots. The first few need no allocation.
#[derive(Default)]
pub struct Slots {
    first: [u32; 16],
    len: usize,
    more: BTreeSet<u32>,
}

impl Slots {
    pub fn insert(&mut self, slot: u32) {
        if self.contains(slot) {
            return;
        }
        if let Some(place) = self.first.get_mut(self.len) {
            (*place, self.len) = (slot, self.len + 1);
        } else {
            self.more.insert(slot);
        }
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.first[..self.len].contains(&slot) || self.more.contains(&slot)
    }
}

/// Stands for every edge of a shape.
const WHOLE: u32 = u32::MAX;

#[derive(Default)]
pub struct Answers {
    /// Slots, each with an edge or [`WHOLE`].
    passed: BTreeSet<(u32, u32)>,
    blockers: Slots,
}

/// How much of a shape is still in the way.
#[derive(Clone, Copy, PartialEq)]
pub enum Remains {
    All,
    /// Once an edge is passed the fill cannot block, and the other edges are mere lines.
    Edges,
    Nothing,
}

impl Answers {
    pub fn pass(&mut self, shape: u32) {
        self.passed.insert((shape, WHOLE));
    }

    pub fn pass_part(&mut self, part: PartId) {
        self.passed.insert((part.shape, if part.is_numbered { part.edge } else { WHOLE }));
    }

    pub fn block(&mut self, shape: u32) {
        self.blockers.insert(shape);
    }

    pub fn blocks(&self, shape: u32) -> bool {
        self.blockers.contains(shape)
    }

    pub fn has_passed(&self, part: PartId) -> bool {
        self.passed.contains(&(part.shape, WHOLE)) || self.passed.contains(&(part.shape, part.edge))
    }

    pub fn remains(&self, shape: u32) -> Remains {
        if self.passed.is_empty() {
            return Remains::All;
        }
        match self.passed.range((shape, 0)..=(shape, WHOLE)).next_back() {
            None => Remains::All,
            Some((_, WHOLE)) => Remains::Nothing,
            Some(_) => Remains::Edges,
        }
    }
}
