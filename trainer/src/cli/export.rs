//! `trainer export`

use std::path::PathBuf;

use anyhow::Result;
use sprig_core::Model;

use crate::{files, models, pack};

/// Write a model to a file, in int8 if asked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer export my.sprig --quantize --output my-int8.sprig")]
pub struct Arguments {
    /// A model file, or a shipped model's name
    model: PathBuf,
    /// Turn a float model into int8, which a device needs
    #[arg(long)]
    quantize: bool,
    /// Where the model goes
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let source = models::load(&arguments.model)?;
    let model = source.open()?;
    let bytes = match arguments.quantize && model.is_float() {
        true => pack::quantize(&model)?,
        false => model.as_bytes().to_vec(),
    };
    let numbers = if Model::open(&bytes)?.is_float() { "float" } else { "int8" };
    files::write_whole(&arguments.output, &bytes)?;
    eprintln!("wrote {} ({numbers}, {} bytes)", arguments.output.display(), bytes.len());
    Ok(())
}
