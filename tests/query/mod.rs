//! The queries on one pair: each law on every ordered pair of the kinds of shape that the build
//! has, and worked cases of the plain shapes.

mod cast;
mod contact;
mod contact_points;
mod containment;
mod distance;
mod intersects;
mod invalid;
mod near_misses;
mod push_out;
mod turning;
