//! Which side of a line is filled, exactly, however the edges touch, cross or double up.
//!
//! The even-odd rule is applied to points an infinitesimal step from the place in question
//! (simulation of simplicity), so no test point is ever on an edge. Radii are ignored.
//!
//! Where the edges of one shape meet the even-odd fill of another, exactly. Radii are ignored.

use super::parts::Parts;
use super::proxy::Proxy;
use super::traverse::{any_child, any_parts};
use crate::math::exact::{ImplicitPoint, alignment, cross_properly, orientation, turn};
use crate::math::{Both, Rect, compare, lexical, offset, sorted};
use crate::shape::{Convex, Point, edges};
use crate::work::Budget;
use core::cmp::Ordering;

/// An infinitesimal length of line that leaves from a point.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub start: ImplicitPoint,
    /// A box that holds the start.
    pub rect: Rect,
    /// Two distinct points that give the direction.
    pub heading: [Point; 2],
}

impl Stretch {
    pub fn at(point: Point, heading: [Point; 2]) -> Self {
        Self { start: ImplicitPoint::At(point), rect: Rect::around(&[point]), heading }
    }

    /// Whether `proxy` is filled just left of the stretch, and just right.
    pub fn filled_sides(self, proxy: Proxy<'_>) -> [bool; 2] {
        self.filled_sides_within(proxy, &Budget::default())
    }

    /// The same, with the edges that it reads counted against a budget.
    pub fn filled_sides_within(self, proxy: Proxy<'_>, budget: &Budget) -> [bool; 2] {
        let (mut sides, bounds) = ([false; 2], proxy.bounds().core);
        if !(proxy.is_filled() && bounds.overlaps(self.rect)) {
            return sides;
        }
        if let Proxy::Union(union) = proxy {
            union.any(self.rect, &mut |_, child| {
                let [left, right] = self.filled_sides_within(child, budget);
                sides = [sides[0] || left, sides[1] || right];
                sides == [true; 2]
            });
            return sides;
        }
        // Count the edges that a ray crosses, on the shortest way out of the shape's box. The plane
        // is turned so that this way is +x.
        let Rect { min, max } = self.rect;
        let ways = [
            (bounds.max.x - min.x, Point::X, Rect { min, max: max.with_x(f32::MAX) }),
            (bounds.max.y - min.y, Point::Y, Rect { min, max: max.with_y(f32::MAX) }),
            (max.x - bounds.min.x, Point::NEG_X, Rect { min: min.with_x(f32::MIN), max }),
            (max.y - bounds.min.y, Point::NEG_Y, Rect { min: min.with_y(f32::MIN), max }),
        ];
        let (_, way, strip) =
            ways.into_iter().fold(ways[0], |best, next| if next.0 < best.0 { next } else { best });
        let turned = |point: Point| Point::new(way.dot(point), way.perp_dot(point));
        let (start, heading) = (self.start.map(turned), self.heading.both(turned));
        let (rise, run) =
            (compare(heading[1].y, heading[0].y), compare(heading[1].x, heading[0].x));

        proxy.any_edge(strip, &mut |edge| {
            budget.spend(1);
            let edge = edge.both(turned);
            // The test point is start + ε·heading ± ε²·(heading turned left).
            let heights = edge.both(|end| start.compare(1, end).then(rise));
            if heights[0] == heights[1] {
                return false;
            }
            let along = start.orientation(edge).then_with(|| turn(edge, heading));
            for (filled, towards) in sides.iter_mut().zip([|left| left, Ordering::reverse]) {
                let [above_start, above_end] =
                    heights.both(|height| height.then(towards(run)).is_gt());
                let left_of_edge = along.then_with(|| towards(alignment(edge, heading))).is_gt();
                *filled ^= above_start != above_end && left_of_edge == above_start;
            }
            false
        });
        sides
    }

    /// How many edges of `proxy` the stretch lies on.
    pub fn edges_along(self, proxy: Proxy<'_>) -> usize {
        let forwards = lexical(self.heading[0], self.heading[1]).reverse();
        let beyond = |end: Point| {
            self.start.compare(0, end).then_with(|| self.start.compare(1, end)).then(forwards)
        };
        let mut count = 0;
        proxy.any_edge(self.rect, &mut |edge| {
            let is_along = turn(edge, self.heading).is_eq() && self.start.orientation(edge).is_eq();
            count += usize::from(is_along && beyond(edge[0]) != beyond(edge[1]));
            false
        });
        count
    }

    /// Whether two stretches are plainly one, though they may come from different edges.
    pub fn is_same(self, other: Self) -> bool {
        let on_one_line =
            |a: [Point; 2], b: [Point; 2]| b.iter().all(|&end| orientation(a, end).is_eq());
        let same_start = match (self.start, other.start) {
            (ImplicitPoint::At(a), ImplicitPoint::At(b)) => a == b,
            (ImplicitPoint::Crossing(a, b), ImplicitPoint::Crossing(c, d)) => {
                on_one_line(a, c) && on_one_line(b, d)
            }
            _ => false,
        };
        same_start
            && turn(self.heading, other.heading).is_eq()
            && alignment(self.heading, other.heading).is_gt()
    }

    /// The stretch along `run`, at the place on it that is level with `near`, and whether it had to
    /// be turned round because that is the run's last end.
    pub fn on(run: [Point; 2], near: Point) -> (Self, bool) {
        let size = offset(run[0], run[1]).abs();
        let axis = usize::from(size.y > size.x);
        let is_past = |end: usize| {
            (run[end][axis] < run[1 - end][axis]) == (near[axis] < run[end][axis])
                || near[axis] == run[end][axis]
        };
        if is_past(0) {
            return (Self::at(run[0], run), false);
        } else if is_past(1) {
            return (Self::at(run[1], [run[1], run[0]]), true);
        }
        let (mut rect, mut across) = (Rect::around(&run), [Point::ZERO, Point::ONE]);
        [rect.min[axis], rect.max[axis], across[0][axis], across[1][axis]] = [near[axis]; 4];
        (Self { start: ImplicitPoint::Crossing(run, across), rect, heading: run }, false)
    }
}

/// A vertex of `a` in the fill of an indexed `b`, which there must be if no parts touch and `a` is
/// partly in `b`.
fn start_inside(a: Proxy<'_>, b: Proxy<'_>) -> Option<Point> {
    let (rect, mut found) = (b.index().filter(|outline| outline.is_filled())?.rect(), None);
    a.any_ring_start(rect, &mut |start| {
        found = b.fills(start).then_some(start);
        found.is_some()
    });
    found
}

/// The same either way round.
pub fn either_inside(a: Proxy<'_>, b: Proxy<'_>) -> Option<Point> {
    start_inside(a, b).or_else(|| start_inside(b, a))
}

/// Whether the fill surrounds a point: it is in the fill, and any edge through it is a seam.
pub fn is_strictly_inside(point: Point, proxy: Proxy<'_>) -> bool {
    let bounds_fill = |end: Point| {
        end != point && Stretch::at(point, [point, end]).filled_sides(proxy) != [true; 2]
    };
    proxy.fills(point)
        && !proxy.any_edge(Rect::around(&[point]), &mut |edge| {
            is_on(point, edge) && edge.into_iter().any(bounds_fill)
        })
}

pub fn is_on(point: Point, edge: [Point; 2]) -> bool {
    Rect::around(&edge).contains(Rect::around(&[point])) && orientation(edge, point).is_eq()
}

/// The ends of each segment that lie on the other.
pub fn ends_that_touch(a: [Point; 2], b: [Point; 2]) -> impl Iterator<Item = Point> {
    let own = a.into_iter().filter(move |&end| is_on(end, b));
    own.chain(b.into_iter().filter(move |&end| !a.contains(&end) && is_on(end, a)))
}

/// Whether `test` holds for some stretch of an edge of `a` that leaves from an edge of `b`.
pub fn any_stretch(a: Proxy<'_>, b: Proxy<'_>, test: &mut dyn FnMut(Stretch) -> bool) -> bool {
    // Doubled edges give the same few stretches again and again.
    let mut recent: [Option<Stretch>; 4] = [None; 4];
    let mut test = |stretch: Stretch| {
        if recent.iter().flatten().any(|known| known.is_same(stretch)) {
            return false;
        }
        recent.rotate_right(1);
        recent[0] = Some(stretch);
        test(stretch)
    };
    let mut from_edges = |own: [Point; 2], other: [Point; 2]| {
        let headings = [own, [own[1], own[0]]];
        if cross_properly(own, other) {
            let rect = Rect::around(&own).intersection(Rect::around(&other));
            return headings.into_iter().any(|heading| {
                test(Stretch { start: ImplicitPoint::Crossing(own, other), rect, heading })
            });
        }
        ends_that_touch(own, other).any(|at| {
            headings.into_iter().any(|heading| heading[1] != at && test(Stretch::at(at, heading)))
        })
    };
    // A small shape is taken apart too, so that every part is a segment.
    let mut from_parts = |a: Proxy<'_>, b: Proxy<'_>| {
        any_parts(a, b, &mut |own, other| {
            let ends = |proxy: Proxy<'_>, edge: u32| {
                proxy
                    .index()
                    .map_or_else(|| Convex::new(proxy.vertices(), 0.0).edge(0), |o| o.edge(edge))
            };
            from_edges(ends(a, own.id.edge), ends(b, other.id.edge))
        })
    };
    any_segment(a, b, &mut |a| any_segment(b, a, &mut |b| from_parts(a, b)))
}

fn any_segment(proxy: Proxy<'_>, near: Proxy<'_>, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
    if let Proxy::Union(union) = proxy {
        return any_child(union, near, &mut |child| any_segment(child, near, test));
    }
    match proxy.small() {
        Some(convex) => edges(convex.vertices).any(|ends| test(Proxy::sharp(&ends))),
        None => test(proxy),
    }
}

/// Whether `test` holds for some part of `edge` that has the fill on just one side, which is so
/// where an odd number of edges lie on each other.
pub fn any_boundary(shape: Proxy<'_>, edge: [Point; 2], test: &dyn Fn([Point; 2]) -> bool) -> bool {
    let [mut from, end] = sorted(edge);
    while from != end {
        let (mut to, mut odd) = (end, false);
        shape.any_edge(Rect::around(&[from, end]), &mut |other| {
            let other = sorted(other);
            if other.iter().all(|&point| orientation(edge, point).is_eq()) {
                odd ^= lexical(other[0], from).is_le() && lexical(from, other[1]).is_lt();
                let change = other.into_iter().find(|&point| lexical(from, point).is_lt());
                to = change.map_or(to, |change| sorted([change, to])[0]);
            }
            false
        });
        if odd && test([from, to]) {
            return true;
        }
        from = to;
    }
    false
}

pub fn has_area(proxy: Proxy<'_>) -> bool {
    match proxy {
        Proxy::Convex(convex, _) => convex.has_solid_core(),
        Proxy::Outline(_) | Proxy::Union(_) => {
            proxy.is_filled()
                && proxy
                    .any_edge(Rect::EVERYTHING, &mut |edge| any_boundary(proxy, edge, &|_| true))
        }
    }
}
