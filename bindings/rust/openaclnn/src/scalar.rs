//! The numbers that operators take.

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};
use openaclnn_sys as sys;

/// A number for an operator: a value of any [`Element`](crate::Element) type, a `usize` or an
/// `isize`. As in PyTorch, only its class takes part in promotion, and not its width.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number that an operator takes")]
pub trait Scalar {
    /// Its exact value.
    fn to_number(&self) -> Number;
}

/// The value of a [`Scalar`]. It is one itself, so a list of these may mix classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A truth value.
    Bool(bool),
    /// A signed integer.
    Signed(i64),
    /// An unsigned integer.
    Unsigned(u64),
    /// A floating-point number.
    Real(f64),
    /// A complex number.
    Complex(Complex64),
}

impl Number {
    pub(crate) fn to_c(self) -> sys::openaclnnNumber {
        let (kind, integer, real, imaginary) = match self {
            Self::Bool(n) => (sys::OPENACLNN_NUMBER_BOOL, n.into(), 0., 0.),
            Self::Signed(n) => (sys::OPENACLNN_NUMBER_INTEGER, n, 0., 0.),
            Self::Unsigned(n) => (sys::OPENACLNN_NUMBER_UNSIGNED, n as i64, 0., 0.),
            Self::Real(n) => (sys::OPENACLNN_NUMBER_REAL, 0, n, 0.),
            Self::Complex(n) => (sys::OPENACLNN_NUMBER_COMPLEX, 0, n.re, n.im),
        };
        sys::openaclnnNumber {
            kind,
            integer,
            real,
            imaginary,
        }
    }
}

macro_rules! scalars {
    ($($($type:ty),* => $convert:expr;)*) => {$($(
        impl Scalar for $type {
            fn to_number(&self) -> Number {
                let convert: fn(Self) -> Number = $convert;
                convert(*self)
            }
        }
    )*)*};
}

scalars! {
    Number => |n| n;
    bool => Number::Bool;
    i8, i16, i32 => |n| Number::Signed(n.into());
    i64 => Number::Signed;
    u8, u16, u32 => |n| Number::Unsigned(n.into());
    u64 => Number::Unsigned;
    isize => |n| Number::Signed(n as i64);
    usize => |n| Number::Unsigned(n as u64);
    f16, bf16, f32 => |n| Number::Real(n.into());
    f64 => Number::Real;
    Complex32 => |n| Number::Complex(Complex64::new(n.re.into(), n.im.into()));
    Complex64 => Number::Complex;
}

impl<S: Scalar + ?Sized> Scalar for &S {
    fn to_number(&self) -> Number {
        S::to_number(self)
    }
}
