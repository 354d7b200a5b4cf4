//! Handles, values, and shapes that are inserted, edited and removed.

use crate::support::generators::literals::rect;
use graze2d::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn a_panic_while_editing_leaves_the_index_true() {
    let mut space = Space::new();
    let handle = space.insert(rect(0.0, 0.0, 1.0, 1.0), 1, ());
    let edit = |shape: &mut Shape| {
        *shape = rect(50.0, 0.0, 51.0, 1.0).into();
        panic!("the game's own fault");
    };
    assert!(catch_unwind(AssertUnwindSafe(|| _ = space.edit_shape(handle, edit))).is_err());
    assert_eq!(space.intersecting(&point([50.5, 0.5]), 1).collect::<Vec<_>>(), [handle]);
    assert_eq!(space.intersecting(&point([0.5, 0.5]), 1).count(), 0);
}

#[test]
fn a_stale_handle_names_nothing() {
    let (mut space, dot) = (Space::new(), Point::ZERO);
    let old = space.insert(dot, 1, "old");
    assert_eq!(space.remove(old), Some("old"));
    let new = space.insert(dot, 2, "new");
    assert!(!space.contains(old) && !space.set_shape(old, Point::X) && !space.set_layers(old, 1));
    assert_eq!((space.get(old), space.shape(old), space.layers(old)), (None, None, None));
    assert!(space.get_mut(old).is_none() && space.remove(old).is_none());
    assert_eq!(
        (space[new], space.shape(new), space.layers(new)),
        ("new", Some(&dot.into()), Some(2))
    );
    space.clear();
    assert!(space.is_empty() && !space.contains(new));
}

#[test]
fn values_can_be_read_changed_and_filtered() {
    let mut space = Space::default();
    let handles: Vec<_> = (0..6).map(|n| space.insert(point([n as f32, 0.0]), 1, n)).collect();
    space.iter_mut().for_each(|(_, n)| *n *= 10);
    space[handles[2]] += 2;
    let before = space.clone();
    space.retain(|_, n| *n % 20 < 10);
    assert_eq!(
        space.iter().map(|(handle, &n)| (handle, n)).collect::<Vec<_>>(),
        [(handles[0], 0), (handles[2], 22), (handles[4], 40)]
    );
    let everywhere = rect(-9.0, -9.0, 9.0, 9.0);
    let counts = std::thread::scope(|scope| {
        [&space, &before]
            .map(|space| scope.spawn(|| space.intersecting(&everywhere, 1).count()).join().unwrap())
    });
    assert_eq!(counts, [3, 6]);
}

#[test]
fn thousands_at_one_spot_come_and_go() {
    let (mut space, ball) = (Space::new(), Circle::new([1.0, 1.0], 1.0));
    let handles: Vec<_> = (0..20_000).map(|_| space.insert(ball, 1, ())).collect();
    let ray = Ray::new([-5.0, 1.0], [1.0, 0.0]);
    assert!(space.raycast(&ray, 1).map(|hit| hit.0).eq(handles.iter().copied()));
    // 200 million overlaps, none between the layers asked for.
    assert_eq!(space.pairs(1, 2).count(), 0);
    for (removed, &handle) in handles.iter().enumerate() {
        if removed % 5000 == 0 || removed > 19_990 {
            assert_eq!(space.intersecting(&ball, 1).count(), handles.len() - removed);
        }
        space.remove(handle);
    }
    assert_eq!((space.raycast(&ray, 1).next(), space.nearest(&ball, 1).next()), (None, None));
}

#[test]
fn a_grid_in_a_space_is_edited_in_place() {
    let mut space = Space::new();
    let (map, ball) = (
        space.insert(TileGrid::new(Point::ZERO, Point::ONE, 9, 9).unwrap(), 1, ()),
        space.insert(Point::ZERO, 2, ()),
    );
    assert_eq!(space.edit_grid(map, |grid| grid.fill(&point([4.5, 4.5]), Tile::FULL)), Some(1));
    let (_, hit) = space.raycast(&Ray::new([0.5, 4.5], [1.0, 0.0]), 1).next().unwrap();
    assert_eq!((hit.t, space.grid(map).unwrap().cell_of(hit.part.unwrap())), (3.5, Some((4, 4))));
    assert!(space.grid(ball).is_none() && space.edit_grid(ball, |_| ()).is_none());
}
