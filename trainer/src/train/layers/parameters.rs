//! Where each tensor lies in a network's one flat vector of weights.
//!
//! Gradients and an optimizer's moments are vectors of the same layout.

use std::ops::Range;

/// What a tensor is for, which decides how an optimizer treats it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Dense weights, which are regularized.
    Weight,
    /// Biases and gains, which are not.
    Bias,
    /// A table of which a sentence uses a few rows.
    Embedding,
}

/// A matrix within the flat vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tensor {
    start: usize,
    pub rows: usize,
    pub columns: usize,
    pub role: Role,
}

impl Tensor {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.rows * self.columns
    }

    #[inline]
    pub fn row_range(&self, row: usize) -> Range<usize> {
        debug_assert!(row < self.rows);
        let start = self.start + row * self.columns;
        start..start + self.columns
    }

    pub fn row_ranges(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.rows).map(move |row| self.row_range(row))
    }

    #[inline]
    pub fn of<'a>(&self, values: &'a [f32]) -> &'a [f32] {
        &values[self.range()]
    }

    #[inline]
    pub fn of_mut<'a>(&self, values: &'a mut [f32]) -> &'a mut [f32] {
        &mut values[self.range()]
    }

    #[inline]
    pub fn row<'a>(&self, values: &'a [f32], row: usize) -> &'a [f32] {
        &values[self.row_range(row)]
    }

    #[inline]
    pub fn row_mut<'a>(&self, values: &'a mut [f32], row: usize) -> &'a mut [f32] {
        &mut values[self.row_range(row)]
    }
}

/// A network's tensors and their initial values, collected while it is built.
#[derive(Default)]
pub struct Layout {
    pub tensors: Vec<Tensor>,
    pub values: Vec<f32>,
}

impl Layout {
    /// Adds a tensor, with `initial(row)` for each of its values in turn.
    pub fn add(
        &mut self,
        role: Role,
        rows: usize,
        columns: usize,
        mut initial: impl FnMut(usize) -> f32,
    ) -> Tensor {
        let tensor = Tensor { start: self.values.len(), rows, columns, role };
        self.values.extend((0..rows * columns).map(|index| initial(index / columns)));
        self.tensors.push(tensor);
        tensor
    }
}
