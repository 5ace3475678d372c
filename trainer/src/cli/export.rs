//! `trainer export`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use sprig_core::Model;
use sprig_core::layers::Kind;

use crate::export::budget::Budget;
use crate::{export, files, models};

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
    arguments.budget.check_bound()?;
    match arguments.format {
        Format::Model => models::check_output(&arguments.output)?,
        Format::C => {
            files::check_replaces(&arguments.output, export::C_OPENING.as_bytes(), "model in C")?
        }
    }
    let source = models::load(&arguments.model)?;
    let model = source.open()?;
    let embeddings = arguments
        .embedding_bits
        .map(|bits| if bits == "4" { Kind::NibbleEmbedding } else { Kind::Embedding });
    ensure!(
        embeddings.is_none()
            || (model.is_float() && model.scorer_kind() == sprig_core::scorer::ScorerKind::Compact),
        "--embedding-bits needs a float model of the compact scorer: leave it out"
    );
    let bytes = match arguments.quantize && model.is_float() {
        true => export::quantize_with(&model, embeddings)?,
        false => model.as_bytes().to_vec(),
    };
    let exported = Model::open(&bytes)?;
    let (numbers, fix) = match exported.is_float() {
        true => ("float", "add --quantize"),
        false => ("int8", "give the budget to `train`, which chooses sizes that fit"),
    };
    if let Err(excess) = arguments.budget.check(arguments.budget.footprint(&exported)) {
        bail!("the {numbers} model needs {excess}: {fix}");
    }
    match arguments.format {
        Format::Model => files::write_whole(&arguments.output, &bytes)?,
        Format::C => {
            ensure!(!exported.is_float(), "the C library runs only int8 models: add --quantize");
            let name = arguments.output.file_stem().unwrap_or_default().to_string_lossy();
            files::write_whole(&arguments.output, export::c_array(&name, &bytes)?.as_bytes())?;
        }
    }
    note!("wrote {} ({numbers}, {} bytes)", arguments.output.display(), bytes.len());
    Ok(())
}
