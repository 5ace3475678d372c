//! `trainer export`

use std::path::PathBuf;

use anyhow::Result;

use super::budget::Budget;
use super::columns::Without;
use crate::{Export, OwnedModel};

/// Write a model to a file, in int8 if asked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer export my.sprig --quantize --output my-int8.sprig")]
pub struct Arguments {
    /// A model file, or a shipped model's name
    model: PathBuf,
    /// Turn a float model into int8, which a device needs
    #[arg(long)]
    quantize: bool,
    /// The bits for each value of a compact model's embeddings [default: as it was trained]
    #[arg(long, value_name = "BITS", value_parser = ["4", "8"], requires = "quantize")]
    embedding_bits: Option<String>,
    #[command(flatten)]
    without: Without,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Where the model goes
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten, next_help_heading = "A budget, which the model must fit")]
    budget: Budget,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A model file
    #[default]
    Model,
    /// An aligned array in C, named after the output file
    C,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Budget { flash, ram, max_words } = arguments.budget;
    let model = OwnedModel::load(&arguments.model)?.export(&Export {
        quantize: arguments.quantize,
        embedding_bits: arguments.embedding_bits.map(|bits| bits.parse()).transpose()?,
        without: arguments.without.columns(),
        flash: flash.map(|bytes| bytes.0),
        ram: ram.map(|bytes| bytes.0),
        max_words,
    })?;
    match arguments.format {
        Format::Model => model.save(&arguments.output)?,
        Format::C => model.save_as_c(&arguments.output)?,
    }
    let numbers = if model.model().is_float() { "float" } else { "int8" };
    let (name, bytes) = (arguments.output.display(), model.model().as_bytes().len());
    note!("wrote {name} ({numbers}, {bytes} bytes)");
    Ok(())
}
