//! The record of who met what, for `Space::step_all_with`.
//!
//! A crowd tries many moves that it does not make. So meetings are written down as they happen,
//! those of a move that is dropped are forgotten, and the game hears of the rest at the end.

use crate::convex::Hit;
use crate::math::heap_sort;
use crate::space::Handle;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ops::Range;

/// A character, and something that it has met.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub own: Handle,
    pub other: Handle,
    pub hit: Hit,
}

/// The meetings so far, in the order in which they happened.
pub struct Meetings {
    /// `None` if the game has not asked for them.
    list: Option<RefCell<Vec<Meeting>>>,
}

impl Meetings {
    /// Makes a record that keeps nothing.
    pub fn ignored() -> Self {
        Self { list: None }
    }

    /// Makes an empty record.
    pub fn recorded() -> Self {
        Self { list: Some(RefCell::default()) }
    }

    /// Whether the game wants them. If not, a move need not look for what it passes through.
    pub fn are_recorded(&self) -> bool {
        self.list.is_some()
    }

    /// Writes one down, if the game wants them.
    pub fn add(&self, own: Handle, other: Handle, hit: Hit) {
        if let Some(list) = &self.list {
            list.borrow_mut().push(Meeting { own, other, hit });
        }
    }

    /// Returns how many there are, which marks the present moment for [`Self::forget`].
    pub fn mark(&self) -> usize {
        self.list.as_ref().map_or(0, |list| list.borrow().len())
    }

    /// Forgets those between two marks. Any later mark is then out of date.
    #[inline(never)]
    pub fn forget(&self, marks: Range<usize>) {
        if let Some(list) = &self.list {
            list.borrow_mut().drain(marks);
        }
    }

    /// Forgets all since a mark.
    pub fn forget_since(&self, mark: usize) {
        self.forget(mark..self.mark());
    }

    /// Returns each character's first meeting with each collider, in the order of the characters'
    /// handles, and then in the order in which they happened.
    pub fn into_list(self) -> Vec<Meeting> {
        let list = self.list.unwrap_or_default().into_inner();
        let parties = |time: usize| {
            let Meeting { own, other, hit } = list[time];
            (own, other, hit.part, hit.edge)
        };
        let mut times: Vec<_> = (0..list.len()).collect();
        heap_sort(&mut times, |&a, &b| (parties(a), a) < (parties(b), b));
        times.dedup_by_key(|time| parties(*time));
        heap_sort(&mut times, |&a, &b| (list[a].own, a) < (list[b].own, b));
        times.into_iter().map(|time| list[time]).collect()
    }
}
