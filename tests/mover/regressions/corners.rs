//! Paths that pass within rounding of a corner. Each build of a level must give a lawful path.
//! Where the manual allows either face the builds do differ, and each must give one of the two
//! answers.

use crate::support::generators::maps::Map;
use crate::support::generators::spaces::space_of;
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

/// The slide goes down the wall, which is all but square to the motion. Rounding its end away from
/// the wall made it seem to have gone backwards, and the whole move was dropped.
#[test]
fn a_slide_that_ends_no_further_forwards_is_not_undone() {
    let corner = Map::new(1.0, [1, -4], &[".#", "##"]);
    let (from, by) = (point([1.999_999_9, -2.999_875_8]), point([2.000_000_2, -0.000_248_432_16]));
    let given = Move { from, by, response: Response::Slide };
    for outcome in lawful_outcomes(&corner, Point::ZERO, given, Move::run) {
        assert!(outcome.position.distance(point([2.0, -3.0])) < 1e-6, "{outcome:?}");
    }
}

/// The triangle fills a cell, with a vertex in each lower corner and its tip on the ceiling. How
/// the walls are cut into parts must not decide which of them it is said to hit.
#[test]
fn a_mover_with_no_room_at_all_hits_the_most_head_on_face() {
    let cell = Map::new(1.0, [-1, -1], &["###", "#.#", "#◤#"]);
    let triangle = Triangle::new([0.0, 0.0], [1.0, 0.0], [0.5, 1.0]);
    for (build, space) in cell.builds() {
        for (by, normal) in [([5.0, 4.0], Point::NEG_X), ([4.0, 5.0], Point::NEG_Y)] {
            let (_, hit) = space.probe(&triangle, by, 1, |_, _| true).unwrap();
            assert_eq!((hit.t, hit.normal), (0.0, normal), "by {by:?} in {build}");
        }
    }
}

/// The triangle skims the top of a notch, and ends with a vertex on the far wall. Rounding takes it
/// a float step in, and it was said to have hit a floor at the near rim, which it has left behind.
#[test]
fn a_corner_that_only_rounding_brushes_is_no_hit() {
    let notch = Map::new(0.16, [1, 2], &["...#", "#◥◢#"]);
    let triangle = Triangle::new([-0.02, -0.06], [0.02, -0.06], [0.0, 0.06]);
    let (from, by) = (point([0.299_999_98, 0.54]), point([0.32, -5.960_464_5e-8]));
    let given = Move { from, by, response: Response::Stick };
    for Outcome { hits, .. } in lawful_outcomes(&notch, triangle, given, Move::run) {
        assert!(hits.iter().all(|hit| hit.point.x > 0.59), "{hits:?}");
    }
}

/// The box is tilted by 0.6°, and wedges between the floor and the tip above it. Backing out by a
/// few float steps was reported as a hit on a wall that is not there.
#[test]
fn backing_out_of_a_narrow_wedge_is_no_hit() {
    let gap = Map::new(1.0, [-2, -4], &[".◢", "..", "##"]);
    let [low, high] = [point([0.244_481_03, -0.502_721_6]), point([0.255_488_66, 0.497_217_8])];
    let tilted = ConvexPolygon::hull([low, high, -low, -high]).unwrap();
    let from = point([-1.255_489_3, -2.497_278_5]);
    let given = Move { from, by: point([0.5, 0.0]), response: Response::Slide };
    for Outcome { hits, .. } in lawful_outcomes(&gap, tilted, given, Move::run) {
        assert!(hits.iter().all(|hit| hit.normal.y.abs() > 0.99), "{hits:?}");
    }
}

/// The segment jams between a floor and a ceiling that it just spans. Each try of the search for a
/// position that fits was reported.
#[test]
fn backing_off_does_not_report_each_try() {
    let gap = Map::new(0.16, [0, 3], &[".#", "..", "##"]);
    let stick = Segment::new([-0.08, -0.08], [0.08, 0.08]);
    let (from, by) = (point([0.400_000_07, 0.879_999_94]), point([-0.640_000_1, -0.639_999_9]));
    let given = Move { from, by, response: Response::Slide };
    for Outcome { hits, .. } in lawful_outcomes(&gap, stick, given, Move::run) {
        assert!(hits.len() <= 5, "{hits:?}");
    }
}

/// The segment's tail is at a pinch, and a slope on the far side is in line with it.
#[test]
fn a_segment_is_not_held_by_a_slope_behind_its_tail() {
    let pinch = Map::new(0.16, [703, -85], &["#◤", ".◣"]);
    let stick = Segment::new([-0.06, -0.06], [0.06, 0.06]);
    let (from, by) = (point([112.58, -13.5]), point([-0.320_007_32, -0.319_999_7]));
    let given = Move { from, by, response: Response::Stick };
    for Outcome { hits, .. } in lawful_outcomes(&pinch, stick, given, Move::probe) {
        assert!(hits.is_empty(), "{hits:?}");
    }
}

/// The segment lies against the tip of a slope, a float step under the ceiling. That leaves it no
/// room to step off the tip, and it was stopped by the diagonal inside the ceiling's tile.
#[test]
fn a_segment_with_no_room_to_step_aside_slides_on_to_the_ceiling() {
    let nook = Map::new(0.16, [0, 2], &["##", "◣."]);
    let stick = Segment::new([0.0, -0.08], [0.0, 0.08]);
    let (from, by) = (point([0.16, 0.399_999_95]), point([-0.167_153_28, 0.065_014_17]));
    let given = Move { from, by, response: Response::Slide };
    for Outcome { hits, .. } in lawful_outcomes(&nook, stick, given, Move::run) {
        assert_eq!(hits.last().unwrap().normal, Point::NEG_Y, "{hits:?}");
    }
}

/// After its bounce the segment closes on the tip of the slope at an angle of 7e-10. It was turned
/// back as if by a wall.
#[test]
fn a_segment_that_barely_closes_on_a_tip_bounces_off_its_own_side() {
    let notch = Map::new(16.0, [-2, -1], &["#◢"]);
    let stick = Segment::new([-8.0, 0.0], [8.0, 0.0]);
    let (from, by) = (point([24.0, 2.235_72e-8]), point([-64.0, -4.471_44e-8]));
    let given = Move { from, by, response: Response::Bounce(1.0) };
    for Outcome { hits, .. } in lawful_outcomes(&notch, stick, given, Move::run) {
        assert!(hits.iter().all(|hit| hit.normal.x > -0.5), "{hits:?}");
    }
}

/// The point drifts across the line of the wall at an angle of 2e-14, which was taken for none. At
/// the ceiling it then stepped aside, out of the room.
#[test]
fn a_point_that_drifts_into_a_wall_stays_in_the_room() {
    let corner = Map::new(1.0, [-1, 2], &["##", "#."]);
    let (from, by) = (point([3.28626e-14, 1.999_999_4]), point([-4.929_390_2e-14, 3.000_000_7]));
    let given = Move { from, by, response: Response::Stick };
    for outcome in lawful_outcomes(&corner, Point::ZERO, given, Move::probe) {
        assert!(outcome.position.y < 3.001, "{outcome:?}");
    }
}

/// The point bounces from the wall to the slope, 2e-12 from where they meet. The top of the wall's
/// tile is on the other side of that pinch.
#[test]
fn a_point_in_a_pinch_meets_only_the_faces_on_its_side() {
    let mut pinch = TileGrid::new([701.0, -87.0], Point::ONE, 2, 1).unwrap();
    let half = pinch.add_tile([[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap();
    pinch.set(0, 0, half);
    pinch.set(1, 0, Tile::FULL);
    let (from, by) = (point([701.999_94, -87.0]), point([9.155_273_4e-5, 1.5]));
    let given = Move { from, by, response: Response::Bounce(1.0) };
    let Outcome { hits, .. } = given.run(&space_of([pinch]), &Point::ZERO.into());
    assert!(hits[1].normal.distance(point([1.0, -1.0]).normalize()) < 1e-6, "{hits:?}");
}

/// The box is tilted by 2°, and its lower corner is on the wall, 0.011 under the top. It has sunk
/// by less than a float step, which is enough for its side to touch the top corner.
#[test]
fn a_tilted_box_just_under_a_corner_slides_along_the_wall() {
    let block = Map::new(16.0, [703, -88], &["#"]);
    let [low, right] = [point([-3.923_872_2, -2.145_513_3]), point([4.070_734, -1.851_789_7])];
    let tilted = ConvexPolygon::hull([low, right, -low, -right]).unwrap();
    let (from, by) = (point([11_243.93, -1_390.159_3]), point([47.176_605, 24.867_313]));
    let given = Move { from, by, response: Response::Slide };
    for Outcome { hits, .. } in lawful_outcomes(&block, tilted, given, Move::run) {
        assert_eq!(hits[0].normal, Point::NEG_X, "{hits:?}");
    }
}

/// The box is tilted by 4°, and stops just short of wedging between two corners. The nearest
/// position that fits is found from the tip of that wedge.
#[test]
fn a_tilted_box_is_rounded_to_near_the_tip_of_a_wedge() {
    let shaft = Map::new(16.0, [704, -85], &["..#", "#.."]);
    let [right, top] = [point([8.120_814, -1.432_611_7]), point([7.839_594_4, 2.557_490_6])];
    let tilted = ConvexPolygon::hull([right, top, -right, -top]).unwrap();
    let (from, by) = (point([11_287.879, -1_341.973]), point([0.0, -0.594_360_35]));
    let given = Move { from, by, response: Response::Stick };
    for outcome in lawful_outcomes(&shaft, tilted, given, Move::run) {
        assert!(outcome.position.y < from.y - 0.004, "{outcome:?}");
    }
}
