//! A circle or a point against a polygon of either winding: the centre against four edges at a time.

use super::boundary::Boundary;
use super::bounds::{DISTANCE_ERROR, SIZES};
use super::edges::Edges;
use super::layout::Core;
use super::verdict::{UNSURE, Verdict, least_unless_inside};
use crate::both::Both;
use crate::shape::{Kind, Point, ShapeRef};
use glam::{Vec2, Vec4};

/// The edges of a shape whose winding need not be found first.
#[inline(always)]
pub fn unwound(shape: &ShapeRef<'_>) -> Option<Boundary<1>> {
    match shape.kind {
        Kind::Triangle => Some(Boundary::of_few(shape.points, 3)),
        Kind::Obb { regular: true } => Some(Boundary::of_few(shape.points, 4)),
        _ => None,
    }
}

/// For a disc and a shape that has no closed form.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn verdict(disc: &ShapeRef<'_>, other: &ShapeRef<'_>, measure: bool) -> Verdict {
    #[inline]
    fn of_few(center: Point, radius_sum: f32, core: &Boundary<1>) -> Verdict {
        survey(center, *core, radius_sum).0
    }
    #[inline(never)]
    fn of_many(center: Point, radius_sum: f32, core: &[Point], measure: bool) -> Verdict {
        if measure { survey(center, core, radius_sum).0 } else { (holds(core, center), 0.0) }
    }
    let (center, radius_sum) = (disc.points[0], disc.radius + other.radius);
    let measure = measure || matches!(disc.kind, Kind::Circle) || other.radius != 0.0;
    match (unwound(other), other.borrowed()) {
        _ if disc.radius < 0.0 => UNSURE,
        (Some(core), _) if measure => of_few(center, radius_sum, &core),
        (Some(core), _) => (holds(core, center), 0.0),
        (_, Some(core)) => of_many(center, radius_sum, core, measure),
        _ => UNSURE,
    }
}

/// A point is inside if it is on the same side of every edge.
#[inline(always)]
fn holds(core: impl Core, point: Point) -> Option<bool> {
    let (mut clear, mut some_right, mut all_right) = (0b1111, 0, 0b1111);
    core.for_each_quad(
        #[inline(always)]
        |_, edges| {
            let (side, error) = edges.side(point);
            clear &= side.abs().cmpgt(error).bitmask();
            some_right |= side.is_negative_bitmask();
            all_right &= side.is_negative_bitmask();
        },
    );
    (clear == 0b1111).then_some((some_right == 0) | (all_right == 0b1111))
}

/// With the verdict comes the gap to the centre from the nearest point of the edges.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn survey(center: Point, core: impl Core, radius_sum: f32) -> (Verdict, Vec2) {
    // Bits for the lanes in which some edge, or every edge, surely has that property.
    let (mut some_left, mut some_right, mut some_near) = (0, 0, 0);
    let (mut all_left, mut all_right, mut all_far, mut all_ordinary) =
        (0b1111, 0b1111, 0b1111, 0b1111);
    let (mut nearest, mut gaps) = (Vec4::MAX, [Vec4::ZERO; 2]);
    core.for_each_quad(
        #[inline(always)]
        |first, edges @ Edges { x, y, dx, dy }| {
            let (wx, wy, (side, error)) = (center.x - x, center.y - y, edges.side(center));
            let (left, right) = (side.cmpgt(error).bitmask(), side.cmplt(-error).bitmask());
            (some_left, some_right) = (some_left | left, some_right | right);
            (all_left, all_right) = (all_left & left, all_right & right);
            let size = (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + (radius_sum + SIZES.start);
            let ([x, y], error) = (edges.gaps(wx, wy), size * DISTANCE_ERROR);
            let (squared, near, far) = (x * x + y * y, radius_sum - error, radius_sum + error);
            some_near |= squared.cmplt(near * near.abs()).bitmask();
            all_far &= squared.cmpgt(far * far).bitmask();
            all_ordinary &= size.cmplt(Vec4::splat(SIZES.end)).bitmask();
            let nearer = |new, old| {
                if first == 0 { new } else { Vec4::select(squared.cmplt(nearest), new, old) }
            };
            (gaps, nearest) = ([nearer(x, gaps[0]), nearer(y, gaps[1])], nearest.min(squared));
        },
    );
    let inside = all_left.max(all_right);
    let penetrating = (inside == 0b1111) | (some_near != 0);
    let apart = (some_left != 0) & (some_right != 0) & (all_far == 0b1111);
    let is_clear = (all_ordinary == 0b1111) & (penetrating != apart);
    let squared = least_unless_inside(nearest, inside);
    // Inside, no lane has that length, and the gap is the zero after them.
    let lane = (nearest.cmpeq(Vec4::splat(squared)).bitmask() | 1 << 4).trailing_zeros() as usize;
    let [x, y] = gaps.both(|lanes| [lanes.x, lanes.y, lanes.z, lanes.w, 0.0][lane]);
    ((is_clear.then_some(penetrating), squared), Vec2::new(x, y))
}
