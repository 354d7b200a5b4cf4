//! A disc inside a mover. While its centre is in an obstacle the mover is not free, and must move by the disc's radius
//! at least. That is how the search for a way out knows that a mover is buried, when no edges are near to show it.
//!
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
//!
//! A way out for when the shortest would take too long to find: the shortest of eight straight ones.
//!
//! It tries the shape at growing distances in each direction. From the first place that is free, a cast goes back
//! towards the start, so that the shape ends flush. That may skip a pocket on the way, and so be longer than need be.

use super::Accept;
use crate::bvh::{Branch, Metric};
use crate::composite::{
    Part, Parts, Proxy, Stretch, penetrates_union, proxies_intersect, search_near,
};
use crate::convex::{Depenetration, RELATIVE_ERROR, outward};
use crate::cspace::gather::CSpace;
use crate::cspace::obstacle::{CObstacle, Edge};
use crate::math::{
    Both, Rect, insertion_sort, max, min, offset, pow2, round_up, sqrt, to_f32, unit, unit_clamp,
};
use crate::shape::{Aabb, Convex, Point, edges};
use crate::work::Budget;
use glam::DVec2;

/// A shape is thick if it is this many times as wide as the rounding of its vertices.
const THICK: f64 = 32.0;

#[derive(Clone, Copy)]
pub struct InnerDisc {
    /// In the mover's own frame.
    pub center: DVec2,
    /// Zero for a point or a line.
    pub radius: f64,
}

impl InnerDisc {
    /// A disc about the middle of a shape. `None` if the middle is not in the shape.
    #[inline(never)]
    pub fn of(shape: Proxy<'_>, budget: &Budget) -> Option<Self> {
        if let Some(convex) = shape.small() {
            return Some(Self::of_convex(convex));
        }
        let center = shape.bounds().core.center();
        is_filled(&shape, center, budget).then_some(())?;
        let mut radius = f64::INFINITY;
        search_near(Proxy::sharp(&[center]), DVec2::ZERO, &shape, radius, &mut |pair, _| {
            budget.spend(2);
            radius = min(sqrt(pair.nearest().2), radius);
            Some(radius)
        });
        Some(Self { center: center.as_dvec2(), radius })
    }

    pub fn of_convex(convex: Convex<'_>) -> Self {
        let sum = convex.vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
        let center = sum / convex.vertices.len() as f64;
        let depth = |face: [Point; 2]| (face[0].as_dvec2() - center).dot(unit(outward(face)));
        let in_core = convex.faces().map(depth).reduce(min).unwrap_or(0.0);
        Self { center, radius: in_core + f64::from(convex.radius) }
    }

    /// Whether the mover is surely not free at a translation, even once its vertices are rounded by up to `slack`.
    #[inline(never)]
    pub fn is_buried(self, at: DVec2, slack: f64, level: &dyn Parts, budget: &Budget) -> bool {
        let center = to_f32(self.center + at);
        if is_thick(2.0 * self.radius, slack) {
            return is_filled(level, center, budget);
        }
        // A thin shape has no room round its middle, so the fill must have it.
        is_deep_in_fill(center, slack, level, budget)
    }
}

/// Whether a point is in a fill, and stays there if it is moved by a few times `slack`.
pub fn is_deep_in_fill(point: Point, slack: f64, level: &dyn Parts, budget: &Budget) -> bool {
    let room = Rect::around(&[point]).inflated(round_up(4.0 * slack));
    let corners = Aabb::from_rect(room).vertices();
    let is_in_room = &mut |edge: [Point; 2]| {
        budget.spend(1);
        proxies_intersect(Proxy::sharp(&edge), Proxy::sharp(&corners))
    };
    level.any_shape(room, &mut |shape| {
        shape.is_filled() && !shape.any_edge(room, is_in_room) && is_filled(&shape, point, budget)
    })
}

/// Whether a shape of some least width keeps a solid middle when its vertices are rounded by up to `slack`.
pub fn is_thick(width: f64, slack: f64) -> bool {
    width > THICK * slack
}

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
    pub level: &'a dyn Parts,
    pub at: DVec2,
    /// How far a chord goes from its middle, at most.
    pub reach: f64,
    pub budget: &'a Budget,
}

impl Overlap<'_> {
    /// Two blocked boxes, if both shapes are filled just beside the place where the parts of a ring meet. `step` is how
    /// far beside, which must be well above the rounding of `f32` there.
    pub fn blocked_boxes(&self, obstacle: &CObstacle<'_>, step: f64) -> Option<[Region; 2]> {
        let is_line = |edge: Option<&Edge>| edge.is_some_and(|edge| !edge.is_filled);
        if is_line(obstacle.own_edge) || is_line(obstacle.edge.as_ref()) || !has_chords(obstacle) {
            return None;
        }
        let (meeting, [first, second]) = meeting_place(obstacle, self.at);
        let corners = [first + second, first - second, second - first, -first - second];
        let mut beside = corners.into_iter().map(|corner| meeting + corner * step);
        let mut point = beside.find(|&point| self.is_in_both(point))?;

        // Move to the middle of the overlap, first across and then up.
        let mut own = [[0.0; 2]; 2];
        let mut other = own;
        for (turn, axis) in [0, 1, 0].into_iter().enumerate() {
            own[axis] = self.chord(self.mover, to_f32(point - self.at), axis);
            other[axis] = self.chord(self.level, to_f32(point), axis);
            if turn < 2 {
                let low = max(own[axis][0] + self.at[axis], other[axis][0]);
                let high = min(own[axis][1] + self.at[axis], other[axis][1]);
                (high - low > step).then_some(())?;
                point[axis] = (low + high) / 2.0;
            }
        }
        let [in_mover, in_obstacle] = [point - self.at, point].both(|at| to_f32(at).as_dvec2());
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
        is_filled(self.mover, to_f32(point - self.at), self.budget)
            && is_filled(self.level, to_f32(point), self.budget)
    }

    /// The ends of a chord along an axis that stays in the fill of some parts. The point must be in that fill.
    fn chord(&self, parts: &dyn Parts, point: Point, axis: usize) -> Span {
        let (middle, mut ends) = (f64::from(point[axis]), [point.as_dvec2(); 2]);
        ends[0][axis] -= self.reach;
        ends[1][axis] += self.reach;
        let line = Rect::around(&ends.both(to_f32));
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
fn has_chords(obstacle: &CObstacle<'_>) -> bool {
    let first = obstacle.corners[0].other;
    let mut others =
        obstacle.corners.iter().map(|corner| corner.other).filter(|&other| other != first);
    obstacle.edge.is_some()
        || others.next().is_some_and(|second| others.any(|third| third != second))
}

/// About where the two parts of a ring meet at a translation, and the directions of the boundaries that meet there.
fn meeting_place(obstacle: &CObstacle<'_>, at: DVec2) -> (DVec2, [DVec2; 2]) {
    if let Some((own, other)) = obstacle.own_edge.zip(obstacle.edge.as_ref()) {
        let [own_way, other_way] = [own.ends, other.ends].both(|[from, to]| offset(from, to));
        let turn = own_way.perp_dot(other_way);
        if turn != 0.0 {
            let share = own_way.perp_dot(at + offset(other.ends[0], own.ends[0])) / turn;
            let crossing = other.ends[0].as_dvec2() + other_way * unit_clamp(share);
            return (crossing, [own_way, other_way].both(unit));
        }
    }
    let normal = obstacle.nearest(at).normal;
    (obstacle.point(at, normal), [normal, normal.perp()])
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
        let error_bound = RELATIVE_ERROR * (a[0].abs() + a[1].abs());
        a[0] <= b[1] + error_bound && b[0] <= a[1] + error_bound
    };
    for &other in others.iter().chain(others.iter().rev()) {
        if touch(span, other) {
            span = [min(span[0], other[0]), max(span[1], other[1])];
        }
    }
    span
}

/// The second distance that is tried is this many times the first.
const FIRST_GROWTH: f64 = 1.25;

/// That factor grows too, so that 16 distances span a millionfold range and 60 span all of `f32`.
const ACCELERATION: f64 = 1.1;

const DIRECTIONS: [[f64; 2]; 8] = [
    [0.0, 1.0],
    [0.0, -1.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [1.0, 1.0],
    [-1.0, 1.0],
    [1.0, -1.0],
    [-1.0, -1.0],
];

/// The shortest straight way from `origin` that is accepted, of those between two lengths.
pub fn straight_out(
    cspace: &CSpace<'_>,
    origin: DVec2,
    [shortest, longest]: [f64; 2],
    accept: Accept<'_>,
) -> Option<Depenetration> {
    let size = cspace.shape.bounds().diagonal();
    let mut distance = max(max(shortest, size / 8.0), longest * pow2(-24));
    let mut growth = FIRST_GROWTH;
    let mut is_tried = [false; DIRECTIONS.len()];
    loop {
        distance = min(distance * growth, longest);
        growth *= ACCELERATION;
        let mut best: Option<Depenetration> = None;
        for (direction, is_tried) in DIRECTIONS.into_iter().zip(&mut is_tried) {
            let far = unit(direction.into()) * distance;
            if !*is_tried && is_free(cspace, origin + far) {
                *is_tried = true;
                best = come_back(cspace, origin, far, best, accept).or(best);
            }
        }
        if best.is_some() || distance >= longest {
            return best;
        }
    }
}

fn is_free(cspace: &CSpace<'_>, at: DVec2) -> bool {
    cspace
        .shape
        .if_translated_unindexed(to_f32(at), &mut |moved| !penetrates_union(moved, cspace.level))
}

/// Where the shape first touches on its way back from a free offset, if that beats `best` and is accepted.
fn come_back(
    cspace: &CSpace<'_>,
    origin: DVec2,
    far: DVec2,
    best: Option<Depenetration>,
    accept: Accept<'_>,
) -> Option<Depenetration> {
    let from = origin + far;
    let mut first = 1.0;
    cspace.along(from, -far, first, &mut |obstacle| {
        first = obstacle.entry(from, -far, first)?.0;
        Some(first)
    });
    // The caller wants to see the ring too, which lasts only for a visit.
    let mut found = None;
    cspace.along(from, -far, first, &mut |obstacle| {
        let (time, normal) = obstacle.entry(from, -far, first)?;
        let exit = Depenetration {
            offset: far * (1.0 - time),
            normals: [normal; 2],
            is_flat: false,
            error_bound: obstacle.error_bound,
            is_clear: false,
        };
        let is_better = best.is_none_or(|best| exit.beats(&best));
        found = (is_better && accept(&exit, obstacle)).then_some(exit);
        Some(-1.0)
    });
    found
}
