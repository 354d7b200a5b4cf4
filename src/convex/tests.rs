//! Checks the derivations in `error_bounds.rs`.
//!
//! Each test runs one of the filters' computations, and compares it with the truth in fixed-point
//! big integers. A seeded hill climb searches for the inputs with the worst error, which must stay
//! under the derived bound. As in the derivations, u is the relative error of one `f32` rounding.

use super::cast::{FilteredCast, ProjectedOverlap, filter_cast};
use super::contact::filter_contact;
use super::distance::{filter_closest_points, filter_distance};
use super::error_bounds::{CROSSING_MARGIN, FORWARD_MARGIN, LANDING_MARGIN, UNIT_ROUNDOFF};
use super::faces::{FaceSeparations, PackedShape};
use super::lanes::{CoreLayout, EdgeQuad, PackedCore};
use super::overlap_filter::{overlap_disc_segment, overlap_discs};
use crate::math::exact::{CROSS_ERROR, Path, filter_winding};
use crate::shape::{Aabb, AsShape, Capsule, Circle, Point, Segment, Shape, Triangle, edges};
use core::ops::{Add, Div, Mul, Sub};
use fastrand::Rng;
use glam::Vec4;
use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive};
use std::vec::Vec;

#[test]
fn a_cross_product_is_within_4u_and_a_clear_winding_is_right() {
    stays_under_its_bound(0.3, |[a, b, c]| {
        // A third point that is all but on the line makes the winding hard.
        let flat = a.lerp(b, c.x);
        let is_left = cross(&vector(a, b), &vector(a, flat)).is_positive();
        assert!(filter_winding(a, b, flat).is_none_or(|winding| (winding > 0.0) == is_left));

        let plus = (b.x - a.x) * (c.y - a.y);
        let minus = (b.y - a.y) * (c.x - a.x);
        let error = cross(&vector(a, b), &vector(a, c)).error_of(plus - minus);
        share_of_bound(error, CROSS_ERROR / UNIT_ROUNDOFF / 2.0, &real(plus.abs() + minus.abs()))
    });
}

#[test]
fn a_squared_distance_between_points_is_within_4u() {
    stays_under_its_bound(0.3, |[a, b]| {
        let truth = dot(&vector(a, b), &vector(a, b));
        let (_, squared) = overlap_discs(&a.as_shape(), &b.as_shape());
        share_of_bound(truth.error_of(squared), 4.0, &truth)
    });
}

#[test]
fn a_gap_to_an_edge_is_within_10u() {
    stays_under_its_bound(0.1, |[from, to, place]| {
        // The error along the edge shows most where the point is on it.
        let point = from.lerp(to, place.x) + (to - from).perp() * place.y.powi(9);
        let (wx, wy) = (Vec4::splat(point.x - from.x), Vec4::splat(point.y - from.y));
        let in_lanes = EdgeQuad::new([from; 4], [to; 4]).squared_gaps(wx, wy).x;
        let (_, in_closed_form) =
            overlap_disc_segment(&point.as_shape(), &Segment::new(from, to).as_shape());
        let truth = distance_to_edge(point, [from, to]);
        let error_of_square = |squared: f32| truth.error_of(f64::from(squared).sqrt());
        let error = error_of_square(in_lanes).max(error_of_square(in_closed_form));
        share_of_bound(error, 10.0, &length(&vector(from, point)))
    });
}

#[test]
fn a_height_is_within_9u() {
    stays_under_its_bound(0.2, |[from, to, point]| {
        if from == to {
            return None;
        }
        let edge = vector(from, to);
        let past_start = vector(from, point);
        let truth = &cross(&past_start, &edge) / &length(&edge);
        // The second segment rises from `point`, which is therefore its lowest vertex.
        let tip = point - (to - from).perp() * 4.0;
        let segment = |p, q| PackedShape::new(PackedCore::of_few([p, q, q, q], 2), 0.0);
        let (own, other) = (segment(from, to), segment(point, tip));
        let height = FaceSeparations::of(&own, &other)?.separations(0)[0];
        share_of_bound(truth.error_of(height), 9.0, &length(&past_start))
    });
}

#[test]
fn the_depth_of_a_disc_keeps_law_7() {
    stays_under_its_bound(0.1, |[center, p, q, r, radii]| {
        let triangle @ [a, b, c] =
            if filter_winding(p, q, r)? > 0.0 { [p, q, r] } else { [p, r, q] };
        let radius = radii.x.abs();
        let disc_core = CoreLayout::of_corners([center; 4], 1);
        let triangle_core = CoreLayout::of_corners([a, b, c, c], 3);
        // With no fallback, only what the filter is sure of is checked.
        let contact = filter_contact(disc_core, triangle_core, [radius, 0.0], |_, _| None)?;

        let nearest = edges(&triangle).map(|edge| distance_to_edge(center, edge)).min()?;
        let is_inside = edges(&triangle)
            .all(|[from, to]| cross(&vector(from, to), &vector(from, center)).is_positive());
        let truth = if is_inside { &real(radius) + &nearest } else { &real(radius) - &nearest };
        let scale = real(largest_coordinate(&[center, p, q, r]) + radius);
        share_of_bound(truth.error_of(contact.depth), 14.5, &scale)
    });
}

#[test]
fn closest_points_in_f32_keep_law_7() {
    stays_under_its_bound(0.1, |[p, q, r, s, t, radii]| {
        let a = Capsule::new(p, q, radii.x.abs() / 8.0);
        let b = Triangle::new(r, s, t);
        let (on_a, on_b) = filter_closest_points(&a.as_shape(), &b.as_shape())?;
        if on_a == on_b {
            return None;
        }
        let truth = &distance_between_cores(&[p, q], &[r, s, t]) - &real(a.radius);
        let error = (&truth - &length(&vector(on_a, on_b))).to_f64().abs();
        share_of_bound(error, 16.0, &real(largest_coordinate(&[p, q, r, s, t]) + a.radius))
    });
}

#[test]
fn an_overlap_of_projections_is_within_6u() {
    stays_under_its_bound(0.1, |[a, b, heading, radii]| {
        let radii = radii.abs();
        let direction = vector(Point::ZERO, heading);
        let between = vector(b, a);
        let speed = length(&direction);
        let radius_sum = &real(radii.x) + &real(radii.y);
        let truth = &(&radius_sum * &speed) - &cross(&direction, &between).abs();
        let projected = ProjectedOverlap::of([&[a][..], &[b]], radii.x + radii.y, heading);
        let scale = &speed * &(&length(&between) + &radius_sum);
        share_of_bound(truth.error_of(projected.overlap), 6.0, &scale)
    });
}

#[test]
fn a_distance_in_f32_keeps_law_7() {
    for case in 0..4 {
        stays_under_its_bound(0.1, |[p, q, r, s, radii]| {
            let circle = TestShape::circle(p, radii.x.abs() / 64.0);
            let radius = radii.y.abs() / 64.0;
            let (a, b) = match case {
                0 => (circle, TestShape::capsule(q, r, radius)),
                1 => (circle, TestShape::new(Triangle::new(q, r, s), &[q, r, s])),
                2 => (circle, TestShape::aabb(q, r)),
                _ => (TestShape::capsule(p, s, radius), TestShape::segment(q, r)),
            };
            let distance = filter_distance(&a.shape.as_shape(), &b.shape.as_shape())?;
            if distance == 0.0 {
                return None;
            }
            let truth = &distance_between_cores(&a.core, &b.core) - &(&a.radius() + &b.radius());
            let largest = largest_coordinate(&a.core).max(largest_coordinate(&b.core));
            share_of_bound(truth.error_of(distance), 15.5, &real(largest))
        });
    }
}

#[test]
fn the_time_of_a_cast_is_within_its_margin() {
    for case in 0..5 {
        stays_under_its_bound(1e-12, |[p, q, r, s, aim, radii]| {
            let motion = q.lerp(r, aim.x) - p;
            let radius = radii.x.abs().powi(4);
            let (a, b, margin) = match case {
                0 => (TestShape::circle(p, radius), TestShape::point(q), FORWARD_MARGIN),
                1 => (TestShape::circle(p, radius), TestShape::segment(q, r), FORWARD_MARGIN),
                2 => (TestShape::capsule(p, s, radius), TestShape::aabb(q, r), LANDING_MARGIN),
                3 => (TestShape::point(p), TestShape::aabb(q, r), FORWARD_MARGIN),
                _ => (TestShape::point(p), TestShape::segment(q, r), CROSSING_MARGIN),
            };
            let path = Path { max_t: f32::INFINITY, ..Path::by(motion) };
            let filtered = filter_cast(&a.shape.as_shape(), &path, &b.shape.as_shape());
            let FilteredCast::At(impact) = filtered else { return None };

            // Only `a` has a radius. A vertex of `b` moves the other way, as `a` sees it.
            let radius = a.radius();
            let mut times = Vec::new();
            let mut longest = real(0.0);
            for (mover, target, motion) in [(&a, &b, motion), (&b, &a, -motion)] {
                for (vertex, edge) in vertices_with_edges(&mover.core, &target.core) {
                    times.extend(entry_times(vertex, motion, edge, &radius));
                    longest = longest.max(length(&vector(vertex, edge[0])));
                }
            }
            let truth = times.into_iter().min().expect("a sure hit is a hit");
            let size = &longest + &radius;
            Some(truth.error_of(impact.t) * f64::from(motion.length()) / (margin * size.to_f64()))
        });
    }
}

// The search

/// Climbs towards the `N` points that give the worst error, and asserts that it is under its bound.
///
/// `share` returns the error as a share of the bound, or `None` for points that test nothing. A
/// search that found next to no error would prove nothing, so the worst share must reach `least`.
#[track_caller]
fn stays_under_its_bound<const N: usize>(least: f64, share: impl Fn([Point; N]) -> Option<f64>) {
    // These are empirical: enough to get near each bound, in a short time.
    const CLIMBS: usize = 12;
    const STEPS: usize = 400;
    /// The first steps of a climb try wholly new points. The rest nudge the best so far.
    const RANDOM_STEPS: usize = 100;

    let rng = &mut Rng::with_seed(34);
    let mut worst = 0.0_f64;
    for _ in 0..CLIMBS {
        let mut best = [Point::ZERO; N];
        let mut best_share = -1.0;
        for step in 0..STEPS {
            let mut points = best;
            let scale = if step < RANDOM_STEPS { 1.0 } else { 0.5_f32.powi(rng.i32(0..24)) };
            for point in &mut points {
                let nudge = Point::new(rng.f32() - 0.5, rng.f32() - 0.5) * 2.0 * scale;
                if step < RANDOM_STEPS {
                    *point = nudge * 0.5_f32.powi(rng.i32(-6..6).max(0));
                } else if rng.bool() {
                    *point += nudge;
                }
            }
            if let Some(share) = share(points)
                && share >= best_share
            {
                best = points;
                best_share = share;
            }
        }
        worst = worst.max(best_share);
    }
    std::println!("the worst error is {worst:.2e} of the bound");
    assert!((least..1.0).contains(&worst), "the worst error is {worst} of the bound");
}

/// Returns an error as a share of the bound `roundings * u * scale`, or `None` if that is 0.
fn share_of_bound(error: f64, roundings: f32, scale: &Real) -> Option<f64> {
    scale.is_positive().then(|| error / (f64::from(roundings * UNIT_ROUNDOFF) * scale.to_f64()))
}

/// A shape, with the vertices of its core for the true geometry to use.
struct TestShape {
    shape: Shape,
    core: Vec<Point>,
}

impl TestShape {
    fn new(shape: impl Into<Shape>, core: &[Point]) -> Self {
        Self { shape: shape.into(), core: core.to_vec() }
    }

    fn point(point: Point) -> Self {
        Self::new(point, &[point])
    }

    fn circle(center: Point, radius: f32) -> Self {
        Self::new(Circle::new(center, radius), &[center])
    }

    fn segment(from: Point, to: Point) -> Self {
        Self::new(Segment::new(from, to), &[from, to])
    }

    fn capsule(from: Point, to: Point, radius: f32) -> Self {
        Self::new(Capsule::new(from, to, radius), &[from, to])
    }

    fn aabb(corner: Point, opposite: Point) -> Self {
        let aabb = Aabb::from_corners(corner, opposite);
        Self::new(aabb, &aabb.vertices())
    }

    fn radius(&self) -> Real {
        real(self.shape.as_shape().radius)
    }
}

// The true geometry

fn largest_coordinate(points: &[Point]) -> f32 {
    points.iter().map(|point| point.abs().max_element()).fold(0.0, f32::max)
}

/// Pairs each of `vertices` with each edge of `core`.
fn vertices_with_edges<'a>(
    vertices: &'a [Point],
    core: &'a [Point],
) -> impl Iterator<Item = (Point, [Point; 2])> {
    vertices.iter().flat_map(move |&vertex| edges(core).map(move |edge| (vertex, edge)))
}

/// Returns the distance between two cores that do not overlap.
fn distance_between_cores(a: &[Point], b: &[Point]) -> Real {
    let both_ways = vertices_with_edges(a, b).chain(vertices_with_edges(b, a));
    both_ways
        .map(|(vertex, edge)| distance_to_edge(vertex, edge))
        .min()
        .expect("a core has a vertex")
}

fn distance_to_edge(point: Point, [from, to]: [Point; 2]) -> Real {
    let edge = vector(from, to);
    let past_start = vector(from, point);
    let past_end = vector(to, point);
    if !dot(&edge, &past_start).is_positive() {
        length(&past_start)
    } else if !dot(&edge, &past_end).is_negative() {
        length(&past_end)
    } else {
        &cross(&edge, &past_start).abs() / &length(&edge)
    }
}

/// Returns the times at which the line of a moving point comes within `radius` of each end of an
/// edge, and of its flat side, for those of the three that it reaches.
fn entry_times(start: Point, motion: Point, [from, to]: [Point; 2], radius: &Real) -> Vec<Real> {
    let heading = vector(Point::ZERO, motion);
    let speed_squared = dot(&heading, &heading);
    let zero = real(0.0);
    let mut times = Vec::new();
    for end in [from, to] {
        let ahead = vector(start, end);
        let aside = cross(&heading, &ahead);
        let chord_squared = &(&(radius * radius) * &speed_squared) - &(&aside * &aside);
        if chord_squared >= zero {
            times.push(&(&dot(&heading, &ahead) - &chord_squared.sqrt()) / &speed_squared);
        }
    }

    let edge = vector(from, to);
    let ahead = vector(start, from);
    let closing = cross(&edge, &heading);
    if closing != zero {
        let at_line = &cross(&edge, &ahead) / &closing;
        let t = &at_line - &(&(radius * &length(&edge)) / &closing.abs());
        // The position along the edge at that time, times the edge's length.
        let position = &(&t * &dot(&edge, &heading)) - &dot(&edge, &ahead);
        if zero <= position && position <= dot(&edge, &edge) {
            times.push(t);
        }
    }
    times
}

type RealVector = [Real; 2];

fn vector(from: Point, to: Point) -> RealVector {
    [&real(to.x) - &real(from.x), &real(to.y) - &real(from.y)]
}

fn dot(a: &RealVector, b: &RealVector) -> Real {
    &(&a[0] * &b[0]) + &(&a[1] * &b[1])
}

fn cross(a: &RealVector, b: &RealVector) -> Real {
    &(&a[0] * &b[1]) - &(&a[1] * &b[0])
}

fn length(vector: &RealVector) -> Real {
    dot(vector, vector).sqrt()
}

// Fixed-point numbers

/// The bits after the point. Products of the inputs are exact, and the rest is off by about 2^-200.
const FRACTION_BITS: usize = 256;

/// A real number, as a whole multiple of 2^-[`FRACTION_BITS`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Real(BigInt);

fn real(value: impl Into<f64>) -> Real {
    /// Added to the exponent of any `f64`, this makes it positive.
    const BIAS: usize = 2048;
    let (significand, exponent, sign) = value.into().integer_decode();
    let biased = (BigInt::from(significand) * sign) << (i32::from(exponent) + BIAS as i32) as usize;
    Real(biased >> (BIAS - FRACTION_BITS))
}

impl Real {
    fn is_positive(&self) -> bool {
        self.0.is_positive()
    }

    fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    fn abs(&self) -> Self {
        Self(self.0.abs())
    }

    fn sqrt(&self) -> Self {
        Self((&self.0 << FRACTION_BITS).sqrt())
    }

    fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap() / 2_f64.powi(FRACTION_BITS as i32)
    }

    /// Returns how far a computed value is from this true one.
    fn error_of(&self, computed: impl Into<f64>) -> f64 {
        (&real(computed) - self).to_f64().abs()
    }
}

/// Implements operators on `&Real`, each from an expression in the two big integers.
macro_rules! operators {
    ($($name:ident $method:ident |$a:ident, $b:ident| $value:expr;)*) => {$(
        impl $name for &Real {
            type Output = Real;

            #[allow(clippy::suspicious_arithmetic_impl, reason = "the point is shifted back")]
            fn $method(self, Real($b): Self) -> Real {
                let $a = &self.0;
                Real($value)
            }
        }
    )*};
}

operators! {
    Add add |a, b| a + b;
    Sub sub |a, b| a - b;
    Mul mul |a, b| (a * b) >> FRACTION_BITS;
    Div div |a, b| (a << FRACTION_BITS) / b;
}
