//! Whether a shape penetrates the union of many, exactly. A point or a line can be inside that union
//! without being inside any one of them.

use super::fill::is_on;
use super::overlap::proxies_penetrate;
use super::traverse::{any_parts_of, search_parts};
use crate::exact::orientation;
use crate::float::{lexical, sorted, widened};
use crate::shape::{Part, Parts, Point, Proxy, Stretch};
use crate::tree::{Metric, Rect, STOP};
use core::cmp::Ordering;

pub fn penetrates_union(a: Proxy<'_>, b: &dyn Parts) -> bool {
    b.any_shape(a.bounds().rect(), &mut |_, shape| proxies_penetrate(a, shape)) || is_in_seam(a, b)
}

/// For a shape that penetrates none of `b`'s: whether a part of it with no width lies where they meet.
pub fn is_in_seam(a: Proxy<'_>, b: &dyn Parts) -> bool {
    let mut tested = None;
    let test = &mut |own: Part<'_>, _: Part<'_>| {
        let vertices = own.convex.vertices;
        let ends = vertices.iter().copied().fold([vertices[0]; 2], widened);
        let is_inside = tested.replace(ends) != Some(ends)
            && if ends[0] == ends[1] { is_surrounded(ends[0], b) } else { is_pinched(ends, b) };
        is_inside.then_some(STOP)
    };
    !a.is_solid() && search_parts(a, b, Metric::distance(0.0), 0.0, test) == STOP
}

/// Whether edges pass through a point, and every one of them has a fill on both sides.
fn is_surrounded(point: Point, b: &dyn Parts) -> bool {
    let (rect, mut is_on_edge) = (Rect::around(&[point]), false);
    let is_seam = |end: Point| {
        let mut filled = [false; 2];
        b.any_shape(rect, &mut |_, shape| {
            let [left, right] = Stretch::at(point, [point, end]).filled_sides(shape);
            filled = [filled[0] || left, filled[1] || right];
            filled == [true; 2]
        })
    };
    let is_open = b.any_shape(rect, &mut |_, shape| {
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
fn is_pinched(segment: [Point; 2], b: &dyn Parts) -> bool {
    any_parts_of(Proxy::sharp(&segment), b, &mut |_, left| {
        let Some([from, to]) = touch(segment, left, Ordering::Greater) else { return false };
        any_parts_of(Proxy::sharp(&[from, to]), b, &mut |_, right| {
            touch(segment, right, Ordering::Less)
                .is_some_and(|[low, high]| lexical(low, to).is_le() && lexical(from, high).is_le())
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
