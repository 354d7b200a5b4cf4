//! Finds which of the platforms that have moved can meet one character.
//!
//! The game gives each character the same list, and most of that is far from any one of them. To
//! work out every move would cost far more than the step itself. So a platform must pass three tests,
//! each slower than the one before:
//!
//! 1. In a long list, a platform that only slides must be in a slot that the space finds nearby.
//! 2. Its box, grown by a bound on its move, must come near.
//! 3. The box that it really swept must.

use super::Platform;
use super::ride::{LEAST_ESCAPE, PlatformMove};
use crate::math::{Rect, heap_sort, max, offset, round_up, taxicab};
use crate::shape::Point;
use crate::space::{Scene, ShortList};

/// A list of up to this many platforms does not repay a search of the space. It is empirical.
const FEW_PLATFORMS: usize = 16;

/// A bound on a move is multiplied by this. It covers rounding, and a pose that takes its angle for
/// an exact quarter turn.
const REACH_FACTOR: f64 = 4.0;

/// Calls its second argument with each platform whose swept box overlaps the first, and maybe more.
/// A lone step goes through the game's list, and a crowd searches a tree.
pub type PlatformSource<'a> = &'a dyn Fn(Rect, &mut dyn FnMut(PlatformMove));

/// Returns the platforms that a character with the box `body` can meet on its ride, sorted by slot.
///
/// It first looks within the character's own size. A fast platform there may push the character on
/// to others, so the margin grows until it covers the longest push of any platform within it.
#[inline(never)]
pub fn platforms_near(body: Rect, source: PlatformSource<'_>) -> ShortList<PlatformMove> {
    let size = taxicab(body.max.as_dvec2() - body.min.as_dvec2());
    let mut margin = size + body.rounding(Point::ZERO);
    loop {
        let region = body.inflated(round_up(margin));
        let mut near = ShortList::default();
        let mut longest_push = 0.0;
        source(region, &mut |platform| {
            if platform.swept.overlaps(region) {
                near.push(platform);
                longest_push = max(platform.reach / LEAST_ESCAPE, longest_push);
            }
        });
        if longest_push <= margin {
            heap_sort(near.as_mut_slice(), |a, b| a.slot < b.slot);
            return near;
        }
        // At least doubling the margin keeps the rounds few.
        margin = 2.0 * longest_push;
    }
}

/// The [`PlatformSource`] for the game's own list. It calls `each` with every valid platform whose
/// swept box overlaps `region`, and with some others.
pub fn for_each_candidate(
    scene: &Scene,
    moved: &[Platform],
    region: Rect,
    each: &mut dyn FnMut(PlatformMove),
) {
    let near_slots =
        if moved.len() > FEW_PLATFORMS { slots_near(scene, moved, region) } else { u64::MAX };
    for platform in moved {
        let turns = platform.from.angle() != platform.to.angle();
        if (turns || near_slots & slot_bit(platform.handle.index) != 0)
            && may_reach(scene, platform, region)
            && let Some(platform) = PlatformMove::new(scene, platform)
        {
            each(platform);
        }
    }
}

/// Returns the [`slot_bit`]s of the shapes that are within the longest slide of `region`. They
/// include every platform that has slid through it.
fn slots_near(scene: &Scene, moved: &[Platform], region: Rect) -> u64 {
    // The NaN of an invalid pose loses to any number here.
    let longest = moved.iter().fold(0.0, |longest, platform| max(slide(platform), longest));
    let mut slots = 0;
    for entry in scene.overlapping(grown(region, longest), u64::MAX) {
        slots |= slot_bit(entry.id);
        if slots == u64::MAX {
            break;
        }
    }
    slots
}

/// Returns the bit that stands for a slot in a set of one word. Many slots share each bit, so such a
/// set can only rule a slot out.
fn slot_bit(slot: u32) -> u64 {
    1 << (slot % u64::BITS)
}

/// Returns whether a platform's swept box may overlap `region`.
fn may_reach(scene: &Scene, platform: &Platform, region: Rect) -> bool {
    let Platform { handle, from, to } = platform;
    let now = scene.find(*handle).and_then(|slot| scene.slot(slot).shape.bounding_rect());
    let Some(now) = now else { return false };
    // A turn takes no point further than the angle times its distance from the pivot.
    let pivot = to.translation();
    let arm = taxicab(offset(pivot, now.min).abs().max(offset(pivot, now.max).abs()));
    let turn = (f64::from(to.angle()) - f64::from(from.angle())).abs();
    now.overlaps(grown(region, slide(platform) + turn * arm))
}

/// Returns an upper bound on how far a platform's pivot went.
fn slide(platform: &Platform) -> f64 {
    taxicab(offset(platform.from.translation(), platform.to.translation()))
}

/// Returns a box that holds the end of every move that passes through `region`, and is no longer
/// than `reach`.
fn grown(region: Rect, reach: f64) -> Rect {
    let slack = Point::splat((REACH_FACTOR * reach) as f32);
    Rect { min: region.min - slack, max: region.max + slack }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Aabb, Pose, Space};
    use alloc::vec::Vec;
    use fastrand::Rng;

    fn random_platform(space: &mut Space<()>, rng: &mut Rng) -> Platform {
        let mut vector = |scale: f32| Point::new(rng.f32() - 0.5, rng.f32() - 0.5) * scale;
        let (place, size, by, angles) = (vector(1e4), vector(50.0), vector(8.0), vector(7.0));
        let [move_share, turn_share] = [(); 2].map(|()| [0.0, 1e-6, 1e-3, 1.0][rng.usize(..4)]);
        let from = Pose::new(place, angles.x);
        let to = Pose::new(place + by * move_share, angles.x + angles.y * turn_share);
        Platform::new(space.insert(Aabb::from_corners(place + by, place + size), 1, ()), from, to)
    }

    #[test]
    fn a_platform_is_a_candidate_at_each_corner_of_its_swept_box() {
        let rng = &mut Rng::with_seed(1);
        for count in [1, 10, 100].repeat(40) {
            let mut space = Space::new();
            let mut moved: Vec<_> = (0..count).map(|_| random_platform(&mut space, rng)).collect();
            let valid: Vec<_> =
                moved.iter().map(|one| PlatformMove::new(&space.scene, one).unwrap()).collect();
            // An invalid platform must hide no other.
            let invalid = Platform { to: Pose::new(Point::NAN, 0.0), ..moved[0] };
            moved.insert(rng.usize(..=count), invalid);

            let candidates = |point| {
                let mut slots = Vec::new();
                let region = Rect::around(&[point]);
                for_each_candidate(&space.scene, &moved, region, &mut |one| slots.push(one.slot));
                slots
            };
            for PlatformMove { slot, swept, .. } in valid {
                assert!(candidates(swept.min).contains(&slot));
                assert!(candidates(swept.max).contains(&slot));
                assert!(!candidates(swept.max + 2000.0).contains(&slot));
            }
        }
    }
}
