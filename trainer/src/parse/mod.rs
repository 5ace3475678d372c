//! From users' files to trees on their output, for an [`Engine`] of any kind.
//!
//! ```text
//! files → batches of units → engine → answers → formatted bytes → output, in the input's order
//! ```

pub mod compare;
mod corpus;
mod cursor;
mod engine;
mod host;
mod input;
mod options;
mod output;
mod passage;
mod pipeline;
mod worker;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use corpus::CorpusParser;
pub use engine::{Answers, Engine, Given, Labels, Parsed, Refusal, Request, Tags, Word};
pub use host::Host;
pub use input::{Input, Splitter};
pub use options::{Format, Options};
pub use worker::{check_untagged, given_words};

use crate::files::{self, TextReader};
use crate::observer::Observer;
use input::{Batches, Reading};
use output::{TREES_FIELD, Writer};
use worker::Worker;

/// Parses the input on a thread for each engine. The observer hears of progress, in bytes of
/// input, and of each sentence and record that is left out.
///
/// With no `splitter`, each paragraph of running text is held whole and makes one request.
pub fn run(
    options: &Options,
    engines: Vec<impl Engine + Send>,
    splitter: Option<Splitter>,
    output: impl Write + Send,
    observer: &dyn Observer,
) -> Result<()> {
    let unnamed = options.input.unwrap_or(options.default_input);
    let input_of = |path: &PathBuf| options.input.or(Input::of(path)).unwrap_or(unnamed);
    let inputs = match options.text {
        Some(_) => vec![unnamed],
        None => options.files.iter().map(input_of).collect(),
    };
    if !inputs.iter().all(|input| input.is_treebank()) {
        ensure!(!options.keep, "--keep needs a treebank: add --input conllu, or --input malt");
        engines.iter().try_for_each(|engine| worker::check_untagged(engine.tags()))?;
    }
    ensure!(
        inputs.iter().any(|input| input.has_records())
            || (options.text_field.is_none() && !options.skip_bad),
        "--text-field and --skip-bad are for JSON Lines: add --input jsonl"
    );
    let added_field = (options.format == Format::Json).then_some(TREES_FIELD);
    let reading = Reading { text_field: options.text_field.as_deref(), added_field, splitter };
    let (batches, total) = match &options.text {
        Some(text) => {
            let reader = TextReader::of_text("the text", text.clone());
            (Batches::of_text(reader, unnamed, reading)?, Some(text.len() as u64))
        }
        None => {
            let files = options.files.iter().cloned().zip(inputs).collect();
            (
                Batches::new(files, reading)?,
                options.files.iter().map(|path| files::size(path)).sum(),
            )
        }
    };
    let workers = engines.into_iter().map(|engine| {
        let mut worker = Worker::new(engine, options);
        move |batch| worker.process(batch)
    });
    let mut writer = Writer::new(output, options, total, observer);
    pipeline::in_order(batches, workers.collect(), |page| writer.write(page))?;
    writer.finish()
}
