mod depenetration;
mod ghost_collisions;
mod probe;
mod regressions;
mod responses;
mod slide;
mod unions;
mod visibility;
