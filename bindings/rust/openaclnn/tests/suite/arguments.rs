//! Each kind of argument of `ops` and `infer`.

use half::bf16;
use ndarray::{Array2, Array3, array, s};
use num_complex::Complex32;
use openaclnn::{DataType, DeviceTensor, Element, ErrorKind, Form, Result, Stream, infer, ops};

use crate::{INVALID, assert_refused};

fn form<T: Element>(shape: &[usize]) -> Form {
    let (data_type, shape) = (DataType::of::<T>(), shape.to_vec());
    Form { data_type, shape }
}

#[test]
fn a_tensor_is_any_container() -> Result<()> {
    let (vector, mut matrix) = (vec![1, 2, 3], Array2::<i32>::zeros((4, 2)));
    ops::neg(&vector[1..], matrix.row_mut(0))?;
    ops::neg(array![3, 4].slice(s![..;-1]), matrix.row_mut(1))?;
    ops::neg(&DeviceTensor::from_host(&[5, 6])?, matrix.row_mut(2))?;
    ops::neg([7, 8], &mut matrix.as_slice_mut().unwrap()[6..])?;
    assert_eq!(matrix, -array![[2, 3], [4, 3], [5, 6], [7, 8]]);
    Ok(())
}

#[test]
fn a_scalar_is_any_number_and_stays_exact() -> Result<()> {
    let mut x = [1i64, 2];
    ops::inplace_adds(&mut x, (1i64 << 62) + 1, 1usize)?;
    assert_refused(ops::inplace_adds(&mut x, 1, 0.5), INVALID, "alpha");
    assert_eq!(x, [(1 << 62) + 2, (1 << 62) + 3]);

    let (mut wide, mut complex, mut real) = ([0u64], [Complex32::default()], [4f32]);
    ops::inplace_fill_scalar(&mut wide, u64::MAX)?;
    ops::inplace_fill_scalar(&mut complex, Complex32::new(1., -2.))?;
    ops::inplace_muls(&mut real, bf16::from_f32(0.5))?;
    assert_eq!(
        (wide, complex, real),
        ([u64::MAX], [Complex32::new(1., -2.)], [2.])
    );
    Ok(())
}

#[test]
fn an_optional_argument_is_none_or_some_reference() -> Result<()> {
    let (x, mut y) = ([-2, 0, 2], [0; 3]);
    ops::clamp(x, None, Some(&1), &mut y)?;
    assert_eq!(y, [-2, 0, 1]);
    ops::clamp_tensor(x, Some(&[-1, 1, 0]), None, &mut y)?;
    assert_eq!(y, [-1, 1, 2]);

    let (mut normal, mut mean) = ([0f32; 2], [0f32]);
    ops::layer_norm(
        [1f32, 5.],
        &[2],
        None,
        None,
        0.,
        &mut normal,
        Some(&mut mean),
        None,
    )?;
    assert_eq!((normal, mean), ([-1., 1.], [3.]));
    Ok(())
}

#[test]
fn an_optional_parameter_may_be_updated() -> Result<()> {
    let (x, mut y) = (array![[1f32], [3.]], Array2::<f32>::zeros((2, 1)));
    let (mut mean, mut variance) = ([0f32], [0f32]);
    let (saved_mean, saved_scale) = (&mut [0f32], &mut [0f32]);
    let (m, v) = (Some(&mut mean as _), Some(&mut variance as _));
    ops::batch_norm(
        &x,
        None,
        None,
        m,
        v,
        true,
        0.5,
        0.,
        &mut y,
        saved_mean,
        saved_scale,
    )?;
    assert_eq!((mean, variance, y), ([1.], [1.], array![[-1.], [1.]]));
    Ok(())
}

#[test]
fn a_string_arrives_whole_or_is_refused() -> Result<()> {
    let mut slope = [9f32];
    let text = "tanh, and more";
    assert_refused(
        ops::gelu_backward_v2([1f32], [0f32], text, &mut slope),
        INVALID,
        "approximate",
    );
    let cut_short = ops::gelu_backward_v2([1f32], [0f32], "tanh\0", &mut slope);
    assert_refused(cut_short, INVALID, "null character");
    assert_eq!(slope, [9.]);
    ops::gelu_backward_v2([1f32], [0f32], &text[..4], &mut slope)?;
    assert_eq!(slope, [0.5]);
    Ok(())
}

#[test]
fn an_int_array_and_a_data_type() -> Result<()> {
    let (x, mut sums) = (array![[1.5f32, 2.5], [3.5, 4.5]], [0f64; 2]);
    let dtype = DataType::of::<i64>();
    ops::reduce_sum(&x, &[-1], false, dtype, &mut sums)?;
    let beyond = ops::reduce_sum(&x, &[2], false, dtype, &mut sums);
    assert_eq!(beyond.unwrap_err().kind(), ErrorKind::Index);
    assert_eq!(sums, [3., 7.]);
    Ok(())
}

#[test]
fn queued_work_outlives_its_arguments() -> Result<()> {
    let (stream, mut x) = (Stream::new()?, DeviceTensor::<i32>::zeros(&[2])?);
    for step in [2, 3] {
        stream.ops().inplace_add(&mut x, vec![step, -step], 10)?;
    }
    assert_eq!(x.to_vec()?, [50, -50]);
    Ok(())
}

#[test]
fn a_shape_that_depends_on_the_data_is_returned() -> Result<()> {
    let x = array![[0, 7], [7, 2]];
    let mut found = DeviceTensor::<i64>::zeros(&infer::nonzero(&x)?.shape)?;
    let shape = Stream::new()?.ops().nonzero(&x, &mut found)?;
    assert_eq!(shape, [3, 2]);
    assert_eq!(
        found.slice(s![..shape[0], ..])?.to_vec()?,
        [0, 1, 1, 0, 1, 1]
    );

    let (mut values, mut inverse, mut counts) = ([0; 4], Array2::<i64>::zeros((2, 2)), [0i64; 4]);
    let shapes = ops::unique2(&x, true, true, true, &mut values, &mut inverse, &mut counts)?;
    assert_eq!(shapes, [vec![3], vec![2, 2], vec![3]]);
    assert_eq!(
        (&values[..3], &counts[..3]),
        (&[0, 2, 7][..], &[1, 1, 2][..])
    );
    assert_eq!(inverse, array![[0, 2], [2, 1]]);
    Ok(())
}

#[test]
fn outputs_are_described_without_running() -> Result<()> {
    let x = DeviceTensor::<bf16>::zeros(&[2, 3])?;
    assert_eq!(
        infer::add(&x, Array3::<f32>::zeros((4, 1, 1)), 1)?,
        form::<f32>(&[4, 2, 3])
    );
    assert_eq!(infer::gt_scalar(x.t(), 0)?, form::<bool>(&[3, 2]));
    let best = infer::topk(&x, 2, -1, true, true)?;
    assert_eq!(best, (form::<bf16>(&[2, 2]), form::<i64>(&[2, 2])));
    let roots = infer::foreach_sqrt([&[1, 4][..], &[9]])?;
    assert_eq!(roots, [form::<f32>(&[2]), form::<f32>(&[1])]);
    assert_eq!(infer::softmax(&x, 2).unwrap_err().kind(), ErrorKind::Index);
    assert_eq!(format!("{:?}", best.0.data_type), "bf16");
    Ok(())
}

#[test]
fn an_output_that_is_turned_off_has_no_form() -> Result<()> {
    let (x, statistic) = (Array2::<f32>::zeros((2, 3)), Array2::<f32>::zeros((2, 1)));
    let (weight, mask) = (Some(&[1f32; 3] as _), &[true, false, true]);
    let forms =
        infer::layer_norm_backward(&x, &x, &[3], &statistic, &statistic, weight, weight, mask)?;
    assert_eq!(
        forms,
        (Some(form::<f32>(&[2, 3])), None, Some(form::<f32>(&[3])))
    );
    Ok(())
}
