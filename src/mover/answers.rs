//! Who says what blocks, and what they have said so far.

use super::Response;
use super::colliders::{Filter, Remains};
use crate::composite::{PartId, PlacedOutline, Proxy};
use crate::convex::Hit;
use crate::math::Rect;
use crate::space::{Handle, Scene};
use alloc::collections::{BTreeMap, BTreeSet};

/// A filter that may learn more by asking.
pub trait Rules: Filter {
    /// What to do about an obstacle, unless that is to pass it.
    fn ask(&mut self, part: PartId, hit: &Hit) -> Option<Response>;

    /// Asks about a cell that the filter has so far taken to be solid, and returns whether it is not.
    fn opens(&mut self, cell: PartId, hit: &Hit) -> bool;

    /// Those that are known to block. `None` if all that the filter keeps are.
    fn blockers(&self) -> Option<&ColliderSet>;
}

/// Stands for every edge of a shape.
const WHOLE: u32 = u32::MAX;

/// A set of shapes, children and cells, which are each answered for. A word holds 64 neighbours, and the latest few
/// words need no allocation.
#[derive(Default)]
pub struct ColliderSet {
    latest: [((u32, u32), u64); 8],
    /// The place in `latest` that is taken next.
    next: usize,
    earlier: BTreeMap<(u32, u32), u64>,
}

impl ColliderSet {
    fn word_and_bit(part: PartId) -> ((u32, u32), u64) {
        let child = part.child.unwrap_or(WHOLE);
        ((part.shape, child / 64), 1 << (child % 64))
    }

    pub fn insert(&mut self, part: PartId) {
        let (key, bit) = Self::word_and_bit(part);
        if let Some(word) = self.latest.iter_mut().find(|word| word.0 == key && word.1 != 0) {
            return word.1 |= bit;
        }
        let (key, word) = core::mem::replace(&mut self.latest[self.next], (key, bit));
        self.next = (self.next + 1) % self.latest.len();
        if word != 0 {
            *self.earlier.entry(key).or_default() |= word;
        }
    }

    pub fn contains(&self, part: PartId) -> bool {
        let (key, bit) = Self::word_and_bit(part);
        self.earlier.get(&key).is_some_and(|word| word & bit != 0)
            || self.latest.iter().any(|word| word.0 == key && word.1 & bit != 0)
    }
}

/// The user of `move_shape` or a probe, who is asked about each thing only when it is met.
pub struct Answers<'a> {
    scene: &'a Scene,
    respond: &'a mut dyn FnMut(Handle, &Hit) -> Response,
    /// Slots, each with a child, an edge or [`WHOLE`].
    passed: BTreeSet<(u32, u32)>,
    blockers: ColliderSet,
}

impl<'a> Answers<'a> {
    pub fn new(scene: &'a Scene, respond: &'a mut dyn FnMut(Handle, &Hit) -> Response) -> Self {
        Self { scene, respond, passed: BTreeSet::new(), blockers: ColliderSet::default() }
    }
}

impl Answers<'_> {
    /// The user's response to an obstacle, unless that is to pass it, which is then remembered.
    fn unless_passed(&mut self, part: PartId, hit: &Hit) -> Option<Response> {
        let passed = match (self.respond)(self.scene.handle(part.shape), hit) {
            Response::Pass => WHOLE,
            Response::PassPart => {
                part.child.unwrap_or(if part.is_numbered { part.edge } else { WHOLE })
            }
            response => return Some(response),
        };
        self.passed.insert((part.shape, passed));
        None
    }

    fn is_passed(&self, cell: PartId) -> bool {
        let is_listed = |child| self.passed.contains(&(cell.shape, child));
        !self.passed.is_empty() && (is_listed(WHOLE) || cell.child.is_some_and(is_listed))
    }
}

impl Rules for Answers<'_> {
    fn ask(&mut self, part: PartId, hit: &Hit) -> Option<Response> {
        self.unless_passed(part, hit).inspect(|_| self.blockers.insert(part))
    }

    fn opens(&mut self, cell: PartId, hit: &Hit) -> bool {
        // Only a cell with a depth can have been reported as an overlap, and none may be so twice.
        let is_known = self.is_passed(cell) || hit.depth > 0.0 && self.blockers.contains(cell);
        !is_known && self.unless_passed(cell, &Hit { depth: 0.0, ..*hit }).is_none()
    }

    fn blockers(&self) -> Option<&ColliderSet> {
        Some(&self.blockers)
    }
}

impl Filter for Answers<'_> {
    fn remains(&self, slot: u32, _: Proxy<'_>, _: Rect) -> Remains {
        if self.passed.is_empty() {
            return Remains::All;
        }
        match self.passed.range((slot, 0)..=(slot, WHOLE)).next_back() {
            None => Remains::All,
            Some((_, WHOLE)) => Remains::Nothing,
            Some(_) => Remains::Some,
        }
    }

    fn keeps(&self, id: PartId, _: Proxy<'_>, _: Option<PlacedOutline<'_>>) -> bool {
        !self.passed.contains(&(id.shape, id.child.unwrap_or(id.edge)))
    }
}

/// Of what some rules keep, only that which is known to block.
pub struct Known<'a>(pub &'a dyn Rules);

impl Known<'_> {
    pub fn has(&self, part: PartId) -> bool {
        self.0.blockers().is_none_or(|blockers| blockers.contains(part))
    }
}

impl Filter for Known<'_> {
    fn remains(&self, slot: u32, shape: Proxy<'_>, near: Rect) -> Remains {
        match (self.0.remains(slot, shape, near), shape) {
            (Remains::All, Proxy::Union(_)) => Remains::Some,
            (remains, Proxy::Union(_)) => remains,
            (remains, _) if self.has(PartId::of(slot)) => remains,
            _ => Remains::Nothing,
        }
    }

    fn keeps(&self, id: PartId, part: Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool {
        self.has(id) && self.0.keeps(id, part, outline)
    }
}
