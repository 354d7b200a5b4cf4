//! Laws 10 to 14, by brute force with `penetrates`, which the other laws check against big integers.

use super::cases::{Case, KINDS, Regime, Source, signed, tolerance, vector};
use super::levels::{Build, Level, space_of};
use super::model::{Model, Style, leaves, parts};
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::TAU;

/// A move that is shorter than `length` and that `frees`, if trying many finds one: rings of directions,
/// and the moves that put two vertices level or together, where exact fits are.
fn shorter_way(a: &Shape, b: &Shape, length: f32, frees: &dyn Fn(Point) -> bool) -> Option<Point> {
    let rings = [1.0, 0.97, 0.8, 0.55, 0.3].into_iter();
    let around = rings.flat_map(|share| {
        (0..48).map(move |turn| {
            Point::from_angle(turn as f32 * TAU / 48.0 + 1.0 - share) * (length * share)
        })
    });
    let [own, other] = [a, b].map(|shape| parts(shape).0.concat());
    let aligned =
        own.iter().take(12).flat_map(|&from| other.iter().take(80).map(move |&to| to - from));
    let aligned = aligned
        .flat_map(|by| [by, by.with_x(0.0), by.with_y(0.0)])
        .filter(|by| by.length() < length);
    around.chain(aligned).filter(|_| length > 0.0).find(|&by| frees(by))
}

/// Whether a polygon has a spike of no width. That blocks a line, though `penetrates` does not say so.
fn has_doubled_edge(shape: &Shape) -> bool {
    if parts(shape).2 == Style::Union {
        // So do the lines among a union's children, and the points where they meet.
        return leaves(shape).iter().any(|leaf| leaf.1.area() == 0.0 || has_doubled_edge(&leaf.1));
    }
    let model = Model::float(shape);
    let edges: Vec<_> = model.edges().filter(|edge| edge[0] != edge[1]).collect();
    let is_along = |a: [&[f64; 2]; 2], b: [&[f64; 2]; 2]| {
        b.iter().all(|end| super::model::orientation(a[0], a[1], end) == 0)
    };
    model.style == Style::Filled
        && (0..edges.len()).any(|i| (0..i).any(|j| is_along(edges[i], edges[j])))
}

/// Whether a shape with no area lies through a point where a polygon crosses or touches itself, or where two
/// leaves of a union meet. No way out ends so, though `penetrates` allows it.
fn is_line_at_a_pinch(line: &Shape, other: &Shape) -> bool {
    if !leaves(line).iter().any(|leaf| leaf.1.area() == 0.0) {
        return false;
    }
    let mut edges = Vec::new();
    for leaf in leaves(other).iter().filter(|leaf| intersects(line, &leaf.1)) {
        let model = Model::float(&leaf.1);
        let ends = model.edges().map(|edge| edge.map(|end| Point::from(end.map(|at| at as f32))));
        edges.extend(ends.map(|[a, b]| Segment { a, b }).filter(|edge| edge.a != edge.b));
    }
    // A seam's two sides cancel, and each edge that is left has one neighbour at each end.
    let is_seam = |edge: &Segment| edges.contains(&Segment { a: edge.b, b: edge.a });
    let open: Vec<_> =
        edges.iter().filter(|edge| !is_seam(edge) && intersects(line, *edge)).collect();
    let meet = |a: &Segment, b: &Segment| a.a != b.b && a.b != b.a && intersects(a, b);
    (0..open.len()).any(|i| (0..i).any(|j| meet(open[i], open[j])))
}

/// Laws 11 and 12 for one pair. Returns whether the contact was shallow.
pub fn way_out(a: &Shape, b: &Shape) -> bool {
    let push = push_out(a, b, f32::INFINITY);
    if !penetrates(a, b) {
        assert_eq!(push, Some(Point::ZERO), "free already");
        return false;
    }
    let e = tolerance([a, b]);
    // Near the ends of the range, the way out may not be a number, and lengths here lose their digits.
    if !(1e-20..1e10).contains(&e) {
        assert!(
            push.is_none_or(|push| !penetrates(&a.translated(push), b)),
            "{push:?} does not free"
        );
        return false;
    }
    let (push, e) = (push.expect("there is always a way"), e as f32);
    assert!(!penetrates(&a.translated(push), b), "{push} does not free");
    let (length, [there, back]) =
        (push.length(), [contact(a, b), contact(b, a)].map(Option::unwrap));
    // Rounding a moved shape can open a slit that it does not have. Then moving the other does not free.
    let is_by_rounding = || penetrates(a, &b.translated(-push));
    assert!(there.depth <= length + e || is_by_rounding(), "{there:?} asks for more than {push}");
    assert!((there.depth - back.depth).abs() <= e, "{there:?}, but {back:?} the other way round");
    assert!(push_out(a, b, length + e).is_some(), "{push} is within the limit");
    assert!(length <= 2.0 * e || push_out(a, b, length / 2.0).is_none(), "past the limit");
    if has_doubled_edge(a) || has_doubled_edge(b) {
        return false;
    }
    let is_free = |by: Point| {
        let moved = &a.translated(by);
        !penetrates(moved, b)
            && moved.is_valid()
            && !is_line_at_a_pinch(moved, b)
            && !is_line_at_a_pinch(b, moved)
    };
    let shorter = shorter_way(a, b, length - e, &is_free);
    assert_eq!(shorter, None, "is shorter than {push}");

    let diagonal = a.aabb().size().length().min(b.aabb().size().length());
    let is_shallow = length < diagonal / 4.0 && length > 16.0 * e;
    if is_shallow {
        // The face passes through the end of a shortest way. That is this one unless there is a tie.
        let is_on_face = (push.dot(there.normal) - there.depth).abs() <= 2.0 * e;
        let aside =
            there.normal.perp() * (length * length - there.depth * there.depth).max(0.0).sqrt();
        let is_way =
            |by: Point| push_out(&a.translated(by), b, 64.0 * e + length / 100.0).is_some();
        let foot = there.normal * there.depth;
        assert!(
            is_on_face || is_way(foot + aside) || is_way(foot - aside),
            "{there:?} is not where {push} ends"
        );
    }
    is_shallow
}

/// Two shapes of any kinds, one an outline, that overlap by a little.
pub fn shallow_pair(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let outline = |rng: &mut Rng, center: Point| -> Shape {
        let (len, wobble) = ([5, 9, 30, 300][rng.usize(..4)], [0.0, 0.02, 0.3][rng.usize(..3)]);
        let mut ring: Vec<_> = (0..len)
            .map(|i| {
                center
                    + Point::from_angle(i as f32 * TAU / len as f32)
                        * 10.0
                        * (1.0 + wobble * signed(rng) * 2.0 / (len as f32).sqrt())
            })
            .collect();
        if rng.bool() {
            ring.reverse();
        }
        if rng.u8(..3) == 0 {
            Polyline::closed(ring).unwrap().into()
        } else {
            Polygon::new(ring).unwrap().into()
        }
    };
    let (center, away) =
        (vector(rng) * [0.0, 100.0][rng.usize(..2)], Point::from_angle(rng.f32() * TAU) * 40.0);
    let (b, kind) = (outline(rng, center), rng.usize(1..KINDS + 2));
    let a = if kind < KINDS {
        Source { regime: Regime::Ordinary, center: center + away, size: 6.0 }.shape(rng, kind)
    } else {
        outline(rng, center + away)
    };
    let t = sweep(&a, -away, &b).map_or(1.0, |hit| hit.t + rng.f32() * 0.04);
    Case { a: a.translated(-away * t), b, motion: Point::ZERO, max_t: 1.0 }
}

/// Whether a shape is as wide as a cell whose size `f32` does not hold. Rounding then decides which gaps it
/// fits, and how far.
pub fn fits_by_rounding(level: &Level, shape: &Shape) -> bool {
    level.cell.fract() != 0.0
        && (shape.aabb().size() - level.cell).abs().min_element() <= level.tolerance()
}

/// Laws 11 and 13: a space of tiles pushes out as far as the one polygon does, and no further than need be.
pub fn level_push_out(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, e) = (Shape::from(level.polygon()), level.tolerance());
    let spaces = [Build::Polygon, Build::Tiles, Build::Triangles, Build::Grid]
        .map(|build| space_of(&level.shapes(build, rng)));
    for _ in 0..4 {
        let placed = level.mover(rng).translated(level.place(rng));
        let pushes =
            spaces.each_ref().map(|space| space.push_out(&placed, f32::INFINITY, 1).unwrap());
        for push in pushes {
            assert!(
                !penetrates(&placed.translated(push), &region),
                "{push} does not free {placed:?}"
            );
            assert!(
                (push.length() - pushes[0].length()).abs() <= e
                    || fits_by_rounding(&level, &placed),
                "{pushes:?} differ for {placed:?}"
            );
        }
        // A segment may not lie through a point where two tiles meet, which `penetrates` allows.
        if !matches!(placed, Shape::Segment(_)) && !fits_by_rounding(&level, &placed) {
            let is_free = |by: Point| !penetrates(&placed.translated(by), &region);
            assert_eq!(
                shorter_way(&placed, &region, pushes[0].length() - e, &is_free),
                None,
                "{placed:?} by {pushes:?}"
            );
        }
    }
}

/// Whether the straight way between two places keeps the centre out of the region.
pub fn stays_outside(region: &Shape, from: Point, to: Point, e: f32) -> bool {
    (0..=16)
        .map(|step| from.lerp(to, step as f32 / 16.0))
        .all(|at| !contains(region, &Circle::new(at, 4.0 * e)))
}

/// Law 13: a ray that goes on from each hit stays in its room.
pub fn ricochets(seed: u64, bounces: usize) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, e) = (Shape::from(level.polygon()), level.tolerance());
    let build = [Build::Polygon, Build::Tiles, Build::Triangles, Build::Segments][rng.usize(..4)];
    let build = if seed % 5 == 4 { Build::Grid } else { build };
    let space = space_of(&level.shapes(build, rng));
    let Some(mut at) = (0..20).map(|_| level.place(rng)).find(|at| !intersects(at, &region)) else {
        return;
    };
    let mut heading = level.motion(rng, &at.into());
    for _ in 0..bounces {
        if heading == Point::ZERO || rng.u8(..4) == 0 {
            heading = level.motion(rng, &at.into());
            continue;
        }
        let ray = Ray::new(at, heading);
        let (_, hit) = space
            .probe_ray(&ray, 1, |_, _| true)
            .unwrap_or_else(|| panic!("{ray:?} left the {build:?}"));
        let is_clear = !intersects(&hit.point, &region) && distance(&hit.point, &region) <= e;
        assert!(
            is_clear && hit.point.distance(ray.point_at(hit.t)) <= 2.0 * e,
            "{ray:?} in {build:?}: {hit:?}"
        );
        assert!(
            stays_outside(&region, at, hit.point, e) && hit.normal.dot(heading) < 0.0,
            "{ray:?} in {build:?}: {hit:?}"
        );
        (at, heading) = (hit.point, heading.reflect(hit.normal));
    }
}

/// Law 14, for movers that start anywhere. Returns how many were pushed out, and how many were stuck.
pub fn starts_inside(seed: u64, starts: usize) -> [usize; 2] {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (build, e) = (
        [Build::Polygon, Build::Tiles, Build::Triangles, Build::Segments][rng.usize(..4)],
        level.tolerance(),
    );
    let (shapes, region, mut counts) =
        (level.shapes(build, rng), Shape::from(level.polygon()), [0; 2]);
    // A compound's children are each measured and entered as a space's shapes are.
    let space = if seed % 5 == 4 {
        space_of(&[Compound::new(shapes.clone()).unwrap().into()])
    } else if build == Build::Polygon && seed % 2 == 1 {
        // A grid is one shape, as its polygon is.
        space_of(&[level.grid().into()])
    } else {
        space_of(&shapes)
    };
    for _ in 0..starts {
        let (local, at) = (level.mover(rng), level.place(rng));
        let (placed, center) = (local.translated(at), local.center());
        let mut hits = Vec::new();
        let moved = space.move_shape(&local, at, Point::ZERO, 1.0, 1, |_, hit| {
            hits.push(*hit);
            Response::Slide
        });
        let case = format!("{local:?} at {at} in {build:?}: {moved:?} after {hits:?}");
        let shortest = space.push_out(&placed, f32::INFINITY, 1).unwrap();
        if shortest == Point::ZERO {
            assert!(!moved.stuck && moved.position == at && hits.is_empty(), "{case}");
            continue;
        }
        let deepest = hits.iter().map(|hit| hit.depth).fold(0.0, f32::max);
        assert!(deepest > 0.0, "{case}");
        // The plain cases of the law: the centre meets nothing that it was not in.
        let is_a_way = |by: Point| {
            let path = Segment::new(at + center, at + center + by);
            shapes
                .iter()
                .all(|shape| intersects(&path.a, shape) || distance(&path, shape) > 4.0 * e)
        };
        let is_free = |by: Point| space.push_out(&local.translated(at + by), 0.0, 1).is_some();
        let length = if moved.stuck { 3.0 * deepest } else { moved.position.distance(at) };
        let shorter =
            shorter_way(&placed, &region, length - 4.0 * e, &|by| is_free(by) && is_a_way(by));
        assert!(
            shorter.is_none() || fits_by_rounding(&level, &local),
            "{shorter:?} is a shorter way for {case}"
        );
        counts[usize::from(moved.stuck)] += 1;
        if moved.stuck {
            assert_eq!((moved.position, moved.velocity), (at, Point::ZERO), "{case}");
            continue;
        }
        let (end, path) =
            (local.translated(moved.position), Segment::new(at + center, moved.position + center));
        assert!(
            space.push_out(&end, 0.0, 1).is_some() && length <= 3.0 * deepest + 32.0 * e,
            "{case}"
        );
        for shape in &shapes {
            let is_new = !intersects(&path.a, shape)
                && (build == Build::Segments || !intersects(&placed, shape));
            assert!(!(is_new && penetrates(&path, shape)), "{case} went through {shape:?}");
        }
    }
    counts
}
