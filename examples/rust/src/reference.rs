//! The same training, in ndarray alone.

use openaclnn::ndarray::{Array1, Array2, Axis};
use openaclnn::{DeviceTensor, Result};

use crate::network::{BETAS, Batch, DECAY, EPSILON, MAX_NORM, Network, RATE};
use crate::{STEPS, quadrants};

/// A bias is a matrix of one row here.
type Arrays = [Array2<f32>; 4];

fn fetched(tensor: &DeviceTensor<f32>) -> Array2<f32> {
    let columns = tensor.shape()[tensor.ndim() - 1];
    Array2::from_shape_vec((tensor.len() / columns, columns), tensor.to_vec().unwrap()).unwrap()
}

fn loss_and_gradients(
    parameters: &Arrays,
    x: &Array2<f32>,
    classes: &Array1<i64>,
) -> (f32, Arrays) {
    let ([w1, b1, w2, b2], count) = (parameters, classes.len() as f32);
    let sum = |x: &Array2<f32>, axis| x.sum_axis(Axis(axis)).insert_axis(Axis(axis));
    let hidden = (x.dot(w1) + b1).mapv(f32::tanh);
    let powers = (hidden.dot(w2) + b2).exp();
    let (mut grad, mut loss) = (&powers / sum(&powers, 1), 0.);
    for (mut row, &class) in grad.outer_iter_mut().zip(classes) {
        loss -= row[class as usize].ln() / count;
        row[class as usize] -= 1.;
        row /= count;
    }
    let inner = grad.dot(&w2.t()) * (1. - hidden.pow2());
    (
        loss,
        [
            x.t().dot(&inner),
            sum(&inner, 0),
            hidden.t().dot(&grad),
            sum(&grad, 0),
        ],
    )
}

#[test]
fn training_matches_ndarray() -> Result<()> {
    let (points, classes) = quadrants();
    let (mut network, mut batch) = (Network::new()?, Batch::new(&points, &classes)?);
    let mut parameters = network.parameters.each_ref().map(fetched);
    let mut moments = parameters.each_ref().map(|p| [p * 0., p * 0.]);
    let mut clipped = 0;

    for step in 1..=STEPS {
        let (expected, gradients) = loss_and_gradients(&parameters, &points, &classes);
        let loss = network.train(&mut batch)?;
        assert!(
            (loss - expected).abs() < 1e-4,
            "step {step}: {loss} is not {expected}"
        );

        let norm = gradients.iter().map(|g| g.pow2().sum()).sum::<f32>().sqrt();
        clipped += i32::from(norm > MAX_NORM);
        let [first, second] = BETAS.map(|beta| 1. - beta.powi(step));
        for ((p, [m, v]), g) in parameters.iter_mut().zip(&mut moments).zip(gradients) {
            let g = g * (MAX_NORM / norm).min(1.);
            *m = &*m * BETAS[0] + &g * (1. - BETAS[0]);
            *v = &*v * BETAS[1] + g.pow2() * (1. - BETAS[1]);
            *p = &*p * (1. - RATE * DECAY)
                - &*m * (RATE / first) / ((&*v / second).sqrt() + EPSILON);
        }
    }

    assert!(
        0 < clipped && clipped < STEPS,
        "{clipped} steps were clipped"
    );
    for (found, expected) in network.parameters.iter().map(fetched).zip(parameters) {
        let errors = (&found - &expected).abs();
        assert!(
            errors.iter().all(|&e| e < 1e-3),
            "{found} is not {expected}"
        );
    }
    Ok(())
}
