//! `trainer parse`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use sprig_core::{Columns, MAX_BEST, Model};

use super::columns::Without;
use super::terminal::Terminal;
use crate::models;
use crate::parse::{self, Engine, Format, Host, Input, Options, Splitter};

/// Parse text, tokens or a treebank, and print the trees
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 'She gave him the keys.' | trainer parse --format tree\n  \
    trainer parse corpus.jsonl --format json --skip-bad > parsed.jsonl"
)]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    host: HostFlags,
}

/// How this machine parses, for `parse` and `search`.
#[derive(clap::Args)]
pub struct HostFlags {
    /// A model file, or a shipped model's name
    #[arg(long, default_value = models::DEFAULT)]
    pub model: PathBuf,
    #[command(flatten)]
    pub threads: Threads,
    /// Give each sentence's K likeliest trees, each as a sentence with its rank and probability
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..=MAX_BEST as i64))]
    best: Option<u16>,
    /// Refuse longer sentences, as a device with this bound does
    #[arg(long, value_name = "N", value_parser = super::bound_parser())]
    max_words: Option<u16>,
    /// Cut a longer sentence of running text at its likeliest boundary, as `device --cut` does
    #[arg(long, requires = "max_words")]
    cut: bool,
}

impl HostFlags {
    /// The engine for `model`, and the options to run it with.
    pub fn open<'a>(&self, model: &'a Model<'a>, source: Source) -> Result<(Host<'a>, Options)> {
        let best = self.best.map(usize::from);
        let host = Host::new(model, self.max_words.map(usize::from))?
            .with_best(best)?
            .with_cut(self.cut)
            .with_columns(source.columns())
            .with_confidence(source.confidence)?;
        Ok((host, Options { best, ..source.options() }))
    }
}

/// The input and output that `parse` and `device` share.
#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    pub source: Source,
    /// How to write the trees
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The input, which `search` shares too.
#[derive(clap::Args)]
pub struct Source {
    /// The files to parse [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How the files are laid out [default: by their extension, else text; lines at a terminal]
    #[arg(long)]
    input: Option<Input>,
    /// Keep a treebank's sentences that have every head, and parse the others around what is given
    #[arg(long)]
    pub keep: bool,
    /// Replace the lemmas, XPOS and features that a treebank has filled in
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    without: Without,
    /// Give the probability that each word's head and relation, and each tree, is right
    #[arg(long)]
    pub confidence: bool,
    /// The field of a JSON Lines or CSV record that holds its text [default: text]
    #[arg(long, value_name = "NAME")]
    text_field: Option<String>,
    /// Name and count the bad records of JSON Lines or CSV, and go on
    #[arg(long)]
    skip_bad: bool,
}

impl Source {
    /// Those to print, if the model has them.
    pub fn columns(&self) -> Columns {
        self.without.columns().iter().fold(Columns::ALL, Columns::without)
    }

    fn options(self) -> Options {
        let Self { mut files, input, keep, overwrite, text_field, skip_bad, .. } = self;
        if files.is_empty() {
            files.push("-".into());
        }
        let at_terminal = io::stdout().is_terminal();
        let options = Options::default();
        Options { files, input, keep, overwrite, text_field, skip_bad, at_terminal, ..options }
    }
}

impl Flags {
    /// The files and whether they are JSON Lines, where each line is an utterance for commands.
    pub fn utterances(&self) -> Result<(&[PathBuf], Option<bool>)> {
        let source = &self.source;
        let is_plain = matches!(source.input, None | Some(Input::Lines | Input::Jsonl))
            && matches!(self.format, Format::Conllu | Format::Json)
            && !(source.keep || source.overwrite || source.confidence || source.skip_bad)
            && source.text_field.is_none();
        anyhow::ensure!(
            is_plain,
            "commands take --input lines or jsonl, and none of the options for trees: drop those, \
             or add --trees"
        );
        Ok((&source.files, source.input.map(|input| matches!(input, Input::Jsonl))))
    }

    /// Parses the files to standard output.
    pub fn run(self, engines: Vec<impl Engine + Send>, splitter: Option<Splitter>) -> Result<()> {
        let options = Options { format: self.format, ..self.source.options() };
        parse::run(&options, engines, splitter, io::stdout(), &terminal(&options))
    }
}

pub fn terminal(options: &Options) -> Terminal {
    let bars = ["{wide_bar} {percent}% {bytes_per_sec} {eta}", "{bytes} {bytes_per_sec}"];
    // Trees on a terminal are progress enough.
    Terminal::with_bars((!options.at_terminal).then_some(bars))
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

pub fn run(Arguments { flags, host: settings }: Arguments) -> Result<()> {
    let bytes = models::load(&settings.model)?;
    let model = bytes.open()?;
    let (host, options) = settings.open(&model, flags.source)?;
    let options = Options { format: flags.format, ..options };
    let hosts = vec![host.clone(); settings.threads.count()];
    let splitter = |text: &str| host.settled_end(text);
    parse::run(&options, hosts, Some(&splitter), io::stdout(), &terminal(&options))
}
