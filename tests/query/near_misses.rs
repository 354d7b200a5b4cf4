//! Cases that sit inside the error bounds of the filters, which the general generator hits too
//! rarely.

use crate::support::generators::cases::{Case, signed, vector};
use crate::support::generators::literals::rect;
use crate::support::laws::one_pair::{self, obeys_the_laws};
use graze2d::*;

#[test]
fn a_segment_that_ends_on_an_edge() {
    let rng = &mut fastrand::Rng::with_seed(28);
    for round in 0..12_000 {
        let size = [0.05, 1.0, 30.0, 3e4][round % 4];
        let (p, q, away) = (vector(rng) * size, vector(rng) * size, vector(rng) * size);
        let tip = p.lerp(q, rng.f32());
        let b: Shape = match round / 4 % 3 {
            0 => Triangle::new(p, q, -away).into(),
            _ => Segment::new(p, q).into(),
        };
        let case = Case { a: Segment::new(tip, away).into(), b, motion: Point::ZERO, max_t: 1.0 };
        one_pair::separation(&case, one_pair::overlap(&case));
    }
}

#[test]
fn a_box_that_grazes_the_corner_of_another() {
    let rng = &mut fastrand::Rng::with_seed(29);
    for _ in 0..300 {
        // The line passes the corner by a hair, which the far start is too coarse to show in `f64`.
        let (start, hair) = ((vector(rng).abs() + 0.1) * point([-1.0, 1.0]), signed(rng) * 1e-20);
        let target = rect(hair, 0.0, 1.0, 1.0);
        obeys_the_laws(start, (-2.0 * start).into(), target);
        obeys_the_laws(Aabb::from_corners(start, start - 1.0), (-2.0 * start).into(), target);
    }
}

#[test]
fn a_cast_that_meets_a_face_almost_edge_on() {
    let rng = &mut fastrand::Rng::with_seed(30);
    for round in 0..1500 {
        // Along a line through the origin, with coordinates whose differences `f64` rounds.
        let heading = point([rng.i8(1..).into(), rng.i8(1..).into()]);
        let [from, to, start] =
            [-20, 4, 10].map(|power| heading * rng.i8(1..) as f32 * 2_f32.powi(power));
        let wedge = Triangle::new(from + vector(rng) * from.x * 1e-6, to, to + heading.perp());
        let radius = [0.0, from.x * 1e-6 * rng.f32()][round % 2];
        let mover = Capsule::new(start, start * 2.0, radius);
        obeys_the_laws(mover, (start * -2.0).into(), wedge);
        obeys_the_laws(
            Circle::new(start, radius),
            (start * -2.0).into(),
            Segment::new(wedge.a, wedge.b),
        );
    }
}
