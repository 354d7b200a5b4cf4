//! Stands in for `composite.rs` in a build that has only the plain shapes.

use crate::support::generators::cases::Source;
use fastrand::Rng;
use graze2d::{Point, Shape};

pub fn shape(_: Source, _: &mut Rng, kind: usize, _: Point, _: f32) -> Shape {
    unreachable!("kind {kind} needs the feature `composite`")
}

pub fn like(_: &Shape, _: &[Vec<Point>], _: f32) -> Option<Shape> {
    None
}
