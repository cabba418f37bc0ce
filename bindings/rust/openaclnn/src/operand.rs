//! A strided tensor of any element type.

use std::{ptr, slice};

use ndarray::SliceInfoElem;
use openaclnn_sys as sys;
use smallvec::SmallVec;

use crate::buffer::Buffer;
use crate::element::Element;
use crate::error::{Error, ErrorKind, Result, check, try_filled};

// Extents and strides go to C as they are.
const _: () = assert!(size_of::<usize>() == size_of::<i64>());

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
    pub buffer: Option<&'a Buffer>,
    /// Where `offset` counts from. Null for a buffer that the host cannot reach.
    start: *mut u8,
    /// Elements to the one at index 0 on every axis.
    offset: isize,
    shape: SmallVec<[usize; 4]>,
    strides: SmallVec<[isize; 4]>,
}

// SAFETY: an operand stands for a reference to elements that are `Send` and `Sync`.
unsafe impl Send for Operand<'_> {}
// SAFETY: as above.
unsafe impl Sync for Operand<'_> {}

fn row_major(shape: &[usize]) -> SmallVec<[isize; 4]> {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
    (0..shape.len()).map(stride).collect()
}

impl<'a> Operand<'a> {
    /// # Safety
    ///
    /// The arguments must describe elements that are valid for `'a`, within ndarray's limits:
    /// neither the product of the non-zero extents nor any distance exceeds `isize::MAX`.
    pub unsafe fn on_host<T: Element>(first: *const T, shape: &[usize], strides: &[isize]) -> Self {
        Self {
            data_type: T::DATA_TYPE,
            element_size: size_of::<T>(),
            buffer: None,
            start: first.cast_mut().cast(),
            offset: 0,
            shape: SmallVec::from_slice(shape),
            strides: SmallVec::from_slice(strides),
        }
    }

    /// Row-major elements that fill `buffer`.
    ///
    /// # Safety
    ///
    /// As for [`Self::dense_in`].
    pub unsafe fn on_device<T: Element>(buffer: &'a Buffer, shape: &[usize]) -> Self {
        // SAFETY: the first has no elements, and the caller vouches for the second.
        unsafe { Self::on_host::<T>(ptr::null(), &[0], &[0]).dense_in(buffer, shape) }
    }

    /// Row-major elements of this one's type, which fill `buffer`.
    ///
    /// # Safety
    ///
    /// The buffer must be of the size that `shape` takes, and `shape` within ndarray's limits.
    pub unsafe fn dense_in<'b>(&self, buffer: &'b Buffer, shape: &[usize]) -> Operand<'b> {
        self.dense(Some(buffer), buffer.host_address(), shape)
    }

    fn dense<'b>(
        &self,
        buffer: Option<&'b Buffer>,
        start: *mut u8,
        shape: &[usize],
    ) -> Operand<'b> {
        Operand {
            data_type: self.data_type,
            element_size: self.element_size,
            buffer,
            start,
            offset: 0,
            shape: SmallVec::from_slice(shape),
            strides: row_major(shape),
        }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// It points into `self`.
    pub fn to_c(&self) -> sys::openaclnnArray {
        sys::openaclnnArray {
            buffer: self.buffer.map_or(ptr::null_mut(), Buffer::handle),
            data: self.buffer.map_or(self.start.cast(), |_| ptr::null_mut()),
            offset: self.offset as i64,
            shape: self.shape.as_ptr().cast(),
            strides: self.strides.as_ptr().cast(),
            rank: self.shape.len().try_into().unwrap_or(i32::MAX),
            dtype: self.data_type,
        }
    }

    pub fn transposed(&self) -> Self {
        let mut transposed = self.clone();
        transposed.shape.reverse();
        transposed.strides.reverse();
        transposed
    }

    /// Some of the elements, each once, by the rules of ndarray.
    pub fn slice(&self, parts: &[SliceInfoElem]) -> Result<Self> {
        let refusal = |kind, fault: String| {
            let message = format!("a slice of a tensor of shape {:?} {fault}", self.shape());
            Error::refusal(kind, message)
        };
        let named = parts.iter().filter(|part| !part.is_new_axis()).count();
        if named != self.shape.len() {
            return Err(refusal(ErrorKind::Index, format!("names {named} axes")));
        }
        let mut sliced = self.clone();
        let mut axis = 0;
        for &part in parts {
            // `past` is 1 for the bound of a range, which may be the extent itself.
            let position = |index: isize, past: isize| {
                let extent = sliced.shape[axis] as isize;
                let position = if index < 0 { index + extent } else { index };
                if position >= 0 && position - past < extent {
                    return Ok(position);
                }
                let fault = format!("has {part}, which is out of range for the extent {extent}");
                Err(refusal(ErrorKind::Index, fault))
            };
            match part {
                SliceInfoElem::NewAxis => {
                    sliced.shape.insert(axis, 1);
                    sliced.strides.insert(axis, 0);
                    axis += 1;
                }
                SliceInfoElem::Index(index) => {
                    sliced.offset += position(index, 0)? * sliced.strides.remove(axis);
                    sliced.shape.remove(axis);
                }
                SliceInfoElem::Slice { step: 0, .. } => {
                    return Err(refusal(ErrorKind::Value, "has a step of 0".into()));
                }
                SliceInfoElem::Slice { start, end, step } => {
                    let start = position(start, 1)?;
                    let end = position(end.unwrap_or(sliced.shape[axis] as isize), 1)?;
                    let extent = ((end - start).max(0) as usize).div_ceil(step.unsigned_abs());
                    if extent > 0 {
                        let first = if step < 0 { end - 1 } else { start };
                        sliced.offset += first * sliced.strides[axis];
                    }
                    sliced.strides[axis] *= if extent > 1 { step } else { 1 };
                    sliced.shape[axis] = extent;
                    axis += 1;
                }
            }
        }
        if sliced.len() == 0 {
            sliced.offset = 0;
        }
        Ok(sliced)
    }

    /// # Safety
    ///
    /// The elements of `self` must be borrowed exclusively, and not be read if this fails.
    pub unsafe fn copy_from(&self, source: &Operand<'_>) -> Result<()> {
        // SAFETY: both describe borrowed elements, and the caller may write those of `self`.
        check(|error| unsafe { sys::openaclnnCopy(&self.to_c(), &source.to_c(), error) })?;
        // SAFETY: the same, and all are written now. After a failure they may be uninitialised.
        unsafe { self.normalize_bools() };
        Ok(())
    }

    /// # Safety
    ///
    /// `target` must be borrowed exclusively, hold as many elements of this type, and not be read
    /// if this fails.
    pub unsafe fn copy_to(&self, target: *mut u8) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.dense(None, target, self.shape()).copy_from(self) }
    }

    /// To a device any byte but 0 is true. In Rust only 1 may be, so this follows every write.
    ///
    /// # Safety
    ///
    /// The elements must be borrowed exclusively.
    pub unsafe fn normalize_bools(&self) {
        if self.data_type != sys::ACL_BOOL || self.start.is_null() {
            return;
        }
        self.for_each_run(&mut |run, len| {
            // SAFETY: a run holds elements only, which the caller may write.
            let bytes = unsafe { slice::from_raw_parts_mut(run, len) };
            // Most outputs need no write, and this pass is vectorised.
            if bytes.iter().fold(0, |any, byte| any | byte) > 1 {
                bytes.iter_mut().for_each(|byte| *byte = (*byte).min(1));
            }
        });
    }

    /// Shows the elements to `action`, in row-major order and in runs. Those that the host cannot
    /// reach are waited for and fetched.
    pub fn read(&self, action: &mut dyn FnMut(&[u8])) -> Result<()> {
        if self.start.is_null() {
            let words = (self.len() * self.element_size).div_ceil(size_of::<u128>());
            let mut fetched = try_filled(0u128, words)?;
            let start = fetched.as_mut_ptr().cast();
            // SAFETY: `fetched` is ours, is large enough, and is aligned for any element.
            unsafe { self.copy_to(start) }?;
            return self.dense(None, start, self.shape()).read(action);
        }
        // SAFETY: a run holds elements only, and elements have no padding.
        self.for_each_run(&mut |run, len| action(unsafe { slice::from_raw_parts(run, len) }));
        Ok(())
    }

    /// Gives the address and the size in bytes of each run of adjacent elements.
    fn for_each_run(&self, action: &mut dyn FnMut(*mut u8, usize)) {
        if self.len() == 0 {
            return;
        }
        let size = self.element_size as isize;
        let (mut len, mut axes) = (size, Vec::new());
        for (&extent, &stride) in self.shape.iter().zip(&self.strides).rev() {
            match extent as isize {
                1 => {}
                extent if axes.is_empty() && stride * size == len => len *= extent,
                extent => axes.insert(0, (extent, stride * size)),
            }
        }
        let first = self.start.wrapping_offset(self.offset * size);
        visit(first, &axes, &mut |run| action(run, len as usize));
    }
}

/// `axes` has the extent and the step in bytes of each axis, outermost first.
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

    #[test]
    fn any_true_byte_becomes_a_valid_bool_and_gaps_stay() -> Result<()> {
        let mut bytes = [0u8, 7, 1, 7, 2, 7, 255];
        let mut back = [9u8; 4];
        // SAFETY: both are borrowed exclusively, and nothing reads them as `bool`.
        unsafe {
            let flags = Operand::on_host(bytes.as_mut_ptr().cast::<bool>(), &[4], &[2]);
            flags.copy_to(back.as_mut_ptr())?;
            flags.normalize_bools();
        }
        assert_eq!((back, bytes), ([0, 1, 1, 1], [0, 7, 1, 7, 1, 7, 1]));
        Ok(())
    }

    #[test]
    fn a_refused_copy_leaves_its_target_alone() {
        let (mut target, source) = ([7u8], [true; 2]);
        // SAFETY: the target is borrowed exclusively, and nothing reads it as `bool`.
        let copied = unsafe {
            let flags = Operand::on_host(target.as_mut_ptr().cast::<bool>(), &[1], &[1]);
            flags.copy_from(&Operand::on_host(source.as_ptr(), &[2], &[1]))
        };
        assert!(copied.is_err());
        assert_eq!(target, [7]);
    }
}
