//! `trainer parse`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use crate::models;
use crate::parse::{self, Host};

/// Parse text, tokens or a treebank, and print the trees
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 'She gave him the keys.' | trainer parse --format tree\n  \
    trainer parse corpus.jsonl --format json --skip-bad > parsed.jsonl"
)]
pub struct Arguments {
    /// A model file, or a shipped model's name
    #[arg(long, default_value = models::DEFAULT)]
    model: PathBuf,
    #[command(flatten)]
    options: parse::Options,
    #[command(flatten)]
    threads: Threads,
    /// Refuse longer sentences, as a device with this bound does
    #[arg(long, value_name = "N", value_parser = super::bound_parser())]
    max_words: Option<u16>,
}

#[derive(clap::Args)]
pub struct Threads {
    /// The number of threads, which never changes the output [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads_parser())]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let bytes = models::load(&arguments.model)?;
    let model = bytes.open()?;
    arguments.options.at_terminal = Some(io::stdout().is_terminal());
    let confidence = arguments.options.confidence;
    let host =
        || Host::new(&model, arguments.max_words.map(usize::from))?.with_confidence(confidence);
    let hosts = (0..arguments.threads.count()).map(|_| host()).collect::<Result<_>>()?;
    let splitter = host()?;
    parse::run(&arguments.options, hosts, Some(&|text| splitter.settled_end(text)), io::stdout())
}
