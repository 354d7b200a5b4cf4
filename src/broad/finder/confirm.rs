//! Turns the boxes that a sweep found to overlap into pairs of shapes that touch.

use super::input::Item;
use super::search::{BATCH, Halt, Job};
use super::sweep::LANES;
use crate::float::lane_sum;
use glam::{Vec4, Vec4Swizzles};

/// From this many circles up, fetching two of them costs more than working from their boxes.
const OUT_OF_CACHE: usize = 1 << 15;

/// With u = 2^-24 and S the sum of the magnitudes of two boxes' coordinates: the boxes were rounded
/// by u·S in all, which enters both the distance and the reach, and computing those adds 3u·S to
/// each and 4u·S in the squares. That is 12u·S.
const DISC_ERROR: f32 = 8.0 * f32::EPSILON;

/// Between these, no square that matters underflows or overflows.
const LEAST_DISC_ERROR: f32 = 1e-15;
const MAX_DISC_REACH: f32 = 1e18;

/// Passes on the pairs of boxes at the places `own` and `other`.
#[inline(never)]
pub fn confirm(
    job: &mut Job<'_>,
    table: [&[f32]; 4],
    tags: &[u32],
    own: &[u32],
    other: &[u32],
) -> Result<(), Halt> {
    let (mut pairs, places) = ([[0; 2]; BATCH + LANES], own.iter().zip(other));
    let numbers = |own: u32, other: u32| {
        let (a, b) = (tags[own as usize] & Item::NUMBER, tags[other as usize] & Item::NUMBER);
        [a.min(b), a.max(b)]
    };
    if !job.all_discs || job.input.len() < OUT_OF_CACHE {
        pairs.iter_mut().zip(places).for_each(|(pair, (&own, &other))| *pair = numbers(own, other));
        return job.confirm(&mut pairs[..own.len()]);
    }
    let [starts, ends, lows, highs] = table.map(|column| &column[..tags.len()]);
    let bounds = |at: usize| Vec4::new(starts[at], lows[at], ends[at], highs[at]);
    let (split, mut kept, mut doubtful) = (job.input.split().unwrap_or(0) as u32, 0, pairs.len());
    for (&own, &other) in places {
        let [i, j] = numbers(own, other);
        if let Some(touch) = discs_touch(bounds(own as usize), bounds(other as usize)) {
            pairs[kept] = [i, j - split];
            kept += usize::from(touch);
        } else {
            doubtful -= 1;
            pairs[doubtful] = [i, j];
        }
    }
    (job.sink)(&pairs[..kept])?;
    job.confirm(&mut pairs[doubtful..])
}

/// Whether the discs inscribed in two boxes touch, if the rounding of the boxes leaves no doubt.
#[inline(always)]
fn discs_touch(a: Vec4, b: Vec4) -> Option<bool> {
    // Twice the vector between the centres, and twice the two radii.
    let (between, reach) = ((a - b) + (a - b).zwxy(), (a.z - a.x) + (b.z - b.x));
    let error = lane_sum(a.abs() + b.abs()) * DISC_ERROR + LEAST_DISC_ERROR;
    let (squared, near, far) =
        (between.x * between.x + between.y * between.y, reach - error, reach + error);
    let (touch, apart) = (squared < near * near.abs(), squared > far * far);
    ((touch != apart) & (far < MAX_DISC_REACH)).then_some(touch)
}
