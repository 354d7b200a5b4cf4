//! The five commonest pairs against the textbook's inexact formulas.

use crate::common::inputs::{self, ON_SCREEN, PAIRS, SCREENS, Sample, Screen};
use crate::common::textbook;
use crate::table::{Pass, Table, heading, nanoseconds, race, row, shuffled, speedup, varied};
use graze2d::{Shape, intersects, penetrates};
use std::time::Duration;

const TURN: Duration = Duration::from_millis(20);

/// A pass that counts the hits among some pairs, which is the first benchmark that anyone writes.
fn counting<'a, A: Clone, B: Clone>(
    pairs: &'a [(A, B)],
    test: impl Fn(&A, &B) -> bool + 'a,
) -> Pass<'a> {
    shuffled(pairs, Clone::clone, move |pairs| pairs.iter().filter(|(a, b)| test(a, b)).count())
}

fn compare<A: Sample, B: Sample>(formula: impl Fn(&A, &B) -> bool + Copy) {
    let loops = SCREENS.map(|(_, side)| {
        let [mut ours, mut theirs] = [side; 2].map(Screen::<A, B>::new);
        let (hits, tests) = (theirs.play(formula), ON_SCREEN * ON_SCREEN);
        assert!(ours.play(|a, b| intersects(a, b)).abs_diff(hits) <= 2, "the answers differ");
        let passes = &mut [
            varied(ours, Screen::shuffle, |screen| screen.play(|a, b| intersects(a, b))),
            varied(theirs, Screen::shuffle, |screen| screen.play(formula)),
        ];
        let times = race(tests, TURN, passes);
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
    let passes = &mut [
        counting(&random, |a, b| intersects(a, b)),
        counting(&random, formula),
        counting(&grid, |a, b| intersects(a, b)),
        counting(&shapes, intersects),
    ];
    let times = race(PAIRS, TURN, passes);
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
            "Half hits, counted",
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
