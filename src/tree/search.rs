//! Branch and bound over the pairs of items of two trees, without allocating.

use super::node::WIDTH;
use super::{Metric, Rect, Tree};

/// A limit below every bound, which ends a search.
pub const STOP: f32 = -1.0;

/// One item, or a node with all below it.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    rect: Rect,
    id: u32,
    /// `None` for an item.
    tree: Option<&'a Tree>,
}

impl<'a> Branch<'a> {
    /// A lone item, numbered 0.
    pub fn item(rect: Rect) -> Self {
        Self { rect, id: 0, tree: None }
    }

    /// The whole of a tree that is not empty, given the box around it.
    pub fn whole(tree: &'a Tree, rect: Rect) -> Self {
        Self { rect, id: tree.root, tree: Some(tree) }
    }

    pub fn as_item(self) -> Option<u32> {
        self.tree.is_none().then_some(self.id)
    }

    pub fn rect(self) -> Rect {
        self.rect
    }
}

/// Visits every pair of items whose bound is at most `limit`, the most promising first. Each visit
/// returns the limit from then on, and so does the search. The recursion is as deep as the trees.
pub fn search(
    a: Branch<'_>,
    b: Branch<'_>,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn FnMut(u32, u32) -> f32,
) -> f32 {
    let (None, Some(tree), true) = (a.tree, b.tree, limit == 0.0) else {
        return descend(a, b, metric, limit, visit);
    };
    // With no room there is no order to keep.
    for entry in tree.overlapping(metric.swept(a.rect, limit).inflated(b.rect.noise()), u64::MAX) {
        limit = visit(a.id, entry.id);
        if limit < 0.0 {
            break;
        }
    }
    limit
}

fn descend(
    a: Branch<'_>,
    b: Branch<'_>,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn FnMut(u32, u32) -> f32,
) -> f32 {
    let (opens_a, tree) = match (a.tree, b.tree) {
        (None, None) => return visit(a.id, b.id),
        (Some(tree), Some(_)) if a.rect.perimeter() > b.rect.perimeter() => (true, tree),
        (Some(tree), None) => (true, tree),
        (_, Some(tree)) => (false, tree),
    };
    let (node, from, seen) = match opens_a {
        true => (tree.node(a.id), b.rect, metric.reversed()),
        false => (tree.node(b.id), a.rect, *metric),
    };

    let (mut order, mut len) = ([(0.0, 0); WIDTH], 0);
    seen.measure(from, node, (u64::MAX, limit), |lane, bound| {
        let mut rank = len;
        while rank > 0 && order[rank - 1].0 > bound {
            order[rank] = order[rank - 1];
            rank -= 1;
        }
        order[rank] = (bound, lane);
        len += 1;
    });
    for &(bound, lane) in &order[..len] {
        if bound > limit {
            break;
        }
        let child = Branch {
            rect: node.rect(lane),
            id: node.children[lane],
            tree: (!node.is_leaf()).then_some(tree),
        };
        let (a, b) = if opens_a { (child, b) } else { (a, child) };
        limit = descend(a, b, metric, limit, visit);
    }
    limit
}
