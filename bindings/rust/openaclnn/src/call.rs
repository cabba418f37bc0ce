//! One call of an operator. The generated functions are thin shells around this.
//!
//! Their soundness rests on one rule: where the spec says that an operator writes a parameter, the
//! argument comes from [`output`] or [`output_list`], which take exclusive borrows.

use std::ffi::{CStr, CString};
use std::{ptr, slice};

use openaclnn_sys as sys;
use smallvec::SmallVec;

use crate::element::DataType;
use crate::error::{Error, Result, check};
use crate::form::Form;
use crate::operand::Operand;
use crate::scalar::{Number, Scalar};
use crate::stream::Stream;
use crate::tensor::{Tensor, TensorMut};

#[derive(Clone)]
pub(crate) enum Argument<'a> {
    Absent,
    Input(Operand<'a>),
    Inputs(Vec<Operand<'a>>),
    Output(Operand<'a>),
    Outputs(Vec<Operand<'a>>),
    /// An output to describe, with the number of its members.
    Omitted(usize),
    Number(Number),
    Numbers(Vec<Number>),
    Text(&'a str),
}

pub(crate) fn input(tensor: &dyn Tensor) -> Argument<'_> {
    Argument::Input(tensor.as_view().operand)
}

pub(crate) fn output(tensor: &mut dyn TensorMut) -> Argument<'_> {
    Argument::Output(tensor.as_view_mut().operand)
}

pub(crate) fn input_list(tensors: &[impl Tensor]) -> Argument<'_> {
    Argument::Inputs(tensors.iter().map(|x| x.as_view().operand).collect())
}

pub(crate) fn output_list(tensors: &mut [impl TensorMut]) -> Argument<'_> {
    let operands = tensors.iter_mut().map(|x| x.as_view_mut().operand);
    Argument::Outputs(operands.collect())
}

pub(crate) fn number<'a>(value: &dyn Scalar) -> Argument<'a> {
    Argument::Number(value.to_number())
}

pub(crate) fn integer<'a>(value: i64) -> Argument<'a> {
    number(&value)
}

pub(crate) fn data_type<'a>(value: DataType) -> Argument<'a> {
    number(&value.0)
}

pub(crate) fn numbers<'a>(values: impl IntoIterator<Item: Scalar>) -> Argument<'a> {
    Argument::Numbers(values.into_iter().map(|n| n.to_number()).collect())
}

impl<'a> Argument<'a> {
    pub fn operands(&self) -> &[Operand<'a>] {
        match self {
            Self::Input(one) | Self::Output(one) => slice::from_ref(one),
            Self::Inputs(list) | Self::Outputs(list) => list,
            _ => &[],
        }
    }

    pub fn numbers(&self) -> &[Number] {
        match self {
            Self::Number(one) => slice::from_ref(one),
            Self::Numbers(list) => list,
            _ => &[],
        }
    }

    fn is_written(&self) -> bool {
        matches!(self, Self::Output(_) | Self::Outputs(_))
    }
}

/// Runs an operator, or queues it.
pub(crate) fn run(stream: Option<&Stream>, name: &CStr, arguments: &[Argument<'_>]) -> Result<()> {
    run_describing(stream, name, arguments, &mut [])
}

/// Runs an operator that sets the shapes of its `N` outputs, and returns those.
pub(crate) fn run_for_shapes<const N: usize>(
    stream: Option<&Stream>,
    name: &CStr,
    arguments: &[Argument<'_>],
) -> Result<[Vec<usize>; N]> {
    let mut forms = [Form::BLANK; N];
    run_describing(stream, name, arguments, &mut forms)?;
    Ok(forms.map(|form| Form::from_c(&form).map_or_else(Vec::new, |form| form.shape)))
}

/// What the library says of the omitted outputs, in their order.
pub(crate) struct Inferred(std::vec::IntoIter<sys::openaclnnForm>);

impl Inferred {
    pub fn optional(&mut self) -> Option<Form> {
        Form::from_c(&self.0.next()?)
    }

    pub fn required(&mut self) -> Form {
        self.optional()
            .expect("only an optional output is ever off")
    }

    pub fn list(&mut self, len: usize) -> Vec<Form> {
        (0..len).map(|_| self.required()).collect()
    }
}

/// Checks a call without running it, and describes the outputs that it omits.
pub(crate) fn infer(name: &CStr, arguments: &[Argument<'_>]) -> Result<Inferred> {
    let omitted = |argument: &Argument<'_>| match argument {
        Argument::Omitted(count) => *count,
        _ => 0,
    };
    let mut forms = vec![Form::BLANK; arguments.iter().map(omitted).sum()];
    with_c_arguments(arguments, &mut forms, omitted, &|given, count| {
        // SAFETY: the arguments are as many as stated, and what they point to is borrowed.
        check(|error| unsafe { sys::openaclnnInferOutputs(name.as_ptr(), given, count, error) })
    })?;
    Ok(Inferred(forms.into_iter()))
}

/// `forms` is empty, or has one for each written tensor.
fn run_describing(
    stream: Option<&Stream>,
    name: &CStr,
    arguments: &[Argument<'_>],
    forms: &mut [sys::openaclnnForm],
) -> Result<()> {
    let stream = stream.map_or(ptr::null_mut(), Stream::handle);
    let described: fn(&Argument<'_>) -> usize = match forms {
        [] => |_| 0,
        _ => |argument| argument.operands().len() * usize::from(argument.is_written()),
    };
    let result = with_c_arguments(arguments, forms, described, &|given, count| {
        // SAFETY: what the operator writes is borrowed exclusively, and the rest is borrowed. The
        // library is done with the host's memory when it returns, and keeps the buffers it needs.
        check(|error| unsafe { sys::openaclnnRun(name.as_ptr(), given, count, stream, error) })
    });
    let written = arguments.iter().filter(|argument| argument.is_written());
    for operand in written.flat_map(Argument::operands) {
        // SAFETY: an output is borrowed exclusively.
        unsafe { operand.normalize_bools() };
    }
    result
}

/// `described` tells how many of `forms` an argument takes.
fn with_c_arguments(
    arguments: &[Argument<'_>],
    mut forms: &mut [sys::openaclnnForm],
    described: fn(&Argument<'_>) -> usize,
    call: &dyn Fn(*const sys::openaclnnArgument, u64) -> Result<()>,
) -> Result<()> {
    let (mut arrays, mut numbers) = (SmallVec::<[_; 8]>::new(), SmallVec::<[_; 8]>::new());
    let mut texts = Vec::new();
    for argument in arguments {
        arrays.extend(argument.operands().iter().map(Operand::to_c));
        numbers.extend(argument.numbers().iter().map(|number| number.to_c()));
        if let Argument::Text(text) = *argument {
            let refusal = |_| Error::invalid(format!("the string {text:?} holds a null character"));
            texts.push(CString::new(text).map_err(refusal)?);
        }
    }

    let (mut arrays, mut numbers, mut texts) = (&arrays[..], &numbers[..], texts.iter());
    let mut given = SmallVec::<[_; 8]>::with_capacity(arguments.len());
    for argument in arguments {
        let own_forms;
        (own_forms, forms) = forms.split_at_mut(described(argument));
        let mut own = sys::openaclnnArgument {
            arrays: ptr::null(),
            numbers: ptr::null(),
            text: ptr::null(),
            count: 0,
            forms: match own_forms {
                [] => ptr::null_mut(),
                some => some.as_mut_ptr(),
            },
        };
        let count = argument.operands().len() + argument.numbers().len();
        own.count = count as u64;
        match argument {
            Argument::Absent => {}
            Argument::Omitted(count) => own.count = *count as u64,
            Argument::Text(_) => own.text = texts.next().map_or(ptr::null(), |text| text.as_ptr()),
            Argument::Number(_) | Argument::Numbers(_) => {
                (own.numbers, numbers) = (numbers.as_ptr(), &numbers[count..]);
            }
            _ => (own.arrays, arrays) = (arrays.as_ptr(), &arrays[count..]),
        }
        given.push(own);
    }
    call(given.as_ptr(), given.len() as u64)
}
