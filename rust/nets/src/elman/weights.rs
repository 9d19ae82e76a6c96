use semframe_runtime::{Result, require};

use crate::panels::Matrix;

#[derive(Clone, Copy)]
pub struct Shape {
    pub inputs: usize,
    pub hidden: usize,
    pub outputs: usize,
    pub recurrent: bool,
    /// The second half of the hidden units reads each sentence from its end. The recurrent
    /// weights between the halves must be zero, and stay so.
    pub both_ways: bool,
}

impl Shape {
    /// Rows and columns of each matrix of [`Weights`], in order.
    fn matrices(self) -> [(usize, usize); 5] {
        let Self { inputs, hidden, outputs, recurrent, .. } = self;
        let context = if recurrent { hidden } else { 0 };
        [(inputs, hidden), (context, hidden), (1, hidden), (hidden, outputs), (1, outputs)]
    }
}

/// A network's weights, or anything of their shape, such as a gradient.
#[derive(Clone)]
pub struct Weights {
    pub(super) shape: Shape,
    pub(super) input: Matrix,
    pub(super) recurrent: Matrix,
    pub(super) hidden_bias: Matrix,
    pub(super) output: Matrix,
    pub(super) output_bias: Matrix,
}

impl Weights {
    /// `values` holds the five matrices one after another, each row by row.
    pub fn from_flat(shape: Shape, mut values: &[f32]) -> Result<Self> {
        let sizes = shape.matrices().map(|(rows, columns)| rows.saturating_mul(columns));
        require(
            shape.hidden.min(shape.outputs) > 0
                && sizes.into_iter().fold(0, usize::saturating_add) == values.len(),
            "the weights do not fit the network's shape",
        )?;
        Ok(Self::build(shape, |rows, columns| {
            Matrix::from_row_major(values.split_off(..rows * columns).unwrap_or_default(), columns)
        }))
    }

    pub(super) fn zeros(shape: Shape) -> Self {
        Self::build(shape, Matrix::zeros)
    }

    fn build(shape: Shape, mut matrix: impl FnMut(usize, usize) -> Matrix) -> Self {
        let [input, recurrent, hidden_bias, output, output_bias] =
            shape.matrices().map(|(rows, columns)| matrix(rows, columns));
        Self { shape, input, recurrent, hidden_bias, output, output_bias }
    }

    pub fn to_flat(&self) -> Vec<f32> {
        let mut values = Vec::new();
        self.input.append_row_major(&mut values);
        self.upper().iter().for_each(|matrix| matrix.append_row_major(&mut values));
        values
    }

    /// The small matrices: all but `input`.
    pub(super) fn upper(&self) -> [&Matrix; 4] {
        [&self.recurrent, &self.hidden_bias, &self.output, &self.output_bias]
    }

    pub(super) fn upper_mut(&mut self) -> [&mut Matrix; 4] {
        [&mut self.recurrent, &mut self.hidden_bias, &mut self.output, &mut self.output_bias]
    }
}
