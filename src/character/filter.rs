//! The character's collider filter, which decides what each of its searches sees.
//!
//! A collider is kept if its shape is in [`Scope`], and its surface is [`Wanted`]. The
//! [`Classifier`] says what the surface is. The usual filter wants what blocks: every solid
//! collider, and each one-way collider that the [`OneWayRule`] says holds the character.
//!
//! A shape of many parts could always be kept part by part. But a search is much quicker with a
//! whole shape, and a polygon has its fill only when it is whole. So the filter first asks whether
//! all of the shape nearby has one surface.

use super::Surface;
use super::classify::{Classifier, Viewpoint};
use super::one_way::OneWayRule;
use super::platform::PlatformMove;
use crate::composite::{PartId, PlacedOutline, Proxy};
use crate::convex::Hit;
use crate::cspace::ObstacleCache;
use crate::math::Rect;
use crate::mover::{ColliderFilter, ColliderSet, FilterKey, Kept, Responder, Response};
use glam::DVec2;

/// The collider filter for a character at one place. It is cheap, and is made anew for each search.
#[derive(Clone, Copy)]
pub struct SurfaceFilter<'a> {
    pub classifier: &'a Classifier<'a>,
    pub scope: Scope<'a>,
    pub wanted: Wanted,
    /// The place from which hits are measured, and one-way colliders are judged.
    pub viewpoint: Viewpoint<'a>,
    pub one_way: OneWayRule<'a>,
    /// Whether the search is for a push out of an overlap at the start. That may range over a whole
    /// grid, so only the cells at the character are classified up front. The search itself asks
    /// about others, through [`Responder::finds_passable`].
    pub is_starting: bool,
}

/// Which shapes of the space a search looks at. The character's own is always left out.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    All,
    /// All but these platforms, which are the last so many of a ride's, and so are sorted by slot.
    Without(&'a [PlatformMove]),
    /// Only the shape in this slot.
    Only(u32),
}

impl Scope<'_> {
    fn contains(self, slot: u32) -> bool {
        match self {
            Self::All => true,
            Self::Without(platforms) => {
                platforms.binary_search_by_key(&slot, |platform| platform.slot).is_err()
            }
            Self::Only(only) => slot == only,
        }
    }
}

/// Which colliders of the shapes in scope are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// All of them, unclassified. It is for gathering, before [`SurfaceFilter::classify_gathered`].
    Any,
    /// The solid ones, and the one-way ones that hold the character.
    Blocking,
    Solid,
    /// The one-way ones, whether or not they hold the character.
    OneWay,
    /// Those whose surface is [`Surface::Pass`].
    Passable,
}

impl Wanted {
    /// Whether a collider with this surface is wanted, wherever the character is.
    fn always_includes(self, surface: Surface) -> bool {
        matches!(
            (self, surface),
            (Self::Blocking | Self::Solid, Surface::Solid)
                | (Self::OneWay, Surface::OneWay)
                | (Self::Passable, Surface::Pass)
        )
    }
}

impl SurfaceFilter<'_> {
    /// Returns the same filter, for other colliders.
    pub fn wanting(self, wanted: Wanted) -> Self {
        Self { wanted, ..self }
    }

    /// Classifies the C-obstacles in `cache`, and returns whether all are solid. If they are, later
    /// searches there need not classify a grid or an outline again.
    ///
    /// They must have been gathered with [`Wanted::Any`], for the translations from `low` to
    /// `high`.
    pub fn classify_gathered(&self, cache: &ObstacleCache, [low, high]: [DVec2; 2]) -> bool {
        let mover = self.viewpoint.mover;
        let region = mover.rect_at(low).union(mover.rect_at(high));
        let are_solid = self.classifier.are_gathered_solid(self.viewpoint, cache, region);
        // A shape that is out of scope was not gathered, and may not be solid.
        let is_region_solid = are_solid && matches!(self.scope, Scope::All);
        self.classifier.set_solid_region(is_region_solid.then_some(region));
        are_solid
    }
}

impl ColliderFilter for SurfaceFilter<'_> {
    fn keeps_shape(&self, slot: u32, shape: Proxy<'_>, near: Rect) -> Kept {
        let Self { classifier, viewpoint, .. } = *self;
        if !self.scope.contains(slot) || classifier.own == Some(slot) {
            return Kept::Nothing;
        }
        if self.wanted == Wanted::Any {
            // A character under water may have no boundary edge near, so gathering would not show
            // that the grid has cells which are not solid.
            classifier.check_cells_at(viewpoint, slot);
            return Kept::All;
        }
        let uniform_surface = match shape {
            Proxy::Convex(..) => {
                let is_kept = self.keeps_part(PartId::of(slot), shape, None);
                return if is_kept { Kept::All } else { Kept::Nothing };
            }
            Proxy::Outline(outline) => classifier.outline_surface(viewpoint, slot, outline, near),
            Proxy::Union(grid) if grid.children.are_cells() => {
                let near = if self.is_starting { viewpoint.rect() } else { near };
                classifier.grid_surface(viewpoint, slot, grid, near)
            }
            Proxy::Union(_) => None,
        };
        match uniform_surface {
            // Each edge of a one-way outline holds or not by itself.
            None | Some(Surface::OneWay) => Kept::Partly,
            Some(surface) if self.wanted.always_includes(surface) => Kept::All,
            Some(_) => Kept::Nothing,
        }
    }

    fn keeps_part(&self, id: PartId, part: Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool {
        let surface = self.classifier.surface(self.viewpoint, id, part);
        if surface == Surface::OneWay && self.wanted == Wanted::Blocking {
            return self.one_way.holds(self.viewpoint, id, part, outline);
        }
        self.wanted.always_includes(surface)
    }

    fn cache_key(&self) -> Option<FilterKey> {
        // Whether a one-way collider holds changes with each move, so nothing can be cached then.
        let is_usual = self.wanted == Wanted::Blocking && !self.is_starting;
        if !is_usual || self.classifier.has_seen_one_way() {
            return None;
        }
        Some(match self.scope {
            Scope::All => FilterKey::AllBut { count: 0 },
            Scope::Without(platforms) => FilterKey::AllBut { count: platforms.len() },
            Scope::Only(slot) => FilterKey::Only { slot },
        })
    }
}

/// All that the filter keeps has been classified and does block, with one exception: it assumes
/// that the buried cells of a grid are solid. So those are all that there is to learn about.
impl Responder for SurfaceFilter<'_> {
    fn ask(&mut self, _: PartId, _: &Hit) -> Option<Response> {
        Some(Response::Slide)
    }

    fn finds_passable(&mut self, cell: PartId, hit: &Hit) -> bool {
        self.classifier.finds_grid_mixed(cell, *hit)
    }

    fn known_blockers(&self) -> Option<&ColliderSet> {
        None
    }
}
