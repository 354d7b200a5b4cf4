use crate::cspace::{Manifold, for_each_manifold};
use crate::shape::{AsShape, ShapeRef};

/// The contact points that a physics solver needs: a manifold for each pair of parts that are within
/// `margin` of each other. A part is a convex shape, or an edge of an outline.
///
/// No normal is that of a face which an adjoining part hides, so nothing catches on a seam. On two convex
/// shapes it agrees with [`contact`](super::contact). It allocates only where that does. A NaN margin gives none.
///
/// ```
/// use graze2d::{Circle, Polyline, manifolds};
///
/// let valley = Polyline::new([[-5.0, 5.0], [0.0, 0.0], [5.0, 5.0]])?;
/// let mut normals = Vec::new();
/// manifolds(&Circle::new([0.0, 1.4], 1.0), &valley, 0.05, |manifold| normals.push(manifold.normal));
/// assert!(normals.len() == 2 && normals[0].x == -normals[1].x);
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[inline]
#[doc(alias = "contact_manifolds", alias = "collide", alias = "speculative")]
pub fn manifolds(
    a: &impl AsShape,
    b: &impl AsShape,
    margin: f32,
    mut visit: impl FnMut(&Manifold),
) {
    general(&a.as_shape(), &b.as_shape(), margin, &mut visit);
}

#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>, margin: f32, visit: &mut dyn FnMut(&Manifold)) {
    for_each_manifold(a, &|each| each(0, b), None, margin, &mut |_, manifold| visit(manifold));
}
