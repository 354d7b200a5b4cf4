//! Spreads boxes evenly over each axis, however they were spread, keeping which overlap.

use super::job::at_least;
use crate::broad::CapacityError;
use crate::float::ordered;
use alloc::vec::Vec;
use glam::Vec4;

/// Replaces each coordinate by how many different ones are below it. Past 2^24 that rounds, which keeps
/// order too, so boxes that touch still do.
pub fn to_ranks(boxes: &mut [Vec4], keys: &mut Vec<u64>) -> Result<(), CapacityError> {
    let keys = at_least(keys, 2 * boxes.len())?;
    for axis in 0..2 {
        // The coordinate, then the number of its box, then whether it is the box's end.
        for (key, side) in keys.iter_mut().zip(0..) {
            *key = u64::from(ordered(boxes[side / 2][axis + 2 * (side % 2)])) << 32 | side as u64;
        }
        keys.sort_unstable();
        for (rank, equals) in keys.chunk_by(|a, b| a >> 32 == b >> 32).enumerate() {
            for side in equals.iter().map(|&key| key as u32 as usize) {
                boxes[side / 2][axis + 2 * (side % 2)] = rank as f32;
            }
        }
    }
    Ok(())
}
