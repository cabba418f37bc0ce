use std::ptr;

use ndarray::array;
use openaclnn::{Backend, DeviceTensor, Result};
use openaclnn_sys as sys;

use crate::{INVALID, assert_refused};

#[test]
fn the_library_is_the_one_asked_for() {
    assert_eq!(openaclnn::version(), env!("CARGO_PKG_VERSION"));
    match std::env::var("OPENACLNN_BACKEND").as_deref() {
        Ok("npu") => assert_eq!(openaclnn::backend(), Backend::Npu),
        Ok("cpu") => assert_eq!(openaclnn::backend(), Backend::Cpu),
        _ => {}
    }
    assert!(!openaclnn::backend_reason().is_empty());
    assert!(["avx512", "avx2", "neon", "portable"].contains(&openaclnn::instruction_set()));
}

#[test]
fn a_new_tensor_holds_zeros() -> Result<()> {
    assert_eq!(DeviceTensor::<bool>::zeros(&[3])?.to_vec()?, [false; 3]);
    assert_eq!(DeviceTensor::<f64>::zeros(&[])?.to_vec()?, [0.]);
    let mut empty = DeviceTensor::<i8>::zeros(&[2, 0, 3])?;
    openaclnn::zero(&mut empty)?;
    assert!(empty.is_empty());
    assert_eq!(empty.to_array()?.shape(), [2, 0, 3]);
    Ok(())
}

#[test]
fn host_and_device_operands_mix() -> Result<()> {
    let row = DeviceTensor::from_host(&[1, 2, 3])?;
    let mut both = DeviceTensor::<i32>::zeros(&[3, 2])?;
    let rows: [openaclnn::View<_>; 2] = [(&row).into(), (&[4, 5, 6]).into()];
    openaclnn::stack(rows, 1, &mut both)?;
    assert_eq!(both.to_array()?, array![[1, 4], [2, 5], [3, 6]].into_dyn());
    let mut host = [0; 6];
    assert_refused(both.reshape(&[5]), INVALID, "cannot take the shape [5]");
    both.reshape(&[6])?;
    openaclnn::foreach_copy([&both], [&mut host])?;
    assert_eq!(host, [1, 4, 2, 5, 3, 6]);
    assert_refused(DeviceTensor::from_host(&both), INVALID, "host array");
    Ok(())
}

#[test]
fn a_context_of_the_program_stays_current() -> Result<()> {
    let mut x = DeviceTensor::from_host(&[1])?;
    let (mut own, mut current) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the pointers are to locals, and the context is live until its last use.
    unsafe {
        assert_eq!(sys::aclrtCreateContext(&mut own, 0), 0);
        openaclnn::zero(&mut x)?;
        assert_eq!(sys::aclrtGetCurrentContext(&mut current), 0);
        assert_eq!(current, own);
        assert_eq!(sys::aclrtDestroyContext(own), 0);
    }
    assert_eq!(x.to_vec()?, [0]);
    Ok(())
}

#[test]
fn an_empty_tensor_makes_the_round_trip() -> Result<()> {
    let (zeros, mut host) = (DeviceTensor::<f32>::zeros(&[0])?, [0f32; 0]);
    openaclnn::foreach_copy([&zeros], [&mut host])?;
    assert_eq!(DeviceTensor::from_host(&host)?.to_vec()?, []);
    Ok(())
}
