//! A plain impulse solver on `manifolds`, to show that physics can be written on this crate. Keys 1 to 4
//! choose a scene, and a click drops a ball.

#[path = "../common/mod.rs"]
mod common;
mod world;

use graze2d::{Aabb, Circle, Compound, Geometry, Point, Polygon, Polyline, Pose, Shape, point};
use macroquad::prelude::{self as mq, KeyCode, MouseButton};
use world::{DT, World};

/// A floor whose top is at 0, made of `tiles` boxes.
fn floor(tiles: u8) -> World {
    let (mut world, width) = (World::default(), 32.0 / f32::from(tiles));
    world.level.insert_all((0..tiles).map(|tile| {
        (Aabb::from_min_size([f32::from(tile) * width - 16.0, -1.0], [width, 1.0]), 1, ())
    }));
    world
}

fn stack() -> World {
    let mut world = floor(1);
    (0..20_u8).for_each(|level| {
        _ = world.add(Aabb::from_min_size([-0.5, f32::from(level) * 1.01], [1.0, 1.0]))
    });
    world
}

fn arch_and_ell() -> World {
    let mut world = floor(32);
    let arch = [
        [0.0, 0.0],
        [1.0, 0.0],
        [1.0, 3.0],
        [5.0, 3.0],
        [5.0, 0.0],
        [6.0, 0.0],
        [6.0, 4.0],
        [0.0, 4.0],
    ];
    world.add(Polygon::new(arch).unwrap().transformed(Pose::new([-8.0, 0.5], 0.05)));
    let ell =
        [Aabb::from_corners([0.0, 0.0], [4.0, 1.0]), Aabb::from_corners([0.0, 1.0], [1.0, 4.0])];
    world.add(Compound::new(ell).unwrap().transformed(Pose::new([3.0, 1.0], -0.1)));
    world
}

fn valley() -> World {
    let mut world = World::default();
    world.level.insert(Polyline::new([[-10.0, 10.0], [0.0, 0.0], [10.0, 10.0]]).unwrap(), 1, ());
    world.add(Circle::new([-2.0, 5.0], 1.0));
    world
}

fn sliding_crate(tiles: u8) -> World {
    let mut world = floor(tiles);
    world.add(Aabb::from_min_size([-12.0, 0.0], [1.5, 1.0])).velocity.x = 14.0;
    world
}

async fn play() {
    const SCALE: f32 = 26.0;
    let (mut world, mut lag, origin) = (stack(), 0.0, point([450.0, 580.0]));
    while !common::should_quit() {
        world = match mq::get_last_key_pressed() {
            Some(KeyCode::Key1) => stack(),
            Some(KeyCode::Key2) => arch_and_ell(),
            Some(KeyCode::Key3) => valley(),
            Some(KeyCode::Key4) => sliding_crate(32),
            _ => world,
        };
        if mq::is_mouse_button_pressed(MouseButton::Left) {
            world
                .add(Circle::new((point(mq::mouse_position()) - origin).mirrored_y() / SCALE, 0.7));
        }
        lag += mq::get_frame_time().min(0.1);
        while lag >= DT {
            world.step();
            lag -= DT;
        }
        mq::clear_background(mq::Color::from_hex(0x141824));
        let draw = |shape: &Shape, color| {
            common::outline(shape.scaled(SCALE).mirrored_y().translated(origin), color)
        };
        world
            .level
            .iter()
            .filter_map(|(wall, ())| world.level.shape(wall))
            .for_each(|wall| draw(wall, mq::GRAY));
        world.bodies.iter().for_each(|body| draw(&body.placed, mq::SKYBLUE));
        mq::draw_text(
            "1 stack   2 arch and L   3 valley   4 crate on tiles   click: a ball",
            12.0,
            24.0,
            22.0,
            mq::WHITE,
        );
        mq::next_frame().await;
    }
}

fn main() -> std::process::ExitCode {
    u8::from(!common::open("graze2d solver", Point::new(900.0, 620.0), play())).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bodies after ten seconds, by when they must be at rest.
    fn settled(mut world: World) -> Vec<world::Body> {
        (0..2400).for_each(|_| world.step());
        for body in &world.bodies {
            assert!(
                body.velocity.length() < 0.01 && body.spin.abs() < 0.01,
                "{} at {}",
                body.velocity,
                body.position
            );
        }
        world.bodies
    }

    #[test]
    fn twenty_boxes_stand() {
        let top = settled(stack())[19].position;
        assert!(top.distance(point([0.0, 19.5])) < 0.1, "{top}");
    }

    #[test]
    fn an_arch_and_an_ell_rest_upright() {
        for (body, dropped_at) in settled(arch_and_ell()).iter().zip([0.05, -0.1]) {
            assert!(
                (body.angle + dropped_at).abs() < 0.005 && body.placed.aabb().min.y.abs() < 0.005
            );
        }
    }

    #[test]
    fn a_ball_rests_in_a_valley() {
        assert!(settled(valley())[0].position.distance(point([0.0, 2_f32.sqrt()])) < 0.01);
    }

    #[test]
    fn a_crate_slides_as_far_over_tiles_as_over_a_slab() {
        // Friction takes 5 m/s a second, so it goes 14² / 10 metres.
        for tiles in [1, 32] {
            let slid = settled(sliding_crate(tiles))[0].position.x + 11.25;
            assert!((slid - 19.6).abs() < 0.1, "{slid} over {tiles} tiles");
        }
    }
}
