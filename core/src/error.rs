//! What can go wrong when a model is opened, and when a sentence is parsed.

use core::fmt;

use crate::Conflict;

/// Why [`Model::open`](crate::Model::open) refused some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelError {
    /// The bytes do not start as a model file does.
    NotAModel,
    /// The file has a format that this release does not read.
    Version {
        /// The file's format version.
        found: u32,
        /// The latest version that this release reads.
        supported: u32,
    },
    /// The file is cut short.
    Truncated {
        /// The bytes that the file should have.
        needed: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// The contents do not match their checksum.
    Checksum,
    /// The checksum holds, but a part breaks the format's rules.
    Invalid {
        /// The section, or `"directory"`.
        section: &'static str,
        /// The rule that it breaks.
        cause: &'static str,
    },
    /// The model requires a section that this release does not know.
    #[non_exhaustive]
    UnknownSection {
        /// The section's kind, for the message. Its type is not Sprig's to promise.
        #[doc(hidden)]
        kind: heapless::String<20>,
    },
    /// The model needs a Cargo feature of `sprig-core` that is off.
    MissingFeature {
        /// The feature's name.
        feature: &'static str,
    },
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAModel => f.write_str("not a Sprig model: `trainer train` writes one"),
            Self::Version { found, supported } => write!(
                f,
                "the model has format {found}, and this release reads format {supported}: \
                 upgrade Sprig"
            ),
            Self::Truncated { needed, found } => {
                write!(f, "the model is cut short, at {found} of {needed} bytes: copy it again")
            }
            Self::Checksum => f.write_str("the model fails its checksum: copy it again"),
            Self::Invalid { section, cause } => {
                write!(f, "the model's {section} is invalid ({cause}): export it again")
            }
            Self::UnknownSection { kind } => {
                write!(f, "the model requires the unknown section `{kind}`: upgrade Sprig")
            }
            Self::MissingFeature { feature } => {
                write!(f, "the model needs the `{feature}` feature of sprig-core: turn it on")
            }
        }
    }
}

impl core::error::Error for ModelError {}

/// Why a sentence got no tree. The parser stays usable after any of these.
// The order of the variants numbers them in the serial protocol, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
// With a narrower tag, a chip copies each error in pieces, which takes flash.
#[repr(u32)]
pub enum ParseError {
    /// The sentence has more words than the parser's bound.
    TooLong {
        /// The words in the sentence.
        words: usize,
        /// The most that the parser takes.
        bound: usize,
    },
    /// The workspace is too small for the bound.
    WorkspaceTooSmall {
        /// The bytes needed.
        needed: usize,
        /// The bytes given.
        found: usize,
    },
    /// The bound is zero, or beyond what any parser takes.
    Bound {
        /// The bound asked for.
        bound: usize,
        /// The largest bound.
        limit: usize,
    },
    /// The text is too long for 32-bit offsets.
    TextTooLong {
        /// The bytes in the text.
        bytes: usize,
    },
    /// The model reads tags, and a word has none.
    MissingTag {
        /// The word's position, counted from 1.
        word: usize,
    },
    /// The allowed arcs form no tree.
    NoTree,
    /// The hook cancelled the parse.
    Cancelled,
    /// The model's parts do not fit together.
    InvalidModel,
    /// Confidence was asked of a model that has no probabilities.
    NoConfidence,
    /// A constraint names a word that the sentence lacks.
    NoSuchWord {
        /// The id that it names.
        id: usize,
        /// The words in the sentence.
        words: usize,
    },
    /// No tree that the model's decoder can give meets the constraints.
    Conflict(Conflict),
    /// The best trees were asked of a higher-order model, or of a parser with no room for them.
    NoRanking,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { words, bound } => write!(
                f,
                "the sentence has {words} words, and the bound is {bound}: \
                 split it, or raise the bound"
            ),
            Self::WorkspaceTooSmall { needed, found } => write!(
                f,
                "the workspace has {found} bytes, and needs {needed}: \
                 enlarge it, or lower the bound"
            ),
            Self::Bound { bound, limit } => {
                write!(f, "the bound is {bound} words: choose one from 1 to {limit}")
            }
            Self::TextTooLong { bytes } => {
                write!(f, "the text has {bytes} bytes: give it in pieces of less than 4 GiB")
            }
            Self::MissingTag { word } => {
                write!(f, "this model reads tags, and word {word} has none: tag the words first")
            }
            Self::NoTree => f.write_str("the allowed arcs form no tree"),
            Self::Cancelled => f.write_str("the parse was cancelled"),
            Self::InvalidModel => f.write_str("the model's parts do not fit: export it again"),
            Self::NoConfidence => {
                f.write_str("a model trained by MIRA has no probabilities: ask for no confidence")
            }
            Self::NoRanking => f.write_str(
                "the best trees need a first-order model, and options that ask for them",
            ),
            Self::NoSuchWord { id, words } => {
                write!(f, "a constraint names word {id}, and the words are 1 to {words}")
            }
            Self::Conflict(words) => write!(
                f,
                "no tree that this model can give meets the constraints on {words}: \
                 look there for a cycle, a second root or crossing arcs"
            ),
        }
    }
}

impl core::error::Error for ParseError {}
