//! The model file, as far as every scorer shares it. `docs/model-format.md` gives the bytes.

mod about;
pub mod container;
pub mod labels;

pub use about::About;
pub use container::Encoding;
pub use labels::{Labels, Relation, Tag, TagColumn};

/// The kind of the tokenizer's section.
pub const TOKENIZER_SECTION: &str = "tokenizer";
