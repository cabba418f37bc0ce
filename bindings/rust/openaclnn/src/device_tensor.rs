use std::fmt;
use std::marker::PhantomData;

use ndarray::{ArrayD, ArrayViewD, ArrayViewMutD, SliceInfoElem};

use crate::buffer::Buffer;
use crate::element::Element;
use crate::error::{Error, Result};
use crate::operand::Operand;
use crate::view::{View, ViewMut};

/// A row-major tensor that stays in device memory between calls.
///
/// Reading it, or using it on another stream, first waits for the queued work that this would race
/// with. Queued work keeps the memory of one that is dropped. It is [`Send`] and [`Sync`].
///
/// ```
/// use openaclnn::{DeviceTensor, ndarray::s};
///
/// let mut x = DeviceTensor::from_host(&[1f32, 2., 3.])?;
/// openaclnn::foreach_sub_scalar_in_place([x.slice_mut(s![1..])?], 0.5)?;
/// assert_eq!(x.to_vec()?, [1., 1.5, 2.5]);
/// # Ok::<(), openaclnn::Error>(())
/// ```
pub struct DeviceTensor<T> {
    buffer: Buffer,
    shape: Vec<usize>,
    _element: PhantomData<T>,
}

impl<T: Element> DeviceTensor<T> {
    /// Allocates a tensor of zeros.
    ///
    /// # Errors
    ///
    /// If the size overflows, or the device has no room.
    pub fn zeros(shape: &[usize]) -> Result<Self> {
        let buffer = Buffer::zeroed(Self::size_in_bytes(shape)?)?;
        Ok(Self::holding(buffer, shape))
    }

    /// Copies a host array, of any strides, to the device.
    ///
    /// # Errors
    ///
    /// If the device has no room, or `array` is on the device already.
    pub fn from_host<'a>(array: impl Into<View<'a, T>>) -> Result<Self> {
        let operand = array.into().operand;
        if operand.buffer.is_some() {
            let message = "from_host takes a host array, but was given a DeviceTensor";
            return Err(Error::invalid(message.into()));
        }
        let size = Self::size_in_bytes(operand.shape())?;
        // SAFETY: the copy fills the buffer, which is ours alone, and is dropped if that fails.
        unsafe {
            let tensor = Self::holding(Buffer::uninit(size)?, operand.shape());
            tensor.operand().copy_from(&operand)?;
            Ok(tensor)
        }
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Gives the same elements, in row-major order, another shape. Nothing is copied.
    ///
    /// # Errors
    ///
    /// If `shape` has another number of elements.
    pub fn reshape(&mut self, shape: &[usize]) -> Result<()> {
        if Self::size_in_bytes(shape)? != self.len() * size_of::<T>() {
            let message = format!(
                "a tensor of shape {:?} cannot take the shape {shape:?}",
                self.shape
            );
            return Err(Error::invalid(message));
        }
        self.shape = shape.to_vec();
        Ok(())
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Copies the elements to the host, in row-major order.
    ///
    /// # Errors
    ///
    /// If work has failed on a stream that this has to wait for, or the host has no room.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.view().to_vec()
    }

    /// As [`to_vec`](Self::to_vec), with the shape.
    ///
    /// # Errors
    ///
    /// As for `to_vec`.
    pub fn to_array(&self) -> Result<ArrayD<T>> {
        self.view().to_array()
    }

    /// All of it, for reading.
    pub fn view(&self) -> View<'_, T> {
        View::of(self.operand())
    }

    /// All of it, for writing.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::of(self.operand())
    }

    /// The transpose: a view with the axes in reverse order.
    pub fn t(&self) -> View<'_, T> {
        self.view().t()
    }

    /// A view of the part that [`ndarray::s!`] selects.
    ///
    /// # Errors
    ///
    /// As for [`View::slice`].
    pub fn slice(&self, parts: impl AsRef<[SliceInfoElem]>) -> Result<View<'_, T>> {
        self.view().slice(parts)
    }

    /// As [`slice`](Self::slice), for writing.
    ///
    /// # Errors
    ///
    /// As for [`View::slice`].
    pub fn slice_mut(&mut self, parts: impl AsRef<[SliceInfoElem]>) -> Result<ViewMut<'_, T>> {
        self.operand().slice(parts.as_ref()).map(ViewMut::of)
    }

    /// A view for each index of the first axis, so that one tensor can be a list of outputs. A
    /// tensor without axes gives none.
    pub fn outer_iter_mut(&mut self) -> impl ExactSizeIterator<Item = ViewMut<'_, T>> {
        let whole = self.operand();
        let mut parts = vec![SliceInfoElem::from(..); self.ndim()];
        (0..self.shape.first().copied().unwrap_or(0)).map(move |index| {
            parts[0] = index.into();
            ViewMut::of(whole.slice(&parts).expect("the index is in range"))
        })
    }

    /// The elements where they are, if that is in the host's memory: on the CPU, outside strict
    /// mode.
    pub fn as_array(&self) -> Option<ArrayViewD<'_, T>> {
        let start = self.host_address()?;
        // SAFETY: these are valid elements, on which no work is pending, and `self` is borrowed.
        Some(unsafe { ArrayViewD::from_shape_ptr(self.shape(), start) })
    }

    /// As [`as_array`](Self::as_array), for writing.
    pub fn as_array_mut(&mut self) -> Option<ArrayViewMutD<'_, T>> {
        let start = self.host_address()?;
        // SAFETY: as in `as_array`, and the borrow is exclusive.
        Some(unsafe { ArrayViewMutD::from_shape_ptr(self.shape(), start) })
    }

    pub(crate) fn host_address(&self) -> Option<*mut T> {
        Some(self.buffer.host_address().cast::<T>()).filter(|start| !start.is_null())
    }

    pub(crate) fn operand(&self) -> Operand<'_> {
        // SAFETY: the buffer holds these elements, and every shape keeps to the limits.
        unsafe { Operand::on_device::<T>(&self.buffer, &self.shape) }
    }

    fn size_in_bytes(shape: &[usize]) -> Result<usize> {
        let bytes = (shape.iter())
            .try_fold(size_of::<T>(), |bytes, &n| bytes.checked_mul(n.max(1)))
            .filter(|&bytes| isize::try_from(bytes).is_ok())
            .ok_or_else(|| {
                Error::invalid(format!(
                    "the size of a tensor of shape {shape:?} overflows isize"
                ))
            })?;
        Ok(if shape.contains(&0) { 0 } else { bytes })
    }

    fn holding(buffer: Buffer, shape: &[usize]) -> Self {
        Self {
            buffer,
            shape: shape.to_vec(),
            _element: PhantomData,
        }
    }
}

impl<T> fmt::Debug for DeviceTensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = std::any::type_name::<T>();
        write!(f, "DeviceTensor<{element}>{:?}", self.shape)
    }
}
