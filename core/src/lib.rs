//! A dependency parser that needs no heap, no operating system and no float.

#![no_std]

#[cfg(test)]
extern crate std;

mod error;

// The steps from text to tree. They are open to the trainer, and no part of the stable interface.
#[doc(hidden)]
pub mod arena;
#[doc(hidden)]
pub mod decode;
#[doc(hidden)]
pub mod hook;
#[doc(hidden)]
pub mod scorer;
#[doc(hidden)]
pub mod text;

pub use error::{ModelError, ParseError};
