//! A convex shape as groups of four edges.

use super::boundary::Boundary;
use super::edges::Edges;
use crate::exact::clear_winding;
use crate::shape::{Convex, Kind, Point, ShapeRef};
use glam::{Vec4, Vec4Swizzles};

/// A shape of up to four vertices, in registers, or the slice of a polygon with more.
pub trait EdgeLanes: Copy {
    fn len(self) -> usize;
    fn first(self) -> Point;
    fn for_each_edges(self, each: impl FnMut(Edges));
    /// With x and y in every lane.
    fn for_each_vertex(self, each: impl FnMut(Vec4, Vec4));
}

#[derive(Clone, Copy)]
pub struct FewEdges(pub Edges, pub usize);

impl FewEdges {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(shape: &ShapeRef<'_>) -> Option<Self> {
        let [a, b, c, _] = shape.points;
        let ((corners, len), winding) = match shape.kind {
            // Far cheaper than the exact winding, which only a nearly flat triangle needs.
            Kind::Triangle => ((shape.points, 3), clear_winding(a, b, c)?),
            Kind::ConvexPolygon(polygon) => {
                let polygon = Some(polygon.vertices())
                    .filter(|polygon| polygon.len() < 4 && shape.radius >= 0.0)?;
                let last = polygon[polygon.len() - 1];
                (([polygon[0], polygon[polygon.len() / 2], last, last], polygon.len()), 1.0)
            }
            _ => (shape.hull()?, 1.0),
        };
        Some(Self(Edges { winding, ..Boundary::of_few(corners, len).edges(0) }, len))
    }
}

impl EdgeLanes for FewEdges {
    #[inline(always)]
    fn len(self) -> usize {
        self.1
    }

    #[inline(always)]
    fn first(self) -> Point {
        Point::new(self.0.x.x, self.0.y.x)
    }

    #[inline(always)]
    fn for_each_edges(self, mut each: impl FnMut(Edges)) {
        each(self.0);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        let Self(Edges { x, y, .. }, len) = self;
        each(x.xxxx(), y.xxxx());
        if len > 1 {
            each(x.yyyy(), y.yyyy());
        }
        if len > 2 {
            each(x.zzzz(), y.zzzz());
        }
        if len > 3 {
            each(x.wwww(), y.wwww());
        }
    }
}

impl EdgeLanes for &[Point] {
    #[inline(always)]
    fn len(self) -> usize {
        <[Point]>::len(self)
    }

    #[inline(always)]
    fn first(self) -> Point {
        self[0]
    }

    /// The last four may overlap the four before.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_edges(self, mut each: impl FnMut(Edges)) {
        let mut rest = self;
        while let [a, b, c, d, e, ..] = *rest {
            each(Edges::new([a, b, c, d], [b, c, d, e], 1.0));
            rest = &rest[4..];
        }
        if let [.., a, b, c, d] = *self {
            each(Edges::new([a, b, c, d], [b, c, d, self[0]], 1.0));
        }
    }

    #[inline(always)]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        for vertex in self {
            each(Vec4::splat(vertex.x), Vec4::splat(vertex.y));
        }
    }
}

/// The vertices of a polygon that has too many for [`FewEdges`], and no index.
#[inline(always)]
pub fn many<'a>(shape: &ShapeRef<'a>) -> Option<&'a [Point]> {
    let Kind::ConvexPolygon(polygon) = shape.kind else { return None };
    Some(polygon.vertices())
        .filter(|polygon| (4..=Convex::SMALL).contains(&polygon.len()) && shape.radius >= 0.0)
}
