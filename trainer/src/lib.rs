//! Sprig on a host: trains, quantizes, evaluates and runs models.
//!
//! Most of this crate is the `trainer` program. Other programs get its threaded parser, as
//! [`CorpusParser`]. To parse one sentence at a time, `sprig-core` is enough.

#![warn(missing_docs, clippy::print_stderr)]

/// As `eprintln!`, but a closed standard error does not end hours of training.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($message)*);
    }};
}

mod eval;
mod plot;

// Open to the program, the tests and the fuzzers, and no part of the stable interface.
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod device;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod models;
#[doc(hidden)]
pub mod observer;
#[doc(hidden)]
pub mod parse;
#[doc(hidden)]
pub mod train;
#[doc(hidden)]
pub mod treebank;

pub use observer::{EpochReport, Event, Observer};
pub use parse::{CorpusParser, Parsed, Word};
