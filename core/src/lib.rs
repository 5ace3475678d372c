//! A dependency parser that needs no heap, no operating system and no float.

#![no_std]

#[cfg(test)]
extern crate std;

mod error;
mod parser;
mod tree;

// The steps from text to tree. They are open to the trainer, and no part of the stable interface.
#[doc(hidden)]
pub mod arena;
#[doc(hidden)]
pub mod decode;
#[doc(hidden)]
pub mod hook;
#[doc(hidden)]
pub mod kernel;
#[doc(hidden)]
pub mod layers;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod scorer;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod words;

pub use decode::MAX_WORDS;
pub use error::{ModelError, ParseError};
pub use model::{Model, Tag, TagColumn};
pub use parser::{Parser, Sentences};
pub use text::Overflow;
pub use tree::{Multiword, Tree, Word};
pub use words::Token;
