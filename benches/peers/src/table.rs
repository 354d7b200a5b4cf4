//! Timing and printing.

use fastrand::Rng;
use std::hint::black_box;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Table {
    /// The rows that the chart shows: how many times as fast as the fastest peer.
    pub headlines: Vec<(String, f64)>,
}

pub fn heading(title: &str, columns: &[&str]) {
    println!(
        "\n## {title}\n\n| {} |\n|---{}|",
        columns.join(" | "),
        "|--:".repeat(columns.len() - 1)
    );
}

pub fn row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

pub fn nanoseconds(time: f64) -> String {
    match time {
        _ if time.is_infinite() => "–".to_owned(),
        ..10.0 => format!("{time:.2}"),
        ..100.0 => format!("{time:.1}"),
        _ => format!("{time:.0}"),
    }
}

/// A loss is in bold.
pub fn speedup(ratio: f64) -> String {
    match ratio {
        _ if ratio.is_infinite() => "–".to_owned(),
        ..1.0 => format!("**{ratio:.2}**"),
        _ => format!("{ratio:.2}"),
    }
}

pub fn least(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

/// Summaries are medians, since one row that is won 60 times over would lift a mean.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// One pass over the inputs, which returns how long it took. `None` stands for a peer that has no
/// such query.
pub type Pass<'a> = Option<Box<dyn FnMut() -> Duration + 'a>>;

/// Returns each contestant's nanoseconds per item. They take turns, so that a noisy spell hits them
/// all, and each keeps its best turn. A turn repeats the pass until it has lasted `turn`.
pub fn race(items: usize, turn: Duration, passes: &mut [Pass<'_>]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; passes.len()];
    for _ in 0..7 {
        for (pass, best) in passes.iter_mut().zip(&mut best) {
            let Some(pass) = pass else { continue };
            let (start, mut timed, mut count) = (Instant::now(), Duration::ZERO, 0);
            while count == 0 || start.elapsed() < turn {
                timed += pass();
                count += 1;
            }
            *best = best.min(timed.as_nanos() as f64 / (count * items) as f64);
        }
    }
    best
}

/// A pass that times `work`, which must vary its own input if a branch predictor could learn that.
pub fn pass<'a, R>(mut work: impl FnMut() -> R + 'a) -> Pass<'a> {
    varied((), |(), _| (), move |()| work())
}

/// A pass that lets `vary` change its input before the clock starts. Every contestant gets the same
/// random numbers for that.
pub fn varied<'a, I: 'a, R>(
    mut input: I,
    vary: impl Fn(&mut I, &mut Rng) + 'a,
    mut work: impl FnMut(&mut I) -> R + 'a,
) -> Pass<'a> {
    let mut rng = Rng::with_seed(1);
    Some(Box::new(move || {
        vary(&mut input, &mut rng);
        let start = Instant::now();
        black_box(work(&mut input));
        start.elapsed()
    }))
}

/// A pass that gives `work` what `make` makes of each item, in a new order each time. They are laid
/// out in that order, so that they are read straight through, as a game reads its lists.
pub fn shuffled<'a, T, U: 'a, R>(
    items: &'a [T],
    make: impl Fn(&'a T) -> U + 'a,
    mut work: impl FnMut(&[U]) -> R + 'a,
) -> Pass<'a> {
    let deal = move |(order, made): &mut (Vec<&'a T>, Vec<U>), rng: &mut Rng| {
        rng.shuffle(order);
        made.clear();
        made.extend(order.iter().map(|item| make(item)));
    };
    varied((items.iter().collect(), Vec::new()), deal, move |(_, made)| work(made))
}

/// A pass that asks `query` about what `make` makes of each item, and has to produce each whole
/// answer.
pub fn each_made<'a, T, U: 'a, R>(
    items: &'a [T],
    make: impl Fn(&'a T) -> U + 'a,
    query: impl Fn(&U) -> R + 'a,
) -> Pass<'a> {
    shuffled(items, make, move |made| made.iter().for_each(|item| _ = black_box(&query(item))))
}

/// The same for the items themselves.
pub fn each<'a, T: Clone, R>(items: &'a [T], query: impl Fn(&T) -> R + 'a) -> Pass<'a> {
    each_made(items, T::clone, query)
}
