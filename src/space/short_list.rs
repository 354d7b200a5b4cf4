//! A list that allocates only when it has more than `N` items, so that a typical query on a space
//! allocates nothing.
//!
//! The first `N` items go into an array. The next push copies them all to a `Vec`, which is the
//! list from then on. The array is filled with default values at the start, so no `unsafe` is
//! needed.

use alloc::vec::Vec;

/// A list that can only grow, and that holds up to `N` items without allocating.
///
/// The default of 8 is empirical. It suits the few shapes that a mover meets at once.
pub struct ShortList<T, const N: usize = 8> {
    /// The items, while there are at most `N`. It is out of date after that.
    inline: [T; N],
    len: usize,
    /// All the items, once there are more than `N`. It is empty until then.
    spilled: Vec<T>,
}

impl<T: Copy + Default, const N: usize> Default for ShortList<T, N> {
    #[inline]
    fn default() -> Self {
        Self { inline: [T::default(); N], len: 0, spilled: Vec::new() }
    }
}

impl<T: Copy, const N: usize> ShortList<T, N> {
    /// Appends an item. Like `Vec::push`, it aborts if memory runs out.
    #[inline]
    pub fn push(&mut self, item: T) {
        match self.inline.get_mut(self.len) {
            Some(place) => *place = item,
            None => self.push_spilled(item),
        }
        self.len += 1;
    }

    /// Appends an item and returns true, or returns false if there is no memory for it.
    #[inline]
    pub fn try_push(&mut self, item: T) -> bool {
        // The push that first spills needs room for the inline items as well.
        let has_room =
            self.len < N || self.spilled.try_reserve(self.len + 1 - self.spilled.len()).is_ok();
        if has_room {
            self.push(item);
        }
        has_room
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        self.inline.get(..self.len).unwrap_or(&self.spilled)
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.inline.get_mut(..self.len).unwrap_or(&mut self.spilled)
    }

    /// Appends an item to the `Vec`, after copying the inline items there if this is the first. The
    /// array must be full, and the caller must then add one to `len`.
    #[cold]
    #[inline(never)]
    fn push_spilled(&mut self, item: T) {
        debug_assert!(self.len >= N);
        if self.len == N {
            self.spilled.extend(self.inline);
        }
        self.spilled.push(item);
    }
}

impl<const N: usize> ShortList<u64, N> {
    /// Returns the items in ascending order.
    #[inline]
    pub fn into_sorted(mut self) -> impl Iterator<Item = u64> {
        sort(self.as_mut_slice());
        (0..self.len).map(move |index| self.as_slice()[index])
    }
}

/// Sorts some numbers. The standard sort is a lot of code, so this is neither generic nor inlined,
/// and all the queries share one copy of it.
#[inline(never)]
fn sort(list: &mut [u64]) {
    list.sort_unstable();
}
