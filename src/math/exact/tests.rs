//! Tests the three arithmetics against big integers, on inputs that are built to cancel.

use super::number::{Big, Bounded, Checked, Number};
use core::cmp::Ordering;
use fastrand::Rng;
use num_bigint::BigInt;

#[test]
fn signs_of_degree_six_match_big_integers() {
    let mut rng = Rng::with_seed(1);
    for round in 0..20_000 {
        let spread = [0, 4, 30, 149][round % 4];
        let [a, b, c, d, e, f] = [(); 6].map(|()| random_float(&mut rng, spread));
        // (x + y)² - x² - 2xy - y² is zero, so only the last term decides.
        let last = if rng.bool() { 0.0 } else { f };
        let got = sign!(N => {
            let x = N::difference(a, b) * N::of(c) * N::of(d);
            let y = N::difference(e, f) * N::difference(a, d) * N::of(e);
            let zero = (x + y).squared() - x.squared() - x * y - y * x - y.squared();
            zero + N::of(last) * N::difference(c, d)
        });
        let expected = (to_integer(last) * (to_integer(c) - to_integer(d))).cmp(&BigInt::ZERO);
        assert_eq!(got, expected, "{:?}", [a, b, c, d, e, last]);
    }
}

#[test]
fn each_arithmetic_is_right_whenever_it_is_sure() {
    fn cross_product<N: Number>([a, b, c, d, e, f]: [f32; 6]) -> N {
        N::difference(a, b) * N::difference(c, d) - N::difference(e, b) * N::difference(f, d)
    }
    let mut rng = Rng::with_seed(2);
    // How often `Bounded` was sure, and how often `Checked` was.
    let mut sure_counts = [0; 2];
    for round in 0..40_000 {
        // Three points on a line through the origin. One coordinate may be nudged, or be random.
        let [x, y] = [(); 2].map(|()| rng.i8(..) as f32);
        let [p, q, r] = [(); 3]
            .map(|()| rng.i16(..) as f32 * libm::exp2(rng.i32(-(round % 50)..=0).into()) as f32);
        let last = [y * p, (y * p).next_up(), random_float(&mut rng, 8)][rng.usize(..3)];
        let inputs = [x * p, x * q, y * r, y * q, x * r, last];

        let [a, b, c, d, e, f] = inputs.map(to_integer);
        let expected = ((a - &b) * (c - &d) - (e - b) * (f - d)).cmp(&BigInt::ZERO);
        assert_eq!(cross_product::<Big>(inputs).sign(), expected, "{inputs:?}");
        let signs =
            [cross_product::<Bounded>(inputs).sign(), cross_product::<Checked>(inputs).sign()];
        for (count, got) in sure_counts.iter_mut().zip(signs) {
            assert!(got.is_none_or(|got| got == expected), "{inputs:?}");
            *count += usize::from(got.is_some());
        }
    }
    assert!(
        sure_counts.iter().all(|count| (2_000..38_000).contains(count)),
        "both outcomes are tried: {sure_counts:?}"
    );
}

#[test]
fn ties_on_a_grid_need_no_big_numbers() {
    let tie = Checked::of(3000.0).squared() + Checked::difference(1000.0, 5000.0).squared()
        - Checked::of(5000.0).squared();
    assert_eq!(tie.sign(), Some(Ordering::Equal));
}

#[test]
fn the_widest_inputs_fit() {
    let least = Big::of(1e-45);
    let wide = Big::of(f32::MAX) + Big::of(f32::MAX) + least;
    let eighth_power = |value: Big| value.squared().squared().squared();
    assert_eq!((eighth_power(wide) - eighth_power(wide - least)).sign(), Ordering::Greater);
}

/// Returns `value` in units of 2^-150, of which every `f32` is a multiple.
fn to_integer(value: f32) -> BigInt {
    let (significand, exponent, sign) = num_traits::Float::integer_decode(value);
    (BigInt::from(significand) * sign) << (exponent + 150) as u32
}

/// Returns a random integer of 3, 13 or 24 bits, times a power of two whose exponent is within
/// `spread` of zero. Few bits make ties, and a wide spread makes `f64` round.
fn random_float(rng: &mut Rng, spread: i32) -> f32 {
    /// With this exponent, a 24-bit integer still fits in an `f32`.
    const MAX_EXPONENT: i32 = 100;
    let bits = [3, 13, 24][rng.usize(..3)];
    let integer = rng.i32(-(1 << bits)..1 << bits);
    let exponent = rng.i32(-spread..=spread.min(MAX_EXPONENT));
    integer as f32 * libm::exp2(exponent.into()) as f32
}
