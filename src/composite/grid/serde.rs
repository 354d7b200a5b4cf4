//! The saved form of a grid.
//!
//! The cells are one string of runs, row by row. A run is a count, which is left out if it is 1, and a tile:
//! `.` is empty, `#` is full, and the added tiles count from `a` in base 26, with capitals for all digits but
//! the last. The lines are stored only if a move has rounded them away from those of a new grid.

use super::lines::Lines;
use super::{Tile, TileGrid, cells, check_size};
use crate::composite::error::ShapeError;
use crate::math::Both;
use crate::shape::Point;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileGrid", deny_unknown_fields)]
struct Form {
    origin: Point,
    cell_size: Point,
    columns: u32,
    rows: u32,
    #[serde(default)]
    lines: Option<[Vec<f32>; 2]>,
    #[serde(default)]
    tiles: Vec<Vec<Point>>,
    cells: String,
}

fn write_tile(text: &mut String, Tile(tile): Tile) {
    let Some(added) = tile.checked_sub(2) else { return text.push(['.', '#'][usize::from(tile)]) };
    for unit in [26 * 26 * 26, 26 * 26, 26].into_iter().filter(|&unit| added >= unit) {
        text.push(char::from(b'A' + (added / unit % 26) as u8));
    }
    text.push(char::from(b'a' + (added % 26) as u8));
}

/// Each count with its tile, or `None` where the text is no run.
fn runs(text: &str) -> impl Iterator<Item = Option<(u32, Tile)>> {
    text.split_inclusive(|letter: char| !(letter.is_ascii_digit() || letter.is_ascii_uppercase()))
        .map(|run| {
            let name = run.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let count = if name == run { 1 } else { run[..run.len() - name.len()].parse().ok()? };
            let tile = match name.as_bytes() {
                b"." => 0,
                b"#" => 1,
                [higher @ .., last @ b'a'..=b'z'] => {
                    let mut digits = higher
                        .iter()
                        .map(|digit| digit.checked_sub(b'A'))
                        .chain([Some(last - b'a')]);
                    digits
                        .try_fold(0_u16, |sum, digit| {
                            sum.checked_mul(26)?.checked_add(digit?.into())
                        })?
                        .checked_add(2)?
                }
                _ => return None,
            };
            Some((count, Tile(tile)))
        })
}

impl Serialize for TileGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (grid, origin, cell_size, mut cells) =
            (&self.0, self.origin(), self.cell_size(), String::new());
        let mut tiles = grid.all().map(|(_, tile)| tile).peekable();
        while let Some(tile) = tiles.next() {
            let count = 1 + core::iter::from_fn(|| tiles.next_if_eq(&tile)).count();
            if count > 1 {
                write!(cells, "{count}").map_err(serde::ser::Error::custom)?;
            }
            write_tile(&mut cells, tile);
        }
        let is_even = |axis: usize| {
            Lines::even(origin[axis], cell_size[axis], grid.lines[axis].cells()).eq(grid.lines
                [axis]
                .all()
                .iter()
                .copied())
        };
        let lines = (!(0..2).all(is_even))
            .then(|| grid.lines.each_ref().both(|lines| lines.all().to_vec()));
        Form {
            origin,
            cell_size,
            columns: self.columns(),
            rows: self.rows(),
            lines,
            tiles: grid.tiles.clone(),
            cells,
        }
        .serialize(serializer)
    }
}

impl Form {
    fn empty_grid(&mut self) -> Result<TileGrid, ShapeError> {
        let mut grid = match self.lines.take() {
            None => TileGrid::even(self.origin, self.cell_size, [self.columns, self.rows])?,
            Some(lines) => {
                (0..2).try_for_each(|axis| Lines::check(lines[axis].iter().copied(), axis))?;
                TileGrid::between(lines.both(Lines::new), self.cell_size)?
            }
        };
        self.tiles.drain(..).try_for_each(|tile| grid.add_tile(tile).map(drop))?;
        Ok(grid)
    }
}

impl<'de> Deserialize<'de> for TileGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut form = Form::deserialize(deserializer)?;
        let counts = [form.columns, form.rows];
        check_size(form.cell_size, counts).map_err(Error::custom)?;
        // The size is checked against the cells before any memory is taken for it.
        let listed: Option<u64> = runs(&form.cells).map(|run| Some(u64::from(run?.0))).sum();
        let listed =
            listed.ok_or_else(|| Error::custom("the grid's cells are not runs of tiles"))?;
        if listed != u64::from(form.columns) * u64::from(form.rows) {
            return Err(Error::custom(format_args!(
                "a grid of {} by {} lists {listed} cells",
                form.columns, form.rows
            )));
        }
        if form
            .lines
            .as_ref()
            .is_some_and(|lines| (0..2).any(|axis| lines[axis].len() != counts[axis] as usize + 1))
        {
            return Err(Error::custom("the grid's lines do not match its columns and rows"));
        }
        let mut grid = form.empty_grid().map_err(Error::custom)?;
        let tiles = runs(&form.cells)
            .flatten()
            .flat_map(|(count, tile)| core::iter::repeat_n(tile, count as usize));
        for ([column, row], tile) in cells(counts.both(|count| 0..count)).zip(tiles) {
            if !grid.set(column, row, tile) {
                return Err(Error::custom(format_args!(
                    "cell ({column}, {row}) holds a tile that the grid lacks"
                )));
            }
        }
        Ok(grid)
    }
}
