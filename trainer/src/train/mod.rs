//! Training: one driver, and a learner for each scorer.

mod checkpoint;
pub mod compact;
pub mod corpus;
mod dev;
mod driver;
pub mod settings;
pub mod sparse;
pub mod tokenizer;
pub mod window;

pub use corpus::{Corpus, Example, Sources};
pub use dev::DevScores;
pub use driver::{Epoch, Learner, Run};
pub use settings::{Scorer, Settings};

use anyhow::Result;

/// Trains the scorer that the run's settings name, and returns the float model file.
pub fn train(run: &mut Run) -> Result<Vec<u8>> {
    let sections = match &run.settings.scorer {
        Scorer::Compact(settings) => compact::train(run, settings)?,
        Scorer::Sparse(settings) => sparse::train(run, settings)?,
        Scorer::Window(settings) => window::train(run, settings)?,
    };
    run.assemble(&sections)
}
