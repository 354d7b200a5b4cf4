mod cast;
mod containment;
mod near_misses;
mod outlines;
mod shapes;
mod terrain;
mod turning;
mod unions;
