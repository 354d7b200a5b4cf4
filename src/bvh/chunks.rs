//! A list that never moves more than one chunk of itself to grow, so that no push stalls a frame.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Each chunk has room for `N` items, but the first grows as it is needed.
#[derive(Debug)]
pub struct Chunks<T, const N: usize> {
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

    /// Makes room for `more` items.
    #[inline]
    pub fn try_reserve(&mut self, more: usize) -> Result<(), TryReserveError> {
        let len = self.len.saturating_add(more);
        if self.chunks.get(len / N).is_some_and(|last| last.capacity() >= len % N) {
            Ok(())
        } else {
            self.try_grow(len)
        }
    }

    #[cold]
    #[inline(never)]
    fn try_grow(&mut self, len: usize) -> Result<(), TryReserveError> {
        for index in self.len / N..len.div_ceil(N) {
            if index == self.chunks.len() {
                self.chunks.try_reserve_exact(1 + index / 4)?;
                self.chunks.push(Vec::new());
            }
            let chunk = &mut self.chunks[index];
            if chunk.capacity() < len.min(N) {
                let room = (len + chunk.len() / 2).min(N);
                chunk.try_reserve_exact(room - chunk.len())?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        // If this fails, the growth below is the ordinary kind, which aborts.
        if self.try_reserve(1).is_err() && self.chunks.len() == self.len / N {
            self.chunks.push(Vec::new());
        }
        self.chunks[self.len / N].push(item);
        self.len += 1;
    }

    /// Keeps the memory.
    pub fn truncate(&mut self, len: usize) {
        for index in len / N..self.len.div_ceil(N) {
            self.chunks[index].truncate(len.saturating_sub(index * N));
        }
        self.len = self.len.min(len);
    }

    pub fn shrink_to_fit(&mut self) {
        self.chunks.truncate(self.len.div_ceil(N));
        self.chunks.shrink_to_fit();
        self.chunks.iter_mut().take(1).for_each(Vec::shrink_to_fit);
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.chunks.iter_mut().flatten()
    }
}

impl<T: Default, const N: usize> Chunks<T, N> {
    /// Adds default items until there are at least `len`.
    #[inline]
    pub fn lengthen(&mut self, len: usize) {
        if self.len < len {
            let _ = self.try_reserve(len - self.len);
            (self.len..len).for_each(|_| self.push(T::default()));
        }
    }
}

impl<T: Clone, const N: usize> Clone for Chunks<T, N> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.truncate(source.len);
        let _ = self.try_reserve(source.len - self.len);
        self.chunks.resize_with(self.chunks.len().max(source.len.div_ceil(N)), Vec::new);
        self.chunks.iter_mut().zip(&source.chunks).for_each(|(own, source)| own.clone_from(source));
        self.len = source.len;
    }
}

impl<T, const N: usize> Default for Chunks<T, N> {
    fn default() -> Self {
        Self { chunks: Vec::new(), len: 0 }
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
