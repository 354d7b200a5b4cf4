//! Tests what the public API cannot see: that edits keep the tree sound and shallow.

use super::{Entry, Lanes, Tree};
use crate::math::Rect;
use fastrand::Rng;
use glam::Vec2;

#[test]
fn no_order_of_insertion_makes_it_deep() {
    const LEN: u32 = 20_000;
    // All in one place, in a row, and ever further apart.
    let layouts: [fn(u32) -> Vec2; 3] = [
        |_| Vec2::ZERO,
        |id| Vec2::new(id as f32, 0.0),
        |id| Vec2::splat(libm::powf(1.004, id as f32)),
    ];
    for corner_of in layouts {
        let mut tree = Tree::default();
        for id in 0..LEN {
            tree.insert(Entry { rect: unit_square(corner_of(id)), layers: 1, id });
        }
        assert_eq!(audit(&tree, tree.root), LEN as usize);
        // A root of height 4 holds them all, and insertions since the last repack may add one.
        assert!(tree.node(tree.root).height <= 5);
    }
}

#[test]
fn edits_keep_it_sound() {
    // The first tree is repacked whole, and the second a treelet at a time.
    edit_at_random(700);
    edit_at_random(9000);
}

/// Fills and drains a tree of up to `ids` items three times, and audits it all along. While it
/// fills, its items also move, change layers and are removed.
fn edit_at_random(ids: u32) {
    // Enough that a phase picks nearly every item.
    let edits_per_phase = 14 * ids;
    let edits_per_audit = ids / 14;
    let mut rng = Rng::with_seed(3);
    let mut tree = Tree::default();
    // The corner of each item that is in the tree.
    let mut corners = alloc::vec![None::<Vec2>; ids as usize];
    for edit in 0..6 * edits_per_phase {
        let is_filling = (edit / edits_per_phase).is_multiple_of(2);
        let id = rng.u32(..ids);
        let anywhere = Vec2::new(rng.f32(), rng.f32()) * 100.0;
        let corner = &mut corners[id as usize];
        match (*corner, rng.u8(..8)) {
            (None, _) if is_filling => {
                *corner = Some(anywhere);
                tree.insert(Entry { rect: unit_square(anywhere), layers: 1 << (id % 3), id });
            }
            (None, _) => {}
            (Some(_), action) if action == 0 || !is_filling => {
                *corner = None;
                tree.remove(id);
            }
            (Some(_), 1) => tree.set_layers(id, rng.u64(..8)),
            (Some(_), 2) => {
                *corner = Some(anywhere);
                tree.update(id, unit_square(anywhere));
            }
            (Some(old), _) => {
                let nearby = old + anywhere / 50.0 - 1.0;
                *corner = Some(nearby);
                tree.update(id, unit_square(nearby));
            }
        }
        if edit % edits_per_audit == 0 {
            let items = tree.root().map_or(0, |root| audit(&tree, root));
            assert_eq!(items, corners.iter().flatten().count());
        }
    }
}

/// Checks the links, boxes, layers and heights under node `index`, and returns its number of items.
fn audit(tree: &Tree, index: u32) -> usize {
    let node = tree.node(index);
    let mut items = 0;
    for lane in 0..node.len() {
        let entry = node.entry(lane);
        let place = if node.is_leaf() { tree.places[entry.id] } else { tree.node(entry.id).parent };
        assert_eq!((place.node(), place.lane()), (index, lane));
        for mask in [1, 2, 4] {
            let is_found = !node.on_layers(Lanes(1 << lane), mask).is_empty();
            assert_eq!(is_found, entry.layers & mask != 0);
        }
        if node.is_leaf() {
            items += 1;
            continue;
        }
        let child = tree.node(entry.id);
        let summary = child.summary(entry.id);
        assert!(entry.rect.contains(summary.rect));
        assert_eq!(entry.layers, summary.layers);
        assert_eq!(child.height + 1, node.height);
        items += audit(tree, entry.id);
    }
    items
}

fn unit_square(corner: Vec2) -> Rect {
    Rect { min: corner, max: corner + 1.0 }
}
