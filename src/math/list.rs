//! Helpers for arrays, slices and sets of bits.
//!
//! The standard library has more general versions of most of these, but they cost code size and
//! compile time. Each use of its sort compiles to about 10 KB, and each use of `array::map` gives
//! the compiler some 400 lines to optimise away.

use core::num::NonZeroU64;

/// A cheap `map` for arrays of two, such as the ends of an edge or the two axes.
pub trait Both<T> {
    /// Applies `map` to the first element, and then to the second.
    fn both<U>(self, map: impl FnMut(T) -> U) -> [U; 2];
}

impl<T> Both<T> for [T; 2] {
    #[inline(always)]
    fn both<U>(self, mut map: impl FnMut(T) -> U) -> [U; 2] {
        let [first, second] = self;
        [map(first), map(second)]
    }
}

/// Returns the positions of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let lowest = NonZeroU64::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Sorts a short list. It is stable, and takes quadratic time.
#[inline]
pub fn insertion_sort<T>(list: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    for mut at in 1..list.len() {
        while at > 0 && is_less(&list[at], &list[at - 1]) {
            list.swap(at, at - 1);
            at -= 1;
        }
    }
}

/// Sorts a list in O(n log n) time. It is not stable.
///
/// It is for a list that is seldom long, where the standard sort's speed would not repay its code.
pub fn heap_sort<T>(list: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    // Arrange the list as a max-heap, and then move the greatest to the end again and again.
    for parent in (0..list.len() / 2).rev() {
        sift_down(list, parent, &is_less);
    }
    for end in (1..list.len()).rev() {
        list.swap(0, end);
        sift_down(&mut list[..end], 0, &is_less);
    }
}

/// Moves the element at `parent` down a binary max-heap until neither child is greater. The
/// subtrees below `parent` must be heaps already.
#[inline(never)]
fn sift_down<T>(heap: &mut [T], mut parent: usize, is_less: &impl Fn(&T, &T) -> bool) {
    while 2 * parent + 1 < heap.len() {
        let left = 2 * parent + 1;
        let is_right_greater = left + 1 < heap.len() && is_less(&heap[left], &heap[left + 1]);
        let child = left + usize::from(is_right_greater);
        if !is_less(&heap[parent], &heap[child]) {
            break;
        }
        heap.swap(parent, child);
        parent = child;
    }
}

/// Sorts a list of indices with [`heap_sort`]. It is not generic, so all callers share one copy.
#[inline(never)]
pub fn sort_indices(list: &mut [usize]) {
    heap_sort(list, |a, b| a < b);
}
