//! A small convex shape against a union, where it is plain that one child alone decides.
//!
//! The first touch of any two shapes, one of which moves and turns.

use super::parts::{Part, Parts};
use super::proxy::{Proxy, with_proxies};
use super::traverse::{search_near, search_parts};
use crate::bvh::{Branch, Metric, STOP};
use crate::convex::{
    FilteredCast, Hit, Impact, NEAR, Turn, any_cast, any_overlap, sweep_turning_from_afar,
    turning_hit,
};
use crate::math::exact::Path;
use crate::math::{Rect, max, pow2, round_up, sqrt, to_f32};
use crate::query::{contact, distance};
use crate::shape::{AsShape, Bounds, Convex, Geometry, Point, Shape, ShapeRef, SmallHull};
use glam::DVec2;

/// Impacts within this share of each other in time may be at once.
const TIE: f64 = pow2(-20);

#[inline]
fn is_at_corner(shape: &ShapeRef<'_>, point: DVec2) -> bool {
    let near = TIE * point.abs().max_element();
    let is_near = |corner: &Point| (corner.as_dvec2() - point).abs().max_element() <= near;
    shape.radius == 0.0
        && shape
            .small(&mut Default::default())
            .is_some_and(|convex| convex.vertices.iter().any(is_near))
}

/// The first hit on a union, if every child on the way has a sure answer. A face can be hidden only by a child
/// that is hit at the same time, so a tie must agree on the normal.
#[inline(never)]
pub fn cast_children(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Option<Hit>> {
    let (union, bounds) = (b.union()?, a.bounds().filter(|_| path.is_valid())?);
    let (mut first, mut is_tied, mut limit) = (None::<(Impact, u32)>, false, path.max_t);
    let metric = Metric::cast(path.direction(), bounds.radius.into());
    let end = union.search_views(bounds.core, metric, limit, &mut |number, child, _| {
        match any_cast(a, path, child) {
            FilteredCast::Never => {}
            FilteredCast::BeforeStart if any_overlap(a, child) == Some(false) => {}
            FilteredCast::BeforeStart | FilteredCast::Unclear => limit = STOP,
            // Where two corners meet, the neighbours have a say in the normal.
            FilteredCast::At(impact)
                if is_at_corner(child, impact.point)
                    && is_at_corner(a, impact.point - path.direction() * impact.t) =>
            {
                limit = STOP
            }
            FilteredCast::At(impact) => {
                let (best, its_number) =
                    first.unwrap_or((Impact { t: f64::INFINITY, ..impact }, 0));
                if (impact.t - best.t).abs() <= TIE * impact.t {
                    is_tied |= impact.normal != best.normal;
                } else if impact.t < best.t {
                    is_tied = false;
                }
                if (impact.t, number) < (best.t, its_number) {
                    first = Some((impact, number));
                    limit = limit.min((impact.t * (1.0 + 2.0 * TIE)) as f32 + f32::MIN_POSITIVE);
                }
            }
        }
        limit
    });
    let hit = |(impact, number): (Impact, u32)| Hit {
        part: Some(number as usize),
        ..Hit::after_start(impact, *path)
    };
    (end != STOP && !is_tied).then(|| first.map(hit))
}

/// The first hit of a shape that moves and turns on another, where one of them is not plain.
#[inline(never)]
pub fn sweep_turning(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Hit> {
    sweep_turning_from_afar(local, turn, b)
        .unwrap_or_else(|| Swing::new(local, *turn)?.hit_from_near(local, b))
}

/// A turning sweep, with the shape where it starts.
pub struct Swing {
    pub turn: Turn,
    start: Start,
}

enum Start {
    Small(SmallHull),
    Other(Shape),
}

impl Swing {
    /// `None` if the shape is invalid, there or at the start.
    pub fn new(local: &ShapeRef<'_>, turn: Turn) -> Option<Self> {
        let start = match local.valid_proxy(&mut Default::default())?.small() {
            Some(convex) => Start::Small(turn.hull_at_start(local.given_vertices(convex))?),
            None => {
                Start::Other(Some(local.to_shape().transformed(turn.from)).filter(Shape::is_valid)?)
            }
        };
        Some(Self { turn, start })
    }

    pub fn hit(&self, local: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Hit> {
        sweep_turning_from_afar(local, &self.turn, b)
            .unwrap_or_else(|| self.hit_from_near(local, b))
    }

    fn hit_from_near(&self, local: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Hit> {
        let start = match &self.start {
            Start::Small(hull) => hull.view(local.radius),
            Start::Other(shape) => shape.as_shape(),
        };
        let clearance = distance(&start, b);
        if clearance == 0.0 {
            return Some(Hit::at_start(&start, contact(&start, b)?));
        }
        with_proxies(local, b, |local, b| first_near(local, &self.turn, b, clearance.into()))?
    }
}

/// A box and a metric that bound the time at which something within `bounds` comes near another box.
pub fn swept(turn: &Turn, bounds: Bounds) -> (Rect, Metric) {
    let Rect { min: low, max: high } = bounds.core;
    let corners = [low, high, low.with_x(high.x), high.with_x(low.x)]
        .map(|corner| turn.from.turn(corner.as_dvec2()));
    let (arm, start) =
        (sqrt(bounds.core.extent().as_dvec2().length_squared()), turn.from.translation());
    // An arc strays from its chord by at most this, and never leaves the disc.
    let (bulge, mut rect) = (arm * turn.spin * turn.spin / 8.0, Rect::default());
    let reach = if bulge < arm / 2.0 && arm < f32::MAX.into() {
        let rotation = turn.rotation(1.0);
        rect = Rect::around(&corners.map(to_f32))
            .union(Rect::around(&corners.map(|corner| to_f32(rotation.rotate(corner)))));
        bulge
    } else {
        arm
    };
    let extent = (start.as_dvec2().abs() + turn.velocity.abs()).max_element()
        + arm
        + f64::from(bounds.radius);
    let reach =
        reach + f64::from(bounds.radius) + 2.0 * NEAR * max(extent, f32::MIN_POSITIVE.into());
    (rect, Metric::cast(turn.velocity, reach).translated_by(start.as_dvec2()))
}

/// The first hit of a turning shape on `b`. They must not touch at the start, when the gap between them is `clearance`.
fn first_near(local: Proxy<'_>, turn: &Turn, b: Proxy<'_>, clearance: f64) -> Option<Hit> {
    let mut first: Option<(f64, (SmallHull, f32))> = None;
    let mut try_part = |own: Part<'_>| {
        let latest = |first: &Option<(f64, _)>| first.as_ref().map_or(1.0, |first| first.0);
        let limit = round_up(latest(&first));
        let mut try_pair = |other: Convex<'_>| {
            let t = turn.first_near(own.convex, other, latest(&first), Some(clearance))?.t;
            first =
                Some((t, (SmallHull::of(own.convex.vertices.iter().copied()), own.convex.radius)));
            Some(round_up(t))
        };
        if let Some(other) = b.small() {
            try_pair(other);
        } else {
            let (rect, metric) = swept(turn, own.convex.bounds());
            b.search(Branch::item(rect), metric, limit, &mut |_, other| try_pair(other.convex));
        }
    };
    search_parts(
        Proxy::sharp(&[Point::ZERO]),
        &local,
        Metric::distance(0.0),
        f32::MAX,
        &mut |_, own| {
            try_part(own);
            None
        },
    );

    let (t, (own, radius)) = first?;
    let (posed, translation) = turn.hull_at(t, own.vertices());
    let posed = Proxy::from(Convex::new(posed.vertices(), radius));
    // The part that came near first may be a corner beside a seam. The nearest of all is on the surface.
    let (mut least, mut hit) = (f64::INFINITY, None);
    search_near(posed, translation, &b, f64::INFINITY, &mut |pair, other| {
        let axis = pair.axis();
        (pair.gap(axis) < least).then(|| {
            let found = turning_hit(t, pair.nearest().1, axis.normal, pair.b.radius);
            (least, hit) = (pair.gap(axis), Some(found.on(other.id)));
            max(least, 0.0)
        })
    });
    hit
}
