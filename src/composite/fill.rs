//! Exact tests of a shape's fill, however its edges touch, cross or lie on each other. Radii are
//! ignored throughout.
//!
//! # The even-odd rule
//!
//! A point is in the fill if a ray from it crosses an odd number of edges.
//!
//! ```text
//!     +---------------------+
//!     |       +-----+       |
//!     |  p ---1-----2-------3--->     three crossings, so p is in the fill
//!     |       +-----+       |
//!     +---------------------+
//! ```
//!
//! That count is undefined for a point on an edge, and needs care if the ray meets a vertex. But
//! points on edges are the very ones that `penetrates` and `contains` must ask about.
//!
//! # Stretches
//!
//! So the question is asked of a [`Stretch`]: a vanishingly short piece of line that leaves a point
//! along some heading. It is too short to reach any other vertex or edge, so each of its two sides
//! is wholly filled or wholly empty. The sides are tested at `start + ε heading ± ε² left`, where
//! `left` is the heading turned left by a right angle.
//!
//! ```text
//!                          * start + ε heading + ε² left
//!     start o=============>
//!                          * start + ε heading - ε² left
//! ```
//!
//! Those two points are on no edge and level with no vertex, so the count is never in doubt.
//!
//! No value is ever chosen for ε. Each comparison is made for `start`, a tie is broken by the term
//! in ε, and a second tie by the term in ε². This is symbolic perturbation, as in Edelsbrunner and
//! Mücke's *simulation of simplicity*. The start may be the crossing of two edges, which is kept as
//! those edges and never rounded.
//!
//! # Following one shape's edges through another
//!
//! An edge of `a` can enter or leave the fill of `b` only where it meets an edge of `b`. So a few
//! tests cover every point of every edge: one vertex of each ring of `a`, and the stretches that
//! leave each meeting point, which [`any_stretch`] lists.
//!
//! ```text
//!             +---------+
//!             |    b    |
//!     o-----<=x=>-----<=x=>-----o     an edge of `a`, with its four stretches
//!             |         |
//!             +---------+
//! ```

use super::callbacks::ShapeTest;
use super::outline::PlacedOutline;
use super::part_pairs::any_parts;
use super::parts::{Part, Parts};
use super::proxy::Proxy;
use crate::math::exact::{ImplicitPoint, alignment, cross_properly, orientation, turn};
use crate::math::{Both, Rect, compare, lexical, offset, ones, sorted};
use crate::shape::{Convex, Point, edges};
use crate::work::Budget;
use core::cmp::Ordering;

/// How many of the latest stretches [`any_stretch`] remembers, so as to skip repeats. The value is
/// empirical, and affects only speed.
const REMEMBERED_STRETCHES: usize = 4;

/// A vanishingly short piece of line that leaves a point. Each side of it is wholly filled or
/// wholly empty.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// The point that it leaves.
    pub start: ImplicitPoint,
    /// A box that holds `start`, for searching trees.
    pub rect: Rect,
    /// Two distinct points. The stretch is parallel to the vector from the first to the second,
    /// which is kept as its ends so that it is not rounded.
    pub heading: [Point; 2],
}

impl Stretch {
    /// Returns the stretch that leaves `point` along `heading`.
    pub fn at(point: Point, heading: [Point; 2]) -> Self {
        Self { start: ImplicitPoint::At(point), rect: Rect::around(&[point]), heading }
    }

    /// Returns a stretch that lies exactly on `segment`, near a point that may be slightly off it,
    /// and whether that stretch runs backwards.
    ///
    /// The stretch starts where the segment has the same coordinate as `near` on its longer axis,
    /// or else at the nearer end. It runs towards the segment's second end, unless it starts there.
    /// Then it runs backwards, so its left is the segment's right.
    pub fn on(segment: [Point; 2], near: Point) -> (Self, bool) {
        let [first, second] = segment;
        let size = offset(first, second).abs();
        let axis = usize::from(size.y > size.x);
        let is_at_or_past = |end: Point, other_end: Point| {
            (end[axis] < other_end[axis]) == (near[axis] < end[axis]) || near[axis] == end[axis]
        };
        if is_at_or_past(first, second) {
            return (Self::at(first, segment), false);
        }
        if is_at_or_past(second, first) {
            return (Self::at(second, [second, first]), true);
        }
        let level_with_near = |mut point: Point| {
            point[axis] = near[axis];
            point
        };
        let line_across = [Point::ZERO, Point::ONE].both(level_with_near);
        let Rect { min, max } = Rect::around(&segment);
        let rect = Rect { min: level_with_near(min), max: level_with_near(max) };
        let start = ImplicitPoint::Crossing(segment, line_across);
        (Self { start, rect, heading: segment }, false)
    }

    /// Returns whether `shape` is filled just left of the stretch, and whether it is just right of
    /// it. A union is filled wherever one of its children is.
    pub fn filled_sides(&self, shape: &Proxy<'_>) -> [bool; 2] {
        self.filled_sides_within(shape, &Budget::default())
    }

    /// As [`Self::filled_sides`], and spends a step of `budget` on each edge that it reads. It
    /// finishes even if the budget runs out.
    pub fn filled_sides_within(&self, shape: &Proxy<'_>, budget: &Budget) -> [bool; 2] {
        let mut sides = [false; 2];
        let shape_rect = shape.bounds().core;
        if !(shape.is_filled() && shape_rect.overlaps(self.rect)) {
            return sides;
        }
        if let Proxy::Union(union) = shape {
            union.any(self.rect, &mut |_, child: &Proxy<'_>| {
                let [left, right] = self.filled_sides_within(child, budget);
                sides = [sides[0] || left, sides[1] || right];
                sides == [true; 2]
            });
            return sides;
        }
        let rays = SideRays::new(self, shape_rect);
        shape.any_edge(rays.strip, &mut |edge| {
            budget.spend(1);
            rays.toggle_if_crossed(edge, &mut sides);
            false
        });
        sides
    }

    /// Returns how many edges of `shape` the stretch lies along.
    pub(super) fn edges_along(&self, shape: &Proxy<'_>) -> usize {
        // Along one line, lexical order is the order of the points. This compares the tip of the
        // stretch with a point on its line, and is never `Equal`.
        let heading_order = lexical(self.heading[0], self.heading[1]).reverse();
        let compare_tip = |end: Point| {
            self.start.compare(0, end).then_with(|| self.start.compare(1, end)).then(heading_order)
        };
        let mut count = 0;
        shape.any_edge(self.rect, &mut |edge| {
            let is_collinear =
                turn(edge, self.heading).is_eq() && self.start.orientation(edge).is_eq();
            count += usize::from(is_collinear && compare_tip(edge[0]) != compare_tip(edge[1]));
            false
        });
        count
    }

    /// Whether two stretches have the same start and direction, though they may come from different
    /// edges. It may miss a match where one start is written in two ways.
    #[inline(never)]
    fn is_same(&self, other: &Self) -> bool {
        let are_collinear =
            |a: [Point; 2], b: [Point; 2]| b.iter().all(|&end| orientation(a, end).is_eq());
        let same_start = match (self.start, other.start) {
            (ImplicitPoint::At(a), ImplicitPoint::At(b)) => a == b,
            (ImplicitPoint::Crossing(a, b), ImplicitPoint::Crossing(c, d)) => {
                are_collinear(a, c) && are_collinear(b, d)
            }
            _ => false,
        };
        same_start
            && turn(self.heading, other.heading).is_eq()
            && alignment(self.heading, other.heading).is_gt()
    }
}

/// Calls `each` with the number and the ends of every edge of an outline whose box overlaps `rect`,
/// and returns whether `point` is in the fill. The point must be in `rect`, and one on an edge may
/// give either result. If `each` returns false the search ends, and the result means nothing.
///
/// The ray of the even-odd rule starts in `rect`, so one search of the tree serves both questions.
#[inline(always)]
pub fn for_each_edge_with_fill(
    outline: PlacedOutline<'_>,
    rect: Rect,
    point: Point,
    mut each: impl FnMut(u32, [Point; 2]) -> bool,
) -> bool {
    let shape_rect = outline.rect();
    let may_be_in_fill = outline.is_filled() && shape_rect.contains(Rect::around(&[point]));
    let (direction, strip) = shortest_ray(Rect::around(&[point]), shape_rect);
    // The ray ends at the end of the range of `f32`.
    let ray = [point, if direction.element_sum() > 0.0 { strip.max } else { strip.min }];
    let mut is_in_fill = false;
    for edge in outline.edges_near(if may_be_in_fill { rect.union(strip) } else { rect }) {
        crate::work::count(1);
        let ends = outline.edge(edge);
        let edge_rect = Rect::around(&ends);
        if may_be_in_fill && edge_rect.overlaps(strip) {
            is_in_fill ^= counts_as_crossing(ray, ends);
        }
        if edge_rect.overlaps(rect) && !each(edge, ends) {
            break;
        }
    }
    is_in_fill
}

/// Whether the even-odd rule counts `edge` for a segment that starts on no edge. An end of the edge
/// that is on the segment's line is taken to be on its right, so a shared vertex counts once. An
/// edge through the segment's far end counts too.
#[inline(never)]
fn counts_as_crossing(segment @ [from, to]: [Point; 2], edge: [Point; 2]) -> bool {
    let [is_first_left, is_second_left] = edge.both(|end| orientation(segment, end).is_gt());
    is_first_left != is_second_left && orientation(edge, from) != orientation(edge, to)
}

/// Returns the direction along an axis in which a ray from `start` is soonest out of `shape_rect`,
/// and a box that holds that ray.
#[inline(always)]
fn shortest_ray(start: Rect, shape_rect: Rect) -> (Point, Rect) {
    let Rect { min, max } = start;
    let choices = [
        (shape_rect.max.x - min.x, Point::X, Rect { min, max: max.with_x(f32::MAX) }),
        (shape_rect.max.y - min.y, Point::Y, Rect { min, max: max.with_y(f32::MAX) }),
        (max.x - shape_rect.min.x, Point::NEG_X, Rect { min: min.with_x(f32::MIN), max }),
        (max.y - shape_rect.min.y, Point::NEG_Y, Rect { min: min.with_y(f32::MIN), max }),
    ];
    let (mut shortest, mut direction, mut strip) = choices[0];
    for choice @ (length, _, _) in choices {
        if length < shortest {
            (shortest, direction, strip) = choice;
        }
    }
    (direction, strip)
}

/// The two parallel rays of the even-odd rule, from the test points on each side of a stretch.
///
/// The rays run along whichever axis leaves the shape's box soonest, so that they pass few edges.
/// The plane is then turned to make that direction +x, which is exact and leaves one case to code.
struct SideRays {
    /// The direction of the rays before the plane is turned: a unit vector along an axis.
    direction: Point,
    /// A box that holds the rays before the plane is turned.
    strip: Rect,
    /// The stretch's start, in the turned plane.
    start: ImplicitPoint,
    /// The stretch's heading, in the turned plane.
    heading: [Point; 2],
    /// The sign of the heading's y, which is how the term in ε changes a test point's height.
    heading_y: Ordering,
    /// The sign of the heading's x, which is how the term in ε² changes the left point's height.
    heading_x: Ordering,
}

impl SideRays {
    /// Returns the rays from beside `stretch` that are soonest out of `shape_rect`.
    #[inline]
    fn new(stretch: &Stretch, shape_rect: Rect) -> Self {
        let (direction, strip) = shortest_ray(stretch.rect, shape_rect);
        let turned = |point: Point| turned_to_x(direction, point);
        let heading @ [from, to] = stretch.heading.both(turned);
        Self {
            direction,
            strip,
            start: stretch.start.map(turned),
            heading,
            heading_y: compare(to.y, from.y),
            heading_x: compare(to.x, from.x),
        }
    }

    /// Flips the first of `sides` if `edge` crosses the left ray, and the second if it crosses the
    /// right ray.
    #[inline]
    fn toggle_if_crossed(&self, edge: [Point; 2], sides: &mut [bool; 2]) {
        let edge = edge.both(|end| turned_to_x(self.direction, end));

        // Up to the term in ε, the two test points are one. Compare its height with each end's.
        let heights = edge.both(|end| self.start.compare(1, end).then(self.heading_y));
        if heights[0] == heights[1] {
            // The edge is above the rays, below them, or parallel to them.
            return;
        }
        let side_of_edge = self.start.orientation(edge).then_with(|| turn(edge, self.heading));

        // The term in ε² breaks the remaining ties, with opposite signs for the two points.
        let signs = [|order| order, Ordering::reverse];
        for (is_filled, signed) in sides.iter_mut().zip(signs) {
            let [is_above_first, is_above_second] =
                heights.both(|height| height.then(signed(self.heading_x)).is_gt());
            let is_left_of_edge =
                side_of_edge.then_with(|| signed(alignment(edge, self.heading))).is_gt();
            // A ray along +x crosses a rising edge from its left, and a falling one from its right.
            let spans_ray = is_above_first != is_above_second;
            *is_filled ^= spans_ray && is_left_of_edge == is_above_first;
        }
    }
}

/// Returns `point`, turned about the origin by the angle that takes `direction` to +x. This is
/// exact, since `direction` must be a unit vector along an axis.
#[inline]
fn turned_to_x(direction: Point, point: Point) -> Point {
    Point::new(direction.dot(point), direction.perp_dot(point))
}

/// Whether `test` holds for some stretch of an edge of `a` that starts on an edge of `b`.
///
/// Between two meeting points, an edge of `a` stays on one side of `b`'s edges or along them, so
/// these stretches show all that happens to it. The same stretch may be tested more than once.
pub fn any_stretch(a: &Proxy<'_>, b: &Proxy<'_>, test: &mut dyn FnMut(&Stretch) -> bool) -> bool {
    // Edges that lie on each other give the same few stretches again and again.
    let mut recent = RecentStretches::default();
    let mut test_if_new = |stretch: &Stretch| recent.insert(stretch) && test(stretch);
    any_edge_source(a, b, &mut |own_source: &Proxy<'_>| {
        any_edge_source(b, own_source, &mut |other_source: &Proxy<'_>| {
            any_parts(own_source, other_source, &mut |own: &Part<'_>, other: &Part<'_>| {
                let own = edge_of_part(own_source, own);
                let other = edge_of_part(other_source, other);
                any_stretch_of_edge(own, other, &mut test_if_new)
            })
        })
    })
}

/// The stretches that [`any_stretch`] has tested last.
#[derive(Default)]
struct RecentStretches {
    stretches: [Option<Stretch>; REMEMBERED_STRETCHES],
    /// How many have ever been inserted.
    count: usize,
}

impl RecentStretches {
    /// Remembers a stretch in place of the oldest. Returns false if it is remembered already.
    #[inline(never)]
    fn insert(&mut self, stretch: &Stretch) -> bool {
        let is_new = !self.stretches.iter().flatten().any(|known| known.is_same(stretch));
        if is_new {
            self.stretches[self.count % REMEMBERED_STRETCHES] = Some(*stretch);
            self.count += 1;
        }
        is_new
    }
}

/// Splits `shape` into proxies whose parts are all single edges or runs, and returns whether `test`
/// holds for one of them. Children of a union that cannot touch `near` may be skipped.
///
/// A shape with a tree of edges is such a proxy already. A small shape gives a segment for each of
/// its edges.
#[inline(never)]
fn any_edge_source(shape: &Proxy<'_>, near: &Proxy<'_>, test: &mut dyn ShapeTest) -> bool {
    if let Proxy::Union(union) = shape {
        let test_child = &mut |child: &Proxy<'_>| any_edge_source(child, near, test);
        return union.algorithms().any_child(union, near, test_child);
    }
    match shape.small() {
        Some(convex) => edges(convex.vertices).any(|ends| test.call(&Proxy::sharp(&ends))),
        None => test.call(shape),
    }
}

/// Returns the single edge, in its own direction, through which `part` was found. `source` is the
/// proxy from [`any_edge_source`] that the part belongs to.
#[inline]
fn edge_of_part(source: &Proxy<'_>, part: &Part<'_>) -> [Point; 2] {
    match source.index() {
        Some(outline) => outline.edge(part.id.edge),
        None => Convex::new(source.vertices(), 0.0).edge(0),
    }
}

/// Whether `test` holds for some stretch of the edge `own` that starts where it crosses `other`, or
/// where an end of one edge lies on the other.
#[inline]
fn any_stretch_of_edge(
    own: [Point; 2],
    other: [Point; 2],
    test: &mut dyn FnMut(&Stretch) -> bool,
) -> bool {
    let headings = [own, [own[1], own[0]]];
    if cross_properly(own, other) {
        let start = ImplicitPoint::Crossing(own, other);
        let rect = Rect::around(&own).intersection(Rect::around(&other));
        return headings.iter().any(|&heading| test(&Stretch { start, rect, heading }));
    }
    ends_that_touch(own, other).any(|start| {
        // From an end of `own`, one of the two headings leads off the edge.
        headings
            .into_iter()
            .any(|heading| heading[1] != start && test(&Stretch::at(start, heading)))
    })
}

/// Returns the ends of each segment that lie on the other segment. An end that both have is given
/// for `a` only.
pub fn ends_that_touch(a: [Point; 2], b: [Point; 2]) -> impl Iterator<Item = Point> {
    let ends = [a[0], a[1], b[0], b[1]];
    let touches = |index: usize| match index {
        0 | 1 => is_on_segment(ends[index], b),
        _ => !a.contains(&ends[index]) && is_on_segment(ends[index], a),
    };
    let touching = (0..4).fold(0, |bits, index| bits | u64::from(touches(index)) << index);
    ones(touching).map(move |index| ends[index as usize])
}

/// Whether `point` is on `segment`, ends included.
#[inline(never)]
pub fn is_on_segment(point: Point, segment: [Point; 2]) -> bool {
    Rect::around(&segment).contains(Rect::around(&[point])) && orientation(segment, point).is_eq()
}

/// Returns a vertex of either shape that is in the fill of the other, if there is one.
///
/// This finds the overlap that a search of parts misses, where a ring is wholly inside the other
/// shape. Neither shape may be a union, and no two of their parts may touch.
pub fn vertex_inside_either(a: &Proxy<'_>, b: &Proxy<'_>) -> Option<Point> {
    vertex_inside(a, b).or_else(|| vertex_inside(b, a))
}

/// Returns the first vertex of some ring of `a` that is in the fill of `b`.
///
/// A small `b` gives `None`. Its one part includes its fill, so the search of parts has covered it.
#[inline(never)]
fn vertex_inside(a: &Proxy<'_>, b: &Proxy<'_>) -> Option<Point> {
    let outline = b.index()?;
    if !outline.is_filled() {
        return None;
    }
    let mut found = None;
    a.any_ring_start(outline.rect(), &mut |start| {
        found = b.fills(start).then_some(start);
        found.is_some()
    });
    found
}

/// Whether the fill of `shape` surrounds `point`. The point may be on edges, as long as each of
/// those has fill on both sides there.
pub fn is_strictly_inside(point: Point, shape: &Proxy<'_>) -> bool {
    let has_empty_side_towards = |end: Point| {
        end != point && Stretch::at(point, [point, end]).filled_sides(shape) != [true; 2]
    };
    shape.fills(point)
        && !shape.any_edge(Rect::around(&[point]), &mut |edge| {
            is_on_segment(point, edge) && edge.into_iter().any(has_empty_side_towards)
        })
}

/// Whether the core of `shape` has an area, exactly. `shape` must not be a union.
///
/// A polygon has none if all of its edges cancel in pairs, as when it goes out and back on a path.
pub fn has_area(shape: &Proxy<'_>) -> bool {
    debug_assert!(!matches!(shape, Proxy::Union(_)));
    if let Proxy::Convex(convex, _) = shape {
        return convex.has_solid_core();
    }
    shape.is_filled()
        && shape.any_edge(Rect::EVERYTHING, &mut |edge| any_boundary_span(shape, edge, &|_| true))
}

/// Whether `test` holds for some span of `edge` that has the fill on just one side. `shape` must be
/// a polygon, and `edge` one of its edges.
///
/// By the even-odd rule, those are the spans where an odd number of edges lie on each other. The
/// number changes only at the end of a collinear edge, so this walks from each such end to the
/// next.
///
/// ```text
///     o-----------------------o     `edge`
///             o-------o             another edge on the same line
///     |  odd  | even  |  odd  |     the first and last spans are tested
/// ```
pub fn any_boundary_span(
    shape: &Proxy<'_>,
    edge: [Point; 2],
    test: &dyn Fn([Point; 2]) -> bool,
) -> bool {
    // Along one line, lexical order is the order of the points.
    let [mut from, end] = sorted(edge);
    while from != end {
        let mut to = end;
        let mut is_odd = false;
        shape.any_edge(Rect::around(&[from, end]), &mut |other| {
            let other @ [low, high] = sorted(other);
            let is_collinear = other.iter().all(|&point| orientation(edge, point).is_eq());
            if is_collinear {
                let covers_span = lexical(low, from).is_le() && lexical(from, high).is_lt();
                is_odd ^= covers_span;
                if let Some(next_end) = other.into_iter().find(|&at| lexical(from, at).is_lt()) {
                    [to, _] = sorted([next_end, to]);
                }
            }
            false
        });
        if is_odd && test([from, to]) {
            return true;
        }
        from = to;
    }
    false
}
