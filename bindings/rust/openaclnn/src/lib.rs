//! aclnn tensor operators on slices and [`ndarray`] views: on an Ascend NPU where there is one, and
//! otherwise on the CPU.
//!
//! ```
//! use openaclnn::ndarray::{Array2, array, s};
//!
//! let mut m = Array2::<f32>::zeros((2, 3));
//! openaclnn::stack([&[1f32, 2., 3.], &[4., 5., 6.]], 0, &mut m)?;
//! openaclnn::zero(m.slice_mut(s![.., ..;2]))?;
//! assert_eq!(m, array![[0., 2., 0.], [0., 5., 0.]]);
//! # Ok::<(), openaclnn::Error>(())
//! ```
//!
//! [`ops`] has every operator of the C API, and [`infer`] tells the shapes and types of their
//! results. The functions here are the family on lists of tensors, such as [`foreach_add`], and a few
//! whose element types are checked at compile time, such as [`stack`].
//!
//! The CPU back end works on host arrays in place, whatever their strides. For an NPU, and in strict
//! mode, they are copied to the device and back; a [`DeviceTensor`] stays there.
//!
//! Functions return when their work is done. The methods of a [`Stream`] queue it.
//!
//! # Threads
//!
//! Every type of this crate is [`Send`] and [`Sync`], and every function may be called from any
//! thread with no set-up.

#[cfg(doctest)]
mod misuse;

mod buffer;
mod call;
pub mod checked;
pub mod copy;
mod device_tensor;
mod dlpack;
mod element;
mod error;
pub mod foreach;
mod form;
#[allow(clippy::too_many_arguments, clippy::type_complexity)]
#[rustfmt::skip]
mod generated {
    pub mod foreach;
    pub mod infer;
    pub mod ops;
    mod queued;
}
mod narrowing;
mod operand;
mod operators;
mod scalar;
mod settings;
mod stacking;
mod stream;
mod tensor;
mod view;

/// Every operator of the C API, under its name in snake case and with its arguments in their order.
///
/// ```
/// use openaclnn::{ndarray::{Array2, array}, ops};
///
/// let (x, mut y) = (array![[0f32, 0.], [1., 1.]], Array2::<f32>::zeros((2, 2)));
/// ops::softmax(&x, -1, &mut y)?;
/// assert_eq!(y, array![[0.5, 0.5], [0.5, 0.5]]);
/// # Ok::<(), openaclnn::Error>(())
/// ```
///
/// An input is any [`Tensor`], what is written is an [`Output`], and a number is any [`Scalar`]. An
/// optional argument is `None` or `Some(&value)`. Element types are checked at run time.
///
/// Each function returns when its work is done; [`Stream::ops`] queues it.
pub mod ops {
    pub use crate::generated::ops::*;

    /// The operators as methods, which queue their work on a stream. See
    /// [`Stream::ops`](crate::Stream::ops).
    #[derive(Clone, Copy, Debug)]
    pub struct Queued<'a>(pub(crate) &'a crate::Stream);
}

/// The shapes and types that the outputs of an operator would have in PyTorch.
///
/// ```
/// use openaclnn::{DataType, DeviceTensor, infer, ops};
///
/// let (a, b) = (DeviceTensor::<f32>::zeros(&[2, 3])?, DeviceTensor::<f32>::zeros(&[3, 5])?);
/// let form = infer::matmul(&a, &b, 0)?;
/// assert_eq!((form.data_type, &form.shape[..]), (DataType::of::<f32>(), &[2, 5][..]));
/// ops::matmul(&a, &b, &mut DeviceTensor::<f32>::zeros(&form.shape)?, 0)?;
/// # Ok::<(), openaclnn::Error>(())
/// ```
///
/// Each function takes the arguments of its namesake in [`ops`], less the outputs that it describes.
/// It reads no element, and refuses what the operator would refuse. Where a shape depends on the
/// data, it gives one with room for any result. An optional output that the call turns off is `None`.
pub mod infer {
    pub use crate::generated::infer::*;
}

pub use {half, ndarray, num_complex};

pub use device_tensor::DeviceTensor;
pub use dlpack::DlPackTensor;
pub use element::{
    CastsTo, CopyElement, DataType, Element, IndexElement, PutElement, SubElement, ZeroElement,
};
pub use error::{Error, ErrorKind, Result};
pub use form::Form;
pub use generated::foreach::*;
pub use operators::{
    foreach_copy, foreach_sub_scalar, foreach_sub_scalar_in_place, put, stack, zero,
};
pub use scalar::{Number, Scalar};
pub use settings::{
    Backend, backend, backend_reason, instruction_set, set_thread_count, thread_count, version,
};
pub use stream::Stream;
pub use tensor::{Output, Tensor, TensorMut};
pub use view::{Erased, View, ViewMut};
