//! `sprig-core`, with no feature.

use core::error::Error;
use core::fmt::{Debug, Display};
use core::ops::{ControlFlow, Range};

use serde::{Serialize, de::DeserializeOwned};
use sprig_core::{
    Conflict, Constraint, MAX_WORDS, Model, ModelError, Multiword, Overflow, ParseError, Parser,
    Relation, Sentences, Tag, TagColumn, Token, Tree, Word, include_model,
};

use crate::Plain;

implements!(Conflict: Plain + Copy + Debug + Default + Display + Eq + Serialize + DeserializeOwned);
implements!(Constraint: Plain + Copy + Debug + Eq);
implements!(Model: Plain + Clone + Debug);
implements!(ModelError: Plain + Clone + Eq + Error);
implements!(Multiword: Plain + Clone + Debug + Eq);
implements!(Overflow: Plain + Copy + Debug + Default + Eq);
implements!(ParseError: Plain + Copy + Eq + Error + Serialize + DeserializeOwned);
implements!(Parser: Unpin);
implements!(Relation: Plain + Copy + Debug + Eq);
implements!(Sentences: Unpin);
implements!(Tag: Plain + Copy + Debug + Eq);
implements!(TagColumn: Plain + Copy + Debug + Eq + Serialize + DeserializeOwned);
implements!(Token: Plain + Copy + Debug + Eq);
implements!(Tree: Plain + Copy + Debug);
implements!(Word: Plain + Copy + Debug);
covariant!(Model, Token, Tree, Word);

// A destructor would keep the workspace borrowed to the end of its scope.
const _: () = assert!(!core::mem::needs_drop::<(Model, Parser, Sentences)>());
const _: () = assert!(MAX_WORDS >= 1024_usize);
const _: () = assert!(Overflow::Refuse as u8 == 0 && Overflow::Cut as u8 == 1);
const _: () = assert!(TagColumn::Upos as u8 == 0 && TagColumn::Xpos as u8 == 1);
const TOKEN: Token = Token::new("").with_tag(Tag::UNKNOWN);
static MODEL: &[u8] = include_model!("../en-nano.sprig");

fn model<'a>() {
    let _: fn(&'a [u8]) -> Result<Model<'a>, ModelError> = Model::open;
    let _: [fn(&Model<'a>) -> &'a str; 3] = [Model::name, Model::version, Model::licence];
    let _: fn(&Model<'a>) -> &'a [u8] = Model::as_bytes;
    let _: [fn(&Model<'a>) -> &'static str; 2] = [Model::scorer, Model::kernel];
    let _: [fn(&Model<'a>) -> bool; 3] =
        [Model::is_float, Model::reads_tags, Model::has_confidence];
    let _: fn(&Model<'a>) -> TagColumn = Model::tag_column;
    let _: fn(&Model<'a>, &str) -> Option<Tag> = Model::tag;
    let _: fn(&Model<'a>, &str) -> Option<Relation> = Model::relation;
    let _: fn(&Model<'a>, usize) -> usize = Model::workspace_size;
}

fn names<'a>(model: &Model<'a>) -> impl Iterator<Item = &'a str> + Plain + use<'a> {
    model.tags().chain(model.relations())
}

fn parser<'p, 'a: 'p>() {
    type Parsed<'p> = Result<Tree<'p>, ParseError>;
    let _: fn(&'a Model<'a>, &'a mut [u8], usize) -> Result<Parser<'a>, ParseError> = Parser::new;
    let _: fn(&mut Parser<'a>, &'a mut dyn FnMut() -> ControlFlow<()>) = Parser::set_hook;
    let _: fn(&mut Parser<'a>, Overflow) = Parser::set_overflow;
    let _: fn(&'p mut Parser<'a>, &'p str) -> Sentences<'p, 'a> = Parser::parse_text;
    let _: fn(&'p mut Parser<'a>, &'p str) -> Parsed<'p> = Parser::parse_sentence;
    let _: fn(&'p mut Parser<'a>, &'p [Token<'p>]) -> Parsed<'p> = Parser::parse_tokens;
    let _: fn(&'p mut Parser<'a>, &'p [Token<'p>], &[Constraint]) -> Parsed<'p> =
        Parser::parse_constrained;
    let _: for<'s> fn(&'s mut Sentences<'p, 'a>) -> Option<Parsed<'s>> = Sentences::next_tree;
    let _: fn(&Sentences<'p, 'a>) -> usize = Sentences::position;
    let _: fn(&'a str) -> Token<'a> = Token::new;
    let _: fn(Token<'a>, Tag) -> Token<'a> = Token::with_tag;
}

fn tree<'a>() {
    let _: for<'t> fn(&'t Tree<'a>, usize) -> Option<Word<'t>> = Tree::word;
    let _: for<'t> fn(&'t Tree<'a>) -> Option<Word<'t>> = Tree::root;
    let _: [fn(&Word<'a>) -> usize; 2] = [Word::id, Word::head_id];
    let _: [fn(&Word<'a>) -> &'a str; 3] = [Word::form, Word::tag, Word::relation];
    let _: fn(&Word<'a>) -> Range<usize> = Word::span;
    let _: fn(&Word<'a>) -> Option<Multiword> = Word::multiword;
    let _: fn(&Word<'a>) -> Option<Word<'a>> = Word::head;
    let _: fn(Multiword) -> [Range<usize>; 2] = |token| [token.ids, token.span];
}

fn words<'t>(
    tree: &'t Tree,
) -> impl ExactSizeIterator<Item = Word<'t>> + DoubleEndedIterator + Clone + Plain {
    tree.words()
}

fn below<'a>(word: &Word<'a>) -> impl Iterator<Item = Word<'a>> + Clone + Plain + use<'a> {
    word.children().chain(word.subtree())
}

fn constraints(word: usize, head: usize, relation: Relation) -> [Constraint; 4] {
    [
        Constraint::Head { word, head },
        Constraint::NotHead { word, head },
        Constraint::Relation { word, relation },
        Constraint::NotRelation { word, relation },
    ]
}

fn conflict(conflict: &Conflict) -> impl Iterator<Item = usize> + Plain + use<> {
    conflict.words()
}

fn model_errors(error: ModelError, text: &'static str) -> [ModelError; 6] {
    let _ = matches!(error, ModelError::UnknownSection { .. });
    [
        ModelError::NotAModel,
        ModelError::Version { found: 0_u32, supported: 0_u32 },
        ModelError::Truncated { needed: 0_usize, found: 0_usize },
        ModelError::Checksum,
        ModelError::Invalid { section: text, cause: text },
        ModelError::MissingFeature { feature: text },
    ]
}

fn parse_errors(count: usize, conflict: Conflict) -> [ParseError; 11] {
    [
        ParseError::TooLong { words: count, bound: count },
        ParseError::WorkspaceTooSmall { needed: count, found: count },
        ParseError::Bound { bound: count, limit: count },
        ParseError::TextTooLong { bytes: count },
        ParseError::MissingTag { word: count },
        ParseError::NoTree,
        ParseError::Cancelled,
        ParseError::InvalidModel,
        ParseError::NoConfidence,
        ParseError::NoSuchWord { id: count, words: count },
        ParseError::Conflict(conflict),
    ]
}
