use crate::support::generators::shape_lists::motley;
use graze2d::*;
use serde_json::from_str;

#[test]
fn every_valid_shape_comes_back_the_same() {
    for shape in motley(&mut fastrand::Rng::with_seed(24), 2000).into_iter().filter(Shape::is_valid)
    {
        assert_eq!(from_str::<Shape>(&serde_json::to_string(&shape).unwrap()).unwrap(), shape);
    }
}
