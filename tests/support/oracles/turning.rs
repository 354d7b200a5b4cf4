//! Where a turning sweep has its shape at a given time.

use graze2d::Pose;

/// The pose at time `t`. Translation and angle go evenly from one pose to the other, by law 17.
pub fn pose_at(from: Pose, to: Pose, t: f32) -> Pose {
    let (t, [start, end]) = (f64::from(t), [from, to].map(|pose| f64::from(pose.angle())));
    Pose::new(
        from.translation().as_dvec2().lerp(to.translation().as_dvec2(), t).as_vec2(),
        (start + (end - start) * t) as f32,
    )
}
