//! Seeded searches for the worst error of each computation that `bounds.rs` bounds, against fixed-point
//! big integers.

use super::cast::{FilteredCast, filter_cast, shadow_overlap};
use super::contact_filter::{FaceSeparations, Faces};
use super::error_bounds::*;
use super::lanes::{Boundary, Edges, Layout};
use super::{contact_filter, distance, overlap, overlap_filter};
use crate::math::exact::CROSS_ERROR;
use crate::math::exact::{Path, clear_winding};
use crate::shape::{Aabb, AsShape, Capsule, Circle, Point, Segment, Shape, Triangle};
use core::ops::{Add, Div, Mul, Sub};
use fastrand::Rng;
use glam::Vec4;
use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive};
use std::vec::Vec;

/// Bits after the point. Products of the inputs are exact, and the rest is off by about 2^-200.
const FRACTION: usize = 256;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Real(BigInt);

fn real(value: impl Into<f64>) -> Real {
    let (significand, exponent, sign) = value.into().integer_decode();
    Real(
        (BigInt::from(significand) * sign) << (i32::from(exponent) + 2048) as usize
            >> (2048 - FRACTION),
    )
}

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
    Mul mul |a, b| (a * b) >> FRACTION;
    Div div |a, b| (a << FRACTION) / b;
}

impl Real {
    fn sqrt(&self) -> Self {
        Self((&self.0 << FRACTION).sqrt())
    }

    fn float(&self) -> f64 {
        self.0.to_f64().unwrap() / 2_f64.powi(FRACTION as i32)
    }

    fn error_of(&self, computed: impl Into<f64>) -> f64 {
        (&real(computed) - self).float().abs()
    }
}

type Vector = [Real; 2];

fn vector(from: Point, to: Point) -> Vector {
    [0, 1].map(|axis| &real(to[axis]) - &real(from[axis]))
}

fn dot(a: &Vector, b: &Vector) -> Real {
    &(&a[0] * &b[0]) + &(&a[1] * &b[1])
}

fn cross(a: &Vector, b: &Vector) -> Real {
    &(&a[0] * &b[1]) - &(&a[1] * &b[0])
}

fn length(vector: &Vector) -> Real {
    dot(vector, vector).sqrt()
}

fn distance_to_edge(point: Point, [from, to]: [Point; 2]) -> Real {
    let (edge, past_start, past_end) = (vector(from, to), vector(from, point), vector(to, point));
    match (dot(&edge, &past_start).0.is_positive(), dot(&edge, &past_end).0.is_negative()) {
        (false, _) => length(&past_start),
        (_, false) => length(&past_end),
        _ => &Real(cross(&edge, &past_start).0.abs()) / &length(&edge),
    }
}

/// When the line of a moving point comes within `radius` of an edge.
fn entries(start: Point, motion: Point, [from, to]: [Point; 2], radius: &Real) -> Vec<Real> {
    let (heading, edge, zero) = (vector(Point::ZERO, motion), vector(from, to), real(0.0));
    let (speed_squared, mut times) = (dot(&heading, &heading), Vec::new());
    for ahead in [from, to].map(|end| vector(start, end)) {
        let aside = cross(&heading, &ahead);
        let chord_squared = &(&(radius * radius) * &speed_squared) - &(&aside * &aside);
        if chord_squared >= zero {
            times.push(&(&dot(&heading, &ahead) - &chord_squared.sqrt()) / &speed_squared);
        }
    }
    let (closing, ahead) = (cross(&edge, &heading), vector(start, from));
    if closing != zero {
        let t = &(&cross(&edge, &ahead) / &closing)
            - &(&(radius * &length(&edge)) / &Real(closing.0.abs()));
        let place = &(&t * &dot(&edge, &heading)) - &dot(&edge, &ahead);
        times.extend((zero <= place && place <= dot(&edge, &edge)).then_some(t));
    }
    times
}

/// The greatest `share` of its bound that an error reaches, by hill climbing on `N` points. A search
/// that found next to no error would prove nothing, so it must reach `least`.
#[track_caller]
fn stays_under_its_bound<const N: usize>(least: f64, share: impl Fn([Point; N]) -> Option<f64>) {
    let (rng, mut worst) = (&mut Rng::with_seed(34), 0.0_f64);
    for _ in 0..12 {
        let (mut best, mut best_share) = ([Point::ZERO; N], -1.0);
        for step in 0..400 {
            let mut points = best;
            let scale = if step < 100 { 1.0 } else { 0.5_f32.powi(rng.i32(0..24)) };
            for point in &mut points {
                let nudge = Point::new(rng.f32() - 0.5, rng.f32() - 0.5) * 2.0 * scale;
                if step < 100 {
                    *point = nudge * 0.5_f32.powi(rng.i32(-6..6).max(0));
                } else if rng.bool() {
                    *point += nudge;
                }
            }
            if let Some(share) = share(points).filter(|share| *share >= best_share) {
                (best, best_share) = (points, share);
            }
        }
        worst = worst.max(best_share);
    }
    std::println!("the worst error is {worst:.2e} of the bound");
    assert!((least..1.0).contains(&worst), "the worst error is {worst} of the bound");
}

fn in_units(error: f64, units: f32, scale: &Real) -> Option<f64> {
    scale.0.is_positive().then(|| error / (f64::from(units * U) * scale.float()))
}

#[test]
fn a_cross_product_is_within_4u_and_a_clear_winding_is_right() {
    stays_under_its_bound(0.3, |[a, b, c]| {
        let (left, right) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
        let flat = a.lerp(b, c.x);
        let is_left = cross(&vector(a, b), &vector(a, flat)).0.is_positive();
        assert!(clear_winding(a, b, flat).is_none_or(|winding| (winding > 0.0) == is_left));
        let error = cross(&vector(a, b), &vector(a, c)).error_of(left - right);
        in_units(error, CROSS_ERROR / U / 2.0, &real(left.abs() + right.abs()))
    });
}

#[test]
fn a_squared_distance_between_points_is_within_4u() {
    stays_under_its_bound(0.3, |[a, b]| {
        let truth = dot(&vector(a, b), &vector(a, b));
        in_units(truth.error_of(overlap_filter::discs(&a.as_shape(), &b.as_shape()).1), 4.0, &truth)
    });
}

#[test]
fn a_gap_to_an_edge_is_within_10u() {
    stays_under_its_bound(0.1, |[from, to, place]| {
        // The error along the edge shows most where the point is on it.
        let point = from.lerp(to, place.x) + (to - from).perp() * place.y.powi(9);
        let (wx, wy) = (Vec4::splat(point.x - from.x), Vec4::splat(point.y - from.y));
        let in_lanes = Edges::new([from; 4], [to; 4]).squared_gaps(wx, wy).x;
        let alone =
            overlap_filter::disc_segment(&point.as_shape(), &Segment::new(from, to).as_shape()).1;
        let truth = distance_to_edge(point, [from, to]);
        let error =
            truth.error_of(f64::from(in_lanes).sqrt()).max(truth.error_of(f64::from(alone).sqrt()));
        in_units(error, 10.0, &length(&vector(from, point)))
    });
}

#[test]
fn a_height_is_within_9u() {
    stays_under_its_bound(0.2, |[from, to, point]| {
        let (edge, past_start) = (vector(from, to), vector(from, point));
        let truth = &cross(&past_start, &edge) / &(from != to).then(|| length(&edge))?;
        let tip = point - (to - from).perp() * 4.0;
        let [own, other] = [[from, to], [point, tip]]
            .map(|[p, q]| Faces::new(Boundary::of_few([p, q, q, q], 2), 0.0));
        in_units(
            truth.error_of(FaceSeparations::of(&own, &other)?.heights(0)[0]),
            9.0,
            &length(&past_start),
        )
    });
}

#[test]
fn the_depth_of_a_disc_keeps_law_7() {
    stays_under_its_bound(0.1, |[center, p, q, r, radii]| {
        let (ring, radius) =
            (if clear_winding(p, q, r)? > 0.0 { [p, q, r] } else { [p, r, q] }, radii.x.abs());
        let core = Layout::of_corners([ring[0], ring[1], ring[2], ring[2]], 3);
        let got = contact_filter::filter_contact(
            Layout::of_corners([center; 4], 1),
            core,
            [radius, 0.0],
            |_, _| None,
        )?;
        let edges = || crate::shape::edges(&ring);
        let nearest = edges().map(|edge| distance_to_edge(center, edge)).min()?;
        let is_inside = edges()
            .all(|[from, to]| cross(&vector(from, to), &vector(from, center)).0.is_positive());
        let truth = if is_inside { &real(radius) + &nearest } else { &real(radius) - &nearest };
        let largest = [center, p, q, r]
            .map(|point| point.abs().max_element())
            .into_iter()
            .fold(0.0, f32::max);
        in_units(truth.error_of(got.depth), 14.5, &real(largest + radius))
    });
}

#[test]
fn closest_points_in_f32_keep_law_7() {
    stays_under_its_bound(0.1, |[p, q, r, s, t, radii]| {
        let (a, b) = (Capsule::new(p, q, radii.x.abs() / 8.0), Triangle::new(r, s, t));
        let (on_a, on_b) = distance::filter_closest_points(&a.as_shape(), &b.as_shape())
            .filter(|(a, b)| a != b)?;
        let cores = features(&[p, q], &[r, s, t])
            .into_iter()
            .map(|(at, edge, _)| distance_to_edge(at, edge))
            .min()?;
        let error = (&(&cores - &real(a.radius)) - &length(&vector(on_a, on_b))).float().abs();
        let largest =
            [p, q, r, s, t].map(|point| point.abs().max_element()).into_iter().fold(0.0, f32::max);
        in_units(error, 16.0, &real(largest + a.radius))
    });
}

#[test]
fn an_overlap_of_shadows_is_within_6u() {
    stays_under_its_bound(0.1, |[a, b, heading, radii]| {
        let (a, b, radii) = ([a], [b], radii.abs());
        let (direction, between) = (vector(Point::ZERO, heading), vector(b[0], a[0]));
        let (speed, radius_sum) = (length(&direction), &real(radii.x) + &real(radii.y));
        let truth = &(&radius_sum * &speed) - &Real(cross(&direction, &between).0.abs());
        let error = truth.error_of(shadow_overlap([&a[..], &b], radii.x + radii.y, heading).0);
        in_units(error, 6.0, &(&speed * &(&length(&between) + &radius_sum)))
    });
}

/// Each vertex of one core with each edge of the other, and whether the vertex is of the first.
fn features(a: &[Point], b: &[Point]) -> Vec<(Point, [Point; 2], bool)> {
    let ways = [(a, b, true), (b, a, false)].into_iter();
    ways.flat_map(|(own, other, first)| {
        own.iter().flat_map(move |&vertex| {
            crate::shape::edges(other).map(move |edge| (vertex, edge, first))
        })
    })
    .collect()
}

#[test]
fn a_distance_in_f32_keeps_law_7() {
    for kind in 0..4 {
        stays_under_its_bound(0.1, |[p, q, r, s, radii]| {
            let (center, radius) = (Circle::new(p, radii.x.abs() / 64.0), radii.y.abs() / 64.0);
            let corners = Aabb::from_corners(q, r).vertices();
            let (a, own, b, other, radii): (Shape, &[Point], Shape, &[Point], _) = match kind {
                0 => (
                    center.into(),
                    &[p],
                    Capsule::new(q, r, radius).into(),
                    &[q, r],
                    [center.radius, radius],
                ),
                1 => (
                    center.into(),
                    &[p],
                    Triangle::new(q, r, s).into(),
                    &[q, r, s],
                    [center.radius, 0.0],
                ),
                2 => (
                    center.into(),
                    &[p],
                    Aabb::from_corners(q, r).into(),
                    &corners,
                    [center.radius, 0.0],
                ),
                _ => (
                    Capsule::new(p, s, radius).into(),
                    &[p, s],
                    Segment::new(q, r).into(),
                    &[q, r],
                    [radius, 0.0],
                ),
            };
            let got =
                overlap::filter_distance(&a.as_shape(), &b.as_shape()).filter(|&got| got > 0.0)?;
            let cores = features(own, other)
                .into_iter()
                .map(|(at, edge, _)| distance_to_edge(at, edge))
                .min()?;
            let largest =
                own.iter().chain(other).map(|point| point.abs().max_element()).fold(0.0, f32::max);
            in_units(
                (&cores - &(&real(radii[0]) + &real(radii[1]))).error_of(got),
                15.5,
                &real(largest),
            )
        });
    }
}

#[test]
fn the_time_of_a_cast_is_within_its_margin() {
    for kind in 0..5 {
        stays_under_its_bound(1e-12, |[p, q, r, s, aim, radii]| {
            let (motion, radius) = (q.lerp(r, aim.x) - p, radii.x.abs().powi(4));
            let (corners, ball) = (Aabb::from_corners(q, r).vertices(), Circle::new(p, radius));
            let (a, own, b, other, margin): (Shape, &[Point], Shape, &[Point], _) = match kind {
                0 => (ball.into(), &[p], q.into(), &[q], FORWARD_MARGIN),
                1 => (ball.into(), &[p], Segment::new(q, r).into(), &[q, r], FORWARD_MARGIN),
                2 => (
                    Capsule::new(p, s, radius).into(),
                    &[p, s],
                    Aabb::from_corners(q, r).into(),
                    &corners,
                    LANDING_MARGIN,
                ),
                3 => (p.into(), &[p], Aabb::from_corners(q, r).into(), &corners, FORWARD_MARGIN),
                _ => (p.into(), &[p], Segment::new(q, r).into(), &[q, r], CROSSING_MARGIN),
            };
            let path = Path { max_t: f32::INFINITY, ..Path::by(motion) };
            let FilteredCast::At(impact) = filter_cast(&a.as_shape(), &path, &b.as_shape()) else {
                return None;
            };
            let (radius, features) = (real(a.as_shape().radius), features(own, other));
            let times = features.iter().flat_map(|&(at, edge, first)| {
                entries(at, if first { motion } else { -motion }, edge, &radius)
            });
            let truth = times.min().expect("a sure hit is a hit");
            let size = &features.iter().map(|&(at, edge, _)| length(&vector(at, edge[0]))).max()?
                + &radius;
            Some(truth.error_of(impact.t) * f64::from(motion.length()) / (margin * size.float()))
        });
    }
}
