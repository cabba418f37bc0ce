//! Safe calls that would corrupt memory or make an invalid value, if the library trusted them.

use std::mem;

use ndarray::{Array1, Array2, ArrayD, array, s};
use openaclnn::{Backend, DataType, DeviceTensor, ErrorKind, Result, Stream, ops};

fn bytes(flags: &[bool]) -> Vec<u8> {
    // SAFETY: a `bool` is one initialised byte.
    let byte = |flag: &bool| unsafe { std::ptr::from_ref(flag).cast::<u8>().read_volatile() };
    flags.iter().map(byte).collect()
}

#[test]
fn no_operator_makes_an_invalid_bool() -> Result<()> {
    let (mut flags, dtype) = ([true; 5], DataType::of::<bool>());
    ops::inplace_adds(&mut flags[..1], true, true)?;
    ops::reduce_sum([2u8, 3], &[], true, dtype, &mut flags[1..2])?;
    ops::inplace_copy(&mut flags[2..3], [2u8])?;
    ops::cast([255u8], dtype, &mut flags[3..4])?;
    ops::inplace_fill_scalar(&mut flags[4..], 1u8)?;
    assert_eq!(bytes(&flags), [1; 5]);

    // Its bytes hold eight flags each.
    let mut mask = [false; 16];
    let refused = ops::dropout_gen_mask(&[128], 0.5, 1, 0, &mut mask);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Type);
    assert_eq!(bytes(&mask), [0; 16]);
    Ok(())
}

#[test]
fn a_result_never_leaves_its_output() -> Result<()> {
    let (x, all) = ([1, 2, 3], [true; 3]);
    let mut host = [9; 4];
    assert!(ops::masked_select(x, all, &mut host[..2]).is_err());
    assert!(ops::neg(x, &mut host[..2]).is_err());
    assert!(ops::linspace(0, 3, 4, &mut host[..2]).is_err());
    assert_eq!(host, [9; 4]);

    let mut device = DeviceTensor::from_host(&host)?;
    assert!(ops::masked_select(x, all, device.slice_mut(s![..2])?).is_err());
    assert_eq!(device.to_vec()?, host);
    Ok(())
}

#[test]
fn a_packed_result_never_fills_the_gaps_of_a_view() {
    for step in [2, -2] {
        let mut host = Array1::from_elem(7, 9);
        let result = ops::masked_select([1, 2, 3], [true; 3], host.slice_mut(s![1..6;step]));
        let expected = if result.is_ok() {
            array![1, 2, 3]
        } else {
            array![9, 9, 9]
        };
        assert_eq!(host.slice(s![1..6;step]), expected);
        assert_eq!(host.slice(s![..;2]), array![9, 9, 9, 9]);
    }
}

#[test]
fn indices_are_checked_whatever_a_flag_says() {
    let mut x = [0; 4];
    let beyond = ops::index_put_impl(&mut x[..2], [[3i64]], [7], false, true);
    assert_eq!(beyond.unwrap_err().kind(), ErrorKind::Index);
    assert_eq!(x, [0; 4]);
}

#[test]
fn a_weight_keeps_to_its_elements() {
    let mut x = Array2::<f32>::ones((4, 3));
    let refusal = ops::trans_matmul_weight(x.slice_mut(s![..2, ..])).err();
    let expected = (openaclnn::backend() == Backend::Npu).then_some(ErrorKind::Unimplemented);
    assert_eq!(refusal.map(|error| error.kind()), expected);
    assert_eq!(x, Array2::ones((4, 3)));
}

#[test]
fn a_refused_upload_is_an_error() {
    let flags = ArrayD::from_elem(vec![1; 100], true);
    let error = DeviceTensor::from_host(&flags).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Value);
}

#[test]
fn empty_and_huge_views_touch_no_memory() -> Result<()> {
    let mut empty = DeviceTensor::<bool>::zeros(&[1 << 62, 0])?;
    let on_host = DeviceTensor::<bool>::zeros(&[1])?.as_array().is_some();
    assert_eq!(empty.as_array().map(|x| x.len()), on_host.then_some(0));
    ops::inplace_zero(empty.slice_mut(s![..;-3, ..])?)?;
    assert!(empty.t().to_vec()?.is_empty());

    let (one, mut out) = (array![1f64], [7f64]);
    let huge = one.broadcast(1usize << 62).unwrap();
    assert!(DeviceTensor::from_host(huge).is_err());
    assert!(openaclnn::View::from(huge).to_vec().is_err());
    assert!(ops::neg(huge, &mut out).is_err());
    assert_eq!(out, [7.]);
    Ok(())
}

#[test]
fn forgetting_a_view_or_its_stream_loses_no_wait() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::from_host(&[1, 2])?);
    let mut view = x.slice_mut(s![1..])?;
    stream.ops().inplace_muls(&mut view, 3)?;
    mem::forget((view, stream));
    assert_eq!(x.to_vec()?, [1, 6]);
    Ok(())
}

#[test]
fn a_new_tensor_shows_nothing_of_an_old_one() -> Result<()> {
    drop(DeviceTensor::from_host(&[255u8; 300])?);
    assert_eq!(
        bytes(&DeviceTensor::<bool>::zeros(&[300])?.to_vec()?),
        [0; 300]
    );
    Ok(())
}
