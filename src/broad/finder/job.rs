//! What every step of a search shares.

use super::input::Input;
use crate::broad::CapacityError;
use alloc::vec::Vec;
use fearless_simd::Level;

/// How many candidate pairs gather before the exact test.
pub const BATCH: usize = 256;

/// Why a search ended early.
pub enum Halt {
    Asked,
    Failed(CapacityError),
}

impl Halt {
    pub fn error(outcome: Result<(), Self>) -> Result<(), CapacityError> {
        if let Err(Self::Failed(error)) = outcome { Err(error) } else { Ok(()) }
    }
}

impl From<CapacityError> for Halt {
    fn from(error: CapacityError) -> Self {
        Self::Failed(error)
    }
}

/// Takes pairs that intersect, a batch at a time.
pub type Sink<'a> = &'a mut dyn FnMut(&[[u32; 2]]) -> Result<(), Halt>;

/// Where one search gets its shapes and leaves its pairs.
pub struct Job<'a> {
    pub level: Level,
    pub input: &'a dyn Input,
    pub sink: Sink<'a>,
}

impl Job<'_> {
    /// Tests pairs of shape numbers exactly, and hands on those that intersect.
    pub fn confirm(&mut self, candidates: &mut [[u32; 2]]) -> Result<(), Halt> {
        let kept = self.input.keep_touching(candidates);
        (self.sink)(&candidates[..kept])
    }
}

/// Makes a buffer at least `len` long, with whatever was in it, and gives that much of it.
pub fn at_least<T: Clone + Default>(
    buffer: &mut Vec<T>,
    len: usize,
) -> Result<&mut [T], CapacityError> {
    if buffer.len() < len {
        buffer.try_reserve(len - buffer.len())?;
        buffer.resize(len, T::default());
    }
    Ok(&mut buffer[..len])
}
