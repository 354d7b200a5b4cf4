//! Which of many shapes touch.
//!
//! The simple algorithm is sweep and prune: sort the boxes by their left side, and test each
//! against those that start before it ends. These are the departures, each made for speed:
//!
//! - `cells` sorts by counting, and only roughly. `sweep` tests eight boxes at a time.
//! - `cut` first slices the scene into strips a few shapes high, so that a sweep meets only near
//!   neighbours and fits the cache. `search` slices again wherever a strip is still crowded, and
//!   where that does not help, `ranks` evens out the coordinates.
//! - `few` skips all that when one side has at most 64 shapes, and `scan` when it has a handful.
//! - `mixed` takes shapes whose kinds vary in the order of their kinds.
//! - `sort` puts the pairs in order by counting.
//!
//! Only `input` knows the shapes' types. The rest sees numbered boxes.

mod input;
mod mixed;
#[cfg(feature = "rayon")]
mod parallel;
mod search;
mod small;
mod sort;
mod strips;
mod sweep;

use crate::query::intersects;
use crate::shape::{AsShape, ShapeRef};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow;
use fearless_simd::Level;
use input::{Input, between, within};
use search::{Halt, Search};
use sort::{Found, Sorter};

/// Up to this many possible pairs, testing them all beats any preparation.
const TEST_ALL: usize = 64;

/// Every pair of shapes in a slice that [`intersects`], as indices `(i, j)` with `i < j`, ascending.
///
/// There is no cell size or world bound to choose. Invalid shapes are in no pair. To do this every
/// frame without allocating, keep a [`PairFinder`].
///
/// ```
/// use graze2d::{Circle, pairs_within};
///
/// let balls = [0.0, 9.0, 2.0].map(|x| Circle::new([x, 0.0], 1.0));
/// assert_eq!(pairs_within(&balls), [(0, 2)]);
/// ```
///
/// # Panics
/// Where [`PairFinder::try_within`] would return an error.
#[must_use]
#[doc(alias = "broad_phase")]
pub fn pairs_within<A: AsShape>(shapes: &[A]) -> Vec<(usize, usize)> {
    let mut finder = PairFinder::new();
    finder.within(shapes);
    finder.pairs
}

/// Every `(i, j)` for which `a[i]` [`intersects`] `b[j]`, ascending.
///
/// ```
/// use graze2d::{Circle, pairs_between, point};
///
/// let rocks = [Circle::new([0.0, 0.0], 5.0), Circle::new([20.0, 0.0], 5.0)];
/// let bullets = [point([21.0, 1.0]), point([10.0, 0.0])];
/// assert_eq!(pairs_between(&rocks, &bullets), [(1, 0)]);
/// ```
///
/// # Panics
/// Where [`PairFinder::try_between`] would return an error.
#[must_use]
pub fn pairs_between<A: AsShape, B: AsShape>(a: &[A], b: &[B]) -> Vec<(usize, usize)> {
    let mut finder = PairFinder::new();
    finder.between(a, b);
    finder.pairs
}

/// [`pairs_within`] and [`pairs_between`] with buffers that last, so that once they have grown to
/// fit, a frame allocates nothing. It remembers nothing else: shapes may come, go and jump.
///
/// The methods that do not begin with `try_` panic where those would return a [`CapacityError`].
///
/// ```
/// use graze2d::{Circle, PairFinder};
///
/// let mut finder = PairFinder::new();
/// for frame in 0..3 {
///     let balls = [Circle::new([0.0, 0.0], 1.0), Circle::new([4.0 - frame as f32, 0.0], 1.0)];
///     assert_eq!(finder.within(&balls).len(), usize::from(frame == 2));
/// }
/// ```
#[derive(Clone)]
pub struct PairFinder {
    level: Level,
    search: Search,
    found: Found,
    sorter: Sorter,
    pairs: Vec<(usize, usize)>,
    /// Always empty between calls: it only keeps the memory.
    views: Vec<ShapeRef<'static>>,
    #[cfg(feature = "rayon")]
    workers: Vec<parallel::Worker>,
}

impl PairFinder {
    /// The most shapes in one call, both sides together: 1,073,741,824.
    pub const MAX_SHAPES: usize = input::MAX_SHAPES;

    /// A finder that uses the best SIMD instructions available. It allocates nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self::with_level(Level::try_detect().unwrap_or(Level::baseline()))
    }

    /// A finder for each SIMD level available, with its name, the best first. They all give the
    /// same pairs; this is for measuring the speed that other players will get.
    #[must_use]
    pub fn at_each_simd_level() -> Vec<(&'static str, Self)> {
        sweep::levels(Self::new().level)
            .map(|(name, level)| (name, Self::with_level(level)))
            .collect()
    }

    fn with_level(level: Level) -> Self {
        Self {
            level,
            search: Search::default(),
            found: Found::default(),
            sorter: Sorter::default(),
            pairs: Vec::new(),
            views: Vec::new(),
            #[cfg(feature = "rayon")]
            workers: Vec::new(),
        }
    }

    /// The same pairs as [`pairs_within`].
    #[inline]
    pub fn within<A: AsShape>(&mut self, shapes: &[A]) -> &[(usize, usize)] {
        or_panic(self.try_within(shapes))
    }

    /// The same pairs as [`pairs_between`].
    #[inline]
    pub fn between<A: AsShape, B: AsShape>(&mut self, a: &[A], b: &[B]) -> &[(usize, usize)] {
        or_panic(self.try_between(a, b))
    }

    /// [`within`](Self::within), for input that may be too much.
    ///
    /// # Errors
    /// Past [`MAX_SHAPES`](Self::MAX_SHAPES), or when memory runs out. The finder can
    /// be used again.
    #[inline]
    pub fn try_within<A: AsShape>(
        &mut self,
        shapes: &[A],
    ) -> Result<&[(usize, usize)], CapacityError> {
        if shapes.len().saturating_mul(shapes.len()) > 2 * TEST_ALL {
            return self.collect(&within(shapes));
        }
        self.test_all(shapes, shapes, |i| i + 1)
    }

    /// [`between`](Self::between), for input that may be too much.
    ///
    /// # Errors
    /// As [`try_within`](Self::try_within).
    #[inline]
    pub fn try_between<A: AsShape, B: AsShape>(
        &mut self,
        a: &[A],
        b: &[B],
    ) -> Result<&[(usize, usize)], CapacityError> {
        if a.len().max(1).saturating_mul(b.len().max(1)) <= TEST_ALL {
            return self.test_all(a, b, |_| 0);
        }
        self.collect(&between(a, b))
    }

    /// [`within`](Self::within) for shapes that are not in a slice, numbered as they come. An item
    /// is a small shape by value, or a reference to anything that is [`AsShape`].
    ///
    /// ```
    /// use graze2d::{Circle, PairFinder};
    ///
    /// let (xs, sizes) = ([0.0, 3.0, 9.0], [1.0, 2.0, 1.0]);
    /// let circles = xs.iter().zip(sizes).map(|(&x, size)| Circle::new([x, 0.0], size));
    /// assert_eq!(PairFinder::new().within_iter(circles), [(0, 1)]);
    /// ```
    pub fn within_iter<'a>(
        &mut self,
        shapes: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
    ) -> &[(usize, usize)] {
        let mut views = core::mem::take(&mut self.views);
        gather(&mut views, shapes);
        self.within(&views);
        self.finish_with(views)
    }

    /// [`between`](Self::between) for shapes that are not in slices, as in
    /// [`within_iter`](Self::within_iter).
    pub fn between_iter<'a>(
        &mut self,
        a: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
        b: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
    ) -> &[(usize, usize)] {
        let mut views = core::mem::take(&mut self.views);
        let a_len = gather(&mut views, a);
        gather(&mut views, b);
        self.between(&views[..a_len], &views[a_len..]);
        self.finish_with(views)
    }

    /// Calls `visit` with each pair that [`within`](Self::within) would give, in no promised order,
    /// until it breaks. The pairs are never stored, so there may be any number of them.
    ///
    /// ```
    /// use core::ops::ControlFlow;
    /// use graze2d::{Circle, PairFinder};
    ///
    /// let stack = vec![Circle::new([0.0, 0.0], 1.0); 20_000];
    /// let any = PairFinder::new().visit_within(&stack, |i, j| ControlFlow::Break((i, j)));
    /// assert!(any.is_break());
    /// ```
    pub fn visit_within<A: AsShape, T>(
        &mut self,
        shapes: &[A],
        visit: impl FnMut(usize, usize) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.visit(&within(shapes), visit)
    }

    /// [`visit_within`](Self::visit_within) for the pairs of [`between`](Self::between).
    pub fn visit_between<A: AsShape, B: AsShape, T>(
        &mut self,
        a: &[A],
        b: &[B],
        visit: impl FnMut(usize, usize) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.visit(&between(a, b), visit)
    }

    #[inline]
    fn test_all<A: AsShape, B: AsShape>(
        &mut self,
        a: &[A],
        b: &[B],
        first_partner: impl Fn(usize) -> usize,
    ) -> Result<&[(usize, usize)], CapacityError> {
        self.pairs.clear();
        self.pairs.try_reserve(TEST_ALL)?;
        for (i, a) in a.iter().enumerate() {
            for (b, j) in b[first_partner(i)..].iter().zip(first_partner(i)..) {
                if intersects(a, b) {
                    self.pairs.push((i, j));
                }
            }
        }
        Ok(&self.pairs)
    }

    fn collect(&mut self, input: &dyn Input) -> Result<&[(usize, usize)], CapacityError> {
        self.found.clear();
        let searched = self.search.run(self.level, input, &mut |pairs| self.found.add(pairs));
        let outcome = Halt::error(searched)
            .and_then(|()| self.sorter.sort(&mut self.found, firsts(input), &mut self.pairs));
        self.conclude(outcome)
    }

    fn conclude(
        &mut self,
        outcome: Result<(), CapacityError>,
    ) -> Result<&[(usize, usize)], CapacityError> {
        if outcome.is_err() {
            *self = Self::with_level(self.level);
        }
        outcome.map(|()| &self.pairs[..])
    }

    fn visit<T>(
        &mut self,
        input: &dyn Input,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let mut flow = ControlFlow::Continue(());
        or_panic(Halt::error(self.search.run(self.level, input, &mut |pairs| {
            flow = pairs.iter().try_for_each(|&[i, j]| visit(i as usize, j as usize));
            if flow.is_break() { Err(Halt::Asked) } else { Ok(()) }
        })));
        flow
    }

    fn finish_with(&mut self, mut views: Vec<ShapeRef<'_>>) -> &[(usize, usize)] {
        views.clear();
        // Collecting a vector into one of the same layout reuses its memory, and frees its lifetime.
        self.views = views.into_iter().map(|_| crate::shape::Point::ZERO.into()).collect();
        &self.pairs
    }
}

/// How many shapes can be the first of a pair.
fn firsts(input: &dyn Input) -> usize {
    input.split().unwrap_or(input.len())
}

/// Appends the shapes, and returns the new length.
fn gather<'a>(
    views: &mut Vec<ShapeRef<'a>>,
    shapes: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
) -> usize {
    for shape in shapes.into_iter().take(PairFinder::MAX_SHAPES + 1) {
        or_panic(views.try_reserve(1).map_err(CapacityError::from));
        views.push(shape.into());
    }
    views.len()
}

#[inline]
#[track_caller]
fn or_panic<T>(result: Result<T, CapacityError>) -> T {
    result.unwrap_or_else(|error| panic!("cannot find the pairs: {error}"))
}

impl Default for PairFinder {
    fn default() -> Self {
        Self::new()
    }
}

impl core::fmt::Debug for PairFinder {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("PairFinder").finish_non_exhaustive()
    }
}

/// Why a [`PairFinder`](super::PairFinder) or a [`Space`](super::Space) could not take on more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CapacityError {
    /// There would be more than [`PairFinder::MAX_SHAPES`](super::PairFinder::MAX_SHAPES) or
    /// [`Space::MAX_SHAPES`](super::Space::MAX_SHAPES).
    #[non_exhaustive]
    TooManyShapes {
        /// The limit that was passed.
        limit: usize,
    },
    /// The allocator refused memory for the shapes or their pairs.
    OutOfMemory,
}

impl From<TryReserveError> for CapacityError {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl fmt::Display for CapacityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyShapes { limit } => write!(f, "more than {limit} shapes"),
            Self::OutOfMemory => f.write_str("out of memory for the shapes or their pairs"),
        }
    }
}

impl core::error::Error for CapacityError {}
