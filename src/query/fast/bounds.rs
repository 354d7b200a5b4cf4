//! The error bounds of the `f32` tests, in u = 2^-24, the relative error of one rounding.

pub const U: f32 = f32::EPSILON / 2.0;

/// A cross product e × w has 3 roundings in each term, so it is within 4u·|e|·|w| in taxicab
/// lengths. Twice that covers the roundings in the bound itself.
pub const CROSS_ERROR: f32 = 8.0 * U;

/// The foot on an edge lands within 10u·|w| of the true one, and squaring and adding the radii
/// bring 4u more. Beyond 32u, the part of the error that lies along the edge is also too small to
/// show in the distance.
pub const DISTANCE_ERROR: f32 = 32.0 * U;

/// Between these sizes nothing overflows, and what underflows is below the error bounds.
pub const SIZES: core::ops::Range<f32> = 1e-10..1e18;
