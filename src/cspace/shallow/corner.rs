//! The shortest push out of a few sharp parts at once, for when no single part's push frees the
//! shape.
//!
//! A sharp shape is free of a sharp part just if it is beyond one *face* of their Minkowski
//! difference, which is a half-plane of translations. So a push must choose a face of each part.
//! This is a branch and bound over those choices:
//!
//! 1. Take the shortest push that is beyond all the faces chosen so far. At first it is zero.
//! 2. If that leaves the shape in some part, try each face of that part in turn, and go to 1.
//! 3. Drop any branch whose push is longer than the best, since more faces cannot shorten it.
//!
//! ```text
//!            |######
//!            |######      The floor's top gives the push a, which is still in the wall. Adding
//!      b <-- a######      the wall's side gives b.
//!     -------|------
//!     #######*######
//! ```

use crate::cspace::tolerances::{MAX_SLOP_ERROR_BOUNDS, PARALLEL_SINE, SAME_NORMAL_SQUARED};
use crate::math::{max, min};
use core::ops::Range;
use glam::DVec2;

/// The most faces of all the parts together, the most that one branch may choose, and the most
/// branches. Past any of these the search gives up. All are empirical.
const MAX_FACES: usize = 48;
const MAX_CHOSEN: usize = 6;
const MAX_BRANCHES: u32 = 96;

/// The translations `t` for which `normal.dot(t) >= depth`. The normal is a unit vector.
#[derive(Clone, Copy, Default)]
struct Face {
    normal: DVec2,
    depth: f64,
}

/// A push, with the normals of the faces that it ends on. They are the same if there is only one.
#[derive(Clone, Copy)]
pub struct CornerPush {
    pub translation: DVec2,
    pub normals: [DVec2; 2],
}

/// One search. Add each part's faces, and then call [`Self::shortest`].
pub struct CornerSearch {
    /// The first `len` are in use, part after part.
    faces: [Face; MAX_FACES],
    len: usize,
    /// A bit for each of `faces` that is the last of its part.
    last_faces: u64,
    /// No push that is longer than this is wanted. It falls to the length of `best`.
    limit: f64,
    /// An overlap of up to this is only the rounding of `f64`.
    error_bound: f64,
    /// An overlap of up to this may be gone once the push is rounded to `f32`.
    rounding: f64,
    best: Option<CornerPush>,
    /// Whether another push, or another corner at the same place, is as short as `best`.
    is_tied: bool,
    branches: u32,
}

impl CornerSearch {
    #[inline(always)]
    pub fn new(limit: f64, error_bound: f64, rounding: f64) -> Self {
        let faces = [Face::default(); _];
        Self {
            faces,
            len: 0,
            last_faces: 0,
            limit,
            error_bound,
            rounding,
            best: None,
            is_tied: false,
            branches: 0,
        }
    }

    /// Adds a face of the current part, unless no push within the limit gets beyond it, as is so
    /// for a NaN. `None` if there is no room.
    #[inline(always)]
    pub fn add_face(&mut self, normal: DVec2, depth: f64) -> Option<()> {
        if depth <= self.limit {
            *self.faces.get_mut(self.len)? = Face { normal, depth };
            self.len += 1;
        }
        Some(())
    }

    /// Ends the current part. `None` if it has no face, so that no push within the limit leaves it.
    #[inline(always)]
    pub fn end_part(&mut self) -> Option<()> {
        let last_face = 1 << self.len.checked_sub(1)?;
        let has_face = self.last_faces & last_face == 0;
        self.last_faces |= last_face;
        has_face.then_some(())
    }

    /// Returns the shortest push out of all the parts. `None` if there is none within the limit, if
    /// two tie, or if the search gives up.
    pub fn shortest(&mut self) -> Option<CornerPush> {
        let start = CornerPush { translation: DVec2::ZERO, normals: [DVec2::ZERO; 2] };
        self.branch(start, &mut [0; MAX_CHOSEN], 0)?;
        self.best.filter(|_| !self.is_tied)
    }

    /// Goes on from `push`, which is the shortest that is beyond the faces whose indices are the
    /// first `count` of `chosen`. `None` if the search gives up.
    fn branch(
        &mut self,
        push: CornerPush,
        chosen: &mut [usize; MAX_CHOSEN],
        count: usize,
    ) -> Option<()> {
        self.branches += 1;
        let Some((blocker, depth)) = self.deepest_part(push.translation) else {
            self.keep_if_shorter(push);
            return Some(());
        };
        // Only an exact test can tell whether a shape fits a gap that is its own width to within
        // rounding.
        let may_fit = count > 0 && depth <= self.rounding;
        if may_fit || count == MAX_CHOSEN || self.branches > MAX_BRANCHES {
            return None;
        }
        for index in blocker {
            let longest = self.limit + self.tie();
            if let Some(next) = self.push_onto(self.faces[index], &chosen[..count])
                && next.translation.length_squared() <= longest * longest
            {
                chosen[count] = index;
                self.branch(next, chosen, count + 1)?;
            }
        }
        Some(())
    }

    /// Returns the indices of the faces of the part that the shape is deepest in at a translation,
    /// and that depth. `None` if it is in none.
    #[inline(always)]
    fn deepest_part(&self, translation: DVec2) -> Option<(Range<usize>, f64)> {
        let mut deepest = None;
        let mut greatest_depth = self.error_bound;
        let mut first = 0;
        let mut depth = f64::INFINITY;
        for (index, face) in self.faces[..self.len].iter().enumerate() {
            depth = min(face.depth - face.normal.dot(translation), depth);
            if self.last_faces >> index & 1 == 1 {
                if depth > greatest_depth {
                    greatest_depth = depth;
                    deepest = Some(first..index + 1);
                }
                first = index + 1;
                depth = f64::INFINITY;
            }
        }
        Some((deepest?, greatest_depth))
    }

    /// Returns the shortest push that ends on the line of `face` and is beyond the `chosen` faces,
    /// or `None` if there is none. A push that was short of `face` must end on its line once that
    /// is chosen too, since the region beyond all the faces is convex.
    #[inline(always)]
    fn push_onto(&self, face: Face, chosen: &[usize]) -> Option<CornerPush> {
        let foot = face.normal * face.depth;
        let along = face.normal.perp();
        // The span of the line that is beyond the chosen faces, and its nearest place to the foot.
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut nearest: f64 = 0.0;
        let mut second_normal = face.normal;
        for other in chosen.iter().map(|&index| self.faces[index]) {
            let short_by = other.depth - other.normal.dot(foot);
            let slope = other.normal.dot(along);
            if slope.abs() <= PARALLEL_SINE {
                if short_by > self.error_bound {
                    return None;
                }
                continue;
            }
            let crossing = short_by / slope;
            if slope > 0.0 {
                low = max(crossing, low)
            } else {
                high = min(crossing, high)
            }
            if short_by > self.error_bound && crossing.abs() > nearest.abs() {
                nearest = crossing;
                second_normal = other.normal;
            }
        }
        (low - self.tie() <= nearest && nearest <= high + self.tie()).then(|| CornerPush {
            translation: foot + along * nearest,
            normals: [face.normal, second_normal],
        })
    }

    /// Records a push that frees the shape, and is no longer than the limit but for a tie.
    fn keep_if_shorter(&mut self, push: CornerPush) {
        let length = push.translation.length();
        match self.best {
            Some(best) if length > self.limit - self.tie() => {
                let has = |normal: DVec2, normals: [DVec2; 2]| {
                    normals
                        .iter()
                        .any(|other| other.distance_squared(normal) <= SAME_NORMAL_SQUARED)
                };
                let is_same = best.translation.distance(push.translation) <= self.tie()
                    && (0..2).all(|i| {
                        has(push.normals[i], best.normals) && has(best.normals[i], push.normals)
                    });
                self.is_tied |= !is_same;
            }
            _ => {
                self.best = Some(push);
                self.limit = length;
                self.is_tied = false;
            }
        }
    }

    /// Two lengths that differ by no more than this are tied.
    #[inline(always)]
    fn tie(&self) -> f64 {
        MAX_SLOP_ERROR_BOUNDS * self.error_bound
    }
}
