//! What the models know of a word.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// The most words of a phrase that is looked up among the values that have been seen.
const MAX_PHRASE: usize = 8;

/// The bits of [`Token::traits`], from the tree.
pub mod trait_bit {
    /// It is in the phrase of its head.
    pub const ATTACHED: u8 = 1;
    pub const PREPOSITION: u8 = 2;
}

/// A word of a clause. Its texts are hashes, which are 0 where there is no parser.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Token {
    pub form: u32,
    pub lemma: u32,
    /// The run-time list that has it in an entry, or 0.
    pub given: u32,
    /// The intent's slots that have a known value which begins here, and one which goes on here.
    pub begins: u32,
    pub continues: u32,
    /// The slots that it may not fill.
    pub barred: u32,
    /// The place of its vector, or 0.
    pub meaning: u32,
    pub folded: [u16; 2],
    pub tag: u16,
    pub relation: u16,
    /// Its place in the utterance.
    pub word: u8,
    /// A place in the clause. A word whose head lies outside is its own.
    pub head: u8,
    pub traits: u8,
    /// The types of the values that begin here, and in the high half, that go on here.
    pub typed: u8,
    /// How much it counts in a sentence's meaning: the rarer, the more.
    pub weight: u8,
    /// 0 outside slots. For slot `s` it is `2s + 1` at the first word, and `2s + 2` after it.
    pub label: u8,
    /// Rounds the size up to the alignment.
    pub spare: u16,
}

impl Token {
    pub fn slot(&self) -> Option<usize> {
        Some(usize::from(self.label.checked_sub(1)?) / 2)
    }

    /// Marks a run of words as a known value of a slot.
    pub fn mark(run: &mut [Self], slot: usize) {
        if let [first, rest @ ..] = run {
            first.begins |= 1 << slot;
            rest.iter_mut().for_each(|token| token.continues |= 1 << slot);
        }
    }

    /// Gives each short run of words its key, as [`phrase`](super::features::phrase) makes it.
    pub fn phrases(tokens: &mut [Self], put: &mut dyn FnMut(u32, &mut [Self])) {
        for start in 0..tokens.len() {
            for end in start + 1..=tokens.len().min(start + MAX_PHRASE) {
                let run = &mut tokens[start..end];
                put(super::features::phrase(run.iter().map(|it| it.form)), run);
            }
        }
    }
}

/// A clause's words, and the folded text that they lie in.
#[derive(Clone, Copy)]
pub struct Sentence<'a> {
    pub text: &'a [u8],
    pub tokens: &'a [Token],
}

impl Sentence<'_> {
    pub fn letters(&self, token: &Token) -> &[u8] {
        self.text.get(token.folded[0].into()..token.folded[1].into()).unwrap_or_default()
    }

    /// The top word of the noun phrase that a word lies in.
    pub fn top(&self, mut index: usize) -> usize {
        for _ in self.tokens {
            match self.tokens.get(index).filter(|it| it.traits & trait_bit::ATTACHED != 0) {
                Some(token) => index = token.head.into(),
                None => break,
            }
        }
        index
    }

    /// Each slot that is labelled, with its words.
    pub fn slots(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        (0..self.tokens.len()).filter_map(|start| Self::slot_at(self.tokens, start))
    }

    /// The slot that begins at a word.
    pub(crate) fn slot_at(tokens: &[Token], start: usize) -> Option<(usize, Range<usize>)> {
        let (first, rest) = tokens.get(start..)?.split_first().filter(|it| it.0.label % 2 == 1)?;
        let more = rest.iter().take_while(|it| it.label == first.label + 1).count();
        Some((first.slot()?, start..start + 1 + more))
    }
}

/// Takes each word's place in the tree. Of a word that the parser splits, the top part counts.
#[cfg(feature = "parser")]
pub(crate) fn note(tree: &sprig_core::Tree, words: &[crate::text::Word], tokens: &mut [Token]) {
    use super::features::hash;

    for part in tree.words().rev() {
        let [own, head] = [part, part.head().unwrap_or(part)]
            .map(|it| words.partition_point(|word| word.folded().end <= it.span().start));
        let Some((token, word)) = tokens.get_mut(own).zip(words.get(own)) else { continue };
        if head == own && part.head().is_some() {
            continue;
        }
        let (tag, relation) = (part.tag().as_bytes(), part.relation().as_bytes());
        [token.tag, token.relation] = [tag, relation].map(|it| hash(it.iter().copied()) as u16 | 1);
        token.head = head as u8;
        token.traits = match relation.split(|&byte| byte == b':').next().unwrap_or_default() {
            b"case" => trait_bit::ATTACHED | trait_bit::PREPOSITION,
            b"det" | b"amod" | b"compound" | b"flat" | b"nummod" | b"fixed" => trait_bit::ATTACHED,
            b"nmod" if relation == b"nmod:poss" => trait_bit::ATTACHED,
            _ => 0,
        };
        if let Some(lemma) = part.lemma().filter(|_| part.span() == word.folded()) {
            token.lemma = hash(lemma.chars().flat_map(|letter| {
                let mut bytes = [0; 4];
                let length = letter.to_ascii_lowercase().encode_utf8(&mut bytes).len();
                bytes.into_iter().take(length)
            }));
        }
    }
}
