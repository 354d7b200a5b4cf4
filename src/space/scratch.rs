//! Working memory that a space keeps for `Space::step_all`, from one call to the next.
//!
//! A horde needs megabytes in each frame, and to get those afresh from the system would take a
//! third of its time. The memory's type is hidden, so that a space need know nothing of crowds.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// Some buffers, or none. What they hold has no effect on any result, so a copy starts with none.
#[derive(Default)]
pub struct Scratch(Option<Box<dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe>>);

impl Scratch {
    /// Takes the buffers out, or makes new ones if it has none of this type.
    pub fn take<T: Any + Default>(&mut self) -> Box<T> {
        let kept = self.0.take().and_then(|kept| (kept as Box<dyn Any>).downcast().ok());
        kept.unwrap_or_default()
    }

    /// Keeps some buffers for the next call of [`Self::take`].
    pub fn keep<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe>(&mut self, buffers: Box<T>) {
        self.0 = Some(buffers);
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }

    /// Keeps its own buffers, so that a rollback does not lose them.
    fn clone_from(&mut self, _: &Self) {}
}

impl fmt::Debug for Scratch {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Scratch").finish_non_exhaustive()
    }
}
