//! The comparison traits of `approx`.

use crate::support::generators::cases::{KINDS, Source};
use approx::{assert_abs_diff_eq, assert_abs_diff_ne};
use graze2d::*;

#[test]
fn approx_compares_every_number_of_every_shape() {
    let rng = &mut fastrand::Rng::with_seed(11);
    for kind in 0..KINDS {
        let shape = Source::ordinary(Point::ONE, 1.0).shape(rng, kind);
        assert_abs_diff_eq!(shape, shape.translated([1e-4, 0.0]), epsilon = 1e-3);
        assert_abs_diff_ne!(shape, shape.translated([0.0, 1e-2]), epsilon = 1e-3);
    }
    assert_abs_diff_ne!(Circle::new([0.0, 0.0], 1.0), Circle::new([0.0, 0.0], 1.1));
    assert_abs_diff_ne!(Pose::new([0.0, 0.0], 1.0), Pose::default());
}
