use std::fmt;
use std::marker::PhantomData;

use ndarray::ArrayD;

use crate::element::Element;
use crate::error::{Error, Result, try_with_capacity};
use crate::memory::{Access, Block, TrackedBlock};
use crate::operand::Operand;
use crate::runtime::Context;
use crate::view::{View, ViewMut};

/// A row-major tensor that stays in device memory between calls.
///
/// Reading it, dropping it, or using it on another stream first waits for the queued work that this
/// would race with. It is [`Send`] and [`Sync`].
///
/// ```
/// use openaclnn::DeviceTensor;
///
/// let mut x = DeviceTensor::from_host(&[1f32, 2., 3.])?;
/// openaclnn::foreach_sub_scalar_in_place([&mut x], 0.5)?;
/// assert_eq!(x.to_vec()?, [0.5, 1.5, 2.5]);
/// # Ok::<(), openaclnn::Error>(())
/// ```
pub struct DeviceTensor<T> {
    memory: TrackedBlock,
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
        let bytes = Self::size_in_bytes(shape)?;
        let block = Block::zeroed(bytes, &Context::enter()?)?;
        Ok(Self::holding(block, shape.to_vec()))
    }

    /// Copies a host array, of any strides, to the device.
    ///
    /// # Errors
    ///
    /// If the device has no room, or `array` is on the device already.
    pub fn from_host<'a>(array: impl Into<View<'a, T>>) -> Result<Self> {
        let operand = array.into().operand;
        if operand.device.is_some() {
            let message = "from_host takes a host array, but was given a DeviceTensor";
            return Err(Error::invalid(message.into()));
        }
        let block = operand.upload(&Context::enter()?)?;
        let shape = operand.shape().iter().map(|&n| n as usize).collect();
        Ok(Self::holding(block, shape))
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
        if Self::size_in_bytes(shape)? != self.memory.block().len() {
            let message = format!(
                "a tensor of shape {:?} cannot take the shape {shape:?}",
                self.shape
            );
            return Err(Error::invalid(message));
        }
        self.shape = shape.to_vec();
        Ok(())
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
        self.memory.wait_for(Access::Read, None)?;
        let mut values = try_with_capacity(self.len())?;
        values.resize(self.len(), T::default());
        let target = ViewMut::from(&mut values).operand;
        // SAFETY: `values` is borrowed exclusively, and is as long as the block.
        unsafe { target.download(self.memory.block(), &Context::enter()?) }?;
        Ok(values)
    }

    /// As [`to_vec`](Self::to_vec), with the shape.
    ///
    /// # Errors
    ///
    /// As for `to_vec`.
    pub fn to_array(&self) -> Result<ArrayD<T>> {
        let array = ArrayD::from_shape_vec(self.shape(), self.to_vec()?);
        Ok(array.expect("the shape was checked when the tensor was made"))
    }

    pub(crate) fn operand(&self) -> Operand<'_> {
        let mut strides = vec![1; self.shape.len()];
        for axis in (1..strides.len()).rev() {
            strides[axis - 1] = strides[axis] * self.shape[axis] as isize;
        }
        let first = self.memory.block().start().cast::<T>();
        // SAFETY: the block holds these elements, and every shape keeps to the limits.
        let mut operand = unsafe { Operand::new(first, &self.shape, &strides) };
        operand.device = Some(&self.memory);
        operand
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

    fn holding(block: Block, shape: Vec<usize>) -> Self {
        Self {
            memory: TrackedBlock::new(block),
            shape,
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
