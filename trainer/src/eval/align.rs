//! Pairs the words of two files that tokenize one text differently, by the rules of UD's scorer.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use crate::files::excerpt;
use crate::treebank::{Sentence, Word};

/// The most cells in the table that aligns one run of overlapping multiword tokens.
const TABLE_LIMIT: usize = 1 << 24;

/// A word in its place in the file.
pub struct Placed<'a> {
    pub word: Word<'a>,
    /// Its token's bytes within [`Document::text`].
    span: Range<usize>,
    in_multiword: bool,
}

/// A whole file, with positions that do not depend on its tokenization.
#[derive(Default)]
pub struct Document<'a> {
    /// All the tokens, without spaces.
    text: String,
    pub tokens: Vec<Range<usize>>,
    pub sentences: Vec<Range<usize>>,
    pub words: Vec<Placed<'a>>,
    /// The line on which each sentence starts.
    lines: Vec<usize>,
}

/// Whether a character is in Unicode's category Zs.
fn is_space(character: char) -> bool {
    character.is_whitespace()
        && !character.is_control()
        && !matches!(character, '\u{2028}' | '\u{2029}')
}

impl<'a> Document<'a> {
    pub fn new(sentences: &'a [Sentence]) -> Self {
        let mut document = Self::default();
        for sentence in sentences {
            let sentence_start = document.text.len();
            let mut words = sentence.words();
            for token in sentence.tokens() {
                let start = document.text.len();
                document.text.extend(token.form.split(is_space));
                let (span, in_multiword) = (start..document.text.len(), token.words.len() > 1);
                let place = |word| Placed { word, span: span.clone(), in_multiword };
                document.words.extend(words.by_ref().take(token.words.len()).map(place));
                document.tokens.push(span);
            }
            document.sentences.push(sentence_start..document.text.len());
            document.lines.push(sentence.line());
        }
        document
    }

    /// Says what stands at a byte of the text.
    fn describe(&self, at: usize) -> String {
        match self.lines.get(self.sentences.partition_point(|sentence| sentence.end <= at)) {
            Some(line) => {
                format!("has {} in the sentence at line {line}", excerpt(&self.text[at..]))
            }
            None => "has ended".into(),
        }
    }
}

/// The number of spans that two ordered lists share.
pub fn shared_spans(gold: &[Range<usize>], system: &[Range<usize>]) -> usize {
    let mut system = system.iter().peekable();
    let mut has = |span: &&Range<usize>| {
        while system.next_if(|other| other.start < span.start).is_some() {}
        system.next_if(|other| other.start == span.start) == Some(span)
    };
    gold.iter().filter(|span| has(span)).count()
}

/// For each gold word, the index of the system's word that stands for it.
pub fn align(gold: &Document, system: &Document) -> Result<Vec<Option<usize>>> {
    if gold.text != system.text {
        let pairs = gold.text.chars().zip(system.text.chars());
        let at =
            pairs.take_while(|(left, right)| left == right).map(|pair| pair.0.len_utf8()).sum();
        bail!(
            "the texts differ: the gold file {}, where the system's {}: \
             parse the gold file, or its own text",
            gold.describe(at),
            system.describe(at)
        );
    }
    let (gold, system) = (&gold.words[..], &system.words[..]);
    let mut partners = vec![None; gold.len()];
    let (mut in_gold, mut in_system) = (0, 0);
    while let (Some(left), Some(right)) = (gold.get(in_gold), system.get(in_system)) {
        if left.in_multiword || right.in_multiword {
            let (left, right) = multiword_run(gold, system, in_gold, in_system);
            for pair in common_forms(&gold[left.clone()], &system[right.clone()])? {
                partners[left.start + pair.0] = Some(right.start + pair.1);
            }
            (in_gold, in_system) = (left.end, right.end);
        } else if left.span == right.span {
            partners[in_gold] = Some(in_system);
            (in_gold, in_system) = (in_gold + 1, in_system + 1);
        } else if left.span.start <= right.span.start {
            in_gold += 1;
        } else {
            in_system += 1;
        }
    }
    Ok(partners)
}

/// The words of each file in the shortest stretch of text that no multiword token sticks out of.
fn multiword_run(
    gold: &[Placed],
    system: &[Placed],
    in_gold: usize,
    in_system: usize,
) -> (Range<usize>, Range<usize>) {
    // The run holds the multiword token's word, and the other file's unless that starts earlier.
    let open = |opener: &Placed, at: usize, other: &Placed, other_at: usize| {
        let earlier = !other.in_multiword && other.span.start < opener.span.start;
        let other_start = other_at + usize::from(earlier);
        (opener.span.end, at..at + 1, other_start..other_start)
    };
    let (mut end, mut left, mut right);
    if gold[in_gold].in_multiword {
        (end, left, right) = open(&gold[in_gold], in_gold, &system[in_system], in_system);
    } else {
        (end, right, left) = open(&system[in_system], in_system, &gold[in_gold], in_gold);
    }
    loop {
        let (next_left, next_right) = (gold.get(left.end), system.get(right.end));
        let inside = |word: &Placed| match word.in_multiword {
            true => word.span.start < end,
            false => word.span.end <= end,
        };
        if !next_left.is_some_and(inside) && !next_right.is_some_and(inside) {
            return (left, right);
        }
        let start = |word: Option<&Placed>| word.map_or(usize::MAX, |word| word.span.start);
        let (taken, run) = match start(next_left) <= start(next_right) {
            true => (&gold[left.end], &mut left),
            false => (&system[right.end], &mut right),
        };
        run.end += 1;
        if taken.in_multiword {
            end = end.max(taken.span.end);
        }
    }
}

/// The index pairs of a longest common subsequence of forms, ignoring case.
fn common_forms(gold: &[Placed], system: &[Placed]) -> Result<Vec<(usize, usize)>> {
    let width = system.len() + 1;
    ensure!(
        (gold.len() + 1).saturating_mul(width) <= TABLE_LIMIT,
        "multiword tokens overlap across {} gold and {} system words, \
         past the limit of {TABLE_LIMIT} pairs: check their ranges",
        gold.len(),
        system.len()
    );
    let key = |placed: &Placed| match placed.in_multiword {
        true => placed.word.form.to_lowercase(),
        false => placed.word.form.replace(is_space, "").to_lowercase(),
    };
    let [gold, system]: [Vec<String>; 2] = [gold, system].map(|run| run.iter().map(key).collect());
    // The length of the longest common subsequence from each pair of positions on.
    let mut longest = vec![0u16; (gold.len() + 1) * width];
    for (left, gold_form) in gold.iter().enumerate().rev() {
        for (right, system_form) in system.iter().enumerate().rev() {
            let cell = left * width + right;
            longest[cell] = match gold_form == system_form {
                true => longest[cell + width + 1] + 1,
                false => longest[cell + width].max(longest[cell + 1]),
            };
        }
    }
    let (mut pairs, mut left, mut right) = (Vec::new(), 0, 0);
    while left < gold.len() && right < system.len() {
        if gold[left] == system[right] {
            pairs.push((left, right));
            (left, right) = (left + 1, right + 1);
        } else if longest[left * width + right] == longest[(left + 1) * width + right] {
            left += 1;
        } else {
            right += 1;
        }
    }
    Ok(pairs)
}
