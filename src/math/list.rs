//! Helpers for arrays, slices and sets of bits. They compile to far less code than the general ones in `core`.

/// `map` for an array of two. Each use of that of `core` is some 400 lines for the compiler.
pub trait Both<T> {
    fn both<U>(self, map: impl FnMut(T) -> U) -> [U; 2];
}

impl<T> Both<T> for [T; 2] {
    #[inline(always)]
    fn both<U>(self, mut map: impl FnMut(T) -> U) -> [U; 2] {
        let [first, second] = self;
        [map(first), map(second)]
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let lowest = core::num::NonZeroU64::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest)
    })
}

/// For a short list. Each use of the standard sort compiles to about 10 KB.
#[inline]
pub fn insertion_sort<T>(list: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    for mut at in 1..list.len() {
        while at > 0 && is_less(&list[at], &list[at - 1]) {
            list.swap(at, at - 1);
            at -= 1;
        }
    }
}

/// For a list that is rarely long, where the standard sort would not repay its code.
pub fn heap_sort<T>(list: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    let sift_down = |heap: &mut [T], mut parent: usize| {
        while 2 * parent + 1 < heap.len() {
            let left = 2 * parent + 1;
            let child =
                left + usize::from(left + 1 < heap.len() && is_less(&heap[left], &heap[left + 1]));
            if !is_less(&heap[parent], &heap[child]) {
                break;
            }
            heap.swap(parent, child);
            parent = child;
        }
    };
    (0..list.len() / 2).rev().for_each(|parent| sift_down(list, parent));
    for end in (1..list.len()).rev() {
        list.swap(0, end);
        sift_down(&mut list[..end], 0);
    }
}
