use std::thread;

use ndarray::Array2;
use openaclnn::{DeviceTensor, Error, Stream, View, ViewMut};

use crate::{INVALID, assert_refused};

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Stream, DeviceTensor<f32>, Error, View<f32>, ViewMut<f32>)>();
};

#[test]
fn threads_may_write_to_each_others_gaps() {
    let mut x = Array2::<i32>::zeros((200, 4));
    thread::scope(|scope| {
        for mut column in x.columns_mut() {
            scope.spawn(move || {
                for _ in 0..100 {
                    openaclnn::foreach_sub_scalar_in_place([&mut column], 1).unwrap();
                }
            });
        }
    });
    assert_eq!(x, Array2::from_elem((200, 4), -100));
}

#[test]
fn each_thread_gets_its_own_errors_even_on_a_shared_stream() {
    let stream = &Stream::new().unwrap();
    thread::scope(|scope| {
        for bad in 1..5 {
            scope.spawn(move || {
                for _ in 0..50 {
                    let (mut x, text) = ([0], format!("index[0] is {bad}"));
                    assert_refused(openaclnn::put(&mut x, &[bad], &[1], true), INVALID, &text);
                    assert_refused(stream.put(&mut x, &[bad], &[1], true), INVALID, &text);
                    stream.put(&mut x, &[0], &[bad], true).unwrap();
                    assert_eq!(x, [bad]);
                }
            });
        }
    });
}

#[test]
fn queued_work_moves_to_a_thread_that_has_no_context() {
    let (stream, mut x) = (
        Stream::new().unwrap(),
        DeviceTensor::from_host(&[3]).unwrap(),
    );
    stream.foreach_sub_scalar_in_place([&mut x], 1).unwrap();
    assert_eq!(
        thread::spawn(move || x.to_vec()).join().unwrap(),
        Ok(vec![2])
    );
    assert_eq!(
        thread::spawn(move || stream.synchronize()).join().unwrap(),
        Ok(())
    );
}

#[test]
fn a_tensor_may_be_dropped_on_a_thread_that_has_no_context() -> openaclnn::Result<()> {
    let (stream, x) = (Stream::new()?, DeviceTensor::from_host(&[3])?);
    let mut y = DeviceTensor::<i32>::zeros(&[1])?;
    stream.ops().neg(&x, &mut y)?;
    thread::spawn(move || drop(x)).join().unwrap();
    assert_eq!(y.to_vec()?, [-3]);
    Ok(())
}

#[test]
fn threads_may_write_the_rows_of_one_device_tensor() -> openaclnn::Result<()> {
    let mut x = DeviceTensor::<i32>::zeros(&[3, 5])?;
    thread::scope(|scope| {
        for (step, mut row) in x.outer_iter_mut().enumerate() {
            scope.spawn(move || {
                let stream = Stream::new().unwrap();
                for _ in 0..50 {
                    stream.ops().inplace_adds(&mut row, step, 1).unwrap();
                }
                stream.synchronize().unwrap();
            });
        }
    });
    assert_eq!(x.to_vec()?, [[0; 5], [50; 5], [100; 5]].concat());
    Ok(())
}

#[test]
fn a_thread_with_a_small_stack_may_launch() {
    let x = Array2::from_shape_fn((300, 200), |(i, j)| (i * 200 + j) as i32);
    let launch = move || -> openaclnn::Result<()> {
        let mut transposed = Array2::zeros((200, 300));
        openaclnn::foreach_sub_scalar([x.t()], 1, [&mut transposed])?;
        assert_eq!(transposed, &x.t() - 1);
        let mut woven = ndarray::Array3::<f64>::zeros((200, 300, 5));
        openaclnn::stack([x.t(); 5], 2, &mut woven)?;
        assert!(
            woven
                .indexed_iter()
                .all(|((j, i, _), &n)| n == f64::from(x[[i, j]]))
        );
        Ok(())
    };
    let small = thread::Builder::new().stack_size(64 << 10).spawn(launch);
    assert_eq!(small.unwrap().join().unwrap(), Ok(()));
}
