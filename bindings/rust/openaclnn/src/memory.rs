//! Device memory, and the order of the streams that use it.

use std::ptr;
use std::sync::{Arc, Mutex, Weak};

use openaclnn_sys as sys;

use crate::error::{Result, check, try_with_capacity};
use crate::queue::{Queue, lock};
use crate::runtime::{Context, Handle};

/// An allocation, freed on drop. Its owner sees to it that no queued work uses it by then.
#[derive(Debug)]
pub(crate) struct Block {
    start: Handle,
    len: usize,
}

impl Block {
    /// The content is undefined. A block of no bytes has the address NULL, and is never shown to
    /// the runtime, which may refuse NULL whatever the size.
    pub fn new(len: usize, _: &Context) -> Result<Self> {
        let mut start = ptr::null_mut();
        if len > 0 {
            // SAFETY: the pointer is to a local.
            check(unsafe { sys::aclrtMalloc(&mut start, len, sys::ACL_MEM_MALLOC_HUGE_FIRST) })?;
        }
        let start = Handle(start);
        Ok(Self { start, len })
    }

    pub fn zeroed(len: usize, context: &Context) -> Result<Self> {
        let block = Self::new(len, context)?;
        if len > 0 {
            // SAFETY: the range is the block.
            check(unsafe { sys::aclrtMemset(block.start.0, len, 0, len) })?;
        }
        Ok(block)
    }

    pub fn upload(bytes: &[u8], context: &Context) -> Result<Self> {
        let (len, kind) = (bytes.len(), sys::ACL_MEMCPY_HOST_TO_DEVICE);
        let block = Self::new(len, context)?;
        if len > 0 {
            let from = bytes.as_ptr().cast();
            // SAFETY: both sides hold `len` bytes.
            check(unsafe { sys::aclrtMemcpy(block.start.0, len, from, len, kind) })?;
        }
        Ok(block)
    }

    /// # Safety
    ///
    /// `to` must have room for the block, and any bytes must be valid there.
    pub unsafe fn download(&self, to: *mut u8, _: &Context) -> Result<()> {
        let (len, kind) = (self.len, sys::ACL_MEMCPY_DEVICE_TO_HOST);
        if len == 0 {
            return Ok(());
        }
        // SAFETY: both sides hold `len` bytes.
        check(unsafe { sys::aclrtMemcpy(to.cast(), len, self.start.0, len, kind) })
    }

    pub fn to_bytes(&self, context: &Context) -> Result<Vec<u8>> {
        let mut bytes = try_with_capacity(self.len)?;
        // SAFETY: the copy fills the room that was reserved.
        unsafe {
            self.download(bytes.as_mut_ptr(), context)?;
            bytes.set_len(self.len);
        }
        Ok(bytes)
    }

    pub fn start(&self) -> *mut u8 {
        self.start.0.cast()
    }

    pub fn len(&self) -> usize {
        self.len
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if self.len > 0 {
            // The thread that drops a tensor may never have made a call.
            let _context = Context::enter();
            // SAFETY: the block is ours, and is not used again.
            let _ = check(unsafe { sys::aclrtFree(self.start.0) });
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Write,
}

/// Work that a stream may not have run yet. A stream that is gone has run all of its work.
#[derive(Debug)]
struct PendingUse {
    queue: Weak<Mutex<Queue>>,
    access: Access,
}

/// A block that queued work may use after the borrow that queued it has ended.
///
/// The block remembers those streams, rather than a guard remembering the block, so that no
/// destructor has to run for this to be sound.
#[derive(Debug)]
pub(crate) struct TrackedBlock {
    block: Block,
    /// Locked before any queue.
    uses: Mutex<Vec<PendingUse>>,
}

impl TrackedBlock {
    pub fn new(block: Block) -> Self {
        let uses = Mutex::default();
        Self { block, uses }
    }

    pub fn block(&self) -> &Block {
        &self.block
    }

    /// Waits for the work that `access` would race with, and reports its failure. Work on `queue`
    /// is in order already.
    pub fn wait_for(&self, access: Access, queue: Option<&Arc<Mutex<Queue>>>) -> Result<()> {
        let mut result = Ok(());
        lock(&self.uses).retain(|pending| {
            let in_order = queue.is_some_and(|queue| pending.is_on(queue));
            if in_order || access.max(pending.access) == Access::Read {
                return true;
            }
            if let Some(other) = pending.queue.upgrade() {
                let waited = lock(&other).wait();
                if result.is_ok() {
                    result = waited;
                }
            }
            false
        });
        result
    }

    pub fn record(&self, access: Access, queue: &Arc<Mutex<Queue>>) {
        let mut uses = lock(&self.uses);
        uses.retain(|pending| pending.queue.strong_count() > 0);
        match uses.iter_mut().find(|pending| pending.is_on(queue)) {
            Some(pending) => pending.access = pending.access.max(access),
            None => uses.push(PendingUse {
                queue: Arc::downgrade(queue),
                access,
            }),
        }
    }
}

impl PendingUse {
    fn is_on(&self, queue: &Arc<Mutex<Queue>>) -> bool {
        ptr::eq(self.queue.as_ptr(), Arc::as_ptr(queue))
    }
}

impl Drop for TrackedBlock {
    fn drop(&mut self) {
        // The stream keeps a failure for its owner.
        let _ = self.wait_for(Access::Write, None);
    }
}
