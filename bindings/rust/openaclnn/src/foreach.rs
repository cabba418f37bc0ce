//! The operand of the functions such as [`foreach_add`](crate::foreach_add), whose form chooses
//! the operator. Rust infers that form, so you need to name nothing here.

use std::ffi::CStr;

use crate::call::{Argument, infer, input, input_list, integer, number, numbers, run};
use crate::error::{Error, ErrorKind, Result};
use crate::scalar::{Number, Scalar};
use crate::stream::Stream;
use crate::tensor::Tensor;

/// One number for all members, a list with a number for each, or a list with a tensor for each.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a number, nor a list of numbers, nor a list of tensors"
)]
pub trait Operand<Form>: sealed::Lend<Form> {}

/// The form of one [`Scalar`].
#[derive(Debug)]
pub enum OneNumber {}

/// The form of anything that iterates over [`Scalar`]s.
#[derive(Debug)]
pub enum Numbers {}

/// The form of anything that iterates over [`Tensor`]s.
#[derive(Debug)]
pub enum Tensors {}

/// The forms that hold no tensors.
#[diagnostic::on_unimplemented(message = "this operand must be a number, or a list of numbers")]
pub trait Numeric {}

impl Numeric for OneNumber {}
impl Numeric for Numbers {}

impl<S: Scalar> Operand<OneNumber> for S {}
impl<I: IntoIterator<Item: Scalar>> Operand<Numbers> for I {}
impl<I: IntoIterator<Item: Tensor>> Operand<Tensors> for I {}

pub(crate) mod sealed {
    use super::*;

    /// Keeps [`Argument`] out of the public interface.
    #[allow(missing_debug_implementations)]
    pub struct Lent<'a>(pub(crate) Argument<'a>);

    pub trait Lend<Form> {
        fn lend(self, call: impl FnOnce(Lent<'_>) -> Result<()>) -> Result<()>;
    }

    impl<S: Scalar> Lend<OneNumber> for S {
        fn lend(self, call: impl FnOnce(Lent<'_>) -> Result<()>) -> Result<()> {
            call(Lent(number(&self)))
        }
    }

    impl<I: IntoIterator<Item: Scalar>> Lend<Numbers> for I {
        fn lend(self, call: impl FnOnce(Lent<'_>) -> Result<()>) -> Result<()> {
            call(Lent(numbers(self)))
        }
    }

    impl<I: IntoIterator<Item: Tensor>> Lend<Tensors> for I {
        fn lend(self, call: impl FnOnce(Lent<'_>) -> Result<()>) -> Result<()> {
            call(Lent(input_list(&Vec::from_iter(self))))
        }
    }
}

/// The operators behind one function. Each takes lists, then the operand, and then the outputs.
pub(crate) struct Family {
    pub one_number: &'static CStr,
    pub numbers: ForNumbers,
    pub tensors: ForTensors,
}

pub(crate) enum ForNumbers {
    ScalarList(&'static CStr),
    /// The operator takes them in a tensor.
    Packed(&'static CStr),
    /// There is no operator, so that for one number runs on each member.
    MemberByMember,
}

pub(crate) enum ForTensors {
    Plain(&'static CStr),
    /// The operator also takes a factor for them.
    Scaled(&'static CStr),
    /// [`Numeric`] rules them out.
    Refused,
}

impl Family {
    pub fn run(&self, stream: Option<&Stream>, mut arguments: Vec<Argument<'_>>) -> Result<()> {
        let position = arguments.len() - 2;
        match (&arguments[position], &self.numbers, &self.tensors) {
            (Argument::Number(_), ..) => run(stream, self.one_number, &arguments),
            (Argument::Numbers(_), ForNumbers::ScalarList(name), _) => {
                run(stream, name, &arguments)
            }
            (Argument::Numbers(numbers), ForNumbers::Packed(name), _) => {
                let packed = pack(numbers)?;
                let mut arguments = arguments;
                arguments[position] = input(&packed);
                run(stream, name, &arguments)
            }
            (Argument::Numbers(numbers), ForNumbers::MemberByMember, _) => {
                run_member_by_member(stream, self.one_number, &arguments, numbers.len())
            }
            (.., ForTensors::Plain(name)) => run(stream, name, &arguments),
            (.., ForTensors::Scaled(name)) => {
                arguments.insert(position + 1, integer(1));
                run(stream, name, &arguments)
            }
            (.., ForTensors::Refused) => unreachable!("only numbers have a numeric form"),
        }
    }
}

/// Has the list that is written stand as an input in its place, and as the output at the end.
pub(crate) fn in_place(mut arguments: Vec<Argument<'_>>) -> Vec<Argument<'_>> {
    let written = arguments
        .iter_mut()
        .find(|x| matches!(x, Argument::Outputs(_)));
    let written = written.expect("one list is written");
    let out = std::mem::replace(written, Argument::Inputs(written.operands().to_vec()));
    arguments.push(out);
    arguments
}

/// Integers stay exact, unless there is a real number among them.
fn pack(numbers: &[Number]) -> Result<Box<dyn Tensor>> {
    let integer = |number: &Number| match *number {
        Number::Bool(n) => Some(n.into()),
        Number::Signed(n) => Some(n),
        Number::Unsigned(n) => n.try_into().ok(),
        Number::Real(_) | Number::Complex(_) => None,
    };
    if let Some(integers) = numbers.iter().map(integer).collect::<Option<Vec<i64>>>() {
        return Ok(Box::new(integers));
    }
    let real = |(i, number): (usize, &Number)| match *number {
        Number::Bool(n) => Ok(n.into()),
        Number::Signed(n) => Ok(n as f64),
        Number::Unsigned(n) => Ok(n as f64),
        Number::Real(n) => Ok(n),
        Number::Complex(_) => {
            let message = format!("number {i} of the list is complex, but must be real");
            Err(Error::refusal(ErrorKind::Type, message))
        }
    };
    let reals: Result<Vec<f64>> = numbers.iter().enumerate().map(real).collect();
    Ok(Box::new(reals?))
}

fn run_member_by_member(
    stream: Option<&Stream>,
    name: &CStr,
    arguments: &[Argument<'_>],
    count: usize,
) -> Result<()> {
    let mut lengths = (arguments.iter()).map(|list| list.operands().len() + list.numbers().len());
    if let Some(length) = lengths.find(|&length| length != count) {
        let name = name.to_string_lossy();
        let message = format!("aclnn{name}: a list has {length} members, for {count} numbers");
        return Err(Error::invalid(message));
    }
    let member = |i: usize| {
        Vec::from_iter(arguments.iter().map(|argument| match argument {
            Argument::Inputs(list) => Argument::Inputs(vec![list[i].clone()]),
            Argument::Outputs(list) => Argument::Outputs(vec![list[i].clone()]),
            numbers => Argument::Number(numbers.numbers()[i]),
        }))
    };
    // All are checked first, so that a refusal writes nothing.
    for i in 0..count {
        infer(name, &member(i)).map_err(|error| error.of_member(i))?;
    }
    (0..count).try_for_each(|i| run(stream, name, &member(i)))
}
