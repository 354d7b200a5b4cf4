//! Laws 8 to 10 for many shapes at once, against brute force over the one-pair functions.

use crate::support::generators::cases::{ALL_KINDS, Case, KINDS, Source, signed, vector};
use crate::support::oracles::exact;
use crate::support::oracles::model::{Model, leaves, parts};
use fastrand::Rng;
use graze2d::*;

/// Shapes of every kind and regime, invalid ones included.
pub fn motley(rng: &mut Rng, len: usize) -> Vec<Shape> {
    let cases = std::iter::repeat_with(|| {
        Case::new(rng.u64(..), [rng.usize(..ALL_KINDS), rng.usize(..KINDS)])
    });
    cases.flat_map(|case| [case.a, case.b]).take(len).collect()
}

pub fn all_pairs<A: AsShape, B: AsShape>(a: &[A], b: &[B]) -> Vec<(usize, usize)> {
    (0..a.len())
        .flat_map(|i| (0..b.len()).map(move |j| (i, j)))
        .filter(|&(i, j)| intersects(&a[i], &b[j]))
        .collect()
}

/// Every form of the pair finder, with the shapes split in two at `split`.
pub fn finds_pairs<A: AsShape + Sync>(
    finders: &mut [(&str, PairFinder)],
    shapes: &[A],
    split: usize,
) {
    let later = |i: usize| {
        (i + 1..shapes.len())
            .filter(move |&j| intersects(&shapes[i], &shapes[j]))
            .map(move |j| (i, j))
    };
    let within: Vec<_> = (0..shapes.len()).flat_map(later).collect();
    let between: Vec<_> = within
        .iter()
        .filter(|&&(i, j)| i < split && j >= split)
        .map(|&(i, j)| (i, j - split))
        .collect();
    for (level, finder) in finders {
        assert!(finder.within(shapes) == within, "within at {level}");
        assert!(
            finder.between(&shapes[..split], &shapes[split..]) == between,
            "between at {level}"
        );
    }
}

/// Every query of a space for one probe. `entries` is all that it should hold.
pub fn searches_space<T>(
    space: &Space<T>,
    entries: &[(Handle, Shape, u64)],
    probe: &Case,
    mask: u64,
) {
    let seen = || entries.iter().filter(|entry| entry.2 & mask != 0);
    let sorted = |mut handles: Vec<Handle>| {
        handles.sort();
        handles
    };
    let touching = seen().filter(|entry| intersects(&probe.a, &entry.1)).map(|entry| entry.0);
    assert_eq!(
        sorted(space.intersecting(&probe.a, mask).collect()),
        sorted(touching.collect()),
        "intersecting"
    );

    let by_time = |cast: &dyn Fn(&Shape) -> Option<Hit>| {
        let mut hits: Vec<_> =
            seen().filter_map(|entry| Some((entry.0, cast(&entry.1)?))).collect();
        hits.sort_by(|a, b| a.1.t.total_cmp(&b.1.t).then(a.0.cmp(&b.0)));
        hits
    };
    let swept: Vec<_> = space.sweep(&probe.a, probe.motion, mask).collect();
    assert_eq!(swept, by_time(&|other| sweep(&probe.a, probe.motion, other)), "sweep");
    let endless = Ray::new(parts(&probe.a).0[0][0], probe.motion);
    for ray in [endless, endless.with_max_t(probe.max_t)] {
        assert_eq!(
            space.raycast(&ray, mask).collect::<Vec<_>>(),
            by_time(&|other| raycast(&ray, other)),
            "raycast"
        );
    }

    let mut nearest: Vec<_> = seen()
        .map(|entry| (entry.0, distance(&probe.a, &entry.1)))
        .filter(|near| near.1.is_finite())
        .collect();
    nearest.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    assert_eq!(space.nearest(&probe.a, mask).collect::<Vec<_>>(), nearest, "nearest");
}

/// Law 10: a random convex shape walks among random shapes in a closed room.
pub fn walks(seed: u64, frames: usize) {
    let rng = &mut Rng::with_seed(seed);
    let (unit, far) =
        ([1.0, 1.0 / 16.0, 0.01][rng.usize(..3)], [0.0, 0.0, 1000.0, 100_000.0][rng.usize(..4)]);
    let center = vector(rng) * far * unit;
    let corner = |turn: usize| center + Point::from_angle(turn as f32 * 1.2566) * 120.0 * unit;
    let mut shapes: Vec<Shape> =
        (0..5).map(|turn| Segment::new(corner(turn), corner((turn + 1) % 5)).into()).collect();
    for _ in 0..rng.usize(..30) {
        let (source, kind) = (
            Source::ordinary(center + vector(rng) * 90.0 * unit, 20.0 * unit),
            rng.usize(..ALL_KINDS),
        );
        shapes.push(source.shape(rng, kind));
    }
    let mut convex = || {
        let kind = rng.usize(..8);
        Source::ordinary(Point::ZERO, 8.0 * unit).shape(rng, kind)
    };
    let local =
        if seed % 8 == 7 { Compound::new([convex(), convex()]).unwrap().into() } else { convex() };
    shapes.retain(|shape| !intersects(&local.translated(center), shape));
    let mut space = Space::new();
    for shape in &shapes {
        space.insert(shape.clone(), 1, ());
    }

    let room = Model::float(&Polygon::new((0..5).map(corner)).unwrap().into());
    let (mut position, mut velocity) = (center, Point::ZERO);
    for frame in 0..frames {
        if frame % 8 == 0 {
            velocity = vector(rng) * unit * [30.0, 600.0, 6000.0, 1e5][rng.usize(..4)];
        }
        let (response, mut hits) = (
            [
                Response::Slide,
                Response::Slide,
                Response::Bounce(1.0 + signed(rng) / 2.0),
                Response::Stick,
            ][rng.usize(..4)],
            0,
        );
        let moved = space.move_shape(&local, position, velocity, 1.0 / 60.0, 1, |_, hit| {
            assert_eq!(hit.depth, 0.0, "frame {frame} starts inside");
            hits += 1;
            response
        });
        let placed = local.translated(moved.position);
        for shape in shapes.iter().filter(|shape| intersects(&placed.aabb(), &shape.aabb())) {
            let is_in = |own: &Shape| {
                leaves(shape).iter().any(|other| {
                    intersects(own, &other.1) && exact::penetrates(own, &other.1) == Some(true)
                })
            };
            assert!(
                !leaves(&placed).iter().any(|own| is_in(&own.1)),
                "frame {frame}: {placed:?} is in {shape:?}"
            );
        }
        assert!(
            Model::float(&placed).vertices().any(|vertex| room.fills(vertex)),
            "frame {frame}: {local:?} left the room from {position} at {velocity}, {response:?}: {moved:?}"
        );
        if hits == 0 {
            let free = position.as_dvec2() + velocity.as_dvec2() * f64::from(1.0_f32 / 60.0);
            assert_eq!(
                (moved.position, moved.velocity),
                (free.as_vec2(), velocity),
                "frame {frame}: nothing was in the way"
            );
        }
        assert!(!moved.stuck || hits > 0, "frame {frame}: stuck on nothing");
        position = moved.position;
    }
}
