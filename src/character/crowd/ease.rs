//! Eases overlapping members apart, by a small change to the move that each will walk.
//!
//! To part every pair exactly would take a solver, and a horde that presses on a point has no
//! solution anyway. So each link with an eased member becomes a *spring*, and there are two steps:
//!
//! ```text
//!        .---. .---.              .---. .---.
//!       (  a--->  b )            (  a  X  b  )           1  Take from a's move what would carry
//!        `---' `---'              <-'   `->                 it deeper into b.
//!             1                        2                 2  Move both out, by half the overlap each.
//! ```
//!
//! The first step stops pressure from building up: those at the back lose their moves, and do not
//! add them to those in front. The second is repeated a few times over all the springs
//! (Gauss-Seidel relaxation), and its result is capped, so a deep overlap takes several calls to
//! go.
//!
//! Nothing moves here. The level is left to the walks, which no easing can take into a wall.

use super::links::Link;
use super::members::{Crowd, Member};
use crate::character::Surface;
use crate::math::{Both, max, min, sqrt, unit};
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

/// How many times the springs are relaxed in one call. It is empirical.
const PASSES: usize = 4;

/// A move is head on if the sine between it and the normal is under this.
const HEAD_ON_SINE: f64 = 1.0 / 64.0;

/// The share of what a head-on move loses that it gets back sideways. Without that, two who meet on
/// one line would stand nose to nose for ever.
const SIDESTEP_SHARE: f64 = 0.25;

/// A link that the easing acts on.
#[derive(Clone, Copy)]
pub struct Spring {
    pub members: [u32; 2],
    /// The unit direction in which the first is eased.
    pub normal: Vec2,
    /// The distance between them along that, which is negative in an overlap.
    pub gap: f32,
    /// The gap that the relaxation aims for.
    pub goal: f32,
    /// Whether each is moved by the relaxation.
    pub gives_way: [bool; 2],
    /// Whether each has its move cut short.
    is_held_back: [bool; 2],
    /// `Solid` or `Push` if they must end exactly apart, and otherwise `Soft`.
    pub surface: Surface,
}

/// One member's move while it is being eased.
#[derive(Clone, Copy)]
pub struct EasedMove {
    /// What is left of its own move.
    own: DVec2,
    /// What the easing adds to that.
    pub ease: DVec2,
    /// The middle of the member, to the nearest `f32`.
    center: Vec2,
    is_top_down: bool,
}

impl EasedMove {
    /// Returns a member's move before any easing. One that is on the ground does not fall, so the
    /// others must not count on that to make room.
    #[inline]
    fn of(member: &Member<'_>, dt: f32) -> Self {
        let mut own = member.own_move(dt);
        if member.character.ground().is_some() {
            let up = member.character.up.as_dvec2().normalize_or_zero();
            own -= up * min(own.dot(up), 0.0);
        }
        Self {
            own,
            ease: DVec2::ZERO,
            center: member.center().as_vec2(),
            is_top_down: member.character.up == Vec2::ZERO,
        }
    }
}

impl Crowd<'_, '_> {
    /// Sets the eased move of each member that an overlap or a soft neighbour affects. None may
    /// have moved yet.
    pub fn ease_overlaps(&mut self, springs: &mut [Spring]) {
        if springs.is_empty() {
            return;
        }
        let mut moves: Vec<_> =
            self.members.iter().map(|member| EasedMove::of(member, self.dt)).collect();
        self.aim(springs, &moves);
        self.note_meetings(springs, &moves);
        // A game that is paused stays as it is.
        if self.dt == 0.0 {
            return;
        }
        for spring in &*springs {
            spring.hold_back(&mut moves);
        }
        self.end_falls(springs);
        self.plan_tangles(springs, &mut moves);
        for _ in 0..PASSES {
            for spring in &*springs {
                spring.relax(&mut moves);
            }
        }
        for (member, EasedMove { own, ease, .. }) in self.members.iter_mut().zip(moves) {
            let length = sqrt(ease.dot(ease));
            let capped =
                if length > member.max_ease() { ease * (member.max_ease() / length) } else { ease };
            let eased = own + capped;
            let is_changed = eased != EasedMove::of(member, self.dt).own && eased.is_finite();
            member.eased_move = is_changed.then_some(eased);
        }
    }

    /// Turns each spring whose link's normal is not the way to ease it.
    fn aim(&self, springs: &mut [Spring], moves: &[EasedMove]) {
        for spring in springs {
            let [first, second] = spring.indices();
            let members = || (&self.members[first], &self.members[second]);
            if !moves[first].is_top_down && !moves[second].is_top_down {
                spring.turn_sideways(members().0, members().1);
            } else if moves[first].center == moves[second].center && spring.gap < 0.0 {
                // Any direction is as good, and one for all would spread a heap into a line.
                let [a, b] = spring.members.both(scattered);
                spring.normal = unit(a - b).as_vec2();
            }
        }
    }

    /// Records a meeting for each eased member that overlaps the other, or would have in this call.
    /// Its walk cannot, since the other is hidden from that.
    #[inline(never)]
    fn note_meetings(&self, springs: &[Spring], moves: &[EasedMove]) {
        for spring in springs.iter().filter(|_| self.meetings.are_recorded()) {
            let [first, second] = spring.indices();
            let closing = (moves[second].own - moves[first].own).dot(spring.normal.as_dvec2());
            let do_meet = f64::from(spring.gap) <= max(closing, 0.0);
            for ([own, other], is_eased) in
                [[first, second], [second, first]].into_iter().zip(spring.is_held_back)
            {
                if do_meet
                    && is_eased
                    && let Some(hit) = self.hit_on(own, other)
                {
                    self.meetings.add(self.members[own].handle, self.members[other].handle, hit);
                }
            }
        }
    }

    /// Takes away the speed of a member's fall into a solid one that it overlaps. That is hidden
    /// from its walk, so it would otherwise gain speed for as long as it is held up.
    #[inline(never)]
    fn end_falls(&mut self, springs: &[Spring]) {
        for spring in springs.iter().filter(|spring| spring.surface != Surface::Soft) {
            for (side, index) in spring.indices().into_iter().enumerate() {
                let character = &mut *self.members[index].character;
                let up = character.up.as_dvec2().normalize_or_zero();
                if spring.is_held_back[side] && spring.normal_of(side).dot(up) > 0.5 {
                    let velocity = character.velocity.as_dvec2();
                    character.velocity = (velocity - up * min(velocity.dot(up), 0.0)).as_vec2();
                }
            }
        }
    }
}

impl Spring {
    /// Returns the spring of a link, along its normal.
    #[inline(always)]
    pub fn of(link: &Link) -> Self {
        let [own, other] = link.stances();
        let has_tangled = |surface| {
            own.is_tangled() & (own.says == surface) | other.is_tangled() & (other.says == surface)
        };
        let surface = match (has_tangled(Surface::Solid), has_tangled(Surface::Push)) {
            (true, _) => Surface::Solid,
            (_, true) => Surface::Push,
            _ => Surface::Soft,
        };
        let [first, second] = link.members();
        Self {
            members: [first as u32, second as u32],
            normal: link.normal,
            gap: link.gap,
            goal: 0.0,
            gives_way: [own.gives_way(), other.gives_way()],
            is_held_back: [own.is_eased(), other.is_eased()],
            surface,
        }
    }

    #[inline(always)]
    pub fn indices(&self) -> [usize; 2] {
        [self.members[0] as usize, self.members[1] as usize]
    }

    /// Returns the direction in which the first member is eased if `side` is 0, or the second.
    #[inline(always)]
    fn normal_of(&self, side: usize) -> DVec2 {
        self.normal.as_dvec2() * [1.0, -1.0][side]
    }

    /// Turns the spring of two members that gravity acts on. They are eased sideways, since one
    /// that is eased upwards would only fall back. The exception is a solid one that has sunk a
    /// little into another, and will stand on it.
    fn turn_sideways(&mut self, first: &Member<'_>, second: &Member<'_>) {
        let side = -unit(first.character.up.as_dvec2()).perp();
        let (normal, gap) = (self.normal.as_dvec2(), f64::from(self.gap));
        let is_shallow = -gap <= min(first.width(), second.width()) / 2.0;
        if self.surface != Surface::Soft && is_shallow {
            return;
        }
        let apart = (first.center() - second.center()).dot(side);
        // They are surely apart once their boxes are, and round ones are sooner.
        let box_gap = apart.abs() - (first.size() + second.size()).dot(side.abs()) / 2.0;
        let round_gap = gap / normal.dot(side).abs();
        // For one that is clear above the other this is infinite, and the spring does nothing.
        self.gap = if gap > 0.0 { round_gap } else { max(round_gap, box_gap) } as f32;
        self.normal = (side * if apart > 0.0 { 1.0 } else { -1.0 }).as_vec2();
    }

    /// Takes from the members' own moves what would carry them into each other.
    #[inline(always)]
    fn hold_back(&self, moves: &mut [EasedMove]) {
        let room = max(f64::from(self.gap), 0.0);
        for (side, index) in self.indices().into_iter().enumerate() {
            let (normal, eased) = (self.normal_of(side), &mut moves[index]);
            let excess = max(-eased.own.dot(normal) - room, 0.0)
                * f64::from(u8::from(self.is_held_back[side]));
            let is_head_on = eased.own.perp_dot(normal).abs() < HEAD_ON_SINE * excess;
            eased.own += normal * excess;
            if is_head_on && eased.is_top_down {
                eased.own += normal.perp() * (SIDESTEP_SHARE * excess);
            }
        }
    }

    /// Eases the members apart by as much as their moves so far leave them short of the goal.
    #[inline(always)]
    fn relax(&self, moves: &mut [EasedMove]) {
        let [first, second] = self.indices();
        let normal = self.normal.as_dvec2();
        let parting =
            (moves[first].own + moves[first].ease) - (moves[second].own + moves[second].ease);
        let short = max(f64::from(self.goal - self.gap) - parting.dot(normal), 0.0);
        let [first_share, second_share] = match self.gives_way {
            [true, true] => [0.5, 0.5],
            [true, false] => [1.0, 0.0],
            [false, true] => [0.0, 1.0],
            [false, false] => return,
        };
        moves[first].ease += normal * (short * first_share);
        moves[second].ease -= normal * (short * second_share);
    }
}

/// Returns a point in the unit square for an index. The points of any run of indices are spread
/// evenly, and no two are the same (Roberts' R2 sequence).
fn scattered(index: u32) -> DVec2 {
    /// 2³² over the plastic number, and over its square. Both are odd.
    const STEPS: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
    DVec2::from(STEPS.both(|step| f64::from(index.wrapping_mul(step)) / f64::from(u32::MAX)))
}
