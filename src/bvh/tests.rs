//! What the public API cannot see: that the tree stays sound and shallow.

use super::*;
use fastrand::Rng;
use glam::Vec2;

/// Checks the links and boxes under a node, and counts its items.
fn audit(tree: &Tree, index: u32) -> usize {
    let node = tree.node(index);
    let check_lane = |lane: usize| {
        let entry = node.entry(lane);
        let place = if node.is_leaf() { tree.places[entry.id] } else { tree.node(entry.id).parent };
        assert_eq!((place.node(), place.lane()), (index, lane));
        for mask in [1, 2, 4] {
            assert_eq!(node.on_layers(Lanes(1 << lane), mask).0 != 0, entry.layers & mask != 0);
        }
        if node.is_leaf() {
            return 1;
        }
        let below = tree.node(entry.id).summary(entry.id);
        assert!(entry.rect.contains(below.rect) && entry.layers == below.layers);
        assert_eq!(tree.node(entry.id).height + 1, node.height);
        audit(tree, entry.id)
    };
    (0..node.len()).map(check_lane).sum()
}

fn square(corner: Vec2) -> Rect {
    Rect { min: corner, max: corner + 1.0 }
}

#[test]
fn no_order_of_insertion_makes_it_deep() {
    let orders: [fn(u32) -> Vec2; 3] = [
        |_| Vec2::ZERO,
        |i| Vec2::new(i as f32, 0.0),
        |i| Vec2::splat(libm::powf(1.004, i as f32)),
    ];
    for order in orders {
        let mut tree = Tree::default();
        (0..20_000).for_each(|id| tree.insert(Entry { rect: square(order(id)), layers: 1, id }));
        assert_eq!(audit(&tree, tree.root), 20_000);
        // 8^5 holds them all, and the insertions since the last packing may add a level.
        assert!(tree.node(tree.root).height <= 5);
    }
}

#[test]
fn edits_keep_it_sound() {
    // The larger one is repacked a block at a time.
    [700, 9000].into_iter().for_each(edit_at_random);
}

fn edit_at_random(len: u32) {
    let (mut rng, mut tree, mut spots) =
        (Rng::with_seed(3), Tree::default(), alloc::vec![None::<Vec2>; len as usize]);
    for step in 0..len * 84 {
        let (id, anywhere) = (rng.u32(..len), Vec2::new(rng.f32(), rng.f32()) * 100.0);
        let (start, filling) = (&mut spots[id as usize], (step / (len * 14)).is_multiple_of(2));
        match (*start, rng.u8(..8)) {
            (None, _) if filling => tree.insert(Entry {
                rect: square(*start.insert(anywhere)),
                layers: 1 << (id % 3),
                id,
            }),
            (None, _) => {}
            (Some(_), action) if action == 0 || !filling => {
                tree.remove(id);
                *start = None;
            }
            (Some(_), 1) => tree.set_layers(id, rng.u64(..8)),
            (Some(_), 2) => tree.update(id, square(*start.insert(anywhere))),
            (Some(at), _) => tree.update(id, square(*start.insert(at + anywhere / 50.0 - 1.0))),
        }
        if step % (len / 14) == 0 {
            assert_eq!(
                tree.root().map_or(0, |root| audit(&tree, root)),
                spots.iter().flatten().count()
            );
        }
    }
}
