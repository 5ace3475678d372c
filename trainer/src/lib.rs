//! Sprig on a host: trains, quantizes, evaluates and runs models.
//!
//! Most of this crate is the `trainer` program. Other programs get its threaded parser, as
//! [`CorpusParser`]. To parse one sentence at a time, `sprig-core` is enough.

#![warn(missing_docs)]

mod calibrate;
mod plot;

#[doc(hidden)]
pub mod budget;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod device;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod loss;
#[doc(hidden)]
pub mod models;
#[doc(hidden)]
pub mod nn;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod parse;
#[doc(hidden)]
pub mod train;
#[doc(hidden)]
pub mod treebank;
#[doc(hidden)]
pub mod vectors;

pub use parse::{CorpusParser, Parsed, Word};
