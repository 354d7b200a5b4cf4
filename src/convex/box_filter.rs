//! The floating-point filter for the overlap of two boxes, of which at least one is rotated.
//!
//! The general filter tests eight vertices against four edges each. Opposite edges of a box are
//! parallel, so the textbook needs only four axes, on each of which it compares the distance
//! between the centres with the half widths. That holds for any two parallelograms.
//!
//! But the corners of an `Obb` have been rounded, so it is not quite one. This filter takes the
//! parallelogram of three corners, and adds the distance to the fourth to its error bound:
//!
//! ```text
//!     3 +-------------+ . 2       The *defect* is how far corner 2 is from where the two
//!       ^             |           sides from corner 0 would put it. No side of the true
//!       |             |           shape is further than that from the parallelogram's.
//!     0 +------------>+ 1
//! ```

use super::error_bounds::{BOX_ERROR, SAFE_SIZES};
use crate::math::lane_sum;
use crate::shape::{Corners, Kind, ShapeRef};
use glam::{Vec4, Vec4Swizzles};

/// Returns `Some(true)` if two boxes surely penetrate, and `Some(false)` if they surely do not even
/// touch. It is unsure unless each is a valid `Aabb`, or an `Obb` that has not collapsed.
#[inline(always)]
pub(super) fn overlap_rotated_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let is_box = |shape: &ShapeRef<'_>| match shape.kind {
        Kind::Obb { regular } => regular,
        Kind::Aabb => shape.points[0].cmple(shape.points[2]).all(),
        _ => false,
    };
    if is_box(a) && is_box(b) { four_axis_test(a.points, b.points) } else { None }
}

/// The separating axis test of two near parallelograms, each given by its corners in order. Each
/// lane has one axis. All lengths along an axis are doubled, and multiplied by its side's length.
#[inline(always)]
fn four_axis_test(a: Corners, b: Corners) -> Option<bool> {
    // The lanes are the two sides from corner 0 of `a`, and then those of `b`.
    let side_x =
        Vec4::new(a[1].x, a[3].x, b[1].x, b[3].x) - Vec4::new(a[0].x, a[0].x, b[0].x, b[0].x);
    let side_y =
        Vec4::new(a[1].y, a[3].y, b[1].y, b[3].y) - Vec4::new(a[0].y, a[0].y, b[0].y, b[0].y);
    let across = |x: Vec4, y: Vec4| (side_x * y - side_y * x).abs();
    // The other three sides add up to the widths of both boxes across each side.
    let widths = across(side_x.yzwx(), side_y.yzwx())
        + across(side_x.zwxy(), side_y.zwxy())
        + across(side_x.wxyz(), side_y.wxyz());
    // The middle of a parallelogram is halfway from corner 1 to corner 3.
    let (apart_1, apart_3) = (a[1] - b[1], a[3] - b[3]);
    let between_centers = apart_1 + apart_3;
    let separation =
        across(Vec4::splat(between_centers.x), Vec4::splat(between_centers.y)) - widths;

    let corner = |index: usize| Vec4::new(a[index].x, a[index].y, b[index].x, b[index].y);
    let defects = ((corner(2) - corner(1)) - (corner(3) - corner(0))).abs();
    let lengths = side_x.abs() + side_y.abs();
    let sizes = lengths + Vec4::new(apart_1.x, apart_1.y, apart_3.x, apart_3.y).abs();
    // The defects count twice, as all lengths do, and once more to cover their own rounding.
    let margin = lane_sum(sizes * BOX_ERROR + defects * 3.0);
    let error = lengths * margin + f32::MIN_POSITIVE;

    let penetrates = separation.cmplt(-error).all();
    let is_apart = separation.cmpgt(error).any();
    // This fails for a NaN, and for any size at which a product could overflow.
    let is_safe = margin < SAFE_SIZES.end * BOX_ERROR;
    (is_safe & (penetrates != is_apart)).then_some(penetrates)
}

#[cfg(test)]
#[test]
fn it_agrees_with_the_exact_code_however_nearly_the_boxes_touch() {
    use crate::shape::{AsShape, Geometry, Obb, Point};

    let rng = &mut fastrand::Rng::with_seed(1);
    let mut sure_count = 0;
    for round in 0..20_000 {
        let unit = [1.0, 1e-12, 1e15][round % 3];
        let center = Point::new(rng.f32(), rng.f32()) * unit * [1.0, 1e3, 1e6][rng.usize(..3)];
        let mut rotated_box = |center: Point| {
            let half_size = Point::new(rng.f32(), [1.0, 1e-3][rng.usize(..2)]) * unit;
            Obb::new(center, half_size, [0.5, 7.0 * rng.f32()][rng.usize(..2)])
        };
        let (a, b) = (rotated_box(center), rotated_box(center + 4.0 * unit));
        // Bring them together, and then miss that by anything from a float step to their size.
        let motion = Point::splat(-4.0 * unit);
        let Some(hit) = crate::sweep(&b, motion, &a) else { continue };
        let miss = (rng.f32() - 0.5) / (1 << rng.u32(..24)) as f32;
        let b = b.translated(motion * (hit.t + miss));
        if let Some(penetrates) = overlap_rotated_boxes(&a.as_shape(), &b.as_shape()) {
            sure_count += 1;
            assert_eq!(penetrates, super::intersects_exactly(&a, &b), "{a:?} {b:?}");
        }
    }
    assert!(sure_count > 5000, "{sure_count}");
}
