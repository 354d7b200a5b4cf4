//! Ends a slide that has stopped getting anywhere.
//!
//! A slide through a smooth valley meets a new face at every vertex, and may need thousands of casts. One in a wedge
//! meets the same two faces for ever. So it is not the casts that are limited, but those in a row that make no progress.

use crate::float::taxicab;
use crate::shape::PartId;
use glam::DVec2;

/// The most hits in a row that make no progress. A corner of the level takes two or three.
const MAX_STALLS: usize = 64;

pub struct Progress {
    /// Where it last made progress.
    at: DVec2,
    /// The parts at which it last did, the latest first.
    parts: [Option<PartId>; 4],
    stalls: usize,
}

impl Progress {
    pub fn from(at: DVec2) -> Self {
        Self { at, parts: [None; 4], stalls: 0 }
    }

    /// Notes a hit, and returns whether the slide may go on. It is progress to meet a new part further than `rounding` away.
    pub fn goes_on(&mut self, at: DVec2, part: PartId, rounding: f64) -> bool {
        if taxicab(at - self.at) > rounding && !self.parts.contains(&Some(part)) {
            self.parts.rotate_right(1);
            self.parts[0] = Some(part);
            self.at = at;
            self.stalls = 0;
        } else {
            self.stalls += 1;
        }
        self.stalls < MAX_STALLS
    }
}
