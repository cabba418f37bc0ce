use std::ptr;

use openaclnn_sys as sys;

use crate::error::{Result, check};
use crate::ops::Queued;

/// An ordered queue of work.
///
/// Its methods are the functions of the crate's root, and [`ops`](Self::ops) has those of
/// [`ops`](crate::ops). They may return before the work has run, unless an output is a host array or
/// has a shape that depends on the data. Host inputs have been read by then, and a
/// [`DeviceTensor`](crate::DeviceTensor) waits for its work by itself, so nothing stays borrowed.
///
/// A failure that depends on data, such as a bad index, may come late: from
/// [`synchronize`](Self::synchronize), or from the next call with a host output. Until then, calls
/// that have to wait for the stream fail with it too. Dropping a stream waits, but reports nothing.
///
/// It is [`Send`] and [`Sync`].
///
/// ```
/// use openaclnn::{DeviceTensor, Stream};
///
/// let stream = Stream::new()?;
/// let mut counts = DeviceTensor::<i32>::zeros(&[4])?;
/// stream.put(&mut counts, &[3, 0, 3], &[1, 1, 1], true)?;
/// stream.foreach_sub_scalar_in_place([&mut counts], 1)?;
/// stream.synchronize()?;
/// assert_eq!(counts.to_vec()?, [0, -1, -1, 1]);
/// # Ok::<(), openaclnn::Error>(())
/// ```
#[derive(Debug)]
pub struct Stream {
    handle: *mut sys::openaclnnStream,
}

// SAFETY: any thread may use a stream, also while others do.
unsafe impl Send for Stream {}
// SAFETY: as above.
unsafe impl Sync for Stream {}

impl Stream {
    /// Creates a stream.
    ///
    /// # Errors
    ///
    /// If the runtime cannot start, or has no more streams.
    pub fn new() -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the pointers are to locals.
        check(|error| unsafe { sys::openaclnnCreateStream(&mut handle, error) })?;
        Ok(Self { handle })
    }

    /// Every operator of [`ops`](crate::ops), queued here: `stream.ops().relu(&x, &mut y)`.
    pub fn ops(&self) -> Queued<'_> {
        Queued(self)
    }

    /// Waits until the queued work has run.
    ///
    /// # Errors
    ///
    /// The first failure of that work. It is reported once, and the stream remains usable.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is live.
        check(|error| unsafe { sys::openaclnnSynchronizeStream(self.handle, error) })
    }

    pub(crate) fn handle(&self) -> *mut sys::openaclnnStream {
        self.handle
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the stream is live, and no other thread has it.
        unsafe { sys::openaclnnDestroyStream(self.handle, ptr::null_mut()) };
    }
}
