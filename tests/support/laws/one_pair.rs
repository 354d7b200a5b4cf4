//! Laws 1 to 8 as checks on one case, against the oracles. Neither shape may be a union: `any_pair`
//! takes those too. `touch` is whether the shapes truly intersect, as [`overlap`] returns it.

use crate::support::generators::cases::Case;
use crate::support::oracles::model::{Model, Style, is_valid, parts};
use crate::support::oracles::tolerance::tolerance;
use crate::support::oracles::{composite, exact};
use graze2d::*;

fn saturated(measure: f64) -> f64 {
    measure.min(f32::MAX.into())
}

/// A point that lies past the range of `f32` can only saturate.
fn is_on(point: Point, shape: &Model<f64>, e: f64) -> bool {
    point.is_finite()
        && (Model::point(point).distance(shape) <= e || point.abs().max_element() == f32::MAX)
}

fn is_unit(normal: Point) -> bool {
    (normal.as_dvec2().length() - 1.0).abs() < 2e-7
}

/// Laws 1 to 3 and 8. Returns whether the shapes truly intersect.
pub fn overlap(case: &Case) -> bool {
    let Case { a, b, .. } = case;
    let expected = case.is_valid() && exact::intersects(a, b);
    assert_eq!((intersects(a, b), intersects(b, a)), (expected, expected), "intersects");
    assert_eq!((a.is_valid(), b.is_valid()), (is_valid(a), is_valid(b)), "is_valid");
    expected
}

/// Law 2 for `penetrates`.
pub fn penetration(case: &Case) {
    let Case { a, b, .. } = case;
    let got = penetrates(a, b);
    assert_eq!(got, penetrates(b, a), "penetrates is symmetric");
    match if case.is_valid() { exact::penetrates(a, b) } else { Some(false) } {
        Some(expected) => assert_eq!(got, expected, "penetrates"),
        // What passes through cannot be shaken loose by a move far finer than the vertices.
        None if got => {
            use crate::support::oracles::int::{Int, Scalar};
            let (a, b, []) = exact::whole(a, b, []);
            let zoom = Int::power_of_two(
                2 * a.vertices().chain(b.vertices()).flatten().map(Int::bits).max().unwrap() + 16,
            );
            for shake in [[7, 1], [1, 7], [-1, 7], [-7, 1], [-7, -1], [-1, -7], [1, -7], [7, -1]] {
                assert!(
                    a.scaled(&zoom).moved(&shake.map(Scalar::from)).intersects(&b.scaled(&zoom)),
                    "passes through"
                );
            }
        }
        None => {}
    }
}

/// Law 2 for `contains`.
pub fn containment(case: &Case) {
    for (a, b) in [(&case.a, &case.b), (&case.b, &case.a)] {
        assert_eq!(contains(a, b), case.is_valid() && exact::contains(a, b), "contains");
        assert_eq!(contains(a, a), is_valid(a), "a shape contains itself");
    }
}

/// Laws 4, 7 and 8.
pub fn separation(case: &Case, touch: bool) {
    let Case { a, b, .. } = case;
    let (got, points) = (distance(a, b), closest_points(a, b));
    if !case.is_valid() {
        return assert_eq!((got, points), (f32::INFINITY, None));
    }
    let (e, a, b) = (tolerance([a, b]), Model::float(a), Model::float(b));
    let (expected, (on_a, on_b)) = (a.distance(&b), points.unwrap());
    assert!((got == 0.0) == touch && got >= 0.0, "distance {got} when touching is {touch}");
    assert!((f64::from(got) - saturated(expected)).abs() <= e, "distance {got}, not {expected}");
    assert!(
        is_on(on_a, &a, e) && is_on(on_b, &b, e),
        "closest points {on_a} {on_b} are off their shapes"
    );
    let in_range = on_a.abs().max(on_b.abs()).max_element() < f32::MAX;
    assert!(
        !in_range || (on_a.as_dvec2().distance(on_b.as_dvec2()) - expected).abs() <= e,
        "closest points {on_a} {on_b}"
    );
}

/// Whether `edge` is given just for outlines, and holds `point`.
fn is_edge_of(shape: &Shape, edge: Option<usize>, point: Point, e: f64) -> bool {
    let Some(edges) = composite::numbered_edges(shape) else { return edge.is_none() };
    let edge = edge.and_then(|edge| edges.get(edge));
    edge.is_some_and(|&edge| is_on(point, &Model::float(&edge.into()), e))
}

/// Laws 4, 5, 7 and 8.
pub fn contacts(case: &Case, touch: bool) {
    let got = contact(&case.a, &case.b);
    assert_eq!(got.is_some(), touch, "contact");
    let Some(got) = got else { return };
    let (e, a, b) = (tolerance([&case.a, &case.b]), Model::float(&case.a), Model::float(&case.b));
    assert!(is_unit(got.normal) && got.depth.is_finite() && got.depth >= 0.0, "{got:?}");
    assert_eq!(got.depth > 0.0, penetrates(&case.a, &case.b), "depth of {got:?}");
    assert!(got.points().iter().all(|&point| is_on(point, &b, e)), "{got:?} is off b");

    if a.style == Style::Convex && b.style == Style::Convex {
        let depth = (-a.signed_distance(&b)).max(0.0);
        assert!((f64::from(got.depth) - saturated(depth)).abs() <= e, "{got:?}, not {depth} deep");
        assert!(
            got.points().iter().all(|&point| is_on(point, &a, e)),
            "{got:?} is outside the overlap"
        );
        let pushed = |by: f64| a.moved(&(got.normal.as_dvec2() * by).into()).signed_distance(&b);
        assert!(
            pushed(depth).abs() <= e && pushed(depth + 3.0 * e) > e,
            "{got:?} does not lead out"
        );
    } else if a.style != Style::Filled || got.edge.is_some() {
        assert!(
            got.points().iter().any(|&point| is_edge_of(&case.b, got.edge, point, e))
                || b.style == Style::Convex,
            "edge of {got:?}"
        );
    }
}

/// Laws 2 and 4 to 8, for a hit of `a` moving by `t * (heading[1] - heading[0])`.
fn first_touch(got: Option<Hit>, a: &Shape, heading: [Point; 2], max_t: f32, b: &Shape) {
    let valid = is_valid(a) && is_valid(b) && heading.iter().all(|p| p.is_finite()) && max_t >= 0.0;
    assert_eq!(got.is_some(), valid && exact::hits(a, heading, max_t, b), "hit or miss: {got:?}");
    let Some(hit) = got else { return };
    let (e, start) = (tolerance([a, b]), contact(a, b));
    let (motion, target) = (heading[1].as_dvec2() - heading[0].as_dvec2(), Model::float(b));
    assert!(is_unit(hit.normal) && is_on(hit.point, &target, e), "{hit:?}");
    if let Some(start) = start {
        return assert_eq!((hit.t, hit.normal, hit.depth), (0.0, start.normal, start.depth));
    }
    assert!(hit.t > 0.0 && hit.t <= max_t && hit.t.is_finite() && hit.depth == 0.0, "{hit:?}");
    assert!(
        hit.normal.as_dvec2().dot(motion) <= 2e-7 * motion.length(),
        "{hit:?} points along the motion"
    );
    assert!(is_edge_of(b, hit.edge, hit.point, e), "edge of {hit:?}");
    // A time that saturates or is subnormal cannot be as fine as e.
    if hit.t < f32::MAX && hit.t.is_normal() {
        let arrived = Model::float(a).moved(&(motion * f64::from(hit.t)).into());
        assert!(arrived.distance(&target) <= e, "{hit:?} is early");
        assert!(is_on(hit.point, &arrived, 2.0 * e), "{hit:?} is not where they meet");
        let before = ((f64::from(hit.t) - e / motion.length()) as f32).next_down();
        assert!(before <= 0.0 || !exact::hits(a, heading, before, b), "{hit:?} is late");
        if arrived.style == Style::Convex && target.style == Style::Convex {
            let lifted = arrived.moved(&(hit.normal.as_dvec2() * 64.0 * e).into());
            assert!(lifted.distance(&target) > 60.0 * e, "{hit:?} does not lead out");
        }
    }
}

/// The laws of a cast, for `sweep`.
pub fn sweeping(case: &Case) {
    first_touch(
        sweep(&case.a, case.motion, &case.b),
        &case.a,
        [Point::ZERO, case.motion],
        1.0,
        &case.b,
    );
}

/// The laws of a cast, for `raycast` from the first vertex of `a`. `form` picks the kind of ray.
pub fn casting(case: &Case, form: u64) {
    let origin = parts(&case.a).0[0][0];
    let (ray, heading, max_t) = match form % 3 {
        0 => (Ray::new(origin, case.motion), [Point::ZERO, case.motion], f32::INFINITY),
        1 => (
            Ray::new(origin, case.motion).with_max_t(case.max_t),
            [Point::ZERO, case.motion],
            case.max_t,
        ),
        _ => (Ray::between(origin, origin + case.motion), [origin, origin + case.motion], 1.0),
    };
    first_touch(raycast(&ray, &case.b), &origin.into(), heading, max_t, &case.b);
}

/// The laws of overlap, distance, contact and casts, for two given shapes in both orders.
pub fn obeys_the_laws(a: impl Into<Shape>, motion: [f32; 2], b: impl Into<Shape>) {
    let case = Case { a: a.into(), b: b.into(), motion: motion.into(), max_t: 1.0 };
    let swapped = Case { a: case.b.clone(), b: case.a.clone(), motion: -case.motion, ..case };
    for case in [case, swapped] {
        let touch = overlap(&case);
        separation(&case, touch);
        contacts(&case, touch);
        sweeping(&case);
        (0..3).for_each(|form| casting(&case, form));
    }
}
