//! Seeded shapes that aim at the boundary between touching and not, where the faults are.

use crate::support::generators::composite;
use crate::support::oracles::model::{Model, dot, is_valid, minus, parts};
use fastrand::Rng;
use graze2d::*;

/// How many kinds of shape are plain. A kind is a number: point, circle, segment, triangle, box,
/// rotated box and capsule, and then convex polygon, polygon, polyline, compound and tile grid.
pub const PLAIN_KINDS: usize = 7;

/// How many kinds this build has that are convex.
pub const CONVEX_KINDS: usize = in_this_build(8);

/// How many kinds this build has that are not unions.
pub const KINDS: usize = in_this_build(10);

/// How many kinds this build has.
pub const ALL_KINDS: usize = in_this_build(12);

/// Cuts a count of kinds down to the plain ones in a build that has no others. A test that loops
/// over kinds then needs no `cfg` of its own.
const fn in_this_build(kinds: usize) -> usize {
    if cfg!(feature = "composite") { kinds } else { PLAIN_KINDS }
}

/// A family of numbers from which the shapes of one case are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Regime {
    Ordinary,
    /// Small whole numbers, times a power of two: ties and degenerate shapes.
    Grid,
    /// Within a float step or two of a touch.
    Resting,
    /// Small shapes a long way from the origin.
    Far,
    /// A tiny shape at a huge one.
    Lopsided,
    /// From subnormal to the top of the range.
    Extreme,
    /// Points on one line at very different distances, whose differences `f64` has to round.
    Collinear,
    /// Any bits at all, so often invalid.
    Bits,
}

/// The input of every query on one pair. `a` moves by `motion`, and `max_t` limits a ray.
#[derive(Clone, Debug)]
pub struct Case {
    pub a: Shape,
    pub b: Shape,
    pub motion: Point,
    pub max_t: f32,
}

pub fn signed(rng: &mut Rng) -> f32 {
    rng.f32() * 2.0 - 1.0
}

pub fn vector(rng: &mut Rng) -> Point {
    Point::new(signed(rng), signed(rng))
}

fn any_bits(rng: &mut Rng) -> f32 {
    let special = [
        0.0,
        -0.0,
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        1e-45,
        -1e-45,
        f32::MIN_POSITIVE,
        1.0,
    ];
    if rng.u8(..6) == 0 { special[rng.usize(..special.len())] } else { f32::from_bits(rng.u32(..)) }
}

fn nudged(rng: &mut Rng, point: Point) -> Point {
    let mut nudge = |value: f32| [value.next_down(), value, value, value.next_up()][rng.usize(..4)];
    Point::new(nudge(point.x), nudge(point.y))
}

/// Where the numbers of one shape come from.
#[derive(Clone, Copy)]
pub struct Source {
    pub regime: Regime,
    pub center: Point,
    pub size: f32,
}

impl Source {
    pub fn ordinary(center: Point, size: f32) -> Self {
        Self { regime: Regime::Ordinary, center, size }
    }

    pub fn point(self, rng: &mut Rng) -> Point {
        match self.regime {
            Regime::Grid => {
                self.center + Point::new(rng.i8(-3..=3).into(), rng.i8(-3..=3).into()) * self.size
            }
            Regime::Collinear if rng.u8(..5) > 0 => {
                self.center * (rng.i8(..) as f32 * 2f32.powi(rng.i32(-24..24)))
            }
            Regime::Bits => Point::new(any_bits(rng), any_bits(rng)),
            _ => self.center + vector(rng) * self.size,
        }
    }

    pub fn radius(self, rng: &mut Rng) -> f32 {
        match self.regime {
            Regime::Grid => [0.0, 1.0, 1.0, 2.0, 3.0, 5.0][rng.usize(..6)] * self.size,
            Regime::Bits if rng.u8(..8) == 0 => any_bits(rng),
            Regime::Bits => any_bits(rng).abs(),
            _ => rng.f32() * self.size * [1.0, 1.0, 0.3, 1e-4][rng.usize(..4)],
        }
    }

    /// A random shape of one kind.
    pub fn shape(self, rng: &mut Rng, kind: usize) -> Shape {
        let (a, b, radius) = (self.point(rng), self.point(rng), self.radius(rng));
        match kind {
            0 => a.into(),
            1 => Circle::new(a, radius).into(),
            2 => Segment::new(a, b).into(),
            3 => Triangle::new(a, b, self.point(rng)).into(),
            4 if self.regime == Regime::Bits && rng.bool() => Aabb { min: a, max: b }.into(),
            4 => Aabb::from_corners(a, b).into(),
            5 => {
                let angle =
                    if self.regime == Regime::Grid && rng.bool() { 0.0 } else { signed(rng) * 4.0 };
                Obb::new(a, [radius, self.radius(rng)], angle).into()
            }
            6 => Capsule::new(a, b, radius).into(),
            _ => composite::shape(self, rng, kind, a, radius),
        }
    }
}

/// The move that takes a vertex of `a` onto the nearest edge of `b` or the reverse, allowing for
/// the radii. For shapes that are apart, it makes them touch.
fn way_to_touch(a: &Shape, b: &Shape) -> Point {
    let (a, b) = (Model::float(a), Model::float(b));
    let mut best = [f64::INFINITY; 2];
    for (from, to, sign) in [(&a, &b, 1.0), (&b, &a, -1.0)] {
        for (p, [start, end]) in from.vertices().flat_map(|p| to.edges().map(move |edge| (p, edge)))
        {
            let (edge, relative) = (minus(end, start), minus(p, start));
            let t = if start == end {
                0.0
            } else {
                (dot(&edge, &relative) / dot(&edge, &edge)).clamp(0.0, 1.0)
            };
            let way = [0, 1].map(|k| sign * (edge[k] * t - relative[k]));
            if dot(&way, &way) < dot(&best, &best) {
                best = way;
            }
        }
    }
    let length = dot(&best, &best).sqrt();
    Point::from(best.map(|part| if length > 0.0 { part * (1.0 - (a.radius + b.radius) / length) } else { 0.0 } as f32))
}

impl Case {
    pub fn new(seed: u64, [kind_a, kind_b]: [usize; 2]) -> Self {
        use Regime::*;
        let rng = &mut Rng::with_seed(seed);
        let regime = [
            Ordinary, Ordinary, Grid, Grid, Grid, Grid, Grid, Resting, Resting, Resting, Resting,
            Far, Lopsided, Extreme, Collinear, Bits,
        ][rng.usize(..16)];
        let power = |rng: &mut Rng, powers: std::ops::RangeInclusive<i32>| {
            2f64.powi(rng.i32(powers)) as f32
        };
        let (center, size) = match regime {
            Grid if rng.u8(..4) == 0 => (Point::ZERO, power(rng, -149..=124)),
            Grid => (Point::splat([0.0, 0.0, 1000.0, 8e6][rng.usize(..4)]), 1.0),
            Far => (vector(rng) * power(rng, 12..=24), 4.0),
            Extreme => (
                Point::ZERO,
                [1e-43, 1e-40, 1e-22, 1e-19, 1e-10, 1e18, 2e19, 1e38, 2e38][rng.usize(..9)],
            ),
            Collinear => (Point::new(rng.i8(..).into(), rng.i8(..).into()), 100.0),
            _ => (vector(rng) * [0.0, 10.0, 1000.0][rng.usize(..3)], power(rng, -3..=6)),
        };
        let mut sources = [Source { regime, center, size }; 2];
        if regime == Lopsided {
            sources[rng.usize(..2)].size *= power(rng, 8..=40);
        }
        if !matches!(regime, Collinear | Bits) && rng.bool() {
            sources[0].center += Point::new(rng.i8(-3..=3).into(), rng.i8(-3..=3).into())
                * if size < 1e37 { size } else { 0.0 };
        }
        let (mut a, b) = (sources[0].shape(rng, kind_a), sources[1].shape(rng, kind_b));
        let valid = is_valid(&a) && is_valid(&b);
        if valid && (regime == Resting || matches!(regime, Far | Lopsided | Extreme) && rng.bool())
        {
            let way = way_to_touch(&a, &b);
            a = a.translated(nudged(rng, way));
        }

        let vertex = |rng: &mut Rng, shape: &Shape| rng.choice(parts(shape).0.concat()).unwrap();
        let motion = match rng.u8(..8) {
            0 if valid && is_valid(&a) => way_to_touch(&a, &b),
            1 | 2 => (vertex(rng, &b) - vertex(rng, &a)) * [1.0, 2.0][rng.usize(..2)],
            3 => vertex(rng, &b) - vertex(rng, &b),
            4 => {
                (sources[1].point(rng) - sources[0].point(rng))
                    * [Point::X, Point::Y][rng.usize(..2)]
                    * 2.0
            }
            _ => (sources[1].point(rng) - sources[0].point(rng)) * 2.0,
        };
        let motion = if regime == Grid { motion } else { nudged(rng, motion) };
        let max_t = if regime == Bits {
            any_bits(rng)
        } else {
            [0.0, 0.25, 0.5, 1.0, 3.0, rng.f32()][rng.usize(..6)]
        };
        Self { a, b, motion, max_t }
    }

    pub fn is_valid(&self) -> bool {
        is_valid(&self.a) && is_valid(&self.b)
    }
}

/// The cases of seeds from 0 to `count`, each with its seed. They take the ordered pairs of kinds
/// in turn.
pub fn every_pair(count: u64) -> impl Iterator<Item = (Case, u64)> {
    let kinds = |seed: u64| [seed as usize % ALL_KINDS, seed as usize / ALL_KINDS % ALL_KINDS];
    (0..count).map(move |seed| (Case::new(seed, kinds(seed)), seed))
}
