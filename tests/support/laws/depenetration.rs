//! Laws 11 to 14, by brute force with `penetrates`, which the other laws check against big integers. The moves
//! and probes of laws 10 and 13 are in `seams`.

use crate::support::generators::cases::{Case, KINDS, Regime, Source, signed, tolerance, vector};
use crate::support::generators::levels::{Build, Level, space_of};
use crate::support::laws::excuses;
use crate::support::oracles::cspace::ConfigurationSpace;
use crate::support::oracles::model::{Model, Style, leaves, parts};
use fastrand::Rng;
use graze2d::glam::DVec2;
use graze2d::*;
use std::cell::Cell;
use std::f32::consts::TAU;

const AT_A_PINCH: &str = "a shorter way out would leave a line through a pinch";
const BY_ROUNDING: &str = "a shorter way out is missed at a gap that fits only by rounding";

/// Two outlines of fewer vertices than this never spend the budget of the search for a way out, in these checks.
const LONG_OUTLINE: usize = 300;

/// A move that is shorter than `length` and that `frees`, if trying many finds one: rings of directions,
/// and the moves that put two vertices level or together, where exact fits are.
fn shorter_way(a: &Shape, b: &Shape, length: f64, frees: &dyn Fn(Point) -> bool) -> Option<Point> {
    let around = [1.0, 0.97, 0.8, 0.55, 0.3].into_iter().flat_map(|share| {
        (0..48).map(move |turn| {
            let direction = Point::from_angle(turn as f32 * TAU / 48.0 + 1.0 - share);
            (direction.as_dvec2() * (length * f64::from(share))).as_vec2()
        })
    });
    let [own, other] = [a, b].map(|shape| parts(shape).0.concat());
    let aligned =
        own.iter().take(12).flat_map(|&from| other.iter().take(80).map(move |&to| to - from));
    let aligned = aligned
        .flat_map(|by| [by, by.with_x(0.0), by.with_y(0.0)])
        .filter(|&by| length_of(by) < length);
    around.chain(aligned).filter(|by| length > 0.0 && by.is_finite()).find(|&by| frees(by))
}

/// In `f64`, where the square neither overflows nor underflows.
fn length_of(vector: Point) -> f64 {
    vector.as_dvec2().length()
}

/// The edges of a shape that has no children. A lone vertex is an edge of no length.
fn edges(leaf: &Shape) -> Vec<Segment> {
    let model = Model::float(leaf);
    let ends = model.edges().map(|edge| edge.map(|end| Point::from(end.map(|at| at as f32))));
    ends.map(|[a, b]| Segment { a, b }).collect()
}

/// The parts of a shape that may have no width: the edges of each leaf with no area, and those of a polygon
/// that run along another of its edges, as the two sides of a spike do.
fn bare_lines(shape: &Shape) -> Vec<Segment> {
    let of_leaf = |leaf: &Shape| {
        let (model, edges) = (Model::float(leaf), edges(leaf));
        let is_doubled = |&(index, edge): &(usize, &Segment)| {
            let mut others = edges.iter().enumerate().filter(|other| other.0 != index);
            edge.a == edge.b || others.any(|(_, other)| runs_along(edge, other))
        };
        match model.style {
            Style::Convex if model.radius > 0.0 || model.vertices().count() > 2 => Vec::new(),
            Style::Filled => {
                edges.iter().enumerate().filter(is_doubled).map(|one| *one.1).collect()
            }
            _ => edges,
        }
    };
    leaves(shape).iter().flat_map(|leaf| of_leaf(&leaf.1)).collect()
}

/// Whether two edges have more than a point in common.
fn runs_along(a: &Segment, b: &Segment) -> bool {
    let shared_ends =
        [a.a, a.b, b.a, b.b].map(|end| (intersects(&end, a) && intersects(&end, b)).then_some(end));
    let mut shared_ends = shared_ends.into_iter().flatten();
    shared_ends.next().is_some_and(|first| shared_ends.any(|end| end != first))
}

/// Whether a part of `shape` that has no width lies through a pinch of `other`: a point where a polygon
/// crosses or touches itself, where a spike leaves one, or where two leaves of a union meet. No way out ends
/// so, though `penetrates` allows it.
fn is_line_at_a_pinch(shape: &Shape, other: &Shape) -> bool {
    bare_lines(shape).iter().any(|line| {
        let leaves = leaves(other).into_iter().map(|leaf| leaf.1);
        let touched: Vec<_> = leaves.filter(|leaf| intersects(line, leaf)).collect();
        let polygons = touched.iter().filter(|leaf| matches!(leaf, Shape::Polygon(_)));
        if polygons.flat_map(bare_lines).any(|spike| spike.a != spike.b && intersects(line, &spike))
        {
            return true;
        }
        let edges: Vec<_> =
            touched.iter().flat_map(edges).filter(|edge| edge.a != edge.b).collect();
        // A seam's two sides cancel, and each edge that is left has one neighbour at each end.
        let is_seam = |edge: &Segment| edges.contains(&Segment { a: edge.b, b: edge.a });
        let open: Vec<_> =
            edges.iter().filter(|edge| !is_seam(edge) && intersects(line, *edge)).collect();
        let meet = |a: &Segment, b: &Segment| a.a != b.b && a.b != b.a && intersects(a, b);
        (0..open.len()).any(|i| (0..i).any(|j| meet(open[i], open[j])))
    })
}

/// Whether a part of each shape that has no width crosses one of the other's. A spike blocks a line so, as
/// the manual says, though `penetrates` does not.
fn lines_cross(a: &Shape, b: &Shape) -> bool {
    let others = bare_lines(b);
    bare_lines(a).iter().any(|own| others.iter().any(|other| penetrates(own, other)))
}

/// Law 11: a move that is shorter than `length` and frees `a` from `b`, if one is found.
pub fn shorter_way_out(a: &Shape, b: &Shape, length: f64) -> Option<Point> {
    let is_excused = Cell::new(false);
    let is_free = |by: Point| {
        let moved = &a.translated(by);
        if penetrates(moved, b) || !moved.is_valid() || lines_cross(moved, b) {
            return false;
        }
        let is_at_a_pinch = is_line_at_a_pinch(moved, b) || is_line_at_a_pinch(b, moved);
        is_excused.set(is_excused.get() || is_at_a_pinch);
        !is_at_a_pinch
    };
    let shorter = shorter_way(a, b, length, &is_free);
    excuses::record(AT_A_PINCH, is_excused.get());
    shorter
}

/// Laws 11 and 12 for one pair. Returns whether the contact was shallow.
pub fn way_out(a: &Shape, b: &Shape) -> bool {
    let push = push_out(a, b, f32::INFINITY);
    if !penetrates(a, b) {
        assert_eq!(push, Some(Point::ZERO), "free already");
        return false;
    }
    assert!(push.is_none_or(|push| !penetrates(&a.translated(push), b)), "{push:?} does not free");
    let verdict = match push {
        Some(push) => check_way_out(a, b, push),
        None => Err("there is no way out".into()),
    };
    // No way is offered that would take a shape past `f32::MAX`, and the search does not follow that limit as it does a face.
    let size = [a, b].map(|shape| shape.aabb().min.abs().max(shape.aabb().max.abs()).max_element());
    let [own, other] = size.map(f64::from);
    let may_overflow = own.max(other) + push.map_or(own + other, length_of) >= f32::MAX.into();
    // Two long outlines may spend the search's budget.
    let are_long = [a, b].iter().all(|shape| parts(shape).0.concat().len() >= LONG_OUTLINE);
    let excuse = match are_long {
        true => "a way out of two long outlines is not the shortest",
        false => "a way out is not the shortest, at the end of the range",
    };
    excuses::record(excuse, verdict.is_err());
    verdict.unwrap_or_else(|fault| {
        assert!(may_overflow || are_long, "{fault}, for {a:?} in {b:?}");
        false
    })
}

/// Checks the length of a push that frees `a`, and the contact that goes with it. Returns whether that is
/// shallow.
fn check_way_out(a: &Shape, b: &Shape, push: Point) -> Result<bool, String> {
    let (e, length) = (tolerance([a, b]), length_of(push));
    if push_out(a, b, (length + e) as f32).is_none() {
        return Err(format!("{push} is not found under a limit that it meets"));
    }
    if length > 2.0 * e && push_out(a, b, (length / 2.0) as f32).is_some() {
        return Err(format!("a limit of half of {push} finds a way"));
    }
    if let Some(shorter) = shorter_way_out(a, b, length - e) {
        return Err(format!("{shorter} is shorter than {push}"));
    }

    let [there, back] = [contact(a, b), contact(b, a)].map(Option::unwrap);
    let depth = f64::from(there.depth);
    if (depth - f64::from(back.depth)).abs() > e {
        return Err(format!("{there:?}, but {back:?} the other way round"));
    }
    // Rounding a moved shape can open a slit that it does not have. Then moving the other does not free.
    let is_too_deep = depth > length + e;
    if is_too_deep && !penetrates(a, &b.translated(-push)) {
        return Err(format!("{there:?} asks for more than {push}"));
    }
    excuses::record("a way out is through a slit that rounding opens", is_too_deep);

    let diagonal =
        |shape: &Shape| shape.aabb().min.as_dvec2().distance(shape.aabb().max.as_dvec2());
    let is_shallow = length < diagonal(a).min(diagonal(b)) / 4.0 && length > 16.0 * e;
    if is_shallow && !ends_a_shortest_way(a, b, &there, push) {
        return Err(format!("{there:?} is not where {push} ends"));
    }
    Ok(is_shallow)
}

/// Whether a contact's face passes through the end of `push`, or of another way out that ties with it.
fn ends_a_shortest_way(a: &Shape, b: &Shape, contact: &Contact, push: Point) -> bool {
    let (e, length) = (tolerance([a, b]), length_of(push));
    let (normal, depth) = (contact.normal.as_dvec2(), f64::from(contact.depth));
    let aside = normal.perp() * (length * length - depth * depth).max(0.0).sqrt();
    let is_way = |by: DVec2| {
        push_out(&a.translated(by.as_vec2()), b, (64.0 * e + length / 100.0) as f32).is_some()
    };
    (push.as_dvec2().dot(normal) - depth).abs() <= 2.0 * e
        || is_way(normal * depth + aside)
        || is_way(normal * depth - aside)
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

/// Whether a search may miss a way out because of a gap that the shape fits only to within rounding, as the
/// manual allows. A round shape meets the sides of such a gap at a tangent, so for it the doubt reaches past the mouth.
fn may_be_missed(level: &Level, placed: &Shape, by: Point) -> bool {
    let (vertices, radius, _) = parts(placed);
    if radius > 0.0 && fits_by_rounding(level, placed) {
        return true;
    }
    // Placing a shape rounds its vertices, so it can be a float step off even a whole cell's size.
    let first = vertices[0][0].as_dvec2();
    let is_on_grid = |vertex: &Point| ((vertex.as_dvec2() - first) * 64.0).fract() == DVec2::ZERO;
    let is_exact = level.cell.fract() == 0.0 && vertices[0].iter().all(is_on_grid);
    !is_exact
        && !ConfigurationSpace::new(placed, &level.tiles(), level.tolerance())
            .has_room(by.as_dvec2())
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
        }
        let longest = pushes.iter().map(|push| push.length()).fold(0.0, f32::max);
        let (is_at_a_pinch, is_by_rounding) = (Cell::new(false), Cell::new(false));
        let is_free = |by: Point| {
            let moved = placed.translated(by);
            if penetrates(&moved, &region) {
                return false;
            } else if is_line_at_a_pinch(&moved, &region) {
                is_at_a_pinch.set(true);
                return false;
            } else if may_be_missed(&level, &placed, by) {
                is_by_rounding.set(true);
                return false;
            }
            true
        };
        for push in pushes.into_iter().filter(|push| push.length() < longest - e) {
            assert!(may_be_missed(&level, &placed, push), "{pushes:?} differ for {placed:?}");
            is_by_rounding.set(true);
        }
        let shorter = shorter_way(&placed, &region, (longest - e).into(), &is_free);
        assert_eq!(shorter, None, "{placed:?} by {pushes:?}");
        excuses::record(AT_A_PINCH, is_at_a_pinch.get());
        excuses::record(BY_ROUNDING, is_by_rounding.get());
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
        let is_by_rounding = Cell::new(false);
        let shorter = shorter_way(&placed, &region, (length - 4.0 * e).into(), &|by| {
            if !(is_free(by) && is_a_way(by)) {
                return false;
            }
            let is_doubtful = may_be_missed(&level, &placed, by);
            is_by_rounding.set(is_by_rounding.get() || is_doubtful);
            !is_doubtful
        });
        assert_eq!(shorter, None, "is a shorter way for {case}");
        excuses::record(BY_ROUNDING, is_by_rounding.get());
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
