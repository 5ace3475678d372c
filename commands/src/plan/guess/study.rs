//! An example as the models will see it, for the trainer.

use core::ops::Range;

use super::{Guesser, Places, Plan, Step};
use crate::Reason;
use crate::learned::features::{Seen, seen};
use crate::learned::{Learned, Sentence};
use crate::syntax::kind;
use crate::table::Role;

/// What the trainer knows of an example, and learns of it.
pub struct Study<'a> {
    /// Without one, it is out of scope.
    pub intent: Option<u32>,
    /// Each slot's index and its bytes.
    pub slots: &'a [(usize, Range<usize>)],
    /// Takes each key that the example shows to be harmless.
    pub show: &'a mut dyn FnMut(u32),
    /// Takes its words, the place of the first that is no courtesy, and whether it has the form of
    /// an order.
    pub read: &'a mut dyn FnMut(Sentence, usize, bool),
}

impl<'w> Plan<'w> {
    pub fn study(mut self, learned: Learned<'w>, study: Study) -> Result<(), Reason> {
        self.matcher.utterance.split()?;
        self.mark_roles()?;
        let mut guesser = Guesser::new(&mut self, learned)?;
        let length = guesser.plan.len();
        guesser.select(&Places::of(0..length));
        if let Some(intent) = study.intent {
            guesser.mark_values(&learned.intent(intent))?;
            for (slot, bytes) in study.slots {
                let words = guesser.room.iter_mut().zip(guesser.plan.matcher.utterance.words());
                let within = words.filter(|(_, it)| {
                    it.source().start < bytes.end && bytes.start < it.source().end
                });
                for (index, (token, _)) in within.filter(|it| it.0.label == 0).enumerate() {
                    token.label = 2 * *slot as u8 + if index == 0 { 1 } else { 2 };
                }
            }
            guesser.cues(intent, &mut |key, _, _| (study.show)(key));
            for (_, link, next) in (1..length).filter_map(|end| guesser.seam(end, length)) {
                if link != Step::BARE {
                    (study.show)(seen(Seen::Link, intent, guesser.verb(next), 1));
                }
            }
        }
        let sentence =
            Sentence { text: guesser.plan.matcher.utterance.text(), tokens: guesser.tokens() };
        (study.read)(sentence, guesser.opening(), guesser.is_imperative());
        Ok(())
    }
}

impl Guesser<'_, '_> {
    /// A wish counts, and so does a request without a verb: "lights off".
    fn is_imperative(&self) -> bool {
        let (plan, start) = (&*self.plan, self.opening());
        let is = |word, kinds| plan.trees > 0 && plan.is(0, word, kinds);
        let is_terse = || !(start..plan.len()).any(|word| is(word, kind::AUXILIARY));
        (0..=start).any(|word| plan.starts(Role::Wish, word))
            || plan.phrase(&[Role::Musing], 0) <= plan.phrase(&[Role::Opener], 0)
                && plan.phrase(&[Role::Musing, Role::Binder, Role::Negation], start) == 0
                && self.subject().is_none()
                && (is(start, kind::VERB) || !plan.starts(Role::Determiner, start) && is_terse())
    }
}
