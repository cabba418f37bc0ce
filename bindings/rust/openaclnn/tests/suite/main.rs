//! The crate through its public interface. Every test holds on every back end and in strict mode.

mod arguments;
mod casts;
mod copies;
mod devices;
mod element_types;
mod errors;
mod families;
mod foreach;
mod layouts;
mod soundness;
mod streams;
mod threads;
mod views;

const INVALID: i32 = 161002;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: openaclnn::Result<T>, status: i32, text: &str) {
    let error = result.expect_err("the call should be refused");
    assert_eq!(error.status(), status, "{error}");
    assert!(error.message().contains(text), "{error}");
}
