//! What the traits allow, the library must accept and compute in that very type.

use half::{bf16, f16};
use ndarray::{Array2, array};
use num_complex::{Complex32, Complex64};
use openaclnn::{View, ViewMut, checked};

use crate::{INVALID, assert_refused};

trait Sample: openaclnn::Element + PartialEq + std::fmt::Debug {
    fn of(n: u8) -> Self;
}

macro_rules! samples {
    ($($($type:ty),* => $convert:expr;)*) => {$($(
        impl Sample for $type {
            fn of(n: u8) -> Self {
                $convert(n)
            }
        }
    )*)*};
}

samples! {
    bool => |n| n != 0;
    i8 => |n| i8::try_from(n).unwrap();
    u8 => |n| n;
    i16, i32, i64, u16, u32, u64, f16, bf16, f32, f64 => Self::from;
    Complex32, Complex64 => |n: u8| Self::new(n.into(), 0.);
}

fn of<T: Sample, const N: usize>(values: [u8; N]) -> [T; N] {
    values.map(T::of)
}

macro_rules! for_types {
    ($check:ident: $($type:ty),*) => { $($check::<$type>();)* };
}

#[test]
fn foreach_copy() {
    fn check<T: Sample + openaclnn::CopyElement>() {
        let mut out = of::<T, 3>([0, 9, 9]);
        openaclnn::foreach_copy([&of([1, 0])], [&mut out[..2]]).unwrap();
        assert_eq!(out, of([1, 0, 9]));
    }
    for_types!(check: bool, i8, i16, i32, i64, u8, u16, u32, f16, bf16, f32, f64);
}

#[test]
fn foreach_sub_scalar() {
    fn check<T: Sample + openaclnn::SubElement<Scalar: Sample>>() {
        let mut x = of::<T, 2>([5, 9]);
        openaclnn::foreach_sub_scalar_in_place([&mut x], Sample::of(2)).unwrap();
        assert_eq!(x, of([3, 7]));
    }
    for_types!(check: i32, f16, bf16, f32);
}

#[test]
fn put() {
    fn check<T: Sample + openaclnn::PutElement>() {
        let mut x = of::<T, 3>([1, 0, 3]);
        openaclnn::put(&mut x, &[2i64, 2], &of([4, 5]), true).unwrap();
        assert_eq!(x, of([1, 0, 12]));
    }
    for_types!(check: bool, i8, i16, i32, i64, u8, f16, bf16, f32, f64, Complex32, Complex64);
}

#[test]
fn zero() {
    fn check<T: Sample + openaclnn::ZeroElement>() {
        let mut x = of::<T, 3>([1, 2, 3]);
        openaclnn::zero(&mut x[..2]).unwrap();
        assert_eq!(x, of([0, 0, 3]));
    }
    for_types!(check: bool, i8, i16, i32, i64, u8, u16, f16, bf16, f32, f64, Complex32, Complex64);
}

#[test]
fn stack() {
    fn cast<T: Sample + openaclnn::CastsTo<U>, U: Sample>() {
        let mut out = Array2::<U>::default((2, 2));
        openaclnn::stack([&of::<T, 2>([1, 0]), &of([1, 1])], 1, &mut out).unwrap();
        assert_eq!(out.as_slice().unwrap(), of([1, 1, 0, 1]));
    }
    fn to_complex<T: Sample + openaclnn::CastsTo<Complex32>>() {
        cast::<T, Complex32>();
    }
    fn from_bool<U: Sample>()
    where
        bool: openaclnn::CastsTo<U>,
    {
        cast::<bool, U>();
    }
    for_types!(to_complex: i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, Complex64);
    for_types!(from_bool: bool, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64);
}

#[test]
fn the_checked_layer_stacks_several_types() {
    let xs = [
        View::from(&[-1i8, 2]).erase(),
        View::from(&[0.5f32, 4.]).erase(),
    ];
    let mut out = Array2::<f64>::zeros((2, 2));
    checked::stack(None, &xs, 0, &mut ViewMut::from(&mut out).erase()).unwrap();
    assert_eq!(out, array![[-1., 2.], [0.5, 4.]]);
}

#[test]
fn the_checked_layer_cannot_make_an_invalid_bool() {
    let mut flags = [false];
    let (xs, out) = (
        View::from(&[2u8]).erase(),
        ViewMut::from(&mut flags).erase(),
    );
    assert_refused(
        checked::foreach_copy(None, &[xs], &mut [out]),
        INVALID,
        "BOOL",
    );
    assert_eq!(flags, [false]);
}
