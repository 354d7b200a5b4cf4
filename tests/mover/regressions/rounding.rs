//! Moves that are decided in their last float step.

use crate::support::generators::literals::points;
use crate::support::generators::maps::Map;
use crate::support::generators::spaces::space_of;
use graze2d::*;

/// The position rounds onto the corner of the next tile, which has no normal of its own.
#[test]
fn a_point_that_stops_at_a_seam_reports_only_the_floor() {
    let floor = space_of(Map::new(1.0, [705, -90], &["##"]).tiles());
    let (from, by) = ([706.037_54, -88.999_92], [-0.037_536_62, -1.000_076_3]);
    floor.move_shape(&Point::ZERO, from, by, 1.0, 1, |_, hit| {
        assert_eq!(hit.normal, Point::Y, "{hit:?}");
        Response::Slide
    });
}

/// The position rounds to a float step inside the ceiling, in a triangle whose only boundary edge
/// is on the far side.
#[test]
fn a_disc_that_stops_at_a_ceiling_reports_only_its_underside() {
    for (build, space) in Map::new(0.16, [2, 7], &["##"]).builds() {
        let disc = Circle::new(Point::ZERO, 0.04);
        space.move_shape(&disc, [0.480_000_02, 1.079_999_9], [0.08, 0.08], 1.0, 1, |_, hit| {
            assert_eq!(hit.normal, Point::NEG_Y, "in {build}: {hit:?}");
            Response::Stick
        });
    }
}

/// The segment was rounded far more coarsely where it set out than it is where it lands.
#[test]
fn a_segment_lands_on_a_floor_at_the_origin() {
    let floor = Map::new(0.16, [0, -1], &["###"]);
    let stick = Segment::new([0.0, -0.02], [0.0, 0.02]);
    for (build, space) in floor.builds() {
        let (from, by) = ([0.399_999_98, 0.56], [-0.159_999_97, -0.760_000_05]);
        let moved = space.move_shape(&stick, from, by, 1.0, 1, |_, _| Response::Slide);
        assert!(moved.position.distance(point([0.24, 0.02])) < 1e-5, "in {build}: {moved:?}");
    }
}

/// The segment starts with its side exactly on the slope's tip, and two float steps above the
/// floor. That leaves no room for a sidestep.
#[test]
fn a_segment_with_no_room_to_step_aside_is_stopped_by_the_floor() {
    let map = Map::new(0.16, [-2, -1], &["◤.", "##"]);
    let stick = Segment::new([-0.04, 0.08], [0.04, -0.08]);
    let (from, by) = ([-0.120_000_01, 0.080_000_03], [-0.08, -0.16]);
    space_of([map.polygon()]).move_shape(&stick, from, by, 1.0, 1, |_, hit| {
        let faces = [point([2.0, 1.0]).normalize(), Point::Y];
        assert!(faces.iter().any(|face| face.distance(hit.normal) < 1e-5), "{hit:?}");
        Response::Slide
    });
}

/// The move ends with a corner of the box in the point where two rings touch. Rounding sinks it,
/// and the shortest way out of that overlap is through a face on the far side of a ring.
#[test]
fn a_hit_at_the_end_of_a_move_is_on_the_mover() {
    let ramp = points(&[-16.0, -16.0, 0.0, -16.0, 0.0, 0.0, 0.0, 16.0, -16.0, 0.0]);
    let block = points(&[0.0, 16.0, 16.0, 16.0, 16.0, 0.0, 32.0, 0.0, 32.0, 32.0, 0.0, 32.0]);
    let space = space_of([Polygon::with_holes(ramp, [block]).unwrap()]);
    let (near, far) = (1.417_086_1, 5.476_483);
    let body =
        ConvexPolygon::hull([[-near, -far], [far, -near], [near, far], [-far, near]]).unwrap();
    let mut hits = Vec::new();
    let (from, by) = ([-37.386_368, -6.461_477_8], [31.909_885, 23.878_563]);
    let moved = space.move_shape(&body, from, by, 1.0, 1, |_, hit| {
        hits.push(hit.point);
        Response::Slide
    });
    assert!(moved.position.distance(point([-far, 16.0 + near])) < 1e-4, "{moved:?}");
    let body = body.translated(moved.position);
    assert!(hits.iter().all(|point| distance(point, &body) < 1e-3), "{hits:?}");
}
