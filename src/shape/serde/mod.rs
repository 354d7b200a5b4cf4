//! The stored forms that a derive cannot give.

pub mod nested;
mod shapes;
