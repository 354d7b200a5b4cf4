//! `penetrates` and `contains` on outlines that touch or cross themselves and each other.

use crate::support::generators::cases::Case;
use crate::support::generators::literals::{points, polygon, polyline, rect};
use crate::support::laws::one_pair;
use graze2d::*;
use std::f32::consts::PI;

/// Outlines on a tiny grid share edges and vertices in every way that there is.
#[test]
fn tangled_outlines_match_the_oracle() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for round in 0..6000 {
        let mut ring = |most: usize| {
            (0..rng.usize(1..=most))
                .map(|_| [rng.u8(..3), rng.u8(..3)].map(|n| f32::from(2 * n)))
                .collect::<Vec<_>>()
        };
        let a: Shape = match round % 4 {
            0 => Polyline::new(ring(8)).unwrap().into(),
            1 => {
                Polygon::with_holes(rect(0.0, 0.0, 4.0, 4.0).vertices(), [ring(4)]).unwrap().into()
            }
            _ => Polygon::new(ring(8)).unwrap().into(),
        };
        let b: Shape = match round / 4 % 4 {
            0 => Polyline::new(ring(3)).unwrap().into(),
            1 => Polygon::new(ring(5)).unwrap().into(),
            2 => ConvexPolygon::hull(ring(3)).unwrap().into(),
            _ => Circle::new(point(ring(1)[0]) / 2.0 + 1.0, [0.0, 0.5, 1.0][round % 3]).into(),
        };
        let case = Case { a, b, motion: Point::ZERO, max_t: 0.0 };
        one_pair::penetration(&case);
        one_pair::containment(&case);
        one_pair::contacts(&case, one_pair::overlap(&case));
    }
}

#[test]
fn a_line_passes_through_only_if_it_changes_sides() {
    let bent = polyline(&[-9.0, 0.0, 0.0, 0.0, 4.0, 0.0, 4.0, 9.0]);
    let cases: [(&[f32], bool); 11] = [
        (&[-2.0, 1.0, -1.0, 0.0, -2.0, -1.0], true),
        (&[-2.0, 1.0, -1.0, 0.0, 0.0, 1.0], false),
        (&[-2.0, 1.0, -1.0, 0.0], false),
        // Through the corner, and past it on the outside.
        (&[3.0, 1.0, 5.0, -1.0], true),
        (&[3.0, -1.0, 5.0, 1.0], false),
        (&[3.0, 1.0, 4.0, 0.0, 5.0, 1.0], true),
        // Along it for a while, even round the corner or there and back.
        (&[-2.0, 1.0, -1.0, 0.0, 2.0, 0.0, 3.0, -1.0], true),
        (&[-2.0, 1.0, -1.0, 0.0, 2.0, 0.0, 3.0, 1.0], false),
        (&[1.0, 1.0, 2.0, 0.0, 4.0, 0.0, 4.0, 2.0, 5.0, 3.0], true),
        (&[1.0, 1.0, 1.0, 0.0, 3.0, 0.0, 2.0, 0.0, 2.0, -1.0], true),
        // Round the open end.
        (&[-8.0, 1.0, -9.0, 0.0, -8.0, -1.0], false),
    ];
    for (coordinates, expected) in cases {
        let backwards = Polyline::new(points(coordinates).into_iter().rev()).unwrap();
        for line in [polyline(coordinates), backwards] {
            for (line, bent) in [(line.mirrored_x(), bent.mirrored_x()), (line, bent.clone())] {
                assert_eq!(
                    (penetrates(&line, &bent), penetrates(&bent, &line)),
                    (expected, expected),
                    "{line:?}"
                );
            }
        }
    }
    assert!(penetrates(&Segment::new([3.0, 1.0], [5.0, -1.0]), &bent));
    assert!(penetrates(&Triangle::new([3.0, 1.0], [5.0, -1.0], [4.0, 0.0]), &bent));
}

#[test]
fn a_doubled_edge_inside_the_fill_is_no_boundary() {
    // A square frame drawn in one stroke, by way of a bridge at y = 5.
    let frame = polygon(&[
        0., 0., 10., 0., 10., 10., 0., 10., 0., 5., 4., 5., 4., 6., 6., 6., 6., 4., 4., 4., 4., 5.,
        0., 5.,
    ]);
    assert!(
        contains(&frame, &Circle::new([2.0, 5.0], 2.0))
            && contains(&frame, &rect(0.0, 1.0, 4.0, 9.0))
    );
    assert!(penetrates(&frame, &point([2.0, 5.0])));
    assert!(
        !contains(&frame, &rect(1.0, 1.0, 9.0, 9.0))
            && !contains(&frame, &rect(4.0, 4.0, 6.0, 6.0))
    );
}

/// The edges x + 3y = 3 and 2x + y = 2 leave a notch whose tip is (3/5, 4/5), which is no `f32`
/// point. That tip is the notch's nearest point to the origin, at a distance of exactly 1, and to
/// the line 3x + 4y = 0.
#[test]
fn a_round_shape_may_touch_where_two_children_cross() {
    for scale in [1.0, 2_f32.powi(-120), 2_f32.powi(120)] {
        let scaled = |coordinates: &[f32]| -> Vec<Point> {
            points(coordinates).into_iter().map(|point| point * scale).collect()
        };
        let halves = [[-30., 11., 30., -9., 0., -30.], [-10., 22., 10., -18., -30., 0.]];
        let notched = Compound::new(halves.map(|half| ConvexPolygon::hull(scaled(&half)).unwrap()));
        let notched = notched.unwrap();

        let side = scaled(&[-2.0, 1.5, 2.0, -1.5]);
        let arc = (1..20).map(|step| Point::from_angle(step as f32 * PI / 20.0).rotate(side[0]));
        let half_disc = ConvexPolygon::hull(arc.chain(side.clone())).unwrap();
        for (radius, expected) in [(scale, true), (scale.next_up(), false)] {
            let shapes: [Shape; 3] = [
                Circle::new(Point::ZERO, radius).into(),
                Capsule::new(side[0], side[1], radius).into(),
                half_disc.clone().rounded(radius).into(),
            ];
            for shape in shapes {
                assert_eq!(contains(&notched, &shape), expected, "{shape:?}");
            }
        }
    }
}
