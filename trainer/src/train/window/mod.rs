//! Training the window scorer of Zhang, Zhao and Qin (2016).
//!
//! Each order is its own network, trained alone, from order 1 up. Order 1 prunes for the others.
//! The perceptron, if there is one, is trained last, and leaves the networks as they are.

mod criterion;
mod descent;
mod gradient;
mod network;
mod optimizer;
mod pass;
mod perceptron;
mod pooling;
mod pruning;
mod reuse;
mod section;
mod settings;
mod stacking;
#[cfg(test)]
mod tests;
mod trees;
mod vocabulary;
mod windows;

pub use settings::Settings;

use anyhow::Result;
use sprig_core::Model;
use sprig_core::scorer::window::{Combiner, ORDER_SECTIONS};

use self::descent::Descent;
use self::stacking::Stacking;
use self::vocabulary::Vocabulary;
use super::{DevScores, Run};
use crate::export::Section;

pub fn train(run: &mut Run, settings: &Settings) -> Result<Vec<Section>> {
    let common = &run.settings.common;
    let ensemble = settings.ensemble(settings.order, settings.combiner, common.decoder);
    // The files that settings name are read first, so that a mistake shows at once.
    let vocabulary = Vocabulary::new(run.corpus, settings, run.observer)?;
    let reusable = reuse::networks(run, &vocabulary, settings)?;

    let mut networks: Vec<Section> = Vec::new();
    let mut last_was_trained = false;
    for order in (1..=settings.order).filter(|&order| order == 1 || ensemble.scores_with(order)) {
        let (kind, name) = (ORDER_SECTIONS[usize::from(order) - 1], format!("order {order}"));
        let reused = reusable.iter().find(|(_, section)| section.kind == kind);
        last_was_trained = reused.is_none();
        if let Some((path, section)) = reused {
            run.note(format_args!("{name}: reusing the network of {}", path.display()));
            networks.push(section.clone());
        } else {
            let learner =
                |run: &Run| Descent::new(run, settings, &vocabulary, order, networks.first());
            let model = run.fit(&name, common.epochs, learner)?;
            networks.extend(model.into_iter().filter(|section| section.kind == kind));
        }
    }
    if settings.order > 1 && settings.combiner == Combiner::Perceptron {
        let learner = |run: &Run| Stacking::new(run, settings, ensemble, &networks);
        return run.fit("perceptron", settings.perceptron_epochs, learner);
    }
    networks.insert(0, section::ensemble(&ensemble, &[])?);
    let adds = settings.order > 1 && settings.combiner == Combiner::Adding;
    if adds || !last_was_trained {
        let scores = DevScores::measure(
            &Model::open(&run.assemble(&networks)?)?,
            &run.corpus.dev,
            run.observer,
        )?;
        let las =
            if settings.labelled { format!("  LAS {:.2}", scores.las) } else { String::new() };
        run.note(format_args!("the whole model: dev UAS {:.2}{las}", scores.uas));
    }
    Ok(networks)
}
