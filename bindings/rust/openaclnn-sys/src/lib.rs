//! The C ABI of openaclnn, generated from its headers. The crate `openaclnn` is the safe interface.
//!
//! The build script links the library that pkg-config knows. If there is none, or with the feature
//! `bundled`, it builds the bundled C++ sources with CMake and links them statically.
//!
//! Enums are plain integers, since C may hand over a value that the headers do not name.

#![no_std]
#![allow(non_camel_case_types, non_snake_case)]

#[rustfmt::skip]
mod abi;

pub use abi::*;
