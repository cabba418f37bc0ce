//! The views of a `DeviceTensor`, and its export.

use std::ffi::c_void;

use half::bf16;
use ndarray::{Array, Array2, NewAxis, SliceInfoElem, array, s};
use openaclnn::{Backend, DeviceTensor, ErrorKind, Result, ops};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn part(extent: isize) -> impl Strategy<Value = SliceInfoElem> {
    let (bound, steps) = (-extent..=extent, select(&[1, 1, 2, -1, -2, 1 << 62]));
    let range = (bound.clone(), proptest::option::of(bound), steps)
        .prop_map(|(start, end, step)| SliceInfoElem::Slice { start, end, step });
    prop_oneof![1 => (-extent..extent).prop_map(SliceInfoElem::Index), 3 => range]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn slices_are_those_of_ndarray(rows in part(5), columns in part(7), new_axis in 0..4usize) {
        let mut parts = vec![rows, columns];
        if new_axis < 3 {
            parts.insert(new_axis, NewAxis.into());
        }
        let mut host = Array::from_shape_fn((5, 7), |(i, j)| (1 + 7 * i + j) as i32).into_dyn();
        let mut device = DeviceTensor::from_host(&host)?;
        let view = device.slice(&parts)?;
        prop_assert_eq!(view.to_array()?, host.slice(&parts[..]));
        prop_assert_eq!(view.t().to_array()?, host.slice(&parts[..]).reversed_axes());

        ops::inplace_muls(device.slice_mut(&parts)?, -1)?;
        host.slice_mut(&parts[..]).mapv_inplace(|n| -n);
        prop_assert_eq!(device.to_array()?, host);
    }
}

#[test]
fn a_view_is_sliced_again() -> Result<()> {
    let mut x = DeviceTensor::from_host(&array![[1, 2, 3], [4, 5, 6]])?;
    let mut reversed = x.slice_mut(s![.., ..;-1])?;
    assert_eq!((reversed.ndim(), reversed.len()), (2, 6));
    openaclnn::zero(reversed.slice_mut(s![1, ..2])?)?;
    assert_eq!(reversed.view().slice(s![.., -1])?.to_vec()?, [1, 4]);
    assert_eq!((x.ndim(), x.to_vec()?), (2, vec![1, 2, 3, 4, 0, 0]));
    Ok(())
}

#[test]
fn a_slice_that_does_not_fit_is_refused() -> Result<()> {
    let x = DeviceTensor::<f32>::zeros(&[3])?;
    let range = |start, end, step| SliceInfoElem::Slice { start, end, step };
    let kind = |parts: &[SliceInfoElem]| x.slice(parts).unwrap_err().kind();
    let indices = [3, -4, isize::MAX, isize::MIN].map(SliceInfoElem::Index);
    let ranges = [range(4, None, 1), range(-4, None, 1), range(0, Some(4), -1)];
    for &part in indices.iter().chain(&ranges) {
        assert_eq!(kind(&[part]), ErrorKind::Index, "{part}");
    }
    assert_eq!(kind(&[]), ErrorKind::Index);
    assert_eq!(kind(s![0, 0].as_ref()), ErrorKind::Index);
    assert_eq!(kind(&[range(0, None, 0)]), ErrorKind::Value);
    Ok(())
}

fn memory_is_the_hosts() -> bool {
    // SAFETY: the call has no preconditions.
    openaclnn::backend() == Backend::Cpu && !unsafe { openaclnn_sys::openaclnnIsStrict() }
}

#[test]
fn the_host_sees_a_tensor_where_it_can() -> Result<()> {
    let mut x = DeviceTensor::from_host(&array![[1, 2], [3, 4]])?;
    assert_eq!(x.as_array().is_some(), memory_is_the_hosts());
    if let Some(mut seen) = x.as_array_mut() {
        seen[[1, 0]] = 9;
        ops::inplace_muls(&mut x, 2)?;
        assert_eq!(x.as_array().unwrap(), array![[2, 4], [18, 8]].into_dyn());
    }
    Ok(())
}

#[repr(C)]
struct DlTensor {
    data: *const bf16,
    device: [i32; 2],
    ndim: i32,
    dtype: [u8; 2],
    lanes: u16,
    shape: *const [i64; 2],
    strides: *const [i64; 2],
    byte_offset: u64,
}

#[repr(C)]
struct DlManagedTensorVersioned {
    version: [u32; 2],
    manager_ctx: *mut c_void,
    deleter: unsafe extern "C" fn(*mut Self),
    flags: u64,
    dl_tensor: DlTensor,
}

#[test]
fn dlpack_takes_the_memory_itself_where_it_is_the_hosts() -> Result<()> {
    let x = DeviceTensor::from_host(&Array2::from_elem((2, 3), bf16::PI))?;
    let address = x.as_array().map(|seen| seen.as_ptr());
    let exported = x.into_dlpack();
    assert_eq!(exported.is_ok(), memory_is_the_hosts());
    match exported {
        Err(x) => assert_eq!(x.to_vec()?, [bf16::PI; 6]),
        // SAFETY: this is a consumer, by the rules of DLPack.
        Ok(exported) => unsafe {
            let managed = exported
                .into_raw()
                .cast::<DlManagedTensorVersioned>()
                .as_ptr();
            let tensor = &(*managed).dl_tensor;
            assert_eq!(((*managed).version[0], (*managed).flags), (1, 0));
            assert_eq!(
                (tensor.device, tensor.dtype, tensor.lanes),
                ([1, 0], [4, 16], 1)
            );
            assert_eq!(
                (tensor.ndim, *tensor.shape, *tensor.strides),
                (2, [2, 3], [3, 1])
            );
            assert_eq!((Some(tensor.data), tensor.byte_offset), (address, 0));
            assert_eq!(*tensor.data.add(5), bf16::PI);
            ((*managed).deleter)(managed);
        },
    }
    Ok(())
}
