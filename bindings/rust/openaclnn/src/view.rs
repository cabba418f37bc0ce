//! What operators take.

use std::marker::PhantomData;

use ndarray::{ArrayBase, ArrayRef, ArrayView, ArrayViewMut, Data, DataMut, Dimension};

use crate::device_tensor::DeviceTensor;
use crate::element::Element;
use crate::operand::Operand;

/// An input of an operator: borrowed elements, on the host or on the device.
///
/// Operators take `impl Into<View>`, so you seldom name it. Pass a reference to a slice, an array,
/// a `Vec`, an `ndarray` array or a [`DeviceTensor`], or an [`ArrayView`].
#[derive(Clone, Debug)]
pub struct View<'a, T> {
    pub(crate) operand: Operand<'a>,
    _borrow: PhantomData<&'a T>,
}

/// An output of an operator: as [`View`], from a `&mut` or an [`ArrayViewMut`].
#[derive(Debug)]
pub struct ViewMut<'a, T> {
    pub(crate) operand: Operand<'a>,
    _borrow: PhantomData<&'a mut T>,
}

/// The element type of a view that knows it only at run time. See [`checked`](crate::checked).
#[derive(Clone, Copy, Debug)]
pub enum Erased {}

impl<'a, T> View<'a, T> {
    /// Leaves the element type to be checked at run time.
    pub fn erase(self) -> View<'a, Erased> {
        View::of(self.operand)
    }

    pub(crate) fn of(operand: Operand<'a>) -> Self {
        let _borrow = PhantomData;
        Self { operand, _borrow }
    }
}

impl<'a, T> ViewMut<'a, T> {
    /// Leaves the element type to be checked at run time.
    pub fn erase(self) -> ViewMut<'a, Erased> {
        ViewMut::of(self.operand)
    }

    /// The same elements as an input. It must go nowhere but to the call that takes `self`.
    pub(crate) fn alias(&self) -> View<'a, T> {
        View::of(self.operand.clone())
    }

    pub(crate) fn of(operand: Operand<'a>) -> Self {
        let _borrow = PhantomData;
        Self { operand, _borrow }
    }
}

impl<'a, T: Element, D: Dimension> From<ArrayView<'a, T, D>> for View<'a, T> {
    fn from(array: ArrayView<'a, T, D>) -> Self {
        // SAFETY: these are the parts of a view that is valid for `'a`.
        Self::of(unsafe { Operand::new(array.as_ptr(), array.shape(), array.strides()) })
    }
}

impl<'a, T: Element, D: Dimension> From<ArrayViewMut<'a, T, D>> for ViewMut<'a, T> {
    fn from(mut array: ArrayViewMut<'a, T, D>) -> Self {
        // SAFETY: these are the parts of a view that is valid for `'a`.
        Self::of(unsafe { Operand::new(array.as_mut_ptr(), array.shape(), array.strides()) })
    }
}

impl<'a, T: Element> From<&'a DeviceTensor<T>> for View<'a, T> {
    fn from(tensor: &'a DeviceTensor<T>) -> Self {
        Self::of(tensor.operand())
    }
}

impl<'a, T: Element> From<&'a mut DeviceTensor<T>> for ViewMut<'a, T> {
    fn from(tensor: &'a mut DeviceTensor<T>) -> Self {
        Self::of(tensor.operand())
    }
}

/// Converts references to a container by way of the views of `ndarray`.
macro_rules! from_reference {
    ($container:ty, [$($shared:tt)*], [$($exclusive:tt)*], $view:expr, $view_mut:expr) => {
        impl<'a, T: Element, $($shared)*> From<&'a $container> for View<'a, T> {
            fn from(container: &'a $container) -> Self {
                $view(container).into()
            }
        }

        impl<'a, T: Element, $($exclusive)*> From<&'a mut $container> for ViewMut<'a, T> {
            fn from(container: &'a mut $container) -> Self {
                $view_mut(container).into()
            }
        }
    };
}

from_reference!([T], [], [], ndarray::aview1, ndarray::aview_mut1);
from_reference!(Vec<T>, [], [], ndarray::aview1, ndarray::aview_mut1);
from_reference!([T; N], [const N: usize], [const N: usize], ndarray::aview1, ndarray::aview_mut1);
from_reference!(ArrayRef<T, D>, [D: Dimension], [D: Dimension], ArrayRef::view, ArrayRef::view_mut);
from_reference!(
    ArrayBase<S, D>,
    [S: Data<Elem = T>, D: Dimension],
    [S: DataMut<Elem = T>, D: Dimension],
    ArrayRef::view,
    ArrayRef::view_mut
);
