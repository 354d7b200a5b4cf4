//! The `contact` query for shapes of many parts: a normal, a depth and up to two points.
//!
//! The deepest pair of parts would give a wrong answer, since its normal may be that of an internal
//! edge. So the contact comes from the minimum translation of the whole shapes, in three steps:
//!
//! 1. The depenetration search finds the nearest point of the surface, in configuration space.
//! 2. The normal is that of a face of the surface there, and the depth is the translation's part
//!    along that normal.
//! 3. The points are where the shapes touch after the translation.
//!
//! ```text
//!              ^ normal                     normal ^   |########
//!     ---------x---------                 ---------+---x########     *  the mover
//!     #########|#########                 ##############\#######     x  the nearest free point
//!     #########|#########                 ###############\######
//!     #########*#########                 ################*#####
//!
//!     On a face, the depth is             In a corner, the face that
//!     the whole translation.              * is further behind wins.
//! ```
//!
//! Most overlaps of a small shape are shallow, and `shallow/` proves their answer at once. Shapes
//! that only touch need no search either. If the search runs out of budget, the normal is that of
//! a face of the deepest pair of parts, and the depth is as much as the search has proved.
//!
//! The *surface* is the boundary of the union of the obstacles. Every normal is a unit vector that
//! leads the mover out of the level, and of two normals the more *upright* is the nearer to the y
//! axis. `at` is a translation of the mover, which is "where it is" at zero.
//!
//! `CSpace::near` visits every obstacle within a reach of a translation, and maybe more. Its
//! closure returns a new reach, or `None` to keep it. An `ObstacleCache` keeps the obstacles that
//! the search has built, so that later steps need not build them again.

use super::cone::{Cone, TouchSite, nearer_normal};
use super::depenetrate::DepenetrationSearch;
use super::gather::{CSpace, ObstacleCache};
use super::obstacle::CObstacle;
use super::shallow::{Level, Neighbourhood, Shallow};
use super::tolerances::{CONTACT_SLOP_ERROR_BOUNDS, SAME_ANGLE, Slop};
use crate::composite::{
    PartId, Parts, Proxy, large_hull_contact, proxies_intersect, proxies_penetrate,
};
use crate::convex::{
    Contact, Depenetration, Separation, offset_from_segment, outward, parts_contact,
};
use crate::math::{
    Rect, compare, is_greater, max, min, offset, to_f32, to_positive_f32, ulp, unit,
};
use crate::proof;
use crate::shape::{Point, ShapeRef};
use crate::work::Budget;
use glam::DVec2;

/// Returns the contact of two shapes, for the public `contact` when they are not both small and
/// convex. `None` if they are apart, or either is invalid.
#[inline(never)]
pub fn contact(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    // The proxies are borrowed where they were made, since a copy would wait for those stores.
    let (a_corners, b_corners) = (&mut Default::default(), &mut Default::default());
    let (a, b) = (a.valid_proxy(a_corners), b.valid_proxy(b_corners));
    contact_within(a.as_ref()?, b.as_ref()?, &Budget::default())
}

/// Returns the contact of any two valid shapes, or `None` if they are apart.
///
/// `manifolds` and a mover's overlaps measure many pairs of shapes, and pass one `budget` to bound
/// them all. A spent budget still gives a contact, though its depth may be too small.
pub fn contact_within(a: &Proxy<'_>, b: &Proxy<'_>, budget: &Budget) -> Option<Contact> {
    let (small, level) = match (a, b) {
        (&Proxy::Convex(a, None), &Proxy::Convex(b, None)) => return parts_contact(a, b),
        (Proxy::Convex(..), Proxy::Convex(..)) => return contact_by_search(a, b, budget),
        (Proxy::Convex(small, None), level) | (level, Proxy::Convex(small, None)) => (small, level),
        _ => return contact_by_search(a, b, budget),
    };

    // Each case returns its own result, since merging them would copy it twice more.
    let near = &mut Neighbourhood::of(*small);
    let proved = proof::attempt(|| near.prove(Level::Shape(level)));
    let overlap = match &proved {
        None => return contact_by_search(a, b, budget),
        Some(Shallow::Apart) => return None,
        Some(Shallow::Overlap(overlap)) => overlap,
    };
    if a.small().is_none() {
        // The points must be on the small shape, so they are found with the other as the mover.
        return Some(contact_on(&CSpace::new(a.as_boundary(), b), overlap.face.reversed()));
    }
    if let Some(contact) = near.contact_of_disc(overlap) {
        return Some(contact);
    }
    near.contact(overlap).or_else(|| contact_by_search(a, b, budget))
}

/// Does the work of [`contact_within`] where no proof holds. One shape must have many parts.
#[inline(never)]
fn contact_by_search(a: &Proxy<'_>, b: &Proxy<'_>, budget: &Budget) -> Option<Contact> {
    // The exact tests decide whether there is a contact and a depth. The rest only measures it.
    let kind = if proxies_penetrate(a, b) {
        ContactKind::Penetrating
    } else if proxies_intersect(a, b) {
        ContactKind::Touching
    } else {
        return None;
    };
    let contact =
        large_hull_contact(a, b).unwrap_or_else(|| contact_of_many_parts(a, b, kind, budget));
    Some(match kind {
        ContactKind::Penetrating => contact,
        ContactKind::Touching => Contact { depth: 0.0, ..contact },
    })
}

/// Whether `a` is free of `b` at some `f32` translation at or next to `candidate`. For two small
/// convex shapes that is taken to be so.
///
/// Obstacles show neither the fills nor the rounding to `f32`, so a depenetration search of `a` in
/// `b` needs this exact test to accept a candidate. The search must have begun at a translation of
/// zero. Only a few translations are tried, so false does not prove that none is free.
pub fn is_free_at(
    a: &Proxy<'_>,
    b: &Proxy<'_>,
    candidate: &Depenetration,
    budget: &Budget,
) -> bool {
    let are_small = a.small().is_some() && b.small().is_some();
    // The search sets `is_clear` if it already knows that the mover is free there, unrounded.
    if are_small || candidate.is_clear {
        return true;
    }
    let is_free = |translation| {
        a.test_translated_without_tree(translation, &mut |moved: &Proxy<'_>| {
            !proxies_penetrate(moved, b)
        })
    };
    // Most candidates are plainly free a little further out, which is quicker to test than a touch.
    let float_step = ulp(a.bounds().extent(candidate.offset).max_element());
    let [normal, crossing_normal] = candidate.normals;
    if is_free((candidate.offset + (normal + crossing_normal) * float_step).as_vec2()) {
        return true;
    }
    let is_free = &mut |translation| budget.spend_on_test(is_free(translation));
    candidate.snapped(DVec2::ZERO, a.bounds(), DVec2::ZERO, is_free).is_some()
}

/// What the exact tests say about two shapes that intersect.
#[derive(Clone, Copy)]
enum ContactKind {
    Touching,
    Penetrating,
}

/// The face of the surface that a contact reports.
#[derive(Clone, Copy)]
pub(super) struct ContactFace {
    /// The direction in which to push the mover.
    pub normal: DVec2,
    pub depth: f64,
    /// The translation that puts the mover on the face.
    pub translation: DVec2,
}

impl ContactFace {
    /// Returns the same face for the two shapes in the other order.
    fn reversed(self) -> Self {
        Self { normal: -self.normal, depth: self.depth, translation: -self.translation }
    }
}

/// Returns the contact of two shapes that intersect as `kind` says, and are not both convex.
fn contact_of_many_parts(
    a: &Proxy<'_>,
    b: &Proxy<'_>,
    kind: ContactKind,
    budget: &Budget,
) -> Contact {
    let cache = &mut ObstacleCache::default();
    let face = if should_move_second(a, b) {
        let face = contact_face(b, a, kind, cache, budget);
        // The points are found with `a` as the mover, and the cache has the obstacles of `b`.
        cache.clear();
        face.reversed()
    } else {
        contact_face(a, b, kind, cache, budget)
    };
    // `as_boundary` makes a grid give its boundary edges in place of its full cells.
    let cspace = &CSpace { shape: a.as_boundary(), level: &b.as_boundary(), cache: Some(cache) };
    contact_on(cspace, face)
}

/// Whether `b` should be the mover in the search, and `a` the level. They must not both be convex.
///
/// The choice depends on the shapes and not on their order, so both orders give one depth. The
/// simpler or the smaller shape moves. A large convex one never does, as that would allocate.
fn should_move_second(a: &Proxy<'_>, b: &Proxy<'_>) -> bool {
    let by_vertices = || compare(sum_of_vertices(a), sum_of_vertices(b));
    compare(mover_rank(a), mover_rank(b)).then_with(by_vertices).is_gt()
}

/// Returns the key by which [`should_move_second`] picks the lesser shape: what it costs to move,
/// its size, its place, and whether it is filled.
#[inline(never)]
fn mover_rank(shape: &Proxy<'_>) -> [f64; 5] {
    // A convex proxy has a tree of edges, its second field, only if it is large.
    let cost_to_move = match shape {
        Proxy::Convex(_, None) => 0.0,
        Proxy::Outline(_) => 1.0,
        Proxy::Union(_) => 2.0,
        Proxy::Convex(_, Some(_)) => 3.0,
    };
    let bounds = shape.bounds();
    let corner = bounds.core.min.as_dvec2();
    [cost_to_move, bounds.diagonal(), corner.x, corner.y, u8::from(shape.is_filled()).into()]
}

/// Returns the sum of the points at which a shape's edges start. It tells apart two sprites of one
/// size at one place, which have the same box.
#[inline(never)]
fn sum_of_vertices(shape: &Proxy<'_>) -> [f64; 2] {
    let mut sum = DVec2::ZERO;
    shape.any_edge(Rect::EVERYTHING, &mut |[start, _]: [Point; 2]| {
        sum += start.as_dvec2();
        false
    });
    sum.to_array()
}

// Steps 1 and 2: the face.

/// Returns the face through which `mover` leaves `level`, which it must intersect as `kind` says.
/// `cache` must be empty, and is left with obstacles of these two shapes.
fn contact_face(
    mover: &Proxy<'_>,
    level: &Proxy<'_>,
    kind: ContactKind,
    cache: &mut ObstacleCache,
    budget: &Budget,
) -> ContactFace {
    let (shape, surface) = (mover.as_boundary(), level.as_boundary());
    let mut shortest = None;
    let mut proven_depth = 0.0;
    if let ContactKind::Penetrating = kind {
        let mut search = DepenetrationSearch::new(shape, DVec2::ZERO, &surface, budget);
        shortest = search.find(cache, f64::INFINITY, &mut |candidate, _| {
            is_free_at(mover, level, candidate, budget)
        });
        proven_depth = search.lower_bound();
    }
    let cspace = &CSpace { shape, level: &surface, cache: Some(cache) };
    match shortest {
        Some(shortest) if shortest.length() > shortest.error_bound => {
            face_at_end_of(cspace, &shortest)
        }
        None if proven_depth > 0.0 => face_of_deepest_pair(cspace, proven_depth),
        // A translation within its own error bound has no direction, so it counts as a touch.
        _ => face_at_touch(cspace),
    }
}

/// Returns the face on which a minimum translation ends. That must be longer than its error bound,
/// so that it has a direction.
///
/// `shortest.normals` are those of the face that the search ended on, and of one that crosses
/// there. The first is on the surface if the translation is along it. Otherwise it may not be.
fn face_at_end_of(cspace: &CSpace<'_>, shortest: &Depenetration) -> ContactFace {
    debug_assert!(shortest.length() > shortest.error_bound);
    let translation = shortest.offset;
    let outwards = translation / shortest.length();
    let is_along_normal = shortest.normals[0].perp_dot(translation).abs() <= shortest.error_bound;
    let normal = if is_along_normal {
        shortest.normals[0]
    } else if cspace.shape.bounds().diagonal() == 0.0 {
        // A point is never wedged between two faces. It goes to the nearest point of an edge.
        outwards
    } else {
        // It ends in a corner, where the two faces that the search crossed may be internal.
        match surface_normal(cspace, translation, outwards, shortest.error_bound) {
            Some(normal) if normal.dot(translation) > 0.0 => normal,
            _ => nearer_normal(shortest.normals, outwards),
        }
    };
    ContactFace { normal, depth: normal.dot(translation), translation }
}

/// Returns a face, with no depth, for shapes that touch where they are. There is no translation to
/// give a direction, so a touched face gives one, and the surface's nearest normal to that is used.
fn face_at_touch(cspace: &CSpace<'_>) -> ContactFace {
    let DeepestFace { separation, error_bound } = deepest_face(cspace, offer_touched_normals);
    let normal = surface_normal(cspace, DVec2::ZERO, separation.normal, error_bound);
    ContactFace {
        normal: normal.unwrap_or(separation.normal),
        depth: 0.0,
        translation: DVec2::ZERO,
    }
}

/// Returns a face of the deepest pair of parts, for when the search has found no translation.
///
/// `proven_depth` is the search's lower bound on the length of the minimum translation, and is
/// above zero. The depth is at most that, so that a contact never asks for too long a push.
fn face_of_deepest_pair(cspace: &CSpace<'_>, proven_depth: f64) -> ContactFace {
    let Separation { normal, length } = deepest_face(cspace, offer_edge_normals).separation;
    ContactFace { normal, depth: min(-length, proven_depth), translation: normal * -length }
}

/// Returns the normal of the surface that is nearest to the unit vector `outwards`, where the mover
/// touches it at `at`. It joins the cones there, since one obstacle's normal may be internal.
///
/// `error_bound` is that of `at`, and sets how near an obstacle must be to count as touched. `None`
/// if none is, or those that are touched are too small to have a direction.
fn surface_normal(
    cspace: &CSpace<'_>,
    at: DVec2,
    outwards: DVec2,
    error_bound: f64,
) -> Option<DVec2> {
    let slop = &Slop::fixed(CONTACT_SLOP_ERROR_BOUNDS * error_bound);
    let site = TouchSite { cspace, at, heading: -outwards, slop };
    // The single cone with the best normal, and that normal.
    let mut best: Option<(Cone, DVec2)> = None;
    cspace.near(at, slop.upper_bound, |obstacle| {
        let cone = site.cone(obstacle)?;
        let normal = cone.normal_nearest_to(outwards);
        if best.as_ref().is_none_or(|&(_, best)| nearer_normal([best, normal], outwards) != best) {
            best = Some((cone, normal));
        }
        None
    });
    let (cone, own_normal) = best.as_ref()?;
    if let Some(union) = &site.join_neighbours(cone) {
        let normal = union.normal_nearest_to(outwards);
        if normal.dot(outwards) > SAME_ANGLE {
            return Some(normal);
        }
    }
    // In a shaft the union has no side that faces outwards, so the single cone's has to do.
    Some(*own_normal)
}

/// A face of an obstacle that the mover is deepest in, or else nearest to.
struct DeepestFace {
    /// The mover's separation along the face's normal.
    separation: Separation,
    /// The error bound of the face's obstacle.
    error_bound: f64,
}

callback_traits! {
    /// Is called with a normal that a contact could report.
    trait NormalVisit(normal: DVec2);

    /// Is called with an obstacle, and the mover's signed distance from it.
    trait MeasuredVisit(obstacle: &CObstacle<'_>, nearest: Separation);
}

/// Is given an obstacle and the mover's signed distance from it, and calls its last argument with
/// each normal of that obstacle that a contact could report. The mover is where it is.
///
/// It is all that differs between the search for a touched face and that for a deep one.
type OfferNormals = fn(&CObstacle<'_>, Separation, &mut dyn NormalVisit);

/// Returns the best face that `offer_normals` gives for the deepest obstacles, with the mover where
/// it is. It serves when there is no minimum translation to point out a face.
///
/// One that faces free space, and not a fill, wins, and then the most upright, whatever their
/// order. If no face is offered, the result has the normal +y and no separation.
#[inline(never)]
fn deepest_face(cspace: &CSpace<'_>, offer_normals: OfferNormals) -> DeepestFace {
    // The depth is found first, as a test for free space may read a whole outline.
    let least = search_deepest(cspace, &mut |_: &CObstacle<'_>, _| {});
    let mut best =
        DeepestFace { separation: Separation { normal: DVec2::Y, length: 0.0 }, error_bound: 0.0 };
    let mut best_key = [f64::NEG_INFINITY; 4];
    search_deepest(cspace, &mut |obstacle: &CObstacle<'_>, nearest: Separation| {
        if nearest.length > least + obstacle.error_bound {
            return;
        }
        offer_normals(obstacle, nearest, &mut |normal: DVec2| {
            let point = obstacle.point(DVec2::ZERO, nearest.normal);
            let is_free = cspace.faces_free_space(obstacle, DVec2::ZERO, normal, point);
            let key = [f64::from(u8::from(is_free)), normal.y.abs(), normal.y, normal.x];
            if is_greater(key, best_key, SAME_ANGLE) {
                let separation = obstacle.separation_along(DVec2::ZERO, normal);
                best = DeepestFace { separation, error_bound: obstacle.error_bound };
                best_key = key;
            }
        });
    });
    best
}

/// Returns the least signed distance of the mover, where it is, from any obstacle, or infinity if
/// there is none. It calls `visit` with each obstacle that it measures, and the distance.
///
/// Every call visits the same obstacles, so [`deepest_face`] can find the depth in one call and its
/// faces in a second. A search with a shorter reach might not, since how a grid merges its cells
/// into edges depends on the reach.
#[inline(never)]
fn search_deepest(cspace: &CSpace<'_>, visit: &mut dyn MeasuredVisit) -> f64 {
    let mut least = f64::INFINITY;
    cspace.near(DVec2::ZERO, f64::INFINITY, |obstacle| {
        let nearest = obstacle.nearest(DVec2::ZERO);
        visit.call(obstacle, nearest);
        if nearest.length < least {
            least = nearest.length;
            return Some(max(least, 0.0) + obstacle.error_bound);
        }
        None
    });
    least
}

/// The [`OfferNormals`] for a touch. It offers the normal of each flat face that is as near as the
/// obstacle itself. At a round corner there is none, and it offers the corner's.
fn offer_touched_normals(
    obstacle: &CObstacle<'_>,
    nearest: Separation,
    offer: &mut dyn NormalVisit,
) {
    let mut has_flat_face = false;
    for face in obstacle.faces() {
        if obstacle.face_separation(face, DVec2::ZERO).length
            >= nearest.length - obstacle.error_bound
        {
            has_flat_face = true;
            offer.call(face.normal);
        }
    }
    if !has_flat_face {
        offer.call(nearest.normal);
    }
}

/// The [`OfferNormals`] for an overlap that the search has not solved. It offers both normals of
/// whichever part is an edge, the level's first, since one of those is a real face of its shape.
///
/// If neither part is an edge, or the chosen one has no length, it offers the nearest normal and
/// its reverse.
fn offer_edge_normals(obstacle: &CObstacle<'_>, nearest: Separation, offer: &mut dyn NormalVisit) {
    let normal = match obstacle.edge.as_ref().or(obstacle.own_edge) {
        Some(edge) if edge.ends[0] != edge.ends[1] => unit(outward(edge.ends)),
        _ => nearest.normal,
    };
    offer.call(normal);
    offer.call(-normal);
}

// Step 3: the points.

/// A point of the level that a contact may report. Many obstacles may touch and a contact has only
/// two points, so each has a rank. It is not a candidate of the depenetration search.
#[derive(Clone, Copy)]
struct CandidatePoint {
    point: DVec2,
    part: PartId,
    rank: CandidateRank,
}

/// The id to report for a point of the level and, if that names an edge or a cell, the edge's ends.
pub(super) type PointName = (PartId, Option<[Point; 2]>);

/// Returns the name of a point on the level's part in an obstacle.
fn name_in(obstacle: &CObstacle<'_>, point: DVec2) -> PointName {
    (obstacle.id_at(point), obstacle.edge.map(|edge| edge.numbered_ends))
}

/// The order of candidate points, in which the least wins.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct CandidateRank {
    /// What the caller wants least of.
    score: f64,
    /// What the caller wants least of among equal scores.
    tie_break: f64,
    /// The squared distance of the point from the edge whose number is in the part's id. A straight
    /// run is visited once for each of its edges, and this picks the one that the point is on.
    squared_distance_to_edge: f64,
    /// The number of the child or the edge, so that the order of the search does not matter.
    part_number: u32,
}

impl CandidatePoint {
    /// Returns a candidate for a point of the level, with a score and a tie break of zero. `part`
    /// is what to report for it. `edge` is the edge that has the number in that id, if any.
    #[inline(never)]
    fn new(point: DVec2, (part, edge): PointName) -> Self {
        let squared_distance_to_edge = edge.map_or(0.0, |[from, to]| {
            offset_from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
        });
        let part_number = part.child.unwrap_or(part.edge);
        let rank = CandidateRank { squared_distance_to_edge, part_number, ..Default::default() };
        Self { point, part, rank }
    }

    /// Gives this candidate a score and a tie break, as in [`CandidateRank`]. It then replaces
    /// `best` if there is none yet, or if it has the lesser rank. The scores of the two must
    /// measure the same thing.
    #[inline(never)]
    fn keep_if_better(&self, score: f64, tie_break: f64, best: &mut Option<Self>) {
        let rank = CandidateRank { score, tie_break, ..self.rank };
        if best.as_ref().is_none_or(|best| rank < best.rank) {
            *best = Some(Self { rank, ..*self });
        }
    }
}

/// The best candidates among the obstacles that the mover touches once it is on the contact's face.
#[derive(Default)]
pub(super) struct TouchingPoints {
    /// The touching point that is furthest to the right of the normal.
    rightmost: Option<CandidatePoint>,
    /// The touching point that is furthest to its left.
    leftmost: Option<CandidatePoint>,
    /// A point that no longer touches, but was under the mover before the translation. It is the
    /// far end of the flattest such edge.
    sunk: Option<CandidatePoint>,
}

impl TouchingPoints {
    /// Takes account of a part that the mover rests on once it is on `face`. `ends` are those of
    /// the span over which the two face each other: each a point of the part, with the mover's
    /// height over it. A height of up to `tolerance` is a touch.
    #[inline(never)]
    pub fn add(
        &mut self,
        ends: [(DVec2, f64); 2],
        ContactFace { normal, depth, .. }: ContactFace,
        tolerance: f64,
        name: &dyn Fn(DVec2) -> PointName,
    ) {
        let [(start, _), (end, _)] = ends;
        let distinct_ends = if ends[0] == ends[1] { 1 } else { 2 };
        for &(point, height) in &ends[..distinct_ends] {
            let leftwards = normal.perp_dot(point);
            let candidate = CandidatePoint::new(point, name(point));
            if height <= tolerance {
                candidate.keep_if_better(leftwards, 0.0, &mut self.rightmost);
                candidate.keep_if_better(-leftwards, 0.0, &mut self.leftmost);
            } else if height <= depth {
                let slope = height / normal.perp_dot(start - end).abs();
                candidate.keep_if_better(slope, leftwards, &mut self.sunk);
            }
        }
    }

    /// Returns the contact on `face`, or `None` if no point touches.
    ///
    /// Its points are the two outermost that touch. If those are one, as under a box that is a
    /// little tilted, the second is the other end of an edge that had sunk in.
    #[inline(never)]
    pub fn contact(&self, face: ContactFace, float_step: f64) -> Option<Contact> {
        let first = self.rightmost.as_ref()?;
        // Each of the two points may be off by a float step.
        let is_distinct = |other: &&CandidatePoint| {
            face.normal.perp_dot(other.point - first.point).abs() > 2.0 * float_step
        };
        let second =
            self.leftmost.as_ref().filter(is_distinct).or(self.sunk.as_ref().filter(is_distinct));
        Some(contact_at(face, first.part, [first.point, second.unwrap_or(first).point]))
    }
}

/// Rounds a contact on `face` to its public form. The first of `points` is on `part`.
#[inline(always)]
pub(super) fn contact_at(face: ContactFace, part: PartId, points: [DVec2; 2]) -> Contact {
    Contact {
        normal: face.normal.as_vec2(),
        depth: to_positive_f32(face.depth),
        edge: part.edge_number(),
        part: part.child_number(),
        points: [to_f32(points[0]), to_f32(points[1])],
    }
}

/// Finds the points for a `face` of the mover of `cspace`, and returns the whole contact.
#[inline(never)]
fn contact_on(cspace: &CSpace<'_>, face: ContactFace) -> Contact {
    let float_step = ulp(cspace.shape.bounds().extent(face.translation).max_element());
    touching_points(cspace, face, float_step).contact(face, float_step).unwrap_or_else(|| {
        // A face that is not at the end of a minimum translation may leave nothing touching. If
        // there is not even an obstacle, a corner of the level's box stands in.
        let (part, point) = match nearest_point(cspace, face.translation, float_step) {
            Some(nearest) => (nearest.part, nearest.point),
            None => (PartId::default(), cspace.level.bounds().core.min.as_dvec2()),
        };
        contact_at(face, part, [point; 2])
    })
}

/// Collects the candidates from each obstacle that the mover rests on after the translation of
/// `face`, for [`contact_on`] to choose from. All are `None` if it rests on nothing.
///
/// `float_step` is that of the mover's coordinates there. A gap of up to that counts as a touch.
fn touching_points(cspace: &CSpace<'_>, face: ContactFace, float_step: f64) -> TouchingPoints {
    let ContactFace { normal, translation: at, .. } = face;
    let mut best = TouchingPoints::default();
    cspace.near(at, float_step, |obstacle| {
        let tolerance = float_step + obstacle.error_bound;
        let nearest = obstacle.nearest(at);
        let rests_on_it = nearest.length <= tolerance
            && obstacle.separation_along(at, normal).length >= -tolerance;
        if !rests_on_it {
            return None;
        }
        // Each end is a point of the level's part, with the mover's height over it.
        let mut ends = obstacle.facing_span(at, normal);
        let [(_, start_height), (_, end_height)] = ends;
        // An edge that runs along the normal has no span across it, so neither end may touch.
        if min(start_height, end_height) > tolerance {
            ends = [(obstacle.point(at, nearest.normal), 0.0); 2];
        }
        best.add(ends, face, tolerance, &|point| name_in(obstacle, point));
        None
    });
    best
}

/// Returns the point of the level that is nearest to the mover at `at`, or one that it overlaps. It
/// is the fallback for a contact in which nothing touches. `None` if there are no obstacles.
///
/// The search goes on for `float_step` past the best so far, so that ties are settled by rank.
fn nearest_point(cspace: &CSpace<'_>, at: DVec2, float_step: f64) -> Option<CandidatePoint> {
    let mut best = None;
    cspace.near(at, f64::INFINITY, |obstacle| {
        let nearest = obstacle.nearest(at);
        let point = obstacle.point(at, nearest.normal);
        let distance = max(nearest.length, 0.0);
        CandidatePoint::new(point, name_in(obstacle, point))
            .keep_if_better(distance, 0.0, &mut best);
        best.map(|best| best.rank.score + float_step + obstacle.error_bound)
    });
    best
}
