//! The members of a crowd: where each is, and who stands on whom.
//!
//! The member that one stands on is its *base*, and it is a *rider* of that base.

use super::Game;
use super::links::Links;
use super::meetings::Meetings;
use super::moves::Bump;
use super::rides::RideState;
use super::walks::WalkState;
use crate::bvh::{Entry, Tree};
use crate::character::Character;
use crate::character::ride::Footing;
use crate::math::{Rect, heap_sort, offset, round_up, saturate, sort_indices, sqrt, ulp};
use crate::shape::{Geometry, Point, Shape};
use crate::space::{Handle, Scene};
use alloc::vec::Vec;
use core::cell::RefCell;
use glam::DVec2;

/// The most that a member is eased in one call, as a share of its width. The manual promises at
/// most a quarter. A smaller share makes its range smaller, and so its links fewer. It is
/// empirical.
const MAX_EASE_SHARE: f64 = 0.24;

/// The margin on a member's range, in float steps. It is more than the reach of a probe for the
/// ground under a foot that does not fall.
const RANGE_MARGIN_ULPS: f64 = 128.0;

/// The characters of one call, with all that its stages share.
pub struct Crowd<'a, 'c> {
    pub game: &'a mut dyn Game,
    pub dt: f32,
    pub mask: u64,
    /// In the order of their slots.
    pub members: Vec<Member<'c>>,
    /// The slot of each member, apart from the rest so that it is quick to search.
    slots: Vec<u32>,
    pub links: Links,
    pub meetings: Meetings,
    /// What stopped the latest move. It is here so that the moves can share its memory.
    pub bumps: RefCell<Vec<Bump>>,
    /// How many times any member has been moved, which shows whether some work moved anyone.
    pub move_count: usize,
    /// How many times any member has got on or off another.
    pub base_changes: usize,
    /// The boxes of all that may be near a member without being linked to it or in the scene's
    /// static tree. See [`Self::list_strangers`].
    strangers: Option<Tree>,
}

/// One character of a crowd.
pub struct Member<'a> {
    pub handle: Handle,
    pub character: &'a mut Character,
    /// Whether it has a layer in the call's mask, so that the others can meet it.
    pub is_in_mask: bool,
    /// The box around its shape, about its own origin.
    local: Rect,
    /// Its position at the start of the call.
    pub began: Point,
    /// How far its own move and its easing can take it from there.
    pub range: f64,
    /// Its move in this call, if the easing has changed that.
    pub eased_move: Option<DVec2>,
    /// Whether some member that it is linked to is not always hidden from its walk.
    pub sees_members: bool,
    pub footing: Footing,
    /// Those who have stood on it during the call. Some may have left since.
    riders: Vec<usize>,
    /// Whether a platform has crushed it in this call. It then moves no more.
    pub is_crushed: bool,
    pub ride: RideState,
    pub walk: WalkState,
}

impl<'a> Member<'a> {
    /// Makes a member of a character, and brings its shape in `slot` up to date. `None` if the
    /// character cannot take a step.
    fn new(
        scene: &mut Scene,
        slot: u32,
        character: &'a mut Character,
        dt: f32,
        mask: u64,
    ) -> Option<Self> {
        let local = character.shape.bounding_rect()?;
        let placed = character.shape.translated(character.position);
        if !(character.can_step(dt) && placed.is_valid()) {
            return None;
        }
        if scene.slot(slot).shape != placed {
            scene.set_shape(slot, placed);
        }
        let mut member = Self {
            handle: scene.handle(slot),
            is_in_mask: scene.slot(slot).layers & mask != 0,
            local,
            began: character.position,
            range: 0.0,
            eased_move: None,
            sees_members: false,
            footing: character.footing(scene),
            riders: Vec::new(),
            is_crushed: false,
            ride: RideState::default(),
            walk: WalkState::default(),
            character,
        };
        let own_move = member.own_move(dt);
        member.range = sqrt(own_move.dot(own_move))
            + member.max_ease()
            + RANGE_MARGIN_ULPS * member.float_step();
        Some(member)
    }

    pub fn position(&self) -> Point {
        self.character.position
    }

    /// Returns the move that its velocity asks for.
    pub fn own_move(&self, dt: f32) -> DVec2 {
        self.character.velocity.as_dvec2() * f64::from(dt)
    }

    /// Returns its box at a position, to within rounding.
    pub fn rect_at(&self, position: Point) -> Rect {
        Rect { min: saturate(self.local.min + position), max: saturate(self.local.max + position) }
    }

    /// Returns the box that it stays in, unless it goes out of its range.
    pub fn reach(&self) -> Rect {
        self.rect_at(self.began).inflated(round_up(self.range))
    }

    /// Returns the middle of its box.
    pub fn center(&self) -> DVec2 {
        self.local.center().as_dvec2() + self.position().as_dvec2()
    }

    /// Returns the two sides of its box.
    pub fn size(&self) -> DVec2 {
        offset(self.local.min, self.local.max)
    }

    /// Returns the shorter side of its box, or the longer if it is flat.
    pub fn width(&self) -> f64 {
        let size = self.size();
        if size.min_element() > 0.0 { size.min_element() } else { size.max_element() }
    }

    /// Returns the most that the easing may move it in one call.
    pub fn max_ease(&self) -> f64 {
        MAX_EASE_SHARE * self.width()
    }

    /// Returns the float step of its largest coordinate.
    pub fn float_step(&self) -> f64 {
        ulp((self.local.extent().as_dvec2() + self.position().abs().as_dvec2()).max_element())
    }

    /// Whether a position is within its range.
    pub fn has_in_range(&self, position: Point) -> bool {
        offset(self.began, position).length_squared() <= self.range * self.range
    }

    /// Returns its shape as it would be in the space at a position.
    pub fn shape_at(&self, position: Point) -> Shape {
        self.character.shape.translated(position)
    }
}

impl<'a, 'c> Crowd<'a, 'c> {
    /// Makes a crowd of the `given` characters. It leaves out a stale handle, one that is given
    /// twice, and a character that cannot take a step.
    pub fn new(
        game: &'a mut dyn Game,
        mut given: Vec<(Handle, &'c mut Character)>,
        dt: f32,
        mask: u64,
        meetings: Meetings,
    ) -> Self {
        if !given.is_sorted_by_key(|&(handle, _)| handle) {
            heap_sort(&mut given, |a, b| a.0 < b.0);
        }
        let mut members = Vec::with_capacity(given.len());
        let mut slots = Vec::with_capacity(given.len());
        let scene = game.scene_mut();
        let mut previous = None;
        let mut given = given.into_iter().peekable();
        while let Some((handle, character)) = given.next() {
            let is_repeated = previous.replace(handle) == Some(handle)
                || given.peek().is_some_and(|&(next, _)| next == handle);
            if !is_repeated
                && let Some(slot) = scene.find(handle)
                && let Some(member) = Member::new(scene, slot, character, dt, mask)
            {
                members.push(member);
                slots.push(slot);
            }
        }
        let mut crowd = Self {
            game,
            dt,
            mask,
            members,
            slots,
            links: Links::default(),
            meetings,
            bumps: RefCell::default(),
            move_count: 0,
            base_changes: 0,
            strangers: None,
        };
        for index in 0..crowd.members.len() {
            crowd.join_riders(index);
        }
        crowd
    }

    pub fn scene(&self) -> &Scene {
        self.game.scene()
    }

    /// Returns a member's shape in the space.
    pub fn shape(&self, index: usize) -> &Shape {
        &self.scene().slot(self.slots[index]).shape
    }

    /// Returns the member in a slot, if it holds one.
    pub fn find(&self, slot: u32) -> Option<usize> {
        // Members that were inserted together have slots that follow each other.
        let guess = slot.checked_sub(*self.slots.first()?)? as usize;
        if self.slots.get(guess) == Some(&slot) {
            return Some(guess);
        }
        self.slots.binary_search(&slot).ok()
    }

    /// Puts a member at a position, in the space too. Returns whether that is a move.
    pub fn place(&mut self, index: usize, position: Point) -> bool {
        let member = &mut self.members[index];
        if member.character.position == position {
            return false;
        }
        member.character.position = position;
        self.move_count += 1;
        self.game.scene_mut().set_shape(self.slots[index], member.shape_at(position));
        if let Some(strangers) = &mut self.strangers
            && member.is_in_mask
            && !member.has_in_range(position)
        {
            let rect = member.rect_at(position);
            strangers.insert(Entry { rect, layers: 1, id: strangers.len() as u32 });
        }
        true
    }

    /// Returns the other members in the mask whose boxes one may touch on its way to a position.
    /// Their order depends on the history of the space.
    pub fn members_on_way(&self, index: usize, to: Point) -> impl Iterator<Item = usize> {
        /// The margin for the rounding of the boxes, in float steps.
        const MARGIN_ULPS: f64 = 16.0;

        let member = &self.members[index];
        let swept = member.rect_at(member.position()).union(member.rect_at(to));
        let rect = swept.inflated(round_up(MARGIN_ULPS * ulp(swept.extent().max_element().into())));
        let found =
            self.scene().overlapping(rect, self.mask).filter_map(|entry| self.find(entry.id));
        found.filter(move |&other| other != index)
    }

    /// Fills `others` with what [`Self::members_on_way`] gives, in the order of their indices.
    #[inline(never)]
    pub fn list_members_on_way(&self, index: usize, to: Point, others: &mut Vec<usize>) {
        others.clear();
        for other in self.members_on_way(index, to) {
            others.push(other);
        }
        sort_indices(others);
    }
}

/// Who stands on whom.
impl Crowd<'_, '_> {
    /// Returns the member that one stands on.
    #[inline(never)]
    pub fn base_of(&self, index: usize) -> Option<usize> {
        let Footing::On(slot, _) = self.members[index].footing else { return None };
        self.find(slot)
    }

    /// Returns the members that stand on one.
    pub fn riders_of(&self, base: usize) -> impl Iterator<Item = usize> {
        let riders = self.members[base].riders.iter().copied();
        riders.filter(move |&rider| self.base_of(rider) == Some(base))
    }

    /// Changes what a member stands on.
    pub fn set_footing(&mut self, index: usize, footing: Footing) {
        let old_base = self.base_of(index);
        self.members[index].footing = footing;
        if self.base_of(index) != old_base {
            self.join_riders(index);
            self.base_changes += 1;
        }
    }

    /// Adds a member to the riders of its base, if it has one.
    fn join_riders(&mut self, index: usize) {
        if let Some(base) = self.base_of(index) {
            self.members[base].riders.push(index);
        }
    }
}

/// A shortcut for a soft crowd.
///
/// Before a member walks, it searches the space for what is near. In a horde that search finds
/// mostly other members, only to learn from the links that they are soft. Members that have moved
/// are in the scene's dynamic tree, so a walk may skip that tree if it knows what else is there.
impl Crowd<'_, '_> {
    /// Lists the *strangers*: the shapes in the dynamic tree that are not members, and members that
    /// are out of their range, whose links no longer say all who they are near. [`Self::place`]
    /// keeps the list complete. It makes none if that would cost more than it saves.
    pub fn list_strangers(&mut self) {
        /// The most shapes in the dynamic tree for each member. It is empirical.
        const MAX_SHAPES_PER_MEMBER: usize = 8;

        let [_, dynamic] = self.scene().trees();
        let len = self.members.len();
        if self.links.len() < len || dynamic.len() > MAX_SHAPES_PER_MEMBER * len {
            return;
        }
        let not_members = dynamic
            .overlapping(Rect::EVERYTHING, self.mask)
            .filter(|entry| self.find(entry.id).is_none());
        let strays = self
            .members
            .iter()
            .filter(|member| member.is_in_mask && !member.has_in_range(member.position()));
        let rects: Vec<_> = not_members
            .map(|entry| entry.rect)
            .chain(strays.map(|member| member.rect_at(member.position())))
            .collect();
        let mut tree = Tree::default();
        tree.pack(rects.len(), &mut |id| Entry { rect: rects[id as usize], layers: 1, id });
        self.strangers = Some(tree);
    }

    /// Whether it is known that a member's walk can meet nothing but the static tree's share of the
    /// level, as long as it stays in its range.
    pub fn has_only_scenery_near(&self, index: usize) -> bool {
        let member = &self.members[index];
        let has_none_near = |strangers: &Tree| {
            strangers.is_empty() || strangers.overlapping(member.reach(), 1).next().is_none()
        };
        !member.sees_members && self.strangers.as_ref().is_some_and(has_none_near)
    }
}
