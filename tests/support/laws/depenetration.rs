//! Laws 11 and 12 for one pair: `push_out` frees a shape by the minimum translation, and `contact`
//! agrees with it. A shorter translation is sought by brute force with `penetrates`, which
//! `one_pair` checks against big integers.

use crate::support::laws::excuses;
use crate::support::oracles::model::{Model, Style, leaves, parts};
use crate::support::oracles::tolerance::tolerance;
use graze2d::glam::DVec2;
use graze2d::*;
use std::cell::Cell;
use std::f32::consts::TAU;

/// The excuse for a push that would be shorter, but for [`is_line_at_a_pinch`].
pub const AT_A_PINCH: &str = "a shorter push would leave a line through a pinch";

/// Two outlines of fewer vertices than this never spend the budget of a depenetration, in these
/// checks.
const LONG_OUTLINE: usize = 300;

/// A move that is shorter than `length` and that `frees`, if trying many finds one: circles of
/// directions, and the moves that put two vertices level or together, where exact fits are.
pub fn shorter_translation(
    a: &Shape,
    b: &Shape,
    length: f64,
    frees: &dyn Fn(Point) -> bool,
) -> Option<Point> {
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

/// The parts of a shape that may have no width: the edges of each leaf with no area, and those of a
/// polygon that run along another of its edges, as the two sides of a spike do.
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

/// Whether a part of `shape` that has no width lies through a pinch of `other`: a point where a
/// polygon crosses or touches itself, where a spike leaves one, or where two leaves of a union
/// meet. No push ends so, though `penetrates` allows it.
pub fn is_line_at_a_pinch(shape: &Shape, other: &Shape) -> bool {
    bare_lines(shape).iter().any(|line| {
        let leaves = leaves(other).into_iter().map(|leaf| leaf.1);
        let touched: Vec<_> = leaves.filter(|leaf| intersects(line, leaf)).collect();
        let polygons = touched.iter().filter(|leaf| parts(leaf).2 == Style::Filled);
        if polygons.flat_map(bare_lines).any(|spike| spike.a != spike.b && intersects(line, &spike))
        {
            return true;
        }
        let edges: Vec<_> =
            touched.iter().flat_map(edges).filter(|edge| edge.a != edge.b).collect();
        // The two sides of an internal edge cancel, and each edge that is left has one neighbour at
        // each end.
        let is_internal = |edge: &Segment| edges.contains(&Segment { a: edge.b, b: edge.a });
        let boundary: Vec<_> =
            edges.iter().filter(|edge| !is_internal(edge) && intersects(line, *edge)).collect();
        let meet = |a: &Segment, b: &Segment| a.a != b.b && a.b != b.a && intersects(a, b);
        (0..boundary.len()).any(|i| (0..i).any(|j| meet(boundary[i], boundary[j])))
    })
}

/// Whether a part of each shape that has no width crosses one of the other's. A spike blocks a line
/// so, as the manual says, though `penetrates` does not.
fn lines_cross(a: &Shape, b: &Shape) -> bool {
    let others = bare_lines(b);
    bare_lines(a).iter().any(|own| others.iter().any(|other| penetrates(own, other)))
}

/// Law 11: a move that is shorter than `length` and frees `a` from `b`, if one is found.
pub fn shorter_push(a: &Shape, b: &Shape, length: f64) -> Option<Point> {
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
    let shorter = shorter_translation(a, b, length, &is_free);
    excuses::record(AT_A_PINCH, is_excused.get());
    shorter
}

/// Laws 11 and 12 for one pair. Returns whether the contact was shallow.
pub fn pushes_out(a: &Shape, b: &Shape) -> bool {
    let push = push_out(a, b, f32::INFINITY);
    if !penetrates(a, b) {
        assert_eq!(push, Some(Point::ZERO), "free already");
        return false;
    }
    assert!(push.is_none_or(|push| !penetrates(&a.translated(push), b)), "{push:?} does not free");
    let result = match push {
        Some(push) => check_push(a, b, push),
        None => Err("no push is found".into()),
    };
    // No push is offered that would take a shape past `f32::MAX`, and the search does not follow
    // that limit as it does a face.
    let size = [a, b].map(|shape| shape.aabb().min.abs().max(shape.aabb().max.abs()).max_element());
    let [own, other] = size.map(f64::from);
    let may_overflow = own.max(other) + push.map_or(own + other, length_of) >= f32::MAX.into();
    // Two long outlines may spend the search's budget.
    let are_long = [a, b].iter().all(|shape| parts(shape).0.concat().len() >= LONG_OUTLINE);
    let excuse = match are_long {
        true => "a push of two long outlines is not the shortest",
        false => "a push is not the shortest, at the end of the range",
    };
    excuses::record(excuse, result.is_err());
    result.unwrap_or_else(|fault| {
        assert!(may_overflow || are_long, "{fault}, for {a:?} in {b:?}");
        false
    })
}

/// Checks the length of a push that frees `a`, and the contact that goes with it. Returns whether
/// that is shallow.
fn check_push(a: &Shape, b: &Shape, push: Point) -> Result<bool, String> {
    let (e, length) = (tolerance([a, b]), length_of(push));
    if push_out(a, b, (length + e) as f32).is_none() {
        return Err(format!("{push} is not found under a limit that it meets"));
    }
    if length > 2.0 * e && push_out(a, b, (length / 2.0) as f32).is_some() {
        return Err(format!("a limit of half of {push} finds a way"));
    }
    if let Some(shorter) = shorter_push(a, b, length - e) {
        return Err(format!("{shorter} is shorter than {push}"));
    }

    let [there, back] = [contact(a, b), contact(b, a)].map(Option::unwrap);
    let depth = f64::from(there.depth);
    if (depth - f64::from(back.depth)).abs() > e {
        return Err(format!("{there:?}, but {back:?} the other way round"));
    }
    // Rounding a moved shape can open a slit that it does not have. Then moving the other does not
    // free.
    let is_too_deep = depth > length + e;
    if is_too_deep && !penetrates(a, &b.translated(-push)) {
        return Err(format!("{there:?} asks for more than {push}"));
    }
    excuses::record("a push is through a slit that rounding opens", is_too_deep);

    let diagonal =
        |shape: &Shape| shape.aabb().min.as_dvec2().distance(shape.aabb().max.as_dvec2());
    let is_shallow = length < diagonal(a).min(diagonal(b)) / 4.0 && length > 16.0 * e;
    if is_shallow && !ends_a_shortest_push(a, b, &there, push) {
        return Err(format!("{there:?} is not where {push} ends"));
    }
    Ok(is_shallow)
}

/// Whether a contact's face passes through the end of `push`, or of another push that ties with it.
fn ends_a_shortest_push(a: &Shape, b: &Shape, contact: &Contact, push: Point) -> bool {
    let (e, length) = (tolerance([a, b]), length_of(push));
    let (normal, depth) = (contact.normal.as_dvec2(), f64::from(contact.depth));
    let aside = normal.perp() * (length * length - depth * depth).max(0.0).sqrt();
    let is_push = |by: DVec2| {
        push_out(&a.translated(by.as_vec2()), b, (64.0 * e + length / 100.0) as f32).is_some()
    };
    (push.as_dvec2().dot(normal) - depth).abs() <= 2.0 * e
        || is_push(normal * depth + aside)
        || is_push(normal * depth - aside)
}
