//! A strided tensor of any element type, and its way to and from the device.

use std::{ptr, slice};

use openaclnn_sys as sys;

use crate::element::Element;
use crate::error::{Result, try_with_capacity};
use crate::memory::{Access, Block, TrackedBlock};
use crate::runtime::Context;

/// The elements are borrowed for `'a`. The gaps between them are not, and another thread may be
/// writing there. So nothing writes them, and no Rust code reads them or covers them with a slice.
///
/// The native kernels may load a gap, in one vector with the elements around it. Such a load stays
/// between the lowest and the highest element, hence in their allocation, and the lanes of the gap
/// are dropped unused. It happens in foreign machine code, where a racing load disturbs no writer,
/// so no result and no assumption of the Rust compiler depends on it.
#[derive(Clone, Debug)]
pub(crate) struct Operand<'a> {
    pub data_type: sys::aclDataType,
    pub element_size: usize,
    /// The element at index 0 on every axis.
    first: *mut u8,
    /// The extents, then the strides in elements.
    layout: Box<[i64]>,
    pub device: Option<&'a TrackedBlock>,
}

// SAFETY: an operand stands for a reference to elements that are `Send` and `Sync`.
unsafe impl Send for Operand<'_> {}
// SAFETY: as above.
unsafe impl Sync for Operand<'_> {}

/// The smallest range of memory that holds an operand, as a descriptor states it.
pub(crate) struct Storage {
    pub start: *mut u8,
    pub len: i64,
    /// Elements from `start` to the first element.
    pub offset: i64,
}

impl<'a> Operand<'a> {
    /// # Safety
    ///
    /// The arguments must describe elements that are valid for `'a`, within ndarray's limits:
    /// neither the product of the non-zero extents nor any distance exceeds `isize::MAX`.
    pub unsafe fn new<T: Element>(first: *const T, shape: &[usize], strides: &[isize]) -> Self {
        let extents = shape.iter().map(|&extent| extent as i64);
        Self {
            data_type: T::DATA_TYPE,
            element_size: size_of::<T>(),
            first: first.cast_mut().cast(),
            layout: extents.chain(strides.iter().map(|&s| s as i64)).collect(),
            device: None,
        }
    }

    /// A row-major operand of this one's type, in `memory`.
    ///
    /// # Safety
    ///
    /// The block must be of the size that `shape` takes, and `shape` within the limits of `new`.
    pub unsafe fn dense_in<'b>(&self, memory: &'b TrackedBlock, shape: &[i64]) -> Operand<'b> {
        let strides = (1..=shape.len()).map(|axis| shape[axis..].iter().product());
        Operand {
            data_type: self.data_type,
            element_size: self.element_size,
            first: memory.block().start(),
            layout: shape.iter().copied().chain(strides).collect(),
            device: Some(memory),
        }
    }

    pub fn shape(&self) -> &[i64] {
        &self.layout[..self.layout.len() / 2]
    }

    pub fn strides(&self) -> &[i64] {
        &self.layout[self.layout.len() / 2..]
    }

    pub fn len(&self) -> i64 {
        self.shape().iter().product()
    }

    pub fn storage(&self) -> Storage {
        let (mut below, mut len) = (0, 0);
        if self.len() > 0 {
            len = 1;
            for (extent, stride) in self.shape().iter().zip(self.strides()) {
                let reach = (extent - 1) * stride;
                below -= reach.min(0);
                len += reach.abs();
            }
        }
        Storage {
            start: self.first.wrapping_sub(below as usize * self.element_size),
            len,
            offset: below,
        }
    }

    /// Shows the elements to `action`, in row-major order and in runs. Those on the device are
    /// waited for and fetched.
    pub fn read(&self, mut action: impl FnMut(&[u8])) -> Result<()> {
        if let Some(memory) = self.device {
            memory.wait_for(Access::Read, None)?;
            action(&memory.block().to_bytes(&Context::enter()?)?);
            return Ok(());
        }
        let runs = self.runs();
        visit(self.first, &runs.axes, &mut |run| {
            // SAFETY: a run holds elements only, and elements have no padding.
            action(unsafe { slice::from_raw_parts(run, runs.len) });
        });
        Ok(())
    }

    /// Copies the elements of a host operand into a new block, in row-major order.
    pub fn upload(&self, context: &Context) -> Result<Block> {
        let runs = self.runs();
        if runs.axes.is_empty() {
            // SAFETY: the one run holds elements only, and elements have no padding.
            let bytes = unsafe { slice::from_raw_parts(self.first, runs.len) };
            return Block::upload(bytes, context);
        }
        let mut packed =
            try_with_capacity((self.len() as usize).saturating_mul(self.element_size))?;
        self.read(|run| packed.extend_from_slice(run))?;
        Block::upload(&packed, context)
    }

    /// The reverse of [`Self::upload`].
    ///
    /// # Safety
    ///
    /// The elements must be borrowed exclusively, and `block` must hold as many of the same type.
    pub unsafe fn download(&self, block: &Block, context: &Context) -> Result<()> {
        let runs = self.runs();
        let is_bool = self.data_type == sys::ACL_BOOL;
        if runs.axes.is_empty() && !is_bool {
            // SAFETY: the one run is as long as the block, and any bits are a number.
            return unsafe { block.download(self.first, context) };
        }
        let mut packed = block.to_bytes(context)?;
        if is_bool {
            // To a device any byte but 0 is true. In Rust only 1 may be.
            packed.iter_mut().for_each(|byte| *byte = (*byte).min(1));
        }
        let mut rest = &packed[..];
        visit(self.first, &runs.axes, &mut |run| {
            let bytes;
            (bytes, rest) = rest.split_at(runs.len);
            // SAFETY: the run is borrowed exclusively, and the bytes are valid elements.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), run, bytes.len()) };
        });
        Ok(())
    }

    fn runs(&self) -> Runs {
        let (mut len, mut axes) = (self.element_size, Vec::new());
        if self.len() == 0 {
            return Runs { len: 0, axes };
        }
        for (&extent, &stride) in self.shape().iter().zip(self.strides()).rev() {
            if extent > 1 {
                let step = stride as isize * self.element_size as isize;
                if axes.is_empty() && step == len as isize {
                    len *= extent as usize;
                } else {
                    axes.insert(0, (extent as isize, step));
                }
            }
        }
        Runs { len, axes }
    }
}

/// An operand as runs of adjacent elements.
struct Runs {
    /// Bytes in each run.
    len: usize,
    /// The extent and the step in bytes of each axis that leads from run to run, outermost first.
    axes: Vec<(isize, isize)>,
}

fn visit(start: *mut u8, axes: &[(isize, isize)], action: &mut impl FnMut(*mut u8)) {
    match axes {
        [] => action(start),
        [(extent, step), inner @ ..] => {
            for position in 0..*extent {
                visit(start.wrapping_offset(position * step), inner, action);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ViewMut;

    #[test]
    fn any_true_byte_of_a_device_arrives_as_a_valid_bool() -> Result<()> {
        let context = Context::enter()?;
        let block = Block::upload(&[0, 1, 2, 255], &context)?;
        let mut flags = [false; 4];
        // SAFETY: `flags` is borrowed exclusively, and is as long as the block.
        unsafe { ViewMut::from(&mut flags).operand.download(&block, &context) }?;
        // SAFETY: a `bool` is one initialised byte.
        let bytes = unsafe { flags.as_ptr().cast::<[u8; 4]>().read_volatile() };
        assert_eq!(bytes, [0, 1, 1, 1]);
        Ok(())
    }
}
