//! Rare steps that the soak found, written out. None depends on a generator's random stream.

mod crowds;
mod overlaps;
mod walks;
