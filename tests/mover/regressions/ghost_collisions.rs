//! Laws 10 and 13: moves that once met an internal edge. Each must go alike in every build of its
//! level.

use crate::support::generators::literals::rect;
use crate::support::generators::maps::Map;
use crate::support::generators::spaces::space_of;
use graze2d::*;

/// Checks the normal of a slide's first hit, and where the slide ends to within a thousandth of the
/// motion.
#[track_caller]
fn assert_slides(
    map: &Map,
    mover: impl Into<Shape>,
    [from, by]: [[f32; 2]; 2],
    normal: Point,
    end: [f32; 2],
) {
    let mover = mover.into();
    for (build, space) in map.builds() {
        let mut hits = Vec::new();
        let moved = space.move_shape(&mover, from, by, 1.0, 1, |_, hit| {
            hits.push(*hit);
            Response::Slide
        });
        let (_, probed) = space.probe(&mover.translated(from), by, 1, |_, _| true).unwrap();
        let has_normal = [hits[0], probed].iter().all(|hit| hit.normal.distance(normal) < 1e-4);
        let is_at_end = moved.position.distance(point(end)) < point(by).length() / 1000.0;
        assert!(has_normal && is_at_end, "in {build}: {moved:?} after {hits:?}, probe {probed:?}");
    }
}

/// The segment lies along the seam's own line, so the top of the lower tile passed for a face.
#[test]
fn a_level_segment_meets_a_wall_at_a_seam() {
    let map = Map::new(1.0, [2, 2], &["#.#", "..#"]);
    let stick = Segment::new([-0.5, 0.0], [0.5, 0.0]).translated([3.5, 3.0]);
    for (build, space) in map.builds().into_iter().filter(|build| build.0 != "segments") {
        let (_, hit) = space.probe(&stick, [3.0, -1.5], 1, |_, _| true).unwrap();
        assert_eq!((hit.t, hit.normal), (0.0, Point::NEG_X), "in {build}");
    }
}

/// The tip sank through the floor by a slop, and caught on the next tile's diagonal.
#[test]
fn a_segment_slides_its_tip_over_a_seam() {
    let floor = Map::new(1.0, [1, 0], &["###"]);
    let stick = Segment::new([-0.25, -0.25], [0.25, 0.25]);
    let motion = [[3.249_999_8, 1.250_000_1], [-1.082_371_2, -1.791_569_4]];
    assert_slides(&floor, stick, motion, Point::Y, [2.167_629, 1.25]);
}

/// The upper tip is two float steps above the corner. It sank past that, and the segment went down
/// the shaft.
#[test]
fn a_segment_that_just_spans_a_shaft_rests_its_side_on_the_corner() {
    let shaft = Map::new(16.0, [-1, 4], &["#.#"]);
    let stick = Segment::new([-8.0, -4.0], [8.0, 4.0]);
    // The part of the motion that is along the segment is (32 - 16) / 5 × (2, 1).
    let motion = [[8.0, 76.000_015], [16.0, -16.000_015]];
    assert_slides(&shaft, stick, motion, point([-1.0, 2.0]).normalize(), [14.4, 79.2]);
}

/// The segment's line runs from the tip of a slope on its left to the corner of a tile on its
/// right.
#[test]
fn a_segment_does_not_slip_through_a_pinch_between_two_corners() {
    let map = Map::new(16.0, [1, 2], &[".#", "..", "◤."]);
    let stick = Segment::new([0.0, -8.0], [0.0, 8.0]);
    for (build, space) in map.builds() {
        let (from, by) = ([32.000_004, 39.999_996], [-5.722_046e-6, 24.000_006]);
        let moved = space.move_shape(&stick, from, by, 1.0, 1, |_, _| Response::Slide);
        assert!(moved.position.distance(point([32.0, 56.0])) < 1e-4, "in {build}: {moved:?}");
    }
}

/// The box's corner meets the wall at the end of a tile's diagonal. Where x is rounded more
/// coarsely than y, the triangle behind the wall was not quite reached, and its corner passed for a
/// whole face.
#[test]
fn a_box_is_not_turned_by_a_diagonal_just_behind_a_wall() {
    let wall = Map::new(0.16, [704, -88], &["#"]);
    let motion = [[112.96, -13.679_999], [-0.210_010_53, -0.510_000_2]];
    assert_slides(&wall, rect(-0.02, -0.06, 0.02, 0.06), motion, Point::X, [112.82, -14.19]);

    let wall = Map::new(0.16, [707, -88], &["#", "#", "#"]);
    let motion = [[112.967_11, -14.16], [0.199_333_19, 0.479_999_54]];
    assert_slides(&wall, rect(-0.02, -0.08, 0.02, 0.08), motion, Point::NEG_X, [113.1, -13.68]);
}

/// The same cause, with the mover's own slanted side against the corner of the next tile.
#[test]
fn a_triangle_meets_a_wall_at_a_seam() {
    let wall = Map::new(0.16, [707, -88], &["#", "#"]);
    let triangle = Triangle::new([-0.08, -0.08], [0.08, -0.08], [0.0, 0.08]);
    let motion = [[112.880_005, -14.0], [0.24, 0.24]];
    assert_slides(&wall, triangle, motion, Point::NEG_X, [113.04, -13.76]);
}

/// The tip enters at a seam, by the slop of its slanted side. That is more than the ceiling's own
/// slop, so the next edge stopped it.
#[test]
fn a_tip_that_meets_a_ceiling_at_a_seam_slides_on() {
    let ceiling = Map::new(0.16, [701, -83], &["####"]);
    let diamond = ConvexPolygon::hull([[0.02, 0.0], [0.0, 0.04], [-0.02, 0.0], [0.0, -0.04]]);
    let motion = [[112.64, -13.48], [-0.24, 0.24]];
    assert_slides(&ceiling, diamond.unwrap(), motion, Point::NEG_Y, [112.4, -13.32]);
}

/// The top is tilted by 0.03°, so its corner under the tile is within a slop of the tile's corner
/// under it. The mover's own face was taken, and it is the ceiling's that is met.
#[test]
fn a_face_that_is_all_but_parallel_to_a_ceiling_does_not_lend_its_normal() {
    let ceiling = Map::new(16.0, [3, 2], &["#"]);
    let [upper, lower] = [point([5.998_132, 4.002_801_4]), point([6.001_867_3, -3.997_198])];
    let tilted = ConvexPolygon::hull([upper, lower, -upper, -lower]).unwrap();
    for (build, space) in ceiling.builds() {
        let (from, by) = ([42.016_823, 27.982_264], [-0.029_907_227, 64.029_87]);
        let moved = space.move_shape(&tilted, from, by, 1.0, 1, |_, _| Response::Slide);
        let end = point([from[0] + by[0], 32.0 - upper.y]);
        assert!(moved.position.distance(end) < 1e-4, "in {build}: {moved:?}");
    }
}

/// The sidestep round the first corner leaves the path just one sidestep from the second.
#[test]
fn a_point_brushes_a_corner_on_each_side() {
    let map = Map::new(16.0, [703, -89], &["#.", "..", "..", ".#"]);
    for (build, space) in map.builds() {
        let (from, by) = ([11_232.0, -1360.0], [64.0, -64.0]);
        let moved = space.move_shape(&Point::ZERO, from, by, 1.0, 1, |_, _| Response::Stick);
        assert!(
            moved.position.distance(point([11_296.0, -1424.0])) < 0.01,
            "in {build}: {moved:?}"
        );
    }
}

/// The point meets the wall within the error bound of a seam, and the tiles on each side have
/// different bounds.
#[test]
fn a_point_beside_the_origin_slides_down_past_a_seam() {
    let wall = Map::new(1.0, [0, -4], &["#", "#", "#"]);
    let motion = [[-1.455_191_9e-11, -2.0], [1.5, -1.5]];
    assert_slides(&wall, Point::ZERO, motion, Point::NEG_X, [0.0, -3.5]);
}

/// The disc's centre is 0.15 past the end of the wall, where the round corner is within a slop of
/// the flat face. A part that had only the corner lost the face of its neighbour.
#[test]
fn a_disc_just_past_the_end_of_a_wall_gets_the_flat_face_in_every_build() {
    let wall = Map::new(16.0, [701, -85], &["#"]);
    let motion = [[11_258.16, -1_364.010_6], [-24.0, 24.0]];
    let disc = Circle::new(Point::ZERO, 6.0);
    assert_slides(&wall, disc, motion, Point::X, [11_238.0, -1_340.010_6]);
}

/// The triangle's corner goes exactly into the room's, at 0.1° to the floor. Only one of the wall's
/// two triangles counted as reached, and it bounced off their diagonal.
#[test]
fn a_glancing_path_into_a_corner_comes_straight_back() {
    let corner = Map::new(1.0, [0, 0], &["..#", "###"]);
    let triangle = Triangle::new([-0.375, -0.375], [0.375, -0.375], [0.0, 0.375]);
    for (build, space) in corner.builds() {
        let (from, by) = (point([0.501_711_5, 1.376_981_6]), point([2.246_577, -0.003_963_232]));
        let moved = space.move_shape(&triangle, from, by, 1.0, 1, |_, _| Response::Bounce(1.0));
        assert!(moved.position.distance(from) < 1e-5, "in {build}: {moved:?}");
        assert_eq!(moved.velocity, -by, "in {build}");
    }
}

/// The same cause. The point misses the corner by 3e-11, where its distance from each triangle is
/// about the most that counts as a touch.
#[test]
fn a_point_that_all_but_meets_a_corner_gets_one_of_its_two_faces() {
    let corner = Map::new(0.16, [-3, 0], &["##", "#."]);
    for (build, space) in corner.builds() {
        let from = point([-4.207_385_6e-10, 2.236_265_3e-10]);
        let (_, hit) = space.probe(&from, [-0.32, 0.16], 1, |_, _| true).unwrap();
        assert!([Point::X, Point::NEG_Y].contains(&hit.normal), "in {build}: {hit:?}");
    }
}

/// The box stands on a floor, and each top corner touches a slope. Both slopes oppose the probe as
/// much, and the one that was reported depended on which the level had first.
#[test]
fn a_tie_in_a_dead_end_does_not_depend_on_the_order_of_the_level() {
    let floor = Shape::from(Aabb::from_corners([-32.0, -16.0], [32.0, 0.0]));
    let left = Shape::from(Triangle::new([-16.0, 0.0], [0.0, 16.0], [-16.0, 16.0]));
    let right = Shape::from(Triangle::new([16.0, 0.0], [16.0, 16.0], [0.0, 16.0]));
    let body = Aabb::from_corners([-8.0, 0.0], [8.0, 8.0]);
    let [one, other] = [[&floor, &left, &right], [&floor, &right, &left]].map(|level| {
        let space = space_of(level.map(Shape::clone));
        space.probe(&body, [0.0, 8.0], 1, |_, _| true).unwrap().1
    });
    assert!(one.t == 0.0 && (one.normal.y + 0.5_f32.sqrt()).abs() < 1e-6, "{one:?}");
    assert_eq!(one.normal, other.normal);
}
