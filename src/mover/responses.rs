//! Asks the game's closure what blocks, and remembers what it returned.
//!
//! The closure of `move_shape`, or of a one-cast *probe* such as `Space::probe`, should be called
//! only for what the mover really meets. So every collider is *assumed* to block until it is hit.
//! Then the closure is asked, and from there on the collider is either *passed*, and left out of
//! every search, or *known* to block.
//!
//! A character works the other way round: its closure may be called for anything near, so its
//! filter classifies each collider before a search sees it. The [`Responder`] trait covers both, so
//! that they share the code for the start and the rounding of a move.
//!
//! A search calls a filter's `keeps_shape` for each shape that it comes to. If that gives `Partly`,
//! `keeps_part` decides for each child, cell or edge. It is never called after `Nothing`.
//!
//! A [`PartId`] names a collider. `shape` is its slot, `child` is its number if it is a child or a
//! cell, and `is_numbered` says that `edge` is the number of an edge of a polygon or a polyline.

use super::Response;
use super::colliders::{ColliderFilter, FilterKey, Kept};
use crate::composite::{PartId, PlacedOutline, Proxy};
use crate::convex::Hit;
use crate::math::Rect;
use crate::space::{Handle, Scene};
use alloc::collections::BTreeMap;

/// In place of the number of a child, a cell or an edge, this stands for the whole shape. It sorts
/// after every real number.
const WHOLE: u32 = u32::MAX;

/// A collider filter that can be asked about a collider, and may then stop keeping it.
pub trait Responder: ColliderFilter {
    /// Returns the response to a hit on a part, or `None` if the part's collider is passed. The
    /// filter leaves a passed collider out from then on.
    ///
    /// Each call may call the game's closure with `hit`, even for a collider that is passed or
    /// known already. So it is for the caller to skip those that should not be reported again.
    fn ask(&mut self, part: PartId, hit: &Hit) -> Option<Response>;

    /// Asks about a cell that the mover has not hit, but might be pushed out into. Returns whether
    /// the filter had assumed the cell to block, and has now learned that it may not.
    ///
    /// `hit` has a depth only if the mover's box overlaps the cell. False does not prove that the
    /// cell blocks, since it may have been passed before.
    fn finds_passable(&mut self, cell: PartId, hit: &Hit) -> bool;

    /// The colliders that are known to block, if the filter also keeps some that it only assumes
    /// to. `None` means that all that the filter keeps does block, as for a character.
    fn known_blockers(&self) -> Option<&ColliderSet>;
}

/// The closure of `move_shape` or a probe, with what it has returned so far in this call.
///
/// As a collider filter, it keeps all that has not been passed, wherever that is.
pub struct Responses<'a> {
    scene: &'a Scene,
    respond: &'a mut dyn FnMut(Handle, &Hit) -> Response,
    /// What is passed: a slot, with the number of a child, a cell or an edge, or with [`WHOLE`].
    /// Only the keys matter. It is the same type of map as a [`ColliderSet`] has, so that the two
    /// share their code.
    passed: BTreeMap<(u32, u32), u64>,
    /// The colliders for which [`Responder::ask`] has got a response that blocks.
    blockers: ColliderSet,
}

impl<'a> Responses<'a> {
    /// Starts with every collider assumed to block. All the parts that it is asked about must be of
    /// `scene`, which turns their slots into the handles that the closure takes.
    pub fn new(scene: &'a Scene, respond: &'a mut dyn FnMut(Handle, &Hit) -> Response) -> Self {
        Self { scene, respond, passed: BTreeMap::new(), blockers: ColliderSet::default() }
    }

    /// Calls the closure, and returns its response if that blocks. Otherwise it records what is
    /// passed, and returns `None`. It does not record a blocker, which is left to `ask`.
    fn call(&mut self, part: PartId, hit: &Hit) -> Option<Response> {
        let passed = match (self.respond)(self.scene.handle(part.shape), hit) {
            Response::Pass => WHOLE,
            Response::PassPart => match part.child {
                Some(child) => child,
                None if part.is_numbered => part.edge,
                None => WHOLE,
            },
            response => return Some(response),
        };
        self.passed.entry((part.shape, passed)).or_default();
        None
    }

    /// Whether a cell has been passed, alone or with its whole grid. Cells reach `finds_passable`
    /// straight from the grid and not through this filter, so some may have been.
    fn is_passed(&self, cell: PartId) -> bool {
        let is_listed = |number| self.passed.contains_key(&(cell.shape, number));
        !self.passed.is_empty() && (is_listed(WHOLE) || cell.child.is_some_and(is_listed))
    }
}

impl Responder for Responses<'_> {
    /// Calls the closure, and records the collider as passed or as known to block.
    fn ask(&mut self, part: PartId, hit: &Hit) -> Option<Response> {
        let response = self.call(part, hit)?;
        self.blockers.insert(part);
        Some(response)
    }

    /// Calls the closure with no depth, as for a touch. A cell that blocks stays only assumed to,
    /// so that it is still reported if the mover is later found to be in it.
    fn finds_passable(&mut self, cell: PartId, hit: &Hit) -> bool {
        if self.is_passed(cell) {
            return false;
        }
        // A cell that the mover is in has been reported as an overlap, and must not be again.
        let was_reported = hit.depth > 0.0 && self.blockers.contains(cell);
        !was_reported && self.call(cell, &Hit { depth: 0.0, ..*hit }).is_none()
    }

    fn known_blockers(&self) -> Option<&ColliderSet> {
        Some(&self.blockers)
    }
}

impl ColliderFilter for Responses<'_> {
    fn keeps_shape(&self, slot: u32, _: &Proxy<'_>, _: Rect) -> Kept {
        if self.passed.is_empty() {
            return Kept::All;
        }
        // `WHOLE` sorts last, so the slot's last entry tells whether the whole shape is passed.
        match self.passed.range((slot, 0)..=(slot, WHOLE)).next_back() {
            None => Kept::All,
            Some(((_, WHOLE), _)) => Kept::Nothing,
            Some(_) => Kept::Partly,
        }
    }

    /// Whether this child, cell or edge has not been passed by itself. It need not look for
    /// [`WHOLE`], since `keeps_shape` has left such a shape out already.
    fn keeps_part(&self, id: PartId, _: &Proxy<'_>, _: Option<PlacedOutline<'_>>) -> bool {
        !self.passed.contains_key(&(id.shape, id.child.unwrap_or(id.edge)))
    }

    /// A key that changes with each pass, so that the C-obstacles which the move cached before that
    /// are not used after it. They may include the passed collider.
    fn cache_key(&self) -> Option<FilterKey> {
        // The set only grows, so its size tells which state it is in.
        Some(FilterKey::AllBut { count: self.passed.len() })
    }
}

/// A collider filter that keeps only what a responder knows to block, and not what it assumes to.
///
/// It is for the search that pushes a mover out of its overlaps at the start of a move or a probe.
/// A trigger nearby that nobody has asked about would otherwise count as a wall, and make the push
/// too long. The result may be inside such a collider, which the caller must then ask about.
pub struct KnownBlockers<'a> {
    responder: &'a dyn Responder,
}

impl<'a> KnownBlockers<'a> {
    /// Makes the filter. For a responder that assumes nothing, it keeps the same as the responder.
    pub fn of(responder: &'a dyn Responder) -> Self {
        Self { responder }
    }

    /// Whether a part is known to block, given that the responder keeps it.
    pub fn contains(&self, part: PartId) -> bool {
        self.responder.known_blockers().is_none_or(|blockers| blockers.contains(part))
    }
}

impl ColliderFilter for KnownBlockers<'_> {
    fn keeps_shape(&self, slot: u32, shape: &Proxy<'_>, near: Rect) -> Kept {
        match (self.responder.keeps_shape(slot, shape, near), shape) {
            // Each child of a union is known or not by itself.
            (Kept::All, Proxy::Union(_)) => Kept::Partly,
            (kept, Proxy::Union(_)) => kept,
            (kept, _) if self.contains(PartId::of(slot)) => kept,
            _ => Kept::Nothing,
        }
    }

    fn keeps_part(&self, id: PartId, part: &Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool {
        self.contains(id) && self.responder.keeps_part(id, part, outline)
    }
}

/// A set of shapes, children and cells. An edge stands for its whole shape or child.
///
/// A move keeps its known blockers in one, and its overlaps at the start in another. A whole shape
/// and its children are separate members, so to insert one does not insert the others.
///
/// It is a sparse bit set, with 64 consecutive children of one shape to a word. The latest few
/// words are stored inline, so that an ordinary move does not allocate.
#[derive(Default)]
pub struct ColliderSet {
    /// A circular buffer. A word with no bits set is unused.
    latest: [SetWord; 8],
    /// The index in `latest` that the next new word takes.
    next: usize,
    /// The words that have been pushed out of `latest`. A key may be in both.
    earlier: BTreeMap<WordKey, u64>,
}

/// A slot, and the number of a child or cell divided by 64.
type WordKey = (u32, u32);

/// One word of a [`ColliderSet`].
#[derive(Clone, Copy, Default)]
struct SetWord {
    key: WordKey,
    bits: u64,
}

impl SetWord {
    /// The word that holds only this part, which gives the key and the bit to set or to test. A
    /// part with no child takes the bit of [`WHOLE`].
    fn of(part: PartId) -> Self {
        let child = part.child.unwrap_or(WHOLE);
        Self { key: (part.shape, child / u64::BITS), bits: 1 << (child % u64::BITS) }
    }
}

impl ColliderSet {
    /// Adds the shape, child or cell that `part` belongs to. It allocates only once `latest` is
    /// full, when a new word pushes the oldest out into `earlier`.
    pub fn insert(&mut self, part: PartId) {
        let new = SetWord::of(part);
        let same_key = self.latest.iter_mut().find(|word| word.key == new.key && word.bits != 0);
        if let Some(word) = same_key {
            word.bits |= new.bits;
            return;
        }
        let oldest = core::mem::replace(&mut self.latest[self.next], new);
        self.next = (self.next + 1) % self.latest.len();
        if oldest.bits != 0 {
            *self.earlier.entry(oldest.key).or_default() |= oldest.bits;
        }
    }

    /// Whether the shape, child or cell that `part` belongs to has been inserted.
    pub fn contains(&self, part: PartId) -> bool {
        let SetWord { key, bits: bit } = SetWord::of(part);
        self.earlier.get(&key).is_some_and(|bits| bits & bit != 0)
            || self.latest.iter().any(|word| word.key == key && word.bits & bit != 0)
    }
}
