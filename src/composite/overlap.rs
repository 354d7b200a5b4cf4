//! Whether any two shapes meet, or do more than that, exactly.
//!
//! Whether one chain of segments passes through another, be it at a vertex or after running along
//! it for a while.
//!
//! Whether a point or a line lies where shapes meet, exactly. It can be inside their union without being inside
//! any one of them.

use super::fill;
use super::fill::{Stretch, ends_that_touch, is_on};
use super::outline::PlacedOutline;
use super::parts::{Part, Parts, Union};
use super::proxy::{Proxy, with_proxies};
use super::traverse::{
    any_child, any_child_view, any_parts, any_parts_of, either_union, search_parts,
};
use crate::bvh::{Metric, STOP};
use crate::convex::{parts_penetrate, parts_within};
use crate::math::exact::{ImplicitPoint, cross_properly, orientation};
use crate::math::{Both, Rect, lexical, sorted, widened};
use crate::query::any_pair_intersects;
use crate::shape::{Convex, Point, ShapeRef};
use core::cmp::Ordering;

/// Whether two shapes intersect, of which one is not small and convex.
#[inline(never)]
pub fn intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if !(a.has_children() || b.has_children()) {
        return with_proxies(a, b, proxies_intersect).unwrap_or(false);
    }
    let (other, union) = if b.has_children() { (a, b) } else { (b, a) };
    any_child_view(union, other, &mut |_, child| any_pair_intersects(other, child))
}

/// Whether two shapes penetrate, of which one is not small and convex.
#[inline(never)]
pub fn penetrates(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    with_proxies(a, b, proxies_penetrate).unwrap_or(false)
}

pub fn proxies_intersect(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    within(a, b, Ordering::is_le)
}

/// Whether the cores meet, or `near` accepts how the distance of two parts compares with their radii.
fn within(a: Proxy<'_>, b: Proxy<'_>, near: fn(Ordering) -> bool) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return parts_within(a, b, near);
    }
    if let Some((union, other)) = either_union(a, b) {
        return any_child(union, other, &mut |child| within(child, other, near));
    }
    any_parts(a, b, &mut |a, b| parts_within(a.convex, b.convex, near))
        || fill::either_inside(a, b).is_some()
}

/// Whether a shape penetrates the union of many.
pub fn penetrates_union(a: Proxy<'_>, b: &dyn Parts) -> bool {
    if let Proxy::Union(union) = a {
        return union.any_merged(b.bounds().rect(), &mut |child| penetrates_union(child, b))
            || b.any_shape(union.rect(), &mut |shape| is_in_region(shape, union));
    }
    b.any_shape(entered_rect(a), &mut |shape| proxies_penetrate(a, shape))
        || is_on_internal_edge(a, b)
}

/// A box that all which penetrates a shape overlaps. For a solid one that leaves out the floor that it stands on.
fn entered_rect(shape: Proxy<'_>) -> Rect {
    let rect @ Rect { min, max } = shape.bounds().rect();
    let is_solid = matches!(shape, Proxy::Convex(convex, _) if convex.has_area());
    let inner = Rect { min: min.map(f32::next_up), max: max.map(f32::next_down) };
    if is_solid && inner.min.cmple(inner.max).all() && rect.extent().max_element() < f32::MAX {
        inner
    } else {
        rect
    }
}

pub fn proxies_penetrate(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return parts_penetrate(a, b);
    }
    if let Some((union, other)) = either_union(a, b) {
        return any_child(union, other, &mut |child| proxies_penetrate(child, other))
            || is_in_region(other, union);
    }
    if a.radius() + b.radius() > 0.0 {
        return within(a, b, Ordering::is_lt);
    }
    for (solid, other) in [(a, b), (b, a)] {
        if let Some(convex) = solid.small().filter(|convex| convex.has_solid_core()) {
            // With no edge inside it, a convex shape is all filled or all not.
            let is_filled = |face: [_; 2]| Stretch::at(face[0], face).filled_sides(other)[0];
            return any_parts(solid, other, &mut |own, other| {
                parts_penetrate(own.convex, other.convex)
            }) || convex.faces().next().is_some_and(is_filled);
        }
    }
    if !any_parts(a, b, &mut |own, other| parts_within(own.convex, other.convex, Ordering::is_le)) {
        return fill::either_inside(a, b).is_some();
    }
    enters(a, b) || enters(b, a) || passes_through(a, b) && !fill::has_area(a) && !fill::has_area(b)
}

/// Whether an edge of `a` goes strictly inside `b`, or runs along it with both fills on one side.
/// Neither is rounded.
pub fn enters(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    // Nothing changes across an even number of edges, so an earlier stretch or the ring's start decides.
    let changes_nothing = |stretch: Stretch| match stretch.start {
        ImplicitPoint::Crossing(_, [from, to]) => [[from, to], [to, from]]
            .into_iter()
            .all(|heading| Stretch { heading, ..stretch }.edges_along(b).is_multiple_of(2)),
        ImplicitPoint::At(_) => false,
    };
    let is_inside = &mut |stretch: Stretch| {
        !changes_nothing(stretch)
            && match stretch.filled_sides(b) {
                [true, true] => true,
                [false, false] => false,
                [left, _] => stretch.filled_sides(a)[usize::from(!left)],
            }
    };
    b.is_filled()
        && (a.any_ring_start(b.bounds().core, &mut |start| fill::is_strictly_inside(start, b))
            || fill::any_stretch(a, b, is_inside))
}

/// Meaningful for shapes with no area.
pub fn passes_through(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    let max_steps = 2 * (a.vertices().len() + b.vertices().len());
    any_parts(a, b, &mut |a_part, b_part| {
        let (a, b) = (Run::of(a, a_part), Run::of(b, b_part));
        cross_properly(a.ends, b.ends)
            // Both ways round, since only the chain that is followed may double back.
            || ends_that_touch(a.ends, b.ends)
                .any(|at| [(a, b), (b, a)].into_iter().any(|(a, b)| changes_side(a, b, at, max_steps) == Some(true)))
    })
}

/// Follows `a` from where it joins `b` to where it leaves. `None` if it does not join at `at`, or
/// if a chain ends first.
fn changes_side(mut a: Run<'_>, mut b: Run<'_>, mut at: Point, max_steps: usize) -> Option<bool> {
    let Course::Leaves { left: came_from_left } = b.course(at, a.leaving(at, BACK)?.ends[BACK])?
    else {
        return None;
    };
    for _ in 0..max_steps {
        a = a.leaving(at, ON)?;
        match b.course(at, a.ends[ON])? {
            Course::Leaves { left } => return Some(left != came_from_left),
            Course::Follows { run, to } => {
                let nearer = usize::from(lexical(to, at).is_lt());
                (b, at) = (run, sorted([to, a.ends[ON]])[nearer]);
            }
        }
    }
    None
}

const BACK: usize = 0;
const ON: usize = 1;

/// A straight part of a chain, in the chain's direction.
#[derive(Clone, Copy)]
struct Run<'a> {
    ends: [Point; 2],
    place: Option<(PlacedOutline<'a>, u32)>,
}

enum Course<'a> {
    Leaves { left: bool },
    Follows { run: Run<'a>, to: Point },
}

impl<'a> Run<'a> {
    fn of(proxy: Proxy<'a>, part: Part<'_>) -> Self {
        if let Some(outline) = proxy.index() {
            return Self::in_outline(outline, part.id.edge);
        }
        let vertices = proxy.vertices();
        Self { ends: vertices.iter().copied().fold([vertices[0]; 2], widened), place: None }
    }

    fn in_outline(outline: PlacedOutline<'a>, edge: u32) -> Self {
        Self { ends: outline.run(edge), place: Some((outline, edge)) }
    }

    /// The run by which the chain leaves a point of this one, going `BACK` or `ON`.
    fn leaving(self, at: Point, way: usize) -> Option<Self> {
        if self.ends[way] != at {
            return Some(self);
        }
        let (outline, edge) = self.place?;
        Some(Self::in_outline(outline, outline.neighbours(edge)[way]?))
            .filter(|run| run.ends[way] != at)
    }

    /// How a step from `at` towards `target` lies to this chain. `None` where the chain ends or
    /// turns straight back, since it has no sides there.
    fn course(self, at: Point, target: Point) -> Option<Course<'a>> {
        let same_way = |a: Point, b: Point| {
            lexical(at, a) == lexical(at, b) && orientation([at, a], b).is_eq()
        };
        let runs = [self.leaving(at, BACK)?, self.leaving(at, ON)?];
        let (before, after) = (runs[BACK].ends[BACK], runs[ON].ends[ON]);
        if same_way(before, after) {
            return None;
        }
        if let Some((run, to)) =
            runs.into_iter().zip([before, after]).find(|&(_, to)| same_way(to, target))
        {
            return Some(Course::Follows { run, to });
        }
        let lefts = [[before, at], [at, after]].both(|line| orientation(line, target).is_gt());
        let turns_left = orientation([before, at], after).is_gt();
        Some(Course::Leaves {
            left: if turns_left { lefts == [true; 2] } else { lefts != [false; 2] },
        })
    }
}

/// For a shape that penetrates none of `b`'s: whether a part of it with no width lies where they meet.
pub fn is_on_internal_edge(a: Proxy<'_>, b: &dyn Parts) -> bool {
    !a.is_solid() && lies_between(a, b, true)
}

/// The same for one union, which is asked as a polygon of its region would be. Two solid children that meet
/// in a mere point then leave that point outside.
pub fn is_in_region(a: Proxy<'_>, b: Union<'_>) -> bool {
    !matches!(a, Proxy::Convex(convex, _) if convex.has_area())
        && lies_between(a, &Proxy::Union(b), false)
}

#[inline(never)]
fn lies_between(a: Proxy<'_>, b: &dyn Parts, closes_pinches: bool) -> bool {
    if let Proxy::Union(union) = a {
        return union.any_merged(b.bounds().rect(), &mut |child| {
            !matches!(child, Proxy::Convex(convex, _) if convex.has_area())
                && lies_between(child, b, closes_pinches)
        });
    }
    let mut tested = None;
    let test = &mut |own: Part<'_>, _: Part<'_>| {
        let vertices = own.convex.vertices;
        let ends = vertices.iter().copied().fold([vertices[0]; 2], widened);
        let is_inside = tested.replace(ends) != Some(ends)
            && !own.convex.has_area()
            && if ends[0] == ends[1] {
                is_surrounded(ends[0], b)
            } else {
                is_pinched(ends, b, closes_pinches)
            };
        is_inside.then_some(STOP)
    };
    search_parts(a, b, Metric::distance(0.0), 0.0, test) == STOP
}

/// Whether edges pass through a point, and every one of them has a fill on both sides.
fn is_surrounded(point: Point, b: &dyn Parts) -> bool {
    let (rect, mut is_on_edge) = (Rect::around(&[point]), false);
    let is_seam = |end: Point| {
        let mut filled = [false; 2];
        b.any_shape(rect, &mut |shape| {
            let [left, right] = Stretch::at(point, [point, end]).filled_sides(shape);
            filled = [filled[0] || left, filled[1] || right];
            filled == [true; 2]
        })
    };
    let is_open = b.any_shape(rect, &mut |shape| {
        shape.any_edge(rect, &mut |edge| {
            let mut ends = edge.into_iter().filter(|&end| end != point && is_on(point, edge));
            ends.any(|end| {
                is_on_edge = true;
                !is_seam(end)
            })
        })
    });
    is_on_edge && !is_open
}

/// Whether two parts meet on a segment, between its ends, one from each side.
fn is_pinched(segment: [Point; 2], b: &dyn Parts, closes_pinches: bool) -> bool {
    let is_line = |part: Part<'_>| {
        !part.convex.has_area() && !part.outline.is_some_and(PlacedOutline::is_filled)
    };
    any_parts_of(Proxy::sharp(&segment), b, &mut |_, left| {
        let Some([from, to]) = touch(segment, left, Ordering::Greater) else { return false };
        any_parts_of(Proxy::sharp(&[from, to]), b, &mut |_, right| {
            touch(segment, right, Ordering::Less).is_some_and(|[low, high]| {
                let shared = lexical(sorted([low, from])[1], sorted([high, to])[0]);
                shared.is_lt()
                    || shared.is_eq() && (closes_pinches || is_line(left) && is_line(right))
            })
        })
    })
}

/// Where a sharp part that lies to one side of a segment touches it between its ends, in lexical order.
fn touch(segment: [Point; 2], part: Part<'_>, side: Ordering) -> Option<[Point; 2]> {
    let (mut span, mut is_beside): (Option<[Point; 2]>, _) = (None, false);
    for &vertex in part.convex.vertices {
        match orientation(segment, vertex) {
            Ordering::Equal => span = Some(widened(span.unwrap_or([vertex; 2]), vertex)),
            other => is_beside |= other == side,
        }
    }
    let [low, high] = span.filter(|_| part.convex.radius == 0.0)?;
    let [from, to] = [sorted([low, segment[0]])[1], sorted([high, segment[1]])[0]];
    // An edge along the segment is on the side of its fill.
    let is_filled = |outline| {
        Stretch::at(from, segment).filled_sides(Proxy::Outline(outline))[usize::from(side.is_lt())]
    };
    (lexical(low, segment[1]).is_lt()
        && lexical(segment[0], high).is_lt()
        && (is_beside || low != high && part.outline.is_some_and(is_filled)))
    .then_some([from, to])
}

/// Whether a sharp convex part is a cell of a mesh that closes all round it, as a buried tile is. It is, if each edge of
/// the level that ends in its box has a twin that runs the other way.
pub fn is_enclosed(part: Convex<'_>, level: &dyn Parts) -> bool {
    let corners = part.vertices;
    if corners.len() < 3 || part.radius > 0.0 {
        return false;
    }
    let key =
        |at: &Point| u64::from((at.x + 0.0).to_bits()) << 32 | u64::from((at.y + 0.0).to_bits());
    let (rect, mut single, mut len, mut has_twins) =
        (Rect::around(corners), [(0, 0); 24], 0, false);
    let is_full = level.any_shape(rect, &mut |shape| {
        let Some(ring @ [_, _, .., last]) = shape.small().map(|other| other.vertices) else {
            return false;
        };
        let with_verdict =
            |vertex: &Point| (key(vertex), rect.contains(Rect { min: *vertex, max: *vertex }));
        let mut end = with_verdict(last);
        for next in ring.iter().map(with_verdict) {
            let ((from, starts_here), (to, ends_here)) = (core::mem::replace(&mut end, next), next);
            if !(starts_here || ends_here) || from == to {
                continue;
            } else if let Some(twin) = single[..len].iter().position(|&edge| edge == (to, from)) {
                (len, has_twins) = (len - 1, true);
                single[twin] = single[len];
            } else if len == single.len() {
                return true;
            } else {
                (single[len], len) = ((from, to), len + 1);
            }
        }
        false
    });
    !is_full && has_twins && len == 0 && part.has_area()
}
