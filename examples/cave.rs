//! A cave seen from above: a torch, rock to dig, gems to pick up, and a horde that follows you.
//! Cursor keys walk, and space digs.

mod common;

use graze2d::{
    Aabb, Capsule, Character, Circle, Geometry, Handle, Hit, Overlaps, Point, Polyline, Ray,
    ShapeError, Space, Surface, Tile, TileGrid, point,
};
use macroquad::prelude::{self as mq, KeyCode};

const DT: f32 = 1.0 / 60.0;
const SCREEN: Point = Point::new(800.0, 600.0);
const START: Point = Point::new(400.0, 300.0);

const ROCK: u64 = 1;
const WALKER: u64 = 2;
const GEM: u64 = 4;

const FOLLOWERS: u16 = 300;
/// The horde is as quick as the player. A slower one soon loses sight of them, and stops.
const SPEED: f32 = 130.0;

struct Game {
    space: Space<()>,
    rock: Handle,
    /// The player is the first.
    walkers: Vec<(Handle, Character)>,
    facing: Point,
    underfoot: Overlaps<Handle>,
    gems: usize,
}

impl Game {
    fn new(seed: u64) -> Result<Self, ShapeError> {
        let (mut space, mut rng) = (Space::new(), fastrand::Rng::with_seed(seed));
        let mut anywhere = || point([rng.f32(), rng.f32()]) * (SCREEN - 80.0) + 40.0;
        let mut rock = TileGrid::from_fn(Point::ZERO, [4.0, 4.0], 200, 150, |_, _| true)?;
        rock.fill(&Circle::new(START, 110.0), Tile::EMPTY);
        for _ in 0..7 {
            let (chamber, gem) = (anywhere(), anywhere());
            rock.fill(&Capsule::new(START, chamber, 18.0), Tile::EMPTY);
            for room in [Circle::new(chamber, 36.0), Circle::new(gem, 14.0)] {
                rock.fill(&room, Tile::EMPTY);
                space.insert(Circle::new(room.center, 5.0), GEM, ());
            }
        }
        space.insert(Polyline::closed(rock.aabb().vertices())?, ROCK, ());
        space.insert(Circle::new(START + point([45.0, -30.0]), 12.0), ROCK, ());
        let rock = space.insert(rock, ROCK, ());

        let mut enter = |at: Point, radius: f32| {
            let mut walker = Character::new(Circle::new(Point::ZERO, radius), at);
            walker.up = Point::ZERO;
            (space.insert(at, WALKER, ()), walker)
        };
        let mut walkers = vec![enter(START, 7.0)];
        // They start on top of each other in a ring, and spread out by themselves.
        let ring = (0..FOLLOWERS).map(|index| START + Point::from_angle(index.into()) * 90.0);
        walkers.extend(ring.map(|at| enter(at, 3.5)));
        Ok(Self { space, rock, walkers, facing: Point::X, underfoot: Overlaps::new(), gems: 0 })
    }

    fn player(&self) -> Point {
        self.walkers[0].1.position
    }

    fn sees(&self, at: Point) -> bool {
        self.space.raycast(&Ray::between(self.player(), at), ROCK).next().is_none()
    }

    fn step(&mut self, heading: Point, digs: bool) {
        self.facing = heading.normalize_or(self.facing);
        if digs {
            let bite = Circle::new(self.player() + self.facing * 6.0, 13.0);
            self.space.edit_grid(self.rock, |rock| rock.fill(&bite, Tile::EMPTY));
        }
        self.walkers[0].1.velocity = heading.normalize_or_zero() * SPEED;
        for index in 1..self.walkers.len() {
            let at = self.walkers[index].1.position;
            let follows = self.sees(at) && at.distance(self.player()) > 45.0;
            self.walkers[index].1.velocity =
                (self.player() - at).normalize_or_zero() * SPEED * f32::from(follows);
        }
        // The followers give way to everyone. The player passes them, and so shoulders through.
        let player = self.walkers[0].0;
        let surface = |space: &Space<()>, own, other, _: &Hit| match space.layers(other) {
            Some(WALKER) if own == player => Surface::Pass,
            Some(WALKER) => Surface::Soft,
            _ => Surface::Solid,
        };
        let all = self.walkers.iter_mut().map(|(handle, walker)| (*handle, walker));
        self.space.step_all(all, DT, ROCK | WALKER, &[], surface);

        self.underfoot.update(self.space.intersecting(&Circle::new(self.player(), 7.0), GEM));
        self.gems +=
            self.underfoot.entered().iter().filter_map(|&gem| self.space.remove(gem)).count();
    }

    fn draw(&self) {
        mq::clear_background(mq::Color::from_hex(0x0c0c14));
        let lit =
            self.space.visibility(self.player(), Aabb::from_min_size(Point::ZERO, SCREEN), ROCK);
        for (&from, &to) in lit.iter().zip(lit.iter().cycle().skip(1)) {
            let [eye, from, to] = [self.player(), from, to].map(|corner| corner.to_array().into());
            mq::draw_triangle(eye, from, to, mq::Color::from_hex(0x5a4a28));
        }
        for (handle, _) in self.space.iter() {
            let (Some(shape), Some(layers)) = (self.space.shape(handle), self.space.layers(handle))
            else {
                continue;
            };
            match layers {
                ROCK => common::outline(shape.clone(), mq::DARKGRAY),
                GEM => common::outline(shape.clone(), mq::GOLD),
                _ if handle == self.walkers[0].0 => common::outline(shape.clone(), mq::SKYBLUE),
                _ if self.sees(shape.center()) => common::outline(shape.clone(), mq::GREEN),
                _ => {}
            }
        }
        let text = format!("gems {} of 14    cursor keys walk, space digs", self.gems);
        mq::draw_text(text, 12.0, 24.0, 24.0, mq::WHITE);
    }
}

async fn play() {
    let (mut game, mut lag) = (Game::new(5).expect("the cave is sound"), 0.0);
    while !common::should_quit() {
        let [left, right, up, down] = [KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down]
            .map(|key| f32::from(mq::is_key_down(key)));
        lag += mq::get_frame_time().min(0.25);
        while lag >= DT {
            game.step(point([right - left, down - up]), mq::is_key_down(KeyCode::Space));
            lag -= DT;
        }
        game.draw();
        mq::next_frame().await;
    }
}

fn main() -> std::process::ExitCode {
    u8::from(!common::open("graze2d cave", SCREEN, play())).into()
}

#[test]
fn a_digger_gets_every_gem_and_is_followed_by_a_horde() {
    use graze2d::penetrates;

    let (mut game, mut followers) = (Game::new(5).unwrap(), 0);
    for _ in 0..3000 {
        let Some((gem, _)) = game.space.nearest(&game.player(), GEM).next() else { break };
        game.step(game.space.shape(gem).unwrap().center() - game.player(), true);
        let shape = |handle| game.space.shape(handle).unwrap();
        assert!(game.space.pairs(WALKER, ROCK).all(|(a, b)| !penetrates(shape(a), shape(b))));
        followers = followers
            .max(game.walkers.iter().filter(|one| one.1.position.distance(START) > 130.0).count());
    }
    assert!(game.gems == 14 && followers > 100, "{} gems, {followers} followers", game.gems);
}
