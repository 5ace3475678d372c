//! Training the compact scorer: tree likelihood, plus cross-entropy on tags, relations and bundles.

mod adam;
mod anchor;
mod balance;
mod budget;
mod encoder;
mod heads;
mod learner;
mod mixture;
mod morphology;
mod muon;
mod network;
mod parent;
mod rounding;
mod section;
mod settings;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use parent::Parent;
pub use settings::{ColumnChoice, Settings};

use anyhow::Result;
use sprig_core::Column;

use self::learner::Compact;
use self::network::Design;
use super::{Run, lemmas};
use crate::error::{ErrorKind, OrKind};
use crate::export::Section;

pub fn train(run: &mut Run, settings: &Settings) -> Result<Vec<Section>> {
    let design = if run.first_format() == 1 { Design::OneSection } else { Design::Heads };
    let has_lemmas = design == Design::Heads && run.corpus.columns.contains(Column::Lemma);
    let fixed =
        Vec::from_iter(has_lemmas.then(|| lemmas::train(run.corpus, run.observer)).transpose()?);
    let has_table = run.corpus.parent.as_ref().is_some_and(|parent| parent.has_table);
    let fit = |design| budget::fit(run, settings, design, &fixed).map(|fitted| (fitted, design));
    let fitted = match fit(design) {
        // One section is about 2 KB less, which a parent that fills its budget needs.
        Err(_) if run.corpus.columns.is_empty() && !has_table => fit(Design::OneSection),
        fitted => fitted,
    };
    let (settings, design) = &fitted.or_kind(ErrorKind::Budget)?;
    let epochs = run.settings.common.epochs;
    run.fit("compact", epochs, |run| Compact::new(run, settings, *design, &fixed))
}
