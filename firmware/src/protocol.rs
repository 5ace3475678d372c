//! The messages between host and board. `docs/serial-protocol.md` gives their bytes.
//!
//! No message gains a field. A new thing is a new [`Command`] or [`Extra`], which an older board
//! refuses, and a new [`Event`] or [`Failure`], which only such a request gets. Each goes last.
//! Those of the feature `commands` are left out without it, so what follows them must keep its number.

use core::fmt;

use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize, Serializer};
use sprig_core::{Model, ParseError, TagColumn};

/// A released host refuses any other.
pub const VERSION: u16 = 1;

/// The number of no request. It marks the banner, and the answer to an unreadable frame.
pub const UNASKED: u16 = 0;

/// A message from the host. [`Extra`]s may follow a [`Command::Parse`], to the end of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request<'a> {
    /// Any number but [`UNASKED`]. The replies repeat it.
    pub number: u16,
    /// What to do.
    #[serde(borrow)]
    pub command: Command<'a>,
}

/// What a host can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command<'a> {
    /// Asks for an [`Event::Status`].
    Hello,
    /// Asks for trees.
    Parse {
        /// The most words in a sentence. `None` is the largest bound that the board allows.
        bound: Option<u16>,
        /// Whether words and trees should carry their confidence.
        confidence: bool,
        /// What to parse.
        #[serde(borrow)]
        input: Input<'a>,
    },
    /// Asks for an [`Event::Offer`].
    Offer {
        /// The [`bits`](sprig_core::Columns::bits) of the columns that the host wants.
        columns: u32,
        /// Whether it wants confidences too.
        confidence: bool,
    },
    /// Asks for an [`Event::Grammar`].
    #[cfg(feature = "commands")]
    Grammar,
    /// Asks for an utterance's commands.
    #[cfg(feature = "commands")]
    Understand {
        /// The most words in an utterance.
        bound: u16,
        /// The utterance.
        text: &'a str,
        /// The run-time lists and the context, packed.
        scene: &'a [u8],
    },
}

/// Something more that a [`Command::Parse`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extra<'a> {
    /// Cuts a sentence of running text at the bound, where it would be refused.
    Cut,
    /// Asks for [`Event::Label`]s in the columns with these [`bits`](sprig_core::Columns::bits).
    Columns(u32),
    /// [`Constraint`]s on the tree of [`Input::Tokens`], each in postcard, end to end.
    Constraints(&'a [u8]),
}

/// Something that a tree must obey. Words count from 1, and the root is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint<'a> {
    /// The word that it is about.
    pub word: u16,
    /// Whether the word must have the target, or must not.
    pub holds: bool,
    /// Its head or its relation.
    #[serde(borrow)]
    pub target: Target<'a>,
}

/// What a constraint says of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target<'a> {
    /// The position of a head.
    Head(u16),
    /// The name of a relation. One that the model lacks constrains nothing.
    Relation(&'a str),
}

/// A request as it is sent: its extras follow it with no count before them.
pub struct WithExtras<'a>(pub Request<'a>, pub &'a [Extra<'a>]);

impl Serialize for WithExtras<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut parts = serializer.serialize_tuple(1 + self.1.len())?;
        parts.serialize_element(&self.0)?;
        self.1.iter().try_for_each(|extra| parts.serialize_element(extra))?;
        parts.end()
    }
}

/// Takes the first of some values that lie end to end, unless none is left.
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<Option<T>, Failure> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).or(Err(Failure::Malformed))?;
    Ok(Some(value))
}

/// The words to parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input<'a> {
    /// Running text.
    Text {
        /// The text, from the start of a sentence.
        text: &'a str,
        /// Whether more follows. If so, the board leaves any sentence that it could change.
        continues: bool,
    },
    /// Text that is one sentence.
    Sentence(&'a str),
    /// One sentence's [`Token`]s, each in postcard, end to end.
    Tokens(&'a [u8]),
}

/// A word that the host has split off itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token<'a> {
    /// The word as written.
    pub form: &'a str,
    /// The name of its tag, if that is given.
    pub tag: Option<&'a str>,
}

/// A message from the board. A request gets one or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply<'a> {
    /// The request's number.
    pub request: u16,
    /// Counts the request's replies from 0, so that a lost one is noticed.
    pub index: u32,
    /// What the board has to say.
    #[serde(borrow)]
    pub event: Event<'a>,
}

/// What a board can say. A tree comes word by word, so that neither side needs a large buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event<'a> {
    /// The banner after a reset, and the one reply to [`Command::Hello`].
    Status(#[serde(borrow)] Status<'a>),
    /// The next word of a tree.
    Word(Word<'a>),
    /// Ends a tree.
    Tree {
        /// The work that it took.
        cost: Cost,
        /// That every head and relation is right, if that was asked for.
        confidence: Option<Probability>,
    },
    /// A sentence got no tree. The board goes on with the next one.
    Refused {
        /// Why.
        error: ParseError,
        /// The byte of the request's text at which the sentence ends.
        end: u32,
    },
    /// The last reply to a [`Command::Parse`] that was carried out.
    Done {
        /// The byte of a text that continues at which the next request should start.
        resume: u32,
    },
    /// The one reply to a request that was not carried out.
    Failed(Failure),
    /// The one reply to [`Command::Offer`].
    Offer {
        /// Those of the wanted columns that both the firmware and its model have.
        columns: u32,
        /// The largest bound with all that it was asked about. 0 if not even one word fits.
        bound: u16,
    },
    /// The last word's value in a column, or the next piece of a long value.
    Label {
        /// The column's bit.
        column: u32,
        /// The value, as CoNLL-U writes it.
        text: &'a str,
    },
    /// The one reply to [`Command::Grammar`]: the commands in flash, or why there are none.
    #[cfg(feature = "commands")]
    Grammar(#[serde(borrow)] Result<GrammarStatus, &'a str>),
    /// The next piece of an outcome's line of JSON.
    #[cfg(feature = "commands")]
    Json(&'a str),
    /// The last reply to a [`Command::Understand`] that was carried out, with the work that it took.
    #[cfg(feature = "commands")]
    Understood(Cost),
}

/// Which file of commands a board has.
#[cfg(feature = "commands")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrammarStatus {
    /// The file's length.
    pub bytes: u32,
    /// The file's checksum.
    pub checksum: u32,
    /// The largest bound that the board allows with it. 0 if not even one word fits.
    pub bound: u16,
}

impl Event<'_> {
    /// Whether the board waits for a request after this.
    pub fn is_last(&self) -> bool {
        #[cfg(feature = "commands")]
        if matches!(self, Self::Grammar(_) | Self::Understood(_)) {
            return true;
        }
        matches!(self, Self::Status(_) | Self::Done { .. } | Self::Failed(_) | Self::Offer { .. })
    }
}

/// What the board is, and what it has used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status<'a> {
    /// The protocol's [`VERSION`]. It stays first in every version.
    pub version: u16,
    /// The board's name.
    pub board: &'a str,
    /// The most bytes in a request, before its checksum and COBS.
    pub request_bytes: u32,
    /// The board's RAM.
    pub memory: MemoryUse,
    /// The model in flash, or why there is none.
    pub model: Result<ModelStatus<'a>, &'a str>,
}

/// The parts of a board's RAM, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryUse {
    /// Statics and the request buffer.
    pub fixed: u32,
    /// The room for the parser's workspace.
    pub workspace: u32,
    /// The part of it that the last request's bound needed.
    pub workspace_used: u32,
    /// The room for the stack.
    pub stack: u32,
    /// The deepest that the stack has been since the reset.
    pub stack_used: u32,
}

/// Which model a board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelStatus<'a> {
    /// The model's name.
    pub name: &'a str,
    /// The file's length.
    pub bytes: u32,
    /// The file's checksum.
    pub checksum: u32,
    /// The treebank column that its tags come from.
    pub tag_column: TagColumn,
    /// Whether every token must come with its tag.
    pub reads_tags: bool,
    /// The largest bound that the board allows with it. 0 if not even one word fits.
    pub bound: u16,
    /// The same for trees with confidences. 0 also if firmware or model gives none.
    pub bound_with_confidence: u16,
}

impl<'a> ModelStatus<'a> {
    /// Describes a model that a board serves up to these bounds.
    pub fn new(model: &Model<'a>, bound: u16, bound_with_confidence: u16) -> Self {
        let file = model.as_bytes();
        Self {
            name: model.name(),
            bytes: file.len() as u32,
            checksum: file.last_chunk().map_or(0, |&checksum| u32::from_le_bytes(checksum)),
            tag_column: model.tag_column(),
            reads_tags: model.reads_tags(),
            bound,
            bound_with_confidence,
        }
    }
}

/// A word of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word<'a> {
    /// Its bytes in the request's text, as start and end. Tokens count as joined by spaces.
    pub span: (u32, u32),
    /// Its form, unless that is the span's text.
    pub form: Option<&'a str>,
    /// Whether it is a multiword token's second word, or a later one.
    pub continues_token: bool,
    /// The name of its tag.
    pub tag: &'a str,
    /// The position of its head: 0 for the root, and from 1 for words.
    pub head: u16,
    /// The name of its relation.
    pub relation: &'a str,
    /// That its head and relation are right, if that was asked for.
    pub confidence: Option<Probability>,
}

/// A probability in ten-thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probability(pub u16);

#[cfg(feature = "confidence")]
impl Probability {
    /// Rounds a confidence.
    pub fn of(confidence: sprig_core::Confidence) -> Self {
        Self((confidence.probability() * 10_000.0 + 0.5) as u16)
    }

    /// The number, from 0 to 1.
    pub fn get(self) -> f32 {
        f32::from(self.0.min(10_000)) / 10_000.0
    }
}

/// The work for one sentence, in ticks of the board's counter: instructions under QEMU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// From the text or tokens to the tree, without the serial line.
    pub ticks: u64,
    /// The longest stretch without a call of the parser's hook.
    pub longest_step: u32,
}

/// Why a request was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// The frame failed its checksum, or stopped in the middle.
    Damaged,
    /// The frame does not fit the board's buffer.
    TooLarge {
        /// The bytes in the frame.
        bytes: u32,
        /// The bytes in the buffer.
        limit: u32,
    },
    /// The frame is whole, but holds no request of this version.
    Malformed,
    /// The board has no usable model. Its [`Status`] says why.
    NoModel,
    /// The board has no parser for the bound.
    Bound(ParseError),
    /// The firmware was built without confidences.
    NoConfidence,
    /// The request has more constraints than the firmware takes.
    Constraints {
        /// The most that it takes, which is 0 if it was built without them.
        limit: u32,
    },
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str("the request was damaged on its way: check the wiring"),
            Self::TooLarge { bytes, limit } => {
                write!(f, "the request has {bytes} bytes, and the board takes {limit}: split it")
            }
            Self::Malformed => {
                f.write_str("the board cannot read the request: update its firmware")
            }
            Self::NoModel => f.write_str("the board has no usable model: write one to its flash"),
            Self::Bound(error) => error.fmt(f),
            Self::NoConfidence => {
                f.write_str("the firmware gives no confidences: build it with `confidence`")
            }
            Self::Constraints { limit: 0 } => {
                f.write_str("the firmware takes no constraints: build it with `constraints`")
            }
            Self::Constraints { limit } => {
                write!(f, "the board takes {limit} constraints on a sentence: give fewer")
            }
        }
    }
}

impl core::error::Error for Failure {}

/// The version in a message that starts as a status does, whatever follows in that version.
pub fn version_of(message: &[u8]) -> Option<u16> {
    #[derive(Deserialize)]
    enum Start {
        Status { version: u16 },
    }
    let (_, _, Start::Status { version }) = postcard::from_bytes::<(u16, u32, _)>(message).ok()?;
    Some(version)
}

#[cfg(test)]
mod tests;
