//! Two layers, trained by AdamW with clipped gradients. All of it stays on the device.

use openaclnn::ndarray::{Array1, Array2};
use openaclnn::{DataType, DeviceTensor, Result, Stream, ops};

pub const HIDDEN: usize = 16;
pub const RATE: f32 = 0.05;
pub const DECAY: f32 = 0.01;
pub const BETAS: [f32; 2] = [0.9, 0.99];
pub const EPSILON: f32 = 1e-8;
pub const MAX_NORM: f32 = 0.25;

const F32: DataType = DataType::of::<f32>();
/// For products: keep the precision of the inputs.
const EXACT: i8 = 0;

/// A tensor for the weight and for the bias of each layer.
type Tensors = [DeviceTensor<f32>; 4];

fn zeros() -> Result<Tensors> {
    let of = DeviceTensor::zeros;
    Ok([
        of(&[2, HIDDEN])?,
        of(&[HIDDEN])?,
        of(&[HIDDEN, 2])?,
        of(&[2])?,
    ])
}

/// The examples, and room for what the passes compute of them.
pub struct Batch {
    points: DeviceTensor<f32>,
    targets: DeviceTensor<f32>,
    hidden: DeviceTensor<f32>,
    logits: DeviceTensor<f32>,
    losses: DeviceTensor<f32>,
    logits_grad: DeviceTensor<f32>,
    hidden_grad: DeviceTensor<f32>,
    sums_grad: DeviceTensor<f32>,
}

impl Batch {
    pub fn new(points: &Array2<f32>, classes: &Array1<i64>) -> Result<Self> {
        let rows = |width| DeviceTensor::zeros(&[classes.len(), width]);
        let mut targets = rows(2)?;
        ops::one_hot(classes, 2, [1f32], [0f32], -1, &mut targets)?;
        Ok(Self {
            points: DeviceTensor::from_host(points)?,
            targets,
            hidden: rows(HIDDEN)?,
            logits: rows(2)?,
            losses: DeviceTensor::zeros(classes.shape())?,
            logits_grad: rows(2)?,
            hidden_grad: rows(HIDDEN)?,
            sums_grad: rows(HIDDEN)?,
        })
    }
}

pub struct Network {
    pub parameters: Tensors,
    gradients: Tensors,
    moments: [Tensors; 2],
    divisors: Tensors,
    steps: i32,
    stream: Stream,
}

impl Network {
    pub fn new() -> Result<Self> {
        let mut parameters = zeros()?;
        for (seed, parameter) in (1..).zip(&mut parameters) {
            ops::inplace_uniform(parameter, -1., 1., seed, 0)?;
        }
        Ok(Self {
            parameters,
            gradients: zeros()?,
            moments: [zeros()?, zeros()?],
            divisors: zeros()?,
            steps: 0,
            stream: Stream::new()?,
        })
    }

    /// Queues the forward pass, and returns where the logits will be.
    pub fn predict<'a>(&self, batch: &'a mut Batch) -> Result<&'a DeviceTensor<f32>> {
        let (ops, [w1, b1, w2, b2]) = (self.stream.ops(), &self.parameters);
        ops.addmm(b1, &batch.points, w1, 1, 1, &mut batch.hidden, EXACT)?;
        ops.inplace_tanh(&mut batch.hidden)?;
        ops.addmm(b2, &batch.hidden, w2, 1, 1, &mut batch.logits, EXACT)?;
        Ok(&batch.logits)
    }

    /// Takes one step, and returns the loss before it.
    pub fn train(&mut self, batch: &mut Batch) -> Result<f32> {
        self.predict(batch)?;
        let loss = self.backpropagate(batch)?;
        self.clip()?;
        self.update()?;
        Ok(loss)
    }

    fn backpropagate(&mut self, batch: &mut Batch) -> Result<f32> {
        let (ops, [w1, b1, w2, b2]) = (self.stream.ops(), &mut self.gradients);
        let (losses, grad) = (&mut batch.losses, &mut batch.logits_grad);
        ops.softmax_cross_entropy_with_logits(
            &batch.logits,
            &batch.targets,
            &mut *losses,
            &mut *grad,
        )?;
        ops.inplace_divs(grad, losses.len())?;

        let grad = &batch.logits_grad;
        ops.matmul(batch.hidden.t(), grad, w2, EXACT)?;
        ops.reduce_sum(grad, &[0], false, F32, b2)?;
        ops.matmul(grad, self.parameters[2].t(), &mut batch.hidden_grad, EXACT)?;
        ops.tanh_backward(&batch.hidden_grad, &batch.hidden, &mut batch.sums_grad)?;
        ops.matmul(batch.points.t(), &batch.sums_grad, w1, EXACT)?;
        ops.reduce_sum(&batch.sums_grad, &[0], false, F32, b1)?;

        let mut loss = [0.];
        ops.mean(&batch.losses, &[0], true, F32, &mut loss)?;
        Ok(loss[0])
    }

    fn clip(&mut self) -> Result<()> {
        let (mut norms, mut total) = ([0f32; 4], [0f32]);
        self.stream
            .foreach_norm(&self.gradients, 2, norms.chunks_mut(1))?;
        ops::norm(norms, 2, &[0], true, &mut total)?;
        self.stream
            .foreach_mul_in_place(&mut self.gradients, (MAX_NORM / total[0]).min(1.))
    }

    fn update(&mut self) -> Result<()> {
        self.steps += 1;
        let corrections = BETAS.map(|beta| 1. - beta.powi(self.steps));
        let (stream, gradients) = (&self.stream, &self.gradients);
        let [means, squares] = &mut self.moments;

        stream.foreach_lerp_in_place(&mut *means, gradients, 1. - BETAS[0])?;
        stream.foreach_mul_in_place(&mut *squares, BETAS[1])?;
        stream.foreach_addcmul_in_place(&mut *squares, gradients, gradients, 1. - BETAS[1])?;

        stream.foreach_div(&*squares, corrections[1], &mut self.divisors)?;
        stream.foreach_sqrt_in_place(&mut self.divisors)?;
        stream.foreach_add_in_place(&mut self.divisors, EPSILON)?;

        let step = -RATE / corrections[0];
        stream.foreach_mul_in_place(&mut self.parameters, 1. - RATE * DECAY)?;
        stream.foreach_addcdiv_in_place(&mut self.parameters, &*means, &self.divisors, step)
    }
}
