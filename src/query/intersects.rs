use super::composite::proxies_intersect;
use super::convex::overlap;
use super::fast::{any_overlap, are_apart, are_valid_boxes, intersects as door};
use crate::exact::{out_of_line, rarely};
use crate::shape::{AsShape, Kind, ShapeRef, Tile, TileGrid, small_pair, with_proxies};
use core::cmp::Ordering;
use glam::Vec2;

/// Whether two shapes share a point. Touching counts, and so does one lying inside the other.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Circle, Segment, intersects};
///
/// let floor = Segment::new([-10.0, 0.0], [10.0, 0.0]);
/// assert!(intersects(&Circle::new([0.0, 2.0], 2.0), &floor));
/// assert!(!intersects(&Circle::new([0.0, 2.0_f32.next_up()], 2.0), &floor));
/// ```
#[cfg_attr(debug_assertions, inline(always))]
#[cfg_attr(not(debug_assertions), inline)]
#[must_use]
#[doc(alias = "overlaps", alias = "collides", alias = "intersection_test")]
pub fn intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if cfg!(debug_assertions) {
        return whole(&a.as_shape(), &b.as_shape());
    }
    if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        return out_of_line(move || unless_apart(&a.as_shape(), &b.as_shape()));
    }
    let views = (&a.as_shape(), &b.as_shape());
    match (views.0.kind, views.1.kind) {
        (Kind::Aabb, Kind::Aabb) => {
            !are_apart(views.0, views.1) && are_valid_boxes(views.0, views.1)
        }
        // Four sides are as quick to test as their box.
        (Kind::Point, Kind::Obb { .. } | Kind::Triangle)
        | (Kind::Obb { .. } | Kind::Triangle, Kind::Point) => near_pair_intersects(a, b),
        _ => !are_apart(views.0, views.1) && near_pair_intersects(a, b),
    }
}

#[inline(never)]
fn unless_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    !are_apart(a, b) && whole(a, b)
}

/// [`intersects`] without the first test, for a pair whose boxes are known to overlap.
#[inline(always)]
pub fn near_pair_intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if cfg!(debug_assertions) || a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        return out_of_line(move || whole(&a.as_shape(), &b.as_shape()));
    }
    if b.as_shape().has_children() {
        return of_children(&a.as_shape(), &b.as_shape());
    }
    // New views, so that the quick path need not keep its own in registers.
    door(&a.as_shape(), &b.as_shape())
        .unwrap_or_else(|| rarely(move || general(&a.as_shape(), &b.as_shape())))
}

/// The commonest query leaves an unoptimised caller nothing to do but make the views.
#[inline(never)]
fn whole(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let fast = match (a.kind, b.kind) {
        (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) | (Kind::Aabb, Kind::Aabb) => {
            door(a, b)
        }
        _ => any_overlap(a, b),
    };
    fast.unwrap_or_else(|| general(a, b))
}

#[cold]
#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if a.has_children() || b.has_children() {
        return if b.has_children() { of_children(a, b) } else { of_children(b, a) };
    }
    // Ties are common on a grid, and between small shapes they need no proxies.
    match small_pair(a, b, &mut Default::default()) {
        Some((a, b)) => a.is_valid() && b.is_valid() && overlap::within(a, b, Ordering::is_le),
        None => with_proxies(a, b, proxies_intersect).unwrap_or(false),
    }
}

#[inline(never)]
fn of_children(a: &ShapeRef<'_>, union: &ShapeRef<'_>) -> bool {
    any_child(union, a, &mut |_, child| whole(a, child))
}

/// Whether `test` holds for some child of `union` that may touch `other`.
#[inline(never)]
pub(super) fn any_child(
    union: &ShapeRef<'_>,
    other: &ShapeRef<'_>,
    test: &mut dyn FnMut(u32, &ShapeRef<'_>) -> bool,
) -> bool {
    let ends = matches!(other.kind, Kind::Segment).then(|| [other.points[0], other.points[1]]);
    union.union().zip(other.bounds()).is_some_and(|(union, bounds)| match ends {
        None => union.children.any(Vec2::ZERO, bounds.rect(), test),
        Some(_) => union.any_near(bounds, ends, test),
    })
}

impl TileGrid {
    /// The column, row and tile of every cell whose tile [`intersects`] a shape, row by row.
    ///
    /// ```
    /// use graze2d::{Circle, Tile, TileGrid};
    ///
    /// let mut rock = TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 50, 50, |_, _| true)?;
    /// let blasted: Vec<_> = rock.intersecting(&Circle::new([20.0, 20.0], 0.9)).collect();
    /// assert_eq!(blasted.len(), 4);
    /// for (column, row, _) in blasted {
    ///     rock.set(column, row, Tile::EMPTY);
    /// }
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[doc(alias = "cells_touching")]
    pub fn intersecting(&self, shape: &impl AsShape) -> impl Iterator<Item = (u32, u32, Tile)> {
        let (grid, rect) = (self.grid(), self.rect().and(shape.as_shape().outer_rect()));
        let ranges = rect.map(|rect| grid.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2()));
        crate::shape::grid::cells(ranges.unwrap_or_default())
            .filter(move |&cell| {
                grid.any_in(cell, Vec2::ZERO, &mut |_, tile| whole(&shape.as_shape(), tile))
            })
            .map(|[column, row]| (column, row, grid.tile(grid.number([column, row]))))
    }
}
