//! Training: one driver, and a learner for each scorer.

pub(crate) mod calibrate;
mod checkpoint;
pub mod compact;
pub mod corpus;
mod curve;
mod dev;
mod driver;
mod folder;
mod general;
pub mod layers;
mod lemmas;
pub(crate) mod loss;
mod outcome;
pub mod settings;
pub mod sparse;
pub mod tokenizer;
mod training;
pub mod window;

pub use checkpoint::check_checkpoint_path;
pub use corpus::{Corpus, Example, Sources};
pub use curve::plot_curves;
pub use dev::DevScores;
pub use driver::{Epoch, Learner, Run};
pub use outcome::Trained;
pub use settings::{Scorer, Settings};
pub use training::Training;

use anyhow::Result;
use sprig_core::Model;

use crate::train::calibrate::calibrated;

/// The shipped model that labels plain sentences, unless another is named.
pub const DEFAULT_TEACHER: &str = "en-large";

/// Trains the scorer that the run's settings name, and returns the float model file.
pub fn train(run: &mut Run) -> Result<Vec<u8>> {
    let sections = match &run.settings.scorer {
        Scorer::Compact(settings) => compact::train(run, settings)?,
        Scorer::Sparse(settings) => sparse::train(run, settings)?,
        Scorer::Window(settings) => window::train(run, settings)?,
    };
    let (corpus, mut sections) = (run.corpus, sections);
    sections.extend(corpus.parent.as_ref().and_then(|parent| parent.calibration.clone()));
    let model = run.assemble(&sections)?;
    // It parses dev a dozen times, which takes a window ensemble minutes.
    if matches!(run.settings.scorer, Scorer::Compact(_)) && corpus.dev_can_calibrate() {
        return calibrated(&Model::open(&model)?, &corpus.dev, run.observer);
    }
    Ok(model)
}
