//! Law 23, and the part of law 19 about characters that start inside each other.

use crate::support::generators::literals::rect;
use Surface::{Pass, Push, Soft, Solid};
use graze2d::*;

const DISC: Circle = Circle { center: Point::ZERO, radius: 6.0 };
const BLOCK: Aabb = Aabb { min: Point::new(-6.0, 0.0), max: Point::new(6.0, 24.0) };

/// The value of a character in the space is what it calls the others. A frame takes a time of 1.
#[derive(Clone)]
struct Game {
    level: Space<Option<Surface>>,
    cast: Vec<(Handle, Character)>,
    met: Vec<(Handle, Handle)>,
}

impl Game {
    /// Discs that are seen from above.
    fn of_discs(says: Surface, places: &[[f32; 2]]) -> Self {
        let mut game = Self::new(DISC.into(), says, places);
        game.cast.iter_mut().for_each(|(_, one)| one.up = Point::ZERO);
        game
    }

    /// Blocks on a floor, under gravity.
    fn of_blocks(says: Surface, places: &[[f32; 2]]) -> Self {
        let mut game = Self::new(BLOCK.into(), says, places);
        game.add_wall(rect(-999.0, -9.0, 999.0, 0.0));
        game
    }

    fn new(body: Shape, says: Surface, places: &[[f32; 2]]) -> Self {
        let mut level = Space::new();
        let enter =
            |&at| (level.insert(Point::ZERO, 1, Some(says)), Character::new(body.clone(), at));
        let cast = places.iter().map(enter).collect();
        Self { level, cast, met: Vec::new() }
    }

    fn add_wall(&mut self, wall: Aabb) {
        self.level.insert(wall, 1, None);
    }

    /// One frame, in which each moves by what `run` gives for its index and its position. No one
    /// may be crushed, be in a wall, gain speed, or be eased by over a quarter of its width.
    fn step(&mut self, run: impl Fn(usize, Point) -> Point) {
        for (index, (_, one)) in self.cast.iter_mut().enumerate() {
            one.velocity = run(index, one.position) + one.up * (one.velocity.y - 0.25);
        }
        let before = self.cast.clone();
        self.met.clear();
        self.level.step_all_with(
            self.cast.iter_mut().map(|(handle, one)| (*handle, one)),
            1.0,
            1,
            &[],
            |level, own, other, _| level[other].and(level[own]).unwrap_or(Solid),
            |_, own, other, _| self.met.push((own, other)),
        );
        for ((handle, one), (_, old)) in self.cast.iter().zip(before) {
            let body = self.level.shape(*handle).unwrap();
            let is_in = |wall| {
                self.level[wall].is_none() && penetrates(body, self.level.shape(wall).unwrap())
            };
            assert!(!one.is_crushed() && !self.level.intersecting(body, 1).any(is_in), "{one:?}");
            assert!(one.velocity.length() <= old.velocity.length() * 1.0001, "{old:?} {one:?}");
            let is_pushed = self.level[*handle] == Some(Push);
            assert!(
                is_pushed || one.position.distance(old.position) <= old.velocity.length() + 3.0
            );
        }
    }

    fn rest(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step(|_, _| Point::ZERO));
    }

    fn places(&self) -> Vec<Point> {
        self.cast.iter().map(|(_, one)| one.position).collect()
    }

    /// The depth of the deepest overlap between two characters, by brute force.
    fn deepest(&self) -> f32 {
        let bodies: Vec<_> =
            self.cast.iter().map(|(_, one)| one.shape.translated(one.position)).collect();
        let pairs = (0..bodies.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        pairs.filter_map(|(i, j)| Some(contact(&bodies[i], &bodies[j])?.depth)).fold(0.0, f32::max)
    }
}

fn ranks(side: u8, gap: f32, corner: [f32; 2]) -> Vec<[f32; 2]> {
    let place =
        |column: u8, row: u8| (point(corner) + point([column.into(), row.into()]) * gap).into();
    (0..side).flat_map(|column| (0..side).map(move |row| place(column, row))).collect()
}

#[test]
fn two_soft_ones_share_the_move_and_one_alone_makes_all_of_it() {
    for (other_says, ends) in [(Soft, [-1.0, 11.0]), (Pass, [-2.0, 10.0]), (Solid, [-2.0, 10.0])] {
        let mut game = Game::of_discs(Soft, &[[0.0, 0.0], [10.0, 0.0]]);
        game.level[game.cast[1].0] = Some(other_says);
        game.rest(1);
        let [own, other] = [0, 1].map(|index| game.cast[index].0);
        assert!(game.places()[0].distance(point([ends[0], 0.0])) < 0.02, "{:?}", game.places());
        assert_eq!(game.places()[1], point([ends[1], 0.0]));
        assert_eq!(game.met, [(own, other), (other, own)]);
    }
}

#[test]
fn a_paused_game_eases_no_one() {
    let mut game = Game::of_discs(Soft, &[[0.0, 0.0], [5.0, 0.0]]);
    game.level.step_all(
        game.cast.iter_mut().map(|(handle, one)| (*handle, one)),
        0.0,
        1,
        &[],
        |_, _, _, _| Soft,
    );
    assert_eq!(game.places(), [Point::ZERO, point([5.0, 0.0])]);
}

#[test]
fn soft_is_solid_for_anything_but_a_character_of_the_call() {
    let mut level = Space::new();
    level.insert(rect(10.0, -9.0, 20.0, 9.0), 1, ());
    let mut hero = Character::new(DISC, [0.0, 0.0]);
    hero.velocity.x = 30.0;
    let (handle, mut alone) = (level.insert(DISC, 2, ()), hero.clone());
    alone.step(&level, 1.0, 1, &[], |_, _| Soft);
    level.step_all([(handle, &mut hero)], 1.0, 1, &[], |_, _, _, _| Soft);
    assert_eq!([hero.position, alone.position], [point([4.0, 0.0]); 2]);
}

#[test]
fn a_horde_that_presses_on_a_point_is_still_and_not_deep() {
    let mut game = Game::of_discs(Soft, &ranks(16, 16.0, [-120.3, -119.1]));
    let press = |_, at: Point| -at.normalize_or_zero();
    (0..200).for_each(|_| game.step(press));
    let before = game.places();
    game.step(press);
    let shake: f32 = before.iter().zip(game.places()).map(|(from, to)| from.distance(to)).sum();
    assert!(game.deepest() < 6.0 && shake / 256.0 < 0.15, "{} deep, {shake}", game.deepest());
}

#[test]
fn a_horde_gets_through_a_door_in_any_order() {
    let mut game = Game::of_discs(Soft, &ranks(7, 18.0, [-130.0, -54.0]));
    game.add_wall(rect(0.0, 15.0, 8.0, 999.0));
    game.add_wall(rect(0.0, -999.0, 8.0, -15.0));
    let mut reversed = game.clone();
    reversed.cast.reverse();
    let heading =
        |_, at: Point| if at.x < 0.0 { (point([12.0, 0.0]) - at).normalize() } else { Point::X };
    for _ in 0..450 {
        game.step(heading);
        reversed.step(heading);
    }
    reversed.cast.reverse();
    assert!(game.cast == reversed.cast && game.places().iter().all(|at| at.x > 14.0));
}

#[test]
fn two_who_meet_on_one_line_get_past_each_other() {
    for body in [Shape::from(DISC), rect(-6.0, -6.0, 6.0, 6.0).into()] {
        let mut game = Game::of_discs(Soft, &[[-20.0, 0.0], [20.0, 0.0]]);
        game.cast.iter_mut().for_each(|(_, one)| one.shape = body.clone());
        for _ in 0..100 {
            game.step(|index, _| [Point::X, -Point::X][index]);
            assert!(game.deepest() < 2.0);
        }
        assert!(game.places()[0].x > 20.0 && game.places()[1].x < -20.0, "{:?}", game.places());
    }
}

#[test]
fn a_heavy_one_goes_straight_through_and_the_light_ones_make_way() {
    let mut game =
        Game::of_discs(Soft, &[vec![[-30.0, 28.0]], ranks(5, 14.0, [0.0, 0.0])].concat());
    game.level[game.cast[0].0] = Some(Pass);
    for _ in 0..100 {
        game.step(|index, _| if index == 0 { Point::X * 1.5 } else { Point::ZERO });
        assert!(game.deepest() < 6.0, "{}", game.deepest());
    }
    assert_eq!(game.places()[0], point([120.0, 28.0]));
}

#[test]
fn a_horde_neither_enters_nor_moves_one_that_calls_it_solid() {
    let mut game =
        Game::of_discs(Soft, &[vec![[0.0, 0.0]], ranks(6, 14.0, [20.0, -35.0])].concat());
    game.level[game.cast[0].0] = Some(Solid);
    for _ in 0..100 {
        game.step(|_, at| -at.normalize_or_zero() * 2.0);
        assert!(game.places()[1..].iter().all(|&at| !penetrates(&DISC, &DISC.translated(at))));
    }
    assert_eq!(game.places()[0], Point::ZERO);
}

#[test]
fn soft_ones_under_gravity_land_and_spread_sideways() {
    let mut game = Game::of_blocks(Soft, &[[0.0, 0.0], [0.0, 0.0], [1.0, 30.0], [0.0, 70.0]]);
    game.rest(90);
    assert!(
        game.deepest() < 0.1 && game.places().iter().all(|at| at.y == 0.0),
        "{:?}",
        game.places()
    );
}

#[test]
fn solid_ones_from_one_spawn_point_end_exactly_apart() {
    for (says, count) in
        [Solid, Push].into_iter().flat_map(|says| [2, 3, 5, 12].map(|count| (says, count)))
    {
        for new in [Game::of_discs, Game::of_blocks] {
            let mut game = new(says, &vec![[0.0, 0.0]; count]);
            game.rest(150);
            assert_eq!(game.deepest(), 0.0, "{says:?}: {:?}", game.places());
            assert!(game.places().iter().all(|at| at.length() <= 6.5 * count as f32));
        }
    }
}

#[test]
fn a_spawn_by_a_wall_comes_apart_on_its_open_side() {
    for says in [Solid, Push] {
        let mut game = Game::of_blocks(says, &[[0.0, 0.0]; 4]);
        game.add_wall(rect(-16.0, 0.0, -6.0, 99.0));
        game.rest(150);
        assert_eq!(game.deepest(), 0.0, "{says:?}: {:?}", game.places());
    }
}

#[test]
fn one_that_is_sunk_a_little_in_a_head_comes_to_stand_on_it() {
    let mut game = Game::of_blocks(Solid, &[[0.0, 0.0], [1.0, 22.0]]);
    game.rest(30);
    assert_eq!(game.places(), [Point::ZERO, point([1.0, 24.0])]);
    assert_eq!(game.cast[1].1.ground().unwrap().0, game.cast[0].0);
}

#[test]
fn an_easing_pushes_a_neighbour_that_gives_way_and_no_other() {
    let places = [[0.0, 0.0], [4.0, 0.0], [-12.0, 0.0], [16.0, 0.0]];
    let [mut solid, mut push] = [Solid, Push].map(|says| Game::of_blocks(says, &places));
    solid.rest(30);
    push.rest(30);
    assert_eq!(solid.places(), places.map(point));
    assert!(push.deepest() == 0.0 && push.places()[2].x < -15.9 && push.places()[3].x > 19.9);
}
