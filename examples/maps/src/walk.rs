//! The window: a level's outlines, and a character that the view follows.

use crate::common;
use graze2d::{Aabb, Capsule, Character, Geometry, Point, Shape, Space, Surface, point};
use macroquad::prelude::{self as mq, KeyCode};

pub const WINDOW: Point = Point::new(960.0, 600.0);
const DT: f32 = 1.0 / 60.0;
/// The loaders put every shape on this layer.
const LEVEL: u64 = 1;
const HELP: &str = "cursor keys move, space jumps, G turns gravity on and off, a click places you";

/// A character a little under a tile wide, at the free spot that is nearest to `wanted`.
fn spawn<T>(level: &Space<T>, wanted: Point, tile: f32) -> Character {
    let body = Capsule::new([0.0, -0.1], [0.0, 0.1], 0.35).scaled(tile);
    let push = level.push_out(&body.translated(wanted), 100.0 * tile, LEVEL).unwrap_or_default();
    let mut hero = Character::new(body, wanted + push);
    hero.step_height = tile / 2.0;
    hero
}

pub async fn play<T>(level: Space<T>, surface: fn(&T) -> Surface) {
    let shapes = || level.iter().filter_map(|(handle, value)| Some((level.shape(handle)?, value)));
    let tile = shapes().find_map(|(shape, _)| match shape {
        Shape::TileGrid(grid) => Some(grid.cell_size().min_element()),
        _ => None,
    });
    let tile = tile.unwrap_or(32.0);
    let boxes = shapes().map(|(shape, _)| shape.aabb());
    let around = |a: Aabb, b: Aabb| Aabb::from_corners(a.min.min(b.min), a.max.max(b.max));
    let bounds = boxes.reduce(around).unwrap_or_default();

    // The outlines are in a space too, so that a frame draws only those in view.
    let mut outlines = Space::new();
    for (shape, value) in shapes() {
        let color = if surface(value) == Surface::OneWay { mq::GREEN } else { mq::GRAY };
        outlines.insert_all(shape.to_segments(0.1).into_iter().map(|line| (line, LEVEL, color)));
    }

    let (mut start, zoom) = (bounds.center(), 24.0 / tile);
    let (mut hero, mut has_gravity, mut lag) = (spawn(&level, start, tile), true, 0.0);
    while !common::should_quit() {
        has_gravity ^= mq::is_key_pressed(KeyCode::G);
        let is_clicked = mq::is_mouse_button_pressed(mq::MouseButton::Left);
        if is_clicked {
            start = hero.position + (point(mq::mouse_position()) - WINDOW / 2.0) / zoom;
        }
        // A map that has no floor is probably seen from above.
        let has_fallen = has_gravity && hero.position.y > bounds.max.y + 20.0 * tile;
        if is_clicked || has_fallen {
            hero = spawn(&level, start, tile);
            has_gravity &= !has_fallen;
        }

        let key = |code| f32::from(mq::is_key_down(code));
        let heading = point([
            key(KeyCode::Right) - key(KeyCode::Left),
            key(KeyCode::Down) - key(KeyCode::Up),
        ]);
        lag += mq::get_frame_time().min(0.25);
        while lag >= DT {
            let fall = match hero.ground() {
                _ if !has_gravity => heading.y * 8.0 * tile,
                Some(_) if mq::is_key_down(KeyCode::Space) => -20.0 * tile,
                _ => hero.velocity.y + 48.0 * tile * DT,
            };
            hero.velocity = point([heading.x * 8.0 * tile, fall]);
            hero.up = if has_gravity { Point::NEG_Y } else { Point::ZERO };
            hero.step(&level, DT, LEVEL, &[], |handle, _| match surface(&level[handle]) {
                Surface::OneWay if heading.y > 0.0 => Surface::Pass,
                surface => surface,
            });
            lag -= DT;
        }

        mq::clear_background(mq::Color::from_hex(0x141824));
        let draw = |shape: &Shape, color| {
            common::outline(
                shape.translated(-hero.position).scaled(zoom).translated(WINDOW / 2.0),
                color,
            )
        };
        let view = Aabb::from_center_half_size(hero.position, WINDOW / 2.0 / zoom);
        for line in outlines.intersecting(&view, LEVEL) {
            outlines.shape(line).inspect(|shape| draw(shape, outlines[line]));
        }
        draw(&hero.shape.translated(hero.position), mq::SKYBLUE);
        mq::draw_text(HELP, 12.0, WINDOW.y - 12.0, 22.0, mq::WHITE);
        mq::next_frame().await;
    }
}
