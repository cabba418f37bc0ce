//! The element types, and those that the typed operators take.

use std::fmt;

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};
use openaclnn_sys as sys;

use crate::scalar::Scalar;

mod sealed {
    /// Implemented only for types that have no padding, for which zero bits are a value, and whose
    /// layout is that of `DATA_TYPE`.
    pub trait Sealed {
        const DATA_TYPE: openaclnn_sys::aclDataType;
    }

    pub trait Promotes<To> {}
}

/// A type that tensors can hold. Sealed, as are the traits that build on it.
pub trait Element: sealed::Sealed + Scalar + Copy + Default + Send + Sync + 'static {}

/// An element type as a value: `DataType::of::<f32>()`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DataType(pub(crate) sys::aclDataType);

impl DataType {
    /// The value that stands for `T`.
    pub const fn of<T: Element>() -> Self {
        Self(T::DATA_TYPE)
    }
}

/// An element type of [`foreach_copy`](crate::foreach_copy).
#[diagnostic::on_unimplemented(message = "`foreach_copy` does not take elements of type `{Self}`")]
pub trait CopyElement: Element {}

/// An element type of [`foreach_sub_scalar`](crate::foreach_sub_scalar).
#[diagnostic::on_unimplemented(message = "`foreach_sub_scalar` does not take `{Self}` elements")]
pub trait SubElement: Element {
    /// The type of the number to subtract: `f32` for `bf16`, and otherwise the element's own.
    type Scalar: Element;
}

/// An element type of the target of [`put`](crate::put).
#[diagnostic::on_unimplemented(message = "`put` does not take elements of type `{Self}`")]
pub trait PutElement: Element {}

/// An element type of the index of [`put`](crate::put).
#[diagnostic::on_unimplemented(message = "an index must be `i32` or `i64`, not `{Self}`")]
pub trait IndexElement: Element {}

/// An element type of [`zero`](crate::zero).
#[diagnostic::on_unimplemented(message = "`zero` does not take elements of type `{Self}`")]
pub trait ZeroElement: Element {}

/// An element type that [`stack`](crate::stack) can write as `To`.
///
/// A cast may not go down the order bool, integer, float, complex. It may narrow, as long as the
/// values are in range.
#[diagnostic::on_unimplemented(
    message = "`stack` cannot cast `{Self}` to `{To}`",
    note = "a cast may not go down the order bool, integer, float, complex"
)]
pub trait CastsTo<To: Element>: Element + sealed::Promotes<To> {}

macro_rules! elements {
    ($($type:ty: $data_type:ident $(+ $operator:ident)*;)*) => {
        $(
            impl sealed::Sealed for $type {
                const DATA_TYPE: sys::aclDataType = sys::$data_type;
            }
            impl Element for $type {}
            $(impl $operator for $type {})*
        )*

        impl fmt::Debug for DataType {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $(sys::$data_type => f.write_str(stringify!($type)),)*
                    other => write!(f, "aclDataType {other}"),
                }
            }
        }
    };
}

elements! {
    bool: ACL_BOOL + CopyElement + PutElement + ZeroElement;
    i8: ACL_INT8 + CopyElement + PutElement + ZeroElement;
    i16: ACL_INT16 + CopyElement + PutElement + ZeroElement;
    i32: ACL_INT32 + CopyElement + PutElement + ZeroElement + IndexElement;
    i64: ACL_INT64 + CopyElement + PutElement + ZeroElement + IndexElement;
    u8: ACL_UINT8 + CopyElement + PutElement + ZeroElement;
    u16: ACL_UINT16 + CopyElement + ZeroElement;
    u32: ACL_UINT32 + CopyElement;
    u64: ACL_UINT64;
    f16: ACL_FLOAT16 + CopyElement + PutElement + ZeroElement;
    bf16: ACL_BF16 + CopyElement + PutElement + ZeroElement;
    f32: ACL_FLOAT + CopyElement + PutElement + ZeroElement;
    f64: ACL_DOUBLE + CopyElement + PutElement + ZeroElement;
    Complex32: ACL_COMPLEX64 + PutElement + ZeroElement;
    Complex64: ACL_COMPLEX128 + PutElement + ZeroElement;
}

impl SubElement for i32 {
    type Scalar = i32;
}
impl SubElement for f16 {
    type Scalar = f16;
}
impl SubElement for bf16 {
    type Scalar = f32;
}
impl SubElement for f32 {
    type Scalar = f32;
}

/// Takes classes of types, lowest first, and lets each type cast to its own class and those above.
macro_rules! casts {
    () => {};
    ([$($from:ty),*] $($above:tt)*) => {
        casts!(@each [$($from),*] => ([$($from),*] $($above)*));
        casts!($($above)*);
    };
    (@each [$($from:ty),*] => $classes:tt) => {
        $(casts!(@one $from => $classes);)*
    };
    (@one $from:ty => ($([$($to:ty),*])*)) => {$($(
        impl sealed::Promotes<$to> for $from {}
        impl CastsTo<$to> for $from {}
    )*)*};
}

casts! {
    [bool]
    [i8, i16, i32, i64, u8, u16, u32, u64]
    [f16, bf16, f32, f64]
    [Complex32, Complex64]
}
