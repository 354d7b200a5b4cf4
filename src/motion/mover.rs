//! The moving shape, how coarse `f32` is around it, and what the user has said about each obstacle.

use super::{Moved, Response};
use crate::broad::{Handle, Scene};
use crate::float::{max, min, narrow, offset, pow2, sqrt};
use crate::query::Hit;
use crate::shape::{Convex, Corners, Kind, Parts, Point, Proxy, ShapeRef, edges, hull};
use crate::tree::Rect;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use glam::DVec2;

/// An overlap of up to this many float steps on each axis is rounding: half a step from placing
/// the mover, and one for each of two tiles that were meant to be flush.
const SLOP_ULPS: f64 = 2.5;

/// A mover with no thickness could graze right through a segment, or slip into the seam between
/// two tiles, so it is padded by this many float steps: more than a graze on both axes at once.
const SKIN_ULPS: f64 = 4.0;

/// An obstacle's own rounding counts only up to this many times the mover's.
const MAX_COARSER: f64 = 64.0;

type Respond<'a> = &'a mut dyn FnMut(Handle, &Hit) -> Response;

pub struct Mover<'a> {
    pub scene: &'a Scene,
    pub mask: u64,
    /// The hull of `source`, about the origin.
    pub local: Convex<'a>,
    /// The vertices that `translated` would round.
    pub source: &'a [Point],
    rect: Rect,
    /// At most the mover's least width.
    thickness: f64,
    /// At least any coordinate that the mover can reach in this move.
    horizon: f64,
    respond: Respond<'a>,
    passed: BTreeSet<u32>,
    /// The latest blockers, to save asking about them again.
    blockers: [Option<u32>; 8],
}

/// `None` for invalid input.
pub fn run(
    scene: &Scene,
    shape: ShapeRef<'_>,
    start: Moved,
    dt: f32,
    mask: u64,
    respond: Respond<'_>,
) -> Option<Moved> {
    let mut corners = Corners::default();
    let proxy = shape.valid_proxy(&mut corners)?;
    if !(start.position.is_finite() && start.velocity.is_finite() && (0.0..=f32::MAX).contains(&dt))
    {
        return None;
    }

    let source = if let Kind::Obb { .. } = shape.kind { &shape.points } else { proxy.vertices() };
    let radius = proxy.bounds().radius;
    with_hull(source, Point::ZERO, |vertices| {
        let (local, rect) = (Convex::new(vertices, radius), Rect::around(vertices));
        let area = edges(vertices)
            .map(|[a, b]| offset(vertices[0], a).perp_dot(offset(vertices[0], b)))
            .sum::<f64>()
            / 2.0;
        let thickness =
            2.0 * f64::from(radius) + max(area / offset(rect.min, rect.max).length(), 0.0);
        let travel = sqrt(start.velocity.as_dvec2().length_squared()) * f64::from(dt);
        let horizon = f64::from(start.position.abs().max_element())
            + travel
            + extent(rect, radius).max_element();
        let (passed, blockers) = Default::default();
        Mover { scene, mask, local, source, rect, thickness, horizon, respond, passed, blockers }
            .travel(start, dt)
    })?
}

impl Mover<'_> {
    /// A box that holds the mover's core at an unrounded position, and a radius that holds the rest.
    pub fn bounds(&self, at: DVec2) -> (Rect, f64) {
        let [min, max] =
            [self.rect.min, self.rect.max].map(|corner| narrow(corner.as_dvec2() + at));
        let skin = self.skin(self.horizon);
        let rounding = 2.0 * ulp(extent(Rect { min, max }, self.local.radius).max_element());
        (Rect { min, max }, f64::from(self.local.radius) + skin + rounding)
    }

    /// The mover's radius against one obstacle, padded if the mover is too thin for it.
    pub fn radius_against(&self, obstacle: Proxy<'_>) -> f32 {
        let reach = extent(obstacle.bounds().core, obstacle.bounds().radius)
            + extent(self.rect, self.local.radius);
        self.local.radius + self.skin(min(reach.max_element(), self.horizon)) as f32
    }

    fn skin(&self, magnitude: f64) -> f64 {
        let skin = SKIN_ULPS * ulp(magnitude);
        if self.thickness < 2.0 * skin { skin } else { 0.0 }
    }

    /// The float step on each axis for the mover at a position.
    pub fn ulps(&self, at: DVec2) -> DVec2 {
        (at.abs() + extent(self.rect, self.local.radius)).map(ulp)
    }

    /// How deep the mover may graze a part of an obstacle, along each normal.
    pub fn slop(&self, at: DVec2, radius: f32, part: Rect) -> impl Fn(DVec2) -> f64 + Copy + use<> {
        let own = self.ulps(at);
        let steps = own.max(extent(part, 0.0).map(ulp).min(own * MAX_COARSER)) * SLOP_ULPS;
        let most = 0.45 * self.thickness + 0.9 * f64::from(radius - self.local.radius);
        // Neighbouring obstacles may pad a thin mover differently, which must not feel like a step.
        let is_padded = radius > self.local.radius;
        move |normal| if is_padded { most } else { min(normal.abs().dot(steps), most) }
    }

    pub fn has_passed(&self, id: u32) -> bool {
        self.passed.contains(&id)
    }

    pub fn is_known_blocker(&self, id: u32) -> bool {
        self.blockers.contains(&Some(id))
    }

    pub fn ask(&mut self, id: u32, hit: &Hit) -> Response {
        let response = (self.respond)(self.scene.handle(id), hit);
        if response == Response::Pass {
            self.passed.insert(id);
        } else if !self.is_known_blocker(id) {
            self.blockers.rotate_right(1);
            self.blockers[0] = Some(id);
        }
        response
    }
}

/// Runs `work` on the hull of the vertices, each moved and rounded. Only a long list allocates.
/// `None` if one leaves the range of `f32`.
pub fn with_hull<T>(
    vertices: &[Point],
    offset: Point,
    work: impl FnOnce(&[Point]) -> T,
) -> Option<T> {
    let (mut short, mut long) = ([Point::ZERO; Convex::SMALL], Vec::new());
    let moved = short.get_mut(..vertices.len()).unwrap_or_else(|| {
        long.resize(vertices.len(), Point::ZERO);
        &mut long
    });
    moved.iter_mut().zip(vertices).for_each(|(moved, &vertex)| *moved = vertex + offset);
    moved.iter().all(|vertex| vertex.is_finite()).then(|| {
        let len = if moved.len() > 2 { hull::in_place(moved) } else { moved.len() };
        work(&moved[..len])
    })
}

/// The largest coordinate on each axis.
fn extent(core: Rect, radius: f32) -> DVec2 {
    core.min.abs().max(core.max.abs()).as_dvec2() + f64::from(radius)
}

/// The gap between neighbouring `f32`s at a magnitude.
fn ulp(magnitude: f64) -> f64 {
    let power_of_two = f64::from_bits(magnitude.to_bits() & f64::INFINITY.to_bits());
    min(max(power_of_two * f64::from(f32::EPSILON), pow2(-149)), pow2(104))
}
