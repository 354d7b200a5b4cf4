//! Whether two small convex shapes intersect, whether they penetrate, and whether one contains the
//! other.
//!
//! Two shapes intersect if their cores meet, or are no farther apart than their two radii. The
//! cores meet unless an edge of one has all the other's vertices outside it (the separating axis
//! theorem). If they do not meet, their distance is the least from a vertex to an edge. Shapes
//! penetrate if the same holds with room to spare.
//!
//! The exact code, at the end of this file, does just that with exact signs. Two cheaper stages
//! come before it:
//!
//! 1. [`are_apart`] compares bounding boxes. In a game's loop nearly every pair ends there.
//! 2. The floating-point filter of [`overlap_filter`](super::overlap_filter) runs the same
//!    algorithm in `f32`. It is sure only of shapes that penetrate or do not even touch, so one
//!    filter serves both questions.
//!
//! The first two stages take views, which may be invalid. A [`Convex`] is a radius and the vertices
//! of a core, counter-clockwise, so that the outside of a face is on its right. Its faces are its
//! edges that have a length. From `math::exact`, `orientation` gives `Less` for a point on the
//! right of a line, and `point_distance` and `segment_distance` compare a distance with a sum of
//! two radii, all without rounding.

use super::box_filter::overlap_rotated_boxes;
use super::error_bounds::{LEAST_LENGTH, POINT_ERROR, UNIT_ROUNDOFF};
use super::overlap_filter::{
    WITHOUT_DISTANCE, boxes_intersect, overlap_by_kinds, overlap_discs_by_bits,
    overlap_of_any_kinds, overlap_parts, radius_to_add,
};
use crate::math::exact::{RadiusSum, orientation, point_distance, segment_distance};
use crate::math::{Both, Rect};
use crate::shape::{AsShape, Convex, Kind, Point, ShapeRef, edges, valid_pair};
use core::cmp::Ordering;
use glam::{Vec2, Vec4, Vec4Swizzles};

// Rejection by bounding boxes

/// Whether two shapes of any kinds are surely apart, by their bounding boxes or, for two discs, by
/// their centres. `false` means only that this test cannot tell.
///
/// It does not check that the shapes are valid, since an invalid shape touches nothing either.
#[inline(always)]
pub fn are_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if are_discs(a, b) {
        // Adding the least length keeps the square of the reach above anything that underflows, and
        // `POINT_ERROR` covers the rounding of both squares.
        let reach = (a.radius + LEAST_LENGTH) + radius_to_add(b);
        return a.points[0].distance_squared(b.points[0]) > reach * reach * (1.0 + POINT_ERROR);
    }
    misses_box_of(core_extents(a).map(|core| core + radius_to_add(a)), b)
}

/// As [`are_apart`], compiled once for all kinds of shape.
#[inline(never)]
pub fn any_are_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    are_apart(a, b)
}

/// Whether two shapes are surely apart for the whole of a straight move of `a`, by the box that `a`
/// sweeps. It spares most sweeps their cast. `motion` is the whole move. As with [`are_apart`], the
/// shapes may be invalid, and `false` means only that this test cannot tell.
#[inline(always)]
pub fn stay_apart(a: &ShapeRef<'_>, motion: Vec2, b: &ShapeRef<'_>) -> bool {
    /// Outweighs the roundings of the sum and the product in `reach`. Then only the last sum can
    /// fall short, which `misses_box_of` allows for.
    const ROUND_UP: f32 = 1.0 + 4.0 * UNIT_ROUNDOFF;
    let travel = extents_of_box(motion, motion).max(Vec4::ZERO);
    let reach = (travel + radius_to_add(a)) * ROUND_UP;
    misses_box_of(core_extents(a).map(|core| core + reach), b)
}

/// Whether a box, which is given by its [extents](extents_of_box), is apart from the bounding box
/// of `shape`. It is `false` if either box is unknown.
///
/// No error bound is needed. Each side of each box is a sum that is rounded once, and rounding
/// keeps order, so boxes that are apart once rounded are truly so.
#[inline(always)]
fn misses_box_of(extents: Option<Vec4>, shape: &ShapeRef<'_>) -> bool {
    let (Some(extents), Some(core)) = (extents, core_extents(shape)) else { return false };
    // The swizzle puts each side of one box opposite the side of the other that faces it.
    (core + radius_to_add(shape)).cmplt(-extents.zwxy()).any()
}

/// Returns the [extents](extents_of_box) of the box around a shape's core, or `None` for a
/// composite shape whose box cannot be read without a call, as a compound's or a grid's cannot.
/// This is inlined into the user's loop, so it must stay short. It does not check validity.
#[inline(always)]
fn core_extents(shape: &ShapeRef<'_>) -> Option<Vec4> {
    // These are a plain shape's vertices, with an `Aabb`'s min in `a` and its max in `c`. For a
    // composite, `a` is a translation of the whole shape.
    let [a, b, c, d] = shape.points;
    let of = |point: Point| extents_of_box(point, point);
    match shape.kind {
        Kind::Point | Kind::Circle => Some(of(a)),
        Kind::Segment | Kind::Capsule => Some(of(a).max(of(b))),
        Kind::Triangle => Some(of(a).max(of(b)).max(of(c))),
        Kind::Aabb => Some(extents_of_box(a, c)),
        Kind::Obb { .. } => Some(of(a).max(of(b)).max(of(c).max(of(d)))),
        Kind::Composite(shape) => {
            shape.rect_at_hand(a).map(|Rect { min, max }| extents_of_box(min, max))
        }
    }
}

/// Returns how far a box reaches towards -x, -y, +x and +y. In this form, one `max` joins two boxes
/// and one addition grows a box on all sides.
#[inline(always)]
fn extents_of_box(min: Point, max: Point) -> Vec4 {
    const SIGNS: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);
    Vec4::new(min.x, min.y, max.x, max.y) * SIGNS
}

// The floating-point filter

/// Returns `Some(true)` if two shapes surely penetrate, `Some(false)` if they surely do not even
/// touch, and `None` if the filter is unsure. An invalid shape gives `None` or `Some(false)`.
#[inline(always)]
pub fn filter_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    if are_discs(a, b) {
        return overlap_discs_by_bits(a, b);
    }
    if are_rotated_boxes(a, b) {
        // Far from the origin the corners are coarse, and the general filter may be surer.
        return overlap_rotated_boxes(a, b).or_else(|| general_overlap(&a.spilled(), &b.spilled()));
    }
    let (penetrates, _) = overlap_by_kinds(a, b, WITHOUT_DISTANCE);
    penetrates
}

/// As [`filter_overlap`], compiled once for all kinds of shape. It is for a caller that learns the
/// kinds only at run time, where inlining would copy in the code for every pair.
#[inline(never)]
pub fn any_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    if are_discs(a, b) {
        overlap_discs_by_bits(a, b)
    } else if are_rotated_boxes(a, b) {
        any_rotated_boxes(a, b)
    } else {
        general_overlap(a, b)
    }
}

/// The one copy of [`filter_overlap`] for a pair that [`are_rotated_boxes`].
#[inline(never)]
fn any_rotated_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    overlap_rotated_boxes(a, b).or_else(|| general_overlap(a, b))
}

/// Runs the shared copy of the filter for any two small convex shapes.
#[inline(always)]
fn general_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (penetrates, _) = overlap_of_any_kinds(a, b, WITHOUT_DISTANCE);
    penetrates
}

/// Whether each shape is a circle or a point.
#[inline(always)]
pub fn are_discs(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    matches!((a.kind, b.kind), (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle))
}

/// Whether both shapes are boxes, and at least one is an `Obb`.
#[inline(always)]
fn are_rotated_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    use Kind::{Aabb, Obb};
    matches!((a.kind, b.kind), (Obb { .. }, Obb { .. } | Aabb) | (Aabb, Obb { .. }))
}

/// Returns whether two shapes intersect, if the filter is sure. Unlike [`filter_overlap`], it is
/// always sure of an `Aabb` with another or a point, even if they only touch, so those pairs never
/// need the exact code. An invalid shape gives `None` or `Some(false)`.
#[inline(always)]
pub fn filter_intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Aabb, Kind::Aabb | Kind::Point) | (Kind::Point, Kind::Aabb) => {
            Some(boxes_intersect(a, b))
        }
        _ => filter_overlap(a, b),
    }
}

// The filter and then the exact code, for parts that are known to be valid

/// Whether two valid parts intersect, exactly. It is for a caller that holds a [`Convex`] and no
/// view. One radius may be negative, if the sum is not.
pub(super) fn parts_intersect(a: Convex<'_>, b: Convex<'_>) -> bool {
    parts_within(a, b, Ordering::is_le)
}

/// Whether two valid parts penetrate, exactly. It is for a caller that holds a [`Convex`] and no
/// view, such as a query on the parts of a composite. The cheapest test comes first.
pub fn parts_penetrate(a: Convex<'_>, b: Convex<'_>) -> bool {
    boxes_allow_penetration(a, b) && overlap_parts(a, b).unwrap_or_else(|| exact_penetration(a, b))
}

/// Whether the cores of two valid parts meet, or are within the two radii of each other.
///
/// `is_near` is given how the cores' distance compares with the radii. It is `Ordering::is_le` if
/// a touch of the round surfaces counts, and `Ordering::is_lt` if it does not. So the queries on
/// composites share it between intersection and the penetration of round shapes. Cores that touch
/// count either way.
pub fn parts_within(a: Convex<'_>, b: Convex<'_>, is_near: fn(Ordering) -> bool) -> bool {
    overlap_parts(a, b).unwrap_or_else(|| exact_within(a, b, is_near))
}

// The exact fallback

/// Whether two small convex shapes intersect, for when the filter is unsure. It is `false` if
/// either is invalid.
#[cold]
#[inline(never)]
pub fn intersects_exactly(a: &dyn AsShape, b: &dyn AsShape) -> bool {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    let mut corners = Default::default();
    let Some((a, b)) = valid_pair(a, b, &mut corners) else { return false };
    exact_within(a, b, Ordering::is_le)
}

/// Whether two small convex shapes penetrate, for when the filter is unsure. It is `false` if
/// either is invalid.
#[cold]
#[inline(never)]
pub fn penetrates_exactly(a: &dyn AsShape, b: &dyn AsShape) -> bool {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    let mut corners = Default::default();
    let Some((a, b)) = valid_pair(a, b, &mut corners) else { return false };
    boxes_allow_penetration(a, b) && exact_penetration(a, b)
}

/// Whether the bounding boxes of two valid shapes do more than touch. If not, the shapes do not
/// penetrate.
///
/// This cheaply settles a shape that rests on a level floor, of which the filter is never sure. A
/// box that was cut off at `f32::MAX` proves nothing, and gives `true`.
fn boxes_allow_penetration(a: Convex<'_>, b: Convex<'_>) -> bool {
    let [own, other] = [a, b].both(|convex| convex.bounds().rect());
    let is_saturated = own.extent().max(other.extent()).max_element() == f32::MAX;
    (own.min.cmplt(other.max) & other.min.cmplt(own.max)).all() || is_saturated
}

/// Whether two valid shapes penetrate, with exact signs alone. That is slow, so callers try
/// [`boxes_allow_penetration`] first.
fn exact_penetration(a: Convex<'_>, b: Convex<'_>) -> bool {
    // With a radius, even cores that only touch make the shapes penetrate.
    if a.radius + b.radius > 0.0 {
        return exact_within(a, b, Ordering::is_lt);
    }
    // Two points have no face to separate them, and yet cannot penetrate.
    let has_face = [a, b].iter().any(|convex| convex.faces().next().is_some());
    has_face && !has_separating_face(a, b, Ordering::is_le)
}

/// As [`parts_within`], with exact signs alone, for when the filter is unsure. The vertices must be
/// finite. One radius may be negative, if the sum is not, which [`contains_disc`] relies on.
#[inline(never)]
fn exact_within(a: Convex<'_>, b: Convex<'_>, is_near: fn(Ordering) -> bool) -> bool {
    let radius_sum = RadiusSum(a.radius, b.radius);
    let has_vertex_near_edge = |vertex_owner: Convex<'_>, edge_owner: Convex<'_>| {
        // A point needs no edge, since the call with the roles swapped tests it. A segment's second
        // edge is its first again.
        let len = edge_owner.vertices.len();
        let edge_limit = if len <= 2 { len - 1 } else { usize::MAX };
        edges(edge_owner.vertices).take(edge_limit).any(|edge| {
            let is_near_edge =
                |&vertex: &Point| is_near(segment_distance(edge, vertex, radius_sum));
            vertex_owner.vertices.iter().any(is_near_edge)
        })
    };
    match (a.vertices, b.vertices) {
        _ if radius_sum.is_zero() => cores_meet(a, b),
        (&[own], &[other]) => is_near(point_distance(own, other, radius_sum)),
        _ => has_vertex_near_edge(a, b) || has_vertex_near_edge(b, a) || cores_meet(a, b),
    }
}

/// Whether two cores share a point, by the separating axis theorem. The bounding boxes supply the
/// axes that points and collinear segments lack. It is exact, and the vertices must be finite.
fn cores_meet(a: Convex<'_>, b: Convex<'_>) -> bool {
    a.core_rect().overlaps(b.core_rect()) && !has_separating_face(a, b, Ordering::is_lt)
}

/// Whether some face of either core has all the other's vertices outside it.
///
/// `is_outside` is given a vertex's side of the face. It is `Ordering::is_le` if a vertex on the
/// face's line counts as outside, which tests penetration, and `Ordering::is_lt` if it does not,
/// which tests intersection. The vertices must be finite.
#[inline(never)]
fn has_separating_face(a: Convex<'_>, b: Convex<'_>, is_outside: fn(Ordering) -> bool) -> bool {
    let separates = |face_owner: Convex<'_>, other: Convex<'_>| {
        face_owner
            .faces()
            .any(|face| other.vertices.iter().all(|&vertex| is_outside(orientation(face, vertex))))
    };
    separates(a, b) || separates(b, a)
}

// -------------------------------------------------------------------------------------------------
// Containment
//
// Whether one small convex shape contains all of another, exactly.
//
// The inner shape is the hull of some discs: one at each vertex, with the shape's radius. The
// outer shape is convex, so it contains that hull if it contains each disc. The bounding boxes are
// compared first, which settles most pairs.

/// Whether `a` contains all of `b`. Both must be small and convex. It is `false` if either is
/// invalid.
#[inline(never)]
pub fn contains(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if let Some(is_contained) = contains_by_boxes(a, b) {
        return is_contained;
    }
    let mut corners = Default::default();
    let Some((outer, inner)) = valid_pair(a, b, &mut corners) else { return false };
    inner.vertices.iter().all(|&center| contains_disc(outer, center, inner.radius))
}

/// Returns whether `a` contains all of `b`, if their bounding boxes settle it. The shapes may be of
/// any kinds, and an invalid one gives `Some(false)`. With `None`, the caller must test the shapes
/// themselves.
///
/// `Some(false)` can be trusted only if the box of `b` is tight. That of a grid is not.
pub fn contains_by_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (Some(outer), Some(inner)) = (a.bounding_rect(), b.bounding_rect()) else {
        return Some(false);
    };
    if !outer.contains(inner) {
        return Some(false);
    }
    // An `Aabb` is its own box. But if the inner box was cut off at `f32::MAX`, `b` may stick out.
    let is_saturated = inner.extent().max_element() == f32::MAX;
    (matches!(a.kind, Kind::Aabb) && !is_saturated).then_some(true)
}

/// Whether a valid convex shape contains a valid disc, exactly. The disc may touch its boundary.
///
/// Taking the disc's radius off both shapes leaves a point, which must lie in what is left of the
/// outer shape.
pub fn contains_disc(outer: Convex<'_>, center: Point, radius: f32) -> bool {
    if outer.radius >= radius {
        // What is left is the core with a smaller radius. Giving the point a negative radius
        // subtracts the two without rounding.
        return parts_intersect(outer, Convex::new(&[center], -radius));
    }
    // What is left is the core with its edges moved inwards.
    parts_intersect(outer.core(), Convex::new(&[center], 0.0))
        && !edges(outer.vertices).any(|edge| cuts_disc(edge, outer.radius, center, radius))
}

/// Whether a disc reaches more than `outer_radius` past an edge of a core, and so sticks out of the
/// shape with that core and radius.
///
/// The core must contain the disc's centre, and `radius` must be at least `outer_radius`.
/// A large polygon calls this in place of [`contains_disc`], on only the edges near the disc.
pub fn cuts_disc(edge: [Point; 2], outer_radius: f32, center: Point, radius: f32) -> bool {
    debug_assert!(radius >= outer_radius);
    segment_distance(edge, center, RadiusSum(radius, -outer_radius)).is_lt()
}
