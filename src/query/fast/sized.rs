//! Compiles a routine on a convex pair once for each of a few numbers of vertices, so that its loops
//! unroll, and once more for any numbers.

use crate::shape::Convex;

/// The shape with `N` vertices, which it has, or as it is if `N` is 0.
#[inline(always)]
pub fn sized<const N: usize>(convex: Convex<'_>) -> Convex<'_> {
    Convex::new(if N == 0 { convex.vertices } else { &convex.vertices[..N] }, convex.radius)
}

/// Evaluates `$work` out of line, in the first copy whose sizes `$a` and `$b` have. 0 is any size, and
/// `(0, 0)` is always there. The copies are not generic, so they are compiled in this crate.
macro_rules! by_size {
    (
        ($a:expr, $b:expr) in $(($a_len:literal, $b_len:literal))*,
        |$pair:ident $(, $argument:ident: $type:ty)*| -> $result:ty $work:block
    ) => {{
        use $crate::query::convex::Pair;
        use $crate::query::fast::sized::sized;
        use $crate::shape::Convex;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn work($pair: Pair<'_> $(, $argument: $type)*) -> $result $work

        macro_rules! copy {
            ($own:literal, $other:literal) => {{
                #[inline(never)]
                fn copy(a: &Convex<'_>, b: &Convex<'_> $(, $argument: $type)*) -> $result {
                    work(Pair::new(sized::<$own>(*a), sized::<$other>(*b)) $(, $argument)*)
                }
                copy(&$a, &$b $(, $argument)*)
            }};
        }
        match ($a.vertices.len(), $b.vertices.len()) {
            $((a_len, b_len) if ($a_len == 0 || a_len == $a_len) && ($b_len == 0 || b_len == $b_len) => copy!($a_len, $b_len),)*
            _ => copy!(0, 0),
        }
    }};
}

pub(super) use by_size;
