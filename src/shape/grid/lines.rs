//! The lines of a grid along one axis.

use super::super::ShapeError;
use crate::float::{max, min, pow2};
use alloc::vec::Vec;
use core::ops::Range;

/// Cell `i` lies between lines `i` and `i + 1`. They are about evenly spaced.
#[derive(Debug)]
pub struct Lines {
    at: Vec<f32>,
    /// Cells in a unit of length.
    pub density: f64,
    /// The mean size of a cell, and at least the error of adding that up from one line to find another.
    pub spacing: f64,
    pub unevenness: f64,
}

clone_by_fields!(Lines { at, density, spacing, unevenness });

impl Lines {
    /// Each line is rounded once.
    pub fn even(origin: f32, size: f32, cells: u32) -> impl Iterator<Item = f32> + Clone {
        (0..=cells).map(move |line| (f64::from(origin) + f64::from(size) * f64::from(line)) as f32)
    }

    /// There is at least one line.
    pub fn new(at: Vec<f32>) -> Self {
        let length = f64::from(at[at.len() - 1]) - f64::from(at[0]);
        let (cells, first) = ((at.len() - 1) as f64, f64::from(at[0]));
        let spacing = length / cells;
        let off = (0_u32..).zip(&at).fold(0.0, |off, (line, &at)| {
            max((f64::from(at) - first - spacing * f64::from(line)).abs(), off)
        });
        let unevenness = 2.0 * off + length * (cells + 8.0) * pow2(-50);
        Self { density: cells / length, spacing, unevenness, at }
    }

    pub fn check(lines: impl Iterator<Item = f32>, axis: usize) -> Result<(), ShapeError> {
        let mut last = f32::NEG_INFINITY;
        for (line, at) in lines.enumerate() {
            if !at.is_finite() {
                return Err(ShapeError::NonFiniteLine { axis, line });
            } else if at <= last {
                return Err(ShapeError::MergedLines { axis, line });
            }
            last = at;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn all(&self) -> &[f32] {
        &self.at
    }

    #[inline(always)]
    pub fn cells(&self) -> u32 {
        self.at.len() as u32 - 1
    }

    #[inline(always)]
    pub fn at(&self, line: u32) -> f32 {
        self.at[line as usize]
    }

    /// The last cell that starts at or before a place, or else the first.
    #[inline(always)]
    pub fn cell_at(&self, place: f64) -> u32 {
        let last = self.cells().saturating_sub(1);
        // Adding 2^52 leaves the nearest whole number in the low bits, which is quicker than a cast.
        let share =
            min(max((place - f64::from(self.at[0])) * self.density - 0.4999, 0.0), last.into());
        let guess = (share + pow2(52)).to_bits() as u32;
        match self.at.get(guess as usize..guess as usize + 2) {
            Some(&[low, high])
                if ((f64::from(low) <= place) | (guess == 0))
                    & ((place < f64::from(high)) | (guess == last)) =>
            {
                guess
            }
            _ => self.cell_by_bisection(place),
        }
    }

    #[inline(never)]
    fn cell_by_bisection(&self, place: f64) -> u32 {
        let starts = &self.at[..self.at.len() - 1];
        starts.partition_point(|&line| f64::from(line) <= place).saturating_sub(1) as u32
    }

    /// The cells that share a point with an interval.
    #[inline(always)]
    pub fn overlapping(&self, low: f64, high: f64) -> Range<u32> {
        if !(low <= f64::from(self.at(self.cells())) && high >= f64::from(self.at[0])) {
            return 0..0;
        }
        let start = self.cell_at(low);
        start - u32::from((start > 0) & (f64::from(self.at(start)) == low))
            ..(self.cell_at(high) + 1).min(self.cells())
    }
}
