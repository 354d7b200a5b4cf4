//! Lists the pairs of members that are near enough to meet, and what each is to the other.
//!
//! Such a pair is a *link*. It is measured once, at the start of the call, and the game's closure
//! is asked about it once from each side. The two answers may differ, so each member's *stance*
//! comes from both:
//!
//! | It says | While they are apart | While they overlap |
//! |---|---|---|
//! | solid or push | it is blocked | it is eased out, unless the other is soft and does that alone |
//! | soft | it is eased, or is blocked if it blocks the other | it is eased out |
//! | pass or one-way | as for any shape of the level | the same |
//!
//! A soft member stops at one that it blocks, so that the other can keep out of it exactly.

use super::ease::Spring;
use super::members::{Crowd, Member};
use crate::character::Surface;
use crate::convex::Hit;
use crate::math::{heap_sort, offset, sqrt, to_f32, to_positive_f32, ulp, unit};
use crate::pairs::PairFinder;
use crate::query::{closest_points, contact, penetrates};
use crate::shape::{Aabb, Circle, Shape};
use crate::space::Handle;
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

/// A gap or a depth of up to this many float steps may be only the rounding of a flush contact.
pub const FLUSH_ULPS: f64 = 16.0;

/// The links of a crowd.
#[derive(Default)]
pub struct Links {
    /// What each pair said, sorted by its first member and then by its second.
    answers: Vec<Answers>,
    /// Where the answers begin in which each member is the first, and then the length of the list.
    starts: Vec<u32>,
    /// The links in which some member's walk may see the other. A horde has few.
    pub seen: Vec<Link>,
}

impl Links {
    pub fn len(&self) -> usize {
        self.answers.len()
    }
}

/// Two members as they were when they were measured.
#[derive(Clone, Copy)]
pub struct Link {
    /// The lesser of their indices.
    first: u32,
    answers: Answers,
    /// The unit direction in which the first would get away from the second.
    pub normal: Vec2,
    /// The distance between them, which is negative in an overlap.
    pub gap: f32,
}

/// The part of a link that is kept for every pair.
#[derive(Clone, Copy)]
struct Answers {
    /// The greater of their indices.
    second: u32,
    /// What each says of the other. It says `Pass` of one that is not in the mask.
    surfaces: [Surface; 2],
    /// Whether they were inside each other at the start of the call, by the exact test.
    overlaps: bool,
}

impl Link {
    #[inline]
    pub fn members(&self) -> [usize; 2] {
        [self.first as usize, self.answers.second as usize]
    }

    /// Returns the stance of the first member, and then that of the second.
    #[inline]
    pub fn stances(&self) -> [Stance; 2] {
        self.answers.stances()
    }
}

impl Answers {
    #[inline]
    fn stances(self) -> [Stance; 2] {
        let Self { surfaces: [first, second], overlaps, .. } = self;
        [
            Stance { says: first, is_called: second, overlaps },
            Stance { says: second, is_called: first, overlaps },
        ]
    }
}

/// What it takes to measure a member. It is small, so that those of a horde fit in the cache.
#[derive(Clone, Copy)]
struct Profile {
    index: u32,
    handle: Handle,
    /// Its shape in the space, if that is a circle.
    circle: Option<Circle>,
    range: f32,
    /// The length of its own move.
    stride: f32,
    is_in_mask: bool,
}

/// How one member stands towards another.
#[derive(Clone, Copy)]
pub struct Stance {
    /// What it calls the other.
    pub says: Surface,
    /// What the other calls it.
    pub is_called: Surface,
    pub overlaps: bool,
}

/// Whether a surface stops a character from every side.
#[inline]
pub fn blocks(surface: Surface) -> bool {
    matches!(surface, Surface::Solid | Surface::Push)
}

impl Stance {
    /// Whether the easing keeps it out of the other, in place of its walk's casts.
    #[inline]
    pub fn is_eased(self) -> bool {
        match self.says {
            Surface::Soft => self.overlaps || !blocks(self.is_called),
            says => self.overlaps && blocks(says),
        }
    }

    /// Whether the easing may move it out of the other, and not only hold it back.
    #[inline]
    pub fn gives_way(self) -> bool {
        self.is_eased() && (self.says == Surface::Soft || self.is_called != Surface::Soft)
    }

    /// Whether the two overlap though it is blocked by the other. They must then end exactly apart.
    #[inline]
    pub fn is_tangled(self) -> bool {
        self.overlaps && blocks(self.says)
    }

    /// Whether it must make way when a platform shoves the other into it.
    pub fn is_shoved(self) -> bool {
        blocks(self.says) && !self.overlaps
    }
}

/// Where two shapes are nearest, or deepest in each other.
struct Proximity {
    /// The hit that the first shape has on the second. Its depth is above zero if they penetrate.
    hit: Hit,
    gap: f64,
}

impl Proximity {
    /// Measures two circles, as in a horde, with only one square root.
    #[inline(always)]
    fn of_circles(own: &Circle, other: &Circle) -> Self {
        let away = offset(other.center, own.center);
        let distance = sqrt(away.dot(away));
        let normal = if distance > 0.0 { away / distance } else { DVec2::Y };
        let gap = distance - f64::from(own.radius) - f64::from(other.radius);
        let point = to_f32(other.center.as_dvec2() + normal * f64::from(other.radius));
        // The product spares a branch that a horde could not predict.
        let depth = to_positive_f32(-gap) * f32::from(u8::from(penetrates(own, other)));
        Self { hit: Hit { depth, ..Hit::new(0.0, point, normal.as_vec2()) }, gap }
    }

    /// Measures any two valid shapes. `None` if one has no solid part.
    #[inline(never)]
    fn of_any(own: &Shape, other: &Shape) -> Option<Self> {
        if let Some(contact) = contact(own, other) {
            let hit = Hit::new(0.0, contact.points[0], contact.normal);
            let hit = Hit { depth: contact.depth, edge: contact.edge, part: contact.part, ..hit };
            return Some(Self { hit, gap: -f64::from(contact.depth) });
        }
        let (on_own, on_other) = closest_points(own, other)?;
        let away = offset(on_other, on_own);
        let mut hit = Hit::new(0.0, on_other, Vec2::Y);
        let is_flush = away.length() <= FLUSH_ULPS * ulp(on_other.abs().max_element().into());
        // The closest points name no part, and their rounding swamps the direction of a tiny gap.
        // A small disc between them has both.
        if is_flush || has_parts(other) {
            let radius =
                2.0 * FLUSH_ULPS * ulp(other.bounding_rect()?.extent().max_element().into());
            let touch = contact(&Circle::new(on_other, radius as f32), other)?;
            hit = Hit { normal: touch.normal, edge: touch.edge, part: touch.part, ..hit };
        }
        if !is_flush {
            hit.normal = unit(away).as_vec2();
        }
        Some(Self { hit, gap: away.length() })
    }
}

/// Whether the game's closure is asked about a shape edge by edge, or child by child.
pub fn has_parts(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::Polygon(_) | Shape::Polyline(_) | Shape::Compound(_) | Shape::TileGrid(_)
    )
}

impl Crowd<'_, '_> {
    /// Links each two members whose ranges add up to the gap between them, if either is in the
    /// mask, and puts the springs of those links in `springs`. None may have moved yet. `links` and
    /// `finder` only lend their memory.
    pub fn list_links(
        &mut self,
        mut links: Links,
        finder: &mut PairFinder,
        springs: &mut Vec<Spring>,
    ) -> Links {
        let mut all_pairs = Vec::new();
        let near = self.pairs_in_reach(finder, &mut all_pairs);
        crate::work::count(near.len());
        let len = self.members.len();
        let profiles: Vec<_> = (0..len).map(|index| self.profile(index)).collect();
        links.answers.clear();
        links.starts.clear();
        links.seen.clear();
        springs.clear();
        for &(first, second) in near {
            let range = profiles[first].range + profiles[second].range;
            let Some(link) = self.measure(&profiles[first], &profiles[second], range) else {
                continue;
            };
            links.starts.resize(first + 1, links.answers.len() as u32);
            links.answers.push(link.answers);
            let [own, other] = link.stances();
            if !(own.is_eased() && other.is_eased()) {
                self.members[first].sees_members |= !own.is_eased();
                self.members[second].sees_members |= !other.is_eased();
                links.seen.push(link);
            }
            // Two that only the easing could bring together are left to the next call.
            let may_meet = link.gap <= profiles[first].stride + profiles[second].stride;
            if may_meet && (own.is_eased() || other.is_eased()) {
                springs.push(Spring::of(&link));
            }
        }
        links.starts.resize(len + 1, links.answers.len() as u32);
        links
    }

    /// Returns the pairs whose [reaches](Member::reach) overlap, in order. They are kept in
    /// `finder` or in `buffer`. Two that are both out of the mask are never looked at, however many
    /// are on one spot.
    #[inline(never)]
    fn pairs_in_reach<'p>(
        &self,
        finder: &'p mut PairFinder,
        buffer: &'p mut Vec<(usize, usize)>,
    ) -> &'p [(usize, usize)] {
        // An invalid box touches nothing, and keeps the indices of the others right.
        const UNUSED: Aabb = Aabb { min: Vec2::NAN, max: Vec2::NAN };

        let reaches = |is_in_mask: bool| -> Vec<Aabb> {
            let reach = |member: &Member<'_>| {
                if member.is_in_mask == is_in_mask {
                    Aabb::from_rect(member.reach())
                } else {
                    UNUSED
                }
            };
            self.members.iter().map(reach).collect()
        };
        let in_mask = reaches(true);
        if self.members.iter().all(|member| member.is_in_mask) {
            return finder.within(&in_mask);
        }
        buffer.extend(finder.within(&in_mask));
        let mixed = finder.between(&in_mask, &reaches(false));
        buffer.extend(mixed.iter().map(|&(a, b)| (a.min(b), a.max(b))));
        heap_sort(buffer, |a, b| a < b);
        buffer
    }

    /// Returns the profile of a member where it is now.
    fn profile(&self, index: usize) -> Profile {
        let Member { handle, range, is_in_mask, .. } = self.members[index];
        let own_move = self.members[index].own_move(self.dt);
        let circle =
            if let Shape::Circle(circle) = self.shape(index) { Some(*circle) } else { None };
        Profile {
            index: index as u32,
            handle,
            circle,
            range: range as f32,
            stride: sqrt(own_move.dot(own_move)) as f32,
            is_in_mask,
        }
    }

    /// Measures two members, and asks the game about them. `None` if they are further apart than
    /// `range`. The lesser index must be first.
    #[inline(always)]
    fn measure(&self, first: &Profile, second: &Profile, range: f32) -> Option<Link> {
        let indices = [first.index as usize, second.index as usize];
        let Proximity { hit, gap } = match (&first.circle, &second.circle) {
            (Some(own), Some(other)) => {
                let reach = own.radius + other.radius + range;
                if own.center.distance_squared(other.center) > reach * reach {
                    return None;
                }
                Proximity::of_circles(own, other)
            }
            _ => Proximity::of_any(self.shape(indices[0]), self.shape(indices[1]))
                .filter(|near| near.gap <= range.into())?,
        };
        let reversed = if first.circle.is_none() && has_parts(self.shape(indices[0])) {
            self.hit_on(indices[1], indices[0])?
        } else {
            let point = hit.point + hit.normal * gap as f32;
            Hit { point, normal: -hit.normal, edge: None, part: None, ..hit }
        };
        let ask = |own: &Profile, other: &Profile, hit: &Hit| {
            if other.is_in_mask {
                self.game.surface(own.handle, other.handle, hit)
            } else {
                Surface::Pass
            }
        };
        let surfaces = [ask(first, second, &hit), ask(second, first, &reversed)];
        let answers = Answers { second: second.index, surfaces, overlaps: hit.depth > 0.0 };
        Some(Link { first: first.index, answers, normal: hit.normal, gap: gap as f32 })
    }

    /// Returns the hit that one member has on another, where they are now.
    #[inline(never)]
    pub fn hit_on(&self, own: usize, other: usize) -> Option<Hit> {
        Proximity::of_any(self.shape(own), self.shape(other)).map(|proximity| proximity.hit)
    }

    /// Returns the answers of two members that are not linked, as when a platform or a push has
    /// brought them together. The lesser index must be first.
    #[inline(never)]
    fn ask_anew(&self, first: usize, second: usize) -> Option<Answers> {
        let link = self.measure(&self.profile(first), &self.profile(second), f32::INFINITY)?;
        // Only two that begin the call in an overlap are eased apart instead of blocking each
        // other. These two were too far apart to be linked, so they did not.
        Some(Answers { overlaps: false, ..link.answers })
    }

    /// Returns how one member stands towards another, whether or not they are linked.
    pub fn stance(&self, own: usize, other: usize) -> Stance {
        let [first, second] = [own.min(other), own.max(other)];
        let Links { answers, starts, .. } = &self.links;
        let of_first = &answers[starts[first] as usize..starts[first + 1] as usize];
        let known = of_first.binary_search_by_key(&(second as u32), |answers| answers.second);
        let Some(answers) =
            known.ok().map(|rank| of_first[rank]).or_else(|| self.ask_anew(first, second))
        else {
            return Stance { says: Surface::Pass, is_called: Surface::Pass, overlaps: false };
        };
        let mut stance = answers.stances()[usize::from(own == second)];
        // Unless each blocks the other, one may have walked or been shoved into the other since
        // they were measured. If that is only by rounding, a walk pushes out of it, as out of the
        // level.
        let is_blocked =
            !stance.is_eased() && (blocks(stance.says) || stance.says == Surface::Soft);
        if is_blocked && !(blocks(stance.says) && blocks(stance.is_called)) {
            let flush = FLUSH_ULPS * self.members[own].float_step();
            stance.overlaps = contact(self.shape(own), self.shape(other))
                .is_some_and(|contact| f64::from(contact.depth) > flush);
        }
        stance
    }
}
