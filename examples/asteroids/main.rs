//! Asteroids. Cursor keys turn and thrust, space fires, Enter restarts, Escape quits.
//!
//! With `-- --headless [--frames N] [--seed S]` an autopilot plays and prints what happened.

#[path = "../common/mod.rs"]
mod common;
mod launch;

use graze2d::{
    Circle, Geometry, Point, Pose, Segment, Triangle, distance, intersects, pairs_between,
};
use macroquad::prelude::*;
use std::f32::consts::TAU;

const SCREEN: Point = Point::new(800.0, 600.0);
/// The seconds in one step. Ages and waits are counted in steps.
const DT: f32 = 1.0 / 60.0;
const BULLET_LIFE: u32 = 55;
const BULLET_SPEED: f32 = 520.0;
/// The radius and the score of a small, a medium and a big rock.
const RADII: [f32; 3] = [11.0, 22.0, 42.0];
const POINTS: [u32; 3] = [100, 50, 20];

#[derive(Clone, Copy, Default)]
struct Keys {
    /// -1 for left, 1 for right.
    turn: f32,
    thrust: bool,
    fire: bool,
}

/// A ship, a rock or a bullet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Body {
    position: Point,
    velocity: Point,
    angle: f32,
    size: usize,
    age: u32,
}

fn hull(ship: Body) -> Triangle {
    let at_origin = Triangle::new([10.0, 0.0], [-10.0, 7.5], [-10.0, -7.5]);
    at_origin.transformed(Pose::new(ship.position, ship.angle))
}

/// The screen wraps, so a thing shows in four places. These are the moves to them.
fn wraps(position: Point) -> [Point; 4] {
    let across = (SCREEN / 2.0 - position).signum() * SCREEN;
    [Point::ZERO, across.with_y(0.0), across.with_x(0.0), across]
}

#[derive(Default)]
struct Game {
    ship: Option<Body>,
    rocks: Vec<Body>,
    bullets: Vec<Body>,
    score: u32,
    lives: u32,
    wave: u32,
    /// The steps until the ship may fire or, if there is none, come back.
    wait: u32,
    rng: fastrand::Rng,
}

impl Game {
    fn new(seed: u64) -> Self {
        Self { lives: 3, rng: fastrand::Rng::with_seed(seed), ..Self::default() }
    }

    /// The four places of each rock in turn, so circle `i` belongs to rock `i / 4`.
    fn circles(&self) -> Vec<Circle> {
        let circle = |rock: &Body, by| Circle::new(rock.position + by, RADII[rock.size]);
        self.rocks.iter().flat_map(|rock| wraps(rock.position).map(|by| circle(rock, by))).collect()
    }

    fn step(&mut self, keys: Keys) {
        self.wait = self.wait.saturating_sub(1);
        self.steer(keys);
        for body in self.rocks.iter_mut().chain(&mut self.bullets).chain(&mut self.ship) {
            body.position = (body.position + body.velocity * DT).rem_euclid(SCREEN);
            body.age += 1;
        }
        while let Some((rock, bullet)) = self.first_shot() {
            self.score += POINTS[self.rocks[rock].size];
            self.bullets.remove(bullet);
            self.split(rock);
        }
        self.bullets.retain(|bullet| bullet.age < BULLET_LIFE);
        self.crash_or_respawn();
        if self.rocks.is_empty() {
            self.wave += 1;
            let ship = self.ship.map_or(SCREEN / 2.0, |ship| ship.position);
            (0..3 + self.wave).for_each(|_| self.add_rock(ship, 280.0, 2));
        }
    }

    fn steer(&mut self, keys: Keys) {
        let Some(ship) = &mut self.ship else { return };
        ship.angle += keys.turn * 4.2 * DT;
        let ahead = Point::from_angle(ship.angle);
        ship.velocity = ship.velocity * 0.992 + ahead * if keys.thrust { 300.0 * DT } else { 0.0 };
        if keys.fire && self.wait == 0 {
            let velocity = ship.velocity + ahead * BULLET_SPEED;
            self.bullets.push(Body { position: hull(*ship).a, velocity, ..Body::default() });
            self.wait = 10;
        }
    }

    /// The rock and the bullet that met first. A bullet is its whole trail, so it skips nothing.
    fn first_shot(&self) -> Option<(usize, usize)> {
        let trail = |body: &Body| Segment::new(body.position - body.velocity * DT, body.position);
        let trails: Vec<Segment> = self.bullets.iter().map(trail).collect();
        let circles = self.circles();
        let flight = |&(i, j): &(usize, usize)| distance(&circles[i], &trails[j].a);
        let hits = pairs_between(&circles, &trails).into_iter();
        let (circle, bullet) = hits.min_by(|a, b| flight(a).total_cmp(&flight(b)))?;
        Some((circle / 4, bullet))
    }

    fn crash_or_respawn(&mut self) {
        let circles = self.circles();
        let home = Circle::new(SCREEN / 2.0, 110.0);
        let is_safe = !circles.iter().any(|circle| intersects(circle, &home));
        if let Some(hull) = self.ship.map(hull) {
            if let Some(circle) = circles.iter().position(|circle| intersects(circle, &hull)) {
                self.split(circle / 4);
                self.ship = None;
                self.lives -= 1;
                self.wait = 90;
            }
        } else if self.lives > 0 && self.wait == 0 && is_safe {
            self.ship = Some(Body { position: home.center, angle: -TAU / 4.0, ..Body::default() });
        }
    }

    fn split(&mut self, rock: usize) {
        let Body { position, size, .. } = self.rocks.swap_remove(rock);
        if size > 0 {
            (0..2).for_each(|_| self.add_rock(position, 0.0, size - 1));
        }
    }

    /// Adds a rock at some distance from a place. Small rocks and late waves are faster.
    fn add_rock(&mut self, from: Point, away: f32, size: usize) {
        let position = (from + Point::from_angle(self.rng.f32() * TAU) * away).rem_euclid(SCREEN);
        let speed = (90.0 - 25.0 * size as f32) * (0.9 + 0.1 * self.wave as f32);
        let velocity = Point::from_angle(self.rng.f32() * TAU) * speed * (0.5 + self.rng.f32());
        self.rocks.push(Body { position, velocity, size, ..Body::default() });
    }

    fn draw(&self, thrust: bool) {
        clear_background(Color::from_hex(0x0b0e1a));
        self.circles().into_iter().for_each(|circle| common::outline(circle, LIGHTGRAY));
        self.bullets.iter().for_each(|bullet| common::outline(bullet.position, YELLOW));
        if let Some(ship) = self.ship {
            for hull in wraps(ship.position).map(|by| hull(ship).translated(by)) {
                let tail = hull.b.midpoint(hull.c);
                common::line(tail, tail + (tail - hull.a) * 0.4 * f32::from(thrust), ORANGE);
                common::outline(hull, SKYBLUE);
            }
        }
        let status = format!("SCORE {}    WAVE {}    LIVES {}", self.score, self.wave, self.lives);
        draw_text(status, 16.0, 30.0, 28.0, WHITE);
        if self.lives == 0 {
            draw_text("GAME OVER - press Enter", 200.0, 300.0, 40.0, WHITE);
        } else if self.score == 0 {
            draw_text("cursor keys turn and thrust, space fires", 190.0, 570.0, 24.0, LIGHTGRAY);
        }
    }
}

async fn play(seed: u64) {
    let mut game = Game::new(seed);
    let mut keys = Keys::default();
    let mut lag = 0.0;
    while !common::should_quit() {
        if game.lives == 0 && is_key_pressed(KeyCode::Enter) {
            game = Game::new(game.rng.u64(..));
        }
        keys.turn = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        keys.thrust = is_key_down(KeyCode::Up);
        // This stays set until a step has seen it, so a tap between two steps still fires.
        keys.fire |= is_key_down(KeyCode::Space) || is_key_pressed(KeyCode::Space);
        lag += get_frame_time().min(0.25);
        while lag >= DT {
            game.step(keys);
            keys.fire = false;
            lag -= DT;
        }
        game.draw(keys.thrust);
        next_frame().await;
    }
}

fn main() -> std::process::ExitCode {
    launch::from_flags()
}
