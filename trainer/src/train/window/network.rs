//! The weights of one order's network.

use rand::Rng;
use sprig_core::scorer::window::Shape;
use sprig_core::scorer::window::features::{CONVOLUTION_DISTANCES, WINDOW_DISTANCES};

use crate::train::layers::{Layout, Linear, Matrix, Random, Role, Tensor, add_scaled, multiply};

/// Biases and embeddings start within this of zero.
const INITIAL_RANGE: f32 = 0.1;

pub struct Network {
    pub shape: Shape,
    pub values: Vec<f32>,
    /// The tensors that are learned: all but the projected distances.
    pub tensors: Vec<Tensor>,
    pub words: Tensor,
    pub tags: Tensor,
    pub local: Option<Local>,
    pub convolution: Option<Filters>,
    pub second: Linear,
    pub output: Linear,
}

/// The first layer over the windows, split by the node or the distance that each part reads.
pub struct Local {
    /// From one window to `first_hidden` values for each node that its word could be.
    pub projections: Tensor,
    pub distances: Distances,
}

/// The convolution's two linear maps.
pub struct Filters {
    pub lexical: Linear,
    pub distances: Distances,
}

/// A linear layer over several distances' vectors. Distances are few, so its product with each
/// vector is kept in a table, and a factor only adds rows.
pub struct Distances {
    vectors: Tensor,
    weights: Vec<Tensor>,
    bias: Tensor,
    /// `vectors × weights[i]`, with the bias in the first.
    pub tables: Vec<Tensor>,
}

/// Draws the initial values of each tensor that it adds.
struct Builder<'a> {
    layout: Layout,
    random: &'a mut Random,
}

impl Builder<'_> {
    fn uniform(&mut self, role: Role, rows: usize, columns: usize, range: f32) -> Tensor {
        self.layout.add(role, rows, columns, |_| self.random.random_range(-range..range))
    }

    fn embedding(&mut self, rows: usize, width: usize) -> Tensor {
        self.uniform(Role::Embedding, rows, width, INITIAL_RANGE)
    }

    fn linear(&mut self, inputs: usize, outputs: usize) -> Linear {
        let weights = self.uniform(Role::Weight, inputs, outputs, weight_range(inputs, outputs));
        Linear { weights, bias: self.uniform(Role::Bias, 1, outputs, INITIAL_RANGE) }
    }

    fn distances(
        &mut self,
        vectors: Tensor,
        count: usize,
        outputs: usize,
        range: f32,
    ) -> Distances {
        let weights = (0..count)
            .map(|_| self.uniform(Role::Weight, vectors.columns, outputs, range))
            .collect();
        let bias = self.uniform(Role::Bias, 1, outputs, INITIAL_RANGE);
        let learned = self.layout.tensors.len();
        let tables = (0..count)
            .map(|_| self.layout.add(Role::Bias, vectors.rows, outputs, |_| 0.0))
            .collect();
        self.layout.tensors.truncate(learned);
        Distances { vectors, weights, bias, tables }
    }
}

fn weight_range(inputs: usize, outputs: usize) -> f32 {
    ((inputs + outputs) as f32).sqrt().recip()
}

impl Network {
    /// A network with random weights, and tables of `word_rows` and `tag_rows`.
    pub fn new(shape: Shape, word_rows: usize, tag_rows: usize, random: &mut Random) -> Self {
        let mut builder = Builder { layout: Layout::default(), random };
        let (embedding, nodes) = (usize::from(shape.embedding), shape.nodes());
        let words = builder.embedding(word_rows, embedding);
        let tags = builder.embedding(tag_rows, embedding);
        let local = (shape.window_width() > 0).then(|| {
            let (inputs, outputs) =
                (2 * usize::from(shape.window) * embedding, shape.window_width());
            // The parts start as the one layer that they add up to would.
            let range = weight_range(nodes * inputs + (nodes - 1) * embedding, outputs);
            let projections = builder.uniform(Role::Weight, inputs, nodes * outputs, range);
            let vectors = builder.embedding(WINDOW_DISTANCES, embedding);
            Local { projections, distances: builder.distances(vectors, nodes - 1, outputs, range) }
        });
        let convolution = (shape.pooled_width() > 0).then(|| {
            let filters = shape.pooled_width();
            let inputs = 2 * usize::from(shape.convolution_window) * embedding;
            let lexical = builder.linear(inputs, filters);
            let vectors = builder.embedding(CONVOLUTION_DISTANCES, embedding);
            let range = weight_range(nodes * embedding, filters);
            Filters { lexical, distances: builder.distances(vectors, nodes, filters, range) }
        });
        let second = builder.linear(shape.first_width(), shape.second_hidden.into());
        let output = builder.linear(shape.second_hidden.into(), shape.labels.into());
        let Layout { tensors, values } = builder.layout;
        let mut network =
            Self { shape, values, tensors, words, tags, local, convolution, second, output };
        network.project_distances();
        network
    }

    /// Brings the distance tables up to date. Call it after any change to `values`.
    pub fn project_distances(&mut self) {
        let local = self.local.as_ref().map(|local| &local.distances);
        let convolution = self.convolution.as_ref().map(|filters| &filters.distances);
        for distances in local.into_iter().chain(convolution) {
            distances.project(&mut self.values);
        }
    }

    pub fn labels(&self) -> usize {
        self.shape.labels.into()
    }
}

impl Distances {
    fn project(&self, values: &mut [f32]) {
        for (index, (weights, table)) in self.weights.iter().zip(&self.tables).enumerate() {
            let (learned, rest) = values.split_at_mut(table.range().start);
            let product = &mut rest[..table.range().len()];
            multiply(product, matrix(self.vectors, learned), matrix(*weights, learned), false);
            if index == 0 {
                for row in product.chunks_exact_mut(table.columns) {
                    add_scaled(row, self.bias.of(learned), 1.0);
                }
            }
        }
    }

    /// Moves the tables' gradients to the vectors, the weights and the bias.
    pub fn add_gradients(&self, values: &[f32], gradients: &mut [f32]) {
        for (index, (weights, table)) in self.weights.iter().zip(&self.tables).enumerate() {
            let (learned, rest) = gradients.split_at_mut(table.range().start);
            let d_table = &mut rest[..table.range().len()];
            let d_rows = Matrix::new(d_table, table.columns);
            let vectors = matrix(self.vectors, values).transposed();
            multiply(weights.of_mut(learned), vectors, d_rows, true);
            let weights = matrix(*weights, values).transposed();
            multiply(self.vectors.of_mut(learned), d_rows, weights, true);
            if index == 0 {
                for row in d_table.chunks_exact(table.columns) {
                    add_scaled(self.bias.of_mut(learned), row, 1.0);
                }
            }
            d_table.fill(0.0);
        }
    }
}

pub fn matrix(tensor: Tensor, values: &[f32]) -> Matrix<'_> {
    Matrix::new(tensor.of(values), tensor.columns)
}
