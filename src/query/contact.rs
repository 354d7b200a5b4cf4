use super::intersects::bodies_intersect;
use super::pair::{Axis, Pair};
use super::penetrates::bodies_penetrate;
use super::{clear_contact, concave, filter, large, manifold, small_pair, with_bodies};
use crate::exact::rarely;
use crate::float::positive;
use crate::shape::{AsShape, Body, Convex, Point};
use glam::Vec2;

/// How two shapes overlap, from [`contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "Manifold")]
pub struct Contact {
    /// A unit vector: the way to push `a`, out of `b`. Box2D's and parry's point the other way.
    pub normal: Vec2,
    /// How far to push. Above 0 exactly when the shapes [`penetrates`](super::penetrates).
    pub depth: f32,
    /// If `b` is a [`Polygon`](crate::Polygon) or a [`Polyline`](crate::Polyline), which of its
    /// edges the contact is with. `None` also when `b` is wholly inside a polygon.
    pub edge: Option<usize>,
    /// A single point is stored twice.
    pub(super) points: [Point; 2],
}

impl Contact {
    /// One point on `b`, or two where faces meet.
    ///
    /// They lie in the overlap, and on `b`'s surface wherever the overlap reaches it. For a shape
    /// wholly inside a [`Polygon`](crate::Polygon) there is one, the nearest between the two.
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..1 + usize::from(self.points[0] != self.points[1])]
    }

    /// The contact of two convex shapes along an axis, with a depth above 0.
    #[inline(always)]
    fn along(pair: Pair<'_>, axis: Axis, points: [Point; 2]) -> Self {
        Self {
            normal: axis.normal.as_vec2(),
            depth: positive(pair.reach() - axis.gap),
            edge: None,
            points,
        }
    }
}

/// How to push `a` out of `b`, or `None` unless they [`intersects`](super::intersects).
///
/// For two convex shapes, `normal * depth` is the shortest move that leaves them just touching.
/// With a [`Polygon`](crate::Polygon) or [`Polyline`](crate::Polyline) it is the deepest local
/// contact, always with a real edge, so it may take several pushes to get free.
///
/// ```
/// use graze2d::{Aabb, contact, point};
///
/// let floor = Aabb::from_corners([0.0, -5.0], [20.0, 0.0]);
/// let sunk = Aabb::from_corners([4.0, -0.5], [6.0, 1.5]);
/// let contact = contact(&sunk, &floor).unwrap();
/// assert_eq!((contact.normal, contact.depth), (point([0.0, 1.0]), 0.5));
/// assert_eq!(contact.points(), [point([6.0, 0.0]), point([4.0, 0.0])]);
/// ```
#[inline]
#[must_use]
#[doc(alias = "mtv", alias = "penetration", alias = "collide", alias = "manifold")]
pub fn contact(a: &impl AsShape, b: &impl AsShape) -> Option<Contact> {
    let clear = filter::overlap(a.as_shape(), b.as_shape());
    if clear == Some(false) {
        return None;
    }
    let mut corners = Default::default();
    let (Some(true), Some((own, other))) =
        (clear, small_pair(a.as_shape(), b.as_shape(), &mut corners))
    else {
        return rarely(move || with_bodies(a.as_shape(), b.as_shape(), body_contact)?);
    };
    let pair = Pair::new(own, other);
    match clear_contact::contact(a.as_shape(), b.as_shape(), pair) {
        Some((axis, points)) => Some(Contact::along(pair, axis, points)),
        None => near_tie(own, other),
    }
}

/// Always `Some`, which lets both of the caller's branches write their result in place.
#[cold]
#[inline(never)]
fn near_tie(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    Some(convex_contact(Pair::new(a, b), large::axis(Pair::new(a, b))))
}

pub fn body_contact(a: Body<'_>, b: Body<'_>) -> Option<Contact> {
    if !bodies_intersect(a, b) {
        return None;
    }
    let contact = match (a, b) {
        (Body::Convex(a), Body::Convex(b)) => {
            convex_contact(Pair::new(a, b), large::axis(Pair::new(a, b)))
        }
        _ => concave::contact(a, b),
    };
    Some(if bodies_penetrate(a, b) { contact } else { Contact { depth: 0.0, ..contact } })
}

/// The contact along any axis, compiled once for all the slow paths.
pub fn convex_contact(pair: Pair<'_>, axis: Axis) -> Contact {
    Contact::along(pair, axis, manifold::points(pair, axis.normal))
}
