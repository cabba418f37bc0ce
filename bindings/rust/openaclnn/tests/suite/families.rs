//! One test for each file of `spec/`, against ndarray or plain Rust. That of `foreach.toml` is the
//! module `foreach`, and that of `pages.toml` is `layouts`.

use ndarray::{
    Array, Array1, Array2, Array4, ArrayRef, Axis, Dimension, ShapeBuilder, arr0, array, s,
};
use openaclnn::{DataType, Result, ops};

const F64: DataType = DataType::of::<f64>();

/// Distinct values between -1 and 1, in no order.
fn sample<S: ShapeBuilder>(shape: S, seed: u32) -> Array<f64, S::Dim> {
    let mut n = f64::from(seed);
    Array::from_shape_simple_fn(shape, || {
        n += 1.;
        (n * n).sin()
    })
}

#[track_caller]
fn assert_close<D: Dimension>(found: &ArrayRef<f64, D>, expected: &ArrayRef<f64, D>, within: f64) {
    assert_eq!(found.shape(), expected.shape());
    let mut pairs = found.iter().zip(expected);
    assert!(
        pairs.all(|(a, b)| (a - b).abs() <= within),
        "{found} is not {expected}"
    );
}

/// The operator must fill an output with what is expected.
#[track_caller]
fn gives<D: Dimension>(
    expected: Array<f64, D>,
    run: impl FnOnce(&mut Array<f64, D>) -> Result<()>,
) {
    let mut out = Array::from_elem(expected.raw_dim(), f64::NAN);
    run(&mut out).unwrap();
    assert_close(&out, &expected, 1e-12);
}

fn softmax(x: &Array2<f64>) -> Array2<f64> {
    x.exp() / x.exp().sum_axis(Axis(1)).insert_axis(Axis(1))
}

fn sigmoid(x: f64) -> f64 {
    1. / (1. + (-x).exp())
}

#[test]
fn activation() {
    let x = sample((3, 4), 0);
    gives(x.mapv(|x| x.max(0.1 * x)), |out| {
        ops::leaky_relu(&x, 0.1, out)
    });
    gives(x.mapv(|x| x * sigmoid(x)), |out| ops::silu(&x, out));
}

#[test]
fn attention() -> Result<()> {
    let [q, k, v]: [Array2<f64>; 3] = [0, 20, 40].map(|seed| sample((3, 4), seed));
    let expected = softmax(&(q.dot(&k.t()) * 0.5)).dot(&v);
    let [q, k, v] = [q, k, v].map(|x| x.mapv(|x| x as f32).insert_axis(Axis(0)));
    let [mut max, mut sum] = [(); 2].map(|()| Array4::<f32>::zeros((1, 1, 3, 8)));
    let (mut out, all) = (q.clone(), i64::from(i32::MAX));
    #[rustfmt::skip]
    ops::flash_attention_score(
        &q, &k, &v, None, None, None, None, None, 0.5, 1., all, all, 1, "BSH", 0, 0,
        &mut max, &mut sum, None, &mut out,
    )?;
    assert_close(&out.remove_axis(Axis(0)).mapv(f64::from), &expected, 1e-5);
    Ok(())
}

#[test]
fn comparison() -> Result<()> {
    let (x, mut below) = (sample((3, 4), 0), Array2::<bool>::default((3, 4)));
    ops::lt_scalar(&x, 0.25, &mut below)?;
    assert_eq!(below, x.mapv(|x| x < 0.25));
    let mut bits = [12u8, 255];
    ops::inplace_bitwise_xor_tensor(&mut bits, [10u8, 1])?;
    assert_eq!(bits, [12 ^ 10, 255 ^ 1]);
    Ok(())
}

#[test]
fn convolution() {
    let (x, weight, bias) = (
        sample((1, 2, 5, 4), 0),
        sample((3, 2, 2, 2), 50),
        sample(3, 90),
    );
    let expected = Array4::from_shape_fn((1, 3, 2, 3), |(n, c, i, j)| {
        let window = x.slice(s![n, .., 2 * i..2 * i + 2, j..j + 2]);
        bias[c] + (&window * &weight.slice(s![c, .., .., ..])).sum()
    });
    gives(expected, |out| {
        ops::convolution(
            &x,
            &weight,
            Some(&bias),
            &[2, 1],
            &[0, 0],
            &[1, 1],
            false,
            &[0, 0],
            1,
            out,
            0,
        )
    });
}

#[test]
fn creation() {
    gives(Array2::eye(3), |out| ops::eye(3, 3, out));
    gives(Array1::linspace(-1., 2., 7), |out| {
        ops::linspace(-1, 2, 7, out)
    });
}

#[test]
fn elementary() {
    let x = sample((3, 4), 0);
    gives(x.t().exp(), |out| ops::exp(x.t(), out));
    gives(x.mapv(|x| 3f64.powf(x)), |out| {
        ops::pow_scalar_tensor(3, &x, out)
    });
}

#[test]
fn gated() {
    let x = sample((3, 4), 0);
    let expected = x.slice(s![.., 2..]).mapv(sigmoid) * x.slice(s![.., ..2]);
    gives(expected, |out| ops::glu(&x, -1, out));
}

#[test]
fn indexing() {
    let x = sample((3, 4), 0);
    gives(x.select(Axis(1), &[3, 0, 3]), |out| {
        ops::index_select(&x, 1, [3, 0, 3], out)
    });
    gives(array![x[[2, 1]], x[[0, 3]]], |out| {
        ops::index(&x, [[2i64, 0], [1, 3]], out)
    });
}

#[test]
fn loss() {
    let (x, target) = (sample((3, 4), 0), sample((3, 4), 20));
    let mean = (&x - &target).pow2().mean().unwrap();
    gives(arr0(mean), |out| ops::mse_loss(&x, &target, 1, out));
}

#[test]
fn matmul() {
    let (a, b, bias) = (sample((3, 4), 0), sample((5, 4), 20), sample(5, 50));
    gives(a.dot(&b.t()), |out| ops::matmul(&a, b.t(), out, 0));
    gives(a.dot(&b.t()) * 3. + &bias * 2., |out| {
        ops::addmm(&bias, &a, b.t(), 2, 3, out, 0)
    });
}

#[test]
fn movement() {
    let (a, b) = (sample((3, 4), 0), sample((3, 2), 20));
    gives(ndarray::concatenate![Axis(1), a, b], |out| {
        ops::cat([&a, &b], 1, out)
    });
    gives(a.slice(s![..;-1, ..]).to_owned(), |out| {
        ops::flip(&a, &[0], out)
    });
}

#[test]
fn normalization() {
    let (x, gamma) = (sample((3, 4), 0), sample(4, 20));
    gives(softmax(&x), |out| ops::softmax(&x, -1, out));
    let rms = x
        .pow2()
        .mean_axis(Axis(1))
        .unwrap()
        .sqrt()
        .insert_axis(Axis(1));
    gives(&x / rms * &gamma, |out| {
        ops::rms_norm(&x, &gamma, 0., out, None)
    });
}

#[test]
fn optimizer() -> Result<()> {
    let (start, grad) = (sample(5, 0), sample(5, 20));
    let [mut x, narrow_grad] = [&start, &grad].map(|x| x.mapv(|x| x as f32));
    let (mut m, mut v) = ([0f32; 5], [0f32; 5]);
    let (rate, decay) = (0.125, 0.5);
    #[rustfmt::skip]
    ops::apply_adam_wv2(
        &mut x, &mut m, &mut v, None, &narrow_grad, [0i64], rate, 0.9, 0.99, decay, 0., false, false,
    )?;
    // The corrected moments of a first step leave only the sign of the gradient.
    let expected = start * f64::from(1. - rate * decay) - grad.signum() * f64::from(rate);
    assert_close(&x.mapv(f64::from), &expected, 1e-5);
    Ok(())
}

#[test]
fn pointwise() {
    let (x, row) = (sample((3, 4), 0), sample(4, 20));
    gives(&x + &row * 2., |out| ops::add(&x, &row, 2, out));
    gives(&x / &row, |out| ops::div(&x, &row, out));
}

#[test]
fn pooling() {
    let x = sample((1, 2, 4, 6), 0);
    let expected = Array4::from_shape_fn((1, 2, 2, 2), |(n, c, i, j)| {
        x.slice(s![n, c, 2 * i..2 * i + 2, 3 * j..3 * j + 3]).sum() / 6.
    });
    gives(expected, |out| ops::adaptive_avg_pool2d(&x, &[2, 2], out));
}

#[test]
fn random() -> Result<()> {
    let mut order = [0i64; 50];
    ops::randperm(50, 7, 0, &mut order)?;
    assert!(!order.is_sorted());
    order.sort();
    assert_eq!(order[..], Vec::from_iter(0..50));

    let mut x = Array1::<f64>::zeros(4000);
    ops::inplace_normal(&mut x, 3., 2., 7, 0)?;
    assert_close(&array![x.mean().unwrap(), x.std(0.)], &array![3., 2.], 0.15);
    Ok(())
}

#[test]
fn reduce() {
    let x = sample((3, 4), 0);
    gives(x.sum_axis(Axis(0)), |out| {
        ops::reduce_sum(&x, &[0], false, F64, out)
    });
    gives(x.var_axis(Axis(1), 1.), |out| {
        ops::var_correction(&x, &[1], 1, false, out)
    });
}

#[test]
fn resize() {
    let x = sample((1, 2, 2, 3), 0);
    let expected = Array4::from_shape_fn((1, 2, 4, 9), |(n, c, i, j)| x[[n, c, i / 2, j / 3]]);
    gives(expected, |out| ops::upsample_nearest2d(&x, &[4, 9], out));
}

#[test]
fn scan() {
    let x = sample((3, 4), 0);
    let mut expected = x.clone();
    expected.accumulate_axis_inplace(Axis(1), |before, sum| *sum += before);
    gives(expected, |out| ops::cumsum(&x, 1, F64, out));
}

#[test]
fn selection() {
    let x = sample((3, 4), 0);
    gives(x.clamp(-0.5, 0.25), |out| {
        ops::clamp(&x, Some(&-0.5), Some(&0.25), out)
    });
    gives(x.abs(), |out| {
        ops::s_where(x.mapv(|x| x < 0.), -&x, &x, out)
    });
}

#[test]
fn sort() {
    let (x, mut indices) = (sample(9, 0), [0i64; 9]);
    let mut order = Vec::from_iter(0..9);
    order.sort_by(|&a, &b| x[b].total_cmp(&x[a]));
    gives(x.select(Axis(0), &order), |out| {
        ops::sort(&x, true, 0, true, out, &mut indices)
    });
    assert_eq!(order, indices.map(|i| i as usize));
}
