//! The module `checked`, with one operator for each kind of argument.

use openaclnn::checked::{self, DataType};
use openaclnn::half::bf16;
use openaclnn::ndarray::{arr0, array, s};
use openaclnn::{DeviceTensor, Erased, Result, Stream, View, ViewMut};

use crate::{INVALID, assert_refused};

fn read<'a, T: 'a>(x: impl Into<View<'a, T>>) -> View<'a, Erased> {
    x.into().erase()
}

fn written<'a, T: 'a>(x: impl Into<ViewMut<'a, T>>) -> ViewMut<'a, Erased> {
    x.into().erase()
}

#[test]
fn a_scalar_is_any_element() -> Result<()> {
    let (x1, x2, mut out) = ([read(&[1f32, 2.])], [read(&[10f32, 20.])], [0f32; 2]);
    checked::foreach_add_list_v2(None, &x1, &x2, -2i8, &mut [written(&mut out)])?;
    assert_eq!(out, [-19., -38.]);
    checked::foreach_add_list_v2(None, &x1, &x2, bf16::ONE, &mut [written(&mut out)])?;
    assert_eq!(out, [11., 22.]);

    let mut norm = arr0(0f32);
    let x = [read(&[3f32, -4.])];
    checked::foreach_norm(None, &x, f64::INFINITY, &mut [written(&mut norm)])?;
    assert_eq!(norm[()], 4.);
    Ok(())
}

#[test]
fn each_member_may_have_a_number_of_its_own() -> Result<()> {
    let x = [read(&[2f32, 4.]), read(&[3f32])];
    let (mut a, mut b) = ([0f32; 2], [0f32]);
    let out = &mut [written(&mut a), written(&mut b)];
    checked::foreach_div_scalar_list(None, &x, &[2., 0.5], out)?;
    let too_few = checked::foreach_div_scalar_list(None, &x, &[1], out);
    // The status is the vendor's on an NPU.
    assert!(too_few.is_err_and(|error| error.message().contains("scalars has 1 elements")));
    assert_eq!((a, b), ([1., 2.], [6.]));

    let out = &mut [written(&mut a), written(&mut b)];
    checked::foreach_addcmul_scalar_list(None, &x, &x, &x, &read(&[1f32, 2.]), out)?;
    assert_eq!((a, b), ([6., 20.], [21.]));
    Ok(())
}

#[test]
fn operands_in_place_are_read_and_written() -> Result<()> {
    let mut x = array![1i64, 9, 2];
    let ends = &mut written(x.slice_mut(s![..;-2]));
    checked::inplace_adds(None, ends, (1i64 << 62) + 1, 1)?;
    assert_refused(checked::inplace_adds(None, ends, 1, 0.5), INVALID, "alpha");
    assert_eq!(x, array![(1 << 62) + 2, 9, (1 << 62) + 3]);

    let (mut grad, mut found) = ([2f32, 4.], [7f32]);
    let (grads, flag) = (&mut [written(&mut grad)], &mut written(&mut found));
    checked::foreach_non_finite_check_and_unscale(None, grads, flag, &read(&[0.5f32]))?;
    assert_eq!((grad, found), ([1., 2.], [7.]));
    Ok(())
}

#[test]
fn arithmetic_cannot_make_an_invalid_bool() -> Result<()> {
    let (mut flags, mut any) = ([true; 2], [false]);
    checked::inplace_adds(None, &mut written(&mut flags), true, true)?;
    let (x, dtype) = (read(&[2u8, 3]), DataType::of::<bool>());
    checked::reduce_sum(None, &x, &[], true, dtype, &mut written(&mut any))?;
    for flag in flags.iter().chain(&any) {
        // SAFETY: a `bool` is one initialised byte.
        let byte = unsafe { (&raw const *flag).cast::<u8>().read_volatile() };
        assert_eq!(byte, 1);
    }
    Ok(())
}

#[test]
fn queued_work_outlives_its_scalars() -> Result<()> {
    let stream = Stream::new()?;
    let mut x = DeviceTensor::<i32>::zeros(&[2])?;
    for step in [2, 3] {
        checked::inplace_adds(Some(&stream), &mut written(&mut x), step, 10)?;
    }
    assert_eq!(x.to_vec()?, [50, 50]);
    Ok(())
}

#[test]
fn an_int_array_and_a_data_type() -> Result<()> {
    let (matrix, mut sums) = (array![[1.5f32, 2.5], [3.5, 4.5]], [0f64; 2]);
    let (x, dtype, out) = (
        read(&matrix),
        DataType::of::<i64>(),
        &mut written(&mut sums),
    );
    checked::reduce_sum(None, &x, &[-1], false, dtype, out)?;
    let beyond = checked::reduce_sum(None, &x, &[2], false, dtype, out);
    assert_refused(beyond, INVALID, "dims[0] is 2");
    assert_eq!(sums, [3., 7.]);
    Ok(())
}
