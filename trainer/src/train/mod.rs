//! Training: one driver, and a learner for each scorer.

mod checkpoint;
pub mod compact;
pub mod corpus;
mod curve;
mod dev;
mod driver;
pub mod settings;
pub mod sparse;
pub mod tokenizer;
pub mod window;

pub use corpus::{Corpus, Example, Sources};
pub use curve::plot_curves;
pub use dev::DevScores;
pub use driver::{Epoch, Learner, Run};
pub use settings::{Scorer, Settings};

use anyhow::Result;
use sprig_core::Model;

use crate::calibrate::calibrated;

/// Trains the scorer that the run's settings name, and returns the float model file.
pub fn train(run: &mut Run) -> Result<Vec<u8>> {
    let sections = match &run.settings.scorer {
        Scorer::Compact(settings) => compact::train(run, settings)?,
        Scorer::Sparse(settings) => sparse::train(run, settings)?,
        Scorer::Window(settings) => window::train(run, settings)?,
    };
    let model = run.assemble(&sections)?;
    match run.settings.scorer {
        // It parses dev a dozen times, which takes a window ensemble minutes.
        Scorer::Compact(_) => calibrated(&Model::open(&model)?, &run.corpus.dev),
        _ => Ok(model),
    }
}
