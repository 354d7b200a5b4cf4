//! Characters on a `TileGrid`: slopes, stairs, one-way ledges, a lift, a seesaw, a crusher and coins, with crates to push
//! and an enemy to stand on. Cursor keys run, space jumps and down drops through a ledge. Here y points down.

mod common;

use graze2d::*;
use macroquad::prelude::{self as mq, KeyCode};

const DT: f32 = 1.0 / 60.0;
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

/// A shape about its pivot, and its pose at each time.
type Machine = (Aabb, fn(f32) -> Pose);

fn machines() -> [Machine; 3] {
    let slab = |width: f32, height: f32| {
        Aabb::from_center_half_size(Point::ZERO, [width / 2.0, height / 2.0])
    };
    [
        (slab(56.0, 10.0), |time| Pose::new([738.0, 265.0 + 122.0 * (0.8 * time).cos()], 0.0)),
        (slab(140.0, 8.0), |time| Pose::new([490.0, 368.0], 0.2 * time.sin())),
        (slab(48.0, 80.0), |time| Pose::new([640.0, 284.0 + 60.0 * (1.5 * time).sin()], 0.0)),
    ]
}

/// One with its feet at a place.
fn spawn(thing: Thing, at: Point) -> Character {
    let body: Shape = match thing {
        Thing::Hero => Capsule::new([0.0, -10.0], [0.0, -26.0], 10.0).into(),
        Thing::Crate => Aabb::from_corners([-14.0, -28.0], [14.0, 0.0]).into(),
        _ => Aabb::from_corners([-16.0, -20.0], [16.0, 0.0]).into(),
    };
    let mut one = Character::new(body, at);
    one.up = Point::NEG_Y;
    match thing {
        Thing::Hero => (one.step_height, one.corner_nudge) = (16.0, 6.0),
        Thing::Enemy => one.velocity.x = 50.0,
        _ => {}
    }
    one
}

struct Game {
    space: Space<Thing>,
    machines: [Handle; 3],
    /// Each with the place where it spawns. The hero is the first.
    cast: Vec<(Handle, Character, Point)>,
    time: f32,
    coins: usize,
}

impl Game {
    fn new() -> Result<Self, ShapeError> {
        let (mut space, mut map) =
            (Space::new(), TileGrid::new(Point::ZERO, [32.0, 32.0], 25, 13)?);
        let tiles = [
            ('#', Tile::FULL),
            ('/', map.add_tile([[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])?),
            ('\\', map.add_tile([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]])?),
            ('_', map.add_tile([[0.0, 0.5], [1.0, 0.5], [1.0, 1.0], [0.0, 1.0]])?),
            ('=', map.add_tile([[0.0, 0.0], [1.0, 0.0]])?),
        ];
        let mut spawns = vec![(Thing::Hero, point([70.0, 380.0]))];
        for (row, line) in (0..).zip(MAP) {
            for (column, symbol) in (0..).zip(line.chars()) {
                let center = map.cell_aabb(column, row).map_or(Point::ZERO, |cell| cell.center());
                match (symbol, tiles.iter().find(|tile| tile.0 == symbol)) {
                    (_, Some(&(_, tile))) => _ = map.set(column, row, tile),
                    ('o', _) => _ = space.insert(Circle::new(center, 7.0), 1, Thing::Coin),
                    ('c', _) => spawns.push((Thing::Crate, center + Point::Y * 16.0)),
                    ('e', _) => spawns.push((Thing::Enemy, center + Point::Y * 16.0)),
                    _ => {}
                }
            }
        }
        space.insert(map, 1, Thing::Map);
        let machines = machines()
            .map(|(shape, pose)| space.insert(shape.transformed(pose(0.0)), 1, Thing::Machine));
        // `step_all` puts each one's shape in its place.
        let enter = |(thing, at)| (space.insert(at, 1, thing), spawn(thing, at), at);
        let cast = spawns.into_iter().map(enter).collect();
        Ok(Self { space, machines, cast, time: 0.0, coins: 0 })
    }

    fn step(&mut self, run: f32, jumps: bool, drops: bool) {
        let moved = [0, 1, 2].map(|index| {
            let ((shape, pose), handle) = (machines()[index], self.machines[index]);
            self.space.set_shape(handle, shape.transformed(pose(self.time + DT)));
            Platform::new(handle, pose(self.time), pose(self.time + DT))
        });
        self.time += DT;

        for (handle, one, _) in &mut self.cast {
            one.velocity.y += 1500.0 * DT;
            match (self.space[*handle], one.wall()) {
                (Thing::Hero, _) => {
                    one.velocity.x = run * 220.0;
                    if jumps && one.ground().is_some() {
                        one.velocity.y = one.ground_velocity().y.min(0.0) - 580.0;
                    }
                }
                (Thing::Enemy, Some((_, wall))) => one.velocity.x = 50_f32.copysign(wall.normal.x),
                _ => {}
            }
        }
        let surface = |space: &Space<Thing>, own, other, hit: &Hit| match (space[other], hit.part) {
            (Thing::Coin, _) => Surface::Pass,
            (Thing::Crate, _) => Surface::Push,
            (Thing::Map, Some(cell)) if MAP[cell / 25].as_bytes()[cell % 25] == b'=' => {
                if drops && space[own] == Thing::Hero { Surface::Pass } else { Surface::OneWay }
            }
            _ => Surface::Solid,
        };
        let (all, mut taken) =
            (self.cast.iter_mut().map(|(handle, one, _)| (*handle, one)), Vec::new());
        self.space.step_all_with(all, DT, 1, &moved, surface, |space, own, other, _| {
            taken
                .extend((space[own] == Thing::Hero && space[other] == Thing::Coin).then_some(other))
        });
        self.coins += taken.into_iter().filter_map(|coin| self.space.remove(coin)).count();
        for (handle, one, home) in self.cast.iter_mut().filter(|one| one.1.is_crushed()) {
            *one = spawn(self.space[*handle], *home);
        }
    }

    fn draw(&self) {
        mq::clear_background(mq::Color::from_hex(0x141824));
        for (shape, &thing) in
            self.space.iter().filter_map(|(handle, thing)| Some((self.space.shape(handle)?, thing)))
        {
            let colors = [mq::GRAY, mq::GREEN, mq::GOLD, mq::SKYBLUE, mq::BEIGE, mq::RED];
            common::outline(shape.clone(), colors[thing as usize]);
        }
        let text = format!("coins {} of 4    cursor keys run, space jumps, down drops", self.coins);
        mq::draw_text(text, 12.0, 440.0, 24.0, mq::WHITE);
    }
}

async fn play() {
    let (mut game, mut lag) = (Game::new().expect("the map is sound"), 0.0);
    while !mq::is_key_pressed(KeyCode::Escape) {
        let [left, right, jumps, drops] =
            [KeyCode::Left, KeyCode::Right, KeyCode::Space, KeyCode::Down].map(mq::is_key_down);
        lag += mq::get_frame_time().min(0.25);
        while lag >= DT {
            game.step(f32::from(right) - f32::from(left), jumps, drops);
            lag -= DT;
        }
        game.draw();
        mq::next_frame().await;
    }
}

fn main() -> std::process::ExitCode {
    u8::from(!common::open("graze2d platformer", Point::new(800.0, 456.0), play())).into()
}
