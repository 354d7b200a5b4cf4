//! Slices boxes into strips along one axis. A box goes into every strip that it reaches.

use super::at_least;
use super::bins::Bins;
use super::input::{Boxes, CHUNK, Item, for_each_chunk};
use crate::broad::CapacityError;
use alloc::vec::Vec;
use core::ops::Range;

const MAX_BINS: usize = 1024;
const SAMPLES: usize = 32;

/// A strip ends only once it has this many boxes of its own for each one that it would pass on.
/// So there are never more copies than one box in this many, whatever the sizes.
const OWN_PER_COPY: usize = 8;

/// A smaller strip would cost more to set up than it saves.
const LEAST_STRIP: usize = 96;

/// An axis, and bins along it.
#[derive(Clone, Copy, Default)]
pub struct Ruler {
    axis: usize,
    bins: Bins,
    count: usize,
    /// Whether the scene is only a few boxes long on this axis.
    pub is_short: bool,
}

impl Ruler {
    /// One for each axis, the more promising first. They span most of a sample, so that outliers
    /// fall into the end bins and do not squeeze the rest into one.
    pub fn fitted_to(boxes: &dyn Boxes) -> [Self; 2] {
        let (mut buffer, mut sample, mut len) = ([Item::default(); CHUNK], [[0.0; 4]; SAMPLES], 0);
        // Golden-ratio steps fall into rhythm with no pattern in the input.
        for step in 0..8 * SAMPLES as u32 {
            let index =
                ((u64::from(step.wrapping_mul(0x9e37_79b9)) * boxes.len() as u64) >> 32) as usize;
            if let [item] = boxes.chunk(index..index + 1, &mut buffer) {
                sample[len] = item.bounds;
                len += 1;
                if len == SAMPLES {
                    break;
                }
            }
        }
        let [(x, x_room), (y, y_room)] = [0, 1].map(|axis| {
            let mut starts = sample.map(|bounds| bounds[axis].max(f32::MIN));
            starts[..len].sort_unstable_by(f32::total_cmp);
            let (low, high) =
                (f64::from(starts[len / 16]), f64::from(starts[(len - len / 16).max(1) - 1]));
            let sizes: f64 = sample
                .iter()
                .map(|bounds| f64::from(bounds[axis + 2]) - f64::from(bounds[axis]))
                .sum();
            let (margin, count) = ((high - low) / 3.0, (boxes.len() / 8).clamp(4, MAX_BINS));
            let bins = Bins::new((low - margin) as f32, (high + margin) as f32, count);
            let is_short = (high - low) * len as f64 <= OWN_PER_COPY as f64 * sizes;
            (Self { axis, bins, count, is_short }, (high - low) / (sizes + (high - low) / 1e6))
        });
        if x_room > y_room || y_room.is_nan() { [x, y] } else { [y, x] }
    }

    /// The first and last bin of an item.
    #[inline(always)]
    fn span(self, item: &Item) -> [usize; 2] {
        let axis = self.axis % 2;
        [self.bins.of(item.bounds[axis]) % MAX_BINS, self.bins.of(item.bounds[axis + 2]) % MAX_BINS]
    }
}

/// How many boxes start in each bin, and how many end in it.
#[derive(Clone, Default)]
pub struct Census(Vec<[u32; 2]>);

impl Census {
    pub fn take(
        &mut self,
        ruler: Ruler,
        boxes: &dyn Boxes,
        range: Range<usize>,
    ) -> Result<(), CapacityError> {
        let counts = at_least(&mut self.0, MAX_BINS)?;
        counts[..ruler.count].fill([0; 2]);
        for_each_chunk(boxes, range, |items| {
            for item in items {
                let [first, last] = ruler.span(item);
                counts[first][0] += 1;
                counts[last][1] += 1;
            }
        });
        Ok(())
    }

    /// How many start and end in a bin.
    pub fn at(&self, bin: usize) -> [usize; 2] {
        self.0[bin].map(|count| count as usize)
    }
}

/// Which bins make up which strip.
#[derive(Clone, Default)]
pub struct Plan {
    ruler: Ruler,
    strip_of_bin: Vec<u16>,
    pub strips: usize,
}

impl Plan {
    /// Plans strips from a census, and returns whether the largest is well short of the whole.
    pub fn draw(
        &mut self,
        ruler: Ruler,
        census: &dyn Fn(usize) -> [usize; 2],
    ) -> Result<bool, CapacityError> {
        (self.ruler, self.strips) = (ruler, 1);
        let (mut total, mut largest, mut own, mut inherited, mut crossing) = (0, 0, 0, 0, 0);
        for (bin, strip) in
            at_least(&mut self.strip_of_bin, MAX_BINS)?[..ruler.count].iter_mut().enumerate()
        {
            let [starting, ending] = census(bin);
            if starting > 0 && own >= LEAST_STRIP && own / OWN_PER_COPY >= crossing {
                (self.strips, own, inherited) = (self.strips + 1, 0, crossing);
            }
            *strip = self.strips as u16 - 1;
            (total, own, crossing) =
                (total + starting, own + starting, crossing + starting - ending);
            largest = largest.max(own + inherited);
        }
        Ok(largest < total - total / 8)
    }
}

/// Boxes grouped by strip.
#[derive(Clone, Default)]
pub struct Strips {
    items: Vec<Item>,
    /// Where each strip ends in `items`.
    ends: Vec<u32>,
}

impl Strips {
    /// Sorts a range of boxes, whose own census is given, into the planned strips.
    pub fn fill(
        &mut self,
        plan: &Plan,
        census: &Census,
        boxes: &dyn Boxes,
        range: Range<usize>,
    ) -> Result<(), CapacityError> {
        let (ruler, strip_of_bin) = (plan.ruler, &plan.strip_of_bin[..MAX_BINS]);
        let cursors = at_least(&mut self.ends, MAX_BINS)?;
        let (mut total, mut crossing) = (0, 0);
        cursors[0] = 0;
        for bin in 0..ruler.count {
            if bin > 0 && strip_of_bin[bin] != strip_of_bin[bin - 1] {
                cursors[usize::from(strip_of_bin[bin])] = total as u32;
                total += crossing;
            }
            let [starting, ending] = census.at(bin);
            (total, crossing) = (total + starting, crossing + starting - ending);
        }

        // Room for the most copies there can be, so that another frame of as many shapes fits too.
        let items = at_least(&mut self.items, total.max(range.len() + range.len() / OWN_PER_COPY))?;
        for_each_chunk(boxes, range, |chunk| {
            for item in chunk {
                let [first, last] = ruler.span(item);
                let (first, last) =
                    (usize::from(strip_of_bin[first]), usize::from(strip_of_bin[last]));
                let mut put = |strip: usize, tag: u32| {
                    let cursor = &mut cursors[strip % MAX_BINS];
                    items[*cursor as usize] = Item { bounds: item.bounds, tag };
                    *cursor += 1;
                };
                put(first, item.tag);
                for strip in first..last {
                    put(strip + 1, item.tag | Item::COPY[ruler.axis % 2]);
                }
            }
        });
        Ok(())
    }

    pub fn get(&self, strip: usize) -> &[Item] {
        &self.items[strip.checked_sub(1).map_or(0, |before| self.ends[before]) as usize
            ..self.ends[strip] as usize]
    }
}
