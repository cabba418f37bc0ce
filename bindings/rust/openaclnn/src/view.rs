//! Borrowed elements, on the host or on the device.

use std::marker::PhantomData;

use ndarray::{
    ArrayBase, ArrayD, ArrayRef, ArrayView, ArrayViewMut, Data, DataMut, Dimension, SliceInfoElem,
};

use crate::device_tensor::DeviceTensor;
use crate::element::{DataType, Element};
use crate::error::{Result, try_filled};
use crate::operand::Operand;

/// Borrowed elements, on the host or on the device, such as a [slice](DeviceTensor::slice) of a
/// [`DeviceTensor`].
///
/// A reference to a slice, an array, a `Vec`, an `ndarray` array or a [`DeviceTensor`] converts into
/// one, and so does an [`ArrayView`].
#[derive(Clone, Debug)]
pub struct View<'a, T> {
    pub(crate) operand: Operand<'a>,
    _borrow: PhantomData<&'a T>,
}

/// As [`View`], but exclusive, so that operators may write it: from a `&mut` or an [`ArrayViewMut`].
#[derive(Debug)]
pub struct ViewMut<'a, T> {
    pub(crate) operand: Operand<'a>,
    _borrow: PhantomData<&'a mut T>,
}

/// The element type of a view that knows it only at run time.
#[derive(Clone, Copy, Debug)]
pub enum Erased {}

/// What both kinds of view tell of themselves.
macro_rules! describe {
    ($view:ident) => {
        impl<T> $view<'_, T> {
            /// The extent of each axis.
            pub fn shape(&self) -> &[usize] {
                self.operand.shape()
            }

            /// The number of axes.
            pub fn ndim(&self) -> usize {
                self.shape().len()
            }

            /// The number of elements.
            pub fn len(&self) -> usize {
                self.operand.len()
            }

            /// Whether there are no elements.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// The type of the elements.
            pub fn data_type(&self) -> DataType {
                DataType(self.operand.data_type)
            }
        }
    };
}

describe!(View);
describe!(ViewMut);

impl<T: Element> View<'_, T> {
    /// Copies the elements to the host, in row-major order.
    ///
    /// # Errors
    ///
    /// If work has failed on a stream that this has to wait for, or the host has no room.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = try_filled(T::default(), self.len())?;
        // SAFETY: `values` is ours, and has as many elements of that type.
        unsafe { self.operand.copy_to(values.as_mut_ptr().cast()) }?;
        Ok(values)
    }

    /// As [`to_vec`](Self::to_vec), with the shape.
    ///
    /// # Errors
    ///
    /// As for `to_vec`.
    pub fn to_array(&self) -> Result<ArrayD<T>> {
        let array = ArrayD::from_shape_vec(self.shape(), self.to_vec()?);
        Ok(array.expect("every view keeps to the limits of ndarray"))
    }
}

impl<'a, T> View<'a, T> {
    /// The part that [`ndarray::s!`] selects. Nothing is copied.
    ///
    /// # Errors
    ///
    /// If the axes are too few or too many, an index or a bound is out of range, or a step is 0.
    pub fn slice(&self, parts: impl AsRef<[SliceInfoElem]>) -> Result<View<'a, T>> {
        self.operand.slice(parts.as_ref()).map(View::of)
    }

    /// The transpose: the same elements, with the axes in reverse order.
    pub fn t(&self) -> View<'a, T> {
        View::of(self.operand.transposed())
    }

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
    /// Lends the elements for reading.
    pub fn view(&self) -> View<'_, T> {
        self.alias()
    }

    /// As [`View::slice`], for writing.
    ///
    /// # Errors
    ///
    /// As for `View::slice`.
    pub fn slice_mut(&mut self, parts: impl AsRef<[SliceInfoElem]>) -> Result<ViewMut<'_, T>> {
        self.operand.slice(parts.as_ref()).map(ViewMut::of)
    }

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
        Self::of(unsafe { Operand::on_host(array.as_ptr(), array.shape(), array.strides()) })
    }
}

impl<'a, T: Element, D: Dimension> From<ArrayViewMut<'a, T, D>> for ViewMut<'a, T> {
    fn from(mut array: ArrayViewMut<'a, T, D>) -> Self {
        // SAFETY: these are the parts of a view that is valid for `'a`.
        Self::of(unsafe { Operand::on_host(array.as_mut_ptr(), array.shape(), array.strides()) })
    }
}

impl<'a, T: Element> From<&'a DeviceTensor<T>> for View<'a, T> {
    fn from(tensor: &'a DeviceTensor<T>) -> Self {
        tensor.view()
    }
}

impl<'a, T: Element> From<&'a mut DeviceTensor<T>> for ViewMut<'a, T> {
    fn from(tensor: &'a mut DeviceTensor<T>) -> Self {
        tensor.view_mut()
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
