//! The five composite shapes: their constructors and edits, and the queries on them that need no
//! configuration space. `query/` has the laws that they share with the plain shapes.

mod cast;
mod containment;
mod near_misses;
mod outlines;
mod shapes;
mod terrain;
mod turning;
mod unions;
