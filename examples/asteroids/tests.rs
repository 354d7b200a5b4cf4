use super::{Flags, report};
use crate::{BULLET_LIFE, Body, Game, Keys};
use graze2d::Point;

fn body(position: [f32; 2], velocity: [f32; 2], size: usize) -> Body {
    Body { position: position.into(), velocity: velocity.into(), size, ..Body::default() }
}

/// One step with these rocks and bullets, and a ship at (400, 300).
fn after(rocks: &[Body], bullets: &[Body]) -> Game {
    let mut game = Game::new(1);
    (game.ship, game.rocks, game.bullets) =
        (Some(body([400.0, 300.0], [0.0; 2], 0)), rocks.into(), bullets.into());
    game.step(Keys::default());
    game
}

fn sizes(game: &Game) -> Vec<usize> {
    game.rocks.iter().map(|rock| rock.size).collect()
}

#[test]
fn a_rock_splits_in_two_and_takes_the_bullet() {
    let game = after(&[body([100.0, 100.0], [0.0; 2], 2)], &[body([100.0, 100.0], [0.0; 2], 0)]);
    assert_eq!((sizes(&game), game.bullets.len(), game.score), (vec![1, 1], 0, 20));
    assert!(game.rocks[0].velocity != game.rocks[1].velocity);
}

#[test]
fn a_fast_bullet_skips_no_rock_and_kills_only_the_first() {
    let rocks = [160.0, 120.0].map(|x| body([x, 100.0], [0.0; 2], 0));
    let game = after(&rocks, &[body([100.0, 100.0], [6000.0, 0.0], 0)]);
    assert_eq!((game.rocks.len(), game.rocks[0].position.x, game.bullets.len()), (1, 160.0, 0));
}

#[test]
fn things_wrap_and_collide_across_the_edges() {
    let game = after(
        &[body([795.0, 595.0], [0.0; 2], 1), body([799.0, 200.0], [120.0, 0.0], 0)],
        &[body([3.0, 3.0], [0.0; 2], 0)],
    );
    assert_eq!(
        (sizes(&game), game.rocks[0].position.round()),
        (vec![0, 0, 0], Point::new(1.0, 200.0))
    );
}

#[test]
fn a_bullet_dies_of_old_age() {
    let bullets = [BULLET_LIFE - 1, 0].map(|age| Body { age, ..body([9.0, 9.0], [0.0; 2], 0) });
    assert_eq!(after(&[body([100.0, 100.0], [0.0; 2], 0)], &bullets).bullets.len(), 1);
}

#[test]
fn a_crash_costs_a_life_and_the_ship_waits_until_it_is_safe() {
    // The first touches the nose exactly, and the second stays near.
    let mut game =
        after(&[body([421.0, 300.0], [0.0; 2], 0), body([330.0, 300.0], [0.0; 2], 0)], &[]);
    (0..200).for_each(|_| game.step(Keys::default()));
    assert_eq!((game.lives, game.ship), (2, None));
    game.rocks[0].position.x = 100.0;
    game.step(Keys::default());
    assert!(game.ship.is_some());

    (game.lives, game.rocks[0].position.x) = (1, 400.0);
    (0..600).for_each(|_| game.step(Keys::default()));
    assert_eq!((game.lives, game.ship), (0, None));
}

#[test]
fn a_clear_screen_brings_a_harder_wave() {
    let mut game = after(&[], &[]);
    assert_eq!(sizes(&game), [2; 4]);
    game.rocks.clear();
    game.step(Keys::default());
    assert_eq!((game.wave, sizes(&game)), (2, vec![2; 5]));
}

#[test]
fn the_autopilot_plays_the_same_game_for_the_same_seed() {
    let log = report(7, 3000);
    assert!(log.contains("wave 2") && log == report(7, 3000));
    assert_ne!(log.lines().last(), report(8, 3000).lines().last());
}

#[test]
fn bad_flags_are_refused() {
    let parse = |line: &str| super::parse(line.split_whitespace().map(String::from));
    assert_eq!(
        parse("--seed 4 --headless --frames 9"),
        Some(Flags { headless: true, frames: 9, seed: Some(4) })
    );
    assert_eq!([parse("--fast"), parse("--frames"), parse("--seed x")], [None, None, None]);
}
