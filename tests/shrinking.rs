//! A test of the tests: the case that breaks a law is shrunk before it is shown.

use crate::support::generators::cases::Case;
use crate::support::laws::all_pairs::check;
use crate::support::oracles::model::parts;
use graze2d::*;
use proptest::test_runner::TestError;

#[test]
fn a_failure_shrinks_to_few_vertices_and_short_numbers() {
    let false_law = |case: &Case, _| assert!(!intersects(&case.a, &case.b) || case.b.area() == 0.0);
    let Some(TestError::Fail(_, (case, _))) = check(200, [8, 7], false_law) else {
        panic!("it held")
    };
    let [a, b] = [&case.a, &case.b].map(|shape| parts(shape).0.concat());
    assert!(a.len() == 1 && b.len() <= 3 && case.motion == Point::ZERO, "{case:?}");
    assert!(intersects(&case.a, &case.b), "{case:?} no longer fails");
}
