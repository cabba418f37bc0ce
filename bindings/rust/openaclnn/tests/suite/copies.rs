//! What the root's `foreach_copy` casts, mixes and infers.

use ndarray::{Array1, array};
use openaclnn::half::{bf16, f16};
use openaclnn::{
    CopyElement, DeviceTensor, ErrorKind, Result, Stream, Tensor, TensorMut, View, foreach_copy,
};

#[test]
fn floating_types_cast_to_nearest_even() -> Result<()> {
    let (mut narrow, mut half, mut wide) = ([bf16::ZERO; 2], [f16::ZERO; 2], [0f64; 2]);
    foreach_copy([&[257f32, 259.]], [&mut narrow])?;
    foreach_copy([&narrow], [&mut half])?;
    foreach_copy([&half], [&mut wide])?;
    assert_eq!(wide, [256., 260.]);

    let (stream, mut device) = (Stream::new()?, DeviceTensor::<f32>::zeros(&[1])?);
    stream.foreach_copy([&[0.1f64]], [&mut device])?;
    assert_eq!(device.to_vec()?, [0.1]);
    Ok(())
}

#[test]
fn lists_may_mix_types() -> Result<()> {
    let state: Vec<Box<dyn TensorMut + Send>> = vec![Box::new([1.5f32]), Box::new(array![7i64])];
    let (mut weight, mut steps) = ([bf16::ZERO], vec![0i64]);
    foreach_copy(&state, [&mut weight as &mut dyn TensorMut, &mut steps])?;
    assert_eq!((weight[0].to_f32(), steps[0]), (1.5, 7));

    let mut wide = [[0f64]; 2];
    Stream::new()?.foreach_copy([&weight as &dyn Tensor, &[2f32]], &mut wide)?;
    assert_eq!(wide, [[1.5], [2.]]);

    foreach_copy([&[3f32]], [&mut weight as &mut dyn TensorMut])?;
    assert_eq!(weight[0].to_f32(), 3.);
    Ok(())
}

#[test]
fn a_mixed_list_refuses_an_integer_for_a_float_and_writes_nothing() {
    let mut out = [[9f32]; 2];
    let refused = foreach_copy([&[1f32] as &dyn Tensor, &[2i32]], &mut out);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Type);
    assert_eq!(out, [[9.]; 2]);
}

#[test]
fn integers_and_bools_are_inferred_from_either_side() -> Result<()> {
    let (mut literal, mut unknown) = ([0], Array1::zeros(1));
    foreach_copy([&[200u8]], [&mut literal])?;
    foreach_copy([&[-3i16]], [&mut unknown])?;
    assert_eq!(format!("{literal:?} {unknown}"), "[200] [-3]");

    let (mut flags, mut large) = ([Default::default()], [0i64]);
    foreach_copy([&[true]], [&mut flags])?;
    foreach_copy([&[1 << 40]], [&mut large])?;
    assert_eq!(format!("{flags:?} {large:?}"), "[true] [1099511627776]");
    Ok(())
}

#[test]
fn generic_code_needs_only_a_copy_element() -> Result<()> {
    fn copy<'a, T: CopyElement>(x: impl Into<View<'a, T>>) -> Result<[T; 1]> {
        let mut out = [Default::default()];
        foreach_copy([x], [&mut out])?;
        Ok(out)
    }
    assert_eq!(copy(&[0.5f32])?, [0.5]);
    Ok(())
}
