use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::queue::{Queue, lock};

/// An ordered queue of work.
///
/// Its methods are the operators of the crate. They may return before the work has run, unless an
/// output is a host array. Host inputs have been read by then, and a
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
    queue: Arc<Mutex<Queue>>,
}

impl Stream {
    /// Creates a stream.
    ///
    /// # Errors
    ///
    /// If the runtime cannot start, or has no more streams.
    pub fn new() -> Result<Self> {
        let queue = Arc::new(Mutex::new(Queue::new()?));
        Ok(Self { queue })
    }

    /// Waits until the queued work has run.
    ///
    /// # Errors
    ///
    /// The first failure of that work. It is reported once, and the stream remains usable.
    pub fn synchronize(&self) -> Result<()> {
        lock(&self.queue).synchronize()
    }

    pub(crate) fn queue(&self) -> &Arc<Mutex<Queue>> {
        &self.queue
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Tensors take a queue that they can no longer reach for one that has finished.
        let _ = self.synchronize();
    }
}
