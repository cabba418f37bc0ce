//! The functions on lists, against plain Rust.

use half::{bf16, f16};
use openaclnn::*;

use crate::{INVALID, assert_refused};

type List = Vec<Vec<f64>>;

fn list(a: f64, b: f64, c: f64) -> List {
    vec![vec![a, b], vec![c]]
}

fn each(xs: &List, f: impl Fn(f64, usize, usize) -> f64) -> List {
    let member = |(i, x): (usize, &Vec<f64>)| (0..x.len()).map(|k| f(x[k], i, k)).collect();
    xs.iter().enumerate().map(member).collect()
}

#[track_caller]
fn assert_close(found: &List, expected: &List) {
    let mut pairs = found.iter().flatten().zip(expected.iter().flatten());
    assert!(
        pairs.all(|(a, b)| (a - b).abs() < 1e-12),
        "{found:?} is not {expected:?}"
    );
}

/// Checks a function, and its form in place.
macro_rules! check {
    ($function:ident, $in_place:ident, ($xs:ident $(, $argument:expr)*) => $expected:expr) => {
        let (mut out, mut same, expected) = (list(0., 0., 0.), $xs.clone(), each(&$xs, $expected));
        $function(&$xs, $($argument,)* &mut out).unwrap();
        $in_place(&mut same, $($argument),*).unwrap();
        assert_close(&out, &expected);
        assert_close(&same, &expected);
    };
}

#[test]
fn the_other_operand_is_a_number_or_a_list_of_either() {
    let (xs, ys, numbers) = (list(1., 2., 3.), list(2.5, 0.5, 4.), [1.5, 2.]);
    macro_rules! binary {
        ($($function:ident, $in_place:ident => $f:expr;)*) => {$(
            let f: fn(f64, f64) -> f64 = $f;
            check!($function, $in_place, (xs, 2.5) => |x, _, _| f(x, 2.5));
            check!($function, $in_place, (xs, numbers) => |x, i, _| f(x, numbers[i]));
            check!($function, $in_place, (xs, &ys) => |x, i, k| f(x, ys[i][k]));
        )*};
    }
    binary! {
        foreach_add, foreach_add_in_place => |x, y| x + y;
        foreach_sub, foreach_sub_in_place => |x, y| x - y;
        foreach_mul, foreach_mul_in_place => |x, y| x * y;
        foreach_div, foreach_div_in_place => |x, y| x / y;
        foreach_pow, foreach_pow_in_place => f64::powf;
        foreach_maximum, foreach_maximum_in_place => f64::max;
        foreach_minimum, foreach_minimum_in_place => f64::min;
    }
    check!(foreach_add_scaled, foreach_add_scaled_in_place, (xs, &ys, 3) => |x, i, k| x + 3. * ys[i][k]);
    check!(foreach_sub_scaled, foreach_sub_scaled_in_place, (xs, &ys, 3) => |x, i, k| x - 3. * ys[i][k]);
}

#[test]
fn three_operands() {
    let (xs, ys, zs, numbers) = (
        list(1., 2., 3.),
        list(2.5, 0.5, 4.),
        list(2., 8., 0.25),
        [0.1, 2.],
    );
    let lerp = |x: f64, i: usize, k: usize, weight: f64| x + weight * (ys[i][k] - x);
    check!(foreach_lerp, foreach_lerp_in_place, (xs, &ys, 0.1) => |x, i, k| lerp(x, i, k, 0.1));
    check!(foreach_lerp, foreach_lerp_in_place, (xs, &ys, &numbers[..]) => |x, i, k| lerp(x, i, k, numbers[i]));
    check!(foreach_lerp, foreach_lerp_in_place, (xs, &ys, &zs) => |x, i, k| lerp(x, i, k, zs[i][k]));
    let (product, quotient) = (
        each(&ys, |y, i, k| y * zs[i][k]),
        each(&ys, |y, i, k| y / zs[i][k]),
    );
    check!(foreach_addcmul, foreach_addcmul_in_place, (xs, &ys, &zs, 2) => |x, i, k| x + 2. * product[i][k]);
    check!(foreach_addcmul, foreach_addcmul_in_place, (xs, &ys, &zs, numbers) => |x, i, k| x + numbers[i] * product[i][k]);
    check!(foreach_addcdiv, foreach_addcdiv_in_place, (xs, &ys, &zs, 2) => |x, i, k| x + 2. * quotient[i][k]);
    check!(foreach_addcdiv, foreach_addcdiv_in_place, (xs, &ys, &zs, numbers) => |x, i, k| x + numbers[i] * quotient[i][k]);
}

#[test]
fn one_operand() -> Result<()> {
    let mut xs = list(3., 4., 0.25);
    check!(foreach_sqrt, foreach_sqrt_in_place, (xs) => |x, _, _| x.sqrt());
    check!(foreach_neg, foreach_neg_in_place, (xs) => |x, _, _| -x);
    check!(foreach_exp, foreach_exp_in_place, (xs) => |x, _, _| x.exp());
    let mut norms = DeviceTensor::<f64>::zeros(&[2])?;
    foreach_norm(&xs, 2, norms.outer_iter_mut())?;
    assert_eq!(norms.to_vec()?, [5., 0.25]);
    foreach_zero(&mut xs)?;
    assert_eq!(xs, list(0., 0., 0.));
    Ok(())
}

#[test]
fn a_list_of_integers_stays_exact() -> Result<()> {
    let (mut xs, big) = ([[1i64], [2]], (1i64 << 60) + 1);
    foreach_addcmul_in_place(&mut xs, [[1i64]; 2], [[1i64]; 2], [big, -big])?;
    assert_eq!(xs, [[1 + big], [2 - big]]);
    Ok(())
}

#[test]
fn a_list_may_mix_types_and_containers() -> Result<()> {
    let (mut weights, mut steps) = (DeviceTensor::from_host(&[1f32, 2.])?, vec![7i64]);
    let mut half = ndarray::array![[f16::ONE]];
    let mut state: [&mut dyn TensorMut; 3] = [&mut weights, &mut steps, &mut half];
    foreach_mul_in_place(&mut state, 2)?;
    Stream::new()?.foreach_add_in_place(&mut state, [1, 2, 3])?;
    // An integer cannot hold a half, and so the members before it stay as they are too.
    assert_eq!(
        foreach_mul_in_place(&mut state, 0.5).unwrap_err().kind(),
        ErrorKind::Type
    );

    let (mut narrow, mut count, mut wide) = ([bf16::ZERO; 2], [0i64], ndarray::array![[0f64]]);
    ops::foreach_copy(
        &state,
        [&mut narrow as &mut dyn TensorMut, &mut count, &mut wide],
    )?;
    assert_eq!(
        (narrow.map(f32::from), count, wide[[0, 0]]),
        ([3., 5.], [16], 5.)
    );

    let mut owned: Vec<Box<dyn TensorMut>> = vec![Box::new(weights), Box::new(steps)];
    foreach_zero(&mut owned)?;
    ops::foreach_copy(&owned, [&mut narrow as &mut dyn TensorMut, &mut count])?;
    assert_eq!((narrow, count), ([bf16::ZERO; 2], [0]));
    Ok(())
}

#[test]
fn a_refusal_of_any_member_writes_nothing() {
    let (mut xs, ys) = (list(1., 2., 3.), list(0., 0., 0.));
    let misfit = [vec![0.; 2], vec![0.; 2]];
    let error = foreach_lerp_in_place(&mut xs, &misfit, [0.5, 0.5]).unwrap_err();
    assert!(error.message().contains("member 1 of the lists"), "{error}");
    assert_refused(
        foreach_lerp_in_place(&mut xs, &ys, [0.5]),
        INVALID,
        "2 members, for 1 numbers",
    );
    assert!(foreach_add_in_place(&mut xs, [1.]).is_err());
    assert!(foreach_addcmul_in_place(&mut xs, &ys, &ys, [1.; 3]).is_err());
    assert_eq!(xs, list(1., 2., 3.));
}

#[test]
fn lists_may_be_empty() -> Result<()> {
    let (mut xs, ys, numbers) = (List::new(), List::new(), [0f64; 0]);
    foreach_add_in_place(&mut xs, &ys)?;
    foreach_add_in_place(&mut xs, numbers)?;
    foreach_addcmul_in_place(&mut xs, &ys, &ys, numbers)?;
    foreach_lerp_in_place(&mut xs, &ys, numbers)?;
    assert_eq!(infer::foreach_neg(&xs)?, []);
    Ok(())
}
