//! Timing and printing.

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

/// One pass over the inputs. `None` stands for a peer that has no such query.
pub type Pass<'a> = Option<Box<dyn FnMut() + 'a>>;

/// Each contestant's nanoseconds per item. They take turns, so that a noisy spell hits them all,
/// and each keeps its best turn. A turn repeats the pass until it has lasted `turn`.
pub fn race(items: usize, turn: Duration, passes: &mut [Pass<'_>]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; passes.len()];
    for _ in 0..7 {
        for (pass, best) in
            passes.iter_mut().zip(&mut best).filter_map(|(pass, best)| Some((pass.as_mut()?, best)))
        {
            let (start, mut count) = (Instant::now(), 0);
            while count == 0 || start.elapsed() < turn {
                pass();
                count += 1;
            }
            *best = best.min(start.elapsed().as_nanos() as f64 / (count * items) as f64);
        }
    }
    best
}

pub fn pass<'a, R>(mut work: impl FnMut() -> R + 'a) -> Pass<'a> {
    Some(Box::new(move || _ = black_box(work())))
}

/// A pass that asks `query` about each item, and has to produce each whole answer.
pub fn each<'a, T, R>(items: &'a [T], query: impl Fn(&T) -> R + 'a) -> Pass<'a> {
    pass(move || items.iter().for_each(|item| _ = black_box(&query(item))))
}
