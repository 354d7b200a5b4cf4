//! The composite half of a view, and all else that `shape/` needs to know of a composite shape.
//!
//! A view ([`ShapeRef`]) holds a plain shape by value, and borrows any other as a [`CompositeRef`].
//! `shape/` must build without this folder, so whatever looks inside that reference is here:
//!
//! - the four methods of `CompositeRef`, for which `shape/no_composite.rs` has stand-ins;
//! - the conversion of a view to a [`Proxy`], with which every general algorithm starts;
//! - the mass, the bounding radius and the debug lines, each summed over the shape's pieces.

use super::callbacks::ShapeTest;
use super::compound::Compound;
use super::convex_polygon::ConvexPolygon;
use super::grid::TileGrid;
use super::outline::{Outline, PlacedOutline};
use super::parts::Parts;
use super::polygon::{Polygon, Polyline};
use super::proxy::Proxy;
use super::union::Union;
use crate::math::{Rect, max};
use crate::shape::{
    Aabb, AsShape, Convex, Corners, Kind, Mass, Point, Pose, Segment, Shape, ShapeRef, SmallHull,
    add_convex_segments, add_segments, reach,
};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A shape that a view borrows, since it is too large to hold by value.
///
/// The view of an outline, a compound or a grid keeps a translation in its first point. That is
/// zero except in the view of a child that a translated [`Union`] hands out.
#[derive(Clone, Copy, Debug)]
pub enum CompositeRef<'a> {
    ConvexPolygon(&'a ConvexPolygon),
    /// A small convex polygon that was made on the stack, such as a tile or a translated child.
    Hull(&'a SmallHull),
    /// A [`Polygon`] or a [`Polyline`].
    Outline(&'a Outline),
    Compound(&'a Compound),
    TileGrid(&'a TileGrid),
}

impl<'a> CompositeRef<'a> {
    /// Returns the vertices of a convex polygon, and `None` for any other shape. They may not be
    /// finite.
    #[inline(always)]
    pub fn convex_vertices(self) -> Option<&'a [Point]> {
        match self {
            Self::ConvexPolygon(polygon) => Some(polygon.vertices()),
            Self::Hull(hull) => Some(hull.vertices()),
            Self::Outline(_) | Self::Compound(_) | Self::TileGrid(_) => None,
        }
    }

    /// Returns the box around the shape, without the view's radius or translation. It is NaN if a
    /// vertex, a child or a grid line is invalid.
    #[inline(always)]
    pub fn core_rect(self) -> Rect {
        /// The general case, which is out of line so that only the test below is inlined.
        #[inline(never)]
        fn of_any(shape: CompositeRef<'_>) -> Rect {
            let rect = match shape {
                CompositeRef::ConvexPolygon(polygon) => Some(polygon.core_rect()),
                CompositeRef::Hull(hull) => Some(Convex::new(hull.vertices(), 0.0).core_rect()),
                CompositeRef::Outline(outline) => outline.rect(),
                CompositeRef::Compound(compound) => compound.rect(),
                CompositeRef::TileGrid(grid) => grid.rect(),
            };
            rect.unwrap_or(Rect { min: Point::NAN, max: Point::NAN })
        }
        if let Self::ConvexPolygon(polygon) = self { polygon.core_rect() } else { of_any(self) }
    }

    /// Returns the box around the core if it can be read without a call, for the inlined test that
    /// rejects distant pairs. `offset` is the view's translation.
    #[inline(always)]
    pub fn rect_at_hand(self, offset: Point) -> Option<Rect> {
        match self {
            Self::ConvexPolygon(polygon) => Some(polygon.core_rect()),
            Self::Outline(outline) => {
                let Rect { min, max } = outline.rect()?;
                Some(Rect { min: min + offset, max: max + offset })
            }
            Self::Hull(_) | Self::Compound(_) | Self::TileGrid(_) => None,
        }
    }

    /// Returns an owned copy of the shape. `radius` is the view's, since a `Hull` stores none.
    pub fn to_shape(self, radius: f32) -> Shape {
        match self {
            Self::ConvexPolygon(polygon) => polygon.clone().into(),
            Self::Hull(hull) => {
                ConvexPolygon::from_vertices(hull.vertices().to_vec(), radius).into()
            }
            Self::Outline(outline) if outline.is_filled() => {
                Polygon(Box::new(outline.clone())).into()
            }
            Self::Outline(outline) => Polyline(Box::new(outline.clone())).into(),
            Self::Compound(compound) => compound.clone().into(),
            Self::TileGrid(grid) => grid.clone().into(),
        }
    }
}

/// Implements [`AsShape`] for composite shapes. Each line gives a type, and then its
/// [`CompositeRef`] and its radius.
macro_rules! viewed_by_reference {
    ($($name:ident: |$shape:ident| $reference:expr, $radius:expr;)*) => {$(
        impl AsShape for $name {
            #[inline(always)]
            fn as_shape(&self) -> ShapeRef<'_> {
                let $shape = self;
                ShapeRef::new(Kind::Composite($reference), Corners::default(), $radius)
            }
        }
    )*};
}

viewed_by_reference! {
    ConvexPolygon: |polygon| CompositeRef::ConvexPolygon(polygon), polygon.radius();
    Polygon: |polygon| CompositeRef::Outline(&polygon.0), 0.0;
    Polyline: |line| CompositeRef::Outline(&line.0), 0.0;
    Compound: |compound| CompositeRef::Compound(compound), 0.0;
    TileGrid: |grid| CompositeRef::TileGrid(grid), 0.0;
}

impl SmallHull {
    /// Returns a view of the hull with a radius. It is a plain shape if one of those can hold it.
    pub fn view(&self, radius: f32) -> ShapeRef<'_> {
        self.plain_view(radius).unwrap_or_else(|| {
            ShapeRef::new(Kind::Composite(CompositeRef::Hull(self)), Corners::default(), radius)
        })
    }
}

impl<'a> ShapeRef<'a> {
    /// Returns the shape as the general algorithms take it, or `None` if it is invalid or empty.
    /// A plain shape's vertices are stored in `corners`.
    #[inline]
    pub(crate) fn valid_proxy(&self, corners: &'a mut Corners) -> Option<Proxy<'a>> {
        self.build_proxy(corners, false)
    }

    /// As [`Self::valid_proxy`], for a shape that is known to be valid, such as a union's child.
    /// It skips the check of a convex shape's vertices and radius, so an invalid one may get a
    /// proxy.
    #[inline]
    pub(crate) fn proxy(&self, corners: &'a mut Corners) -> Option<Proxy<'a>> {
        self.build_proxy(corners, true)
    }

    /// Does the work of both. A check of the finished proxy would have to copy it, and that copy
    /// would wait for the stores that had just made it.
    #[inline(never)]
    fn build_proxy(&self, corners: &'a mut Corners, is_known_valid: bool) -> Option<Proxy<'a>> {
        let (convex, tree) = match self.composite() {
            Some(CompositeRef::Outline(outline)) => {
                let placed = PlacedOutline { outline, offset: self.translation() };
                return outline.is_valid().then_some(Proxy::Outline(placed));
            }
            Some(CompositeRef::Compound(_) | CompositeRef::TileGrid(_)) => {
                return self.union().map(Proxy::Union);
            }
            Some(CompositeRef::ConvexPolygon(polygon)) => {
                let Proxy::Convex(convex, tree) = polygon.proxy() else { return None };
                (convex, tree)
            }
            Some(CompositeRef::Hull(_)) | None => (self.convex(corners)?, None),
        };
        (is_known_valid || convex.is_valid()).then_some(Proxy::Convex(convex, tree))
    }

    /// Whether the shape has a [`proxy`](Self::proxy), and that passes `test`.
    #[inline(never)]
    pub(crate) fn test_proxy(&self, test: &mut dyn ShapeTest) -> bool {
        self.proxy(&mut Default::default()).is_some_and(|proxy| test.call(&proxy))
    }

    /// Returns the proxy on which to call [`Proxy::test_translated`], given this view's own
    /// `proxy`.
    ///
    /// The proxy of a flat triangle or a collapsed box leaves out the vertices that are not corners
    /// of its hull. The rounding of a translation can make them corners again, so for those kinds
    /// of shape this returns all the vertices. They may be in any order, so the result is fit only
    /// to be translated.
    pub(crate) fn before_translation<'b>(&'b self, proxy: Proxy<'b>) -> Proxy<'b> {
        if let Kind::Triangle | Kind::Obb { .. } = self.kind {
            Proxy::sharp(&self.points)
        } else {
            proxy
        }
    }

    /// Returns a compound or a grid as a union. Returns `None` for any other shape, and for one
    /// that is invalid or empty.
    #[inline(never)]
    pub(crate) fn union(&self) -> Option<Union<'a>> {
        let children = match self.composite()? {
            CompositeRef::Compound(compound) => compound.as_children()?,
            CompositeRef::TileGrid(grid) => grid.as_children()?,
            _ => return None,
        };
        Some(Union::new(children, self.translation()))
    }

    /// Returns what the view borrows, or `None` for a plain shape.
    #[inline(always)]
    pub(crate) fn composite(&self) -> Option<CompositeRef<'a>> {
        if let Kind::Composite(shape) = self.kind { Some(shape) } else { None }
    }

    /// Whether the shape is a compound or a grid, even an empty one.
    #[inline(always)]
    pub(crate) fn has_children(&self) -> bool {
        matches!(self.composite(), Some(CompositeRef::Compound(_) | CompositeRef::TileGrid(_)))
    }

    /// Whether the shape is a grid.
    #[inline(always)]
    pub(crate) fn has_cells(&self) -> bool {
        matches!(self.composite(), Some(CompositeRef::TileGrid(_)))
    }

    /// Whether the shape is a compound or a grid that has no parts, or is invalid.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.has_children() && self.union().is_none()
    }

    /// Returns the translation of an outline, a compound or a grid. See [`CompositeRef`].
    #[inline(always)]
    fn translation(&self) -> Point {
        self.points[0]
    }
}

impl Shape {
    /// As [`ShapeRef::bounding_rect`]. That has a branch for each kind, so callers share this copy.
    #[inline(never)]
    pub(crate) fn bounding_rect(&self) -> Option<Rect> {
        self.as_shape().bounding_rect()
    }

    /// Tries to become `source.transformed(pose)` in the memory that `self` already has. Returns
    /// false, and changes nothing, unless `self` is a composite of the kind that the result has.
    pub(crate) fn set_transformed_in_place(&mut self, source: &Self, pose: Pose) -> bool {
        match (self, source) {
            (Self::ConvexPolygon(own), Self::ConvexPolygon(source)) => {
                own.set_transformed(source, pose)
            }
            (Self::Polygon(own), Self::Polygon(source)) => own.set_transformed(source, pose),
            (Self::Polyline(own), Self::Polyline(source)) => own.set_transformed(source, pose),
            (Self::Compound(own), Self::Compound(source)) => own.set_transformed(source, pose),
            (Self::Compound(own), Self::TileGrid(source)) => source.transform_into(own, pose),
            _ => return false,
        }
        true
    }
}

/// Returns the area of a valid composite shape, and its moments about `origin`.
pub fn composite_mass(shape: ShapeRef<'_>, origin: Point) -> Mass {
    shape.proxy(&mut Default::default()).map(|proxy| proxy.mass(origin)).unwrap_or_default()
}

/// Returns the radius of a circle about `center` that holds a valid composite shape.
pub fn composite_reach(shape: ShapeRef<'_>, center: Point) -> f32 {
    let mut farthest = 0.0;
    if let Some(proxy) = shape.proxy(&mut Default::default()) {
        proxy.for_each_shape(&mut |piece| {
            farthest = max(farthest, reach(piece.vertices(), piece.bounds().radius, center));
        });
    }
    farthest
}

/// Appends segments that draw a composite shape, and stray from its curves by at most `tolerance`.
///
/// A compound draws each of its children, and a grid draws its boundary. An invalid shape draws
/// nothing.
pub fn add_composite_segments(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    let mut corners = Corners::default();
    let Some(proxy) = shape.valid_proxy(&mut corners) else { return };
    match (shape.composite(), proxy) {
        (Some(CompositeRef::Compound(compound)), _) => {
            for child in compound.children() {
                add_segments(&child.as_shape(), tolerance, lines);
            }
        }
        (Some(CompositeRef::TileGrid(grid)), _) => {
            for polygon in &grid.outlines() {
                lines.extend(polygon.edges());
            }
        }
        (_, Proxy::Outline(placed)) => lines.extend(placed.outline.segments()),
        (_, Proxy::Convex(convex, _)) => add_convex_segments(convex, tolerance, lines),
        // Every union is a compound or a grid.
        (_, Proxy::Union(_)) => {}
    }
}

impl Proxy<'_> {
    /// Returns the area. Where children of a union overlap, it is counted for each of them.
    pub fn area(&self) -> f64 {
        self.mass(self.bounds().core.center()).area
    }

    /// Returns the centroid, or the centre of the box if there is no area.
    pub fn center(&self) -> Point {
        let middle = Aabb::from_rect(self.bounds().rect()).middle();
        self.mass(middle).center(middle)
    }

    /// Returns the area and its moments about `origin`, which should be near the shape to keep the
    /// rounding small. A polygon is measured where it is stored, without its translation.
    fn mass(&self, origin: Point) -> Mass {
        let mut total = Mass::default();
        self.for_each_shape(&mut |piece| match piece {
            Proxy::Convex(convex, _) => total.add_convex(origin, *convex),
            Proxy::Outline(placed) if placed.is_filled() => {
                for (index, ring) in placed.outline.rings().enumerate() {
                    let is_hole = index > 0;
                    total.add_ring(origin, ring, if is_hole { -1.0 } else { 1.0 });
                }
            }
            Proxy::Outline(_) | Proxy::Union(_) => {}
        });
        total
    }
}
