//! A trained compact model, read back so that training can go on from it.

use std::iter::zip;

use anyhow::{Result, ensure};
use sprig_core::format::{Encoding, Labels, TOKENIZER_SECTION};
use sprig_core::layers::{Kind, Layer};
use sprig_core::scorer::compact::features::{FIRST_WORD_ROW, UNKNOWN_ROW};
use sprig_core::scorer::compact::{self, SECTION};
use sprig_core::{Calibration, Model};

use super::network::{Network, Stored};
use super::section::EMBEDDING_GAIN;
use super::vocabulary::Vocabulary;
use crate::export::{self, LexiconBuilder, Section};
use crate::train::layers::Tensor;
use crate::train::settings::UNSTATED;
use crate::treebank::TagColumn;

/// Fine-tuning takes in at most this many words, unless `words` or a budget says otherwise.
const NEW_WORDS: usize = 1000;

pub struct Parent {
    /// The model file's checksum.
    pub identity: [u8; 4],
    /// The settings that follow from it, as `KEY=VALUE`. Training may not change them.
    pub fixed: Vec<String>,
    /// Settings that it suggests.
    pub suggested: Vec<String>,
    pub column: TagColumn,
    pub tags: Vec<String>,
    pub relations: Vec<String>,
    /// Where each relation may hang, as in [`Labels::uses`].
    pub uses: Vec<u8>,
    pub tokenizer: Vec<u8>,
    pub calibration: Option<Section>,
    pub words: LexiconBuilder,
    pub affixes: LexiconBuilder,
    word_vectors: Vec<f32>,
    affix_vectors: Vec<f32>,
    /// The values of each layer that [`Network::stored`] lists.
    layers: Vec<Vec<f32>>,
}

impl Parent {
    pub fn read(model: &Model) -> Result<Self> {
        let scorer = model.scorer();
        ensure!(
            scorer == SECTION,
            "it is a {scorer} model, and only a compact one can be fine-tuned"
        );
        let container = model.container();
        let values = |layer: &Layer| export::values(layer, container.encoding());
        let vectors =
            |layer| Vec::from_iter(values(layer).iter().map(|value| value / EMBEDDING_GAIN));
        let mut layers = container.layers(SECTION)?;
        let settings: compact::Settings = layers.settings()?;
        let (words, word_vectors) = (layers.take(Kind::Lexicon)?, layers.embedding()?);
        let (affixes, affix_vectors) = (layers.take(Kind::Lexicon)?, layers.embedding()?);
        let mut rest = Vec::new();
        while !layers.is_empty() {
            rest.push(layers.any()?);
        }
        // The core has opened the model, so each of these layers is there.
        let width_of =
            |kind| rest.iter().rfind(|layer| layer.kind == kind).map_or(0, |layer| layer.columns);
        let labels = Labels::open(container.require(Labels::SECTION, Encoding::Plain)?)?;
        let column = if labels.column == TagColumn::Upos { "upos" } else { "xpos" };
        let bits = if word_vectors.kind == Kind::NibbleEmbedding { 4 } else { 8 };
        let mut parent = Self {
            identity: model.as_bytes().last_chunk().copied().unwrap_or_default(),
            fixed: vec![
                format!("scorer={SECTION}"),
                format!("tags={column}"),
                format!("layers={}", settings.context_layers),
                format!("width={}", rest[0].rows),
                format!("word_width={}", word_vectors.columns),
                format!("affix_width={}", affix_vectors.columns),
                format!("arc_width={}", width_of(Kind::Gains)),
                format!("label_width={}", width_of(Kind::Table)),
                format!("affixes={}", affixes.rows),
            ],
            suggested: vec![
                format!("name={}-tuned", model.name()),
                format!("decoder={}", settings.decoder.name()),
                format!("embedding_bits={bits}"),
                format!("words={}", (words.rows + NEW_WORDS).min(u16::MAX.into())),
            ],
            column: labels.column,
            tags: model.tags().map(str::to_owned).collect(),
            relations: model.relations().map(str::to_owned).collect(),
            uses: labels.uses.to_vec(),
            tokenizer: container.require(TOKENIZER_SECTION, Encoding::Plain)?.to_vec(),
            calibration: export::disassemble(model)
                .1
                .into_iter()
                .find(|it| it.kind == Calibration::SECTION),
            words: LexiconBuilder::read(&words)?,
            affixes: LexiconBuilder::read(&affixes)?,
            word_vectors: vectors(&word_vectors),
            affix_vectors: vectors(&affix_vectors),
            layers: rest.iter().map(values).collect(),
        };
        if model.licence() != UNSTATED {
            parent.fixed.push(format!("licence={}", model.licence()));
        }
        Ok(parent)
    }

    /// Puts its weights into a network that may have more words, tags and relations.
    pub(super) fn initialize(
        &self,
        network: &Network,
        vocabulary: &Vocabulary,
        values: &mut [f32],
    ) {
        // A new word starts as the unknown word that it was.
        let old_row =
            |&key| self.words.find(key).map_or(UNKNOWN_ROW, |index| FIRST_WORD_ROW + index);
        let old_rows = (0..FIRST_WORD_ROW).chain(vocabulary.words.keys().iter().map(old_row));
        let width = network.words.columns;
        for (row, old) in old_rows.enumerate() {
            network
                .words
                .row_mut(values, row)
                .copy_from_slice(&self.word_vectors[old * width..][..width]);
        }
        network.affixes.of_mut(values).copy_from_slice(&self.affix_vectors);
        for (stored, old) in zip(network.stored(), &self.layers) {
            match stored {
                Stored::Rows(_, tensor) => copy_columns(old, tensor, values),
                Stored::Linear(linear, _) => {
                    let (weights, bias) =
                        old.split_at(old.len() - old.len() / (linear.inputs() + 1));
                    copy_columns(weights, linear.weights, values);
                    copy_columns(bias, linear.bias, values);
                }
            }
        }
        network
            .input
            .weights
            .of_mut(values)
            .iter_mut()
            .for_each(|weight| *weight *= EMBEDDING_GAIN);
    }
}

/// Fills the first columns of `tensor`. The others, those of new outputs, keep their initial values.
fn copy_columns(old: &[f32], tensor: Tensor, values: &mut [f32]) {
    for (row, old) in old.chunks(old.len() / tensor.rows).enumerate() {
        tensor.row_mut(values, row)[..old.len()].copy_from_slice(old);
    }
}
