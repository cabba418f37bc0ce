use std::ffi::{CStr, c_char};
use std::fmt;

use openaclnn_sys as sys;

/// The result of a call that the library may refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused or failed call. A refused operator has written nothing.
///
/// ```
/// let error = openaclnn::put(&mut [1, 2, 3], &[7], &[0], false).unwrap_err();
/// assert_eq!(error.kind(), openaclnn::ErrorKind::Index);
/// assert_eq!(error.status(), 161002);
/// assert_eq!(error.status_name(), "ACLNN_ERR_PARAM_INVALID");
/// assert!(error.message().contains("index[0] is 7"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    status: i32,
    message: String,
}

/// What was wrong with a call. Match on this: one status covers several kinds, and the wording of a
/// message may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument's value, shape or layout.
    Value,
    /// An argument's element type.
    Type,
    /// An index or a dimension is out of range.
    Index,
    /// Memory ran out, on the host or on the device.
    Memory,
    /// The call may be valid, but the library cannot do it.
    Unimplemented,
    /// None of those, such as a fault of the device.
    Other,
}

impl ErrorKind {
    fn of(kind: sys::openaclnnErrorKind) -> Self {
        match kind {
            sys::OPENACLNN_ERROR_VALUE => Self::Value,
            sys::OPENACLNN_ERROR_TYPE => Self::Type,
            sys::OPENACLNN_ERROR_INDEX => Self::Index,
            sys::OPENACLNN_ERROR_MEMORY => Self::Memory,
            sys::OPENACLNN_ERROR_UNIMPLEMENTED => Self::Unimplemented,
            _ => Self::Other,
        }
    }
}

impl Error {
    /// The class of the fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The status of the C API.
    pub fn status(&self) -> i32 {
        self.status
    }

    /// The name that the C headers give to the status.
    pub fn status_name(&self) -> &'static str {
        // SAFETY: any status has a name, which lives as long as the process.
        unsafe { static_text(sys::openaclnnGetStatusName(self.status)) }
    }

    /// What was wrong, and what was needed.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The crate's own refusal of a value or a shape.
    pub(crate) fn invalid(message: String) -> Self {
        Self::refusal(ErrorKind::Value, message)
    }

    pub(crate) fn refusal(kind: ErrorKind, message: String) -> Self {
        Self {
            kind,
            status: sys::ACLNN_ERR_PARAM_INVALID,
            message,
        }
    }

    /// For a call that had only that member of its lists.
    pub(crate) fn of_member(mut self, member: usize) -> Self {
        self.message += &format!(" (where member 0 is member {member} of the lists)");
        self
    }

    /// Takes what this thread's last call has left, for a function that has no `openaclnnError`.
    pub(crate) fn recent(status: i32) -> Self {
        // SAFETY: the call has no preconditions.
        let kind = ErrorKind::of(unsafe { sys::openaclnnGetLastErrorKind() });
        // SAFETY: the text is NULL, or valid until this thread asks again.
        let message = unsafe {
            match sys::aclGetRecentErrMsg() {
                text if text.is_null() => "the call failed and left no message".into(),
                text => CStr::from_ptr(text).to_string_lossy().trim_end().into(),
            }
        };
        Self {
            kind,
            status,
            message,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.status_name();
        write!(f, "{} ({name}, {})", self.message, self.status)
    }
}

impl std::error::Error for Error {}

/// Calls a function of `openaclnn/run.h`, and turns what it reports into a `Result`.
pub(crate) fn check(call: impl FnOnce(*mut sys::openaclnnError) -> i32) -> Result<()> {
    let mut error = sys::openaclnnError {
        status: 0,
        kind: 0,
        message: [0; sys::OPENACLNN_MESSAGE_SIZE as usize],
    };
    match call(&mut error) {
        sys::ACL_SUCCESS => Ok(()),
        status => {
            // SAFETY: the message ends in a 0.
            let message = unsafe { CStr::from_ptr(error.message.as_ptr()) };
            Err(Error {
                kind: ErrorKind::of(error.kind),
                status,
                message: message.to_string_lossy().trim_end().into(),
            })
        }
    }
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

/// `len` copies of `value`, or an error where `Vec` would abort.
pub(crate) fn try_filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|reason| Error {
        kind: ErrorKind::Memory,
        status: sys::ACLNN_ERR_INNER,
        message: format!("no host memory for the copy of a tensor: {reason}"),
    })?;
    values.resize(len, value);
    Ok(values)
}
