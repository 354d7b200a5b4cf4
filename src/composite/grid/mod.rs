mod lines;
mod outlines;
mod raycast;
mod search;
#[cfg(feature = "serde")]
mod serde;
mod terrain;

pub use raycast::raycast_grid;

use super::error;
use super::error::ShapeError;
use super::parts::Children;
use crate::math::{Both, Rect};
use crate::shape;
use crate::shape::{Aabb, Convex, Point, SmallHull, point};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use lines::Lines;

/// A map of tiles as one shape: full cells, slopes and any other convex tile.
///
/// Every query answers as the [`Polygon`](super::Polygon) of the same region would, so there are no seams.
/// [`Hit::part`](crate::Hit::part) is the cell's number, `row * columns + column`. Columns count towards +x
/// and rows towards +y. Each line of the grid is rounded once and shared, so cells are flush at any size.
///
/// A cell takes one byte, or two with more than 254 added tiles, and a line takes four.
///
/// ```
/// use graze2d::{Ray, Tile, TileGrid, raycast};
///
/// let mut map = TileGrid::new([0.0, 0.0], [16.0, 16.0], 40, 25)?;
/// let ramp = map.add_tile([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])?;
/// map.set(2, 0, ramp);
/// map.set(3, 0, Tile::FULL);
/// let hit = raycast(&Ray::new([0.0, 4.0], [1.0, 0.0]), &map).unwrap();
/// assert_eq!((hit.t, hit.part), (36.0, Some(2)));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[doc(alias = "TileMap", alias = "Voxels", alias = "PixelMask", alias = "IntGrid")]
pub struct TileGrid(Box<Grid>);

clone_by_fields!(TileGrid { 0 });

/// What a cell of a [`TileGrid`] holds. One from [`add_tile`](TileGrid::add_tile) means something only to
/// that grid, and to its clones and saved copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(::serde::Serialize, ::serde::Deserialize), serde(transparent))]
pub struct Tile(u16);

impl Tile {
    /// Nothing.
    pub const EMPTY: Self = Self(0);
    /// The whole cell.
    pub const FULL: Self = Self(1);
}

/// Cells are counted in square blocks of this side, so that a search can skip those with nothing to find.
const BLOCK: u32 = 16;

#[derive(Clone, Copy, Default)]
struct Block {
    solid: u16,
    full: u16,
}

pub struct Grid {
    pub lines: [Lines; 2],
    cell_size: Point,
    /// The low byte of each cell's tile.
    low: Vec<u8>,
    /// Empty until there are more tiles than a byte can number.
    high: Vec<u8>,
    /// The hull of each added tile, in shares of a cell.
    tiles: Vec<Vec<Point>>,
    blocks: Vec<Block>,
    solid: usize,
    is_valid: bool,
    /// Set by the constructor, so that a program which makes no grid links none of its code.
    view: fn(&Self) -> &dyn Children,
}

clone_by_fields!(Grid { lines, cell_size, low, high, tiles, blocks, solid, is_valid, view });

impl TileGrid {
    /// The most cells: 268,435,456.
    pub const MAX_CELLS: usize = error::MAX_CELLS;

    /// The most columns, and the most rows: 4,194,304.
    pub const MAX_SIDE: u32 = error::MAX_SIDE;

    /// The most tiles that can be added to one grid: 65,534.
    pub const MAX_TILES: usize = error::MAX_TILES;

    /// A grid of empty cells, whose corner with the least x and y is `origin`.
    ///
    /// # Errors
    /// If the cell size is not positive and finite, there are too many cells for the limits or for the
    /// memory, or a line is not finite or rounds to the one before it.
    pub fn new(
        origin: impl Into<[f32; 2]>,
        cell_size: impl Into<[f32; 2]>,
        columns: u32,
        rows: u32,
    ) -> Result<Self, ShapeError> {
        Self::even(point(origin), point(cell_size), [columns, rows])
    }

    fn even(origin: Point, cell_size: Point, counts: [u32; 2]) -> Result<Self, ShapeError> {
        check_size(cell_size, counts)?;
        let lines = [0, 1].both(|axis| Lines::even(origin[axis], cell_size[axis], counts[axis]));
        (0..2).try_for_each(|axis| Lines::check(lines[axis].clone(), axis))?;
        Self::between(lines.both(|lines| Lines::new(lines.collect())), cell_size)
    }

    fn between(lines: [Lines; 2], cell_size: Point) -> Result<Self, ShapeError> {
        let [columns, rows] = lines.each_ref().both(Lines::cells);
        let low = zeros(columns as usize * rows as usize)?;
        let blocks = zeros(columns.div_ceil(BLOCK) as usize * rows.div_ceil(BLOCK) as usize)?;
        let (high, tiles) = Default::default();
        Ok(Self(Box::new(Grid {
            lines,
            cell_size,
            low,
            high,
            tiles,
            blocks,
            solid: 0,
            is_valid: true,
            view: |grid| grid,
        })))
    }

    /// A grid that is full where `is_solid(column, row)`. With cells of 1 by 1 that is a pixel mask.
    ///
    /// ```
    /// use graze2d::{Geometry, TileGrid, intersects};
    ///
    /// let alpha = [[0, 9, 0], [9, 9, 9], [0, 9, 0]];
    /// let sprite = TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 3, 3, |x, y| alpha[y as usize][x as usize] > 0)?;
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
        for [column, row] in
            cells([0..columns, 0..rows]).filter(|&[column, row]| is_solid(column, row))
        {
            grid.set(column, row, Tile::FULL);
        }
        Ok(grid)
    }

    /// Adds a kind of tile: the hull of some points, with the cell running from (0, 0) to (1, 1). It may be
    /// flat, as a thin ledge is.
    ///
    /// # Errors
    /// If there are no points, one is outside that square, or there are [too many](Self::MAX_TILES) tiles.
    pub fn add_tile(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Tile, ShapeError> {
        let mut given = Vec::new();
        ShapeError::read_ring(&mut given, 0, points)?;
        if let Some(vertex) =
            given.iter().position(|point| point.min_element() < 0.0 || point.max_element() > 1.0)
        {
            return Err(ShapeError::OutsideCell { vertex });
        }
        // To multiples of 2^-24, so that a mirror image is exact.
        given.iter_mut().for_each(|share| *share = 1.0 - (1.0 - *share));
        let len = shape::hull_in_place(&mut given);
        self.0.add(given[..len].to_vec())
    }

    /// The corners of a tile's hull, counter-clockwise, in shares of a cell. `None` for one that the grid lacks.
    pub fn tile_vertices(&self, tile: Tile) -> Option<&[Point]> {
        self.0.shares(tile)
    }

    /// Puts a tile in a cell, in constant time and without allocating. False outside the grid, and for a tile
    /// that the grid lacks. In a [`Space`](crate::Space), call it in [`edit_grid`](crate::Space::edit_grid).
    pub fn set(&mut self, column: u32, row: u32, tile: Tile) -> bool {
        let Some(before) =
            self.get(column, row).filter(|_| usize::from(tile.0) < self.0.tiles.len() + 2)
        else {
            return false;
        };
        let (grid, [low, high]) = (&mut *self.0, tile.0.to_le_bytes());
        let (number, block) = (grid.number([column, row]) as usize, grid.block([column, row]));
        grid.low[number] = low;
        if let Some(byte) = grid.high.get_mut(number) {
            *byte = high;
        }
        let change = i16::from(tile != Tile::EMPTY) - i16::from(before != Tile::EMPTY);
        let Block { solid, full } = &mut grid.blocks[block];
        *solid = solid.wrapping_add_signed(change);
        *full = *full + u16::from(tile == Tile::FULL) - u16::from(before == Tile::FULL);
        grid.solid = grid.solid.wrapping_add_signed(change.into());
        true
    }

    /// The tile in a cell. `None` outside the grid.
    #[inline]
    pub fn get(&self, column: u32, row: u32) -> Option<Tile> {
        (column < self.columns() && row < self.rows())
            .then(|| self.0.tile(self.0.number([column, row])))
    }

    /// How many cells there are along x.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.0.lines[0].cells()
    }

    /// How many cells there are along y.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.0.lines[1].cells()
    }

    /// The corner with the least x and y.
    pub fn origin(&self) -> Point {
        self.0.corner([0, 0])
    }

    /// The size of a cell, before its lines were rounded.
    pub fn cell_size(&self) -> Point {
        self.0.cell_size
    }

    /// The column and row of the cell that holds a point. On a line between two, it is the later one.
    pub fn cell_at(&self, at: impl Into<[f32; 2]>) -> Option<(u32, u32)> {
        let (at, rect) = (point(at), self.rect()?);
        let [column, row] = [0, 1].both(|axis| self.0.lines[axis].cell_at(at[axis].into()));
        (rect.contains(Rect::around(&[at])) && !self.0.low.is_empty()).then_some((column, row))
    }

    /// The column and row of the cell with a number, which is what [`Hit::part`](crate::Hit::part) holds.
    pub fn cell_of(&self, part: usize) -> Option<(u32, u32)> {
        let number = (part < self.0.low.len()).then_some(part as u32)?;
        Some((number % self.columns(), number / self.columns()))
    }

    /// The box of a cell. `None` outside the grid.
    pub fn cell_aabb(&self, column: u32, row: u32) -> Option<Aabb> {
        self.get(column, row).map(|_| self.0.cell([column, row]))
    }

    #[inline(always)]
    pub(crate) fn grid(&self) -> &Grid {
        &self.0
    }

    /// `None` if it is invalid.
    #[inline]
    pub(crate) fn rect(&self) -> Option<Rect> {
        self.0.is_valid.then(|| self.0.around())
    }

    /// `None` if it is invalid or has no solid cell.
    #[inline]
    pub(crate) fn source(&self) -> Option<&dyn Children> {
        (self.0.is_valid && self.0.solid > 0).then(|| (self.0.view)(&self.0))
    }
}

fn check_size(cell_size: Point, [columns, rows]: [u32; 2]) -> Result<(), ShapeError> {
    if !(cell_size.is_finite() && cell_size.min_element() > 0.0) {
        return Err(ShapeError::InvalidCellSize);
    }
    let fits = columns.max(rows) <= TileGrid::MAX_SIDE
        && u64::from(columns) * u64::from(rows) <= TileGrid::MAX_CELLS as u64;
    if fits { Ok(()) } else { Err(ShapeError::TooManyCells) }
}

fn zeros<T: Clone + Default>(len: usize) -> Result<Vec<T>, ShapeError> {
    let mut list = Vec::new();
    list.try_reserve_exact(len).map_err(|_| ShapeError::OutOfMemory)?;
    list.resize(len, T::default());
    Ok(list)
}

/// Every column and row in two ranges, row by row.
#[inline]
pub fn cells([columns, rows]: [Range<u32>; 2]) -> impl Iterator<Item = [u32; 2]> {
    rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

/// Some columns and rows, cut in two across their longer side.
pub fn halves(ranges: [Range<u32>; 2]) -> [[Range<u32>; 2]; 2] {
    let axis = usize::from(ranges[1].len() > ranges[0].len());
    let (middle, mut halves) =
        (ranges[axis].start.midpoint(ranges[axis].end), [ranges.clone(), ranges]);
    (halves[0][axis].end, halves[1][axis].start) = (middle, middle);
    halves
}

impl Grid {
    fn add(&mut self, hull: Vec<Point>) -> Result<Tile, ShapeError> {
        if self.tiles.len() == TileGrid::MAX_TILES {
            return Err(ShapeError::TooManyTiles);
        }
        let tile = Tile(self.tiles.len() as u16 + 2);
        if tile.0 == 1 << 8 {
            self.high = zeros(self.low.len())?;
        }
        self.tiles.push(hull);
        Ok(tile)
    }

    #[inline(always)]
    pub fn number(&self, [column, row]: [u32; 2]) -> u32 {
        row * self.lines[0].cells() + column
    }

    fn block(&self, [column, row]: [u32; 2]) -> usize {
        (row / BLOCK * self.lines[0].cells().div_ceil(BLOCK) + column / BLOCK) as usize
    }

    #[inline(always)]
    pub fn tile(&self, number: u32) -> Tile {
        Tile(u16::from_le_bytes([
            self.low[number as usize],
            self.high.get(number as usize).copied().unwrap_or(0),
        ]))
    }

    fn all(&self) -> impl Iterator<Item = ([u32; 2], Tile)> {
        cells([0, 1].both(|axis| 0..self.lines[axis].cells()))
            .map(|cell| (cell, self.tile(self.number(cell))))
    }

    #[inline(always)]
    pub fn corner(&self, [column, row]: [u32; 2]) -> Point {
        Point::new(self.lines[0].at(column), self.lines[1].at(row))
    }

    #[inline(always)]
    pub fn cell(&self, [column, row]: [u32; 2]) -> Aabb {
        Aabb { min: self.corner([column, row]), max: self.corner([column + 1, row + 1]) }
    }

    #[inline]
    fn around(&self) -> Rect {
        Rect {
            min: self.corner([0, 0]),
            max: self.corner(self.lines.each_ref().both(Lines::cells)),
        }
    }

    fn shares(&self, tile: Tile) -> Option<&[Point]> {
        match tile {
            Tile::EMPTY => Some(&[]),
            Tile::FULL => Some(&[Point::ZERO, Point::X, Point::ONE, Point::Y]),
            Tile(number) => self.tiles.get(usize::from(number) - 2).map(Vec::as_slice),
        }
    }

    /// The vertices of a solid tile in a cell. Rounding may put some inside their hull.
    fn vertices(
        &self,
        tile: Tile,
        cell: Aabb,
    ) -> impl ExactSizeIterator<Item = Point> + Clone + use<'_> {
        let shares = self.shares(tile).unwrap_or_default();
        let (min, max) = (cell.min.as_dvec2(), cell.max.as_dvec2());
        // Exact on the lines, and the same in a mirror.
        shares
            .iter()
            .map(move |share| (min * (1.0 - share.as_dvec2()) + max * share.as_dvec2()).as_vec2())
    }

    /// Whether `test` holds for a piece of an added tile. One with many vertices is a fan of small ones.
    fn any_piece(&self, tile: Tile, cell: Aabb, test: &mut dyn FnMut(&SmallHull) -> bool) -> bool {
        let vertices = self.vertices(tile, cell);
        (1..vertices.len().max(3) - 1).step_by(Convex::SMALL - 2).any(|start| {
            let rim = vertices.clone().skip(start).take(Convex::SMALL - 1);
            test(&SmallHull::of(vertices.clone().take(1).chain(rim)))
        })
    }
}

impl PartialEq for TileGrid {
    fn eq(&self, other: &Self) -> bool {
        self.has_cells_of(other) && self.numbers().eq(other.numbers())
    }
}

impl TileGrid {
    pub(crate) fn has_cells_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        (self.columns(), self.rows()) == (other.columns(), other.rows())
            && (&a.low, &a.high) == (&b.low, &b.high)
            && a.tiles.iter().map(Vec::len).eq(b.tiles.iter().map(Vec::len))
    }

    /// The lines, then the tiles' coordinates.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f32> {
        let lines = self.0.lines.iter().flat_map(Lines::all).copied();
        lines.chain(self.0.tiles.iter().flatten().flat_map(Point::to_array))
    }
}

impl fmt::Debug for TileGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// The first few, since a map may have millions.
        struct Solid<'a>(&'a Grid);

        impl fmt::Debug for Solid<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut list = f.debug_list();
                list.entries(self.0.all().filter(|cell| cell.1 != Tile::EMPTY).take(64));
                if self.0.solid > 64 { list.finish_non_exhaustive() } else { list.finish() }
            }
        }
        f.debug_struct("TileGrid")
            .field("origin", &self.origin())
            .field("cell_size", &self.cell_size())
            .field("columns", &self.columns())
            .field("rows", &self.rows())
            .field("tiles", &self.0.tiles)
            .field("solid", &Solid(&self.0))
            .finish()
    }
}
