//! Whether any two shapes meet, or do more than that, exactly.

use super::traverse::{any_parts, radius_sum};
use super::{crossing, fill};
use crate::query::convex::overlap;
use crate::shape::Proxy;
use core::cmp::Ordering;

pub fn proxies_intersect(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    within(a, b, Ordering::is_le)
}

/// Whether the cores meet, or `near` accepts how the distance of two parts compares with their radii.
fn within(a: Proxy<'_>, b: Proxy<'_>, near: fn(Ordering) -> bool) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return overlap::within(a, b, near);
    }
    any_parts(a, b, &mut |a, b| overlap::within(a.convex, b.convex, near))
        || fill::start_inside(a, &b).or_else(|| fill::start_inside(b, &a)).is_some()
}

pub fn proxies_penetrate(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return overlap::penetrate(a, b);
    }
    if radius_sum(a, &b) > 0.0 {
        return within(a, b, Ordering::is_lt);
    }
    enters(a, b)
        || enters(b, a)
        || crossing::passes_through(a, b) && !fill::has_area(a) && !fill::has_area(b)
}

/// Whether an edge of `a` goes strictly inside `b`, or runs along it with both fills on one side.
/// Neither is rounded.
pub fn enters(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    b.is_filled()
        && (fill::ring_starts(a).any(|start| fill::is_strictly_inside(start, b))
            || fill::any_stretch(a, b, &mut |stretch| match stretch.filled_sides(b) {
                [true, true] => true,
                [false, false] => false,
                [left, _] => stretch.filled_sides(a)[usize::from(!left)],
            }))
}
