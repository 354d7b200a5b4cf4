//! Faults that are not mended yet. `cargo test -- --ignored open_faults` shows them.

use crate::support::generators::literals::rect;
use crate::support::generators::spaces::space_of;
use graze2d::*;

/// The boxes walk flush up to the stick, which is then in their seam, and is pushed out through one
/// of them.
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
