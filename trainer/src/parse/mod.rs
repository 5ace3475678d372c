//! From users' files to trees on their output, for an [`Engine`] of any kind.
//!
//! ```text
//! files → batches of units → engine → answers → formatted bytes → output, in the input's order
//! ```

pub mod compare;
mod corpus;
mod engine;
mod host;
mod input;
mod output;
mod paragraph;
mod passage;
mod pipeline;
mod record;
mod worker;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use corpus::CorpusParser;
pub use engine::{Answers, Engine, Given, Parsed, Refusal, Request, Tags, Word};
pub use host::Host;
pub use input::Input;
pub use output::Format;
pub use paragraph::Splitter;
pub use worker::given_words;

use input::Batches;
use output::Writer;
use worker::Worker;

/// What to read, and what to write.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Options {
    /// The files to parse [default: standard input]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// How the files are laid out [default: by their extension, else text; lines at a terminal]
    #[arg(long)]
    pub input: Option<Input>,
    /// How to write the trees
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Keep a treebank's sentences that have every head, and parse the others around what is given
    #[arg(long)]
    pub keep: bool,
    /// Give the probability that each word's head and relation, and each tree, is right
    #[arg(long)]
    pub confidence: bool,
    /// The field of a JSON Lines record that holds its text [default: text]
    #[arg(long, value_name = "NAME")]
    pub text_field: Option<String>,
    /// Name and count the bad records of JSON Lines, and go on
    #[arg(long)]
    pub skip_bad: bool,
    /// Whether standard output is a terminal, if the trees go there.
    #[arg(skip)]
    pub at_terminal: Option<bool>,
}

/// Parses the files on a thread for each engine. Messages go to standard error.
///
/// With no `splitter`, each paragraph of running text is held whole and makes one request.
pub fn run(
    options: &Options,
    engines: Vec<impl Engine + Send>,
    splitter: Option<Splitter>,
    output: impl Write + Send,
) -> Result<()> {
    let files = if options.files.is_empty() { &["-".into()] } else { &options.files[..] };
    let input_of =
        |path: &PathBuf| (path.clone(), options.input.unwrap_or_else(|| Input::of(path)));
    let files: Vec<_> = files.iter().map(input_of).collect();
    if files.iter().any(|(_, input)| !input.is_treebank()) {
        ensure!(!options.keep, "--keep needs a treebank: add --input conllu, or --input malt");
        engines.iter().try_for_each(|engine| worker::check_untagged(engine.tags()))?;
    }
    ensure!(
        files.iter().any(|(_, input)| *input == Input::Jsonl)
            || (options.text_field.is_none() && !options.skip_bad),
        "--text-field and --skip-bad are for JSON Lines: add --input jsonl"
    );
    let size = |(path, _): &(PathBuf, _)| path.metadata().ok().filter(|it| it.is_file());
    let total = files.iter().map(|file| size(file).map(|it| it.len())).sum();
    let workers = engines.into_iter().map(|engine| {
        let mut worker = Worker::new(engine, options);
        move |batch| worker.process(batch)
    });
    let mut writer = Writer::new(output, options, total)?;
    pipeline::in_order(Batches::new(files, splitter)?, workers.collect(), |page| {
        writer.write(page)
    })?;
    writer.finish()
}
