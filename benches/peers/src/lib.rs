//! Compiles and runs the snippets of the pages about other libraries, against those libraries.

#[doc = include_str!("../../../docs/bevy.md")]
mod bevy {}

#[doc = include_str!("../../../docs/macroquad.md")]
mod macroquad {}

#[doc = include_str!("../../../docs/polygons.md")]
mod polygons {}
