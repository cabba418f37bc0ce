//! Starts the runtime, and gives each thread the context that the crate works in.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::ptr;
use std::sync::OnceLock;

use openaclnn_sys as sys;

use crate::error::{Result, check};

/// A context, a stream or a block of device memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handle(pub *mut c_void);

// SAFETY: the runtime takes its handles from any thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

/// While this lives, the crate's context is current. One that the program had set comes back after.
pub(crate) struct Context {
    displaced: Option<Handle>,
    _this_thread: PhantomData<*const ()>,
}

impl Context {
    pub fn enter() -> Result<Self> {
        static OURS: OnceLock<Result<Handle>> = OnceLock::new();
        let previous = current_context().ok();
        let ours = OURS.get_or_init(start).clone()?;
        if previous != Some(ours) {
            // SAFETY: the context lives as long as the process, because we never reset its device.
            check(unsafe { sys::aclrtSetCurrentContext(ours.0) })?;
        }
        Ok(Self {
            displaced: previous.filter(|&context| context != ours),
            _this_thread: PhantomData,
        })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Some(context) = self.displaced {
            // SAFETY: it was current a moment ago.
            let _ = check(unsafe { sys::aclrtSetCurrentContext(context.0) });
        }
    }
}

fn current_context() -> Result<Handle> {
    let mut context = ptr::null_mut();
    // SAFETY: the pointer is to a local.
    check(unsafe { sys::aclrtGetCurrentContext(&mut context) })?;
    Ok(Handle(context))
}

/// Opens the device that the program has chosen, or device 0, for the life of the process.
fn start() -> Result<Handle> {
    // SAFETY: NULL asks for the defaults, and the other pointer is to a local.
    unsafe {
        match check(sys::aclInit(ptr::null())) {
            Err(error) if error.status() != sys::ACL_ERROR_REPEAT_INITIALIZE => return Err(error),
            _ => {}
        }
        let mut device = 0;
        let chosen = check(sys::aclrtGetDevice(&mut device)).is_ok();
        check(sys::aclrtSetDevice(if chosen { device } else { 0 }))?;
    }
    current_context()
}

/// Whether operators take host memory. Where they do, a launch has run when it returns.
pub(crate) fn runs_on_host_memory() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    // SAFETY: the call has no preconditions.
    let strict = || unsafe { sys::openaclnnIsStrict() };
    *ANSWER.get_or_init(|| crate::backend() == crate::Backend::Cpu && !strict())
}

/// # Safety
///
/// `text` must be a C string that lives as long as the process.
pub(crate) unsafe fn static_text(text: *const c_char) -> &'static str {
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text) };
    // A path in the text need not be UTF-8.
    let first_chunk = text.to_bytes().utf8_chunks().next();
    first_chunk.map_or("", |chunk| chunk.valid())
}
