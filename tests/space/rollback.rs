//! Law 21: a space that is saved and loaded, or cloned, goes on as the original does.

use crate::support::generators::cases::vector;
use crate::support::generators::levels::{self, Level};
use crate::support::generators::literals::{polygon, polyline};
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;

/// A space that was edited and one that is loaded from its save play on alike, to the bit.
fn replay(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (mut space, mut cast) = (Space::new(), Vec::new());
    for shape in levels::clutter(&level, rng) {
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
