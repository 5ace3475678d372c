//! `trainer calibrate`

use std::path::PathBuf;

use anyhow::Result;

use super::terminal::Terminal;
use crate::{OwnedModel, models};

/// Fit a model's confidences to trees that it was not trained on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer calibrate en my-dev.conllu --output my.sprig")]
pub struct Arguments {
    /// A model file, or a shipped model's name
    model: PathBuf,
    /// The gold trees
    file: PathBuf,
    /// Where the model goes. It gives the same trees
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    models::check_output(&arguments.output)?;
    let model = OwnedModel::load(&arguments.model)?.calibrate(&arguments.file, &Terminal::new())?;
    model.save(&arguments.output)?;
    note!("wrote {} ({} bytes)", arguments.output.display(), model.model().as_bytes().len());
    Ok(())
}
