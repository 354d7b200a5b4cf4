//! Seeded cases that aim at unions, or at a shallow overlap with a shape of many parts.

use crate::support::generators::cases::{
    ALL_KINDS, CONVEX_KINDS, Case, KINDS, Regime, Source, signed, vector,
};
use crate::support::generators::levels::{CELLS, Level};
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::TAU;

/// Two shapes of any kinds, one an outline, that overlap by a little.
pub fn sunk_in_an_outline(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let outline = |rng: &mut Rng, center: Point| -> Shape {
        let (len, wobble) = ([5, 9, 30, 300][rng.usize(..4)], [0.0, 0.02, 0.3][rng.usize(..3)]);
        let mut ring: Vec<_> = (0..len)
            .map(|i| {
                center
                    + Point::from_angle(i as f32 * TAU / len as f32)
                        * 10.0
                        * (1.0 + wobble * signed(rng) * 2.0 / (len as f32).sqrt())
            })
            .collect();
        if rng.bool() {
            ring.reverse();
        }
        if rng.u8(..3) == 0 {
            Polyline::closed(ring).unwrap().into()
        } else {
            Polygon::new(ring).unwrap().into()
        }
    };
    let (center, away) =
        (vector(rng) * [0.0, 100.0][rng.usize(..2)], Point::from_angle(rng.f32() * TAU) * 40.0);
    let (b, kind) = (outline(rng, center), rng.usize(1..KINDS + 2));
    let a = if kind < KINDS {
        Source { regime: Regime::Ordinary, center: center + away, size: 6.0 }.shape(rng, kind)
    } else {
        outline(rng, center + away)
    };
    let t = sweep(&a, -away, &b).map_or(1.0, |hit| hit.t + rng.f32() * 0.04);
    Case { a: a.translated(-away * t), b, motion: Point::ZERO, max_t: 1.0 }
}

/// A large shape of many parts, with a small one of any kind at or near its middle.
pub fn around_a_small_shape(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let (many_parts, any) = (rng.usize(CONVEX_KINDS - 1..ALL_KINDS), rng.usize(..ALL_KINDS));
    let a = Source::ordinary(Point::ZERO, 10.0).shape(rng, many_parts);
    let near_middle = a.aabb().center() + vector(rng) * [0.0, 1.0, 3.0][rng.usize(..3)];
    let b = Source::ordinary(near_middle, [0.3, 1.5][rng.usize(..2)]).shape(rng, any);
    Case { a, b, motion: Point::ZERO, max_t: 1.0 }
}

/// A shape that has sunk a little into a level's grid or compound.
pub fn sunk_in_a_union(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let b = if rng.bool() { Shape::from(level.grid()) } else { level.compound(rng).into() };
    let (kind, size) = (rng.usize(1..ALL_KINDS), level.cell * 0.3);
    let a = Source::ordinary(level.place(rng), size).shape(rng, kind);
    let out = a.translated(push_out(&a, &b, f32::INFINITY).unwrap_or_default());
    let motion = Point::from_angle(rng.f32() * 7.0) * level.cell * CELLS as f32;
    let t = sweep(&out, motion, &b).map_or(0.0, |hit| hit.t) + rng.f32() * 0.1 / CELLS as f32;
    Case { a: out.translated(motion * t), b, motion, max_t: 1.0 }
}

/// A case in which at least one shape is a union.
pub fn with_a_union(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let mut kinds = [rng.usize(..ALL_KINDS), rng.usize(KINDS..ALL_KINDS)];
    rng.shuffle(&mut kinds);
    Case::new(rng.u64(..), kinds)
}

/// A heap of shapes on a tiny grid, which share edges, cross and leave holes in every way, and a
/// shape among them.
pub fn heap(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let source = |size: f32| Source { regime: Regime::Grid, center: Point::ZERO, size };
    let child = |rng: &mut Rng| {
        let kind = [3, 3, 4, 4, 4, 7, 8, rng.usize(..KINDS)][rng.usize(..8)];
        source(2.0).shape(rng, kind)
    };
    let children: Vec<_> = (0..rng.usize(3..9)).map(|_| child(rng)).collect();
    let (kind, size) = (rng.usize(1..KINDS), [0.25, 0.5, 1.0][rng.usize(..3)]);
    let b = source(size).shape(rng, kind);
    Case { a: Compound::new(children).unwrap().into(), b, motion: Point::ZERO, max_t: 0.0 }
}
