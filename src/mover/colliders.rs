//! A space as one source of parts, less what a filter leaves out.

use crate::bvh::{Branch, Entry, Metric, NearestFirst, Tree};
use crate::composite::{Part, PartId, Parts, PlacedOutline, Proxy, Union};
use crate::math::{Rect, insertion_sort, max, sorted};
use crate::shape::{AsShape, Bounds, Convex, ShapeRef};
use crate::space::Scene;
use glam::Vec2;

/// With more shapes than this about as near as each other, a search allocates.
const MAX_WAITING: usize = 160;

/// How much of a shape is in the way.
#[derive(Clone, Copy, PartialEq)]
pub enum Remains {
    All,
    /// Without one of its edges a polygon's fill cannot block, and the other edges are mere lines.
    Some,
    Nothing,
}

/// Says which obstacles count.
pub trait Filter {
    /// The answer need hold only within the box `near`.
    fn remains(&self, slot: u32, shape: Proxy<'_>, near: Rect) -> Remains;

    /// For a child, a cell or an edge of a shape of which only some remains. An edge comes with its outline.
    fn keeps(&self, id: PartId, part: Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool;
}

/// Keeps every shape but that in one slot, if there is one.
pub struct AllBut(pub Option<u32>);

impl Filter for AllBut {
    fn remains(&self, slot: u32, _: Proxy<'_>, _: Rect) -> Remains {
        if self.0 == Some(slot) { Remains::Nothing } else { Remains::All }
    }

    fn keeps(&self, _: PartId, _: Proxy<'_>, _: Option<PlacedOutline<'_>>) -> bool {
        true
    }
}

/// The shapes around a mover, which spare its many queries a walk of the tree each.
pub struct Nearby {
    /// All whose boxes overlap this are listed.
    region: Rect,
    shapes: [(Rect, u32); 24],
    len: usize,
}

impl Nearby {
    const NOWHERE: Rect = Rect { min: Vec2::MAX, max: Vec2::MIN };
    pub const NONE: Self = Self {
        region: Self::NOWHERE,
        shapes: [(Rect { min: Vec2::ZERO, max: Vec2::ZERO }, 0); 24],
        len: 0,
    };

    /// Lists the shapes in a region, if they are few enough.
    pub fn list(&mut self, scene: &Scene, mask: u64, region: Rect) {
        (self.region, self.len) = (region, 0);
        for Entry { rect, id, .. } in scene.overlapping(region, mask) {
            let Some(place) = self.shapes.get_mut(self.len) else {
                return self.region = Self::NOWHERE;
            };
            (*place, self.len) = ((rect.inflated(rect.error_bound()), id), self.len + 1);
        }
        // So that no tie depends on the shape of the tree.
        insertion_sort(&mut self.shapes[..self.len], |a, b| a.1 < b.1);
    }

    pub fn has_several(&self, own: Option<u32>) -> bool {
        self.shapes[..self.len].iter().filter(|shape| Some(shape.1) != own).nth(1).is_some()
    }

    fn overlapping(&self, rect: Rect) -> Option<impl Iterator<Item = u32>> {
        let shapes = self.shapes[..self.len].iter().filter(move |shape| shape.0.overlaps(rect));
        self.region.contains(rect).then(|| shapes.map(|shape| shape.1))
    }
}

#[derive(Clone, Copy)]
pub struct Colliders<'a> {
    pub scene: &'a Scene,
    pub mask: u64,
    pub nearby: &'a Nearby,
    pub filter: &'a dyn Filter,
    /// Whether a search of a grid gives its open edges in place of its full cells.
    pub as_edges: bool,
}

impl<'a> Colliders<'a> {
    pub fn new(scene: &'a Scene, mask: u64, filter: &'a dyn Filter) -> Self {
        Self { scene, mask, nearby: &Nearby::NONE, filter, as_edges: false }
    }

    /// As [`Proxy::surface`].
    pub fn as_boundary(self) -> Self {
        Self { as_edges: true, ..self }
    }

    /// Runs `work` on what remains of a shape near a box. A union comes with only the children that count.
    pub fn with_shape<T>(
        &self,
        slot: u32,
        near: Rect,
        work: impl FnOnce(Proxy<'_>, Remains) -> T,
    ) -> Option<T> {
        crate::work::count(1);
        let mut corners = Default::default();
        let shape = self.scene.slot(slot).shape.as_shape().proxy(&mut corners)?;
        let keep = |number: u32, child: &ShapeRef<'_>| {
            child.if_proxy(&mut |child| {
                self.filter.keeps(PartId::of(slot).child(number), child, None)
            })
        };
        match (shape, self.filter.remains(slot, shape, near)) {
            (_, Remains::Nothing) => None,
            (Proxy::Union(union), remains) => {
                let keep = (remains == Remains::Some).then_some(&keep as _);
                Some(work(
                    Proxy::Union(Union { keep, as_edges: self.as_edges, ..union }),
                    Remains::All,
                ))
            }
            (_, remains) => Some(work(shape, remains)),
        }
    }

    fn has_edge(&self, id: PartId, outline: PlacedOutline<'_>) -> bool {
        self.filter.keeps(id, Proxy::sharp(&outline.edge(id.edge)), Some(outline))
    }

    /// Runs `work` on what [`Self::any_collider`] gave under this name, unless it no longer counts.
    pub fn with_collider<T>(
        &self,
        id: PartId,
        near: Rect,
        work: impl Fn(Proxy<'_>) -> Option<T>,
    ) -> Option<T> {
        self.with_shape(id.shape, near, |shape, remains| match (shape, id.child) {
            (Proxy::Union(union), Some(number)) => {
                let mut result = None;
                union.children.any_numbered(number, &mut |_, child| {
                    result = child
                        .proxy(&mut Default::default())
                        .filter(|_| union.keeps(number, child))
                        .and_then(&work);
                    result.is_some()
                });
                result
            }
            (Proxy::Outline(outline), _) if id.is_numbered => {
                self.has_edge(id, outline).then(|| work(Proxy::sharp(&outline.edge(id.edge))))?
            }
            _ => (remains == Remains::All).then(|| work(shape))?,
        })?
    }

    /// The nearest first and then by slot, so that no tie depends on the history of the space.
    #[inline]
    fn in_order(&self, from: Rect, metric: Metric, limit: f32) -> NearestFirst<'a, MAX_WAITING> {
        NearestFirst::new(self.scene.trees().each_ref(), from, metric, limit, self.mask)
    }

    /// Whether `test` holds for a shape near a box, or for an edge of one that has lost others.
    pub fn any_whole(&self, rect: Rect, test: &mut dyn FnMut(PartId, Proxy<'_>) -> bool) -> bool {
        self.any_in_order(rect, false, test)
    }

    /// The same, by slot if it matters which is first.
    pub fn any_in_order(
        &self,
        rect: Rect,
        is_ordered: bool,
        test: &mut dyn FnMut(PartId, Proxy<'_>) -> bool,
    ) -> bool {
        let mut test_slot = |slot: u32| {
            let found = self.with_shape(slot, rect, |shape, remains| match (shape, remains) {
                (Proxy::Outline(outline), Remains::Some) => outline.edges_near(rect).any(|edge| {
                    let id = PartId::of(slot).with_edge(Some(edge as usize));
                    self.has_edge(id, outline) && test(id, Proxy::sharp(&outline.edge(edge)))
                }),
                _ => test(PartId::of(slot), shape),
            });
            found == Some(true)
        };
        match self.nearby.overlapping(rect) {
            Some(mut slots) => slots.any(test_slot),
            None if is_ordered => {
                let mut slots = self.in_order(rect, Metric::distance(0.0), 0.0);
                core::iter::from_fn(|| slots.next_within(0.0)).any(test_slot)
            }
            None => self.scene.overlapping(rect, self.mask).any(|entry| test_slot(entry.id)),
        }
    }

    /// The same for each thing that is answered for as one, which takes a union child by child.
    pub fn any_collider(
        &self,
        rect: Rect,
        test: &mut dyn FnMut(PartId, Proxy<'_>) -> bool,
    ) -> bool {
        self.any_in_order(rect, true, &mut |id, shape| match shape {
            Proxy::Union(union) => {
                union.any(rect, &mut |number, child| test(id.child(number), child))
            }
            _ => test(id, shape),
        })
    }
}

/// A part is vast if it reaches this many times further from the origin than a search does.
const VAST: f32 = 65_536.0;

/// A vast box or level line, cut down to within `window` of the origin. That changes nothing nearby, and the rounding of
/// its far corners no longer blurs its faces.
#[inline]
fn cropped<'a>(part: &Part<'a>, window: f32, room: &'a mut [Vec2; 4]) -> Convex<'a> {
    let Convex { vertices, radius, .. } = part.convex;
    let is_vast =
        vertices.iter().any(|vertex| vertex.abs().max_element() > window) && radius < window / 2.0;
    if !(is_vast
        && vertices.len() <= 4
        && part.run.is_none()
        && part.convex.faces().all(|[a, b]| a.cmpeq(b).any()))
    {
        return part.convex;
    }
    for (place, vertex) in room.iter_mut().zip(vertices) {
        *place = vertex.clamp(Vec2::splat(-window), Vec2::splat(window));
    }
    Convex::new(&room[..vertices.len()], radius)
}

impl Parts for Colliders<'_> {
    fn bounds(&self) -> Bounds {
        let core = self.scene.trees().iter().filter_map(Tree::rect).reduce(Rect::union);
        Bounds { core: core.unwrap_or_default(), radius: 0.0 }
    }

    fn search(
        &self,
        from: Branch<'_>,
        metric: Metric,
        mut limit: f32,
        visit: &mut dyn FnMut(u32, Part<'_>) -> Option<f32>,
    ) -> f32 {
        let near = metric.swept(from.rect(), limit);
        let window = max(near.extent().max_element(), 1.0) * VAST;
        let mut search_shape = |slot: u32, limit: f32| {
            let in_shape = |shape: Proxy<'_>, remains| {
                shape.search(from, metric, limit, &mut |item, part| {
                    let (id, mut room) = (PartId { shape: slot, ..part.id }, Default::default());
                    let (mut part, ends) = (
                        Part { id, ..part },
                        part.outline.map(|outline| sorted(outline.edge(id.edge))),
                    );
                    // Single edges and not runs, since each may get an answer of its own.
                    if let Some((outline, ends)) = part.outline.zip(ends.as_ref()) {
                        (remains == Remains::All || self.has_edge(id, outline)).then_some(())?;
                        part.convex.vertices = ends;
                        part.outline = part.outline.filter(|_| remains == Remains::All);
                    }
                    visit(item, Part { convex: cropped(&part, window, &mut room), ..part })
                })
            };
            self.with_shape(slot, near, in_shape).unwrap_or(limit)
        };
        if let Some(slots) = self.nearby.overlapping(near) {
            return slots.fold(
                limit,
                |limit, slot| if limit < 0.0 { limit } else { search_shape(slot, limit) },
            );
        }
        let mut slots = self.in_order(from.rect(), metric, limit);
        while let Some(slot) = slots.next_within(limit) {
            limit = search_shape(slot, limit);
        }
        limit
    }

    fn any_shape(&self, rect: Rect, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        self.any_whole(rect, &mut |_, shape| shape.any_shape(rect, test))
    }
}
