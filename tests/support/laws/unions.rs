//! Law 15: a compound or a grid acts as the union of its parts. Each answer is checked against the
//! oracle on every pair of leaves, or against the polygon of the same region, which the other laws
//! check.

use crate::support::generators::cases::{ALL_KINDS, Case, Regime, Source, vector};
use crate::support::generators::levels::{self, CELLS, Level};
use crate::support::oracles::exact;
use crate::support::oracles::model::{Model, is_valid, leaves, parts};
use crate::support::oracles::tolerance::tolerance;
use fastrand::Rng;
use graze2d::*;

fn is_near(
    point: Point,
    leaves: &[(Option<usize>, Shape)],
    part: Option<Option<usize>>,
    e: f64,
) -> bool {
    let named = leaves.iter().filter(|leaf| part.is_none_or(|part| leaf.0 == part));
    point.abs().max_element() == f32::MAX
        || named.into_iter().any(|leaf| Model::point(point).distance(&Model::float(&leaf.1)) <= e)
}

type Leaves = Vec<(Option<usize>, Shape)>;

fn leaves_of(case: &Case) -> [Leaves; 2] {
    [&case.a, &case.b].map(|shape| if case.is_valid() { leaves(shape) } else { Vec::new() })
}

fn pairs([own, other]: &[Leaves; 2]) -> impl Iterator<Item = (&Shape, &Shape)> {
    own.iter().flat_map(|a| other.iter().map(move |b| (&a.1, &b.1)))
}

/// Laws 1 to 8.
pub fn as_its_leaves(case: &Case) {
    let touch = overlap(case);
    separation(case, touch);
    contacts(case, touch);
    casts(case);
    containment(case);
}

/// Returns whether they touch.
pub fn overlap(case: &Case) -> bool {
    let (Case { a, b, .. }, leaves) = (case, leaves_of(case));
    assert_eq!((a.is_valid(), b.is_valid()), (is_valid(a), is_valid(b)), "is_valid");
    let touch = pairs(&leaves).any(|(a, b)| exact::intersects(a, b));
    assert_eq!((intersects(a, b), intersects(b, a)), (touch, touch), "intersects");
    let is_in = penetrates(a, b);
    assert_eq!(is_in, penetrates(b, a), "penetrates is symmetric");
    assert!(touch >= is_in && is_in >= pairs(&leaves).any(|(a, b)| penetrates(a, b)), "penetrates");
    assert!(!contains(a, b) || touch, "contains");
    touch
}

/// Each leaf of the inner shape must be in one leaf of the outer, or in their cores together.
/// Returns whether `a` contains `b` in a way that no one leaf shows.
pub fn containment(case: &Case) -> bool {
    let [own, other] = leaves_of(case);
    let check = |a: &Shape, b: &Shape, outer: &Leaves, inner: &Leaves| {
        let outer: Vec<_> = outer.iter().map(|leaf| &leaf.1).collect();
        let is_in_one = |b: &Shape| outer.iter().any(|a| exact::contains(a, b));
        let is_held = |b: &Shape| is_in_one(b) || exact::cores_contain(&outer, b);
        let expected = !inner.is_empty() && inner.iter().all(|leaf| is_held(&leaf.1));
        assert_eq!(contains(a, b), expected, "contains, for {a:?} and {b:?}");
        expected && !inner.iter().all(|leaf| is_in_one(&leaf.1))
    };
    check(&case.b, &case.a, &other, &own);
    check(&case.a, &case.b, &own, &other)
}

pub fn separation(case: &Case, touch: bool) {
    let (Case { a, b, .. }, leaves @ [own, other]) = (case, &leaves_of(case));
    let e = tolerance([a, b]);
    let gap = pairs(leaves)
        .map(|(a, b)| Model::float(a).distance(&Model::float(b)))
        .fold(f64::INFINITY, f64::min);
    let (got, points) = (distance(a, b), closest_points(a, b));
    if gap.is_infinite() {
        assert_eq!((got, points), (f32::INFINITY, None));
    } else {
        assert!(
            (got == 0.0) == touch && (f64::from(got) - gap.min(f32::MAX.into())).abs() <= e,
            "distance {got}, not {gap}"
        );
        let (on_a, on_b) = points.unwrap();
        assert!(
            is_near(on_a, own, None, e) && is_near(on_b, other, None, e),
            "closest points {on_a} {on_b}"
        );
    }
}

pub fn contacts(case: &Case, touch: bool) {
    let (Case { a, b, .. }, [_, other]) = (case, leaves_of(case));
    let (found, is_in, e) = (contact(a, b), penetrates(a, b), tolerance([a, b]));
    assert_eq!(found.map(|found| found.depth > 0.0), touch.then_some(is_in), "contact {found:?}");
    if let Some(found) = found {
        assert!(found.normal.is_normalized() && found.depth.is_finite(), "{found:?}");
        assert!(
            found.points().iter().all(|&point| is_near(point, &other, None, e)),
            "{found:?} is off b"
        );
        assert!(is_near(found.points()[0], &other, Some(found.part), e), "part of {found:?}");
    }
}

pub fn casts(case: &Case) {
    let (Case { a, b, motion, .. }, [own, other]) = (case, leaves_of(case));
    let e = tolerance([a, b]);
    let origin = Shape::from(parts(a).0[0][0]);
    let ray = Ray::new(parts(a).0[0][0], *motion).with_max_t(case.max_t);
    let from_origin = if is_valid(&origin) && is_valid(b) {
        (leaves(&origin), leaves(b))
    } else {
        Default::default()
    };
    for (got, (own, other), max_t) in [
        (sweep(a, *motion, b), (&own, &other), 1.0),
        (raycast(&ray, b), (&from_origin.0, &from_origin.1), case.max_t),
    ] {
        let hits = |max_t: f32| {
            let is_hit = |a: &Shape| {
                other.iter().any(|b| exact::hits(a, [Point::ZERO, *motion], max_t, &b.1))
            };
            motion.is_finite() && max_t >= 0.0 && own.iter().any(|a| is_hit(&a.1))
        };
        assert_eq!(
            got.map(|hit| hit.t == 0.0),
            hits(max_t).then(|| hits(0.0)),
            "hit or miss: {got:?}"
        );
        let Some(hit) = got.filter(|hit| hit.t < f32::MAX && hit.t.is_normal()) else { continue };
        let (motion, e) = (motion.as_dvec2(), e.max(tolerance([&origin, b])));
        assert!(
            hit.normal.is_normalized()
                && hit.normal.as_dvec2().dot(motion) <= 2e-7 * motion.length(),
            "{hit:?}"
        );
        assert!(is_near(hit.point, other, Some(hit.part), e), "part of {hit:?}");
        let arrived = |a: &Shape| Model::float(a).moved(&(motion * f64::from(hit.t)).into());
        assert!(
            own.iter()
                .any(|a| other.iter().any(|b| arrived(&a.1).distance(&Model::float(&b.1)) <= e)),
            "{hit:?} is early"
        );
        let before = ((f64::from(hit.t) - e / motion.length()) as f32).next_down();
        assert!(before <= 0.0 || !hits(before), "{hit:?} is late");
    }
}

/// Laws 13 and 15: every query on a level's grid and its compound agrees with the polygon.
pub fn as_its_polygon(seed: u64, shapes: usize) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, e) = (Shape::from(level.polygon()), level.tolerance());
    let unions = [Shape::from(level.grid()), level.compound(rng).into()];
    for _ in 0..shapes {
        let (at, kind) = (level.place(rng), rng.usize(..ALL_KINDS * 2));
        let a = match kind {
            ..ALL_KINDS => {
                Source { regime: Regime::Grid, center: at, size: level.cell / 8.0 }.shape(rng, kind)
            }
            _ => level.mover(rng).translated(at),
        };
        let motion = level.motion(rng, &a);
        for (b, is_grid) in unions.iter().zip([true, false]) {
            let case = format!("{a:?} by {motion}, grid: {is_grid}");
            assert_eq!(
                (intersects(&a, b), penetrates(&a, b)),
                (intersects(&a, &region), penetrates(&a, &region)),
                "{case}"
            );
            assert_eq!(contains(b, &a), contains(&region, &a), "contains {case}");
            assert!(
                distance(&a, b) == distance(&a, &region)
                    || (distance(&a, b) - distance(&a, &region)).abs() <= e,
                "distance {case}"
            );
            let [got, expected] = [b, &region].map(|b| sweep(&a, motion, b));
            assert_eq!(got.is_some(), expected.is_some(), "{case}");
            if let Some((got, expected)) = got.zip(expected).filter(|hits| hits.1.t > 0.0) {
                assert!(
                    ((got.t - expected.t) * motion.dot(got.normal)).abs() <= e,
                    "{case}: {got:?}, not {expected:?}"
                );
                // In a corner it may be either face, and then a motion that is turned a little
                // meets that one.
                let is_face = |turn: f32| {
                    let hit = sweep(&a, Point::from_angle(turn).rotate(motion) * 1.1, &region);
                    hit.is_some_and(|hit| hit.normal.distance(got.normal) < 0.05)
                };
                let is_same = got.normal.distance(expected.normal) < 1e-3;
                assert!(
                    is_same || kind < ALL_KINDS || is_face(1e-3) || is_face(-1e-3),
                    "{case}: {got:?}, not {expected:?}"
                );
            }
            if kind >= ALL_KINDS && !levels::fits_by_rounding(&level, &a) {
                let [got, expected] = [b, &region].map(|b| push_out(&a, b, f32::INFINITY).unwrap());
                // A polygon does not let a segment cross a point where it touches itself, though
                // `penetrates` would.
                let longer = got.length() - expected.length();
                assert!(
                    longer.abs() <= e || longer < 0.0 && matches!(a, Shape::Segment(_)),
                    "{case}: {got}, not {expected}"
                );
                assert!(!penetrates(&a.translated(got), &region), "{case}: {got} does not free");
                let depth = contact(&a, b).map_or(0.0, |found| found.depth);
                assert!(depth <= expected.length() + e, "{case}: {depth} is more than {expected}");
            }
        }
    }
}

/// The outlines of a grid hold just what it does, and simplifying them keeps to its promises.
pub fn outlines(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let grid = match Source::ordinary(Point::ZERO, 4.0).shape(rng, ALL_KINDS - 1) {
        Shape::TileGrid(grid) if seed.is_multiple_of(2) => grid,
        _ => TileGrid::from_fn(Point::ZERO, [0.16, 1.0], 2 * CELLS as u32, CELLS as u32, |_, _| {
            rng.u8(..5) < 3
        })
        .unwrap(),
    };
    let (polygons, bounds) = (grid.outlines(), grid.aabb());
    let area: f32 = polygons.iter().map(Polygon::area).sum();
    assert!((area - grid.area()).abs() <= 1e-4 * bounds.area(), "{area} for {grid:?}");
    for _ in 0..200 {
        let at = bounds.center() + vector(rng) * bounds.size() / 2.0;
        let holders: Vec<_> = polygons.iter().filter(|polygon| intersects(&at, *polygon)).collect();
        assert_eq!(!holders.is_empty(), intersects(&at, &grid), "{at} in {grid:?}");
        // Two may share a point of their rims, as at a corner or under a ledge of no width.
        let is_on_rims = holders.iter().all(|polygon| !penetrates(&at, *polygon));
        assert!(holders.len() <= 1 || is_on_rims, "{at} is in two outlines of {grid:?}");
    }
    let crosses =
        |polygon: &Polygon| polygon.edges().any(|a| polygon.edges().any(|b| penetrates(&a, &b)));
    for polygon in &polygons {
        let tolerance = rng.f32() * 2.0;
        let simpler = polygon.simplified(tolerance);
        assert_eq!(
            polygon.simplified(0.0).vertices().len(),
            polygon.vertices().len(),
            "{polygon:?} has collinear vertices"
        );
        assert!(!crosses(polygon) && !crosses(&simpler), "{polygon:?} by {tolerance}");
        for (from, to) in [(polygon, &simpler), (&simpler, polygon)] {
            let is_near =
                |at: Point| to.edges().any(|edge| distance(&at, &edge) <= tolerance + 1e-5);
            assert!(
                from.edges().all(|edge| is_near(edge.a) && is_near(edge.center())),
                "{polygon:?} by {tolerance}"
            );
        }
    }
}
