//! [`Compound`]: a list of shapes of any kinds, with a tree of their boxes.
//!
//! A compound stores no boundary of its own. The queries read it through the [`Children`] trait,
//! which finds the children near a box or along a path, and they work out the union as they go.
//!
//! A mover is tested at many positions, and copying a compound for each would be slow. So the trait
//! can also give each child translated, by making a view of it on the stack as it is found.

use super::callbacks::{ChildTest, ChildVisit};
use super::convex_polygon::ConvexPolygon;
use super::error::{self, ShapeError};
use super::proxy::Proxy;
use super::union::{Children, Union};
use crate::bvh::{Branch, Entry, Flow, Metric, Tree, search};
use crate::math::Rect;
use crate::shape::{AsShape, Corners, Geometry, Point, Pose, Remap, Shape, ShapeRef, SmallHull};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow::Continue;

/// The layer of the tree that every child is on. A compound has no use for more than one.
const CHILD_LAYER: u64 = 1;

/// Shapes of any kinds as one: a boss, a ship or a chunk of a level.
///
/// It acts as the union of its children, so no query reports an edge between two that adjoin.
/// [`Hit::part`](crate::Hit::part) says which child was hit. The children are indexed, so a query
/// by a small shape takes about log n time. This needs the `composite` feature.
///
/// ```
/// use graze2d::{Aabb, Circle, Compound, Ray, Shape, raycast};
///
/// const DOWN: [f32; 2] = [0.0, -1.0];
///
/// let hull = Aabb::from_corners([0.0, 0.0], [8.0, 3.0]);
/// let turret = Circle::new([4.0, 3.0], 1.0);
/// let tank = Compound::new([Shape::from(hull), turret.into()])?;
/// let hit = raycast(&Ray::new([4.0, 9.0], DOWN), &tank).unwrap();
/// assert_eq!((hit.t, hit.part), (5.0, Some(1)));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[doc(alias = "Group", alias = "Union", alias = "MultiShape")]
pub struct Compound(Box<IndexedChildren>);

clone_by_fields!(Compound { 0 });

impl Compound {
    /// The most children that a compound can have: 4,194,304.
    pub const MAX_CHILDREN: usize = error::MAX_CHILDREN;

    /// The most compounds that can be inside each other, the outermost included: 16.
    ///
    /// A [`TileGrid`](crate::TileGrid) counts as a compound, since rotating it gives one.
    pub const MAX_NESTING: usize = error::MAX_NESTING;

    /// Returns the union of some shapes. A compound of no shapes is valid, and touches nothing.
    ///
    /// # Errors
    /// If a child is invalid, or there are too many, or they are nested too deep.
    pub fn new(children: impl IntoIterator<Item = impl Into<Shape>>) -> Result<Self, ShapeError> {
        let mut list = Vec::new();
        for child in children {
            Self::push_checked(&mut list, child.into())?;
        }
        Ok(Self::of(list))
    }

    /// Returns the children as they were given. [`Hit::part`](crate::Hit::part) is an index into
    /// these.
    #[inline]
    pub fn children(&self) -> &[Shape] {
        &self.0.children
    }

    /// Becomes `source.transformed(pose)`.
    ///
    /// This allocates nothing if `self` began as a clone of `source`. If a child is a
    /// [`TileGrid`](crate::TileGrid), it must instead have begun as `source.transformed(..)`.
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        let (own, source) = (&mut *self.0, &*source.0);
        let placeholder = Shape::from(Point::ZERO);
        own.children.resize(source.children.len(), placeholder);
        for (child, source) in own.children.iter_mut().zip(&source.children) {
            child.set_transformed(source, pose);
        }
        own.tree.clone_from(&source.tree);
        own.nesting = source.nesting;
        own.refit();
    }

    /// Appends `child` to a list for [`Self::of`], or fails as [`Self::new`] does.
    ///
    /// Checking each child as it arrives stops an endless iterator or a huge file at the limit.
    pub(super) fn push_checked(list: &mut Vec<Shape>, child: Shape) -> Result<(), ShapeError> {
        if !child.is_valid() {
            return Err(ShapeError::InvalidChild { child: list.len() });
        }
        if nesting_of(&child) >= Self::MAX_NESTING {
            return Err(ShapeError::NestedTooDeep);
        }
        if list.len() == Self::MAX_CHILDREN {
            return Err(ShapeError::TooManyChildren);
        }
        list.push(child);
        Ok(())
    }

    /// Returns the compound of `children`, which must be within the limits on count and nesting.
    /// An invalid child makes the compound invalid.
    pub(crate) fn of(mut children: Vec<Shape>) -> Self {
        debug_assert!(children.len() <= Self::MAX_CHILDREN);
        children.shrink_to_fit();
        let nesting = 1 + children.iter().map(nesting_of).max().unwrap_or(0);
        let mut tree = Tree::default();
        tree.pack(children.len(), &mut |id| Entry {
            rect: rect_for_tree(&children[id as usize]),
            layers: CHILD_LAYER,
            id,
        });
        let mut indexed = IndexedChildren {
            children,
            tree,
            rect: None,
            is_empty: true,
            nesting,
            as_dyn: |indexed| indexed,
        };
        indexed.update_summary();
        Self(Box::new(indexed))
    }

    /// Lets `edit` change the children in place, and then updates their boxes. It must not make the
    /// nesting any deeper.
    pub(crate) fn edit(&mut self, edit: impl FnOnce(&mut [Shape])) {
        edit(&mut self.0.children);
        self.0.refit();
    }

    /// Returns the box around the children with their radii, or `None` if the compound is invalid.
    #[inline]
    pub(crate) fn rect(&self) -> Option<Rect> {
        self.0.rect
    }

    /// Returns the children as the queries read them, or `None` if the compound is invalid or
    /// empty.
    #[inline]
    pub(crate) fn as_children(&self) -> Option<&dyn Children> {
        let indexed = &*self.0;
        let has_parts = indexed.rect.is_some() && !indexed.is_empty;
        has_parts.then(|| (indexed.as_dyn)(indexed))
    }
}

impl Remap for Compound {
    fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
        // A child may be a compound. Without `dyn`, each level would need a new instance of this
        // generic function, and the compiler would never finish.
        let map: &dyn Fn(Point) -> Point = &map;
        Self::of(self.children().iter().map(|child| child.remapped(map, radius_factor)).collect())
    }
}

impl Geometry for Compound {
    type Transformed = Self;

    fn transformed(&self, pose: Pose) -> Self {
        Self::of(self.children().iter().map(|child| child.transformed(pose)).collect())
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.children() == other.children()
    }
}

impl fmt::Debug for Compound {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Compound").field(&self.children()).finish()
    }
}

/// The contents of a [`Compound`]. They are boxed so that a [`Shape`] stays small.
struct IndexedChildren {
    children: Vec<Shape>,
    /// The boxes of the children, by their index in `children`.
    tree: Tree,
    /// The box around the children that are not empty. It is `None` if a child is invalid, which a
    /// transform can make it.
    rect: Option<Rect>,
    /// Whether there are no parts: each child, if there is any, is itself an empty union.
    is_empty: bool,
    /// How many levels of compounds there are, this one included.
    nesting: usize,
    /// Converts `self` to a trait object. Only the constructor names that conversion, so a program
    /// that makes no compound does not link the trait's methods.
    as_dyn: fn(&Self) -> &dyn Children,
}

clone_by_fields!(IndexedChildren { children, tree, rect, is_empty, nesting, as_dyn });

impl IndexedChildren {
    /// Updates all the boxes after the children have changed. The tree keeps its grouping, so this
    /// does not allocate.
    fn refit(&mut self) {
        self.tree.refit(|id| rect_for_tree(&self.children[id as usize]));
        self.update_summary();
    }

    /// Works out `rect` and `is_empty` from the children.
    fn update_summary(&mut self) {
        let mut around = None;
        let mut is_valid = true;
        self.is_empty = true;
        for child in self.children.iter().map(Shape::as_shape) {
            let rect = child.bounding_rect();
            is_valid &= rect.is_some();
            if child.is_empty() {
                continue;
            }
            self.is_empty = false;
            if let Some(rect) = rect {
                around = Some(rect.union(around.unwrap_or(rect)));
            }
        }
        self.rect = is_valid.then(|| around.unwrap_or_default());
    }

    /// Runs `work` on a view of child `id`, translated by `offset`.
    #[inline]
    fn with_child<T>(&self, id: u32, offset: Point, work: impl FnOnce(&ShapeRef<'_>) -> T) -> T {
        crate::work::count(1);
        let child = self.children[id as usize].as_shape();
        if offset == Point::ZERO {
            return work(&child);
        }
        work(&translated_view(&child, offset, &mut TranslatedVertices::default()))
    }
}

impl Children for IndexedChildren {
    fn rect(&self) -> Rect {
        self.rect.unwrap_or_default()
    }

    fn len(&self) -> usize {
        self.children.len()
    }

    fn are_cells(&self) -> bool {
        false
    }

    fn any(&self, offset: Point, rect: Rect, test: &mut dyn ChildTest) -> bool {
        self.tree
            .overlapping(rect, CHILD_LAYER)
            .any(|Entry { id, .. }| self.with_child(id, offset, |child| test.call(id, child)))
    }

    fn any_numbered(&self, number: u32, test: &mut dyn ChildTest) -> bool {
        test.call(number, &self.children[number as usize].as_shape())
    }

    fn search(
        &self,
        union: &Union<'_>,
        from: Rect,
        metric: &Metric,
        mut limit: f32,
        visit: &mut dyn ChildVisit,
    ) -> Flow<f32> {
        let children = Branch::whole(&self.tree, self.rect());
        search(Branch::item(from), children, metric, limit, &mut |_, id| {
            self.with_child(id, union.offset, |child| {
                if union.keeps(id, child) {
                    limit = visit.call(id, child, None)?;
                }
                Continue(limit)
            })
        })
    }
}

/// Room for the vertices that the view of a translated convex child borrows.
#[derive(Default)]
struct TranslatedVertices {
    /// The vertices of a plain child, before the translation.
    corners: Corners,
    /// The result, for a small child.
    small: Option<SmallHull>,
    /// The result, for a large child.
    large: Option<ConvexPolygon>,
}

/// Returns a view of `child` as `translated(offset)` would round it. Only a large convex child
/// allocates.
///
/// The translated child must be finite, which holds if the translated box of its compound is.
fn translated_view<'a>(
    child: &'a ShapeRef<'a>,
    offset: Point,
    room: &'a mut TranslatedVertices,
) -> ShapeRef<'a> {
    let source = child.proxy(&mut room.corners).map(|proxy| child.before_translation(proxy));
    let Some(Proxy::Convex(convex, edge_tree)) = source else {
        // The view of an outline or a union carries a translation in its points.
        return ShapeRef { points: [offset; 4], ..*child };
    };
    // Rounding may make the vertices concave or collinear, so their hull is taken afresh.
    let vertices = convex.vertices.iter().map(|&vertex| vertex + offset);
    if edge_tree.is_none() {
        return room.small.insert(SmallHull::of(vertices)).view(child.radius);
    }
    room.large = ConvexPolygon::hull(vertices).ok().map(|hull| hull.rounded(convex.radius));
    room.large.as_ref().map_or(*child, AsShape::as_shape)
}

/// Returns how many levels of compounds `shape` has, or would have after a rotation.
fn nesting_of(shape: &Shape) -> usize {
    match shape {
        Shape::Compound(compound) => compound.0.nesting,
        Shape::TileGrid(grid) => grid.nesting(),
        _ => 0,
    }
}

/// Returns the box under which the tree holds a child. An invalid child gets a dummy box, since its
/// compound is then invalid and is never searched.
fn rect_for_tree(child: &Shape) -> Rect {
    child.bounding_rect().unwrap_or_default().for_tree()
}
