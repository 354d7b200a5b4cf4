//! Input that is too much gets a refusal, and does not take the process down.

use graze2d::*;

#[test]
fn more_shapes_than_a_finder_holds_is_an_error() {
    #[derive(Clone, Copy)]
    struct Nothing;
    impl AsShape for Nothing {
        fn as_shape(&self) -> ShapeRef<'_> {
            Point::ZERO.into()
        }
    }
    let (too_many, mut finder) = ([Nothing; PairFinder::MAX_SHAPES + 1], PairFinder::new());
    assert_eq!(
        finder.try_within(&too_many).unwrap_err().to_string(),
        "more than 1073741824 shapes"
    );
    assert!(matches!(
        finder.try_between(&too_many[..1], &too_many[1..]),
        Err(CapacityError::TooManyShapes { .. })
    ));
    assert_eq!(finder.try_within(&too_many[..2]), Ok(&[(0, 1)][..]));
}

/// Runs `body` in a copy of this process that may map at most 400 MB.
#[cfg(target_os = "linux")]
fn under_a_memory_cap(test: &str, body: impl FnOnce()) {
    if std::env::var_os("GRAZE2D_CAPPED").is_some() {
        return body();
    }
    let output = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -v 400000 && exec "$0" --exact "$1""#])
        .args([std::env::current_exe().unwrap().into_os_string(), format!("limits::{test}").into()])
        .env("GRAZE2D_CAPPED", "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_vertex_list_is_refused() {
    under_a_memory_cap("an_endless_vertex_list_is_refused", || {
        let (endless, refusal) = (std::iter::repeat(Point::X), Some(ShapeError::TooManyVertices));
        assert_eq!(ConvexPolygon::hull(endless.clone()).err(), refusal);
        assert_eq!(Polyline::closed(endless.clone()).err(), refusal);
        assert_eq!(Polygon::with_holes([Point::X], std::iter::repeat([Point::X])).err(), refusal);
        assert!(ConvexPolygon::hull(endless.take(MAX_VERTICES)).is_ok());
    });
}

#[test]
#[cfg(target_os = "linux")]
fn stacked_shapes_overflow_the_list_but_not_the_visitor() {
    under_a_memory_cap("stacked_shapes_overflow_the_list_but_not_the_visitor", || {
        let (stack, mut finder, mut count) =
            (vec![Circle::new([0.0, 0.0], 1.0); 20_000], PairFinder::new(), 0);
        assert_eq!(finder.try_within(&stack), Err(CapacityError::OutOfMemory));
        let _ = finder.visit_within(&stack, |_, _| {
            count += 1;
            std::ops::ControlFlow::<()>::Continue(())
        });
        assert_eq!(count, 20_000 * 19_999 / 2);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_space_hands_the_shape_back() {
    under_a_memory_cap("a_full_space_hands_the_shape_back", || {
        let (mut space, dot) = (Space::new(), |n: usize| point([n as f32, 0.0]));
        let error = (0..).find_map(|n| space.try_insert(dot(n), 1, [n; 256]).err()).unwrap();
        assert_eq!(
            (error.cause, error.shape, error.value[0]),
            (CapacityError::OutOfMemory, dot(space.len()).into(), space.len())
        );
        assert_eq!(space.intersecting(&Circle::new([0.0, 0.0], 1e9), 1).count(), space.len());
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_grid_or_a_space_that_does_not_fit_is_refused() {
    under_a_memory_cap("a_grid_or_a_space_that_does_not_fit_is_refused", || {
        let largest = || TileGrid::new(Point::ZERO, Point::ONE, 1 << 14, 1 << 14);
        assert_eq!([largest(), largest()][1], Err(ShapeError::OutOfMemory));
        assert!(
            Space::<u8>::with_capacity(1 << 27).is_empty()
                && Space::<u8>::with_capacity(usize::MAX).is_empty()
        );
    });
}
