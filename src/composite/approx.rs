//! approx's comparisons for the composite shapes.

use super::compound::Compound;
use super::convex_polygon::ConvexPolygon;
use super::grid::TileGrid;
use super::polygon::{Polygon, Polyline};
use crate::shape::approx::{Close, Numbers, compare, compare_by, points};
use ::approx::{AbsDiffEq, RelativeEq, UlpsEq};

compare_by! {
    // The least nudge can change which vertex a hull starts at.
    ConvexPolygon: |a, b, close| close(a.radius(), b.radius()) && a.vertices().len() == b.vertices().len()
        && (0..a.vertices().len()).any(|start| {
            let (a_head, a_tail) = a.vertices().split_at(start);
            let (b_head, b_tail) = b.vertices().split_at(a_tail.len());
            points(a_tail, b_head, close) && points(a_head, b_tail, close)
        });
    Polygon: |a, b, close| a.rings().len() == b.rings().len() && a.rings().zip(b.rings()).all(|(a, b)| points(a, b, close));
    Polyline: |a, b, close| a.is_closed() == b.is_closed() && points(a.vertices(), b.vertices(), close);
    Compound: |a, b, close| a.children().len() == b.children().len() && a.children().iter().zip(b.children()).all(|(a, b)| a.all_close(b, close));
    TileGrid: |a, b, close| a.has_cells_of(b) && a.numbers().zip(b.numbers()).all(|(a, b)| close(a, b));
}
