//! The classifier: a clause's likeliest intent, and how likely that is.

use super::features::{self, GROUPS};
use super::{Class, DENSE_BITS, Header, INTENT_BITS, Intent, Learned, Sentence, nibble};

/// In thousandths.
const SURE: u32 = 700;

/// A clause's likeliest intent, and the likeliest of that intent's classes.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub intent: Intent,
    pub class: Class,
    /// The probabilities of the two, in thousandths.
    pub confidence: u32,
    pub share: u32,
}

impl Guess {
    /// Whether the intent is beyond doubt, whatever the thresholds for acting on it.
    pub fn is_sure(&self) -> bool {
        self.confidence >= self.intent.act.min(SURE)
    }
}

/// `2^(16 − x)`, to 0.3%.
fn falling(x: u32) -> i32 {
    let part = (x & ((1 << INTENT_BITS) - 1)) >> (INTENT_BITS - 12);
    let power = 65_536 - ((part * (44_011 - ((part * 11_243) >> 12))) >> 12);
    power.checked_shr(x >> INTENT_BITS).unwrap_or(0) as i32
}

impl Learned<'_> {
    pub(crate) fn classify(self, sentence: Sentence, numbers: &mut [i32]) -> Guess {
        let classes = self.count(Header::ClassCount);
        let (scores, meaning) = numbers.split_at_mut(classes + 1);
        scores.iter_mut().enumerate().for_each(|(index, it)| *it = self.class(index).bias);
        self.add_features(sentence, scores);
        self.add_meaning(sentence, &mut meaning[..self.count(Header::IntentDimensions)], scores);

        // The scale is that of the best class in scope, which so stays first however unlikely.
        let best = scores[..classes].iter().copied().max().unwrap_or(0);
        let odds = |score: i32| match score.abs_diff(best).min(15 << INTENT_BITS) {
            _ if score <= best => i64::from(falling(score.abs_diff(best))),
            above => (1 << 32) / i64::from(falling(above)),
        };
        let total = scores.iter().fold(0, |total, &score| total + odds(score));
        // An intent's classes lie together.
        let (mut winner, mut run) = ((0, 0), (0, 0));
        for (index, class) in self.classes().enumerate() {
            if class.intent != self.class(run.1).intent {
                run = (0, index);
            }
            run = (
                run.0 + odds(scores[index]),
                if scores[index] > scores[run.1] { index } else { run.1 },
            );
            winner = if run.0 > winner.0 { run } else { winner };
        }
        let [confidence, share] =
            [winner.0, odds(scores[winner.1])].map(|it| (1000 * it / total) as u32);
        let class = self.class(winner.1);
        Guess { intent: self.intent(class.intent), class, confidence, share }
    }

    fn add_features(self, sentence: Sentence, scores: &mut [i32]) {
        let mut counts = [0u32; GROUPS];
        features::of_intent(sentence, &mut |group, _| counts[group as usize] += 1);
        let scales: [u32; GROUPS] = self.words(4 * Header::GroupScales as u32, 0);
        let factors: [u32; GROUPS] = core::array::from_fn(|group| {
            scales[group].wrapping_mul(256) / (counts[group].clamp(1, 65_535) << 16).isqrt()
        });
        features::of_intent(sentence, &mut |group, key| {
            for (class, weight) in self.weights(key) {
                if let Some(score) = scores.get_mut(class) {
                    *score =
                        score.wrapping_add(weight.wrapping_mul(factors[group as usize] as i32));
                }
            }
        });
    }

    /// A sentence means the weighted sum of its words, over the length of their weights.
    fn add_meaning(self, sentence: Sentence, meaning: &mut [i32], scores: &mut [i32]) {
        meaning.fill(0);
        let mut squares = 0;
        for token in sentence.tokens.iter().filter(|token| token.given == 0) {
            squares += u32::from(token.weight).pow(2);
            if let [_, scale, vector @ ..] = self.meaning(token) {
                for (index, sum) in meaning.iter_mut().enumerate() {
                    *sum += nibble(vector, index) * i32::from(*scale);
                }
            }
        }
        let length = squares.isqrt().max(1) as i32;
        meaning.iter_mut().for_each(|sum| *sum = *sum * 256 / length);
        let rows = self.from(self.field(Header::Projection)).chunks(meaning.len().max(1));
        for (score, row) in scores.iter_mut().zip(rows) {
            let products =
                row.iter().zip(&*meaning).map(|(&it, &sum)| sum.wrapping_mul((it as i8).into()));
            let sum = i64::from(products.fold(0, i32::wrapping_add));
            let scaled = (sum * i64::from(self.field(Header::ProjectionScale))) >> DENSE_BITS;
            *score = score.wrapping_add(scaled as i32);
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    #[test]
    fn the_power_of_two_is_near_and_never_rises() {
        for x in (0..6 << 16).step_by(97) {
            let exact = (16.0 - f64::from(x) / 65_536.0).exp2();
            assert!((f64::from(super::falling(x)) / exact - 1.0).abs() < 0.004, "{x}");
            assert!(super::falling(x + 97) <= super::falling(x), "{x}");
        }
        assert_eq!(super::falling(u32::MAX), 0);
    }
}
