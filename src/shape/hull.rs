//! The exact convex hull, by Andrew's monotone chain.

use super::capsule::Capsule;
use super::circle::Circle;
use super::convex::{Convex, edges};
use super::point::Point;
use super::triangle::Triangle;
use super::view::{Kind, ShapeRef};
use crate::math::exact::{clear_winding, orientation};
use crate::math::{heap_sort, lexical, saturate};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Moves the hull of some finite points, at least one, to the front and returns its length. It
/// runs counter-clockwise from the lexically least point, and has no repeated or collinear ones.
pub fn hull_in_place(points: &mut [Point]) -> usize {
    let least = (0..points.len()).min_by(|&i, &j| lexical(points[i], points[j])).unwrap_or(0);
    rotate_left(points, least);
    if is_hull(points) {
        return points.len();
    }
    let first = points[0];
    let last = points.iter().copied().max_by(|&a, &b| lexical(a, b)).unwrap_or(first);
    if first == last {
        return 1;
    }

    // Out along the points on or under the line from first to last, and back along those over it.
    let mut lower_len = 0;
    for index in 0..points.len() {
        if orientation([first, last], points[index]).is_le() {
            points.swap(index, lower_len);
            lower_len += 1;
        }
    }
    let (lower, upper) = points.split_at_mut(lower_len);
    for chain in [lower, &mut *upper] {
        heap_sort(chain, |&a, &b| lexical(a, b).is_lt());
    }
    upper.reverse();

    let (mut len, mut floor) = (1, 1);
    for index in 1..=points.len() {
        let next = points.get(index).copied().unwrap_or(first);
        if index == lower_len {
            floor = len;
        }
        while len > floor && orientation([points[len - 2], points[len - 1]], next).is_le() {
            len -= 1;
        }
        if index < points.len() {
            points[len] = next;
            len += 1;
        }
    }
    len
}

/// By swaps alone, which is far less code than the slice's own method.
fn rotate_left(points: &mut [Point], mut middle: usize) {
    let (mut first, mut next) = (0, middle);
    while first != next {
        points.swap(first, next);
        (first, next) = (first + 1, next + 1);
        if next == points.len() {
            next = middle;
        } else if first == middle {
            middle = next;
        }
    }
}

/// The hull with its last vertex repeated to make four, or the points themselves if not finite.
#[cold]
pub fn hull_of_four(mut points: [Point; 4]) -> [Point; 4] {
    if points.iter().all(|point| point.is_finite()) {
        let len = hull_in_place(&mut points);
        let last = points[len - 1];
        points[len..].fill(last);
    }
    points
}

/// Runs `work` on the hull of the vertices, each moved and rounded. Only a long list allocates.
/// `None` if one leaves the range of `f32`.
pub fn with_translated_hull<T>(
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
        let len = if is_plainly_hull(moved) { moved.len() } else { hull_in_place(moved) };
        work(&moved[..len])
    })
}

/// A hull that is made on the spot, for a view to borrow.
#[derive(Clone, Copy, Debug)]
pub struct SmallHull {
    points: [Point; Convex::SMALL],
    len: usize,
}

impl SmallHull {
    /// Of at least one finite point, and at most [`Convex::SMALL`].
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        let mut hull = Self { points: [Point::ZERO; Convex::SMALL], len: 0 };
        for point in points {
            (hull.points[hull.len], hull.len) = (saturate(point), hull.len + 1);
        }
        if !is_plainly_hull(hull.vertices()) {
            hull.len = hull_in_place(&mut hull.points[..hull.len]);
        }
        hull
    }

    #[inline(always)]
    pub fn vertices(&self) -> &[Point] {
        &self.points[..self.len.min(Convex::SMALL)]
    }

    /// The hull with a radius as a plain shape, if one of those can hold it.
    #[inline]
    pub fn plain_view(&self, radius: f32) -> Option<ShapeRef<'static>> {
        match *self.vertices() {
            [center] => Some(Circle { center, radius }.into()),
            [a, b] => Some(Capsule { a, b, radius }.into()),
            [a, b, c] if radius == 0.0 => Some(Triangle { a, b, c }.into()),
            [a, b, c, d] if radius == 0.0 => {
                Some(ShapeRef::new(Kind::Obb { regular: true }, [a, b, c, d], 0.0))
            }
            _ => None,
        }
    }
}

/// Up to four points that all turn left go round only once.
fn is_plainly_hull(ring: &[Point]) -> bool {
    let turns_left = |a, b, c| clear_winding(a, b, c) == Some(1.0);
    match *ring {
        [a, b, c] => turns_left(a, b, c),
        [a, b, c, d] => {
            turns_left(a, b, c) & turns_left(b, c, d) & turns_left(c, d, a) & turns_left(d, a, b)
        }
        _ => ring.len() < 3,
    }
}

/// True for most posed hulls: every corner turns left, and the ring goes round only once.
fn is_hull(ring: &[Point]) -> bool {
    goes_round_once(ring, Ordering::Greater)
}

/// Whether a ring of either winding is its own hull, with no repeated or collinear vertex.
pub fn is_convex_ring(ring: &[Point]) -> bool {
    goes_round_once(ring, Ordering::Greater) || goes_round_once(ring, Ordering::Less)
}

/// Whether every corner of a ring turns one way, and all of them add up to one turn.
fn goes_round_once(ring: &[Point], way: Ordering) -> bool {
    let corners = || edges(ring).zip(ring.iter().cycle().skip(2));
    let is_peak =
        |&([a, b], &c): &([Point; 2], &Point)| lexical(a, b).is_lt() && lexical(b, c).is_gt();
    corners().all(|(edge, &next)| orientation(edge, next) == way)
        && corners().filter(is_peak).count() == 1
}
