//! Law 10 among shapes of any kind: a mover never sinks into one or crosses one.

use crate::support::generators::cases::{ALL_KINDS, Source, signed, vector};
use crate::support::oracles::exact;
use crate::support::oracles::model::{Model, leaves};
use fastrand::Rng;
use graze2d::*;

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
