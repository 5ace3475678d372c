//! What the plan wants to know of the utterance's trees.

use bytemuck::{Pod, Zeroable};
use sprig_core::Model;

use crate::Reason;
use crate::matcher::Budget;
use crate::text::Utterance;

/// The most trees that are tried.
pub const TREES: usize = 3;

/// A word's place in one tree.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Arc {
    /// The root is its own head.
    pub head: u8,
    pub kinds: u8,
}

/// The bits of [`Arc::kinds`], from the tags and relations of Universal Dependencies.
pub mod kind {
    pub const VERB: u8 = 1;
    pub const SUBJECT: u8 = 2;
    pub const PRONOUN: u8 = 4;
    /// Its head is a noun.
    pub const DETERMINER: u8 = 8;
    /// It opens a clause, as "that" and "if" do.
    pub const MARK: u8 = 16;
    pub const AUXILIARY: u8 = 32;
}

/// The most words whose next-best trees are tried. Ranking takes a second chart, and up to here
/// that fits a 16 KiB chip.
#[cfg(feature = "parser")]
const RANKED_WORDS: usize = 12;

#[cfg(feature = "parser")]
fn options(words: usize, is_ranked: bool) -> sprig_core::Options {
    match is_ranked {
        true => sprig_core::Options::new(words.min(RANKED_WORDS)).with_best(TREES),
        // A file keeps its parser's lemmas only if a learned model reads them.
        false if cfg!(feature = "learned") => sprig_core::Options::new(words)
            .with_columns(sprig_core::Columns::NONE.with(sprig_core::Column::Lemma)),
        false => sprig_core::Options::new(words),
    }
}

#[cfg(feature = "parser")]
pub fn workspace_size(model: &Model, words: usize) -> usize {
    let size = |is_ranked| model.workspace_size_for(options(words, is_ranked));
    size(false).max(size(model.has_ranking()))
}

/// Gives the words their arcs in up to `wanted` trees, and returns how many there were.
#[cfg(feature = "parser")]
#[inline(never)]
pub fn parse(
    model: &Model,
    workspace: &mut [u8],
    bound: usize,
    utterance: &mut Utterance,
    #[cfg(feature = "learned")] tokens: &mut [crate::learned::Token],
    wanted: usize,
    budget: &mut Budget,
) -> Result<usize, Reason> {
    use sprig_core::{ParseError, Parser};

    let reason = |error| match error {
        ParseError::Cancelled => Reason::Cancelled,
        ParseError::TooLong { .. } => Reason::TooLong,
        _ => Reason::TooHard,
    };
    let (text, words) = utterance.parts();
    let mut hook = || budget.poll();
    let options = options(bound, wanted > 1 && model.has_ranking());
    let mut parser = Parser::with_options(model, workspace, options).map_err(reason)?;
    parser.set_hook(&mut hook);
    if wanted == 1 || !model.has_ranking() {
        let tree = parser.parse_sentence(text).map_err(reason)?;
        note(&tree, 0, words);
        #[cfg(feature = "learned")]
        crate::learned::note(&tree, words, tokens);
        return Ok(1);
    }
    let (mut trees, mut count) = match parser.parse_best_sentence(text) {
        // The words keep the best tree, which is always asked for first.
        Err(ParseError::TooLong { .. }) => return Ok(1),
        trees => (trees.map_err(reason)?, 0),
    };
    while count < wanted
        && let Some(ranked) = trees.next_tree()
    {
        note(&ranked.map_err(reason)?.tree, count, words);
        count += 1;
    }
    Ok(count)
}

/// A word that the parser splits, such as "don't", has the kinds of all its parts.
#[cfg(feature = "parser")]
fn note(tree: &sprig_core::Tree, rank: usize, words: &mut [crate::text::Word]) {
    for (index, word) in words.iter_mut().enumerate() {
        word.arcs[rank] = Arc { head: index as u8, kinds: 0 };
    }
    for part in tree.words() {
        let [own, head] = [part, part.head().unwrap_or(part)]
            .map(|it| words.partition_point(|word| word.folded().end <= it.span().start));
        let Some(word) = words.get_mut(own) else { continue };
        let arc = &mut word.arcs[rank];
        if head != own {
            arc.head = head as u8;
        }
        arc.kinds |= match part.tag() {
            "VERB" => kind::VERB,
            "PRON" => kind::PRONOUN,
            _ => 0,
        };
        let relation = part.relation().as_bytes();
        arc.kinds |= match relation.split(|&byte| byte == b':').next().unwrap_or_default() {
            b"nsubj" | b"csubj" | b"expl" => kind::SUBJECT,
            b"det" => kind::DETERMINER,
            b"nmod" if relation == b"nmod:poss" => kind::DETERMINER,
            b"mark" => kind::MARK,
            b"aux" | b"cop" => kind::AUXILIARY,
            _ => 0,
        };
    }
}

#[cfg(not(feature = "parser"))]
pub fn workspace_size(_: &Model, _: usize) -> usize {
    0
}

#[cfg(not(feature = "parser"))]
pub fn parse(
    _: &Model,
    _: &mut [u8],
    _: usize,
    _: &mut Utterance,
    #[cfg(feature = "learned")] _: &mut [crate::learned::Token],
    _: usize,
    _: &mut Budget,
) -> Result<usize, Reason> {
    Ok(0)
}
