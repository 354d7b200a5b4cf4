mod geometry;
mod mass;
