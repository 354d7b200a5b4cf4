//! `intersects`.

use crate::support::generators::cases::{Source, vector};
use crate::support::generators::literals::rect;
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::any_pair;
use crate::support::oracles::exact;
use graze2d::*;

#[track_caller]
fn both_ways(a: impl AsShape, b: impl AsShape, expected: bool) {
    assert_eq!((intersects(&a, &b), intersects(&b, &a)), (expected, expected));
}

#[test]
fn matches_the_oracle_on_every_pair() {
    for_all_pairs(1000, |case, _| _ = any_pair::overlap(case));
}

/// The closed forms have the tightest error bounds, so they get many more near touches.
#[test]
fn a_circle_grown_until_it_touches_flips_exactly_then() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for round in 0..30_000 {
        let scale = [1.0, 1.0, 1e-19, 1e-21, 1e19][round / 7 % 5];
        let other = Source::ordinary(Point::ZERO, scale).shape(rng, round % 7);
        let center = vector(rng) * scale * 1.5;
        let radius = distance(&center, &other);
        for radius in [radius.next_down().max(0.0), radius, radius.next_up()] {
            let circle = Circle::new(center, radius);
            both_ways(circle, &other, exact::intersects(&circle.into(), &other));
        }
    }
}

#[test]
fn a_circle_wholly_inside_a_triangle_touches_no_edge() {
    both_ways(
        Circle::new([3.0, 3.0], 1.0),
        Triangle::new([0.0, 0.0], [12.0, 0.0], [0.0, 12.0]),
        true,
    );
}

#[test]
fn a_zero_length_segment_is_its_point() {
    let dot = Segment::new([3.0, 4.0], [3.0, 4.0]);
    both_ways(Circle::new([0.0, 0.0], 5.0), dot, true);
    both_ways(Circle::new([0.0, 0.0], 5.0_f32.next_down()), dot, false);
    both_ways(dot, dot, true);
    both_ways(dot, Segment::new([6.0, 8.0], [9.0, 12.0]), false);
}

/// Tutorials find the foot point, then ask whether it is within the segment's bounds. For a level
/// segment those have no height, and the foot rounds out of them.
#[test]
fn a_level_segment_is_hit_all_along() {
    let floor = Segment::new([0.1, 0.7], [9.3, 0.7]);
    for step in 2..93 {
        both_ways(Circle::new([step as f32 * 0.1, 0.9], 0.25), floor, true);
        both_ways(point([step as f32 * 0.1, 0.7]), floor, true);
    }
}

#[test]
fn boxes_that_share_an_edge_or_a_corner_touch() {
    let unit = rect(0.0, 0.0, 1.0, 1.0);
    both_ways(unit, rect(1.0, 0.0, 2.0, 1.0), true);
    both_ways(unit, rect(1.0, 1.0, 2.0, 2.0), true);
    both_ways(unit, rect(1.0, 1.0_f32.next_up(), 2.0, 2.0), false);
    both_ways(rect(f32::MIN, f32::MIN, f32::MAX, f32::MAX), unit, true);
}

#[test]
fn winding_and_flatness_of_a_triangle_do_not_matter() {
    let ([a, b, c], flat) =
        ([[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]], Triangle::new([0.0, 0.0], [4.0, 4.0], [2.0, 2.0]));
    for triangle in [Triangle::new(a, b, c), Triangle::new(a, c, b)] {
        both_ways(triangle, point([1.0, 1.0]), true);
        both_ways(triangle, point([2.0, 2.0]), true);
        both_ways(triangle, point([2.0, 2.0_f32.next_up()]), false);
    }
    both_ways(flat, point([3.0, 3.0]), true);
    both_ways(flat, point([5.0, 5.0]), false);
}

#[test]
fn collinear_segments_touch_only_where_they_overlap() {
    let along = |from: f32, to: f32| Segment::new([from, 2.0 * from], [to, 2.0 * to]);
    both_ways(along(0.0, 2.0), along(1.0, 3.0), true);
    both_ways(along(0.0, 2.0), along(3.0, 2.0), true);
    both_ways(along(0.0, 2.0), along(2.0_f32.next_up(), 3.0), false);
}

#[test]
fn squares_that_leave_the_range_of_f32_change_nothing() {
    // Powers of two near 1e-40 and 1e38, so that the 3-4-5 triangle stays exact.
    for unit in [2f64.powi(-133) as f32, 2f32.powi(124)] {
        let (corner, radius) = (point([3.0 * unit, 4.0 * unit]), 5.0 * unit);
        let tangent = Segment::new([7.0 * unit, unit], [-unit, 7.0 * unit]);
        for (radius, expected) in [(radius, true), (radius.next_down(), false)] {
            both_ways(Circle::new(Point::ZERO, radius), corner, expected);
            both_ways(Circle::new(Point::ZERO, radius), tangent, expected);
        }
    }
}
