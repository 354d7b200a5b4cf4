//! Whether any two shapes meet, or do more than that, exactly.

use super::seam::{is_in_region, is_in_seam};
use super::traverse::{any_child, any_child_view, any_parts, either_union};
use super::{crossing, fill};
use crate::exact::ImplicitPoint;
use crate::query::any_pair_intersects;
use crate::query::convex::overlap::{parts_penetrate, parts_within};
use crate::shape::{Parts, Proxy, ShapeRef, Stretch, with_proxies};
use crate::tree::Rect;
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
    b.any_shape(entered_rect(a), &mut |shape| proxies_penetrate(a, shape)) || is_in_seam(a, b)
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
    enters(a, b)
        || enters(b, a)
        || crossing::passes_through(a, b) && !fill::has_area(a) && !fill::has_area(b)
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
