//! Boxes of translations that are surely blocked, which let the search for a way out skip most faces.
//!
//! Two shapes of many edges have thousands of tiny Minkowski differences, and where their edges line up, as in pixel
//! art, those do not even cover the translations at which the shapes overlap. Chords do better. Take a level chord
//! inside the mover and an upright one inside the obstacle. For as long as the two cross, the shapes overlap, and the
//! translations at which they cross are a box as wide as the one and as high as the other.
//!
//! ```text
//!        .-----.  .-----.
//!       /       \/       \
//!      (---------+)       )     Both chords go through the middle of the overlap,
//!       \       /|       /      so their box reaches well past the translation
//!        '-----'  '-----'       at which they were found.
//!         mover   obstacle
//! ```

use super::ring::{Edge, Ring};
use crate::both::Both;
use crate::float::{insertion_sort, max, min, narrow, offset, unit, unit_clamp};
use crate::query::convex::NOISE;
use crate::shape::{Part, Parts, Point, Stretch, edges};
use crate::tree::{Branch, Metric, Rect};
use crate::work::Budget;
use glam::DVec2;

/// How many boxes are kept. Two sprites that are half sunk in each other need about this many.
const MAX_BOXES: usize = 32;

/// The most convex parts, such as tiles, that one chord runs through.
const MAX_PARTS: usize = 48;

/// The corners of a box of translations.
pub type Region = [DVec2; 2];

/// The ends of a chord, along its axis.
type Span = [f64; 2];

/// The latest boxes that a search has found to be blocked.
#[derive(Default)]
pub struct BlockedBoxes {
    boxes: [Region; MAX_BOXES],
    /// How many have been found. Each takes the place of the oldest.
    found: usize,
}

impl BlockedBoxes {
    /// A blocked box that holds a region, with `margin` to spare on every side.
    #[inline]
    pub fn holding(&self, [low, high]: Region, margin: f64) -> Option<Region> {
        let (low, high) = (low - margin, high + margin);
        let holds = |blocked: &&Region| (blocked[0].cmplt(low) & high.cmplt(blocked[1])).all();
        self.boxes[..self.found.min(MAX_BOXES)].iter().rev().find(holds).copied()
    }

    pub fn add(&mut self, blocked: Region) {
        self.boxes[self.found % MAX_BOXES] = blocked;
        self.found += 1;
    }
}

/// A mover, at a translation at which it may overlap an obstacle.
pub struct Overlap<'a> {
    pub mover: &'a dyn Parts,
    pub obstacle: &'a dyn Parts,
    pub at: DVec2,
    /// How far a chord goes from its middle, at most.
    pub reach: f64,
    pub budget: &'a Budget,
}

impl Overlap<'_> {
    /// Two blocked boxes, if both shapes are filled just beside the place where the parts of a ring meet. `step` is how
    /// far beside, which must be well above the rounding of `f32` there.
    pub fn blocked_boxes(&self, ring: &Ring<'_>, step: f64) -> Option<[Region; 2]> {
        let is_line = |edge: Option<&Edge>| edge.is_some_and(|edge| !edge.is_filled);
        if is_line(ring.own_edge) || is_line(ring.edge.as_ref()) || !has_chords(ring) {
            return None;
        }
        let (meeting, [first, second]) = meeting_place(ring, self.at);
        let corners = [first + second, first - second, second - first, -first - second];
        let mut beside = corners.into_iter().map(|corner| meeting + corner * step);
        let mut point = beside.find(|&point| self.is_in_both(point))?;

        // Move to the middle of the overlap, first across and then up.
        let mut own = [[0.0; 2]; 2];
        let mut other = own;
        for (turn, axis) in [0, 1, 0].into_iter().enumerate() {
            own[axis] = self.chord(self.mover, narrow(point - self.at), axis);
            other[axis] = self.chord(self.obstacle, narrow(point), axis);
            if turn < 2 {
                let low = max(own[axis][0] + self.at[axis], other[axis][0]);
                let high = min(own[axis][1] + self.at[axis], other[axis][1]);
                (high - low > step).then_some(())?;
                point[axis] = (low + high) / 2.0;
            }
        }
        let [in_mover, in_obstacle] = [point - self.at, point].both(|at| narrow(at).as_dvec2());
        // The translations at which the mover's chord along an axis crosses the obstacle's chord along the other.
        let crossing = |axis: usize| {
            let across = 1 - axis;
            [0, 1].both(|side| {
                let mut corner = DVec2::ZERO;
                corner[axis] = in_obstacle[axis] - own[axis][1 - side];
                corner[across] = other[across][side] - in_mover[across];
                corner
            })
        };
        Some([0, 1].both(crossing))
    }

    fn is_in_both(&self, point: DVec2) -> bool {
        is_filled(self.mover, narrow(point - self.at), self.budget)
            && is_filled(self.obstacle, narrow(point), self.budget)
    }

    /// The ends of a chord along an axis that stays in the fill of some parts. The point must be in that fill.
    fn chord(&self, parts: &dyn Parts, point: Point, axis: usize) -> Span {
        let (middle, mut ends) = (f64::from(point[axis]), [point.as_dvec2(); 2]);
        ends[0][axis] -= self.reach;
        ends[1][axis] += self.reach;
        let line = Rect::around(&ends.both(narrow));
        let whole = [line.min, line.max].both(|end| f64::from(end[axis]));

        // The fill of an outline or a grid ends at the nearest edges. A convex part brings its own.
        let mut between_edges = whole;
        let (mut solids, mut len) = ([[0.0; 2]; MAX_PARTS], 0);
        self.budget.spend(4);
        parts.search(Branch::item(line), Metric::distance(0.0), 0.0, &mut |_, part| {
            self.budget.spend(2);
            let span @ [low, high] = span_of(&part, point, axis)?;
            if part.convex.vertices.len() > 2 && len < MAX_PARTS {
                (solids[len], len) = (span, len + 1);
            }
            if low <= middle {
                between_edges[0] = max(between_edges[0], min(high, middle));
            }
            if high >= middle {
                between_edges[1] = min(between_edges[1], max(low, middle));
            }
            None
        });
        let [low, high] = joined(between_edges, &mut solids[..len]);
        [max(low, whole[0]), min(high, whole[1])]
    }
}

/// Whether a point is in the fill of some parts, without their radii.
pub fn is_filled(parts: &dyn Parts, point: Point, budget: &Budget) -> bool {
    let stretch = Stretch::at(point, [Point::ZERO, Point::ONE]);
    budget.spend(5);
    parts.any_shape(stretch.rect, &mut |shape| stretch.filled_sides_within(shape, budget)[0])
}

/// Whether the obstacle's part in a ring is an edge of something, or has three corners of its own.
fn has_chords(ring: &Ring<'_>) -> bool {
    let first = ring.corners[0].other;
    let mut others = ring.corners.iter().map(|corner| corner.other).filter(|&other| other != first);
    ring.edge.is_some() || others.next().is_some_and(|second| others.any(|third| third != second))
}

/// About where the two parts of a ring meet at a translation, and the directions of the boundaries that meet there.
fn meeting_place(ring: &Ring<'_>, at: DVec2) -> (DVec2, [DVec2; 2]) {
    if let Some((own, other)) = ring.own_edge.zip(ring.edge.as_ref()) {
        let [own_way, other_way] = [own.ends, other.ends].both(|[from, to]| offset(from, to));
        let turn = own_way.perp_dot(other_way);
        if turn != 0.0 {
            let share = own_way.perp_dot(at + offset(other.ends[0], own.ends[0])) / turn;
            let crossing = other.ends[0].as_dvec2() + other_way * unit_clamp(share);
            return (crossing, [own_way, other_way].both(unit));
        }
    }
    let normal = ring.nearest(at).normal;
    (ring.point(at, normal), [normal, normal.perp()])
}

/// Where the core of a part is on the line through a point along an axis, if it is.
fn span_of(part: &Part<'_>, point: Point, axis: usize) -> Option<Span> {
    let (across, mut span) = (1 - axis, [f64::INFINITY, f64::NEG_INFINITY]);
    let mut add = |place: f64| span = [min(span[0], place), max(span[1], place)];
    for [from, to] in edges(part.convex.vertices) {
        let (edge, rise) = (offset(from, to), offset(from, point)[across]);
        if rise == 0.0 {
            add(from[axis].into());
        } else if (from[across] < point[across]) != (to[across] < point[across]) {
            add(f64::from(from[axis]) + edge[axis] * (rise / edge[across]));
        }
    }
    (span[0] <= span[1]).then_some(span)
}

/// A span, with all the others that join up with it.
fn joined(mut span: Span, others: &mut [Span]) -> Span {
    insertion_sort(others, |a, b| a[0] < b[0]);
    let touch = |a: Span, b: Span| {
        let noise = NOISE * (a[0].abs() + a[1].abs());
        a[0] <= b[1] + noise && b[0] <= a[1] + noise
    };
    for &other in others.iter().chain(others.iter().rev()) {
        if touch(span, other) {
            span = [min(span[0], other[0]), max(span[1], other[1])];
        }
    }
    span
}
