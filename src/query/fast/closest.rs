//! The closest points of two small shapes that are clearly apart or clearly penetrate.

use super::overlap::overlap_if_valid;
use super::sized::by_size;
use crate::float::narrow;
use crate::query::convex::share_out;
use crate::shape::{Kind, Point, ShapeRef, small_pair};
use core::hint::select_unpredictable;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    let (penetrating, mut corners) = (overlap_if_valid(a, b)?, Default::default());
    if let (Kind::Point | Kind::Circle | Kind::Aabb, Kind::Aabb)
    | (Kind::Aabb, Kind::Point | Kind::Circle) = (a.kind, b.kind)
    {
        let (on_a, on_b) = boxes(a, b);
        return Some((select_unpredictable(penetrating, on_b, on_a), on_b));
    }
    let (a, b) = small_pair(a, b, &mut corners)?;
    Some(
        by_size!((a, b) in (1, 1) (1, 2) (1, 4) (1, 0) (2, 2) (2, 0), |pair, penetrating: bool| -> (Point, Point) {
            if penetrating && let Some(point) = pair.where_cores_overlap() {
            return (narrow(point), narrow(point));
        }
        let (on_a, on_b) = pair.on_surfaces(pair.nearest_inline());
        let on_a = select_unpredictable(penetrating, on_b, on_a);
        (narrow(on_a), narrow(on_b))
        }),
    )
}

/// Cores that are boxes or points are nearest where each is clamped to the other.
#[inline(always)]
fn boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> (Point, Point) {
    let on_b = a.points[0].max(b.points[0]).min(b.points[2]);
    let on_a = on_b.max(a.points[0]).min(a.points[2]);
    let is_round = |shape: &ShapeRef<'_>| matches!(shape.kind, Kind::Circle) && shape.radius > 0.0;
    if !is_round(a) && !is_round(b) {
        return (on_a, on_b);
    }
    let (on_a, on_b) = share_out(on_a.as_dvec2(), on_b.as_dvec2(), [a.radius, b.radius]);
    (narrow(on_a), narrow(on_b))
}
