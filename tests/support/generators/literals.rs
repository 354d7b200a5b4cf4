//! Short ways to write a shape by hand.

use graze2d::*;

/// A list of points from a flat list of coordinates.
pub fn points(coordinates: &[f32]) -> Vec<Point> {
    coordinates.chunks_exact(2).map(Point::from_slice).collect()
}

/// A box from the coordinates of two corners.
pub fn rect(min_x: f32, min_y: f32, max_x: f32, max_y: f32) -> Aabb {
    Aabb::from_corners([min_x, min_y], [max_x, max_y])
}

#[cfg(feature = "composite")]
pub fn polygon(coordinates: &[f32]) -> Polygon {
    Polygon::new(points(coordinates)).unwrap()
}

#[cfg(feature = "composite")]
pub fn polyline(coordinates: &[f32]) -> Polyline {
    Polyline::new(points(coordinates)).unwrap()
}

/// A row of 16-wide tiles whose tops are at 0.
pub fn tiled_floor() -> impl Iterator<Item = Aabb> {
    (-4..4).map(|tile| Aabb::from_min_size([16.0 * tile as f32, -16.0], [16.0, 16.0]))
}
