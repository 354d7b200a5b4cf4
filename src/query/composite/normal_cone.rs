//! The directions that lead out of an outline at one of its edges.

use super::fill;
use crate::exact::{ImplicitPoint, orientation};
use crate::float::{narrow, offset, pow2, taxicab, unit};
use crate::query::convex::outward;
use crate::shape::{Point, Proxy, Stretch};
use crate::tree::Rect;
use glam::DVec2;

/// Unit vectors that differ by less than this are the same direction.
pub const SAME_DIRECTION: f64 = pow2(-30);

/// The directions that lead out of a part on one of its sides.
#[derive(Clone, Copy)]
pub enum NormalCone {
    /// A convex shape or a lone point.
    Any,
    Edge {
        /// With the outside on the right.
        ends: [Point; 2],
        /// At each end that is a convex corner, the far end of the next edge. At an open end, the
        /// end itself.
        beyond: [Option<Point>; 2],
    },
}

impl NormalCone {
    /// The sides of an edge that are outside, near a point of it.
    pub fn of(proxy: Proxy<'_>, edge: u32, near: DVec2) -> [Option<Self>; 2] {
        let Proxy::Outline(outline) = proxy else { return [Some(Self::Any), None] };
        let ends = outline.run(edge);
        if ends[0] == ends[1] {
            return [(!fill::is_strictly_inside(ends[0], proxy)).then_some(Self::Any), None];
        }
        let beyond = [0, 1].map(|way| {
            let far =
                outline.neighbours(edge)[way].map_or(ends[way], |next| outline.run(next)[way]);
            // Where other edges join, the next one in the ring says nothing about the corner.
            let is_other = &mut |other: [Point; 2]| {
                let lies_along =
                    |to: Point| other.iter().all(|&end| fill::is_on(end, [ends[way], to]));
                fill::is_on(ends[way], other) && !lies_along(ends[1 - way]) && !lies_along(far)
            };
            (!proxy.any_edge(Rect::around(&[ends[way]]), is_other)).then_some(far)
        });
        let right_of = |ends: [Point; 2], beyond: [Option<Point>; 2]| Self::Edge {
            ends,
            beyond: beyond.map(|far| far.filter(|&far| orientation(ends, far).is_ge())),
        };
        let [left_filled, right_filled] = filled_sides_near(proxy, ends, narrow(near));
        [
            (!right_filled).then(|| right_of(ends, beyond)),
            (!left_filled).then(|| right_of([ends[1], ends[0]], [beyond[1], beyond[0]])),
        ]
    }

    /// The edge's own normal, and those of the edges around its convex corners.
    pub fn normals(&self) -> impl Iterator<Item = DVec2> {
        let edges = match *self {
            Self::Any => [None; 3],
            Self::Edge { ends, beyond } => [
                Some(ends),
                beyond[0].map(|far| [far, ends[0]]),
                beyond[1].map(|far| [ends[1], far]),
            ],
        };
        edges.into_iter().flatten().filter(|[from, to]| from != to).map(|edge| unit(outward(edge)))
    }

    /// The ends that are convex corners.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        let corners = match *self {
            Self::Any => [None; 2],
            Self::Edge { ends, beyond } => [0, 1].map(|way| beyond[way].map(|_| ends[way])),
        };
        corners.into_iter().flatten()
    }

    pub fn contains(&self, normal: DVec2) -> bool {
        let Self::Edge { ends, beyond } = *self else { return true };
        let is_behind = |corner: Point, other: Point| {
            offset(corner, other).dot(normal) <= SAME_DIRECTION * taxicab(offset(corner, other))
        };
        let rounds_corner = |way: usize| {
            beyond[way]
                .is_some_and(|far| is_behind(ends[way], far) && is_behind(ends[way], ends[1 - way]))
        };
        taxicab(unit(outward(ends)) - normal) <= SAME_DIRECTION
            || rounds_corner(0)
            || rounds_corner(1)
    }
}

/// Whether the left and the right of a run are filled, at the place on it that is level with `near`.
fn filled_sides_near(proxy: Proxy<'_>, run: [Point; 2], near: Point) -> [bool; 2] {
    let size = offset(run[0], run[1]).abs();
    let axis = usize::from(size.y > size.x);
    let is_past = |end: usize| {
        (run[end][axis] < run[1 - end][axis]) == (near[axis] < run[end][axis])
            || near[axis] == run[end][axis]
    };
    if is_past(0) {
        return Stretch::at(run[0], run).filled_sides(proxy);
    }
    if is_past(1) {
        let [left, right] = Stretch::at(run[1], [run[1], run[0]]).filled_sides(proxy);
        return [right, left];
    }
    let (mut rect, mut across) = (Rect::around(&run), [Point::ZERO, Point::ONE]);
    [rect.min[axis], rect.max[axis], across[0][axis], across[1][axis]] = [near[axis]; 4];
    Stretch { start: ImplicitPoint::Crossing(run, across), rect, heading: run }.filled_sides(proxy)
}
