use openaclnn_sys as sys;

use crate::error::{Error, Result, static_text};

/// Where operators run. The first call into the library decides, for the life of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The library's own kernels.
    Cpu,
    /// An Ascend device, through the vendor's libraries.
    Npu,
}

/// The version of the native library, such as `0.2.0`.
pub fn version() -> &'static str {
    // SAFETY: the text lives as long as the process.
    unsafe { static_text(sys::openaclnnGetVersion()) }
}

/// The back end in use. `OPENACLNN_BACKEND` overrides the choice.
pub fn backend() -> Backend {
    // SAFETY: the text lives as long as the process.
    match unsafe { static_text(sys::openaclnnGetBackend()) } {
        "cpu" => Backend::Cpu,
        _ => Backend::Npu,
    }
}

/// Why that back end was chosen, and where the library looked for a device.
pub fn backend_reason() -> &'static str {
    // SAFETY: the text lives as long as the process.
    unsafe { static_text(sys::openaclnnGetBackendReason()) }
}

/// The instruction set of the CPU kernels, such as `avx2`.
pub fn instruction_set() -> &'static str {
    // SAFETY: the text lives as long as the process.
    unsafe { static_text(sys::openaclnnGetInstructionSet()) }
}

/// How many threads an operator may use on the CPU, the caller included.
pub fn thread_count() -> u32 {
    // SAFETY: the call has no preconditions.
    unsafe { sys::openaclnnGetThreadCount() }
}

/// Sets [`thread_count`] for the whole process. Results do not depend on it.
///
/// # Errors
///
/// If `count` is not from 1 to 1024.
pub fn set_thread_count(count: u32) -> Result<()> {
    // SAFETY: the call has no preconditions.
    match unsafe { sys::openaclnnSetThreadCount(count) } {
        sys::ACL_SUCCESS => Ok(()),
        status => Err(Error::recent(status)),
    }
}
