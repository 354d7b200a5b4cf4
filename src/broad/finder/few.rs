//! A few shapes against many, in one pass over the many.
//!
//! Each of the few gets a bit. For each bin along an axis, one mask says which have started by
//! then and another which have not ended before, so four look-ups give all that a box overlaps.

use super::bins::Bins;
use super::input::{CHUNK, Input, Item};
use super::search::{BATCH, Halt, Job};
use core::ops::Range;
use glam::Vec4;

const MAX_FEW: usize = u64::BITS as usize;
const BINS: usize = 128;

/// The numbers of the few and of the many, if one of two slices is small enough.
pub fn sides(input: &dyn Input) -> Option<(Range<usize>, Range<usize>)> {
    let (a, b) = input.split().map(|split| (0..split, split..input.len()))?;
    let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    (few.len() <= MAX_FEW).then_some((few, many))
}

pub fn search(job: &mut Job<'_>, few: Range<usize>, many: Range<usize>) -> Result<(), Halt> {
    let (input, first) = (job.input, few.start as u32);
    let mut buffer = [Item::default(); CHUNK];
    let few = input.chunk(few, &mut buffer);
    if few.is_empty() {
        return Ok(());
    }
    let masks = Masks::of(few, first);

    let (mut candidates, mut len) = ([[0; 2]; BATCH + MAX_FEW], 0);
    let mut near = [(0, 0); CHUNK];
    for start in many.clone().step_by(CHUNK) {
        let mut near_len = 0;
        for item in input.chunk(start..many.end.min(start + CHUNK), &mut buffer) {
            let overlapped = masks.overlapped_by(item);
            near[near_len % CHUNK] = (item.tag, overlapped);
            near_len += usize::from(overlapped != 0);
        }
        for &(number, mut overlapped) in &near[..near_len] {
            while overlapped != 0 {
                let other = first + overlapped.trailing_zeros();
                candidates[len] = [number.min(other), number.max(other)];
                (len, overlapped) = (len + 1, overlapped & (overlapped - 1));
            }
            if len >= BATCH {
                job.confirm(&mut candidates[..core::mem::take(&mut len)])?;
            }
        }
    }
    job.confirm(&mut candidates[..len])
}

struct Masks {
    bins: [Bins; 2],
    /// In the order of [`Item::bounds`]: which of the few that side of a box does not rule out.
    tables: [[u64; BINS]; 4],
}

impl Masks {
    fn of(few: &[Item], first: u32) -> Self {
        let all = few.iter().map(|item| Vec4::from_array(item.bounds));
        let (least, most) =
            (all.clone().fold(Vec4::INFINITY, Vec4::min), all.fold(Vec4::NEG_INFINITY, Vec4::max));
        let (bins, mut tables) =
            ([0, 1].map(|axis| Bins::new(least[axis], most[axis + 2], BINS)), [[0; BINS]; 4]);
        for axis in 0..2 {
            for item in few {
                tables[axis][bins[axis].of(item.bounds[axis + 2])] |= 1 << (item.tag - first);
                tables[axis + 2][bins[axis].of(item.bounds[axis])] |= 1 << (item.tag - first);
            }
            for bin in 1..BINS {
                tables[axis][BINS - 1 - bin] |= tables[axis][BINS - bin];
                tables[axis + 2][bin] |= tables[axis + 2][bin - 1];
            }
        }
        Self { bins, tables }
    }

    #[inline(always)]
    fn overlapped_by(&self, item: &Item) -> u64 {
        let bins = Bins::of_box(self.bins, item.bounds);
        (0..4).fold(u64::MAX, |mask, side| mask & self.tables[side][bins[side] % BINS])
    }
}
