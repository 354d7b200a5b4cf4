//! Faults that are not mended yet. `cargo test -- --ignored open_faults` shows them.

use super::maps::{Map, space_of};
use crate::rect;
use graze2d::*;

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
