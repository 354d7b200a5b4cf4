mod editing;
mod overlaps;
mod queries;
mod rollback;
