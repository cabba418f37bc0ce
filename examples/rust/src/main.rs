//! The five operators on host arrays, an error, and work that stays on the device.

use openaclnn::ndarray::{Array2, array, s};
use openaclnn::{DeviceTensor, Stream};

fn main() -> openaclnn::Result<()> {
    let (version, backend) = (openaclnn::version(), openaclnn::backend());
    println!("openaclnn {version} on {backend:?}");

    let weights = vec![vec![1f32, 2., 3.], vec![4., 5., 6.]];
    let mut shadow = vec![vec![0.; 3]; 2];
    openaclnn::foreach_copy(&weights, &mut shadow)?;
    openaclnn::foreach_sub_scalar_in_place(&mut shadow, 0.5)?;

    let mut m = Array2::<f32>::zeros((2, 3));
    openaclnn::stack(&shadow, 0, &mut m)?;
    // Strided views are written in place.
    openaclnn::zero(m.slice_mut(s![.., ..;2]))?;
    openaclnn::put(&mut m, &[0, 5], &[7., 8.], false)?;
    println!("{m}");
    assert_eq!(m, array![[7., 1.5, 0.], [0., 4.5, 8.]]);

    if let Err(error) = openaclnn::put(&mut m, &[6], &[0.], false) {
        println!("refused: {error}");
    }

    let stream = Stream::new()?;
    let mut counts = DeviceTensor::<i32>::zeros(&[4])?;
    stream.put(&mut counts, &[3, 0, 3], &[1, 1, 1], true)?;
    stream.synchronize()?;
    println!("counts: {:?}", counts.to_vec()?);
    Ok(())
}
