use super::surface::for_each_manifold;
use crate::shape::{AsShape, Point, ShapeRef};
use glam::Vec2;

/// Where one convex part of a shape meets one of another, or nearly does, from [`manifolds`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Manifold {
    /// A unit vector: the way to push `a`, out of `b`. Box2D's and parry's point the other way.
    pub normal: Vec2,
    /// Which edge of `b`, as in [`Hit::edge`](crate::Hit::edge).
    pub edge: Option<usize>,
    /// Which child or cell of `b`, as in [`Hit::part`](crate::Hit::part).
    pub part: Option<usize>,
    pub(super) points: [ManifoldPoint; 2],
    pub(super) len: usize,
}

impl Manifold {
    /// One point, or two where faces meet.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.len]
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint {
    /// On the surface of `a`.
    pub on_a: Point,
    /// On the surface of `b`.
    pub on_b: Point,
    /// How far `on_a` is beyond `on_b` along the normal. Negative in an overlap.
    pub separation: f32,
    /// Names the vertices or edges that meet, however the shapes are posed, to warm-start from. It differs
    /// among the points of one pair of shapes, and may change with the version of this crate.
    pub id: u64,
}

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
