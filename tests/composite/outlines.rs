//! Long outlines, and outlines as level editors export them.

use crate::support::generators::cases::{Case, KINDS, Regime, Source, signed, vector};
use crate::support::generators::literals::{points, rect};
use crate::support::laws::one_pair;
use fastrand::Rng;
use graze2d::*;

/// The same ring from another vertex, maybe backwards, with midpoints, repeats and a closing
/// vertex.
fn messy(rng: &mut Rng, clean: &[Point]) -> Vec<Point> {
    let mut ring = Vec::new();
    for (index, &vertex) in clean.iter().enumerate() {
        ring.extend(std::iter::repeat_n(vertex, rng.usize(1..3)));
        ring.extend(
            [0.25, 0.5]
                .map(|t| vertex.lerp(clean[(index + 1) % clean.len()], t))
                .into_iter()
                .filter(|_| rng.bool()),
        );
    }
    let start = rng.usize(..ring.len());
    ring.rotate_left(start);
    ring.extend(rng.bool().then_some(ring[0]));
    if rng.bool() {
        ring.reverse();
    }
    ring
}

#[test]
fn a_messy_outline_gives_the_answers_of_a_clean_one() {
    let rng = &mut Rng::with_seed(12);
    let (outline, hole) = (
        points(&[-6., -6., 6., -6., 6., 2., 2., 2., 0., 6., -6., 6.]),
        points(&[-4., -4., -1., -4., -4., 0.]),
    );
    let build = |style: usize, outline: Vec<Point>, hole: Vec<Point>| -> Shape {
        match style {
            0 => ConvexPolygon::hull(outline).unwrap().into(),
            1 => Polyline::closed(outline).unwrap().into(),
            _ => Polygon::with_holes(outline, [hole]).unwrap().into(),
        }
    };
    for round in 0..12_000 {
        let (clean, exported) = (
            build(round % 3, outline.clone(), hole.clone()),
            build(round % 3, messy(rng, &outline), messy(rng, &hole)),
        );
        let source = Source {
            regime: [Regime::Grid, Regime::Ordinary][round % 2],
            center: (vector(rng) * 8.0).round(),
            size: 1.0,
        };
        let (kind, motion) = (rng.usize(..8), (vector(rng) * 12.0).round());
        let other = source.shape(rng, kind);
        let answers = |shape: &Shape| {
            let yes_or_no = [
                intersects(&other, shape),
                penetrates(&other, shape),
                contains(shape, &other),
                contains(&other, shape),
            ];
            let push = contact(&other, shape).map(|contact| (contact.normal, contact.depth));
            (
                yes_or_no,
                distance(&other, shape),
                push,
                sweep(&other, motion, shape).map(|hit| (hit.t, hit.normal)),
            )
        };
        assert_eq!(
            answers(&exported),
            answers(&clean),
            "{other:?} moving by {motion} and {exported:?}"
        );
    }
}

#[test]
fn an_edge_is_numbered_as_it_was_given() {
    let outline = points(&[0., 0., 4., 0., 4., 0., 8., 0., 8., 8., 0., 8., 0., 0.]);
    let frame = Polygon::with_holes(outline, [rect(2.0, 2.0, 6.0, 6.0).vertices()]).unwrap();
    let edge = |origin: [f32; 2], direction: [f32; 2]| {
        raycast(&Ray::new(origin, direction), &frame).unwrap().edge
    };
    assert_eq!(
        [
            edge([1., -1.], [0., 1.]),
            edge([5., -1.], [0., 1.]),
            edge([-1., 1.], [1., 0.]),
            edge([4., 4.], [1., 0.])
        ],
        [0, 2, 5, 8].map(Some)
    );
    assert_eq!(
        (frame.edge(10), frame.edge(11), frame.edges().len()),
        (Some(Segment::new([2.0, 6.0], [2.0, 2.0])), None, 11)
    );
    assert_eq!(contact(&Circle::new([6.0, -0.5], 1.0), &frame).unwrap().edge, Some(2));
}

fn long_outline(rng: &mut Rng, kind: usize, len: usize) -> Shape {
    let (center, stretch, wobble) = (
        vector(rng) * 12.0,
        point([10.0, 2.0 + 8.0 * rng.f32()]),
        if kind == 0 { 0.0 } else { 0.2 },
    );
    let ring: Vec<_> = (0..len)
        .map(|i| {
            center
                + Point::from_angle(i as f32 * std::f32::consts::TAU / len as f32)
                    * stretch
                    * (1.0 + wobble * signed(rng))
        })
        .collect();
    match kind {
        0 => ConvexPolygon::hull(ring).unwrap().rounded([0.0, 0.5][rng.usize(..2)]).into(),
        1 => Polygon::new(ring).unwrap().into(),
        _ => Polyline::new(ring).unwrap().into(),
    }
}

#[test]
fn long_outlines_obey_the_laws() {
    let rng = &mut Rng::with_seed(13);
    for round in 0..1200 {
        let (long, kind, center) =
            (long_outline(rng, round % 3, 90), rng.usize(..KINDS + 1), vector(rng) * 14.0);
        let other = if kind == KINDS {
            long_outline(rng, round / 3 % 3, 30)
        } else {
            Source::ordinary(center, 3.0).shape(rng, kind)
        };
        let (a, b) = if round % 2 == 0 { (long, other) } else { (other, long) };
        let case = Case { a, b, motion: vector(rng) * 30.0, max_t: 0.7 };
        let touch = one_pair::overlap(&case);
        one_pair::separation(&case, touch);
        one_pair::contacts(&case, touch);
        one_pair::sweeping(&case);
        one_pair::casting(&case, round as u64 / 6);
        if round % 10 < 2 {
            one_pair::penetration(&case);
            one_pair::containment(&case);
        }
    }
}
