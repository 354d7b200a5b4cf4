//! A `Character` on a `TileGrid`: slopes, stairs, one-way ledges, a lift, a seesaw, a crusher and coins.
//! Cursor keys run, space jumps and down drops through a ledge. Here y points down.

mod common;

use graze2d::*;
use macroquad::prelude::{self as mq, KeyCode};

const DT: f32 = 1.0 / 60.0;
const MAP: [&str; 13] = [
    "#########################",
    "#                       #",
    "#    o             o    #",
    "#                       #",
    "#  #####           ###  #",
    "#           o           #",
    "#                       #",
    "#         ===           #",
    "#                       #",
    "#       ===     o       #",
    "#                       #",
    "#   /#\\ _##_            #",
    "#########################",
];

#[derive(Clone, Copy, PartialEq)]
enum Thing {
    Map,
    Machine,
    Coin,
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

fn new_hero() -> Character {
    let mut hero = Character::new(Capsule::new([0.0, -10.0], [0.0, -26.0], 10.0), [70.0, 380.0]);
    (hero.up, hero.step_height, hero.corner_nudge) = (Point::NEG_Y, 16.0, 6.0);
    hero
}

struct Game {
    space: Space<Thing>,
    machines: [Handle; 3],
    hero: Character,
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
        for (row, line) in (0..).zip(MAP) {
            for (column, symbol) in (0..).zip(line.chars()) {
                if let Some(&(_, tile)) = tiles.iter().find(|tile| tile.0 == symbol) {
                    map.set(column, row, tile);
                } else if let ('o', Some(cell)) = (symbol, map.cell_aabb(column, row)) {
                    space.insert(Circle::new(cell.center(), 7.0), 1, Thing::Coin);
                }
            }
        }
        space.insert(map, 1, Thing::Map);
        let machines = machines()
            .map(|(shape, pose)| space.insert(shape.transformed(pose(0.0)), 1, Thing::Machine));
        Ok(Self { space, machines, hero: new_hero(), time: 0.0, coins: 0 })
    }

    fn step(&mut self, run: f32, jumps: bool, drops: bool) {
        let moved = [0, 1, 2].map(|index| {
            let ((shape, pose), handle) = (machines()[index], self.machines[index]);
            self.space.set_shape(handle, shape.transformed(pose(self.time + DT)));
            Platform::new(handle, pose(self.time), pose(self.time + DT))
        });
        self.time += DT;

        let (hero, mut taken) = (&mut self.hero, Vec::new());
        hero.velocity = point([run * 220.0, hero.velocity.y + 1500.0 * DT]);
        if jumps && hero.ground().is_some() {
            hero.velocity.y = hero.ground_velocity().y.min(0.0) - 580.0;
        }
        let surface =
            |handle, hit: &Hit| match (self.space[handle], hit.part) {
                (Thing::Coin, _) => Surface::Pass,
                (Thing::Map, Some(cell)) if MAP[cell / 25].as_bytes()[cell % 25] == b'=' => {
                    if drops { Surface::Pass } else { Surface::OneWay }
                }
                _ => Surface::Solid,
            };
        hero.step_with(&self.space, DT, 1, &moved, surface, |handle, _| {
            taken.extend((self.space[handle] == Thing::Coin).then_some(handle))
        });
        self.coins += taken.into_iter().filter_map(|coin| self.space.remove(coin)).count();
        if hero.is_crushed() {
            *hero = new_hero();
        }
    }

    fn draw(&self) {
        mq::clear_background(mq::Color::from_hex(0x141824));
        for (shape, &thing) in
            self.space.iter().filter_map(|(handle, thing)| Some((self.space.shape(handle)?, thing)))
        {
            common::outline(shape.clone(), [mq::GRAY, mq::GREEN, mq::GOLD][thing as usize]);
        }
        common::outline(self.hero.shape.translated(self.hero.position), mq::SKYBLUE);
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
