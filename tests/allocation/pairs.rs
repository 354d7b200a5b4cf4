//! The memory that a `PairFinder` takes, at first and once it is warm.

use crate::support::generators::cases::vector;
use crate::support::generators::shape_lists::layouts;
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;
use std::hint::black_box;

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
