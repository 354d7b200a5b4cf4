//! Whether one chain of segments passes through another, exactly. This is what `penetrates` means
//! for two shapes with no area.
//!
//! Chain `a` passes through chain `b` if it comes from one side of `b` and leaves on the other. The
//! simple case is two segments that cross at a point inside both. But the chains may also meet at a
//! vertex, or run together for a while, and then no one pair of segments tells:
//!
//! ```text
//!        a \                 a \                      a \       /
//!           \                   \                        \     /
//!     b -----o-----       b -----o=====o-----       b ----o===o-----
//!            |                          \
//!            |                           \
//!     passes through,     passes through, after     only touches
//!     at a vertex         running along `b`
//! ```
//!
//! So wherever `a` arrives on `b`, the test notes which side it came from. It then walks along both
//! chains until they part, and compares the side on which `a` leaves. A chain has no sides where it
//! ends or turns straight back, so a walk that reaches such a point of `b` finds nothing.

use super::fill::ends_that_touch;
use super::outline::PlacedOutline;
use super::parts::Part;
use super::proxy::Proxy;
use super::traverse::any_parts;
use crate::math::exact::{cross_properly, orientation};
use crate::math::{Both, lexical, sorted, widened};
use crate::shape::Point;

/// Whether the edges of one shape pass through those of the other.
///
/// Both shapes must be sharp, and neither a union. The result means something only if neither has
/// an area.
pub fn passes_through(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    debug_assert!(!matches!(a, Proxy::Union(_)) && !matches!(b, Proxy::Union(_)));
    // Each step of a walk ends at a vertex of one chain. This allows two steps for every vertex,
    // and is only a backstop against a walk that does not end.
    let max_steps = 2 * (a.vertices().len() + b.vertices().len());
    any_parts(a, b, &mut |own, other| {
        let own = ChainRun::of(a, own);
        let other = ChainRun::of(b, other);
        if cross_properly(own.ends, other.ends) {
            return true;
        }
        // Each chain takes a turn as the walker, since only the walker may turn straight back.
        ends_that_touch(own.ends, other.ends).any(|point| {
            [(own, other), (other, own)].into_iter().any(|(walker, divider)| {
                changes_side(walker, divider, point, max_steps) == Some(true)
            })
        })
    })
}

/// Follows the chain of `walker` from `point`, where it arrives on the chain of `divider`, until
/// the two part. Returns whether it leaves on the other side from the one that it came from.
/// `point` must be on both runs.
///
/// Returns `None` if the chains were together already before `point`, since the walk from where
/// they joined covers that. Also returns `None` if either chain ends, or the divider turns straight
/// back, before they part.
fn changes_side(
    mut walker: ChainRun<'_>,
    mut divider: ChainRun<'_>,
    mut point: Point,
    max_steps: usize,
) -> Option<bool> {
    let came_from = walker.leaving(point, Towards::Start)?.end(Towards::Start);
    let ChainStep::Leaves { to_the_left: came_from_left } = divider.step_from(point, came_from)?
    else {
        return None;
    };
    for _ in 0..max_steps {
        walker = walker.leaving(point, Towards::End)?;
        let target = walker.end(Towards::End);
        match divider.step_from(point, target)? {
            ChainStep::Leaves { to_the_left } => return Some(to_the_left != came_from_left),
            ChainStep::Follows { run, far_end } => {
                // Go on to whichever run ends first. Along one line, lexical order is the order of
                // the points.
                let [lesser, greater] = sorted([far_end, target]);
                point = if lexical(far_end, point).is_lt() { greater } else { lesser };
                divider = run;
            }
        }
    }
    None
}

/// A direction along a chain. Its value is an index into a pair of ends or neighbours.
#[derive(Clone, Copy)]
enum Towards {
    Start = 0,
    End = 1,
}

/// Where a step from a point of a chain goes, relative to that chain.
enum ChainStep<'a> {
    /// It leaves the chain, on the left or the right as seen in the chain's direction.
    Leaves { to_the_left: bool },
    /// It goes along `run`, in either direction, towards that run's `far_end`.
    Follows { run: ChainRun<'a>, far_end: Point },
}

/// One straight run of a chain, from which the runs before and after it can be reached.
#[derive(Clone, Copy)]
struct ChainRun<'a> {
    /// The ends, in the chain's direction.
    ends: [Point; 2],
    /// The outline, and the number of an edge in this run. A lone segment or point has none.
    source: Option<(PlacedOutline<'a>, u32)>,
}

impl<'a> ChainRun<'a> {
    /// Returns the run for a part of `shape`. A small shape must be flat, and is taken as the
    /// segment between its extreme vertices.
    fn of(shape: Proxy<'a>, part: Part<'_>) -> Self {
        if let Some(outline) = shape.index() {
            return Self::in_outline(outline, part.id.edge);
        }
        let vertices = shape.vertices();
        Self { ends: vertices.iter().copied().fold([vertices[0]; 2], widened), source: None }
    }

    /// Returns the run that an edge of an outline is in.
    fn in_outline(outline: PlacedOutline<'a>, edge: u32) -> Self {
        Self { ends: outline.run(edge), source: Some((outline, edge)) }
    }

    #[inline]
    fn end(self, towards: Towards) -> Point {
        self.ends[towards as usize]
    }

    /// Returns the run by which the chain leaves `point`, which is on this run, in one direction.
    /// That is this run unless `point` is its end. Returns `None` if the chain ends at `point`.
    fn leaving(self, point: Point, towards: Towards) -> Option<Self> {
        if self.end(towards) != point {
            return Some(self);
        }
        let (outline, edge) = self.source?;
        let next = Self::in_outline(outline, outline.neighbours(edge)[towards as usize]?);
        // A ring that is a single point is its own neighbour, and leads nowhere.
        (next.end(towards) != point).then_some(next)
    }

    /// Returns where a step from `point`, which is on this run, goes if it heads for `target`.
    /// Returns `None` if the chain ends or turns straight back at `point`.
    fn step_from(self, point: Point, target: Point) -> Option<ChainStep<'a>> {
        let in_same_direction = |a: Point, b: Point| {
            lexical(point, a) == lexical(point, b) && orientation([point, a], b).is_eq()
        };
        let incoming = self.leaving(point, Towards::Start)?;
        let outgoing = self.leaving(point, Towards::End)?;
        let before = incoming.end(Towards::Start);
        let after = outgoing.end(Towards::End);
        if in_same_direction(before, after) {
            return None;
        }
        for (run, far_end) in [(incoming, before), (outgoing, after)] {
            if in_same_direction(far_end, target) {
                return Some(ChainStep::Follows { run, far_end });
            }
        }
        // At a left turn, the chain's left side is the wedge that is left of both runs. At any
        // other point, it is all that is left of either.
        let [left_of_incoming, left_of_outgoing] =
            [[before, point], [point, after]].both(|line| orientation(line, target).is_gt());
        let turns_left = orientation([before, point], after).is_gt();
        let to_the_left = if turns_left {
            left_of_incoming && left_of_outgoing
        } else {
            left_of_incoming || left_of_outgoing
        };
        Some(ChainStep::Leaves { to_the_left })
    }
}
