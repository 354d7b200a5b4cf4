//! The three arithmetics against big integers, on inputs built to cancel.

use super::number::Number;
use super::*;
use core::cmp::Ordering;
use fastrand::Rng;
use num_bigint::BigInt;

/// In units of 2^-150, of which every `f32` is a multiple.
fn whole(value: f32) -> BigInt {
    let (significand, exponent, sign) = num_traits::Float::integer_decode(value);
    (BigInt::from(significand) * sign) << (exponent + 150) as u32
}

/// Few significant bits make ties, and a wide range of exponents makes `f64` round.
fn number(rng: &mut Rng, spread: i32) -> f32 {
    let bits = [3, 13, 24][rng.usize(..3)];
    rng.i32(-(1 << bits)..1 << bits) as f32
        * libm::exp2(rng.i32(-spread..=spread.min(100)).into()) as f32
}

#[test]
fn signs_of_degree_six_match_big_integers() {
    let mut rng = Rng::with_seed(1);
    for round in 0..20_000 {
        let [a, b, c, d, e, f] = [(); 6].map(|()| number(&mut rng, [0, 4, 30, 149][round % 4]));
        // (x + y)² - x² - 2xy - y² is zero, so only the last term decides.
        let last = if rng.bool() { 0.0 } else { f };
        let got = sign!(N => {
            let (x, y) = (N::difference(a, b) * N::of(c) * N::of(d), N::difference(e, f) * N::difference(a, d) * N::of(e));
            (x + y).squared() - x.squared() - x * y - y * x - y.squared() + N::of(last) * N::difference(c, d)
        });
        assert_eq!(
            got,
            (whole(last) * (whole(c) - whole(d))).cmp(&BigInt::ZERO),
            "{:?}",
            [a, b, c, d, e, last]
        );
    }
}

#[test]
fn each_arithmetic_is_right_whenever_it_is_sure() {
    fn polynomial<N: Number>([a, b, c, d, e, f]: [f32; 6]) -> N {
        N::difference(a, b) * N::difference(c, d) - N::difference(e, b) * N::difference(f, d)
    }
    let (mut rng, mut sure) = (Rng::with_seed(2), [0; 2]);
    for round in 0..40_000 {
        // Three points on a line through the origin, one of them nudged or not.
        let [x, y] = [(); 2].map(|()| rng.i8(..) as f32);
        let [p, q, r] = [(); 3]
            .map(|()| rng.i16(..) as f32 * libm::exp2(rng.i32(-(round % 50)..=0).into()) as f32);
        let inputs = [
            x * p,
            x * q,
            y * r,
            y * q,
            x * r,
            [y * p, (y * p).next_up(), number(&mut rng, 8)][rng.usize(..3)],
        ];
        let [a, b, c, d, e, f] = inputs.map(whole);
        let expected = ((a - &b) * (c - &d) - (e - b) * (f - d)).cmp(&BigInt::ZERO);
        assert_eq!(polynomial::<Big>(inputs).sign(), expected, "{inputs:?}");
        for (count, got) in sure
            .iter_mut()
            .zip([polynomial::<Bounded>(inputs).sign(), polynomial::<Checked>(inputs).sign()])
        {
            assert!(got.is_none_or(|got| got == expected), "{inputs:?}");
            *count += usize::from(got.is_some());
        }
    }
    assert!(
        sure.iter().all(|count| (2_000..38_000).contains(count)),
        "both outcomes are tried: {sure:?}"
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
    let wide = Big::of(f32::MAX) + Big::of(f32::MAX) + Big::of(1e-45);
    let sixth = |value: Big| (value * value * value).squared();
    assert_eq!((sixth(wide) - sixth(wide - Big::of(1e-45))).sign(), Ordering::Greater);
}
