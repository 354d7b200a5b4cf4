//! The shortest way out: the nearest point that is outside every ring and every fill.
//!
//! That point is on a face of one ring: at the origin's foot, or where the face comes out of another ring. So the
//! search walks each face outwards from its foot, jumping over whatever covers it, and offers the first uncovered place
//! to the caller, who tests what rings cannot show. Faces are taken within a radius that grows.
//!
//! A search that proves hard also learns boxes that are surely blocked (`chords`), and skips all that lies in them.
//! One that has spent its [`Budget`] gives up, and the caller may then settle for a `straight_out` way.

mod boundary;
mod shortcuts;

pub use boundary::{Curve, Face};
pub use shortcuts::is_filled;

use super::gather::{CSpace, ObstacleCache, Recent};
use super::internal_edges::{exposed, is_seam, may_be_exposed};
use super::obstacle::CObstacle;
use crate::composite::{Part, Parts, Proxy, is_enclosed};
use crate::convex::Depenetration;
use crate::math::{Both, Rect, max, min, offset, pow2, sqrt, taxicab, to_f32, ulp};
use crate::shape::{Bounds, Convex};
use crate::work::Budget;
use boundary::Ahead;
use core::cell::{Cell, RefCell};
use glam::DVec2;
use shortcuts::{BlockedBoxes, InnerDisc, Overlap, is_deep_in_fill, is_thick, straight_out};

/// Each round looks this many times as far as the last.
const GROWTH: f64 = 3.0;

/// The steps that it takes to make a ring and ask about it, besides the one for finding its parts.
const RING_STEPS: i32 = 3;

/// Among this many pairs of parts or fewer, a search may overrun its budget by [`OVERDRAFT`] steps. Only freakish shapes
/// take that long with so few, such as a tangle with parts a million times smaller than the rest.
const FEW_PAIRS: u32 = 256;
const OVERDRAFT: i32 = 2_000_000;

/// A search that has taken this many steps is hard, and starts to learn blocked boxes. Each takes about 100.
const HARD: i32 = 400;

/// After this many, it also repays finding a straight way first.
const VERY_HARD: i32 = 1500;

/// Two faces make a narrow wedge if the dot product of their normals is below this.
const OPPOSITE: f64 = -0.99;

/// Says whether an exit will do. It also gets the ring whose face that is.
pub type Accept<'a> = &'a mut dyn FnMut(&Depenetration, &CObstacle<'_>) -> bool;

/// For a caller who also wants a clear straight way. It gets an offset, and gives the part that is in the way to it
/// and the point from which the way sets out.
pub type Shadow<'a> = &'a dyn Fn(DVec2, &mut dyn FnMut(Convex<'_>, DVec2));

type AddShadow = fn(&mut Ahead<'_>, Convex<'_>, DVec2);

/// One search for a way out.
pub struct DepenetrationSearch<'a> {
    shape: Proxy<'a>,
    bounds: Bounds,
    origin: DVec2,
    level: &'a dyn Parts,
    /// At most the least width of a small convex shape. Zero for any other.
    thickness: f64,
    /// For a shape of many parts, this is found only once the way out of the deepest ring has failed.
    inner_disc: Option<InnerDisc>,
    /// With the code that uses it, which only its users then link.
    shadow: Option<(Shadow<'a>, AddShadow)>,
    /// No way is shorter than this.
    pub at_least: f64,
    /// How far the next round looks.
    radius: f64,
    best: Option<Depenetration>,
    has_gone_straight: bool,
    has_many_pairs: Cell<bool>,
    /// See [`Self::estimate_search_steps`]. Zero until the way out of the deepest ring has failed.
    search_steps: i32,
    /// Rings that have covered a face.
    covers: Recent,
    /// As offsets from the origin.
    blocked: BlockedBoxes,
    budget: &'a Budget,
    /// What was left of that before this search.
    left_before: i32,
}

impl<'a> DepenetrationSearch<'a> {
    /// For a shape that is shifted by `origin` without rounding.
    pub fn new(shape: Proxy<'a>, origin: DVec2, level: &'a dyn Parts, budget: &'a Budget) -> Self {
        let bounds = shape.bounds();
        Self {
            shape,
            bounds,
            origin,
            level,
            thickness: shape.small().map_or(0.0, Convex::thickness),
            inner_disc: shape.small().map(InnerDisc::of_convex),
            shadow: None,
            at_least: 0.0,
            radius: 0.0,
            best: None,
            has_gone_straight: false,
            has_many_pairs: Cell::new(false),
            search_steps: 0,
            covers: Recent::default(),
            blocked: BlockedBoxes::default(),
            budget,
            left_before: budget.left(),
        }
    }

    pub fn with_shadow(self, shadow: Shadow<'a>) -> Self {
        let add: AddShadow = |ahead, part, from| ahead.add_shadow(part, from);
        Self { shadow: Some((shadow, add)), ..self }
    }

    /// The nearest exit within `limit` that is accepted. `None` if there is none, or the budget is spent first.
    /// `cache` is left with the rings of the last round.
    pub fn find(
        &mut self,
        cache: &mut ObstacleCache,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<Depenetration> {
        let mut reach = min(self.bounds.diagonal() / 8.0, limit);
        self.cspace(cache, reach);
        // In a fill, no ring may be near.
        while !self.leave_deepest_ring(cache, reach, limit, accept)? {
            let farthest = Some(self.farthest(limit)).filter(|&farthest| reach < farthest)?;
            reach = min(max(reach * GROWTH, farthest * pow2(-12)), farthest);
        }
        if self.best.is_some() {
            return self.best;
        }
        let farthest = self.farthest(limit);
        while self.at_least <= farthest {
            // A way that is known keeps the last round from looking much too far.
            if self.is_harder_than(VERY_HARD) {
                self.go_straight(limit, accept);
            }
            let bound = self.best.map_or(farthest, |best| best.length() + 2.0 * best.error_bound);
            let radius = min(self.radius, bound);
            self.round(cache, radius, accept);
            if self.is_spent() {
                return None;
            } else if self.best.is_some_and(|best| best.length() <= radius + best.error_bound) {
                return self.best;
            }
            self.at_least = radius;
            self.radius = (radius < bound).then_some(radius * GROWTH)?;
        }
        None
    }

    /// As [`Self::find`], but if the budget is spent it settles for the best way so far, or for a straight one.
    pub fn find_or_settle(
        &mut self,
        cache: &mut ObstacleCache,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<Depenetration> {
        let shortest = self.find(cache, limit, accept);
        if shortest.is_none() && self.is_spent() && self.at_least <= limit {
            self.go_straight(limit, accept);
        }
        self.best
    }

    /// Takes the shortest straight way for the best so far, if it is better. It tries only once.
    fn go_straight(&mut self, limit: f64, accept: Accept<'_>) {
        if !core::mem::replace(&mut self.has_gone_straight, true) {
            let longest = self.best.map_or(self.farthest(limit), |best| best.length());
            let cspace = CSpace::new(self.shape, self.level);
            let straight = straight_out(&cspace, self.origin, [self.at_least, longest], accept);
            self.best = straight.or(self.best);
        }
    }

    /// About the steps that a search of the rings near a place takes, besides those for the rings that it finds. Most go
    /// on edges whose boxes are near though they are not, and there may be thousands of those.
    fn estimate_search_steps(&self) -> i32 {
        let rect = self.bounds.rect().moved_outwards(to_f32(self.origin), 0.0);
        let (mut shapes, mut edges) = (0, 0);
        self.level.any_shape(rect, &mut |shape| {
            edges += shape.index().map_or(0, |outline| outline.edges_near(rect).count());
            shapes += 1;
            shapes > 16
        });
        let own = match self.shape {
            Proxy::Union(_) => 64,
            _ if self.shape.small().is_some() => 8,
            _ => 24,
        };
        own + (edges / 4) as i32
    }

    /// Counts a pair of parts. `pairs` is the count for the search of the rings that found it.
    fn look_at_pair(&self, pairs: &Cell<u32>) {
        self.budget.spend(1);
        pairs.set(pairs.get() + 1);
        self.has_many_pairs.set(self.has_many_pairs.get() || pairs.get() > FEW_PAIRS);
    }

    fn is_spent(&self) -> bool {
        self.budget.left() < if self.has_many_pairs.get() { 0 } else { -OVERDRAFT }
    }

    /// Whether the search has taken more than some steps. The rings of a solid convex shape cover much by themselves, so
    /// it is given ten times as many.
    fn is_harder_than(&self, steps: i32) -> bool {
        self.steps_taken() > if self.thickness > 0.0 { 10 * steps } else { steps }
    }

    fn steps_taken(&self) -> i32 {
        self.left_before.saturating_sub(self.budget.left())
    }

    /// The longest way that is worth trying. By then the shape has left the level's box.
    fn farthest(&self, limit: f64) -> f64 {
        let (own, other) = (self.bounds, self.level.bounds());
        let between = offset(other.core.center(), own.core.center()) + self.origin;
        min(limit, 2.0 * (own.diagonal() + other.diagonal() + taxicab(between)))
    }

    /// Overlaps of less than this may be gone once a move is rounded, so they are left to the caller.
    #[inline(never)]
    fn slack(&self, offset: DVec2) -> f64 {
        ulp(self.bounds.extent(self.origin + offset).max_element())
    }

    fn cspace<'b>(&self, cache: &'b mut ObstacleCache, reach: f64) -> CSpace<'b>
    where
        'a: 'b,
    {
        let reach = reach + 4.0 * self.slack(DVec2::ZERO);
        cache.gather(self.shape, self.level, [self.origin - reach, self.origin + reach]);
        CSpace { shape: self.shape, level: self.level, cache: Some(cache) }
    }

    /// No way is shorter than that out of any one ring, and most often that of the deepest is free. Returns whether
    /// there is a ring within `reach`, or `None` if the way out is longer than `limit`.
    fn leave_deepest_ring(
        &mut self,
        cache: &mut ObstacleCache,
        reach: f64,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<bool> {
        let (origin, slack) = (self.origin, self.slack(DVec2::ZERO));
        let (mut least, mut error_bound, mut size) = (f64::INFINITY, 0.0, 0.0);
        let cspace = CSpace { shape: self.shape, level: self.level, cache: Some(cache) };
        let pairs = Cell::new(0);
        cspace.near(origin, reach, &mut |obstacle| {
            self.look_at_pair(&pairs);
            self.budget.spend(RING_STEPS);
            if self.is_spent() && least < f64::INFINITY {
                return Some(-1.0);
            }
            let gap = obstacle.nearest(origin).length;
            (gap < least).then(|| {
                (least, error_bound, size) =
                    (gap, obstacle.error_bound, obstacle.own_width(DVec2::ONE.normalize()));
                min(max(gap, 0.0), reach)
            })
        });
        if least == f64::INFINITY {
            return Some(false);
        }
        self.at_least = max(-least, 0.0);
        if -least > limit + slack {
            return None;
        } else if least <= slack && !self.is_spent() {
            let (cspace, depth) =
                (&self.cspace(cache, least.abs()), core::mem::take(&mut self.at_least));
            cspace.near(origin, max(least, 0.0), &mut |obstacle| {
                (obstacle.nearest(origin).length <= least).then(|| {
                    self.walk_faces(cspace, obstacle, least.abs() + 2.0 * error_bound, accept);
                    -1.0
                })
            });
            self.at_least = depth;
        }
        if self.best.is_some() {
            return Some(true);
        }
        self.search_steps = self.estimate_search_steps();
        self.inner_disc = self.inner_disc.or_else(|| InnerDisc::of(self.shape, self.budget));
        // From inside a fill, all of the shape has to pass the nearest edge.
        let is_buried = self.is_buried(DVec2::ZERO, slack);
        if let Some(disc) = self.inner_disc.filter(|_| is_buried) {
            let to_the_edge = if least > 0.0 { min(least, reach) + disc.radius } else { 0.0 };
            self.at_least = max(to_the_edge + disc.radius - 4.0 * slack, self.at_least);
        }
        let size = if self.shape.small().is_some() { size } else { self.bounds.diagonal() };
        let passing = match least > slack {
            true => least + size,
            false if is_buried => 1.25 * (least + size),
            false => size / 16.0,
        };
        // The lower bound of a buried shape is close to its way out, and that of a sunk one seldom is.
        let margin = if is_buried { 1.01 } else { 1.5 };
        self.radius = max(margin * self.at_least, passing) + slack + error_bound;
        Some(true)
    }

    /// Walks the faces that are within `radius`, until the budget is spent.
    fn round(&mut self, cache: &mut ObstacleCache, radius: f64, accept: Accept<'_>) {
        let (cspace, slack) = (&self.cspace(cache, radius), self.slack(DVec2::ZERO));
        // The near side of a round ring is no way out, and the rest of it is at least a tangent's length away.
        let round = self.shape.radius();
        let reach = |way: f64| min(sqrt(way * way + round * round) - round + 2.0 * slack, way);
        let (origin, pairs) = (self.origin, Cell::new(0));
        let search = RefCell::new(self);
        let may_matter = &|own: &Part<'_>, other: &Part<'_>| {
            let search = &*search.borrow();
            search.look_at_pair(&pairs);
            // A ring is also how the visit comes to end the search.
            search.is_spent() || search.may_have_an_exit(own, other, radius, slack)
        };
        cspace.near_where(origin, reach(radius), may_matter, &mut |obstacle| {
            let search = &mut *search.borrow_mut();
            search.budget.spend(RING_STEPS);
            if search.is_spent() {
                return Some(-1.0);
            }
            search.walk_faces(cspace, obstacle, radius, accept);
            search.best.map(|best| reach(min(best.length(), radius)) + best.error_bound)
        });
    }

    /// Whether the ring of two parts is worth making, in a round that looks within `radius`.
    fn may_have_an_exit(&self, own: &Part<'_>, other: &Part<'_>, radius: f64, slack: f64) -> bool {
        let [a, b] = [own, other].both(|part| Rect::around(part.convex.vertices));
        let radius_sum = f64::from(own.convex.radius) + f64::from(other.convex.radius);
        let [low, high] = [offset(a.max, b.min) - self.origin, offset(a.min, b.max) - self.origin];
        // Nothing is free nearer than the last round looked.
        let reaches_further = high.max(-low).length() + radius_sum >= self.at_least - 2.0 * slack;
        let reach = DVec2::splat(radius + slack);
        let in_reach = [(low - radius_sum).max(-reach), (high + radius_sum).min(reach)];
        let is_buried = |part: &Part<'_>, around: &dyn Parts| {
            self.budget.spend(if part.convex.vertices.len() > 2 { 8 } else { 0 });
            is_enclosed(part.convex, around)
        };
        reaches_further
            && self.blocked.holding(in_reach, 2.0 * slack).is_none()
            && may_be_exposed(own, other, slack)
            && !is_buried(other, self.level)
    }

    fn walk_faces(
        &mut self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        radius: f64,
        accept: Accept<'_>,
    ) {
        let (error_bound, slack) = (obstacle.error_bound, self.slack(DVec2::ZERO));
        let reach = self.best.map_or(radius, |best| min(best.length(), radius)) + 2.0 * error_bound;
        obstacle.for_each_face(self.origin, max(reach, slack + error_bound), &mut |face| {
            // The way out ends on at least one face that the origin is behind.
            let is_behind =
                !matches!(face.curve, Curve::Line { distance, .. } if distance < -slack - error_bound);
            let Some(face) = &is_behind.then(|| exposed(obstacle, *face, slack + error_bound)).flatten()
            else {
                return;
            };
            let mut walk = |(place, offset, normal), signs: &[f64]| {
                let is_flat = matches!(face.curve, Curve::Line { .. });
                let exit = Depenetration { offset, normals: [normal; 2], is_flat, error_bound, is_clear: false };
                for &sign in signs {
                    let ahead = Ahead { face, place, sign, slack, error_bound, next: None };
                    self.walk(cspace, obstacle, ahead, exit, radius + error_bound, accept);
                }
            };
            let [low, high] = face.range;
            let end = |place: f64| (place, face.at(place).0, face.at(place).1);
            match (face.foot(), face.curve) {
                (Some(foot), _) => walk(foot, &[1.0, -1.0]),
                (None, Curve::Line { .. }) if low > 0.0 => walk(end(low), &[1.0]),
                (None, Curve::Line { .. }) => walk(end(high), &[-1.0]),
                // The distance may rise from both ends.
                (None, Curve::Circle { .. }) => {
                    walk(end(low), &[1.0]);
                    walk(end(high), &[-1.0]);
                }
            }
        });
    }

    /// Goes along a face from an exit to the first free one.
    fn walk(
        &mut self,
        cspace: &CSpace<'_>,
        obstacle: &CObstacle<'_>,
        mut ahead: Ahead<'_>,
        mut exit: Depenetration,
        radius: f64,
        accept: Accept<'_>,
    ) {
        let Ahead { face, sign, error_bound, slack, .. } = ahead;
        // Nothing is free nearer than the last round looked.
        let known = self.at_least - slack - 2.0 * error_bound;
        if let Curve::Line { distance, .. } = face.curve
            && exit.length() < known
        {
            ahead.place = sign * sqrt(known * known - distance * distance);
            if !(face.range[0]..=face.range[1]).contains(&ahead.place) {
                return;
            }
            exit.offset = face.at(ahead.place).0;
        }
        let (core, origin) = (Bounds { radius: 0.0, ..self.bounds }, self.origin);
        let mut stride = 2.0 * slack;
        while exit.length() <= radius
            && self.best.is_none_or(|best| exit.beats(&best))
            && core.extent(origin + exit.offset).as_vec2().is_finite()
            && !self.is_spent()
        {
            self.budget.spend(5);
            (ahead.slack, ahead.error_bound) = (self.slack(exit.offset), error_bound);
            if exit.offset.dot(exit.normals[0]) < -ahead.slack - error_bound {
                // The near side of an arc faces the origin.
                face.horizons(&mut |place| ahead.offer(place, face.at(place).1));
            } else if let Some(blocked) =
                self.blocked.holding([exit.offset; 2], ahead.slack + error_bound)
            {
                ahead.add_box(blocked);
            } else if self.at_least > 0.0 && self.is_buried_ahead(&exit, &ahead, radius) {
                return;
            } else if !self.skip_cover(cspace, obstacle, &mut exit, &mut ahead) {
                // Nearer exits were offered in an earlier round.
                let may_be_free = exit.length() > known + error_bound
                    && !self.is_overlapped(cspace, obstacle, &exit, ahead.slack)
                    && !self.is_buried(exit.offset, ahead.slack);
                if may_be_free && accept(&exit, obstacle) {
                    self.best = Some(exit);
                    return;
                } else if may_be_free {
                    stride *= 16.0;
                }
                self.skip_refused(cspace, &exit, &mut ahead, radius, may_be_free.then_some(stride));
            }
            let Some((next, crossing)) = ahead.next.take() else { return };
            let (offset, normal) = face.at(next);
            (ahead.place, exit) =
                (next, Depenetration { offset, normals: [normal, crossing], ..exit });
        }
    }

    /// Whether the search has taken long enough that blocked boxes repay finding them. A round core has no chords.
    fn is_hard(&self) -> bool {
        self.is_harder_than(HARD)
            && self.shape.is_filled()
            && self.shape.small().is_none_or(Convex::has_solid_core)
    }

    /// Learns the boxes that are blocked by an overlap at a ring, and returns whether one of them holds the exit.
    fn learn(&mut self, obstacle: &CObstacle<'_>, exit: &Depenetration, slack: f64) -> bool {
        let overlap = Overlap {
            mover: &self.shape,
            level: self.level,
            at: self.origin + exit.offset,
            reach: 2.0 * self.radius,
            budget: self.budget,
        };
        // The mover's side of a point is found in its own frame, which rounds too.
        let step = 16.0
            * (slack + ulp(self.bounds.extent(DVec2::ZERO).max_element()) + obstacle.error_bound);
        let Some(boxes) = overlap.blocked_boxes(obstacle, step) else { return false };
        boxes
            .into_iter()
            .for_each(|blocked| self.blocked.add(blocked.both(|corner| corner - self.origin)));
        self.blocked.holding([exit.offset; 2], slack + obstacle.error_bound).is_some()
    }

    /// Whether a hard search can show that the shapes overlap at an exit which no ring covers, as where edges line up.
    fn is_overlapped(
        &mut self,
        cspace: &CSpace<'_>,
        own: &CObstacle<'_>,
        exit: &Depenetration,
        slack: f64,
    ) -> bool {
        let (at, mut is_overlapped) = (self.origin + exit.offset, false);
        if exit.is_clear || self.steps_taken() <= HARD {
            return false;
        } else if !self.is_hard() {
            // A line has no chords, but an end of it may be buried.
            let ends = [0, own.corners.len() / 2].both(|index| own.corners[index].own.as_dvec2());
            let is_buried = |end| is_deep_in_fill(to_f32(end + at), slack, self.level, self.budget);
            return ends.into_iter().any(is_buried);
        }
        self.budget.spend(self.search_steps);
        cspace.near(at, 0.0, &mut |obstacle| {
            self.budget.spend(1 + RING_STEPS);
            is_overlapped =
                obstacle.nearest(at).length <= slack && self.learn(obstacle, exit, slack);
            (is_overlapped || self.is_spent()).then_some(-1.0)
        });
        is_overlapped
    }

    /// Whether the shape's middle is in a fill, so far that no rounding by `slack` frees it.
    fn is_buried(&self, offset: DVec2, slack: f64) -> bool {
        let at = self.origin + offset;
        self.inner_disc.is_some_and(|disc| disc.is_buried(at, slack, self.level, self.budget))
    }

    /// Whether the shape has some of a fill in it all along the rest of a face.
    fn is_buried_ahead(&self, exit: &Depenetration, ahead: &Ahead<'_>, radius: f64) -> bool {
        let (middle, reach) = ahead.face.around(exit.offset, ahead.sign, radius);
        self.inner_disc.is_some_and(|disc| reach + 4.0 * ahead.slack < disc.radius)
            && self.is_buried(middle, ahead.slack)
    }

    /// Whether some ring covers an exit. If so, `ahead` learns where the face comes out of it.
    fn skip_cover(
        &mut self,
        cspace: &CSpace<'_>,
        own: &CObstacle<'_>,
        exit: &mut Depenetration,
        ahead: &mut Ahead<'_>,
    ) -> bool {
        let (at, normal, mut is_internal) = (self.origin + exit.offset, exit.normals[0], false);
        if let Some((obstacle, gap)) = self.covers.deepest(at)
            && gap < -ahead.slack - max(obstacle.error_bound, own.error_bound)
        {
            ahead.add(&obstacle, self.origin);
            return true;
        }
        exit.is_clear = is_thick(self.thickness, ahead.slack);
        self.budget.spend(self.search_steps);
        // A shape with no width may not lie in a seam, so the ring on the far side of one covers the way along it.
        let is_thin =
            !exit.is_clear && own.own_edge.is_none() && own.own_width(normal) <= own.error_bound;
        let beside = (normal + normal.perp() * (ahead.sign * pow2(10))) * 8.0;
        cspace.near(at, 0.0, &mut |obstacle| {
            self.budget.spend(1 + RING_STEPS);
            let (gap, error_bound) =
                (obstacle.nearest(at).length, max(obstacle.error_bound, own.error_bound));
            exit.is_clear &= gap >= -error_bound;
            is_internal = gap < -ahead.slack - error_bound
                || is_thin
                    && gap <= error_bound
                    && (self.bounds.diagonal() == 0.0 || is_seam(own, obstacle, normal))
                    && obstacle.nearest(at + beside * error_bound).length < -2.0 * error_bound;
            is_internal.then(|| {
                ahead.add(obstacle, self.origin);
                self.covers.keep(obstacle);
                if self.is_hard() {
                    self.learn(obstacle, exit, ahead.slack);
                }
                -1.0
            })
        });
        is_internal
    }

    /// Tells `ahead` where the verdict on an exit can change: where another face, or the edge of a shadow, crosses this one.
    /// If mere rounding may have refused it, `stride` is how far on to try again in a narrow wedge.
    fn skip_refused(
        &mut self,
        cspace: &CSpace<'_>,
        exit: &Depenetration,
        ahead: &mut Ahead<'_>,
        radius: f64,
        stride: Option<f64>,
    ) {
        let (face, mut is_squeezed) = (ahead.face, exit.normals[0].dot(exit.normals[1]) < OPPOSITE);
        let (middle, reach) = face.around(exit.offset, ahead.sign, radius);
        // Places that are this close round alike, however small the parts are that cross there.
        ahead.error_bound = max(ahead.error_bound, ahead.slack * pow2(-20));
        if reach <= ahead.error_bound {
            return;
        }
        let slack = ahead.slack;
        self.budget.spend(self.search_steps);
        let pairs = Cell::new(0);
        let may_matter = &|own: &Part<'_>, other: &Part<'_>| {
            self.look_at_pair(&pairs);
            self.is_spent() || may_be_exposed(own, other, slack)
        };
        cspace.near_where(self.origin + middle, reach + slack, may_matter, &mut |obstacle| {
            // A ring with no width is exactly parallel to whatever lies along it, and so makes no wedge.
            let (at, has_width) =
                (self.origin + exit.offset, obstacle.corners.len() > 2 || obstacle.radius > 0.0);
            let (nearest, normal) = (obstacle.nearest(at), exit.normals[0]);
            let is_opposite = nearest.normal.dot(normal) < OPPOSITE
                || obstacle.gap(at, -normal).length.abs() <= 2.0 * slack;
            is_squeezed |= has_width && is_opposite && nearest.length <= 2.0 * slack;
            ahead.add(obstacle, self.origin);
            self.budget.spend(2 * RING_STEPS);
            self.is_spent().then_some(-1.0)
        });
        if let Some((shadow, add)) = self.shadow {
            shadow(exit.offset, &mut |part, from| add(ahead, part, from));
        }
        // In a wedge that is all but a shaft, room for the rounding opens only further on.
        if let Some(stride) = stride.filter(|_| is_squeezed) {
            let further = ahead.place + ahead.sign * face.places(stride);
            if (face.range[0]..=face.range[1]).contains(&further) {
                ahead.offer(further, exit.normals[1]);
            }
        }
    }
}
