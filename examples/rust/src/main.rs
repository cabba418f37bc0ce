//! Trains a small network to tell the quadrants of a square apart, with our operators alone.

mod network;
#[cfg(test)]
mod reference;

use openaclnn::ndarray::{Array1, Array2};
use openaclnn::{DeviceTensor, Result, ops};

use network::{Batch, Network};

const SIDE: usize = 8;
const STEPS: i32 = 100;

/// The points of a grid, and as their class whether the two coordinates differ in sign.
fn quadrants() -> (Array2<f32>, Array1<i64>) {
    let coordinate = |(point, axis)| [point / SIDE, point % SIDE][axis] as f32 / 3.5 - 1.;
    let points = Array2::from_shape_fn((SIDE * SIDE, 2), coordinate);
    let classes = points
        .outer_iter()
        .map(|p| i64::from(p[0] * p[1] < 0.))
        .collect();
    (points, classes)
}

fn main() -> Result<()> {
    let (version, backend) = (openaclnn::version(), openaclnn::backend());
    println!("openaclnn {version} on {backend:?}");

    let (points, classes) = quadrants();
    let (mut network, mut batch) = (Network::new()?, Batch::new(&points, &classes)?);
    for step in 1..=STEPS {
        let loss = network.train(&mut batch)?;
        if step % 20 == 0 {
            println!("step {step}: loss {loss:.4}");
        }
    }

    let mut guesses = DeviceTensor::<i64>::zeros(classes.shape())?;
    ops::arg_max(network.predict(&mut batch)?, 1, false, &mut guesses)?;
    ops::inplace_eq_tensor(&mut guesses, &classes)?;
    let right: i64 = guesses.to_vec()?.iter().sum();
    println!("{right} of {} points are classified rightly", classes.len());
    Ok(())
}
