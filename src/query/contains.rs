use super::composite::proxy_contains;
use super::intersects::{any_child, intersects};
use crate::shape::{AsShape, Kind, ShapeRef, with_proxies};
use crate::tree::Rect;

/// Whether every point of `b` is a point of `a`. Their boundaries may touch.
///
/// The answer is exact for every finite input, and false if a shape is invalid. A
/// [`Compound`](crate::Compound) contains only what one of its children does, or each child of `b` in turn.
///
/// ```
/// use graze2d::{Aabb, Circle, contains};
///
/// let goal = Aabb::from_corners([0.0, 0.0], [10.0, 4.0]);
/// assert!(contains(&goal, &Circle::new([2.0, 2.0], 2.0)));
/// assert!(!contains(&goal, &Circle::new([1.0, 2.0], 2.0)));
/// ```
#[inline]
#[must_use]
pub fn contains(a: &impl AsShape, b: &impl AsShape) -> bool {
    let inner = b.as_shape();
    match inner.kind {
        Kind::Point => intersects(a, &inner.points[0]),
        _ => general(&a.as_shape(), &inner),
    }
}

#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if !intersects(a, b) {
        false
    } else if let Some(inner) = b.union() {
        !inner.any_view(Rect::EVERYTHING, &mut |_, child| !child.is_empty() && !general(a, child))
    } else if let Kind::Compound(_) = a.kind {
        any_child(a, b, &mut |_, child| general(child, b))
    } else {
        with_proxies(a, b, proxy_contains).unwrap_or(false)
    }
}
