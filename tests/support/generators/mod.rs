pub mod cases;
pub mod levels;
pub mod literals;
pub mod maps;
pub mod shrinking;
pub mod stage;
