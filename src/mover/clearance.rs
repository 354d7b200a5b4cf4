//! What lies in one box of a space. The proofs for a step, a move and a probe all start from that.
//!
//! Most moves are through open air. If nothing lies in the box that the shape sweeps, it simply
//! goes to the end, with no cast, no C-obstacle and no call of the game's closure.
//!
//! ```text
//!      . . . . . . . . .
//!      . +---+         .
//!      . |   | -> +---+.        The dotted box has a margin for rounding,
//!      . +---+    |   |.        and nothing in it.
//!      . . . . . . . . .
//!     ---------------------
//! ```

use crate::bvh::Tree;
use crate::composite::{CompositeRef, PartId, Proxy, for_each_edge_with_fill};
use crate::math::{Rect, out_of_line, ulp};
use crate::query::any_pair_intersects;
use crate::shape::{Aabb, AsShape, Bounds, Convex, Kind, Point, ShapeRef};
use crate::space::Scene;

/// The margin around a swept box, in float steps. It is more than the reach of a character's probe
/// for the ground under a foot that does not fall, and so far more than any rounding.
const MARGIN_ULPS: f64 = 64.0;

/// Some of the shapes of a space.
#[derive(Clone, Copy)]
pub struct Shapes<'a> {
    pub scene: &'a Scene,
    pub mask: u64,
    /// Those of the scene's trees that are searched.
    pub trees: &'a [Tree],
    /// Says which slots to leave out, if any.
    pub hides: Option<&'a dyn Fn(u32) -> bool>,
}

impl<'a> Shapes<'a> {
    /// Returns all that have a layer in `mask`.
    #[inline(always)]
    pub fn all(scene: &'a Scene, mask: u64) -> Self {
        Self { scene, mask, trees: scene.trees(), hides: None }
    }
}

/// What there is of some shapes within one box.
#[derive(Clone, Copy)]
pub struct Clearance<'a> {
    pub shapes: Shapes<'a>,
    pub rect: Rect,
}

/// Is called with a convex shape, child or cell, or an edge, and its name.
pub type PieceTest<'a> = &'a mut dyn FnMut(PartId, Convex<'_>) -> bool;

/// Returns the box that a shape with these local `bounds` sweeps between two positions, with a
/// margin. `None` if that is not within the range of `f32`.
#[inline(always)]
pub fn swept_box(bounds: Bounds, [from, to]: [Point; 2]) -> Option<Rect> {
    let path = Rect::around(&[from, to]);
    let core = Rect { min: bounds.core.min + path.min, max: bounds.core.max + path.max };
    // The shape may be far from its own origin, and then its position is rounded more than it is.
    let largest = core.extent().max(path.extent()).max_element() + bounds.radius;
    let margin = bounds.radius + (MARGIN_ULPS * ulp(largest.into())) as f32;
    let is_in_range = from.is_finite() && to.is_finite() && largest < f32::MAX / 2.0;
    is_in_range.then(|| Rect { min: core.min - margin, max: core.max + margin })
}

impl Clearance<'_> {
    /// Whether the box is surely empty. False may only mean that something is near it.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.all_pieces(self.rect.min, &mut |_, _| false)
    }

    /// Whether `test` holds for every piece that may meet the box, and no polygon fills `point`,
    /// which must be in the box. It is also false if a union in the box has a child of many parts
    /// there.
    #[inline(never)]
    pub fn all_pieces(self, point: Point, test: PieceTest<'_>) -> bool {
        let Shapes { scene, mask, trees, hides } = self.shapes;
        for tree in trees.iter().filter(|tree| !tree.is_empty()) {
            for entry in tree.overlapping(self.rect, mask) {
                let is_hidden = hides.is_some_and(|hides| hides(entry.id));
                if !is_hidden && !self.all_in_shape(&scene.view(entry), entry.id, point, test) {
                    return false;
                }
            }
        }
        true
    }

    /// Does the work of [`Self::all_pieces`] for the shape in one slot.
    #[inline(always)]
    fn all_in_shape(
        &self,
        shape: &ShapeRef<'_>,
        slot: u32,
        point: Point,
        test: PieceTest<'_>,
    ) -> bool {
        crate::work::count(1);
        let id = PartId::of(slot);
        match shape.composite() {
            Some(CompositeRef::Outline(outline)) => {
                let mut all_pass = true;
                let is_in_fill =
                    for_each_edge_with_fill(outline.into(), self.rect, point, |edge, ends| {
                        all_pass = self.rect.is_clear_of_line(ends)
                            || test(id.with_edge(Some(edge as usize)), Convex::new(&ends, 0.0));
                        all_pass
                    });
                all_pass && !is_in_fill
            }
            Some(CompositeRef::TileGrid(grid)) if grid.is_plainly_empty_in(self.rect) => true,
            Some(CompositeRef::TileGrid(_) | CompositeRef::Compound(_)) => {
                let fails =
                    &mut |number, child: &ShapeRef<'_>| !self.passes(child, id.child(number), test);
                shape.union().is_none_or(|union| !union.any_view(self.rect, fails))
            }
            _ => self.passes(shape, id, test),
        }
    }

    /// Whether a shape is apart from the box, or is convex and passes `test`. Its own box must
    /// overlap this one.
    #[inline(always)]
    fn passes(&self, shape: &ShapeRef<'_>, id: PartId, test: PieceTest<'_>) -> bool {
        if let Kind::Aabb = shape.kind {
            return test(id, Convex::new(&shape.points, 0.0));
        }
        out_of_line(|| {
            !any_pair_intersects(&Aabb::from_rect(self.rect).as_shape(), shape)
                || matches!(shape.proxy(&mut Default::default()), Some(Proxy::Convex(convex, _)) if test(id, convex))
        })
    }
}
