//! Closed forms for the commonest pairs: the textbook formulas, with an error bound.

use super::apart::radius;
use super::bounds::{CROSS_ERROR, DISTANCE_ERROR, POINT_ERROR, SEGMENT_ERROR, SIZES, U, UNDERFLOW};
use super::edges::Edges;
use super::verdict::{UNSURE, Verdict, least_unless_inside};
use crate::float::{max, min};
use crate::shape::{Point, ShapeRef};
use glam::{Vec2, Vec4, Vec4Swizzles};

/// Whether a length is from +0 to 1e18, where its square is finite. As bits it is one comparison.
#[inline(always)]
fn is_ordinary(length: f32) -> bool {
    length.to_bits() <= 1e18_f32.to_bits()
}

/// The two radii together, if both are ordinary.
#[inline(always)]
fn radius_sum(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    (is_ordinary(a.radius) && is_ordinary(b.radius)).then_some(radius(a) + radius(b))
}

#[inline(always)]
fn compare_squares(squared: f32, radius_sum: f32, error: f32) -> Verdict {
    let excess = squared - radius_sum * radius_sum;
    ((excess.abs() > error + UNDERFLOW).then_some(excess.is_sign_negative()), squared)
}

#[inline(always)]
pub fn discs(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(a, b) else { return UNSURE };
    let squared = a.points[0].distance_squared(b.points[0]);
    compare_squares(squared, radius_sum, squared * POINT_ERROR)
}

/// [`discs`] in fewer steps, for callers that may take an invalid shape as apart. Squares are in the
/// order of their bits, with infinity and NaN last, and a step between floats is at least u.
#[inline(always)]
pub fn discs_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    const STEPS: u32 = (POINT_ERROR / U) as u32;
    let squared = a.points[0].distance_squared(b.points[0]).to_bits();
    let limit = radius_sum(a, b).map(|radius_sum| radius_sum * radius_sum)?.to_bits();
    (squared.wrapping_sub(limit).wrapping_add(STEPS) > 2 * STEPS).then_some(squared < limit)
}

/// The vector to a disc's centre from the nearest point of a segment.
#[inline(always)]
pub fn gap_to_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Vec2 {
    let (along, to_center) =
        (segment.points[1] - segment.points[0], disc.points[0] - segment.points[0]);
    to_center - along * min(max(to_center.dot(along) / along.dot(along), 0.0), 1.0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn disc_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(disc, segment) else { return UNSURE };
    let (along, to_center) =
        (segment.points[1] - segment.points[0], disc.points[0] - segment.points[0]);
    let length_squared = along.dot(along);
    let gap = gap_to_segment(disc, segment);
    // The length is in the bound so that the bound overflows whenever anything else does.
    compare_squares(
        gap.dot(gap),
        radius_sum,
        (to_center.dot(to_center) + length_squared) * SEGMENT_ERROR,
    )
}

/// Two segments cross if each has its ends on opposite sides of the other.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn segments(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    let (x, y) = (Vec4::new(p.x, q.x, r.x, s.x), Vec4::new(p.y, q.y, r.y, s.y));
    let (left, right) =
        ((x.wwyy() - x.zzxx()) * (y - y.zzxx()), (y.wwyy() - y.zzxx()) * (x - x.zzxx()));
    let is_clear = (left - right)
        .abs()
        .cmpgt((left.abs() + right.abs()) * CROSS_ERROR + f32::MIN_POSITIVE)
        .all();
    let sides = left.cmpgt(right).bitmask();
    (is_clear.then_some((sides ^ sides >> 1) & 0b101 == 0b101), 0.0)
}

/// Segments or capsules, whose cores cross or else are nearest at one of the four ends.
#[inline(always)]
pub fn capsules(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(a, b) else { return UNSURE };
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    ends_to_edges(Vec4::new(p.x, q.x, r.x, s.x), Vec4::new(p.y, q.y, r.y, s.y), radius_sum)
}

/// Each lane is one end, against the other segment.
#[inline]
fn ends_to_edges(ends_x: Vec4, ends_y: Vec4, radius_sum: f32) -> Verdict {
    let edges @ Edges { x, y, dx, dy, .. } = Edges::opposite(ends_x, ends_y);
    let (wx, wy) = (ends_x - x, ends_y - y);
    let size = (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + radius_sum;
    let (side, error) =
        (dx * wy - dy * wx, (dx.abs() + dy.abs()) * size * CROSS_ERROR + f32::MIN_POSITIVE);
    let (left, right) = (side.cmpgt(error).bitmask(), side.cmplt(-error).bitmask());
    let straddling = (left & right >> 1 | right & left >> 1) & 0b101;
    let one_sided = (left & left >> 1 | right & right >> 1) & 0b101;

    let (squared, error) = (edges.squared_gaps(wx, wy), size * DISTANCE_ERROR);
    let (near, far) = (radius_sum - error, radius_sum + error);
    let penetrating = (straddling == 0b101) | squared.cmplt(near * near.abs()).any();
    let apart = (one_sided != 0) & squared.cmpgt(far * far).all();
    let is_ordinary =
        (size.cmpge(Vec4::splat(SIZES.start)) & size.cmplt(Vec4::splat(SIZES.end))).all();
    (
        (is_ordinary & (penetrating != apart)).then_some(penetrating),
        least_unless_inside(squared, straddling * 3),
    )
}

/// The least corners of two shapes whose cores are boxes or points, and their greatest.
#[inline(always)]
fn corners(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> (Vec4, Vec4) {
    let join = |a: Point, b: Point| Vec4::new(a.x, a.y, b.x, b.y);
    (join(a.points[0], b.points[0]), join(a.points[2], b.points[2]))
}

/// Shapes whose cores are boxes or points. The gaps have one rounding, as between two points.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(a, b) else { return UNSURE };
    let (low, high) = corners(a, b);
    let (size, gaps) = (high - low, low - high.zwxy());
    let gap = gaps.max(gaps.zwxy()).max(Vec4::ZERO);
    let squared = gap.x * gap.x + gap.y * gap.y;
    let excess = squared - radius_sum * radius_sum;
    let is_valid = (size * 0.0).cmple(size).all();
    let overlapping = gaps.cmplt(Vec4::ZERO).all();
    let penetrating = overlapping | excess.is_sign_negative();
    let is_clear = is_valid & (overlapping | (excess.abs() > squared * POINT_ERROR + UNDERFLOW));
    (is_clear.then_some(penetrating), squared)
}

#[inline(always)]
pub fn are_valid_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let (low, high) = corners(a, b);
    (low + low * 0.0 * high).cmple(high).all()
}

/// Whether two boxes or points intersect. Comparisons do not round,
/// so this is the final answer.
#[inline(always)]
pub fn boxes_intersect(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let (low, high) = corners(a, b);
    // Each min must be at most its own max and the other's. Zero times a field that is not
    // finite is NaN, which fails the lane.
    (low + low * 0.0 * high).cmple(high.min(high.zwxy())).all()
}
