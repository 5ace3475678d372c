//! The compact network as a section of a float model, with the ranges that int8 needs.

use anyhow::Result;
use rand::SeedableRng;
use sprig_core::layers::Kind;
use sprig_core::scorer::compact;

use super::network::{Batch, Dropout, Network, Pair, Pass};
use super::vocabulary::{Sample, Vocabulary};
use crate::nn::{Linear, Random, Tensor};
use crate::pack::{LayerWriter, Section, activation_range};

/// The ranges are measured on about this many words, from all over the training data.
const CALIBRATION_WORDS: usize = 4000;

/// Embeddings are stored this many times as large, so that Q8 keeps more of their bits.
const EMBEDDING_GAIN: f32 = 4.0;

pub fn section(
    network: &Network,
    values: &[f32],
    vocabulary: &Vocabulary,
    samples: &[Sample],
) -> Result<Section> {
    let words: usize = samples.iter().map(|sample| sample.heads.len()).sum();
    let samples: Vec<_> = samples.iter().step_by(words.div_ceil(CALIBRATION_WORDS)).collect();
    let (mut pass, mut unused) = (Pass::default(), vec![0.0; values.len()]);
    let batch = Batch { samples: &samples };
    pass.learn(
        network,
        values,
        &batch,
        Dropout::default(),
        &mut Random::seed_from_u64(0),
        &mut unused,
    );
    let Pass { encoding, scoring } = &pass;

    let mut out = Writer { layers: LayerWriter::default(), values };
    let context_layers = network.context.len() as u8;
    out.layers.settings(&compact::Settings { context_layers, decoder: network.decoder })?;
    for (lexicon, vectors) in
        [(&vocabulary.words, network.words), (&vocabulary.affixes, network.affixes)]
    {
        out.layers.lexicon(lexicon)?;
        out.layers.rows(Kind::Embedding, &out.scaled(vectors, EMBEDDING_GAIN), vectors.columns)?;
    }
    let weights = out.scaled(network.input.weights, 1.0 / EMBEDDING_GAIN);
    let range = EMBEDDING_GAIN * activation_range(&encoding.embedded);
    out.layers.linear(&weights, network.input.bias.of(values), range)?;
    for (context, layer) in network.context.iter().zip(&encoding.layers) {
        out.rows(Kind::Gains, context.taps)?;
        let range = activation_range(&layer.convolved);
        context.gates.iter().try_for_each(|gates| out.linear(gates, range))?;
        out.linear(&context.output, activation_range(&layer.pooled))?;
    }
    let range = activation_range(&encoding.encoded);
    out.linear(&network.tags, range)?;
    out.pair(&network.arcs, range)?;
    out.rows(Kind::Gains, network.arc_weights)?;
    out.pair(&network.labels, range)?;
    out.linear(&network.label_output, activation_range(&scoring.hidden))?;
    Ok(out.layers.finish(compact::SECTION))
}

struct Writer<'a> {
    layers: LayerWriter,
    values: &'a [f32],
}

impl Writer<'_> {
    fn scaled(&self, tensor: Tensor, factor: f32) -> Vec<f32> {
        tensor.of(self.values).iter().map(|value| value * factor).collect()
    }

    fn rows(&mut self, kind: Kind, tensor: Tensor) -> Result<()> {
        self.layers.rows(kind, tensor.of(self.values), tensor.columns)
    }

    fn linear(&mut self, linear: &Linear, range: f32) -> Result<()> {
        self.layers.linear(linear.weights.of(self.values), linear.bias.of(self.values), range)
    }

    fn pair(&mut self, pair: &Pair, range: f32) -> Result<()> {
        self.linear(&pair.head, range)?;
        self.linear(&pair.dependent, range)?;
        self.rows(Kind::Table, pair.distances)
    }
}
