//! Stands in for `composite.rs` in a build that has only the plain shapes.

use super::model::Style;
use graze2d::{Point, Segment, Shape};

pub fn parts(_: &Shape) -> (Vec<Vec<Point>>, f32, Style) {
    unreachable!("a shape that the oracle does not know")
}

pub fn leaves(_: &Shape) -> Option<Vec<(Option<usize>, Shape)>> {
    None
}

pub fn is_valid_union(_: &Shape) -> Option<bool> {
    None
}

pub fn numbered_edges(_: &Shape) -> Option<Vec<Segment>> {
    None
}
