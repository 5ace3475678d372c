//! The model file, as far as every scorer shares it. `docs/model-format.md` gives the bytes.

pub mod container;
pub mod labels;

pub use container::Encoding;
pub use labels::{Labels, Relation, Tag, TagColumn};

/// The kind of the tokenizer's section.
pub const TOKENIZER_SECTION: &str = "tokenizer";
