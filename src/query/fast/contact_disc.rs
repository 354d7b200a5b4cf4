//! The contact of a disc and a polygon. Each lane works out the answer for its own edge, and one is picked last.

use super::boundary::{Boundary, PerEdge, only};
use super::bounds::{HEIGHT_ERROR, LEAST_LENGTH, SIZES};
use super::contact_closed::of_disc;
use super::edges::Edges;
use super::layout::Layout;
use super::verdict::{Fallback, Found};
use crate::both::Both;
use crate::exact::rarely;
use crate::float::lane_sum;
use crate::query::convex::{Pair, clip};
use crate::query::results::Contact;
use crate::shape::{Convex, Point};
use glam::{Vec2, Vec4};

/// Four edges, and the offsets of a point from their ends.
#[derive(Clone, Copy)]
struct Offsets {
    along: [Vec4; 2],
    past_start: [Vec4; 2],
    past_end: [Vec4; 2],
}

#[inline(always)]
fn dot(a: [Vec4; 2], b: [Vec4; 2]) -> Vec4 {
    a[0] * b[0] + a[1] * b[1]
}

impl Offsets {
    #[inline(always)]
    fn new<const QUADS: usize>(point: Point, boundary: &Boundary<QUADS>, quad: usize) -> Self {
        let (Edges { x, y, dx, dy, .. }, [end_x, end_y]) = (boundary.edges(quad), &boundary.ends);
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

    /// The direction from the nearest point of each edge, and the distance times that direction's length. Behind
    /// the edge, the direction is the normal and the distance is negative.
    #[inline(always)]
    fn away(&self) -> ([Vec4; 2], Vec4) {
        let (Self { along, past_start, past_end }, height) = (*self, self.scaled_height());
        let is_before = dot(past_start, along).cmplt(Vec4::ZERO);
        let is_at_end =
            (is_before | dot(past_end, along).cmpgt(Vec4::ZERO)) & height.cmpgt(Vec4::ZERO);
        let from_end =
            [0, 1].both(|axis| Vec4::select(is_before, past_start[axis], past_end[axis]));
        let direction = [
            Vec4::select(is_at_end, from_end[0], along[1]),
            Vec4::select(is_at_end, from_end[1], -along[0]),
        ];
        (direction, Vec4::select(is_at_end, dot(from_end, from_end), height))
    }
}

/// The way to push a disc, and the signed distance of its centre from a core that has the `used` lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn disc_axis<const QUADS: usize>(
    offsets: [Offsets; QUADS],
    used: u32,
    radius_sum: f32,
) -> Found<(Vec2, f32)> {
    let sizes = PerEdge::<QUADS>::new(|quad| {
        offsets[quad].past_start[0].abs() + offsets[quad].past_start[1].abs()
    });
    let size = lane_sum(sizes.merged(|a, b| a + b)) + radius_sum;
    let lengths =
        PerEdge::<QUADS>::new(|quad| dot(offsets[quad].along, offsets[quad].along).sqrt());
    let heights = PerEdge::<QUADS>::new(|quad| offsets[quad].scaled_height() / lengths.0[quad]);
    let (mut x, mut y, mut separations) = (heights, heights, heights);
    for (quad, offset) in offsets.iter().enumerate() {
        // With no radii only a point in the core penetrates, and it leaves by a face.
        let (mut direction, mut length) = ([offset.along[1], -offset.along[0]], lengths.0[quad]);
        if radius_sum > 0.0 {
            let scaled;
            (direction, scaled) = offset.away();
            length = dot(direction, direction).sqrt();
            separations.0[quad] = scaled / length;
        }
        (x.0[quad], y.0[quad]) = (direction[0] / length, direction[1] / length);
    }
    let (greatest, error) = (heights.greatest(), size * HEIGHT_ERROR);
    let is_long = lengths.merged(Vec4::min).cmpge(Vec4::splat(LEAST_LENGTH)).all();
    match only(heights.reaching(greatest - error) & used) {
        _ if !(is_long && SIZES.contains(&size)) => Found::Unsure,
        _ if greatest > radius_sum + error => Found::Apart,
        Some(lane) if greatest.abs() > error => match separations[lane] - radius_sum {
            gap if gap < -error => {
                Found::Penetrating((Vec2::new(x[lane], y[lane]), separations[lane]))
            }
            gap if gap > error => Found::Apart,
            _ => Found::Unsure,
        },
        _ => Found::Unsure,
    }
}

#[inline(always)]
fn axis_from(center: Point, core: &Layout<'_>, radius_sum: f32) -> Found<(Vec2, f32)> {
    if core.is_few() {
        return disc_axis([Offsets::new(center, &core.few, 0)], core.few.used, radius_sum);
    }
    let boundary = Boundary::of_many(core.many);
    let offsets = [Offsets::new(center, &boundary, 0), Offsets::new(center, &boundary, 1)];
    disc_axis(offsets, boundary.used, radius_sum)
}

/// For a disc `a`.
#[inline(never)]
pub fn disc_first(
    center: Point,
    b: &Layout<'_>,
    radii: [f32; 2],
    fallback: Fallback,
) -> Option<Contact> {
    let axis = axis_from(center, b, radii[0] + radii[1]);
    axis.and_then(|(normal, separation)| {
        Found::Penetrating(of_disc(center, radii, normal, separation))
    })
    .or_else(|| {
        rarely(|| {
            fallback(
                &Convex::new(&[center], radii[0]),
                &b.boundary().convex(radii[1], &mut Default::default()),
            )
        })
    })
}

/// For a disc `b`, whose points are on its own rim.
#[inline(never)]
pub fn disc_second(
    a: &Layout<'_>,
    center: Point,
    radii: [f32; 2],
    fallback: Fallback,
) -> Option<Contact> {
    let turned = disc_first(center, a, [radii[1], radii[0]], fallback)?;
    let (centers, mut room, normal) = ([center], Default::default(), -turned.normal);
    let pair = Pair::new(a.boundary().convex(radii[0], &mut room), Convex::new(&centers, radii[1]));
    match clip::points(pair, normal.as_dvec2()) {
        Some(points) => Some(Contact { normal, points, ..turned }),
        None => fallback(&pair.a, &pair.b),
    }
}
