//! Puts a list of shapes, or every build of a [`Map`], into a `Space`.

use crate::support::generators::maps::Map;
use graze2d::*;

/// A space that holds some shapes on layer 1, inserted in order.
pub fn space_of(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> Space<()> {
    let mut space = Space::new();
    shapes.into_iter().for_each(|shape| _ = space.insert(shape.into(), 1, ()));
    space
}

impl Map {
    /// The level as one polygon, as tiles, as lines and as triangles, each in two orders and with
    /// its name.
    pub fn builds(&self) -> Vec<(&'static str, Space<()>)> {
        let mut lists = vec![
            ("a polygon", vec![self.polygon()]),
            ("tiles", self.tiles()),
            ("segments", self.segments()),
        ];
        lists.extend((0..4).map(|pattern| ("triangles", self.triangles(pattern))));
        let mut builds = Vec::new();
        for (name, shapes) in lists {
            builds.push((name, space_of(shapes.iter().cloned())));
            builds.push((name, space_of(shapes.into_iter().rev())));
        }
        builds
    }
}
