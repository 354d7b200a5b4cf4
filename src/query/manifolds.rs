//! The contact manifolds of two shapes, for a physics solver.
//!
//! Unlike the other queries, this one makes no decision. Every pair goes to the general code in
//! `cspace`, so the query needs the `composite` feature.

use crate::cspace::{Manifold, for_each_manifold};
use crate::shape::{AsShape, ShapeRef};

/// Calls `visit` with the contact points that a physics solver needs: a manifold for each pair of
/// parts that are within `margin` of each other. A part is a convex shape, or an edge of an
/// outline.
///
/// No normal belongs to an internal edge, which is one that an adjoining part covers, so nothing
/// catches on the seam between two parts. For two convex shapes the manifold agrees with
/// [`contact`](crate::contact). It allocates only where `contact` does. A NaN margin gives no
/// manifolds.
///
/// ```
/// use graze2d::{Circle, Polyline, manifolds};
///
/// const MARGIN: f32 = 0.05;
///
/// let valley = Polyline::new([[-5.0, 5.0], [0.0, 0.0], [5.0, 5.0]])?;
/// let ball = Circle::new([0.0, 1.4], 1.0);
/// let mut normals = Vec::new();
/// manifolds(&ball, &valley, MARGIN, |manifold| normals.push(manifold.normal));
/// assert!(normals.len() == 2 && normals[0].x == -normals[1].x);
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[inline]
#[doc(alias = "contact_manifolds", alias = "collide", alias = "speculative")]
pub fn manifolds(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
    margin: f32,
    mut visit: impl FnMut(&Manifold),
) {
    any_pair_manifolds(&a.as_shape(), &b.as_shape(), margin, &mut visit);
}

/// Does the work of [`manifolds`] for views of any kinds. It takes `visit` as `dyn`, so that it is
/// compiled once, in this crate.
#[inline(never)]
fn any_pair_manifolds(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    margin: f32,
    visit: &mut dyn FnMut(&Manifold),
) {
    // The general code tests `a` against the numbered shapes of a level. Here `b` is the only
    // shape, and there is no level around it whose parts could cover its edges.
    let only_b = |visit_shape: &mut dyn FnMut(u32, &ShapeRef<'_>)| visit_shape(0, b);
    let level = None;
    for_each_manifold(a, &only_b, level, margin, &mut |_number, manifold| visit(manifold));
}
