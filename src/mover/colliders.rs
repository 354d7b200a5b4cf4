//! A space as one source of parts, less those that a collider filter leaves out.
//!
//! The casts and depenetration searches of `cspace` read a level through the [`Parts`] trait.
//! [`Colliders`] implements it for a whole space: it finds the shapes near a query in the space's
//! tree, asks a [`ColliderFilter`] how much of each counts, and hands on the parts of that. What
//! the filter leaves out is not there at all, so it neither blocks nor covers a neighbour's face.
//!
//! The departures from that are:
//!
//! - For speed, [`ListedShapes`] lists the shapes around a mover once, and spares each of its many
//!   small queries a walk of the tree.
//! - Shapes are visited in an order that does not depend on the history of the space, so that ties
//!   go the same way in a loaded game as in the saved one.
//! - An outline gives single edges and not runs, since the game may treat each edge differently.
//! - For precision, a vast box or line is [`cropped`].
//!
//! A shape is *in* a `mask` if its layers share a bit with it. A [`PartId`] names a collider:
//! `shape` is its slot, `child` is its number if it is a child or a cell, and `is_numbered` says
//! that `edge` is the number of an edge of a polygon or a polyline. All boxes are in world space.

use crate::bvh::{Branch, Entry, Flow, Metric, NearestFirst, Tree};
use crate::composite::{
    Part, PartId, PartVisit, Parts, PlacedOutline, Proxy, ShapeTest, SolidLevel, Union,
    is_enclosed, penetrates_union, proxies_intersect,
};
use crate::math::{Rect, insertion_sort, max, sorted};
use crate::shape::{AsShape, Bounds, Convex, Point, ShapeRef};
use crate::space::Scene;
use core::ops::ControlFlow::Continue;
use glam::Vec2;

/// The room on the stack for a search's queue. With more shapes than this about as near as each
/// other, the search allocates. The docs of `Character::step` give this number.
const MAX_WAITING: usize = 160;

/// The most shapes that [`ListedShapes`] lists. With more, queries go to the tree. It is empirical.
const MAX_NEARBY: usize = 24;

/// A part is vast if it reaches this many times further from the origin than a search does. That is
/// far enough that cropping it changes nothing nearby, and near enough for `f64` to stay precise.
const VAST: f32 = 65_536.0;

/// Decides which colliders count. A collider is a shape of the space, a child, a cell, or an edge
/// of an outline.
pub trait ColliderFilter {
    /// Returns how much of the shape in `slot` counts. The result need hold only within `near`, so
    /// a filter need not ask the game about the far parts of a large shape.
    fn keeps_shape(&self, slot: u32, shape: &Proxy<'_>, near: Rect) -> Kept;

    /// Whether one child, cell or edge of a shape counts. An edge comes with its `outline`.
    ///
    /// It is called only after [`Self::keeps_shape`] has kept some of the shape. That is mostly
    /// after [`Kept::Partly`], but it may be after [`Kept::All`] too.
    fn keeps_part(&self, id: PartId, part: &Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool;

    /// Returns a key for what the filter keeps at present. A move reuses the C-obstacles that it
    /// has built for as long as the key stays the same, so it must change when what is kept does.
    /// With `None`, which is always safe, they are not reused.
    fn cache_key(&self) -> Option<FilterKey> {
        None
    }
}

/// Tells apart the collider filters of one move. Two that have equal keys keep the same colliders.
#[derive(Clone, Copy, PartialEq)]
pub enum FilterKey {
    /// All that blocks, less `count` things from one list that the move keeps: the colliders that
    /// have been passed, or the platforms that have yet to move.
    AllBut { count: usize },
    /// What blocks of the one shape in `slot`.
    Only { slot: u32 },
}

/// How much of a shape a [`ColliderFilter`] keeps.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    All,
    /// [`ColliderFilter::keeps_part`] decides for each child, cell or edge. A polygon that may lack
    /// an edge has no fill, so its other edges are only lines.
    Partly,
    Nothing,
}

/// A collider filter that keeps every shape, except the one in `slot`.
///
/// It is for the queries that have no closure to ask. `Space::manifolds` uses `slot` to leave out a
/// body that is itself in the space, and would otherwise cover each face that it touches.
pub struct AllBut {
    pub slot: Option<u32>,
}

impl AllBut {
    /// Keeps every shape.
    pub const NONE: Self = Self { slot: None };
}

impl ColliderFilter for AllBut {
    fn keeps_shape(&self, slot: u32, _: &Proxy<'_>, _: Rect) -> Kept {
        if self.slot == Some(slot) { Kept::Nothing } else { Kept::All }
    }

    /// Always true, since it is called only for a shape that is kept, and that is kept whole.
    fn keeps_part(&self, _: PartId, _: &Proxy<'_>, _: Option<PlacedOutline<'_>>) -> bool {
        true
    }
}

/// The order in which shapes are tested.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapeOrder {
    /// Whichever is quickest, for a caller that does not mind which shape comes first.
    Any,
    /// One that does not depend on the history of the space.
    Repeatable,
}

/// The shapes of a space that are in `mask`, less what `filter` leaves out.
#[derive(Clone, Copy)]
pub struct Colliders<'a> {
    scene: &'a Scene,
    mask: u64,
    nearby: &'a ListedShapes,
    filter: &'a dyn ColliderFilter,
    /// Whether a search of a grid gives its boundary edges in place of its full cells.
    boundary_only: bool,
}

impl<'a> Colliders<'a> {
    /// Makes colliders with no list of nearby shapes, so that each query walks the tree.
    pub fn new(scene: &'a Scene, mask: u64, filter: &'a dyn ColliderFilter) -> Self {
        Self { scene, mask, nearby: &ListedShapes::NONE, filter, boundary_only: false }
    }

    /// Returns the same colliders with a list of nearby shapes, which must have been made for the
    /// same scene and mask.
    pub fn with_nearby(self, nearby: &'a ListedShapes) -> Self {
        Self { nearby, ..self }
    }

    /// Returns the same colliders, in whose searches a grid gives its boundary edges in place of
    /// its full cells. Casts and depenetration searches use it, so that they meet no internal edge
    /// between cells. The `any_...` methods still give cells.
    pub fn as_boundary(self) -> Self {
        Self { boundary_only: true, ..self }
    }

    /// Runs `work` on the shape in `slot`, and on how much of it is kept within `near`. Returns
    /// `None` if nothing is, or if the shape is invalid or empty. The mask is not checked, so
    /// `slot` should come from a search of these colliders.
    ///
    /// A union comes with the filter built in, so it shows only the children that count and is
    /// always [`Kept::All`]. For an outline that is [`Kept::Partly`], `work` must check each edge.
    pub fn with_shape<T>(
        &self,
        slot: u32,
        near: Rect,
        work: impl FnOnce(&Proxy<'_>, Kept) -> T,
    ) -> Option<T> {
        crate::work::count(1);
        let mut corners = Default::default();
        let shape = self.scene.slot(slot).shape.as_shape().proxy(&mut corners)?;
        let keeps_child = |number: u32, child: &ShapeRef<'_>| {
            let id = PartId::of(slot).child(number);
            child.test_proxy(&mut |child: &Proxy<'_>| self.filter.keeps_part(id, child, None))
        };
        match (shape, self.filter.keeps_shape(slot, &shape, near)) {
            (_, Kept::Nothing) => None,
            (Proxy::Union(union), kept) => {
                let keep = (kept == Kept::Partly).then_some(&keeps_child as _);
                let filtered = Union { keep, boundary_only: self.boundary_only, ..union };
                Some(work(&Proxy::Union(filtered), Kept::All))
            }
            (_, kept) => Some(work(&shape, kept)),
        }
    }

    /// Runs `work` on one collider, which is named as [`Self::any_collider`] names it. Returns
    /// `None` if the collider no longer counts, as when it has been passed since it was listed.
    ///
    /// It lets a caller keep a list of ids, and get each one's geometry back later. `near` is as
    /// for [`Self::with_shape`].
    pub fn with_collider<T>(
        &self,
        id: PartId,
        near: Rect,
        work: impl Fn(&Proxy<'_>) -> Option<T>,
    ) -> Option<T> {
        self.with_shape(id.shape, near, |shape, kept| match (shape, id.child) {
            (Proxy::Union(union), Some(number)) => {
                // The children of a nested union share one number. The first with a result wins.
                let mut result = None;
                union.children.any_numbered(number, &mut |_, child: &ShapeRef<'_>| {
                    if let Some(proxy) = child.proxy(&mut Default::default())
                        && union.keeps(number, child)
                    {
                        result = work(&proxy);
                    }
                    result.is_some()
                });
                result
            }
            (Proxy::Outline(outline), _) if id.is_numbered => {
                if !self.keeps_edge(id, *outline) {
                    return None;
                }
                work(&Proxy::sharp(&outline.edge(id.edge)))
            }
            _ if kept == Kept::All => work(shape),
            _ => None,
        })?
    }

    /// Whether the collider that a part belongs to counts. `near` is as for [`Self::with_shape`].
    ///
    /// It is for a part that was found earlier or through another filter: to skip one that has been
    /// passed since, or to learn whether a character's contact is with a one-way collider.
    #[inline(never)]
    pub fn keeps_collider_of(&self, part: PartId, near: Rect) -> bool {
        self.with_collider(part.collider_id(), near, |_| Some(())).is_some()
    }

    /// Whether `test` holds for some shape near `rect`. A union is tested whole. An outline that is
    /// only partly kept is tested edge by edge.
    ///
    /// Only boxes are compared, so `test` may get a shape that does not touch `rect`, and must make
    /// any exact test itself.
    pub fn any_whole(
        &self,
        rect: Rect,
        order: ShapeOrder,
        test: &mut dyn FnMut(PartId, &Proxy<'_>) -> bool,
    ) -> bool {
        let mut test_slot = |slot: u32| {
            let holds = self.with_shape(slot, rect, |shape, kept| match (shape, kept) {
                (Proxy::Outline(outline), Kept::Partly) => outline.edges_near(rect).any(|edge| {
                    let id = PartId::of(slot).with_edge(Some(edge as usize));
                    self.keeps_edge(id, *outline) && test(id, &Proxy::sharp(&outline.edge(edge)))
                }),
                _ => test(PartId::of(slot), shape),
            });
            holds == Some(true)
        };
        // The list is sorted by slot, so it suits either order. A nearest-first search with a limit
        // of zero is repeatable too, since all the boxes that overlap `rect` tie.
        match self.nearby.overlapping(rect) {
            Some(mut slots) => slots.any(test_slot),
            None if order == ShapeOrder::Repeatable => {
                let mut slots = self.nearest_first(rect, &Metric::distance(0.0), 0.0);
                core::iter::from_fn(|| slots.next_within(0.0)).any(test_slot)
            }
            None => self.scene.overlapping(rect, self.mask).any(|entry| test_slot(entry.id)),
        }
    }

    /// Whether `test` holds for some collider near `rect`, in a repeatable order. It differs from
    /// [`Self::any_whole`] in that a union is tested child by child, which gives the ids that the
    /// game is asked about. An outline that is kept whole is still tested whole.
    pub fn any_collider(
        &self,
        rect: Rect,
        test: &mut dyn FnMut(PartId, &Proxy<'_>) -> bool,
    ) -> bool {
        self.any_whole(rect, ShapeOrder::Repeatable, &mut |id, shape| match shape {
            Proxy::Union(union) => {
                union.any(rect, &mut |number, child: &Proxy<'_>| test(id.child(number), child))
            }
            _ => test(id, shape),
        })
    }

    /// Returns the [key](ColliderFilter::cache_key) of the filter.
    pub fn cache_key(&self) -> Option<FilterKey> {
        self.filter.cache_key()
    }

    /// Whether `point` is in some collider, or on its boundary. It is exact. It checks that a ray's
    /// hit point, or the eye of a visibility query, is clear of the level.
    pub fn any_at(&self, point: Point) -> bool {
        self.any_shape(Rect::around(&[point]), &mut |shape: &Proxy<'_>| {
            proxies_intersect(&Proxy::sharp(&[point]), shape)
        })
    }

    /// Whether the filter keeps the edge of `outline` that `id` names. `outline` must be the shape
    /// in that slot, and the filter must have kept some of it.
    fn keeps_edge(&self, id: PartId, outline: PlacedOutline<'_>) -> bool {
        self.filter.keeps_part(id, &Proxy::sharp(&outline.edge(id.edge)), Some(outline))
    }

    /// Starts a search of the space's static and dynamic trees that gives the slot of the nearest
    /// box to `from` first. Ties go by slot, so that they do not depend on the history of the
    /// space. It applies the mask, but not the filter.
    #[inline]
    fn nearest_first(
        &self,
        from: Rect,
        metric: &Metric,
        limit: f32,
    ) -> NearestFirst<'a, MAX_WAITING> {
        NearestFirst::new(self.scene.trees().each_ref(), from, *metric, limit, self.mask)
    }

    /// Calls `visit` with a part that a search found, unless it is an edge that the filter leaves
    /// out. `kept` is for the part's shape.
    ///
    /// A run of edges is first cut down to the one edge that names it, and a vast part is
    /// [`cropped`] to `window`. The result is that of `visit`: a break, a new limit for the search,
    /// or `None` to keep the limit.
    #[inline]
    fn visit_if_kept(
        &self,
        part: &Part<'_>,
        kept: Kept,
        window: f32,
        visit: impl FnOnce(&Part<'_>) -> Flow<Option<f32>>,
    ) -> Flow<Option<f32>> {
        let ends;
        // A copy, which may borrow `ends`.
        let mut part = *part;
        if let Some(outline) = part.outline {
            if kept != Kept::All {
                if !self.keeps_edge(part.id, outline) {
                    return Continue(None);
                }
                // It is only a line, with no fill beside it and no neighbours to rely on.
                part.outline = None;
            }
            // A search gives the ends of a run in sorted order, so the edge's are sorted too.
            ends = sorted(outline.edge(part.id.edge));
            part.convex.vertices = &ends;
        }
        let mut buffer = Default::default();
        visit(&Part { convex: cropped(&part, window, &mut buffer), ..part })
    }
}

impl SolidLevel for Colliders<'_> {
    fn is_penetrated_by(&self, shape: &Proxy<'_>) -> bool {
        penetrates_union(shape, &Self { boundary_only: false, ..*self })
    }

    fn encloses(&self, part: Convex<'_>) -> bool {
        is_enclosed(part, self)
    }
}

impl Parts for Colliders<'_> {
    /// The box around every shape of the space, whatever the mask and the filter. Searches use it
    /// to bound how far to look, so it need not be tight. An empty space gives the origin.
    fn bounds(&self) -> Bounds {
        let core = self.scene.trees().iter().filter_map(Tree::rect).reduce(Rect::union);
        Bounds { core: core.unwrap_or_default(), radius: 0.0 }
    }

    /// Visits the kept parts that may be within `limit` of `from` by `metric`, and returns the last
    /// limit. Casts and depenetration searches get the level's parts this way.
    ///
    /// `from` is the mover's box, or a tree of the boxes of its parts, and `metric` must allow for
    /// its radius. `visit` gets the number of an item of `from`, and a part whose id has its slot
    /// filled in. It breaks, or goes on with a new limit, or with `None` to keep the limit.
    fn search(
        &self,
        from: Branch<'_>,
        metric: &Metric,
        mut limit: f32,
        visit: &mut dyn PartVisit,
    ) -> Flow<f32> {
        // Everything within the limit overlaps `near`. The floor of 1 keeps a tiny search at the
        // origin from cropping shapes of an ordinary size.
        let near = metric.swept(from.rect(), limit);
        let window = max(near.extent().max_element(), 1.0) * VAST;
        // Searches one shape, and returns the new limit.
        let mut search_slot = |slot: u32, limit: f32| {
            let search_shape = |shape: &Proxy<'_>, kept| {
                shape.search(from, metric, limit, &mut |item, part: &Part<'_>| {
                    let part = Part { id: PartId { shape: slot, ..part.id }, ..*part };
                    self.visit_if_kept(&part, kept, window, |part| visit.call(item, part))
                })
            };
            self.with_shape(slot, near, search_shape).unwrap_or(Continue(limit))
        };
        if let Some(slots) = self.nearby.overlapping(near) {
            for slot in slots {
                limit = search_slot(slot, limit)?;
            }
            return Continue(limit);
        }
        let mut slots = self.nearest_first(from.rect(), metric, limit);
        while let Some(slot) = slots.next_within(limit) {
            limit = search_slot(slot, limit)?;
        }
        Continue(limit)
    }

    /// Whether `test` holds for some kept convex shape or outline whose box may overlap `rect`, in
    /// any order. Unions are taken apart. The exact tests of a position read the level this way.
    fn any_shape(&self, rect: Rect, test: &mut dyn ShapeTest) -> bool {
        self.any_whole(rect, ShapeOrder::Any, &mut |_, shape| shape.any_shape(rect, test))
    }
}

/// Returns a vast axis-aligned box or line cut down to within `window` of the origin, and any other
/// part as it is. `buffer` holds the new vertices.
///
/// The error bound of a C-obstacle grows with its size, so the far corners of an endless floor
/// would blur its top face. Clamping the vertices moves no face of an axis-aligned part nearby.
///
/// `window` must be far beyond all that the search can reach. A part whose radius is half of that
/// or more is left alone, since a clamped side could then reach back to the search.
#[inline]
fn cropped<'a>(part: &Part<'a>, window: f32, buffer: &'a mut [Vec2; 4]) -> Convex<'a> {
    let Convex { vertices, radius, .. } = part.convex;
    let is_vast =
        vertices.iter().any(|vertex| vertex.abs().max_element() > window) && radius < window / 2.0;
    let is_axis_aligned = || part.convex.faces().all(|[from, to]| from.cmpeq(to).any());
    // A run of cells needs its true ends to tell which cell is at a point.
    let can_crop =
        is_vast && vertices.len() <= buffer.len() && part.run.is_none() && is_axis_aligned();
    if !can_crop {
        return part.convex;
    }
    for (place, vertex) in buffer.iter_mut().zip(vertices) {
        *place = vertex.clamp(Vec2::splat(-window), Vec2::splat(window));
    }
    Convex::new(&buffer[..vertices.len()], radius)
}

/// The shapes around a mover, listed once so that its many queries need not each walk the tree.
pub struct ListedShapes {
    /// Every shape whose box overlaps this one is listed. It is `NOWHERE` if there were too many.
    region: Rect,
    /// The first `len` are in use.
    shapes: [ListedShape; MAX_NEARBY],
    len: usize,
}

#[derive(Clone, Copy)]
struct ListedShape {
    /// The shape's box, grown by its error bound so that a touch is never missed.
    rect: Rect,
    slot: u32,
}

impl ListedShapes {
    /// A box that contains nothing.
    const NOWHERE: Rect = Rect { min: Vec2::MAX, max: Vec2::MIN };

    /// A list that covers no region, so that every query goes to the tree.
    pub const NONE: Self = Self {
        region: Self::NOWHERE,
        shapes: [ListedShape { rect: Rect { min: Vec2::ZERO, max: Vec2::ZERO }, slot: 0 };
            MAX_NEARBY],
        len: 0,
    };

    /// Replaces the list by the shapes in `region`. If they are too many, it covers no region.
    /// The list holds only until the scene changes.
    pub fn list(&mut self, scene: &Scene, mask: u64, region: Rect) {
        self.region = region;
        self.len = 0;
        for Entry { rect, id, .. } in scene.overlapping(region, mask) {
            let Some(place) = self.shapes.get_mut(self.len) else {
                self.region = Self::NOWHERE;
                return;
            };
            *place = ListedShape { rect: rect.inflated(rect.error_bound()), slot: id };
            self.len += 1;
        }
        // By slot, so that no tie depends on the shape of the tree.
        insertion_sort(&mut self.shapes[..self.len], |a, b| a.slot < b.slot);
    }

    /// Whether at least two shapes were found. With fewer, a character need not choose which of
    /// them it stands on. It is true if they were too many to list.
    pub fn has_several(&self) -> bool {
        self.len > 1
    }

    /// Returns the slots of the shapes whose boxes overlap `rect`, in order, or `None` if the list
    /// does not cover `rect`. The caller must then search the tree.
    fn overlapping(&self, rect: Rect) -> Option<impl Iterator<Item = u32>> {
        let shapes = self.shapes[..self.len].iter().filter(move |shape| shape.rect.overlaps(rect));
        self.region.contains(rect).then(|| shapes.map(|shape| shape.slot))
    }
}
