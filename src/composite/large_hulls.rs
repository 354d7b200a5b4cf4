//! The contact of two convex shapes, when one may have too many faces to try them all.
//!
//! The contact normal is the axis of greatest separation. For small shapes, `ConvexPair::axis`
//! finds it by the separating axis test, which measures every vertex against every face. For large
//! ones there are two cases:
//!
//! - If the cores are apart, the axis joins their nearest points, which the trees of edges find.
//! - If they overlap, the origin is inside their Minkowski difference `b - a`, and the axis is the
//!   normal of its face that is nearest to the origin. Each face of the difference comes from a
//!   face of `a` or of `b`, so the faces of each shape are searched in turn, by branch and bound.
//!
//! The bound comes from convexity. Between two sampled faces, the boundary of the difference lies
//! beyond the chord that joins them. If that chord is already further from the origin than the best
//! face so far, the faces in between are skipped. Otherwise the range is halved.
//!
//! ```text
//!               _..---.._         the faces between the two samples
//!            .-'         '-.
//!       to  o- - - - - - - -o  from
//!          /        |        \
//!                   |             no point of those faces is nearer than the chord
//!                   + origin
//! ```

use super::distance::{common_point, nearest_parts, proxy_distance};
use super::outline::{Outline, Style};
use super::overlap::proxies_intersect;
use super::proxy::Proxy;
use crate::convex::{
    Axis, Contact, ConvexPair, RELATIVE_ERROR, clip_points_within, is_within, outward,
};
use crate::math::{taxicab, to_f32, unit};
use alloc::boxed::Box;
use glam::DVec2;

/// What a convex polygon keeps besides its vertices, if it has too many to be a single part.
pub struct EdgeTree {
    /// The hull as one ring, with its edges in a tree.
    pub outline: Outline,
    /// Always [`hulls_contact`]. As a pointer, it is linked only into a program that makes a convex
    /// polygon, and not into every one that asks for the contact of two `Shape`s.
    hulls_contact: fn(&HullPair<'_>) -> Contact,
}

clone_by_fields!(EdgeTree { outline, hulls_contact });

impl EdgeTree {
    /// Returns a tree of no edges, whose `outline` has yet to be given its ring.
    pub(super) fn empty() -> Box<Self> {
        Box::new(Self { outline: *Outline::empty(Style::Filled), hulls_contact })
    }
}

/// Two convex shapes with any number of vertices.
#[derive(Clone, Copy)]
pub struct HullPair<'a> {
    /// The vertices and radii of `a` and `b`.
    pub pair: ConvexPair<'a>,
    /// The same two shapes, with their trees of edges if they are large.
    pub proxies: [Proxy<'a>; 2],
}

impl<'a> HullPair<'a> {
    /// Returns the pair, or `None` unless both shapes are convex.
    pub fn of(a: Proxy<'a>, b: Proxy<'a>) -> Option<Self> {
        Some(Self { pair: ConvexPair::new(a.convex()?, b.convex()?), proxies: [a, b] })
    }
}

/// Returns the contact of two shapes that intersect, if both are convex and at least one is large.
/// Otherwise it is `None`.
pub fn large_hull_contact(a: &Proxy<'_>, b: &Proxy<'_>) -> Option<Contact> {
    let (Proxy::Convex(_, own_tree), Proxy::Convex(_, other_tree)) = (a, b) else { return None };
    let tree = own_tree.or(*other_tree)?;
    Some((tree.hulls_contact)(&HullPair::of(*a, *b)?))
}

/// Returns the contact of two convex shapes, which must intersect.
fn hulls_contact(hulls: &HullPair<'_>) -> Contact {
    let HullPair { pair, proxies } = hulls;
    // Whether a point is within `slack` of `a` (side 0) or `b` (side 1).
    let is_near_shape = &mut |side: usize, point: DVec2, slack: f64| match proxies[side].small() {
        Some(convex) => is_within(convex, point, slack),
        None => f64::from(proxy_distance(&proxies[side], &Proxy::sharp(&[to_f32(point)]))) <= slack,
    };
    let axis = hulls_axis(hulls);
    // If clipping the facing edges gives no points of both shapes, any shared point will do.
    let points = clip_points_within(pair, axis.normal, is_near_shape).unwrap_or_else(|| {
        let shared = common_point(&proxies[0], &proxies[1]).unwrap_or_default();
        [to_f32(shared); 2]
    });
    Contact::along(pair.radius_sum(), axis, points)
}

/// Returns the axis of greatest separation of the cores, as [`ConvexPair::axis`] does for small
/// shapes.
pub fn hulls_axis(HullPair { pair, proxies }: &HullPair<'_>) -> Axis {
    let [a, b] = [proxies[0].core(), proxies[1].core()];
    if a.small().is_some() && b.small().is_some() {
        return pair.axis();
    }
    let mut best = Axis::NONE;
    if !proxies_intersect(&a, &b) {
        let nearest = nearest_parts(&a, &b);
        best = best.or_more_separated(pair.along(nearest.normal));
        // When the cores nearly touch, the nearest edge may give the normal of its inner side. So
        // trust the normal only if it separates the whole cores as far as it does the two edges.
        let error_bound =
            RELATIVE_ERROR * taxicab(pair.between(pair.b.vertices[0], pair.a.vertices[0]));
        if best.separation >= nearest.separation - error_bound {
            return best;
        }
    }
    best = improve_by_faces_of_b(&pair.swapped(), best.flipped()).flipped();
    improve_by_faces_of_b(pair, best)
}

/// A face of `b`, measured against `a`.
#[derive(Clone, Copy)]
struct FaceSample {
    /// The number of the face's first vertex.
    index: usize,
    /// A point of the matching face of the Minkowski difference `b - a`.
    point: DVec2,
    /// The face's outward normal, and the separation of the cores along it.
    axis: Axis,
}

/// Returns `best`, or the axis of a face of `b` that has a greater separation. It is sure to find
/// a face of `b` that is the best axis of the whole pair.
fn improve_by_faces_of_b(pair: &ConvexPair<'_>, best: Axis) -> Axis {
    let first = sample_face(pair, 0);
    let first_after_a_lap = FaceSample { index: pair.b.vertices.len(), ..first };
    improve_between(pair, first, first_after_a_lap, best.or_more_separated(first.axis))
}

/// As [`improve_by_faces_of_b`], for the faces strictly between two samples.
fn improve_between(pair: &ConvexPair<'_>, from: FaceSample, to: FaceSample, best: Axis) -> Axis {
    // A bound that is NaN fails both comparisons, and so prunes nothing.
    let bound = chord_separation(from, to);
    let cannot_improve = bound < 0.0 && bound < best.separation;
    if to.index - from.index < 2 || cannot_improve {
        return best;
    }
    let middle = sample_face(pair, (from.index + to.index) / 2);
    let best = best.or_more_separated(middle.axis);
    // The more promising half goes first, so that the other is more often pruned.
    if chord_separation(middle, to) > chord_separation(from, middle) {
        improve_between(pair, from, middle, improve_between(pair, middle, to, best))
    } else {
        improve_between(pair, middle, to, improve_between(pair, from, middle, best))
    }
}

/// Measures face `index` of `b` against the vertex of `a` that is deepest behind it.
fn sample_face(pair: &ConvexPair<'_>, index: usize) -> FaceSample {
    let face = pair.b.edge(index);
    let normal = unit(outward(face));
    let deepest = pair.a.vertices[pair.a.support(-normal)];
    let point = -pair.between(face[0], deepest);
    FaceSample { index, point, axis: Axis { normal, separation: -point.dot(normal) } }
}

/// Returns the signed distance of the origin from the chord between two samples, which is negative
/// on the chord's inner side. If it is negative, and the best axis of the pair belongs to a face
/// between the samples, then that axis has no greater separation.
///
/// Returns NaN, for no bound, unless the normal turns left from `from` to `to` by less than a right
/// angle.
#[inline(never)]
fn chord_separation(from: FaceSample, to: FaceSample) -> f64 {
    let is_short_left_turn = from.axis.normal.dot(to.axis.normal) > 0.0
        && from.axis.normal.perp_dot(to.axis.normal) > 0.0;
    if is_short_left_turn { unit(to.point - from.point).perp().dot(from.point) } else { f64::NAN }
}
