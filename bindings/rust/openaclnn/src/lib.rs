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
//! An input is anything that converts into a [`View`], and an output anything that converts into a
//! [`ViewMut`]. The CPU back end works on them in place, whatever their strides. For an NPU, and in
//! strict mode, host arrays are copied to the device and back; a [`DeviceTensor`] stays there.
//!
//! The functions here return when their work is done. The methods of a [`Stream`] queue it.
//!
//! # Threads
//!
//! Every type of this crate is [`Send`] and [`Sync`], and every function may be called from any
//! thread with no set-up.

#[cfg(doctest)]
mod misuse;

mod attributes;
mod call;
mod device_tensor;
mod element;
mod error;
#[allow(clippy::too_many_arguments)]
#[path = "checked.rs"]
#[rustfmt::skip]
mod generated;
mod memory;
mod narrowing;
mod operand;
mod operators;
mod pairs;
mod queue;
mod runtime;
mod settings;
mod stacking;
mod stream;
mod view;

/// Every operator of the C headers, with element types checked at run time.
///
/// These are as safe as the functions of the crate's root, which call them. Use them for what the
/// types cannot state, such as a stack of inputs of several types. With a stream they behave as its
/// methods do; with `None` they return when the work is done.
///
/// A scalar is a value of any [`Element`] type. An operand that is read and then written is a
/// [`ViewMut`], as an output is.
pub mod checked {
    pub use crate::element::DataType;
    pub use crate::generated::*;
    // These replace their namesakes, whose C rules would let a wrong value pass.
    pub use crate::pairs::{foreach_copy, foreach_sub_scalar};
    pub use crate::stacking::stack;
}

pub use {half, ndarray, num_complex};

pub use device_tensor::DeviceTensor;
pub use element::{
    CastsTo, CopyElement, Element, IndexElement, PutElement, SubElement, ZeroElement,
};
pub use error::{Error, ErrorKind, Result};
pub use operators::{
    foreach_copy, foreach_sub_scalar, foreach_sub_scalar_in_place, put, stack, zero,
};
pub use settings::{
    Backend, backend, backend_reason, instruction_set, set_thread_count, thread_count, version,
};
pub use stream::Stream;
pub use view::{Erased, View, ViewMut};
