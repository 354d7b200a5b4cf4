//! The five commonest pairs against the textbook's inexact formulas.

use crate::common::inputs::{self, ON_SCREEN, PAIRS, SCREENS, Sample, Screen};
use crate::common::textbook;
use crate::table::{Table, each, heading, nanoseconds, pass, race, row, speedup};
use graze2d::{Shape, intersects, penetrates};
use std::time::Duration;

const TURN: Duration = Duration::from_millis(20);

fn compare<A: Sample, B: Sample>(formula: impl Fn(&A, &B) -> bool + Copy) {
    let loops = SCREENS.map(|(_, side)| {
        let [mut ours, mut theirs] = [side; 2].map(Screen::<A, B>::new);
        let (hits, tests) = (theirs.play(formula), ON_SCREEN * ON_SCREEN);
        assert!(ours.play(|a, b| intersects(a, b)).abs_diff(hits) <= 2, "the answers differ");
        let times = race(
            tests,
            TURN,
            &mut [pass(|| ours.play(|a, b| intersects(a, b))), pass(|| theirs.play(formula))],
        );
        format!(
            "{} ({}, {:.1}% hits)",
            speedup(times[1] / times[0]),
            nanoseconds(times[0]),
            100.0 * hits as f64 / tests as f64
        )
    });
    let (random, grid) = (inputs::pairs::<A, B>(PAIRS), inputs::grid_pairs::<A, B>(PAIRS));
    let shapes: Vec<(Shape, Shape)> =
        random.iter().map(|(a, b)| (a.clone().into(), b.clone().into())).collect();
    let ties = grid.iter().filter(|(a, b)| intersects(a, b) && !penetrates(a, b)).count();
    let ours = |pairs| each(pairs, |(a, b): &(A, B)| intersects(a, b));
    let theirs = each(&random, move |(a, b)| formula(a, b));
    let times = race(
        PAIRS,
        TURN,
        &mut [ours(&random), theirs, ours(&grid), each(&shapes, |(a, b)| intersects(a, b))],
    );
    row([format!("{}–{}", A::NAME, B::NAME)].into_iter().chain(loops).chain([
        format!("{} ({})", speedup(times[1] / times[0]), nanoseconds(times[0])),
        format!("{} ({:.0}%)", nanoseconds(times[2]), 100.0 * ties as f64 / PAIRS as f64),
        nanoseconds(times[3]),
    ]));
}

pub fn run(_: &mut Table) {
    heading(
        "`intersects` over the textbook's speed (ns a pair)",
        &[
            "Pair",
            "A game's loop",
            "A dense crowd",
            "Half hits, not acted on",
            "On a grid, ns (exact ties)",
            "Through `Shape`, ns",
        ],
    );
    compare(textbook::circle_point);
    compare(textbook::circle_circle);
    compare(textbook::circle_segment);
    compare(textbook::circle_triangle);
    compare(textbook::box_box);
}
