//! The members of the lists of [`foreach_copy`](crate::foreach_copy). Rust infers their form, so
//! you need to name nothing here.

use std::marker::PhantomData;

use half::{bf16, f16};

use crate::element::{CopyElement, Element};
use crate::tensor::{Output, Tensor, TensorMut};
use crate::view::{View, ViewMut};

/// The form of a list whose elements are all `T`.
// A bare `T` would not do: `Mixed` would then be a rival for an element type that is yet unknown.
#[derive(Debug)]
pub struct Typed<T>(PhantomData<T>);

/// The form of a list of `dyn` tensors, whose types are checked at run time.
#[derive(Debug)]
pub enum Mixed {}

/// A form of list that can be copied into the form `To`.
#[diagnostic::on_unimplemented(
    message = "`foreach_copy` cannot copy `{Self}` into `{To}`",
    note = "partners have one `CopyElement` type, or two floating types"
)]
pub trait CopiesTo<To> {}

impl<T: CopyElement> CopiesTo<Typed<T>> for Typed<T> {}
impl<T: CopyElement> CopiesTo<Mixed> for Typed<T> {}
impl<T: CopyElement> CopiesTo<Typed<T>> for Mixed {}
impl CopiesTo<Mixed> for Mixed {}

macro_rules! casts {
    ($($from:ty => $($to:ty),*;)*) => {$($(
        impl CopiesTo<Typed<$to>> for Typed<$from> {}
    )*)*};
}

casts! {
    f16 => bf16, f32, f64;
    bf16 => f16, f32, f64;
    f32 => f16, bf16, f64;
    f64 => f16, bf16, f32;
}

/// What converts into a [`View`], or leads to a `dyn` [`Tensor`].
#[diagnostic::on_unimplemented(
    message = "`foreach_copy` cannot read `{Self}`",
    note = "pass a reference to a tensor, a view, or a `&dyn Tensor`"
)]
pub trait Source<'a, Form> {
    /// The tensor to read.
    fn into_tensor(self) -> impl Tensor;
}

/// What converts into a [`ViewMut`], or is an [`Output`] that leads to a `dyn` [`TensorMut`].
#[diagnostic::on_unimplemented(
    message = "`foreach_copy` cannot write `{Self}`",
    note = "pass `&mut` a tensor, a mutable view, or a `&mut dyn TensorMut`"
)]
pub trait Destination<'a, Form> {
    /// The tensor to write.
    fn into_output(self) -> impl Output;
}

impl<'a, T: Element, X: Into<View<'a, T>>> Source<'a, Typed<T>> for X {
    fn into_tensor(self) -> impl Tensor {
        self.into()
    }
}

impl<X: Tensor + sealed::Dynamic> Source<'_, Mixed> for X {
    fn into_tensor(self) -> impl Tensor {
        self
    }
}

impl<'a, T: Element, X: Into<ViewMut<'a, T>>> Destination<'a, Typed<T>> for X {
    fn into_output(self) -> impl Output {
        self.into()
    }
}

impl<X: Output + sealed::Dynamic> Destination<'_, Mixed> for X {
    fn into_output(self) -> impl Output {
        self
    }
}

mod sealed {
    use super::*;

    /// A tensor whose Rust type does not tell that of its elements.
    pub trait Dynamic {}

    impl Dynamic for dyn Tensor + '_ {}
    impl Dynamic for dyn Tensor + Send + '_ {}
    impl Dynamic for dyn Tensor + Sync + '_ {}
    impl Dynamic for dyn Tensor + Send + Sync + '_ {}
    impl Dynamic for dyn TensorMut + '_ {}
    impl Dynamic for dyn TensorMut + Send + '_ {}
    impl Dynamic for dyn TensorMut + Sync + '_ {}
    impl Dynamic for dyn TensorMut + Send + Sync + '_ {}
    impl<X: Dynamic + ?Sized> Dynamic for &X {}
    impl<X: Dynamic + ?Sized> Dynamic for &mut X {}
    impl<X: Dynamic + ?Sized> Dynamic for Box<X> {}
}
