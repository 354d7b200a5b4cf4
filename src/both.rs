//! `map` for an array of two. That of `core` is general, and each use of it is some 400 lines for the compiler.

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
