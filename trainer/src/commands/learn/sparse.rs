//! Weights for pairs of a feature and a column, which come into being as training needs them.

use rustc_hash::FxHashMap;

/// The least gradient for which a pair gets a weight.
const NOTICED: f32 = 0.02;

#[derive(Clone, Default)]
pub struct Row {
    pub key: u32,
    /// The sentences or words that have the feature.
    pub count: u32,
    pub weights: Vec<(u16, f32)>,
    /// The sum of its squared gradients.
    squares: f32,
}

#[derive(Clone, Default)]
pub struct Sparse {
    indices: FxHashMap<u32, u32>,
    pub rows: Vec<Row>,
}

/// The gradient of a loss in each column.
pub struct Gradient<'a> {
    values: &'a [f32],
    noticed: Vec<u16>,
    square: f32,
}

impl<'a> Gradient<'a> {
    /// None if it is too small to be worth a step.
    pub fn new(values: &'a [f32]) -> Option<Self> {
        let square = values.iter().map(|it| it * it).sum();
        let noticed =
            (0..values.len() as u16).filter(|&it| values[usize::from(it)].abs() > NOTICED);
        (square > 1e-6).then(|| Self { values, noticed: noticed.collect(), square })
    }
}

impl Sparse {
    /// Counts a feature, and gives its row.
    pub fn index(&mut self, key: u32) -> u32 {
        let index = *self.indices.entry(key).or_insert_with(|| {
            self.rows.push(Row { key, ..Row::default() });
            self.rows.len() as u32 - 1
        });
        self.rows[index as usize].count += 1;
        index
    }

    pub fn add_to(&self, scores: &mut [f32], row: u32, value: f32) {
        for &(column, weight) in &self.rows[row as usize].weights {
            scores[usize::from(column)] += value * weight;
        }
    }

    /// Steps against the gradient. With `damping`, as in AdaGrad, a row slows as it learns.
    pub fn descend(&mut self, row: u32, gradient: &Gradient, rate: f32, damping: f32) {
        let row = &mut self.rows[row as usize];
        for &column in &gradient.noticed {
            if row.weights.iter().all(|it| it.0 != column) {
                row.weights.push((column, 0.0));
            }
        }
        row.squares += gradient.square;
        let rate = rate / (1.0 + damping * row.squares).sqrt();
        for (column, weight) in &mut row.weights {
            *weight -= rate * gradient.values[usize::from(*column)];
        }
    }
}
