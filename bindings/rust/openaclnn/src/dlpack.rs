//! Hands a tensor to another library, by version 1.0 of DLPack.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use openaclnn_sys as sys;

use crate::device_tensor::DeviceTensor;
use crate::element::Element;

/// An exported tensor, which owns its memory. See [`DeviceTensor::into_dlpack`].
#[derive(Debug)]
pub struct DlPackTensor(NonNull<Managed>);

// SAFETY: it owns a `DeviceTensor`, and gives no access to it.
unsafe impl Send for DlPackTensor {}
// SAFETY: as above.
unsafe impl Sync for DlPackTensor {}

impl DlPackTensor {
    /// The `DLManagedTensorVersioned*`. Whoever takes it calls its deleter, once, on any thread.
    #[must_use = "the memory leaks unless the deleter is called"]
    pub fn into_raw(self) -> NonNull<c_void> {
        ManuallyDrop::new(self).0.cast()
    }
}

impl Drop for DlPackTensor {
    fn drop(&mut self) {
        // SAFETY: it is live, and has no other owner.
        unsafe { (self.0.as_ref().deleter)(self.0.as_ptr()) };
    }
}

/// `DLManagedTensorVersioned`.
#[repr(C)]
struct Managed {
    version: [u32; 2],
    owner: *mut c_void,
    deleter: unsafe extern "C" fn(*mut Managed),
    flags: u64,
    // From here on, its `DLTensor`.
    data: *mut c_void,
    device: [i32; 2],
    ndim: i32,
    type_code: u8,
    bits: u8,
    lanes: u16,
    shape: *const usize,
    strides: *const isize,
    byte_offset: u64,
}

const FIRST_CPU: [i32; 2] = [1, 0];

/// What a `Managed` points into.
struct Owner<T> {
    tensor: DeviceTensor<T>,
    strides: Vec<isize>,
}

unsafe extern "C" fn delete<T>(managed: *mut Managed) {
    // SAFETY: `into_dlpack` has boxed both, and a deleter is called once.
    drop(unsafe { Box::from_raw(Box::from_raw(managed).owner.cast::<Owner<T>>()) });
}

/// The `DLDataTypeCode`.
fn type_code(data_type: sys::aclDataType) -> u8 {
    match data_type {
        sys::ACL_INT8 | sys::ACL_INT16 | sys::ACL_INT32 | sys::ACL_INT64 => 0,
        sys::ACL_UINT8 | sys::ACL_UINT16 | sys::ACL_UINT32 | sys::ACL_UINT64 => 1,
        sys::ACL_FLOAT16 | sys::ACL_FLOAT | sys::ACL_DOUBLE => 2,
        sys::ACL_BF16 => 4,
        sys::ACL_COMPLEX64 | sys::ACL_COMPLEX128 => 5,
        sys::ACL_BOOL => 6,
        _ => unreachable!("no element has another type"),
    }
}

impl<T: Element> DeviceTensor<T> {
    /// Gives the tensor away through DLPack, without a copy. It takes `self`, since no borrow could
    /// bind the library that receives it.
    ///
    /// # Errors
    ///
    /// Returns the tensor if its memory is not the host's: on an NPU, and in strict mode.
    pub fn into_dlpack(self) -> Result<DlPackTensor, Self> {
        let (Some(data), Ok(ndim)) = (self.host_address(), i32::try_from(self.ndim())) else {
            return Err(self);
        };
        let owner = Box::new(Owner {
            strides: self.operand().strides().to_vec(),
            tensor: self,
        });
        let managed = Box::new(Managed {
            version: [1, 0],
            deleter: delete::<T>,
            flags: 0,
            data: if owner.tensor.is_empty() {
                ptr::null_mut()
            } else {
                data.cast()
            },
            device: FIRST_CPU,
            ndim,
            type_code: type_code(T::DATA_TYPE),
            bits: 8 * size_of::<T>() as u8,
            lanes: 1,
            shape: owner.tensor.shape().as_ptr(),
            strides: owner.strides.as_ptr(),
            byte_offset: 0,
            owner: Box::into_raw(owner).cast(),
        });
        Ok(DlPackTensor(NonNull::from(Box::leak(managed))))
    }
}
