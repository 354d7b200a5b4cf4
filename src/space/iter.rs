//! The iterator of a `for` loop over a space.

use super::{Handle, Space};
use core::iter::FusedIterator;
use core::ops::Range;

/// Every handle of a space with its value, in the order of the handles.
pub struct Iter<'a, T> {
    space: &'a Space<T>,
    /// The slots that are still to be looked at.
    slots: Range<u32>,
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = (Handle, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        let Space { scene, values } = self.space;
        self.slots.find_map(|slot| {
            let value = values[slot].as_ref()?;
            Some((scene.handle(slot), value))
        })
    }
}

impl<T> FusedIterator for Iter<'_, T> {}

/// Gives what [`Space::iter`] does.
impl<'a, T> IntoIterator for &'a Space<T> {
    type Item = (Handle, &'a T);
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        Iter { space: self, slots: 0..self.values.len() as u32 }
    }
}
