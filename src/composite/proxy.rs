//! [`Proxy`]: one valid shape, in the form that the general algorithms take.
//!
//! There are twelve kinds of shape, but an algorithm needs to tell only these cases apart:
//!
//! | Proxy | Stands for | Its parts are |
//! |---|---|---|
//! | `Convex(_, None)` | a plain shape, or a small convex polygon | itself |
//! | `Convex(_, Some(_))` | a large convex polygon | its edges, each with the radius |
//! | `Outline(_)` | a polygon or a polyline | its edges |
//! | `Union(_)` | a compound or a grid | the parts of its children or cells |
//!
//! A query starts with [`with_proxies`], which turns away invalid shapes and empty unions. So code
//! that has a proxy may assume that there is at least one part, and that every number is finite.
//! A typical algorithm then goes through three cases:
//!
//! 1. If both shapes are [`small`](Proxy::small), it calls `convex/`.
//! 2. If one is a union, it calls itself on the children that are near the other.
//! 3. Otherwise it searches the pairs of parts (see `part_pairs.rs`). The parts of a large shape
//!    are only its edges, so it also tests the fill, in case one shape is wholly inside the other.
//!
//! A proxy only borrows its shape, and is cheap to copy. It is a source of [`Parts`], and
//! `callbacks.rs` explains the conventions of the `any...` and `search...` methods.

use super::callbacks::{EdgeTest, PartVisit, ShapeTest, VertexTest};
use super::convex_polygon::ConvexPolygon;
use super::fill::Stretch;
use super::large_hulls::EdgeTree;
use super::outline::PlacedOutline;
use super::parts::{Part, PartId, Parts};
use super::union::Union;
use crate::bvh::{Branch, Flow, Metric, search};
use crate::math::{Rect, sorted};
use crate::shape::{Bounds, Convex, Corners, Point, ShapeRef, edges, with_translated_hull};
use core::ops::ControlFlow::Continue;

/// Runs `query` on the proxies of two shapes. Returns `None` if either is invalid or empty.
///
/// It takes a closure because a plain shape's proxy borrows its vertices from this stack frame.
pub fn with_proxies<T>(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    query: impl FnOnce(&Proxy<'_>, &Proxy<'_>) -> T,
) -> Option<T> {
    let mut a_corners = Corners::default();
    let mut b_corners = Corners::default();
    Some(query(&a.valid_proxy(&mut a_corners)?, &b.valid_proxy(&mut b_corners)?))
}

/// One valid shape, as the general algorithms take it.
#[derive(Clone, Copy)]
pub enum Proxy<'a> {
    /// A convex shape, and maybe a tree of its edges.
    ///
    /// A convex polygon has the tree if it has more than [`Convex::SMALL`] vertices. Without the
    /// tree the shape is a single part, however many vertices it has.
    Convex(Convex<'a>, Option<&'a EdgeTree>),
    /// A polygon or a polyline.
    Outline(PlacedOutline<'a>),
    /// A compound or a grid.
    Union(Union<'a>),
}

impl<'a> From<Convex<'a>> for Proxy<'a> {
    #[inline]
    fn from(convex: Convex<'a>) -> Self {
        Self::Convex(convex, None)
    }
}

/// What kind of shape it is.
impl<'a> Proxy<'a> {
    /// Returns a point, a segment or a convex polygon with no radius. There must be at least one
    /// vertex, and they must run counter-clockwise.
    #[inline]
    pub fn sharp(vertices: &'a [Point]) -> Self {
        debug_assert!(!vertices.is_empty());
        Convex::new(vertices, 0.0).into()
    }

    /// Returns the shape if it is a single part, which `convex/` can take as it is.
    #[inline]
    pub fn small(&self) -> Option<Convex<'a>> {
        match *self {
            Self::Convex(convex, tree) => tree.is_none().then_some(convex),
            Self::Outline(_) | Self::Union(_) => None,
        }
    }

    /// Returns the shape if it is convex, however many vertices it has.
    #[inline]
    pub fn convex(&self) -> Option<Convex<'a>> {
        if let Self::Convex(convex, _) = *self { Some(convex) } else { None }
    }

    /// Returns the tree of edges of a polygon, a polyline or a large convex polygon.
    #[inline]
    pub fn index(&self) -> Option<PlacedOutline<'a>> {
        match *self {
            Self::Convex(_, tree) => tree.map(|tree| PlacedOutline::from(&tree.outline)),
            Self::Outline(outline) => Some(outline),
            Self::Union(_) => None,
        }
    }

    /// Returns the vertices of the core, ring after ring. A union has none of its own.
    ///
    /// An outline's are the stored ones, without its translation.
    #[inline]
    pub fn vertices(&self) -> &'a [Point] {
        match *self {
            Self::Convex(convex, _) => convex.vertices,
            Self::Outline(placed) => placed.outline.vertices(),
            Self::Union(_) => &[],
        }
    }

    /// Returns the radius of a convex shape, and otherwise 0. The radii of a union's children are
    /// included in its box.
    #[inline]
    pub fn radius(&self) -> f64 {
        if let Self::Convex(convex, _) = self { convex.radius.into() } else { 0.0 }
    }

    /// Returns a convex shape without its radius, and any other shape unchanged.
    #[inline]
    pub fn core(&self) -> Self {
        match *self {
            Self::Convex(convex, tree) => Self::Convex(convex.core(), tree),
            Self::Outline(_) | Self::Union(_) => *self,
        }
    }

    /// Whether the core may have a fill. If not, tests of the fill can be skipped.
    ///
    /// This looks only at the kind of shape. It is false for a circle, a capsule and a polyline,
    /// and true for a flat triangle and for every union.
    #[inline]
    pub fn is_filled(&self) -> bool {
        match *self {
            Self::Convex(convex, _) => convex.vertices.len() > 2,
            Self::Outline(outline) => outline.is_filled(),
            Self::Union(_) => true,
        }
    }

    /// Whether the shape is a polygon, or is convex and has an area.
    ///
    /// Unlike [`Self::is_filled`], this is true for a circle and false for a flat triangle. It is
    /// false for every union, since some of the children may be points or lines.
    pub fn is_solid(&self) -> bool {
        match *self {
            Self::Convex(convex, _) => convex.has_area(),
            Self::Outline(outline) => outline.is_filled(),
            Self::Union(_) => false,
        }
    }

    /// Returns the ends of the core, if that is a segment whose box is wider than the shape on both
    /// axes. Such a box holds far more than the shape meets, so a search should cast along the
    /// segment instead.
    #[inline]
    pub(super) fn slanted_ends(&self) -> Option<[Point; 2]> {
        let &[from, to] = self.small()?.vertices else { return None };
        let shorter_side = f64::from((to - from).abs().min_element());
        (shorter_side > 2.0 * self.radius()).then_some([from, to])
    }
}

/// Reading its pieces.
impl<'a> Proxy<'a> {
    /// Returns the same shape, but searches of any grid in it give the boundary edges in place of
    /// the full cells. See [`Union::boundary_only`].
    #[inline(never)]
    pub fn as_boundary(&self) -> Self {
        match *self {
            Self::Union(union) => Self::Union(Union { boundary_only: true, ..union }),
            Self::Convex(..) | Self::Outline(_) => *self,
        }
    }

    /// Returns the boxes of the parts, for one side of a search: the tree of edges if there is one,
    /// and otherwise one box. [`Self::part`] turns an item of it into a part.
    ///
    /// The boxes leave out the radius, and the translation of an outline. The search's metric must
    /// allow for both.
    pub(super) fn branch(&self) -> Branch<'a> {
        match self.index() {
            Some(placed) => placed.outline.branch(),
            None => Branch::item(self.bounds().core),
        }
    }

    /// Returns the part for an edge: the whole straight run that the edge is in, whose vertices are
    /// stored in `ends`. A small shape ignores `edge` and returns itself.
    ///
    /// Returns `None` for a union, and for an edge of no length in a longer run, since the other
    /// edges of that run give the same part.
    #[inline]
    pub fn part<'b>(&self, edge: u32, ends: &'b mut [Point; 2]) -> Option<Part<'b>>
    where
        'a: 'b,
    {
        let (outline, radius) = match *self {
            Self::Convex(convex, None) => return Some(Part::whole(convex)),
            Self::Convex(convex, Some(tree)) => (PlacedOutline::from(&tree.outline), convex.radius),
            Self::Outline(outline) => (outline, 0.0),
            Self::Union(_) => return None,
        };
        // Sorted, so that the arithmetic is the same for either winding.
        *ends = sorted(outline.run(edge));
        let [from, to] = outline.edge(edge);
        if from == to && ends[0] != ends[1] {
            return None;
        }
        let is_numbered = matches!(self, Self::Outline(_));
        let id = PartId { edge, is_numbered, ..PartId::default() };
        Some(Part { convex: Convex::new(ends, radius), id, outline: Some(outline), run: None })
    }

    /// Calls `each` with the shape or, for a union, with convex shapes and outlines that together
    /// cover the same region. A row of full cells may come as one box.
    #[inline(never)]
    pub fn for_each_shape(&self, each: &mut dyn FnMut(&Proxy<'_>)) {
        let Self::Union(union) = self else { return each(self) };
        union.any_merged(Rect::EVERYTHING, &mut |child: &Proxy<'_>| {
            child.for_each_shape(each);
            false
        });
    }

    /// Whether `test` holds for some edge of the core, of those whose boxes may overlap `rect`.
    ///
    /// These are single edges and not runs, and a union's include its internal edges. A segment
    /// gives an edge in each direction, and a point gives one of no length.
    pub fn any_edge(&self, rect: Rect, test: &mut dyn EdgeTest) -> bool {
        if let Self::Union(union) = self {
            return union.any(rect, &mut |_, child: &Proxy<'_>| child.any_edge(rect, test));
        }
        match self.index() {
            Some(outline) => outline.edges_near(rect).any(|edge| {
                crate::work::count(1);
                test.call(outline.edge(edge))
            }),
            None => edges(self.vertices()).any(|edge| test.call(edge)),
        }
    }

    /// Whether `test` holds for the first vertex of some ring, of those that may lie within `rect`.
    /// A convex shape is one ring.
    ///
    /// A ring that touches no edge of another shape is wholly inside that shape or wholly outside,
    /// so one vertex tells which.
    pub(super) fn any_ring_start(&self, rect: Rect, test: &mut dyn VertexTest) -> bool {
        match *self {
            Self::Convex(convex, _) => test.call(convex.vertices[0]),
            Self::Outline(placed) => placed.ring_starts(rect).any(|start| test.call(start)),
            Self::Union(union) => {
                union.any(rect, &mut |_, child: &Proxy<'_>| child.any_ring_start(rect, test))
            }
        }
    }

    /// Whether a point is in the fill of the core, exactly. A point on the boundary may give either
    /// result, since it is replaced by one that is vanishingly close and on no edge.
    pub fn fills(&self, point: Point) -> bool {
        // Any heading and either side would do.
        let [left, _] = Stretch::at(point, [Point::ZERO, Point::ONE]).filled_sides(self);
        left
    }
}

/// Trying it at another position.
///
/// A position counts as free only if the shape is free as the user's own call to `translated` will
/// round it. These methods round it in the same way, without a copy of an outline or a union.
impl Proxy<'_> {
    /// Whether the shape is still valid after a translation by `offset`, and then passes `test`.
    ///
    /// The hull of a convex shape is taken afresh, so its vertices may be in any order. Only a
    /// large convex shape allocates, for its new vertices and their tree.
    pub fn test_translated(&self, offset: Point, test: &mut dyn ShapeTest) -> bool {
        match *self {
            Self::Convex(Convex { vertices, radius }, _) if vertices.len() > Convex::SMALL => {
                let hull = ConvexPolygon::hull(vertices.iter().map(|&vertex| vertex + offset));
                hull.is_ok_and(|hull| test.call(&hull.rounded(radius).proxy()))
            }
            _ => self.test_translated_without_tree(offset, test),
        }
    }

    /// As [`Self::test_translated`], but a large convex shape gets no tree and so is a single part.
    /// A program that calls only this does not link the code that builds such a tree.
    ///
    /// An outline or a union that is translated already is translated once, by the sum of the two
    /// offsets.
    #[inline(never)]
    pub fn test_translated_without_tree(&self, offset: Point, test: &mut dyn ShapeTest) -> bool {
        match *self {
            Self::Convex(Convex { vertices, radius }, _) => {
                let test_hull = |hull: &[Point]| test.call(&Convex::new(hull, radius).into());
                with_translated_hull(vertices, offset, test_hull) == Some(true)
            }
            Self::Outline(placed) => {
                let placed = PlacedOutline { offset: placed.offset + offset, ..placed };
                let Rect { min, max } = placed.rect();
                min.is_finite() && max.is_finite() && test.call(&Proxy::Outline(placed))
            }
            Self::Union(union) => {
                let Rect { min, max } = union.children.rect();
                let offset = union.offset + offset;
                (min + offset).is_finite()
                    && (max + offset).is_finite()
                    && test.call(&Proxy::Union(Union { offset, ..union }))
            }
        }
    }
}

impl Parts for Proxy<'_> {
    #[inline(never)]
    fn bounds(&self) -> Bounds {
        match *self {
            Self::Convex(convex, _) => {
                let core = match self.index() {
                    Some(outline) => outline.rect(),
                    None => Rect::around(convex.vertices),
                };
                Bounds { core, radius: convex.radius }
            }
            Self::Outline(placed) => Bounds { core: placed.rect(), radius: 0.0 },
            Self::Union(union) => Bounds { core: union.rect(), radius: 0.0 },
        }
    }

    fn search(
        &self,
        from: Branch<'_>,
        metric: &Metric,
        mut limit: f32,
        visit: &mut dyn PartVisit,
    ) -> Flow<f32> {
        // One box and one part make a single pair, which is visited without measuring it.
        if let (Some(item), Some(convex)) = (from.as_item(), self.small()) {
            return Continue(visit.call(item, &Part::whole(convex))?.unwrap_or(limit));
        }
        let metric = match *self {
            Self::Convex(convex, _) => metric.widened(convex.radius.into()),
            Self::Outline(placed) => placed.metric_as_second(metric),
            Self::Union(union) => {
                return union.algorithms().search_parts(&union, from, metric, limit, visit);
            }
        };
        // The metric now works in the frame of the stored edges, and so does this box.
        let in_reach =
            metric.swept(from.rect(), limit).inflated(self.branch().rect().error_bound());
        let stored = self.index().map(|placed| placed.outline);
        search(from, self.branch(), &metric, limit, &mut |item, edge| {
            // The box of a long slanted edge holds far more than the edge comes near, so skip an
            // edge whose line misses all that is in reach.
            if stored.is_some_and(|outline| in_reach.is_clear_of_line(outline.edge(edge))) {
                return Continue(limit);
            }
            if let Some(part) = self.part(edge, &mut Default::default()) {
                limit = visit.call(item, &part)?.unwrap_or(limit);
            }
            Continue(limit)
        })
    }

    fn any_shape(&self, rect: Rect, test: &mut dyn ShapeTest) -> bool {
        match *self {
            Self::Union(union) => {
                union.any(rect, &mut |_, child: &Proxy<'_>| child.any_shape(rect, test))
            }
            Self::Convex(..) | Self::Outline(_) => test.call(self),
        }
    }
}
