//! Posing a composite shape in place.

use allocation_counter::measure;
use graze2d::*;

#[test]
fn a_spinning_polygon_is_posed_without_allocating() {
    for len in [5, 17, 300] {
        let ring = || {
            (0..len).map(|i| Point::from_angle(i as f32 * std::f32::consts::TAU / len as f32) * 9.0)
        };
        let sources = (
            ConvexPolygon::hull(ring()).unwrap(),
            Polygon::new(ring()).unwrap(),
            Polyline::new(ring()).unwrap(),
        );
        let mut posed = sources.clone();
        let used = measure(|| {
            for frame in 0..60 {
                // Far away, rounding takes vertices off the hull; they come back.
                let pose = Pose::new([[0.0, 1e8][frame % 2], 0.0], frame as f32);
                posed.0.set_transformed(&sources.0, pose);
                posed.1.set_transformed(&sources.1, pose);
                posed.2.set_transformed(&sources.2, pose);
            }
        });
        assert_eq!(used.count_total, 0, "{len} vertices");
    }
}
