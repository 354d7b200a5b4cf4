//! Poses, outlines, inertia, curves and the ways in and out of a shape.

use crate::support::generators::cases::{ALL_KINDS, Source, signed, vector};
use crate::support::generators::literals::rect;
use crate::support::laws::space::motley;
use crate::support::oracles::model::leaves;
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::PI;
use std::rc::Rc;
use std::sync::Arc;

#[test]
fn poses_compose_invert_and_load_as_they_were_saved() {
    let rng = &mut Rng::with_seed(41);
    for _ in 0..500 {
        let ([a, b], at) =
            ([(); 2].map(|()| Pose::new(vector(rng) * 9.0, signed(rng) * 7.0)), vector(rng) * 9.0);
        let by_hand = Point::from_angle(a.angle()).rotate(at) + a.translation();
        assert!(
            a.transform_point(at).distance(by_hand) < 1e-5
                && a.inverse_transform_point(by_hand).distance(at) < 1e-5
        );
        assert!((b * a).transform_point(at).distance(b.transform_point(by_hand)) < 3e-5);
        assert!(a.inverse().transform_point(by_hand).distance(at) < 1e-5);
        for pose in [a.inverse(), b * a] {
            assert_eq!(
                serde_json::from_str::<Pose>(&serde_json::to_string(&pose).unwrap()).unwrap(),
                pose
            );
        }
        for ray in [Ray::new(at, by_hand).with_max_t(3.0), Ray::between(at, by_hand)] {
            let moved = ray.transformed(b);
            assert!(
                moved.max_t() == ray.max_t()
                    && moved.point_at(0.7).distance(b.transform_point(ray.point_at(0.7))) < 3e-5
            );
        }
    }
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

#[test]
fn inertia_is_the_sum_over_a_fine_grid() {
    let rng = &mut Rng::with_seed(43);
    let frame = Polygon::with_holes(
        rect(-4.0, -3.0, 4.0, 3.0).vertices(),
        [rect(0.0, 0.0, 3.0, 2.0).vertices()],
    );
    let shapes = [0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 7, 7, 7, 11]
        .map(|kind| Source::ordinary(Point::X, 3.0).shape(rng, kind));
    for shape in shapes.into_iter().chain([frame.unwrap().into()]) {
        let (Aabb { min, max }, center) = (shape.aabb(), shape.center());
        let (step, mut sum) = ((max - min) / 300.0, 0.0);
        for at in (0..90_000)
            .map(|cell| min + step * point([(cell % 300) as f32 + 0.5, (cell / 300) as f32 + 0.5]))
        {
            sum += if penetrates(&at, &shape) {
                f64::from(at.distance_squared(center) * step.x * step.y)
            } else {
                0.0
            };
        }
        assert!(
            (f64::from(shape.inertia()) - sum).abs() <= 0.02 * sum + 1e-4,
            "{shape:?}: {}, not {sum}",
            shape.inertia()
        );
    }
}

#[test]
fn an_ellipse_and_a_sector_are_within_their_stated_errors() {
    let rng = &mut Rng::with_seed(44);
    for _ in 0..200 {
        let (half, count, start, sweep) =
            (vector(rng).abs() * 9.0, rng.u32(4..40), signed(rng) * 4.0, signed(rng) * 6.2);
        let (ellipse, sector) = (
            ConvexPolygon::ellipse(Point::X, half, count).unwrap(),
            Polygon::sector(Point::X, 5.0, start, sweep, count).unwrap(),
        );
        let on_rim = Point::from_angle(start + sweep * rng.f32());
        assert!(
            distance(&(Point::X + on_rim * half), &ellipse)
                <= half.max_element() * (1.0 - (PI / count as f32).cos()) + 1e-5
        );
        assert!(
            distance(&(Point::X + on_rim * 5.0), &sector)
                <= 5.0 * (1.0 - (sweep / 2.0 / count as f32).cos()) + 1e-5
        );
        assert!(
            ellipse.area() <= PI * half.x * half.y && sector.area() <= 12.5 * sweep.abs() + 1e-4
        );
    }
    assert!(Polygon::sector(Point::ZERO, 1.0, 0.0, f32::NAN, 4).is_err());
}

#[test]
fn a_view_a_pointer_and_a_slice_give_the_same_shape() {
    for shape in motley(&mut Rng::with_seed(45), 600).into_iter().filter(Shape::is_valid) {
        let (shared, sent, boxed) =
            (Rc::new(&shape), Arc::new(shape.clone()), Box::new(shape.clone()));
        for view in [shared.as_shape(), sent.as_shape(), boxed.as_shape()] {
            assert_eq!((view.to_shape(), view.aabb()), (shape.clone(), shape.aabb()));
        }
        for (_, leaf) in leaves(&shape) {
            let Shape::Polyline(line) = leaf else { continue };
            let (slice, owned) = (line.vertices(), || line.vertices().to_vec());
            assert_eq!(
                (Polygon::from_slice(slice), ConvexPolygon::from_slice(slice)),
                (Polygon::new(owned()), ConvexPolygon::hull(owned()))
            );
            assert_eq!(
                [Polyline::from_slice(slice), Polyline::closed_from_slice(slice)],
                [Polyline::new(owned()), Polyline::closed(owned())]
            );
        }
    }
}

#[test]
fn a_hit_that_is_built_equals_one_that_is_found() {
    for wall in (1..20).map(|x| x as f32) {
        let found = raycast(&Ray::new([0.0, 0.5], [2.0, 0.0]), &rect(wall, 0.0, 99.0, 1.0));
        assert_eq!(found, Some(Hit::new(wall / 2.0, [wall, 0.5], [-1.0, 0.0])));
    }
}
