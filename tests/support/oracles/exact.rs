//! Whether two shapes truly intersect, penetrate, contain or hit each other, computed in whole
//! numbers.

use super::int::{Int, Scalar, decompose};
use super::model::{
    Model, P, Style, cross, cross_properly, distance_squared, dot, minus, parts, plus, times,
};
use graze2d::{Point, Shape};

/// Two valid shapes and some vectors, all in one unit that makes every number whole.
pub fn whole<const N: usize>(
    a: &Shape,
    b: &Shape,
    vectors: [Point; N],
) -> (Model<Int>, Model<Int>, [P<Int>; N]) {
    let unit = unit_of([a, b], &vectors);
    let number = |value: f32| Int::of(value, unit);
    (Model::of(a, number), Model::of(b, number), vectors.map(|v| v.to_array().map(number)))
}

/// The greatest power of two of which every number in some shapes and vectors is a multiple.
fn unit_of<'a>(shapes: impl IntoIterator<Item = &'a Shape>, vectors: &[Point]) -> i32 {
    let numbers = shapes
        .into_iter()
        .map(parts)
        .flat_map(|(rings, radius, _)| rings.concat().into_iter().chain([Point::splat(radius)]));
    numbers
        .chain(vectors.iter().copied())
        .flat_map(|p| p.to_array())
        .map(|value| decompose(value).1)
        .min()
        .unwrap()
}

pub fn intersects(a: &Shape, b: &Shape) -> bool {
    let (a, b, []) = whole(a, b, []);
    a.intersects(&b)
}

/// Whether `a` touches `b` while it moves by `t * (to - from)`, for `t` up to `max_t`.
pub fn hits(a: &Shape, [from, to]: [Point; 2], max_t: f32, b: &Shape) -> bool {
    let (a, b, [from, to]) = whole(a, b, [from, to]);
    let (time, scale) = if max_t.is_finite() {
        let unit = decompose(max_t).1.min(0);
        (Int::of(max_t, unit), Int::power_of_two(-unit as u32))
    } else {
        // Every step is at least one unit, so this goes past everything.
        let bits = a
            .vertices()
            .chain(b.vertices())
            .flatten()
            .chain([&b.radius])
            .map(Int::bits)
            .max()
            .unwrap();
        (Int::power_of_two(bits + 3), Scalar::from(1))
    };
    a.scaled(&scale).swept_intersects(&times(&minus(&to, &from), &time), &b.scaled(&scale))
}

/// A part of an edge that nothing else cuts, with both shapes scaled so that its points are whole.
struct Piece {
    shapes: [Model<Int>; 2],
    owner: usize,
    ends: [P<Int>; 2],
    middle: P<Int>,
    /// Nearer to the middle than any other edge is, on each side.
    beside: [P<Int>; 2],
}

impl Piece {
    fn filled(&self, shape: usize) -> [bool; 2] {
        self.beside.each_ref().map(|p| self.shapes[shape].fills(p))
    }
}

/// Cuts every edge of both wherever it meets an edge or a vertex. Every region of the overlay then
/// borders on a piece.
fn pieces(a: &Model<Int>, b: &Model<Int>) -> Vec<Piece> {
    let int = <Int as Scalar>::from;
    let bits = a.vertices().chain(b.vertices()).flatten().map(Int::bits).max().unwrap();
    let zoom = Int::power_of_two(2 * bits + 8);
    let mut pieces = Vec::new();
    for (owner, [from, to]) in [a, b]
        .iter()
        .enumerate()
        .flat_map(|(owner, shape)| shape.edges().map(move |edge| (owner, edge)))
    {
        let along = minus(to, from);
        let mut cuts = vec![(int(0), int(1)), (int(1), int(1))];
        for [p, q] in a.edges().chain(b.edges()).filter(|_| from != to) {
            if cross_properly([from, to], [p, q]) {
                let (top, bottom) =
                    (cross(&minus(p, from), &minus(q, p)), cross(&along, &minus(q, p)));
                cuts.push((top.mul(&int(bottom.sign())), bottom.mul(&int(bottom.sign()))));
            }
            let on_edge =
                [p, q].into_iter().filter(|end| distance_squared(end, [from, to]).0.sign() == 0);
            cuts.extend(on_edge.map(|end| (dot(&minus(end, from), &along), dot(&along, &along))));
        }
        cuts.sort_by(|x, y| x.0.mul(&y.1).partial_cmp(&y.0.mul(&x.1)).unwrap());
        cuts.dedup_by(|x, y| x.0.mul(&y.1) == y.0.mul(&x.1));
        for cut in cuts.windows(2).filter(|_| from != to) {
            let half_scale = cut[0].1.mul(&cut[1].1).mul(&zoom);
            let half_ends = [0, 1].map(|k| {
                plus(
                    &times(from, &half_scale),
                    &times(&along, &cut[k].0.mul(&cut[1 - k].1).mul(&zoom)),
                )
            });
            let (middle, left) =
                (plus(&half_ends[0], &half_ends[1]), [int(0).sub(&along[1]), along[0].clone()]);
            pieces.push(Piece {
                shapes: [a, b].map(|shape| shape.scaled(&half_scale.mul(&int(2)))),
                owner,
                ends: half_ends.map(|end| times(&end, &int(2))),
                beside: [plus(&middle, &left), minus(&middle, &left)],
                middle,
            });
        }
    }
    pieces
}

/// `None` where neither has an area and they meet only at vertices or along edges.
pub fn penetrates(a: &Shape, b: &Shape) -> Option<bool> {
    let (a, b, []) = whole(a, b, []);
    let reach = a.radius.add(&b.radius);
    if reach.sign() > 0 || !a.intersects(&b) {
        return Some(reach.sign() > 0 && a.within(&b, &reach, true));
    }
    let pieces = pieces(&a, &b);
    if pieces.iter().all(|piece| piece.filled(piece.owner) == [false; 2]) {
        let crosses = a.edges().any(|own| b.edges().any(|other| cross_properly(own, other)));
        return (crosses || a.style == Style::Convex && b.style == Style::Convex)
            .then_some(crosses);
    }
    let overlaps = |piece: &Piece| {
        let (own, other) = (piece.filled(piece.owner), piece.filled(1 - piece.owner));
        other == [true; 2] || own[0] && other[0] || own[1] && other[1]
    };
    // A ring that is a single point has no pieces. It is strictly inside if only seams touch it.
    let dot_inside = |owner: usize| {
        let (own, other) = ([&a, &b][owner], [&a, &b][1 - owner]);
        own.vertices().enumerate().any(|(index, vertex)| {
            let touches = |piece: &&Piece| {
                piece.owner != owner
                    && piece.ends.contains(piece.shapes[owner].vertices().nth(index).unwrap())
            };
            let mut touching = pieces.iter().filter(touches).peekable();
            if touching.peek().is_none() {
                other.fills(vertex)
            } else {
                touching.all(|piece| piece.filled(1 - owner) == [true; 2])
            }
        })
    };
    Some(pieces.iter().any(overlaps) || dot_inside(0) || dot_inside(1))
}

pub fn contains(a: &Shape, b: &Shape) -> bool {
    let (a, b, []) = whole(a, b, []);
    let dot = |p: &P<Int>| Model::convex(vec![p.clone()], Scalar::from(0));
    if a.style == Style::Convex {
        let spare = a.radius.sub(&b.radius);
        let is_deep =
            |p: &P<Int>| a.gaps(&dot(p)).all(|(top, bottom)| top >= spare.mul(&spare).mul(&bottom));
        return b.vertices().all(|p| {
            if spare.sign() >= 0 {
                a.within(&dot(p), &spare, false)
            } else {
                a.holds(p) && is_deep(p)
            }
        });
    }
    holds_all(&a, &Model::fills, &b)
}

/// Whether the cores of some shapes, taken together, hold all of `b`.
pub fn cores_contain(shapes: &[&Shape], b: &Shape) -> bool {
    let unit = unit_of(shapes.iter().copied().chain([b]), &[]);
    let b = Model::of(b, |value| Int::of(value, unit));
    let mut outlines = Model { rings: Vec::new(), radius: Scalar::from(0), style: Style::Closed };
    // Which of those rings make up each shape that has a fill.
    let mut fills = Vec::new();
    for model in shapes.iter().map(|shape| Model::of(shape, |value| Int::of(value, unit))) {
        let first = outlines.rings.len();
        let lines = model.edges().map(|edge| edge.map(Clone::clone).to_vec());
        match model.style {
            Style::Open | Style::Closed => outlines.rings.extend(lines),
            _ => {
                outlines.rings.extend(model.rings.clone());
                fills.push(first..outlines.rings.len());
            }
        }
    }
    let any_fills = |outlines: &Model<Int>, p: &P<Int>| {
        fills.iter().any(|rings| {
            let rings = outlines.rings[rings.clone()].to_vec();
            Model { rings, radius: Scalar::from(0), style: Style::Filled }.fills(p)
        })
    };
    holds_all(&outlines, &any_fills, &b)
}

/// Says whether a point is in the fill of some edges, which may have been scaled.
type Fill<'a> = &'a dyn Fn(&Model<Int>, &P<Int>) -> bool;

/// Whether some edges with no radius, and their fill, hold all of `b`.
fn holds_all(a: &Model<Int>, fills: Fill<'_>, b: &Model<Int>) -> bool {
    let holds = |a: &Model<Int>, p: &P<Int>| a.holds(p) || fills(a, p);
    if !b.vertices().all(|p| holds(a, p)) {
        return false;
    }
    let pieces = pieces(a, b);
    let in_a = |piece: &Piece| piece.beside.each_ref().map(|p| fills(&piece.shapes[0], p));
    if b.radius.sign() > 0 {
        let near = |piece: &&Piece| {
            let segment = Model::convex(piece.ends.to_vec(), Scalar::from(0));
            piece.owner == 0 && segment.within(&piece.shapes[1], &piece.shapes[1].radius, true)
        };
        let mut near = pieces.iter().filter(near).peekable();
        let start = b.vertices().next().unwrap();
        return if near.peek().is_none() {
            fills(a, start)
        } else {
            near.all(|piece| in_a(piece) == [true; 2])
        };
    }
    pieces.iter().all(|piece| {
        let (in_a, in_b) = (in_a(piece), piece.filled(1));
        (piece.owner == 0 || holds(&piece.shapes[0], &piece.middle))
            && (0..2).all(|side| in_a[side] || !in_b[side])
    })
}
