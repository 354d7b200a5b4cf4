//! The half of a [`ShapeRef`] that borrows a composite shape.
//!
//! The mass, the reach and the outline of a composite shape, each put together from those of its pieces.

use super::compound::Compound;
use super::convex_polygon::ConvexPolygon;
use super::grid::TileGrid;
use super::outline::{Outline, PlacedOutline, Style};
use super::parts::{Parts, Union};
use super::polygon::{Polygon, Polyline};
use super::proxy::Proxy;
use crate::math::{Rect, max};
use crate::shape;
use crate::shape::{
    Aabb, AsShape, Corners, Kind, Mass, Point, Pose, Segment, Shape, ShapeRef, SmallHull,
    add_convex_lines,
};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A shape that a view borrows, since it is too large to hold by value.
#[derive(Clone, Copy, Debug)]
pub enum CompositeRef<'a> {
    ConvexPolygon(&'a ConvexPolygon),
    /// A convex child or tile that was moved or posed on the spot.
    Hull(&'a SmallHull),
    // The view's first point is how far these three are moved, which only a compound's child can be.
    Outline(&'a Outline),
    Compound(&'a Compound),
    TileGrid(&'a TileGrid),
}

/// These four are all that the plain shapes' code knows of a composite.
impl<'a> CompositeRef<'a> {
    /// The vertices of a convex shape. They may not be finite.
    #[inline(always)]
    pub fn convex_vertices(self) -> Option<&'a [Point]> {
        match self {
            Self::ConvexPolygon(polygon) => Some(polygon.vertices()),
            Self::Hull(hull) => Some(hull.vertices()),
            Self::Outline(_) | Self::Compound(_) | Self::TileGrid(_) => None,
        }
    }

    /// The box around the shape without its radius, before any move. It is NaN if the shape is invalid.
    #[inline(always)]
    pub fn core_rect(self) -> Rect {
        #[inline(never)]
        fn of_any(shape: CompositeRef<'_>) -> Rect {
            let rect = match shape {
                CompositeRef::ConvexPolygon(polygon) => Some(polygon.core()),
                CompositeRef::Hull(hull) => Some(Rect::around(hull.vertices())),
                CompositeRef::Outline(outline) => outline.rect(),
                CompositeRef::Compound(compound) => compound.rect(),
                CompositeRef::TileGrid(grid) => grid.rect(),
            };
            rect.unwrap_or(Rect { min: Point::NAN, max: Point::NAN })
        }
        if let Self::ConvexPolygon(polygon) = self { polygon.core() } else { of_any(self) }
    }

    /// The same box after a move, if it can be read without a call.
    #[inline(always)]
    pub fn rect_at_hand(self, offset: Point) -> Option<Rect> {
        match self {
            Self::ConvexPolygon(polygon) => Some(polygon.core()),
            Self::Outline(outline) => outline
                .rect()
                .map(|Rect { min, max }| Rect { min: min + offset, max: max + offset }),
            Self::Hull(_) | Self::Compound(_) | Self::TileGrid(_) => None,
        }
    }

    /// A copy of the shape, whose view has this radius.
    pub fn to_shape(self, radius: f32) -> Shape {
        match self {
            Self::ConvexPolygon(polygon) => polygon.clone().into(),
            Self::Hull(hull) => {
                ConvexPolygon::from_vertices(hull.vertices().to_vec(), radius).into()
            }
            Self::Outline(outline) if outline.style() == Style::Filled => {
                Polygon(Box::new(outline.clone())).into()
            }
            Self::Outline(outline) => Polyline(Box::new(outline.clone())).into(),
            Self::Compound(compound) => compound.clone().into(),
            Self::TileGrid(grid) => grid.clone().into(),
        }
    }
}

impl<'a> ShapeRef<'a> {
    /// What the view borrows. `None` for a plain shape.
    #[inline(always)]
    pub(crate) fn composite(&self) -> Option<CompositeRef<'a>> {
        if let Kind::Composite(shape) = self.kind { Some(shape) } else { None }
    }

    /// `None` for an empty shape and for some invalid ones; the others have a proxy that is not finite.
    pub(crate) fn proxy(self, corners: &'a mut Corners) -> Option<Proxy<'a>> {
        match self.composite() {
            Some(CompositeRef::ConvexPolygon(polygon)) => Some(polygon.proxy()),
            Some(CompositeRef::Outline(outline)) => outline
                .rect()
                .map(|_| Proxy::Outline(PlacedOutline { outline, offset: self.points[0] })),
            Some(CompositeRef::Compound(_) | CompositeRef::TileGrid(_)) => {
                self.union().map(Proxy::Union)
            }
            _ => self.convex(corners).map(Proxy::from),
        }
    }

    /// Whether the shape has a proxy, and that passes `test`.
    #[inline(never)]
    pub(crate) fn if_proxy(&self, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        self.proxy(&mut Default::default()).is_some_and(test)
    }

    #[inline(always)]
    pub(crate) fn has_children(&self) -> bool {
        matches!(self.composite(), Some(CompositeRef::Compound(_) | CompositeRef::TileGrid(_)))
    }

    #[inline(always)]
    pub(crate) fn has_cells(&self) -> bool {
        matches!(self.composite(), Some(CompositeRef::TileGrid(_)))
    }

    /// The children of a shape that has some, unless it is invalid or none of them is solid.
    #[inline(never)]
    pub(crate) fn union(&self) -> Option<Union<'a>> {
        let children = match self.composite() {
            Some(CompositeRef::Compound(compound)) => compound.source(),
            Some(CompositeRef::TileGrid(grid)) => grid.source(),
            _ => None,
        };
        Some(Union::new(children?, self.points[0]))
    }

    /// Whether it is a union of nothing solid.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.has_children() && self.union().is_none()
    }

    /// The shape as the general algorithms take it. `None` if it is invalid or empty.
    pub(crate) fn valid_proxy(self, corners: &'a mut Corners) -> Option<Proxy<'a>> {
        self.proxy(corners)
            .filter(|proxy| !matches!(proxy, Proxy::Convex(convex, _) if !convex.is_valid()))
    }

    /// What to give [`Proxy::if_translated`] in place of this shape's `proxy`. The hull of a flat shape
    /// leaves vertices out, which rounding may put on it again.
    pub(crate) fn before_translation<'b>(&'b self, proxy: Proxy<'b>) -> Proxy<'b> {
        if let Kind::Triangle | Kind::Obb { .. } = self.kind {
            Proxy::sharp(&self.points)
        } else {
            proxy
        }
    }
}

impl SmallHull {
    /// The hull with a radius, as a shape.
    pub fn view(&self, radius: f32) -> ShapeRef<'_> {
        self.plain_view(radius).unwrap_or_else(|| {
            ShapeRef::new(Kind::Composite(CompositeRef::Hull(self)), Corners::default(), radius)
        })
    }
}

impl Shape {
    /// Becomes `source.transformed(pose)` in the memory that it has, if it is a composite of the right kind. Returns
    /// whether it was.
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

macro_rules! viewed_by_reference {
    ($($name:ident: |$shape:ident| $kind:expr, $radius:expr;)*) => {$(
        impl AsShape for $name {
            #[inline(always)]
            fn as_shape(&self) -> ShapeRef<'_> {
                let $shape = self;
                ShapeRef::new(Kind::Composite($kind), Corners::default(), $radius)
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

/// The mass of a valid composite, about `origin`.
pub fn composite_mass(shape: ShapeRef<'_>, origin: Point) -> Mass {
    shape.proxy(&mut Default::default()).map(|proxy| proxy.mass(origin)).unwrap_or_default()
}

/// At least the greatest distance from `center` to a valid composite.
pub fn composite_reach(shape: ShapeRef<'_>, center: Point) -> f32 {
    let mut composite_reach = 0.0;
    let add = &mut |piece: Proxy<'_>| {
        composite_reach =
            max(composite_reach, shape::reach(piece.vertices(), piece.bounds().radius, center));
    };
    shape.proxy(&mut Default::default()).inspect(|proxy| proxy.for_each_shape(add));
    composite_reach
}

/// Adds the outline of a composite, as straight lines that stray from it by at most `tolerance`.
pub fn add_composite_lines(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    match (shape.composite(), shape.valid_proxy(&mut Default::default())) {
        (Some(CompositeRef::Compound(compound)), Some(_)) => {
            for child in compound.children() {
                shape::add_lines(&child.as_shape(), tolerance, lines);
            }
        }
        (Some(CompositeRef::TileGrid(grid)), Some(_)) => {
            grid.outlines().iter().for_each(|polygon| lines.extend(polygon.edges()))
        }
        (_, Some(Proxy::Outline(placed))) => lines.extend(placed.outline.segments()),
        (_, Some(Proxy::Convex(convex, _))) => add_convex_lines(convex, tolerance, lines),
        (_, Some(Proxy::Union(_)) | None) => {}
    }
}

impl Proxy<'_> {
    pub fn area(self) -> f64 {
        self.mass(self.bounds().core.center()).area
    }

    /// The centre of its area, or of its box if it has none.
    pub fn center(self) -> Point {
        let middle = Aabb::from_rect(self.bounds().rect()).middle();
        self.mass(middle).center(middle)
    }

    fn mass(self, origin: Point) -> Mass {
        let mut composite_mass = Mass::default();
        self.for_each_shape(&mut |piece| match piece {
            Proxy::Convex(convex, _) => composite_mass.add_convex(origin, convex),
            Proxy::Outline(placed) if placed.is_filled() => {
                // The first ring is the outline, and the rest are holes.
                for (index, ring) in placed.outline.rings().enumerate() {
                    composite_mass.add_ring(origin, ring, if index == 0 { 1.0 } else { -1.0 });
                }
            }
            Proxy::Outline(_) | Proxy::Union(_) => {}
        });
        composite_mass
    }
}
