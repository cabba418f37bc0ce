use ndarray::{Array2, ArrayD, array};
use openaclnn::{DeviceTensor, ErrorKind, ops};

use crate::{INVALID, assert_refused};

#[test]
fn a_bad_index_writes_nothing() {
    let mut x = [1, 2, 3];
    assert_refused(
        openaclnn::put(&mut x, &[0, 3], &[8, 9], false),
        INVALID,
        "index[1] is 3",
    );
    assert_refused(
        openaclnn::put(&mut x, &[0, -1], &[8, 9], false),
        INVALID,
        "index[1] is -1",
    );
    assert_eq!(x, [1, 2, 3]);
}

#[test]
fn partners_of_unequal_shape_leave_all_outputs_alone() {
    let xs = [
        ArrayD::from_elem(vec![2], 1),
        ArrayD::from_elem(vec![2, 3], 1),
    ];
    for shape in [&[2, 4][..], &[3, 2], &[6], &[2, 3, 1], &[2, 2], &[]] {
        let mut out = [ArrayD::<i32>::zeros(vec![2]), ArrayD::zeros(shape)];
        let text = format!("out[1] has shape {shape:?}, but needs that of x[1], [2, 3]");
        assert_refused(openaclnn::foreach_copy(&xs, &mut out), INVALID, &text);
        assert_refused(
            openaclnn::foreach_sub_scalar(&xs, 5, &mut out),
            INVALID,
            &text,
        );
        assert!(out.iter().flatten().all(|&n| n == 0));
    }
}

#[test]
fn an_error_has_a_kind_whatever_message_was_left_unread() {
    fn kind<T: std::fmt::Debug>(call: impl FnOnce() -> openaclnn::Result<T>) -> ErrorKind {
        // SAFETY: the call has no preconditions.
        assert_ne!(unsafe { openaclnn_sys::openaclnnSetThreadCount(0) }, 0);
        call().unwrap_err().kind()
    }
    let mut out = Array2::<i32>::zeros((1, 1));
    assert_eq!(
        kind(|| openaclnn::put(&mut out, &[1], &[0], false)),
        ErrorKind::Index
    );
    assert_eq!(
        kind(|| openaclnn::stack([&[1]], 2, &mut out)),
        ErrorKind::Index
    );
    assert_eq!(
        kind(|| openaclnn::stack([&[1, 2]], 0, &mut out)),
        ErrorKind::Value
    );
    assert_eq!(
        kind(|| openaclnn::foreach_copy([&[1]], [&mut out])),
        ErrorKind::Value
    );
    assert_eq!(
        kind(|| DeviceTensor::<u8>::zeros(&[1 << 60])),
        ErrorKind::Memory
    );
    assert_eq!(kind(|| ops::inplace_zero(&mut [1u64])), ErrorKind::Type);
}

#[test]
fn an_error_shows_its_own_message_and_status() {
    let mut out = Array2::<i32>::zeros((1, 1));
    openaclnn::put(&mut out, &[5], &[0], false).unwrap_err();
    let error: Box<dyn std::error::Error + Send + Sync> =
        openaclnn::stack([&[1]], 7, &mut out).unwrap_err().into();
    let text = error.to_string();
    assert!(text.starts_with("aclnnStack: dim"), "{text}");
    assert!(
        text.ends_with("(ACLNN_ERR_PARAM_INVALID, 161002)"),
        "{text}"
    );
    assert_eq!(text.lines().count(), 1, "{text}");
}

#[test]
fn a_rank_that_no_descriptor_holds_is_refused() {
    let mut x = ArrayD::from_elem(vec![1; 26], 1);
    assert_refused(openaclnn::zero(&mut x), INVALID, "rank 26");
}

#[test]
fn impossible_sizes_are_errors() {
    assert_refused(
        DeviceTensor::<f32>::zeros(&[1 << 40, 1 << 40]),
        INVALID,
        "overflows",
    );
    assert_refused(
        DeviceTensor::<f32>::zeros(&[0, usize::MAX]),
        INVALID,
        "overflows",
    );
    assert_refused(DeviceTensor::<u8>::zeros(&[1 << 60]), 207001, "");
    let one = array![1u8];
    let huge = one.broadcast(1 << 60).unwrap();
    assert_refused(DeviceTensor::from_host(huge), 207001, "");
}

#[test]
fn a_thread_count_is_checked() {
    assert_refused(openaclnn::set_thread_count(0), 100000, "0");
    openaclnn::set_thread_count(3).unwrap();
    assert_eq!(openaclnn::thread_count(), 3);
}
