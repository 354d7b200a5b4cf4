//! The public results of the queries: [`Contact`] for an overlap, and [`Hit`] for a cast.
//!
//! Most results are measured in `f64`, and the private constructors here round them to `f32`. They
//! keep a depth or a time above 0 however small it is, since 0 means "only touching" or "touching
//! at the start" (law 4 of `docs/guarantees.md`).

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
    /// A unit vector: the direction in which to push `a` out of `b`. The normals of Box2D and parry
    /// point the other way.
    pub normal: Vec2,
    /// How far to push `a`. It is above 0 exactly when [`penetrates`](crate::penetrates) is true.
    pub depth: f32,
    /// If `b` is a [`Polygon`](crate::Polygon) or a [`Polyline`](crate::Polyline), which of its
    /// edges the contact is with.
    pub edge: Option<usize>,
    /// If `b` is a [`Compound`](crate::Compound) or a [`TileGrid`](crate::TileGrid), which child or
    /// cell the contact is with, as in [`Hit::part`].
    pub part: Option<usize>,
    /// The contact points. A single point is stored twice.
    pub(crate) points: [Point; 2],
}

impl Contact {
    /// Returns the contact points: one point on `b`, or two where faces meet.
    ///
    /// For two convex shapes they lie in the overlap, and on `b`'s surface wherever the overlap
    /// reaches it. For any other pair they are on the face of `b` through which `a` is pushed out.
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..1 + usize::from(self.points[0] != self.points[1])]
    }

    /// Makes the contact of two convex shapes from their separating axis. Its depth is always above
    /// 0, so for shapes that only touch the caller must set it to 0.
    ///
    /// The axis is a unit normal from `b` towards `a`, with the separation of the cores along it,
    /// which does not count the radii. A single point is given twice.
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
    /// The time of the touch, in units of the motion or direction given. It is exactly 0 if the ray
    /// or shape starts touching or inside, and above 0 otherwise.
    #[doc(alias = "toi", alias = "time_of_impact", alias = "fraction")]
    pub t: f32,
    /// The point of the touch, on the shape that was hit.
    pub point: Point,
    /// A unit vector out of the shape that was hit: the direction in which to push the moving one.
    /// At `t == 0` it is the [`contact`](crate::contact)'s normal. Later it never points along the
    /// motion.
    pub normal: Vec2,
    /// The [`contact`](crate::contact)'s depth if the ray or shape starts inside, and otherwise 0.
    pub depth: f32,
    /// For a [`Polygon`](crate::Polygon) or a [`Polyline`](crate::Polyline), which of its `edges()`
    /// was hit. That polygon or polyline may be a compound's child.
    pub edge: Option<usize>,
    /// For a [`Compound`](crate::Compound), which of its children was hit. For a
    /// [`TileGrid`](crate::TileGrid), which cell: `row * columns + column`.
    pub part: Option<usize>,
}

impl Hit {
    /// Makes a hit with no depth, edge or part, for testing your own code. Set those fields as you
    /// need.
    ///
    /// ```
    /// use graze2d::Hit;
    ///
    /// let t = 0.5;
    /// let point = [3.0, 0.0];
    /// let normal = [0.0, 1.0];
    /// let mut landing = Hit::new(t, point, normal);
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

    /// Makes the hit at `t = 0` of a mover that starts in a contact. If the mover is a point, as it
    /// is for a ray, the hit is at that point. `contact` must have the mover as its shape `a`.
    pub(crate) fn at_start(mover: &ShapeRef<'_>, contact: Contact) -> Self {
        let Contact { normal, depth, edge, part, points } = contact;
        let point = if let Kind::Point = mover.kind { mover.points[0] } else { points[0] };
        Self { t: 0.0, point, normal, depth, edge, part }
    }

    /// Makes the hit of a mover that starts apart. Its time is rounded, and then kept above 0 and
    /// within the path.
    ///
    /// `impact` is the touch as it was measured in `f64`. The caller must know that it happens on
    /// the path, so that the clamp only undoes rounding.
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
