use super::composite::proxy_contains;
use super::intersects::{any_child, intersects};
use crate::shape::{AsShape, Kind, ShapeRef, with_proxies};
use crate::tree::Rect;

/// Whether every point of `b` is a point of `a`. Their boundaries may touch.
///
/// The answer is exact for every finite input, and false if a shape is invalid. A [`Compound`](crate::Compound)
/// contains what lies across the seams and overlaps of its children, but a child's rounding counts only for what that
/// child holds alone.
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
    if let Some(answer) = by_boxes(a, b) {
        return answer;
    }
    if !intersects(a, b) {
        return false;
    }
    if let Some(inner) = b.union() {
        let sticks_out = &mut |_, child: &ShapeRef<'_>| !child.is_empty() && !general(a, child);
        return !inner.any_view(Rect::EVERYTHING, sticks_out);
    }
    let is_in_one_child =
        matches!(a.kind, Kind::Compound(_)) && any_child(a, b, &mut |_, child| general(child, b));
    is_in_one_child || with_proxies(a, b, proxy_contains).unwrap_or(false)
}

/// The answer, if the box around `b` settles it without a look at its vertices.
fn by_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (outer, inner) = (a.outer_rect()?, b.outer_rect()?);
    if !outer.contains(inner) {
        // A grid's box holds its empty cells too.
        return (!b.has_children()).then_some(false);
    }
    let is_saturated = inner.extent().max_element() == f32::MAX;
    if is_saturated || b.is_empty() {
        return None;
    }
    let has_many_vertices = b.kind.class() >= Kind::BORROWED;
    let holds_the_box = match a.kind {
        Kind::Aabb => true,
        Kind::Outline(_) | Kind::Compound(_) | Kind::TileGrid(_) => false,
        _ => has_many_vertices && general(a, &b.aabb().into()),
    };
    holds_the_box.then_some(true)
}
