//! Whether a point or a line lies where shapes meet, exactly. It can be inside their union without being inside
//! any one of them.

use super::fill::is_on;
use super::traverse::{any_parts_of, search_parts};
use crate::exact::orientation;
use crate::float::{lexical, sorted, widened};
use crate::shape::{Convex, Part, Parts, Placed, Point, Proxy, Stretch, Union};
use crate::tree::{Metric, Rect, STOP};
use core::cmp::Ordering;

/// For a shape that penetrates none of `b`'s: whether a part of it with no width lies where they meet.
pub fn is_in_seam(a: Proxy<'_>, b: &dyn Parts) -> bool {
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
    let is_line =
        |part: Part<'_>| !part.convex.has_area() && !part.outline.is_some_and(Placed::is_filled);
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
