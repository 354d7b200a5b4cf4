//! A manifold for each pair of parts, less those whose normals other parts hide.
//!
//! The convex pieces of a shape, with names for their vertices and edges that no pose changes.

use super::contact::contact_within;
use super::internal_edges::{is_internal, is_outside_towards};
use crate::composite;
use crate::composite::{
    CompositeRef, Hulls, Part, PartId, Parts, Proxy, search_near, with_proxies,
};
use crate::convex::{Axis, ConvexPair, Facing, Feature};
use crate::math::{Both, Rect, max, min, pow2, to_f32, to_positive_f32, ulp, unit};
use crate::query::contact;
use crate::shape::Point;
use crate::shape::{Convex, Kind, Segment, ShapeRef};
use crate::work::Budget;
use core::cell::Cell;
use glam::{DVec2, Vec2};

/// Where one convex part of a shape meets one of another, or nearly does, from [`manifolds`](crate::manifolds).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Manifold {
    /// A unit vector: the way to push `a`, out of `b`. Box2D's and parry's point the other way.
    pub normal: Vec2,
    /// Which edge of `b`, as in [`Hit::edge`](crate::Hit::edge).
    pub edge: Option<usize>,
    /// Which child or cell of `b`, as in [`Hit::part`](crate::Hit::part).
    pub part: Option<usize>,
    points: [ManifoldPoint; 2],
    len: usize,
}

impl Manifold {
    /// One point, or two where faces meet.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.len]
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint {
    /// On the surface of `a`.
    pub on_a: Point,
    /// On the surface of `b`.
    pub on_b: Point,
    /// How far `on_a` is beyond `on_b` along the normal. Negative in an overlap.
    pub separation: f32,
    /// Names the vertices or edges that meet, however the shapes are posed, to warm-start from. It differs
    /// among the points of one pair of shapes, and may change with the version of this crate.
    pub id: u64,
}

/// Parts that are this many float steps apart still adjoin.
const FLUSH_ULPS: f64 = 4.0;

/// Two vertices meet if they are within this share of the shorter edge, so that the ids in a stack of equal
/// boxes do not flicker between one's corner and the other's.
const ALIGNED: f64 = pow2(-7);

/// The budget for the tests of what is hidden: so many steps, and so many more for each pair of parts. It is spent only
/// where each part has a hundred neighbours, as in a heap of shapes at one place. So the time follows the pairs, and not
/// their square.
const STEPS: i32 = 12_000;
const STEPS_FOR_A_PAIR: i32 = 256;

/// Calls its argument with each shape that may be near, and its number.
pub type Shapes<'a> = &'a dyn Fn(&mut dyn FnMut(u32, &ShapeRef<'_>));

/// The manifolds of `a` with some shapes. `level` is all that may hide their faces, if that is more than each itself.
pub fn for_each_manifold(
    a: &ShapeRef<'_>,
    shapes: Shapes<'_>,
    level: Option<&dyn Parts>,
    margin: f32,
    visit: &mut dyn FnMut(u32, &Manifold),
) {
    let (is_held, has_reserves, reach) =
        (Cell::new(false), Cell::new(false), min(max(margin, 0.0), f32::MAX));
    let mut visit = |number: u32, manifold: &Manifold| {
        is_held.set(is_held.get() || manifold.points().iter().any(|point| point.separation <= 0.0));
        visit(number, manifold);
    };
    let budget = &Budget::of(STEPS);
    let is_convex = |shape: Proxy<'_>| matches!(shape, Proxy::Convex(..));
    for wanted in [Standing::Sure, Standing::Reserve] {
        if wanted == Standing::Reserve && (is_held.get() || !has_reserves.get()) {
            break;
        }
        shapes(&mut |number, b| {
            with_proxies(a, b, |own_shape, other_shape| {
                let (own_shape, other_shape) = (own_shape.as_boundary(), other_shape.as_boundary());
                let around: [Option<&dyn Parts>; 2] = [
                    (!is_convex(own_shape)).then_some(&own_shape),
                    level.or((!is_convex(other_shape)).then_some(&other_shape)),
                ];
                for_each_piece(a, other_shape.bounds().rect().inflated(reach), &mut |own| {
                    for_each_piece(b, own.proxy.bounds().rect().inflated(reach), &mut |other| {
                        match (Meeting { pieces: [own, other], around, margin, budget }).manifold()
                        {
                            Some((manifold, standing)) if standing == wanted => {
                                visit(number, &manifold)
                            }
                            Some(_) => has_reserves.set(true),
                            None => {}
                        }
                    });
                });
            });
        });
    }
    // Deep in a fill there is no part near, or only hidden ones, and a solver still needs a way out.
    let budget = &Budget::default();
    shapes(&mut |number, b| {
        let found = (!is_held.get())
            .then(|| with_proxies(a, b, |a, b| contact_within(a, b, budget))?)
            .flatten()
            .filter(|found| found.depth > 0.0 && -found.depth <= margin);
        let Some(found) = found else { return };
        let (on_b, normal, separation) = (found.points()[0], found.normal.as_dvec2(), -found.depth);
        if budget.is_spent()
            || !level.zip(with_proxies(a, b, slop)).is_some_and(|(level, slop)| {
                is_internal(level, on_b.as_dvec2(), normal, slop, budget)
            })
        {
            let point = ManifoldPoint {
                on_a: to_f32(on_b.as_dvec2() + normal * f64::from(separation)),
                on_b,
                separation,
                id: 0,
            };
            visit(
                number,
                &Manifold {
                    normal: found.normal,
                    edge: found.edge,
                    part: found.part,
                    points: [point; 2],
                    len: 1,
                },
            );
        }
    });
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Sure,
    /// A face that stands in, and asks for more than any one part overlaps. It is given only if nothing else holds.
    Reserve,
}

fn slop(a: Proxy<'_>, b: Proxy<'_>) -> f64 {
    FLUSH_ULPS
        * ulp(a.bounds().extent(DVec2::ZERO).max(b.bounds().extent(DVec2::ZERO)).max_element())
}

struct Meeting<'a> {
    pieces: [&'a Piece<'a>; 2],
    /// The parts that may hide each piece's faces.
    around: [Option<&'a dyn Parts>; 2],
    margin: f32,
    /// For the tests of what is hidden. Once it is spent, every face counts as open.
    budget: &'a Budget,
}

impl Meeting<'_> {
    fn manifold(&self) -> Option<(Manifold, Standing)> {
        let [own, other] = self.pieces;
        let pair = ConvexPair::new(own.part.convex, other.part.convex);
        let (axis, gap) = match contact(&own.view, &other.view) {
            Some(found) => (pair.along(unit(found.normal.as_dvec2())), -found.depth),
            None if self.margin > 0.0 => {
                let axis = composite::hulls_axis(Hulls { pair, proxies: [own.proxy, other.proxy] });
                (axis, to_positive_f32(pair.gap(axis)))
            }
            None => return None,
        };
        if gap.partial_cmp(&self.margin)?.is_gt() {
            return None;
        }
        let slop = slop(own.proxy, other.proxy);
        let facing = Facing::of(pair, axis.normal);
        self.budget.grant(STEPS_FOR_A_PAIR);
        if self.budget.is_spent() || self.is_open(pair, &facing, axis.normal, slop) {
            return Some((self.clipped(pair, &facing, axis.normal, gap, slop), Standing::Sure));
        }

        // The next best face that is open stands in, so that a sliver of overlap still gets its support. It must
        // part the two if they are apart, and may not take one more than half way through the other.
        let width = |convex: Convex<'_>, normal: DVec2| {
            2.0 * f64::from(convex.radius)
                - ConvexPair::new(convex, convex).along(normal).separation
        };
        let mut best: Option<(Axis, Facing)> = None;
        for face in pair.faces() {
            let deepest = if gap > 0.0 {
                0.0
            } else {
                thinner(width(pair.a, face.normal), width(pair.b, face.normal), slop) / 2.0
            };
            if pair.gap(face) >= -deepest
                && best.as_ref().is_none_or(|best| face.separation > best.0.separation)
            {
                let facing = Facing::of(pair, face.normal);
                if facing.low <= facing.high && self.is_open(pair, &facing, face.normal, slop) {
                    best = Some((face, facing));
                }
            }
        }
        let (face, facing) = best?;
        let separations = [facing.low, facing.high]
            .both(|across| separation(facing.at(pair, face.normal, across), face.normal));
        let least = min(separations[0], separations[1]) as f32;
        (least <= self.margin && least.is_finite()).then(|| {
            let standing = if -f64::from(least) <= self.deepest_overlap() + slop {
                Standing::Sure
            } else {
                Standing::Reserve
            };
            (self.clipped(pair, &facing, face.normal, least, slop), standing)
        })
    }

    /// Of either piece with any one part of the other's shape.
    fn deepest_overlap(&self) -> f64 {
        let mut deepest = 0.0;
        for (piece, around) in [(self.pieces[1], self.around[0]), (self.pieces[0], self.around[1])]
        {
            let Some(around) = around else { continue };
            search_near(piece.proxy, DVec2::ZERO, around, 0.0, &mut |pair, _| {
                self.budget.spend(4);
                deepest = max(deepest, -pair.gap(pair.axis()));
                None
            });
        }
        deepest
    }

    fn is_open(&self, pair: ConvexPair<'_>, facing: &Facing, normal: DVec2, slop: f64) -> bool {
        [(pair.a, -normal), (pair.b, normal)].into_iter().enumerate().all(
            |(side, (convex, outwards))| {
                self.around[side].is_none_or(|around| {
                    places(&facing.edges[side], facing, outwards, slop).any(|place| {
                        let outline = self.pieces[side].part.outline.map(Proxy::Outline);
                        outline.is_none_or(|outline| {
                            is_outside_towards(
                                convex.edge(0),
                                outwards,
                                place,
                                &outline,
                                self.budget,
                            )
                        }) && !is_internal(
                            around,
                            place + outwards * f64::from(convex.radius),
                            outwards,
                            slop,
                            self.budget,
                        )
                    })
                })
            },
        )
    }

    /// The nearer point has the separation `least`.
    fn clipped(
        &self,
        pair: ConvexPair<'_>,
        facing: &Facing,
        normal: DVec2,
        least: f32,
        slop: f64,
    ) -> Manifold {
        let Facing { edges: [own, other], low, high } = facing;
        let near = max(ALIGNED * min(own.width(), other.width()), slop / 2.0);
        let point = |across: f64| {
            let ends @ [on_a, on_b] = facing.at(pair, normal, across);
            let id = mix(
                self.pieces[0].feature(own, across, near),
                self.pieces[1].feature(other, across, near),
            );
            let separation = max(separation(ends, normal) as f32, least);
            ManifoldPoint { on_a: to_f32(on_a), on_b: to_f32(on_b), separation, id }
        };
        let mut points = [point(*low), point(max(*low, *high))];
        let nearer = usize::from(points[1].separation < points[0].separation);
        if f64::from(points[nearer].separation - least) > slop {
            // An edge that runs almost along the normal magnifies its rounding. The vertex is what meets.
            let is_own = own.along.dot(normal).abs() * other.width()
                >= other.along.dot(normal).abs() * own.width()
                && own.along != DVec2::ZERO;
            let on_b = if is_own {
                own.start - normal * (f64::from(pair.a.radius) + f64::from(least))
            } else {
                other.start + normal * f64::from(pair.b.radius)
            };
            (points[nearer].on_a, points[nearer].on_b) =
                (to_f32(on_b + normal * f64::from(least)), to_f32(on_b));
        }
        points[nearer].separation = least;
        let are_two = high - low > slop
            && points[0].id != points[1].id
            && points[1 - nearer].separation <= self.margin;
        let id = self.pieces[1].part.id;
        let (points, len) = if are_two { (points, 2) } else { ([points[nearer]; 2], 1) };
        Manifold {
            normal: normal.as_vec2(),
            edge: id.edge_number(),
            part: id.child_number(),
            points,
            len,
        }
    }
}

/// The lesser of two widths, where an edge's, which is none, does not count.
fn thinner(a: f64, b: f64, slop: f64) -> f64 {
    if min(a, b) <= slop { max(a, b) } else { min(a, b) }
}

fn separation([on_a, on_b]: [DVec2; 2], normal: DVec2) -> f64 {
    (on_a - on_b).dot(normal)
}

/// Where to ask whether a normal is open: at the vertex if that is in the span or, on a face, along the span. Those places keep clear
/// of the face's ends, where a wall may rise that hides none of it.
fn places(
    edge: &Feature,
    facing: &Facing,
    outwards: DVec2,
    slop: f64,
) -> impl Iterator<Item = DVec2> {
    let is_face = edge.along.dot(outwards).abs() <= slop && edge.width() > 0.0;
    let inset = min(4.0 * slop / edge.width(), 0.5);
    let is_in_span = (edge.at(facing.low) - edge.start)
        .perp_dot(outwards)
        .abs()
        .min((edge.at(facing.high) - edge.start).perp_dot(outwards).abs())
        <= slop;
    [(facing.low + facing.high) / 2.0, facing.low, facing.high]
        .into_iter()
        .take(if is_face { 3 } else { usize::from(is_in_span) })
        .map(move |across| {
            let share = (edge.at(across) - edge.start).dot(edge.along) / edge.along.dot(edge.along);
            if is_face {
                edge.start + edge.along * min(max(share, inset), 1.0 - inset)
            } else {
                edge.start
            }
        })
}

/// A whole convex shape, however large, or one edge of an outline. Unlike a run, an edge is the same in any pose.
pub struct Piece<'a> {
    pub part: Part<'a>,
    /// The part, with its tree of edges if it has one.
    pub proxy: Proxy<'a>,
    pub view: ShapeRef<'a>,
    /// Stands for the children and the edge that lead to it.
    path: u64,
}

/// One number for two. For either one fixed, different others give different results (SplitMix64's finaliser).
pub fn mix(first: u64, second: u64) -> u64 {
    let scramble = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    scramble(scramble(first.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(second))
}

impl Piece<'_> {
    /// The name of the vertex that is within `near` of a place on one of its edges, or else of that edge.
    pub fn feature(&self, edge: &Feature, across: f64, near: f64) -> u64 {
        let vertices = self.part.convex.vertices;
        let (index, is_vertex) = edge.index_at(across, near, vertices.len());
        let number = match self.view.kind {
            // A segment's two sides are one edge.
            _ if !is_vertex && vertices.len() == 2 => 0,
            Kind::Composite(CompositeRef::ConvexPolygon(polygon)) => polygon.vertex_number(index),
            Kind::Composite(_) => index,
            // The queries put these counter-clockwise, so the number is that of the vertex as it was given.
            _ => self.view.points.iter().position(|&given| given == vertices[index]).unwrap_or(0),
        };
        mix(self.path, 2 * number as u64 + u64::from(is_vertex))
    }
}

/// Calls `each` with the pieces of a valid shape whose boxes overlap `rect`, and maybe more. It leaves out
/// buried cells, which have no open face.
pub fn for_each_piece(shape: &ShapeRef<'_>, rect: Rect, each: &mut dyn FnMut(&Piece<'_>)) {
    descend(shape, rect, PartId::default(), 0, each);
}

fn descend(
    shape: &ShapeRef<'_>,
    rect: Rect,
    id: PartId,
    path: u64,
    each: &mut dyn FnMut(&Piece<'_>),
) {
    match shape.proxy(&mut Default::default()) {
        None => {}
        Some(proxy @ Proxy::Convex(convex, _)) => {
            each(&Piece { part: Part { id, ..Part::whole(convex) }, proxy, view: *shape, path })
        }
        Some(Proxy::Outline(outline)) => outline.edges_near(rect).for_each(|edge| {
            let ends @ [a, b] = outline.edge(edge);
            let part = Part {
                convex: Convex::new(&ends, 0.0),
                id: id.with_edge(Some(edge as usize)),
                outline: Some(outline),
                run: None,
            };
            each(&Piece {
                part,
                proxy: part.convex.into(),
                view: Segment { a, b }.into(),
                path: mix(path, edge.into()),
            });
        }),
        Some(Proxy::Union(union)) => {
            // The pieces of one tile come in a row, under one number.
            let (mut last, mut repeats) = (None, 0);
            union.any_view(rect, &mut |number, child| {
                if matches!(shape.composite(), Some(CompositeRef::TileGrid(grid)) if grid.grid().is_buried(number)) {
                    return false;
                }
                repeats = if last.replace(number) == Some(number) { repeats + 1 } else { 0 };
                let id = PartId { child: id.child.or(Some(number)), ..id };
                descend(child, rect, id, mix(path, repeats << 32 | u64::from(number)), each);
                false
            });
        }
    }
}
