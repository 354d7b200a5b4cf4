//! Laws 11, 13 and 14 in a level: a shape that starts inside is pushed out by the minimum
//! translation, however the level is built. The brute force is that of `depenetration`.

use crate::support::generators::levels::{Build, Level, fits_by_rounding};
use crate::support::generators::spaces::space_of;
use crate::support::laws::depenetration::{AT_A_PINCH, is_line_at_a_pinch, shorter_translation};
use crate::support::laws::excuses;
use crate::support::oracles::cspace::ConfigurationSpace;
use crate::support::oracles::model::parts;
use fastrand::Rng;
use graze2d::glam::DVec2;
use graze2d::*;
use std::cell::Cell;

const BY_ROUNDING: &str = "a shorter push is missed at a gap that fits only by rounding";

/// Laws 11 and 13: a space of tiles pushes out as far as the one polygon does, and no further than
/// need be.
pub fn level_push_out(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, e) = (Shape::from(level.polygon()), level.tolerance());
    let spaces = [Build::Polygon, Build::Tiles, Build::Triangles, Build::Grid]
        .map(|build| space_of(level.shapes(build, rng)));
    for _ in 0..4 {
        let placed = level.mover(rng).translated(level.place(rng));
        let pushes =
            spaces.each_ref().map(|space| space.push_out(&placed, f32::INFINITY, 1).unwrap());
        for push in pushes {
            assert!(
                !penetrates(&placed.translated(push), &region),
                "{push} does not free {placed:?}"
            );
        }
        let longest = pushes.iter().map(|push| push.length()).fold(0.0, f32::max);
        let (is_at_a_pinch, is_by_rounding) = (Cell::new(false), Cell::new(false));
        let is_free = |by: Point| {
            let moved = placed.translated(by);
            if penetrates(&moved, &region) {
                return false;
            } else if is_line_at_a_pinch(&moved, &region) {
                is_at_a_pinch.set(true);
                return false;
            } else if may_be_missed(&level, &placed, by) {
                is_by_rounding.set(true);
                return false;
            }
            true
        };
        for push in pushes.into_iter().filter(|push| push.length() < longest - e) {
            assert!(may_be_missed(&level, &placed, push), "{pushes:?} differ for {placed:?}");
            is_by_rounding.set(true);
        }
        let shorter = shorter_translation(&placed, &region, (longest - e).into(), &is_free);
        assert_eq!(shorter, None, "{placed:?} by {pushes:?}");
        excuses::record(AT_A_PINCH, is_at_a_pinch.get());
        excuses::record(BY_ROUNDING, is_by_rounding.get());
    }
}

/// Law 14, for movers that start anywhere. Returns how many were pushed out, and how many were
/// stuck.
pub fn starts_inside(seed: u64, starts: usize) -> [usize; 2] {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (build, e) = (
        [Build::Polygon, Build::Tiles, Build::Triangles, Build::Segments][rng.usize(..4)],
        level.tolerance(),
    );
    let (shapes, region, mut counts) =
        (level.shapes(build, rng), Shape::from(level.polygon()), [0; 2]);
    // A compound's children are each measured and entered as a space's shapes are.
    let space = if seed % 5 == 4 {
        space_of([Compound::new(shapes.clone()).unwrap()])
    } else if build == Build::Polygon && seed % 2 == 1 {
        // A grid is one shape, as its polygon is.
        space_of([level.grid()])
    } else {
        space_of(shapes.clone())
    };
    for _ in 0..starts {
        let (local, at) = (level.mover(rng), level.place(rng));
        let (placed, center) = (local.translated(at), local.center());
        let mut hits = Vec::new();
        let moved = space.move_shape(&local, at, Point::ZERO, 1.0, 1, |_, hit| {
            hits.push(*hit);
            Response::Slide
        });
        let case = format!("{local:?} at {at} in {build:?}: {moved:?} after {hits:?}");
        let shortest = space.push_out(&placed, f32::INFINITY, 1).unwrap();
        if shortest == Point::ZERO {
            assert!(!moved.stuck && moved.position == at && hits.is_empty(), "{case}");
            continue;
        }
        let deepest = hits.iter().map(|hit| hit.depth).fold(0.0, f32::max);
        assert!(deepest > 0.0, "{case}");
        // The plain cases of the law: the centre meets nothing that it was not in.
        let is_clear_path = |by: Point| {
            let path = Segment::new(at + center, at + center + by);
            shapes
                .iter()
                .all(|shape| intersects(&path.a, shape) || distance(&path, shape) > 4.0 * e)
        };
        let is_free = |by: Point| space.push_out(&local.translated(at + by), 0.0, 1).is_some();
        let length = if moved.stuck { 3.0 * deepest } else { moved.position.distance(at) };
        let is_by_rounding = Cell::new(false);
        let shorter = shorter_translation(&placed, &region, (length - 4.0 * e).into(), &|by| {
            if !(is_free(by) && is_clear_path(by)) {
                return false;
            }
            let is_doubtful = may_be_missed(&level, &placed, by);
            is_by_rounding.set(is_by_rounding.get() || is_doubtful);
            !is_doubtful
        });
        assert_eq!(shorter, None, "is a shorter push for {case}");
        excuses::record(BY_ROUNDING, is_by_rounding.get());
        counts[usize::from(moved.stuck)] += 1;
        if moved.stuck {
            assert_eq!((moved.position, moved.velocity), (at, Point::ZERO), "{case}");
            continue;
        }
        let (end, path) =
            (local.translated(moved.position), Segment::new(at + center, moved.position + center));
        assert!(
            space.push_out(&end, 0.0, 1).is_some() && length <= 3.0 * deepest + 32.0 * e,
            "{case}"
        );
        for shape in &shapes {
            let is_new = !intersects(&path.a, shape)
                && (build == Build::Segments || !intersects(&placed, shape));
            assert!(!(is_new && penetrates(&path, shape)), "{case} went through {shape:?}");
        }
    }
    counts
}

/// Whether a search may miss a push because of a gap that the shape fits only to within rounding,
/// as the manual allows. A round shape meets the sides of such a gap at a tangent, so for it the
/// doubt reaches past the mouth.
fn may_be_missed(level: &Level, placed: &Shape, by: Point) -> bool {
    let (vertices, radius, _) = parts(placed);
    if radius > 0.0 && fits_by_rounding(level, placed) {
        return true;
    }
    // Placing a shape rounds its vertices, so it can be a float step off even a whole cell's size.
    let first = vertices[0][0].as_dvec2();
    let is_on_grid = |vertex: &Point| ((vertex.as_dvec2() - first) * 64.0).fract() == DVec2::ZERO;
    let is_exact = level.cell.fract() == 0.0 && vertices[0].iter().all(is_on_grid);
    !is_exact
        && !ConfigurationSpace::new(placed, &level.tiles(), level.tolerance())
            .has_room(by.as_dvec2())
}
