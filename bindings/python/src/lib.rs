//! `sprig._native`: the trainer's library, as Python objects.
//!
//! The package in `python/sprig` wraps most of them. `Doc`, `Sentence`, `Word` and `Phrase` reach
//! users as they are, because a loop over words cannot afford a layer of Python.

mod commands;
mod convert;
mod doc;
mod job;
mod model;
mod parsing;
mod pattern;
mod training;
mod word;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        commands::Commands,
        doc::{Doc, Sentence, read_treebank},
        job::Job,
        model::{Export, Model},
        parsing::Parsing,
        pattern::Pattern,
        training::{evaluate, train},
        word::{Phrase, Word, noun_phrases},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `trainer` program, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| sprig_trainer::cli::run(arguments));
        // Rust does this when its own `main` ends.
        io::stdout().flush().ok();
        status
    }
}
