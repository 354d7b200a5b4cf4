//! Light, triggers and rollback: laws 20 and 21.

use crate::support::generators::cases::{Case, vector};
use crate::support::generators::levels::Level;
use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::laws::visibility;
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;
use std::collections::BTreeSet;

#[test]
fn the_lit_region_is_what_a_line_of_sight_reaches() {
    let [dark, lit] = (0..400)
        .map(visibility::light)
        .fold([0; 2], |sum, count| [sum[0] + count[0], sum[1] + count[1]]);
    assert!(dark > 1000 && lit > 1000, "{dark} dark, {lit} lit");
}

#[test]
fn a_window_that_is_huge_on_some_sides_lights_what_a_line_of_sight_reaches() {
    let mut space = Space::new();
    let pillars = [[25.0, 0.0], [-20.0, 9.0], [3.0, 30.0], [-7.0, -24.0]];
    space.insert_all(pillars.map(|at| (Aabb::from_center_half_size(at, [5.0, 5.0]), 1, ())));
    space.insert(Segment::new([40.0, 20.0], [90.0, 70.0]), 1, ());
    // Each bit of `sides` makes one side huge. The second eye is on the window's rim unless that side is.
    for (sides, huge) in (1..16).flat_map(|sides| [1e9, 1e20, f32::MAX].map(|huge| (sides, huge))) {
        let reach = |side: u8| if sides >> side & 1 == 1 { huge } else { 50.0 };
        let window = rect(-reach(0), -reach(1), reach(2), reach(3));
        for eye in [point([0.0, 0.0]), point([-50.0, 1.0])] {
            let lit = Polygon::new(space.visibility(eye, window, 1)).unwrap();
            for at in (0..400).map(|step| Point::from_angle(step as f32) * (step as f32 + 0.5)) {
                let is_blocked = space.raycast(&Ray::between(eye, at), 1).next().is_some();
                let is_seen = intersects(&at, &window) && !is_blocked;
                assert_eq!(intersects(&at, &lit), is_seen, "{at} from {eye} in {window:?}");
            }
        }
    }
}

#[test]
fn a_disc_casts_the_shadow_of_its_tangents() {
    let mut space = Space::new();
    space.insert(Circle::new([5.0, 0.0], 3.0), 1, ());
    let corners = space.visibility(Point::ZERO, rect(-20.0, -20.0, 20.0, 20.0), 1);
    // The tangents are 4 long, and rise 3 in 4.
    for corner in [[3.2, 2.4], [3.2, -2.4], [20.0, 15.0], [20.0, -15.0], [2.0, 0.0]] {
        assert!(corners.contains(&corner.into()), "{corners:?}");
    }
}

#[test]
fn a_torch_where_a_ray_hit_a_slanted_wall_lights_that_side() {
    let mut space = Space::new();
    space.insert(Triangle::new([-99.0, -30.1], [99.0, 41.7], [0.0, -99.0]), 1, ());
    for x in -20..20 {
        let (_, hit) =
            space.raycast(&Ray::new([x as f32 * 1.37, 50.0], [0.1, -1.0]), 1).next().unwrap();
        let lit =
            Polygon::new(space.visibility(hit.point, rect(-60.0, -60.0, 60.0, 60.0), 1)).unwrap();
        assert!(intersects(&point([0.0, 40.0]), &lit) && !intersects(&point([0.0, -40.0]), &lit));
    }
}

#[test]
fn a_torch_on_a_disc_lights_the_half_that_it_faces() {
    let mut space = Space::new();
    space.insert(Circle::new([1.0, 2.0], 5.0), 1, ());
    for way in [[5.0, 0.0], [0.0, 5.0], [-5.0, 0.0], [0.0, -5.0], [3.0, -4.0]].map(point) {
        let eye = point([1.0, 2.0]) + way;
        let lit = Polygon::new(space.visibility(eye, rect(-60.0, -60.0, 60.0, 60.0), 1)).unwrap();
        for at in (0..60).map(|turn| Point::from_angle(0.05 + turn as f32 * 0.1) * 30.0) {
            assert_eq!(intersects(&(eye + at), &lit), at.dot(way) > 0.0, "{at} from {eye}");
        }
    }
}

#[test]
fn no_eye_or_window_makes_it_panic_and_an_invalid_one_sees_nothing() {
    let (mut space, window) = (Space::new(), rect(-1.0, -1.0, 1.0, 1.0));
    assert_eq!(space.visibility(Point::ZERO, window, 1).len(), 4);
    let inverted = Aabb { min: window.max, max: window.min };
    for (eye, window) in [
        (Point::NAN, window),
        (Point::ZERO, inverted),
        (Point::ZERO, Aabb { max: Point::INFINITY, ..window }),
    ] {
        assert_eq!(space.visibility(eye, window, 1), []);
    }
    for case in (0..3000).map(|seed| Case::new(seed, [4, seed as usize % 12])) {
        let (wall, window) = (space.insert(case.b, 1, ()), case.a.aabb());
        for eye in [window.min, window.center(), case.motion] {
            assert!(space.visibility(eye, window, 1).iter().all(|corner| corner.is_finite()));
        }
        space.remove(wall);
    }
}

#[test]
fn overlaps_are_the_differences_of_two_sets() {
    let (rng, mut overlaps, mut before) =
        (&mut fastrand::Rng::with_seed(22), Overlaps::new(), BTreeSet::new());
    for _ in 0..200 {
        let keys: Vec<_> = (0..rng.usize(..12)).map(|_| rng.u8(..10)).collect();
        overlaps.update(keys.iter().copied());
        let now: BTreeSet<_> = keys.into_iter().collect();
        assert!(overlaps.current().iter().eq(&now));
        assert!(
            overlaps.entered().iter().eq(now.difference(&before))
                && overlaps.left().iter().eq(before.difference(&now))
        );
        before = now;
    }
}

/// A space that was edited and one that is loaded from its save play on alike, to the bit.
fn replay(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (mut space, mut cast) = (Space::new(), Vec::new());
    for shape in visibility::clutter(&level, rng) {
        let handle = space.insert(shape.translated(vector(rng) * level.cell * 9.0), 1, ());
        space.set_shape(handle, shape);
    }
    for _ in 0..4 {
        let mut one = Character::new(level.mover(rng), level.place(rng));
        one.step_height = level.cell / 4.0;
        cast.push((space.insert(Point::ZERO, 1, ()), one));
    }
    let saved = serde_json::to_string(&(&space, &cast)).unwrap();
    let play = |(mut space, mut cast): (Space<()>, Vec<(Handle, Character)>)| {
        let (rng, mut log) = (&mut Rng::with_seed(seed), Vec::new());
        for _ in 0..10 {
            cast.iter_mut()
                .for_each(|one| one.1.velocity = (vector(rng) * 4.0).round() * level.cell / 4.0);
            let (all, mut met) = (cast.iter_mut().map(|(handle, one)| (*handle, one)), Vec::new());
            space.step_all_with(
                all,
                1.0,
                1,
                &[],
                |_, _, _, _| Surface::Push,
                |_, own, other, hit| met.push((own, other, *hit)),
            );
            log.push(format!("step_all {cast:?} {met:?}"));

            let (local, at) =
                (level.mover(rng).scaled([1.0, 1.0, 6.0][rng.usize(..3)]), level.place(rng));
            let (placed, mut hits) = (local.translated(at), Vec::new());
            let by = level.motion(rng, &placed);
            let moved = space.move_shape(&local, at, by, 1.0, 1, |handle, hit| {
                hits.push((handle, *hit));
                Response::Slide
            });
            log.push(format!("move_shape {moved:?} {hits:?}"));
            log.push(format!("probe {:?}", space.probe(&placed, by, 1, |_, _| true)));
            log.push(format!("probe_ray {:?}", space.probe_ray(&Ray::new(at, by), 1, |_, _| true)));
            log.push(format!("push_out {:?}", space.push_out(&placed, f32::INFINITY, 1)));
            log.push(format!(
                "visibility {:?}",
                space.visibility(at, placed.aabb().inflated(level.cell * 3.0), 1)
            ));
            space.manifolds(&placed, level.cell / 8.0, 1, |handle, found| {
                log.push(format!("manifolds {handle:?} {found:?}"))
            });
            let (near, pairs): (Vec<_>, Vec<_>) =
                (space.intersecting(&placed, 1).collect(), space.pairs(1, 1).collect());
            assert!(near.is_sorted() && pairs.is_sorted());
            log.push(format!(
                "lists {near:?} {pairs:?} {:?}",
                space.sweep(&placed, by, 1).collect::<Vec<_>>()
            ));
        }
        log
    };
    for (saved, loaded) in
        play((space, cast)).iter().zip(play(serde_json::from_str(&saved).unwrap()))
    {
        let same = saved.bytes().zip(loaded.bytes()).take_while(|(a, b)| a == b).count();
        let [saved, loaded] =
            [saved, &loaded].map(|log| (&log[..9], &log[same.saturating_sub(120)..]));
        assert_eq!(saved, loaded, "seed {seed}");
    }
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_does() {
    (0..40).for_each(replay);
}

#[test]
fn a_snapshot_into_an_old_one_allocates_nothing() {
    let rock = polygon(&[0.0, 0.0, 4.0, 1.0, 1.0, 1.0, 1.0, 4.0]);
    let grid = TileGrid::from_fn(Point::ZERO, Point::ONE, 9, 9, |x, y| x < y).unwrap();
    let wheel =
        ConvexPolygon::hull((0..30).map(|turn| Point::from_angle(turn as f32 * 0.2))).unwrap();
    let mut kinds =
        vec![Shape::from(rock), grid.into(), wheel.into(), polyline(&[0.0, 0.0, 1.0, 2.0]).into()];
    kinds.push(Compound::new(kinds.clone()).unwrap().into());
    let mut space = Space::new();
    let handles = space.insert_all(
        (0..5000)
            .map(|index| (kinds[index % 5].translated([index as f32, 0.0]), 1, index.to_string())),
    );
    let mut snapshot = space.clone();
    space.edit_grid(handles[1], |grid| grid.set(0, 0, Tile::FULL));
    space.remove(handles[2]);
    assert_eq!(measure(|| snapshot.clone_from(&space)).count_total, 0);
    assert_eq!(serde_json::to_string(&snapshot).unwrap(), serde_json::to_string(&space).unwrap());
    assert!(snapshot.pairs(1, 1).eq(space.pairs(1, 1)));
}
