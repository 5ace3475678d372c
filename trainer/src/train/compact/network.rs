//! The compact network's tensors, and one pass over a batch.

use std::ops::Range;

use rand::Rng;
use sprig_core::decode::Decoder;
use sprig_core::layers::Kind;
use sprig_core::scorer::compact::features::{DISTANCE_ROWS, FIRST_WORD_ROW};

use super::Settings;
use super::encoder::Encoding;
use super::heads::Scoring;
use super::vocabulary::{Sample, Vocabulary};
use crate::train::layers::{Layout, Linear, Random, Role, Tensor};

pub struct Network {
    pub words: Tensor,
    pub affixes: Tensor,
    pub input: Linear,
    pub context: Vec<Context>,
    pub tags: Linear,
    pub arcs: Pair,
    pub arc_weights: Tensor,
    pub labels: Pair,
    pub label_output: Linear,
    pub decoder: Decoder,
    /// How the int8 model stores the vectors.
    pub embedding: Kind,
}

pub struct Context {
    /// The weights of the row before, the row itself and the row after. They are also the norm's gain.
    pub taps: Tensor,
    /// Left to right, then right to left. Each gives `z`, `f` and `o` for half of the channels.
    pub gates: [Linear; 2],
    pub output: Linear,
}

/// The terms of `relu(H[head] + D[dependent] + E[distance])`.
pub struct Pair {
    pub head: Linear,
    pub dependent: Linear,
    pub distances: Tensor,
}

/// A layer of the model's section.
pub enum Stored {
    Rows(Kind, Tensor),
    Linear(Linear, Input),
}

/// The activations that a linear layer reads.
#[derive(Clone, Copy)]
pub enum Input {
    Embedded,
    Convolved(usize),
    Pooled(usize),
    Encoded,
    Hidden,
}

/// Adds tensors with their initial values.
struct Builder<'a> {
    layout: Layout,
    random: &'a mut Random,
}

impl Builder<'_> {
    fn normal(
        &mut self,
        role: Role,
        rows: usize,
        columns: usize,
        deviation: f32,
        mean: impl Fn(usize) -> f32,
    ) -> Tensor {
        // The sum of 12 uniform values is near enough to normal, and needs no library's logarithm.
        let mut noise = || (0..12).map(|_| self.random.random::<f32>() - 0.5).sum::<f32>();
        self.layout.add(role, rows, columns, |row| mean(row) + deviation * noise())
    }

    fn table(&mut self, rows: usize, columns: usize) -> Tensor {
        self.normal(Role::Embedding, rows, columns, 0.1, |_| 0.0)
    }

    fn linear(&mut self, inputs: usize, outputs: usize) -> Linear {
        let bound = 1.0 / (inputs as f32).sqrt();
        Linear::new(&mut self.layout, inputs, outputs, |_| self.random.random_range(-bound..bound))
    }

    fn pair(&mut self, inputs: usize, width: usize) -> Pair {
        let (head, dependent) = (self.linear(inputs, width), self.linear(inputs, width));
        Pair { head, dependent, distances: self.table(DISTANCE_ROWS, width) }
    }

    fn context(&mut self, width: usize) -> Context {
        Context {
            taps: self.normal(Role::Weight, 3, width, 0.3, |row| [0.3, 1.0, 0.3][row]),
            gates: [(); 2].map(|()| self.linear(width, 3 * width / 2)),
            output: self.linear(width, width),
        }
    }
}

impl Network {
    /// `outputs` are the numbers of tags and of relations.
    pub fn new(
        settings: &Settings,
        vocabulary: &Vocabulary,
        outputs: [usize; 2],
        decoder: Decoder,
        random: &mut Random,
    ) -> (Self, Layout) {
        let Settings { word_width, affix_width, width, arc_width, label_width, .. } = *settings;
        let mut build = Builder { layout: Layout::default(), random };
        let network = Self {
            words: build.table(FIRST_WORD_ROW + vocabulary.words.keys().len(), word_width),
            affixes: build.table(vocabulary.affixes.keys().len(), affix_width),
            input: build.linear(word_width + affix_width, width),
            context: (0..settings.layers).map(|_| build.context(width)).collect(),
            tags: build.linear(width, outputs[0]),
            arcs: build.pair(width, arc_width),
            arc_weights: build.normal(
                Role::Weight,
                1,
                arc_width,
                (3.0 * arc_width as f32).powf(-0.5),
                |_| 0.0,
            ),
            labels: build.pair(width, label_width),
            label_output: build.linear(label_width, outputs[1]),
            decoder,
            embedding: if settings.embedding_bits == 4 {
                Kind::NibbleEmbedding
            } else {
                Kind::Embedding
            },
        };
        (network, build.layout)
    }

    /// The layers after the embeddings, in the order of the model's section.
    pub fn stored(&self) -> Vec<Stored> {
        let pair = |pair: &Pair| {
            let [head, dependent] =
                [pair.head, pair.dependent].map(|linear| Stored::Linear(linear, Input::Encoded));
            [head, dependent, Stored::Rows(Kind::Table, pair.distances)]
        };
        let mut layers = vec![Stored::Linear(self.input, Input::Embedded)];
        for (depth, context) in self.context.iter().enumerate() {
            layers.push(Stored::Rows(Kind::Gains, context.taps));
            layers
                .extend(context.gates.map(|gates| Stored::Linear(gates, Input::Convolved(depth))));
            layers.push(Stored::Linear(context.output, Input::Pooled(depth)));
        }
        layers.push(Stored::Linear(self.tags, Input::Encoded));
        layers.extend(pair(&self.arcs));
        layers.push(Stored::Rows(Kind::Gains, self.arc_weights));
        layers.extend(pair(&self.labels));
        layers.push(Stored::Linear(self.label_output, Input::Hidden));
        layers
    }

    pub fn width(&self) -> usize {
        self.input.outputs()
    }
}

/// Sentences whose rows lie one after another, each sentence's root first.
pub struct Batch<'a> {
    pub samples: &'a [&'a Sample],
}

impl Batch<'_> {
    /// Each sentence, and its rows.
    #[inline(always)]
    pub fn sentences(&self) -> impl Iterator<Item = (&Sample, Range<usize>)> {
        let mut end = 0;
        self.samples.iter().map(move |&sample| {
            end += sample.rows.len();
            (sample, end - sample.rows.len()..end)
        })
    }
}

/// The chances that a channel, and that a word's own vector, is left out.
#[derive(Clone, Copy, Default)]
pub struct Dropout {
    pub channels: f32,
    pub words: f32,
}

/// One thread's activations, kept from batch to batch for their memory.
#[derive(Default)]
pub struct Pass {
    pub encoding: Encoding,
    pub scoring: Scoring,
}

impl Pass {
    /// Adds the gradient of the batch's summed loss to `gradients`, and returns that loss.
    pub fn learn(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        dropout: Dropout,
        random: &mut Random,
        gradients: &mut [f32],
    ) -> f64 {
        self.encoding.forward(network, values, batch, dropout, random);
        let loss = self.scoring.learn(network, values, batch, &self.encoding.encoded, gradients);
        self.encoding.backward(network, values, batch, &self.scoring.d_encoded, gradients);
        loss
    }
}
