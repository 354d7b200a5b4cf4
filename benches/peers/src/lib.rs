//! Compiles and runs the snippets of the pages about other engines, against those engines.

#[doc = include_str!("../../../docs/bevy.md")]
mod bevy {}

#[doc = include_str!("../../../docs/macroquad.md")]
mod macroquad {}
