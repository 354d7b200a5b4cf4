//! The `manifolds` query: contact points for a physics solver, with no ghost collisions.
//!
//! The simple algorithm cuts both shapes into convex *pieces*. For each pair that is within the
//! margin, it takes the axis of greatest separation, and clips the two edges that face each other
//! across it to get one or two points. The trouble is that the axis may be an internal edge's.
//!
//! ```text
//!        +------+
//!        | box  |           The box has sunk into the floor, and is just over the edge of B.
//!     +--|----+-|----+      Its least overlap with B is sideways, through the dotted edge,
//!     |  +----:-+    |      and a solver would take that for a wall.
//!     |   A   :  B   |
//!     +-------+------+
//! ```
//!
//! So each normal is tested against the parts around both pieces. If it is internal, the best face
//! that is not stands in for it, here the top of B. A stand-in can ask for a far longer push than
//! any real overlap does, so there are three passes. The second and third run only if no point that
//! touches or overlaps has been reported yet:
//!
//! 1. The manifolds whose own normal is on the surface, and the stand-ins that are no deeper than a
//!    real overlap.
//! 2. The deeper stand-ins.
//! 3. The `contact` of the whole shapes, for one that is deep in a fill, with no boundary edge
//!    near.
//!
//! Each point has an id for warm starting, which is a hash of the vertices or edges that meet.
//!
//! Every normal is a unit vector from `b` towards `a`, and the *margin* is the widest gap that
//! still gives a manifold. For one normal, a `Facing` holds the edge of each core that faces the
//! other piece, `a`'s first. Such an edge goes from `start`, its *leading* vertex, which is the
//! nearest to the other piece, by the vector `along`. A position `across` is a coordinate at right
//! angles to the normal, and an edge's `width` is measured that way. The *span*, from `low` to
//! `high`, is the positions that both edges cover. If there are none, `low` is above `high`.

use super::contact::contact_within;
use super::internal_edges::{is_internal, is_outside_towards};
use super::tolerances::{FACE_INSET_SLOPS, FLUSH_ULPS, SAME_VERTEX_SHARE};
use crate::composite::{
    self, CompositeRef, HullPair, Part, PartId, Parts, PlacedOutline, Proxy, Union, search_near,
    with_proxies,
};
use crate::convex::{Axis, ConvexPair, Facing, FacingEdge};
use crate::math::{Both, Rect, max, min, to_f32, to_positive_f32, ulp, unit};
use crate::query::any_pair_contact;
use crate::shape::{Convex, Kind, Point, Segment, ShapeRef};
use crate::work::Budget;
use glam::{DVec2, Vec2};

/// Where one convex part of a shape meets one of another, or nearly does, from
/// [`manifolds`](crate::manifolds).
///
/// This needs the `composite` feature.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Manifold {
    /// A unit vector: the way to push `a`, out of `b`. The normals of Box2D and parry point the
    /// other way.
    pub normal: Vec2,
    /// Which edge of `b`, as in [`Hit::edge`](crate::Hit::edge).
    pub edge: Option<usize>,
    /// Which child or cell of `b`, as in [`Hit::part`](crate::Hit::part).
    pub part: Option<usize>,
    /// The first `len` are in use. A lone point is stored twice, so that `==` sees nothing else.
    points: [ManifoldPoint; 2],
    len: usize,
}

impl Manifold {
    /// Returns the contact points: one, or two where faces meet.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.len]
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint {
    /// The point on the surface of `a`.
    pub on_a: Point,
    /// The point on the surface of `b`.
    pub on_b: Point,
    /// How far `on_a` is beyond `on_b` along the normal. Negative in an overlap.
    pub separation: f32,
    /// Names the vertices or edges that meet, however the shapes are posed, so that a solver can
    /// warm-start from the last step. It differs among the points of one pair of shapes, and may
    /// change with the version of this crate.
    pub id: u64,
}

/// The budget for the tests of internal edges starts at `BASE_STEPS`, and each pair of pieces adds
/// `STEPS_PER_PAIR`. So the time follows the number of pairs, and not its square.
///
/// The values are empirical. They run out only where each part has about a hundred neighbours, as
/// in a heap of shapes at one place.
const BASE_STEPS: i32 = 12_000;
const STEPS_PER_PAIR: i32 = 256;

/// The budget's steps for measuring the overlap of two parts.
const OVERLAP_STEPS: i32 = 4;

/// Calls its argument with the number and the view of each shape that may be near. It is run once
/// for each pass, and must give the same shapes each time. The number is only handed back.
pub type NearbyShapes<'a> = &'a dyn Fn(&mut dyn FnMut(u32, &ShapeRef<'_>));

/// Calls `visit` with each manifold of `a` and one of `shapes` that is within `margin`, and with
/// that shape's number. It is the body of both `manifolds` and `Space::manifolds`.
///
/// `level` is all the parts that may cover a face of those shapes. With `None`, only a shape's own
/// parts may. An invalid shape or a NaN margin gives nothing, and a negative margin asks for an
/// overlap that deep.
pub fn for_each_manifold(
    a: &ShapeRef<'_>,
    shapes: NearbyShapes<'_>,
    level: Option<&dyn Parts>,
    margin: f32,
    visit: &mut dyn FnMut(u32, &Manifold),
) {
    let mut query = ManifoldQuery { a, level, margin, visit, is_held: false, has_reserves: false };

    let budget = &Budget::of(BASE_STEPS);
    shapes(&mut |number, b| query.report_pieces(number, b, ManifoldTier::Primary, budget));
    if !query.is_held && query.has_reserves {
        shapes(&mut |number, b| query.report_pieces(number, b, ManifoldTier::Reserve, budget));
    }

    // The third pass has a budget of its own, since the first two may have spent theirs.
    let budget = &Budget::default();
    shapes(&mut |number, b| {
        if !query.is_held
            && let Some(manifold) = query.whole_shape_manifold(b, budget)
        {
            query.report(number, &manifold);
        }
    });
}

/// In which pass a manifold of two pieces is reported.
#[derive(Clone, Copy, PartialEq)]
enum ManifoldTier {
    /// It is always reported.
    Primary,
    /// It is a stand-in that is deeper than any real overlap, and is reported only if no primary
    /// manifold holds the shape.
    Reserve,
}

/// The state of one call of [`for_each_manifold`], whose arguments the first four fields are.
struct ManifoldQuery<'a> {
    a: &'a ShapeRef<'a>,
    level: Option<&'a dyn Parts>,
    margin: f32,
    visit: &'a mut dyn FnMut(u32, &Manifold),
    /// Whether a point that touches or overlaps has been reported, so that a solver will push `a`.
    is_held: bool,
    /// Whether the first pass has left out a manifold of the reserve tier.
    has_reserves: bool,
}

impl ManifoldQuery<'_> {
    /// Hands the caller a manifold with the shape `number`. Every pass reports through this, so
    /// that `is_held` can tell whether the next is needed.
    fn report(&mut self, number: u32, manifold: &Manifold) {
        self.is_held |= manifold.points().iter().any(|point| point.separation <= 0.0);
        (self.visit)(number, manifold);
    }

    /// Makes the first or second pass for the shape `b`: reports the manifolds of one tier between
    /// the pieces of `a` and those of `b`. Nothing is stored, so each pass works them all out.
    fn report_pieces(
        &mut self,
        number: u32,
        b: &ShapeRef<'_>,
        tier: ManifoldTier,
        budget: &Budget,
    ) {
        let Self { a, level, margin, .. } = *self;
        let reach = min(max(margin, 0.0), f32::MAX);
        with_proxies(a, b, |own_shape, other_shape| {
            // As a boundary, a grid gives its boundary edges in place of its full cells.
            let (own_shape, other_shape) = (own_shape.as_boundary(), other_shape.as_boundary());
            let context = PieceContext {
                around_own: unless_convex(&own_shape),
                around_other: level.or(unless_convex(&other_shape)),
                margin,
                budget,
            };
            for_each_piece(a, other_shape.bounds().rect().inflated(reach), &mut |own| {
                for_each_piece(b, own.proxy.bounds().rect().inflated(reach), &mut |other| {
                    match manifold_of_pieces(own, other, &context) {
                        Some((manifold, its_tier)) if its_tier == tier => {
                            self.report(number, &manifold);
                        }
                        Some(_) => self.has_reserves = true,
                        None => {}
                    }
                });
            });
        });
    }

    /// Returns the contact of `a` with all of `b` as a manifold of one point, if they overlap and
    /// the rest of the level does not make its face internal.
    ///
    /// This is the third pass. Deep in a fill no edge is near, or only internal ones, and a solver
    /// still needs a normal. The point has no vertex or edge to be named after, so its id is 0.
    /// Once `budget` is spent, no face counts as internal.
    fn whole_shape_manifold(&self, b: &ShapeRef<'_>, budget: &Budget) -> Option<Manifold> {
        let contact = with_proxies(self.a, b, |a, b| contact_within(a, b, budget))??;
        let separation = -contact.depth;
        let is_wanted = contact.depth > 0.0 && separation <= self.margin;
        if !is_wanted {
            return None;
        }
        let on_b = contact.points()[0];
        let normal = contact.normal.as_dvec2();
        if !budget.is_spent()
            && let Some(level) = self.level
            && let Some(slop) = with_proxies(self.a, b, flush_slop)
            && is_internal(level, on_b.as_dvec2(), normal, slop, budget)
        {
            return None;
        }
        let on_a = to_f32(on_b.as_dvec2() + normal * f64::from(separation));
        Some(Manifold {
            normal: contact.normal,
            edge: contact.edge,
            part: contact.part,
            points: [ManifoldPoint { on_a, on_b, separation, id: 0 }; 2],
            len: 1,
        })
    }
}

/// Returns a shape as the parts that may cover its own faces. A convex shape has none, and the
/// `None` spares it the tests for internal edges.
fn unless_convex<'a>(shape: &'a Proxy<'_>) -> Option<&'a dyn Parts> {
    if let Proxy::Convex(..) = shape { None } else { Some(shape) }
}

/// Returns the distance within which parts still adjoin, at the coordinates of two shapes. It is a
/// few float steps, since rounding may leave a gap between tiles that were meant to be flush. Every
/// `slop` in this file is this distance.
fn flush_slop(a: &Proxy<'_>, b: &Proxy<'_>) -> f64 {
    let extent = a.bounds().extent(DVec2::ZERO).max(b.bounds().extent(DVec2::ZERO));
    FLUSH_ULPS * ulp(extent.max_element())
}

// The manifold of one pair of pieces.

/// What all the pairs of pieces of two shapes have in common.
struct PieceContext<'a> {
    /// The parts that may cover a face of `a`, if there are any.
    around_own: Option<&'a dyn Parts>,
    /// The same for `b`.
    around_other: Option<&'a dyn Parts>,
    margin: f32,
    /// Limits the tests of internal edges. Once it is spent, no face counts as internal.
    budget: &'a Budget,
}

/// Returns the manifold of a piece of `a` and a piece of `b`, and the pass that should report it.
/// `None` if they are further apart than the margin, or have only internal faces to offer.
fn manifold_of_pieces(
    own: &ShapePiece<'_>,
    other: &ShapePiece<'_>,
    context: &PieceContext<'_>,
) -> Option<(Manifold, ManifoldTier)> {
    let pair = ConvexPair::new(own.part.convex, other.part.convex);
    let (normal, separation) = match any_pair_contact(&own.view, &other.view) {
        Some(contact) => (unit(contact.normal.as_dvec2()), -contact.depth),
        None if context.margin > 0.0 => {
            // The pieces are apart, so this is the axis of their gap. It takes hulls of any size.
            let axis = composite::hulls_axis(&HullPair { pair, proxies: [own.proxy, other.proxy] });
            (axis.normal, to_positive_f32(pair.surface_separation(axis)))
        }
        None => return None,
    };
    let is_within_margin = separation <= context.margin;
    if !is_within_margin {
        return None;
    }
    let pieces =
        PiecePair { own, other, pair, slop: flush_slop(&own.proxy, &other.proxy), context };
    let facing = Facing::of(&pair, normal);
    context.budget.grant(STEPS_PER_PAIR);
    if context.budget.is_spent() || pieces.is_on_surface(&facing, normal) {
        return Some((pieces.clip(&facing, normal, separation), ManifoldTier::Primary));
    }
    pieces.stand_in(separation)
}

/// A piece of `a` and a piece of `b` that are within the margin of each other. Its methods choose a
/// normal that is not internal, and make the manifold along it.
///
/// A method that takes a `facing` needs the one that `Facing::of` gives for `pair` and its normal.
struct PiecePair<'a> {
    own: &'a ShapePiece<'a>,
    other: &'a ShapePiece<'a>,
    /// The same two, for measuring.
    pair: ConvexPair<'a>,
    /// Their [`flush_slop`].
    slop: f64,
    context: &'a PieceContext<'a>,
}

impl PiecePair<'_> {
    /// Whether a normal is on the surface of both shapes, where `facing` says that the pieces meet.
    /// If not, it is internal, and reporting it would be a ghost collision.
    fn is_on_surface(&self, facing: &Facing, normal: DVec2) -> bool {
        let [own_edge, other_edge] = &facing.edges;
        let PieceContext { around_own, around_other, .. } = *self.context;
        self.is_uncovered(self.own, around_own, own_edge, facing, -normal)
            && self.is_uncovered(self.other, around_other, other_edge, facing, normal)
    }

    /// Whether one piece has free space in the direction `outwards`, at some point where its `edge`
    /// faces the other piece. It is one piece's half of [`Self::is_on_surface`].
    ///
    /// `edge` is that piece's in `facing`, and `outwards` is the normal or its reverse, whichever
    /// leads out of the piece. `around` is what may cover it, or `None` if nothing can.
    fn is_uncovered(
        &self,
        piece: &ShapePiece<'_>,
        around: Option<&dyn Parts>,
        edge: &FacingEdge,
        facing: &Facing,
        outwards: DVec2,
    ) -> bool {
        let Some(around) = around else { return true };
        let Part { convex, outline, .. } = piece.part;
        let budget = self.context.budget;
        any_test_point(edge, facing, outwards, self.slop, &|on_core| {
            // An outline's edge has two faces, and one of them may look into the outline's fill.
            let leaves_own_fill = outline.map(Proxy::Outline).is_none_or(|outline| {
                is_outside_towards(convex.edge(0), outwards, on_core, &outline, budget)
            });
            let on_surface = on_core + outwards * f64::from(convex.radius);
            leaves_own_fill && !is_internal(around, on_surface, outwards, self.slop, budget)
        })
    }

    /// Returns a manifold on the best face that is not internal, for pieces whose own normal is.
    /// Without it, a box that is only just over the next tile would get no support from that tile.
    ///
    /// `separation` is that of the pieces along their own normal, which is the one of greatest
    /// separation. `None` if no face may stand in, or the best is not within the margin.
    fn stand_in(&self, separation: f32) -> Option<(Manifold, ManifoldTier)> {
        let (Axis { normal, .. }, facing) = self.best_surface_face(separation)?;
        let [at_low, at_high] = [facing.low, facing.high]
            .both(|across| separation_of(facing.at(&self.pair, normal, across), normal));
        let least = min(at_low, at_high) as f32;
        if !(least <= self.context.margin && least.is_finite()) {
            return None;
        }
        let tier = if -f64::from(least) <= self.deepest_overlap() + self.slop {
            ManifoldTier::Primary
        } else {
            ManifoldTier::Reserve
        };
        Some((self.clip(&facing, normal, least), tier))
    }

    /// Returns the face of either piece with the greatest separation, among those that may stand
    /// in, and its `Facing`. `separation` is as for [`Self::stand_in`].
    ///
    /// Such a face is on the surface, and the other piece is over it. If the pieces are apart, it
    /// must separate them. If not, neither may be more than half way through the other, so that a
    /// solver does not push it out of the far side.
    fn best_surface_face(&self, separation: f32) -> Option<(Axis, Facing)> {
        let mut best: Option<(Axis, Facing)> = None;
        for face in self.pair.faces() {
            let max_depth =
                if separation > 0.0 { 0.0 } else { self.lesser_width(face.normal) / 2.0 };
            let is_better = best.as_ref().is_none_or(|(best, _)| face.separation > best.separation);
            if self.pair.surface_separation(face) >= -max_depth && is_better {
                let facing = Facing::of(&self.pair, face.normal);
                if facing.low <= facing.high && self.is_on_surface(&facing, face.normal) {
                    best = Some((face, facing));
                }
            }
        }
        best
    }

    /// Returns the lesser of the pieces' widths along a normal, which limits how deep a stand-in
    /// may be. An edge that lies across the normal has no width, and then the other piece's counts.
    fn lesser_width(&self, normal: DVec2) -> f64 {
        let width = |convex: Convex<'_>| {
            // A core's separation from itself is minus its width.
            let core_width = -ConvexPair::new(convex, convex).along(normal).separation;
            2.0 * f64::from(convex.radius) + core_width
        };
        let (own, other) = (width(self.pair.a), width(self.pair.b));
        if min(own, other) <= self.slop { max(own, other) } else { min(own, other) }
    }

    /// Returns the depth of the deepest overlap of either piece with one part around the other, or
    /// zero if there is none. This is the "real overlap" that decides a stand-in's tier.
    fn deepest_overlap(&self) -> f64 {
        let PieceContext { around_own, around_other, budget, .. } = *self.context;
        let mut deepest = 0.0;
        for (piece, parts) in [(self.other, around_own), (self.own, around_other)] {
            let Some(parts) = parts else { continue };
            search_near(&piece.proxy, DVec2::ZERO, parts, 0.0, |pair, _| {
                budget.spend(OVERLAP_STEPS);
                deepest = max(deepest, -pair.surface_separation(pair.axis()));
                None
            });
        }
        deepest
    }

    /// Returns the manifold along a normal, whose points are the ends of the span in `facing`.
    ///
    /// `least` is the least separation of the pieces along the normal, and must be within the
    /// margin. The nearer point gets exactly that, so that it agrees with `contact`. The other is
    /// kept only if it is distinct, and within the margin.
    fn clip(&self, facing: &Facing, normal: DVec2, least: f32) -> Manifold {
        let Facing { low, high, .. } = *facing;
        let mut points =
            [low, max(low, high)].both(|across| self.point_at(facing, normal, across, least));
        let nearer = usize::from(points[1].separation < points[0].separation);
        if f64::from(points[nearer].separation - least) > self.slop {
            // Neither end is where the pieces are nearest. An edge that runs almost along the
            // normal has magnified the rounding of the span, and its vertex is what meets.
            let on_b = self.steep_vertex_on_b(facing, normal, least);
            points[nearer].on_a = to_f32(on_b + normal * f64::from(least));
            points[nearer].on_b = to_f32(on_b);
        }
        points[nearer].separation = least;

        let has_two = high - low > self.slop
            && points[0].id != points[1].id
            && points[1 - nearer].separation <= self.context.margin;
        let id = self.other.part.id;
        Manifold {
            normal: normal.as_vec2(),
            edge: id.edge_number(),
            part: id.child_number(),
            points: if has_two { points } else { [points[nearer]; 2] },
            len: if has_two { 2 } else { 1 },
        }
    }

    /// Returns the manifold's point at `across`, which is one end of the span. Its separation is at
    /// least `least`, that of the whole manifold, so that rounding makes no point deeper than that.
    fn point_at(&self, facing: &Facing, normal: DVec2, across: f64, least: f32) -> ManifoldPoint {
        let [own_edge, other_edge] = &facing.edges;
        // A point this near a vertex takes its id, so ids do not flicker in a stack of equal boxes.
        let vertex_reach =
            max(SAME_VERTEX_SHARE * min(own_edge.width(), other_edge.width()), self.slop / 2.0);
        let ends @ [on_a, on_b] = facing.at(&self.pair, normal, across);
        ManifoldPoint {
            on_a: to_f32(on_a),
            on_b: to_f32(on_b),
            separation: max(separation_of(ends, normal) as f32, least),
            id: hash_pair(
                self.own.feature_id(own_edge, across, vertex_reach),
                self.other.feature_id(other_edge, across, vertex_reach),
            ),
        }
    }

    /// Returns the point of `b`'s surface at, or under, the leading vertex of whichever facing edge
    /// is nearer to running along the normal. The pieces are `separation` apart there.
    ///
    /// [`Self::clip`] falls back on it when rounding has moved the span off that vertex.
    fn steep_vertex_on_b(&self, facing: &Facing, normal: DVec2, separation: f32) -> DVec2 {
        let [own, other] = &facing.edges;
        // The two slopes, cross-multiplied.
        let is_own_steeper = own.along.dot(normal).abs() * other.width()
            >= other.along.dot(normal).abs() * own.width();
        if is_own_steeper && own.along != DVec2::ZERO {
            own.start - normal * (f64::from(self.pair.a.radius) + f64::from(separation))
        } else {
            other.start + normal * f64::from(self.pair.b.radius)
        }
    }
}

/// Returns how far a point of `a` is beyond a point of `b` along a unit normal, as
/// [`ManifoldPoint::separation`] reports it. It is negative in an overlap.
fn separation_of([on_a, on_b]: [DVec2; 2], normal: DVec2) -> f64 {
    (on_a - on_b).dot(normal)
}

/// Whether `test` holds at one of the points of `edge` that stand for the span in `facing`. The
/// test for an internal edge takes one point, and a neighbour may cover only some of a face.
///
/// `edge` is one of the two in `facing`, and `outwards` is the unit normal out of its piece. The
/// points are on the core, without the radius.
///
/// If the edge is a face, at right angles to `outwards`, they are the middle and the ends of the
/// span. They keep clear of the face's own ends, where a neighbour may rise that covers none of it.
/// Otherwise only its leading vertex can touch, and that is tested if it is at an end of the span.
fn any_test_point(
    edge: &FacingEdge,
    facing: &Facing,
    outwards: DVec2,
    slop: f64,
    test: &dyn Fn(DVec2) -> bool,
) -> bool {
    let Facing { low, high, .. } = *facing;
    let from_vertex = |across: f64| edge.at(across) - edge.start;
    let is_face = edge.along.dot(outwards).abs() <= slop && edge.width() > 0.0;
    if !is_face {
        let [to_low, to_high] =
            [low, high].both(|across| from_vertex(across).perp_dot(outwards).abs());
        return to_low.min(to_high) <= slop && test(edge.start);
    }
    // Both `inset` and `share` are shares of the edge's length.
    let inset = min(FACE_INSET_SLOPS * slop / edge.width(), 0.5);
    [(low + high) / 2.0, low, high].into_iter().any(|across| {
        let share = from_vertex(across).dot(edge.along) / edge.along.dot(edge.along);
        test(edge.start + edge.along * min(max(share, inset), 1.0 - inset))
    })
}

// Pieces, and ids that no pose changes.

/// A whole convex shape, however large, or one edge of an outline.
///
/// The parts that other queries use would not give steady ids. They merge edges into straight runs,
/// and which edges are in line depends on how the pose has rounded them.
struct ShapePiece<'a> {
    part: Part<'a>,
    /// The same piece, with its tree of edges if it is a large convex shape.
    proxy: Proxy<'a>,
    /// The same piece, as the public queries take it.
    view: ShapeRef<'a>,
    /// A hash of the children and the edge that lead to it from the whole shape.
    path_hash: u64,
}

impl ShapePiece<'_> {
    /// Returns the id of a position across the normal on `edge`, which must be this piece's. It is
    /// that of a vertex, if one is within `vertex_reach`, and otherwise that of the edge.
    ///
    /// It is this piece's half of a [`ManifoldPoint::id`]. A pose may reorder the core's vertices,
    /// so it uses the numbers that they have in the user's shape.
    fn feature_id(&self, edge: &FacingEdge, across: f64, vertex_reach: f64) -> u64 {
        let vertices = self.part.convex.vertices;
        let (index, is_vertex) = edge.index_at(across, vertex_reach, vertices.len());
        let number = match self.view.kind {
            // A segment's two sides are one edge.
            _ if !is_vertex && vertices.len() == 2 => 0,
            Kind::Composite(CompositeRef::ConvexPolygon(polygon)) => polygon.vertex_number(index),
            Kind::Composite(_) => index,
            // A plain shape's vertices have been put counter-clockwise. Find the one as it was
            // given.
            _ => self.view.points.iter().position(|&given| given == vertices[index]).unwrap_or(0),
        };
        // The low bit tells a vertex from the edge of the same number.
        hash_pair(self.path_hash, 2 * number as u64 + u64::from(is_vertex))
    }
}

/// Is called with each piece of a shape.
type VisitPiece<'a> = &'a mut dyn FnMut(&ShapePiece<'_>);

/// Visits every piece of a valid shape whose box overlaps `rect`, and maybe more. It leaves out the
/// buried cells of a grid, all of whose faces are internal.
fn for_each_piece(shape: &ShapeRef<'_>, rect: Rect, visit: VisitPiece<'_>) {
    PiecePath::default().visit_shape(shape, rect, visit);
}

/// How a walk down through the children of a shape has come to where it is. The default is the
/// whole shape.
///
/// It gives each piece an identity that no pose changes, so that the points of different pieces get
/// different ids. Its methods do the work of [`for_each_piece`], and need a valid shape.
#[derive(Clone, Copy, Default)]
struct PiecePath {
    /// What the user is told, which names only the outermost child.
    id: PartId,
    /// A hash of every child on the way.
    hash: u64,
}

impl PiecePath {
    /// Visits the pieces near `rect` of the shape that this path leads to.
    fn visit_shape(self, shape: &ShapeRef<'_>, rect: Rect, visit: VisitPiece<'_>) {
        match shape.proxy(&mut Default::default()) {
            // An empty union has no proxy, and no pieces.
            None => {}
            Some(proxy @ Proxy::Convex(convex, _)) => {
                let part = Part { id: self.id, ..Part::whole(convex) };
                visit(&ShapePiece { part, proxy, view: *shape, path_hash: self.hash });
            }
            Some(Proxy::Outline(outline)) => self.visit_edges(outline, rect, visit),
            Some(Proxy::Union(union)) => self.visit_children(shape, &union, rect, visit),
        }
    }

    /// Visits the edges near `rect` of the outline that this path leads to, each as a piece.
    fn visit_edges(self, outline: PlacedOutline<'_>, rect: Rect, visit: VisitPiece<'_>) {
        for edge in outline.edges_near(rect) {
            let ends @ [a, b] = outline.edge(edge);
            let convex = Convex::new(&ends, 0.0);
            let id = self.id.with_edge(Some(edge as usize));
            visit(&ShapePiece {
                part: Part { convex, id, outline: Some(outline), run: None },
                proxy: convex.into(),
                view: Segment { a, b }.into(),
                path_hash: hash_pair(self.hash, edge.into()),
            });
        }
    }

    /// Visits the pieces of the children near `rect`, but for a grid's buried cells. `shape` is
    /// what this path leads to, and `union` is the same, seen as a union.
    fn visit_children(
        self,
        shape: &ShapeRef<'_>,
        union: &Union<'_>,
        rect: Rect,
        visit: VisitPiece<'_>,
    ) {
        let is_buried_cell = |number: u32| match shape.composite() {
            Some(CompositeRef::TileGrid(grid)) => grid.grid().is_buried(number),
            _ => false,
        };
        // A grid's cell may hold several shapes. They come in a row under the cell's number, so a
        // count tells them apart. The closure returns false to go on to the next child.
        let mut last_number = None;
        let mut repeats = 0;
        union.any_view(rect, &mut |number, child: &ShapeRef<'_>| {
            if is_buried_cell(number) {
                return false;
            }
            repeats = if last_number == Some(number) { repeats + 1 } else { 0 };
            last_number = Some(number);
            let id = PartId { child: self.id.child.or(Some(number)), ..self.id };
            let hash = hash_pair(self.hash, repeats << 32 | u64::from(number));
            Self { id, hash }.visit_shape(child, rect, visit);
            false
        });
    }
}

/// Hashes two numbers into one, so that a path of any length and the features that meet fit one id.
/// With either fixed, different values of the other give different results. The constants and
/// shifts are those of SplitMix64.
fn hash_pair(first: u64, second: u64) -> u64 {
    let scramble = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    scramble(scramble(first.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(second))
}
