//! A circle or a point against a polygon of either winding: the centre against four edges at a time.

use super::bounds::{CROSS_ERROR, DISTANCE_ERROR, SIZES};
use super::edges::{EdgeLanes, Edges};
use super::verdict::{Verdict, least_unless_inside};
use crate::shape::Point;
use glam::Vec4;

#[inline(always)]
pub fn verdict(center: Point, polygon: impl EdgeLanes, radius_sum: f32, measure: bool) -> Verdict {
    // Bits for the lanes in which some edge, or every edge, surely has that property.
    let (mut some_left, mut some_right, mut some_near) = (0, 0, 0);
    let (mut all_left, mut all_right, mut all_far, mut all_ordinary) =
        (0b1111, 0b1111, 0b1111, 0b1111);
    let mut nearest = Vec4::MAX;
    polygon.for_each_edges(
        #[inline(always)]
        |edges @ Edges { x, y, dx, dy, .. }| {
            let (wx, wy) = (center.x - x, center.y - y);
            let (plus, minus) = (dx * wy, dy * wx);
            let error = (plus.abs() + minus.abs()) * CROSS_ERROR + f32::MIN_POSITIVE;
            let (left, right) =
                ((plus - minus).cmpgt(error).bitmask(), (minus - plus).cmpgt(error).bitmask());
            (some_left, some_right) = (some_left | left, some_right | right);
            (all_left, all_right) = (all_left & left, all_right & right);
            if measure {
                let size =
                    (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + (radius_sum + SIZES.start);
                let (squared, error) = (edges.squared_gaps(wx, wy), size * DISTANCE_ERROR);
                let (near, far) = (radius_sum - error, radius_sum + error);
                some_near |= squared.cmplt(near * near.abs()).bitmask();
                all_far &= squared.cmpgt(far * far).bitmask();
                all_ordinary &= size.cmplt(Vec4::splat(SIZES.end)).bitmask();
                nearest = nearest.min(squared);
            } else {
                all_ordinary &= error.cmplt(Vec4::INFINITY).bitmask();
            }
        },
    );
    let inside = all_left.max(all_right);
    let penetrating = (inside == 0b1111) | (some_near != 0);
    let apart = (some_left != 0) & (some_right != 0) & (all_far == 0b1111);
    let is_clear = (all_ordinary == 0b1111) & (penetrating != apart);
    (is_clear.then_some(penetrating), least_unless_inside(nearest, inside))
}
