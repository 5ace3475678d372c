//! The networks of models that are already trained.

use std::path::Path;

use anyhow::{Result, ensure};
use sprig_core::scorer::ScorerKind;
use sprig_core::scorer::window::ORDER_SECTIONS;

use super::vocabulary::Vocabulary;
use super::{Settings, section};
use crate::export::{self, Section};
use crate::models;
use crate::train::Run;

/// Every network in the files that `settings` reuses, each with its file.
pub fn networks<'a>(
    run: &Run,
    vocabulary: &Vocabulary,
    settings: &'a Settings,
) -> Result<Vec<(&'a Path, Section)>> {
    let corpus = run.corpus;
    let labels = settings.shape(1, corpus.relations.len()).labels;
    let mut networks = Vec::new();
    for path in &settings.reuse {
        let bytes = models::load(path)?;
        let (model, name) = (bytes.open()?, path.display());
        let scorer = model.scorer();
        ensure!(
            model.scorer_kind() == ScorerKind::Window,
            "{name} is a {scorer} model: reuse one from a paper preset"
        );
        ensure!(model.is_float(), "{name} is an int8 model: reuse the float one that it came from");
        ensure!(
            model.tag_column() == corpus.column && model.tags().eq(&corpus.tags),
            "{name} has other tags than this training: give the same treebank and `tags`"
        );
        let other_relations = || {
            format!(
                "{name} has other relations than this training: give the same treebank and `labelled`"
            )
        };
        ensure!(model.relations().eq(&corpus.relations), other_relations());
        for network in export::disassemble(&model).1 {
            if ORDER_SECTIONS.contains(&network.kind.as_str()) {
                let (read, lexicon) = section::read(&network)?;
                ensure!(read.shape.labels == labels, other_relations());
                let keys = vocabulary.lexicon.keys();
                let same_words = lexicon.keys() == keys.len()
                    && keys.iter().all(|&key| lexicon.find(key).is_some());
                let order = read.shape.order;
                if read.shape != settings.shape(order, corpus.relations.len()) || !same_words {
                    run.observer.warn(format_args!(
                        "order {order} of {name} has other sizes or words than these \
                         settings and this treebank give: a reused network stays as it is"
                    ));
                }
                networks.push((path.as_path(), network));
            }
        }
    }
    Ok(networks)
}
