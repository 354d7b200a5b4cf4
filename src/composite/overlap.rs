//! `intersects` and `penetrates`, exactly, where at least one shape is not small and convex.
//!
//! Two shapes intersect if some two of their parts do, or if one lies wholly in the fill of the
//! other. A union intersects whatever one of its children does.
//!
//! They penetrate if a point of one is strictly inside the other or, when neither has an area, if
//! one passes through the other. That is harder, since it can be true though no two parts do more
//! than touch:
//!
//! ```text
//!     +---+-----+---+          \                          |
//!     |   |  a  |   |       ----o----  b           +------|------+
//!     | b |     |   |            \                 |  b0  |  b1  |
//!     +---+-----+---+             \  a             +------|------+
//!                                                         | a
//!     Edges run along       One line passes        A line lies on the internal
//!     each other, with      through another        edge between two children.
//!     both fills on one     at a vertex.
//!     side: `enters`.       See below.             See `internal_edges.rs`.
//! ```

use super::fill::{
    Stretch, any_stretch, ends_that_touch, for_each_edge_with_fill, has_area, is_strictly_inside,
    vertex_inside_either,
};
use super::internal_edges::{is_on_internal_edge, is_on_internal_edge_of_union};
use super::outline::PlacedOutline;
use super::part_pairs::any_parts;
use super::parts::{Part, Parts};
use super::proxy::{Proxy, with_proxies};
use super::union::{Union, either_union};
use super::view::CompositeRef;
use crate::convex::{parts_penetrate, parts_within};
use crate::math::exact::{ImplicitPoint, cross_properly, orientation};
use crate::math::{Both, Rect, lexical, sorted, widened};
use crate::proof;
use crate::query::any_pair_intersects;
use crate::shape::{Convex, Point, ShapeRef};
use core::cmp::Ordering;

/// Whether two shapes share a point. It is false if either is invalid.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    // If either shape is a union, that one goes second.
    let (a, b) = if a.has_children() && !b.has_children() { (b, a) } else { (a, b) };
    if let Some(CompositeRef::TileGrid(grid)) = b.composite()
        && let Some(answer) = proof::attempt(|| grid.try_intersects(a))
    {
        return answer;
    }
    intersects_by_search(a, b)
}

/// Does the same as [`intersects`], without its quick test for a grid. If either shape is a union,
/// `b` must be one.
#[inline(never)]
fn intersects_by_search(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    debug_assert!(b.has_children() || !a.has_children());
    if !b.has_children() {
        return with_proxies(a, b, proxies_intersect).unwrap_or(false);
    }
    let Some(union) = &b.union() else { return false };
    // Children are taken as views, so that plain ones get the filter for their kind of shape.
    let intersects_a = &mut |_, child: &ShapeRef<'_>| any_pair_intersects(a, child);
    union.algorithms().any_child_view(union, a, intersects_a)
}

/// Whether two shapes do more than touch. It is false if either is invalid.
#[inline(never)]
pub fn penetrates(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    with_proxies(a, b, proxies_penetrate).unwrap_or(false)
}

/// Whether two shapes share a point.
pub fn proxies_intersect(a: &Proxy<'_>, b: &Proxy<'_>) -> bool {
    are_within_radii(a, b, Ordering::is_le)
}

/// Whether two shapes do more than touch.
pub fn proxies_penetrate(a: &Proxy<'_>, b: &Proxy<'_>) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return parts_penetrate(a, b);
    }
    if let Some((union, other)) = either_union(a, b) {
        let algorithms = union.algorithms();
        let penetrates_other = &mut |child: &Proxy<'_>| proxies_penetrate(child, other);
        return algorithms.any_child(union, other, penetrates_other)
            || algorithms.is_on_internal_edge(other, union);
    }
    if a.radius() + b.radius() > 0.0 {
        // A round shape's core is strictly inside it, so only the distance between cores matters.
        return are_within_radii(a, b, Ordering::is_lt);
    }
    for (shape, other) in [(a, b), (b, a)] {
        if let Some(convex) = shape.small()
            && convex.has_solid_core()
        {
            return solid_convex_penetrates(convex, other);
        }
    }
    let edges_touch = any_parts(a, b, &mut |own: &Part<'_>, other: &Part<'_>| {
        parts_within(own.convex, other.convex, Ordering::is_le)
    });
    if !edges_touch {
        return vertex_inside_either(a, b).is_some();
    }
    // `has_area` may read every edge, so it comes last.
    enters(a, b) || enters(b, a) || (passes_through(a, b) && !has_area(a) && !has_area(b))
}

/// A level that a shape can be pushed out of: a source of parts, with the two tests that the
/// depenetration search needs. They are not in [`Parts`], because every program that queries a
/// polygon would then link them.
pub trait SolidLevel: Parts {
    /// Whether `shape` does more than touch the level. A grid counts as its cells here, even if its
    /// searches give only its boundary edges.
    fn is_penetrated_by(&self, shape: &Proxy<'_>) -> bool;

    /// Whether one of the level's parts surely has only internal edges. See `is_enclosed`.
    fn encloses(&self, part: Convex<'_>) -> bool;
}

impl SolidLevel for Proxy<'_> {
    fn is_penetrated_by(&self, shape: &Proxy<'_>) -> bool {
        match *self {
            Self::Union(union) => {
                proxies_penetrate(shape, &Self::Union(Union { boundary_only: false, ..union }))
            }
            Self::Convex(..) | Self::Outline(_) => proxies_penetrate(shape, self),
        }
    }

    fn encloses(&self, part: Convex<'_>) -> bool {
        // Only in a union does a part have neighbours.
        matches!(self, Self::Union(union) if union.algorithms().encloses(union, part))
    }
}

/// Whether `a` penetrates the union of all the shapes of `b`, such as those of a space.
///
/// A line that passes between two shapes of `b`, at a point where they touch each other, counts as
/// penetrating. See [`is_on_internal_edge`].
pub fn penetrates_union(a: &Proxy<'_>, b: &dyn Parts) -> bool {
    if let Proxy::Union(union) = a {
        let penetrates_b = &mut |child: &Proxy<'_>| penetrates_union(child, b);
        // A point or a line of `b` may also lie between two children of `a`.
        let is_between = &mut |shape: &Proxy<'_>| is_on_internal_edge_of_union(shape, union);
        return union.any_merged(b.bounds().rect(), penetrates_b)
            || b.any_shape(union.rect(), is_between);
    }
    b.any_shape(penetration_rect(a), &mut |shape: &Proxy<'_>| proxies_penetrate(a, shape))
        || is_on_internal_edge(a, b)
}

/// Whether an edge of `a` has a point strictly inside the fill of `b`, or runs along the boundary
/// of `b` with both fills on the same side. Both shapes must be sharp, and neither a union.
///
/// It tests a vertex of each ring of `a`, and each stretch of `a` that leaves an edge of `b`.
#[inline(never)]
pub fn enters(a: &Proxy<'_>, b: &Proxy<'_>) -> bool {
    debug_assert!(a.radius() == 0.0 && b.radius() == 0.0);
    if !b.is_filled() {
        return false;
    }
    let is_inside = &mut |stretch: &Stretch| {
        if starts_at_cancelled_crossing(stretch, b) {
            return false;
        }
        match stretch.filled_sides(b) {
            [true, true] => true,
            [false, false] => false,
            [b_is_left, _] => {
                let [a_is_left, a_is_right] = stretch.filled_sides(a);
                if b_is_left { a_is_left } else { a_is_right }
            }
        }
    };
    a.any_ring_start(b.bounds().core, &mut |start| is_strictly_inside(start, b))
        || any_stretch(a, b, is_inside)
}

/// Whether `stretch` starts where it crosses an even number of edges of `shape` that lie on each
/// other.
///
/// The fill is the same on both sides of such edges, so the test of an earlier stretch, or of the
/// ring's first vertex, covers this one. Skipping it saves a ray across the whole shape.
#[inline]
fn starts_at_cancelled_crossing(stretch: &Stretch, shape: &Proxy<'_>) -> bool {
    let ImplicitPoint::Crossing(_, [from, to]) = stretch.start else { return false };
    [[from, to], [to, from]]
        .into_iter()
        .all(|heading| Stretch { heading, ..*stretch }.edges_along(shape).is_multiple_of(2))
}

/// Whether a sharp convex shape with an area penetrates `other`, which must be sharp and have a
/// tree of edges. This is much quicker than the general test by stretches.
#[inline]
fn solid_convex_penetrates(solid: Convex<'_>, other: &Proxy<'_>) -> bool {
    let edge_enters =
        &mut |own: &Part<'_>, edge: &Part<'_>| parts_penetrate(own.convex, edge.convex);
    if any_parts(&solid.into(), other, edge_enters) {
        return true;
    }
    // No edge enters `solid`, so its inside is wholly in the other's fill or wholly out of it. Its
    // faces run counter-clockwise, so the left side of any face is a sample of its inside.
    solid.faces().next().is_some_and(|face: [Point; 2]| {
        let [left, _] = Stretch::at(face[0], face).filled_sides(other);
        left
    })
}

/// Whether the cores of two shapes meet, or are near enough for their radii to.
///
/// `accepts` gets the comparison of the distance between two parts with the sum of their radii.
/// `Ordering::is_le` counts a touch, and `Ordering::is_lt` does not.
fn are_within_radii(a: &Proxy<'_>, b: &Proxy<'_>, accepts: fn(Ordering) -> bool) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return parts_within(a, b, accepts);
    }
    if let Some((union, other)) = either_union(a, b) {
        return union.algorithms().any_child(union, other, &mut |child: &Proxy<'_>| {
            are_within_radii(child, other, accepts)
        });
    }
    if let (Proxy::Outline(outline), other) | (other, Proxy::Outline(outline)) = (a, b)
        && let Some(small) = other.small()
        && other.slanted_ends().is_none()
        && let Some(answer) = proof::attempt(|| is_within_outline(small, *outline, accepts))
    {
        return answer;
    }
    let are_near =
        &mut |own: &Part<'_>, other: &Part<'_>| parts_within(own.convex, other.convex, accepts);
    any_parts(a, b, are_near) || vertex_inside_either(a, b).is_some()
}

/// Does the work of [`are_within_radii`] for a small convex shape and an outline, with one search
/// of the outline's tree in place of three.
///
/// If no edge is near enough, then none is inside the shape, and the shape is all in the fill or
/// all outside it. Any one of its vertices tells which.
///
/// It returns `None` if many edges are in the shape's box. They may all be in the corners of a
/// large disc's box, which a search by distance would skip.
fn is_within_outline(
    small: Convex<'_>,
    outline: PlacedOutline<'_>,
    accepts: fn(Ordering) -> bool,
) -> Option<bool> {
    /// The most edges that are tested. It is empirical.
    const MAX_EDGES: u32 = 16;

    let mut has_near_edge = false;
    let mut tested = 0;
    let is_in_fill =
        for_each_edge_with_fill(outline, small.bounds().rect(), small.vertices[0], |_, ends| {
            has_near_edge = parts_within(small, Convex::new(&ends, 0.0), accepts);
            tested += 1;
            !has_near_edge && tested < MAX_EDGES
        });
    (has_near_edge || tested < MAX_EDGES).then_some(has_near_edge || is_in_fill)
}

/// Returns a box that overlaps the box of everything that penetrates `shape`.
///
/// For a convex shape with an area, this is its own box less a float step on each side. A search by
/// it skips the floor that the shape stands on, and whatever else only touches its box. A box that
/// is too thin to shrink, or that has saturated at `f32::MAX`, is returned whole.
fn penetration_rect(shape: &Proxy<'_>) -> Rect {
    let rect = shape.bounds().rect();
    let is_solid = shape.convex().is_some_and(Convex::has_area);
    let shrunk = Rect { min: rect.min.map(f32::next_up), max: rect.max.map(f32::next_down) };
    let can_shrink = shrunk.min.cmple(shrunk.max).all() && rect.extent().max_element() < f32::MAX;
    if is_solid && can_shrink { shrunk } else { rect }
}

// -------------------------------------------------------------------------------------------------
// Chains that cross
//
// Whether one chain of segments passes through another, exactly. This is what `penetrates` means
// for two shapes with no area.
//
// Chain `a` passes through chain `b` if it comes from one side of `b` and leaves on the other. The
// simple case is two segments that cross at a point inside both. But the chains may also meet at a
// vertex, or run together for a while, and then no one pair of segments tells:
//
//        a \                 a \                      a \       /
//           \                   \                        \     /
//     b -----o-----       b -----o=====o-----       b ----o===o-----
//            |                          \
//            |                           \
//     passes through,     passes through, after     only touches
//     at a vertex         running along `b`
//
// So wherever `a` arrives on `b`, the test notes which side it came from. It then walks along both
// chains until they part, and compares the side on which `a` leaves. A chain has no sides where it
// ends or turns straight back, so a walk that reaches such a point of `b` finds nothing.

/// Whether the edges of one shape pass through those of the other.
///
/// Both shapes must be sharp, and neither a union. The result means something only if neither has
/// an area.
pub fn passes_through(a: &Proxy<'_>, b: &Proxy<'_>) -> bool {
    debug_assert!(!matches!(a, Proxy::Union(_)) && !matches!(b, Proxy::Union(_)));
    // Each step of a walk ends at a vertex of one chain. This allows two steps for every vertex,
    // and is only a backstop against a walk that does not end.
    let max_steps = 2 * (a.vertices().len() + b.vertices().len());
    any_parts(a, b, &mut |own: &Part<'_>, other: &Part<'_>| {
        let own = ChainRun::of(*a, own);
        let other = ChainRun::of(*b, other);
        if cross_properly(own.ends, other.ends) {
            return true;
        }
        // Each chain takes a turn as the walker, since only the walker may turn straight back.
        let crosses_at =
            |walker, divider, point| changes_side(walker, divider, point, max_steps) == Some(true);
        ends_that_touch(own.ends, other.ends)
            .any(|point| crosses_at(&own, &other, point) || crosses_at(&other, &own, point))
    })
}

/// Follows the chain of `walker` from `point`, where it arrives on the chain of `divider`, until
/// the two part. Returns whether it leaves on the other side from the one that it came from.
/// `point` must be on both runs.
///
/// Returns `None` if the chains were together already before `point`, since the walk from where
/// they joined covers that. Also returns `None` if either chain ends, or the divider turns straight
/// back, before they part.
#[inline(never)]
fn changes_side(
    walker: &ChainRun<'_>,
    divider: &ChainRun<'_>,
    mut point: Point,
    max_steps: usize,
) -> Option<bool> {
    let (mut walker, mut divider) = (*walker, *divider);
    let came_from = walker.leaving(point, Towards::Start)?.end(Towards::Start);
    let ChainStep::Leaves { to_the_left: came_from_left } = divider.step_from(point, came_from)?
    else {
        return None;
    };
    for _ in 0..max_steps {
        walker = walker.leaving(point, Towards::End)?;
        let target = walker.end(Towards::End);
        match divider.step_from(point, target)? {
            ChainStep::Leaves { to_the_left } => return Some(to_the_left != came_from_left),
            ChainStep::Follows { run, far_end } => {
                // Go on to whichever run ends first. Along one line, lexical order is the order of
                // the points.
                let [lesser, greater] = sorted([far_end, target]);
                point = if lexical(far_end, point).is_lt() { greater } else { lesser };
                divider = run;
            }
        }
    }
    None
}

/// A direction along a chain. Its value is an index into a pair of ends or neighbours.
#[derive(Clone, Copy)]
enum Towards {
    Start = 0,
    End = 1,
}

/// Where a step from a point of a chain goes, relative to that chain.
enum ChainStep<'a> {
    /// It leaves the chain, on the left or the right as seen in the chain's direction.
    Leaves { to_the_left: bool },
    /// It goes along `run`, in either direction, towards that run's `far_end`.
    Follows { run: ChainRun<'a>, far_end: Point },
}

/// One straight run of a chain, from which the runs before and after it can be reached.
#[derive(Clone, Copy)]
struct ChainRun<'a> {
    /// The ends, in the chain's direction.
    ends: [Point; 2],
    /// The outline, and the number of an edge in this run. A lone segment or point has none.
    source: Option<(PlacedOutline<'a>, u32)>,
}

impl<'a> ChainRun<'a> {
    /// Returns the run for a part of `shape`. A small shape must be flat, and is taken as the
    /// segment between its extreme vertices.
    fn of(shape: Proxy<'a>, part: &Part<'_>) -> Self {
        if let Some(outline) = shape.index() {
            return Self::in_outline(outline, part.id.edge);
        }
        let vertices = shape.vertices();
        Self { ends: vertices.iter().copied().fold([vertices[0]; 2], widened), source: None }
    }

    /// Returns the run that an edge of an outline is in.
    fn in_outline(outline: PlacedOutline<'a>, edge: u32) -> Self {
        Self { ends: outline.run(edge), source: Some((outline, edge)) }
    }

    #[inline]
    fn end(self, towards: Towards) -> Point {
        self.ends[towards as usize]
    }

    /// Returns the run by which the chain leaves `point`, which is on this run, in one direction.
    /// That is this run unless `point` is its end. Returns `None` if the chain ends at `point`.
    #[inline(never)]
    fn leaving(self, point: Point, towards: Towards) -> Option<Self> {
        if self.end(towards) != point {
            return Some(self);
        }
        let (outline, edge) = self.source?;
        let next = Self::in_outline(outline, outline.neighbours(edge)[towards as usize]?);
        // A ring that is a single point is its own neighbour, and leads nowhere.
        (next.end(towards) != point).then_some(next)
    }

    /// Returns where a step from `point`, which is on this run, goes if it heads for `target`.
    /// Returns `None` if the chain ends or turns straight back at `point`.
    #[inline(never)]
    fn step_from(self, point: Point, target: Point) -> Option<ChainStep<'a>> {
        let in_same_direction = |a: Point, b: Point| {
            lexical(point, a) == lexical(point, b) && orientation([point, a], b).is_eq()
        };
        let incoming = self.leaving(point, Towards::Start)?;
        let outgoing = self.leaving(point, Towards::End)?;
        let before = incoming.end(Towards::Start);
        let after = outgoing.end(Towards::End);
        if in_same_direction(before, after) {
            return None;
        }
        for (run, far_end) in [(incoming, before), (outgoing, after)] {
            if in_same_direction(far_end, target) {
                return Some(ChainStep::Follows { run, far_end });
            }
        }
        // At a left turn, the chain's left side is the wedge that is left of both runs. At any
        // other point, it is all that is left of either.
        let [left_of_incoming, left_of_outgoing] =
            [[before, point], [point, after]].both(|line| orientation(line, target).is_gt());
        let turns_left = orientation([before, point], after).is_gt();
        let to_the_left = if turns_left {
            left_of_incoming && left_of_outgoing
        } else {
            left_of_incoming || left_of_outgoing
        };
        Some(ChainStep::Leaves { to_the_left })
    }
}
