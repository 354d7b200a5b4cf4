//! The exact convex hull, by Andrew's monotone chain.

use super::{Point, edges};
use crate::exact::orientation;
use crate::float::lexical;

/// Moves the hull of some finite points, at least one, to the front and returns its length. It
/// runs counter-clockwise from the lexically least point, and has no repeated or collinear ones.
pub fn in_place(points: &mut [Point]) -> usize {
    let least = (0..points.len()).min_by(|&i, &j| lexical(points[i], points[j])).unwrap_or(0);
    points.rotate_left(least);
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
        heap_sort(chain);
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

/// The hull with its last vertex repeated to make four, or the points themselves if not finite.
#[cold]
pub fn of_four(mut points: [Point; 4]) -> [Point; 4] {
    if points.iter().all(|point| point.is_finite()) {
        let len = in_place(&mut points);
        let last = points[len - 1];
        points[len..].fill(last);
    }
    points
}

/// True for most posed hulls: every corner turns left, and the ring goes round only once.
fn is_hull(ring: &[Point]) -> bool {
    let corners = || edges(ring).zip(ring.iter().cycle().skip(2));
    let is_peak =
        |&([a, b], &c): &([Point; 2], &Point)| lexical(a, b).is_lt() && lexical(b, c).is_gt();
    corners().all(|(edge, &next)| orientation(edge, next).is_gt())
        && corners().filter(is_peak).count() == 1
}

/// Into lexical order. Every query links the hull, and the standard sort would add 16 KB to it.
fn heap_sort(points: &mut [Point]) {
    let sift_down = |heap: &mut [Point], mut parent: usize| {
        while 2 * parent + 1 < heap.len() {
            let left = 2 * parent + 1;
            let child = left
                + usize::from(left + 1 < heap.len() && lexical(heap[left], heap[left + 1]).is_lt());
            if lexical(heap[parent], heap[child]).is_ge() {
                break;
            }
            heap.swap(parent, child);
            parent = child;
        }
    };
    (0..points.len() / 2).rev().for_each(|parent| sift_down(points, parent));
    for end in (1..points.len()).rev() {
        points.swap(0, end);
        sift_down(&mut points[..end], 0);
    }
}
