//! [`TileGrid`]: a map of tiles as one shape, and how its cells are stored.
//!
//! A grid is two lists of *lines*, one for each axis, and a *tile* in each *cell* between them.
//! A tile is empty, full, or *added*: a convex shape that the user defined, such as a slope. A cell
//! that is not empty is *solid*. A cell's *number* is `row * columns + column`.
//!
//! ```text
//!   line 2 +-----+-----+-----+
//!          |  3  |  4  |  5  |   row 1        The cells are labelled with their numbers.
//!   line 1 +-----+-----+-----+                Cell i of an axis is between lines i and i + 1.
//!          |  0  |  1  |  2  |   row 0
//!   line 0 +-----+-----+-----+
//!          0     1     2     3
//! ```
//!
//! The simple form would be an origin, a cell size and an array of tiles. This one departs from it
//! in three ways:
//!
//! - The lines are stored and not computed, so that a moved grid can round each line as any other
//!   shape rounds a vertex. Neighbouring cells share a line, and so stay exactly flush.
//! - The two bytes of a tile are in separate arrays. Most grids never need the second, and the
//!   first can be read eight cells at a time.
//! - Square *blocks* of cells keep count of their solid and full cells, so that a search can skip
//!   open air and solid rock.
//!
//! | File | Job |
//! |---|---|
//! | `lines.rs` | the lines along one axis, and which cell holds a coordinate |
//! | `search.rs` | the cells or the boundary edges near a box or along its path |
//! | `raycast.rs` | a fast path for a ray, which walks from cell to cell |
//! | `transform.rs` | moving, scaling, mirroring and rotating a grid |
//! | `outlines.rs` | tracing a grid as polygons |
//! | `terrain.rs` | digging, the cells under a shape, and smoothed normals |
//! | `serde.rs` | the saved form |

mod lines;
mod outlines;
mod raycast;
mod search;
#[cfg(feature = "serde")]
mod serde;
mod terrain;
mod transform;

pub use raycast::try_raycast_grid;

use super::error;
use super::error::ShapeError;
use super::union::Children;
use crate::math::{Both, Rect};
use crate::shape::{self, Aabb, Convex, Point, SmallHull, point};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use glam::DVec2;
use lines::Lines;

/// A map of tiles as one shape: full cells, slopes and any other convex tile.
///
/// Every query answers as the [`Polygon`](super::Polygon) of the same region would, so nothing
/// catches on the seam between two tiles. [`Hit::part`](crate::Hit::part) is the cell's number,
/// `row * columns + column`. Columns count towards +x and rows towards +y. Each line of the grid is
/// rounded once and shared by the cells on both sides, so cells are flush at any size.
///
/// A cell takes one byte, or two with more than 254 added tiles, and a line takes four.
///
/// This needs the `composite` feature.
///
/// ```
/// use graze2d::{Ray, Tile, TileGrid, raycast};
///
/// let (origin, cell_size) = ([0.0, 0.0], [16.0, 16.0]);
/// let (columns, rows) = (40, 25);
/// let mut map = TileGrid::new(origin, cell_size, columns, rows)?;
/// let ramp = map.add_tile([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])?;
/// map.set(2, 0, ramp);
/// map.set(3, 0, Tile::FULL);
/// let hit = raycast(&Ray::new([0.0, 4.0], [1.0, 0.0]), &map).unwrap();
/// assert_eq!((hit.t, hit.part), (36.0, Some(2)));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[doc(alias = "TileMap", alias = "Voxels", alias = "PixelMask", alias = "IntGrid")]
pub struct TileGrid {
    /// Boxed, so that the `Shape` enum stays small.
    grid: Box<Grid>,
}

clone_by_fields!(TileGrid { grid });

/// What a cell of a [`TileGrid`] holds.
///
/// A tile from [`add_tile`](TileGrid::add_tile) means something only to the grid that returned it,
/// and to that grid's clones and saved copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(::serde::Serialize, ::serde::Deserialize), serde(transparent))]
pub struct Tile(u16);

impl Tile {
    /// The tile of a cell with nothing in it.
    pub const EMPTY: Self = Self(0);
    /// The tile that fills its whole cell.
    pub const FULL: Self = Self(1);
    /// The id of the first added tile, which comes after `EMPTY` and `FULL`.
    const FIRST_ADDED_ID: u16 = 2;
}

impl TileGrid {
    /// The most cells: 268,435,456.
    pub const MAX_CELLS: usize = error::MAX_CELLS;

    /// The most columns, and the most rows: 4,194,304.
    pub const MAX_SIDE: u32 = error::MAX_SIDE;

    /// The most tiles that can be added to one grid: 65,534.
    pub const MAX_TILES: usize = error::MAX_TILES;

    /// Returns a grid of empty cells, whose corner with the least x and y is `origin`.
    ///
    /// # Errors
    /// If the cell size is not positive and finite, there are too many cells for the limits or for
    /// the memory, or a line is not finite or rounds to the one before it.
    pub fn new(
        origin: impl Into<[f32; 2]>,
        cell_size: impl Into<[f32; 2]>,
        columns: u32,
        rows: u32,
    ) -> Result<Self, ShapeError> {
        Self::evenly_spaced(point(origin), point(cell_size), [columns, rows])
    }

    /// Returns a grid that is full where `is_solid(column, row)`. With cells of 1 by 1, that is a
    /// pixel mask.
    ///
    /// ```
    /// use graze2d::{Geometry, TileGrid, intersects};
    ///
    /// let alpha = [[0, 9, 0], [9, 9, 9], [0, 9, 0]];
    /// let is_opaque = |x: u32, y: u32| alpha[y as usize][x as usize] > 0;
    /// let (origin, pixel_size) = ([0.0, 0.0], [1.0, 1.0]);
    /// let (columns, rows) = (3, 3);
    /// let sprite = TileGrid::from_fn(origin, pixel_size, columns, rows, is_opaque)?;
    /// assert!(!intersects(&sprite, &sprite.translated([2.5, 2.5])));
    /// assert_eq!(sprite.outlines()[0].vertices().len(), 12);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn from_fn(
        origin: impl Into<[f32; 2]>,
        cell_size: impl Into<[f32; 2]>,
        columns: u32,
        rows: u32,
        mut is_solid: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self, ShapeError> {
        let mut grid = Self::new(origin, cell_size, columns, rows)?;
        for [column, row] in cells_in([0..columns, 0..rows]) {
            if is_solid(column, row) {
                grid.set(column, row, Tile::FULL);
            }
        }
        Ok(grid)
    }

    /// Adds a kind of tile, which is the convex hull of some points. They are given as fractions of
    /// a cell, which runs from (0, 0) to (1, 1). The hull may be flat, as a thin ledge is.
    ///
    /// # Errors
    /// If there are no points, one is outside that square, or there are
    /// [too many](Self::MAX_TILES) tiles.
    pub fn add_tile(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Tile, ShapeError> {
        let mut vertices = Vec::new();
        ShapeError::read_ring(&mut vertices, 0, points)?;
        let is_outside = |vertex: &Point| vertex.min_element() < 0.0 || vertex.max_element() > 1.0;
        if let Some(vertex) = vertices.iter().position(is_outside) {
            return Err(ShapeError::OutsideCell { vertex });
        }
        // This rounds to multiples of 2^-24, so that the mirror image, `1 - x`, is exact.
        for vertex in &mut vertices {
            *vertex = 1.0 - (1.0 - *vertex);
        }
        let hull_len = shape::hull_in_place(&mut vertices);
        self.grid.add_tile(vertices[..hull_len].to_vec())
    }

    /// Returns the corners of a tile's hull, counter-clockwise, as fractions of a cell. `None` for
    /// a tile that the grid lacks.
    pub fn tile_vertices(&self, tile: Tile) -> Option<&[Point]> {
        self.grid.unit_hull(tile)
    }

    /// Puts a tile in a cell, in constant time and without allocating. Returns false outside the
    /// grid, and for a tile that the grid lacks.
    ///
    /// For a grid in a [`Space`](crate::Space), call this inside
    /// [`edit_grid`](crate::Space::edit_grid).
    pub fn set(&mut self, column: u32, row: u32, tile: Tile) -> bool {
        let Some(old) = self.get(column, row) else { return false };
        if !self.grid.has_tile(tile) {
            return false;
        }
        self.grid.replace_tile([column, row], old, tile);
        true
    }

    /// Returns the tile in a cell. `None` outside the grid.
    #[inline]
    pub fn get(&self, column: u32, row: u32) -> Option<Tile> {
        let is_inside = column < self.columns() && row < self.rows();
        is_inside.then(|| self.grid.tile_at([column, row]))
    }

    /// How many cells there are along x.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.grid.columns()
    }

    /// How many cells there are along y.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.grid.rows()
    }

    /// The corner with the least x and y.
    pub fn origin(&self) -> Point {
        self.grid.corner([0, 0])
    }

    /// The size of a cell, before its lines were rounded.
    pub fn cell_size(&self) -> Point {
        self.grid.cell_size
    }

    /// Returns the column and row of the cell that holds a point, or `None` outside the grid. A
    /// point on the line between two cells is in the one with the greater column or row.
    pub fn cell_at(&self, at: impl Into<[f32; 2]>) -> Option<(u32, u32)> {
        let at = point(at);
        if !self.rect()?.contains(Rect::around(&[at])) || self.grid.cell_count() == 0 {
            return None;
        }
        let [column, row] = [0, 1].both(|axis| self.grid.lines[axis].cell_at(at[axis].into()));
        Some((column, row))
    }

    /// Returns the column and row of the cell with a number, which is what
    /// [`Hit::part`](crate::Hit::part) holds. `None` if there is no such cell.
    pub fn cell_of(&self, part: usize) -> Option<(u32, u32)> {
        if part >= self.grid.cell_count() {
            return None;
        }
        let [column, row] = self.grid.column_row(part as u32);
        Some((column, row))
    }

    /// Returns the box of a cell. `None` outside the grid.
    pub fn cell_aabb(&self, column: u32, row: u32) -> Option<Aabb> {
        self.get(column, row).map(|_| self.grid.cell_aabb([column, row]))
    }

    /// The storage, through which the rest of the crate reads cells by their numbers.
    #[inline(always)]
    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The box around all the cells, empty ones too. `None` if the grid is invalid.
    #[inline]
    pub(crate) fn rect(&self) -> Option<Rect> {
        self.grid.is_valid.then(|| self.grid.bounding_rect())
    }

    /// Returns the solid cells as the children of a union, which is how the general algorithms read
    /// a grid. `None` if the grid is invalid or has no solid cell.
    #[inline]
    pub(crate) fn as_children(&self) -> Option<&dyn Children> {
        let grid = &*self.grid;
        (grid.is_valid && grid.solid_count > 0).then(|| (grid.as_children)(grid))
    }

    /// Whether two grids can differ only in their coordinates: they have the same columns, rows and
    /// cells, and their added tiles have the same counts of vertices.
    ///
    /// It is the half of equality that `==` and the approximate comparisons have in common.
    pub(crate) fn has_same_layout(&self, other: &Self) -> bool {
        let (a, b) = (&self.grid, &other.grid);
        (a.columns(), a.rows()) == (b.columns(), b.rows())
            && a.low_bytes == b.low_bytes
            && a.high_bytes == b.high_bytes
            && a.added_tiles.iter().map(Vec::len).eq(b.added_tiles.iter().map(Vec::len))
    }

    /// Returns every coordinate, for an approximate comparison: the lines, and then the vertices of
    /// the added tiles.
    #[cfg(feature = "approx")]
    pub(crate) fn coordinates(&self) -> impl Iterator<Item = f32> {
        let lines = self.grid.lines.iter().flat_map(Lines::coordinates).copied();
        lines.chain(self.grid.added_tiles.iter().flatten().flat_map(Point::to_array))
    }

    /// The body of [`Self::new`]. It is not generic, so it is compiled once.
    fn evenly_spaced(
        origin: Point,
        cell_size: Point,
        cell_counts: [u32; 2],
    ) -> Result<Self, ShapeError> {
        check_size(cell_size, cell_counts)?;
        let lines = [0, 1]
            .both(|axis| Lines::evenly_spaced(origin[axis], cell_size[axis], cell_counts[axis]));
        for (axis, coordinates) in lines.iter().enumerate() {
            Lines::check(coordinates.clone(), axis)?;
        }
        Self::from_lines(lines.both(|coordinates| Lines::new(coordinates.collect())), cell_size)
    }

    /// Returns a grid of empty cells between some lines. The caller must have passed its size
    /// through [`check_size`], and the lines through [`Lines::check`].
    fn from_lines(lines: [Lines; 2], cell_size: Point) -> Result<Self, ShapeError> {
        let [columns, rows] = lines.each_ref().both(Lines::cell_count);
        debug_assert!(check_size(cell_size, [columns, rows]).is_ok());
        let block_count =
            columns.div_ceil(BLOCK_SIDE) as usize * rows.div_ceil(BLOCK_SIDE) as usize;
        let grid = Grid {
            lines,
            cell_size,
            low_bytes: try_zeroed(columns as usize * rows as usize)?,
            high_bytes: Vec::new(),
            added_tiles: Vec::new(),
            blocks: try_zeroed(block_count)?,
            solid_count: 0,
            is_valid: true,
            as_children: |grid| grid,
            walk_ray: raycast::walk_ray,
            try_intersects: Grid::intersects_at_a_glance,
        };
        Ok(Self { grid: Box::new(grid) })
    }
}

impl PartialEq for TileGrid {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.grid, &other.grid);
        let has_same_lines =
            |axis: usize| a.lines[axis].coordinates() == b.lines[axis].coordinates();
        self.has_same_layout(other) && (0..2).all(has_same_lines) && a.added_tiles == b.added_tiles
    }
}

impl fmt::Debug for TileGrid {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// The most cells that are printed: about a screenful, where a map may have millions.
        const MAX_PRINTED: usize = 64;

        /// Prints the first few solid cells of a grid as a list.
        struct FirstSolidCells<'a>(&'a Grid);

        impl fmt::Debug for FirstSolidCells<'_> {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Self(grid) = self;
                let mut list = f.debug_list();
                list.entries(grid.solid_cells().take(MAX_PRINTED));
                if grid.solid_count > MAX_PRINTED {
                    list.finish_non_exhaustive()
                } else {
                    list.finish()
                }
            }
        }

        f.debug_struct("TileGrid")
            .field("origin", &self.origin())
            .field("cell_size", &self.cell_size())
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .field("tiles", &self.grid.added_tiles)
            .field("solid", &FirstSolidCells(&self.grid))
            .finish()
    }
}

/// A cell's column and row. It is an array so that an axis, 0 for x and 1 for y, can index it.
type ColumnRow = [u32; 2];

/// A rectangle of cells: a range of columns and a range of rows.
type Window = [Range<u32>; 2];

/// The side of a [`Block`], in cells. The value is empirical. The square of it must fit a `u16`.
const BLOCK_SIDE: u32 = 16;

/// The counts of the cells in one square of the grid, by which a search skips those squares that
/// are all empty or all full. A block at the far side of the grid may have fewer cells.
#[derive(Clone, Copy, Default)]
struct Block {
    /// How many cells are not empty.
    solid_count: u16,
    /// How many cells hold [`Tile::FULL`].
    full_count: u16,
}

/// The storage of a [`TileGrid`].
///
/// Unlike those of `TileGrid`, its methods assume that a cell that they are given is in the grid.
pub struct Grid {
    /// The lines between the columns, and those between the rows.
    lines: [Lines; 2],
    /// The size of a cell before the lines were rounded. The geometry comes from `lines` alone.
    cell_size: Point,
    /// The low byte of each cell's tile id, by the cell's number.
    low_bytes: Vec<u8>,
    /// The high byte of each cell's tile id. It is empty until some id does not fit in one byte.
    high_bytes: Vec<u8>,
    /// The hull of each added tile, counter-clockwise, as fractions of a cell.
    added_tiles: Vec<Vec<Point>>,
    /// The blocks, row by row.
    blocks: Vec<Block>,
    /// How many cells are not empty.
    solid_count: usize,
    /// False once a move has merged two lines, or made one NaN or infinite.
    is_valid: bool,
    /// Casts the grid to a trait object. The cast links in all of the search code, so only the
    /// constructor names it, and a program that makes no grid links none of that code.
    as_children: fn(&Self) -> &dyn Children,
    /// The walk of a ray through the cells, which is a pointer for the same reason.
    walk_ray: raycast::WalkRay,
    /// The quick test for an overlap, which is a pointer for the same reason.
    try_intersects: fn(&Self, Rect, bool) -> Option<bool>,
}

clone_by_fields!(Grid {
    lines,
    cell_size,
    low_bytes,
    high_bytes,
    added_tiles,
    blocks,
    solid_count,
    is_valid,
    as_children,
    walk_ray,
    try_intersects
});

/// Where the cells are.
impl Grid {
    #[inline(always)]
    fn columns(&self) -> u32 {
        self.lines[0].cell_count()
    }

    #[inline(always)]
    fn rows(&self) -> u32 {
        self.lines[1].cell_count()
    }

    /// How many cells there are, empty ones too.
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.low_bytes.len()
    }

    /// Returns a cell's number, which is its index in the storage and its part in a hit.
    #[inline(always)]
    pub fn number(&self, [column, row]: ColumnRow) -> u32 {
        row * self.columns() + column
    }

    /// Returns the cell with a number. It undoes [`Self::number`].
    #[inline(always)]
    fn column_row(&self, number: u32) -> ColumnRow {
        debug_assert!((number as usize) < self.cell_count());
        [number % self.columns(), number / self.columns()]
    }

    /// Returns the index in `blocks` of the block that holds a cell.
    fn block_index(&self, [column, row]: ColumnRow) -> usize {
        let blocks_per_row = self.columns().div_ceil(BLOCK_SIDE);
        (row / BLOCK_SIDE * blocks_per_row + column / BLOCK_SIDE) as usize
    }

    /// Returns a cell's corner with the least x and y. The column and the row may each be one past
    /// the last, which gives the far side of the grid.
    #[inline(always)]
    pub fn corner(&self, [column, row]: ColumnRow) -> Point {
        Point::new(self.lines[0].at(column), self.lines[1].at(row))
    }

    #[inline(always)]
    fn cell_aabb(&self, [column, row]: ColumnRow) -> Aabb {
        Aabb { min: self.corner([column, row]), max: self.corner([column + 1, row + 1]) }
    }

    /// The box around all the cells, empty ones too.
    #[inline]
    fn bounding_rect(&self) -> Rect {
        Rect { min: self.corner([0, 0]), max: self.corner([self.columns(), self.rows()]) }
    }

    /// Returns the window of the cells that share a point with the box from `min` to `max`.
    #[inline]
    pub fn overlapping(&self, min: DVec2, max: DVec2) -> Window {
        [self.lines[0].overlapping(min.x, max.x), self.lines[1].overlapping(min.y, max.y)]
    }
}

/// What the cells hold.
impl Grid {
    /// Returns the tile in the cell with a number.
    #[inline(always)]
    pub fn tile(&self, number: u32) -> Tile {
        let low = self.low_bytes[number as usize];
        let high = self.high_bytes.get(number as usize).copied().unwrap_or(0);
        Tile(u16::from_le_bytes([low, high]))
    }

    #[inline(always)]
    fn tile_at(&self, cell: ColumnRow) -> Tile {
        self.tile(self.number(cell))
    }

    /// Returns every cell with its tile, row by row.
    fn all_cells(&self) -> impl Iterator<Item = (ColumnRow, Tile)> {
        cells_in([0..self.columns(), 0..self.rows()]).map(|cell| (cell, self.tile_at(cell)))
    }

    /// Returns every cell that is not empty with its tile, row by row.
    fn solid_cells(&self) -> impl Iterator<Item = (ColumnRow, Tile)> {
        self.all_cells().filter(|&(_, tile)| tile != Tile::EMPTY)
    }

    /// Whether a tile is empty, full or one that was added to this grid.
    #[inline]
    fn has_tile(&self, Tile(id): Tile) -> bool {
        usize::from(id) < self.added_tiles.len() + usize::from(Tile::FIRST_ADDED_ID)
    }

    /// Puts `new` in a cell, and brings the counts up to date. The cell must hold `old`, and the
    /// grid must have the tile `new`.
    #[inline]
    fn replace_tile(&mut self, cell: ColumnRow, old: Tile, new: Tile) {
        debug_assert!(self.tile_at(cell) == old && self.has_tile(new));
        let number = self.number(cell) as usize;
        let block_index = self.block_index(cell);

        let Tile(id) = new;
        let [low, high] = id.to_le_bytes();
        self.low_bytes[number] = low;
        if let Some(byte) = self.high_bytes.get_mut(number) {
            *byte = high;
        }

        let solid_change = i16::from(new != Tile::EMPTY) - i16::from(old != Tile::EMPTY);
        let Block { solid_count, full_count } = &mut self.blocks[block_index];
        *solid_count = solid_count.wrapping_add_signed(solid_change);
        *full_count = *full_count + u16::from(new == Tile::FULL) - u16::from(old == Tile::FULL);
        self.solid_count = self.solid_count.wrapping_add_signed(solid_change.into());
    }

    /// Stores the hull of a new kind of tile, given as fractions of a cell, and returns the tile.
    fn add_tile(&mut self, unit_hull: Vec<Point>) -> Result<Tile, ShapeError> {
        if self.added_tiles.len() == TileGrid::MAX_TILES {
            return Err(ShapeError::TooManyTiles);
        }
        let id = self.added_tiles.len() as u16 + Tile::FIRST_ADDED_ID;
        // The high bytes are allocated here, so that setting a cell never has to allocate.
        if id == 1 << u8::BITS {
            self.high_bytes = try_zeroed(self.cell_count())?;
        }
        self.added_tiles.push(unit_hull);
        Ok(Tile(id))
    }

    /// Returns a tile's hull as fractions of a cell. `None` for a tile that the grid lacks.
    fn unit_hull(&self, tile: Tile) -> Option<&[Point]> {
        match tile {
            Tile::EMPTY => Some(&[]),
            Tile::FULL => Some(&[Point::ZERO, Point::X, Point::ONE, Point::Y]),
            Tile(id) => {
                self.added_tiles.get(usize::from(id - Tile::FIRST_ADDED_ID)).map(Vec::as_slice)
            }
        }
    }

    /// Returns the vertices of a tile when it is stretched over the box of a cell. They are rounded
    /// to `f32`, which may put some of them inside the hull of the others.
    fn placed_vertices(
        &self,
        tile: Tile,
        cell: Aabb,
    ) -> impl ExactSizeIterator<Item = Point> + Clone + use<'_> {
        let (min, max) = (cell.min.as_dvec2(), cell.max.as_dvec2());
        self.unit_hull(tile).unwrap_or_default().iter().map(move |fraction| {
            // This form of interpolation is exact at 0 and 1, so a vertex on a side of the cell is
            // on the grid's line. It is also symmetric, so a mirrored grid rounds the same way.
            let fraction = fraction.as_dvec2();
            (min * (1.0 - fraction) + max * fraction).as_vec2()
        })
    }

    /// Whether `test` holds for some piece of an added tile that is stretched over a cell's box.
    ///
    /// A piece is a small convex shape. A tile of at most [`Convex::SMALL`] vertices is one piece,
    /// and a larger one is cut into a fan of pieces around its first vertex.
    fn any_piece(&self, tile: Tile, cell: Aabb, test: &mut dyn FnMut(&SmallHull) -> bool) -> bool {
        /// How many vertices a piece can have besides the apex of the fan.
        const RIM_LEN: usize = Convex::SMALL - 1;

        let vertices = self.placed_vertices(tile, cell);
        // Each rim starts at the last vertex of the rim before. The `max` gives a point or a
        // segment its one piece.
        let mut rim_starts = (1..vertices.len().max(3) - 1).step_by(RIM_LEN - 1);
        rim_starts.any(|start| {
            let apex = vertices.clone().take(1);
            let rim = vertices.clone().skip(start).take(RIM_LEN);
            test(&SmallHull::of(apex.chain(rim)))
        })
    }
}

/// Returns every cell of a window, row by row.
#[inline]
fn cells_in([columns, rows]: Window) -> impl Iterator<Item = ColumnRow> {
    rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

/// Cuts a window in two across its longer side. The half with the lower columns or rows is first.
fn halves(window: Window) -> [Window; 2] {
    let axis = usize::from(window[1].len() > window[0].len());
    let middle = window[axis].start.midpoint(window[axis].end);
    let [mut low, mut high] = [window.clone(), window];
    low[axis].end = middle;
    high[axis].start = middle;
    [low, high]
}

/// Checks that a cell size is positive and finite, and that the columns and rows are within the
/// limits.
fn check_size(cell_size: Point, [columns, rows]: [u32; 2]) -> Result<(), ShapeError> {
    if !(cell_size.is_finite() && cell_size.min_element() > 0.0) {
        return Err(ShapeError::InvalidCellSize);
    }
    let fits = columns.max(rows) <= TileGrid::MAX_SIDE
        && u64::from(columns) * u64::from(rows) <= TileGrid::MAX_CELLS as u64;
    if fits { Ok(()) } else { Err(ShapeError::TooManyCells) }
}

/// Returns a list of `len` default values. Where `vec!` would abort for lack of memory, this
/// returns an error.
fn try_zeroed<T: Clone + Default>(len: usize) -> Result<Vec<T>, ShapeError> {
    let mut list = Vec::new();
    list.try_reserve_exact(len).map_err(|_| ShapeError::OutOfMemory)?;
    list.resize(len, T::default());
    Ok(list)
}
