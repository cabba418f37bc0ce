//! Finds the values that a cast would wrap, or turn into an infinity.

use std::any::type_name;
use std::fmt::Debug;

use half::bf16;
use openaclnn_sys as sys;

use crate::error::Result;
use crate::operand::Operand;

/// A cast that not every value survives.
pub(crate) struct Narrowing {
    /// Of the target's components, if it is complex.
    pub target_name: &'static str,
    limit: Limit,
}

enum Limit {
    /// For integers: the least and the greatest that fit.
    Between(i128, i128),
    /// For floats: the least magnitude that rounds to infinity, as the `f32` that casts go through.
    Below(f32),
}

pub(crate) struct Misfit {
    /// In row-major order.
    pub position: usize,
    pub value: String,
}

const F16_OVERFLOW: f32 = 65520.;
const BF16_OVERFLOW: f32 = f32::from_bits(0x7f7f_8000);

/// Evaluates `$body` with `$type` naming the integer type of `$data_type`, if it is one.
macro_rules! with_integer {
    ($data_type:expr, $type:ident => $body:expr) => {
        with_integer!($data_type, $type => $body,
            ACL_INT8 i8, ACL_INT16 i16, ACL_INT32 i32, ACL_INT64 i64,
            ACL_UINT8 u8, ACL_UINT16 u16, ACL_UINT32 u32, ACL_UINT64 u64)
    };
    ($data_type:expr, $type:ident => $body:expr, $($name:ident $integer:ty),*) => {
        match $data_type {
            $(sys::$name => {
                type $type = $integer;
                Some($body)
            })*
            _ => None,
        }
    };
}

fn integer_range(data_type: sys::aclDataType) -> Option<(&'static str, i128, i128)> {
    with_integer!(data_type, T => (type_name::<T>(), T::MIN.into(), T::MAX.into()))
}

impl Narrowing {
    /// `None` if every value fits, or if the library refuses the cast anyway.
    pub fn between(from: sys::aclDataType, to: sys::aclDataType) -> Option<Self> {
        let (target_name, limit) = if let Some((_, least, greatest)) = integer_range(from) {
            let in_f16 = F16_OVERFLOW as i128 - 1;
            let (name, low, high) = match to {
                sys::ACL_FLOAT16 => ("f16", -in_f16, in_f16),
                _ => integer_range(to)?,
            };
            if low <= least && greatest <= high {
                return None;
            }
            (name, Limit::Between(low.max(least), high.min(greatest)))
        } else {
            use sys::{
                ACL_BF16, ACL_COMPLEX64, ACL_COMPLEX128, ACL_DOUBLE, ACL_FLOAT, ACL_FLOAT16,
            };
            match (from, to) {
                (ACL_BF16 | ACL_FLOAT | ACL_DOUBLE, ACL_FLOAT16) => {
                    ("f16", Limit::Below(F16_OVERFLOW))
                }
                (ACL_FLOAT | ACL_DOUBLE, ACL_BF16) => ("bf16", Limit::Below(BF16_OVERFLOW)),
                (ACL_DOUBLE, ACL_FLOAT) | (ACL_DOUBLE | ACL_COMPLEX128, ACL_COMPLEX64) => {
                    ("f32", Limit::Below(f32::INFINITY))
                }
                _ => return None,
            }
        };
        Some(Self { target_name, limit })
    }

    /// `x` must have the type that this cast starts from.
    pub fn first_misfit(&self, x: &Operand<'_>) -> Result<Option<Misfit>> {
        match self.limit {
            Limit::Between(low, high) => with_integer!(x.data_type, T => {
                let fitting = low as T..=high as T;
                find(x, T::from_ne_bytes, |n| !fitting.contains(&n))
            })
            .expect("only integers have such a limit"),
            Limit::Below(limit) => {
                let overflows = |n: f32| n.is_finite() && n.abs() >= limit;
                match x.data_type {
                    sys::ACL_BF16 => find(x, |bits| bf16::from_ne_bytes(bits).to_f32(), overflows),
                    sys::ACL_FLOAT => find(x, f32::from_ne_bytes, overflows),
                    _ => find(x, f64::from_ne_bytes, |n| {
                        n.is_finite() && (n as f32).abs() >= limit
                    }),
                }
            }
        }
    }
}

/// Looks at each number of `N` bytes, of which a complex element has two.
fn find<T: Copy + Debug, const N: usize>(
    x: &Operand<'_>,
    decode: impl Fn([u8; N]) -> T,
    is_misfit: impl Fn(T) -> bool,
) -> Result<Option<Misfit>> {
    let (mut seen, mut found) = (0, None);
    x.read(&mut |run| {
        let numbers = (run.chunks_exact(N)).map(|bytes| decode(bytes.try_into().expect("N bytes")));
        // A pass that cannot stop early is one that the compiler vectorises.
        if found.is_none() && numbers.clone().fold(false, |any, n| any | is_misfit(n)) {
            let first = numbers.enumerate().find(|&(_, n)| is_misfit(n));
            found = first.map(|(i, n)| Misfit {
                position: (seen + i * N) / x.element_size,
                value: format!("{n:?}"),
            });
        }
        seen += run.len();
    })?;
    Ok(found)
}
