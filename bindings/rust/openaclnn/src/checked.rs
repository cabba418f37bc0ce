//! The typed operators of the crate's root, with element types checked at run time.
//!
//! With a stream they behave as its methods do; with `None` they return when the work is done.
//! [`ops`](crate::ops) has every operator, and needs no [`erase`](View::erase).

use crate::call::{input, input_list, number, output, output_list, run};
use crate::error::Result;
use crate::stream::Stream;
use crate::view::{Erased, View, ViewMut};

pub use crate::stacking::stack;

/// [`ops::foreach_copy`](crate::ops::foreach_copy).
pub fn foreach_copy(
    stream: Option<&Stream>,
    x: &[View<'_, Erased>],
    out: &mut [ViewMut<'_, Erased>],
) -> Result<()> {
    run(stream, c"ForeachCopy", &[input_list(x), output_list(out)])
}

/// [`ops::foreach_sub_scalar`](crate::ops::foreach_sub_scalar).
pub fn foreach_sub_scalar(
    stream: Option<&Stream>,
    x: &[View<'_, Erased>],
    scalar: &View<'_, Erased>,
    out: &mut [ViewMut<'_, Erased>],
) -> Result<()> {
    let arguments = [input_list(x), input(scalar), output_list(out)];
    run(stream, c"ForeachSubScalar", &arguments)
}

/// [`ops::inplace_put`](crate::ops::inplace_put).
pub fn inplace_put(
    stream: Option<&Stream>,
    self_ref: &mut ViewMut<'_, Erased>,
    index: &View<'_, Erased>,
    source: &View<'_, Erased>,
    accumulate: bool,
) -> Result<()> {
    let arguments = [
        output(self_ref),
        input(index),
        input(source),
        number(&accumulate),
    ];
    run(stream, c"InplacePut", &arguments)
}

/// [`ops::inplace_zero`](crate::ops::inplace_zero).
pub fn inplace_zero(stream: Option<&Stream>, self_ref: &mut ViewMut<'_, Erased>) -> Result<()> {
    run(stream, c"InplaceZero", &[output(self_ref)])
}
