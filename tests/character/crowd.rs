//! Law 19: characters that stand on, push and block each other in `step_all`.

use crate::support::generators::literals::{polygon, rect};
use crate::support::laws::{crowd, excuses};
use Surface::{Pass, Push, Solid};
use graze2d::*;

const DT: f32 = 1.0 / 60.0;

struct Game {
    level: Space<Surface>,
    cast: Vec<(Handle, Character)>,
    reported: Vec<(Handle, Handle)>,
    /// What the next platform is.
    lift: Surface,
}

impl Game {
    /// Crates of 10 by 10 with their left feet at some places, on a floor. They have landed.
    fn new(surface: Surface, places: &[[f32; 2]], walls: &[Shape]) -> Self {
        let (mut level, body) = (Space::new(), rect(0.0, 0.0, 10.0, 10.0));
        level.insert(rect(-999.0, -9.0, 999.0, 0.0), 1, Solid);
        level.insert_all(walls.iter().map(|wall| (wall.clone(), 1, Solid)));
        let cast = places
            .iter()
            .map(|&at| (level.insert(body, 1, surface), Character::new(body, at)))
            .collect();
        let mut game = Self { level, cast, reported: Vec::new(), lift: Solid };
        game.step(&[], &[]);
        game
    }

    /// The first few run, by so much in a frame.
    fn step(&mut self, runs: &[f32], moved: &[Platform]) {
        for (index, (_, one)) in self.cast.iter_mut().enumerate() {
            one.velocity =
                point([runs.get(index).unwrap_or(&0.0) * 60.0, one.velocity.y - 900.0 * DT]);
        }
        let all = self.cast.iter_mut().map(|(handle, one)| (*handle, one));
        self.reported.clear();
        let meet = |_: &Space<_>, own, other, _: &Hit| self.reported.push((own, other));
        self.level.step_all_with(all, DT, 1, moved, |level, _, other, _| level[other], meet);
    }

    fn run(&mut self, runs: &[f32], frames: usize) {
        (0..frames).for_each(|_| self.step(runs, &[]));
    }

    /// A platform that goes the same way in each frame.
    fn drive(&mut self, shape: Aabb, by: [f32; 2], frames: u8) {
        let handle = self.level.insert(shape, 1, self.lift);
        for frame in 1..=frames {
            let [from, to] = [frame - 1, frame].map(|frame| point(by) * f32::from(frame));
            self.level.set_shape(handle, shape.translated(to));
            self.step(&[], &[Platform::new(handle, Pose::new(from, 0.0), Pose::new(to, 0.0))]);
        }
    }

    #[track_caller]
    fn assert_at(&self, places: &[[f32; 2]]) {
        let got: Vec<_> =
            self.cast.iter().map(|one| (one.1.position, one.1.is_crushed())).collect();
        assert!(
            got.iter().zip(places).all(|(got, &at)| got.0.distance(at.into()) < 0.01 && !got.1),
            "{got:?}"
        );
    }
}

fn row(len: u8, first: f32, y: f32) -> Vec<[f32; 2]> {
    (0..len).map(|index| [first + 10.0 * f32::from(index), y]).collect()
}

#[test]
fn in_random_rooms_each_ends_free_or_crushed_in_any_order_and_in_a_mirror() {
    let frames = (0..250).map(crowd::play);
    assert!(excuses::assert_rare(|| frames.sum::<usize>()) > 10_000);
}

/// In this room a turning platform moves a row as one, up to a capsule that began far from it.
#[test]
fn two_that_began_far_apart_are_solid_when_a_platform_brings_them_together() {
    assert!(crowd::play(35_824_848) > 5);
}

#[test]
fn a_tall_stack_rides_a_lift_any_way() {
    let stack = |x: f32, y: f32| {
        (0..30_u8).map(|level| [x, y + 10.0 * f32::from(level * 7 % 30)]).collect::<Vec<_>>()
    };
    for by @ [x, y] in [[0.0, 1.3], [0.7, -0.9], [-2.1, 0.0]] {
        let (deck, mut game) = (rect(-9.0, 46.0, 19.0, 50.0), Game::new(Solid, &[], &[]));
        let body = rect(0.0, 0.0, 10.0, 10.0);
        game.cast = stack(0.0, 50.0)
            .iter()
            .map(|&at| (game.level.insert(body, 1, Solid), Character::new(body, at)))
            .collect();
        game.drive(deck, by, 30);
        game.assert_at(&stack(30.0 * x, 50.0 + 30.0 * y));
        assert!(
            game.cast.iter().all(|one| one.1.ground_velocity().distance(point(by) * 60.0) < 0.01)
        );
    }
}

#[test]
fn a_one_way_lift_crushes_no_stack_against_a_ceiling() {
    let stack = [[0.0, 0.0], [0.0, 10.0], [0.0, 20.0], [0.0, 30.0]];
    let mut game = Game::new(Solid, &stack, &[rect(-9.0, 47.0, 19.0, 50.0).into()]);
    game.lift = Surface::OneWay;
    game.drive(rect(-9.0, -3.0, 19.0, -1.0), [0.0, 1.5], 8);
    assert!(
        game.cast.iter().all(|one| !one.1.is_crushed() && one.1.position.y <= 37.0),
        "{:?}",
        game.cast
    );
    let shape = |index: usize| game.level.shape(game.cast[index].0).unwrap();
    assert!((0..3).all(|index| !penetrates(shape(index), shape(index + 1))));
}

#[test]
fn a_piston_shoves_a_whole_row_and_crushes_only_at_the_wall() {
    for frames in [20, 21] {
        let mut game =
            Game::new(Solid, &row(20, 0.0, 0.0), &[rect(240.0, 0.0, 250.0, 50.0).into()]);
        game.drive(rect(-5.0, 1.0, 0.0, 9.0), [2.0, 0.0], frames);
        match frames {
            20 => game.assert_at(&row(20, 40.0, 0.0)),
            _ => assert!(
                game.cast.iter().any(|one| one.1.is_crushed())
                    && game.cast[19].1.position.x <= 230.0
            ),
        }
    }
}

#[test]
fn a_conveyor_takes_a_row_up_to_one_who_stands_and_crushes_none() {
    let ledge = rect(60.0, 11.0, 99.0, 21.0).into();
    let mut game = Game::new(Solid, &[[55.0, 21.0]], &[ledge, rect(65.0, 21.0, 99.0, 99.0).into()]);
    let body = rect(0.0, 0.0, 10.0, 14.0);
    game.cast.extend(
        row(3, 0.3, 10.0)
            .iter()
            .map(|&at| (game.level.insert(body, 1, Solid), Character::new(body, at))),
    );
    game.drive(rect(-99.0, 5.0, 40.0, 10.0), [1.1, 0.0], 40);
    game.assert_at(&[[55.0, 21.0], [25.0, 10.0], [35.0, 10.0], [45.0, 10.0]]);
}

#[test]
fn a_run_pushes_a_row_of_any_length_at_its_own_speed_and_adds_no_velocity() {
    for (len, run) in [(2, 1.5), (10, 1.5), (180, 1.5), (180, 1.37)] {
        let mut game = Game::new(Push, &row(len, -900.0, 0.0), &[]);
        game.run(&[run], 10);
        // Each position is rounded forwards, by at most a float step for each crate behind it.
        let last = game.cast[usize::from(len) - 1].1.position.x - 10.0 * f32::from(len - 1);
        assert!((last + 900.0 - 10.0 * run).abs() < 0.02, "{last}");
        game.assert_at(&row(2, 10.0 * run - 900.0, 0.0));
        assert_eq!(game.cast[0].1.velocity.x, run * 60.0);
        assert!(game.cast[1..].iter().all(|one| one.1.velocity == Point::ZERO));
        assert_eq!(game.cast[0].1.wall().unwrap().0, game.cast[1].0);
    }
}

#[test]
fn a_run_pushes_a_wall_of_crates_and_leaves_the_next_lane_alone() {
    let (mut level, block) = (Space::new(), rect(0.0, 0.0, 10.0, 10.0));
    let mut enter = |body: Aabb, at: [f32; 2]| {
        let mut one = Character::new(body, at);
        one.up = Point::ZERO;
        (level.insert(body, 1, ()), one)
    };
    // A blade meets 12 columns of bricks, 3 deep. The last crate only touches its corner.
    let mut cast = vec![enter(rect(0.0, 0.0, 10.0, 120.0), [0.0, 0.0])];
    for index in 0..33_u8 {
        let (column, lane) = (f32::from(index / 11), f32::from(index % 11));
        cast.push(enter(block, [10.0 + 10.0 * column, 10.0 * lane + 5.0 * (column % 2.0)]));
    }
    cast.push(enter(block, [10.0, 120.0]));
    let starts: Vec<_> = cast.iter().map(|one| one.1.position).collect();
    for _ in 0..20 {
        cast[0].1.velocity = point([1.25, 0.0]);
        level.step_all(
            cast.iter_mut().map(|(handle, one)| (*handle, one)),
            1.0,
            1,
            &[],
            |_, _, _, _| Push,
        );
    }
    let gone: Vec<_> = cast.iter().zip(starts).map(|(one, start)| one.1.position - start).collect();
    assert_eq!(gone, [vec![point([25.0, 0.0]); 34], vec![Point::ZERO]].concat());
}

#[test]
fn a_run_pushes_a_stack_as_one() {
    let mut game = Game::new(Push, &[[10.0, 0.0], [10.0, 10.0], [20.0, 0.0]], &[]);
    let tall = rect(0.0, 0.0, 10.0, 25.0);
    game.cast.insert(0, (game.level.insert(tall, 1, Push), Character::new(tall, [0.0, 0.0])));
    game.run(&[1.5], 20);
    game.assert_at(&[[30.0, 0.0], [40.0, 0.0], [40.0, 10.0], [50.0, 0.0]]);
}

/// At a speed that divides the distance, the runner meets the kerb and the crate on it at once.
#[test]
fn a_crate_is_pushed_up_a_kerb_at_any_speed() {
    for run in [0.5, 1.0, 2.0, 1.01, 5.0] {
        let mut game = Game::new(Push, &row(3, 0.0, 0.0), &[rect(50.0, 0.0, 999.0, 1.0).into()]);
        game.cast.iter_mut().for_each(|(_, one)| one.step_height = 2.0);
        game.run(&[run], (100.0 / run) as usize);
        let hero = game.cast[0].1.position;
        assert!(hero.x > 97.0 && hero.y == 1.0, "at {hero} with a run of {run}");
    }
}

#[test]
fn a_piston_gathers_a_row_and_keeps_it_flush() {
    let mut game = Game::new(Solid, &[[3.3, 0.0], [17.1, 0.0], [30.7, 0.0], [30.7, 10.0]], &[]);
    game.drive(rect(-5.0, 1.0, 0.0, 9.0), [1.7, 0.0], 20);
    game.assert_at(&[[34.0, 0.0], [44.0, 0.0], [54.0, 0.0], [54.0, 10.0]]);
}

#[test]
fn a_pyramid_rides_a_lift_as_one() {
    let pyramid = |by: Point| {
        let course = |level: u8| {
            row(8 - level, 5.0 * f32::from(level) + by.x, 50.0 + 10.0 * f32::from(level) + by.y)
        };
        (0..8).flat_map(course).collect::<Vec<_>>()
    };
    for by in [[0.0, 1.3], [0.7, 1.1], [-0.3, -0.9]] {
        let (mut game, body) = (Game::new(Solid, &[], &[]), rect(0.0, 0.0, 10.0, 10.0));
        let enter = |at| (game.level.insert(body, 1, Solid), Character::new(body, at));
        game.cast = pyramid(Point::ZERO).into_iter().map(enter).collect();
        game.drive(rect(-9.0, 46.0, 99.0, 50.0), by, 30);
        game.assert_at(&pyramid(point(by) * 30.0));
    }
}

#[test]
fn a_pushed_crate_keeps_to_the_ground_and_carries_its_load() {
    let hill = polygon(&[30.0, 0.0, 70.0, 12.0, 110.0, 0.0]).into();
    let mut game = Game::new(Push, &[[0.0, 0.0], [10.0, 0.0], [14.0, 10.0]], &[hill]);
    for _ in 0..100 {
        game.step(&[1.5], &[]);
        assert!(game.cast.iter().all(|one| one.1.ground().is_some()), "{:?}", game.cast);
    }
    let [hero, pushed, load] = [0, 1, 2].map(|index| game.cast[index].1.position);
    assert!(
        hero.x > 140.0 && (load - pushed).distance(point([4.0, 10.0])) < 0.01,
        "{hero} {pushed} {load}"
    );
}

#[test]
fn a_queue_keeps_its_speed_whoever_came_first() {
    for run in [2.0, -2.0] {
        let mut game = Game::new(Solid, &row(12, 0.0, 0.0), &[]);
        game.run(&[run; 12], 5);
        game.assert_at(&row(12, 5.0 * run, 0.0));
    }
}

#[test]
fn a_jump_lifts_a_rider_as_far_as_the_ceiling_and_crushes_none() {
    let mut game =
        Game::new(Solid, &[[0.0, 0.0], [0.0, 10.0]], &[rect(-9.0, 27.0, 19.0, 30.0).into()]);
    game.cast[0].1.velocity.y = 255.0;
    game.run(&[], 1);
    game.assert_at(&[[0.0, 4.0], [0.0, 14.0]]);
    game.run(&[], 1);
    assert!(game.cast[0].1.ceiling().is_some() && game.cast[1].1.position.y <= 17.0);
    game.run(&[], 30);
    game.assert_at(&[[0.0, 0.0], [0.0, 10.0]]);
}

#[test]
fn each_reports_once_what_it_really_meets() {
    let mut game = Game::new(Push, &[[0.0, 0.0], [12.0, 0.0]], &[]);
    let floor = game.level.iter().next().unwrap().0;
    let coins = [11.0, 24.0, 40.0].map(|x| game.level.insert(Circle::new([x, 5.0], 0.5), 1, Pass));
    game.step(&[6.0], &[]);
    game.reported.retain(|meeting| meeting.1 != floor);
    let [hero, pushed] = [0, 1].map(|index| game.cast[index].0);
    assert_eq!(game.reported, [(hero, coins[0]), (hero, pushed), (pushed, coins[1])]);
}

#[test]
fn stale_repeated_and_invalid_ones_are_skipped() {
    let mut game =
        Game::new(Solid, &[[0.0, 0.0], [20.0, 0.0], [40.0, 0.0], [60.0, 0.0], [80.0, 0.0]], &[]);
    game.level.remove(game.cast[1].0);
    game.cast[2].1.step_height = f32::NAN;
    game.cast[3].1.shape = Circle::new(Point::ZERO, -1.0).into();
    game.cast.push(game.cast[4].clone());
    game.run(&[4.0; 6], 10);
    game.assert_at(&[[30.0, 0.0], [20.0, 0.0], [40.0, 0.0], [60.0, 0.0], [80.0, 0.0], [80.0, 0.0]]);
}

/// From the first three starts, an arch once held for hundreds of frames.
#[test]
fn discs_shoulder_through_a_door() {
    [0.0, 0.17, 0.26, 0.5].into_iter().for_each(through_a_door);
}

fn through_a_door(aside: f32) {
    let mut level = Space::new();
    level.insert_all(
        [rect(0.0, 15.0, 5.0, 500.0), rect(0.0, -500.0, 5.0, -15.0)].map(|wall| (wall, 1, ())),
    );
    let disc = Circle::new(Point::ZERO, 5.0);
    let enter = |index: u8| {
        let at = [-20.0 - 13.0 * f32::from(index / 8), 13.1 * f32::from(index % 8) - 44.0 + aside];
        (level.insert(disc, 1, ()), Character::new(disc, at))
    };
    let mut cast: Vec<_> = (0..48).map(enter).collect();
    for _ in 0..300 {
        for (_, one) in &mut cast {
            let heading =
                if one.position.x < 0.0 { point([10.0, 0.0]) - one.position } else { Point::X };
            (one.up, one.velocity) = (Point::ZERO, heading.normalize());
        }
        level.step_all(
            cast.iter_mut().map(|(handle, one)| (*handle, one)),
            1.0,
            1,
            &[],
            |_, _, _, _| Push,
        );
        assert!(
            level
                .pairs(1, 1)
                .all(|(a, b)| !penetrates(level.shape(a).unwrap(), level.shape(b).unwrap()))
        );
    }
    assert!(cast.iter().all(|one| one.1.position.x > 10.0));
}
