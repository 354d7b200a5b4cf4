//! Tiles, slopes, a one-way platform, a lift, a ball, coins and a watching eye, all through one
//! `Space`. Cursor keys run, space jumps. Here y points down.

mod common;

use graze2d::*;
use macroquad::prelude::{self as mq, KeyCode};

const DT: f32 = 1.0 / 60.0;
const TILE: f32 = 32.0;
const GRAVITY: Point = Point::new(0.0, 1500.0);
const START: Point = Point::new(80.0, 340.0);

const SOLID: u64 = 1;
const SOFT: u64 = 2;

const MAP: &str = "\
#########################
#                       #
#    o            E     #
#                       #
#  ######      ###      #
#           o        o  #
#          ===          #
#                       #
#       ===      o      #
#                       #
#            /###\\      #
#       o   /#####\\     #
#########################";

#[derive(Clone, Copy, PartialEq)]
enum Thing {
    Wall,
    OneWay,
    Coin,
}

struct Level {
    space: Space<Thing>,
    lift: Handle,
    eye: Point,
    time: f32,
    /// Positions and velocities.
    player: (Point, Point),
    ball: (Point, Point),
    on_ground: bool,
    coins: u32,
}

const PLAYER: Capsule = Capsule { a: Point::new(0.0, -8.0), b: Point::new(0.0, 8.0), radius: 10.0 };
const BALL: Circle = Circle { center: Point::ZERO, radius: 9.0 };

impl Level {
    fn new() -> Self {
        let (mut space, mut eye) = (Space::new(), Point::ZERO);
        for (row, column, symbol) in MAP.lines().enumerate().flat_map(|(row, line)| {
            line.chars().enumerate().map(move |(column, c)| (row, column, c))
        }) {
            let cell =
                Aabb::from_min_size(Point::new(column as f32, row as f32) * TILE, [TILE, TILE]);
            let [top_left, top_right, bottom_right, bottom_left] = cell.vertices();
            match symbol {
                '#' => _ = space.insert(cell, SOLID, Thing::Wall),
                '/' => {
                    _ = space.insert(
                        Triangle::new(bottom_left, top_right, bottom_right),
                        SOLID,
                        Thing::Wall,
                    )
                }
                '\\' => {
                    _ = space.insert(
                        Triangle::new(bottom_left, top_left, bottom_right),
                        SOLID,
                        Thing::Wall,
                    )
                }
                '=' => {
                    _ = space.insert(
                        Aabb::from_min_size(top_left, [TILE, 6.0]),
                        SOFT,
                        Thing::OneWay,
                    )
                }
                'o' => _ = space.insert(Circle::new(cell.center(), 7.0), SOFT, Thing::Coin),
                'E' => eye = cell.center(),
                _ => {}
            }
        }
        let lift = space.insert(Self::lift_at(0.0), SOLID, Thing::Wall);
        let (player, ball) =
            ((START, Point::ZERO), (Point::new(330.0, 70.0), Point::new(170.0, 0.0)));
        Self { space, lift, eye, time: 0.0, player, ball, on_ground: false, coins: 0 }
    }

    fn lift_at(time: f32) -> Aabb {
        Aabb::from_min_size([660.0, 260.0 + 112.0 * (0.8 * time).cos()], [96.0, 12.0])
    }

    fn step(&mut self, run: f32, jump: bool) {
        self.time += DT;
        self.space.set_shape(self.lift, Self::lift_at(self.time));

        // On the ground, keep pressing down: that follows slopes and the lift, and stops a ramp
        // from throwing the player.
        let fall = match (self.on_ground, jump) {
            (true, true) => -600.0,
            (true, false) => 100.0,
            (false, _) => self.player.1.y + GRAVITY.y * DT,
        };
        let (mut on_ground, mut coins) = (false, Vec::new());
        let moved = self.space.move_shape(
            &PLAYER,
            self.player.0,
            [run * 240.0, fall],
            DT,
            SOLID | SOFT,
            |handle, hit| {
                let lands = hit.normal.y < -0.6;
                match self.space[handle] {
                    Thing::Coin => coins.push(handle),
                    Thing::OneWay if !lands || hit.depth > 0.0 => {}
                    Thing::OneWay | Thing::Wall => {
                        on_ground |= lands;
                        return Response::Slide;
                    }
                }
                Response::Pass
            },
        );
        self.player =
            if moved.stuck { (START, Point::ZERO) } else { (moved.position, moved.velocity) };
        self.on_ground = on_ground;
        self.coins += coins.into_iter().filter_map(|coin| self.space.remove(coin)).count() as u32;

        // Gravity in two halves, so that the bounces lose no height.
        let kick = GRAVITY * DT / 2.0;
        let ball =
            self.space.move_shape(&BALL, self.ball.0, self.ball.1 + kick, DT, SOLID, |_, _| {
                Response::Bounce(1.0)
            });
        self.ball =
            if ball.stuck { Self::new().ball } else { (ball.position, ball.velocity + kick) };
    }

    fn draw(&self) {
        mq::clear_background(mq::Color::from_hex(0x141824));
        for (shape, &thing) in
            self.space.iter().filter_map(|(handle, thing)| Some((self.space.shape(handle)?, thing)))
        {
            common::outline(shape.clone(), [mq::GRAY, mq::GREEN, mq::GOLD][thing as usize]);
        }
        let blocked = self.space.raycast(&Ray::between(self.eye, self.player.0), SOLID).next();
        let (end, color) =
            blocked.map_or((self.player.0, mq::RED), |(_, hit)| (hit.point, mq::DARKGRAY));
        common::line(self.eye, end, color);
        common::outline(Circle::new(self.eye, 8.0), color);
        common::outline(BALL.translated(self.ball.0), mq::VIOLET);
        common::outline(PLAYER.translated(self.player.0), mq::SKYBLUE);
        mq::draw_text(
            format!("coins {} of 5    cursor keys run, space jumps", self.coins),
            12.0,
            440.0,
            24.0,
            mq::WHITE,
        );
    }
}

async fn play() {
    let (mut level, mut lag) = (Level::new(), 0.0);
    while !mq::is_key_pressed(KeyCode::Escape) {
        let run =
            f32::from(mq::is_key_down(KeyCode::Right)) - f32::from(mq::is_key_down(KeyCode::Left));
        lag += mq::get_frame_time().min(0.25);
        while lag >= DT {
            level.step(run, mq::is_key_down(KeyCode::Space) || mq::is_key_down(KeyCode::Up));
            lag -= DT;
        }
        level.draw();
        mq::next_frame().await;
    }
}

fn main() -> std::process::ExitCode {
    u8::from(!common::open("graze2d platformer", Point::new(800.0, 456.0), play())).into()
}
