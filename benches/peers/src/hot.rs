//! The five commonest pairs against the textbook's inexact formulas.

use crate::common::inputs::{self, PAIRS, Sample};
use crate::common::textbook;
use crate::table::{Table, each, heading, nanoseconds, race, row};
use graze2d::{Shape, intersects, penetrates};
use std::time::Duration;

fn compare<A: Sample, B: Sample>(formula: impl Fn(&A, &B) -> bool + Copy) {
    let (random, grid) = (inputs::pairs::<A, B>(PAIRS), inputs::grid_pairs::<A, B>(PAIRS));
    let misses = inputs::pairs_with_hits::<A, B>(PAIRS, 100);
    let shapes: Vec<(Shape, Shape)> =
        random.iter().map(|(a, b)| (a.clone().into(), b.clone().into())).collect();
    assert!(
        random.iter().chain(&misses).filter(|(a, b)| intersects(a, b) != formula(a, b)).count()
            <= 2,
        "the answers differ"
    );
    let ties = grid.iter().filter(|(a, b)| intersects(a, b) && !penetrates(a, b)).count();
    let ours = |pairs| each(pairs, |(a, b): &(A, B)| intersects(a, b));
    let theirs = |pairs| each(pairs, move |(a, b): &(A, B)| formula(a, b));
    let through_shape = each(&shapes, |(a, b)| intersects(a, b));
    let times = race(
        PAIRS,
        Duration::from_millis(20),
        &mut [
            ours(&random),
            theirs(&random),
            ours(&misses),
            theirs(&misses),
            ours(&grid),
            through_shape,
        ],
    );
    row([
        format!("{}–{}", A::NAME, B::NAME),
        nanoseconds(times[0]),
        nanoseconds(times[1]),
        format!("{:.2}", times[0] / times[1]),
        format!("{} ({:.2})", nanoseconds(times[2]), times[2] / times[3]),
        format!("{} ({:.0}%)", nanoseconds(times[4]), 100.0 * ties as f64 / PAIRS as f64),
        nanoseconds(times[5]),
    ]);
}

pub fn run(_: &mut Table) {
    heading(
        "`intersects` against the textbook, ns a pair",
        &[
            "Pair",
            "graze2d",
            "Textbook",
            "Time ratio",
            "1% hits (time ratio)",
            "On a grid (exact ties)",
            "Through `Shape`",
        ],
    );
    compare(textbook::circle_point);
    compare(textbook::circle_circle);
    compare(textbook::circle_segment);
    compare(textbook::circle_triangle);
    compare(textbook::box_box);
}
