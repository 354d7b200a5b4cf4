//! The proof for a shallow overlap, which spares `contact` and `push_out` their search.
//!
//! A shape that is free of the level is free of each part. So the push out of the deepest part is a
//! lower bound on every depenetration. If the shape is free of all the parts after that push, it is
//! the minimum translation.
//!
//! ```text
//!      . . . . . . . . . . .
//!      .       .---.       .       The parts in the dotted box are listed once. B is the
//!      .      (  c  )      .       deepest, and its push also clears A and C.
//!     ---._____`-^-'_______.--
//!      .A.      B      . C .
//! ```
//!
//! An edge does not show which side of it is filled. No edge enters the pushed shape, so it is all
//! in a fill or all outside, and one point of it tells which. After a short push, the old centre
//! `c` is such a point, and is tested while the parts are listed.
//!
//! The same holds for the shortest push out of several parts at once. If the shapes are sharp,
//! `corner.rs` finds that, so that the proof also serves a box against a kerb, or among short
//! edges. If it is too long for the dotted box, the parts are listed once more, in a larger one.
//!
//! Where two pushes tie, the proof fails, since the general code has a rule for that.

mod corner;

use super::cone::nearer_normal;
use super::contact::{ContactFace, PointName, TouchingPoints, contact_at};
use super::depenetrate::stays_solid;
use super::internal_edges::is_in_fill;
use super::tolerances::{MAX_SLOP_ERROR_BOUNDS, SAME_ANGLE, SAME_NORMAL_SQUARED, SOLID_WIDTH_ULPS};
use crate::composite::{
    CellRun, Part, PartId, Parts, PlacedOutline, Proxy, Union, any_part_near,
    for_each_edge_with_fill,
};
use crate::convex::{
    Contact, ConvexPair, Depenetration, RELATIVE_ERROR, facing_span, offset_from_segment, outward,
    parts_penetrate,
};
use crate::math::{Rect, max, min, offset, ones, sorted, sqrt, taxicab, to_f32, ulp, unit};
use crate::shape::{Aabb, Convex, Corners, Point};
use crate::work::Budget;
use core::hint::select_unpredictable;
use corner::{CornerPush, CornerSearch};
use glam::DVec2;

/// The deepest overlap that is tried, as a share of the radius of a disc inside the shape. It must
/// be under 1, to keep the centre inside. A greater share lists more parts. It is empirical.
const MAX_DEPTH_SHARE: f64 = 0.75;

/// The deepest overlap that is tried the second time, as a share of the shape's diagonal. It lets a
/// box out of a tile that is a little wider than itself. It is empirical.
const MAX_SECOND_DEPTH_SHARE: f64 = 0.6;

/// The most parts that are listed. Among more, as on a pixel mask, the proof seldom holds. It is
/// empirical.
const MAX_PARTS: usize = 16;

/// The parts of a level around one small convex shape.
pub struct Neighbourhood<'a> {
    shape: Convex<'a>,
    /// The faces of the shape's core, as many as it has vertices. A disc has none.
    faces: Option<[OwnFace; Convex::SMALL]>,
    /// A point that is well inside the shape.
    center: Point,
    /// The box around the shape's core.
    core: Rect,
    /// The box in which parts are listed.
    region: Rect,
    /// The longest push that keeps the shape in `region`, with room for its rounding.
    max_depth: f64,
    /// The float step of the shape's largest coordinate, after any such push.
    float_step: f64,
    /// The box around `region` and the cores of the listed parts, which sets the error bound.
    extent: Rect,
    /// A length that is far above the rounding of any measure between the shape and a listed part.
    error_bound: f64,
    /// The first `len` are in use. They are `Option`s so that a new list need not fill them in.
    parts: [Option<NearPart>; MAX_PARTS],
    len: usize,
    /// Whether every listed part is an edge with no radius.
    are_sharp_edges: bool,
}

/// One face of the shape's core, measured once for all the parts.
#[derive(Clone, Copy, Default)]
struct OwnFace {
    /// The vertex that it starts at.
    start: DVec2,
    /// Its outward unit normal, which is NaN if it has no length.
    normal: DVec2,
}

/// A copy of a part of up to four vertices. A search only lends a [`Part`].
#[derive(Clone, Copy)]
struct NearPart {
    /// The first `len` are in use, and the last of those is repeated.
    vertices: Corners,
    len: u8,
    radius: f32,
    id: PartId,
    source: Source,
}

/// What a part is a piece of.
#[derive(Clone, Copy)]
enum Source {
    /// It is a whole convex shape.
    Whole,
    /// It is a run of an outline, found through the one edge that has these `ends`.
    Outline { ends: [Point; 2] },
    /// It is a boundary edge of these cells.
    Grid(CellRun),
}

/// What the shape is tested against.
#[derive(Clone, Copy)]
pub enum Level<'a> {
    /// One shape, which is quicker to read directly.
    Shape(&'a Proxy<'a>),
    /// Any source of parts, in which a grid must give its boundary edges.
    Any(&'a dyn Parts),
}

impl Level<'_> {
    /// Runs `work` on the level as a source of parts, in which a grid gives its boundary edges.
    fn with_parts<T>(self, work: impl FnOnce(&dyn Parts) -> T) -> T {
        match self {
            Self::Shape(shape) => work(&shape.as_boundary()),
            Self::Any(parts) => work(parts),
        }
    }
}

/// What the proof has shown.
pub enum Shallow {
    /// The shape does not even touch the level.
    Apart,
    /// The shape penetrates the level, and this frees it by the shortest way.
    Overlap(ShallowOverlap),
}

/// A minimum translation.
pub struct ShallowOverlap {
    /// The face that a contact reports.
    pub(super) face: ContactFace,
    /// The normals of the two faces that it ends on, which are the same unless that is a corner.
    normals: [DVec2; 2],
    /// A bit for each listed part that the shape touches after the push, from the side of `face`.
    resting_on: u32,
}

/// The shortest push out of one part.
#[derive(Clone, Copy)]
struct Push {
    normal: DVec2,
    /// It is negative if the shape is apart from the part.
    depth: f64,
    /// Whether another direction is as short, to within rounding.
    is_tied: bool,
}

/// The listed part that the shape is deepest in.
#[derive(Clone, Copy)]
struct DeepestPart {
    index: usize,
    push: Push,
    /// A bit for each part that the push may bring the shape up against.
    in_reach: u32,
}

/// What a listing of the parts has found.
#[derive(Clone, Copy, PartialEq)]
enum Listing {
    /// They are all listed, and the shape's centre is in no fill.
    Outside,
    /// They are all listed, but its centre may be in a fill.
    Inside,
    /// They do not fit in the list.
    TooMany,
}

impl Listing {
    #[inline(always)]
    fn of(has_room: bool, is_inside: impl FnOnce() -> bool) -> Self {
        match has_room {
            false => Self::TooMany,
            true if is_inside() => Self::Inside,
            true => Self::Outside,
        }
    }
}

/// Listing the parts.
impl<'a> Neighbourhood<'a> {
    /// Makes an empty list for a valid shape. It is large, so [`Self::prove`] fills it in place.
    #[inline(always)]
    pub fn of(shape: Convex<'a>) -> Self {
        Self {
            shape,
            faces: None,
            center: shape.vertices[0],
            core: Rect { min: shape.vertices[0], max: shape.vertices[0] },
            region: Rect::default(),
            max_depth: 0.0,
            float_step: 0.0,
            extent: Rect::default(),
            error_bound: 0.0,
            parts: [None; _],
            len: 0,
            are_sharp_edges: true,
        }
    }

    /// Finds the shape's normals and its centre, and returns the radius of a disc about that which
    /// is inside the shape. `None` if it has too many vertices.
    #[inline(always)]
    fn measure_shape(&mut self) -> Option<f64> {
        let Convex { vertices, radius, .. } = self.shape;
        let mut inner_radius = f64::from(radius);
        if vertices.len() > 1 {
            self.core = self.shape.core_rect();
            let sum = vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
            self.center = to_f32(sum / vertices.len() as f64);
            let mut to_nearest_face = f64::INFINITY;
            let faces = self.faces.insert(Default::default());
            for (index, place) in faces.get_mut(..vertices.len())?.iter_mut().enumerate() {
                let edge = self.shape.edge(index);
                let normal = unit(outward(edge));
                // A NaN loses to any number here.
                to_nearest_face = min(offset(self.center, edge[0]).dot(normal), to_nearest_face);
                *place = OwnFace { start: edge[0].as_dvec2(), normal };
            }
            inner_radius += if to_nearest_face.is_finite() { to_nearest_face } else { 0.0 };
        }
        Some(inner_radius)
    }

    /// Empties the list, and sets the region for pushes of up to about `reach`. `None` if that is
    /// too near to a float step, as for a thin shape, or the region is past the range of `f32`.
    #[inline(always)]
    fn set_reach(&mut self, reach: f64) -> Option<()> {
        // The margin for rounding comes off the depth, so this need not be rounded outwards.
        let margin = self.shape.radius + reach as f32;
        let core = self.core;
        self.region = Rect { min: core.min - margin, max: core.max + margin };
        self.extent = self.region;
        self.len = 0;
        let largest_coordinate = self.region.extent().max_element();
        self.float_step = ulp(largest_coordinate.into());
        self.max_depth = reach - SOLID_WIDTH_ULPS / 2.0 * self.float_step;
        (largest_coordinate < f32::MAX && stays_solid(reach, self.float_step)).then_some(())
    }

    /// Lists the parts in the region, by the quickest way that suits the level.
    #[inline(never)]
    fn list(&mut self, level: Level<'_>) -> Listing {
        let listing = match level {
            Level::Shape(&Proxy::Outline(outline)) => Some(self.list_edges(outline)),
            Level::Shape(&Proxy::Union(union)) => self.list_children(&union),
            _ => None,
        };
        let listing = listing.unwrap_or_else(|| level.with_parts(|parts| self.list_parts(parts)));
        self.error_bound = RELATIVE_ERROR * taxicab(offset(self.extent.min, self.extent.max));
        listing
    }

    /// Lists the parts of any level.
    #[inline(never)]
    fn list_parts(&mut self, level: &dyn Parts) -> Listing {
        self.len = 0;
        let has_no_room = any_part_near(level, self.region, 0.0, |part| !self.add_part(part));
        Listing::of(!has_no_room, || is_in_fill(level, self.center, &Budget::default()))
    }

    /// Adds a part that a search has found. Returns false if there is no room for it.
    #[inline(never)]
    fn add_part(&mut self, part: &Part<'_>) -> bool {
        let source = match (part.outline, part.run) {
            (Some(outline), _) => Source::Outline { ends: outline.edge(part.id.edge) },
            (None, run) => run.map_or(Source::Whole, Source::Grid),
        };
        self.add(part.convex, part.id, source)
    }

    /// Lists the edges of one polygon or polyline, with one search of its tree.
    #[inline(always)]
    fn list_edges(&mut self, outline: PlacedOutline<'_>) -> Listing {
        let mut has_room = true;
        let is_in_fill =
            for_each_edge_with_fill(outline, self.region, self.center, |edge, ends| {
                // Sorted, so that the arithmetic is the same for either winding.
                let run = sorted(outline.run(edge));
                let id = PartId::default().with_edge(Some(edge as usize));
                has_room = self.add(Convex::new(&run, 0.0), id, Source::Outline { ends });
                has_room
            });
        Listing::of(has_room, || is_in_fill)
    }

    /// Lists the children of one compound, or the boundary of one grid. `None` if it has a child
    /// near that is not small and convex.
    #[inline(always)]
    fn list_children(&mut self, union: &Union<'_>) -> Option<Listing> {
        let region = self.region;
        let does_not_fit = &mut |part: &Part<'_>| !self.add_part(part);
        let has_no_room = union.algorithms().any_small_part(union, region, does_not_fit)?;
        // A centre that is in a convex child is too deep in it anyway. But a grid gives only edges.
        let is_in_cell = || {
            union.children.are_cells()
                && union.any(Rect::around(&[self.center]), &mut |_, _: &Proxy<'_>| true)
        };
        Some(Listing::of(!has_no_room, is_in_cell))
    }

    /// Adds a part to the list. Returns false if there is no room for it.
    #[inline(always)]
    fn add(&mut self, convex: Convex<'_>, id: PartId, source: Source) -> bool {
        let len = convex.vertices.len();
        let Some(place) = self.parts.get_mut(self.len).filter(|_| len <= 4) else { return false };
        let vertex = |index: usize| convex.vertices[index.min(len - 1)];
        let vertices = [vertex(0), vertex(1), vertex(2), vertex(3)];
        *place = Some(NearPart { vertices, len: len as u8, radius: convex.radius, id, source });
        self.len += 1;
        self.are_sharp_edges &= len == 2 && convex.radius == 0.0;
        let rect = if len == 2 { Rect::around(&vertices[..2]) } else { convex.core_rect() };
        self.extent = self.extent.union(rect);
        true
    }

    #[inline(always)]
    fn parts(&self) -> impl Iterator<Item = (usize, &NearPart)> {
        self.parts.iter().take(self.len).map_while(Option::as_ref).enumerate()
    }

    /// Returns a bit for each listed part.
    #[inline(always)]
    fn all_parts(&self) -> u32 {
        (1 << self.len) - 1
    }
}

/// The proof.
impl Neighbourhood<'_> {
    /// Lists the parts of `level` around the shape, and tries the proof. It may be called once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn prove(&mut self, level: Level<'_>) -> Option<Shallow> {
        let inner_radius = self.measure_shape()?;
        self.set_reach(MAX_DEPTH_SHARE * inner_radius)?;
        let listing = self.list(level);
        if listing == Listing::TooMany {
            return None;
        }
        let Some(DeepestPart { index, push: deepest, in_reach }) = self.deepest_part() else {
            return (listing == Listing::Outside).then_some(Shallow::Apart);
        };
        if listing == Listing::Outside && deepest.depth < self.max_depth {
            let push = CornerPush {
                translation: deepest.normal * deepest.depth,
                normals: [deepest.normal; 2],
            };
            // A shape that only touches, to within rounding, is left to the exact tests.
            if deepest.is_tied || deepest.depth <= MAX_SLOP_ERROR_BOUNDS * self.error_bound {
                return None;
            }
            if let Some(overlap) = self.if_it_frees(push, 1 << index, in_reach) {
                return Some(Shallow::Overlap(overlap));
            }
            if let Some(overlap) = self.out_of_corner() {
                return Some(Shallow::Overlap(overlap));
            }
        }
        self.prove_deeper(level).map(Shallow::Overlap)
    }

    /// Lists the parts again for a longer push, which may leave the centre behind.
    #[inline(never)]
    fn prove_deeper(&mut self, level: Level<'_>) -> Option<ShallowOverlap> {
        if self.shape.radius > 0.0 {
            return None;
        }
        self.set_reach(MAX_SECOND_DEPTH_SHARE * self.shape.bounds().diagonal())?;
        if self.list(level) == Listing::TooMany {
            return None;
        }
        let overlap = self.out_of_corner()?;
        let new_center = to_f32(self.center.as_dvec2() + overlap.face.translation);
        (!level.with_parts(|parts| is_in_fill(parts, new_center, &Budget::default())))
            .then_some(overlap)
    }

    /// Returns the part that the shape is deepest in, and the push out of that. A part that it all
    /// but touches counts too, so `None` means that it is surely apart from them all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deepest_part(&self) -> Option<DeepestPart> {
        if let (&[center], true) = (self.shape.vertices, self.are_sharp_edges) {
            return self.deepest_edge_in_disc(center);
        }
        let mut deepest = None;
        let mut depth_to_beat = -self.touch_tolerance();
        for (index, part) in self.parts() {
            if let Some(push) = self.push_deeper_than(depth_to_beat, part, -DVec2::ZERO) {
                depth_to_beat = push.depth;
                deepest = Some(DeepestPart { index, push, in_reach: self.all_parts() });
            }
        }
        deepest
    }

    /// Does the work of [`Self::deepest_part`] for a disc among sharp edges. The deepest is simply
    /// the nearest to `center`, so only its distance needs a square root.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deepest_edge_in_disc(&self, center: Point) -> Option<DeepestPart> {
        let mut gaps = [DVec2::ZERO; MAX_PARTS];
        let mut nearest = (f64::INFINITY, 0);
        for (index, part) in self.parts() {
            let gap = part.gap_to(center, -DVec2::ZERO);
            gaps[index] = gap;
            nearest =
                select_unpredictable(gap.dot(gap) < nearest.0, (gap.dot(gap), index), nearest);
        }
        let (squared, index) = nearest;
        let touching = f64::from(self.shape.radius) + self.touch_tolerance();
        if squared >= touching * touching {
            return None;
        }
        // The push brings no edge nearer by more than its own length.
        let push = Push::of_disc(gaps[index], self.shape.radius.into());
        let reach = touching + push.depth.abs() + self.error_bound;
        let mut in_reach = 0;
        for (index, gap) in gaps.iter().take(self.len).enumerate() {
            in_reach |= u32::from(gap.length_squared() < reach * reach) << index;
        }
        Some(DeepestPart { index, push, in_reach })
    }

    /// Returns the shortest push out of all the listed parts, if they and the shape are sharp, and
    /// it is in range.
    #[inline(never)]
    fn out_of_corner(&self) -> Option<ShallowOverlap> {
        let search =
            &mut CornerSearch::new(self.max_depth, self.error_bound, self.touch_tolerance());
        for (_, part) in self.parts() {
            if self.shape.radius > 0.0 || part.radius > 0.0 {
                return None;
            }
            let is_full = |normal, depth| search.add_face(normal, depth).is_none();
            if self.any_face(part.solid_corners(), 0.0, DVec2::ZERO, is_full) {
                return None;
            }
            search.end_part()?;
        }
        let push = search.shortest()?;
        let is_an_overlap = push.translation.length() > MAX_SLOP_ERROR_BOUNDS * self.error_bound;
        self.if_it_frees(push, 0, self.all_parts()).filter(|_| is_an_overlap)
    }

    /// Returns the overlap that a push undoes, if it leaves the shape free of the listed parts.
    /// `resting_on` has a bit for each part that the push is known to leave it resting on. Only
    /// the other parts of `in_reach` are tested, so the shape must end up apart from all the rest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn if_it_frees(
        &self,
        push @ CornerPush { translation, normals }: CornerPush,
        mut resting_on: u32,
        in_reach: u32,
    ) -> Option<ShallowOverlap> {
        let is_corner = normals[0] != normals[1];
        let normal = if is_corner { nearer_normal(normals, unit(translation)) } else { normals[0] };
        for index in ones((in_reach & !resting_on).into()) {
            let part = self.parts.get(index as usize)?.as_ref()?;
            resting_on |= u32::from(self.rests_on(part, &push, normal)?) << index;
        }
        let face = ContactFace { normal, depth: normal.dot(translation), translation };
        Some(ShallowOverlap { face, normals, resting_on })
    }

    /// Returns whether a push leaves the shape resting on a part, from the side of `normal`. It is
    /// `None` if the part spoils the proof, as it does if the shape is still in it.
    #[inline(never)]
    fn rests_on(&self, part: &NearPart, push: &CornerPush, normal: DVec2) -> Option<bool> {
        let CornerPush { translation, normals } = *push;
        let tolerance = self.touch_tolerance();
        let Some(left) = self.push_deeper_than(-tolerance, part, translation) else {
            return Some(false);
        };
        let pair = self.pair_with(part, translation);
        let is_clear_along = |normal| pair.surface_separation(pair.along(normal)) >= -tolerance;
        // A third face in a corner may be the one that a contact should report.
        let is_corner = normals[0] != normals[1];
        let is_third_face = is_corner && !is_clear_along(normals[0]) && !is_clear_along(normals[1]);
        if left.depth > self.error_bound || is_third_face {
            return None;
        }
        // A vast edge can fail `is_clear_along`, since a tiny error in `normal` lifts its far end.
        // So it is enough that the part's own normal is the same.
        let has_same_normal = left.normal.distance_squared(normal) < SAME_ANGLE * SAME_ANGLE;
        Some(has_same_normal || is_clear_along(normal))
    }

    /// A gap of up to this counts as a touch.
    #[inline(always)]
    fn touch_tolerance(&self) -> f64 {
        self.float_step + self.error_bound
    }

    /// Returns the shortest push out of one part for the shape at a translation, if its depth is
    /// more than `least`. Between sharp shapes that are apart, the depth may be too great.
    #[inline(always)]
    fn push_deeper_than(&self, least: f64, part: &NearPart, translation: DVec2) -> Option<Push> {
        match (self.shape.vertices, part.len) {
            (&[center], 2) => {
                let gap = part.gap_to(center, translation);
                let radius_sum = f64::from(self.shape.radius) + f64::from(part.radius);
                let reach = max(radius_sum - least, 0.0);
                (gap.dot(gap) < reach * reach).then(|| Push::of_disc(gap, radius_sum))
            }
            (_, ..=2) => self.push_by_faces::<2>(least, part, translation),
            _ => self.push_by_faces::<4>(least, part, translation),
        }
    }

    #[inline(always)]
    fn pair_with<'b>(&'b self, part: &'b NearPart, translation: DVec2) -> ConvexPair<'b> {
        ConvexPair { translation, ..ConvexPair::new(self.shape, part.convex()) }
    }

    /// Whether `test` holds for some face of the shape or of a part, with the shape at a
    /// translation. It gets the direction in which that face would push the shape, and how far. An
    /// edge of no length gives NaN for both. The part is given as its `vertices` and its `radius`.
    ///
    /// This is what [`ConvexPair::faces`] gives, but the shape's normals are found only once.
    #[inline(always)]
    fn any_face<const LEN: usize>(
        &self,
        vertices: [Point; LEN],
        radius: f32,
        translation: DVec2,
        mut test: impl FnMut(DVec2, f64) -> bool,
    ) -> bool {
        let radius_sum = f64::from(self.shape.radius) + f64::from(radius);
        // The part moves the other way, so that the shape need not.
        let mut others = [DVec2::ZERO; LEN];
        for (other, vertex) in others.iter_mut().zip(vertices) {
            *other = vertex.as_dvec2() - translation;
        }
        let only_vertex =
            [OwnFace { start: self.shape.vertices[0].as_dvec2(), normal: DVec2::NAN }];
        let own = self.faces.as_ref().and_then(|faces| faces.get(..self.shape.vertices.len()));
        for &OwnFace { start, normal } in own.unwrap_or_default() {
            let depth = |other: DVec2| (start - other).dot(normal);
            let deepest =
                others[1..].iter().fold(depth(others[0]), |most, &other| max(depth(other), most));
            if test(-normal, deepest + radius_sum) {
                return true;
            }
        }
        // The two faces of a segment share one normal.
        for index in 0..if LEN == 2 { 1 } else { LEN } {
            let normal = unit(outward([vertices[index], vertices[(index + 1) % LEN]]));
            let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
            for face in own.unwrap_or(&only_vertex) {
                let height = (face.start - others[index]).dot(normal);
                low = min(low, height);
                high = max(high, height);
            }
            if test(normal, radius_sum - low) || LEN == 2 && test(-normal, radius_sum + high) {
                return true;
            }
        }
        false
    }

    /// Does the work of [`Self::push_deeper_than`] by the separating axis test, and stops at the
    /// first face that rules the part out.
    #[inline(never)]
    fn push_by_faces<const LEN: usize>(
        &self,
        least: f64,
        part: &NearPart,
        translation: DVec2,
    ) -> Option<Push> {
        let tie = MAX_SLOP_ERROR_BOUNDS * self.error_bound;
        let mut best = Push { normal: DVec2::Y, depth: f64::INFINITY, is_tied: false };
        let is_ruled_out = self.any_face::<LEN>(
            part.first_vertices(),
            part.radius,
            translation,
            |normal, depth| {
                if depth < best.depth + tie {
                    let is_tied = depth > best.depth - tie
                        && (best.is_tied
                            || normal.distance_squared(best.normal) > SAME_NORMAL_SQUARED);
                    best = if depth < best.depth {
                        Push { normal, depth, is_tied }
                    } else {
                        Push { is_tied, ..best }
                    };
                }
                depth <= least
            },
        );
        if is_ruled_out {
            return None;
        }
        // The cores of round shapes may be apart, and nearest at two corners. They never tie then.
        let pair = self.pair_with(part, translation);
        let radius_sum = pair.radius_sum();
        let do_cores_overlap = best.depth.is_finite() && best.depth > radius_sum - tie;
        if radius_sum > 0.0 && !do_cores_overlap {
            let axis = pair.axis();
            best =
                Push { normal: axis.normal, depth: -pair.surface_separation(axis), is_tied: false };
        }
        (best.depth > least).then_some(best)
    }
}

/// What the queries make of a proof.
impl Neighbourhood<'_> {
    /// As [`Self::contact`], if the shape is a disc that rests on one part, and so touches it at
    /// one point. Otherwise it is `None`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contact_of_disc(&self, overlap: &ShallowOverlap) -> Option<Contact> {
        let (&[center], true) = (self.shape.vertices, overlap.resting_on.is_power_of_two()) else {
            return None;
        };
        let face = overlap.face;
        let part = self.parts.get(overlap.resting_on.trailing_zeros() as usize)?.as_ref()?;
        let point = center.as_dvec2() + face.normal * (face.depth - f64::from(self.shape.radius));
        let (id, _) = part.name_at(point);
        Some(contact_at(face, id, [part.nearest_to(point); 2]))
    }

    /// Returns the contact for an overlap that this list has proved, with the points that the
    /// general code would choose. `None` in the rare case that those need more than a facing span.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contact(&self, overlap: &ShallowOverlap) -> Option<Contact> {
        let face = overlap.face;
        let tolerance = self.touch_tolerance();
        let mut points = TouchingPoints::default();
        for (_, part) in self.parts().filter(|(index, _)| overlap.resting_on >> index & 1 == 1) {
            let pair = self.pair_with(part, face.translation);
            let ends @ [(_, start_height), (_, end_height)] = facing_span(&pair, face.normal);
            if min(start_height, end_height) > tolerance {
                return None;
            }
            points.add(ends, face, tolerance, &|point| part.name_at(point));
        }
        points.contact(face, self.float_step)
    }

    /// Whether a shape penetrates none of the listed parts, exactly. For the shape after a push
    /// that has been proved, give or take a few float steps, that means that it is free.
    pub fn is_free(&self, pushed: Convex<'_>) -> bool {
        self.parts().all(|(_, part)| !parts_penetrate(pushed, part.convex()))
    }

    /// Returns the push of an overlap that this list has proved, in the form that can be snapped.
    pub fn depenetration(&self, overlap: &ShallowOverlap) -> Depenetration {
        Depenetration {
            offset: overlap.face.translation,
            normals: overlap.normals,
            is_flat: false,
            error_bound: self.error_bound,
            is_clear: true,
        }
    }
}

impl Push {
    /// Returns the push for a disc whose centre is at `gap` from the nearest point of a part's
    /// core. A gap of zero gives NaN for the normal, but that overlap is too deep for the proof.
    #[inline(always)]
    fn of_disc(gap: DVec2, radius_sum: f64) -> Self {
        let distance = sqrt(gap.dot(gap));
        Self { normal: gap / distance, depth: radius_sum - distance, is_tied: false }
    }
}

impl NearPart {
    /// Returns the first `LEN` vertices, of at most four. The last may be repeated.
    #[inline(always)]
    fn first_vertices<const LEN: usize>(&self) -> [Point; LEN] {
        core::array::from_fn(|index| self.vertices[index])
    }

    /// Returns the corners, counter-clockwise, of a polygon that is solid in the level and has this
    /// part on its boundary. For a mere edge or point they repeat.
    ///
    /// For the edge of a grid it is most of the cells behind that. So no push can get past the edge
    /// by taking the shape into the cells.
    #[inline(always)]
    fn solid_corners(&self) -> Corners {
        /// Less than all, so that rounding cannot take the box past the far side of the cells.
        const SHARE_OF_CELLS: f32 = 0.875;

        let Source::Grid(run) = self.source else { return self.vertices };
        let [from, to, ..] = self.vertices;
        Aabb::from_corners(from, to + run.inward * SHARE_OF_CELLS).vertices()
    }

    /// Returns the vector to a translated point from the nearest point of this part, which must be
    /// an edge.
    #[inline(always)]
    fn gap_to(&self, point: Point, translation: DVec2) -> DVec2 {
        let [from, to, ..] = self.vertices;
        offset_from_segment(offset(from, to), offset(from, point) + translation)
    }

    #[inline(always)]
    fn convex(&self) -> Convex<'_> {
        Convex::new(&self.vertices[..usize::from(self.len).min(4)], self.radius)
    }

    /// Returns a point that is on this part to within rounding, with that rounding taken out if the
    /// part is a sharp one. So a point on a level floor has exactly the floor's height.
    #[inline(always)]
    fn nearest_to(&self, point: DVec2) -> DVec2 {
        let Rect { min, max } = Rect::around(&self.vertices);
        let radius = f64::from(self.radius);
        point.max(min.as_dvec2() - radius).min(max.as_dvec2() + radius)
    }

    /// Returns what a contact reports for a point of this part.
    #[inline(always)]
    fn name_at(&self, point: DVec2) -> PointName {
        match self.source {
            Source::Whole => (self.id, None),
            Source::Outline { ends, .. } => (self.id, Some(ends)),
            Source::Grid(run) => {
                let ends = [self.vertices[0], self.vertices[1]];
                (run.cell_at(self.id, ends, point), Some(ends))
            }
        }
    }
}
