//! Random strided views against ndarray. Whole buffers are compared, so gaps must not change.

use ndarray::{ArrayD, ArrayViewD, ArrayViewMutD, Axis, Slice, array, s};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// An array with a stepped, reversed and permuted view into it.
#[derive(Clone, Debug, PartialEq)]
struct Strided {
    buffer: ArrayD<i32>,
    steps: Vec<isize>,
    order: Vec<usize>,
}

impl Strided {
    fn view(&self) -> ArrayViewD<'_, i32> {
        let step = |axis: Axis| Slice::new(1, None, self.steps[axis.0]);
        let sliced = self.buffer.slice_each_axis(|axis| step(axis.axis));
        sliced.permuted_axes(&*self.order)
    }

    fn view_mut(&mut self) -> ArrayViewMutD<'_, i32> {
        let step = |axis: Axis| Slice::new(1, None, self.steps[axis.0]);
        let sliced = self.buffer.slice_each_axis_mut(|axis| step(axis.axis));
        sliced.permuted_axes(&*self.order)
    }
}

fn shape() -> impl Strategy<Value = Vec<usize>> {
    vec(select(&[0, 1, 1, 2, 2, 3, 3, 3, 4, 5]), 0..4)
}

fn strided(shape: Vec<usize>) -> impl Strategy<Value = Strided> {
    let steps = vec(select(&[1isize, 1, 2, -1, -3]), shape.len());
    let order = Just(Vec::from_iter(0..shape.len())).prop_shuffle();
    (steps, order, any::<i32>()).prop_map(move |(steps, order, mut value)| {
        let mut extents = vec![0; shape.len()];
        for (&axis, extent) in order.iter().zip(&shape) {
            extents[axis] = 1 + extent * steps[axis].unsigned_abs();
        }
        let buffer = ArrayD::from_shape_simple_fn(extents, || {
            value = value.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            value
        });
        Strided {
            buffer,
            steps,
            order,
        }
    })
}

/// Sources, and destinations of the same shapes.
fn lists() -> impl Strategy<Value = (Vec<Strided>, Vec<Strided>)> {
    let pair = shape().prop_flat_map(|shape| [shape.clone(), shape].map(strided));
    vec(pair, 0..4).prop_map(|pairs| pairs.into_iter().map(<(_, _)>::from).unzip())
}

fn subtracted(xs: &[Strided], scalar: i32, mut out: Vec<Strided>) -> Vec<Strided> {
    for (x, out) in xs.iter().zip(&mut out) {
        for (from, to) in x.view().iter().zip(out.view_mut().iter_mut()) {
            *to = from.wrapping_sub(scalar);
        }
    }
    out
}

fn stack_case() -> impl Strategy<Value = (Vec<Strided>, usize, Strided)> {
    (shape(), 1..4usize, any::<prop::sample::Index>()).prop_flat_map(|(shape, count, dim)| {
        let (dim, mut stacked) = (dim.index(shape.len() + 1), shape.clone());
        stacked.insert(dim, count);
        (vec(strided(shape), count), Just(dim), strided(stacked))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn foreach_copy((xs, mut out) in lists()) {
        let expected = subtracted(&xs, 0, out.clone());
        let outputs = out.iter_mut().map(Strided::view_mut);
        openaclnn::foreach_copy(xs.iter().map(Strided::view), outputs)?;
        prop_assert_eq!(out, expected);
    }

    #[test]
    fn foreach_sub_scalar((xs, mut out) in lists(), scalar: i32) {
        let expected = subtracted(&xs, scalar, out.clone());
        let outputs = out.iter_mut().map(Strided::view_mut);
        openaclnn::foreach_sub_scalar(xs.iter().map(Strided::view), scalar, outputs)?;
        prop_assert_eq!(out, expected);
    }

    #[test]
    fn foreach_sub_scalar_in_place((_, mut xs) in lists(), scalar: i32) {
        let expected = subtracted(&xs, scalar, xs.clone());
        openaclnn::foreach_sub_scalar_in_place(xs.iter_mut().map(Strided::view_mut), scalar)?;
        prop_assert_eq!(xs, expected);
    }

    #[test]
    fn put(
        mut target in shape().prop_flat_map(strided),
        (mut index, source) in shape().prop_flat_map(|s| (strided(s.clone()), strided(s))),
        accumulate: bool,
    ) {
        let len = target.view().len() as i32;
        prop_assume!(len > 0);
        index.view_mut().mapv_inplace(|i| i.rem_euclid(len));
        let mut expected = target.clone();
        for (&i, &value) in index.view().iter().zip(source.view()) {
            let slot = expected.view_mut().into_iter().nth(i as usize).unwrap();
            *slot = if accumulate { slot.wrapping_add(value) } else { value };
        }
        openaclnn::put(target.view_mut(), index.view(), source.view(), accumulate)?;
        prop_assert_eq!(target, expected);
    }

    #[test]
    fn stack((xs, dim, mut out) in stack_case(), from_the_end: bool) {
        let views: Vec<_> = xs.iter().map(Strided::view).collect();
        let mut expected = out.clone();
        expected.view_mut().assign(&ndarray::stack(Axis(dim), &views)?);
        let dim = dim as isize - if from_the_end { out.order.len() as isize } else { 0 };
        openaclnn::stack(views, dim, out.view_mut())?;
        prop_assert_eq!(out, expected);
    }

    #[test]
    fn zero(mut x in shape().prop_flat_map(strided)) {
        let mut expected = x.clone();
        expected.view_mut().fill(0);
        openaclnn::zero(x.view_mut())?;
        prop_assert_eq!(x, expected);
    }

    #[test]
    fn device_round_trip(x in shape().prop_flat_map(strided)) {
        prop_assert_eq!(openaclnn::DeviceTensor::from_host(x.view())?.to_array()?, x.view());
    }
}

#[test]
fn a_broadcast_is_an_input() {
    let mut out = ndarray::Array2::zeros((3, 2));
    openaclnn::foreach_copy([array![1, 2].broadcast((3, 2)).unwrap()], [&mut out]).unwrap();
    assert_eq!(out, array![[1, 2], [1, 2], [1, 2]]);
}

#[test]
fn an_input_may_lie_in_the_gaps_of_an_output() {
    let mut x = array![1, 2, 3, 4, 5, 6];
    let (even, odd) = x.multi_slice_mut((s![..;2], s![1..;2]));
    openaclnn::foreach_sub_scalar([&even], 10, [odd]).unwrap();
    assert_eq!(x, array![1, -9, 3, -7, 5, -5]);
}

#[test]
fn a_shared_array_is_unshared_before_it_is_written() {
    let original = array![1, 2, 3, 4, 5, 6].into_shared();
    let mut part = original.clone().slice_move(s![..;3]);
    openaclnn::zero(&mut part).unwrap();
    assert_eq!(part, array![0, 0]);
    assert_eq!(original, array![1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_list_may_be_longer_than_a_device_takes_at_once() {
    let xs = Vec::from_iter((0..600).map(|i| [i, -i]));
    let mut out = vec![[0; 2]; 600];
    openaclnn::foreach_copy(&xs, &mut out).unwrap();
    assert_eq!(out, xs);
}
