//! One valid shape as the general algorithms see it.

use super::convex_polygon::ConvexPolygon;
use super::fill::Stretch;
use super::outline::{Outline, PlacedOutline};
use super::parts::{Part, PartId, Parts, Union};
use crate::bvh::{Branch, Metric, search};
use crate::math::{Rect, sorted};
use crate::shape;
use crate::shape::{Bounds, Convex, Point, ShapeRef, edges};

/// A small convex shape is its own only part. The parts of a union are those of its children, and those
/// of any other shape are its edges.
#[derive(Clone, Copy)]
pub enum Proxy<'a> {
    /// With its edges in a tree, if it has more than [`Convex::SMALL`] vertices and is not to be one part.
    Convex(Convex<'a>, Option<&'a Outline>),
    Outline(PlacedOutline<'a>),
    Union(Union<'a>),
}

impl<'a> From<Convex<'a>> for Proxy<'a> {
    #[inline]
    fn from(convex: Convex<'a>) -> Self {
        Self::Convex(convex, None)
    }
}

impl<'a> Proxy<'a> {
    /// A point, a segment or another small shape with no radius.
    #[inline]
    pub fn sharp(vertices: &'a [Point]) -> Self {
        Convex::new(vertices, 0.0).into()
    }

    /// The vertices of the core, ring after ring, and before any move of an outline. A union has none of its own.
    #[inline]
    pub fn vertices(self) -> &'a [Point] {
        match self {
            Self::Convex(convex, _) => convex.vertices,
            Self::Outline(placed) => placed.outline.vertices(),
            Self::Union(_) => &[],
        }
    }

    /// That of its [`Bounds`].
    #[inline]
    pub fn radius(self) -> f64 {
        if let Self::Convex(convex, _) = self { convex.radius.into() } else { 0.0 }
    }

    /// The indexed edges, which an outline and a large convex shape have.
    #[inline]
    pub fn index(self) -> Option<PlacedOutline<'a>> {
        match self {
            Self::Convex(_, index) => index.map(PlacedOutline::from),
            Self::Outline(outline) => Some(outline),
            Self::Union(_) => None,
        }
    }

    /// The shape, if it is its own only part.
    #[inline]
    pub fn small(self) -> Option<Convex<'a>> {
        match self {
            Self::Convex(convex, index) => index.is_none().then_some(convex),
            Self::Outline(_) | Self::Union(_) => None,
        }
    }

    /// The shape, if it is convex, however many vertices it has.
    #[inline]
    pub fn convex(self) -> Option<Convex<'a>> {
        if let Self::Convex(convex, _) = self { Some(convex) } else { None }
    }

    /// The shape without its radius.
    #[inline]
    pub fn core(self) -> Self {
        if let Self::Convex(convex, index) = self {
            Self::Convex(convex.core(), index)
        } else {
            self
        }
    }

    /// Whether the edges of the core may have an area between them.
    #[inline]
    pub fn is_filled(self) -> bool {
        match self {
            Self::Convex(convex, _) => convex.vertices.len() > 2,
            Self::Outline(outline) => outline.is_filled(),
            Self::Union(_) => true,
        }
    }

    /// The same shape, in whose searches a grid gives its open edges in place of its full cells.
    pub fn as_boundary(self) -> Self {
        if let Self::Union(union) = self {
            Self::Union(Union { as_edges: true, ..union })
        } else {
            self
        }
    }

    /// Calls `each` with the shape or, for a union, with shapes that are no unions and together make it up.
    pub fn for_each_shape(self, each: &mut dyn FnMut(Proxy<'_>)) {
        let Self::Union(union) = self else { return each(self) };
        union.any_merged(Rect::EVERYTHING, &mut |child| {
            child.for_each_shape(each);
            false
        });
    }

    /// The ends of the core, if that is a segment so slanted that its box holds far more than it meets.
    #[inline]
    pub fn slanted_ends(self) -> Option<[Point; 2]> {
        let (ends @ [from, to], radius) = (self.small()?.vertices.try_into().ok()?, self.radius());
        (f64::from((to - from).abs().min_element()) > 2.0 * radius).then_some(ends)
    }

    /// The boxes of the parts, to start another source's search from.
    pub fn branch(self) -> Branch<'a> {
        self.index()
            .map_or_else(|| Branch::item(self.bounds().core), |placed| placed.outline.branch())
    }

    /// The part for an item of [`Self::branch`]. `None` for a repeated vertex, which adds nothing.
    #[inline]
    pub fn part<'b>(self, edge: u32, ends: &'b mut [Point; 2]) -> Option<Part<'b>>
    where
        'a: 'b,
    {
        let (outline, radius) = match self {
            Self::Convex(convex, None) => {
                return Some(Part::whole(convex));
            }
            Self::Convex(convex, Some(outline)) => (outline.into(), convex.radius),
            Self::Outline(outline) => (outline, 0.0),
            Self::Union(_) => return None,
        };
        // Sorted, so that the arithmetic is the same for either winding.
        *ends = sorted(outline.run(edge));
        let [a, b] = outline.edge(edge);
        let id =
            PartId { edge, is_numbered: matches!(self, Self::Outline(_)), ..PartId::default() };
        (a != b || ends[0] == ends[1]).then(|| Part {
            convex: Convex::new(ends, radius),
            id,
            outline: Some(outline),
            run: None,
        })
    }

    /// Whether `test` holds for some edge of the core, among all whose boxes overlap `rect` and
    /// maybe more.
    pub fn any_edge(self, rect: Rect, test: &mut dyn FnMut([Point; 2]) -> bool) -> bool {
        if let Self::Union(union) = self {
            return union.any(rect, &mut |_, child| child.any_edge(rect, test));
        }
        match self.index() {
            Some(outline) => outline.edges_near(rect).any(|edge| {
                crate::work::count(1);
                test(outline.edge(edge))
            }),
            None => edges(self.vertices()).any(test),
        }
    }

    /// Whether `test` holds for a vertex of some ring, among all that lie within `rect` and maybe more.
    pub fn any_ring_start(self, rect: Rect, test: &mut dyn FnMut(Point) -> bool) -> bool {
        match self {
            Self::Convex(convex, _) => test(convex.vertices[0]),
            Self::Union(union) => union.any(rect, &mut |_, child| child.any_ring_start(rect, test)),
            Self::Outline(placed) => {
                for start in placed.ring_starts(rect) {
                    if test(start) {
                        return true;
                    }
                }
                false
            }
        }
    }

    /// Whether the shape, as `translated` would round it, is valid and passes `test`. The vertices of a
    /// convex one may be in any order. Only a large convex shape allocates.
    pub fn if_translated(self, offset: Point, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        match self {
            Self::Convex(Convex { vertices, radius }, _) if vertices.len() > Convex::SMALL => {
                let hull = ConvexPolygon::hull(vertices.iter().map(|&vertex| vertex + offset));
                hull.is_ok_and(|hull| test(hull.rounded(radius).proxy()))
            }
            _ => self.if_translated_unindexed(offset, test),
        }
    }

    /// The same without a new tree for a large convex shape, so that a caller which has none does not link
    /// the code that builds one. A shape of many parts that was moved already is moved by the sum of the two offsets.
    #[inline(never)]
    pub fn if_translated_unindexed(
        self,
        offset: Point,
        test: &mut dyn FnMut(Proxy<'_>) -> bool,
    ) -> bool {
        match self {
            Self::Convex(Convex { vertices, radius }, _) => {
                shape::with_translated_hull(vertices, offset, |hull| {
                    test(Convex::new(hull, radius).into())
                }) == Some(true)
            }
            Self::Outline(placed) => {
                let placed = PlacedOutline { offset: placed.offset + offset, ..placed };
                placed.rect().min.is_finite()
                    && placed.rect().max.is_finite()
                    && test(Proxy::Outline(placed))
            }
            Self::Union(union) => {
                let (Rect { min, max }, offset) = (union.children.rect(), union.offset + offset);
                (min + offset).is_finite()
                    && (max + offset).is_finite()
                    && test(Proxy::Union(Union { offset, ..union }))
            }
        }
    }

    /// Whether it has an inside, as a point or a line has not. A union may have such children.
    pub fn is_solid(self) -> bool {
        match self {
            Self::Convex(convex, _) => convex.has_area(),
            Self::Outline(outline) => outline.is_filled(),
            Self::Union(_) => false,
        }
    }

    /// Whether a point is in the fill of the core. For one on an edge, the answer is that for a
    /// point beside it.
    pub fn fills(self, point: Point) -> bool {
        Stretch::at(point, [Point::ZERO, Point::ONE]).filled_sides(self)[0]
    }
}

impl Parts for Proxy<'_> {
    #[inline(never)]
    fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(convex, _) => {
                let core =
                    self.index().map_or_else(|| Rect::around(convex.vertices), PlacedOutline::rect);
                Bounds { core, radius: convex.radius }
            }
            Self::Outline(placed) => Bounds { core: placed.rect(), radius: 0.0 },
            Self::Union(union) => Bounds { core: union.rect(), radius: 0.0 },
        }
    }

    fn search(
        &self,
        from: Branch<'_>,
        metric: Metric,
        mut limit: f32,
        visit: &mut dyn FnMut(u32, Part<'_>) -> Option<f32>,
    ) -> f32 {
        if let (Some(item), Some(convex)) = (from.as_item(), self.small()) {
            return visit(item, Part::whole(convex)).unwrap_or(limit);
        }
        let metric = match self {
            Self::Convex(convex, _) => metric.widened(convex.radius.into()),
            Self::Outline(placed) => placed.correct(metric, -1.0),
            Self::Union(union) => return union.search(from, metric, limit, visit),
        };
        let outline = self.index().map(|placed| placed.outline);
        let near = metric.swept(from.rect(), limit).inflated(self.branch().rect().error_bound());
        search(from, self.branch(), &metric, limit, &mut |item, edge| {
            // The box of a long slanted edge holds far more than the edge comes near.
            if outline.is_some_and(|outline| near.is_beside(outline.edge(edge))) {
                return limit;
            }
            let mut ends = Default::default();
            limit = self.part(edge, &mut ends).and_then(|part| visit(item, part)).unwrap_or(limit);
            limit
        })
    }

    fn any_shape(&self, rect: Rect, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        match self {
            Self::Union(union) => union.any(rect, &mut |_, child| child.any_shape(rect, test)),
            Self::Convex(..) | Self::Outline(_) => test(*self),
        }
    }
}

/// Runs a general algorithm on two valid shapes, or gives `None`.
pub fn with_proxies<T>(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    query: impl FnOnce(Proxy<'_>, Proxy<'_>) -> T,
) -> Option<T> {
    let (mut a_corners, mut b_corners) = Default::default();
    Some(query(a.valid_proxy(&mut a_corners)?, b.valid_proxy(&mut b_corners)?))
}
