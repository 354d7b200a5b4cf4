//! Seeded lists of many shapes, for the tests of pair finding, spaces and storage.

use crate::support::generators::cases::{ALL_KINDS, Case, KINDS, vector};
use fastrand::Rng;
use graze2d::*;

/// `len` shapes of every kind and regime, invalid ones included.
pub fn motley(rng: &mut Rng, len: usize) -> Vec<Shape> {
    let cases = std::iter::repeat_with(|| {
        Case::new(rng.u64(..), [rng.usize(..ALL_KINDS), rng.usize(..KINDS)])
    });
    cases.flat_map(|case| [case.a, case.b]).take(len).collect()
}

/// Circles laid out in each of the ways that defeat a simple grid or sweep.
pub fn layouts(rng: &mut Rng, len: usize) -> Vec<Vec<Circle>> {
    let (side, line) = ((len as f32 * 3.0).sqrt(), len as f32);
    type Layout<'a> = &'a dyn Fn(&mut Rng, usize) -> Circle;
    let layouts: [Layout<'_>; 10] = [
        &|rng, _| Circle::new(vector(rng) * side, 0.5 + rng.f32()),
        &|rng, i| Circle::new(vector(rng) * side / 2.0 + (i % 3) as f32 * 1e6, 1.0),
        &|rng, _| Circle::new(vector(rng).with_y(7.0) * line, 0.5),
        &|rng, _| Circle::new(vector(rng).with_x(7.0) * line, 0.5),
        &|rng, i| Circle::new(vector(rng) * [Point::X, Point::Y][i % 2] * line, 0.5),
        &|rng, i| Circle::new(vector(rng) * side, if i % 500 == 0 { side / 2.0 } else { 0.1 }),
        &|rng, _| Circle::new(vector(rng) * side * 100.0, 10f32.powf(rng.f32() * 6.0 - 3.0)),
        &|rng, i| Circle::new(if i == 9 { Point::splat(1e30) } else { vector(rng) * side }, 1.0),
        &|rng, _| Circle::new((vector(rng) * side).round(), [0.0, 0.5, 1.0][rng.usize(..3)]),
        &|rng, i| {
            Circle::new(
                vector(rng) * 2f32.powi((i % 120) as i32 - 60),
                2f32.powi((i % 120) as i32 - 64),
            )
        },
    ];
    layouts.map(|circle| (0..len).map(|i| circle(rng, i)).collect()).into()
}
