//! Witnesses: points of one shape that are deep in a fill of the other.
//!
//! An outline's obstacles come from its edges, so none of them covers a translation at which a
//! piece of one shape lies wholly in the other's fill. One point of that piece proves the overlap,
//! for as long as it stays in the fill. So a walk can jump to where that point meets an edge.
//!
//! ```text
//!     +-------------------+
//!     |  polygon          |      The mover has two children. One slides along a face at a,
//!     |      +---+        |      and the other touches nothing. Its middle w is a witness
//!     |      | w | - - - -x      that the mover is not free until w gets to x.
//!     |      +---+        |
//!     +----a--------------+
//!         / \  --->
//! ```
//!
//! A *walk* goes along a face of an obstacle, in search of a translation that frees the mover. Its
//! `FaceCursor` is offered the points that it may jump to. The search starts at the translation
//! `origin`, and an *offset* is a translation less that.

use super::boundary::FaceCursor;
use super::shortcuts::{is_deep_in_fill, mean_vertex, square_around};
use crate::composite::{Part, Parts, Proxy, any_part_near};
use crate::convex::RELATIVE_ERROR;
use crate::math::{Both, Rect, taxicab, to_f32};
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// The most parts of each shape that are tried. With more, a witness may be missed, which
/// costs only time. Empirical.
const MAX_TRIED_PARTS: u32 = 32;

/// A point of one shape that has been found deep in a fill of the other shape.
#[derive(Clone, Copy)]
pub struct Witness {
    /// The point, in the frame of its own shape.
    point: DVec2,
    /// Whether it is a point of the mover, and not of the level.
    is_own: bool,
}

/// Finds and tests witnesses at one point of a walk.
pub struct WitnessFinder<'a> {
    pub mover: &'a dyn Parts,
    pub level: &'a dyn Parts,
    /// The translation at which the search starts.
    pub origin: DVec2,
    /// The walk's point, as an offset.
    pub offset: DVec2,
    /// How far the rest of the walk may go from that point.
    pub reach: f64,
    /// A bound on the rounding of a point there, in the frame of either shape.
    pub rounding: f64,
    pub budget: &'a Budget,
}

impl WitnessFinder<'_> {
    /// Returns a witness for the walk's point, and offers `cursor` the points at which it may stop
    /// being one. It tries only the middle of each part, so `None` proves nothing. Where edges line
    /// up, the middle may be buried though every vertex is on the surface.
    pub fn find(&self, cursor: &mut FaceCursor<'_>) -> Option<Witness> {
        self.find_in(true, cursor).or_else(|| self.find_in(false, cursor))
    }

    /// Does the work of [`Self::find`] among the parts of the mover if `is_own`, and otherwise
    /// among those of the level.
    #[inline(never)]
    fn find_in(&self, is_own: bool, cursor: &mut FaceCursor<'_>) -> Option<Witness> {
        let (fills, sign) = self.other_side(is_own);
        let (parts, _) = self.other_side(!is_own);
        let into_frame_of_parts = to_f32((self.origin + self.offset) * -sign);
        let near_fills = fills.bounds().core.translated_outwards(into_frame_of_parts, 0.0);
        let mut found = None;
        let mut tried = 0;
        any_part_near(parts, near_fills, 0.0, |part: &Part<'_>| {
            self.budget.spend(1);
            tried += 1;
            let witness = Witness { point: mean_vertex(part.convex), is_own };
            found = self.holds(witness, cursor).then_some(witness);
            found.is_some() || tried == MAX_TRIED_PARTS
        });
        found
    }

    /// Whether a witness is so deep in a fill, at the walk's point, that no rounding frees the
    /// mover. If so, `cursor` is offered the points at which it meets the edges of that fill.
    #[inline(never)]
    pub fn holds(&self, witness: Witness, cursor: &mut FaceCursor<'_>) -> bool {
        let (fills, sign) = self.other_side(witness.is_own);
        let point = to_f32(witness.point + (self.origin + self.offset) * sign);
        fills.any_shape(Rect::around(&[point]), &mut |shape: &Proxy<'_>| {
            // The edges of a vast shape are crossed with an error that is as vast.
            let error_bound = RELATIVE_ERROR * taxicab(shape.bounds().extent(DVec2::ZERO));
            let margin = self.rounding + error_bound;
            if !is_deep_in_fill(point, margin, shape, self.budget) {
                return false;
            }
            let ahead = square_around(point, self.reach + margin);
            shape.any_edge(ahead, &mut |edge: [Point; 2]| {
                self.budget.spend(1);
                // The offsets that put the witness on each end of the edge.
                let ends = edge.both(|end| (end.as_dvec2() - witness.point) * sign - self.origin);
                cursor.offer_segment(ends, margin);
                false
            });
            true
        })
    }

    /// Returns the shape that a witness is not a point of, and the factor on the mover's
    /// translation that takes the witness into that shape's frame. `is_own` is true for a point of
    /// the mover.
    fn other_side(&self, is_own: bool) -> (&dyn Parts, f64) {
        if is_own { (self.level, 1.0) } else { (self.mover, -1.0) }
    }
}
