//! How the oracles read the five composite shapes. `no_composite.rs` stands in for this file in a
//! build without them.

use super::model;
use super::model::Style;
use graze2d::{Aabb, ConvexPolygon, Point, Segment, Shape, ShapeError, TileGrid};

/// The rings, radius and style of a composite shape, for [`model::parts`].
pub fn parts(shape: &Shape) -> (Vec<Vec<Point>>, f32, Style) {
    match shape {
        Shape::ConvexPolygon(p) => (vec![p.vertices().to_vec()], p.radius(), Style::Convex),
        Shape::Polygon(p) => (p.rings().map(<[_]>::to_vec).collect(), 0.0, Style::Filled),
        Shape::Polyline(p) => (
            vec![p.vertices().to_vec()],
            0.0,
            if p.is_closed() { Style::Closed } else { Style::Open },
        ),
        Shape::Compound(_) | Shape::TileGrid(_) => {
            let all: Vec<_> =
                model::leaves(shape).iter().map(|leaf| model::parts(&leaf.1)).collect();
            let radius = all.iter().map(|leaf| leaf.1).fold(0.0, f32::max);
            let rings: Vec<_> = all.into_iter().flat_map(|leaf| leaf.0).collect();
            (if rings.is_empty() { vec![vec![Point::ZERO]] } else { rings }, radius, Style::Union)
        }
        _ => unreachable!("a shape that the oracle does not know"),
    }
}

/// The leaves of a compound or a grid, for [`model::leaves`]. It is `None` for any other shape.
pub fn leaves(shape: &Shape) -> Option<Vec<(Option<usize>, Shape)>> {
    let within = |(number, child): (usize, &Shape)| {
        model::leaves(child).into_iter().map(move |leaf| (Some(number), leaf.1))
    };
    match shape {
        Shape::Compound(compound) => {
            Some(compound.children().iter().enumerate().flat_map(within).collect())
        }
        Shape::TileGrid(grid) => {
            let cells = (0..grid.rows())
                .flat_map(|row| (0..grid.columns()).map(move |column| (column, row)));
            let leaf = |(number, cell)| Some((Some(number), tile(grid, cell)?));
            Some(cells.enumerate().filter_map(leaf).collect())
        }
        _ => None,
    }
}

/// The solid part of a cell, unless the cell is empty.
fn tile(grid: &TileGrid, (column, row): (u32, u32)) -> Option<Shape> {
    let Aabb { min, max } = grid.cell_aabb(column, row)?;
    let at = |share: &Point| {
        (min.as_dvec2() * (1.0 - share.as_dvec2()) + max.as_dvec2() * share.as_dvec2()).as_vec2()
    };
    let hull = ConvexPolygon::hull(grid.tile_vertices(grid.get(column, row)?)?.iter().map(at));
    match hull {
        Err(ShapeError::Empty { .. }) => None,
        _ => Some(hull.map_or(Point::NAN.into(), Shape::from)),
    }
}

/// Whether law 8 calls a compound or a grid valid. It is `None` for any other shape.
pub fn is_valid_union(shape: &Shape) -> Option<bool> {
    match shape {
        Shape::Compound(compound) => Some(compound.children().iter().all(model::is_valid)),
        Shape::TileGrid(grid) => {
            let mut cells = (0..grid.rows()).flat_map(|row| {
                (0..grid.columns()).filter_map(move |column| grid.cell_aabb(column, row))
            });
            Some(cells.all(|cell| {
                cell.min.is_finite() && cell.max.is_finite() && cell.min.cmplt(cell.max).all()
            }))
        }
        _ => None,
    }
}

/// The edges of a polygon or a polyline, as a hit numbers them. It is `None` for any other shape.
pub fn numbered_edges(shape: &Shape) -> Option<Vec<Segment>> {
    match shape {
        Shape::Polygon(polygon) => Some(polygon.edges().collect()),
        Shape::Polyline(line) => Some(line.edges().collect()),
        _ => None,
    }
}
