//! The arguments of one call that hold no tensors, in the form that C takes.

use std::ffi::{CString, c_char};

use openaclnn_sys as sys;

use crate::element::Element;
use crate::error::{Error, Result, created};

type Create<T, D> = unsafe extern "C" fn(*const T, u64) -> *mut D;
type Destroy<D> = unsafe extern "C" fn(*const D) -> i32;

/// Owns what its methods point to, until it is dropped.
#[derive(Default)]
pub(crate) struct Attributes {
    /// One for each descriptor that no list owns.
    destructors: Vec<Box<dyn FnOnce()>>,
    strings: Vec<CString>,
}

#[allow(dead_code, reason = "the spec need not use every kind of argument")]
impl Attributes {
    pub fn scalar<T: Element>(&mut self, mut value: T) -> Result<*mut sys::aclScalar> {
        // SAFETY: an element has the layout of its data type, and is copied. The result is new.
        unsafe {
            let scalar = sys::aclCreateScalar((&raw mut value).cast(), T::DATA_TYPE);
            self.own(scalar, sys::aclDestroyScalar)
        }
    }

    pub fn scalars(&mut self, values: &[impl Element]) -> Result<*mut sys::aclScalarList> {
        let mut unlisted = Self::default();
        let members = (values.iter())
            .map(|&value| Ok(unlisted.scalar(value)?.cast_const()))
            .collect::<Result<Vec<_>>>()?;
        // SAFETY: the members are live, each is listed once, and the list becomes their one owner.
        let list = unsafe {
            self.array(
                &members,
                sys::aclCreateScalarList,
                sys::aclDestroyScalarList,
            )
        }?;
        unlisted.destructors.clear();
        Ok(list)
    }

    pub fn ints(&mut self, values: &[i64]) -> Result<*mut sys::aclIntArray> {
        // SAFETY: any values will do.
        unsafe { self.array(values, sys::aclCreateIntArray, sys::aclDestroyIntArray) }
    }

    pub fn floats(&mut self, values: &[f32]) -> Result<*mut sys::aclFloatArray> {
        // SAFETY: any values will do.
        unsafe { self.array(values, sys::aclCreateFloatArray, sys::aclDestroyFloatArray) }
    }

    pub fn bools(&mut self, values: &[bool]) -> Result<*mut sys::aclBoolArray> {
        // SAFETY: any values will do.
        unsafe { self.array(values, sys::aclCreateBoolArray, sys::aclDestroyBoolArray) }
    }

    pub fn string(&mut self, text: &str) -> Result<*mut c_char> {
        let refusal = |_| Error::invalid(format!("the string {text:?} holds a null character"));
        self.strings.push(CString::new(text).map_err(refusal)?);
        Ok(self.strings[self.strings.len() - 1].as_ptr().cast_mut())
    }

    /// # Safety
    ///
    /// `create` must take these values, and copy them into a new descriptor that `destroy` takes.
    unsafe fn array<T, D: 'static>(
        &mut self,
        values: &[T],
        create: Create<T, D>,
        destroy: Destroy<D>,
    ) -> Result<*mut D> {
        // SAFETY: the slice is as long as stated, and the caller vouches for the rest.
        unsafe { self.own(create(values.as_ptr(), values.len() as u64), destroy) }
    }

    /// # Safety
    ///
    /// The descriptor must be null, or have no other owner and be one that `destroy` takes.
    unsafe fn own<D: 'static>(&mut self, new: *mut D, destroy: Destroy<D>) -> Result<*mut D> {
        let descriptor = created(new)?;
        self.destructors.push(Box::new(move || {
            // SAFETY: the descriptor is live. Queued work does not need it.
            unsafe { destroy(descriptor) };
        }));
        Ok(descriptor)
    }
}

impl Drop for Attributes {
    fn drop(&mut self) {
        self.destructors.drain(..).for_each(|destroy| destroy());
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::error::check;

    #[test]
    fn arrays_and_strings_reach_c_whole() -> Result<()> {
        let mut attributes = Attributes::default();
        let (floats, bools) = (attributes.floats(&[1., 2.])?, attributes.bools(&[true; 3])?);
        let text = attributes.string("mean")?;
        let mut sizes = [0; 2];
        // SAFETY: all three live as long as `attributes`.
        unsafe {
            check(sys::aclGetFloatArraySize(floats, &mut sizes[0]))?;
            check(sys::aclGetBoolArraySize(bools, &mut sizes[1]))?;
            assert_eq!(CStr::from_ptr(text), c"mean");
        }
        assert_eq!(sizes, [2, 3]);
        assert!(attributes.string("me\0an").is_err());
        Ok(())
    }
}
