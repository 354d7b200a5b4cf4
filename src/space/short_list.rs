//! A list that allocates only when it has more than `N` items.

use alloc::vec::Vec;

pub struct ShortList<T, const N: usize = 8> {
    few: [T; N],
    len: usize,
    all: Vec<T>,
}

impl<T: Copy + Default, const N: usize> Default for ShortList<T, N> {
    #[inline]
    fn default() -> Self {
        Self { few: [T::default(); N], len: 0, all: Vec::new() }
    }
}

impl<T: Copy, const N: usize> ShortList<T, N> {
    #[inline]
    pub fn push(&mut self, item: T) {
        match self.few.get_mut(self.len) {
            Some(place) => *place = item,
            None => self.spill(item),
        }
        self.len += 1;
    }

    /// False if there is no memory for it.
    #[inline]
    pub fn try_push(&mut self, item: T) -> bool {
        let has_room = self.len < N || self.all.try_reserve(self.len + 1 - self.all.len()).is_ok();
        if has_room {
            self.push(item);
        }
        has_room
    }

    fn spill(&mut self, item: T) {
        if self.len == N {
            self.all.extend(self.few);
        }
        self.all.push(item);
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        self.few.get(..self.len).unwrap_or(&self.all)
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.few.get_mut(..self.len).unwrap_or(&mut self.all)
    }
}

impl<const N: usize> ShortList<u64, N> {
    #[inline]
    pub fn into_sorted(mut self) -> impl Iterator<Item = u64> {
        sort(self.as_mut_slice());
        (0..self.len).map(move |index| self.as_slice()[index])
    }
}

/// Compiled once.
#[inline(never)]
fn sort(list: &mut [u64]) {
    list.sort_unstable();
}
