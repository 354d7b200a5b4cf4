//! What every shape can do by itself: bounds, mass, poses, views and comparison. A test that loops
//! over the kinds of shape takes in the composite ones too, if the build has them.

mod approx;
mod first_guesses;
mod geometry;
mod mass;
mod pose;
mod view;
