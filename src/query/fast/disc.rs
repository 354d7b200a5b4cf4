//! A circle or a point against a polygon of either winding: the centre against four edges at a time.

use super::boundary::Boundary;
use super::bounds::{DISTANCE_ERROR, SIZES};
use super::edge_lanes::{EdgeLanes, FewEdges, many};
use super::edges::Edges;
use super::verdict::{UNSURE, Verdict, least_unless_inside};
use crate::shape::{AsShape, ConvexPolygon, Kind, Point, ShapeRef};
use glam::Vec4;

/// Chooses the code for a disc and a shape that has no closed form.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn verdict(disc: &ShapeRef<'_>, other: &ShapeRef<'_>, measure: bool) -> Verdict {
    let (center, radius) = (disc.points[0], disc.radius);
    let measure = measure || matches!(disc.kind, Kind::Circle);
    match other.kind {
        Kind::Triangle | Kind::Obb { regular: true } => {
            let len = if let Kind::Triangle = other.kind { 3 } else { 4 };
            let edges = Boundary::of_few(other.points, len).edges(0);
            if measure { measure_four(center, radius, &edges) } else { test_four(center, &edges) }
        }
        Kind::ConvexPolygon(polygon) => hull(center, radius, polygon, measure),
        _ => UNSURE,
    }
}

#[inline(never)]
fn hull(center: Point, radius: f32, polygon: &ConvexPolygon, measure: bool) -> Verdict {
    let (shape, radius_sum) = (polygon.as_shape(), radius + polygon.radius());
    match (many(&shape), measure || radius_sum > 0.0) {
        _ if radius < 0.0 => UNSURE,
        (Some(edges), true) => survey(center, edges, radius_sum, true),
        (Some(edges), false) => survey(center, edges, radius_sum, false),
        (None, _) => {
            FewEdges::of(&shape).map_or(UNSURE, |edges| survey(center, edges, radius_sum, true))
        }
    }
}

#[inline]
fn measure_four(center: Point, radius: f32, edges: &Edges) -> Verdict {
    if radius < 0.0 { UNSURE } else { survey(center, FewEdges(*edges, 4), radius, true) }
}

#[inline]
fn test_four(center: Point, edges: &Edges) -> Verdict {
    survey(center, FewEdges(*edges, 4), 0.0, false)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn survey(center: Point, polygon: impl EdgeLanes, radius_sum: f32, measure: bool) -> Verdict {
    // Bits for the lanes in which some edge, or every edge, surely has that property.
    let (mut some_left, mut some_right, mut some_near) = (0, 0, 0);
    let (mut all_left, mut all_right, mut all_far, mut all_ordinary) =
        (0b1111, 0b1111, 0b1111, 0b1111);
    let mut nearest = Vec4::MAX;
    polygon.for_each_edges(
        #[inline(always)]
        |edges @ Edges { x, y, dx, dy, .. }| {
            let (wx, wy) = (center.x - x, center.y - y);
            let (side, error) = edges.side(center);
            let (left, right) = (side.cmpgt(error).bitmask(), side.cmplt(-error).bitmask());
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
