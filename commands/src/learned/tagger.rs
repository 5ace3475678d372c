//! An intent's sequence model: the best labels for a clause's words, by Viterbi's algorithm.
//!
//! A weight's column is 0 for a word outside slots, `2s + 1` for the first word of slot `s`,
//! `2s + 2` for any word of it, and last for the first word of any slot.

use core::ops::Range;

use super::features::{self, Seen, VIEWS, seen};
use super::intent::Guess;
use super::{DENSE_BITS, Header, Intent, Learned, Sentence, Token, nibble};
use crate::Reason;
use crate::matcher::Budget;

const FORBIDDEN: i32 = i32::MIN;
/// The most repeated slots that are mended in one clause.
const RETRIES: usize = 3;

impl Learned<'_> {
    /// Where a slot is filled twice, the likelier place keeps it, and the other is labelled anew.
    pub(crate) fn label(
        self,
        guess: &Guess,
        (text, tokens): (&[u8], &mut [Token]),
        (numbers, trail): (&mut [i32], &mut [u8]),
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let mut decode = |tokens: &mut [Token]| {
            self.decode(&guess.intent, (text, tokens), (numbers, trail), budget)
        };
        tokens.iter_mut().for_each(|token| token.barred = guess.class.barred);
        decode(tokens)?;
        for _ in 0..RETRIES {
            let Some((slot, [first, second])) =
                self.repetition(&guess.intent, Sentence { text, tokens })
            else {
                break;
            };
            let toggle = |tokens: &mut [Token], words: &Range<usize>| {
                tokens[words.clone()].iter_mut().for_each(|token| token.barred ^= 1 << slot);
            };
            toggle(tokens, &first);
            let without_first = decode(tokens)?;
            [&first, &second].into_iter().for_each(|words| toggle(tokens, words));
            if decode(tokens)? < without_first {
                [&first, &second].into_iter().for_each(|words| toggle(tokens, words));
                decode(tokens)?;
            }
        }
        Ok(())
    }

    /// A slot with two runs of words, which the examples do not fill twice. Two values that are
    /// both known stay, as the speaker may mean both.
    fn repetition(self, intent: &Intent, sentence: Sentence) -> Option<(usize, [Range<usize>; 2])> {
        sentence.slots().find_map(|(slot, second)| {
            let (_, first) = sentence.slots().find(|it| it.0 == slot && it.1 != second)?;
            let is_known =
                |words: &Range<usize>| sentence.tokens[words.start].begins >> slot & 1 != 0;
            let is_usual = self.has(seen(Seen::Repetition, intent.index, slot as u32, 0));
            (!(is_usual || is_known(&first) && is_known(&second)))
                .then_some((slot, [first, second]))
        })
    }

    /// Gives the labels' score.
    fn decode(
        self,
        intent: &Intent,
        (text, tokens): (&[u8], &mut [Token]),
        (numbers, trail): (&mut [i32], &mut [u8]),
        budget: &mut Budget,
    ) -> Result<i32, Reason> {
        let labels = 2 * intent.slot_count + 1;
        let (mut before, rest) = numbers.split_at_mut(labels);
        let (mut best, rest) = rest.split_at_mut(labels);
        let columns = &mut rest[..=labels];
        // The label past the last stands before the first word and after the last.
        let transition = |from: usize, to: usize| {
            let weight = self.from(intent.matrices).get(from * (labels + 1) + to);
            intent.scales[1].wrapping_mul(weight.map_or(0, |&it| it as i8).into())
        };
        let best_before = |before: &[i32], to: usize| {
            let is_within = to > 0 && to.is_multiple_of(2);
            let mut found = (FORBIDDEN, 0);
            for from in if is_within { to - 1..to + 1 } else { 0..labels } {
                let score = before[from].saturating_add(transition(from, to));
                if before[from] != FORBIDDEN && score > found.0 {
                    found = (score, from);
                }
            }
            found
        };
        for (index, trail) in trail.chunks_mut(labels).take(tokens.len()).enumerate() {
            budget.spend(256)?;
            self.score(intent, Sentence { text, tokens }, index, columns);
            for label in 0..labels {
                let is_barred = label > 0 && tokens[index].barred >> ((label - 1) / 2) & 1 != 0;
                let (reached, from) = match index {
                    _ if is_barred => (FORBIDDEN, 0),
                    0 if label > 0 && label % 2 == 0 => (FORBIDDEN, 0),
                    0 => (transition(labels, label), 0),
                    _ => best_before(before, label),
                };
                let own = match label % 2 {
                    0 => columns[label],
                    _ => columns[label]
                        .wrapping_add(columns[label + 1])
                        .wrapping_add(columns[labels]),
                };
                best[label] =
                    if reached == FORBIDDEN { reached } else { reached.saturating_add(own) };
                trail[label] = from as u8;
            }
            core::mem::swap(&mut before, &mut best);
        }
        let (score, mut label) = best_before(before, labels);
        for (index, token) in tokens.iter_mut().enumerate().rev() {
            token.label = label as u8;
            label = trail[index * labels + label].into();
        }
        Ok(score)
    }

    fn score(self, intent: &Intent, sentence: Sentence, index: usize, columns: &mut [i32]) {
        let (skipped, width) =
            (self.count(Header::IntentDimensions) / 2 + 2, self.count(Header::SlotDimensions));
        let matrix = self.from(intent.matrices).get(columns.len().pow(2)..).unwrap_or_default();
        columns.fill(0);
        for (view, by) in VIEWS.into_iter().enumerate() {
            let token = sentence.tokens.get(index.wrapping_add_signed(by));
            let Some(vector) = token.and_then(|it| self.meaning(it).get(skipped..)) else {
                continue;
            };
            let rows = matrix.chunks(columns.len()).skip(view * width).take(width);
            for (dimension, row) in rows.enumerate() {
                let value = nibble(vector, dimension);
                columns
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, &it)| *sum += value * i32::from(it as i8));
            }
        }
        for sum in &mut *columns {
            *sum = ((i64::from(*sum) * i64::from(intent.scales[2])) >> DENSE_BITS) as i32;
        }
        features::of_slot(sentence, intent.index, index, &mut |_, key| {
            for (column, weight) in self.weights(key) {
                if let Some(sum) = columns.get_mut(column) {
                    *sum = sum.wrapping_add(weight.wrapping_mul(intent.scales[0]));
                }
            }
        });
    }
}
