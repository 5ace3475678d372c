//! What a run reads, and what it writes.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::input::{Batches, Input, Parting, Reading, Splitter};
use super::passage::{BATCH, SMALL_BATCH};
use crate::files::{self, TextReader};

/// The field that a record gains in JSON.
pub const TREES_FIELD: &str = "sentences";

/// What to read, and what to write.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-` is standard input.
    pub files: Vec<PathBuf>,
    /// Text in memory, which is read in place of the files.
    pub text: Option<String>,
    /// How all the input is laid out. Without it, each file's name tells.
    pub input: Option<Input>,
    /// What is assumed where no name tells.
    pub default_input: Input,
    /// The field of a record that holds its text, if that is not `text`.
    pub text_field: Option<String>,
    /// Whether a bad record is passed over, with a warning.
    pub skip_bad: bool,
    /// Whether what a treebank gives stays, and constrains the rest.
    pub keep: bool,
    /// Whether `keep` is no wish of the user's, so that the input need not be treebanks.
    pub keep_is_implied: bool,
    /// Whether the model's columns replace those that a treebank has filled in.
    pub overwrite: bool,
    /// The trees that the engines give for a sentence, if they rank them.
    pub best: Option<usize>,
    pub format: Format,
    /// Whether the output is a terminal, which would obey control characters.
    pub at_terminal: bool,
}

impl Options {
    /// The layout of each file, or of the text.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        let unnamed = self.input.unwrap_or(self.default_input);
        let input_of = |path: &PathBuf| self.input.or(Input::of(path)).unwrap_or(unnamed);
        match self.text {
            Some(_) => vec![unnamed],
            None => self.files.iter().map(input_of).collect(),
        }
    }

    /// Whether every word comes from a treebank.
    pub(crate) fn reads_treebanks(&self) -> bool {
        self.inputs().into_iter().all(Input::is_treebank)
    }

    /// The bytes of input, if that is known beforehand.
    pub(crate) fn size(&self) -> Option<u64> {
        let of_files = || self.files.iter().map(|path| files::size(path)).sum();
        self.text.as_ref().map_or_else(of_files, |text| Some(text.len() as u64))
    }

    /// Starts to read the input.
    pub(super) fn batches<'a>(&'a self, splitter: Option<Splitter<'a>>) -> Result<Batches<'a>> {
        let (reading, inputs) = (self.reading(splitter)?, self.inputs());
        match &self.text {
            Some(text) => {
                Batches::of_text(TextReader::of_text("the text", text.clone()), inputs[0], reading)
            }
            None => Batches::new(self.files.iter().cloned().zip(inputs).collect(), reading),
        }
    }

    /// How the input is read, if the options suit it.
    pub(super) fn reading<'a>(&'a self, splitter: Option<Splitter<'a>>) -> Result<Reading<'a>> {
        let (inputs, keep) = (self.inputs(), self.keep && !self.keep_is_implied);
        ensure!(
            self.reads_treebanks() || !(keep || self.overwrite),
            "{} needs a treebank: add --input conllu, or --input malt",
            if keep { "--keep" } else { "--overwrite" }
        );
        ensure!(
            inputs.iter().any(|it| it.has_records())
                || (self.text_field.is_none() && !self.skip_bad),
            "{} is for JSON Lines and CSV: add --input jsonl, or --input csv",
            if self.skip_bad { "--skip-bad" } else { "--text-field" }
        );
        // Many trees a sentence make much output of little input.
        let bytes = (BATCH / self.best.unwrap_or(1).max(1)).max(512);
        let gives_values = self.format == Format::Values;
        Ok(Reading {
            text_field: self.text_field.as_deref(),
            added_field: (self.format == Format::Json).then_some(TREES_FIELD),
            keeps_text: gives_values,
            parting: Parting { splitter, bytes },
            batch_bytes: if gives_values { bytes.min(SMALL_BATCH) } else { bytes },
        })
    }
}

/// How trees are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// CoNLL-U
    #[default]
    Conllu,
    /// One sentence a line, with byte and character offsets; for JSON Lines and CSV, one document
    Json,
    /// A tree for a terminal
    Tree,
    /// Arcs over words, in one picture
    Svg,
    /// No bytes, but values for a program
    #[doc(hidden)]
    #[cfg_attr(feature = "cli", value(skip))]
    Values,
}
