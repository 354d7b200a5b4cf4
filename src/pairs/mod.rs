//! Finds which of many shapes intersect, within one slice or between two. Nothing is kept from one
//! call to the next but memory.
//!
//! The simple algorithm is sweep and prune: sort the shapes' boxes by their left side, and test
//! each against those that start before it ends. Two shapes whose boxes overlap are a *candidate*
//! pair, and get the exact test. These are the departures, each made for speed:
//!
//! - `sweep` sorts by counting, and only roughly. It then tests eight boxes at a time.
//! - `strips` first cuts the scene into strips a few shapes high, so that a sweep meets only near
//!   neighbours and fits the cache. `search` cuts again wherever a strip is still crowded, and
//!   where that does not help, it evens out the coordinates.
//! - `search` skips all that when one of two slices has at most 64 shapes. With at most
//!   [`TEST_ALL`] possible pairs, this file just tests them all.
//! - `input` groups the shapes by kind, if their kinds vary, so that branches are predicted.
//! - `sort` puts the pairs in order by counting.
//! - `parallel` shares the cutting, sweeping and sorting among threads.
//!
//! ```text
//! shapes --> boxes --> strips --> candidates --> intersecting pairs --> sorted pairs
//!       input     strips     sweep          input                  sort
//! ```
//!
//! `search` chooses among these steps and runs them. Of those files, only `input` knows the shapes'
//! types. The others see numbered boxes through a `dyn` trait, and so are compiled once, whatever
//! shapes a game uses.

mod input;
#[cfg(feature = "rayon")]
mod parallel;
mod search;
mod sort;
mod strips;
mod sweep;

use crate::query::intersects;
use crate::shape::{AsShape, Point, ShapeRef};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow;
use fearless_simd::Level;
use input::{PairInput, between, within};
use search::{Halt, PairSearch};
use sort::{PairSorter, UnsortedPairs};

/// Up to this many possible pairs, testing them all beats any preparation. Empirical.
const TEST_ALL: usize = 64;

/// Returns every pair of shapes in a slice that [`intersects`], as indices `(i, j)` with `i < j`,
/// in ascending order.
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

/// Returns every `(i, j)` for which `a[i]` [`intersects`] `b[j]`, in ascending order.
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

/// Does the work of [`pairs_within`] and [`pairs_between`] with buffers that it keeps, so that once
/// they have grown to fit, a frame allocates nothing. It remembers nothing else between calls, so
/// shapes may be added, removed or moved any distance.
///
/// The methods whose names begin with `try_` can return a [`CapacityError`]. The others panic in
/// those cases.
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
    simd_level: Level,
    search: PairSearch,
    /// The pairs as the search finds them.
    unsorted: UnsortedPairs,
    sorter: PairSorter,
    /// The result of the last call, which the caller borrows.
    pairs: Vec<(usize, usize)>,
    /// Memory for the shapes that the `_iter` methods are given. It is empty between calls.
    views: Vec<ShapeRef<'static>>,
    /// The buffers of each thread.
    #[cfg(feature = "rayon")]
    workers: Vec<parallel::Worker>,
}

impl PairFinder {
    /// The most shapes in one call, both sides together: 1,073,741,824.
    pub const MAX_SHAPES: usize = input::MAX_SHAPES;

    /// Returns a finder that uses the best SIMD instructions available. It allocates nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self::with_level(Level::try_detect().unwrap_or(Level::baseline()))
    }

    /// Returns a finder for each SIMD level available, with its name, the best first. They all give
    /// the same pairs. This is for measuring the speed that players with other processors will get.
    #[must_use]
    pub fn at_each_simd_level() -> Vec<(&'static str, Self)> {
        simd_levels(Self::new().simd_level)
            .map(|(name, level)| (name, Self::with_level(level)))
            .collect()
    }

    /// Returns the same pairs as [`pairs_within`].
    #[inline]
    pub fn within<A: AsShape>(&mut self, shapes: &[A]) -> &[(usize, usize)] {
        or_panic(self.try_within(shapes))
    }

    /// Returns the same pairs as [`pairs_between`].
    #[inline]
    pub fn between<A: AsShape, B: AsShape>(&mut self, a: &[A], b: &[B]) -> &[(usize, usize)] {
        or_panic(self.try_between(a, b))
    }

    /// Does as [`within`](Self::within), but returns an error if the input is too large.
    ///
    /// # Errors
    /// If there are more than [`MAX_SHAPES`](Self::MAX_SHAPES) shapes, or if memory runs out. The
    /// finder can still be used afterwards.
    #[inline]
    pub fn try_within<A: AsShape>(
        &mut self,
        shapes: &[A],
    ) -> Result<&[(usize, usize)], CapacityError> {
        // There are just under half of `len * len` possible pairs.
        if shapes.len().saturating_mul(shapes.len()) <= 2 * TEST_ALL {
            return self.test_all(shapes, shapes, |i| i + 1);
        }
        self.find_sorted(&within(shapes))
    }

    /// Does as [`between`](Self::between), but returns an error if the input is too large.
    ///
    /// # Errors
    /// As [`try_within`](Self::try_within).
    #[inline]
    pub fn try_between<A: AsShape, B: AsShape>(
        &mut self,
        a: &[A],
        b: &[B],
    ) -> Result<&[(usize, usize)], CapacityError> {
        // An empty slice counts as one, so that the limit on the other's length is still checked.
        if a.len().max(1).saturating_mul(b.len().max(1)) <= TEST_ALL {
            return self.test_all(a, b, |_| 0);
        }
        self.find_sorted(&between(a, b))
    }

    /// Does as [`within`](Self::within) for shapes that are not in a slice, and numbers them as
    /// they come. An item is a small shape by value, or a reference to anything that is
    /// [`AsShape`].
    ///
    /// ```
    /// use graze2d::{Circle, PairFinder};
    ///
    /// let xs = [0.0, 3.0, 9.0];
    /// let radii = [1.0, 2.0, 1.0];
    /// let circles = xs.iter().zip(radii).map(|(&x, radius)| Circle::new([x, 0.0], radius));
    /// assert_eq!(PairFinder::new().within_iter(circles), [(0, 1)]);
    /// ```
    pub fn within_iter<'a>(
        &mut self,
        shapes: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
    ) -> &[(usize, usize)] {
        let mut views = core::mem::take(&mut self.views);
        append_views(&mut views, shapes);
        self.within(&views);
        self.recycle(views);
        &self.pairs
    }

    /// Does as [`between`](Self::between) for shapes that are not in slices. The items are as in
    /// [`within_iter`](Self::within_iter).
    pub fn between_iter<'a>(
        &mut self,
        a: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
        b: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
    ) -> &[(usize, usize)] {
        let mut views = core::mem::take(&mut self.views);
        append_views(&mut views, a);
        let a_len = views.len();
        append_views(&mut views, b);
        self.between(&views[..a_len], &views[a_len..]);
        self.recycle(views);
        &self.pairs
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
        self.visit_unsorted(&within(shapes), visit)
    }

    /// Does as [`visit_within`](Self::visit_within) for the pairs of [`between`](Self::between).
    pub fn visit_between<A: AsShape, B: AsShape, T>(
        &mut self,
        a: &[A],
        b: &[B],
        visit: impl FnMut(usize, usize) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.visit_unsorted(&between(a, b), visit)
    }

    fn with_level(simd_level: Level) -> Self {
        Self {
            simd_level,
            search: PairSearch::default(),
            unsorted: UnsortedPairs::default(),
            sorter: PairSorter::default(),
            pairs: Vec::new(),
            views: Vec::new(),
            #[cfg(feature = "rayon")]
            workers: Vec::new(),
        }
    }

    /// Tests each `a[i]` against each shape of `b` from index `first_partner(i)` on, which finds
    /// the pairs already sorted. There must be at most [`TEST_ALL`] tests, so that no push
    /// allocates.
    #[inline]
    fn test_all<A: AsShape, B: AsShape>(
        &mut self,
        a: &[A],
        b: &[B],
        first_partner: impl Fn(usize) -> usize,
    ) -> Result<&[(usize, usize)], CapacityError> {
        self.pairs.clear();
        self.pairs.try_reserve(TEST_ALL)?;
        for (i, shape) in a.iter().enumerate() {
            let first = first_partner(i);
            for (partner, j) in b[first..].iter().zip(first..) {
                if intersects(shape, partner) {
                    self.pairs.push((i, j));
                }
            }
        }
        debug_assert!(self.pairs.len() <= TEST_ALL);
        Ok(&self.pairs)
    }

    /// Finds all the pairs, sorts them into `self.pairs`, and returns those.
    fn find_sorted(&mut self, input: &dyn PairInput) -> Result<&[(usize, usize)], CapacityError> {
        self.unsorted.clear();
        let searched =
            self.search.run(self.simd_level, input, &mut |pairs| self.unsorted.add(pairs));
        let outcome = Halt::only_errors(searched).and_then(|()| {
            self.sorter.sort(&mut self.unsorted, first_slice_len(input), &mut self.pairs)
        });
        self.pairs_or_reset(outcome)
    }

    /// Returns the sorted pairs if `outcome` is a success. Otherwise it frees all the buffers,
    /// which may be holding most of the memory that there is, and returns the error.
    fn pairs_or_reset(
        &mut self,
        outcome: Result<(), CapacityError>,
    ) -> Result<&[(usize, usize)], CapacityError> {
        if let Err(error) = outcome {
            *self = Self::with_level(self.simd_level);
            return Err(error);
        }
        Ok(&self.pairs)
    }

    /// Calls `visit` with each pair as the search finds it, until `visit` breaks.
    fn visit_unsorted<T>(
        &mut self,
        input: &dyn PairInput,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let mut flow = ControlFlow::Continue(());
        let searched = self.search.run(self.simd_level, input, &mut |pairs| {
            flow = pairs.iter().try_for_each(|&[i, j]| visit(i as usize, j as usize));
            if flow.is_break() { Err(Halt::Requested) } else { Ok(()) }
        });
        or_panic(Halt::only_errors(searched));
        flow
    }

    /// Keeps the memory of `views` for the next call, without the shapes that it borrows.
    fn recycle(&mut self, mut views: Vec<ShapeRef<'_>>) {
        views.clear();
        // This changes the vector's lifetime without `unsafe`. Collecting a vector into one of the
        // same layout reuses its memory, and the closure is never called.
        self.views = views.into_iter().map(|_| Point::ZERO.into()).collect();
    }
}

impl Default for PairFinder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for PairFinder {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PairFinder").finish_non_exhaustive()
    }
}

/// The reason why a [`PairFinder`] or a [`Space`](crate::Space) could not take more shapes or
/// pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CapacityError {
    /// There would be more than [`PairFinder::MAX_SHAPES`] or
    /// [`Space::MAX_SHAPES`](crate::Space::MAX_SHAPES).
    #[non_exhaustive]
    TooManyShapes {
        /// The limit that was exceeded.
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

/// Returns the length of the first slice, or of the only one. Each pair's `i` is below that.
fn first_slice_len(input: &dyn PairInput) -> usize {
    input.second_start().unwrap_or(input.len())
}

/// Appends a view of each shape. It stops at one more than the limit, so that even an endless
/// iterator ends in the error for too many shapes.
fn append_views<'a>(
    views: &mut Vec<ShapeRef<'a>>,
    shapes: impl IntoIterator<Item = impl Into<ShapeRef<'a>>>,
) {
    for shape in shapes.into_iter().take(PairFinder::MAX_SHAPES + 1) {
        or_panic(views.try_reserve(1).map_err(CapacityError::from));
        views.push(shape.into());
    }
}

/// Turns an error into the panic of the methods whose names do not begin with `try_`.
#[inline]
#[track_caller]
fn or_panic<T>(result: Result<T, CapacityError>) -> T {
    result.unwrap_or_else(|error| panic!("cannot find the pairs: {error}"))
}

/// Returns the first `len` elements of a buffer, which it grows if need be. They keep whatever an
/// earlier use left in them. The buffer never shrinks, so a later call need not fill it again.
fn scratch<T: Default>(buffer: &mut Vec<T>, len: usize) -> Result<&mut [T], CapacityError> {
    if buffer.len() < len {
        buffer.try_reserve(len - buffer.len())?;
        buffer.resize_with(len, T::default);
    }
    Ok(&mut buffer[..len])
}

/// Returns `best` and each SIMD level below it that can be used, with their names, the best first.
fn simd_levels(best: Level) -> impl Iterator<Item = (&'static str, Level)> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let vector_levels = [
        ("AVX-512", best.as_avx512().map(Level::Avx512)),
        ("AVX2", best.as_avx2().map(Level::Avx2)),
        ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("SSE2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let vector_levels = [("128-bit", (!best.is_fallback()).then_some(best))];
    let scalar = ("scalar", best.is_fallback().then_some(best));
    vector_levels.into_iter().chain([scalar]).filter_map(|(name, level)| Some((name, level?)))
}
