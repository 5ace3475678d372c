//! Readings from the learned models, for an utterance that no template has settled.

mod clause;
mod cues;
mod cut;
mod study;

use core::ops::Range;

use bytemuck::Zeroable;

pub use study::Study;

use super::store::Results;
use super::{Finding, Places, Plan, Step};
use crate::learned::{Guess, Learned, Token};
use crate::workspace::take;
use crate::{Reason, Verdict};

struct Guesser<'p, 'w> {
    plan: &'p mut Plan<'w>,
    learned: Learned<'w>,
    results: Results<'w>,
    /// Room for a clause's tokens, and how many it has.
    room: &'w mut [Token],
    length: usize,
    numbers: &'w mut [i32],
    trail: &'w mut [u8],
    /// The first clause's reading, unless a template matched that.
    first: Option<Guess>,
}

impl Places {
    fn of(words: Range<usize>) -> Self {
        let mut places = Self::zeroed();
        words.for_each(|word| places.add(word));
        places
    }
}

impl<'w> Plan<'w> {
    /// Weighs the learned reading against what the templates found, and keeps one of them.
    #[inline(never)]
    pub(super) fn guess(
        &mut self,
        learned: Learned<'w>,
        matched: Finding,
    ) -> Result<(Finding, Results<'w>), Reason> {
        let mut guesser = Guesser::new(self, learned)?;
        let mut found = guesser.read_all()?;
        let Guesser { plan, mut results, first, .. } = guesser;
        let acts = found.0 == Reason::Understood;
        // Templates that matched a part have seen what is odd about the rest. Only examples, or
        // a further clause, can account for that.
        if plan.count == 0 || acts && first.is_none_or(|it| it.class.free != 0) {
            let is_template_alone = results.commands().iter().all(|it| it.confidence().is_none());
            if plan.count == 0 || !is_template_alone {
                return Ok((found, results));
            }
        }
        let intent = |block| plan.matcher.table.block(block).intent;
        let differs = results.commands().first().map(|it| intent(it.block))
            != Some(plan.steps[0].reading.intent);
        let is_better = differs && plan.count == 1 && first.is_some_and(|it| it.is_sure());
        if matched.0.verdict() == Verdict::Ask && !is_better {
            results.truncate(0);
            plan.store_steps(&mut results)?;
            found = matched;
        } else if acts || matched.0.verdict() == Verdict::Refuse {
            found = matched;
        }
        Ok((found, results))
    }
}

impl<'p, 'w> Guesser<'p, 'w> {
    fn new(plan: &'p mut Plan<'w>, learned: Learned<'w>) -> Result<Self, Reason> {
        plan.has_tree(0)?;
        let (results, mut free) = plan.results();
        let words = plan.matcher.sizes.words;
        let (numbers, trail) = learned.room(words);
        let (room, numbers, trail) =
            (take(&mut free, words), take(&mut free, numbers), take(&mut free, trail));
        let mut guesser =
            Self { plan, learned, results, room, length: 0, numbers, trail, first: None };
        guesser.describe()?;
        Ok(guesser)
    }

    /// Reads clause after clause. The verdict is to act only if it is for each.
    fn read_all(&mut self) -> Result<Finding, Reason> {
        let (length, mut start, mut finding) = (self.plan.len(), 0, (Reason::Understood, 0..0));
        let mut corrects = false;
        while start < length {
            let (end, link, next) = self.cut(start)?.unwrap_or((length, Step::BARE, length));
            let kept = self.results.commands().len();
            let is_part = (start, end) != (0, length);
            let found = self.read_part(start..end, is_part)?;
            match found.0.verdict() {
                Verdict::Refuse if start == 0 => return Ok(found),
                _ if found.0 == Reason::Withdrawn => return Ok(found),
                // What is refused is not offered as understood.
                Verdict::Refuse => {
                    self.results.truncate(kept);
                    return Ok((Reason::UnknownWords, start..length));
                }
                Verdict::Ask if finding.0 == Reason::Understood => finding = found,
                _ => {}
            }
            if corrects && kept > 1 {
                // After several commands, nothing tells how far a correction reaches.
                finding = (Reason::UnknownWords, start..end);
            } else if corrects {
                self.results.truncate(0);
                finding = self.read_part(start..end, true)?;
            }
            (start, corrects) = (next, link == Step::CORRECTS);
        }
        Ok(finding)
    }

    /// A template's match comes first for a part of the utterance too.
    fn read_part(&mut self, words: Range<usize>, is_part: bool) -> Result<Finding, Reason> {
        if is_part && let Some(reading) = self.template(words.clone())? {
            self.plan.store(reading, &mut self.results)?;
            return Ok((Reason::Understood, 0..0));
        }
        let (mut rest, mut finding) = (Some(Places::of(words)), (Reason::Understood, 0..0));
        while let Some(words) = rest.take() {
            let mut guess = self.read(&words)?;
            if let Some((own, others)) = self.share(&guess) {
                (guess, rest) = (self.read(&own)?, others);
            }
            if self.results.commands().is_empty() {
                self.first = Some(guess);
            }
            let found = self.judge(&guess)?;
            if found.0.verdict() == Verdict::Refuse {
                return Ok(found);
            } else if finding.0 == Reason::Understood {
                finding = found;
            }
        }
        Ok(finding)
    }

    /// Keeps the clause's command, and gives its verdict. `Unsure` means that nothing else is amiss.
    fn judge(&mut self, guess: &Guess) -> Result<Finding, Reason> {
        let unfilled = self.fill(guess)?;
        let doubt = self.doubt(guess);
        Ok(match doubt.or(unfilled) {
            _ if guess.confidence < guess.intent.ask => (Reason::OutOfScope, 0..0),
            Some(finding) => finding,
            None if guess.intent.act >= crate::learned::NEVER => (Reason::NeedsTemplate, 0..0),
            None if guess.share < guess.intent.act => (Reason::Unsure, 0..0),
            None => (Reason::Understood, 0..0),
        })
    }
}
