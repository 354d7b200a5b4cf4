//! The queries of a space against brute force, while it is edited.

use crate::support::generators::cases::{ALL_KINDS, Case, KINDS, Regime, Source, vector};
use crate::support::generators::shape_lists::motley;
use crate::support::laws::space::searches_space;
use fastrand::Rng;
use graze2d::*;

type Entries = Vec<(Handle, Shape, u64)>;

fn assert_pairs<T>(space: &Space<T>, entries: &Entries, mask_a: u64, mask_b: u64) {
    let mut expected = Vec::new();
    for (a, b) in entries.iter().flat_map(|a| entries.iter().map(move |b| (a, b))) {
        let fits = |a: u64, b: u64| a & mask_a != 0 && b & mask_b != 0;
        if fits(a.2, b.2) && (a.0 < b.0 || !fits(b.2, a.2)) && intersects(&a.1, &b.1) {
            expected.push((a.0, b.0));
        }
    }
    let mut got: Vec<_> = space.pairs(mask_a, mask_b).collect();
    got.sort();
    expected.sort();
    assert_eq!(got, expected);
}

/// Edits a space at random, and compares every query with brute force now and then.
fn exercise(seed: u64, mut shape: impl FnMut(&mut Rng) -> Shape, reach: f32) {
    let (rng, mut space, mut entries) = (&mut Rng::with_seed(seed), Space::new(), Entries::new());
    for step in 0..3000 {
        let (index, layers) = (rng.usize(..entries.len().max(1)), rng.u64(..8));
        match rng.u8(..10) {
            action if action < 3 && step < 1800 || entries.is_empty() => {
                let shape = shape(rng);
                entries.push((space.insert(shape.clone(), layers, ()), shape, layers));
            }
            0..=3 => assert_eq!(space.remove(entries.swap_remove(index).0), Some(())),
            4 => {
                entries[index].2 = layers;
                assert!(space.set_layers(entries[index].0, layers));
            }
            action => {
                entries[index].1 =
                    if action == 5 { shape(rng) } else { entries[index].1.translated(vector(rng)) };
                assert!(space.set_shape(entries[index].0, entries[index].1.clone()));
            }
        }
        if step % 40 == 0 {
            let probe = Case {
                a: shape(rng),
                b: Point::ZERO.into(),
                motion: vector(rng) * reach,
                max_t: 0.5,
            };
            searches_space(&space, &entries, &probe, rng.u64(1..8));
            searches_space(
                &space,
                &entries,
                &Case {
                    motion: probe.motion.round() * [Point::X, Point::Y, Point::ZERO][step % 3],
                    ..probe
                },
                7,
            );
            assert_eq!(space.len(), entries.len());
        }
        if step % 400 == 0 {
            assert_pairs(&space, &entries, rng.u64(1..8), rng.u64(1..8));
        }
    }
}

#[test]
fn equals_brute_force_through_random_edits() {
    for (seed, regime) in [(18, Regime::Ordinary), (19, Regime::Grid)] {
        let shape = |rng: &mut Rng| {
            let (source, kind) = (
                Source { regime, center: (vector(rng) * 40.0).round(), size: 2.0 },
                rng.usize(..KINDS),
            );
            source.shape(rng, kind)
        };
        exercise(seed, shape, 60.0);
    }
}

#[test]
fn equals_brute_force_among_invalid_and_extreme_shapes() {
    exercise(20, |rng| motley(rng, 1).remove(0), 1e4);
}

/// The order comes from bounds on boxes, which must allow for squares that underflow.
#[test]
fn tiny_shapes_come_nearest_first() {
    let (rng, mut space) = (&mut Rng::with_seed(34), Space::new());
    let mut insert = |at: Point| (space.insert(at, 1, ()), at.into(), 1);
    let entries: Entries = (0..300).map(|_| insert(vector(rng) * 3e-21)).collect();
    let probe = Case { a: Point::ZERO.into(), b: Point::ZERO.into(), motion: Point::X, max_t: 1.0 };
    searches_space(&space, &entries, &probe, 1);
}

#[test]
fn a_large_space_stays_true_through_bulk_loads_churn_and_shrinking() {
    let (rng, mut space) = (&mut fastrand::Rng::with_seed(5), Space::with_capacity(100));
    let mut ball = || Shape::from(Circle::new(vector(rng) * 200.0, 1.0));
    let mut entries = Vec::new();
    for len in [6000, 50] {
        let shapes: Vec<_> = (0..len).map(|_| ball()).collect();
        let handles = space.insert_all(shapes.iter().map(|shape| (shape.clone(), 1, ())));
        entries.extend(handles.into_iter().zip(shapes).map(|(handle, shape)| (handle, shape, 1)));
    }
    let probe = Case {
        a: Circle::new([5.0, 5.0], 40.0).into(),
        b: ball(),
        motion: point([90.0, 30.0]),
        max_t: 1.0,
    };
    for keep in [6050, 4000, 10] {
        for (handle, shape, _) in &mut entries {
            *shape = shape.translated(ball().center() / 50.0);
            space.set_shape(*handle, shape.clone());
        }
        let gone: Vec<_> = entries.drain(keep..).map(|entry| entry.0).collect();
        gone.iter().for_each(|&handle| space.remove(handle).unwrap());
        searches_space(&space, &entries, &probe, 1);
        space.shrink_to_fit();
        let shape = ball();
        entries.push((space.insert(shape.clone(), 1, ()), shape, 1));
        searches_space(&space, &entries, &probe, 1);
        // One generation on is what a vacant slot holds.
        let forged = |handle: Handle| Handle::from_bits(handle.to_bits() + (1 << 32));
        assert!(
            gone.iter().all(|&handle| !space.contains(handle) && !space.contains(forged(handle)))
        );
    }
}

#[test]
fn a_space_gives_each_turning_hit_in_order() {
    let rng = &mut Rng::with_seed(31);
    let mut space = Space::new();
    let mut shape = |kind: usize, spread: f32| {
        Source::ordinary(vector(rng) * spread, 4.0).shape(rng, kind % ALL_KINDS)
    };
    let shapes: Vec<_> = (0..120).map(|kind| shape(kind, 25.0)).collect();
    let handles = space.insert_all(shapes.iter().map(|shape| (shape.clone(), 1, ())));
    for kind in 0..36 {
        let (local, from, to) = (
            shape(kind, 6.0),
            Pose::new([-9.0, 3.0], 1.0),
            Pose::new([kind as f32 / 2.0, 0.0], kind as f32 / 4.0),
        );
        let hit = |(&handle, shape)| Some((handle, sweep_turning(&local, from, to, shape)?));
        let mut expected: Vec<_> = handles.iter().zip(&shapes).filter_map(hit).collect();
        expected.sort_by(|a, b| a.1.t.total_cmp(&b.1.t));
        assert_eq!(space.sweep_turning(&local, from, to, 1).collect::<Vec<_>>(), expected);
    }
}
