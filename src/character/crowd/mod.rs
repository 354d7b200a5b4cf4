//! Characters among characters.
//!
//! First all ride the platforms, as if each were alone, and `settle` sorts out who is then in whose
//! way. After that they take `turns` to walk. Each walk sees the others as solid, so it makes no
//! overlap.

mod cast;
mod settle;
mod turns;

use super::{Character, Platform, Surface};
use crate::convex::Hit;
use crate::space::{Handle, Scene, Space};
use alloc::vec::Vec;
use cast::{Crowd, Game};
use core::cell::RefCell;

/// A space and a closure, without their types.
struct Typed<'a, T, F>(&'a mut Space<T>, RefCell<F>);

impl<T, F: FnMut(&Space<T>, Handle, Handle, &Hit) -> Surface> Game for Typed<'_, T, F> {
    fn scene(&self) -> &Scene {
        &self.0.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.0.scene
    }

    fn surface(&self, own: Handle, other: Handle, hit: &Hit) -> Surface {
        self.1.borrow_mut()(self.0, own, other, hit)
    }
}

impl<T> Space<T> {
    /// [Steps](Character::step) characters that are solid to each other. Each is in the space under
    /// its handle, and the call keeps that shape up to date. `surface` gets a character's own
    /// handle, and then that of something else.
    ///
    /// Each is a platform to whoever stands on it, so a stack rides a lift. A run into one that is
    /// [`Surface::Push`] takes it along, with whatever that pushes in turn, up to eight bodies in
    /// all. Only a platform can crush.
    ///
    /// The order in which they are given changes nothing. A stale handle, one that is given twice
    /// and an invalid character are skipped.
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
        let game = &mut Typed(self, RefCell::new(surface));
        run(game, characters.into_iter().collect(), (dt, mask), moved, false);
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
        let game = &mut Typed(self, RefCell::new(surface));
        for (own, other, hit) in
            run(game, characters.into_iter().collect(), (dt, mask), moved, true)
        {
            meet(self, own, other, &hit);
        }
    }
}

/// Returns who met what.
fn run(
    game: &mut dyn Game,
    characters: Vec<(Handle, &mut Character)>,
    (dt, mask): (f32, u64),
    moved: &[Platform],
    listens: bool,
) -> Vec<(Handle, Handle, Hit)> {
    let mut crowd = Crowd::new(game, characters, (dt, mask), listens);
    let platforms = crowd.index_platforms(moved);
    crowd.ride_all(&platforms);
    crowd.walk_all();
    crowd.finish(&platforms)
}
