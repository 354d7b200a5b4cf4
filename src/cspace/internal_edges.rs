//! Tests for whether a face is internal: inside the union of the parts, and not on its surface.
//!
//! A box that slides over two flush tiles touches the left side of the second, which is inside
//! their union. Reporting that side would be a ghost collision, and stop the box on a flat floor.
//! An edge of a polygon has the same trouble, as its obstacle has a face on the filled side too.
//!
//! ```text
//!        +---+
//!        |box| -->                          |  a true normal
//!     +--+---+------+                 ------+------  an edge of a polygon
//!     |  A   :  B   |                 ######|######
//!     +------+------+                 ######v######  a false one, into the fill
//!
//!     The dotted side is internal.
//! ```
//!
//! The union is never built, so each test looks at what is around one point or one edge:
//!
//! | Question | Test |
//! |---|---|
//! | Which side of an edge is filled? | [`is_outside_towards`], [`CSpace::faces_free_space`] |
//! | Does a neighbour cover this point of a face? | [`is_internal`] |
//! | Is a line about to slip between the mover's children? | [`CSpace::is_at_own_internal_edge`] |
//! | Do two parts lie flush against each other? | [`share_internal_edge`] |
//! | Do the next edges of an outline cover a face? | [`uncovered_part`], [`may_be_uncovered`] |
//!
//! The normal at a corner where several parts meet needs all of them at once, and is the subject of
//! `cone.rs`.
//!
//! Every `normal` here is a unit vector, and every `slop` and `tolerance` is a length that is not
//! negative. A test charges its work to the `budget`, but finishes even if that is spent.

use super::depenetrate::{Curve, ObstacleFace};
use super::gather::CSpace;
use super::obstacle::{CObstacle, PartEdge};
use super::tolerances::{MAX_SLOP_ERROR_BOUNDS, PERPENDICULAR_COSINE, SAME_NORMAL_SQUARED};
use crate::bvh::break_if;
use crate::composite::{Part, Parts, Proxy, Stretch, proxies_intersect, try_search_near};
use crate::convex::{ConvexPair, RELATIVE_ERROR};
use crate::math::{Both, Rect, offset, taxicab, to_f32, unit};
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// The budget's steps for measuring a point against one part.
const MEASURE_STEPS: i32 = 3;

/// The budget's steps for a test of a fill, besides one for each edge that it reads.
const FILL_TEST_STEPS: i32 = 5;

/// Whether a vanishingly short step off an edge, in `direction`, stays out of every fill in
/// `fills`. That tells a true normal of an outline's edge from one that points into the solid.
///
/// The step starts at the point of the edge that is level with `near`, which may be a rounded point
/// of it. From there on the test is exact. `direction` may have any length but zero.
#[inline(never)]
pub fn is_outside_towards(
    [from, to]: [Point; 2],
    direction: DVec2,
    near: DVec2,
    fills: &dyn Parts,
    budget: &Budget,
) -> bool {
    // Next to the origin, `f32` is finer than the error in `near`, so rounding `near` is not enough
    // to tell whether it stands for an end.
    let extent = f64::from(from.abs().max(to.abs()).max_element());
    let error_bound = MAX_SLOP_ERROR_BOUNDS * RELATIVE_ERROR * extent;
    let is_at = |end: Point| to_f32(near) == end || taxicab(near - end.as_dvec2()) <= error_bound;
    if let Some(end) = [from, to].into_iter().find(|&end| is_at(end)) {
        // Other edges meet at an end, so the step itself is tested. It may run along one of them.
        let step = Stretch::at(end, [Point::ZERO, direction.as_vec2()]);
        return filled_sides(&step, fills, budget) != [true; 2];
    }
    // Between the ends, all that matters is which side of the edge the step goes to.
    let (along_edge, is_reversed) = Stretch::on([from, to], to_f32(near));
    let [is_left_filled, is_right_filled] = filled_sides(&along_edge, fills, budget);
    let goes_right = (offset(from, to).perp_dot(direction) < 0.0) != is_reversed;
    if goes_right { !is_right_filled } else { !is_left_filled }
}

/// Returns whether any shape of `fills` is filled just left of a stretch, and just right of it. The
/// two sides may be filled by different shapes, as between flush tiles. Radii are ignored.
fn filled_sides(stretch: &Stretch, fills: &dyn Parts, budget: &Budget) -> [bool; 2] {
    let mut sides = [false; 2];
    fills.any_shape(stretch.rect, &mut |shape: &Proxy<'_>| {
        let [left, right] = stretch.filled_sides_within(shape, budget);
        sides = [sides[0] || left, sides[1] || right];
        sides == [true; 2]
    });
    sides
}

/// Whether a point is in the fill of any shape of `parts`, ignoring radii. For a point on an edge,
/// the answer is that for a point just beside it.
///
/// An outline's parts are only its edges, so no obstacle shows that a mover is buried in its fill.
/// The depenetration search asks this to find out.
#[inline(never)]
pub fn is_in_fill(parts: &dyn Parts, point: Point, budget: &Budget) -> bool {
    // Any heading and either side would do, since off an edge they all agree.
    let stretch = Stretch::at(point, [Point::ZERO, Point::ONE]);
    budget.spend(FILL_TEST_STEPS);
    parts.any_shape(stretch.rect, &mut |shape: &Proxy<'_>| {
        let [is_left_filled, _] = stretch.filled_sides_within(shape, budget);
        is_left_filled
    })
}

impl CSpace<'_> {
    /// Whether a normal of an obstacle leads into free space, and not into the fill beside an edge.
    /// An edge's obstacle has a face on each side, and casts, cones and contacts need the real one.
    ///
    /// The mover is at the translation `at`, and touches the level's part at `point`. Either part
    /// may be an edge of a fill, so both are tested. A part that is a whole convex shape always
    /// passes, so true does not prove that no neighbour covers the face.
    #[inline(never)]
    pub(super) fn faces_free_space(
        &self,
        obstacle: &CObstacle<'_>,
        at: DVec2,
        normal: DVec2,
        point: DVec2,
    ) -> bool {
        let passes = |edge: Option<&PartEdge>, direction: DVec2, near: DVec2, fills: &dyn Parts| {
            edge.is_none_or(|edge| {
                !edge.is_filled
                    || is_outside_towards(edge.ends, direction, near, fills, &Budget::default())
            })
        };
        // In the mover's own frame the point is at `point - at`, and the level leaves the other
        // way.
        passes(obstacle.edge.as_ref(), normal, point, self.level)
            && passes(obstacle.own_edge, -normal, point - at, &self.shape)
    }

    /// Whether the level's part has no width along `normal`, and lines up with an internal edge
    /// between two children of the mover. Each child alone would only graze such a part, and so the
    /// end of a line could slip in between them.
    ///
    /// A cast asks this before it lets the mover, at the translation `at`, graze past `obstacle`.
    /// `normal` leads out of the obstacle, and `slop` is the overlap that the cast would ignore.
    #[inline]
    pub(super) fn is_at_own_internal_edge(
        &self,
        obstacle: &CObstacle<'_>,
        at: DVec2,
        normal: DVec2,
        slop: f64,
    ) -> bool {
        let is_own_a_child = matches!(self.shape, Proxy::Union(_)) && obstacle.own_edge.is_none();
        // The test is for a mover's part that is a whole convex child. An edge of the level's fill
        // has solid behind it, so it is not a line that could slip in.
        if !is_own_a_child || obstacle.edge.is_some_and(|edge| edge.is_filled) {
            return false;
        }
        let both_widths = -obstacle.separation_along(at, normal).length
            - obstacle.separation_along(at, -normal).length;
        let other_width = both_widths - obstacle.own_width(normal);
        let nearest = obstacle.nearest(at);
        // The child's nearest point to the level's part, in the mover's own frame.
        let on_child = obstacle.point(at, nearest.normal) + nearest.normal * nearest.length - at;
        // A part that is two slops wide could overlap the child on each side by only one.
        other_width <= 2.0 * slop
            && is_internal(&self.shape, on_child, -normal, slop, &Budget::default())
    }
}

/// Whether a face is internal at one of its points, given its outward normal. Manifolds and a
/// mover's overlaps use it to refuse a normal that would be a ghost collision.
///
/// It is if some part of `around` adjoins the point and rises above it, or if a fill lies just over
/// it. Parts that are `slop` apart still adjoin. `around` may include the face's own part.
///
/// Both tests look two slops up, since the point and a flush neighbour may each be off by one.
pub fn is_internal(
    around: &dyn Parts,
    point: DVec2,
    normal: DVec2,
    slop: f64,
    budget: &Budget,
) -> bool {
    any_part_rises_above(around, point, normal, slop, budget)
        || any_fill_holds(around, to_f32(point + normal * (2.0 * slop)), budget)
}

/// Whether some part is within `slop` of a point of a face, and reaches over two slops above it
/// along the face's normal. Such a part covers the face there, as the next tile covers a tile's
/// side. The face's own part, or one that is level with it, does not rise.
fn any_part_rises_above(
    around: &dyn Parts,
    point: DVec2,
    normal: DVec2,
    slop: f64,
    budget: &Budget,
) -> bool {
    let visit = &mut |pair: &ConvexPair<'_>, part: &Part<'_>| {
        budget.spend(MEASURE_STEPS);
        let height = -pair.surface_separation(pair.along(normal));
        let rises = height > 2.0 * slop
            && !is_perpendicular_edge(part, normal)
            && pair.surface_separation(pair.axis()) <= slop;
        break_if(rises)
    };
    // The point is given as a translation of the origin, so that it is not rounded to `f32`.
    try_search_near(&Proxy::sharp(&[Point::ZERO]), point, around, slop, visit).is_break()
}

/// Whether a part is a sharp edge at right angles to a normal. A long one can seem to rise along
/// the normal only because the normal was rounded, so [`any_part_rises_above`] leaves it out.
fn is_perpendicular_edge(part: &Part<'_>, normal: DVec2) -> bool {
    let [from, to] = *part.convex.vertices else { return false };
    part.convex.radius == 0.0 && unit(offset(from, to)).dot(normal).abs() <= PERPENDICULAR_COSINE
}

/// Whether a point is in some filled shape of `around`. Unlike [`is_in_fill`], this counts the
/// boundary and the radius of a small convex shape.
///
/// [`is_internal`] needs it for a face that is deep in a polygon, where no part is near to rise.
fn any_fill_holds(around: &dyn Parts, point: Point, budget: &Budget) -> bool {
    around.any_shape(Rect::around(&[point]), &mut |shape: &Proxy<'_>| {
        budget.spend(1);
        match shape.small() {
            Some(_) => shape.is_filled() && proxies_intersect(&Proxy::sharp(&[point]), shape),
            None => is_in_fill(shape, point, budget),
        }
    })
}

/// Whether the level's parts in two obstacles lie flush against each other for some length: the
/// side of the first that has `normal`, and the side of the second that faces it.
///
/// A mover with no width overlaps neither part along such an edge, so the depenetration search asks
/// this to keep from leaving it there. It is false if either obstacle has no such flat face.
#[inline]
pub fn share_internal_edge(first: &CObstacle<'_>, second: &CObstacle<'_>, normal: DVec2) -> bool {
    let Some(side) = other_side(first, normal) else { return false };
    let Some(facing_side) = other_side(second, -normal) else { return false };
    // Faces that are flush in configuration space need not be so in the level. Two lines of one
    // mover may lie on sides that are far apart.
    let apart = normal.dot(side[0] - facing_side[0]).abs();
    let are_flush = apart <= MAX_SLOP_ERROR_BOUNDS * (first.error_bound + second.error_bound);
    // Both sides go counter-clockwise round their parts, and so in opposite directions.
    let [low, high] = side.both(|end| normal.perp_dot(end));
    let [facing_high, facing_low] = facing_side.both(|end| normal.perp_dot(end));
    are_flush && high.min(facing_high) - low.max(facing_low) > first.error_bound
}

/// Returns the ends of the side of the level's part that makes an obstacle's face with this normal.
/// They are one point if the face comes from the mover alone. `None` if there is no such face.
///
/// The ends are points of the level, on the part's surface, and go counter-clockwise round it. So
/// [`share_internal_edge`] can compare two parts where they are, and not in configuration space.
#[inline(never)]
fn other_side(obstacle: &CObstacle<'_>, normal: DVec2) -> Option<[DVec2; 2]> {
    let index = obstacle
        .faces()
        .iter()
        .position(|face| face.normal.distance_squared(normal) < SAME_NORMAL_SQUARED)?;
    let to_surface = normal * f64::from(obstacle.other_radius);
    let ends = [&obstacle.corners[index], obstacle.after(index)];
    Some(ends.both(|end| end.other.as_dvec2() + to_surface))
}

/// Returns the part of an obstacle's face that the next edges of an outline or a grid leave
/// uncovered, or `None` if they cover it all. They must cover it by more than `tolerance`.
///
/// Along a face, a vertex of one part slides over the other part. If the next edge at that vertex
/// leads on through the other part, the shapes overlap all along the face.
///
/// ```text
///        \     /                    \
///         \   /   uncovered          \        covered
///     -----\ /-----             ------*------
///           *                          \  the next edge
/// ```
///
/// This spares the depenetration search most faces of an outline, and all those inside a grid.
/// `face` must be one of `obstacle`'s. What is returned may still be covered by other obstacles.
pub fn uncovered_part(
    obstacle: &CObstacle<'_>,
    mut face: ObstacleFace,
    tolerance: f64,
) -> Option<ObstacleFace> {
    // The mover is reflected in configuration space, and so are its edges.
    let own = (obstacle.own_edge, face.own_vertex, -1.0);
    let other = (obstacle.edge.as_ref(), face.other_vertex, 1.0);
    for (edge, vertex, reflection) in [own, other] {
        let Some(edge) = edge else { continue };
        // Only a grid's edge has a `run`, and there `onwards` leads into its cells. For an outline
        // it is the next edge at end 0 or 1.
        if let Curve::Line { normal, .. } = face.curve
            && edge.run.is_some()
        {
            // Of a grid's edge, only flat faces that point away from its cells are needed. Past its
            // end there is more of the grid, or another edge that has the same face.
            let points_away = normal.dot(edge.onwards(0) * reflection) < 0.0;
            if !points_away {
                return None;
            }
        } else if let Some(vertex) = vertex {
            let onwards = edge.onwards(usize::from(vertex != edge.ends[0])) * reflection;
            face = face.facing_away_from(onwards, tolerance + RELATIVE_ERROR * taxicab(onwards))?;
        }
    }
    Some(face)
}

/// Whether [`uncovered_part`] may leave any face of the obstacle of two parts. It is a quick test
/// that needs no obstacle, and can say no only for two sharp edges of outlines.
///
/// On a no, the depenetration search skips building that obstacle. A yes proves nothing.
pub fn may_be_uncovered(own: &Part<'_>, other: &Part<'_>, tolerance: f64) -> bool {
    let are_outline_edges = own.outline.is_some() && other.outline.is_some();
    if !are_outline_edges || own.convex.radius + other.convex.radius > 0.0 {
        return true;
    }
    turns_back(own, other, tolerance) || turns_back(other, own, tolerance)
}

/// Whether an end of the edge `part` could rest on the edge `line` without its outline crossing
/// that. It could if the outline turns back at that end, or runs parallel to `line`.
///
/// Both must be sharp edges of outlines. A rise of up to `tolerance` is in doubt, and doubt gives
/// true, so that [`may_be_uncovered`] never rules out a face that is needed.
fn turns_back(part: &Part<'_>, line: &Part<'_>, tolerance: f64) -> bool {
    let Some(edge) = PartEdge::of(part) else { return true };
    let [from, to] = line.convex.edge(0);
    let line = offset(from, to);
    // 1 if a vector leads to the left of the line, -1 if to the right, and 0 if that is in doubt.
    let side = |vector: DVec2| {
        let rise = line.perp_dot(vector);
        let error_bound = taxicab(line) * (tolerance + RELATIVE_ERROR * taxicab(vector));
        i8::from(rise > error_bound) - i8::from(rise < -error_bound)
    };
    let forwards = side(offset(edge.ends[0], edge.ends[1]));
    // `onwards` is the outline's next edge, leading away from end 0 or 1.
    forwards == 0 || side(edge.onwards(1)) != forwards || side(edge.onwards(0)) != -forwards
}
