use super::composite::proxies_intersect;
use super::fast;
use crate::exact::rarely;
use crate::shape::{AsShape, with_proxies};

/// Whether two shapes share a point. Touching counts, and so does one lying inside the other.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Circle, Segment, intersects};
///
/// let floor = Segment::new([-10.0, 0.0], [10.0, 0.0]);
/// assert!(intersects(&Circle::new([0.0, 2.0], 2.0), &floor));
/// assert!(!intersects(&Circle::new([0.0, 2.0_f32.next_up()], 2.0), &floor));
/// ```
#[inline(always)]
#[must_use]
#[doc(alias = "overlaps", alias = "collides", alias = "intersection_test")]
pub fn intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if let Some(answer) = fast::boxes_intersect(a.as_shape(), b.as_shape()) {
        return answer;
    }
    match fast::overlap(a.as_shape(), b.as_shape()) {
        Some(answer) => answer,
        None => rarely(move || {
            with_proxies(&a.as_shape(), &b.as_shape(), proxies_intersect).unwrap_or(false)
        }),
    }
}
