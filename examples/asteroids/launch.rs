//! The command line, and the autopilot that plays when there is no window.

use super::{BULLET_SPEED, Game, Keys, SCREEN, common, play};
use graze2d::{Circle, Point, distance};
use std::process::ExitCode;

#[cfg(test)]
#[path = "tests.rs"]
mod tests;

#[derive(Debug, PartialEq)]
struct Flags {
    headless: bool,
    frames: u64,
    seed: Option<u64>,
}

/// Opens the game in a window or, if the flags ask or there is no display, lets the autopilot play.
pub fn from_flags() -> ExitCode {
    let arguments = std::env::args_os().skip(1).map(|flag| flag.to_string_lossy().into());
    let Some(Flags { headless, frames, seed }) = parse(arguments) else {
        eprintln!("usage: asteroids [--headless] [--frames N] [--seed S]");
        return ExitCode::from(2);
    };
    // A browser gives fastrand no entropy, so the seed comes from the clock.
    let game = play(seed.unwrap_or_else(|| macroquad::miniquad::date::now().to_bits()));
    if headless || !common::open("Asteroids", SCREEN, game) {
        println!("{}", report(seed.unwrap_or(1), frames));
    }
    ExitCode::SUCCESS
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Flags> {
    let mut flags = Flags { headless: false, frames: 3600, seed: None };
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--headless" => flags.headless = true,
            "--frames" => flags.frames = arguments.next()?.parse().ok()?,
            "--seed" => flags.seed = Some(arguments.next()?.parse().ok()?),
            _ => return None,
        }
    }
    Some(flags)
}

/// Lets the autopilot play, and tells of each new wave and each lost life.
fn report(seed: u64, frames: u64) -> String {
    let mut game = Game::new(seed);
    let mut log = format!("The autopilot plays seed {seed}.\n");
    for frame in 0..frames {
        let before = (game.wave, game.lives);
        game.step(autopilot(&game).unwrap_or_default());
        let Game { wave, lives, score, .. } = game;
        if (wave, lives) != before {
            log += &format!("frame {frame}: wave {wave}, lives {lives}, score {score}\n");
        }
        if lives == 0 {
            return log + &format!("Game over with {score} points.");
        }
    }
    log + &format!("Still flying after {frames} frames, with {} points.", game.score)
}

/// Turns to lead the nearest rock, and fires when it is lined up. `None` with no ship or no rock.
fn autopilot(game: &Game) -> Option<Keys> {
    let ship = game.ship?;
    let gap = |circle: &Circle| distance(&ship.position, circle);
    let circles = game.circles().into_iter().enumerate();
    let (index, target) = circles.min_by(|(_, a), (_, b)| gap(a).total_cmp(&gap(b)))?;
    let lead = (game.rocks[index / 4].velocity - ship.velocity) * gap(&target) / BULLET_SPEED;
    let error = Point::from_angle(ship.angle).angle_to(target.center + lead - ship.position);
    Some(Keys {
        turn: (error * 12.0).clamp(-1.0, 1.0),
        thrust: gap(&target) > 250.0,
        fire: error.abs() < 0.15,
    })
}
