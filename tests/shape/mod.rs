mod approx;
mod geometry;
mod mass;
mod pose;
mod view;
