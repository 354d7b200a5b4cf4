//! What stands in for the composite shapes in a build without them.
//!
//! A view knows a composite only through these four methods. Here the type has no values, so the compiler drops every
//! branch for it, and the plain shapes' code needs no `cfg` of its own.

use super::{Point, Shape};
use crate::math::Rect;
use core::convert::Infallible;
use core::marker::PhantomData;

#[derive(Clone, Copy, Debug)]
pub struct CompositeRef<'a>(Infallible, PhantomData<&'a ()>);

impl<'a> CompositeRef<'a> {
    pub fn convex_vertices(self) -> Option<&'a [Point]> {
        match self.0 {}
    }

    pub fn core_rect(self) -> Rect {
        match self.0 {}
    }

    pub fn rect_at_hand(self, _offset: Point) -> Option<Rect> {
        match self.0 {}
    }

    pub fn to_shape(self, _radius: f32) -> Shape {
        match self.0 {}
    }
}
