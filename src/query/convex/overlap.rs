//! Whether two small convex shapes meet, exactly.

use crate::both::Both;
use crate::exact::{RadiusSum, orientation, point_distance, segment_distance};
use crate::query::fast::parts_overlap;
use crate::shape::{Convex, ShapeRef, edges, valid_pair};
use crate::tree::Rect;
use core::cmp::Ordering;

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
