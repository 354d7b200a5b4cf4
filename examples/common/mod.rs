//! What the examples with a window share.

use graze2d::{Geometry, Point, Shape};
use macroquad::prelude::{Color, Conf, KeyCode, draw_circle, draw_line, is_key_pressed};

/// macroquad needs X11 on these systems, and panics without it.
fn has_display() -> bool {
    let needs_x11 = cfg!(all(unix, not(any(target_vendor = "apple", target_os = "android"))));
    !needs_x11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

/// Runs a game in a window, or says that there is no display and returns false.
pub fn open(title: &str, size: Point, game: impl Future<Output = ()> + 'static) -> bool {
    if !has_display() {
        eprintln!("There is no display to open a window on.");
        return false;
    }
    let (window_width, window_height) = (size.x as i32, size.y as i32);
    let window_title = title.to_owned();
    let conf = Conf {
        window_title,
        window_width,
        window_height,
        window_resizable: false,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, game);
    true
}

/// Whether the player has pressed Escape. A page in a browser cannot close itself, so it plays on.
pub fn should_quit() -> bool {
    !cfg!(target_family = "wasm") && is_key_pressed(KeyCode::Escape)
}

pub fn line(a: Point, b: Point, color: Color) {
    draw_line(a.x, a.y, b.x, b.y, 2.0, color);
}

pub fn outline(shape: impl Into<Shape>, color: Color) {
    match shape.into() {
        Shape::Point(point) => draw_circle(point.x, point.y, 3.0, color),
        shape => shape.to_segments(0.2).iter().for_each(|edge| line(edge.a, edge.b, color)),
    }
}
