//! The algorithms that only a compound or a grid needs.
//!
//! A query on a [`Shape`](crate::Shape) has a branch for every kind of shape. If its branch for a
//! union called these functions by name, then every game that has a `Shape` would link them. So
//! they are the methods of a trait object, which only a union can hand out:
//!
//! ```text
//! union.algorithms().any_child(union, other, test)
//! ```
//!
//! A program that makes no compound and no grid never names that object, and links none of this.
//!
//! `callbacks.rs` explains the *tests* and *visits*, and a search's *metric* and *limit*.

use super::callbacks::{
    ChildProxyTest, ChildProxyVisit, ChildTest, PairVisit, PartTest, PartVisit, ShapeTest,
};
use super::cast::{CastFilter, cast_children};
use super::internal_edges::{is_enclosed, is_on_internal_edge_of_union};
use super::part_pairs::try_search_parts;
use super::parts::{Part, Parts};
use super::proxy::Proxy;
use super::union::Union;
use crate::bvh::{Branch, Flow, Metric, break_if};
use crate::convex::Hit;
use crate::math::Rect;
use crate::math::exact::Path;
use crate::shape::{Convex, Kind, Point, ShapeRef};
use core::ops::ControlFlow::{Break, Continue};

/// The most children for which each child of a union makes its own search of the other source.
/// The value is empirical.
const FEW_CHILDREN: usize = 8;

/// The only implementation of [`UnionAlgorithms`], which takes every method as it is given there.
pub struct SharedAlgorithms;

impl UnionAlgorithms for SharedAlgorithms {}

/// The algorithms on a union. Get them from [`Union::algorithms`].
pub trait UnionAlgorithms {
    /// Does the work of [`Union::any`].
    fn any_child_in(&self, union: &Union<'_>, rect: Rect, test: &mut dyn ChildProxyTest) -> bool {
        union.any_view(rect, &mut |number, child: &ShapeRef<'_>| {
            child.test_proxy(&mut |child: &Proxy<'_>| test.call(number, child))
        })
    }

    /// Whether `test` holds for some child of `union`, of those that may touch `other`. A row of
    /// full cells may come as one box.
    fn any_child(&self, union: &Union<'_>, other: &Proxy<'_>, test: &mut dyn ShapeTest) -> bool {
        let ends = other.slanted_ends();
        if ends.is_none() {
            return union.any_merged(other.bounds().rect(), test);
        }
        union.any_near(other.bounds(), ends, &mut |_, child: &ShapeRef<'_>| child.test_proxy(test))
    }

    /// As [`Self::any_child`], on views, so that `test` can use the floating-point filters of the
    /// plain shapes. `test` gets each child's number and view, and no cells are merged.
    ///
    /// Returns false if `other` is invalid. `union` must have no translation and no filter.
    fn any_child_view(
        &self,
        union: &Union<'_>,
        other: &ShapeRef<'_>,
        test: &mut dyn ChildTest,
    ) -> bool {
        debug_assert!(union.offset == Point::ZERO && union.keep.is_none());
        let Some(bounds) = other.any_bounds() else { return false };
        if let Kind::Segment = other.kind {
            union.any_near(bounds, Some([other.points[0], other.points[1]]), test)
        } else {
            union.children.any(Point::ZERO, bounds.rect(), test)
        }
    }

    /// Does [`Parts::search`] for a union: finds the children in reach, and searches each of those.
    fn search_parts(
        &self,
        union: &Union<'_>,
        from: Branch<'_>,
        metric: &Metric,
        limit: f32,
        visit: &mut dyn PartVisit,
    ) -> Flow<f32> {
        let search_child = &mut |number, child: &Proxy<'_>, run, limit| {
            child.search(from, metric, limit, &mut |item, part: &Part<'_>| {
                visit.call(item, &part.in_child(number, run))
            })
        };
        search_children(union, from.rect(), metric, limit, search_child)
    }

    /// Does [`try_search_parts`] for a first shape that is a union, and so has no single tree of
    /// parts to search `b` with.
    ///
    /// If it has few children, each of them searches `b`. If it has many, as a sprite's pixel mask
    /// does, most are near nothing. Then `b` is searched once, from the box of the whole union, and
    /// each part that it gives searches the union.
    fn search_pairs(
        &self,
        union: &Union<'_>,
        b: &dyn Parts,
        metric: &Metric,
        mut limit: f32,
        visit: &mut dyn PairVisit,
    ) -> Flow<f32> {
        // A search of the union starts from a box of `b`, which sees the motion reversed.
        let reversed = metric.reversed();
        if union.children.len() <= FEW_CHILDREN {
            let search_from_child = &mut |number, child: &Proxy<'_>, run, limit| {
                let visit_pair = &mut |own: &Part<'_>, other: &Part<'_>| {
                    visit.call(&own.in_child(number, run), other)
                };
                try_search_parts(child, b, &metric.widened(child.radius()), limit, visit_pair)
            };
            let from = b.bounds().rect().for_tree();
            return search_children(union, from, &reversed, limit, search_from_child);
        }
        let whole_union = Branch::item(union.rect().for_tree());
        b.search(whole_union, metric, limit, &mut |_, other: &Part<'_>| {
            let from = Branch::item(other.convex.core_rect());
            let metric = reversed.widened(other.convex.radius.into());
            let visit_pair = &mut |_, own: &Part<'_>| visit.call(own, other);
            limit = self.search_parts(union, from, &metric, limit, visit_pair)?;
            Continue(Some(limit))
        })
    }

    /// Whether `test` holds for some child of a compound, or some boundary edge of a grid, of those
    /// that may overlap `rect`. It is quicker than [`Self::search_parts`], since it makes no
    /// proxies, but it gives up with `None` at a child that is not small and convex.
    fn any_small_part(
        &self,
        union: &Union<'_>,
        rect: Rect,
        test: &mut dyn PartTest,
    ) -> Option<bool> {
        let union = Union { boundary_only: true, ..*union };
        let mut are_small = true;
        let visit = &mut |number, child: &ShapeRef<'_>, run| {
            let corners = &mut Default::default();
            let Some(convex) = child.convex(corners) else {
                are_small = false;
                return Break(());
            };
            break_if(test.call(&Part::whole(convex).in_child(number, run)))
        };
        let flow = union.search_views(rect, &Metric::distance(0.0), 0.0, visit);
        are_small.then_some(flow.is_break())
    }

    /// Calls [`is_on_internal_edge_of_union`].
    fn is_on_internal_edge(&self, shape: &Proxy<'_>, union: &Union<'_>) -> bool {
        is_on_internal_edge_of_union(shape, union)
    }

    /// Calls [`is_enclosed`].
    fn encloses(&self, union: &Union<'_>, part: Convex<'_>) -> bool {
        is_enclosed(part, &Proxy::Union(*union))
    }

    /// Calls [`cast_children`].
    fn try_cast(
        &self,
        a: &ShapeRef<'_>,
        path: &Path,
        union: &Union<'_>,
        filter: CastFilter,
    ) -> Option<Option<Hit>> {
        cast_children(a, path, union, filter)
    }
}

/// As [`Union::search_views`], with each child as a proxy. Empty children are skipped, and a child
/// that is a union inherits [`Union::boundary_only`].
#[inline(never)]
fn search_children(
    union: &Union<'_>,
    from: Rect,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn ChildProxyVisit,
) -> Flow<f32> {
    union.search_views(from, metric, limit, &mut |number, child: &ShapeRef<'_>, run| {
        if let Some(child) = child.proxy(&mut Default::default()) {
            let child = if union.boundary_only { child.as_boundary() } else { child };
            limit = visit.call(number, &child, run, limit)?;
        }
        Continue(limit)
    })
}
