//! Which obstacles count for a character: the solid ones, and the one-way ones that it is above.

use super::super::answers::Remains;
use super::super::mover::Mover;
use super::super::obstacles::{Obstacles, Sieve};
use super::walk::Gait;
use super::{Classify, Platform, Surface};
use crate::broad::Scene;
use crate::float::{max, min, narrow};
use crate::query::Hit;
use crate::query::composite::{is_open_towards, search_near};
use crate::query::convex::{Axis, Pair, clip};
use crate::shape::{Convex, Part, PartId, Parts, Placed, Proxy};
use crate::tree::Rect;
use core::cell::{Cell, RefCell};
use glam::DVec2;

/// Which shapes are looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    /// Those that have not moved.
    Still,
    Only(u32),
}

/// Which parts of those are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Blocking,
    OneWay,
    Passed,
}

pub struct Surfaces<'a> {
    pub scene: &'a Scene,
    mover: Mover<'a>,
    gait: Gait,
    moved: &'a [Platform],
    classify: RefCell<Classify<'a>>,
    /// The latest answers, by a hash of the part.
    known: [Cell<Option<(PartId, Surface)>>; 16],
    /// The box that the character keeps within.
    pub region: Cell<Rect>,
    pub scope: Cell<Scope>,
    pub wanted: Cell<Wanted>,
    /// Where one-way parts are judged from, and how deep in one still counts as on it.
    at: Cell<(DVec2, f64)>,
    /// Whether the character is part way through a one-way part.
    is_passing: Cell<bool>,
    has_one_way: Cell<bool>,
    /// A one-way part that was just met from the wrong side.
    pub refused: Cell<Option<PartId>>,
}

impl<'a> Surfaces<'a> {
    pub fn new(
        scene: &'a Scene,
        mover: Mover<'a>,
        gait: Gait,
        moved: &'a [Platform],
        classify: Classify<'a>,
    ) -> Self {
        Self {
            scene,
            mover,
            gait,
            moved,
            classify: RefCell::new(classify),
            known: Default::default(),
            region: Cell::default(),
            scope: Cell::new(Scope::All),
            wanted: Cell::new(Wanted::Blocking),
            at: Cell::default(),
            is_passing: Cell::new(false),
            has_one_way: Cell::new(false),
            refused: Cell::new(None),
        }
    }

    /// Judges one-way parts from a place, with `allowance` for an overlap that is still a touch.
    pub fn stand_at(&self, at: DVec2, allowance: f64) {
        self.at.set((at, allowance));
        self.is_passing.set(false);
        self.refused.set(None);
    }

    /// Finds out whether the character is part way through a one-way part, and returns that.
    pub fn look_for_passing(&self, obstacles: Obstacles<'_>) -> bool {
        if !self.has_one_way.get() {
            return false;
        }
        let ((at, _), wanted, mut is_passing) =
            (self.at.get(), self.wanted.replace(Wanted::OneWay), false);
        search_near(self.mover.proxy(), at, &obstacles, 0.0, &mut |parts| {
            is_passing |= parts.pair.gap(parts.pair.axis()) < -self.allowance(&parts.pair);
            is_passing.then_some(-1.0)
        });
        self.wanted.set(wanted);
        self.is_passing.set(is_passing);
        is_passing
    }

    pub fn base(&self) -> DVec2 {
        self.mover.base
    }

    pub fn is_ground(&self, normal: DVec2) -> bool {
        self.gait.is_ground(normal)
    }

    /// A leg may sink into a long part by more than the character's own rounding.
    fn allowance(&self, pair: &Pair<'_>) -> f64 {
        let (at, allowance) = self.at.get();
        allowance + 2.0 * self.mover.slop_at(at).along(pair, DVec2::ONE).0
    }

    /// Calls `each` with ever nearer pairs of the character's parts and an obstacle's, each with its axis.
    fn nearer(&self, part: Proxy<'_>, each: &mut dyn FnMut(Pair<'_>, Axis)) {
        let (at, mut least) = (self.at.get().0, f64::INFINITY);
        if let Some((own, other)) = self.mover.proxy().small().zip(part.small()) {
            let pair = Pair::new(own, other).shifted(at);
            return each(pair, pair.axis());
        }
        search_near(self.mover.proxy(), at, &part, f64::INFINITY, &mut |parts| {
            let axis = parts.pair.axis();
            (parts.pair.gap(axis) < least).then(|| {
                least = parts.pair.gap(axis);
                each(parts.pair, axis);
                max(least, 0.0)
            })
        });
    }

    /// What the user is told about an obstacle.
    pub fn hit(&self, id: PartId, part: Proxy<'_>) -> Hit {
        let mut hit = Hit::new(0.0, part.bounds().core.min, DVec2::Y.as_vec2());
        self.nearer(part, &mut |pair, axis| {
            hit = Hit::new(0.0, narrow(clip::span(pair, axis.normal)[0].0), axis.normal.as_vec2());
            hit.depth = min(max(-pair.gap(axis), 0.0) as f32, f32::MAX);
        });
        hit.on(id)
    }

    fn surface(&self, id: PartId, part: Proxy<'_>) -> Surface {
        let place = &self.known[((id.shape ^ id.child.unwrap_or(id.edge) << 8)
            .wrapping_mul(0x9e37_79b9)
            >> 28) as usize];
        if let Some((_, surface)) = place.get().filter(|known| known.0 == id) {
            return surface;
        }
        let surface =
            match (self.classify.borrow_mut())(self.scene.handle(id.shape), &self.hit(id, part)) {
                Surface::OneWay if self.gait.up == DVec2::ZERO => Surface::Solid,
                surface => surface,
            };
        self.has_one_way.set(self.has_one_way.get() || surface == Surface::OneWay);
        place.set(Some((id, surface)));
        surface
    }

    /// Whether a part that a search has found is one-way.
    pub fn is_one_way(&self, id: PartId, obstacles: Obstacles<'_>) -> bool {
        let wanted = self.wanted.replace(Wanted::OneWay);
        let is_one_way = self.has_one_way.get()
            && obstacles.with_obstacle(answered_as(id), |_| Some(())).is_some();
        self.wanted.set(wanted);
        is_one_way
    }

    /// One that it is part way through does not hold it, and then nor do the corners of the next in the row.
    fn holds(&self, id: PartId, part: Proxy<'_>, outline: Option<Placed<'_>>) -> bool {
        let mut is_held = false;
        self.nearer(part, &mut |pair, axis| {
            let allowance = self.allowance(&pair);
            let is_beyond = |normal: DVec2| {
                self.gait.is_ground(normal) && pair.gap(pair.along(normal)) >= -allowance
            };
            let alone = Pair::new(Convex::new(&pair.b.vertices[..1], 0.0), pair.b);
            let is_above =
                is_beyond(self.gait.up) || alone.faces().any(|face| is_beyond(face.normal));
            let may_land = || {
                pair.gap(axis) > allowance
                    || is_beyond(axis.normal)
                    || pair.faces().any(|face| is_beyond(face.normal))
            };
            is_held = is_above || !self.is_passing.get() && may_land();
        });
        let faces_up = || {
            let edge = part.small().map(|convex| Part { convex, id, outline });
            edge.is_none_or(|edge| {
                is_open_towards(edge, self.gait.up, part.bounds().core.center().as_dvec2())
            })
        };
        self.refused.get() != Some(id) && is_held && faces_up()
    }
}

/// The name under which a part is classified: the edges of a child or of a large hull go by their whole.
pub fn answered_as(id: PartId) -> PartId {
    if id.is_numbered && id.child.is_none() {
        id
    } else {
        PartId { edge: 0, is_numbered: false, ..id }
    }
}

impl Sieve for Surfaces<'_> {
    fn remains(&self, slot: u32, shape: Proxy<'_>) -> Remains {
        let is_in_scope = match self.scope.get() {
            Scope::All => true,
            Scope::Still => {
                !self.moved.iter().any(|platform| platform.handle == self.scene.handle(slot))
            }
            Scope::Only(only) => slot == only,
        };
        let whole = PartId { shape: slot, ..PartId::default() };
        match shape {
            _ if !is_in_scope => Remains::Nothing,
            Proxy::Convex(_) if self.keeps(whole, shape, None) => Remains::All,
            Proxy::Convex(_) => Remains::Nothing,
            Proxy::Union(_) => Remains::Some,
            // The fill counts if the edges that are near agree. With none near, the first speaks for it.
            Proxy::Outline(outline) => {
                let surface = |edge: u32| {
                    self.surface(
                        PartId { edge, is_numbered: true, ..whole },
                        Proxy::sharp(&outline.edge(edge)),
                    )
                };
                let mut near = outline.edges_near(self.region.get()).map(surface);
                let first = near.next().unwrap_or_else(|| surface(0));
                match (first, self.wanted.get()) {
                    _ if first == Surface::OneWay || near.any(|surface| surface != first) => {
                        Remains::Some
                    }
                    (Surface::Solid, Wanted::Blocking) | (Surface::Pass, Wanted::Passed) => {
                        Remains::All
                    }
                    _ => Remains::Nothing,
                }
            }
        }
    }

    fn keeps(&self, id: PartId, part: Proxy<'_>, outline: Option<Placed<'_>>) -> bool {
        match (self.surface(id, part), self.wanted.get()) {
            (Surface::OneWay, Wanted::Blocking) => self.holds(id, part, outline),
            (Surface::Solid, Wanted::Blocking)
            | (Surface::OneWay, Wanted::OneWay)
            | (Surface::Pass, Wanted::Passed) => true,
            _ => false,
        }
    }
}
