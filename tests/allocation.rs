//! What is promised not to allocate, and how much the rest may.

use crate::pairs::finder::layouts;
use crate::support::generators::cases::vector;
use crate::support::generators::literals::rect;
use crate::support::laws::all_pairs::for_all_pairs;
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;
use std::hint::black_box;

#[test]
fn no_query_on_one_pair_allocates() {
    for_all_pairs(40, |case, _| {
        let (a, b) = (&case.a, &case.b);
        let used = measure(|| {
            black_box((
                intersects(a, b),
                penetrates(a, b),
                contains(a, b),
                distance(a, b),
                closest_points(a, b),
            ));
            black_box((
                contact(a, b),
                sweep(a, case.motion, b),
                raycast(&Ray::new(a.center(), case.motion), b),
            ));
        });
        assert_eq!(used.count_total, 0);
    });
}

#[test]
fn a_warm_finder_allocates_nothing_as_the_shapes_move() {
    let rng = &mut Rng::with_seed(21);
    for len in [5, 100, 3000, 40_000] {
        for mut circles in layouts(rng, len).into_iter().take(8) {
            let mut finder = PairFinder::new();
            let mut frame = |circles: &[Circle]| {
                black_box(finder.within(circles));
                black_box(finder.between(&circles[..len / 2], &circles[len / 2..]));
                black_box(finder.between(&circles[..1], circles));
                black_box(finder.within_iter(circles.iter().copied()));
            };
            frame(&circles);
            circles.iter_mut().for_each(|circle| circle.center.x += vector(rng).x * 0.01);
            assert_eq!(measure(|| frame(&circles)).count_total, 0, "{len} shapes");
        }
    }
}

#[test]
fn a_finder_needs_at_most_64_bytes_a_shape_besides_its_output() {
    let mut most = 64;
    for len in [10_000, 100_000, 1_000_000] {
        let (circles, mut finder, mut output) =
            (layouts(&mut Rng::with_seed(22), len).swap_remove(0), PairFinder::new(), 0);
        let used = measure(|| output = size_of_val(finder.within(&circles)));
        let each = (used.bytes_max as usize - output).div_ceil(len);
        println!("{each} bytes a shape at {len}");
        assert!(each <= most, "{each} bytes a shape at {len}");
        if len == 100_000 {
            most = each;
        }
    }
}

#[test]
fn a_spinning_polygon_is_posed_without_allocating() {
    for len in [5, 17, 300] {
        let ring = || {
            (0..len).map(|i| Point::from_angle(i as f32 * std::f32::consts::TAU / len as f32) * 9.0)
        };
        let sources = (
            ConvexPolygon::hull(ring()).unwrap(),
            Polygon::new(ring()).unwrap(),
            Polyline::new(ring()).unwrap(),
        );
        let mut posed = sources.clone();
        let used = measure(|| {
            for frame in 0..60 {
                // Far away, rounding takes vertices off the hull; they come back.
                let pose = Pose::new([[0.0, 1e8][frame % 2], 0.0], frame as f32);
                posed.0.set_transformed(&sources.0, pose);
                posed.1.set_transformed(&sources.1, pose);
                posed.2.set_transformed(&sources.2, pose);
            }
        });
        assert_eq!(used.count_total, 0, "{len} vertices");
    }
}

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
