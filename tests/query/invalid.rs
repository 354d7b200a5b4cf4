//! Law 8: invalid shapes touch nothing.

use crate::support::generators::cases::{KINDS, Source};
use crate::support::generators::literals::*;
use graze2d::*;

fn invalid_shapes() -> Vec<Shape> {
    #[cfg(feature = "composite")]
    let hull = ConvexPolygon::hull([[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]]).unwrap();
    let mut shapes: Vec<Shape> = vec![
        Circle::new([0.0, 0.0], -1e-45).into(),
        Capsule::new([0.0, 0.0], [1.0, 0.0], -1.0).into(),
        #[cfg(feature = "composite")]
        hull.clone().rounded(-1.0).into(),
        Aabb { min: point([1e-9, 0.0]), max: point([0.0, 1.0]) }.into(),
        Aabb::from_min_size([1.0, 1.0], [1.0, -1e-9]).into(),
        Aabb::from_center_half_size([1.0, 1.0], [-1e-9, 1.0]).into(),
        Obb::new([1.0, 1.0], [-1.0, 1.0], 0.0).into(),
    ];
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        shapes.extend([
            Circle::new([0.0, 0.0], bad).into(),
            #[cfg(feature = "composite")]
            hull.clone().rounded(bad).into(),
            Obb::new([0.0, 0.0], [1.0, 1.0], bad).into(),
        ]);
        for (p, q) in [[bad, 0.0], [0.0, bad]]
            .map(point)
            .into_iter()
            .flat_map(|p| [(p, Point::ONE), (Point::ONE, p)])
        {
            shapes.extend([
                Segment::new(p, q).into(),
                Aabb::from_corners(p, q).into(),
                Capsule::new(p, q, 1.0).into(),
            ]);
            shapes.extend([
                Triangle::new(Point::X, Point::Y, p + q).into(),
                Triangle::new(p + q, Point::X, Point::Y).into(),
                Triangle::new(p, q, Point::X).into(),
                Triangle::new(Point::X, p, q).into(),
            ]);
        }
        let rng = &mut fastrand::Rng::with_seed(6);
        shapes.extend((0..2 * KINDS).map(|kind| {
            Source::ordinary(Point::ZERO, 2.0)
                .shape(rng, kind % KINDS)
                .translated([[bad, 0.0], [0.0, bad]][kind / KINDS])
        }));
    }
    shapes
}

#[test]
fn an_invalid_shape_touches_nothing() {
    let rng = &mut fastrand::Rng::with_seed(7);
    let mut others: Vec<Shape> =
        (0..KINDS).map(|kind| Source::ordinary(Point::ZERO, 2.0).shape(rng, kind)).collect();
    others.extend([
        rect(f32::MIN, f32::MIN, f32::MAX, f32::MAX).into(),
        Circle::new([0.0, 0.0], 100.0).into(),
    ]);
    others.extend((0..8).map(|turn| Shape::from(Point::from_angle(turn as f32) * 5.0)));
    for bad in &invalid_shapes() {
        for (a, b) in others.iter().chain([bad]).flat_map(|other| [(bad, other), (other, bad)]) {
            assert!(!intersects(a, b) && !penetrates(a, b) && !contains(a, b), "{a:?} {b:?}");
            assert_eq!(
                (distance(a, b), closest_points(a, b), contact(a, b), sweep(a, [9.0, 1.0], b)),
                (f32::INFINITY, None, None, None),
                "{a:?} {b:?}"
            );
        }
        assert_eq!(raycast(&Ray::new([-9.0, 0.0], [1.0, 0.0]), bad), None);
    }
}

#[test]
fn no_move_makes_an_invalid_shape_valid() {
    for bad in invalid_shapes() {
        let moved = [
            bad.translated([1e9, 1e9]),
            bad.transformed(Pose::new([1.0, 2.0], 3.0)),
            bad.scaled(0.0),
            bad.scaled(-0.25),
            bad.mirrored_x(),
            bad.mirrored_y(),
        ];
        assert!(!bad.is_valid() && moved.iter().all(|moved| !moved.is_valid()), "{bad:?}");
        assert!(
            !bad.aabb().is_valid()
                && !bad.bounding_circle().is_valid()
                && bad.area() == 0.0
                && bad.center().is_nan(),
            "{bad:?}"
        );
    }
}

#[test]
fn an_invalid_ray_or_motion_hits_nothing() {
    let around = Circle::new([0.0, 0.0], 1.0);
    let shapes: [Shape; _] = [
        around.into(),
        Circle::new([5.0, 0.0], 1.0).into(),
        #[cfg(feature = "composite")]
        polyline(&[5.0, -9.0, 5.0, 9.0]).into(),
    ];
    for shape in shapes {
        for bad in [f32::NAN, f32::INFINITY] {
            assert_eq!(sweep(&around, [bad, 0.0], &shape), None);
            for ray in [
                Ray::new([0.0, 0.0], [bad, 0.0]),
                Ray::new([0.0, bad], [1.0, 0.0]),
                Ray::new([0.0, 0.0], [1.0, 0.0]).with_max_t(-bad),
            ] {
                assert!(!ray.is_valid() && raycast(&ray, &shape).is_none());
            }
        }
    }
    assert!(Ray::new([0.0, 0.0], [0.0, 0.0]).with_max_t(0.0).is_valid());
}
