//! `trainer search`

use std::io;

use anyhow::{Result, ensure};

use super::parse::{HostFlags, Source, terminal};
use crate::parse::{Format, Options};
use crate::search::{self, Field, Layout, Report};
use crate::{Pattern, models};

/// Find a shape of tree in text or a treebank, by a pattern in Semgrex's syntax
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    trainer search '{upos:VERB}=verb >nsubj {}=subject >obj {}=object' book.txt --format csv\n  \
    trainer search '{lemma:give} >/obj|iobj/ {}=what' dev.conllu --format counts")]
pub struct Arguments {
    /// Words in braces, each with its =name, and the relations between them
    pattern: String,
    #[command(flatten)]
    source: Source,
    /// How to write the matches
    #[arg(long, value_enum, default_value_t)]
    format: Layout,
    /// What --format counts counts words by [default: lemma, or form where there is none]
    #[arg(long, value_enum, value_name = "ATTRIBUTE")]
    by: Option<Field>,
    /// Print only the number of matches
    #[arg(long, short, conflicts_with = "format")]
    count: bool,
    /// Start CSV with a byte-order mark, by which Excel knows it for UTF-8
    #[arg(long)]
    bom: bool,
    /// Parse a treebank's words again, and search those trees in place of its own
    #[arg(long, conflicts_with = "keep")]
    reparse: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { pattern, source, format, by, count, bom, reparse, host: settings } = arguments;
    ensure!(by.is_none() || format == Layout::Counts, "--by is for --format counts");
    ensure!(!bom || format == Layout::Csv, "--bom is for --format csv");
    let pattern = Pattern::new(&pattern)?;
    let bytes = models::load(&settings.model)?;
    let model = bytes.open()?;
    let (host, options) = settings.open(&model, source)?;
    let options = Options {
        keep: !reparse,
        keep_is_implied: !options.keep,
        format: Format::Values,
        ..options
    };
    let layout = if count { Layout::Total } else { format };
    let report = Report::new(&pattern, &options, layout, by, bom, io::stdout());
    let terminal = terminal(&options);
    search::check(&pattern, &options, &model, &host, &terminal)?;
    search::run(&pattern, &options, &host, settings.threads.count(), report, &terminal)
}
