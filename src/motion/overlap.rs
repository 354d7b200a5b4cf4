//! What a shape is inside of, and how deep, measured through a face that is open.

use super::answers::obstacle;
use super::obstacles::Obstacles;
use crate::float::{heap_sort, max, narrow, positive, ulp};
use crate::query::Hit;
use crate::query::composite::{
    Exit, is_in_seam, proxies_intersect, proxies_penetrate, proxy_contact, shallow_way_out,
};
use crate::query::convex::{Pair, clip};
use crate::shape::{PartId, Parts, Proxy};
use alloc::vec::Vec;
use glam::DVec2;

/// A face is open if a short line just above it meets nothing else. The line is this many times as long
/// as it is high, so that it also finds the neighbour beside a corner.
const SPREAD: f64 = 32.0;

/// Among more overlaps than this, as in a heap of coins, each is measured alone.
const MAX_NEIGHBOURS: usize = 64;

#[derive(Clone, Copy)]
pub struct Overlap {
    pub part: PartId,
    pub hit: Hit,
}

/// The shapes or lone edges that a shape penetrates, or whose seam it is in, the deepest first. So a
/// large trigger is passed before it can seem to cover the floor.
pub struct Overlaps {
    /// The depth, and which.
    few: [(f32, PartId); 8],
    len: usize,
    all: Vec<(f32, PartId)>,
}

impl Overlaps {
    /// Only those for which `is_wanted` holds are listed.
    pub fn of(
        shape: Proxy<'_>,
        obstacles: Obstacles<'_>,
        is_wanted: &dyn Fn(PartId) -> bool,
    ) -> Self {
        let mut overlaps = Self { few: Default::default(), len: 0, all: Vec::new() };
        let add_where = |overlaps: &mut Self, meets: fn(Proxy<'_>, Proxy<'_>) -> bool| {
            obstacles.any_obstacle(shape.bounds().rect(), &mut |id, other| {
                if is_wanted(id) && meets(shape, other) {
                    overlaps.push(id);
                }
                false
            });
        };
        add_where(&mut overlaps, proxies_penetrate);
        if overlaps.len == 0 && is_in_seam(shape, &obstacles) {
            add_where(&mut overlaps, proxies_intersect);
        }
        let list = if overlaps.all.is_empty() {
            &mut overlaps.few[..overlaps.len]
        } else {
            &mut overlaps.all
        };
        if list.len() > 1 {
            for (depth, id) in &mut *list {
                let convex_depth = |other: Proxy<'_>| {
                    let pair = Pair::new(shape.small()?, other.small()?);
                    Some(-pair.gap(pair.axis()) as f32)
                };
                *depth = obstacles.with_obstacle(*id, convex_depth).unwrap_or(f32::MAX);
            }
            heap_sort(list, |a, b| (b.0, a.1) < (a.0, b.1));
        }
        overlaps
    }

    fn push(&mut self, id: PartId) {
        if self.len == self.few.len() {
            self.all.extend(self.few);
        }
        match self.few.get_mut(self.len) {
            Some(place) => *place = (0.0, id),
            None => self.all.push((0.0, id)),
        }
        self.len += 1;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Measures one of them against what is still in the way. `None` if it has been passed since.
    pub fn measure(
        &self,
        index: usize,
        shape: Proxy<'_>,
        obstacles: Obstacles<'_>,
    ) -> Option<Overlap> {
        let id = self.all.get(index).or(self.few.get(index))?.1;
        obstacles.with_obstacle(id, |other| {
            // A tile in several pieces is measured by one that is met.
            id.child.is_none_or(|_| proxies_intersect(shape, other)).then_some(())?;
            let is_crowded = self.len - index > MAX_NEIGHBOURS;
            let open =
                (!is_crowded).then(|| through_open_face(shape, id, other, obstacles)).flatten();
            open.or_else(|| {
                let contact = proxy_contact(shape, other)?;
                let part = id.with_edge(contact.edge);
                let hit = Hit {
                    t: 0.0,
                    point: contact.points()[0],
                    normal: contact.normal,
                    depth: positive(contact.depth.into()),
                    edge: part.edge_number(),
                    part: part.child_number(),
                };
                Some(Overlap { part, hit })
            })
        })
    }
}

fn through_open_face(
    shape: Proxy<'_>,
    id: PartId,
    other: Proxy<'_>,
    obstacles: Obstacles<'_>,
) -> Option<Overlap> {
    let (mut touched, mut face) = (DVec2::ZERO, DVec2::ZERO);
    let is_open = &mut |exit: &Exit, pair: Pair<'_>| {
        let (pair, rounding) =
            (pair.shifted(exit.offset), ulp(shape.bounds().extent(exit.offset).max_element()));
        // A round corner that is within rounding of a flat face counts as that.
        let flat = (!exit.is_flat)
            .then(|| pair.faces().find(|&face| pair.gap(face) >= -rounding))
            .flatten();
        let normal = flat.map_or(exit.normals[0], |face| face.normal);
        let [(first, _), (last, _)] = clip::span(pair, normal);
        let middle = (first + last) / 2.0;
        let height = 4.0 * max(rounding, ulp(middle.abs().max_element()));
        let line =
            [SPREAD, -SPREAD].map(|side| narrow(middle + (normal + normal.perp() * side) * height));
        let line = Proxy::sharp(&line);
        let is_covered = obstacles.any_obstacle(line.bounds().core, &mut |neighbour, cover| {
            obstacle(neighbour) != obstacle(id) && proxies_intersect(line, cover)
        });
        if !is_covered {
            (touched, face) = (middle, normal);
        }
        !is_covered
    };
    let exit = shallow_way_out(shape, DVec2::ZERO, other, is_open).ok()?;
    let part =
        if id.is_numbered { id } else { PartId { shape: id.shape, child: id.child, ..exit.part } };
    let depth = positive(face.dot(exit.offset));
    let hit = Hit {
        t: 0.0,
        point: narrow(touched),
        normal: face.as_vec2(),
        depth,
        edge: part.edge_number(),
        part: part.child_number(),
    };
    Some(Overlap { part, hit })
}
