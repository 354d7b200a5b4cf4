//! Paths that pass within rounding of a corner, where the manual allows either face. The builds of
//! a level do differ here. Each must give one of the two answers, and a lawful path.

use crate::support::generators::maps::Map;
use crate::support::oracles::cspace::ConfigurationSpace;
use crate::support::oracles::paths::{Move, Outcome};
use crate::support::oracles::tolerance::tolerance;
use graze2d::*;

/// The outcome of a move or a probe in every build, each checked against the geometry.
fn lawful_outcomes(
    map: &Map,
    mover: impl Into<Shape>,
    given: Move,
    run: fn(Move, &Space<()>, &Shape) -> Outcome,
) -> Vec<Outcome> {
    let (mover, tiles) = (mover.into(), map.tiles());
    let configuration = ConfigurationSpace::new(&mover, &tiles, tolerance(&tiles) as f32);
    let judged = |(build, space): (&str, Space<()>)| {
        let outcome = run(given, &space, &mover);
        if let Err(fault) = given.judge(&configuration, &outcome) {
            panic!("in {build}, {fault}: {outcome:?}");
        }
        outcome
    };
    map.builds().into_iter().map(judged).collect()
}

fn is_near_one(got: Point, lawful: [[f32; 2]; 2], tolerance: f32) -> bool {
    lawful.iter().any(|&one| got.distance(point(one)) <= tolerance)
}

/// The tip touches the wall, and the ceiling is one float step above. The motion closes on both.
#[test]
fn a_segment_in_a_corner_probes_the_wall_or_the_ceiling() {
    let corner = Map::new(16.0, [-1, 5], &["##", ".#"]);
    let stick = Segment::new([-4.0, 0.0], [4.0, 0.0]);
    let (from, by) = (point([-4.0, 95.999_99]), point([0.063_646_32, 38.644_69]));
    let given = Move { from, by, response: Response::Stick };
    for Outcome { hits, .. } in lawful_outcomes(&corner, stick, given, Move::probe) {
        let is_a_face = [Point::NEG_X, Point::NEG_Y].contains(&hits[0].normal);
        assert!(is_a_face && hits[0].t < 1e-6, "{hits:?}");
    }
}

/// At the second bounce the centre is at y = 0.160122, just above the right tile. The round corner
/// has a normal of (-1, 0.000122 / 0.06) there, and is only 1.2e-7 behind the flat face, which is
/// less than e. The third bounce, off the corner of the left tile, makes the difference eight times
/// as large.
#[test]
fn a_disc_bounces_off_the_end_of_a_face_or_off_its_corner() {
    let gap = Map::new(0.16, [0, 0], &["#...", "...#"]);
    let disc = Circle::new(Point::ZERO, 0.06);
    let (from, by) =
        (point([0.265_252_32, 0.161_619_54]), point([-0.530_504_64, -0.003_239_095_2]));
    let given = Move { from, by, response: Response::Bounce(1.0) };
    for Outcome { hits, .. } in lawful_outcomes(&gap, disc, given, Move::run) {
        let is_lawful = is_near_one(hits[1].normal, [[-1.0, 0.0], [-1.0, 0.002_035]], 1e-5);
        assert!(is_lawful && hits.len() == 3, "{hits:?}");
    }
}

/// At the last bounce the upper centre is 0.006 beside the tile, where the corner is 9e-6 behind
/// the flat face.
#[test]
fn a_capsule_bounces_off_the_end_of_a_face_or_off_its_corner() {
    let ledge = Map::new(16.0, [-2, 1], &["#"]);
    let capsule = Capsule::new([0.0, -3.0], [0.0, 3.0], 2.0);
    let (from, by) = (point([-11.988_11, 5.0]), point([-22.700_357, 34.0]));
    let given = Move { from, by, response: Response::Bounce(1.0) };
    for Outcome { hits, .. } in lawful_outcomes(&ledge, capsule, given, Move::run) {
        assert!(is_near_one(hits[0].normal, [[0.0, -1.0], [0.002_97, -1.0]], 1e-5), "{hits:?}");
    }
}

/// The segment slides down a wall on its right, 1e-10 short of x = 0. Below that wall's end, the
/// corner of a tile on its left is also at x = 0. It lands on that corner, or steps aside and
/// brushes past.
#[test]
fn a_segment_that_leaves_a_wall_lands_on_the_next_corner_or_brushes_past() {
    let map = Map::new(1.0, [-1, 0], &[".#", "..", "#."]);
    let stick = Segment::new([0.0, -0.375], [0.0, 0.375]);
    let (from, by) = (point([-1.170_662_2e-10, 2.625]), point([1.5, -1.875]));
    let given = Move { from, by, response: Response::Slide };
    for outcome in lawful_outcomes(&map, stick, given, Move::run) {
        assert!(is_near_one(outcome.position, [[0.0, 1.375], [0.0, 0.75]], 1e-6), "{outcome:?}");
    }
}
