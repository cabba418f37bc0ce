use std::ptr;

use openaclnn_sys as sys;

use crate::error::{Result, check};

/// Memory of the device. The library keeps it for as long as queued work needs it.
#[derive(Debug)]
pub(crate) struct Buffer {
    handle: *mut sys::openaclnnBuffer,
    host_address: *mut u8,
}

// SAFETY: any thread may use a buffer. Its owner's borrows keep readers and writers apart.
unsafe impl Send for Buffer {}
// SAFETY: as above.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn zeroed(size: usize) -> Result<Self> {
        Self::create(size, true)
    }

    /// # Safety
    ///
    /// All of it must be written before any of it is read.
    pub unsafe fn uninit(size: usize) -> Result<Self> {
        Self::create(size, false)
    }

    pub fn handle(&self) -> *mut sys::openaclnnBuffer {
        self.handle
    }

    /// Null if the host cannot reach it. Where it can, work has run when its call returns.
    pub fn host_address(&self) -> *mut u8 {
        self.host_address
    }

    fn create(size: usize, cleared: bool) -> Result<Self> {
        let mut buffer = Self {
            handle: ptr::null_mut(),
            host_address: ptr::null_mut(),
        };
        let (handle, address) = (&raw mut buffer.handle, &raw mut buffer.host_address);
        // SAFETY: the pointers are to a local.
        check(|error| unsafe { sys::openaclnnCreateBuffer(size as u64, cleared, handle, error) })?;
        // SAFETY: the same, and the buffer is live.
        check(|error| unsafe { sys::openaclnnGetHostAddress(*handle, address.cast(), error) })?;
        Ok(buffer)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the handle is null or live, and no other thread has it.
        unsafe { sys::openaclnnDestroyBuffer(self.handle, ptr::null_mut()) };
    }
}
