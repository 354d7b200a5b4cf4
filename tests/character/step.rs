//! Law 16: one character on slopes, stairs, walls and one-way surfaces.

use crate::support::generators::cases::Case;
use crate::support::generators::literals::rect;
use crate::support::generators::rig;
use crate::support::laws::character;
use allocation_counter::measure;
use graze2d::*;

const DT: f32 = 1.0 / 60.0;

fn level(shapes: &[Aabb]) -> Space<usize> {
    let mut space = Space::new();
    space.insert_all((0..).zip(shapes).map(|(number, &shape)| (shape, 1, number)));
    space
}

fn hero(position: [f32; 2], velocity: [f32; 2]) -> Character {
    let mut hero = Character::new(rect(-6.0, 0.0, 6.0, 24.0), position);
    hero.velocity = velocity.into();
    hero
}

#[test]
fn it_keeps_to_hills_at_its_speed_and_does_not_creep() {
    (0..60).for_each(character::hills);
}

#[test]
fn it_takes_steps_of_its_height_and_no_higher() {
    (0..40).for_each(character::stairs);
}

#[test]
fn walls_wedges_and_ceilings_do_as_a_player_expects() {
    (0..60).for_each(character::walls);
}

#[test]
fn a_one_way_row_holds_only_from_above() {
    (0..150).for_each(character::one_way);
}

#[test]
fn hills_stairs_walls_and_one_way_rows_are_the_same_on_a_grid() {
    for play in [character::hills, character::stairs, character::walls, character::one_way] {
        (0..30).for_each(|seed| play(seed | rig::ON_A_GRID));
    }
}

#[test]
fn an_overlap_is_pushed_out_where_it_is_however_thin_or_far() {
    let sword = Shape::from(Segment::new([0.0, 12.0], [14.0, 12.0]));
    let body = Shape::from(rect(-6.0, 0.0, 6.0, 24.0));
    let armed = Compound::new([body.clone(), sword]).unwrap().into();
    let pole = Segment::new([0.0, 0.0], [0.0, 12.0]).into();
    for (body, x) in [(armed, 100.0), (pole, 100.0), (Point::ZERO.into(), 100.0), (body, 8e6)] {
        let mut hero = Character::new(body, [x, -1.0]);
        hero.step(&level(&[rect(x - 99.0, -16.0, x + 99.0, 0.0)]), DT, 1, &[], |_, _| {
            Surface::Solid
        });
        assert!(hero.position.distance(point([x, 0.0])) < 1e-3, "{hero:?}");
    }
}

#[test]
fn platforms_carry_push_and_crush() {
    (0..100).for_each(character::platforms);
}

/// In these the rider is clear of the deck by just over a float step, and in it once it is rounded.
#[test]
fn rounding_does_not_put_a_rider_under_its_platform() {
    [5865, 12_717, 13_008, 20_630, 112_869].into_iter().for_each(character::platforms);
}

#[test]
fn a_random_player_never_sinks_and_replays() {
    (0..200).for_each(|seed| character::rooms(seed, 100));
}

#[test]
fn a_nudge_takes_a_jump_past_a_corner_by_the_least() {
    let ceiling = level(&[rect(4.0, 30.0, 99.0, 40.0)]);
    for (nudge, end) in [(0.0, [0.0, 6.0]), (1.5, [0.0, 6.0]), (3.0, [-2.0, 10.0])] {
        let mut hero = hero([0.0, 0.0], [0.0, 10.0]);
        hero.corner_nudge = nudge;
        hero.step(&ceiling, 1.0, 1, &[], |_, _| Surface::Solid);
        assert!(
            hero.position.distance(end.into()) < 1e-5 && hero.ceiling().is_some() == (nudge < 2.0),
            "{hero:?}"
        );
    }
}

#[test]
fn from_above_everything_is_a_wall_and_platforms_still_push() {
    let (mut space, mut hero) = (
        level(&[rect(-99.0, -9.0, 99.0, 0.0), rect(-20.0, 0.0, -19.0, 50.0)]),
        hero([0.0, 5.0], [10.0, -10.0]),
    );
    hero.up = Point::ZERO;
    hero.step(&space, 1.0, 1, &[], |_, _| Surface::OneWay);
    assert_eq!(
        (hero.position, hero.velocity, hero.ground().is_some(), hero.wall().is_some()),
        (point([10.0, 0.0]), point([10.0, 0.0]), false, true)
    );
    let door = space.iter().nth(1).unwrap().0;
    space.set_shape(door, rect(40.0, 0.0, 41.0, 50.0));
    hero.step(
        &space,
        0.0,
        1,
        &[Platform::new(door, Pose::IDENTITY, Pose::new([60.0, 0.0], 0.0))],
        |_, _| Surface::Solid,
    );
    assert_eq!(hero.position, point([47.0, 0.0]));
}

#[test]
fn it_runs_round_a_small_planet() {
    let (mut space, mut hero) =
        (Space::new(), Character::new(Circle::new(Point::ZERO, 5.0), [0.0, 45.0]));
    space.insert(Circle::new(Point::ZERO, 40.0), 1, ());
    for _ in 0..300 {
        hero.up = hero.position;
        hero.velocity = hero.up.normalize().rotate(point([-900.0 * DT, 90.0]));
        hero.step(&space, DT, 1, &[], |_, _| Surface::Solid);
        assert!(hero.ground().is_some() && (hero.position.length() - 45.0).abs() < 1e-3);
    }
    // 450 along a circle of radius 45.
    assert!(
        hero.position.angle_to(Point::from_angle(10.0).perp()).abs() < 0.02,
        "{}",
        hero.position
    );
}

#[test]
fn only_what_is_really_met_is_reported_and_a_step_allocates_nothing() {
    // A floor, a wall, a coin on the way, one behind the wall and one under the floor, and a heap.
    let mut shapes = vec![
        rect(-99.0, -1.0, 99.0, 0.0),
        rect(50.0, 0.0, 51.0, 99.0),
        rect(20.0, 9.0, 21.0, 10.0),
        rect(52.0, 0.0, 53.0, 9.0),
        rect(0.0, -3.0, 40.0, -2.0),
    ];
    shapes.extend([rect(30.0, 9.0, 31.0, 10.0); 100]);
    let (space, mut hero, mut reported) =
        (level(&shapes), hero([0.0, 0.0], [90.0, -1.0]), Vec::with_capacity(200));
    hero.step_height = 4.0;
    let surface = |handle, _: &Hit| if space[handle] < 2 { Surface::Solid } else { Surface::Pass };
    let used = measure(|| {
        hero.step_with(&space, 1.0, 1, &[], surface, |handle, _| reported.push(space[handle]))
    });
    reported.sort_unstable();
    reported.dedup();
    assert_eq!(
        (used.count_total, hero.position, &reported[..4], reported.len()),
        (0, point([44.0, 0.0]), &[0, 1, 2, 5][..], 103)
    );
}

#[test]
fn bad_numbers_and_stale_platforms_leave_it_where_it_was() {
    let mut space = level(&[rect(-99.0, -9.0, 99.0, 0.0); 2]);
    let spoil: [fn(&mut Character); 4] = [
        |hero| hero.velocity.x = f32::INFINITY,
        |hero| hero.up.x = f32::NAN,
        |hero| hero.step_height = f32::NAN,
        |hero| hero.shape = Circle::new(Point::ZERO, -1.0).into(),
    ];
    for spoil in spoil {
        let mut hero = hero([0.0, 5.0], [9.0, -9.0]);
        spoil(&mut hero);
        hero.step(&space, DT, 1, &[], |_, _| Surface::Solid);
        assert_eq!(hero.position, point([0.0, 5.0]));
    }
    let mut hero = hero([0.0, 0.0], [0.0, -9.0]);
    hero.step(&space, DT, 1, &[], |_, _| Surface::Solid);
    let gone = hero.ground().unwrap().0;
    space.remove(gone);
    hero.step(
        &space,
        DT,
        1,
        &[Platform::new(gone, Pose::IDENTITY, Pose::new([9.0, 9.0], 0.0))],
        |_, _| Surface::Solid,
    );
    assert!(hero.position == Point::ZERO && hero.ground().is_some());
    assert_eq!(
        serde_json::from_str::<Character>(&serde_json::to_string(&hero).unwrap()).unwrap(),
        hero
    );
}

#[test]
fn no_shape_or_speed_makes_it_panic_or_leave_the_numbers() {
    let rng = &mut fastrand::Rng::with_seed(51);
    for case in (0..600).map(|seed| Case::new(seed, [seed as usize % 12, seed as usize / 12 % 12]))
    {
        let (mut space, mut hero) = (Space::new(), Character::new(case.a, Point::ZERO));
        let (wall, surface) =
            (space.insert(case.b, 1, ()), [Surface::Solid, Surface::OneWay][rng.usize(..2)]);
        for _ in 0..2 {
            (hero.velocity, hero.step_height) = (case.motion, case.max_t);
            hero.step(
                &space,
                1.0,
                1,
                &[Platform::new(wall, Pose::new(case.motion.perp(), 0.3), Pose::IDENTITY)],
                |_, _| surface,
            );
            assert!(hero.position.is_finite());
        }
    }
}

/// The bottom row is solid, and every other cell that is there can be passed.
#[test]
fn cells_that_are_passed_hide_nothing_and_hold_nothing() {
    let ladder = |column, row| row == 0 || column == 2;
    let play = |is_there: &dyn Fn(u32, u32) -> bool, shelf: usize, start: [f32; 2], run: f32| {
        let mut level = Space::new();
        level.insert(TileGrid::from_fn([0.0, 0.0], [16.0, 16.0], 5, 6, is_there).unwrap(), 1, ());
        let mut hero = hero(start, [0.0, 0.0]);
        for _ in 0..90 {
            hero.velocity = point([run, hero.velocity.y - 900.0 * DT]);
            hero.step(&level, DT, 1, &[], |_, hit| match hit.part.unwrap() / 5 {
                0 => Surface::Solid,
                row if row == shelf => Surface::OneWay,
                _ => Surface::Pass,
            });
        }
        assert!(hero.ground().is_some(), "{hero:?}");
        hero.position
    };
    assert_eq!(
        play(&ladder, 9, [10.0, 16.0], 30.0),
        point([55.0, 16.0]),
        "past the foot of a ladder"
    );
    assert_eq!(
        play(&|_, _| true, 9, [40.0, 60.0], 0.0),
        point([40.0, 16.0]),
        "to the bed of a pool"
    );
    assert_eq!(play(&|_, _| true, 2, [40.0, 60.0], 0.0), point([40.0, 48.0]), "onto a shelf in it");
}

#[test]
fn a_push_out_of_a_wall_goes_into_the_side_of_a_one_way_ledge() {
    let level = level(&[rect(-99.0, -99.0, 0.0, 99.0), rect(11.5, 8.0, 99.0, 12.0)]);
    let mut hero = hero([5.0, 0.0], [0.0, 0.0]);
    hero.step(&level, DT, 1, &[], |other, _| [Surface::Solid, Surface::OneWay][level[other]]);
    assert_eq!((hero.position, hero.is_crushed()), (point([6.0, 0.0]), false));
}
