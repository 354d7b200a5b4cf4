//! A manifold for each pair of parts, less those whose normals other parts hide.

use super::contact::contact_within;
use super::features::{Piece, for_each_piece, mix};
use super::hidden::{is_covered, is_open_towards};
use crate::both::Both;
use crate::float::{max, min, narrow, positive, pow2, ulp, unit};
use crate::query::composite::{Hulls, large, search_near};
use crate::query::convex::clip::{Facing, Feature};
use crate::query::convex::{Axis, Pair};
use crate::query::{Manifold, ManifoldPoint, contact};
use crate::shape::{Convex, Parts, Proxy, ShapeRef, with_proxies};
use crate::work::Budget;
use core::cell::Cell;
use glam::DVec2;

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
                let (own_shape, other_shape) = (own_shape.surface(), other_shape.surface());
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
                is_covered(level, on_b.as_dvec2(), normal, slop, budget)
            })
        {
            let point = ManifoldPoint {
                on_a: narrow(on_b.as_dvec2() + normal * f64::from(separation)),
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
        let pair = Pair::new(own.part.convex, other.part.convex);
        let (axis, gap) = match contact(&own.view, &other.view) {
            Some(found) => (pair.along(unit(found.normal.as_dvec2())), -found.depth),
            None if self.margin > 0.0 => {
                let axis = large::axis(Hulls { pair, proxies: [own.proxy, other.proxy] });
                (axis, positive(pair.gap(axis)))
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
            2.0 * f64::from(convex.radius) - Pair::new(convex, convex).along(normal).separation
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

    fn is_open(&self, pair: Pair<'_>, facing: &Facing, normal: DVec2, slop: f64) -> bool {
        [(pair.a, -normal), (pair.b, normal)].into_iter().enumerate().all(
            |(side, (convex, outwards))| {
                self.around[side].is_none_or(|around| {
                    places(&facing.edges[side], facing, outwards, slop).any(|place| {
                        let outline = self.pieces[side].part.outline.map(Proxy::Outline);
                        outline.is_none_or(|outline| {
                            is_open_towards(convex.edge(0), outwards, place, &outline, self.budget)
                        }) && !is_covered(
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
        pair: Pair<'_>,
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
            ManifoldPoint { on_a: narrow(on_a), on_b: narrow(on_b), separation, id }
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
                (narrow(on_b + normal * f64::from(least)), narrow(on_b));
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
