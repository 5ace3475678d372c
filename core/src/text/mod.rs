//! Text to tokens.
//!
//! Rules split the text into atoms. At each boundary between two atoms, a learned classifier
//! decides whether they join into one token and, if not, whether the sentence ends. A learned
//! table, and in some languages the classifier, then splits multiword tokens. `docs/tokenizer.md`
//! has the method and the byte format.

mod address;
mod atom;
pub mod boundary;
mod characters;
pub mod classifier;
#[cfg(feature = "clitics")]
pub mod clitic;
mod dictionary;
pub mod facts;
mod fold;
pub mod layout;
pub mod multiword;
pub mod section;
mod span;
mod standard;
#[rustfmt::skip]
mod tables;
mod tokenizer;
mod vocabulary;

pub use atom::{Kind, Spelling};
pub use characters::{Class, class, lower, upper};
pub use dictionary::Dictionary;
pub use fold::{Folded, folded};
pub use span::{Span, token_range};
pub use tokenizer::{Mode, Overflow, Tokenizer, is_settled, settles};
pub use vocabulary::Vocabulary;
