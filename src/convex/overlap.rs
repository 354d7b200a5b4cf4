//! The first test in a game's loop, where nearly every pair misses: whether two shapes are surely apart.
//!
//! It need not check that they are valid, since an invalid shape touches nothing either.
//!
//! Chooses the `f32` test for two shapes.
//!
//! Whether two small convex shapes meet, exactly.
//!
//! Whether one small convex shape holds all of another, exactly.

use super::error_bounds::{LEAST_LENGTH, POINT_ERROR, U};
use super::lanes::Verdict;
use super::overlap_filter;
use super::overlap_filter::parts_overlap;
use crate::math::exact::{RadiusSum, orientation, point_distance, segment_distance};
use crate::math::{Both, Rect, max, sqrt_f32};
use crate::shape::{Convex, Kind, Point, ShapeRef, edges, valid_pair};
use core::cmp::Ordering;
use glam::{Vec2, Vec4, Vec4Swizzles};

const SIGNS: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// False if it cannot tell.
#[inline(always)]
pub fn are_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if let (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) = (a.kind, b.kind) {
        // The square of the least length covers underflow.
        let reach = (a.radius + LEAST_LENGTH) + radius(b);
        return a.points[0].distance_squared(b.points[0]) > reach * reach * (1.0 + POINT_ERROR);
    }
    is_beyond(extents(a).map(|core| core + radius(a)), b)
}

/// The same for the whole of a straight move of `a`.
#[inline(always)]
pub fn stay_apart(a: &ShapeRef<'_>, motion: Vec2, b: &ShapeRef<'_>) -> bool {
    // The factor outweighs two roundings, so that only the last sum can fall short.
    let reach = (signed(motion, motion).max(Vec4::ZERO) + radius(a)) * (1.0 + 4.0 * U);
    is_beyond(extents(a).map(|core| core + reach), b)
}

/// Each side is a sum that is rounded once. Rounding keeps order, so boxes that are apart once rounded are truly so.
#[inline(always)]
fn is_beyond(own: Option<Vec4>, b: &ShapeRef<'_>) -> bool {
    own.zip(extents(b)).is_some_and(|(own, core)| (core + radius(b)).cmplt(-own.zwxy()).any())
}

/// For a sharp kind it is -0.0, which adds nothing and so compiles to nothing.
#[inline(always)]
pub fn radius(shape: &ShapeRef<'_>) -> f32 {
    match shape.kind {
        Kind::Circle | Kind::Capsule | Kind::Composite(_) => shape.radius,
        _ => -0.0,
    }
}

#[inline(always)]
fn signed(min: Point, max: Point) -> Vec4 {
    Vec4::new(min.x, min.y, max.x, max.y) * SIGNS
}

/// How far a core reaches towards -x, -y, +x and +y, if that is at hand.
#[inline(always)]
fn extents(shape: &ShapeRef<'_>) -> Option<Vec4> {
    let ([a, b, c, d], of) = (shape.points, |point: Point| signed(point, point));
    match shape.kind {
        Kind::Point | Kind::Circle => Some(of(a)),
        Kind::Segment | Kind::Capsule => Some(of(a).max(of(b))),
        Kind::Triangle => Some(of(a).max(of(b)).max(of(c))),
        Kind::Aabb => Some(signed(a, c)),
        Kind::Obb { .. } => Some(of(a).max(of(b)).max(of(c).max(of(d)))),
        Kind::Composite(shape) => shape.rect_at_hand(a).map(|Rect { min, max }| signed(min, max)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn verdict<const MEASURE: bool>(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    match (a.kind, b.kind) {
        (Point | Circle, Point | Circle) => overlap_filter::discs(a, b),
        (Point | Circle, Segment | Capsule) => overlap_filter::disc_segment(a, b),
        (Segment | Capsule, Point | Circle) => overlap_filter::disc_segment(b, a),
        (Segment, Segment) if !MEASURE => overlap_filter::segments(a, b),
        (Segment | Capsule, Segment | Capsule) => overlap_filter::capsules(a, b),
        (Point | Circle | Aabb, Point | Circle | Aabb) => overlap_filter::boxes(a, b),
        (Point | Circle, _) => overlap_filter::disc_verdict(a, b, MEASURE),
        (_, Point | Circle) => overlap_filter::disc_verdict(b, a, MEASURE),
        _ => overlap_filter::polygons_verdict(a, b, MEASURE),
    }
}

/// As [`overlap`], and sure of boxes that only touch.
#[inline(always)]
pub fn filter_intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Aabb, Kind::Aabb | Kind::Point) | (Kind::Point, Kind::Aabb) => {
            Some(overlap_filter::boxes_intersect(a, b))
        }
        _ => filter_overlap(a, b),
    }
}

/// An invalid shape may also be `Some(false)`.
#[inline(always)]
pub fn filter_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) => {
            overlap_filter::discs_overlap(a, b)
        }
        _ => verdict::<false>(a, b).0,
    }
}

/// As [`overlap`], for only a disc with a disc, a segment, a capsule or a box, two boxes, or two segments. A caller that
/// inlines this spares its users' builds the other tests.
#[inline(always)]
pub fn closed_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (_, Kind::Point | Kind::Circle) => overlap_filter::discs_overlap(a, b),
        (_, Kind::Aabb) => overlap_filter::boxes(a, b).0,
        (Kind::Segment, _) => overlap_filter::segments(a, b).0,
        _ => overlap_filter::disc_segment(a, b).0,
    }
}

/// `Some(0.0)` means that the shapes penetrate.
#[inline(always)]
pub fn filter_distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    let (penetrating, squared) = verdict::<true>(a, b);
    penetrating.and(Some(max(sqrt_f32(squared) - (a.radius + b.radius), 0.0)))
}

/// As [`overlap`], compiled once.
#[inline(never)]
pub fn any_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    filter_overlap(a, b)
}

/// As [`distance`], compiled once.
#[inline(never)]
pub fn any_distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    filter_distance(a, b)
}

/// Whether two small convex shapes intersect, for when the filter is unsure. False if either is invalid.
#[cold]
#[inline(never)]
pub fn intersects_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    valid_pair(a, b, &mut Default::default()).is_some_and(|(a, b)| within(a, b, Ordering::is_le))
}

/// Whether two small convex shapes penetrate, for when the filter is unsure. False if either is invalid.
#[cold]
#[inline(never)]
pub fn penetrates_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    valid_pair(a, b, &mut Default::default())
        .is_some_and(|(a, b)| may_penetrate(a, b) && penetrate(a, b))
}

/// As [`within`], with the filter first.
pub fn parts_within(a: Convex<'_>, b: Convex<'_>, near: fn(Ordering) -> bool) -> bool {
    parts_overlap(a, b).unwrap_or_else(|| within(a, b, near))
}

/// Whether two valid convex forms intersect.
pub fn parts_intersect(a: Convex<'_>, b: Convex<'_>) -> bool {
    parts_within(a, b, Ordering::is_le)
}

/// Whether two valid convex forms penetrate.
pub fn parts_penetrate(a: Convex<'_>, b: Convex<'_>) -> bool {
    may_penetrate(a, b) && parts_overlap(a, b).unwrap_or_else(|| penetrate(a, b))
}

/// False if their boxes show that they at most touch, as on a floor.
fn may_penetrate(a: Convex<'_>, b: Convex<'_>) -> bool {
    let [own, other] = [a, b].both(|convex| Rect::around(convex.vertices).inflated(convex.radius));
    let is_saturated = own.extent().max(other.extent()).max_element() == f32::MAX;
    (own.min.cmplt(other.max) & other.min.cmplt(own.max)).all() || is_saturated
}

/// For shapes that [`may_penetrate`].
fn penetrate(a: Convex<'_>, b: Convex<'_>) -> bool {
    if a.radius + b.radius > 0.0 {
        return within(a, b, Ordering::is_lt);
    }
    [a, b].iter().any(|convex| convex.faces().next().is_some())
        && !has_separating_face(a, b, Ordering::is_le)
}

/// Whether the cores meet, or `near` accepts how their distance compares with the two radii.
#[inline(never)]
fn within(a: Convex<'_>, b: Convex<'_>, near: fn(Ordering) -> bool) -> bool {
    let radius_sum = RadiusSum(a.radius, b.radius);
    let reaches = |from: Convex<'_>, to: Convex<'_>| {
        let distinct_edges =
            if to.vertices.len() <= 2 { to.vertices.len() - 1 } else { usize::MAX };
        let mut edges = edges(to.vertices).take(distinct_edges);
        edges.any(|edge| {
            from.vertices.iter().any(|&vertex| near(segment_distance(edge, vertex, radius_sum)))
        })
    };
    match (a.vertices, b.vertices) {
        _ if radius_sum.is_zero() => cores_meet(a, b),
        (&[a], &[b]) => near(point_distance(a, b, radius_sum)),
        _ => reaches(a, b) || reaches(b, a) || cores_meet(a, b),
    }
}

/// The separating axis theorem. The boxes supply the axes that points and collinear segments lack.
fn cores_meet(a: Convex<'_>, b: Convex<'_>) -> bool {
    Rect::around(a.vertices).overlaps(Rect::around(b.vertices))
        && !has_separating_face(a, b, Ordering::is_lt)
}

/// Whether, for some face of either, `outside` accepts the side of all the other's vertices.
#[inline(never)]
fn has_separating_face(a: Convex<'_>, b: Convex<'_>, outside: fn(Ordering) -> bool) -> bool {
    let separates = |a: Convex<'_>, b: Convex<'_>| {
        a.faces().any(|face| b.vertices.iter().all(|&v| outside(orientation(face, v))))
    };
    separates(a, b) || separates(b, a)
}

/// Whether `a` holds all of `b`. Both are small and convex. False if either is invalid.
#[inline(never)]
pub fn contains(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    contains_by_boxes(a, b).unwrap_or_else(|| {
        valid_pair(a, b, &mut Default::default()).is_some_and(|(outer, inner)| {
            inner.vertices.iter().all(|&center| contains_disc(outer, center, inner.radius))
        })
    })
}

/// Whether `a` holds all of `b`, if their boxes settle it. The box of `b` must be tight, as that of a grid is not.
pub fn contains_by_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (Some(outer), Some(inner)) = (a.outer_rect(), b.outer_rect()) else { return Some(false) };
    if !outer.contains(inner) {
        return Some(false);
    }
    let is_saturated = inner.extent().max_element() == f32::MAX;
    (matches!(a.kind, Kind::Aabb) && !is_saturated).then_some(true)
}

/// Whether a convex shape holds a disc. Taking the disc's radius off both leaves a point in a thinner or an eroded shape.
pub fn contains_disc(outer: Convex<'_>, center: Point, radius: f32) -> bool {
    if outer.radius >= radius {
        return parts_intersect(outer, Convex::new(&[center], -radius));
    }
    parts_intersect(outer.core(), Convex::new(&[center], 0.0))
        && !edges(outer.vertices).any(|edge| cuts_disc(edge, outer.radius, center, radius))
}

/// Whether a disc reaches more than `rounding` past an edge of a core that holds its centre.
pub fn cuts_disc(edge: [Point; 2], rounding: f32, center: Point, radius: f32) -> bool {
    segment_distance(edge, center, RadiusSum(radius, -rounding)).is_lt()
}
