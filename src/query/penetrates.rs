use super::intersects::{has_separating_face, within};
use super::{crossing, fill, filter, with_bodies};
use crate::exact::{Reach, rarely};
use crate::shape::{AsShape, Body};
use core::cmp::Ordering;

/// Whether two shapes do more than touch: a point of one is strictly inside the other or, when
/// neither has an area, one passes through the other, be it at a vertex.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Aabb, intersects, penetrates};
///
/// let floor = Aabb::from_corners([0.0, -1.0], [10.0, 0.0]);
/// let resting = Aabb::from_corners([4.0, 0.0], [5.0, 1.0]);
/// assert!(intersects(&resting, &floor) && !penetrates(&resting, &floor));
/// ```
#[inline]
#[must_use]
pub fn penetrates(a: &impl AsShape, b: &impl AsShape) -> bool {
    match filter::overlap(a.as_shape(), b.as_shape()) {
        Some(answer) => answer,
        None => rarely(move || {
            with_bodies(a.as_shape(), b.as_shape(), bodies_penetrate).unwrap_or(false)
        }),
    }
}

pub fn bodies_penetrate(a: Body<'_>, b: Body<'_>) -> bool {
    let reach = Reach(a.radius(), b.radius());
    if !reach.is_zero() {
        return within(a, b, reach, Ordering::is_lt);
    }
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return a.faces().chain(b.faces()).next().is_some()
            && !has_separating_face(a, b, Ordering::is_le);
    }
    enters(a, b)
        || enters(b, a)
        || crossing::passes_through(a, b) && !fill::has_area(a) && !fill::has_area(b)
}

/// Whether an edge of `a` goes strictly inside `b`, or runs along it with both fills on one side.
/// Neither is rounded.
pub fn enters(a: Body<'_>, b: Body<'_>) -> bool {
    fill::is_filled(b)
        && (fill::ring_starts(a).any(|start| fill::is_strictly_inside(start, b))
            || fill::any_stretch(a, b, &mut |stretch| match stretch.filled_sides(b) {
                [true, true] => true,
                [false, false] => false,
                [left, _] => stretch.filled_sides(a)[usize::from(!left)],
            }))
}
