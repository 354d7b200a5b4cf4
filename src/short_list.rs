//! A list that allocates only when it is long.

use alloc::vec::Vec;

#[derive(Default)]
pub struct ShortList<T> {
    few: [T; 8],
    len: usize,
    all: Vec<T>,
}

impl<T: Copy> ShortList<T> {
    pub fn push(&mut self, item: T) {
        if self.len == self.few.len() {
            self.all.extend(self.few);
        }
        match self.few.get_mut(self.len) {
            Some(place) => *place = item,
            None => self.all.push(item),
        }
        self.len += 1;
    }

    pub fn as_slice(&self) -> &[T] {
        self.few.get(..self.len).unwrap_or(&self.all)
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.few.get_mut(..self.len).unwrap_or(&mut self.all)
    }
}
