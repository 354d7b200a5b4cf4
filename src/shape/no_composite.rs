//! A stand-in for the composite shapes, in a build without the `composite` feature.
//!
//! The code for plain shapes knows a composite only through the four methods of `CompositeRef`.
//! This version of that type has no values, so the compiler drops every branch that handles one,
//! and that code needs no `cfg` of its own.

use super::{Point, Shape};
use crate::math::Rect;
use core::convert::Infallible;
use core::marker::PhantomData;

/// A borrowed composite shape, of which this build has none. No method can ever be called, and
/// `crate::composite` documents what the real ones do.
#[derive(Clone, Copy, Debug)]
pub struct CompositeRef<'a> {
    never: Infallible,
    borrow: PhantomData<&'a ()>,
}

impl<'a> CompositeRef<'a> {
    pub fn convex_vertices(self) -> Option<&'a [Point]> {
        match self.never {}
    }

    pub fn core_rect(self) -> Rect {
        match self.never {}
    }

    pub fn rect_at_hand(self, _offset: Point) -> Option<Rect> {
        match self.never {}
    }

    pub fn to_shape(self, _radius: f32) -> Shape {
        match self.never {}
    }
}
