//! Faults that are not mended yet. `cargo test -- --ignored open_faults` shows them.

use super::maps::{Map, space_of};
use crate::rect;
use graze2d::*;

/// Rounding the final position reports a hit on the next tile, with the direction from its corner as the normal.
#[test]
#[ignore = "an open fault"]
fn a_point_that_stops_at_a_seam_hears_only_of_the_floor() {
    let floor = space_of(Map::new(1.0, [705, -90], &["##"]).tiles());
    let (from, by) = ([706.037_54, -88.999_92], [-0.037_536_62, -1.000_076_3]);
    floor.move_shape(&Point::ZERO, from, by, 1.0, 1, |_, hit| {
        assert_eq!(hit.normal, Point::Y, "{hit:?}");
        Response::Slide
    });
}

/// The rounded position is a float step inside the ceiling, and that overlap is measured through the far side.
#[test]
#[ignore = "an open fault"]
fn a_disc_that_stops_at_a_ceiling_hears_only_of_its_underside() {
    for (build, space) in Map::new(0.16, [2, 7], &["##"]).builds() {
        let disc = Circle::new(Point::ZERO, 0.04);
        space.move_shape(&disc, [0.480_000_02, 1.079_999_9], [0.08, 0.08], 1.0, 1, |_, hit| {
            assert_eq!(hit.normal, Point::NEG_Y, "in {build}: {hit:?}");
            Response::Stick
        });
    }
}

/// No position is found for the end of the path, and the segment is left at its start.
#[test]
#[ignore = "an open fault"]
fn a_segment_lands_on_a_floor_at_the_origin() {
    let floor = Map::new(0.16, [0, -1], &["###"]);
    let stick = Segment::new([0.0, -0.02], [0.0, 0.02]);
    for (build, space) in floor.builds() {
        let (from, by) = ([0.399_999_98, 0.56], [-0.159_999_97, -0.760_000_05]);
        let moved = space.move_shape(&stick, from, by, 1.0, 1, |_, _| Response::Slide);
        assert!(moved.position.distance(point([0.24, 0.02])) < 1e-5, "in {build}: {moved:?}");
    }
}

/// The nearest way out ends at the mouth of a gap that the disc fits only by rounding. When that is refused, the
/// free places right beside it are missed too.
#[test]
#[ignore = "an open fault"]
fn a_disc_is_pushed_out_beside_a_gap_of_its_own_width() {
    let is_solid = |column, row| column == 2 || (column, row) == (0, 1);
    let grid = TileGrid::from_fn([2.0, 3.0], [1.0, 1.0], 3, 4, is_solid).unwrap().scaled(0.16);
    let disc = Circle::new([0.52, 0.719_999_97], 0.08);
    assert!(!intersects(&disc.translated([0.0399, 0.085]), &grid));
    let push = push_out(&disc, &grid, 1.0).unwrap();
    assert!(push.length() < 0.094, "{push}");
}

/// The short way adds far less than a float step to a coordinate of `f32::MAX`, and the search refuses it.
#[test]
#[ignore = "an open fault"]
fn a_shape_at_the_end_of_the_range_is_pushed_out_the_short_way() {
    let sail = Triangle::new([0.0, f32::MIN], [f32::MAX, 1.0], [1.0, 2e22]);
    let line = Segment::new([7e25, 1e-8], [-1.5e35, 0.0]);
    assert!(!intersects(&sail.translated([8e25, 0.0]), &line));
    let push = push_out(&sail, &line, f32::INFINITY);
    assert!(push.is_some_and(|push| push.as_dvec2().length() < 1e33), "{push:?}");
}

/// The boxes walk flush up to the stick, which is then in their seam, and is pushed out through one of them.
#[test]
#[ignore = "an open fault"]
fn a_stick_between_two_walkers_is_not_thrown_aside() {
    let mut level = space_of([rect(-99.0, -9.0, 99.0, 0.0)]);
    let block = Shape::from(rect(-6.0, 0.0, 6.0, 24.0));
    let stick = Segment::new([0.0, 0.0], [0.0, 12.0]).into();
    let starts = [(block.clone(), 37.0, 60.0), (block, 57.0, -60.0), (stick, 46.831_66, 0.0)];
    let mut cast = starts.map(|(body, x, run)| {
        (level.insert(Point::ZERO, 1, ()), Character::new(body, [x, 0.0]), run)
    });
    for frame in 0..20 {
        for (_, one, run) in &mut cast {
            one.velocity = point([*run, one.velocity.y - 15.0]);
        }
        let all = cast.iter_mut().map(|(handle, one, _)| (*handle, one));
        level.step_all(all, 1.0 / 60.0, 1, &[], |_, _, _, _| Surface::Solid);
        let stick = cast[2].1.position;
        assert!((stick.x - 46.831_66).abs() < 0.01, "at {stick} in frame {frame}");
    }
}

/// The segment starts with its side exactly on the slope's tip, and two float steps above the floor. That leaves no
/// room for a sidestep, so the tip stops the slide, with the reverse of the motion as its normal.
#[test]
#[ignore = "an open fault"]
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

/// The box fits exactly between the two lines.
#[test]
#[ignore = "an open fault"]
fn two_lines_are_pushed_to_the_sides_of_a_box_that_just_fits_between_them() {
    let lines = [Segment::new([-3.0, 3.0], [3.0, 3.0]), Segment::new([-7.0, -3.0], [3.0, -3.0])];
    let (lines, block) = (Compound::new(lines).unwrap(), rect(-4.0, -5.0, 2.0, 1.0));
    assert!(!penetrates(&lines.translated([0.0, -2.0]), &block));
    assert_eq!(push_out(&lines, &block, 9.0), Some(point([0.0, -2.0])));
}
