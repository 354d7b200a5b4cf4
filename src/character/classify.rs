//! Calls the game's closure to learn what each collider is, and remembers what it returned. The
//! [`SurfaceFilter`] at the end of the file uses that to decide which colliders a search sees.
//!
//! The simple algorithm calls the closure for every collider that every search comes across. But a
//! step makes dozens of searches among the same few colliders, and each call needs a [`Hit`], which
//! is costly to measure. So a [`Classifier`] lasts for a step, and departs from that in these ways:
//!
//! - It remembers the surfaces of recent colliders, and of recent outlines and grids that have one
//!   surface throughout some box. The tables are small and fixed, so that a step does not allocate.
//!   What drops out of one is asked about again.
//! - It assumes that the buried cells of a grid are solid, for as long as every cell that it has
//!   asked about is. A grid that has shown any other cell is *mixed*, and is then taken cell by
//!   cell.
//! - After very many calls it makes its hits from bounding boxes. For a character of many parts it
//!   then also remembers every answer.
//!
//! All of its state is in cells, since a collider filter is only ever borrowed as shared.
//!
//! A collider's *surface* is the closure's answer: solid, one-way or pass. The closure is assumed
//! to give one answer for a collider throughout a step. Every slot must hold a shape of the
//! classifier's scene, and every [`Rect`] is in world space.

use super::Surface;
use super::company::Company;
use super::ground::SlopeLimits;
use super::one_way::OneWayRule;
use super::ride::PlatformMove;
use crate::composite::{CellRun, Part, PartId, Parts, PlacedOutline, Proxy, Union, any_part_near};
use crate::convex::{Hit, Separation};
use crate::cspace::{CObstacle, CSpace, ObstacleBuffer, ObstacleCache};
use crate::math::{Rect, max, min, to_f32};
use crate::mover::{
    CellSample, ColliderFilter, ColliderSet, FilterKey, Kept, Mover, Responder, Response,
    hit_between_boxes,
};
use crate::shape::Shape;
use crate::space::{Handle, Scene};
use alloc::collections::BTreeMap;
use core::cell::{Cell, RefCell};
use glam::DVec2;

/// A step that has called the closure this many times is in a thicket of parts, and from then on
/// saves time where it can. A step among tiles makes a few dozen calls.
const MANY_CALLS: usize = 2048;

/// The size of the table of colliders, which is about as many as a character has near. It must be a
/// power of two.
const REMEMBERED_COLLIDERS: usize = 16;

/// The size of the table of outlines and grids. A character is seldom near more at once.
const REMEMBERED_SHAPES: usize = 4;

/// 2³² over the golden ratio, the multiplier of Fibonacci hashing.
const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// The game's closure, with its latest results.
pub struct Classifier<'a> {
    scene: &'a Scene,
    /// The crowd that the character is in, if any.
    pub company: Option<&'a dyn Company>,
    /// Whether `up` is zero. Nothing is then above anything, so a one-way surface is solid.
    is_top_down: bool,
    closure: &'a dyn Fn(Handle, &Hit) -> Surface,
    /// The number of calls to the closure so far.
    calls: Cell<usize>,
    /// Whether the closure has called anything one-way. Until it has, a step skips all work for
    /// that.
    has_seen_one_way: Cell<bool>,
    /// Recent colliders, by a hash of their names. A new one replaces any with the same hash.
    colliders: [Cell<Option<(PartId, Surface)>>; REMEMBERED_COLLIDERS],
    /// What [`Self::ask_in_thicket`] has learned.
    thicket: RefCell<BTreeMap<PartId, Surface>>,
    /// Recent outlines and grids, by slot modulo the length.
    shapes: [Cell<Option<ShapeSurface>>; REMEMBERED_SHAPES],
    /// A box in which every boundary edge of every grid is solid, as is every cell that the
    /// character is in.
    solid_region: Cell<Option<Rect>>,
    /// A bit for each mixed grid, by slot modulo 64. A grid that shares the bit of a mixed one is
    /// only slower.
    mixed_grids: Cell<u64>,
}

/// What is remembered of an outline or a grid.
#[derive(Clone, Copy)]
struct ShapeSurface {
    slot: u32,
    region: Rect,
    /// The surface of all its parts in `region`, or `None` if they differ.
    surface: Option<Surface>,
}

/// Single colliders.
impl<'a> Classifier<'a> {
    /// Makes a classifier that remembers nothing yet, for one step of one character.
    pub fn new(
        scene: &'a Scene,
        company: Option<&'a dyn Company>,
        limits: &SlopeLimits,
        closure: &'a dyn Fn(Handle, &Hit) -> Surface,
    ) -> Self {
        Self {
            scene,
            company,
            is_top_down: limits.is_top_down(),
            closure,
            calls: Cell::new(0),
            has_seen_one_way: Cell::new(false),
            colliders: Default::default(),
            thicket: RefCell::default(),
            shapes: Default::default(),
            solid_region: Cell::new(None),
            mixed_grids: Cell::new(0),
        }
    }

    /// Whether any collider has been classified as one-way so far in this step. False does not
    /// prove that none is near, since any later search may classify the first.
    pub fn has_seen_one_way(&self) -> bool {
        self.has_seen_one_way.get()
    }

    /// Returns the surface of the collider `id`, whose shape is `collider`. It is never `Push`
    /// or `Soft`.
    /// `viewpoint` serves only to make the hit, if the closure has to be called.
    pub fn surface(&self, viewpoint: Viewpoint<'_>, id: PartId, collider: &Proxy<'_>) -> Surface {
        self.recall_or_ask(id, || {
            if self.calls.get() > MANY_CALLS {
                self.ask_in_thicket(viewpoint, id, collider)
            } else if id.child.is_some() && self.is_grid(id.shape) {
                self.call(id, viewpoint.hit_on_cells(collider))
            } else {
                self.call(id, viewpoint.hit(collider))
            }
        })
    }

    /// Returns the surface of a collider that the small table lacks, after [`MANY_CALLS`].
    ///
    /// A character of many parts comes back to each collider once for every part, so all of its
    /// answers are kept. A step of a small convex one must not allocate.
    fn ask_in_thicket(
        &self,
        viewpoint: Viewpoint<'_>,
        id: PartId,
        collider: &Proxy<'_>,
    ) -> Surface {
        let call = || self.call(id, hit_between_boxes(viewpoint.rect(), collider.bounds().rect()));
        if viewpoint.mover.proxy().small().is_some() {
            return call();
        }
        *self.thicket.borrow_mut().entry(id).or_insert_with(call)
    }

    /// Returns the remembered surface of a collider. Failing that, it remembers and returns what
    /// `ask` gives.
    fn recall_or_ask(&self, id: PartId, ask: impl FnOnce() -> Surface) -> Surface {
        // The shift keeps a small part number from cancelling a small slot. The hash is the top
        // bits of the product.
        let key = id.shape ^ (id.child.unwrap_or(id.edge) << 8);
        let hash = key.wrapping_mul(GOLDEN_RATIO) >> (u32::BITS - REMEMBERED_COLLIDERS.ilog2());
        let entry = &self.colliders[hash as usize];
        if let Some((known, surface)) = entry.get()
            && known == id
        {
            return surface;
        }
        let surface = ask();
        entry.set(Some((id, surface)));
        surface
    }

    /// Calls the closure, and returns what its result means to this character.
    fn call(&self, id: PartId, hit: Hit) -> Surface {
        self.calls.set(self.calls.get() + 1);
        match (self.closure)(self.scene.handle(id.shape), &hit.on(id)) {
            Surface::OneWay if self.is_top_down => Surface::Solid,
            Surface::OneWay => {
                self.has_seen_one_way.set(true);
                Surface::OneWay
            }
            // Pushing and easing are the crowd's jobs. What it has not hidden from a walk is solid.
            Surface::Push | Surface::Soft => Surface::Solid,
            surface => surface,
        }
    }
}

/// Whole shapes and regions.
impl Classifier<'_> {
    /// Classifies each C-obstacle in `cache`, and returns whether all are solid and no grid is
    /// mixed. `cache` must hold all that is in scope in `region`. If they are, casts can use the
    /// cache as it is, though it was gathered with no regard for surfaces.
    pub fn are_gathered_solid(
        &self,
        viewpoint: Viewpoint<'_>,
        cache: &ObstacleCache,
        region: Rect,
    ) -> bool {
        let mut are_solid = self.mixed_grids.get() == 0;
        for obstacle in cache.obstacles() {
            let id = obstacle.id.collider_id();
            let hit = viewpoint.hit_on_obstacle(&obstacle, obstacle.nearest(viewpoint.at));
            are_solid &= match obstacle.edge.and_then(|edge| edge.run) {
                Some(run) => self.is_run_solid(id, run, hit),
                None => self.recall_or_ask(id, || self.call(id, hit)) == Surface::Solid,
            };
            // An outline is solid in the region if all its edges there are. This records that in
            // advance, and it is taken back below if anything turns out not to be solid.
            let is_outline_edge = id.is_numbered && id.child.is_none();
            if is_outline_edge {
                let solid = ShapeSurface { slot: id.shape, region, surface: Some(Surface::Solid) };
                self.shape_entry(id.shape).set(Some(solid));
            }
        }
        if !are_solid {
            for entry in &self.shapes {
                entry.set(None);
            }
        }
        are_solid
    }

    /// Records a box in which all has been found solid, or with `None` forgets the last one. Within
    /// that box, [`Self::grid_surface`] need not call the closure.
    pub fn set_solid_region(&self, region: Option<Rect>) {
        self.solid_region.set(region);
    }

    /// Returns the surface that all the edges of an outline have in `near`, or `None` if they
    /// differ. Its fill has that surface too. With no edge near, edge 0 decides. `outline` must be
    /// the shape in `slot`. One surface lets the filter keep or drop the outline whole.
    pub fn outline_surface(
        &self,
        viewpoint: Viewpoint<'_>,
        slot: u32,
        outline: PlacedOutline<'_>,
        near: Rect,
    ) -> Option<Surface> {
        // In a thicket it is quicker to ask about every edge once than about most at each place.
        let has_called_as_often = self.calls.get() > MANY_CALLS.max(outline.outline.edge_count());
        let region = if has_called_as_often { Rect::EVERYTHING } else { near };
        let edge_surface = |edge: u32| {
            let id = PartId::of(slot).with_edge(Some(edge as usize));
            self.surface(viewpoint, id, &Proxy::sharp(&outline.edge(edge)))
        };
        self.recall_or_find(slot, region, || {
            let mut surfaces = outline.edges_near(region).map(edge_surface);
            let first = surfaces.next().unwrap_or_else(|| edge_surface(0));
            surfaces.all(|surface| surface == first).then_some(first)
        })
    }

    /// Returns `Solid` if every cell of a grid in `near` may be taken to be, and otherwise `None`.
    ///
    /// A buried cell can be reached only through a cell on the boundary, or from one that the
    /// character is in. If all of those are solid, it does not matter what the others are.
    ///
    /// `grid` must be the shape in `slot`. `None` only sends the filter through it cell by cell.
    pub fn grid_surface(
        &self,
        viewpoint: Viewpoint<'_>,
        slot: u32,
        grid: &Union<'_>,
        near: Rect,
    ) -> Option<Surface> {
        if self.is_mixed(slot) {
            return None;
        }
        let solid_region = self.solid_region.get().filter(|region| region.contains(near));
        self.recall_or_find(slot, solid_region.unwrap_or(near), || {
            let is_solid = solid_region.is_some()
                || self.are_cells_at_solid(viewpoint, slot)
                    && self.is_boundary_solid(viewpoint, slot, grid, near);
            if !is_solid {
                self.set_mixed(slot);
            }
            is_solid.then_some(Surface::Solid)
        })
    }

    /// Returns the remembered surface of the shape in `slot` throughout `region`. Failing that, it
    /// calls `find`, and remembers the result. A remembered `None` may be for a larger box, so it
    /// does not prove that the parts in `region` differ.
    fn recall_or_find(
        &self,
        slot: u32,
        region: Rect,
        find: impl FnOnce() -> Option<Surface>,
    ) -> Option<Surface> {
        let entry = self.shape_entry(slot);
        if let Some(known) = entry.get()
            && known.slot == slot
            && known.region.contains(region)
        {
            return known.surface;
        }
        let surface = find();
        entry.set(Some(ShapeSurface { slot, region, surface }));
        surface
    }

    /// Returns the place in the table for the outline or grid in `slot`. Slots share places, so a
    /// reader must check whose entry it holds.
    fn shape_entry(&self, slot: u32) -> &Cell<Option<ShapeSurface>> {
        &self.shapes[slot as usize % REMEMBERED_SHAPES]
    }
}

/// The cells of grids. They are too many to remember one by one, so these call the closure
/// directly.
impl Classifier<'_> {
    /// If the shape in `slot` is a grid, asks about the cells that the character's box is in, and
    /// marks the grid as mixed unless all are solid. It catches a character that is deep in cells
    /// such as water, with no boundary edge near to be asked about.
    pub fn check_cells_at(&self, viewpoint: Viewpoint<'_>, slot: u32) {
        if !self.are_cells_at_solid(viewpoint, slot) {
            self.set_mixed(slot);
        }
    }

    /// Asks about a cell of a grid that is assumed to be solid. Returns whether the cell is not,
    /// which makes the grid mixed. It is false for a grid that is mixed already, and for any other
    /// shape. The search for a push out of an overlap uses it to find pockets, such as water, among
    /// buried cells.
    pub fn finds_grid_mixed(&self, cell: PartId, hit: Hit) -> bool {
        let is_assumed_solid = self.is_grid(cell.shape) && !self.is_mixed(cell.shape);
        if !is_assumed_solid || self.call(cell, hit) == Surface::Solid {
            return false;
        }
        self.set_mixed(cell.shape);
        true
    }

    /// Whether every cell of the grid in `slot` that the character's box is in is solid. It is true
    /// if there are none, or the shape is no grid. Empty cells are not asked about.
    fn are_cells_at_solid(&self, viewpoint: Viewpoint<'_>, slot: u32) -> bool {
        let Shape::TileGrid(grid) = &self.scene.slot(slot).shape else { return true };
        let rect = viewpoint.rect();
        let cells = CellSample { grid, mover: rect, stride: 1 };
        !cells.any(rect, None, &mut |number, hit| {
            self.call(PartId::of(slot).child(number), hit) != Surface::Solid
        })
    }

    /// Whether every cell of a grid that has a boundary edge in `near` is solid. Those are the
    /// cells that a cast from outside can hit. `grid` must be the shape in `slot`.
    fn is_boundary_solid(
        &self,
        viewpoint: Viewpoint<'_>,
        slot: u32,
        grid: &Union<'_>,
        near: Rect,
    ) -> bool {
        let edges = Proxy::Union(*grid).as_boundary();
        !any_part_near(&edges, near, 0.0, |part| {
            let id = PartId { shape: slot, ..part.id };
            let hit = viewpoint.hit_on_cells(&part.convex.into());
            match part.run {
                Some(run) => !self.is_run_solid(id, run, hit),
                None => self.call(id, hit) != Surface::Solid,
            }
        })
    }

    /// Whether every cell of the run that begins at `first` is solid. They share one `hit`. A
    /// search gives the exposed sides of a row or column of cells as one edge, but the game may
    /// treat each cell differently.
    fn is_run_solid(&self, first: PartId, run: CellRun, hit: Hit) -> bool {
        (0..run.cells).all(|index| self.call(run.cell(first, index), hit) == Surface::Solid)
    }

    /// Whether the shape in `slot` is a grid. A part's id does not tell a cell from a compound's
    /// child, and only cells are assumed to be solid or get cheaper hits.
    fn is_grid(&self, slot: u32) -> bool {
        matches!(self.scene.slot(slot).shape, Shape::TileGrid(_))
    }

    /// Whether the grid in `slot` must be taken cell by cell. False means only that no cell has
    /// been found other than solid so far, and true may be due to another grid with the same bit.
    fn is_mixed(&self, slot: u32) -> bool {
        self.mixed_grids.get() & (1 << (slot % u64::BITS)) != 0
    }

    /// Stops assuming that the buried cells of the grid in `slot` are solid, for the rest of the
    /// step.
    fn set_mixed(&self, slot: u32) {
        self.mixed_grids.set(self.mixed_grids.get() | (1 << (slot % u64::BITS)));
    }
}

/// The character at one translation. The hits that the game's closure gets are measured from here.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub mover: &'a Mover<'a>,
    pub at: DVec2,
}

impl Viewpoint<'_> {
    /// The box around the character. It is rounded to the nearest `f32`, and serves to pick the
    /// cells that the character is in and to make cheap hits.
    pub fn rect(&self) -> Rect {
        self.mover.rect_at(self.at)
    }

    /// Returns a hit at the point of `collider` that is nearest to the character, which need not
    /// touch it. The hit has a depth if they overlap. The closure needs a hit even for a collider
    /// that no cast has met.
    pub fn hit(&self, collider: &Proxy<'_>) -> Hit {
        // This stands only if the collider has no parts.
        let mut hit = Hit::new(0.0, [0.0; 2], [0.0, 1.0]);
        self.for_each_nearest(collider, &mut |obstacle, separation, is_nearer| {
            if is_nearer {
                hit = self.hit_on_obstacle(obstacle, separation);
            }
        });
        hit
    }

    /// Searches the C-obstacles of the character and `collider` for the nearest. It calls `each`
    /// with every one that is within a float step of the nearest so far, or nearer.
    ///
    /// `each` also gets the separation, and whether that is clearly less than all before it. So it
    /// can drop what it has when that is true, and is left with the nearest and those that tie.
    /// Ties matter to the one-way rule, for which any one of the nearest may hold the character.
    pub fn for_each_nearest(
        &self,
        collider: &Proxy<'_>,
        each: &mut dyn FnMut(&CObstacle<'_>, Separation, bool),
    ) {
        let shape = self.mover.proxy();
        // Two small convex shapes have only one C-obstacle, so there is nothing to search.
        if let (Some(own), Some(other)) = (shape.small(), collider.small()) {
            let mut buffer = ObstacleBuffer::default();
            let obstacle = buffer.obstacle(&Part::whole(own), &Part::whole(other));
            each(&obstacle, obstacle.nearest(self.at), true);
            return;
        }
        let tie = self.mover.slop_at(self.at).ulps().max_element();
        let mut least = f64::INFINITY;
        CSpace::new(shape, &collider.as_boundary()).near(self.at, f64::INFINITY, |obstacle| {
            let separation = obstacle.nearest(self.at);
            let is_as_near = separation.length <= least + tie;
            if !is_as_near {
                return None;
            }
            each(obstacle, separation, separation.length < least - tie);
            least = min(separation.length, least);
            Some(max(least + tie, 0.0))
        });
    }

    /// Like [`Self::hit`], for a cell or a run of cells. A character of many parts gets a hit
    /// between boxes, since a sprite among pixels cannot afford a search for each.
    fn hit_on_cells(&self, cells: &Proxy<'_>) -> Hit {
        match self.mover.proxy().small() {
            Some(_) => self.hit(cells),
            None => hit_between_boxes(self.rect(), cells.bounds().core),
        }
    }

    /// Returns the hit for a C-obstacle from which the character has this `separation`. That must
    /// have been measured at `self.at`. It is how a C-obstacle that is already built gives the
    /// closure a hit with no search.
    fn hit_on_obstacle(&self, obstacle: &CObstacle<'_>, separation: Separation) -> Hit {
        let Separation { normal, length } = separation;
        let point = to_f32(obstacle.point(self.at, normal));
        // A depth beyond the range of `f32` must not become infinite.
        let depth = min(max(-length, 0.0) as f32, f32::MAX);
        Hit { depth, ..Hit::new(0.0, point, normal.as_vec2()) }
    }
}

// -------------------------------------------------------------------------------------------------
// The collider filter
//
// The character's collider filter, which decides what each of its searches sees.
//
// A collider is kept if its shape is in `Scope`, and its surface is `Wanted`. The
// `Classifier` says what the surface is. The usual filter wants what blocks: every solid
// collider, and each one-way collider that the `OneWayRule` says holds the character.
//
// A shape of many parts could always be kept part by part. But a search is much quicker with a
// whole shape, and a polygon has its fill only when it is whole. So the filter first asks whether
// all of the shape nearby has one surface.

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

/// Which shapes of the space a search looks at. What a crowd hides is always left out. A ride
/// narrows it, since it replays each platform's move apart from the rest of the level.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    All,
    /// All but these platforms, which are the last so many of a ride's, and so are sorted by slot.
    Without(&'a [PlatformMove]),
    /// Only the shape in this slot.
    Only(u32),
    /// All but the members of the character's crowd.
    Level,
}

impl Scope<'_> {
    /// Whether a search by a character in this `company` looks at the shape in `slot`.
    fn contains(self, slot: u32, company: Option<&dyn Company>) -> bool {
        let is_in_scope = match self {
            Self::All => true,
            Self::Without(platforms) => {
                platforms.binary_search_by_key(&slot, |platform| platform.slot).is_err()
            }
            Self::Only(only) => slot == only,
            Self::Level => company.is_none_or(|company| !company.has_member(slot)),
        };
        is_in_scope && company.is_none_or(|company| !company.hides(slot))
    }
}

/// Which colliders of the shapes in scope are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// All of them, unclassified. It is for gathering, before [`SurfaceFilter::classify_gathered`].
    Any,
    /// The solid ones, and the one-way ones that hold the character.
    Blocking,
    /// Only the solid ones. It is for a second try when one-way colliders leave no room.
    Solid,
    /// The one-way ones, whether or not they hold the character.
    OneWay,
    /// Those whose surface is [`Surface::Pass`]. They are searched only to be reported to the game.
    Passable,
}

impl Wanted {
    /// Whether a collider with this surface is wanted, wherever the character is. It is false for
    /// `Blocking` with a one-way surface, which the caller must put to the [`OneWayRule`]. It is
    /// false for `Any` too, which never looks at a surface.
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
    /// Returns the same filter, for other colliders. It lets a search for one-way or passable
    /// colliders share the scope and viewpoint of the usual filter.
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
    /// Says whether a search sees all, none or part of `shape`, which is the one in `slot`. A
    /// search asks this first, and the answer need hold only within `near`. After `Partly` it asks
    /// `keeps_part` about each child, cell or edge.
    fn keeps_shape(&self, slot: u32, shape: &Proxy<'_>, near: Rect) -> Kept {
        let Self { classifier, viewpoint, .. } = *self;
        if !self.scope.contains(slot, classifier.company) {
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
            Proxy::Outline(outline) => classifier.outline_surface(viewpoint, slot, *outline, near),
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

    /// Whether a search sees one collider, whose shape is `part`. An edge comes with its `outline`.
    /// It is not for [`Wanted::Any`], with which `keeps_shape` keeps shapes whole.
    fn keeps_part(&self, id: PartId, part: &Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool {
        let surface = self.classifier.surface(self.viewpoint, id, part);
        if surface == Surface::OneWay && self.wanted == Wanted::Blocking {
            return self.one_way.holds(self.viewpoint, id, part, outline);
        }
        self.wanted.always_includes(surface)
    }

    /// Names what this filter keeps, for the step's cache of C-obstacles. Filters with equal keys
    /// share those, so they must keep the same colliders. With `None` nothing is cached.
    fn cache_key(&self) -> Option<FilterKey> {
        // Whether a one-way collider holds changes with each move, so nothing can be cached then.
        let is_usual = self.wanted == Wanted::Blocking && !self.is_starting;
        if !is_usual || self.classifier.has_seen_one_way() {
            return None;
        }
        Some(match self.scope {
            Scope::All => FilterKey::AllBut { count: 0 },
            // The platforms are always a tail of one list, so their number says which they are.
            Scope::Without(platforms) => FilterKey::AllBut { count: platforms.len() },
            Scope::Only(slot) => FilterKey::Only { slot },
            Scope::Level => return None,
        })
    }
}

/// All that the filter keeps has been classified and does block, with one exception: it assumes
/// that the buried cells of a grid are solid. So those are all that there is to learn about.
impl Responder for SurfaceFilter<'_> {
    /// Says that a collider which this filter kept does block, as `None` would pass it. The search
    /// for a push out of an overlap asks, and a character ignores the kind of response.
    fn ask(&mut self, _: PartId, _: &Hit) -> Option<Response> {
        Some(Response::Slide)
    }

    /// Asks about a cell that the character might be pushed out into. Returns whether its grid has
    /// just turned out to be mixed, so that the search may find a shorter push.
    fn finds_passable(&mut self, cell: PartId, hit: &Hit) -> bool {
        self.classifier.finds_grid_mixed(cell, *hit)
    }

    /// Returns `None`, which tells a search that all that the filter keeps is known to block. So it
    /// does not ask about the colliders around an overlap one by one.
    fn known_blockers(&self) -> Option<&ColliderSet> {
        None
    }
}
