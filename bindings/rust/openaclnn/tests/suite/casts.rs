//! `stack` gives each value as it is, rounded at most, or refuses the call.

use std::fmt::Debug;

use half::{bf16, f16};
use ndarray::{Array2, array, s};
use num_complex::{Complex32, Complex64};
use openaclnn::{
    CastsTo, DeviceTensor, Element, ErrorKind, Result, Stream, View, ViewMut, checked,
};

use crate::{INVALID, assert_refused};

/// What `stack` makes of a value, or `None` if it refuses it and writes nothing.
fn cast<T: CastsTo<U>, U: Element + PartialEq + Debug>(value: T) -> Option<U> {
    let mut out = Array2::<U>::default((1, 1));
    let result = openaclnn::stack([&[value]], 0, &mut out);
    if result.is_ok() {
        return Some(out[[0, 0]]);
    }
    assert_refused(result, INVALID, "out of range");
    assert_eq!(out[[0, 0]], U::default());
    None
}

#[test]
fn integers_cast_as_try_from_does() {
    fn check<T, U>()
    where
        T: CastsTo<U> + TryFrom<i128>,
        U: Element + PartialEq + Debug + TryFrom<i128>,
    {
        let edges = [0, 7, 8, 15, 16, 31, 32, 63, 64].map(|bits| 1i128 << bits);
        for n in edges.into_iter().flat_map(|n| [n - 1, n, -n, -n - 1]) {
            if let Ok(value) = T::try_from(n) {
                assert_eq!(cast::<T, U>(value), U::try_from(n).ok(), "{n}");
            }
        }
    }
    macro_rules! all_pairs {
        ([$($from:ty),*] => $all:tt) => { $(all_pairs!(from $from => $all);)* };
        (from $from:ty => [$($to:ty),*]) => { $(check::<$from, $to>();)* };
    }
    all_pairs!([i8, i16, i32, i64, u8, u16, u32, u64] => [i8, i16, i32, i64, u8, u16, u32, u64]);
}

#[test]
fn a_finite_value_never_becomes_infinite() {
    assert_eq!(cast(65519), Some(f16::MAX));
    assert_eq!(cast(-65519.99f32), Some(f16::MIN));
    assert_eq!(cast::<_, f16>(65520u16), None);
    assert_eq!(cast::<_, f16>(-100_000i64), None);
    assert_eq!(cast::<_, f16>(65520f32), None);
    assert_eq!(cast::<_, f16>(1e300), None);
    assert_eq!(cast::<_, f16>(bf16::from_f32(65536.)), None);
    assert_eq!(cast(f32::from_bits(0x7f7f_7fff)), Some(bf16::MAX));
    assert_eq!(cast::<_, bf16>(f32::from_bits(0x7f7f_8000)), None);
    assert_eq!(cast::<_, bf16>(f64::from(f32::MAX)), None);
    assert_eq!(cast(f64::from(f32::MAX) + 1e30), Some(f32::MAX));
    assert_eq!(cast::<_, f32>(-1e39), None);
    assert_eq!(cast::<_, Complex32>(1e39), None);
    assert_eq!(cast::<_, Complex32>(Complex64::new(1., 1e39)), None);
}

#[test]
fn rounding_and_infinities_pass() {
    assert_eq!(cast(0.1f64), Some(0.1f32));
    assert_eq!(cast(u64::MAX), Some(u64::MAX as f32));
    assert_eq!(cast(f64::NEG_INFINITY), Some(f16::NEG_INFINITY));
    assert!(cast::<_, f32>(f64::NAN).unwrap().is_nan());
}

#[test]
fn a_misfit_is_named_and_gaps_do_not_count() {
    let (x, mut out) = (array![1, 999, 2, 999, 3, 300], Array2::<u8>::zeros((2, 3)));
    let even = x.slice(s![..;2]);
    let refused = openaclnn::stack([even, array![4, 300, 5].slice(s![..;-1])], 0, &mut out);
    let text = "element 1 of xs[1] holds 300, out of range for u8";
    assert_refused(refused, INVALID, text);
    assert_eq!(out, Array2::zeros((2, 3)));
    openaclnn::stack([even, even], 0, &mut out).unwrap();
    assert_eq!(out, array![[1, 2, 3], [1, 2, 3]]);
}

#[test]
fn values_on_the_device_are_checked_after_their_queued_work() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::from_host(&[300])?);
    let mut out = DeviceTensor::<u8>::zeros(&[1, 1])?;
    assert_refused(stream.stack([&x], 0, &mut out), INVALID, "holds 300");
    stream.foreach_sub_scalar_in_place([&mut x], 100)?;
    stream.stack([&x], 0, &mut out)?;
    assert_eq!(out.to_vec()?, [200]);
    Ok(())
}

#[test]
fn a_huge_broadcast_is_refused_unread() {
    let (one, mut out) = (array![1], Array2::<u8>::zeros((1, 1)));
    let refused = openaclnn::stack([one.broadcast(1 << 60).unwrap()], 0, &mut out);
    assert_refused(refused, INVALID, "xs[0] has shape");
}

#[test]
fn several_types_take_no_detour_through_a_common_one() -> Result<()> {
    let (resident, halves) = (DeviceTensor::from_host(&[100_000i64, 2049])?, [f16::ONE; 2]);
    let xs = [
        View::from(&resident).erase(),
        View::from(&halves).erase(),
        View::from(&[u32::MAX, 0]).erase(),
        View::from(&[0.1f64, -1.]).erase(),
    ];
    for stream in [None, Some(&Stream::new()?)] {
        let mut out = Array2::<f64>::zeros((2, 4));
        checked::stack(stream, &xs, 1, &mut ViewMut::from(&mut out).erase())?;
        assert_eq!(
            out,
            array![[100_000., 1., 4_294_967_295., 0.1], [2049., 1., 0., -1.]]
        );
        let mut pair = DeviceTensor::<f64>::zeros(&[2, 2])?;
        checked::stack(stream, &xs[..2], 0, &mut ViewMut::from(&mut pair).erase())?;
        assert_eq!(pair.to_vec()?, [100_000., 2049., 1., 1.]);
    }
    Ok(())
}

#[test]
fn a_refusal_among_several_types_writes_nothing() {
    let mut out = Array2::<u8>::zeros((2, 1));
    let mut refusal = |last: View<'_, _>| {
        let xs = [View::from(&[true]).erase(), last];
        let result = checked::stack(None, &xs, 0, &mut ViewMut::from(&mut out).erase());
        result.unwrap_err().kind()
    };
    assert_eq!(refusal(View::from(&[-1i8]).erase()), ErrorKind::Value);
    assert_eq!(refusal(View::from(&[1i8, 2]).erase()), ErrorKind::Value);
    assert_eq!(refusal(View::from(&[1f32]).erase()), ErrorKind::Type);
    assert_eq!(out, array![[0], [0]]);
}
