//! Rare moves and rays that the soak found, written out. None depends on a generator's random
//! stream.

mod corners;
mod depenetration;
mod ghost_collisions;
mod rays;
mod rounding;
