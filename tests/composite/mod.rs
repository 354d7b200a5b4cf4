mod containment;
mod outlines;
mod terrain;
mod unions;
