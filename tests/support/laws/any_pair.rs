//! Laws 1 to 8 for a case of any two kinds. Each function dispatches to `unions` if either shape is
//! a compound or a grid, and otherwise to `one_pair`.

use crate::support::generators::cases::Case;
use crate::support::laws::{one_pair, unions};
use graze2d::Shape;

fn has_union(case: &Case) -> bool {
    [&case.a, &case.b].iter().any(|shape| matches!(shape, Shape::Compound(_) | Shape::TileGrid(_)))
}

/// Returns whether the shapes truly intersect.
pub fn overlap(case: &Case) -> bool {
    if has_union(case) { unions::overlap(case) } else { one_pair::overlap(case) }
}

pub fn penetration(case: &Case) {
    if has_union(case) { _ = unions::overlap(case) } else { one_pair::penetration(case) }
}

pub fn containment(case: &Case) {
    if has_union(case) { _ = unions::containment(case) } else { one_pair::containment(case) }
}

pub fn separation(case: &Case, touch: bool) {
    if has_union(case) {
        unions::separation(case, touch)
    } else {
        one_pair::separation(case, touch)
    }
}

pub fn contacts(case: &Case, touch: bool) {
    if has_union(case) { unions::contacts(case, touch) } else { one_pair::contacts(case, touch) }
}

pub fn sweeping(case: &Case) {
    if has_union(case) { unions::casts(case) } else { one_pair::sweeping(case) }
}

pub fn casting(case: &Case, form: u64) {
    if has_union(case) { unions::casts(case) } else { one_pair::casting(case, form) }
}
