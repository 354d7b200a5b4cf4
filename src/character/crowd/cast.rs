//! The characters of one call, and what each is to the others.

use crate::bvh::{Entry, Tree};
use crate::character::body::Report;
use crate::character::ride::{Footing, PlatformMove, platforms_near};
use crate::character::step::{Setting, Stepper};
use crate::character::{Character, Platform, Surface};
use crate::convex::Hit;
use crate::math::{Both, Rect, heap_sort};
use crate::shape::{Geometry, Point, Pose};
use crate::space::{Handle, Scene, ShortList};
use alloc::vec::Vec;
use core::cell::RefCell;

pub trait Game {
    fn scene(&self) -> &Scene;
    fn scene_mut(&mut self) -> &mut Scene;
    fn surface(&self, own: Handle, other: Handle, hit: &Hit) -> Surface;
}

pub struct Member<'a> {
    pub handle: Handle,
    pub slot: u32,
    pub character: &'a mut Character,
    /// Its position at the start of the call.
    pub began: Point,
    pub footing: Footing,
    /// Whether one has stood on it during the call.
    pub has_riders: bool,
    /// The one that last pushed it in this call, or itself while it pushes, and how many have.
    pub pusher: Option<usize>,
    pub pushes: u8,
    pub is_crushed: bool,
    pub shift: Option<Shift>,
}

/// How a member has been moved in the settling that is under way.
#[derive(Clone, Copy, Default)]
pub struct Shift {
    pub start: Point,
    pub is_carried: bool,
    /// The one that it last gave way to, which it cannot push back.
    pub holder: Option<usize>,
    pub times: u8,
}

/// A member, and what it has met.
pub type Meeting = (usize, Handle, Hit);

pub struct Crowd<'a, 'c> {
    pub game: &'a mut dyn Game,
    /// In the order of their slots.
    pub members: Vec<Member<'c>>,
    /// The slot of each, apart from the rest for a quick search.
    slots: Vec<u32>,
    /// How many times any has been moved.
    pub moves: usize,
    pub dt: f32,
    pub mask: u64,
    pub heard: Option<RefCell<Vec<Meeting>>>,
    /// The members that were called `Push` in the last move.
    pub pushable: RefCell<Vec<usize>>,
}

/// The platforms of one call, by their boxes.
pub struct Platforms(Vec<PlatformMove>, Tree);

impl Platforms {
    pub fn near(&self, body: Rect) -> ShortList<PlatformMove> {
        platforms_near(body, &|rect, each| {
            self.1.overlapping(rect, 1).for_each(|entry| each(self.0[entry.id as usize]))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a, 'c> Crowd<'a, 'c> {
    pub fn new(
        game: &'a mut dyn Game,
        mut given: Vec<(Handle, &'c mut Character)>,
        (dt, mask): (f32, u64),
        listens: bool,
    ) -> Self {
        if !given.is_sorted_by_key(|one| one.0) {
            heap_sort(&mut given, |a, b| a.0 < b.0);
        }
        let (mut members, mut last) = (Vec::with_capacity(given.len()), None);
        let mut given = given.into_iter().peekable();
        while let Some((handle, character)) = given.next() {
            let is_repeated = last.replace(handle) == Some(handle)
                || given.peek().is_some_and(|next| next.0 == handle);
            let Some(slot) =
                game.scene().find(handle).filter(|_| !is_repeated && character.can_step(dt))
            else {
                continue;
            };
            let shape = character.shape.translated(character.position);
            if !shape.is_valid() {
                continue;
            } else if game.scene().slot(slot).shape != shape {
                game.scene_mut().set_shape(slot, shape);
            }
            let (began, footing) = (character.position, character.footing(game.scene()));
            members.push(Member {
                handle,
                slot,
                character,
                began,
                footing,
                has_riders: false,
                pusher: None,
                pushes: 0,
                is_crushed: false,
                shift: None,
            });
        }
        let slots = members.iter().map(|member| member.slot).collect();
        let (heard, pushable) = (listens.then(RefCell::default), RefCell::default());
        let mut crowd = Self { game, members, slots, moves: 0, dt, mask, heard, pushable };
        (0..crowd.members.len()).for_each(|index| crowd.note_base(index));
        crowd
    }

    pub fn index_platforms(&self, moved: &[Platform]) -> Platforms {
        let all =
            moved.iter().filter_map(|platform| PlatformMove::new(self.game.scene(), platform));
        let list: Vec<_> = all.filter(|platform| self.find(platform.slot).is_none()).collect();
        let mut tree = Tree::with_id_capacity(list.len());
        tree.pack(list.len(), &|id| Entry { rect: list[id as usize].swept, layers: 1, id });
        Platforms(list, tree)
    }

    pub fn find(&self, slot: u32) -> Option<usize> {
        self.slots.binary_search(&slot).ok()
    }

    /// The member that one stands on.
    pub fn base_of(&self, index: usize) -> Option<usize> {
        let Footing::On(slot, _) = self.members[index].footing else { return None };
        self.find(slot)
    }

    pub fn note_base(&mut self, index: usize) {
        if let Some(base) = self.base_of(index) {
            self.members[base].has_riders = true;
        }
    }

    pub fn rect_of(&self, index: usize, position: Point) -> Rect {
        self.members[index].character.rect_at(position).unwrap_or_default()
    }

    /// The other members that one may touch between two positions, in order.
    pub fn neighbours(&self, index: usize, way: [Point; 2]) -> ShortList<usize> {
        let swept = self.rect_of(index, way[0]).union(self.rect_of(index, way[1]));
        let mut list = ShortList::default();
        for entry in self
            .game
            .scene()
            .overlapping(swept.inflated(8.0 * swept.rounding(Point::ZERO) as f32), u64::MAX)
        {
            self.find(entry.id)
                .filter(|&other| other != index)
                .into_iter()
                .for_each(|other| list.push(other));
        }
        heap_sort(list.as_mut_slice(), |a, b| a < b);
        list
    }

    /// A member as a platform that has come from a position.
    pub fn as_platform(&self, index: usize, from: Point) -> Option<PlatformMove> {
        let Member { handle, character, .. } = &self.members[index];
        let [from, to] = [from, character.position].both(|at| Pose::new(at, 0.0));
        PlatformMove::new(self.game.scene(), &Platform::new(*handle, from, to))
    }

    /// Returns whether that is a move.
    pub fn place(&mut self, index: usize, position: Point) -> bool {
        let Member { slot, character, .. } = &mut self.members[index];
        let has_moved = core::mem::replace(&mut character.position, position) != position;
        if has_moved {
            self.moves += 1;
            self.game.scene_mut().set_shape(*slot, character.shape.translated(position));
        }
        has_moved
    }

    /// Runs `work` on a member to which only the members that it `sees` are there, and one-way
    /// things count as `one_way`.
    pub fn with_stepper<T>(
        &self,
        index: usize,
        (sees, one_way): (&dyn Fn(usize) -> bool, Surface),
        work: &mut dyn FnMut(&mut Stepper<'_, '_>) -> Option<T>,
    ) -> Option<T> {
        let (scene, own) = (self.game.scene(), self.members[index].handle);
        let member = |handle: Handle| self.find(scene.find(handle)?);
        let is_hidden = |member: Option<usize>| member.is_some_and(|other| !sees(other));
        let classify = &|handle: Handle, hit: &Hit| {
            let other = member(handle);
            let surface =
                if is_hidden(other) { Surface::Pass } else { self.game.surface(own, handle, hit) };
            self.pushable.borrow_mut().extend(other.filter(|_| surface == Surface::Push));
            if surface == Surface::OneWay { one_way } else { surface }
        };
        let mut listen = self.heard.as_ref().map(|heard| {
            move |handle, hit: &Hit| {
                heard
                    .borrow_mut()
                    .extend((!is_hidden(member(handle))).then_some((index, handle, *hit)))
            }
        });
        self.pushable.borrow_mut().clear();
        let listen = listen.as_mut().map(|listen| listen as Report<'_>);
        self.members[index].character.with_stepper(
            Setting {
                scene,
                mask: self.mask,
                own: Some(self.slots[index]),
                classify,
                report: listen,
            },
            work,
        )
    }

    /// How much has been heard so far.
    pub fn mark(&self) -> usize {
        self.heard.as_ref().map_or(0, |heard| heard.borrow().len())
    }

    /// Forgets what was heard between two marks, on a move that was not made.
    pub fn forget(&self, marks: core::ops::Range<usize>) {
        self.heard.iter().for_each(|heard| _ = heard.borrow_mut().drain(marks.clone()));
    }

    /// Gives each its ground's velocity, and returns who met what.
    pub fn finish(mut self, platforms: &Platforms) -> Vec<(Handle, Handle, Hit)> {
        for index in 0..self.members.len() {
            let base = self
                .base_of(index)
                .and_then(|base| self.as_platform(base, self.members[base].began));
            let near = (!platforms.is_empty())
                .then(|| platforms.near(self.rect_of(index, self.members[index].began)));
            for grounds in [base.as_slice(), near.as_ref().map_or(&[], ShortList::as_slice)] {
                self.members[index].character.note_ground_velocity(
                    self.game.scene(),
                    grounds,
                    self.dt,
                );
            }
        }
        let mut heard: Vec<_> =
            self.heard.unwrap_or_default().into_inner().into_iter().zip(0_usize..).collect();
        let what =
            |&((index, handle, hit), _): &(Meeting, usize)| (index, handle, hit.part, hit.edge);
        // Once each, and then in the order in which it happened.
        heap_sort(&mut heard, |a, b| (what(a), a.1) < (what(b), b.1));
        heard.dedup_by_key(|meeting| what(meeting));
        heap_sort(&mut heard, |a, b| (a.0.0, a.1) < (b.0.0, b.1));
        heard
            .iter()
            .map(|&((index, other, hit), _)| (self.members[index].handle, other, hit))
            .collect()
    }
}
