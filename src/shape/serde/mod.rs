//! The stored forms that a derive cannot give.

mod nested;
mod plain;
mod shapes;
