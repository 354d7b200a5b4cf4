//! Asteroids. Cursor keys turn and thrust, space fires, Enter restarts, Escape quits.
//!
//! With `-- --headless [--frames N] [--seed S]` an autopilot plays and prints what happened.

#[path = "../common/mod.rs"]
mod common;
mod rules;
#[cfg(test)]
mod tests;

use common::{line, outline};
use graze2d::Geometry;
use macroquad::prelude::*;
use rules::{DT, Game, Keys, SCREEN, wraps};
use std::process::ExitCode;

fn draw(game: &Game, thrust: bool) {
    clear_background(Color::from_hex(0x0b0e1a));
    game.images().iter().for_each(|image| outline(image.circle, LIGHTGRAY));
    game.bullets.iter().for_each(|bullet| outline(bullet.position, YELLOW));
    for spark in &game.sparks {
        line(
            spark.position,
            spark.position - spark.velocity * 0.05,
            ORANGE.with_alpha(1.0 - spark.age as f32 / 40.0),
        );
    }
    for (ship, by) in game.ship.iter().flat_map(|ship| wraps(ship.position).map(|by| (ship, by))) {
        let hull = ship.hull().translated(by);
        outline(hull, SKYBLUE);
        if thrust {
            let tail = hull.b.midpoint(hull.c);
            line(tail, tail + (tail - hull.a) * (0.3 + 0.15 * (ship.age % 3) as f32), ORANGE);
        }
    }
    draw_text(
        format!("SCORE {}    WAVE {}    LIVES {}", game.score, game.wave, game.lives),
        16.0,
        30.0,
        28.0,
        WHITE,
    );
    if game.lives == 0 {
        draw_text("GAME OVER - press Enter", 200.0, 300.0, 40.0, WHITE);
    } else if game.score == 0 {
        draw_text("cursor keys turn and thrust, space fires", 190.0, 570.0, 24.0, GRAY);
    }
}

async fn play(mut seed: u64) {
    let (mut game, mut lag, mut fire) = (Game::new(seed), 0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        if game.lives == 0 && is_key_pressed(KeyCode::Enter) {
            seed = seed.wrapping_add(1);
            game = Game::new(seed);
        }
        let turn = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        let thrust = is_key_down(KeyCode::Up);
        // A tap that falls between two steps still fires.
        fire |= is_key_pressed(KeyCode::Space);
        lag += get_frame_time().min(0.25);
        while lag >= DT {
            game.step(Keys {
                turn,
                thrust,
                fire: std::mem::take(&mut fire) || is_key_down(KeyCode::Space),
            });
            lag -= DT;
        }
        draw(&game, thrust);
        next_frame().await;
    }
}

fn report(seed: u64, frames: u64) -> String {
    let (mut game, mut log) = (Game::new(seed), format!("The autopilot plays seed {seed}.\n"));
    for frame in 0..frames {
        let before = (game.wave, game.lives);
        game.step(game.autopilot());
        if (game.wave, game.lives) != before {
            log += &format!(
                "frame {frame}: wave {}, lives {}, score {}\n",
                game.wave, game.lives, game.score
            );
        }
        if game.lives == 0 {
            return log + &format!("Game over with {} points.", game.score);
        }
    }
    log + &format!("Still flying after {frames} frames, with {} points.", game.score)
}

/// Whether to run headless, the frames, and the seed.
fn parse(mut arguments: impl Iterator<Item = String>) -> Option<(bool, u64, Option<u64>)> {
    let (mut headless, mut frames, mut seed) = (false, 3600, None);
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--headless" => headless = true,
            "--frames" => frames = arguments.next()?.parse().ok()?,
            "--seed" => seed = Some(arguments.next()?.parse().ok()?),
            _ => return None,
        }
    }
    Some((headless, frames, seed))
}

fn main() -> ExitCode {
    let Some((headless, frames, seed)) =
        parse(std::env::args_os().skip(1).map(|flag| flag.to_string_lossy().into()))
    else {
        eprintln!("usage: asteroids [--headless] [--frames N] [--seed S]");
        return ExitCode::from(2);
    };
    if headless
        || !common::open("Asteroids", SCREEN, play(seed.unwrap_or_else(|| fastrand::u64(..))))
    {
        println!("{}", report(seed.unwrap_or(1), frames));
    }
    ExitCode::SUCCESS
}
