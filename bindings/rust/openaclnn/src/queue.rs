//! A stream of the runtime, with what its queued work still needs.

use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use openaclnn_sys as sys;

use crate::error::{Error, Result, check};
use crate::memory::Block;
use crate::runtime::{Context, Handle};

/// A program that never waits would keep its temporaries for ever. Past either limit, we wait.
const MAX_TEMPORARIES: usize = 4096;
const MAX_TEMPORARY_BYTES: usize = 256 << 20;

/// No code of the user runs under a lock of this crate, so poison tells nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug)]
pub(crate) struct Queue {
    stream: Handle,
    busy: bool,
    temporaries: Vec<Block>,
    temporary_bytes: usize,
    /// The runtime reports a failure once, to whoever waits first. It is kept for the owner.
    failure: Option<Error>,
}

impl Queue {
    pub fn new() -> Result<Self> {
        let _context = Context::enter()?;
        let mut stream = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        check(unsafe { sys::aclrtCreateStream(&mut stream) })?;
        Ok(Self {
            stream: Handle(stream),
            busy: false,
            temporaries: Vec::new(),
            temporary_bytes: 0,
            failure: None,
        })
    }

    /// Runs `launch` on the stream, and keeps `temporaries` until its work has run.
    pub fn submit(
        &mut self,
        temporaries: impl IntoIterator<Item = Block>,
        launch: impl FnOnce(sys::aclrtStream) -> i32,
    ) -> Result<()> {
        if self.temporaries.len() > MAX_TEMPORARIES || self.temporary_bytes > MAX_TEMPORARY_BYTES {
            self.drain();
        }
        for block in temporaries {
            self.temporary_bytes += block.len();
            self.temporaries.push(block);
        }
        // Even a launch that fails may have queued a part of its work.
        self.busy = true;
        check(launch(self.stream.0))
    }

    /// Waits, and hands over the first failure since the last time.
    pub fn synchronize(&mut self) -> Result<()> {
        self.drain();
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Waits, and shows a failure without taking it from [`Self::synchronize`].
    pub fn wait(&mut self) -> Result<()> {
        self.drain();
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn drain(&mut self) {
        if !self.busy {
            return;
        }
        let waited = Context::enter().and_then(|_context| {
            // SAFETY: the stream lives as long as `self`.
            check(unsafe { sys::aclrtSynchronizeStream(self.stream.0) })
        });
        self.failure = self.failure.take().or(waited.err());
        self.busy = false;
        self.temporaries.clear();
        self.temporary_bytes = 0;
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.drain();
        if let Ok(_context) = Context::enter() {
            // SAFETY: the stream is ours, and is not used again.
            let _ = check(unsafe { sys::aclrtDestroyStream(self.stream.0) });
        }
    }
}

/// Runs `work` on a queue that nobody else uses, and waits for it. On a shared stream, one thread
/// could be handed the failure of another.
pub(crate) fn with_private_queue(work: impl FnOnce(&mut Queue) -> Result<()>) -> Result<()> {
    static IDLE: Mutex<Vec<Queue>> = Mutex::new(Vec::new());
    let idle = lock(&IDLE).pop();
    let mut queue = idle.map_or_else(Queue::new, Ok)?;
    let result = work(&mut queue).and(queue.synchronize());
    lock(&IDLE).push(queue);
    result
}
