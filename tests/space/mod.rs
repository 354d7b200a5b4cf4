//! A `Space` as a collection: its handles, edits, queries and snapshots. `mover/` tests what moves
//! or looks through one.

mod editing;
mod overlaps;
mod queries;
mod rollback;
