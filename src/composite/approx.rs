//! The comparison traits of the `approx` crate, for the composite shapes.
//!
//! Two shapes are close if they have the same structure, and each pair of corresponding numbers is
//! close. Each shape has one function here that pairs up its numbers, and `close` is whichever test
//! of two floats the caller chose. `impl_approx_by!` builds the three traits on that function.

use super::compound::Compound;
use super::convex_polygon::ConvexPolygon;
use super::grid::TileGrid;
use super::polygon::{Polygon, Polyline};
use crate::shape::approx::{Close, Numbers, compare, impl_approx_by, points};
use ::approx::{AbsDiffEq, RelativeEq, UlpsEq};

impl_approx_by! {
    ConvexPolygon: |a, b, close| convex_polygons_are_close(a, b, close);
    Polygon: |a, b, close| polygons_are_close(a, b, close);
    Polyline: |a, b, close| polylines_are_close(a, b, close);
    Compound: |a, b, close| compounds_are_close(a, b, close);
    TileGrid: |a, b, close| grids_are_close(a, b, close);
}

/// Whether the radii are close, and so are the vertices under some rotation of one list.
///
/// A hull starts at its vertex of least x, and the smallest change can make that another vertex.
fn convex_polygons_are_close(a: &ConvexPolygon, b: &ConvexPolygon, close: Close<'_>) -> bool {
    let is_close_from = |start: usize| {
        let (a_head, a_tail) = a.vertices().split_at(start);
        let (b_head, b_tail) = b.vertices().split_at(a_tail.len());
        points(a_tail, b_head, close) && points(a_head, b_tail, close)
    };
    close(a.radius(), b.radius())
        && a.vertices().len() == b.vertices().len()
        && (0..a.vertices().len()).any(is_close_from)
}

fn polygons_are_close(a: &Polygon, b: &Polygon, close: Close<'_>) -> bool {
    a.rings().len() == b.rings().len() && a.rings().zip(b.rings()).all(|(a, b)| points(a, b, close))
}

fn polylines_are_close(a: &Polyline, b: &Polyline, close: Close<'_>) -> bool {
    a.is_closed() == b.is_closed() && points(a.vertices(), b.vertices(), close)
}

fn compounds_are_close(a: &Compound, b: &Compound, close: Close<'_>) -> bool {
    a.children().len() == b.children().len()
        && a.children().iter().zip(b.children()).all(|(a, b)| a.all_close(b, close))
}

fn grids_are_close(a: &TileGrid, b: &TileGrid, close: Close<'_>) -> bool {
    a.has_same_layout(b) && a.coordinates().zip(b.coordinates()).all(|(a, b)| close(a, b))
}
