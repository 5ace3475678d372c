//! Training the compact scorer: tree likelihood, plus cross-entropy on relations and tags.

mod adam;
mod budget;
mod encoder;
mod heads;
mod learner;
mod network;
mod parent;
mod section;
mod settings;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use parent::Parent;
pub use settings::Settings;

use anyhow::Result;

use super::Run;
use crate::error::{ErrorKind, OrKind};
use crate::export::Section;

pub fn train(run: &mut Run, settings: &Settings) -> Result<Vec<Section>> {
    let settings = &budget::fit(run, settings).or_kind(ErrorKind::Budget)?;
    run.fit("compact", run.settings.common.epochs, |run| Ok(learner::Compact::new(run, settings)))
}
