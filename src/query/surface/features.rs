//! The convex pieces of a shape, with names for their vertices and edges that no pose changes.

use crate::query::convex::clip::Feature;
use crate::shape::{CompositeRef, Convex, Kind, Part, PartId, Proxy, Segment, ShapeRef};
use crate::tree::Rect;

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
