//! The lines of a grid along one axis, and which cell holds a coordinate.
//!
//! ```text
//!   line  0        1        2       3         4
//!         |--------|--------|-------|---------|---> x
//!   cell      0        1        2        3
//! ```
//!
//! Each line is rounded to `f32` when the grid is made, and again whenever it is moved, so the
//! lines are only about evenly spaced. Dividing a coordinate by the cell size could therefore give
//! the wrong cell. A binary search of the lines is always right, but slow. [`Lines::cell_at`] does
//! both: it guesses from the mean spacing, checks the guess against the stored lines, and searches
//! only if the guess was wrong.

use crate::composite::error::ShapeError;
use crate::math::{Both, max, min, pow2};
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

/// Adding this rounds a small number of either sign to the nearest whole one, and leaves that in
/// the low bits of the sum. It is quicker than a cast.
const ROUND_TO_LOW_BITS: f64 = 1.5 * pow2(52);

/// The lines of a grid along one axis. Cell `i` lies between lines `i` and `i + 1`.
///
/// With no cells there is one line, and all that is derived from the spacing is NaN.
#[derive(Debug)]
pub(super) struct Lines {
    /// Where each line is. In a valid grid these are finite and strictly increasing.
    coordinates: Vec<f32>,
    /// The mean size of a cell.
    pub spacing: f64,
    /// The mean count of cells in a unit of length, which saves dividing by `spacing`.
    pub density: f64,
    /// An error bound on finding one line from any other by adding up `spacing` for each cell
    /// between them. The ray walk steps in that way.
    pub unevenness: f64,
    /// The middle of the first cell, if the lines were evenly spaced.
    first_middle: f64,
    /// How far a coordinate may be from a cell's evenly spaced middle, as a share of `spacing`, and
    /// still surely be in that cell. It is a half, less a margin for unevenness and rounding.
    clear_share: f64,
}

clone_by_fields!(Lines { coordinates, spacing, density, unevenness, first_middle, clear_share });

impl Lines {
    /// Returns the coordinates of the lines of a new grid. Each is computed from the origin in
    /// `f64` and then rounded, so that errors do not add up along the axis.
    pub fn evenly_spaced(
        origin: f32,
        cell_size: f32,
        cell_count: u32,
    ) -> impl Iterator<Item = f32> + Clone {
        (0..=cell_count)
            .map(move |line| (f64::from(origin) + f64::from(cell_size) * f64::from(line)) as f32)
    }

    /// Checks that some coordinates are finite and strictly increasing, as those of a valid grid
    /// are. `axis` is used only to fill in the error.
    pub fn check(coordinates: impl Iterator<Item = f32>, axis: usize) -> Result<(), ShapeError> {
        let mut previous = f32::NEG_INFINITY;
        for (line, coordinate) in coordinates.enumerate() {
            if !coordinate.is_finite() {
                return Err(ShapeError::NonFiniteLine { axis, line });
            }
            if coordinate <= previous {
                return Err(ShapeError::MergedLines { axis, line });
            }
            previous = coordinate;
        }
        Ok(())
    }

    /// Stores some lines, and measures their spacing. There must be at least one. They need not
    /// pass [`Self::check`], since an invalid grid keeps its lines too.
    #[inline(never)]
    pub fn new(coordinates: Vec<f32>) -> Self {
        debug_assert!(!coordinates.is_empty());
        let first = f64::from(coordinates[0]);
        let length = f64::from(coordinates[coordinates.len() - 1]) - first;
        let cell_count = (coordinates.len() - 1) as f64;
        let spacing = length / cell_count;

        // How far any line is from where even spacing would put it.
        let mut worst_deviation = 0.0;
        for (line, &coordinate) in (0_u32..).zip(&coordinates) {
            let deviation = f64::from(coordinate) - first - spacing * f64::from(line);
            worst_deviation = max(deviation.abs(), worst_deviation);
        }
        // This allows for an `f64` rounding at each cell and at 8 more operations. Each is at most
        // 2^-53 of the length, so 2^-50 leaves room to spare.
        let rounding = length * (cell_count + 8.0) * pow2(-50);
        // Two lines may deviate in opposite directions.
        let unevenness = 2.0 * worst_deviation + rounding;
        let density = cell_count / length;
        let first_middle = first + spacing / 2.0;
        // `first_middle` is rounded too, and for a small grid far from the origin that matters.
        let clear_share = 0.5 - (unevenness + first_middle.abs() * f64::EPSILON) * density;
        Self { coordinates, spacing, density, unevenness, first_middle, clear_share }
    }

    #[inline(always)]
    pub fn coordinates(&self) -> &[f32] {
        &self.coordinates
    }

    #[inline(always)]
    pub fn cell_count(&self) -> u32 {
        self.coordinates.len() as u32 - 1
    }

    /// Returns the coordinate of a line, whose index is at most [`Self::cell_count`].
    #[inline(always)]
    pub fn at(&self, line: u32) -> f32 {
        self.coordinates[line as usize]
    }

    /// Returns the cells that share a point with the closed interval from `low` to `high`. There
    /// are none if either end is NaN.
    #[inline(always)]
    pub fn overlapping(&self, low: f64, high: f64) -> Range<u32> {
        match self.cells_clear_of_lines(DVec2::new(low, high)) {
            Some([first, last]) => first..last + 1,
            None => self.overlapping_by_lines(low, high),
        }
    }

    /// Returns the cells that hold two coordinates, if the mean spacing alone shows which they are.
    /// It does unless one is outside the grid, or within the unevenness of a line. The two are in a
    /// vector so that each instruction serves both.
    #[inline(always)]
    fn cells_clear_of_lines(&self, coordinates: DVec2) -> Option<[u32; 2]> {
        let from_first_middle = (coordinates - self.first_middle) * self.density;
        let sums = from_first_middle + ROUND_TO_LOW_BITS;
        let from_own_middle = (from_first_middle - (sums - ROUND_TO_LOW_BITS)).abs();
        // A cell before the first wraps round to a huge number.
        let [low, high] =
            sums.to_array().both(|sum| sum.to_bits().wrapping_sub(ROUND_TO_LOW_BITS.to_bits()));
        let are_clear = from_own_middle.cmplt(DVec2::splat(self.clear_share)).all();
        (are_clear & (low.max(high) < self.cell_count().into()))
            .then_some([low as u32, high as u32])
    }

    /// Does the work of [`Self::overlapping`] for any interval, by comparing it with stored lines.
    #[inline(never)]
    fn overlapping_by_lines(&self, low: f64, high: f64) -> Range<u32> {
        let meets_grid =
            low <= f64::from(self.at(self.cell_count())) && high >= f64::from(self.at(0));
        if !meets_grid {
            return 0..0;
        }
        let first = self.cell_at(low);
        // An interval that starts on a line touches the cell before it too. `&` saves a branch.
        let touches_previous = (first > 0) & (f64::from(self.at(first)) == low);
        let end = (self.cell_at(high) + 1).min(self.cell_count());
        first - u32::from(touches_previous)..end
    }

    /// Returns the cell that holds a coordinate, exactly. On a line between two cells that is the
    /// later one, and outside the grid it is the nearest one. With no cells it is 0.
    #[inline(always)]
    pub fn cell_at(&self, coordinate: f64) -> u32 {
        /// Subtracting a half turns rounding to nearest into rounding down. This is a little less,
        /// so that a coordinate right on a line is guessed to be in the later cell.
        const ALMOST_HALF: f64 = 0.4999;

        let last = self.cell_count().saturating_sub(1);
        let in_cells = (coordinate - f64::from(self.at(0))) * self.density;
        let clamped = min(max(in_cells - ALMOST_HALF, 0.0), last.into());
        let guess = (clamped + ROUND_TO_LOW_BITS).to_bits() as u32;

        if let Some(&[low, high]) = self.coordinates.get(guess as usize..guess as usize + 2) {
            // `|` and `&` leave one branch, which nearly always goes the same way.
            let is_past_low = (f64::from(low) <= coordinate) | (guess == 0);
            let is_before_high = (coordinate < f64::from(high)) | (guess == last);
            if is_past_low & is_before_high {
                return guess;
            }
        }
        self.cell_by_binary_search(coordinate)
    }

    /// Returns what [`Self::cell_at`] does, without a guess. It is rarely needed, so it is kept out
    /// of that function's callers.
    #[inline(never)]
    fn cell_by_binary_search(&self, coordinate: f64) -> u32 {
        let cell_starts = &self.coordinates[..self.coordinates.len() - 1];
        let started = cell_starts.partition_point(|&start| f64::from(start) <= coordinate);
        started.saturating_sub(1) as u32
    }
}

#[cfg(test)]
#[test]
fn an_interval_overlaps_the_cells_that_a_scan_finds() {
    let rng = &mut fastrand::Rng::with_seed(1);
    // The last grid is so far out that its cells are one or two float steps wide.
    for (origin, cell_size) in [(0.0, 1.0), (-3.3, 0.7), (1e5, 0.3), (1e7, 1.4)] {
        let lines = Lines::new(Lines::evenly_spaced(origin, cell_size, 20).collect());
        let mut coordinate = || {
            let offset = (rng.f64() - 0.5) * [0.0, 1e-14, 1e-6, 0.1, 4.0][rng.usize(..5)];
            f64::from(lines.at(rng.u32(..=20))) + offset
        };
        for _ in 0..5000 {
            let [a, b] = [coordinate(), coordinate()];
            let (low, high) = (min(a, b), max(a, b));
            let is_overlapped = |&cell: &u32| {
                f64::from(lines.at(cell)) <= high && low <= f64::from(lines.at(cell + 1))
            };
            assert!(lines.overlapping(low, high).eq((0..20).filter(is_overlapped)), "{low} {high}");
        }
    }
}
