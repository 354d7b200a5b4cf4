//! Every form of `PairFinder` against brute force, at every SIMD level.

use crate::support::generators::cases::{KINDS, Source, vector};
use crate::support::generators::shape_lists::{layouts, motley};
use crate::support::laws::pair_finder::{all_pairs, finds_pairs};
use fastrand::Rng;
use graze2d::*;
use std::ops::ControlFlow;

#[test]
fn matches_brute_force_on_every_layout_at_every_simd_level() {
    // The finders are reused, so stale buffers would show too.
    let (rng, finders) = (&mut Rng::with_seed(14), &mut PairFinder::at_each_simd_level());
    assert!(!finders.is_empty());
    for len in [2500, 0, 1, 2, 11, 12, 70, 600] {
        for circles in layouts(rng, len) {
            finds_pairs(
                finders,
                &circles,
                [len / 2, len.min(1), len.min(64), len - len.min(50)][rng.usize(..4)],
            );
        }
    }
}

#[test]
fn matches_brute_force_on_every_kind_of_shape_valid_or_not() {
    let (rng, finders) = (&mut Rng::with_seed(15), &mut PairFinder::at_each_simd_level());
    for (len, split) in [(9, 4), (200, 30), (200, 100), (700, 300)] {
        finds_pairs(finders, &motley(rng, len), split);
    }
    let spread: Vec<_> = (0..3000)
        .map(|i| Source::ordinary(vector(rng) * 90.0, 2.0).shape(rng, i % KINDS))
        .collect();
    finds_pairs(finders, &spread, 1000);
    finds_pairs(finders, &vec![Circle::new([f32::NAN, 0.0], 1.0); 1000], 500);
    finds_pairs(finders, &vec![Circle::new([3e38, -3e38], 3e38); 600], 20);
}

#[test]
fn iterators_visitors_and_free_functions_give_the_same_pairs() {
    let circles = layouts(&mut Rng::with_seed(16), 1500).swap_remove(0);
    let ((a, b), mut finder) = (circles.split_at(700), PairFinder::default());
    let (within, between): (Vec<_>, _) = (
        all_pairs(&circles, &circles).into_iter().filter(|(i, j)| i < j).collect(),
        all_pairs(a, b),
    );
    assert_eq!((&pairs_within(&circles), &pairs_between(a, b)), (&within, &between));
    assert_eq!(finder.within_iter(circles.iter().copied()), within);
    assert_eq!(finder.between_iter(a, b.iter().copied()), between);

    let mut visited = [Vec::new(), Vec::new()];
    let mut note = |list: usize, i, j| {
        visited[list].push((i, j));
        ControlFlow::<()>::Continue(())
    };
    assert!(finder.visit_within(&circles, |i, j| note(0, i, j)).is_continue());
    assert!(finder.visit_between(a, b, |i, j| note(1, i, j)).is_continue());
    visited.iter_mut().for_each(|list| list.sort());
    assert_eq!(visited, [within, between]);

    let mut calls = 0;
    let third = finder.visit_within(&circles, |_, _| {
        calls += 1;
        if calls == 3 { ControlFlow::Break("third") } else { ControlFlow::Continue(()) }
    });
    assert_eq!((third, calls), (ControlFlow::Break("third"), 3));
}

/// Boxes are rounded to nearest, and must still not lose a resting contact.
#[test]
fn circles_that_rest_on_each_other_in_a_large_crowd_are_exact() {
    let rng = &mut Rng::with_seed(26);
    for scale in [1.0, 1e-22, 1e19] {
        let mut couple = |cell: usize| {
            let (center, radius) =
                (point([(cell % 130) as f32, (cell / 130) as f32]) * 10.0, 0.5 + rng.f32());
            let other = center + Point::from_angle(rng.f32() * 7.0) * (radius + 1.0);
            [Circle::new(center, radius), Circle::new(other, 1.0)]
                .map(|circle| circle.scaled(scale))
        };
        let couples: Vec<_> = (0..17_000).map(&mut couple).collect();
        let touching = couples.iter().enumerate().filter(|(_, [a, b])| intersects(a, b));
        assert!(
            pairs_within(couples.as_flattened())
                .into_iter()
                .eq(touching.map(|(i, _)| (2 * i, 2 * i + 1)))
        );
    }
}

/// Too many for brute force, so the expected pairs come from a plain sweep along a diagonal.
#[test]
fn large_crowds_are_right_on_one_thread_and_on_several() {
    let mut finder = PairFinder::new();
    #[cfg(feature = "rayon")]
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for circles in layouts(&mut Rng::with_seed(17), 36_000).into_iter().take(8) {
        let span = |i: usize| {
            [-1.0, 1.0].map(|way| {
                circles[i].center.as_dvec2().element_sum()
                    + way * 1.5 * f64::from(circles[i].radius)
            })
        };
        let mut order: Vec<_> = (0..circles.len()).map(|i| (span(i), i)).collect();
        order.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let mut expected = Vec::new();
        for (rank, &([_, end], i)) in order.iter().enumerate() {
            let near =
                order[rank + 1..].iter().take_while(|other| other.0[0] <= end).map(|other| other.1);
            expected.extend(
                near.filter(|&j| intersects(&circles[i], &circles[j]))
                    .map(|j| (i.min(j), i.max(j))),
            );
        }
        expected.sort();
        assert!(finder.within(&circles) == expected);
        #[cfg(feature = "rayon")]
        assert!(pool.install(|| finder.par_within(&circles) == expected));

        let (a, b) = circles.split_at(20_000);
        let expected: Vec<_> = expected
            .into_iter()
            .filter(|&(i, j)| i < a.len() && j >= a.len())
            .map(|(i, j)| (i, j - a.len()))
            .collect();
        assert!(finder.between(a, b) == expected);
        #[cfg(feature = "rayon")]
        assert!(pool.install(|| finder.par_between(a, b) == expected));
    }
}

/// A scan compares gaps with radii, which rounds otherwise than boxes do.
#[test]
fn a_handful_against_thousands_keeps_every_resting_pair() {
    let (rng, finders) = (&mut Rng::with_seed(41), &mut PairFinder::at_each_simd_level());
    let mut resting = 0;
    for (scale, few) in [(1.0, 1), (1e-22, 2), (1e19, 5), (1e-42, 3), (1e36, 6)] {
        let rocks: Vec<_> = (0..few)
            .map(|_| Circle::new(vector(rng) * 9.0, rng.f32() * 9.0).scaled(scale))
            .collect();
        let mut bullet = |i: usize| {
            let (rock, radius) = (rocks[i % few], [0.0, -0.0, rng.f32() * 9.0 * scale][i % 3]);
            let center = rock.center
                + [Point::X, Point::NEG_X, Point::Y, Point::NEG_Y][rng.usize(..4)]
                    * (rock.radius + radius);
            Circle::new(if i % 50 == 7 { Point::NAN } else { center }, radius)
        };
        let bullets: Vec<_> = (0..4200).map(&mut bullet).collect();
        let (forwards, backwards) = (all_pairs(&rocks, &bullets), all_pairs(&bullets, &rocks));
        resting += forwards.len();
        for (_, finder) in finders.iter_mut() {
            assert!(
                finder.between(&rocks, &bullets) == forwards
                    && finder.between(&bullets, &rocks) == backwards
            );
        }
    }
    assert!(resting > 5000, "{resting}");
    let shapes = motley(rng, 2500);
    for probe in shapes.chunks(1).take(40) {
        assert_eq!(pairs_between(probe, &shapes), all_pairs(probe, &shapes));
    }
}
