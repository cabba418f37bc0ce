//! Misuse that must not compile. `scripts/checks/rust` has rustdoc compare the error codes.
//!
//! An output must be borrowed mutably.
//!
//! ```compile_fail,E0277
//! let x = [1f32];
//! openaclnn::zero(&x);
//! ```
//!
//! An output cannot also be an input.
//!
//! ```compile_fail,E0502
//! let mut x = [1f32];
//! openaclnn::foreach_copy([&x], [&mut x]);
//! ```
//!
//! Two outputs cannot overlap.
//!
//! ```compile_fail,E0499
//! let mut x = [0f32];
//! openaclnn::foreach_copy([&[1f32], &[2f32]], [&mut x, &mut x]);
//! ```
//!
//! A broadcast is no output.
//!
//! ```compile_fail,E0277
//! let x = openaclnn::ndarray::array![1f32];
//! openaclnn::zero(x.broadcast(3).unwrap());
//! ```
//!
//! An output cannot be given away, which would lose the result.
//!
//! ```compile_fail,E0277
//! openaclnn::zero(vec![1f32]);
//! ```
//!
//! A view cannot outlive its array.
//!
//! ```compile_fail,E0597
//! let view = {
//!     let x = vec![1f32];
//!     openaclnn::View::from(&x)
//! };
//! openaclnn::foreach_copy([view], [&mut [0f32]]);
//! ```
//!
//! An output view cannot be duplicated.
//!
//! ```compile_fail,E0599
//! let mut x = [1f32];
//! openaclnn::ViewMut::from(&mut x).clone();
//! ```
//!
//! A device tensor that is shared is no output.
//!
//! ```compile_fail,E0596
//! let x = std::sync::Arc::new(openaclnn::DeviceTensor::<f32>::zeros(&[1]).unwrap());
//! openaclnn::zero(&mut *x);
//! ```
//!
//! A copy casts only between floating types.
//!
//! ```compile_fail,E0277
//! openaclnn::foreach_copy([&[1i32]], [&mut [0f32]]);
//! ```
//!
//! So no byte can become a `bool`.
//!
//! ```compile_fail,E0277
//! openaclnn::foreach_copy([&[2u8]], [&mut [false]]);
//! ```
//!
//! Nor can it by way of `stack`.
//!
//! ```compile_fail,E0277
//! openaclnn::stack([&[2u8]], 0, &mut [false]);
//! ```
//!
//! A cast cannot go from float to integer.
//!
//! ```compile_fail,E0277
//! openaclnn::stack([&[1f32]], 0, &mut [0i32]);
//! ```
//!
//! Each operator has its own element types.
//!
//! ```compile_fail,E0277
//! openaclnn::zero(&mut [1u64]);
//! ```
//!
//! ```compile_fail,E0277
//! openaclnn::foreach_sub_scalar_in_place([&mut [1f64]], 1.);
//! ```
//!
//! The scalar for `bf16` is an `f32`.
//!
//! ```compile_fail,E0308
//! use openaclnn::half::bf16;
//! openaclnn::foreach_sub_scalar_in_place([&mut [bf16::ONE]], bf16::ONE);
//! ```
//!
//! An index is `i32` or `i64`.
//!
//! ```compile_fail,E0277
//! openaclnn::put(&mut [1f32], &[0u8], &[2f32], false);
//! ```
//!
//! No other type can pose as an element.
//!
//! ```compile_fail,E0277
//! #[derive(Clone, Copy, Default)]
//! struct Text(&'static str);
//! impl openaclnn::Element for Text {}
//! ```
//!
//! The same rules hold in `ops`, and for the functions on lists.
//!
//! ```compile_fail,E0277
//! openaclnn::ops::neg(&[1f32], &[0f32]);
//! ```
//!
//! ```compile_fail,E0277
//! openaclnn::ops::neg(&[1f32], vec![0f32]);
//! ```
//!
//! ```compile_fail,E0502
//! let mut x = [1f32];
//! openaclnn::ops::neg(&x, &mut x);
//! ```
//!
//! ```compile_fail,E0502
//! let mut xs = [[1f32]];
//! openaclnn::foreach_mul_in_place(&mut xs, &xs);
//! ```
//!
//! A parameter that an operator updates is borrowed mutably too, even an optional one.
//!
//! ```compile_fail,E0308
//! let (x, mean, mut y, mut a, mut b) = ([1f32], [0f32], [0f32], [0f32], [0f32]);
//! openaclnn::ops::batch_norm(
//!     &x, None, None, Some(&mean), None, true, 0.1, 1e-5, &mut y, &mut a, &mut b,
//! );
//! ```
//!
//! A factor of `addcmul` is no list of tensors.
//!
//! ```compile_fail,E0277
//! let x = [[1f32]];
//! openaclnn::foreach_addcmul(&x, &x, &x, &x, &mut [[0f32]]);
//! ```
//!
//! A slice of a device tensor borrows it, and only a mutable one is an output.
//!
//! ```compile_fail,E0502
//! use openaclnn::{DeviceTensor, ndarray::s, ops};
//! let mut x = DeviceTensor::<f32>::zeros(&[2]).unwrap();
//! ops::neg(x.slice(s![..1]).unwrap(), x.slice_mut(s![1..]).unwrap());
//! ```
//!
//! ```compile_fail,E0277
//! use openaclnn::{DeviceTensor, ndarray::s, ops};
//! let x = DeviceTensor::<f32>::zeros(&[2]).unwrap();
//! ops::inplace_one(&mut x.slice(s![..1]).unwrap());
//! ```
//!
//! ```compile_fail,E0505
//! let x = openaclnn::DeviceTensor::<f32>::zeros(&[2]).unwrap();
//! let view = x.t();
//! drop(x);
//! view.to_vec();
//! ```
//!
//! So does a view from the host.
//!
//! ```compile_fail,E0502
//! let mut x = openaclnn::DeviceTensor::<f32>::zeros(&[2]).unwrap();
//! let seen = x.as_array();
//! openaclnn::zero(&mut x);
//! println!("{seen:?}");
//! ```
