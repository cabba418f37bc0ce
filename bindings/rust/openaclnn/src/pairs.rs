//! The foreach operators. The C API pours a source into any destination that is large enough, which
//! scrambles rows, so shapes are compared here.

use crate::error::{Error, Result};
use crate::generated;
use crate::stream::Stream;
use crate::view::{Erased, View, ViewMut};

/// [`foreach_copy`](crate::foreach_copy), with element types checked at run time.
///
/// # Errors
///
/// Also if the tensors are not all of one supported type.
pub fn foreach_copy(
    stream: Option<&Stream>,
    x: &[View<'_, Erased>],
    out: &mut [ViewMut<'_, Erased>],
) -> Result<()> {
    require_equal_shapes("foreach_copy", x, out)?;
    generated::foreach_copy(stream, x, out)
}

/// [`foreach_sub_scalar`](crate::foreach_sub_scalar), with element types checked at run time.
///
/// # Errors
///
/// Also if the tensors are not all of one supported type, or `scalar` is not one element of that
/// type's [`Scalar`](crate::SubElement::Scalar).
pub fn foreach_sub_scalar(
    stream: Option<&Stream>,
    x: &[View<'_, Erased>],
    scalar: &View<'_, Erased>,
    out: &mut [ViewMut<'_, Erased>],
) -> Result<()> {
    require_equal_shapes("foreach_sub_scalar", x, out)?;
    generated::foreach_sub_scalar(stream, x, scalar, out)
}

fn require_equal_shapes(
    operator: &str,
    xs: &[View<'_, Erased>],
    out: &[ViewMut<'_, Erased>],
) -> Result<()> {
    for (i, (x, out)) in xs.iter().zip(out).enumerate() {
        let (needed, found) = (x.operand.shape(), out.operand.shape());
        if found != needed {
            return Err(Error::invalid(format!(
                "{operator}: out[{i}] has shape {found:?}, but needs that of xs[{i}], {needed:?}"
            )));
        }
    }
    Ok(())
}
