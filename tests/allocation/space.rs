//! The memory that a `Space` takes, and the queries and edits that take none.

use crate::support::generators::cases::vector;
use crate::support::generators::literals::{polygon, rect};
use crate::support::generators::maps::grid;
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;
use std::hint::black_box;

#[test]
fn a_space_needs_at_most_200_bytes_a_shape_and_stays_flat() {
    let (rng, mut space) = (&mut Rng::with_seed(23), Space::new());
    let mut handles = Vec::with_capacity(100_000);
    let mut ball = || Circle::new(vector(rng) * 500.0, 1.0);
    let mut held = 0;
    for len in (10_000..=100_000).step_by(10_000) {
        held += measure(|| handles.extend((0..10_000).map(|_| space.insert(ball(), 1, 0_u32))))
            .bytes_current;
        println!("{} bytes a shape at {len}", held / len);
        assert!(held <= 200 * len, "{held} bytes for {len}");
    }

    let mut space = Space::new();
    let mut churn = |rounds: usize| {
        for _ in 0..rounds {
            handles.clear();
            handles.extend((0..1000).map(|_| space.insert(ball(), 1, ())));
            handles.iter().for_each(|&handle| space.remove(handle).unwrap());
        }
    };
    churn(100);
    assert_eq!(measure(|| churn(1000)).bytes_current, 0);
}

#[test]
fn asking_a_space_and_sliding_through_it_allocate_nothing() {
    let mut space = Space::new();
    for i in 0..900 {
        space.insert(
            rect(0.0, 0.0, 1.0, 1.0).translated([(i % 30) as f32, -1.0 - (i / 30) as f32]),
            1,
            (),
        );
    }
    let ball = Circle::new([0.0, 0.0], 0.5);
    space.insert(Circle::new([20.0, -20.0], 2.0), 2, ());
    let used = measure(|| {
        black_box((
            space.intersecting(&ball, 1).count(),
            space.pairs(1, 2).count(),
            space.nearest(&ball, 1).next(),
        ));
        black_box(space.raycast(&Ray::new([9.5, 9.0], [0.1, -1.0]), 1).next());
        black_box(space.move_shape(&ball, [5.0, 1.0], [9.0, -9.0], 1.0, 1, |_, _| Response::Slide));
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn digging_and_posing_allocate_nothing_and_a_cell_takes_a_byte() {
    let (mut space, mut handle) = (Space::new(), None);
    let held = measure(|| {
        handle =
            Some(space.insert(TileGrid::new(Point::ZERO, Point::ONE, 1000, 700).unwrap(), 1, ()))
    });
    assert!(held.bytes_current < 750_000, "{held:?}");
    let children = [
        Shape::from(rect(0.0, 0.0, 1.0, 2.0)),
        polygon(&[0.0, 0.0, 4.0, 1.0, 1.0, 1.0, 1.0, 4.0]).into(),
        grid(&["/#"]).into(),
    ];
    let (boss, pose) = (Compound::new(children).unwrap(), Pose::new([3.0, 4.0], 0.7));
    let mut posed = boss.transformed(Pose::IDENTITY);
    let used = measure(|| {
        space.edit_shape(handle.unwrap(), |shape| {
            let Shape::TileGrid(map) = shape else { unreachable!() };
            map.set(5, 5, Tile::FULL);
        });
        posed.set_transformed(&boss, pose);
        assert!(contact(&posed, &boss).is_some() && sweep(&boss, [9.0, 9.0], &posed).is_some());
    });
    assert_eq!((used.count_total, space.intersecting(&point([5.5, 5.5]), 1).count()), (0, 1));
    assert_eq!(posed, boss.transformed(pose));
    assert_eq!(
        distance(&posed, &point([50.0, 0.0])),
        distance(&boss.transformed(pose), &point([50.0, 0.0]))
    );
}
