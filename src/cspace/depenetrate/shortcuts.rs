//! Three shortcuts for the depenetration search, where obstacles alone say too little.
//!
//! The search starts at a translation called its *origin*, and an *offset* is a translation less
//! that. A `float_step` is always the one at the mover's largest coordinate, where it is tested.
//!
//! # The inner disc
//!
//! An outline's obstacles come from its edges, so a mover that is deep in a fill is inside none.
//! An [`InnerDisc`] is a disc inside the mover. While its centre is in a fill the mover is not
//! free, and must move by at least the disc's radius.
//!
//! # Blocked boxes
//!
//! Two shapes of many edges have thousands of tiny obstacles. Where their edges line up, as in
//! pixel art, those do not even cover the translations at which the shapes overlap. Chords do
//! better. Take a horizontal chord inside the mover and a vertical one inside the level. For as
//! long as the two cross, the shapes overlap, and the translations at which they cross are a box as
//! wide as the one and as high as the other. A [`ChordFinder`] finds such boxes, and the search
//! skips all that lies in them.
//!
//! ```text
//!        .-----.  .-----.
//!       /       \/       \
//!      (---------+)       )     Both chords go through the middle of the overlap,
//!       \       /|       /      so their box reaches well past the translation
//!        '-----'  '-----'       at which they were found.
//!         mover    level
//! ```
//!
//! # Straight moves
//!
//! When the minimum translation would take too long to find, [`shortest_straight_move`] gives some
//! translation that frees the mover. It tries growing distances in each of eight directions. From
//! the first place that is free it casts back towards the start, so that the mover ends flush.
//!
//! ```text
//!     ##########   ###########
//!     ##*##1##2#   #3#####4###x<----5      Tries 1 to 4 are blocked, and 5 is free. The move
//!     ##########   ###########             ends at x, though the pocket was nearer.
//! ```

use super::Accept;
use crate::composite::{
    Part, Parts, Proxy, SolidLevel, for_each_part_near, proxies_intersect, search_near,
};
use crate::convex::{Depenetration, RELATIVE_ERROR, outward};
use crate::cspace::gather::{CSpace, TranslationBox};
use crate::cspace::internal_edges::is_in_fill;
use crate::cspace::obstacle::{CObstacle, PartEdge};
use crate::cspace::tolerances::{ROUNDING_MARGIN_ULPS, SOLID_WIDTH_ULPS};
use crate::math::{
    Both, Rect, insertion_sort, max, min, offset, pow2, round_up, sqrt, to_f32, ulp, unit,
    unit_clamp,
};
use crate::shape::{Aabb, Convex, Point, edges};
use crate::work::Budget;
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;

/// The budget's steps for measuring one part against a point or a line. Empirical.
const PART_STEPS: i32 = 2;

/// The budget's steps for one chord, besides those for its parts. Empirical.
const CHORD_STEPS: i32 = 4;

// The inner disc.

/// A disc that lies inside the mover.
#[derive(Clone, Copy)]
pub struct InnerDisc {
    /// The centre, before any translation of the mover.
    center: DVec2,
    /// Zero for a point or a line.
    pub radius: f64,
}

impl InnerDisc {
    /// Returns a disc in a shape about its middle. For a shape that is not small and convex, that
    /// is the middle of its box, and the result is `None` if that is not in its fill. The disc then
    /// stops at the nearest edge of any part's core, even an internal one, so it may not be the
    /// largest.
    #[inline(never)]
    pub fn of(shape: &Proxy<'_>, budget: &Budget) -> Option<Self> {
        if let Some(convex) = shape.small() {
            return Some(Self::of_convex(convex));
        }
        let center = shape.bounds().core.center();
        if !is_in_fill(shape, center, budget) {
            return None;
        }
        let center = center.as_dvec2();
        Some(Self { center, radius: distance_to_parts(center, shape, f64::INFINITY, budget) })
    }

    /// Returns the largest disc in a convex shape about the mean of its vertices. It needs no
    /// search and no budget, so a small convex mover has its disc from the start. The vertices must
    /// run counter-clockwise.
    pub fn of_convex(convex: Convex<'_>) -> Self {
        let center = mean_vertex(convex);
        let to_face = |face: [Point; 2]| (face[0].as_dvec2() - center).dot(unit(outward(face)));
        let in_core = convex.faces().map(to_face).reduce(min).unwrap_or(0.0);
        Self { center, radius: in_core + f64::from(convex.radius) }
    }

    /// Returns the distance from the disc's centre, at the translation `at`, to the nearest core of
    /// a part of `level`. It is `reach` if there is none within that.
    pub fn room_at(self, at: DVec2, level: &dyn Parts, reach: f64, budget: &Budget) -> f64 {
        distance_to_parts(self.center + at, level, reach, budget)
    }

    /// Whether the mover is surely not free at the translation `at`, because the disc's centre is
    /// in a fill. That stays true when the mover's vertices are rounded by up to `float_step`. A
    /// false proves nothing.
    #[inline(never)]
    pub fn is_buried(self, at: DVec2, float_step: f64, level: &dyn Parts, budget: &Budget) -> bool {
        let center = to_f32(self.center + at);
        // The mover is at least as wide as the disc's diameter.
        if stays_solid(2.0 * self.radius, float_step) {
            return is_in_fill(level, center, budget);
        }
        // Rounding may move a narrow shape off its own centre, so the fill must have the margin.
        is_deep_in_fill(center, float_step, level, budget)
    }
}

/// Returns the mean of a convex shape's vertices, which is a point of its core.
#[inline(never)]
pub fn mean_vertex(convex: Convex<'_>) -> DVec2 {
    let sum = convex.vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
    sum / convex.vertices.len() as f64
}

/// Returns the distance from a point to the nearest core of any of `parts`, or `reach` if that is
/// less.
#[inline(never)]
fn distance_to_parts(point: DVec2, parts: &dyn Parts, reach: f64, budget: &Budget) -> f64 {
    let mut least = reach;
    // The point is given as a translation of the origin, so that it is not rounded to `f32`.
    search_near(&Proxy::sharp(&[Point::ZERO]), point, parts, reach, |pair, _| {
        budget.spend(PART_STEPS);
        let (_, _, squared_distance) = pair.nearest();
        least = min(sqrt(squared_distance), least);
        Some(least)
    });
    least
}

/// Whether a shape of some least width keeps a solid middle when its vertices are rounded by up to
/// `float_step`. If not, rounding may flatten it to a line, so the search cannot rely on its having
/// an inside.
pub fn stays_solid(width: f64, float_step: f64) -> bool {
    width > SOLID_WIDTH_ULPS * float_step
}

/// Whether a point is in the fill of one shape of the level, with no edge of that shape within a
/// few times `float_step`. If it is a point of the mover, in the level's frame, then no rounding
/// frees the mover, however thin that is. A false proves nothing.
pub fn is_deep_in_fill(point: Point, float_step: f64, level: &dyn Parts, budget: &Budget) -> bool {
    let room = square_around(point, ROUNDING_MARGIN_ULPS * float_step);
    let corners = Aabb::from_rect(room).vertices();
    let enters_room = &mut |edge: [Point; 2]| {
        budget.spend(1);
        Rect::around(&edge).overlaps(room)
            && proxies_intersect(&Proxy::sharp(&edge), &Proxy::sharp(&corners))
    };
    level.any_shape(room, &mut |shape: &Proxy<'_>| {
        shape.is_filled() && !shape.any_edge(room, enters_room) && is_in_fill(shape, point, budget)
    })
}

/// Returns a box that holds all that is within `reach` of a point.
#[inline(never)]
pub fn square_around(point: Point, reach: f64) -> Rect {
    Rect::around(&[point]).inflated(round_up(reach))
}

// Blocked boxes.

/// How many boxes are kept. Two sprites that are half sunk in each other need about this many.
const MAX_BLOCKED_BOXES: usize = 32;

/// The most convex parts, such as tiles, that one chord runs through. With more it ends early,
/// which only makes its box smaller. Empirical.
const MAX_CHORD_PARTS: usize = 48;

/// The indices of the two axes.
const X: usize = 0;
const Y: usize = 1;

/// The latest boxes of offsets that a search has found to be blocked: the mover overlaps the level
/// all through each. The search skips the points and obstacles that lie in one, so to forget a box
/// costs only time.
#[derive(Default)]
pub struct BlockedBoxes {
    /// A circular buffer, in which each new box takes the place of the oldest.
    boxes: [TranslationBox; MAX_BLOCKED_BOXES],
    /// How many have ever been added.
    added: usize,
}

impl BlockedBoxes {
    /// Returns a blocked box that holds another box, with more than `margin` to spare on each side.
    /// The margin allows for rounding. `None` proves nothing, as the boxes are tried only one at a
    /// time.
    #[inline(never)]
    pub fn holding(&self, [low, high]: TranslationBox, margin: f64) -> Option<TranslationBox> {
        let (low, high) = (low - margin, high + margin);
        let holds = |[from, to]: &TranslationBox| (from.cmplt(low) & high.cmplt(*to)).all();
        self.boxes[..self.added.min(MAX_BLOCKED_BOXES)].iter().rev().copied().find(holds)
    }

    /// Remembers a box, in place of the oldest if there is no room. It must be surely blocked, and
    /// be given as offsets, not as the translations that a [`ChordFinder`] returns.
    pub fn add(&mut self, blocked: TranslationBox) {
        self.boxes[self.added % MAX_BLOCKED_BOXES] = blocked;
        self.added += 1;
    }
}

/// The low and high ends of a chord, as coordinates on its axis.
type ChordSpan = [f64; 2];

/// The chords of both shapes through one point, along one axis.
struct ChordPair {
    /// The mover's, before its translation.
    own: ChordSpan,
    /// The level's.
    other: ChordSpan,
}

/// Finds chords through the overlap of a mover with the level, at one translation.
pub struct ChordFinder<'a> {
    pub mover: &'a dyn Parts,
    pub level: &'a dyn Parts,
    /// The mover's translation.
    pub at: DVec2,
    /// The furthest that a chord goes each way from the point that it is drawn through.
    pub reach: f64,
    pub budget: &'a Budget,
}

impl ChordFinder<'_> {
    /// Returns two boxes of translations that are blocked, if both shapes are filled just beside
    /// the point where the parts of `obstacle` meet. The parts should touch or overlap with the
    /// mover at `self.at`. `None` proves nothing.
    ///
    /// `inset` is how far beside, and must be well above the rounding of `f32` there.
    pub fn blocked_boxes(
        &self,
        obstacle: &CObstacle<'_>,
        inset: f64,
    ) -> Option<[TranslationBox; 2]> {
        if !may_both_be_filled(obstacle) {
            return None;
        }
        // Move to the middle of the overlap, first across and then up, so that the boxes reach well
        // past this translation on every side.
        let mut point = self.point_in_both(obstacle, inset)?;
        point.x = self.middle_of_overlap(&self.chords(point, X), X, inset)?;
        let vertical = self.chords(point, Y);
        point.y = self.middle_of_overlap(&vertical, Y, inset)?;
        let horizontal = self.chords(point, X);

        // The chords were drawn through the point as it rounds in each shape's frame.
        let in_mover = to_f32(point - self.at).as_dvec2();
        let in_level = to_f32(point).as_dvec2();
        // The translations at which the mover's chord along `axis` crosses the level's other chord.
        let crossing_box = |axis: usize, [own_low, own_high]: ChordSpan, [low, high]: ChordSpan| {
            let across = 1 - axis;
            let corner = |own_end: f64, other_end: f64| {
                let mut corner = DVec2::ZERO;
                corner[axis] = in_level[axis] - own_end;
                corner[across] = other_end - in_mover[across];
                corner
            };
            [corner(own_high, low), corner(own_low, high)]
        };
        Some([
            crossing_box(X, horizontal.own, vertical.other),
            crossing_box(Y, vertical.own, horizontal.other),
        ])
    }

    /// Returns a point that is in the fill of both shapes. Their boundaries make four corners where
    /// the parts of `obstacle` meet, and it tries a point `inset` into each. The point is in the
    /// level's frame, and the chords are drawn through it. `None` if all four tries miss.
    fn point_in_both(&self, obstacle: &CObstacle<'_>, inset: f64) -> Option<DVec2> {
        let (meeting, [first, second]) = where_parts_meet(obstacle, self.at);
        let diagonals = [first + second, first - second, second - first, -first - second];
        let mut points = diagonals.into_iter().map(|diagonal| meeting + diagonal * inset);
        points.find(|&point| self.is_in_both(point))
    }

    /// Whether a point in the level's frame is in the fill of both shapes, as it rounds in each.
    #[inline(never)]
    fn is_in_both(&self, point: DVec2) -> bool {
        is_in_fill(self.mover, to_f32(point - self.at), self.budget)
            && is_in_fill(self.level, to_f32(point), self.budget)
    }

    /// Returns the middle of the span that two chords along `axis` share, if that is longer than
    /// `least_length`. The result is a coordinate in the level's frame. In a shorter span, rounding
    /// might take the middle out of one of the shapes.
    fn middle_of_overlap(&self, chords: &ChordPair, axis: usize, least_length: f64) -> Option<f64> {
        let low = max(chords.own[0] + self.at[axis], chords.other[0]);
        let high = min(chords.own[1] + self.at[axis], chords.other[1]);
        (high - low > least_length).then(|| (low + high) / 2.0)
    }

    /// Returns the chords of both shapes along an axis, through a point that is in both. The point
    /// is in the level's frame, and each chord is in its own shape's.
    #[inline(never)]
    fn chords(&self, point: DVec2, axis: usize) -> ChordPair {
        ChordPair {
            own: self.chord(self.mover, to_f32(point - self.at), axis),
            other: self.chord(self.level, to_f32(point), axis),
        }
    }

    /// Returns a chord through a point along an axis that stays in the fill of some parts. The
    /// point must be in that fill. `parts` is the whole mover or the whole level, and the point and
    /// the chord are in its frame. The chord may stop short of the fill's end, which only makes its
    /// box smaller.
    fn chord(&self, parts: &dyn Parts, point: Point, axis: usize) -> ChordSpan {
        let middle = f64::from(point[axis]);
        let mut ends = [point.as_dvec2(); 2];
        ends[0][axis] -= self.reach;
        ends[1][axis] += self.reach;
        let line = Rect::around(&ends.both(to_f32));
        let longest = [line.min, line.max].both(|end| f64::from(end[axis]));

        // The fill surely goes on from the point to the nearest part on each side. It then goes on
        // through any solid parts that join up, such as a row of tiles.
        let mut between_parts = longest;
        let mut solids = [[0.0; 2]; MAX_CHORD_PARTS];
        let mut len = 0;
        self.budget.spend(CHORD_STEPS);
        for_each_part_near(parts, line, 0.0, |part| {
            self.budget.spend(PART_STEPS);
            let Some(span @ [low, high]) = span_on_line(part, point, axis) else { return };
            if part.convex.vertices.len() > 2 && len < MAX_CHORD_PARTS {
                solids[len] = span;
                len += 1;
            }
            if low <= middle {
                between_parts[0] = max(between_parts[0], min(high, middle));
            }
            if high >= middle {
                between_parts[1] = min(between_parts[1], max(low, middle));
            }
        });
        let [low, high] = extend_span(between_parts, &mut solids[..len]);
        [max(low, longest[0]), min(high, longest[1])]
    }
}

/// Whether both shapes may have a fill where the parts of an obstacle are. An edge of a polyline
/// has none, and nor has a part of the level whose core is a lone point or segment. A false spares
/// the tests of the fills, and a true proves nothing.
fn may_both_be_filled(obstacle: &CObstacle<'_>) -> bool {
    // `own_edge` and `edge` are the mover's part and the level's, if they are edges of an outline
    // or of a grid.
    let is_bare_line = |edge: Option<&PartEdge>| edge.is_some_and(|edge| !edge.is_filled);
    if is_bare_line(obstacle.own_edge) || is_bare_line(obstacle.edge.as_ref()) {
        return false;
    }
    if obstacle.edge.is_some() {
        return true;
    }
    // Look for three different vertices of the level's part.
    let mut vertices = obstacle.corners.iter().map(|corner| corner.other);
    let first = vertices.next();
    let mut others = vertices.filter(|&other| Some(other) != first);
    others.next().is_some_and(|second| others.any(|third| third != second))
}

/// Returns about where the two parts of an obstacle meet with the mover at `at`, and two unit
/// vectors there. For edges that cross, those are the edges' directions. Otherwise they are the
/// normal and the tangent of the contact. The point is in the level's frame. It only says where to
/// try for a point in both fills, so a bad one loses a box and does no harm.
fn where_parts_meet(obstacle: &CObstacle<'_>, at: DVec2) -> (DVec2, [DVec2; 2]) {
    if let (Some(own), Some(other)) = (obstacle.own_edge, &obstacle.edge) {
        let [along_own, along_other] = [own.ends, other.ends].both(|[from, to]| offset(from, to));
        let cross = along_own.perp_dot(along_other);
        if cross != 0.0 {
            let share = along_own.perp_dot(at + offset(other.ends[0], own.ends[0])) / cross;
            let crossing = other.ends[0].as_dvec2() + along_other * unit_clamp(share);
            return (crossing, [along_own, along_other].both(unit));
        }
    }
    let normal = obstacle.nearest(at).normal;
    (obstacle.point(at, normal), [normal, normal.perp()])
}

/// Returns the span that a part's core covers on the line through a point along an axis. `None` if
/// the line misses it. A chord may have to end there, or can run on through it if the part is
/// solid. The point is in the part's frame, and `axis` is [`X`] or [`Y`].
fn span_on_line(part: &Part<'_>, point: Point, axis: usize) -> Option<ChordSpan> {
    let across = 1 - axis;
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for [from, to] in edges(part.convex.vertices) {
        let edge = offset(from, to);
        let to_line = offset(from, point)[across];
        let crossing = if to_line == 0.0 {
            f64::from(from[axis])
        } else if (from[across] < point[across]) != (to[across] < point[across]) {
            f64::from(from[axis]) + edge[axis] * (to_line / edge[across])
        } else {
            continue;
        };
        low = min(low, crossing);
        high = max(high, crossing);
    }
    (low <= high).then_some([low, high])
}

/// Returns a span, extended through all the `others` that join up with it. It sorts `others`. This
/// lets one chord run through a row of tiles. Spans join across a gap of up to an error bound,
/// since their ends are rounded.
fn extend_span(mut span: ChordSpan, others: &mut [ChordSpan]) -> ChordSpan {
    insertion_sort(others, |a, b| a[0] < b[0]);
    // A pass upwards extends the high end as far as it goes, and a pass downwards the low end.
    for &[other_low, other_high] in others.iter().chain(others.iter().rev()) {
        let [low, high] = span;
        let error_bound = RELATIVE_ERROR * (low.abs() + high.abs());
        if low <= other_high + error_bound && other_low <= high + error_bound {
            span = [min(low, other_low), max(high, other_high)];
        }
    }
    span
}

// Straight moves.

/// The distances grow from at least this share of the mover's diagonal. Empirical.
const LEAST_DIAGONAL_SHARE: f64 = 1.0 / 8.0;

/// They also grow from at least this share of the longest move, as a point has no diagonal. It is
/// the precision of `f32`.
const LEAST_LONGEST_SHARE: f64 = pow2(-24);

/// The factor by which the distance grows at first. Empirical.
const FIRST_GROWTH: f64 = 1.25;

/// That factor grows by this one at each try, so that 16 distances span a millionfold range and 60
/// span all of `f32`.
const GROWTH_OF_GROWTH: f64 = 1.1;

/// The directions that are tried: the axes, and then the diagonals.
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

/// Returns an accepted offset from `origin` in one of eight directions, of at most `longest`. It is
/// the shortest among the directions that come free first. `accept` is the test by which the
/// search's caller takes or refuses a candidate, and the last that it takes is the result. `None`
/// does not prove that there is no such offset.
///
/// No offset under `shortest` is free, so the tries start from there. They spend no budget, as they
/// are the last resort of a search that has none left.
pub fn shortest_straight_move(
    mover: &Proxy<'_>,
    level: &dyn SolidLevel,
    origin: DVec2,
    shortest: f64,
    longest: f64,
    accept: Accept<'_>,
) -> Option<Depenetration> {
    let cspace = &CSpace::new(*mover, level);
    let diagonal = mover.bounds().diagonal();
    let mut distance =
        max(max(shortest, diagonal * LEAST_DIAGONAL_SHARE), longest * LEAST_LONGEST_SHARE);
    let mut growth = FIRST_GROWTH;
    // A direction is cast only once, from the first distance at which it is free.
    let mut was_cast = [false; DIRECTIONS.len()];
    loop {
        distance = min(distance * growth, longest);
        growth *= GROWTH_OF_GROWTH;
        let mut best: Option<Depenetration> = None;
        for (direction, was_cast) in DIRECTIONS.into_iter().zip(&mut was_cast) {
            let far = unit(direction.into()) * distance;
            if !*was_cast && can_cast_from(cspace, level, origin + far) {
                *was_cast = true;
                best = cast_back(cspace, origin, far, best, accept).or(best);
            }
        }
        if best.is_some() || distance >= longest {
            return best;
        }
    }
}

/// Whether the mover is free at a translation, so that a cast back can start there. It must
/// penetrate nothing once the translation is rounded to `f32`, and must be inside no obstacle.
///
/// Both tests are needed. A mover that is deep in a fill is inside no obstacle. A line that crosses
/// a polygon's spike of no width penetrates nothing, though the spike blocks it.
fn can_cast_from(cspace: &CSpace<'_>, level: &dyn SolidLevel, at: DVec2) -> bool {
    let is_free = &mut |moved: &Proxy<'_>| !level.is_penetrated_by(moved);
    if !cspace.shape.test_translated_without_tree(to_f32(at), is_free) {
        return false;
    }
    // Rounding may undo an overlap of up to a float step.
    let float_step = ulp(cspace.shape.bounds().extent(at).max_element());
    !cspace.any_near(at, 0.0, |obstacle| {
        obstacle.nearest(at).length < -(float_step + obstacle.error_bound)
    })
}

/// Casts the mover from the free offset `far` back towards `origin`. Returns the offset at which it
/// first touches, if that beats `best` and is accepted.
///
/// That shortens a straight move until the mover is flush. `None` also if the cast meets nothing,
/// and only the first touch is ever offered to `accept`.
fn cast_back(
    cspace: &CSpace<'_>,
    origin: DVec2,
    far: DVec2,
    best: Option<Depenetration>,
    accept: Accept<'_>,
) -> Option<Depenetration> {
    let from = origin + far;
    let mut first_t = 1.0;
    cspace.search_along_ray(from, -far, first_t, &mut |obstacle: &CObstacle<'_>| {
        let Some(entry) = obstacle.entry(from, -far, first_t) else { return Continue(None) };
        first_t = entry.t;
        Continue(Some(first_t))
    });
    // `accept` needs the obstacle too, which lasts only for a visit, so it has to be found again.
    let mut accepted = None;
    cspace.search_along_ray(from, -far, first_t, &mut |obstacle: &CObstacle<'_>| {
        let Some(entry) = obstacle.entry(from, -far, first_t) else { return Continue(None) };
        let candidate = Depenetration {
            offset: far * (1.0 - entry.t),
            normals: [entry.normal; 2],
            is_flat: false,
            error_bound: obstacle.error_bound,
            is_clear: false,
        };
        let is_better = best.is_none_or(|best| candidate.beats(&best));
        accepted = (is_better && accept(&candidate, obstacle)).then_some(candidate);
        Break(())
    });
    accepted
}
