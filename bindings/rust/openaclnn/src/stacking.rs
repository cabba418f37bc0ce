//! Stack. The C API casts by way of the inputs' common type, and lets values overflow; here each
//! input is cast directly, and must fit.

use crate::buffer::Buffer;
use crate::call::{input_list, integer, output, run};
use crate::error::{Error, Result};
use crate::narrowing::{Misfit, Narrowing};
use crate::operand::Operand;
use crate::stream::Stream;
use crate::view::{Erased, View, ViewMut};

/// [`stack`](crate::stack), with element types checked at run time. The inputs may differ in type,
/// and each is cast directly to that of `out`.
///
/// # Errors
///
/// Also if a cast would go down the order bool, integer, float, complex.
pub fn stack(
    stream: Option<&Stream>,
    tensors: &[View<'_, Erased>],
    dim: i64,
    out: &mut ViewMut<'_, Erased>,
) -> Result<()> {
    let target = &out.operand;
    let narrowing = |x: &View<_>| Narrowing::between(x.operand.data_type, target.data_type);
    let mixed = (tensors.iter()).any(|x| x.operand.data_type != tensors[0].operand.data_type);
    if !mixed && tensors.first().and_then(narrowing).is_none() {
        return stack_as_in_c(stream, tensors, dim, out);
    }

    // The library compares shapes last of all, and a broadcast could take years to get there.
    if let Some(i) = tensors.iter().position(|x| x.operand.len() > target.len()) {
        let (shape, room) = (tensors[i].operand.shape(), target.shape());
        return Err(Error::invalid(format!(
            "stack: xs[{i}] has shape {shape:?}, which is no part of that of out, {room:?}"
        )));
    }
    // As any call with a host output does, before a mere wait can show the failure and leave it.
    if let (Some(stream), None) = (stream, target.buffer) {
        stream.synchronize()?;
    }
    for (i, x) in tensors.iter().enumerate() {
        let Some(narrowing) = narrowing(x) else {
            continue;
        };
        if let Some(Misfit { position, value }) = narrowing.first_misfit(&x.operand)? {
            let name = narrowing.target_name;
            return Err(Error::invalid(format!(
                "stack: element {position} of xs[{i}] holds {value}, out of range for {name}"
            )));
        }
    }
    if !mixed {
        return stack_as_in_c(stream, tensors, dim, out);
    }

    // One last launch writes all of `out`, so that a refusal leaves it as it was.
    let copies = (tensors.iter())
        .map(|x| cast(stream, x, target))
        .collect::<Result<Vec<_>>>()?;
    let alike = tensors.iter().zip(&copies).map(|(x, copy)| match copy {
        // SAFETY: `cast` made the buffer for this shape and type.
        Some(copy) => View::of(unsafe { target.dense_in(copy, x.operand.shape()) }),
        None => x.clone(),
    });
    stack_as_in_c(stream, &alike.collect::<Vec<_>>(), dim, out)
}

/// The elements of `x` in the type of `target`, which has at least as many, unless they have it.
fn cast(
    stream: Option<&Stream>,
    x: &View<'_, Erased>,
    target: &Operand<'_>,
) -> Result<Option<Buffer>> {
    if x.operand.data_type == target.data_type {
        return Ok(None);
    }
    let bytes = x.operand.len() * target.element_size;
    let copy = Buffer::zeroed(bytes)?;
    // SAFETY: the buffer has room for these elements, and nothing else refers to it.
    let mut slice =
        ViewMut::of(unsafe { target.dense_in(&copy, &[&[1], x.operand.shape()].concat()) });
    stack_as_in_c(stream, std::slice::from_ref(x), 0, &mut slice)?;
    Ok(Some(copy))
}

fn stack_as_in_c(
    stream: Option<&Stream>,
    tensors: &[View<'_, Erased>],
    dim: i64,
    out: &mut ViewMut<'_, Erased>,
) -> Result<()> {
    let arguments = [input_list(tensors), integer(dim), output(out)];
    run(stream, c"Stack", &arguments)
}
