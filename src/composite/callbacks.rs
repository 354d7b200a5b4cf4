//! The kinds of closure that the searches of a composite shape take.
//!
//! Parts are made on the stack as they are found, so they are lent to a closure and cannot be kept.
//! Closures are passed as `&mut dyn`, so that each traversal is compiled only once. Any closure
//! with the right signature implements these traits, and `crate::callback` says why they are used
//! in place of `FnMut`.
//!
//! - A function named `any...` calls a *test* until that returns true, and returns whether it did.
//!   A test that always returns false makes it a plain loop.
//! - A function named `search...` is a branch and bound. Its *metric* gives a lower bound on the
//!   distance or the time of impact between two boxes, and it skips whatever has a bound past the
//!   *limit*. It calls a *visit* for the rest, roughly the most promising first. The visit may
//!   lower the limit, or break off the search, and says so with a [`Flow`].
//!
//! Both kinds prune by boxes. They never miss a candidate, but they may give extra ones, so the
//! closure must make the real test.

use super::parts::{CellRun, Part};
use super::proxy::Proxy;
use crate::bvh::Flow;
use crate::shape::{Point, ShapeRef};

callback_traits! {
    /// A test of a whole shape.
    pub trait ShapeTest(shape: &Proxy<'_>) -> bool;

    /// A test of an edge, which is given by its two ends.
    pub trait EdgeTest(edge: [Point; 2]) -> bool;

    /// A test of a vertex.
    pub trait VertexTest(vertex: Point) -> bool;

    /// A test of a part.
    pub trait PartTest(part: &Part<'_>) -> bool;

    /// A test of a part of one shape with a part of another.
    pub trait PairTest(own: &Part<'_>, other: &Part<'_>) -> bool;

    /// A test of a union's child, which comes with its number and as a view.
    pub trait ChildTest(number: u32, child: &ShapeRef<'_>) -> bool;

    /// As [`ChildTest`], with the child as a proxy.
    pub trait ChildProxyTest(number: u32, child: &Proxy<'_>) -> bool;

    /// A visit to a part, which comes with the number of the item that it was found from. It
    /// breaks, or goes on with a new limit, or with `None` to keep the current one.
    pub trait PartVisit(item: u32, part: &Part<'_>) -> Flow<Option<f32>>;

    /// As [`PartVisit`], for a part of one shape and a part of another.
    pub trait PairVisit(own: &Part<'_>, other: &Part<'_>) -> Flow<Option<f32>>;

    /// A visit to a union's child. It breaks, or gives the next limit.
    ///
    /// A boundary edge of a grid comes as a segment, with its first cell's number and its run.
    pub trait ChildVisit(number: u32, child: &ShapeRef<'_>, run: Option<CellRun>) -> Flow<f32>;

    /// As [`ChildVisit`], with the child as a proxy, and with the current limit.
    pub trait ChildProxyVisit(
        number: u32,
        child: &Proxy<'_>,
        run: Option<CellRun>,
        limit: f32
    ) -> Flow<f32>;
}
