//! From an utterance to typed commands, with no heap and no float.
//!
//! `trainer commands build` compiles templates into a file. Open a [`Grammar`] on its bytes, give
//! an [`Interpreter`] a workspace, and act on each [`Outcome`]'s commands:
//!
//! ```
//! use sprig_commands::{Entry, Grammar, Interpreter, List, Lists};
//!
//! fn hear(file: &[u8], utterance: &str) -> Result<(), sprig_commands::Error> {
//!     let grammar = Grammar::open(file)?;
//!     let mut workspace = [0; 11 * 1024]; // at least `grammar.workspace_size(16)`
//!     let mut interpreter = Interpreter::new(&grammar, &mut workspace, 16)?;
//!
//!     let rooms = [Entry::new("kitchen"), Entry::new("hall")];
//!     let lists = [List::new("area", &rooms)];
//!     let home = Lists::new(&lists);
//!     for command in interpreter.understand(utterance, &home).commands() {
//!         println!("{} {:?}", command.intent(), command.slot("area"));
//!     }
//!     Ok(())
//! }
//! ```
//!
//! Every word is accounted for before anything is acted on. Each step is a module:
//!
//! | module | step |
//! |---|---|
//! | `table`, `grammar` | reads the compiled templates in place |
//! | `text` | splits the utterance into words, in one spelling |
//! | `matcher` | finds the best template for some of those words, with the caller's `scene` |
//! | `plan` | divides the utterance into clauses, and gives the verdict |
//! | `syntax` | parses the utterance, if the plan has a question that words cannot answer |
//! | `learned` | scores intents and slots, where the templates leave an utterance open |
//! | `outcome`, `json` | shows the result |
//!
//! The feature `parser` is on by default. Without it the parser's code is left out, and only a
//! file built with `--model none` opens. A file that was built from examples or with `--learn`
//! needs the feature `learned`, and also `lemmas` if its parser has those.

#![no_std]
#![warn(missing_docs)]

mod grammar;
mod interpreter;
mod json;
mod matcher;
mod outcome;
mod plan;
mod scene;
mod syntax;
mod value;
mod workspace;

// Open to the compiler, and no part of the stable interface.
#[cfg(feature = "learned")]
#[doc(hidden)]
pub mod learned;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;

pub use grammar::{Error, Grammar};
pub use interpreter::Interpreter;
pub use outcome::{Command, Outcome, Reason, Slot, Verdict};
#[cfg(feature = "learned")]
#[doc(hidden)]
pub use plan::Study;
#[doc(hidden)]
pub use scene::Packed;
pub use scene::{Entry, List, Lists, Scene};
pub use value::{Number, Value};

/// The largest bound on an utterance's words.
pub const MAX_WORDS: usize = 256;
/// The most bytes of an [`Entry`]'s phrase, in lower case and with its accents apart. A longer one
/// matches nothing.
pub const MAX_PHRASE_BYTES: usize = 192;
