//! The rules, with no drawing and no clock: one call to [`Game::step`] is a sixtieth of a second.

use fastrand::Rng;
use graze2d::{
    AsShape, Circle, Geometry, Point, Pose, Segment, ShapeRef, Triangle, intersects, pairs_between,
};
use std::f32::consts::TAU;

pub const SCREEN: Point = Point::new(800.0, 600.0);
pub const DT: f32 = 1.0 / 60.0;
pub const BULLET_LIFE: u32 = 55;
const BULLET_SPEED: f32 = 520.0;
const RELOAD: u32 = 10;
const SAFE_RADIUS: f32 = 110.0;
const HULL: Triangle =
    Triangle { a: Point::new(10.0, 0.0), b: Point::new(-10.0, 7.5), c: Point::new(-10.0, -7.5) };

/// By size: small, medium, big.
pub const RADII: [f32; 3] = [11.0, 22.0, 42.0];
const POINTS: [u32; 3] = [100, 50, 20];

#[derive(Clone, Copy, Default)]
pub struct Keys {
    /// -1 for left, 1 for right.
    pub turn: f32,
    pub thrust: bool,
    pub fire: bool,
}

/// A ship, a rock, a bullet or a spark.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub position: Point,
    pub velocity: Point,
    pub angle: f32,
    pub size: usize,
    pub age: u32,
}

impl Body {
    fn advance(&mut self) {
        self.position = (self.position + self.velocity * DT).rem_euclid(SCREEN);
        self.age += 1;
    }

    pub fn hull(&self) -> Triangle {
        HULL.transformed(Pose::new(self.position, self.angle))
    }
}

/// A rock where it is, or where it shows on the far side of an edge.
pub struct Image {
    pub rock: usize,
    pub circle: Circle,
}

impl AsShape for Image {
    fn as_shape(&self) -> ShapeRef<'_> {
        self.circle.into()
    }
}

/// The moves that put a thing at its place and across its nearest edges.
pub fn wraps(position: Point) -> [Point; 4] {
    let across = (SCREEN / 2.0 - position).signum() * SCREEN;
    [Point::ZERO, across.with_y(0.0), across.with_x(0.0), across]
}

#[derive(Debug, PartialEq)]
pub struct Game {
    pub ship: Option<Body>,
    pub rocks: Vec<Body>,
    pub bullets: Vec<Body>,
    pub sparks: Vec<Body>,
    pub score: u32,
    pub lives: u32,
    pub wave: u32,
    /// Steps until the ship may fire, or if there is none, respawn.
    wait: u32,
    rng: Rng,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let (rocks, bullets, sparks) = Default::default();
        Self {
            ship: None,
            rocks,
            bullets,
            sparks,
            score: 0,
            lives: 3,
            wave: 0,
            wait: 0,
            rng: Rng::with_seed(seed),
        }
    }

    pub fn images(&self) -> Vec<Image> {
        let of = |(rock, body): (usize, &Body)| {
            wraps(body.position)
                .map(|by| Image { rock, circle: Circle::new(body.position + by, RADII[body.size]) })
        };
        self.rocks.iter().enumerate().flat_map(of).collect()
    }

    pub fn step(&mut self, keys: Keys) {
        self.wait = self.wait.saturating_sub(1);
        self.steer(keys);
        self.rocks
            .iter_mut()
            .chain(&mut self.bullets)
            .chain(&mut self.sparks)
            .chain(&mut self.ship)
            .for_each(Body::advance);
        self.shoot_rocks();
        self.crash_or_respawn();
        self.bullets.retain(|bullet| bullet.age < BULLET_LIFE);
        self.sparks.retain(|spark| spark.age < 40);
        if self.rocks.is_empty() {
            self.next_wave();
        }
    }

    fn steer(&mut self, keys: Keys) {
        let Some(ship) = &mut self.ship else { return };
        ship.angle += keys.turn * 4.2 * DT;
        let ahead = Point::from_angle(ship.angle);
        ship.velocity = ship.velocity * 0.992 + ahead * if keys.thrust { 300.0 * DT } else { 0.0 };
        if keys.fire && self.wait == 0 {
            let velocity = ship.velocity + ahead * BULLET_SPEED;
            self.bullets.push(Body { position: ship.hull().a, velocity, ..Body::default() });
            self.wait = RELOAD;
        }
    }

    fn shoot_rocks(&mut self) {
        let trail =
            |bullet: &Body| Segment::new(bullet.position - bullet.velocity * DT, bullet.position);
        let (images, trails): (_, Vec<_>) =
            (self.images(), self.bullets.iter().map(trail).collect());
        // A bullet that crossed two rocks hits the one that it met first.
        let mut hits = pairs_between(&images, &trails);
        let gap = |&(image, bullet): &(usize, usize)| {
            graze2d::distance(&trails[bullet].a, &images[image])
        };
        hits.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let mut struck = Vec::new();
        for (rock, bullet) in hits.into_iter().map(|(image, bullet)| (images[image].rock, bullet)) {
            if self.bullets[bullet].age <= BULLET_LIFE && !struck.contains(&rock) {
                self.bullets[bullet].age = BULLET_LIFE + 1;
                struck.push(rock);
            }
        }
        struck.sort_unstable();
        for rock in struck.into_iter().rev() {
            self.score += POINTS[self.rocks[rock].size];
            self.split(rock);
        }
    }

    fn crash_or_respawn(&mut self) {
        let (images, home) = (self.images(), Circle::new(SCREEN / 2.0, SAFE_RADIUS));
        if let Some(ship) = self.ship {
            if let Some(&(image, _)) = pairs_between(&images, &[ship.hull()]).first() {
                self.split(images[image].rock);
                self.explode(ship.position, 40);
                (self.ship, self.lives, self.wait) = (None, self.lives - 1, 90);
            }
        } else if self.lives > 0
            && self.wait == 0
            && !images.iter().any(|image| intersects(image, &home))
        {
            self.ship = Some(Body { position: home.center, angle: -TAU / 4.0, ..Body::default() });
        }
    }

    fn split(&mut self, rock: usize) {
        let Body { position, size, .. } = self.rocks.swap_remove(rock);
        self.explode(position, 8 + 6 * size);
        if size > 0 {
            (0..2).for_each(|_| self.add_rock(position, size - 1));
        }
    }

    fn flying(&mut self, position: Point, speed: f32) -> Body {
        let velocity = Point::from_angle(self.rng.f32() * TAU) * speed * (0.5 + self.rng.f32());
        Body { position, velocity, ..Body::default() }
    }

    fn add_rock(&mut self, position: Point, size: usize) {
        let rock =
            self.flying(position, (90.0 - 25.0 * size as f32) * (0.9 + 0.1 * self.wave as f32));
        self.rocks.push(Body { size, ..rock });
    }

    fn explode(&mut self, position: Point, sparks: usize) {
        for _ in 0..sparks {
            let spark = self.flying(position, 90.0);
            self.sparks.push(spark);
        }
    }

    /// More and faster rocks, well away from the ship.
    fn next_wave(&mut self) {
        self.wave += 1;
        let ship = self.ship.map_or(SCREEN / 2.0, |ship| ship.position);
        for _ in 0..3 + self.wave {
            let position =
                (ship + Point::from_angle(self.rng.f32() * TAU) * 280.0).rem_euclid(SCREEN);
            self.add_rock(position, 2);
        }
    }

    /// Turns to lead the nearest rock, and fires when it is lined up.
    pub fn autopilot(&self) -> Keys {
        let Some(ship) = self.ship else { return Keys::default() };
        let gap = |image: &Image| graze2d::distance(&ship.position, image);
        let Some(target) = self.images().into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
        else {
            return Keys::default();
        };
        let lead = (self.rocks[target.rock].velocity - ship.velocity) * gap(&target) / BULLET_SPEED;
        let error =
            Point::from_angle(ship.angle).angle_to(target.circle.center + lead - ship.position);
        Keys {
            turn: (error * 12.0).clamp(-1.0, 1.0),
            thrust: gap(&target) > 250.0,
            fire: error.abs() < 0.15,
        }
    }
}
