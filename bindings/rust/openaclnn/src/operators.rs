//! The operators whose element types are checked, and inferred, at compile time.

use crate::call::{input_list, output_list, run};
use crate::checked;
use crate::copy::{CopiesTo, Destination, Source};
use crate::element::{CastsTo, Element, IndexElement, PutElement, SubElement, ZeroElement};
use crate::error::Result;
use crate::stream::Stream;
use crate::view::{Erased, View, ViewMut};

fn input<'a, T: 'a>(view: impl Into<View<'a, T>>) -> View<'a, Erased> {
    view.into().erase()
}

fn output<'a, T: 'a>(view: impl Into<ViewMut<'a, T>>) -> ViewMut<'a, Erased> {
    view.into().erase()
}

fn inputs<'a, T: 'a>(views: impl IntoIterator<Item: Into<View<'a, T>>>) -> Vec<View<'a, Erased>> {
    views.into_iter().map(input).collect()
}

fn outputs<'a, T: 'a>(
    views: impl IntoIterator<Item: Into<ViewMut<'a, T>>>,
) -> Vec<ViewMut<'a, Erased>> {
    views.into_iter().map(output).collect()
}

/// Defines an operator as a function, which waits, and as a method of [`Stream`], which queues.
macro_rules! operator {
    (
        $(#[$doc:meta])*
        fn $name:ident[$($generics:tt)*]($($argument:ident: $type:ty),* $(,)?)
        on $stream:ident $body:block
    ) => {
        $(#[$doc])*
        pub fn $name<$($generics)*>($($argument: $type),*) -> Result<()> {
            let $stream = None;
            $body
        }

        impl Stream {
            #[doc = concat!("Queues [`", stringify!($name), "`].")]
            pub fn $name<$($generics)*>(&self, $($argument: $type),*) -> Result<()> {
                let $stream = Some(self);
                $body
            }
        }
    };
}

operator! {
    /// Copies each tensor of `xs` into its partner in `out`: bit for bit, or with a cast to
    /// nearest-even between two floating types.
    ///
    /// Rust infers an integer or `bool` type from the other list, but not a floating one. Lists of
    /// `&dyn Tensor` and `&mut dyn TensorMut` may mix types, which are then checked at run time.
    ///
    /// ```
    /// use openaclnn::{Tensor, TensorMut, half::bf16};
    ///
    /// let weights = vec![vec![1f32, 2.], vec![3.]];
    /// let mut shadow = vec![vec![0.; 2], vec![0.; 1]];
    /// openaclnn::foreach_copy(&weights, &mut shadow)?;
    /// assert_eq!(shadow, weights);
    ///
    /// let state: [&dyn Tensor; 2] = [&weights[1], &[10i64]];
    /// let (mut bias, mut steps) = ([bf16::ZERO], [0i64]);
    /// openaclnn::foreach_copy(state, [&mut bias as &mut dyn TensorMut, &mut steps])?;
    /// assert_eq!((bias[0].to_f32(), steps), (3., [10]));
    /// # Ok::<(), openaclnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the lists differ in length, a rank is above 8, or two partners differ in shape, or in type
    /// without both being floating.
    fn foreach_copy['x, 'o, X: CopiesTo<O>, O](
        xs: impl IntoIterator<Item: Source<'x, X>>,
        out: impl IntoIterator<Item: Destination<'o, O>>,
    ) on stream {
        let xs = Vec::from_iter(xs.into_iter().map(Source::into_tensor));
        let mut out = Vec::from_iter(out.into_iter().map(Destination::into_output));
        run(stream, c"ForeachCopy", &[input_list(&xs), output_list(&mut out)])
    }
}

operator! {
    /// Writes each tensor of `xs`, less `scalar`, into its partner in `out`.
    ///
    /// `f16` and `bf16` are computed in `f32` and rounded once; `i32` wraps.
    ///
    /// ```
    /// let mut out = [0; 3];
    /// openaclnn::foreach_sub_scalar([&[10, 20, 30]], 1, [&mut out])?;
    /// assert_eq!(out, [9, 19, 29]);
    /// # Ok::<(), openaclnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the lists differ in length, two partners differ in shape, or a rank is above 8.
    fn foreach_sub_scalar['x, 'o, T: SubElement](
        xs: impl IntoIterator<Item: Into<View<'x, T>>>,
        scalar: T::Scalar,
        out: impl IntoIterator<Item: Into<ViewMut<'o, T>>>,
    ) on stream {
        checked::foreach_sub_scalar(stream, &inputs(xs), &input(&[scalar]), &mut outputs(out))
    }
}

operator! {
    /// Subtracts `scalar` from each tensor of `xs`: [`foreach_sub_scalar`] with `xs` as `out`.
    ///
    /// ```
    /// let (mut a, mut b) = (vec![1f32, 2.], vec![3.]);
    /// openaclnn::foreach_sub_scalar_in_place([&mut a, &mut b], 0.5)?;
    /// assert_eq!((a, b), (vec![0.5, 1.5], vec![2.5]));
    /// # Ok::<(), openaclnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a rank is above 8.
    fn foreach_sub_scalar_in_place['x, T: SubElement](
        xs: impl IntoIterator<Item: Into<ViewMut<'x, T>>>,
        scalar: T::Scalar,
    ) on stream {
        let mut out = outputs(xs);
        let xs: Vec<_> = out.iter().map(ViewMut::alias).collect();
        checked::foreach_sub_scalar(stream, &xs, &input(&[scalar]), &mut out)
    }
}

operator! {
    /// Stores the values of `source` at the row-major positions `index` of `target`, or adds them
    /// there if `accumulate` is set.
    ///
    /// On the CPU updates apply in order, so the last duplicate wins. Sums of integers wrap, and
    /// that of two `bool` is their logical or.
    ///
    /// ```
    /// use openaclnn::ndarray::array;
    ///
    /// let mut m = array![[1, 2], [3, 4]];
    /// openaclnn::put(&mut m, &[3, 0], &[40, 10], true)?;
    /// assert_eq!(m, array![[11, 2], [3, 44]]);
    /// # Ok::<(), openaclnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an index is negative or past the end, `index` and `source` differ in element count, or a
    /// rank is above 8.
    fn put['t, 'i, 's, T: PutElement, I: IndexElement](
        target: impl Into<ViewMut<'t, T>>,
        index: impl Into<View<'i, I>>,
        source: impl Into<View<'s, T>>,
        accumulate: bool,
    ) on stream {
        checked::inplace_put(stream, &mut output(target), &input(index), &input(source), accumulate)
    }
}

operator! {
    /// Joins tensors of one shape along a new axis `dim` of `out`. A negative `dim` counts from the
    /// end.
    ///
    /// A cast to a float rounds to nearest-even, by way of `f32` for `f16` and `bf16`. If `U` has
    /// not the range of `T`, the values are checked first, and those of a
    /// [`DeviceTensor`](crate::DeviceTensor) are fetched for that. For inputs of several types, see
    /// [`checked::stack`].
    ///
    /// ```
    /// use openaclnn::ndarray::{Array2, array};
    ///
    /// let mut pairs = Array2::<f64>::zeros((3, 2));
    /// openaclnn::stack([&[1u8, 2, 3], &[4, 5, 6]], -1, &mut pairs)?;
    /// assert_eq!(pairs, array![[1., 4.], [2., 5.], [3., 6.]]);
    /// # Ok::<(), openaclnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `xs` is empty, a shape or `dim` does not fit, the rank of the inputs is above 7, or a
    /// finite value is out of the range of `U`.
    fn stack['x, 'o, T: CastsTo<U>, U: Element](
        xs: impl IntoIterator<Item: Into<View<'x, T>>>,
        dim: isize,
        out: impl Into<ViewMut<'o, U>>,
    ) on stream {
        checked::stack(stream, &inputs(xs), dim as i64, &mut output(out))
    }
}

operator! {
    /// Sets every element of `x` to zero.
    ///
    /// ```
    /// let mut x = [1, 2, 3];
    /// openaclnn::zero(&mut x[1..])?;
    /// assert_eq!(x, [1, 0, 0]);
    /// # Ok::<(), openaclnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rank is above 25.
    fn zero['x, T: ZeroElement](x: impl Into<ViewMut<'x, T>>) on stream {
        checked::inplace_zero(stream, &mut output(x))
    }
}
