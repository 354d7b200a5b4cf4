//! With the `calls` feature, makes 76 queries on a 64 KB stack. Then prints the time of `intersects` on
//! two circles over that of the textbook's test.

use graze2d::*;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Four queries on each pair of a first and a second shape.
macro_rules! query_all {
    ([$($first:ident)*] $seconds:tt) => { $(query_all!($first $seconds);)* };
    ($first:ident [$($second:ident)*]) => {$(
        black_box(intersects(&$first, &$second));
        black_box(distance(&$first, &$second));
        black_box(contact(&$first, &$second));
        black_box(sweep(&$first, black_box(Point::X), &$second));
    )*};
}

fn frame() {
    let ball = black_box(Circle::new([0.5, 0.0], 1.0));
    let tile = black_box(Aabb::from_min_size([0.0, 0.0], [1.0, 1.0]));
    let player = black_box(Capsule::new([0.0, 0.0], [0.0, 2.0], 0.5));
    let plank = black_box(Obb::new([0.0, 1.0], [3.0, 0.2], 0.5));
    query_all!([ball tile player plank] [ball tile player plank]);

    let arrow = Polygon::new([[0.0, 0.0], [3.0, -1.0], [2.0, 0.0], [3.0, 1.0]]).unwrap();
    let [any_ball, any_tile, any_arrow]: [Shape; 3] =
        black_box([ball.into(), tile.into(), arrow.into()]);
    query_all!(any_tile [any_ball any_arrow]);
    query_all!(any_ball[any_arrow]);
}

fn quickest_pass(test: impl Fn(&Circle, &Circle) -> bool) -> Duration {
    let crowd: Vec<_> = (0..20_000).map(|i| Circle::new([i as f32, 1.0], 0.25)).collect();
    let probe = Circle::new([500.0, 0.0], 20.0);
    let pass = || {
        let start = Instant::now();
        black_box(crowd.iter().filter(|other| test(&probe, other)).count());
        start.elapsed()
    };
    std::iter::repeat_with(pass).take(40).min().unwrap()
}

fn main() {
    if cfg!(feature = "calls") {
        std::thread::Builder::new().stack_size(64 * 1024).spawn(frame).unwrap().join().unwrap();
    }
    let textbook = quickest_pass(|a, b| {
        let reach = a.radius + b.radius;
        a.center.distance_squared(b.center) <= reach * reach
    });
    println!("{:.1}", quickest_pass(intersects).div_duration_f64(textbook));
}
