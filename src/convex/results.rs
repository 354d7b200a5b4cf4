//! What the queries return.

use super::cast::Impact;
use super::minkowski::Axis;
use crate::math::exact::Path;
use crate::math::{min, to_f32, to_positive_f32};
use crate::shape::{Kind, Point, ShapeRef};
use glam::Vec2;

/// How two shapes overlap, from [`contact`](crate::contact).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A unit vector: the way to push `a`, out of `b`. Box2D's and parry's point the other way.
    pub normal: Vec2,
    /// How far to push. Above 0 exactly when the shapes [`penetrates`](crate::penetrates).
    pub depth: f32,
    /// If `b` is a [`Polygon`](crate::Polygon) or a [`Polyline`](crate::Polyline), which of its
    /// edges the contact is with.
    pub edge: Option<usize>,
    /// If `b` is a [`Compound`](crate::Compound) or a [`TileGrid`](crate::TileGrid), which child or cell,
    /// as in [`Hit::part`].
    pub part: Option<usize>,
    /// A single point is stored twice.
    pub(crate) points: [Point; 2],
}

impl Contact {
    /// One point on `b`, or two where faces meet.
    ///
    /// For convex shapes they lie in the overlap, and on `b`'s surface wherever the overlap reaches it.
    /// With any other they are on the face of `b` by which `a` leaves.
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..1 + usize::from(self.points[0] != self.points[1])]
    }

    /// The contact of two convex shapes along an axis, with a depth above 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn along(radius_sum: f64, axis: Axis, points: [Point; 2]) -> Self {
        Self {
            normal: axis.normal.as_vec2(),
            depth: to_positive_f32(radius_sum - axis.separation),
            edge: None,
            part: None,
            points,
        }
    }
}

/// The first touch of a ray or a moving shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// When, in units of the motion or direction given. Exactly 0 if it starts touching or inside,
    /// and above 0 otherwise.
    #[doc(alias = "toi", alias = "time_of_impact", alias = "fraction")]
    pub t: f32,
    /// Where, on the shape that was hit.
    pub point: Point,
    /// A unit vector out of the shape that was hit, which is the way to push the mover. At `t == 0`
    /// it is the [`contact`](crate::contact)'s; later it never points along the motion.
    pub normal: Vec2,
    /// The [`contact`](crate::contact)'s depth if it starts inside, and otherwise 0.
    pub depth: f32,
    /// For a [`Polygon`](crate::Polygon) or a [`Polyline`](crate::Polyline), which of its `edges()`
    /// was hit. That may be a compound's child.
    pub edge: Option<usize>,
    /// For a [`Compound`](crate::Compound), which of its children was hit. For a
    /// [`TileGrid`](crate::TileGrid), which cell: `row * columns + column`.
    pub part: Option<usize>,
}

impl Hit {
    /// A hit with no depth, edge or part, for testing your own code. Set those fields as you need.
    ///
    /// ```
    /// let mut landing = graze2d::Hit::new(0.5, [3.0, 0.0], [0.0, 1.0]);
    /// landing.part = Some(7);
    /// assert!(landing.normal.y > 0.7 && landing.depth == 0.0);
    /// ```
    #[must_use]
    pub fn new(t: f32, point: impl Into<[f32; 2]>, normal: impl Into<[f32; 2]>) -> Self {
        Self {
            t,
            point: point.into().into(),
            normal: normal.into().into(),
            depth: 0.0,
            edge: None,
            part: None,
        }
    }

    /// The hit of a mover that starts in a contact. That of a ray is at its origin.
    pub(crate) fn at_start(mover: &ShapeRef<'_>, contact: Contact) -> Self {
        let Contact { normal, depth, edge, part, points } = contact;
        let point = if let Kind::Point = mover.kind { mover.points[0] } else { points[0] };
        Self { t: 0.0, point, normal, depth, edge, part }
    }

    #[inline(always)]
    pub(crate) fn after_start(impact: Impact, path: Path) -> Self {
        let t = min(to_positive_f32(impact.t), path.max_t);
        Self {
            t,
            point: to_f32(impact.point),
            normal: impact.normal.as_vec2(),
            depth: 0.0,
            edge: None,
            part: None,
        }
    }
}
