//! Law 14: starts inside a level whose shortest depenetration grazes a corner or a line with the
//! mover's centre.

use crate::support::generators::literals::polygon;
use crate::support::generators::maps::Map;
use crate::support::generators::spaces::space_of;
use graze2d::*;

#[track_caller]
fn assert_leaves_for(level: Vec<Shape>, mover: impl Into<Shape>, from: [f32; 2], to: [f32; 2]) {
    let moved = space_of(level)
        .move_shape(&mover.into(), from, Point::ZERO, 1.0, 1, |_, _| Response::Slide);
    let way = point(from).distance(point(to));
    assert!(!moved.stuck && moved.position.distance(point(to)) < way * 1e-4, "{moved:?}");
}

/// The nearest free place is (40, 28), but the centre would cross the slope's tile, which the
/// segment is not in. So it goes through the corner at (32, 32), along (4, 16), until the lower tip
/// is on the slope x + y = 64.
#[test]
fn a_segment_leaves_past_the_corner_of_a_tile_that_it_is_not_in() {
    let map = Map::new(16.0, [0, 0], &["#...", "##◣.", "####"]);
    let stick = Segment::new([-4.0, 8.0], [4.0, -8.0]);
    assert_leaves_for(map.tiles(), stick, [28.0, 16.0], [32.8, 35.2]);
}

/// The centre starts in a notch, and may not cross the spur on its right. It goes through that
/// spur's tip at (2, 3), until the capsule's upper centre is a radius from there.
#[test]
fn a_capsule_leaves_a_notch_past_the_tip_of_its_side() {
    let map = Map::new(1.0, [0, 1], &["###", ".◤◤", ".◣.", ".#."]);
    let capsule = Capsule::new([0.0, -0.125], [0.0, 0.125], 0.375);
    let from = [1.696_234_2, 3.482_660_8];
    assert_leaves_for(vec![map.polygon()], capsule, from, [2.252_919, 2.598_13]);
}

/// The centre starts on the slope's line. The nearest free place is in the wedge between that and
/// the line above, with the left tip at the apex.
#[test]
fn a_segment_on_a_line_leaves_for_the_apex_of_a_wedge() {
    let map = Map::new(1.0, [-3, 4], &["#..", "#◥#"]);
    let stick = Segment::new([-0.5, 0.0], [0.5, 0.0]);
    assert_leaves_for(map.segments(), stick, [-1.75, 4.75], [-1.5, 5.0]);
}

/// The centre starts where six triangles meet, and its way to the left face runs along the seam
/// between two.
#[test]
fn a_segment_leaves_along_a_seam() {
    let block = Map::new(0.16, [-4, -3], &["#..", "###", "###", "#.."]);
    let stick = Segment::new([-0.06, -0.06], [0.06, 0.06]);
    assert_leaves_for(block.triangles(1), stick, [-0.48, -0.16], [-0.7, -0.16]);
}

/// The way out ends in the corner of a room, 0.375 behind the wall and 6.75 behind the floor. The
/// overlap was measured through the wall, and three times that depth is too short a push.
#[test]
fn an_overlap_in_a_corner_is_as_deep_as_the_deeper_face() {
    let room = Map::new(16.0, [-1, -1], &["#..", "###"]).polygon();
    let wedge = Triangle::new([0.0, 0.0], [13.0, 0.0], [8.0, 15.0]);
    assert_leaves_for(vec![room.clone()], wedge, [-0.375, -6.75], [0.0, 0.0]);
    assert_leaves_for(vec![room], wedge, [-6.75, -0.375], [0.0, 0.0]);
}

/// The capsule is 1 deep in the ceiling. Water covers that face until it is passed, and the next
/// way out ends on the back of the beam's corner, with no depth. So the overlap was taken for a
/// touch.
#[test]
fn an_overlap_under_water_is_not_taken_for_a_touch() {
    let roof = [0.0, 144.0, 96.0, 144.0, 96.0, 128.0, 160.0, 128.0, 160.0, 160.0, 0.0, 160.0];
    let mut level = Space::new();
    let rock = level.insert(polygon(&roof), 1, ());
    level.insert(polygon(&[64.0, 128.0, 80.0, 128.0, 80.0, 144.0, 64.0, 144.0]), 1, ());
    let capsule = Capsule::new([71.3125, 127.0], [71.3125, 139.0], 6.0);
    let (_, hit) = level.probe(&capsule, [-9.0, -9.0], 1, |other, _| other == rock).unwrap();
    assert!(hit.t == 0.0 && hit.depth >= 1.0, "{hit:?}");
}
