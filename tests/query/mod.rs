mod cast;
mod contact;
mod contact_points;
mod distance;
mod intersects;
mod invalid;
mod near_misses;
