//! Characters on a `TileGrid`: slopes, stairs, one-way ledges, a lift, a seesaw, a crusher and coins, with crates to push
//! and an enemy to stand on. Cursor keys run, space jumps and down drops through a ledge. Here y points down.

mod common;

use graze2d::{
    Aabb, Capsule, Character, Circle, Geometry, Handle, Hit, Platform, Point, Pose, Shape,
    ShapeError, Space, Surface, Tile, TileGrid, point,
};
use macroquad::prelude::{self as mq, KeyCode};

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 1500.0;
const RUN_SPEED: f32 = 220.0;
const JUMP_SPEED: f32 = 580.0;
const ENEMY_SPEED: f32 = 50.0;

/// Everything is on one layer, and [`surface`] says how each thing is met.
const WORLD: u64 = 1;

const COLUMNS: usize = 25;
/// `o` is a coin, `c` a crate and `e` an enemy. `=` is a one-way ledge, and `_` half a block.
const MAP: [&str; 13] = [
    "#########################",
    "#                       #",
    "#    o             o    #",
    "#   c c                 #",
    "#  #####           ###  #",
    "#           o           #",
    "#                       #",
    "#         ===           #",
    "#                       #",
    "#       ===     o       #",
    "#        c              #",
    "#   /#\\e_##_            #",
    "#########################",
];

#[derive(Clone, Copy, PartialEq)]
enum Thing {
    Map,
    Machine,
    Coin,
    Hero,
    Crate,
    Enemy,
}

impl Thing {
    fn color(self) -> mq::Color {
        match self {
            Self::Map => mq::GRAY,
            Self::Machine => mq::GREEN,
            Self::Coin => mq::GOLD,
            Self::Hero => mq::SKYBLUE,
            Self::Crate => mq::BEIGE,
            Self::Enemy => mq::RED,
        }
    }
}

/// The keys that are held.
#[derive(Clone, Copy)]
struct Keys {
    /// -1 for left, 1 for right.
    run: f32,
    jump: bool,
    drop: bool,
}

/// A moving platform.
struct Machine {
    handle: Handle,
    /// Its shape, with its pivot at the origin.
    slab: Aabb,
    pose_at: fn(f32) -> Pose,
}

impl Machine {
    fn new(space: &mut Space<Thing>, size: [f32; 2], pose_at: fn(f32) -> Pose) -> Self {
        let slab = Aabb::from_center_half_size(Point::ZERO, point(size) / 2.0);
        let handle = space.insert(slab.transformed(pose_at(0.0)), WORLD, Thing::Machine);
        Self { handle, slab, pose_at }
    }

    /// Moves it on by one step from `time`, and returns the move for the characters to ride.
    fn advance(&self, space: &mut Space<Thing>, time: f32) -> Platform {
        let from = (self.pose_at)(time);
        let to = (self.pose_at)(time + DT);
        space.set_shape(self.handle, self.slab.transformed(to));
        Platform::new(self.handle, from, to)
    }
}

/// The hero, a crate or an enemy.
struct Actor {
    handle: Handle,
    character: Character,
    /// Where it starts, and where it returns when it is crushed.
    home: Point,
}

impl Actor {
    fn new(space: &mut Space<Thing>, thing: Thing, home: Point) -> Self {
        // A point will do here, since `step_all` puts the character's shape in its place.
        let handle = space.insert(home, WORLD, thing);
        Self { handle, character: new_character(thing, home), home }
    }

    /// Sets the velocity for the next step.
    fn steer(&mut self, thing: Thing, keys: Keys) {
        let character = &mut self.character;
        character.velocity.y += GRAVITY * DT;
        if thing == Thing::Hero {
            character.velocity.x = keys.run * RUN_SPEED;
            if keys.jump && character.ground().is_some() {
                // A rising lift adds its speed to the jump.
                character.velocity.y = character.ground_velocity().y.min(0.0) - JUMP_SPEED;
            }
        } else if let (Thing::Enemy, Some((_, wall))) = (thing, character.wall()) {
            character.velocity.x = ENEMY_SPEED.copysign(wall.normal.x);
        }
    }
}

fn new_character(thing: Thing, feet: Point) -> Character {
    let body: Shape = match thing {
        Thing::Hero => Capsule::new([0.0, -10.0], [0.0, -26.0], 10.0).into(),
        Thing::Crate => Aabb::from_corners([-14.0, -28.0], [14.0, 0.0]).into(),
        _ => Aabb::from_corners([-16.0, -20.0], [16.0, 0.0]).into(),
    };
    let mut character = Character::new(body, feet);
    character.up = Point::NEG_Y;
    if thing == Thing::Hero {
        character.step_height = 16.0;
        character.corner_nudge = 6.0;
    } else if thing == Thing::Enemy {
        character.velocity.x = ENEMY_SPEED;
    }
    character
}

/// What `other` is to the `mover` that has hit it.
fn surface(mover: Thing, other: Thing, hit: &Hit, keys: Keys) -> Surface {
    let is_ledge = |cell: usize| MAP[cell / COLUMNS].as_bytes()[cell % COLUMNS] == b'=';
    match other {
        Thing::Coin => Surface::Pass,
        Thing::Crate => Surface::Push,
        Thing::Map if hit.part.is_some_and(is_ledge) => {
            let is_dropping = mover == Thing::Hero && keys.drop;
            if is_dropping { Surface::Pass } else { Surface::OneWay }
        }
        _ => Surface::Solid,
    }
}

struct Game {
    space: Space<Thing>,
    machines: [Machine; 3],
    actors: Vec<Actor>,
    time: f32,
    coins: usize,
}

impl Game {
    fn new() -> Result<Self, ShapeError> {
        let mut space = Space::new();
        let mut map = TileGrid::new(Point::ZERO, [32.0, 32.0], 25, 13)?;
        let rising = map.add_tile([[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])?;
        let falling = map.add_tile([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]])?;
        let half_block = map.add_tile([[0.0, 0.5], [1.0, 0.5], [1.0, 1.0], [0.0, 1.0]])?;
        let ledge = map.add_tile([[0.0, 0.0], [1.0, 0.0]])?;

        let mut actors = vec![Actor::new(&mut space, Thing::Hero, point([70.0, 380.0]))];
        for (row, line) in (0..).zip(MAP) {
            for (column, symbol) in (0..).zip(line.chars()) {
                let Some(cell) = map.cell_aabb(column, row) else { continue };
                let floor = point([cell.center().x, cell.max.y]);
                match symbol {
                    '#' => _ = map.set(column, row, Tile::FULL),
                    '/' => _ = map.set(column, row, rising),
                    '\\' => _ = map.set(column, row, falling),
                    '_' => _ = map.set(column, row, half_block),
                    '=' => _ = map.set(column, row, ledge),
                    'o' => _ = space.insert(Circle::new(cell.center(), 7.0), WORLD, Thing::Coin),
                    'c' => actors.push(Actor::new(&mut space, Thing::Crate, floor)),
                    'e' => actors.push(Actor::new(&mut space, Thing::Enemy, floor)),
                    _ => {}
                }
            }
        }
        space.insert(map, WORLD, Thing::Map);

        let lift = |time: f32| Pose::new([738.0, 265.0 + 122.0 * (0.8 * time).cos()], 0.0);
        let seesaw = |time: f32| Pose::new([490.0, 368.0], 0.2 * time.sin());
        let crusher = |time: f32| Pose::new([640.0, 284.0 + 60.0 * (1.5 * time).sin()], 0.0);
        let machines = [
            Machine::new(&mut space, [56.0, 10.0], lift),
            Machine::new(&mut space, [140.0, 8.0], seesaw),
            Machine::new(&mut space, [48.0, 80.0], crusher),
        ];
        Ok(Self { space, machines, actors, time: 0.0, coins: 0 })
    }

    fn step(&mut self, keys: Keys) {
        let moved = self.machines.each_ref().map(|one| one.advance(&mut self.space, self.time));
        self.time += DT;

        for actor in &mut self.actors {
            actor.steer(self.space[actor.handle], keys);
        }
        let mut taken = Vec::new();
        self.space.step_all_with(
            self.actors.iter_mut().map(|actor| (actor.handle, &mut actor.character)),
            DT,
            WORLD,
            &moved,
            |space, mover, other, hit| surface(space[mover], space[other], hit, keys),
            |space, mover, other, _| {
                if space[mover] == Thing::Hero && space[other] == Thing::Coin {
                    taken.push(other);
                }
            },
        );
        self.coins += taken.into_iter().filter_map(|coin| self.space.remove(coin)).count();

        for actor in &mut self.actors {
            if actor.character.is_crushed() {
                actor.character = new_character(self.space[actor.handle], actor.home);
            }
        }
    }

    fn draw(&self) {
        mq::clear_background(mq::Color::from_hex(0x141824));
        for (handle, thing) in &self.space {
            if let Some(shape) = self.space.shape(handle) {
                common::outline(shape.clone(), thing.color());
            }
        }
        let text = format!("coins {} of 4    cursor keys run, space jumps, down drops", self.coins);
        mq::draw_text(text, 12.0, 440.0, 24.0, mq::WHITE);
    }
}

async fn play() {
    let mut game = Game::new().expect("the map is sound");
    let mut lag = 0.0;
    while !common::should_quit() {
        let held = |key| f32::from(mq::is_key_down(key));
        let keys = Keys {
            run: held(KeyCode::Right) - held(KeyCode::Left),
            jump: mq::is_key_down(KeyCode::Space),
            drop: mq::is_key_down(KeyCode::Down),
        };
        lag += mq::get_frame_time().min(0.25);
        while lag >= DT {
            game.step(keys);
            lag -= DT;
        }
        game.draw();
        mq::next_frame().await;
    }
}

fn main() -> std::process::ExitCode {
    u8::from(!common::open("graze2d platformer", Point::new(800.0, 456.0), play())).into()
}
