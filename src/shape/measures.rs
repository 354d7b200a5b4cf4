//! The mass, the reach and the outline of a composite shape, each put together from those of its pieces.

use super::curves::{self, add_convex_lines};
use super::mass::{self, Mass};
use super::{Aabb, AsShape, CompositeRef, Parts, Point, Proxy, Segment, ShapeRef};
use crate::float::max;
use alloc::vec::Vec;

/// The mass of a valid composite, about `origin`.
pub fn mass(shape: ShapeRef<'_>, origin: Point) -> Mass {
    shape.proxy(&mut Default::default()).map(|proxy| proxy.mass(origin)).unwrap_or_default()
}

/// At least the greatest distance from `center` to a valid composite.
pub fn reach(shape: ShapeRef<'_>, center: Point) -> f32 {
    let mut reach = 0.0;
    let add = &mut |piece: Proxy<'_>| {
        reach = max(reach, mass::reach(piece.vertices(), piece.bounds().radius, center));
    };
    shape.proxy(&mut Default::default()).inspect(|proxy| proxy.for_each_shape(add));
    reach
}

/// Adds the outline of a composite, as straight lines that stray from it by at most `tolerance`.
pub fn add_lines(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    match (shape.composite(), shape.valid_proxy(&mut Default::default())) {
        (Some(CompositeRef::Compound(compound)), Some(_)) => {
            for child in compound.children() {
                curves::add_lines(&child.as_shape(), tolerance, lines);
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
        let mut mass = Mass::default();
        self.for_each_shape(&mut |piece| match piece {
            Proxy::Convex(convex, _) => mass.add_convex(origin, convex),
            Proxy::Outline(placed) if placed.is_filled() => {
                // The first ring is the outline, and the rest are holes.
                for (index, ring) in placed.outline.rings().enumerate() {
                    mass.add_ring(origin, ring, if index == 0 { 1.0 } else { -1.0 });
                }
            }
            Proxy::Outline(_) | Proxy::Union(_) => {}
        });
        mass
    }
}
