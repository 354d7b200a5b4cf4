use crate::support::generators::shape_lists::motley;
use crate::support::oracles::model::leaves;
use fastrand::Rng;
use graze2d::*;
use std::rc::Rc;
use std::sync::Arc;

#[test]
fn a_view_a_pointer_and_a_slice_give_the_same_shape() {
    for shape in motley(&mut Rng::with_seed(45), 600).into_iter().filter(Shape::is_valid) {
        let (shared, sent, boxed) =
            (Rc::new(&shape), Arc::new(shape.clone()), Box::new(shape.clone()));
        for view in [shared.as_shape(), sent.as_shape(), boxed.as_shape()] {
            assert_eq!((view.to_shape(), view.aabb()), (shape.clone(), shape.aabb()));
        }
        for (_, leaf) in leaves(&shape) {
            let Shape::Polyline(line) = leaf else { continue };
            let (slice, owned) = (line.vertices(), || line.vertices().to_vec());
            assert_eq!(
                (Polygon::from_slice(slice), ConvexPolygon::from_slice(slice)),
                (Polygon::new(owned()), ConvexPolygon::hull(owned()))
            );
            assert_eq!(
                [Polyline::from_slice(slice), Polyline::closed_from_slice(slice)],
                [Polyline::new(owned()), Polyline::closed(owned())]
            );
        }
    }
}
