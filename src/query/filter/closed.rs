//! Closed forms for the commonest pairs: the textbook formulas, with an error bound.

use super::U;
use crate::float::{max, min};
use crate::shape::{Aabb, Circle, Point, Segment};
use glam::{Vec4, Vec4Swizzles};

/// A squared distance has 4 roundings and a squared sum of radii 3, so their difference is off by
/// at most 7u of the distance wherever its sign is in doubt.
const POINT_ERROR: f32 = 8.0 * U;

/// The foot on a segment lands within 10u·|w| of the true one, w being the vector from the
/// segment's start to the centre. The squared distance is then within 22u·|w|², and the squared
/// radius within u·|w|² wherever the sign is in doubt.
const SEGMENT_ERROR: f32 = 32.0 * U;

/// Covers squares that underflow. Those move a foot by under 1e-19, which changes a squared
/// distance by less than u·|w|² + 1e-38 / u.
const UNDERFLOW: f32 = 1e-30;

/// Whether a radius is from +0 to 1e18, where its square is finite. As bits it is one comparison.
#[inline(always)]
fn is_ordinary(radius: f32) -> bool {
    radius.to_bits() <= 1e18_f32.to_bits()
}

#[inline(always)]
fn compare_squares(distance_squared: f32, radius: f32, error: f32) -> Option<bool> {
    let radius_squared = radius * radius;
    ((distance_squared - radius_squared).abs() > error + UNDERFLOW)
        .then_some(distance_squared < radius_squared)
}

#[inline(always)]
fn within(gap: Point, radius: f32) -> Option<bool> {
    let distance_squared = gap.dot(gap);
    compare_squares(distance_squared, radius, distance_squared * POINT_ERROR)
}

#[inline(always)]
pub fn circle_point(circle: Circle, point: Point) -> Option<bool> {
    if is_ordinary(circle.radius) { within(point - circle.center, circle.radius) } else { None }
}

#[inline(always)]
pub fn circles(a: Circle, b: Circle) -> Option<bool> {
    if is_ordinary(a.radius) && is_ordinary(b.radius) {
        within(b.center - a.center, a.radius + b.radius)
    } else {
        None
    }
}

#[inline(always)]
pub fn circle_box(circle: Circle, aabb: Aabb) -> Option<bool> {
    let size = aabb.max - aabb.min;
    if !(is_ordinary(size.x) && is_ordinary(size.y)) {
        return None;
    }
    let nearest = |axis: usize| min(max(circle.center[axis], aabb.min[axis]), aabb.max[axis]);
    circle_point(circle, Point::new(nearest(0), nearest(1)))
}

#[inline(always)]
pub fn circle_segment(circle: Circle, segment: Segment) -> Option<bool> {
    if !is_ordinary(circle.radius) {
        return None;
    }
    let (along, to_center) = (segment.b - segment.a, circle.center - segment.a);
    let length_squared = along.dot(along);
    let gap = to_center - along * min(max(to_center.dot(along) / length_squared, 0.0), 1.0);
    // The length is in the bound so that the bound overflows whenever anything else does.
    compare_squares(
        gap.dot(gap),
        circle.radius,
        (to_center.dot(to_center) + length_squared) * SEGMENT_ERROR,
    )
}

/// Comparisons do not round, so this one is always the final answer.
#[inline(always)]
pub fn boxes_intersect(a: Aabb, b: Aabb) -> bool {
    let low = Vec4::new(a.min.x, a.min.y, b.min.x, b.min.y);
    let high = Vec4::new(a.max.x, a.max.y, b.max.x, b.max.y);
    // Each min must be at most its own max and the other's. Zero times a field that is not
    // finite is NaN, which fails the lane.
    (low + low * 0.0 * high).cmple(high.min(high.zwxy())).all()
}
