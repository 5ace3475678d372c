//! The compact network as a section of a float model, with the ranges that int8 needs.

use anyhow::Result;
use rand::SeedableRng;
use sprig_core::scorer::compact;

use super::network::{Batch, Dropout, Input, Network, Pass, Stored};
use super::vocabulary::{Sample, Vocabulary};
use crate::export::{LayerWriter, Section, activation_range};
use crate::train::layers::{Random, Tensor};

/// The ranges are measured on about this many words, from all over the training data.
const CALIBRATION_WORDS: usize = 4000;

/// Embeddings are stored this many times as large, so that Q8 keeps more of their bits.
pub const EMBEDDING_GAIN: f32 = 4.0;

pub fn write(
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

    let scaled = |tensor: Tensor, factor: f32| {
        Vec::from_iter(tensor.of(values).iter().map(|value| value * factor))
    };
    let mut layers = LayerWriter::default();
    let context_layers = network.context.len() as u8;
    layers.settings(&compact::Settings { context_layers, decoder: network.decoder })?;
    for (lexicon, vectors) in
        [(&vocabulary.words, network.words), (&vocabulary.affixes, network.affixes)]
    {
        layers.lexicon(lexicon)?;
        layers.rows(network.embedding, &scaled(vectors, EMBEDDING_GAIN), vectors.columns)?;
    }
    for stored in network.stored() {
        match stored {
            Stored::Rows(kind, tensor) => layers.rows(kind, tensor.of(values), tensor.columns)?,
            Stored::Linear(linear, input) => {
                let (activations, gain) = match input {
                    Input::Embedded => (&encoding.embedded, EMBEDDING_GAIN),
                    Input::Convolved(depth) => (&encoding.layers[depth].convolved, 1.0),
                    Input::Pooled(depth) => (&encoding.layers[depth].pooled, 1.0),
                    Input::Encoded => (&encoding.encoded, 1.0),
                    Input::Hidden => (&scoring.hidden, 1.0),
                };
                let range = gain * activation_range(activations);
                layers.linear(
                    &scaled(linear.weights, 1.0 / gain),
                    linear.bias.of(values),
                    range,
                )?;
            }
        }
    }
    Ok(layers.finish(compact::SECTION))
}
