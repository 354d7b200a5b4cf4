//! A space as one source of parts, less what the user has said to pass.

use super::answers::{Answers, Remains};
use crate::broad::Scene;
use crate::float::sorted;
use crate::shape::{AsShape, Bounds, Convex, Part, PartId, Parts, Placed, Proxy};
use crate::tree::{Branch, Entry, Metric, Rect, Tree, search};
use glam::Vec2;

/// The shapes around a mover, which spare its many queries a walk of the tree each.
pub struct Nearby {
    /// All whose boxes overlap this are listed.
    region: Rect,
    entries: [Entry; 24],
    len: usize,
}

impl Nearby {
    pub const NONE: Self = Self {
        region: Rect { min: Vec2::MAX, max: Vec2::MIN },
        entries: [Entry::EMPTY; 24],
        len: 0,
    };

    /// Lists the shapes in a region, if they are few enough.
    pub fn gather(&mut self, scene: &Scene, mask: u64, region: Rect) {
        (self.region, self.len) = (region, 0);
        for entry in scene.overlapping(region, mask) {
            let Some(place) = self.entries.get_mut(self.len) else {
                return self.region = Self::NONE.region;
            };
            (*place, self.len) = (entry, self.len + 1);
        }
    }

    fn overlapping(&self, rect: Rect) -> Option<impl Iterator<Item = &Entry>> {
        self.region
            .contains(rect)
            .then(|| self.entries[..self.len].iter().filter(move |entry| entry.rect.overlaps(rect)))
    }
}

/// Which of the shapes that have not been passed count.
#[derive(Clone, Copy)]
pub enum Known {
    Either,
    Blockers,
    Unasked,
}

/// Says which obstacles count as they come up, so that nothing need be stored.
pub trait Sieve {
    fn remains(&self, slot: u32, shape: Proxy<'_>) -> Remains;

    /// For a child, a cell or an edge of a shape of which only some remains. An edge comes with its outline.
    fn keeps(&self, id: PartId, part: Proxy<'_>, outline: Option<Placed<'_>>) -> bool;
}

#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub scene: &'a Scene,
    pub mask: u64,
    pub answers: &'a Answers,
    pub nearby: &'a Nearby,
    pub known: Known,
    /// A slot to leave out.
    pub except: Option<u32>,
    pub sieve: Option<&'a dyn Sieve>,
}

impl<'a> Obstacles<'a> {
    /// Every shape in `mask`.
    pub fn all(scene: &'a Scene, mask: u64) -> Self {
        static NO_ANSWERS: Answers = Answers::NONE;
        Self {
            scene,
            mask,
            answers: &NO_ANSWERS,
            nearby: &Nearby::NONE,
            known: Known::Either,
            except: None,
            sieve: None,
        }
    }
}

impl Obstacles<'_> {
    fn with_shape<T>(&self, slot: u32, work: impl FnOnce(Proxy<'_>, Remains) -> T) -> Option<T> {
        let (remains, shape) = (self.answers.remains(slot), self.scene.slot(slot).shape.as_shape());
        let whole = PartId { shape: slot, ..PartId::default() };
        if remains == Remains::Nothing
            || self.except == Some(slot)
            || !shape.has_children() && !self.is_wanted(whole)
        {
            return None;
        }
        let mut corners = Default::default();
        let shape = shape.proxy(&mut corners)?;
        let remains = self.sieve.map_or(remains, |sieve| sieve.remains(slot, shape));
        (remains != Remains::Nothing).then(|| work(shape, remains))
    }

    /// For a shape of which only some remains.
    fn has_edge(&self, id: PartId, outline: Placed<'_>) -> bool {
        !self.answers.has_passed(id)
            && self.sieve.is_none_or(|sieve| {
                sieve.keeps(id, Proxy::sharp(&outline.edge(id.edge)), Some(outline))
            })
    }

    fn is_wanted(&self, id: PartId) -> bool {
        match self.known {
            Known::Either => true,
            Known::Blockers => self.answers.blocks(id),
            Known::Unasked => !self.answers.blocks(id),
        }
    }

    /// The name of a child or cell, if it counts.
    fn child(&self, shape: u32, number: u32, child: Proxy<'_>, remains: Remains) -> Option<PartId> {
        let id = PartId { shape, child: Some(number), ..PartId::default() };
        let is_kept = || {
            !self.answers.has_passed(id)
                && self.sieve.is_none_or(|sieve| sieve.keeps(id, child, None))
        };
        (self.is_wanted(id) && (remains == Remains::All || is_kept())).then_some(id)
    }

    /// Runs `work` on what [`Self::any_obstacle`] gave under this name, unless it has been passed since.
    pub fn with_obstacle<T>(&self, id: PartId, work: impl Fn(Proxy<'_>) -> Option<T>) -> Option<T> {
        self.with_shape(id.shape, |shape, remains| match (shape, id.child) {
            (Proxy::Union(union), Some(number)) => {
                let mut result = None;
                union.children.any_numbered(number, &mut |_, child| {
                    result = child.proxy(&mut Default::default()).and_then(|child| {
                        self.child(id.shape, number, child, remains).and_then(|_| work(child))
                    });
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

    /// Whether `test` holds for something near that is answered for as one: a shape, a child or a cell, or
    /// an edge of a shape that has lost others.
    pub fn any_obstacle(
        &self,
        rect: Rect,
        test: &mut dyn FnMut(PartId, Proxy<'_>) -> bool,
    ) -> bool {
        let mut test_entry = |entry: Entry| {
            let whole = PartId { shape: entry.id, ..PartId::default() };
            let found = self.with_shape(entry.id, |shape, remains| match (shape, remains) {
                (Proxy::Outline(outline), Remains::Some) => outline.edges_near(rect).any(|edge| {
                    let id = PartId { edge, is_numbered: true, ..whole };
                    self.has_edge(id, outline) && test(id, Proxy::sharp(&outline.edge(edge)))
                }),
                (Proxy::Union(union), _) => union.any(rect, &mut |number, child| {
                    self.child(entry.id, number, child, remains).is_some_and(|id| test(id, child))
                }),
                _ => test(whole, shape),
            });
            found == Some(true)
        };
        match self.nearby.overlapping(rect) {
            Some(mut entries) => entries.any(|&entry| test_entry(entry)),
            None => self.scene.overlapping(rect, self.mask).any(test_entry),
        }
    }
}

impl Parts for Obstacles<'_> {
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
        let mut visit = |slot: u32, remains: Remains, item: u32, part: Part<'_>| {
            let id = PartId { shape: slot, ..part.id };
            let Some(outline) = part.outline else { return visit(item, Part { id, ..part }) };
            if remains == Remains::Some && !self.has_edge(id, outline) {
                return None;
            }
            // Single edges and not runs, since each may get an answer of its own.
            let ends = sorted(outline.edge(id.edge));
            let outline = part.outline.filter(|_| remains == Remains::All);
            visit(item, Part { convex: Convex::new(&ends, part.convex.radius), id, outline })
        };
        let listed = self.nearby.overlapping(metric.swept(from.rect(), limit));
        let mut search_shape = |slot: u32, limit: f32| {
            let in_shape = |shape: Proxy<'_>, remains| {
                let Proxy::Union(union) = shape else {
                    return shape.search(from, metric, limit, &mut |item, part| {
                        visit(slot, remains, item, part)
                    });
                };
                union.search_children(from.rect(), metric, limit, &mut |number, child, limit| {
                    let visit = &mut |item, part: Part<'_>| {
                        visit(slot, Remains::All, item, part.in_child(number))
                    };
                    self.child(slot, number, child, remains)
                        .map_or(limit, |_| child.search(from, metric, limit, visit))
                })
            };
            self.with_shape(slot, in_shape).unwrap_or(limit)
        };
        if let Some(entries) = listed {
            return entries.fold(limit, |limit, entry| {
                if limit < 0.0 { limit } else { search_shape(entry.id, limit) }
            });
        }
        for tree in self.scene.trees().iter().filter_map(|tree| Branch::layers(tree, self.mask)) {
            search(Branch::item(from.rect()), tree, &metric, limit, &mut |_, slot| {
                limit = search_shape(slot, limit);
                limit
            });
        }
        limit
    }

    fn any_shape(&self, rect: Rect, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        self.any_obstacle(rect, &mut |_, shape| shape.any_shape(rect, test))
    }
}
