//! What operators take for a tensor.

use ndarray::{ArrayBase, ArrayRef, ArrayViewMut, Data, DataMut, Dimension};

use crate::device_tensor::DeviceTensor;
use crate::element::Element;
use crate::view::{Erased, View, ViewMut};

/// What an operator can read: a slice, an array, a `Vec`, an `ndarray` array or view, a
/// [`DeviceTensor`] or a view of one, or a reference to any of those.
///
/// A list of `&dyn Tensor` may mix containers and element types. Your own types may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor that an operator can read",
    note = "pass a slice, a `Vec`, an `ndarray` array or a `DeviceTensor` of an `Element` type"
)]
pub trait Tensor {
    /// Lends the elements, with their type left to be checked at run time.
    fn as_view(&self) -> View<'_, Erased>;
}

/// A [`Tensor`] that an operator can write.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a tensor that an operator can write")]
pub trait TensorMut: Tensor {
    /// Lends the elements exclusively.
    fn as_view_mut(&mut self) -> ViewMut<'_, Erased>;
}

/// Where an operator writes: `&mut` any [`TensorMut`], or a mutable view. An owner is none, since
/// the result would be dropped with it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an output",
    note = "pass `&mut` a tensor, or a mutable view"
)]
pub trait Output: TensorMut {}

impl<X: TensorMut + ?Sized> Output for &mut X {}
impl<T: Element, D: Dimension> Output for ArrayViewMut<'_, T, D> {}
impl<T> Output for ViewMut<'_, T> {}

macro_rules! containers {
    ($([$($shared:tt)*] [$($exclusive:tt)*] $container:ty;)*) => {$(
        impl<T: Element, $($shared)*> Tensor for $container {
            fn as_view(&self) -> View<'_, Erased> {
                View::from(self).erase()
            }
        }

        impl<T: Element, $($exclusive)*> TensorMut for $container {
            fn as_view_mut(&mut self) -> ViewMut<'_, Erased> {
                ViewMut::from(self).erase()
            }
        }
    )*};
}

containers! {
    [] [] [T];
    [] [] Vec<T>;
    [] [] DeviceTensor<T>;
    [const N: usize] [const N: usize] [T; N];
    [D: Dimension] [D: Dimension] ArrayRef<T, D>;
    [S: Data<Elem = T>, D: Dimension] [S: DataMut<Elem = T>, D: Dimension] ArrayBase<S, D>;
}

impl<T> Tensor for View<'_, T> {
    fn as_view(&self) -> View<'_, Erased> {
        View::of(self.operand.clone())
    }
}

impl<T> Tensor for ViewMut<'_, T> {
    fn as_view(&self) -> View<'_, Erased> {
        self.view().erase()
    }
}

impl<T> TensorMut for ViewMut<'_, T> {
    fn as_view_mut(&mut self) -> ViewMut<'_, Erased> {
        ViewMut::of(self.operand.clone())
    }
}

impl<X: Tensor + ?Sized> Tensor for &X {
    fn as_view(&self) -> View<'_, Erased> {
        X::as_view(self)
    }
}

impl<X: Tensor + ?Sized> Tensor for &mut X {
    fn as_view(&self) -> View<'_, Erased> {
        X::as_view(self)
    }
}

impl<X: Tensor + ?Sized> Tensor for Box<X> {
    fn as_view(&self) -> View<'_, Erased> {
        X::as_view(self)
    }
}

impl<X: TensorMut + ?Sized> TensorMut for &mut X {
    fn as_view_mut(&mut self) -> ViewMut<'_, Erased> {
        X::as_view_mut(self)
    }
}

impl<X: TensorMut + ?Sized> TensorMut for Box<X> {
    fn as_view_mut(&mut self) -> ViewMut<'_, Erased> {
        X::as_view_mut(self)
    }
}
