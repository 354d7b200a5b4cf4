//! `move_shape`, the probes and `visibility`, which see a space as one surface.

mod depenetration;
mod ghost_collisions;
mod probe;
mod regressions;
mod responses;
mod slide;
mod unions;
mod visibility;
