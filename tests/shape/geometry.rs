//! Bounds, outlines, scaling and mirroring.

use crate::support::generators::cases::{ALL_KINDS, Source, vector};
use crate::support::generators::literals::*;
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::oracles::exact;
use crate::support::oracles::model::leaves;
use approx::{assert_abs_diff_eq, assert_ulps_eq};
use fastrand::Rng;
use graze2d::*;

#[test]
fn bounds_hold_the_shape_and_no_more() {
    for_all_pairs(30, |case, _| {
        let (aabb, circle) = (case.a.aabb(), case.a.bounding_circle());
        let leaves = if case.a.is_valid() { leaves(&case.a) } else { Vec::new() };
        let holds = |bounds: Shape| leaves.iter().all(|leaf| exact::contains(&bounds, &leaf.1));
        if !leaves.is_empty() && aabb.min.abs().max(aabb.max.abs()).max_element() < 1e38 {
            assert!(holds(aabb.into()) && holds(circle.into()));
            let (min, max) = (aabb.min.map(f32::next_up), aabb.max.map(f32::next_down));
            for (min, max) in
                [(aabb.min.with_x(min.x), aabb.max), (aabb.min, aabb.max.with_y(max.y))]
            {
                // A grid's box is that of all its cells.
                let is_tight = min.cmpgt(max).any() || !holds(Aabb { min, max }.into());
                assert!(is_tight || format!("{:?}", case.a).contains("TileGrid"));
            }
        }
    });
    assert_eq!(Circle::new([3e38, 0.0], 3e38).aabb(), rect(0.0, -3e38, f32::MAX, 3e38));
    assert_ulps_eq!(
        Capsule::new([-3.0, -4.0], [3.0, 4.0], 1.0).bounding_circle(),
        Circle::new([0.0, 0.0], 6.0)
    );
}

#[test]
fn scaling_and_mirroring_are_about_the_origin() {
    assert_eq!(Circle::new([1.0, 2.0], 3.0).scaled(-2.0), Circle::new([-2.0, -4.0], 6.0));
    assert_eq!(rect(1.0, 2.0, 3.0, 4.0).mirrored_x(), rect(-3.0, 2.0, -1.0, 4.0));
    #[cfg(feature = "composite")]
    assert_eq!(
        polygon(&[1.0, 2.0, 3.0, 4.0]).mirrored_y().vertices(),
        points(&[1.0, -2.0, 3.0, -4.0])
    );
    let mirrored = Obb::new([5.0, 1.0], [2.0, 1.0], 0.5).mirrored_x();
    assert_abs_diff_eq!(mirrored, Obb::new([-5.0, 1.0], [2.0, 1.0], -0.5), epsilon = 1e-6);
    assert_abs_diff_eq!(
        mirrored.half_size().extend(mirrored.angle()),
        glam::vec3(2.0, 1.0, -0.5),
        epsilon = 1e-6
    );
    assert_abs_diff_eq!(Obb::new([0.0, 0.0], [0.0, 1.0], 2.0).angle(), 2.0, epsilon = 1e-6);
}

#[test]
fn boxes_unite_intersect_and_inflate() {
    let (a, b, bad) = (
        rect(0.0, 0.0, 4.0, 4.0),
        rect(4.0, 1.0, 6.0, 9.0),
        Aabb::from_corners([f32::NAN; 2], [0.0; 2]),
    );
    assert_eq!((a.union(&b), a.union(&bad), bad.union(&a)), (rect(0.0, 0.0, 6.0, 9.0), a, a));
    assert_eq!(
        (a.intersection(&b), a.intersection(&bad), a.intersection(&b.translated([1.0, 0.0]))),
        (Some(rect(4.0, 1.0, 4.0, 4.0)), None, None)
    );
    assert_eq!(
        (a.inflated(1.0), a.inflated(-2.0), b.size()),
        (rect(-1.0, -1.0, 5.0, 5.0), rect(2.0, 2.0, 2.0, 2.0), point([2.0, 8.0]))
    );
    assert!(!a.inflated(-2.5).is_valid() && !a.inflated(f32::NAN).is_valid());
    assert_eq!(a.edges()[3], Segment::new([0.0, 4.0], [0.0, 0.0]));
}

#[test]
fn an_outline_keeps_to_its_tolerance() {
    let rng = &mut Rng::with_seed(42);
    for kind in (0..10 * ALL_KINDS).map(|kind| kind % ALL_KINDS) {
        let (shape, tolerance) =
            (Source::ordinary(Point::ZERO, 5.0).shape(rng, kind), rng.f32() * 0.1 + 0.001);
        let lines = shape.to_segments(tolerance);
        assert!(lines.iter().all(
            |line| distance(&line.a, &shape) < 1e-5 && distance(&line.center(), &shape) < 1e-5
        ));
        for far in (0..40)
            .map(|_| vector(rng) * 15.0)
            .filter(|far| !intersects(far, &shape) && !lines.is_empty())
        {
            let nearest = lines.iter().map(|line| distance(&far, line)).fold(f32::MAX, f32::min);
            assert!(nearest <= distance(&far, &shape) + tolerance + 1e-5, "{shape:?} from {far}");
        }
    }
    assert!(
        Circle::new(Point::ZERO, 1e30).to_segments(f32::NAN).len() <= 8192
            && Point::NAN.to_segments(1.0).is_empty()
    );
}
