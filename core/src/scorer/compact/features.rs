//! What the compact network sees of a word and of a distance. The trainer shares this.

use crate::layers::Key;
use crate::text::{Class, class, folded, lower};

/// The row of a word that the lexicon lacks.
pub const UNKNOWN_ROW: usize = 0;
/// The row of the root.
pub const ROOT_ROW: usize = 1;
/// The row of the lexicon's first word.
pub const FIRST_WORD_ROW: usize = 2;

/// The suffixes of 1 to 4 letters, the prefix of 3, and the shape.
pub const AFFIXES: usize = 6;
const SUFFIXES: usize = 4;
const PREFIX_LETTERS: usize = 3;
const SHAPE_RUNS: usize = 4;
/// The folded characters that are read of a word.
const MAX_LETTERS: usize = 64;
/// Bounds the work for a word of invisible characters, which fold to nothing.
const MAX_BYTES: usize = 512;

/// A word's finished keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Features {
    /// The word in lower case, with every digit as 0.
    pub word: u32,
    /// A short word has fewer.
    pub affixes: heapless::Vec<u32, AFFIXES>,
}

impl Features {
    pub fn of(form: &str) -> Self {
        let (mut word, mut shape) = (Key::new(0), Key::new(1));
        let mut prefix = word;
        let mut last = [0; SUFFIXES];
        let (mut letters, mut runs, mut run) = (0, 0, 0);
        let form = form.get(..form.floor_char_boundary(MAX_BYTES)).unwrap_or_default();
        for character in folded(form).take(MAX_LETTERS) {
            let (letter, kind) = match class(character) {
                Class::Digit => ('0', '0'),
                Class::Upper => (lower(character), 'A'),
                Class::Lower => (lower(character), 'a'),
                Class::Letter | Class::Unspaced => (character, 'x'),
                Class::Emoji => (character, 'e'),
                Class::Mark => (character, char::from_u32(run).unwrap_or('x')),
                _ => (character, character),
            };
            word = word.with(letter.into());
            last = [letter.into(), last[0], last[1], last[2]];
            letters += 1;
            if letters <= PREFIX_LETTERS {
                prefix = word;
            }
            if u32::from(kind) != run && runs < SHAPE_RUNS {
                (run, runs) = (kind.into(), runs + 1);
                shape = shape.with(run);
            }
        }
        let suffixes = last.into_iter().take(letters).scan(Key::new(2), |suffix, letter| {
            *suffix = suffix.with(letter);
            Some(*suffix)
        });
        let mut affixes = heapless::Vec::new();
        for key in [shape, prefix.with(0)].into_iter().chain(suffixes) {
            affixes.push(key.finish()).ok();
        }
        Self { word: word.finish(), affixes }
    }
}

/// The buckets on each side of a head.
const BUCKETS: usize = 13;
/// The rows of a distance table: the root's, then those to the right and to the left.
pub const DISTANCE_ROWS: usize = 1 + 2 * BUCKETS;

/// An arc's row in a distance table. Distances are exact to 8, and logarithmic beyond.
#[inline(always)]
pub fn distance_row(head: usize, dependent: usize) -> usize {
    const BUCKET: [u8; 34] = [
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 10, 10, 10, 10, 10, 11, 11, 11, 11, 11, 11, 11, 12, 12,
        12, 12, 12, 12, 12, 12, 12, 13,
    ];
    let bucket = usize::from(BUCKET[head.abs_diff(dependent).min(BUCKET.len() - 1)]);
    let side = if dependent < head { BUCKETS } else { 0 };
    if head == 0 { 0 } else { bucket + side }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_digits_reach_only_the_shape() {
        let (plain, capital) = (Features::of("b52s"), Features::of("B17s"));
        assert_eq!(plain.word, capital.word);
        assert_eq!(plain.affixes[1..], capital.affixes[1..]);
        assert_ne!(plain.affixes[0], capital.affixes[0]);
    }

    #[test]
    fn words_share_the_affixes_that_they_have_in_common() {
        let (walking, talking) = (Features::of("walking"), Features::of("talking"));
        assert_eq!(walking.affixes[2..], talking.affixes[2..]);
        assert_ne!(walking.affixes[1], talking.affixes[1]);
        assert_eq!(Features::of("a").affixes.len(), 3);
    }

    #[test]
    fn distances_fill_the_table() {
        assert_eq!([distance_row(0, 9), distance_row(3, 4), distance_row(4, 3)], [0, 1, 14]);
        assert_eq!(distance_row(1024, 1), DISTANCE_ROWS - 1);
    }
}
