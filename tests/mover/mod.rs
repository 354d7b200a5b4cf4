mod ghost_collisions;
mod regressions;
mod slide;
mod visibility;
