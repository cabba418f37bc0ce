use std::ffi::CStr;
use std::fmt;

use openaclnn_sys as sys;

use crate::runtime::static_text;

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
    fn of_last_failure() -> Self {
        // SAFETY: the call has no preconditions.
        match unsafe { sys::openaclnnGetLastErrorKind() } {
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
        Self {
            kind: ErrorKind::Value,
            status: sys::ACLNN_ERR_PARAM_INVALID,
            message,
        }
    }

    /// Takes the kind and the message that this thread's last call has left.
    pub(crate) fn recent(status: i32) -> Self {
        let kind = ErrorKind::of_last_failure();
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

/// The one place where a status becomes a `Result`.
pub(crate) fn check(status: i32) -> Result<()> {
    match status {
        sys::ACL_SUCCESS => Ok(()),
        _ => Err(Error::recent(status)),
    }
}

/// With valid arguments, a descriptor is refused only for lack of memory.
pub(crate) fn created<T>(descriptor: *mut T) -> Result<*mut T> {
    if descriptor.is_null() {
        return Err(Error::recent(sys::ACLNN_ERR_INNER));
    }
    Ok(descriptor)
}

/// An empty vector with room for `len` elements, or an error where `Vec` would abort.
pub(crate) fn try_with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    match values.try_reserve_exact(len) {
        Ok(()) => Ok(values),
        Err(reason) => Err(Error {
            kind: ErrorKind::Memory,
            status: sys::ACLNN_ERR_INNER,
            message: format!("no host memory for the copy of a tensor: {reason}"),
        }),
    }
}
