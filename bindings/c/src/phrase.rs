//! Children and phrases, from the words of a parsed sentence.

use core::ops::Range;

use sprig_core::{Phrase, Syntax};

use crate::SprigText;
use crate::output::SprigWord;
use crate::text::{array, checked};

/// Neighbouring words that belong to one of them. `words[id - 1]` is the word with an id.
#[repr(C)]
pub struct SprigPhrase {
    /// The id of the word that it is built on.
    pub head: u32,
    /// The ids of its first word and of its last.
    pub first: u32,
    pub last: u32,
    /// Its bytes in the text.
    pub start: u32,
    pub end: u32,
}

/// The id of the first word past the id `after` that depends on `head`, or 0 if there is none.
/// Start with an `after` of 0. The one child of head 0 is the root.
///
/// # Safety
///
/// `words` has the `length` words of a tree, or a copy of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_next_child(
    words: *const SprigWord,
    length: usize,
    head: u32,
    after: u32,
) -> u32 {
    // SAFETY: the caller has promised them.
    let words = unsafe { array(words, length) }.unwrap_or_default();
    let mut later = words.iter().zip(1..=u32::MAX).skip(after as usize);
    later.find(|(word, _)| word.head == head).map_or(0, |(_, id)| id)
}

/// Sets `phrase` to the stretch from the first word of a subtree to its last, and returns whether
/// a word has this `id`. Where arcs cross, other words may lie in between.
///
/// # Safety
///
/// As for `sprig_next_child`. `phrase` is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_subtree(
    words: *const SprigWord,
    length: usize,
    id: u32,
    phrase: *mut SprigPhrase,
) -> bool {
    // SAFETY: the caller has promised both.
    unsafe { put(Phrase::under(&Sentence::new(words, length), id as usize), phrase) }
}

/// Moves `phrase` to the next noun phrase, and returns whether there is one. Start with zeros.
///
/// Each is a noun, a name or a pronoun with its determiners, numbers, adjectives, compounds and
/// possessors, by the tags and relations of Universal Dependencies. None holds another.
///
/// # Safety
///
/// As for `sprig_subtree`. The words' model is still open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_next_noun_phrase(
    words: *const SprigWord,
    length: usize,
    phrase: *mut SprigPhrase,
) -> bool {
    // SAFETY: the caller has promised both.
    unsafe {
        let Some(after) = phrase.as_ref().map(|it| it.last as usize) else { return false };
        put(Phrase::next_noun(&Sentence::new(words, length), after), phrase)
    }
}

/// # Safety
///
/// `place` is null or valid.
unsafe fn put(phrase: Option<Phrase>, place: *mut SprigPhrase) -> bool {
    let Some(Phrase { head, ids, span, .. }) = phrase.filter(|_| !place.is_null()) else {
        return false;
    };
    let [head, first, last, start, end] =
        [head, ids.start, ids.end - 1, span.start, span.end].map(|it| it as u32);
    // SAFETY: the caller has promised it.
    unsafe { place.write(SprigPhrase { head, first, last, start, end }) };
    true
}

struct Sentence<'a>(&'a [SprigWord]);

impl Sentence<'_> {
    /// # Safety
    ///
    /// `words` is null or has `length` words, whose tags and relations are valid.
    unsafe fn new(words: *const SprigWord, length: usize) -> Self {
        // SAFETY: the caller has promised them.
        Self(unsafe { array(words, length) }.unwrap_or_default())
    }

    fn word(&self, id: usize) -> Option<&SprigWord> {
        self.0.get(id.checked_sub(1)?)
    }

    fn name(&self, id: usize, field: fn(&SprigWord) -> SprigText) -> &str {
        // SAFETY: the caller of `new` has promised the tags and relations.
        let name = |word| unsafe { field(word).bytes() }.and_then(checked).ok();
        self.word(id).and_then(name).unwrap_or("_")
    }
}

impl Syntax for Sentence<'_> {
    fn word_count(&self) -> usize {
        self.0.len()
    }

    fn head_of(&self, id: usize) -> usize {
        self.word(id).map_or(0, |word| word.head as usize)
    }

    fn tag_of(&self, id: usize) -> &str {
        self.name(id, |word| word.tag)
    }

    fn relation_of(&self, id: usize) -> &str {
        self.name(id, |word| word.relation)
    }

    fn span_of(&self, id: usize) -> Range<usize> {
        self.word(id).map_or(0..0, |word| word.start as usize..word.end as usize)
    }
}
