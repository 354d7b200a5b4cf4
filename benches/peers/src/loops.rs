//! A few shapes against many, where the peer is the loop that one writes by hand.

use crate::common::inputs::{self, Sample};
use crate::common::textbook;
use crate::table::{Table, heading, nanoseconds, pass, race, row, speedup};
use graze2d::glam::Vec4;
use graze2d::*;
use std::hint::black_box;
use std::time::Duration;

/// Prints a row for some scenes, and returns how many times as fast as the loop we are.
fn compare<A: AsShape, B: AsShape, Test: Fn(&B) -> bool>(
    name: &str,
    scenes: &[(Vec<A>, Vec<B>)],
    test_against: impl Fn(&A) -> Test + Copy,
) -> f64 {
    let (mut finder, mut pairs) = (PairFinder::new(), Vec::new());
    for (a, b) in scenes {
        textbook::nested_loop(a, b, test_against, &mut pairs);
        assert_eq!(finder.between(a, b), pairs);
    }
    let ours = pass(|| scenes.iter().for_each(|(a, b)| _ = black_box(finder.between(a, b))));
    let by_hand = pass(|| {
        scenes
            .iter()
            .for_each(|(a, b)| textbook::nested_loop(a, b, test_against, black_box(&mut pairs)))
    });
    let times = race(scenes.len(), Duration::from_millis(25), &mut [ours, by_hand]);
    row([
        name.to_owned(),
        nanoseconds(times[0]),
        nanoseconds(times[1]),
        speedup(times[1] / times[0]),
    ]);
    times[1] / times[0]
}

fn scenes(rocks: usize, bullets: usize) -> Vec<(Vec<Circle>, Vec<Point>)> {
    (0..(20_000 / bullets).max(4))
        .map(|seed| inputs::rocks_and_bullets(rocks, bullets, seed as u64))
        .collect()
}

/// One shape the size of a rock, and 20,000 round bullets.
fn one_against_circles<A: Sample + Geometry>() -> Vec<(Vec<A>, Vec<Circle>)> {
    let rng = &mut fastrand::Rng::with_seed(9);
    let scene = |(rocks, bullets): (Vec<Circle>, Vec<Point>)| {
        let shape = A::at(rng, Point::ZERO).scaled(25.0).translated(rocks[0].center);
        (
            vec![shape],
            bullets.into_iter().map(|at| Circle::new(at, 1.0 + 3.0 * rng.f32())).collect(),
        )
    };
    scenes(1, 20_000).into_iter().map(scene).collect()
}

/// The loop rejects by box, and gives what is left to our own test.
fn by_box_first<A: Sample + Geometry + Copy>() {
    compare(
        &format!("1 {} against 20000 circles", A::NAME),
        &one_against_circles::<A>(),
        |&shape| {
            // In lanes, since the compiler turns four comparisons into branches that cannot be predicted.
            let Aabb { min, max } = shape.aabb();
            let (sides, signs) =
                (Vec4::new(-min.x, -min.y, max.x, max.y), Vec4::new(-1.0, -1.0, 1.0, 1.0));
            move |circle: &Circle| {
                let Point { x, y } = circle.center;
                (Vec4::new(x, y, x, y) * signs - circle.radius).cmple(sides).all()
                    && intersects(&shape, circle)
            }
        },
    );
}

pub fn run(table: &mut Table) {
    heading("A few against many, ns a frame", &["Scene", "graze2d", "Loop", "Over the loop"]);
    let has_point = |&rock: &Circle| move |bullet: &Point| textbook::circle_point(&rock, bullet);
    let has_circle = |&rock: &Circle| move |bullet: &Circle| textbook::circle_circle(&rock, bullet);
    compare("1 circle against 20000 points", &scenes(1, 20_000), has_point);
    let ratio = compare("1 circle against 20000 circles", &one_against_circles(), has_circle);
    table.headlines.push(("one circle against 20000, over a loop".to_owned(), ratio));
    by_box_first::<Triangle>();
    by_box_first::<Aabb>();
    by_box_first::<Capsule>();
    compare("50 circles against 20000 points", &scenes(50, 20_000), has_point);
    compare("5 circles against 5 points", &scenes(5, 5), has_point);
}
