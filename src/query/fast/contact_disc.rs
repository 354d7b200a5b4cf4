//! The contact of a disc and a polygon. Each lane works out the answer for its own edge, and one is picked last.

use super::bounds::{CROSS_ERROR, HEIGHT_ERROR, LEAST_LENGTH, POINT_ERROR, SIZES};
use super::contact_closed::of_disc;
use super::edges::Edges;
use super::ring::{PerEdge, Ring, only};
use super::verdict::{Fallback, Found};
use crate::float::lane_sum;
use crate::query::convex::{Axis, Pair, clip};
use crate::query::results::Contact;
use crate::shape::{Convex, Point};
use glam::{Vec2, Vec4};

/// A point as four edges see it.
#[derive(Clone, Copy)]
pub struct Sight {
    along: [Vec4; 2],
    past_start: [Vec4; 2],
    past_end: [Vec4; 2],
}

#[inline(always)]
fn dot(a: [Vec4; 2], b: [Vec4; 2]) -> Vec4 {
    a[0] * b[0] + a[1] * b[1]
}

impl Sight {
    #[inline(always)]
    pub fn new<const QUADS: usize>(point: Point, ring: &Ring<QUADS>, quad: usize) -> Self {
        let (Edges { x, y, dx, dy, .. }, [end_x, end_y]) = (ring.edges(quad), &ring.ends);
        Self {
            along: [dx, dy],
            past_start: [point.x - x, point.y - y],
            past_end: [point.x - end_x.0[quad], point.y - end_y.0[quad]],
        }
    }

    /// The height over each edge, times its length.
    #[inline(always)]
    fn scaled_height(&self) -> Vec4 {
        self.past_start[0] * self.along[1] - self.past_start[1] * self.along[0]
    }

    /// Whether the point is surely more than `reach` beyond the line of some edge. It waits for no square root, so a
    /// wrong guess at it is soon put right.
    #[inline(always)]
    pub fn is_beyond(&self, reach: f32) -> bool {
        let (plus, minus) =
            (self.past_start[0] * self.along[1], self.past_start[1] * self.along[0]);
        let least = (plus - minus) - (plus.abs() + minus.abs()) * CROSS_ERROR;
        let tiny = Vec4::splat(f32::MIN_POSITIVE);
        if reach == 0.0 {
            return least.cmpgt(tiny).any();
        }
        // Each term that may underflow is raised by more than it can lose.
        let limit = (dot(self.along, self.along) + tiny)
            * (reach * reach * (1.0 + POINT_ERROR) + f32::MIN_POSITIVE);
        (least * least.abs()).cmpgt(limit + tiny).any()
    }

    /// The direction from the nearest point of each edge, and the distance times that direction's length. Behind
    /// the edge, the direction is the normal and the distance is negative.
    #[inline(always)]
    fn away(&self) -> ([Vec4; 2], Vec4) {
        let (Self { along, past_start, past_end }, height) = (*self, self.scaled_height());
        let is_before = dot(past_start, along).cmplt(Vec4::ZERO);
        let is_at_end =
            (is_before | dot(past_end, along).cmpgt(Vec4::ZERO)) & height.cmpgt(Vec4::ZERO);
        let from_end = [0, 1].map(|axis| Vec4::select(is_before, past_start[axis], past_end[axis]));
        let direction = [
            Vec4::select(is_at_end, from_end[0], along[1]),
            Vec4::select(is_at_end, from_end[1], -along[0]),
        ];
        (direction, Vec4::select(is_at_end, dot(from_end, from_end), height))
    }
}

/// The way to push a disc, and the signed distance of its centre from a core that has the `used` lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn disc_axis<const QUADS: usize>(
    sights: [Sight; QUADS],
    used: u32,
    radius_sum: f32,
) -> Found<(Vec2, f32)> {
    let sizes = PerEdge::<QUADS>::new(|quad| {
        sights[quad].past_start[0].abs() + sights[quad].past_start[1].abs()
    });
    let size = lane_sum(sizes.merged(|a, b| a + b)) + radius_sum;
    let lengths = PerEdge::<QUADS>::new(|quad| dot(sights[quad].along, sights[quad].along).sqrt());
    let heights = PerEdge::<QUADS>::new(|quad| sights[quad].scaled_height() / lengths.0[quad]);
    let (mut x, mut y, mut separations) = (heights, heights, heights);
    for (quad, sight) in sights.iter().enumerate() {
        // A point with no radius around it is in the core, where every direction is a normal.
        let (mut direction, mut length) = ([sight.along[1], -sight.along[0]], lengths.0[quad]);
        if radius_sum > 0.0 {
            let scaled;
            (direction, scaled) = sight.away();
            length = dot(direction, direction).sqrt();
            separations.0[quad] = scaled / length;
        }
        (x.0[quad], y.0[quad]) = (direction[0] / length, direction[1] / length);
    }
    let (greatest, error) = (heights.greatest(), size * HEIGHT_ERROR);
    let is_long = lengths.merged(Vec4::min).cmpge(Vec4::splat(LEAST_LENGTH)).all();
    match only(heights.reaching(greatest - error) & used) {
        Some(lane) if is_long && SIZES.contains(&size) && greatest.abs() > error => {
            match separations[lane] - radius_sum {
                gap if gap < -error => {
                    Found::Penetrating((Vec2::new(x[lane], y[lane]), separations[lane]))
                }
                gap if gap > error => Found::Apart,
                _ => Found::Unsure,
            }
        }
        _ => Found::Unsure,
    }
}

#[inline(never)]
fn axis_from_polygon(disc: &Convex<'_>, polygon: &Convex<'_>) -> Found<(Vec2, f32)> {
    let ring = Ring::of_many(polygon.vertices).unwrap_or_else(|| Ring::of_few(polygon.vertices));
    let (center, radius_sum) = (disc.vertices[0], disc.radius + polygon.radius);
    let sights = [Sight::new(center, &ring, 0), Sight::new(center, &ring, 1)];
    if sights[0].is_beyond(radius_sum) | sights[1].is_beyond(radius_sum) {
        return Found::Apart;
    }
    disc_axis(sights, ring.used, radius_sum)
}

/// For a disc `a` and a shape of two to eight vertices.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn disc_first(a: &Convex<'_>, b: &Convex<'_>, fallback: Fallback) -> Option<Contact> {
    #[inline(never)]
    fn quad(sight: &Sight, a: &Convex<'_>, b: &Convex<'_>, fallback: Fallback) -> Option<Contact> {
        let axis = disc_axis([*sight], (1 << b.vertices.len()) - 1, a.radius + b.radius);
        along(a, b, axis).or_else(|| fallback(a, b))
    }
    #[inline(never)]
    fn polygon(a: &Convex<'_>, b: &Convex<'_>, fallback: Fallback) -> Option<Contact> {
        along(a, b, axis_from_polygon(a, b)).or_else(|| fallback(a, b))
    }
    if b.vertices.len() > 4 {
        return polygon(a, b, fallback);
    }
    let sight = Sight::new(a.vertices[0], &Ring::<1>::of_few(b.vertices), 0);
    if sight.is_beyond(a.radius + b.radius) { None } else { quad(&sight, a, b, fallback) }
}

#[inline(always)]
fn along(disc: &Convex<'_>, other: &Convex<'_>, axis: Found<(Vec2, f32)>) -> Found<Contact> {
    axis.and_then(|(normal, separation)| {
        Found::Penetrating(of_disc(
            disc.vertices[0],
            [disc.radius, other.radius],
            normal,
            separation,
        ))
    })
}

/// As [`disc_first`], where `b` is the disc.
#[inline(never)]
pub fn disc_second(a: &Convex<'_>, b: &Convex<'_>, fallback: Fallback) -> Option<Contact> {
    let found = axis_from_polygon(b, a).and_then(|(normal, separation)| {
        let pair = Pair::new(*a, Convex::new(&b.vertices[..1], b.radius));
        let axis = Axis { normal: -normal.as_dvec2(), separation: separation.into() };
        clip::points(pair, axis.normal, clip::is_within).map_or(Found::Unsure, |points| {
            Found::Penetrating(Contact::along(pair.radius_sum(), axis, points))
        })
    });
    found.or_else(|| fallback(a, b))
}
