//! Rare cases that the soak found, written out. None depends on a generator's random stream.

mod characters;
mod corners;
mod crowds;
mod maps;
mod open_faults;
mod rays;
mod rounding;
mod seams;
mod unions;
mod ways_out;
