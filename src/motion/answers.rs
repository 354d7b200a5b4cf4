//! What the user has said about the shapes that were met.

use crate::shape::PartId;
use alloc::collections::BTreeSet;

/// A shape of the space, or one child or cell of it, which is answered for by itself.
pub fn obstacle(part: PartId) -> u64 {
    u64::from(part.shape) << 32 | u64::from(part.child.unwrap_or(WHOLE))
}

/// A set of such obstacles. The first few need no allocation.
#[derive(Default)]
pub struct ObstacleSet {
    first: [u64; 16],
    len: usize,
    more: BTreeSet<u64>,
}

impl ObstacleSet {
    pub fn insert(&mut self, part: PartId) {
        if self.contains(part) {
            return;
        }
        let key = obstacle(part);
        if let Some(place) = self.first.get_mut(self.len) {
            (*place, self.len) = (key, self.len + 1);
        } else {
            self.more.insert(key);
        }
    }

    pub fn contains(&self, part: PartId) -> bool {
        let key = obstacle(part);
        self.first[..self.len].contains(&key) || self.more.contains(&key)
    }
}

/// Stands for every edge of a shape.
const WHOLE: u32 = u32::MAX;

#[derive(Default)]
pub struct Answers {
    /// ObstacleSet, each with a child, an edge or [`WHOLE`].
    passed: BTreeSet<(u32, u32)>,
    blockers: ObstacleSet,
}

/// How much of a shape is still in the way.
#[derive(Clone, Copy, PartialEq)]
pub enum Remains {
    All,
    /// Once an edge of a polygon is passed its fill cannot block, and the other edges are mere lines.
    Some,
    Nothing,
}

impl Answers {
    pub const NONE: Self = Self {
        passed: BTreeSet::new(),
        blockers: ObstacleSet { first: [0; 16], len: 0, more: BTreeSet::new() },
    };

    pub fn pass(&mut self, shape: u32) {
        self.passed.insert((shape, WHOLE));
    }

    pub fn pass_part(&mut self, part: PartId) {
        self.passed.insert((
            part.shape,
            part.child.unwrap_or(if part.is_numbered { part.edge } else { WHOLE }),
        ));
    }

    pub fn block(&mut self, part: PartId) {
        self.blockers.insert(part);
    }

    pub fn blocks(&self, part: PartId) -> bool {
        self.blockers.contains(part)
    }

    pub fn has_passed(&self, part: PartId) -> bool {
        self.passed.contains(&(part.shape, WHOLE))
            || self.passed.contains(&(part.shape, part.child.unwrap_or(part.edge)))
    }

    pub fn remains(&self, shape: u32) -> Remains {
        if self.passed.is_empty() {
            return Remains::All;
        }
        match self.passed.range((shape, 0)..=(shape, WHOLE)).next_back() {
            None => Remains::All,
            Some((_, WHOLE)) => Remains::Nothing,
            Some(_) => Remains::Some,
        }
    }
}
