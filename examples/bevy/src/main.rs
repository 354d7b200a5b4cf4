//! A small platformer in Bevy. Cursor keys run, and space jumps.

// Without a window only the tests use it.
#[cfg_attr(not(feature = "window"), allow(dead_code))]
mod game;
mod interpolation;
#[cfg(feature = "window")]
mod window;

fn main() {
    #[cfg(feature = "window")]
    bevy::app::App::new().add_plugins((window::plugin, game::plugin)).run();
}
