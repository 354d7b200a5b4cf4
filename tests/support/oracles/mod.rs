pub mod cspace;
pub mod exact;
pub mod int;
pub mod model;
pub mod paths;
pub mod tolerance;
pub mod turning;
