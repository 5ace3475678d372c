//! What a run reads, and what it writes.

use std::path::PathBuf;

use super::input::Input;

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
    pub format: Format,
    /// Whether the output is a terminal, which would obey control characters.
    pub at_terminal: bool,
}

/// How trees are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// CoNLL-U
    #[default]
    Conllu,
    /// One sentence a line, with byte and character offsets; for JSON Lines, one document
    Json,
    /// A tree for a terminal
    Tree,
    /// Arcs over words, in one picture
    Svg,
}
