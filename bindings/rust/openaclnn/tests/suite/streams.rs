//! Strict mode and the vendor stand-in defer queued work, so there a missing wait shows.

use std::mem;

use openaclnn::{DeviceTensor, ErrorKind, Result, Stream, ViewMut};

use crate::{INVALID, assert_refused};

#[test]
fn reading_waits_for_queued_work() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::from_host(&[5, 6])?);
    stream.foreach_sub_scalar_in_place([&mut x], 1)?;
    assert_eq!(x.to_vec()?, [4, 5]);
    Ok(())
}

#[test]
fn streams_take_turns_on_a_tensor() -> Result<()> {
    let (first, second) = (Stream::new()?, Stream::new()?);
    let (mut x, mut y) = (DeviceTensor::from_host(&[5])?, DeviceTensor::zeros(&[1])?);
    first.foreach_sub_scalar_in_place([&mut x], 1)?;
    second.foreach_copy([&x], [&mut y])?;
    first.zero(&mut x)?;
    assert_eq!((x.to_vec()?, y.to_vec()?), (vec![0], vec![4]));
    Ok(())
}

#[test]
fn a_write_waits_for_the_readers_on_all_streams() -> Result<()> {
    let mut x = DeviceTensor::from_host(&[7])?;
    let mut readers = Vec::new();
    for _ in 0..3 {
        let (stream, mut copy) = (Stream::new()?, DeviceTensor::zeros(&[1])?);
        stream.foreach_copy([&x], [&mut copy])?;
        readers.push((stream, copy));
    }
    openaclnn::zero(&mut x)?;
    for (_stream, copy) in &readers {
        assert_eq!(copy.to_vec()?, [7]);
    }
    Ok(())
}

#[test]
fn host_arrays_are_done_with_when_the_call_returns() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::zeros(&[2])?);
    let mut host = vec![1, 2];
    stream.foreach_copy([&host], [&mut x])?;
    host.fill(9);
    stream.foreach_sub_scalar([&x], 1, [&mut host])?;
    assert_eq!(host, [0, 1]);
    Ok(())
}

#[test]
fn an_input_may_be_dropped_while_its_work_is_queued() -> Result<()> {
    let (stream, mut out) = (Stream::new()?, DeviceTensor::zeros(&[64])?);
    stream.foreach_copy([&DeviceTensor::from_host(&[3; 64])?], [&mut out])?;
    let _in_its_place = DeviceTensor::from_host(&[4; 64])?;
    assert_eq!(out.to_vec()?, [3; 64]);
    Ok(())
}

#[test]
fn a_stream_may_be_dropped_or_forgotten_with_work_queued() -> Result<()> {
    for dispose in [drop, mem::forget] {
        let (stream, mut out) = (Stream::new()?, DeviceTensor::zeros(&[2])?);
        let x = DeviceTensor::from_host(&[3, 4])?;
        stream.foreach_sub_scalar([&x], 1, [&mut out])?;
        dispose(stream);
        drop(x);
        assert_eq!(out.to_vec()?, [2, 3]);
    }
    Ok(())
}

#[test]
fn a_failure_reaches_the_owner_of_the_stream_once() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::from_host(&[1, 2])?);
    let queued = stream.put(&mut x, &[2], &[9], false);
    if queued.is_ok() {
        assert_refused(x.to_vec(), INVALID, "index[0] is 2");
    }
    assert_refused(queued.and(stream.synchronize()), INVALID, "index[0] is 2");
    stream.put(&mut x, &[1], &[9], false)?;
    stream.synchronize()?;
    assert_eq!(x.to_vec()?, [1, 9]);
    Ok(())
}

#[test]
fn a_call_that_reports_an_earlier_failure_writes_nothing() -> Result<()> {
    let (stream, mut bad) = (Stream::new()?, DeviceTensor::from_host(&[1])?);
    let (mut device, mut host) = (DeviceTensor::from_host(&[0])?, [0]);
    let error = stream.put(&mut bad, &[2], &[9], false).and_then(|()| {
        let out: [ViewMut<_>; 2] = [(&mut device).into(), (&mut host).into()];
        stream.foreach_copy([&[7], &[8]], out)
    });
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Index);
    assert_eq!((device.to_vec()?, host), (vec![0], [0]));

    let mut narrow = openaclnn::ndarray::array![[0u8]];
    let error = stream
        .put(&mut bad, &[2], &[9], false)
        .and_then(|()| stream.stack([&bad], 0, &mut narrow));
    assert_eq!(
        (error.unwrap_err().kind(), narrow[[0, 0]]),
        (ErrorKind::Index, 0)
    );
    stream.synchronize()
}

#[test]
fn dropping_a_tensor_does_not_swallow_a_failure() -> Result<()> {
    let stream = Stream::new()?;
    let queued = stream.put(&mut DeviceTensor::from_host(&[1])?, &[2], &[9], false);
    assert_refused(queued.and(stream.synchronize()), INVALID, "index[0] is 2");
    Ok(())
}

#[test]
fn a_stream_that_is_never_synchronized_keeps_working() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::<i32>::zeros(&[1])?);
    for _ in 0..5000 {
        stream.foreach_sub_scalar_in_place([&mut x], 1)?;
    }
    assert_eq!(x.to_vec()?, [-5000]);
    Ok(())
}
