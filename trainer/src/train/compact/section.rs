//! The compact network as sections of a float model, with the ranges that int8 needs.

use anyhow::Result;
use rand::SeedableRng;
use sprig_core::scorer::compact::graph::{self, Input, Width};
use sprig_core::scorer::sections::compact as kinds;

use super::network::{Batch, Dropout, Network, Part, Pass, Stored, gain};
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
) -> Result<Vec<Section>> {
    let words: usize = samples.iter().map(|sample| sample.heads.len()).sum();
    let samples: Vec<_> = samples.iter().step_by(words.div_ceil(CALIBRATION_WORDS)).collect();
    let (mut pass, mut unused) = (Pass::default(), vec![0.0; values.len()]);
    let (batch, random) = (Batch { samples: &samples }, &mut Random::seed_from_u64(0));
    pass.add_gradients(network, values, &batch, Dropout::default(), random, &mut unused);

    let (depth, mut sections) = (network.context.len() as u8, Vec::new());
    for Part { kind, stored } in &network.parts {
        let mut layers = LayerWriter::default();
        match (*kind, &network.morphology) {
            (kinds::ONE_SECTION, _) => layers.settings(&(depth, network.decoder))?,
            (kinds::ENCODER, _) => layers.settings(&depth)?,
            (kinds::ARCS, _) => layers.settings(&network.decoder)?,
            (kinds::MORPHOLOGY, Some(it)) => {
                layers.settings(&it.ends(network.tags.scores.outputs()))?
            }
            _ => {}
        }
        for &layer in stored {
            write_layer(layer, network, values, vocabulary, &pass, &mut layers)?;
        }
        let section = layers.finish(kind);
        sections.push(if kinds::REQUIRED.contains(kind) { section } else { section.optional() });
    }
    if let Some(morphology) = &network.morphology {
        for column in morphology.bundles.columns.iter() {
            sections.push(morphology.section(column)?);
        }
    }
    Ok(sections)
}

fn write_layer(
    layer: Stored,
    network: &Network,
    values: &[f32],
    vocabulary: &Vocabulary,
    Pass { encoding, scoring }: &Pass,
    layers: &mut LayerWriter,
) -> Result<()> {
    let scaled = |tensor: Tensor, values: &[f32], factor: f32| {
        Vec::from_iter(tensor.of(values).iter().map(|value| value * factor))
    };
    match layer {
        Stored::Vectors(of, vectors) => {
            let is_words = of == graph::Vocabulary::Words;
            layers.lexicon(if is_words { &vocabulary.words } else { &vocabulary.affixes })?;
            layers.rows(
                network.embedding,
                &scaled(vectors, values, EMBEDDING_GAIN),
                vectors.columns,
            )
        }
        Stored::Rows(purpose, rows) => {
            layers.rows(purpose.kind(), &scaled(rows, values, gain(purpose)), rows.columns)
        }
        Stored::Linear(input, linear) => {
            let (activations, gain) = match input {
                Input::Embedded => (&encoding.embedded, EMBEDDING_GAIN),
                Input::Convolved(depth) => (&encoding.layers[depth].convolved, 1.0),
                Input::Pooled(depth) => (&encoding.layers[depth].pooled, 1.0),
                Input::Encoded => (&encoding.encoded, 1.0),
                Input::Hidden(Width::Morphology) => (&scoring.bundles.hidden, 1.0),
                Input::Hidden(_) => (&scoring.relations.hidden, 1.0),
            };
            let is_folded = |_: &_| input == Input::Hidden(Width::Morphology);
            let folded = network.morphology.as_ref().filter(is_folded).map(|it| it.fold(values));
            let (linear, values) = folded.as_ref().map_or((linear, values), |it| (it.0, &it.1));
            let weights = scaled(linear.weights, values, 1.0 / gain);
            layers.linear(&weights, linear.bias.of(values), gain * activation_range(activations))
        }
    }
}
