use super::convex_polygon::ConvexPolygon;
use super::error;
use super::error::ShapeError;
use super::parts::{Children, Test, Union, Visit};
use super::proxy::Proxy;
use crate::bvh::{Branch, Entry, Metric, Tree, search};
use crate::math::Rect;
use crate::shape::{AsShape, Geometry, Point, Pose, Remap, Shape, ShapeRef, SmallHull};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

/// Shapes of any kinds as one: a boss, a ship or a chunk of a level.
///
/// It is the union of its children, so no query feels the seams between them.
/// [`Hit::part`](crate::Hit::part) says which child was hit. The children are indexed, so a query by a small shape takes about log n.
///
/// ```
/// use graze2d::{Aabb, Circle, Compound, Ray, Shape, raycast};
///
/// let (hull, turret) = (Aabb::from_corners([0.0, 0.0], [8.0, 3.0]), Circle::new([4.0, 3.0], 1.0));
/// let tank = Compound::new([Shape::from(hull), turret.into()])?;
/// let hit = raycast(&Ray::new([4.0, 9.0], [0.0, -1.0]), &tank).unwrap();
/// assert_eq!((hit.t, hit.part), (5.0, Some(1)));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[doc(alias = "Group", alias = "Union", alias = "MultiShape")]
pub struct Compound(Box<Family>);

clone_by_fields!(Compound { 0 });

struct Family {
    children: Vec<Shape>,
    tree: Tree,
    /// `None` once a move has made a child invalid.
    rect: Option<Rect>,
    is_empty: bool,
    /// 1 if no child has children.
    nesting: usize,
    /// Set by the constructor, so that a program which makes no compound links none of its code.
    view: fn(&Self) -> &dyn Children,
}

clone_by_fields!(Family { children, tree, rect, is_empty, nesting, view });

impl Compound {
    /// The most children: 4,194,304.
    pub const MAX_CHILDREN: usize = error::MAX_CHILDREN;

    /// The most compounds inside each other, the outermost included: 16. A [`TileGrid`](super::TileGrid)
    /// counts as one, since a turn makes it one.
    pub const MAX_NESTING: usize = error::MAX_NESTING;

    /// The union of some shapes. With none it is valid and touches nothing.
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

    pub(crate) fn push_checked(list: &mut Vec<Shape>, child: Shape) -> Result<(), ShapeError> {
        if !child.is_valid() {
            return Err(ShapeError::InvalidChild { child: list.len() });
        } else if nesting(&child) >= Self::MAX_NESTING {
            return Err(ShapeError::NestedTooDeep);
        } else if list.len() == Self::MAX_CHILDREN {
            return Err(ShapeError::TooManyChildren);
        }
        list.push(child);
        Ok(())
    }

    pub(crate) fn of(mut children: Vec<Shape>) -> Self {
        children.shrink_to_fit();
        let (mut tree, nesting) =
            (Tree::for_ids(children.len()), 1 + children.iter().map(nesting).max().unwrap_or(0));
        tree.pack(children.len(), &|id| Entry {
            rect: index_rect(&children[id as usize]),
            layers: 1,
            id,
        });
        let mut family =
            Family { children, tree, rect: None, is_empty: true, nesting, view: |family| family };
        family.measure();
        Self(Box::new(family))
    }

    /// The children, as they were given. [`Hit::part`](crate::Hit::part) counts along these.
    #[inline]
    pub fn children(&self) -> &[Shape] {
        &self.0.children
    }

    /// Becomes `source.transformed(pose)`. That allocates nothing if this began as a clone of `source`, or
    /// as `source.transformed(..)` if a child is a [`TileGrid`](super::TileGrid).
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        let (own, source) = (&mut *self.0, &*source.0);
        own.children.resize(source.children.len(), Point::ZERO.into());
        for (child, source) in own.children.iter_mut().zip(&source.children) {
            child.set_transformed(source, pose);
        }
        own.tree.clone_from(&source.tree);
        own.nesting = source.nesting;
        own.refit();
    }

    /// Changes the children in place, none of which may gain a level of nesting.
    pub(crate) fn edit(&mut self, edit: impl FnOnce(&mut [Shape])) {
        edit(&mut self.0.children);
        self.0.refit();
    }

    /// `None` if it is invalid.
    #[inline]
    pub(crate) fn rect(&self) -> Option<Rect> {
        self.0.rect
    }

    /// `None` if it is invalid or has no solid part.
    #[inline]
    pub(crate) fn source(&self) -> Option<&dyn Children> {
        (self.0.rect.is_some() && !self.0.is_empty).then(|| (self.0.view)(&self.0))
    }
}

fn nesting(shape: &Shape) -> usize {
    match shape {
        Shape::Compound(compound) => compound.0.nesting,
        Shape::TileGrid(grid) => grid.nesting(),
        _ => 0,
    }
}

fn index_rect(child: &Shape) -> Rect {
    child.as_shape().outer_rect().unwrap_or_default().for_index()
}

impl Family {
    fn refit(&mut self) {
        self.tree.refit(|id| index_rect(&self.children[id as usize]));
        self.measure();
    }

    fn measure(&mut self) {
        let (mut around, mut is_valid) = (None, true);
        self.is_empty = true;
        for child in self.children.iter().map(Shape::as_shape) {
            let (rect, is_empty) = (child.outer_rect(), child.is_empty());
            is_valid &= rect.is_some();
            self.is_empty &= is_empty;
            if let Some(rect) = rect.filter(|_| !is_empty) {
                around = Some(rect.union(around.unwrap_or(rect)));
            }
        }
        self.rect = is_valid.then(|| around.unwrap_or_default());
    }

    #[inline]
    fn with_child<T>(&self, id: u32, offset: Point, work: impl FnOnce(&ShapeRef<'_>) -> T) -> T {
        crate::work::count(1);
        let child = self.children[id as usize].as_shape();
        if offset == Point::ZERO {
            return work(&child);
        }
        let (mut corners, mut small, mut large) = Default::default();
        work(&translated(&child, offset, &mut corners, &mut small, &mut large))
    }
}

/// A view of a moved child, which borrows the room that it needs. Only a large convex one allocates.
fn translated<'a>(
    child: &'a ShapeRef<'a>,
    offset: Point,
    corners: &'a mut crate::shape::Corners,
    small: &'a mut Option<SmallHull>,
    large: &'a mut Option<ConvexPolygon>,
) -> ShapeRef<'a> {
    let Some(Proxy::Convex(convex, index)) =
        child.proxy(corners).map(|proxy| child.before_translation(proxy))
    else {
        return ShapeRef { points: [offset; 4], ..*child };
    };
    let vertices = convex.vertices.iter().map(|&vertex| vertex + offset);
    if index.is_none() {
        return small.insert(SmallHull::of(vertices)).view(child.radius);
    }
    *large = ConvexPolygon::hull(vertices).ok().map(|hull| hull.rounded(convex.radius));
    large.as_ref().map_or(*child, AsShape::as_shape)
}

impl Children for Family {
    fn rect(&self) -> Rect {
        self.rect.unwrap_or_default()
    }

    fn len(&self) -> usize {
        self.children.len()
    }

    fn any(&self, offset: Point, rect: Rect, test: Test<'_>) -> bool {
        self.tree
            .overlapping(rect, 1)
            .any(|Entry { id, .. }| self.with_child(id, offset, |child| test(id, child)))
    }

    fn any_numbered(&self, number: u32, test: Test<'_>) -> bool {
        test(number, &self.children[number as usize].as_shape())
    }

    fn are_cells(&self) -> bool {
        false
    }

    fn search(
        &self,
        view: Union<'_>,
        from: Rect,
        metric: &Metric,
        mut limit: f32,
        visit: Visit<'_>,
    ) -> f32 {
        search(
            Branch::item(from),
            Branch::whole(&self.tree, self.rect()),
            metric,
            limit,
            &mut |_, id| {
                self.with_child(id, view.offset, |child| {
                    if view.keeps(id, child) {
                        limit = visit(id, child, None);
                    }
                    limit
                })
            },
        )
    }
}

impl Remap for Compound {
    fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
        // One type of closure at every depth, or the compiler would never finish.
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
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Compound").field(&self.children()).finish()
    }
}
