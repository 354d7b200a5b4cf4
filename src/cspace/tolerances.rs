//! Every geometric tolerance of `cspace/`, with the reason for its value.
//!
//! There are two kinds of rounding. Shapes are stored in `f32`, so tiles that were meant to be
//! flush may be a *float step* (an ulp) out of line. They are measured in `f64`, whose far smaller
//! rounding is covered by each obstacle's *error bound*, 2⁻⁴⁴ of its size. No tolerance is an
//! absolute length, so no unit of length is preferred. The end of a name gives the unit.
//!
//! ```text
//!  error bounds   1/2     1        16          256        1024        4096
//!              ----+------+--------+-----------+----------+-----------+----> . . .
//!                touch   a ray   a thin      the least   a neighbour  a thin mover
//!                        stops   mover's     slop of a   is touched   stops short
//!                                slop        thick one
//!
//!  float steps        1           2.5          8          10
//!        . . . -------+-----------+------------+----------+---->
//!                 one rounding   a slop     law 7's e    a narrower mover is thin
//! ```
//!
//! A float step is usually about 2²⁰ error bounds, so the two scales are far apart. Next to the
//! origin, where `f32` is very fine, they can cross.
//!
//! A plain factor of two is left in the code that uses it. It allows for two measures, or two
//! shapes, that may each be off by the tolerance. Counts of steps and the sizes of buffers are not
//! geometric, and stay with their code too.
//!
//! A *slop* is the overlap that a cast ignores (see [`Slop`]). "Empirical" means that the value
//! passes the tests and the soak, a long run of the random ones, and has no derivation.

use super::obstacle::CObstacle;
use crate::composite::{Parts, Proxy};
use crate::convex::ENTRY_ERROR_BOUNDS;
use crate::math::{max, min, pow2, ulp};
use crate::shape::{Bounds, Point};
use glam::DVec2;

// Angles.

/// Angles that differ by less than this are the same. It serves for pseudo-angles in quarter turns,
/// and for the dot product of unit vectors near a right angle.
///
/// It lies between the error of an `f64` normal, under 2⁻⁴⁴, and the 2⁻²⁴ to which an `f32` normal
/// is rounded. Its place between those is empirical.
pub const SAME_ANGLE: f64 = pow2(-30);

/// Two unit normals are the same if their squared distance is below this. That is an angle of 2⁻⁴⁰,
/// which leaves ample room for the rounding of normals of exactly parallel edges. Empirical.
pub const SAME_NORMAL_SQUARED: f64 = pow2(-80);

/// Two lines are parallel, and have no crossing, if the sine between them is at most this. It is 32
/// roundings of `f64`, so a smaller sine may be nothing but the error of the two normals.
pub const PARALLEL_SINE: f64 = pow2(-48);

/// An edge is perpendicular to a normal if the cosine between them is at most this. The normal may
/// have been rounded to `f32`, which turns it by up to 2⁻²⁴, and this is four times that.
pub const PERPENDICULAR_COSINE: f64 = pow2(-22);

/// Two faces make a narrow wedge if the dot product of their normals is below this, which is a
/// wedge of about 8°. Empirical.
pub const NARROW_WEDGE_COSINE: f64 = -0.99;

// A point or a ray against one obstacle.

/// A point that is outside an obstacle by no more than this touches it, and which side it is on is
/// in doubt. It is half of the one error bound at which a ray aims to stop.
pub const TOUCH_ERROR_BOUNDS: f64 = 0.5;

/// A cached obstacle whose box is further than this from a query's reach is not visited. It matches
/// [`NEIGHBOUR_ERROR_BOUNDS`], from which a neighbour still counts as touched.
pub const CACHE_MARGIN_ERROR_BOUNDS: f64 = 1024.0;

// Slop: the overlap that a cast takes for rounding.

/// An overlap of up to this many float steps on each axis is rounding: half a step from placing
/// the mover, and one for each of two tiles that were meant to be flush.
pub const SLOP_ULPS: f64 = 2.5;

/// The most slop that is allowed for the rounding of `f64`. It is also the least slop of a thick
/// mover, and takes over next to the origin, where float steps vanish. Empirical.
pub const MAX_SLOP_ERROR_BOUNDS: f64 = 256.0;

/// The slop of a thin mover, which is allowed only the rounding of `f64`. It must be above
/// [`ENTRY_ERROR_BOUNDS`], so that a mover touches what has stopped it. Otherwise it is empirical.
pub const THIN_SLOP_ERROR_BOUNDS: f64 = 16.0;

/// An obstacle's own float step counts towards the slop up to this many times the mover's, so that
/// a vast floor does not make a small ball coarse. Empirical.
pub const MAX_COARSENESS_RATIO: f64 = 64.0;

/// A mover that is no wider than this is thin.
///
/// One that is two slops wide could lie along an internal edge and overlap the part on each side by
/// only a slop, so that neither would stop it. This is twice that width.
pub const THIN_WIDTH_SLOPS: f64 = 4.0;

// Which faces a mover touches.

/// A face of a sharp obstacle is touched if the mover is no further than this behind it, or past
/// its end. The cast allows one slop, and the second is an empirical margin.
pub const BEHIND_FACE_SLOPS: f64 = 2.0;

/// An obstacle is touched from up to this far outside it. It is more than [`BEHIND_FACE_SLOPS`], so
/// that where one part's cone ends at an internal edge, the next part is there to go on with it.
pub const APART_SLOPS: f64 = 3.0;

/// An obstacle is also touched from this far outside it.
///
/// One obstacle counts as reached from [`MAX_SLOP_ERROR_BOUNDS`]. All the others at its corner must
/// then be touched, though each measures to its own faces and with its own error bound. With less,
/// a ball that went into the corner of a room bounced off the diagonal between two triangles. The
/// factor is empirical, and the result must stay well under [`CLEARANCE_ERROR_BOUNDS`].
pub const NEIGHBOUR_ERROR_BOUNDS: f64 = 4.0 * MAX_SLOP_ERROR_BOUNDS;

/// A mover that is just outside one face of a sharp obstacle also touches the faces that are within
/// this many times that distance, since a corner is further away than a face that leads to it at a
/// shallow angle. It covers angles down to about 4°, and is empirical.
pub const SHALLOW_CORNER_RATIO: f64 = 16.0;

// Casts.

/// A move that is shorter than this is not cast. It is far below the least `f32`, 2⁻¹⁴⁹, so it is
/// no motion, and far above 2⁻⁵¹¹, under which the square of a length underflows.
pub const MIN_CAST_LENGTH: f64 = pow2(-200);

/// A cast still looks at an obstacle that it enters this far past the first so far. Each of the two
/// entries may be off by [`ENTRY_ERROR_BOUNDS`], so they may be a tie.
pub const TIE_ERROR_BOUNDS: f64 = 2.0 * ENTRY_ERROR_BOUNDS;

/// A thick mover that stops this near its contact plane is put exactly on it. The ray stops within
/// [`ENTRY_ERROR_BOUNDS`], and that is doubled because the plane may be a neighbour's.
pub const ON_PLANE_ERROR_BOUNDS: f64 = 2.0 * ENTRY_ERROR_BOUNDS;

/// A thin mover stops this far short of its contact plane, so that no later measure mistakes which
/// side it is on, or takes it to be touching. The factor is empirical.
pub const CLEARANCE_ERROR_BOUNDS: f64 = 256.0 * THIN_SLOP_ERROR_BOUNDS;

/// A thin mover gets its clearance by backing along its path, which takes ever longer as the path
/// grazes the plane. Below this sine, about 1°, it settles for less clearance. Empirical.
pub const MIN_BACK_OFF_SINE: f64 = 1.0 / 64.0;

/// How far before a touch a thin mover steps aside, so that it goes round a corner and not into
/// it. Empirical.
pub const SIDESTEP_RUN_UP_SLOPS: f64 = 8.0;

/// A sidestep is tried only if this share of it would clear the obstacle. The rest is to spare: a
/// point that has stepped round one corner can be exactly one sidestep from a second corner on its
/// other side. Empirical.
pub const SIDESTEP_TRIAL_SHARE: f64 = 0.875;

// Sweeps, contacts and manifolds.

/// At the time of impact of two convex parts, they are within this share of their size of touching.
/// It is 256 error bounds, like [`MAX_SLOP_ERROR_BOUNDS`], and is empirical.
pub const IMPACT_SLOP_SHARE: f64 = pow2(-36);

/// The slop with which a contact looks for the faces at the end of its minimum translation. Only
/// `f64` has rounded there, so it matches [`THIN_SLOP_ERROR_BOUNDS`].
pub const CONTACT_SLOP_ERROR_BOUNDS: f64 = 16.0;

/// For a manifold, parts that are this many float steps apart still adjoin. It is at most half of
/// law 7's e, and is empirical.
pub const FLUSH_ULPS: f64 = 4.0;

/// A manifold tests a face no nearer than this to its ends, where a neighbour may rise that covers
/// none of it. The test takes in what is within one slop, and the rest is an empirical margin.
pub const FACE_INSET_SLOPS: f64 = 4.0;

/// A manifold's point is named after a vertex if it is within this share of the shorter edge from
/// that vertex. So in a stack of equal boxes, the ids do not flicker between one box's corner and
/// the other's. Empirical.
pub const SAME_VERTEX_SHARE: f64 = pow2(-7);

// Depenetration.

/// A bound on how far a point of the mover strays when a translation is rounded to `f32` and then
/// added to each vertex. Those two roundings come to one float step on each axis, or 1.5 in all,
/// and the rest is an empirical margin.
pub const ROUNDING_MARGIN_ULPS: f64 = 4.0;

/// A shape that is wider than this surely keeps a solid middle when its vertices are rounded. The
/// margin over [`ROUNDING_MARGIN_ULPS`] on each side is empirical.
pub const SOLID_WIDTH_ULPS: f64 = 32.0;

/// When a crossing of two faces is sought, each counts as longer by up to this.
///
/// Near a tangent, the crossing of an arc loses half its digits, so it is far less sure than one
/// error bound. The value is empirical.
pub const CROSSING_ERROR_BOUNDS: f64 = pow2(16);

/// That extra length is capped at this share of a float step, so that it stays below the overlap
/// that the search ignores. Empirical.
pub const MAX_CROSSING_ULPS: f64 = 0.25;

/// After a refusal, crossings that are within this share of a float step are skipped, as they round
/// to the same translation. Without it, specks that were far smaller than a float step used up the
/// budget. The value is empirical.
pub const SAME_CROSSING_ULPS: f64 = pow2(-20);

/// To learn whether a neighbour lies flush against a face, the search tests a point this far off
/// the face. That is clear of the two error bounds by which the point must be inside. Empirical.
pub const FLUSH_PROBE_ERROR_BOUNDS: f64 = 8.0;

/// That point is this many times as far along the face as it is off it, so a neighbour that leans
/// away by more than about 0.05° is not flush. Empirical.
pub const FLUSH_PROBE_RATIO: f64 = pow2(10);

/// A chord starts this far from where two boundaries meet, so that rounding its start to `f32`
/// leaves it on the same side of both. Empirical.
pub const CHORD_INSET_ULPS: f64 = 16.0;

// -------------------------------------------------------------------------------------------------
// Slop
//
// How much overlap a cast takes for rounding, and when a mover is too thin to be allowed any.
//
// Tiles that were meant to be flush may be a float step out of line, and a mover that rests on
// them has been rounded too. An exact cast would stop at each such step. So a cast ignores an
// overlap of up to a *slop*, which is a few float steps at the mover's coordinates.
//
//       +-------+                                        +-----------+
//       | mover | -->  +--------  } a slop               |     A     |
//    ---+-------+------+                       o---o --> + - - - - - +
//            A         :    B                            |     B     |
//                                                        +-----------+
//    A thick mover glides on over B.       A thin one would slip in between A and B,
//                                          overlapping neither by more than a slop.
//
// That is safe only for a mover that is several slops wide. A narrower one is *thin*, and is
// allowed only the rounding of `f64`. Float steps differ between the axes and grow away from the
// origin, so both the slop and being thin depend on the direction and on the place.

/// What it takes to work out the slop of one mover, at one place on a cast.
///
/// It is made once for a mover, since that reads the whole shape. [`Self::towards`] and
/// [`Self::at`] then move it cheaply. A place is a translation, and a coordinate counts by its
/// absolute value.
#[derive(Clone, Copy, Default)]
pub struct Slop {
    /// The mover's bounds, before any translation.
    pub bounds: Bounds,
    /// A lower bound on the mover's least width. For a union, it is that of the thinnest child.
    thickness: f64,
    /// The mover's largest coordinate on each axis at this place, which sets the float steps.
    extent: DVec2,
    /// The same where the cast ends. The rounding of a velocity adds up to a float step there.
    extent_at_end: DVec2,
    /// An upper bound on the slop that `f32` causes here, with any obstacle and in any direction.
    pub upper_bound: f64,
    /// Whether this was made by [`Self::fixed`], so that `upper_bound` is the slop in every
    /// direction.
    is_fixed: bool,
}

/// What a mover is allowed against one obstacle, along one direction.
#[derive(Clone, Copy)]
pub struct OverlapAllowance {
    /// The overlap that counts as a mere touch.
    pub depth: f64,
    /// Whether the mover is thin along this direction.
    pub is_thin: bool,
}

impl Slop {
    /// Returns the slop of a shape at `translation`, on a cast that ends there.
    /// The shape is the mover, before any translation.
    pub fn new(shape: &Proxy<'_>, translation: DVec2) -> Self {
        let mut thickness = f64::INFINITY;
        shape.for_each_shape(&mut |shape| thickness = min(thickness, thickness_of(shape)));
        Self { bounds: shape.bounds(), thickness, ..Self::default() }
            .towards(translation)
            .at(translation)
    }

    /// Returns a slop of `upper_bound` in every direction, under which the mover counts as thin.
    ///
    /// It is for `sweep` and `contact`, which take their shapes as exact and so allow only for the
    /// rounding of `f64`. It knows nothing of the mover, so it serves only to find cones, through
    /// [`Self::allowance`], [`Self::max_allowance`] and [`Self::closes_cracks`].
    pub(super) fn fixed(upper_bound: f64) -> Self {
        Self { upper_bound, is_fixed: true, ..Self::default() }
    }

    /// Returns the same mover's slop on a cast that ends at `translation`. Call [`Self::at`] on the
    /// result, to bring `upper_bound` up to date.
    pub fn towards(self, translation: DVec2) -> Self {
        debug_assert!(!self.is_fixed, "a fixed slop belongs to no cast");
        Self { extent_at_end: self.bounds.extent(translation), ..self }
    }

    /// Returns the slop at another place on the same cast, where the float steps may differ.
    pub fn at(self, translation: DVec2) -> Self {
        debug_assert!(!self.is_fixed, "a fixed slop belongs to no cast");
        let extent = self.bounds.extent(translation);
        let coarsest =
            max(extent.max_element() * MAX_COARSENESS_RATIO, self.extent_at_end.max_element());
        // A slanted direction takes in the float steps of both axes.
        let upper_bound = 2.0 * SLOP_ULPS * ulp(coarsest);
        Self { extent, upper_bound, ..self }
    }

    /// Returns the mover's float step on each axis, at the place last given to [`Self::at`]. It is
    /// the unit in which callers allow for rounding the mover's position to `f32`.
    pub fn ulps(&self) -> DVec2 {
        self.extent.map(ulp)
    }

    /// Returns the float step on each axis where the mover meets a part whose largest coordinates
    /// are `extent`. Either may have been rounded, so the coarser counts. But the part's counts
    /// only up to [`MAX_COARSENESS_RATIO`] times the mover's, or the mover's at the end of the cast
    /// if that is more.
    #[inline]
    pub fn ulps_with(&self, extent: Point) -> DVec2 {
        let coarsest = (self.extent * MAX_COARSENESS_RATIO).max(self.extent_at_end);
        self.extent.max(extent.as_dvec2().min(coarsest)).map(ulp)
    }

    /// Returns the slop along a unit vector that the mover's own rounding causes, whatever it
    /// meets. A cast uses it for a contact plane, which may run on over parts of any size.
    #[inline]
    pub(super) fn own_along(&self, normal: DVec2) -> f64 {
        normal.abs().dot(self.ulps()) * SLOP_ULPS
    }

    /// Returns the slop against an obstacle along a unit vector, and whether the mover is thin that
    /// way. A thin mover may not overlap by this slop, but uses it as the length of a sidestep.
    #[inline(never)]
    pub fn along(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> (f64, bool) {
        // Next to the origin, a float step is smaller than the error bound.
        let least = MAX_SLOP_ERROR_BOUNDS * obstacle.error_bound;
        let slop_for = |ulps: DVec2| max(normal.abs().dot(ulps) * SLOP_ULPS, least);
        let slop = slop_for(self.ulps_with(obstacle.extent));
        if self.thickness > THIN_WIDTH_SLOPS * slop {
            return (slop, false);
        }
        // A coarse obstacle does not make the mover thin. The slop shrinks to suit its width.
        let width = self.width(obstacle, normal);
        if width > THIN_WIDTH_SLOPS * slop_for(self.ulps()) {
            (min(slop, width / THIN_WIDTH_SLOPS), false)
        } else {
            (slop, true)
        }
    }

    /// Returns how deep the mover may overlap an obstacle along a unit vector.
    ///
    /// A mover that is thin in any direction is allowed only the rounding of `f64`, in every
    /// direction. Otherwise a segment's tip could sink through one line and catch on the next.
    #[inline(never)]
    pub(super) fn allowance(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> OverlapAllowance {
        if self.is_fixed {
            return OverlapAllowance { depth: self.upper_bound, is_thin: true };
        }
        let (slop, is_thin) = self.along(obstacle, normal);
        let depth = if is_thin || self.may_be_thin(0.0) {
            THIN_SLOP_ERROR_BOUNDS * obstacle.error_bound
        } else {
            slop
        };
        OverlapAllowance { depth, is_thin }
    }

    /// Returns the width, along a unit vector, of the mover's part in an obstacle. An edge of a
    /// filled shape has no width itself, so it gets the thickness of the shape.
    /// The width limits the slop, and tells when rounding has taken the mover through a part.
    pub fn width(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> f64 {
        if obstacle.own_edge.is_some_and(|edge| edge.is_filled) {
            self.thickness
        } else {
            obstacle.own_width(normal)
        }
    }

    /// Whether the mover, less `margin` on each side, may be thin in some direction, here or at the
    /// end of the cast. If not, callers skip the care that a thin mover needs. If so, only
    /// [`Self::along`] can tell for a given direction.
    ///
    /// `margin` is how far a snap may move each vertex, and is zero during a cast.
    pub fn may_be_thin(&self, margin: f64) -> bool {
        let float_step = ulp(self.extent.max(self.extent_at_end).max_element());
        // The slop is doubled because a slanted direction takes in the float steps of both axes.
        self.thickness - 2.0 * margin <= THIN_WIDTH_SLOPS * 2.0 * SLOP_ULPS * float_step
    }

    /// Returns an upper bound on any [allowance](Self::allowance), for a search of the obstacles
    /// that may be touched. It leaves out the error bounds, which every search adds for itself.
    pub(super) fn max_allowance(&self) -> f64 {
        // `upper_bound` would be safe for a thin mover too, but on a ray with no end it is so large
        // that the search would take in the whole level.
        if !self.is_fixed && self.may_be_thin(0.0) { 0.0 } else { self.upper_bound }
    }

    /// Whether a *crack* with this normal is closed to the mover. A crack is a gap of no width
    /// between two obstacles.
    ///
    /// For a mover that is thin across it, a crack is an internal edge, and is closed. For any
    /// other it is a shaft of exactly the mover's width, along which the mover may slide.
    #[inline(never)]
    pub(super) fn closes_cracks(&self, obstacle: &CObstacle<'_>, normal: DVec2) -> bool {
        if self.is_fixed {
            return true;
        }
        if !self.may_be_thin(0.0) {
            return false;
        }
        let (_, is_thin) = self.along(obstacle, normal);
        is_thin
    }
}

/// Estimates the least width of a shape that is not a union. For a filled outline that is its area
/// over its box's diagonal, as it is for a convex shape. A polyline has none.
///
/// [`Slop`] judges by it whether the mover is thin. It is never more than the shape's overall
/// width, but does not see a narrow spike on a wide polygon.
fn thickness_of(shape: &Proxy<'_>) -> f64 {
    match shape {
        Proxy::Convex(convex, _) => convex.thickness(),
        _ if shape.is_filled() => max(shape.area() / shape.bounds().diagonal(), 0.0),
        _ => 0.0,
    }
}
