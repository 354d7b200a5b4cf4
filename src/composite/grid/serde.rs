//! The saved form of a grid.
//!
//! The cells are one run-length encoded string, row by row. Each *repeat* in it is a count, which
//! is left out if it is 1, and then the name of a tile:
//!
//! | Name | Tile |
//! |---|---|
//! | `.` | empty |
//! | `#` | full |
//! | `a` to `z`, `Ba`, `Bb` and so on | the added tiles, counted from 0 in base 26 |
//!
//! Every digit of an added tile's name but the last is a capital, so no separator is needed. For
//! example, `3.a2#` is three empty cells, the first added tile, and two full cells.
//!
//! The lines are stored only if a move has rounded them away from those of a new grid.
//!
//! Loading does not trust the file. It checks the size against the listed cells before it allocates
//! the grid, and then builds that with the constructors' own checks.

use super::lines::Lines;
use super::{Grid, Tile, TileGrid, cells_in, check_size};
use crate::composite::error::ShapeError;
use crate::math::Both;
use crate::shape::Point;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::iter;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The base in which the added tiles are named: one digit for each letter.
const BASE: u16 = 26;

/// A grid as it is stored. The names and the order of the fields are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename = "TileGrid", deny_unknown_fields)]
struct SavedGrid {
    origin: Point,
    cell_size: Point,
    columns: u32,
    rows: u32,
    /// The lines along x and along y, unless they follow from the fields above.
    #[serde(default)]
    lines: Option<[Vec<f32>; 2]>,
    /// The hull of each added tile, as fractions of a cell.
    #[serde(default)]
    tiles: Vec<Vec<Point>>,
    /// The tile in each cell, run-length encoded.
    cells: String,
}

/// Some cells that follow each other and hold the same tile. They may span several rows.
struct TileRepeat {
    count: u32,
    tile: Tile,
}

impl Serialize for TileGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let grid = self.grid();
        let cells = encode_cells(grid).map_err(serde::ser::Error::custom)?;
        let lines = if has_lines_of_new_grid(self) {
            None
        } else {
            Some(grid.lines.each_ref().both(|lines| lines.coordinates().to_vec()))
        };
        let saved = SavedGrid {
            origin: self.origin(),
            cell_size: self.cell_size(),
            columns: self.columns(),
            rows: self.rows(),
            lines,
            tiles: grid.added_tiles.clone(),
            cells,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TileGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut saved = SavedGrid::deserialize(deserializer)?;
        saved.check_counts()?;
        let mut grid = saved.take_empty_grid().map_err(Error::custom)?;
        // `check_counts` has found every repeat well formed, so `flatten` drops none.
        let tiles = decode_cells(&saved.cells)
            .flatten()
            .flat_map(|TileRepeat { count, tile }| iter::repeat_n(tile, count as usize));
        for ([column, row], tile) in cells_in([0..saved.columns, 0..saved.rows]).zip(tiles) {
            if !grid.set(column, row, tile) {
                return Err(Error::custom(format_args!(
                    "cell ({column}, {row}) holds a tile that the grid lacks"
                )));
            }
        }
        Ok(grid)
    }
}

impl SavedGrid {
    /// Checks that the size is within the limits, and that the cells and the lines agree with it.
    /// It allocates nothing for the grid, so a wrong size costs no memory.
    fn check_counts<E: Error>(&self) -> Result<(), E> {
        let Self { columns, rows, .. } = *self;
        check_size(self.cell_size, [columns, rows]).map_err(E::custom)?;

        let mut listed = 0_u64;
        for repeat in decode_cells(&self.cells) {
            let Some(TileRepeat { count, .. }) = repeat else {
                return Err(E::custom("the grid's cells are not runs of tiles"));
            };
            listed += u64::from(count);
        }
        if listed != u64::from(columns) * u64::from(rows) {
            return Err(E::custom(format_args!(
                "a grid of {columns} by {rows} lists {listed} cells"
            )));
        }

        if let Some([x_lines, y_lines]) = &self.lines
            && (x_lines.len() != columns as usize + 1 || y_lines.len() != rows as usize + 1)
        {
            return Err(E::custom("the grid's lines do not match its columns and rows"));
        }
        Ok(())
    }

    /// Moves the lines and the added tiles out into a grid whose cells are all empty.
    /// [`Self::check_counts`] must have passed.
    fn take_empty_grid(&mut self) -> Result<TileGrid, ShapeError> {
        let mut grid = match self.lines.take() {
            None => {
                TileGrid::evenly_spaced(self.origin, self.cell_size, [self.columns, self.rows])?
            }
            Some(lines) => {
                for (axis, coordinates) in lines.iter().enumerate() {
                    Lines::check(coordinates.iter().copied(), axis)?;
                }
                TileGrid::from_lines(lines.both(Lines::new), self.cell_size)?
            }
        };
        for hull in self.tiles.drain(..) {
            grid.add_tile(hull)?;
        }
        Ok(grid)
    }
}

/// Whether a grid's lines are those that [`TileGrid::new`] would make from its origin and its cell
/// size, so that they need not be stored.
fn has_lines_of_new_grid(grid: &TileGrid) -> bool {
    (0..2).all(|axis| {
        let lines = &grid.grid().lines[axis];
        Lines::evenly_spaced(grid.origin()[axis], grid.cell_size()[axis], lines.cell_count())
            .eq(lines.coordinates().iter().copied())
    })
}

/// Returns the run-length encoded string of a grid's cells.
fn encode_cells(grid: &Grid) -> Result<String, fmt::Error> {
    let mut text = String::new();
    let mut tiles = grid.all_cells().map(|(_, tile)| tile).peekable();
    while let Some(tile) = tiles.next() {
        let mut count = 1_usize;
        while tiles.next_if_eq(&tile).is_some() {
            count += 1;
        }
        if count > 1 {
            write!(text, "{count}")?;
        }
        push_tile_name(&mut text, tile);
    }
    Ok(text)
}

/// Appends the name of a tile to `text`.
fn push_tile_name(text: &mut String, tile: Tile) {
    match tile {
        Tile::EMPTY => text.push('.'),
        Tile::FULL => text.push('#'),
        Tile(id) => {
            let index = id - Tile::FIRST_ADDED_ID;
            // Four digits are enough for any `u16`. Leading zeros are left out.
            for place_value in [BASE * BASE * BASE, BASE * BASE, BASE] {
                if index >= place_value {
                    text.push(char::from(b'A' + (index / place_value % BASE) as u8));
                }
            }
            text.push(char::from(b'a' + (index % BASE) as u8));
        }
    }
}

/// Returns the repeats in a run-length encoded string, with `None` for each that is malformed.
fn decode_cells(text: &str) -> impl Iterator<Item = Option<TileRepeat>> {
    let ends_repeat = |symbol: char| !(symbol.is_ascii_digit() || symbol.is_ascii_uppercase());
    text.split_inclusive(ends_repeat).map(|repeat| {
        let name = repeat.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let digits = &repeat[..repeat.len() - name.len()];
        let count = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        Some(TileRepeat { count, tile: parse_tile_name(name)? })
    })
}

/// Returns the tile with a name. `None` if the name is malformed, or its id would not fit a `u16`.
/// Whether the grid has that tile is checked later.
fn parse_tile_name(name: &str) -> Option<Tile> {
    match name.as_bytes() {
        b"." => Some(Tile::EMPTY),
        b"#" => Some(Tile::FULL),
        [capitals @ .., last @ b'a'..=b'z'] => {
            let append = |index: u16, digit: u8| index.checked_mul(BASE)?.checked_add(digit.into());
            let mut index = 0;
            for capital in capitals {
                // `decode_cells` lets only capitals and decimal digits through, and a decimal digit
                // fails here, since it comes before `A`.
                index = append(index, capital.checked_sub(b'A')?)?;
            }
            index = append(index, last - b'a')?;
            index.checked_add(Tile::FIRST_ADDED_ID).map(Tile)
        }
        _ => None,
    }
}
