//! Our boxes in packed_spatial_index, which has one index of `f64` and one of `f32`.

use graze2d::Aabb;
use packed_spatial_index::{Box2D, Index2DBuilder, SimdIndex2D, SimdIndex2DF32};
use std::ops::ControlFlow;

pub fn rect(Aabb { min, max }: Aabb) -> Box2D {
    Box2D::new(min.x.into(), min.y.into(), max.x.into(), max.y.into())
}

fn builder(boxes: impl ExactSizeIterator<Item = Aabb>) -> Index2DBuilder {
    let mut builder = Index2DBuilder::new(boxes.len());
    boxes.for_each(|aabb| builder.add(rect(aabb)));
    builder
}

/// The index that has every query.
pub fn index(boxes: impl ExactSizeIterator<Item = Aabb>) -> SimdIndex2D {
    builder(boxes).finish_simd().unwrap()
}

/// The smaller index, which has no joins.
pub fn index_f32(boxes: impl ExactSizeIterator<Item = Aabb>) -> SimdIndex2DF32 {
    builder(boxes).finish_simd_f32().unwrap()
}

/// Turns `visit` into a visitor that never ends a join early.
pub fn every(mut visit: impl FnMut(usize, usize)) -> impl FnMut(usize, usize) -> ControlFlow<()> {
    move |i, j| {
        visit(i, j);
        ControlFlow::Continue(())
    }
}
