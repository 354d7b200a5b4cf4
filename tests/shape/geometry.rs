//! Constructors, moves and the conveniences.

use crate::support::generators::cases::{KINDS, Source, signed, vector};
use crate::support::generators::literals::{points, polygon, rect};
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::oracles::exact;
use crate::support::oracles::int::Int;
use crate::support::oracles::model::{Model, hull, leaves, parts};
use approx::{assert_abs_diff_eq, assert_abs_diff_ne, assert_relative_eq, assert_ulps_eq};
use graze2d::*;
use std::f32::consts::PI;

#[test]
fn a_bad_vertex_list_says_what_and_where() {
    let (none, bad): ([Point; 0], _) = ([], [[0.0, 0.0], [1.0, f32::NAN]]);
    let message = |error: Option<ShapeError>| error.unwrap().to_string();
    assert_eq!(message(ConvexPolygon::hull(none).err()), "the outline has no vertices");
    assert_eq!(message(Polyline::new(bad).err()), "vertex 1 of the outline is not finite");
    assert_eq!(
        message(Polygon::with_holes([Point::X], [&[Point::X][..], &[]].map(<[_]>::to_vec)).err()),
        "hole 2 has no vertices"
    );
    let error = Polygon::with_holes([Point::X], [bad]).unwrap_err();
    assert!(matches!(error, ShapeError::NonFinite { ring: 1, vertex: 1, .. }));
}

#[test]
fn the_hull_is_that_of_whole_number_arithmetic() {
    let rng = &mut fastrand::Rng::with_seed(8);
    for round in 0..5000 {
        let spread = [2, 4, 100][round % 3];
        let cloud: Vec<_> =
            (0..rng.usize(1..12)).map(|_| [(); 2].map(|()| rng.u8(..spread) as f32)).collect();
        let whole = |points: &mut dyn Iterator<Item = [f32; 2]>| {
            points.map(|p| p.map(|n| Int::of(n, 0))).collect::<Vec<_>>()
        };
        let got = ConvexPolygon::hull(cloud.iter().copied()).unwrap();
        assert_eq!(
            whole(&mut got.vertices().iter().map(|&p| p.into())),
            hull(whole(&mut cloud.into_iter()))
        );
    }
    // A five-pointed star turns left at every corner, and is no hull.
    assert!(contains(
        &ConvexPolygon::hull((0..5).map(|i| Point::from_angle(i as f32 * 0.8 * PI))).unwrap(),
        &Circle::new([0.0, 0.0], 0.8)
    ));
}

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
fn a_pose_rounds_each_vertex_once() {
    let rng = &mut fastrand::Rng::with_seed(9);
    for round in 0..2000 {
        let shape = Source::ordinary(Point::ZERO, 50.0).shape(rng, round % KINDS);
        // Far enough away, rounding dents the convex ones.
        let (by, angle) = (vector(rng) * [100.0, 3e8][round / KINDS % 2], signed(rng) * 7.0);
        let (sin, cos) = f64::from(angle).sin_cos();
        let posed =
            |p: &Point| (glam::DVec2::new(cos, sin).rotate(p.as_dvec2()) + by.as_dvec2()).as_vec2();
        let expected: Vec<_> = parts(&shape).0.concat().iter().map(posed).collect();
        let got = shape.transformed(Pose::new(by, angle));
        if let Shape::Polygon(_) | Shape::Polyline(_) = got {
            assert_eq!(parts(&got).0.concat(), expected);
        } else {
            let expected = ConvexPolygon::hull(expected).unwrap().rounded(parts(&shape).1);
            assert!(
                contains(&got, &expected) && contains(&expected, &got),
                "{got:?} is not {expected:?}"
            );
        }
        assert_eq!(
            Model::float(&shape.translated(by)).rings,
            Model::float(&shape.transformed(Pose::new(by, 0.0))).rings
        );
    }
}

#[test]
fn whole_quarter_turns_are_exact_and_no_other_angle_is_changed() {
    let corner = point([16.0, 3.0e6]);
    for turns in (-17..=17_i32).filter(|&turns| turns != 0) {
        let exact = (0..turns.rem_euclid(4)).fold(corner, |turned, _| turned.perp());
        let nearest = (f64::from(turns) * std::f64::consts::FRAC_PI_2) as f32;
        for steps in -2..=2 {
            let angle = f32::from_bits(nearest.to_bits().wrapping_add_signed(steps));
            let (sin, cos) = f64::from(angle).sin_cos();
            let unsnapped = glam::DVec2::new(cos, sin).rotate(corner.as_dvec2()).as_vec2();
            let is_snapped = turns.abs() <= 16 && steps.abs() <= 1;
            let pose = Pose::new(Point::ZERO, angle);
            assert_ne!(exact, unsnapped);
            assert_eq!(pose.transform_point(corner), if is_snapped { exact } else { unsnapped });
            assert_eq!(pose.angle(), angle);
        }
    }
}

#[test]
fn posing_in_place_equals_posing_anew() {
    let ring = || (0..40).map(|i| Point::from_angle(i as f32 * PI / 20.0) * 9.0);
    let (hull, outline, line) = (
        ConvexPolygon::hull(ring()).unwrap().rounded(1.0),
        Polygon::new(ring()).unwrap(),
        Polyline::closed(ring()).unwrap(),
    );
    let mut posed = (
        ConvexPolygon::hull([Point::X]).unwrap(),
        polygon(&[0.0, 0.0]),
        Polyline::new([Point::X]).unwrap(),
    );
    for pose in [
        Pose::new([50.0, 0.0], 1.0),
        Pose::new([1e8, 0.0], 2.0),
        Pose::new([f32::NAN, 0.0], 0.0),
        Pose::IDENTITY,
    ] {
        posed.0.set_transformed(&hull, pose);
        posed.1.set_transformed(&outline, pose);
        posed.2.set_transformed(&line, pose);
        let probe = pose.translation() + point([24.0, 0.0]);
        assert_eq!(distance(&posed.0, &probe), distance(&hull.transformed(pose), &probe));
        assert_eq!(
            [distance(&posed.1, &probe), distance(&posed.2, &probe)],
            [distance(&outline.transformed(pose), &probe); 2]
        );
    }
    assert_eq!(posed, (hull, outline, line));
}

#[test]
fn area_and_centre_match_counting_grid_points() {
    let rng = &mut fastrand::Rng::with_seed(10);
    let frame = Polygon::with_holes(
        rect(-2.0, -2.0, 2.0, 3.0).vertices(),
        [rect(0.0, 0.0, 1.0, 2.0).vertices()],
    )
    .unwrap();
    let convex = (0..32).map(|round| Source::ordinary(Point::ZERO, 2.0).shape(rng, round % 8));
    for shape in convex.chain([frame.into()]) {
        let (grid, model) = (
            (0..160 * 160)
                .map(|i| (point([(i % 160) as f32, (i / 160) as f32]) + 0.5) / 16.0 - 5.0),
            Model::float(&shape),
        );
        let inside: Vec<_> = grid.filter(|&p| Model::point(p).distance(&model) == 0.0).collect();
        // Each unit of perimeter can miscount about a cell's width.
        assert_abs_diff_eq!(shape.area(), inside.len() as f32 / 256.0, epsilon = 0.25);
        if shape.area() > 2.0 {
            assert_abs_diff_eq!(
                shape.center(),
                inside.iter().sum::<Point>() / inside.len() as f32,
                epsilon = 0.03
            );
        }
    }
    assert_relative_eq!(Capsule::new([0.0, 0.0], [3.0, 4.0], 2.0).area(), 20.0 + 4.0 * PI);
    assert_eq!(Segment::new([0.0, 2.0], [4.0, 4.0]).center(), point([2.0, 3.0]));
}

#[test]
fn scaling_and_mirroring_are_about_the_origin() {
    assert_eq!(Circle::new([1.0, 2.0], 3.0).scaled(-2.0), Circle::new([-2.0, -4.0], 6.0));
    assert_eq!(rect(1.0, 2.0, 3.0, 4.0).mirrored_x(), rect(-3.0, 2.0, -1.0, 4.0));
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
fn approx_compares_every_number_of_every_shape() {
    let rng = &mut fastrand::Rng::with_seed(11);
    for kind in 0..KINDS {
        let shape = Source::ordinary(Point::ONE, 1.0).shape(rng, kind);
        assert_abs_diff_eq!(shape, shape.translated([1e-4, 0.0]), epsilon = 1e-3);
        assert_abs_diff_ne!(shape, shape.translated([0.0, 1e-2]), epsilon = 1e-3);
    }
    assert_abs_diff_ne!(Circle::new([0.0, 0.0], 1.0), Circle::new([0.0, 0.0], 1.1));
    assert_abs_diff_ne!(Pose::new([0.0, 0.0], 1.0), Pose::default());
}
