//! A list that grows without a long copy, so that no push stalls a frame.
//!
//! A `Vec` that is full moves all its items to a larger allocation. This list is cut into chunks of
//! `N` items, each a `Vec` of its own, and grows by adding a chunk. The price is one more load for
//! each access. The first chunk alone starts small and grows as a `Vec` does, so that a short list
//! takes little memory. No growth moves more than that one chunk.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// A list that is indexed by `u32`. `N` should be a power of two, which makes indexing cheap.
#[derive(Debug)]
pub struct Chunks<T, const N: usize> {
    /// Item `i` is `chunks[i / N][i % N]`. Chunks past the last item are empty, and keep memory.
    chunks: Vec<Vec<T>>,
    len: usize,
}

impl<T, const N: usize> Chunks<T, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.chunks.get(index as usize / N)?.get(index as usize % N)
    }

    #[cfg(feature = "serde")]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.chunks.iter_mut().flatten()
    }

    /// Appends an item. If memory runs out it aborts, as `Vec::push` does. Call
    /// [`Self::try_reserve`] first to get an error instead.
    #[inline]
    pub fn push(&mut self, item: T) {
        // If reserving fails, leave it to the `Vec`s to grow in the ordinary way, or to abort.
        if self.try_reserve(1).is_err() && self.chunks.len() == self.len / N {
            self.chunks.push(Vec::new());
        }
        self.chunks[self.len / N].push(item);
        self.len += 1;
    }

    /// Appends default items until there are at least `len`.
    #[inline]
    pub fn extend_to(&mut self, len: usize)
    where
        T: Default,
    {
        if self.len < len {
            // This only saves growing more than once. `push` deals with a lack of memory.
            let _ = self.try_reserve(len - self.len);
            for _ in self.len..len {
                self.push(T::default());
            }
        }
    }

    /// Drops the items from index `len` on, and keeps their memory.
    pub fn truncate(&mut self, len: usize) {
        for index in len / N..self.len.div_ceil(N) {
            self.chunks[index].truncate(len.saturating_sub(index * N));
        }
        self.len = self.len.min(len);
    }

    /// Frees the empty chunks, and the spare room of the first. The others keep room for `N` items.
    pub fn shrink_to_fit(&mut self) {
        self.chunks.truncate(self.len.div_ceil(N));
        self.chunks.shrink_to_fit();
        if let Some(first) = self.chunks.first_mut() {
            first.shrink_to_fit();
        }
    }

    /// Makes room for `more` items, so that pushing them will not allocate.
    #[inline]
    pub fn try_reserve(&mut self, more: usize) -> Result<(), TryReserveError> {
        let len = self.len.saturating_add(more);
        // A chunk is added only once those before it have their full room, so one look is enough.
        let has_room = self.chunks.get(len / N).is_some_and(|last| last.capacity() >= len % N);
        if has_room { Ok(()) } else { self.try_grow(len) }
    }

    /// Makes room for `len` items in all. It is the rare path of [`Self::try_reserve`].
    #[cold]
    #[inline(never)]
    fn try_grow(&mut self, len: usize) -> Result<(), TryReserveError> {
        for index in self.len / N..len.div_ceil(N) {
            if index == self.chunks.len() {
                // Most lists have a single chunk, so ask for little more than is needed.
                self.chunks.try_reserve_exact(1 + index / 4)?;
                self.chunks.push(Vec::new());
            }
            let chunk = &mut self.chunks[index];
            if chunk.capacity() < len.min(N) {
                // A lone chunk grows by half, which makes pushes take constant time on average.
                // With more than one chunk, `len` is over `N`, and each gets its full room at once.
                let capacity = (len + chunk.len() / 2).min(N);
                chunk.try_reserve_exact(capacity - chunk.len())?;
            }
        }
        Ok(())
    }
}

impl<T, const N: usize> Default for Chunks<T, N> {
    fn default() -> Self {
        Self { chunks: Vec::new(), len: 0 }
    }
}

impl<T: Clone, const N: usize> Clone for Chunks<T, N> {
    fn clone(&self) -> Self {
        // A derived clone would not give each chunk the room that `try_reserve` relies on.
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Reuses the memory of the chunks and of their items.
    fn clone_from(&mut self, source: &Self) {
        self.truncate(source.len);
        // As in `push`, if reserving fails then the `Vec`s grow in the ordinary way.
        let _ = self.try_reserve(source.len - self.len);
        self.chunks.resize_with(self.chunks.len().max(source.len.div_ceil(N)), Vec::new);
        for (chunk, source_chunk) in self.chunks.iter_mut().zip(&source.chunks) {
            chunk.clone_from(source_chunk);
        }
        self.len = source.len;
    }
}

impl<T, const N: usize> Index<u32> for Chunks<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.chunks[index as usize / N][index as usize % N]
    }
}

impl<T, const N: usize> IndexMut<u32> for Chunks<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.chunks[index as usize / N][index as usize % N]
    }
}
