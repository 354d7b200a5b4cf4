//! Moves many characters that stand on, push, block and jostle each other.
//!
//! The characters of one call are the *members* of a crowd, and all else is the *level*. The simple
//! algorithm steps the members one after another, each with the others as solid shapes. No member
//! can then enter another, but none can push or carry another either, and two that start in an
//! overlap are stuck. So a call has these stages, in all of which one member moves at a time:
//!
//! 1. List the pairs that are near enough to meet, and ask the game what each is to the other.
//! 2. Turn each overlap into a small change of the two members' moves.
//! 3. Let the platforms carry and push the members, and through them whoever those reach.
//! 4. Let each member walk, and push what it runs into.
//!
//! Wherever a move is passed on, the furthest member goes first and makes room for those behind.
//! Each still moves by casts among the others, so no stage has an overlap to clean up.
//!
//! | File | Job |
//! |---|---|
//! | [`members`] | the members, where they are, and who stands on whom |
//! | [`links`] | stage 1, and what a pair's two surfaces mean for each of them |
//! | [`ease`], [`tangles`] | stage 2, and its plan for solid members that overlap in a heap |
//! | [`rides`], [`carry`], [`shove`], [`together`] | stage 3, and its three ways of moving a group |
//! | [`walks`] | stage 4 |
//! | [`moves`] | one move of one member, among those that it sees |
//! | [`meetings`] | the record of who met what |
//!
//! Members are named by their index, which follows their slots. Every loop goes in that order, so
//! the order in which the game gave them changes nothing.

mod carry;
mod ease;
mod links;
mod meetings;
mod members;
mod moves;
mod rides;
mod shove;
mod tangles;
mod together;
mod walks;

use super::{Character, Platform, Surface};
use crate::convex::Hit;
use crate::pairs::PairFinder;
use crate::space::{Handle, Scene, Space};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;
use ease::Spring;
use links::Links;
use meetings::{Meeting, Meetings};
use members::Crowd;
use rides::Platforms;

/// The game's space and its closure. It hides their types, so that the crowd is compiled once.
trait Game {
    fn scene(&self) -> &Scene;
    fn scene_mut(&mut self) -> &mut Scene;
    /// Calls the closure, which says what `other` is to the character `own`.
    fn surface(&self, own: Handle, other: Handle, hit: &Hit) -> Surface;
}

struct TypedGame<'a, T, F> {
    space: &'a mut Space<T>,
    surface: RefCell<F>,
}

impl<T, F: FnMut(&Space<T>, Handle, Handle, &Hit) -> Surface> Game for TypedGame<'_, T, F> {
    fn scene(&self) -> &Scene {
        &self.space.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.space.scene
    }

    fn surface(&self, own: Handle, other: Handle, hit: &Hit) -> Surface {
        self.surface.borrow_mut()(self.space, own, other, hit)
    }
}

impl<T> Space<T> {
    /// [Steps](Character::step) characters that meet each other. Each is in the space under its
    /// handle, and the call keeps that shape up to date. `surface` gets a character's own handle,
    /// and then that of something else.
    ///
    /// | If another character is | This one |
    /// |---|---|
    /// | [`Solid`](Surface::Solid) | stops at it, or stands on it and is carried |
    /// | [`Push`](Surface::Push) | does the same, but a run takes it along, with any row beyond it |
    /// | [`Soft`](Surface::Soft) | overlaps it a little at most, and is eased out of it |
    ///
    /// Two that start inside each other are eased apart, whether they are solid or soft. A platform
    /// moves everyone whom its push reaches, and crushes only if the level leaves them no room.
    ///
    /// The order in which they are given changes nothing. A stale handle, one that is given twice
    /// and an invalid character are skipped. The space keeps the call's working memory for the next
    /// one, until [`shrink_to_fit`](Self::shrink_to_fit).
    ///
    /// ```
    /// use graze2d::{Aabb, Character, Space, Surface};
    ///
    /// let (mut level, body) = (Space::new(), Aabb::from_corners([0.0, 0.0], [10.0, 10.0]));
    /// level.insert(Aabb::from_corners([-99.0, -9.0], [99.0, 0.0]), 1, Surface::Solid);
    /// let mut cast = [0.0, 20.0].map(|x| (level.insert(body, 1, Surface::Push), Character::new(body, [x, 0.0])));
    ///
    /// cast[0].1.velocity.x = 30.0;
    /// let all = cast.iter_mut().map(|(handle, character)| (*handle, character));
    /// level.step_all(all, 1.0, 1, &[], |level, _, other, _| level[other]);
    /// assert_eq!((cast[0].1.position.x, cast[1].1.position.x), (30.0, 40.0));
    /// ```
    #[doc(alias = "crowd", alias = "push", alias = "stack")]
    pub fn step_all<'c>(
        &mut self,
        characters: impl IntoIterator<Item = (Handle, &'c mut Character)>,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        surface: impl FnMut(&Self, Handle, Handle, &Hit) -> Surface,
    ) {
        let game = &mut TypedGame { space: self, surface: RefCell::new(surface) };
        step_crowd(game, characters.into_iter().collect(), dt, mask, moved, Meetings::ignored());
    }

    /// [`step_all`](Self::step_all), with a closure that hears of what each really met, as in
    /// [`Character::step_with`]. It is called once all have moved, in the order of their handles.
    pub fn step_all_with<'c>(
        &mut self,
        characters: impl IntoIterator<Item = (Handle, &'c mut Character)>,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        surface: impl FnMut(&Self, Handle, Handle, &Hit) -> Surface,
        mut meet: impl FnMut(&Self, Handle, Handle, &Hit),
    ) {
        let game = &mut TypedGame { space: self, surface: RefCell::new(surface) };
        let characters = characters.into_iter().collect();
        for Meeting { own, other, hit } in
            step_crowd(game, characters, dt, mask, moved, Meetings::recorded())
        {
            meet(self, own, other, &hit);
        }
    }
}

/// The largest lists of a call, whose memory the space keeps for the next one.
#[derive(Default)]
struct Buffers {
    finder: PairFinder,
    links: Links,
    springs: Vec<Spring>,
}

/// The body of [`Space::step_all`] and [`Space::step_all_with`]. Returns who met what, if
/// `meetings` records that.
fn step_crowd(
    game: &mut dyn Game,
    characters: Vec<(Handle, &mut Character)>,
    dt: f32,
    mask: u64,
    moved: &[Platform],
    meetings: Meetings,
) -> Vec<Meeting> {
    let mut buffers = game.scene_mut().scratch.take::<Buffers>();
    let Buffers { finder, links, springs } = &mut *buffers;
    let mut crowd = Crowd::new(game, characters, dt, mask, meetings);
    crowd.links = crowd.list_links(mem::take(links), finder, springs);
    crowd.find_new_bases();
    crowd.ease_overlaps(springs);
    let platforms = Platforms::of_level(&crowd, moved);
    crowd.ride_all(&platforms);
    crowd.walk_all();
    crowd.note_ground_velocities(&platforms);
    *links = crowd.links;
    crowd.game.scene_mut().scratch.keep(buffers);
    crowd.meetings.into_list()
}
