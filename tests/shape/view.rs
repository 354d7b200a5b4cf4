//! The view of a shape that a query receives.

use crate::support::generators::shape_lists::motley;
use fastrand::Rng;
use graze2d::*;
use std::rc::Rc;
use std::sync::Arc;

#[test]
fn a_view_and_a_pointer_give_the_same_shape() {
    for shape in motley(&mut Rng::with_seed(45), 600).into_iter().filter(Shape::is_valid) {
        let (shared, sent, boxed) =
            (Rc::new(&shape), Arc::new(shape.clone()), Box::new(shape.clone()));
        for view in [shared.as_shape(), sent.as_shape(), boxed.as_shape()] {
            assert_eq!((view.to_shape(), view.aabb()), (shape.clone(), shape.aabb()));
        }
    }
}
