//! Matrix products, and the linear layer over them.

use super::{Layout, Role, Tensor, add_scaled, vectorized};

/// A borrowed matrix, which can be transposed without a copy.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    transposed: bool,
}

impl<'a> Matrix<'a> {
    /// Views `values` as rows of `columns` values.
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, transposed: false }
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    /// The steps to the next column and to the next row.
    fn strides(&self) -> (isize, isize) {
        if self.transposed { (self.rows as isize, 1) } else { (1, self.columns as isize) }
    }
}

/// Sets `product` to `left × right`, or with `accumulate` adds that to it.
#[expect(unsafe_code, reason = "the matrix kernel takes pointers")]
pub fn multiply(product: &mut [f32], left: Matrix, right: Matrix, accumulate: bool) {
    assert_eq!((left.columns, product.len()), (right.rows, left.rows * right.columns));
    let (left_column, left_row) = left.strides();
    let (right_column, right_row) = right.strides();
    // SAFETY: a `Matrix` holds at least rows × columns values, all that its strides reach. The
    // product's size is asserted above, and its unique borrow keeps it apart from the factors.
    unsafe {
        gemm::gemm(
            left.rows,
            right.columns,
            left.columns,
            product.as_mut_ptr(),
            1,
            right.columns as isize,
            accumulate,
            left.values.as_ptr(),
            left_column,
            left_row,
            right.values.as_ptr(),
            right_column,
            right_row,
            1.0,
            1.0,
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}

/// `output = input × weights + bias`, for any number of rows.
#[derive(Clone, Copy, Debug)]
pub struct Linear {
    /// One row an input, one column an output.
    pub weights: Tensor,
    pub bias: Tensor,
}

impl Linear {
    /// Adds the layer to `layout`, with initial values from `initial(role)`.
    pub fn new(
        layout: &mut Layout,
        inputs: usize,
        outputs: usize,
        mut initial: impl FnMut(Role) -> f32,
    ) -> Self {
        let weights = layout.add(Role::Weight, inputs, outputs, |_| initial(Role::Weight));
        Self { weights, bias: layout.add(Role::Bias, 1, outputs, |_| initial(Role::Bias)) }
    }

    pub fn inputs(&self) -> usize {
        self.weights.rows
    }

    pub fn outputs(&self) -> usize {
        self.weights.columns
    }

    /// Where the weights of each input lie, and then the bias.
    pub fn rows(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.weights.row_ranges().chain([self.bias.range()])
    }

    /// Replaces the contents of `output`.
    pub fn forward(&self, values: &[f32], input: &[f32], output: &mut Vec<f32>) {
        let input = Matrix::new(input, self.inputs());
        output.resize(input.rows * self.outputs(), 0.0);
        multiply(output, input, Matrix::new(self.weights.of(values), self.outputs()), false);
        let bias = self.bias.of(values);
        vectorized(
            #[inline(always)]
            || {
                for row in output.chunks_exact_mut(bias.len()) {
                    add_scaled(row, bias, 1.0);
                }
            },
        );
    }

    /// Adds the gradients of the weights and the bias to `gradients`.
    pub fn add_gradients(&self, gradients: &mut [f32], input: &[f32], d_output: &[f32]) {
        let input = Matrix::new(input, self.inputs()).transposed();
        let d_outputs = Matrix::new(d_output, self.outputs());
        multiply(self.weights.of_mut(gradients), input, d_outputs, true);
        let d_bias = self.bias.of_mut(gradients);
        vectorized(
            #[inline(always)]
            || {
                for row in d_output.chunks_exact(self.outputs()) {
                    add_scaled(d_bias, row, 1.0);
                }
            },
        );
    }

    /// Sets `d_input` to the gradient of the input, or with `accumulate` adds that to it.
    pub fn input_gradient(
        &self,
        values: &[f32],
        d_output: &[f32],
        d_input: &mut [f32],
        accumulate: bool,
    ) {
        let weights = Matrix::new(self.weights.of(values), self.outputs()).transposed();
        multiply(d_input, Matrix::new(d_output, self.outputs()), weights, accumulate);
    }
}
