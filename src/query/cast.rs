use super::entry::{Entry, entry};
use super::impact::Impact;
use super::pair::{Axis, NOISE, Pair};
use super::pieces::{edge_number, noisy_reach, off_edge, search_pieces};
use super::{Ray, contact, with_bodies};
use crate::exact::{Path, rarely};
use crate::float::{min, narrow, offset, positive, taxicab};
use crate::shape::{AsShape, Body, Kind, Point, point};
use crate::tree::Metric;
use glam::{DVec2, Vec2};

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
    /// it is the [`contact`]'s; later it never points along the motion.
    pub normal: Vec2,
    /// The [`contact`]'s depth if it starts inside, and otherwise 0.
    pub depth: f32,
    /// For a [`Polygon`](crate::Polygon) or a [`Polyline`](crate::Polyline), which of its `edges()`
    /// was hit.
    pub edge: Option<usize>,
}

impl Hit {
    #[inline(always)]
    fn after_start(impact: Impact, path: Path, edge: Option<usize>) -> Self {
        let t = min(positive(impact.t), path.max_t);
        Self { t, point: narrow(impact.point), normal: impact.normal.as_vec2(), depth: 0.0, edge }
    }
}

/// Where a ray first touches a shape. Whether it does is exact, so no ray leaks between two edges.
///
/// A ray that starts in the shape hits at `t == 0`, at its origin.
///
/// ```
/// use graze2d::{Circle, Ray, point, raycast};
///
/// let hit = raycast(&Ray::new([0.0, 0.0], [2.0, 0.0]), &Circle::new([10.0, 0.0], 4.0)).unwrap();
/// assert_eq!((hit.t, hit.point, hit.normal), (3.0, point([6.0, 0.0]), point([-1.0, 0.0])));
/// ```
#[inline]
#[must_use]
#[doc(alias = "cast_ray", alias = "ray_cast", alias = "line_of_sight")]
pub fn raycast(ray: &Ray, b: &impl AsShape) -> Option<Hit> {
    cast(&ray.origin, ray.path, b)
}

/// When `a`, moving by `motion` from `t = 0` to `t = 1`, first touches `b`, which stands still.
/// Whether it does is exact, so nothing tunnels, and a touch at the very end counts.
///
/// For two moving shapes, pass the motion of `a` less that of `b`:
///
/// ```
/// use graze2d::{Circle, point, sweep};
///
/// let (a, a_motion) = (Circle::new([0.0, 0.0], 1.0), point([10.0, 0.0]));
/// let (b, b_motion) = (Circle::new([10.0, 0.0], 1.0), point([-6.0, 0.0]));
/// let hit = sweep(&a, a_motion - b_motion, &b).unwrap();
/// assert_eq!(hit.t, 0.5);
/// // The point is on `b` where it started, so move it along with `b`.
/// assert_eq!(hit.point + b_motion * hit.t, point([6.0, 0.0]));
/// ```
#[inline]
#[must_use]
#[doc(alias = "time_of_impact", alias = "shape_cast", alias = "cast_shapes", alias = "ccd")]
pub fn sweep(a: &impl AsShape, motion: impl Into<[f32; 2]>, b: &impl AsShape) -> Option<Hit> {
    cast(a, Path { heading: [Point::ZERO, point(motion)], max_t: 1.0 }, b)
}

#[inline(always)]
pub fn cast(a: &impl AsShape, path: Path, b: &impl AsShape) -> Option<Hit> {
    match entry(a.as_shape(), path, b.as_shape(), &mut Default::default()) {
        Entry::Never => None,
        Entry::At(impact) => Some(Hit::after_start(impact, path, None)),
        Entry::BeforeStart => at_start(a, path, b),
        Entry::Unclear => rarely(move || {
            at_start(a, path, b).or_else(|| {
                with_bodies(a.as_shape(), b.as_shape(), |a, b| first_impact(a, path, b))?
            })
        }),
    }
}

#[inline(never)]
fn at_start(a: &impl AsShape, path: Path, b: &impl AsShape) -> Option<Hit> {
    let contact = contact(a, b).filter(|_| path.is_valid())?;
    let point = if let Kind::Point = a.as_shape().kind {
        a.as_shape().points[0]
    } else {
        contact.points[0]
    };
    Some(Hit { t: 0.0, point, normal: contact.normal, depth: contact.depth, edge: contact.edge })
}

/// For bodies that start apart.
fn first_impact(a: Body<'_>, path: Path, b: Body<'_>) -> Option<Hit> {
    if !path.is_valid() {
        return None;
    }
    let (mut first, mut first_rank) = (None, [f64::INFINITY; 7]);
    let metric = Metric::cast(path.direction(), noisy_reach(a, b));
    search_pieces(a, b, metric, path.max_t, &mut |own, other| {
        let pair = Pair::new(own.convex, other.convex);
        let mut impact = pair.impact(path)?;
        // At a corner, a normal that suits this edge may point into the next one.
        let (point, shift) = (impact.point, path.direction() * impact.t);
        let blocked = |normal: DVec2| {
            u8::from(sticks_out(b, other.edge, point, normal))
                + u8::from(sticks_out(a, own.edge, point - shift, -normal))
        };
        if blocked(impact.normal) > 0 {
            let least_gap = pair.reach() - 4.0 * NOISE * pair.size();
            pair.shifted(shift).for_each_face(|Axis { normal, gap }| {
                if gap >= least_gap
                    && normal.dot(path.direction()) <= 0.0
                    && blocked(normal) < blocked(impact.normal)
                {
                    impact.normal = normal;
                }
            });
        }
        // Edges that share a corner are hit at once. Prefer a normal that leads out of the corner,
        // then the more head-on, then whatever does not depend on the order of the edges.
        let hit = Hit::after_start(impact, path, edge_number(b, other.edge));
        let normal = hit.normal.as_dvec2();
        let time = if hit.t < f32::MAX { hit.t.into() } else { impact.t };
        let (closing, off) = (normal.dot(path.direction()), off_edge(b, other.edge, impact.point));
        let rank = [
            time,
            blocked(impact.normal).into(),
            closing,
            normal.x,
            normal.y,
            off,
            other.edge.into(),
        ];
        (rank < first_rank).then(|| {
            (first, first_rank) = (Some(hit), rank);
            hit.t
        })
    });
    first
}

/// Whether, at the end of this edge that is nearer to `point`, the next goes on along `normal`.
fn sticks_out(body: Body<'_>, edge: u32, point: DVec2, normal: DVec2) -> bool {
    let Some(outline) = body.index() else { return false };
    let ends = outline.run(edge);
    let way =
        usize::from(taxicab(ends[1].as_dvec2() - point) < taxicab(ends[0].as_dvec2() - point));
    let onwards =
        outline.neighbours(edge)[way].map(|next| offset(ends[way], outline.run(next)[way]));
    onwards.is_some_and(|onwards| onwards.dot(normal) > f64::from(f32::EPSILON) * taxicab(onwards))
}
